"""Runs the rules once every awaited side is in, and plays the staff's sides."""

import logging
from datetime import timedelta

from django.db import Error as DatabaseError
from django.utils import timezone

from games.kit.drafts import draft
from games.kit.errors import DeadEnd
from pbem.logs import without_message
from pbem.matches import outbox, signals
from pbem.matches.models import Match, Notice, Seat
from pbem.matches.proceedings import STAFF_ACT, run_step
from pbem.matches.referee.sitting import Sitting, sitting
from pbem.matches.store import Store, Unplayable
from pbem.reports.report import Remark

log = logging.getLogger(__name__)

AT_THE_SCREEN = timedelta(minutes=10)
"""A player who has just acted on the web or through the API is mailed only if they have not moved again by then."""
_BATCH = 200
_MOST_IDLE_STEPS = 100


def due_matches() -> list[str]:
    due = Match.objects.filter(due_since__isnull=False)
    return list(due.order_by("due_since").values_list("pk", flat=True)[:_BATCH])


def resolve(match_id: str) -> None:
    """Do every step that is due, each in a transaction of its own. Calling it again does nothing."""
    idle = 0
    try:
        while (answers := _advance(match_id)) is not None:
            idle = 0 if answers else idle + 1
            if idle > _MOST_IDLE_STEPS:
                raise DeadEnd("the staff gives no order that can be carried out")
    except (DatabaseError, OSError):
        raise
    except Exception as error:
        log.exception("match %s is halted", match_id)
        _halt(match_id, error.__cause__ or error)


def inspect(match_id: str) -> None:
    """Halt a match that the installed rules cannot resume."""
    match = Match.objects.get(pk=match_id)
    try:
        if match.status == Match.Status.RUNNING:
            Store(match).table()
    except Unplayable as error:
        log.exception("match %s cannot be resumed", match_id)
        _halt(match_id, error.__cause__ or error)


def _advance(match_id: str) -> int | None:
    """One step. Gives the number of questions answered to any effect, or None if no further step is due."""
    with sitting(match_id) as session:
        match = session.match
        if not match.due_since:
            return None
        table, recorder = session.table, session.recorder
        for side, seat in session.seats.items():
            if seat.staff and seat.your_move and not table.ready:
                text = "\n".join(draft(table, side, up_to_dice=True))
                recorder.act(STAFF_ACT, side, text)
                table.submit(side, text)
        stepped, answers = table.ready, 0
        if stepped and recorder.exhausted:
            session.finish("the dice are exhausted", None, decided=False)
            return None
        if stepped:
            # A staff that changes nothing would send the same again, until the dice ran out.
            before = any(seat.staff for seat in session.seats.values()) and table.state.encode()
            answers = run_step(table, recorder).answers
            if before and before == table.state.encode():
                answers = 0
        if outcome := table.outcome:
            session.finish(outcome.verdict, outcome.winner, decided=True, margin=outcome.margin)
        else:
            session.keep()
        if stepped:
            signals.match_stepped.send(Match, match=match)
        if not match.due_since and not outcome:
            for seat in session.seats.values():
                announce(session, seat)
        return answers if match.due_since else None


def announce(session: Sitting, seat: Seat) -> None:
    """Ask a side that is awaited. One that is not gets mail only as the receipt for mailed orders."""
    remark, now = session.take_remark(seat.side), timezone.now()
    if seat.your_move:
        seat.asked = now
        seat.save(update_fields=["asked"])
        signals.seat_asked.send(Seat, seat=seat)
        due = max(now, seat.acted + AT_THE_SCREEN) if seat.acted and seat.door != "mail" else now
        outbox.notify(seat, Notice.Status.YOUR_MOVE, remark, due=due)
    elif remark:
        outbox.notify(seat, Notice.Status.WAITING, remark)


def _halt(match_id: str, error: BaseException) -> None:
    with sitting(match_id) as session:
        match = session.match
        if match.status != Match.Status.RUNNING:
            return
        match.status, match.due_since, match.problem = Match.Status.HALTED, None, without_message(error)
        match.save(update_fields=["status", "due_since", "problem"])
        words = (
            "A fault on our side has halted the match. Every order is safe, and play goes on once the host mends it."
        )
        for seat in session.seats.values():
            outbox.notify(seat, Notice.Status.WAITING, Remark(paragraphs=[words], brief=True))
        signals.match_halted.send(Match, match=match)
