"""Checks a side's orders against its own view, writes them to the record and gives a receipt."""

import hashlib
from collections.abc import Collection, Sequence
from datetime import datetime
from typing import NamedTuple

from django.utils import timezone

from games.kit.engine import effort
from games.kit.engine.dry_run import Preview, bounded, check
from games.kit.engine.runner import Table
from games.kit.engine.staff_drafts import is_accept
from games.kit.engine.submissions import Submission, read_typed
from games.kit.errors import Refused
from games.kit.language.rewording import Guess
from games.kit.sides import Side, other
from pbem.matches import drafts, outbox, signals
from pbem.matches.chat import storable
from pbem.matches.models import Entry, Match, Notice, Seat
from pbem.matches.recording import owes_link
from pbem.matches.referee.resolving import inspect, take_turn
from pbem.matches.referee.transaction import MatchTransaction, match_transaction
from pbem.matches.slow_work import atomically, outside_transaction, stay_locked
from pbem.matches.store import Snapshot
from pbem.matches.window import Window
from pbem.reports.remarks import NOT_SENT, previewed, receipted, skipped
from pbem.reports.report import Remark, Section
from pbem.trust.ledger import BadEntry
from pbem.trust.signing import Signature, receipt_line

MOST_ENTRIES_A_QUESTION = 200
_CONFIRM = f'{NOT_SENT} Reply "confirm" to send these orders, or write them all again.'
_CHECK = f'{NOT_SENT} Reply "yes" or "confirm" if this is right. If not, send just the corrected lines, or all again.'


class Late(Refused):
    """The orders answer a question that has closed. They are never applied to a later one."""


class Submitted(NamedTuple):
    receipt: str
    understood: list[str]
    duplicate: bool = False
    held: bool = False
    """Previewed and saved, and not sent until the player confirms."""
    replaced: Sequence[str] = ()
    """The lines that the referee held for the side until these orders took their place."""
    guesses: Sequence[Guess] = ()
    """The loosely worded lines for which the orders are held."""


class _Orders(NamedTuple):
    """Holds all that the check of a submission depends on, besides the position."""

    side: Side
    text: str
    late: bool
    signed: bool
    previewing: bool


class _Checked(NamedTuple):
    script: str
    preview: Preview
    table: Table
    """The position once it has taken the script."""
    held_before: list[str]
    proposes_correction: bool
    guesses: list[Guess]


def submit(
    held: Seat,
    text: str,
    *,
    door: str,
    question: int | None = None,
    source: str = "",
    signature: Signature | None = None,
    received: datetime | None = None,
    ignored: Sequence[str] = (),
    courtesies: Collection[str] = (),
    guesses: Sequence[Guess] = (),
    in_reply_to: str = "",
    confirmed: bool = False,
) -> Submitted:
    """Seal a side's orders, or refuse them whole.

    `question` is the match's `steps` as the player saw it. `source` names what carried the orders, such as a
    Message-ID, so that they count once. A mail gets its receipt from here, with the lines that were `ignored`,
    among which the `courtesies` need no second look.
    Orders are only previewed and saved if a line was read by a guess, here or among the door's own `guesses`.
    """
    text = storable(text, drafts.MOST_CHARACTERS, "a submission")
    source = signature.sig if signature else source
    source = source and hashlib.sha256(f"{held.side} {source}".encode(errors="replace")).hexdigest()
    if question is None:
        question = Match.objects.values_list("steps", flat=True).get(pk=held.match_id)
    holding = door == "mail" and not confirmed

    def seal() -> Submitted | None:
        with match_transaction(held.match_id) as session:
            seat = session.seat(held)
            if source and (earlier := session.match.entries.filter(source=source).first()):
                return Submitted(_receipt_of(session.match, earlier), [], duplicate=True)
            session.require_running()
            previewing = bool(guesses or (holding and seat.player and seat.player.confirm_orders))
            orders = _Orders(seat.side, text, question != session.match.steps, signature is not None, previewing)
            snapshot = session.store.snapshot()
            checked = outside_transaction((held.match_id, snapshot, orders), lambda: _check(session, snapshot, orders))
            if checked is None:
                return None
            _refuse_crowding(session, seat, checked.preview.submission)
            if previewing or checked.guesses:
                return _hold(seat, checked, [*guesses, *checked.guesses], door, in_reply_to, ignored)
            _record(session, seat, checked, signature, source, received or timezone.now())
            replaced = drafts.after_submission(
                session.seats, session.table, seat.side, text, checked.preview, checked.held_before
            )
            is_typed = door == "mail" and "accept" not in text.lower()
            drafted = () if is_typed else Window(session.match, seat.side).offered_draft()
            remark = receipted(checked.preview, ignored, in_reply_to, drafted, courtesies)
            if replaced:
                remark.sections.append(Section("These earlier orders of yours no longer stand", replaced, "was"))
            _acknowledge(session, seat, door, remark)
            return Submitted(session.match.receipt, checked.preview.submission.understood, replaced=replaced)

    # No entry may come between a question's last answer and its step.
    while (submitted := atomically(seal)) is None:
        _step_first(held.match_id)
    return submitted


def _step_first(match_id: str) -> None:
    """Do the step that is due, outside the caller's transaction unless that is what brought it due."""

    def step() -> None:
        inspect(match_id)
        take_turn(match_id)

    effort.spend(effort.SLOW)
    steps = Match.objects.values_list("steps", flat=True)
    before = steps.get(pk=match_id)
    outside_transaction(("step", match_id, before), step)
    if steps.get(pk=match_id) == before:
        stay_locked()
        step()


