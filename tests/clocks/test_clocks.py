from datetime import time, timedelta

import pytest

from games.kit.errors import Refused
from pbem.accounts.models import Player
from pbem.actions import perform
from pbem.clocks import adjustments, reminders, vacations
from pbem.clocks.actions import SpendVacationAutomatically
from pbem.clocks.presenters import clock_status, deadline_note, reliability
from pbem.clocks.terms import TimeControl
from pbem.mail import bounces
from pbem.matches import outbox, referee
from pbem.matches.hooks import hooks
from pbem.matches.replay import replay
from pbem.trust.checker import check
from pbem.trust.exports import read_export
from tests.clocks.calendar import MONDAY, Calendar
from tests.matches.playing import play_out, player, resolved, send, started, window

pytestmark = pytest.mark.django_db
HOUR, DAY = timedelta(hours=1), timedelta(days=1)


@pytest.fixture
def calendar(monkeypatch):
    return Calendar(monkeypatch)


def timed(calendar, **terms):
    """A match in which Red's clock has just started, on Monday at noon."""
    match = started(door="mail", clock=TimeControl.read({"kind": "fixed", "hours": 24} | terms).as_json())
    send(match, "a", "pass", door="mail")
    send(match, "b", "pass", door="mail")
    calendar.wait()
    return match


def red(match):
    return clock_status(resolved(match).seat("a"))


def acts(match):
    return [
        entry.body["kind"] for entry in check(read_export(window(match, "a").export())).entries if "kind" in entry.body
    ]


def test_a_clock_starts_when_the_report_has_been_sent(calendar, monkeypatch):
    def down(notice):
        raise outbox.TryLater("down", HOUR)

    with monkeypatch.context() as patch:
        patch.setitem(hooks().channels, "mail", down)
        match = timed(calendar)
        calendar.wait(hours=29)
    calendar.wait(hours=2)
    assert red(match).deadline == MONDAY + 30 * HOUR + DAY


def test_the_opponent_may_claim_after_the_grace(calendar):
    match = timed(calendar, grace_hours=2)
    calendar.wait(hours=25)
    with pytest.raises(Refused, match="not run out"):
        adjustments.claim(match.seat("b"))
    calendar.wait(hours=1)
    adjustments.claim(match.seat("b"))
    calendar.wait()
    assert (resolved(match).winner, match.verdict, acts(match)) == ("b", "Red ran out of time", ["time-out"])
    assert reliability([player("red")])[player("red").pk].time_outs == 1


def test_late_orders_count_until_the_claim_and_more_time_runs_from_now(calendar):
    match = timed(calendar)
    calendar.wait(hours=30)
    adjustments.give_time(match.seat("b"), 5)
    assert (red(match).overdue, red(match).deadline) == (False, calendar.now + 5 * HOUR)
    calendar.wait(hours=6)
    send(match, "a", "pass", door="mail")
    with pytest.raises(Refused, match="not run out"):
        adjustments.claim(match.seat("b"))


@pytest.mark.parametrize(
    ("terms", "saved", "recorded"),
    [("staff", "", ["staff"]), ("draft", "move r1 to 0303\ndone", ["draft"]), ("draft", "move r1 to 0807", [])],
)
def test_a_stand_in_as_the_terms_say(calendar, terms, saved, recorded):
    match = timed(calendar, time_out=terms)
    referee.save_draft(match.seat("a"), saved)
    calendar.wait(hours=24)
    assert acts(match) == ["time-out", *recorded]
    assert (match.seat("b").your_move, red(match).overdue) == (bool(recorded), not recorded)
    assert replay(check(read_export(window(play_out(match), "a").export()))) == match.steps


def test_a_side_that_has_sealed_or_has_nothing_to_order_is_never_late(calendar):
    match = started(door="mail", clock={"kind": "fixed", "hours": 2})
    calendar.wait()
    send(match, "a", "", door="mail")
    calendar.wait(hours=5)
    assert (red(match).overdue, clock_status(match.seat("b")).overdue) == (False, True)


