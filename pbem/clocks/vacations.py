"""Start and end a player's vacation, which stops their clocks in every match."""

import math
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from games.kit.errors import Refused
from games.kit.sides import other
from pbem.accounts.models import Player
from pbem.clocks.models import Absence, Stop
from pbem.clocks.running import clock_of, schedule
from pbem.clocks.terms import span
from pbem.clocks.timeouts import tell
from pbem.matches import referee
from pbem.matches.models import Match, Seat

MOST_DAYS_AWAY, MOST_DAYS_AWAY_A_YEAR = 60, 120
_DAY = timedelta(days=1)


def away_until(player: Player, at: datetime | None = None) -> datetime | None:
    at = at or timezone.now()
    return player.absences.filter(start__lte=at, end__gt=at).values_list("end", flat=True).first()


def _timed_seats(player: Player) -> QuerySet[Seat]:
    seats = player.seats.filter(match__status=Match.Status.RUNNING, match__sandbox=False).exclude(match__clock={})
    return seats.select_related("match").order_by("match_id")


@transaction.atomic
def take_vacation(player: Player, days: int) -> list[str]:
    """Stop the player's clocks from now, in each match for as long as its allowance lasts."""
    now = timezone.now()
    if not 1 <= days <= MOST_DAYS_AWAY:
        raise Refused(f"A vacation lasts 1 to {MOST_DAYS_AWAY} days")
    if away_until(player):
        raise Refused("You are on vacation already. End it first to change it")
    taken = sum((each.end - each.start for each in player.absences.filter(end__gt=now - 365 * _DAY)), timedelta())
    if taken + days * _DAY > MOST_DAYS_AWAY_A_YEAR * _DAY:
        raise Refused(f"Vacations may come to {MOST_DAYS_AWAY_A_YEAR} days in a year, and you have had {taken.days}")
    Absence.objects.create(player=player, start=now, end=now + days * _DAY)
    matches = [_stop_for(seat, days) for seat in _timed_seats(player)]
    first = f"You are on vacation for {span(days * 24)}."
    if matches and not any(stopped for stopped, _ in matches):
        first = f"None of your clocks is stopped. Your {span(days * 24)} away count only for clubs and new matches."
    return [first, *(words for _, words in matches)]


def _stop_for(held: Seat, wanted: int) -> tuple[bool, str]:
    """Stop one clock for as long as its allowance lasts. Return whether it stops, and what to tell its player."""
    with referee.match_transaction(held.match_id) as session:
        seat, now = session.seats[held.side], timezone.now()
        clock = clock_of(seat)
        days, where = min(wanted, clock.vacation_left), f"{seat.match.title} [{seat.match_id}]"
        if clock.overdue:
            return False, f"{where}: your time has already run out."
        if days <= 0:
            why = "no vacation is left" if clock.control.vacation_days else "its terms allow no vacation"
            return False, f"{where}: {why}, so your clock goes on."
        Stop.objects.create(reason=Stop.Reason.VACATION, seat=seat, start=now, end=now + days * _DAY)
        clock.vacation_used += days
        schedule(clock)
        tell(session.seats[other(seat.side)], f"{seat.holder} is on vacation for {span(days * 24)}.")
        then = (
            f"Days left after that: {clock.vacation_left}." if days == wanted else "Then it goes on: no more is left."
        )
        return True, f"{where}: your clock stops for {span(days * 24)}. {then}"


def on_started(match: Match, **signal: object) -> None:
    """Extend a vacation that is under way to a new match."""
    for seat in match.seats.all():
        _join_vacation(seat)


def on_replaced(seat: Seat, **signal: object) -> None:
    """Extend a substitute's vacation to the seat that they take over."""
    _join_vacation(seat)


def _join_vacation(seat: Seat) -> None:
    if seat.match.clock and not seat.match.sandbox and seat.player and (until := away_until(seat.player)):
        _stop_for(seat, math.ceil((until - timezone.now()) / _DAY))


@transaction.atomic
def end_vacation(player: Player) -> str:
    """End the vacation, and give unused whole days back to each match's allowance."""
    now = timezone.now()
    if not player.absences.filter(end__gt=now).update(end=now):
        raise Refused("You are not on vacation")
    for seat in _timed_seats(player):
        with referee.match_transaction(seat.match_id):
            clock = clock_of(seat)
            stops = Stop.objects.filter(seat=seat, reason=Stop.Reason.VACATION, end__gt=now)
            clock.vacation_used -= sum((stop.end - now).days for stop in stops if stop.end)
            stops.update(end=now)
            schedule(clock)
    return "Welcome back. Your clocks are running again."
