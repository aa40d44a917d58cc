"""Send reminders, spend vacation and declare time-outs, for each clock that the sweep finds due."""

from datetime import datetime, timedelta

from django.utils import timezone

from games.kit.sides import other
from pbem.clocks import reminders
from pbem.clocks.downtime import pulse
from pbem.clocks.elapsed import automatic_day, automatic_days, deadline
from pbem.clocks.models import Clock, Reply, Stop
from pbem.clocks.running import LOOK_AGAIN, schedule, start
from pbem.mailbox.status import is_read_to, is_report_refused
from pbem.matches import outbox, referee
from pbem.matches.models import Match, Notice, Seat
from pbem.reports.report import Remark

_BATCH = 200
_WAIT_FOR_MAIL = timedelta(seconds=30)


def due_clocks() -> list[int]:
    return list(Clock.objects.filter(wake__lte=timezone.now()).order_by("wake").values_list("pk", flat=True)[:_BATCH])


def tell(seat: Seat, words: str) -> None:
    outbox.notify(seat, Notice.Status.WAITING, Remark(paragraphs=[words], brief=True))


def run_due(seat_id: int) -> None:
    pulse()
    referee.atomically(lambda: _run_due(seat_id))


def _run_due(seat_id: int) -> None:
    held = Seat.objects.get(pk=seat_id)
    with referee.match_transaction(held.match_id) as session:
        seat, now = session.seats[held.side], timezone.now()
        clock = Clock.objects.filter(seat=seat, wake__lte=now).first()
        if clock is None:
            return
        clock.seat = seat
        if session.match.status != Match.Status.RUNNING or not seat.your_move:
            Clock.objects.filter(seat=seat).update(wake=None, started=None)
        elif clock.started is None:
            _await_report(clock, now)
        else:
            _judge(clock, now)


def _await_report(clock: Clock, now: datetime) -> None:
    """Start the clock, unless its report cannot be sent yet. A report that bounced counts as sent."""
    unsent = clock.seat.notices.filter(status=Notice.Status.YOUR_MOVE, channel="mail", state=Notice.State.DUE)
    if unsent.exists() or is_report_refused(clock.seat):
        clock.wake = now + LOOK_AGAIN
        clock.save()
    else:
        start(clock, now)


def _judge(clock: Clock, now: datetime) -> None:
    seat = clock.seat
    limit = clock.claimed or (None if clock.overdue else deadline(clock, with_grace=True))
    if limit is None or limit > now:
        reminders.send_due(clock, now)
        schedule(clock)
    elif not is_read_to(seat, limit):
        clock.wake = now + _WAIT_FOR_MAIL
        clock.save()
    elif clock.claimed:
        referee.end(seat.match, f"{seat.side_name} ran out of time", other(seat.side))
    elif automatic_days(clock):
        _spend_a_day(clock, limit)
    else:
        _time_out(clock)


def _spend_a_day(clock: Clock, limit: datetime) -> None:
    start, end = automatic_day(limit)
    Stop.objects.create(reason=Stop.Reason.VACATION, seat=clock.seat, start=start, end=end)
    clock.vacation_used += 1
    if "vacation" not in clock.reminded:
        clock.reminded.append("vacation")
        words = f"Your time is up, so your vacation is being spent a day at a time. Days left: {clock.vacation_left}."
        outbox.notify(clock.seat, Notice.Status.REMINDER, Remark(paragraphs=[words]))
    schedule(clock)


def _time_out(clock: Clock) -> None:
    seat, how = clock.seat, clock.control.time_out
    assert seat.player is not None
    Reply.objects.create(player=seat.player, seconds=None)
    referee.record_act(seat.match, "time-out", f"Side {seat.side} ran out of time.")
    # Stopped first, so that a stand-in's answer is not counted as the player's own reply.
    Clock.objects.filter(seat=seat).update(started=None, spent=clock.allowed, decision=None)
    if how != "claim" and referee.stand_in(seat, from_draft=how == "draft"):
        return
    clock.overdue = True
    schedule(clock)
    tell(seat, "Your time has run out. Your orders still count, until your opponent claims the win.")
    if Clock.objects.filter(seat=seat.opposite(), overdue=True).exists():
        advice = "So have you. Whoever sends orders first may then claim the win."
    else:
        advice = 'Write "claim" to take the win, or "extend 2 days".'
    tell(seat.opposite(), f"{seat.holder} has run out of time. {advice}")
