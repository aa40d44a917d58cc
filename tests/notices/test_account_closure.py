import io
import json
import zipfile
from datetime import timedelta

import pytest
from django.apps import apps
from django.core import serializers
from django.core.management import call_command

from pbem.matches import chat
from pbem.matches.models import Match
from pbem.notices.models import Preferences
from pbem.packs import library
from tests.clocks.calendar import Calendar
from tests.clubs.founding import order, running
from tests.mail.correspondence import RED, answer, attachments, by_recipient, sent, text_of
from tests.matches.playing import play_out, player, send, started, window
from tests.web.guarding import SAID, SECRETS, World

pytestmark = pytest.mark.django_db


def files(content):
    archive = zipfile.ZipFile(io.BytesIO(content))
    return {name: archive.read(name).decode(errors="replace") for name in archive.namelist()}


def test_an_export_has_the_players_secrets_and_not_the_opponents(client):
    world = World.build()
    library.create(world.owner, world.match.rules, "Mine")
    client.force_login(world.owner)
    own = files(client.get("/account/data.zip").content)
    assert all(words in str(own) for words in ("lay 0702", "a drafted secret", "a noted secret", SAID))
    assert (json.loads(own["account.json"])["addresses"], len(own)) == ([RED], 4)
    client.force_login(world.opponent)
    theirs = str(files(client.get("/api/v1/account/data/").content))
    assert [secret for secret in SECRETS if secret in theirs] == []


def test_export_and_closing_by_mail():
    started(door="mail")
    report = by_recipient(sent())[RED]
    assert "account.json" in files(attachments(answer(report, "account export"))["pbem-data.zip"])
    assert "give its e-mail address" in text_of(answer(report, "account close blue@example.org"))
    warning = answer(report, f"account close {RED}")
    assert "will be closed" in text_of(warning)
    answer(warning, "account keep")
    assert Preferences.objects.get().closes is None


@pytest.mark.slow
def test_a_closed_account_leaves_no_name_and_its_opponents_records_verify(client, monkeypatch, tmp_path):
    calendar, names = Calendar(monkeypatch), ("zebedee", "blue")
    finished, playing, ladder = play_out(started(names=names)), started(names=names), running("ladder", names)
    send(playing, "a", "lay 0702")
    chat.save_notes(playing.seat("a"), "a note")
    library.create(player("zebedee"), playing.rules, "Zebedee's pack")
    kept = window(finished, "b").export()
    client.force_login(player("zebedee"))
    client.post("/api/v1/account/closing/", {"address": "zebedee@example.org"}, "application/json")
    calendar.wait(days=2, every=timedelta(days=1))
    assert client.get("/account/").status_code == 200
    calendar.wait(days=1, every=timedelta(days=1))

    assert client.get("/account/").status_code == 302
    rows = [row for model in apps.get_models() for row in model.objects.all()]
    assert "zebedee" not in serializers.serialize("json", rows).lower()
    assert (Match.objects.get(pk=playing.pk).winner, window(playing, "a").notes(), order(ladder)) == ("b", "", ["blue"])
    assert window(finished, "b").export() == kept
    for match in (finished, playing):
        (tmp_path / "record.json").write_bytes(window(match, "b").export())
        call_command("verify", str(tmp_path / "record.json"), "--replay", stdout=(said := io.StringIO()))
        assert said.getvalue()
