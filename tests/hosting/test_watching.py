import logging
import shutil
from datetime import timedelta

import pytest
from django.utils import timezone

from pbem.logs import DiscreetFormatter
from pbem.matches import referee
from pbem.matches.models import Match, Notice
from tests.hosting.sites import Site
from tests.mail.correspondence import BLUE, RED, by_recipient, post, reply, sent, status_of
from tests.matches.playing import player, resolved, started


@pytest.mark.django_db
def test_the_metrics_show_who_is_kept_waiting(client, monkeypatch):
    monkeypatch.setenv("PBEM_METRICS_TOKEN", "for-the-scraper")
    monkeypatch.setenv("PBEM_HOST_ADDRESS", "host@example.org")
    Match.objects.filter(pk=started().pk).update(status="halted")
    Match.objects.filter(pk=started().pk).update(due_since=timezone.now() - timedelta(hours=2))
    Notice.objects.update(attempts=3, created=timezone.now() - timedelta(hours=1))
    lines = client.get("/metrics", headers={"Authorization": "Bearer for-the-scraper"}).text.splitlines()
    values = {name: int(value) for name, value in (line.split() for line in lines if line[0] != "#")}
    assert values["pbem_paused_matches"] == 1
    assert (values["pbem_oldest_unresolved_seconds"] // 3600, values["pbem_oldest_unsent_seconds"] // 3600) == (2, 1)
    assert client.get("/metrics", headers={"Authorization": "Bearer a-guess"}).status_code == 403
    client.force_login(player("host"))
    assert "Something needs the host" in client.get("/status/").text


def test_a_log_gives_an_errors_place_and_not_its_words():
    hidden = "a battalion in 1738"
    try:
        raise KeyError(hidden)
    except KeyError as error:
        record = logging.LogRecord("pbem", logging.ERROR, "", 0, "halted", (), (KeyError, error, error.__traceback__))
    logged = DiscreetFormatter().format(record)
    assert "test_watching.py" in logged
    assert logged.endswith("KeyError")
    assert hidden not in logged


@pytest.mark.slow
def test_an_https_site_passes_djangos_deployment_checks(tmp_path):
    site = Site(tmp_path, PBEM_BASE_URL="https://club.example.org")
    assert "no issues" in site.run("check", "--deploy", "--fail-level", "WARNING")


@pytest.mark.django_db
def test_receipts_are_confirmed_by_a_wrapped_mail_and_on_the_web(client, settings):
    shutil.rmtree(settings.PBEM_HOME / "mailbox", ignore_errors=True)
    match = started(door="mail")
    sent()
    referee.freeze(match)
    frozen = by_recipient(sent())
    told = post(reply(frozen[RED], "Receipt " + match.receipt.replace(" ", "\n")))
    assert [status_of(each) for each in told] == ["waiting"]
    client.force_login(player("blue"))
    assert "Frozen after a restore" in client.get(f"/matches/{match.id}/about/").text
    client.post(f"/matches/{match.id}/recover/", {"action": "receipt", "receipt": match.receipt})
    assert resolved(match).status == "running"
    assert status_of(by_recipient(sent())[BLUE]) == "your-move"
