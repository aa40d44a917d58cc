"""Start and stop each side's clock as the referee asks and is answered."""

from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone

from pbem.accounts.models import Player
from pbem.clocks import reminders
from pbem.clocks.downtime import pulse
from pbem.clocks.elapsed import charged, deadline
from pbem.clocks.models import Clock, Reply, Stop
from pbem.clocks.terms import TimeControl
from pbem.matches import referee
from pbem.matches.models import Match, Notice, Seat

LOOK_AGAIN = timedelta(hours=1)


def clock_of(seat: Seat) -> Clock:
    hours = TimeControl.read(seat.match.clock).hours
    clock, _ = Clock.objects.get_or_create(seat=seat, defaults={"allowed": hours * 3600, "decision": ""})
    clock.seat = seat
    return clock


def schedule(clock: Clock) -> None:
    """Save the clock, with the next moment at which it must be looked at."""
    if clock.started:
        limit = None if clock.overdue else deadline(clock, with_grace=True)
        moments = [limit, clock.claimed, *reminders.coming(clock).values()]
        clock.wake = min(filter(None, moments), default=None)
    clock.save()


def reschedule(match: Match) -> None:
    for clock in Clock.objects.filter(seat__match=match).select_related("seat__match", "seat__player"):
        schedule(clock)


def start(clock: Clock, at: datetime) -> None:
    assert clock.seat.player is not None
    clock.started, clock.time_zone = at, clock.seat.player.time_zone
    schedule(clock)


def on_asked(seat: Seat, **signal: object) -> None:
    if seat.player is None or seat.match.sandbox:
        return
    clock, control = clock_of(seat), TimeControl.read(seat.match.clock)
    if clock.decision not in ("", seat.match.when):
        banked = max(0, clock.allowed - clock.spent) + control.increment_hours * 3600
        capped = min(banked, control.cap_hours * 3600 or banked)
        clock.allowed, clock.spent, clock.reminded = capped if control.kind == "bank" else control.hours * 3600, 0, []
    clock.decision = None if seat.opposite().awaited else seat.match.when
    clock.started, clock.overdue, clock.claimed = None, False, None
    clock.wake = timezone.now() + LOOK_AGAIN
    clock.save()
    Clock.objects.filter(seat__match=seat.match).exclude(seat=seat).exclude(decision="").update(decision=None)


def on_notice_sent(notice: Notice, **signal: object) -> None:
    """Start a side's clock when its report has been sent."""
    if notice.seat is None or notice.status != Notice.Status.YOUR_MOVE or notice.channel != "mail":
        return
    with referee.match_transaction(notice.seat.match_id) as session:
        seat = session.seats[notice.seat.side]
        if seat.your_move and (notice.step, notice.tenure) == (session.match.steps, seat.tenure):
            clock = clock_of(seat)
            if clock.started is None:
                start(clock, timezone.now())


def on_answered(seat: Seat, at: datetime, **signal: object) -> None:
    """Stop the clock at the time when the orders arrived."""
    clock = Clock.objects.filter(seat=seat).first()
    if clock is None:
        return
    clock.seat = seat
    if clock.started and seat.player:
        pulse()
        seconds = charged(clock, at)
        clock.spent += seconds
        Reply.objects.create(player=seat.player, seconds=seconds)
    clock.started, clock.wake, clock.overdue, clock.claimed = None, None, False, None
    clock.save()


def on_replaced(seat: Seat, **signal: object) -> None:
    """Give a substitute full time and a full allowance of vacation."""
    Clock.objects.filter(seat=seat).delete()
    Stop.objects.filter(seat=seat).delete()


def on_finished(match: Match, **signal: object) -> None:
    Clock.objects.filter(seat__match=match).update(started=None, wake=None, overdue=False, claimed=None)


@transaction.atomic
def on_bounced(player: Player, until: datetime, **signal: object) -> None:
    seats = player.seats.filter(match__finished=None)
    Stop.objects.bulk_create(
        Stop(reason=Stop.Reason.BOUNCE, seat=seat, start=timezone.now(), end=until) for seat in seats
    )
