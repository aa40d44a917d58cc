import json
import re
import stat

import pytest
from django.core.management import CommandError

from pbem.client import commands
from pbem.client.key import Key
from pbem.client.site import Site
from pbem.matches import referee
from pbem.matches.models import Match
from tests.api.holding import Holder, pbem
from tests.matches import playing


@pytest.fixture
def holder(tmp_path):
    holder = Holder(tmp_path / "red")
    holder("key", "new", tmp_path / "backup.txt")
    return holder


@pytest.fixture
def code(site, holder):
    """A match that Red has joined with a key, against a Blue who has none."""
    match = playing.invited()
    referee.join(match.seat("b"), "blue words", door="web")
    holder.at(site, "red")("join", f"{site}/matches/{match.id}/", "--phrase", "Grüne Äpfel")
    return match.id


def tampering(monkeypatch, ending, change=lambda body: body, answer=lambda content: content):
    """Stand between the client and its site, as a dishonest host would."""
    fetch = Site.fetch

    def tampered(self, path, body=None, method="GET"):
        if not path.partition("?")[0].endswith(ending):
            return fetch(self, path, body, method)
        return answer(fetch(self, path, change(body), method))

    monkeypatch.setattr(Site, "fetch", tampered)


def bodies(code, kind):
    stored = (json.loads(entry.body) for entry in Match.objects.get(pk=code).entries.all())
    return [body for body in stored if body["type"] == kind]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_backup_restores_however_it_was_saved(holder, tmp_path, encoding):
    backup = tmp_path / "backup.txt"
    assert stat.S_IMODE(backup.stat().st_mode) == stat.S_IMODE(holder.folder.key_file.stat().st_mode) == 0o600
    backup.write_bytes(backup.read_text().replace("\n", "\r\n").encode(encoding))
    assert Holder(tmp_path / "other")("key", "restore", backup) == holder("key", "show")


def test_no_key_or_file_is_overwritten_and_damage_is_noticed(holder, tmp_path):
    key, other = holder.folder.key(), tmp_path / "other.txt"
    other.write_bytes(kept := Key().backup)
    for words, fault in (("new",), "another key"), (("restore", other), "another key"), (("backup", other), "exists"):
        with pytest.raises(CommandError, match=fault):
            holder("key", *words)
    assert (holder.folder.key(), other.read_bytes()) == (key, kept)
    for content, fault in (
        (key.backup.replace(key.seed.hex().encode(), b"0" * 64), "damaged"),
        (b"pbem1-key 0", "not a"),
    ):
        other.write_bytes(content)
        with pytest.raises(CommandError, match=fault):
            Holder(tmp_path / "empty")("key", "restore", other)


def test_the_same_words_never_give_the_same_chain():
    key = Key()
    assert key.joining("words").anchor != key.joining("words").anchor


def test_an_opponents_words_cannot_drive_the_terminal():
    assert commands.printable("Zoë\x1b[2J\r\x9b\n") == "Zoë [2J  \n"


def test_a_token_is_not_sent_in_the_clear(holder):
    with pytest.raises(CommandError, match="https://"):
        holder("login", "ftp://127.0.0.1", typed="pbem_0")


@pytest.mark.slow
def test_two_clients_play_a_match_whose_record_replays(site, holder, tmp_path):
    red, blue = holder.at(site, "red"), Holder(tmp_path / "blue").at(site, "blue")
    blue("key", "new")
    started = red("new", "ambush", "village", "--against", "blue@example.org", "--side", "a")
    code = re.search(r"match (\w+)", started)[1]
    assert f"{code}  invited" in blue("matches")
    assert "unchanged" in blue("join", code)
    red("send", code, "-", typed="standing defence stand")
    sent = 1
    while not Match.objects.get(pk=code).finished:
        for mover in (red, blue):
            if "your move" in mover("show", code):
                mover.send_draft(code)
                sent += 1
    assert f"{sent} signed orders and 0 receipted" in red("check", code)
    assert "Replayed" in pbem("verify", red.folder.match_file(code, "record"), "--replay")
    # Red's answer to the first question owes no link: the standing order before it gave one.
    assert [bool(body["link"]) for body in bodies(code, "order")].count(False) == 1


@pytest.mark.slow
def test_a_client_can_start_a_match_against_the_general(site, holder):
    holder.at(site, "red")("new", "ambush", "village", "--against", "general", "--side", "a")
    assert Match.objects.get().seat("b").holder == "the general"


@pytest.mark.slow
def test_orders_are_previewed_refused_or_sent_from_a_windows_file(code, holder, tmp_path):
    orders = tmp_path / "orders.txt"
    orders.write_bytes("# Größe\r\nlay 0702\r\n".encode("utf-16"))
    assert "Nothing was sent" in holder("send", code, orders, "--preview")
    for text, fault in ("lay 9999", "Line 1"), ("accept", "Sign the orders"), ("# only this\n", "no orders"):
        with pytest.raises(CommandError, match=fault):
            holder("send", code, "-", typed=text)
    assert bodies(code, "order") == []
    stale = holder("draft", code)
    assert holder("send", code, orders).splitlines()[-1] in holder.folder.kept(code).receipts
    playing.send(Match.objects.get(pk=code), "b", "pass")
    with pytest.raises(CommandError, match="earlier report"):
        holder("send", code, "-", typed=stale)


@pytest.mark.slow
@pytest.mark.parametrize("field", ["phrase", "key", "anchor"])
def test_a_host_that_changes_a_join_is_caught(site, holder, monkeypatch, field):
    tampering(monkeypatch, "join/", change=lambda body: body | {field: Key().public})
    with pytest.raises(CommandError, match=f"your {field} was not logged as you sent it"):
        holder.at(site, "red")("join", playing.invited().id)


@pytest.mark.slow
def test_nothing_is_signed_for_a_record_that_was_cut(code, holder, monkeypatch):
    holder("show", code), holder("check", code)
    earlier = holder.folder.match_file(code, "record").read_bytes()
    holder("send", code, "-", typed="lay 0702")
    tampering(monkeypatch, "record/", answer=lambda content: earlier)
    with pytest.raises(CommandError, match="missing from the record"):
        holder("send", code, "-", typed="lay 0703")
    assert len(bodies(code, "order")) == 1
    assert holder.folder.match_file(code, "disputed").read_bytes() == earlier
    assert holder.folder.match_file(code, "record").read_bytes() != earlier


@pytest.mark.slow
def test_a_host_cannot_ask_for_a_later_link(code, holder, monkeypatch):
    tampering(monkeypatch, "key/", answer=lambda content: json.dumps(json.loads(content) | {"link_owed": 4000}))
    holder.send_draft(code)
    phrase = holder.folder.kept(code).joined.phrase
    assert [body["link"] for body in bodies(code, "order")] == [holder.folder.key().link(phrase, 1)]


@pytest.mark.slow
def test_the_backup_alone_carries_on_and_so_does_a_new_key(site, code, tmp_path):
    restored, anew = Holder(tmp_path / "restored").at(site, "red"), Holder(tmp_path / "anew").at(site, "red")
    restored("key", "restore", tmp_path / "backup.txt")
    restored.send_draft(code)
    anew("key", "new")
    with pytest.raises(CommandError, match="pbem client rekey"):
        anew.send_draft(code)
    anew("rekey", code)
    anew.send_draft(code)
    assert [bool(body["link"]) for body in bodies(code, "order")] == [True, False]
    assert f"changed your key to {anew.folder.key().public}" in restored("check", code)
