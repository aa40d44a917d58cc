"""What players and secretaries can ask of the clocks, through any door. Each gives its answer in words."""

import math
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from games.kit.errors import Refused
from games.kit.sides import other
from pbem.accounts.models import Player
from pbem.clocks.models import Absence, Clock, Stop
from pbem.clocks.reckoning import charged, deadline
from pbem.clocks.running import clock_of, reschedule, schedule
from pbem.clocks.terms import span
from pbem.clocks.timeouts import tell
from pbem.matches import jobs, referee
from pbem.matches.models import Match, Seat

MOST_DAYS_AWAY, MOST_DAYS_AWAY_A_YEAR, MOST_HOURS_GIVEN = 60, 120, 24 * 90
NOTICE_TO_RESUME = timedelta(days=1)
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
    return [f"You are on vacation for {span(days * 24)}.", *(_stop_for(seat, days) for seat in _timed_seats(player))]


def _stop_for(held: Seat, wanted: int) -> str:
    with referee.match_transaction(held.match_id) as session:
        seat, now = session.seats[held.side], timezone.now()
        clock = clock_of(seat)
        days, where = min(wanted, clock.vacation_left), f"{seat.match.title} [{seat.match_id}]"
        if days <= 0 or clock.overdue:
            return f"{where}: {'your time has already run out' if clock.overdue else 'no vacation is left'}."
        Stop.objects.create(reason=Stop.Reason.VACATION, seat=seat, start=now, end=now + days * _DAY)
        clock.vacation_used += days
        schedule(clock)
        tell(session.seats[other(seat.side)], f"{seat.holder} is on vacation for {span(days * 24)}.")
        return f"{where}: your clock stops for {span(days * 24)}. Days left after that: {clock.vacation_left}."


def on_started(match: Match, **signal: object) -> None:
    """A vacation that is under way covers a new match too."""
    for seat in match.seats.exclude(player=None) if match.clock and not match.sandbox else ():
        if seat.player and (until := away_until(seat.player)):
            _stop_for(seat, math.ceil((until - timezone.now()) / _DAY))


@transaction.atomic
def end_vacation(player: Player) -> str:
    """Whole days that were not used go back to each allowance."""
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


def pauses(match: Match) -> QuerySet[Stop]:
    return Stop.objects.filter(Q(end=None) | Q(end__gt=timezone.now()), match=match, reason=Stop.Reason.PAUSE)


def late_since(seat: Seat) -> datetime | None:
    """When the side's time ran out or, if later, when the last pause ended. None unless a claim could be made."""
    clock = Clock.objects.filter(seat=seat, overdue=True).first()
    if clock is None or pauses(seat.match).exists():
        return None
    ends = Stop.objects.filter(match=seat.match, reason=Stop.Reason.PAUSE).values_list("end", flat=True)
    return max(filter(None, [deadline(clock, with_grace=True), *ends]), default=None)


def _require_clock(session: referee.MatchTransaction) -> None:
    session.require_running()
    if not session.match.clock:
        raise Refused("This match has no clock")


def ask_pause(held: Seat) -> str:
    with referee.match_transaction(held.match_id) as session:
        seat, opponent = session.seat(held), session.seats[other(held.side)]
        _require_clock(session)
        if opponent.staff or clock_of(opponent).asks_pause:
            return pause(session.match, "the players")
        clock = clock_of(seat)
        if not clock.asks_pause:
            tell(opponent, f'{seat.holder} asks for both clocks to be paused. To agree, write "pause".')
        clock.asks_pause = True
        clock.save(update_fields=["asks_pause"])
        return "Your opponent has been asked. The clocks run until they agree."


def pause(match: Match, by: str) -> str:
    """`by` is a role, such as "the secretary": it goes in the record."""
    with referee.match_transaction(match) as session:
        _require_clock(session)
        if pauses(match).filter(end=None).exists():
            raise Refused("The clocks are paused already")
        Stop.objects.create(reason=Stop.Reason.PAUSE, match=match, start=timezone.now())
        Clock.objects.filter(seat__match=match).update(asks_pause=False, claimed=None)
        reschedule(match)
        words = f"The clocks are paused by {by}."
        referee.record_act(match, "pause", words, tell=f'{words} Either side can write "resume".')
        return words


def unpause(match: Match, by: str) -> str:
    """The clocks go on a day later, so that nobody is caught out."""
    with referee.match_transaction(match) as session:
        _require_clock(session)
        if not pauses(match).filter(end=None).update(end=timezone.now() + NOTICE_TO_RESUME):
            raise Refused("The clocks are not paused")
        reschedule(match)
        words = f"The clocks go on in a day, at the request of {by}."
        referee.record_act(match, "resume", words, tell=words)
        return words


def extend(to: Seat, hours: int, by: str) -> str:
    """Give a side more time. One whose time has run out gets that long from now."""
    if not 1 <= hours <= MOST_HOURS_GIVEN:
        raise Refused(f"An extension is 1 hour to {span(MOST_HOURS_GIVEN)}")
    with referee.match_transaction(to.match_id) as session:
        _require_clock(session)
        clock = clock_of(session.seats[to.side])
        if not clock.seat.your_move and clock.control.kind == "fixed":
            raise Refused(f"{to.side_name}'s clock is not running")
        used = clock.spent + (charged(clock, timezone.now()) if clock.started else 0)
        clock.allowed = min(max(clock.allowed, used) + hours * 3600, used + 10 * 365 * 24 * 3600)
        clock.overdue, clock.claimed, clock.reminded = False, None, []
        schedule(clock)
        words = f"{to.side_name} is given {span(hours)} more by {by}."
        referee.record_act(session.match, "extension", words, tell=words)
        return words


def give_time(held: Seat, hours: int) -> str:
    with referee.match_transaction(held.match_id) as session:
        return extend(session.seats[other(session.seat(held).side)], hours, held.side_name)


def claim(held: Seat) -> str:
    """The win is given once the mailbox has been read: orders that had arrived before the claim still count."""
    with referee.match_transaction(held.match_id) as session:
        seat = session.seat(held)
        _require_clock(session)
        theirs = clock_of(session.seats[other(seat.side)])
        if not theirs.overdue:
            raise Refused("Your opponent has not run out of time")
        if clock_of(seat).overdue or pauses(session.match).exists():
            raise Refused("The clocks are paused" if pauses(session.match) else "Your own time has run out too")
        theirs.claimed = theirs.claimed or timezone.now()
        schedule(theirs)
        jobs.hasten("clock", theirs.pk)
        return "Your claim is in. You win, unless your opponent's orders had already reached the mailbox."
