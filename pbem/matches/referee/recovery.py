"""Recovers a match after a restore or a fault: freezes it, checks receipts, and continues it with fresh dice."""

from typing import Any

from games.kit.engine.runner import Table
from games.kit.errors import Refused
from games.kit.sides import other
from pbem.matches import outbox
from pbem.matches.models import Match, Notice, Seat
from pbem.matches.referee.creation import create_match
from pbem.matches.referee.rulings import resume
from pbem.matches.referee.transaction import MatchTransaction, match_transaction
from pbem.reports.report import Remark
from pbem.trust.checker import RESTORED, Receipt
from pbem.trust.exports import BadRecord

_FROZEN = (
    "The host has restored a backup, so this match is frozen until both players have shown that nothing was lost. "
    'Find the last mail of this match that you had before this one, and reply "receipt" followed by the receipt at '
    'its foot, which begins "pbem1". The receipt below is only the backup\'s own, and shows nothing.'
)
_FORKED = (
    "The backup lacks moves that had been played, so the dice to come are known, and the match ends unrated. "
    'If both players write "continue", it goes on from the last saved position as a new match with fresh dice, and its '
    'secrets stay sealed until that ends. If either writes "abandon", both get the full record now.'
)


def _tell(seat: Seat, words: str, *, with_record: bool = False) -> None:
    outbox.notify(seat, Notice.Status.WAITING, Remark(paragraphs=[words], brief=True, with_record=with_record))


def freeze(match: Match) -> None:
    with match_transaction(match) as session:
        session.match.status, session.match.due_since = Match.Status.FROZEN, None
        session.match.save(update_fields=["status", "due_since"])
        session.match.seats.update(awaited=False, sealed=False)
        session.store.forget("confirmed a", "confirmed b")
        for seat in session.seats.values():
            _tell(seat, _FROZEN)


def end_as_restored(match: Match) -> None:
    """End a match that is known to have gone on beyond the backup, since its players may have seen later dice."""
    with match_transaction(match) as session:
        _end_as_restored(session)


def _end_as_restored(session: MatchTransaction) -> None:
    session.match.withheld = True
    for side in session.seats:
        session.hold_remark(side, Remark(paragraphs=[_FORKED]))
    session.finish(RESTORED, None, decided=False)


def confirm_receipt(held: Seat, text: str) -> str:
    """Take the latest receipt that a player of a frozen match holds. Gives what came of it, in words."""
    with match_transaction(held.match_id) as session:
        seat, match = session.seat(held), session.match
        if match.status != Match.Status.FROZEN:
            raise Refused("The match is not frozen, so no receipt is needed")
        try:
            receipt = Receipt.read(text, match.record, match.ledger["key"])
        except BadRecord as error:
            raise Refused(str(error)) from error
        entry = match.entries.filter(n=receipt.n).first()
        if entry is None or entry.hash != receipt.entry:
            _end_as_restored(session)
            return "Your receipt is for a move that the backup lacks."
        session.store.put(f"confirmed {seat.side}", receipt.n)
        opponent = session.seats[other(seat.side)]
        if opponent.player and session.store.read(f"confirmed {opponent.side}") is None:
            return "Your receipt is in the record. Play goes on once your opponent's is confirmed too."
        resume(match)
        return "Both receipts are in the record: nothing was lost, and play goes on."


def propose_continuation(held: Seat, step: int | None = None) -> Match | None:
    """Ask to go on after a step, by default the latest. Gives the new match once both sides have asked the same."""
    with match_transaction(held.match_id) as session:
        seat, match = session.seat(held), session.match
        _require_spoiled(match)
        step = match.steps if step is None else step
        if not 1 <= step <= match.steps:
            raise Refused(f"The saved steps are numbered 1 to {match.steps}" if match.steps else "No step was saved")
        position = Table.resume(match.rules, session.store.position_after(step), session.store.pack)
        session.store.put(f"continue {seat.side}", step)
        opponent = session.seats[other(seat.side)]
        if opponent.player and session.store.get(f"continue {opponent.side}", int) != step:
            _tell(opponent, f'{seat.holder} asks to go on with fresh dice. To agree, write "continue from {step}".')
            return None
        return _continue(session, position)


def _require_spoiled(match: Match) -> None:
    if match.status != Match.Status.HALTED and not match.withheld:
        raise Refused("That is only for a match that a fault has halted, or that a restore has ended")


def _continue(session: MatchTransaction, position: Table) -> Match:
    old = session.match
    players: list[Any] = [seat.player or seat.built_in for seat in session.seats.values()]
    terms = {"clock": old.clock, "offers_drafts": old.offers_drafts, "open_to_spectators": old.open_to_spectators}
    new = create_match(
        old.game, old.scenario, players, pack=session.store.pack, position=position, continues=old, **terms
    )
    old.withheld = False
    if old.finished:
        old.save(update_fields=["withheld"])
    else:
        session.finish("continued as a new match", None, decided=False)
    return new


def abandon(held: Seat) -> None:
    """Give up a match that a restore has ended, so that both sides get its full record."""
    with match_transaction(held.match_id) as session:
        session.seat(held)
        if not session.match.withheld:
            raise Refused('That is only for a match that a restore has ended. To give up, write "resign"')
        session.match.withheld = False
        session.match.save(update_fields=["withheld"])
        for seat in session.seats.values():
            _tell(seat, "The match will not be continued. Its full record is attached.", with_record=True)
