"""Runs the rules once every awaited side is in, and plays the staff's sides."""

import logging
import secrets
from datetime import timedelta

from django.db import Error as DatabaseError
from django.utils import timezone

from games.kit.engine.players import may_pass
from games.kit.engine.staff_drafts import staff_draft
from games.kit.errors import DeadEnd
from games.kit.search.choosing import Unfinished
from games.kit.search.general import General
from games.kit.sides import Side
from pbem.logs import without_message
from pbem.matches import dice_log, jobs, outbox, signals
from pbem.matches.hooks import hooks
from pbem.matches.models import Match, Notice, Seat
from pbem.matches.recording import STAFF_ACT, run_step
from pbem.matches.referee.transaction import MatchTransaction, match_transaction
from pbem.matches.store import Store, Unplayable
from pbem.reports.remarks import with_unmet
from pbem.reports.report import Remark

log = logging.getLogger(__name__)

AT_THE_SCREEN = timedelta(minutes=10)
"""A player who has just acted on the web or through the API is mailed only if they have not moved again by then."""
_BATCH = 200
_MOST_IDLE_STEPS = 100
_SEARCH_SHARE = 0.1
"""After this much of its budget the general stores its search, and goes behind the work of other matches."""


def due_matches() -> list[str]:
    due = Match.objects.filter(due_since__isnull=False)
    return list(due.order_by("due_since").values_list("pk", flat=True)[:_BATCH])


def resolve(match_id: str) -> None:
    """Do every step that is due. Calling it again does nothing."""
    while take_turn(match_id):
        pass


def take_turn(match_id: str) -> bool:
    """Do one step that comes to something, and tell whether another is due."""
    for _ in range(_MOST_IDLE_STEPS + 1):
        answers = _advance(match_id)
        if answers != 0:
            return answers is not None
    log.error("match %s is halted", match_id)
    _halt(match_id, DeadEnd("the staff gives no order that can be carried out"))
    return False


def inspect(match_id: str) -> None:
    """Make a match due if corrected rules must play its segment again, and halt it if they cannot resume it."""
    match = Match.objects.get(pk=match_id)
    try:
        if match.status == Match.Status.RUNNING and not match.due_since and Store(match).table().ready:
            unmoved = Match.objects.filter(pk=match_id, receipt=match.receipt, status=match.status, due_since=None)
            if unmoved.update(due_since=timezone.now()):
                jobs.hasten("resolve", match_id)
    except Unplayable as error:
        log.exception("match %s cannot be resumed", match_id)
        _halt(match_id, error.__cause__ or error)


def _advance(match_id: str) -> int | None:
    """Run one step with no lock held, and store it unless the match has moved meanwhile.

    Returns the number of questions answered to any effect, or None if no further step is due. A step that is thrown
    away has shown its dice to nobody, and rolls the same again: they depend on the step's number and the sides' links.
    """
    while (match := Match.objects.get(pk=match_id)).due_since:
        played, generals = MatchTransaction(match), dict[Side, General]()
        try:
            answers = _play(played, generals)
            with match_transaction(match_id) as session:
                if _is_unmoved(session.match, match):
                    for side, general in generals.items():
                        session.store.put(f"general {side}", general)
                    _store(session, played)
                    return answers if session.match.due_since else None
        except (DatabaseError, OSError):
            raise
        except Exception as error:
            # The rows were read with no lock, so those of a match that has moved need not fit together.
            if _is_unmoved(Match.objects.get(pk=match_id), match):
                log.exception("match %s is halted", match_id)
                _halt(match_id, error.__cause__ or error)
                return None
    return None


def _is_unmoved(now: Match, before: Match) -> bool:
    return (now.receipt, now.status, now.due_since) == (before.receipt, before.status, before.due_since)


def _play(session: MatchTransaction, generals: dict[Side, General]) -> int:
    """Draft the staff's orders, run the rules and make the scenes, all in memory.

    `generals` collects those that have thought, and so must be stored. A part of a search counts as an answer.
    """
    table, recorder = session.table, session.recorder
    for side, seat in session.seats.items():
        if seat.staff and seat.your_move and not table.ready:
            if seat.general:
                generals[side] = session.store.get(f"general {side}", General) or General(secrets.token_hex(16))
                try:
                    text = generals[side].orders(table, side, share=_SEARCH_SHARE)
                except Unfinished:
                    return 1
            else:
                passes = hooks().staff_idles(session.match) and may_pass(table, side)
                text = "pass" if passes else "\n".join(staff_draft(table, side, up_to_dice=True))
            recorder.act(STAFF_ACT, side, text)
            table.submit(side, text)
    if not table.ready or recorder.exhausted:
        return 0
    # A staff that changes nothing would send the same again, until the dice ran out.
    before = any(seat.staff for seat in session.seats.values()) and table.state.encode()
    step = run_step(table, recorder)
    session.rollers, session.unmet = step.rollers, step.unmet
    session.make_scenes()
    return 0 if before and before == table.state.encode() else step.answers


def _store(session: MatchTransaction, played: MatchTransaction) -> None:
    match, table = session.match, played.table
    session.table, session.recorder, session.scenes = table, played.recorder, played.scenes
    stepped = played.recorder.ledger.steps > match.steps
    if table.ready and not stepped:
        session.finish("the dice are exhausted", None, decided=False)
        return
    if outcome := table.outcome:
        session.finish(outcome.verdict, outcome.winner, decided=True, margin=outcome.margin)
    else:
        # If another step is due, it goes behind those of other matches.
        match.due_since = timezone.now()
        session.keep()
    if stepped:
        dice_log.keep(session.store, played.rollers)
        for side, lines in played.unmet.items():
            if lines and (remark := session.take_remark(side)):
                session.hold_remark(side, with_unmet(remark, lines))
        signals.match_stepped.send(Match, match=match)
    if not match.due_since and not outcome:
        for seat in session.seats.values():
            announce(session, seat)


def announce(session: MatchTransaction, seat: Seat) -> None:
    """Ask a side that is awaited. One that is not gets mail only as the receipt for mailed orders."""
    remark, now = session.take_remark(seat.side), timezone.now()
    if seat.your_move:
        seat.asked = now
        seat.save(update_fields=["asked"])
        signals.seat_asked.send(Seat, seat=seat)
        due = max(now, seat.acted + AT_THE_SCREEN) if seat.acted and seat.door != "mail" else now
        outbox.notify(seat, Notice.Status.YOUR_MOVE, remark, due=due)
    elif remark:
        remark.brief = not remark.sections  # only orders have an outcome to report
        outbox.notify(seat, Notice.Status.WAITING, remark)


def _halt(match_id: str, error: BaseException) -> None:
    with match_transaction(match_id) as session:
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
