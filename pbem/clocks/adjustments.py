"""Pause, resume and extend a match's clocks, and take claims of a win on time."""

from datetime import datetime, timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone

from games.kit.errors import Refused
from games.kit.sides import other
from pbem.clocks.elapsed import charged, deadline
from pbem.clocks.models import Clock, Stop
from pbem.clocks.running import clock_of, reschedule, schedule
from pbem.clocks.terms import span
from pbem.clocks.timeouts import tell
from pbem.mailbox.delays import why_no_mail
from pbem.matches import jobs, referee
from pbem.matches.models import Match, Seat

MOST_HOURS_GIVEN = 24 * 90
NOTICE_TO_RESUME = timedelta(days=1)


def pauses(match: Match) -> QuerySet[Stop]:
    return Stop.objects.filter(Q(end=None) | Q(end__gt=timezone.now()), match=match, reason=Stop.Reason.PAUSE)


def late_since(seat: Seat) -> datetime | None:
    """Return when the side's time ran out or, if later, the last pause ended. Return None if no claim can be made."""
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
        unmailed = opponent.player and why_no_mail(opponent.player)
        how = f"{opponent.holder} {unmailed}, and will see your request only on the site." if unmailed else ""
        return f"You have asked for a pause. The clocks run until your opponent agrees. {how}".strip()


def pause(match: Match, by: str) -> str:
    """Stop both clocks. `by` is a role, such as "the secretary": it goes in the record."""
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
    """End the pause a day from now, so that nobody is taken by surprise."""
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


def why_no_claim(seat: Seat) -> str:
    """Say why this side cannot claim the win now, or return an empty string if it can."""
    overdue = Clock.objects.filter(seat__match=seat.match_id, overdue=True).values_list("seat__side", flat=True)
    if other(seat.side) not in overdue:
        return "Your opponent has not run out of time"
    if pauses(seat.match).exists():
        return "The clocks are paused"
    return "Your own time has run out too" if seat.side in overdue else ""


def claim(held: Seat) -> str:
    """Record a claim. The win is given once the mailbox has been read, since earlier orders still count."""
    with referee.match_transaction(held.match_id) as session:
        seat = session.seat(held)
        _require_clock(session)
        if why := why_no_claim(seat):
            raise Refused(why)
        theirs = clock_of(session.seats[other(seat.side)])
        theirs.claimed = theirs.claimed or timezone.now()
        schedule(theirs)
        jobs.hasten("clock", theirs.pk)
        return "Your claim is in. You win, unless your opponent's orders had already reached the mailbox."