def test_the_bank_gains_once_for_each_decision_up_to_its_cap(calendar):
    match = timed(calendar, kind="bank", hours=20, increment_hours=6, cap_hours=24)
    assert red(match).seconds_left == 24 * 3600
    calendar.wait(hours=10)
    send(match, "a", "move r1 to 0303", door="mail")
    calendar.wait(hours=2)
    assert red(match).seconds_left == 12 * 3600
    send(match, "a", "done", door="mail")
    calendar.wait(hours=3)
    send(match, "b", "pass", door="mail")
    calendar.wait()
    assert red(match).seconds_left == 18 * 3600


def test_weekends_are_free_in_the_players_own_time_zone(calendar):
    Player.objects.filter(pk=player("red").pk).update(time_zone="Asia/Tokyo")
    match = timed(calendar, hours=100, free_weekends=True)
    # Tokyo's Saturday begins on Friday at 15:00 UTC, with one hour left.
    assert red(match).deadline == MONDAY + 100 * HOUR + 2 * DAY
    assert deadline_note(match.seat("a")) == "Your orders are due by Monday 8 March 2027, 01:00 JST."


def test_downtime_is_charged_to_nobody(calendar):
    match = timed(calendar)
    calendar.wait(hours=20)
    calendar.outage(days=3)
    assert (red(match).overdue, red(match).deadline) == (False, MONDAY + 4 * DAY)


def test_vacation_on_request_with_unused_days_given_back(calendar):
    match = timed(calendar, vacation_days=5)
    assert "stops for 5 days" in vacations.take_vacation(player("red"), 9)[1]
    assert red(match).deadline == MONDAY + 6 * DAY
    calendar.wait(hours=36, every=12 * HOUR)
    vacations.end_vacation(player("red"))
    assert (red(match).deadline, red(match).vacation_left) == (calendar.now + DAY, 3)


@pytest.mark.parametrize(("automatic", "days"), [(True, 3), (False, 1)])
def test_vacation_is_spent_before_a_time_out(calendar, automatic, days):
    perform(SpendVacationAutomatically(automatic), player("red"), player("red"), "web")
    match = timed(calendar, vacation_days=2)
    calendar.wait(hours=24 * days - 4, every=4 * HOUR)
    assert not red(match).overdue
    calendar.wait(hours=4)
    assert red(match).overdue


def test_a_pause_needs_both_and_ends_with_a_days_notice(calendar):
    match = timed(calendar)
    adjustments.ask_pause(match.seat("a"))
    calendar.wait(hours=4)
    adjustments.ask_pause(match.seat("b"))
    calendar.wait(days=30, every=10 * DAY)
    assert (red(match).deadline, red(match).stopped_by) == (None, "pause")
    adjustments.unpause(match, "Blue")
    assert (red(match).deadline, acts(match)) == (calendar.now + DAY + 20 * HOUR, ["pause", "resume"])


def test_a_bounce_holds_the_clock_for_a_limited_time(calendar):
    match = timed(calendar)
    bounces.mark("red@example.org", "5.1.1")
    assert red(match).deadline == MONDAY + bounces.HOLD + DAY


def test_each_reminder_is_sent_once_at_the_chosen_time(calendar):
    Player.objects.filter(pk=player("red").pk).update(time_zone="America/New_York")
    reminders.choose(player("red"), [3], time(19))
    timed(calendar, hours=48)
    calendar.wait(hours=47)
    assert [at - MONDAY for at in calendar.times("reminder", "red")] == [12 * HOUR, 36 * HOUR, 45 * HOUR]
    assert calendar.times("reminder", "blue") == []


def test_a_substitute_starts_with_full_time(calendar):
    match = timed(calendar)
    calendar.wait(hours=24)
    referee.substitute(match.seat("a"), player("green"))
    calendar.wait()
    assert (red(match).overdue, red(match).deadline) == (False, calendar.now + DAY)


@pytest.mark.parametrize(
    "terms", [{"kind": "fixed"}, {"kind": "bank", "hours": 9, "cap_hours": 8}, {"kind": "sand"}, {"hours": -1}]
)
def test_terms_that_make_no_sense_are_refused(terms):
    with pytest.raises(Refused):
        TimeControl.read(terms)
