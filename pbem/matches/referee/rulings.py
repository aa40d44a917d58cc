"""Records what the server does itself: time-outs, stand-in orders, substitutions, new keys and early ends."""

from typing import Literal

from django.utils import timezone

from games.kit.engine.dry_run import check
from games.kit.engine.runner import Table
from games.kit.engine.staff_drafts import staff_draft
from games.kit.errors import Refused
from games.kit.sides import Side
from pbem.accounts.models import Player
from pbem.matches import drafts, outbox, playing_host, signals
from pbem.matches.models import Match, Notice, Seat
from pbem.matches.recording import DRAFT_ACT, ORDER_ACTS, STAFF_ACT
from pbem.matches.referee.resolving import announce
from pbem.matches.referee.transaction import MatchTransaction, match_transaction
from pbem.matches.slow_work import atomically, outside_transaction
from pbem.matches.store import Snapshot
from pbem.matches.window import Window
from pbem.reports.report import Remark, Section
from pbem.trust.ledger import BadEntry


def _require_begun(session: MatchTransaction) -> None:
    if session.match.status in (Match.Status.INVITING, Match.Status.FINISHED):
        session.require_running()


def _tell_both(session: MatchTransaction, words: str) -> None:
    for seat in session.seats.values():
        outbox.notify(seat, Notice.Status.WAITING, Remark(paragraphs=[words], brief=True))


def record_act(match: Match, kind: str, text: str, side: Literal["a", "b", "all"] = "all", *, tell: str = "") -> None:
    """Record a time-out, an extension or a ruling. The text names sides, never people. `tell` is mailed to both."""
    assert kind not in ORDER_ACTS
    with match_transaction(match) as session:
        _require_begun(session)
        session.recorder.act(kind, side, text)
        session.keep()
        if tell:
            _tell_both(session, tell)


def stand_in(held: Seat, *, from_draft: bool = False) -> bool:
    """Answer for a side, with the staff's orders or its own saved draft. False if that cannot be done."""
    return atomically(lambda: _stand_in(held, from_draft))


def _orders_for(
    session: MatchTransaction, snapshot: Snapshot, side: Side, saved: str | None
) -> tuple[str, Table] | None:
    """Return the saved draft or else the staff's, with a table that has taken it. None if it is no answer."""
    table = session.store.table(snapshot)
    if table.ready:
        return None
    try:
        text = "\n".join(staff_draft(table, side)) if saved is None else Window(session.match, side).script(saved)
        if not text.strip() or not (submission := check(table, side, text).submission).is_answer:
            return None
    except Refused:
        return None
    table.submit(side, submission.script)
    return submission.script, table


def _stand_in(held: Seat, from_draft: bool) -> bool:
    with match_transaction(held.match_id) as session:
        seat = session.seats[held.side]
        if session.match.status != Match.Status.RUNNING or not seat.your_move:
            return False
        asked = (session.store.snapshot(), seat.side, Window.of(seat).saved_draft() if from_draft else None)
        found = outside_transaction(("stand in", seat.match_id, asked), lambda: _orders_for(session, *asked))
        if found is None:
            return False
        text, session.table = found
        session.recorder.act(DRAFT_ACT if from_draft else STAFF_ACT, seat.side, text)
        session.keep()
        if from_draft:
            drafts.clear(seat)
        title = "Your saved draft was sent for you" if from_draft else "The staff sent these orders for you"
        session.hold_remark(seat.side, Remark(sections=[Section(title, text.splitlines(), "sent")]))
        signals.seat_answered.send(Seat, seat=seat, at=timezone.now())
        return True


def end(match: Match, reason: str, winner: Side | None = None, *, decided: bool = True) -> None:
    """End a match outside its rules. If it is not `decided`, it counts for nobody."""
    with match_transaction(match) as session:
        if session.match.status == Match.Status.FINISHED:
            session.require_running()
        session.finish(reason, winner, decided=decided)


def rekey(held: Seat, key: str | None) -> None:
    """Set a side's key, or take it away. Both sides are told."""
    with match_transaction(held.match_id) as session:
        seat = session.seat(held)
        _require_begun(session)
        try:
            session.recorder.rekey(seat.side, key)
        except BadEntry as error:
            raise Refused("A key is 64 lower-case hexadecimal digits") from error
        session.keep()
        how = f"signed with the key {key}" if key else "receipted, and no longer signed"
        _tell_both(session, f"From now on the orders of {seat.side_name} are {how}.")


def substitute(held: Seat, player: Player) -> Seat:
    """Give a seat to another player. The old one's tokens, key, draft and notes go."""
    with match_transaction(held.match_id) as session:
        seat = session.seats[held.side]
        _require_begun(session)
        if any(each.player == player for each in session.seats.values()):
            raise Refused(f"{player.name} already plays in this match")
        session.recorder.act("substitution", "all", f"Another player takes over side {seat.side}.")
        if session.recorder.ledger.parties[seat.side].key:
            session.recorder.rekey(seat.side, None)
        words = f"{player.name} takes over {seat.side_name} from {seat.holder}."
        if seat.player:
            outbox.post(seat.player, Remark(subject=f"{session.match.title} [{seat.match_id}]", paragraphs=[words]))
        seat.player, seat.staff, seat.general, seat.tenure = player, False, False, seat.tenure + 1
        seat.door, seat.acted, seat.reported_from, seat.reported_to = "", None, 0, 0
        seat.save()
        session.store.forget(*(f"{name} {seat.side}" for name in ("draft", "notes", "remark")))
        session.keep()
        signals.seat_replaced.send(Seat, seat=seat)
        told = [words, *playing_host.warning_about(player)]
        outbox.notify(seat.opposite(), Notice.Status.WAITING, Remark(paragraphs=told, brief=True))
        session.hold_remark(seat.side, Remark(paragraphs=[words]))
        announce(session, seat)
        return seat


def resume(match: Match) -> None:
    """Let a halted or frozen match go on."""
    with match_transaction(match) as session:
        if session.match.status not in (Match.Status.HALTED, Match.Status.FROZEN):
            raise Refused("The match is neither halted nor frozen")
        begun = all(seat.joined for seat in session.seats.values())
        session.match.status, session.match.problem = Match.Status.RUNNING if begun else Match.Status.INVITING, ""
        session.table = session.store.table()
        session.keep()
        for seat in session.seats.values() if not session.match.due_since else ():
            if seat.joined:
                announce(session, seat)
            else:
                outbox.notify(seat, Notice.Status.INVITED)
