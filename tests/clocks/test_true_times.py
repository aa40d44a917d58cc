"""What a player is shown of a clock is what then happens."""

import io
from datetime import time, timedelta
from importlib import import_module

import pytest
from django.apps import apps
from django.core.management import call_command

from pbem.accounts.models import Player
from pbem.actions import perform
from pbem.clocks import adjustments, reminders, substitutes, vacations
from pbem.clocks.presenters import deadline_note
from pbem.clocks.terms import USUAL, TimeControl
from pbem.lobby.account_actions import ChangeProfile
from pbem.mailbox.models import Correspondent
from pbem.matches import chat, referee
from pbem.matches.compose import compose
from pbem.matches.models import Chat, Match
from pbem.notices import agenda
from tests.clocks.calendar import MONDAY, Calendar
from tests.clocks.test_clocks import DAY, HOUR, red, timed
from tests.matches.playing import player
from tests.web.clients import as_player


@pytest.fixture
def calendar(db, monkeypatch):
    return Calendar(monkeypatch)


@pytest.mark.parametrize(
    ("terms", "hours"),
    [
        ({"grace_hours": 12, "vacation_days": 2}, 24 + 12 + 48),
        ({"kind": "bank", "hours": 30, "grace_hours": 6, "vacation_days": 1, "time_out": "draft"}, 30 + 6 + 24),
        ({"hours": 90, "vacation_days": 2, "free_weekends": True, "time_out": "staff"}, 7 * 24 + 12),
    ],
)
def test_the_time_out_comes_at_the_moment_that_was_shown_all_along(calendar, terms, hours):
    match = timed(calendar, **terms)
    promised = red(match).runs_out
    assert abs(promised - (MONDAY + hours * HOUR)) <= timedelta(seconds=1)
    while calendar.now + 19 * HOUR < promised:
        calendar.wait(hours=18, every=18 * HOUR)
        assert (red(match).runs_out, red(match).overdue, red(match).left != "a minute or less") == (
            promised,
            False,
            True,
        )
    calendar.wait(minutes=(promised - calendar.now) // timedelta(minutes=1) - 1, every=DAY)
    assert match.entries.filter(body__contains="time-out").count() == 0
    calendar.wait(minutes=2)
    assert match.entries.filter(body__contains="time-out").count() == 1


def test_every_door_shows_the_time_out_during_grace_and_vacation(calendar):
    match, client = timed(calendar, grace_hours=12, vacation_days=2), as_player("red")
    for hours, using, left in ((30, "grace", "2 days 6 hours"), (12, "vacation", "1 day 18 hours")):
        calendar.wait(hours=hours, every=DAY)
        words = (
            f"The deadline has passed, and {using} is being used. Your time runs out on Friday 5 March 2027, 00:00 UTC."
        )
        assert (deadline_note(match.seat("a")), red(match).left) == (words, left)
    assert words in client.get("/").text
    assert "Time runs out on Friday 5 March" in client.get(f"/matches/{match.id}/about/").text
    assert client.get(f"/api/v1/matches/{match.id}/").json()["seats"][0]["runs_out"] == "2027-03-05T00:00:00Z"
    assert agenda.agenda(player("red"))[0].due == MONDAY + 84 * HOUR


def test_a_claim_is_offered_only_when_it_would_be_taken_and_asks_first(calendar):
    match, client = timed(calendar), as_player("blue")
    about = f"/matches/{match.id}/about/"
    calendar.wait(days=1, every=DAY)
    assert ("You may claim the win" in client.get("/").text, "Claim the win" in client.get(about).text) == (True, True)
    assert "loses on time" in client.post(f"/matches/{match.id}/clock/", {"action": "claim"}, follow=True).text
    calendar.wait()
    adjustments.pause(match, "the players")
    adjustments.unpause(match, "Red")
    assert ("may claim the win." in client.get("/").text, "Claim the win" in client.get(about).text) == (False, False)


def test_a_substitutes_vacation_stops_the_clock_that_they_take_over(calendar):
    match = timed(calendar, vacation_days=5)
    vacations.take_vacation(player("green"), 3)
    referee.substitute(match.seat("a"), player("green"))
    calendar.wait()
    assert (red(match).stopped_by, red(match).deadline) == ("vacation", MONDAY + 4 * DAY)


def test_a_vacation_that_stops_no_clock_says_so(calendar):
    timed(calendar)
    first, second = vacations.take_vacation(player("red"), 10)
    assert (first.startswith("None of your clocks is stopped"), "its terms allow no vacation" in second) == (True, True)


def test_the_hosts_clock_option_starts_from_the_usual_clock(db):
    arguments = "new ambush village --players a@example.org b@example.org --clock hours=72"
    call_command("match", *arguments.split(), stdout=io.StringIO())
    assert TimeControl.read(Match.objects.get().clock) == USUAL


def test_a_change_of_time_zone_moves_reminders_and_the_digest_but_no_deadline(calendar):
    reminders.choose(player("red"), [], time(19))
    agenda.choose_digest(player("red"), time(7))
    match = timed(calendar, hours=120, free_weekends=True)
    calendar.wait(hours=8, every=8 * HOUR)
    before = red(match).runs_out
    perform(ChangeProfile(time_zone="Asia/Tokyo"), player("red"), player("red"), "web")
    calendar.wait(hours=14, every=2 * HOUR)
    assert (red(match).runs_out, calendar.times("reminder", "red")[-1]) == (before, MONDAY + 22 * HOUR)
    assert calendar.times("", "red") == [MONDAY + 10 * HOUR]
    assert "JST" in deadline_note(match.seat("a"))


def test_an_offer_of_a_seat_says_whether_it_is_mailed(calendar):
    match = timed(calendar)
    assert "is waiting to go to green@example.org" in substitutes.offer(match.seat("a"), "green@example.org")
    Correspondent.objects.create(player=player("gray"), unsubscribed=True)
    assert "No mail goes to gray@example.org" in substitutes.offer(match.seat("a"), "gray@example.org")


def test_chat_keeps_its_speaker_after_a_substitution(calendar):
    match = timed(calendar)
    Player.objects.filter(name="red").update(name="Old Hand")
    chat.say(match.seat("a"), "Farewell")
    calendar.now += timedelta(minutes=1)
    referee.substitute(match.seat("a"), player("green"))
    assert "Old Hand says" in compose(match.seat("b").notices.last()).text
    chat.say(match.seat("a"), "Hello")
    assert chat.as_section(chat.unmailed(match.seat("b"))).lines == ["Old Hand: Farewell", "green: Hello"]
    assert "<small>Old Hand ·" in as_player("green").get(f"/matches/{match.id}/").text
    Chat.objects.update(speaker=None)
    import_module("pbem.matches.migrations.0007_fill_in_speakers").fill_in_speakers(apps, None)
    assert [line.speaker for line in chat.conversation(match)] == ["Old Hand", "green"]