def _check(session: MatchTransaction, snapshot: Snapshot, orders: _Orders) -> _Checked | None:
    """Check the orders and put them on a table in memory. Returns None if a step is due first."""
    table, (side, text, late, signed, previewing) = session.store.table(snapshot), orders
    if table.ready:
        return None
    accepts = any(map(is_accept, text.splitlines()))
    with bounded():
        if late and (accepts or read_typed(table.game, table.view(side), side, None, text).is_answer):
            raise Late("These orders answer an earlier report, and the match has moved on since")
    if accepts and signed:
        raise Refused('Sign the orders themselves: "accept" would leave them to the server')
    script = Window(session.match, side).script(text) if accepts else text
    preview = check(table, side, script, describing=previewing, hopeful=True)
    if signed and preview.submission.script != script:
        understood = "; ".join(preview.submission.understood)
        raise Refused(f"Signed orders are recorded as they stand, so sign them in the game's own words: {understood}")
    script, guesses = preview.submission.script, preview.submission.guesses
    if accepts:
        own = "\n".join(line for line in text.splitlines() if not is_accept(line))
        with bounded():
            guesses = read_typed(table.game, table.view(side), side, table.awaited.get(side), own).guesses
    drafts.protect_sealed(table, side, preview.submission)
    held_before, proposed = drafts.replaceable_lines(table, side), table.queues[side].correction
    table.submit(side, script)
    return _Checked(script, preview, table, held_before, table.queues[side].correction not in (proposed, ""), guesses)


def _refuse_crowding(session: MatchTransaction, seat: Seat, submission: Submission) -> None:
    crowded = len(session.recorder.ledger.recent) > MOST_ENTRIES_A_QUESTION
    if crowded and not (submission.is_answer and seat.your_move) and "resign" not in submission.signals:
        raise Refused(
            f"Orders have been changed {MOST_ENTRIES_A_QUESTION} times since the last move; wait for the next"
        )


def _hold(
    seat: Seat, checked: _Checked, guesses: list[Guess], door: str, in_reply_to: str, ignored: Sequence[str]
) -> Submitted:
    """Save the orders as they were understood. A mail is answered with their preview."""
    replaced = save_draft(seat, checked.script)
    if door == "mail":
        remark = previewed(checked.preview, in_reply_to)
        remark.paragraphs.insert(0, _CHECK if guesses else _CONFIRM)
        remark.sections[:0] = [Section("Please check how these were read", list(map(str, guesses)))] * bool(guesses)
        remark.sections += skipped(ignored)
        if replaced:
            remark.sections.append(Section("They replace this draft, which is set aside", replaced.splitlines(), "was"))
        outbox.notify(seat, Notice.Status.WAITING, remark)
    return Submitted(seat.match.receipt, checked.preview.submission.understood, held=True, guesses=guesses)


def _record(
    session: MatchTransaction, seat: Seat, checked: _Checked, signature: Signature | None, source: str, at: datetime
) -> None:
    recorder, session.table = session.recorder, checked.table
    if recorder.ledger.parties[seat.side].key and not signature:
        raise Refused(
            "You hold a key, so only orders signed with it count. Send them from the browser or `pbem client`. "
            'If the key is lost, reply "rekey none" to a mail of the match, or use its Signing page'
        )
    if signature and bool(signature.link) != owes_link(session.table, recorder.ledger, seat.side):
        raise Refused("No link of your chain is due" if signature.link else "These orders need your chain's next link")
    try:
        recorder.order(seat.side, checked.script, signature)
    except BadEntry as error:
        raise Refused(f"The signed order is not valid: {error}") from error
    offered, awaited = seat.offers_draw, seat.your_move
    session.keep(source)
    if awaited and seat.sealed:
        # A report that was held back while the player was at the screen is now dealt with, and found to be overtaken.
        seat.notices.filter(state=Notice.State.DUE, status=Notice.Status.YOUR_MOVE, attempts=0).update(due=at)
        signals.seat_answered.send(Seat, seat=seat, at=at)
    if (seat.offers_draw > offered or checked.proposes_correction) and not session.table.ready:
        outbox.notify(session.seats[other(seat.side)], Notice.Status.WAITING, Remark(brief=True))


def _acknowledge(session: MatchTransaction, seat: Seat, door: str, remark: Remark) -> None:
    seat.door, seat.acted = door, timezone.now()
    seat.save(update_fields=["door", "acted"])
    if door != "mail":
        return
    if session.match.due_since:
        session.hold_remark(seat.side, remark)
    else:
        remark.brief = True
        if seat.sealed:
            remark.paragraphs.append("Your orders are sealed. You may replace them until your opponent's are in.")
        outbox.notify(seat, Notice.Status.WAITING, remark)


def _receipt_of(match: Match, entry: Entry) -> str:
    return f"{receipt_line(match.record, entry.n, entry.hash)} {entry.sig}"


def save_draft(seat: Seat, text: str) -> str:
    """Keep orders for the open question without sending them, and return any draft that this sets aside."""
    return drafts.save(seat, text, Match.objects.values_list("steps", flat=True).get(pk=seat.match_id))


def confirm(
    seat: Seat, *, door: str, question: int | None = None, source: str = "", in_reply_to: str = ""
) -> Submitted:
    """Send the saved draft."""
    match = Match.objects.get(pk=seat.match_id)
    text = drafts.to_confirm(match, seat.side)
    question = match.steps if question is None else question
    return submit(seat, text, door=door, question=question, source=source, in_reply_to=in_reply_to, confirmed=True)
