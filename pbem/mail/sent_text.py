"""Keeps encrypted fingerprints of a side's latest mails, so that the reader can tell a quote from new lines."""

import zlib

import msgspec

from games.kit.sides import SIDES
from pbem.mail.reader import markup
from pbem.mail.reader.sent import SentText, fingerprint
from pbem.matches.compose import OutgoingMail, compose
from pbem.matches.models import Match, Notice, Seat
from pbem.matches.store import Store

_MOST_KEPT = 12


class _Sent(msgspec.Struct, frozen=True, array_like=True):
    tenure: int
    question: int
    packed: bytes


def remember(seat: Seat, outgoing: OutgoingMail) -> None:
    store = Store(seat.match)
    if seat.match.finished:
        store.forget(*(f"sent {side}" for side in SIDES))
        return
    new = _Sent(seat.tenure, outgoing.question, zlib.compress("\n".join(_fingerprints(outgoing)).encode()))
    kept = [each for each in _kept(seat) if each != new and each.question >= new.question - 2]
    if len(kept) >= _MOST_KEPT:
        # The report itself must outlast any number of short answers.
        report = max(kept, key=lambda each: (each.question, len(each.packed)))
        kept.remove(next(each for each in kept if each is not report))
    store.put(f"sent {seat.side}", [*kept, new])


def recall(seat: Seat, question: int) -> SentText:
    """Give what was sent for the question, or nothing for an old one."""
    if texts := [zlib.decompress(each.packed).decode() for each in _kept(seat) if each.question == question]:
        return SentText(line for text in texts for line in text.splitlines())
    if not 0 < question == seat.match.steps or seat.match.status != Match.Status.RUNNING:
        return SentText()
    # Release 1.0 kept no copy, but the report of the open question can be written again.
    notices = seat.notices.filter(
        state=Notice.State.SENT, status=Notice.Status.YOUR_MOVE, step=question, channel="mail"
    )
    notice = notices.filter(tenure=seat.tenure).last()
    return SentText(_fingerprints(compose(notice)), is_exact=False) if notice else SentText()


def _fingerprints(outgoing: OutgoingMail) -> list[str]:
    lines = [outgoing.subject, *outgoing.text.splitlines(), *markup.lines_of(outgoing.html or "")]
    return [fingerprint(line) for line in lines]


def _kept(seat: Seat) -> list[_Sent]:
    kept = Store(seat.match).get(f"sent {seat.side}", list[_Sent]) or []
    return [each for each in kept if each.tenure == seat.tenure]
