import json
import re
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from datetime import time, timedelta

import pytest
from django.db import connection
from django.utils import timezone

from games.kit.errors import Refused
from pbem.clocks import timeouts
from pbem.clocks.models import Clock, ClockSettings
from pbem.clocks.presenters import clock_status
from pbem.mail import inbox
from pbem.matches import jobs, referee
from pbem.matches.models import Match
from tests.mail.correspondence import BLUE, RED, answer, by_recipient, post, reply, sent, status_of, text_of
from tests.matches.playing import player, resolved, started

pytestmark = pytest.mark.django_db


@pytest.fixture
def match(settings):
    shutil.rmtree(settings.PBEM_HOME / "mailbox", ignore_errors=True)
    return started(door="mail", clock={"kind": "fixed", "hours": 48, "vacation_days": 3})


def run_out(match, side):
    ClockSettings.objects.create(player=match.seat(side).player, automatic_vacation=False)
    long_ago = timezone.now() - timedelta(hours=48)
    Clock.objects.filter(seat=match.seat(side)).update(started=long_ago, wake=long_ago)


def test_the_clocks_by_mail(match):
    reports = by_recipient(sent())
    assert "Your orders are due by" in text_of(reports[RED])
    assert "Blue has 2 days" in text_of(answer(reports[RED], "clock"))
    assert "2 days before a deadline and 6 hours before a deadline and daily at 07:30" in text_of(
        answer(reports[RED], "Remind me 6 hours before, 2 days before and daily at 7:30")
    )
    told = by_recipient(post(reply(reports[RED], "vacation 2 days")))
    assert "red is on vacation for 2 days" in text_of(told[BLUE])
    post(reply(reports[RED], "extend 1 day"))
    assert "Blue has 3 days" in text_of(answer(reports[BLUE], "clock"))
    post(reply(reports[RED], "pause"))
    assert "paused by the players" in text_of(by_recipient(post(reply(reports[BLUE], "pause")))[RED])
    assert status_of(answer(reports[RED], "claim")) == "refused"


def test_a_claim_by_mail(match):
    reports = by_recipient(sent())
    run_out(match, "b")
    assert 'Write "claim"' in text_of(by_recipient(sent())[RED])
    assert "finished" in map(status_of, post(reply(reports[RED], "claim")))
    assert resolved(match).winner == "a"


def test_orders_that_reached_the_mailbox_in_time_beat_the_deadline(match):
    reports = by_recipient(sent())
    inbox.receive(reply(reports[BLUE], "lay 0303").as_bytes(), received=timezone.now() - timedelta(minutes=1))
    run_out(match, "b")
    jobs.sweep(names=["clock"])
    sent()
    assert (match.seat("b").sealed, match.entries.filter(body__contains="time-out").count()) == (True, 0)


@pytest.mark.django_db(transaction=True)
def test_a_deadline_that_races_a_submission_resolves_once():
    match = started(door="mail", clock={"kind": "fixed", "hours": 48, "time_out": "staff"})
    referee.submit(match.seat("a"), "lay 0702", door="web")
    jobs.settle()
    run_out(match, "b")
    blue, together = match.seat("b"), threading.Barrier(3)

    def race(run):
        together.wait()
        with closing(connection), suppress(Refused):
            run()

    runners = [lambda: timeouts.run_due(blue.pk)] * 2 + [lambda: referee.submit(blue, "lay 0303", door="web")]
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(race, runners))
    bodies = [json.loads(entry.body) for entry in match.entries.all()]
    answers = [body.get("kind", "own") for body in bodies if body["type"] == "act" or body.get("side") == "b"][1:]
    assert answers in (["own"], ["time-out", "staff"])
    assert resolved(match).steps == 2


def test_a_name_and_a_time_zone_by_mail(match):
    report = by_recipient(sent())[RED]
    said = text_of(answer(report, "Profile name Ann O'Lee\nprofile zone new york\nclock"))
    assert "Your name is Ann O'Lee, and your time zone is America/New_York." in " ".join(said.split())
    assert re.search("E[SD]T", said)
    for line, why in (("zone Narnia", "does not name one time zone"), (f"name {'x' * 61}", "at most 60")):
        assert why in " ".join(text_of(answer(report, f"profile {line}")).split())


def test_a_match_with_a_clock_by_mail(match):
    line = "invite Cy@example.org ambush village side=a clock_kind=bank clock_hours=96 clock_grace_hours=0"
    mails = by_recipient(post(reply(by_recipient(sent())[RED], line)))
    assert Match.objects.exclude(pk=match.pk).get().clock == {"kind": "bank", "hours": 96, "vacation_days": 14}
    assert "Each side has a bank of 4 days" in " ".join(text_of(mails["cy@example.org"]).split())
    assert "You have joined" in text_of(mails[RED])


def test_the_clocks_on_the_web(client):
    client.force_login(player("red"))
    terms = {"scenario": "village", "opponent": "address", "address": BLUE, "side": "a"}
    client.post("/new/ambush/", terms | {"clock_kind": "bank", "clock_hours": "96", "clock_free_weekends": "true"})
    assert Match.objects.get().clock == {"kind": "bank", "hours": 96, "free_weekends": True}

    match = started(clock={"kind": "fixed", "hours": 48, "vacation_days": 3})
    client.post(f"/matches/{match.id}/clock/", {"action": "extend", "days": "2"})
    client.post("/account/clocks/", {"hours_before": "48, 6", "daily_at": "19:00"})
    client.post("/account/clocks/", {"action": "leave", "days": "2"})
    assert (ClockSettings.objects.get().hours_before, ClockSettings.objects.get().daily_at) == ([48, 6], time(19))
    assert (clock_status(match.seat("b")).left, clock_status(match.seat("a")).vacation_left) == ("4 days", 1)
    assert re.search(r"Blue</span>\s*<strong>4 days", client.get(f"/matches/{match.id}/about/").text)
    assert "I am back" in client.get("/account/").text


def test_the_clocks_through_the_api(client, match):
    def call(method, path, body=None):
        return getattr(client, method)(f"/api/v1/{path}/", body, content_type="application/json")

    client.force_login(player("red"))
    chosen = {"hours_before": [12], "daily_at": "08:15", "automatic_vacation": False}
    call("put", "account/reminders", chosen)
    assert call("get", "account/reminders").json() == chosen
    call("post", "account/vacation", {"days": 2})
    call("post", f"matches/{match.id}/clock", {"action": "extend", "hours": 2})
    red, blue = call("get", f"matches/{match.id}/clock").json()["clocks"]
    assert (red["stopped_by"], red["vacation_left"], blue["seconds_left"]) == ("vacation", 1, 50 * 3600)
    call("delete", "account/vacation")
    assert call("get", "account/vacation").json() == {"until": None}
