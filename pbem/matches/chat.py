"""Stores the players' chat and each side's private notes. Both stay outside the record."""

from datetime import datetime, timedelta
from typing import NamedTuple

from django.db import transaction
from django.utils import timezone

from games.kit.errors import Refused
from games.kit.sides import Side, other
from pbem.matches import outbox
from pbem.matches.models import Chat, Match, Notice, Seat
from pbem.matches.store import Store
from pbem.reports.report import Remark, Section

MOST_SAID, MOST_NOTED, MOST_LINES_A_DAY = 2_000, 50_000, 100
_GATHER = timedelta(minutes=10)


class Said(NamedTuple):
    id: int
    side: Side
    sent: datetime
    text: str
    speaker: str
    """The name of the player who held the side then."""
    speaker_id: int | None


def storable(text: str, most: int, what: str) -> str:
    """Remove the characters that cannot be stored, and refuse text that is too long."""
    if len(text) > most:
        raise Refused(f"{what} may have {most:,} characters at most")
    return text.replace("\x00", "").encode(errors="replace").decode()


@transaction.atomic
def say(seat: Seat, text: str) -> Said:
    """Store a chat line. It goes with the opponent's next report, or in a mail of its own after ten minutes."""
    text, now = storable(text, MOST_SAID, "a message").strip(), timezone.now()
    if not text:
        raise Refused("there is nothing to say")
    mine = seat.match.chat.filter(side=seat.side)
    if mine.filter(sent__gt=now - timedelta(days=1)).count() >= MOST_LINES_A_DAY:
        raise Refused(f"a side may send {MOST_LINES_A_DAY} messages a day")
    if not mine.filter(mailed=False, sent__gt=now - _GATHER).exists():
        outbox.notify(seat.opposite(), Notice.Status.WAITING, Remark(only_chat=True), due=now + _GATHER)
    ciphertext = Store(seat.match).vault.encrypt("chat", text.encode())
    return _said(mine.create(match=seat.match, side=seat.side, speaker=seat.player, ciphertext=ciphertext), text)


def _said(row: Chat, text: str) -> Said:
    return Said(row.pk, row.side, row.sent, text, str(row.speaker or "An earlier player"), row.speaker_id)


def conversation(match: Match, **filters: object) -> list[Said]:
    vault = Store(match).vault
    rows = Chat.objects.filter(match=match, **filters).select_related("speaker")
    return [_said(row, vault.decrypt("chat", row.ciphertext).decode()) for row in rows]


def unmailed(seat: Seat) -> list[Said]:
    return conversation(seat.match, side=other(seat.side), mailed=False)


def as_section(said: list[Said]) -> Section:
    """Put lines under their speaker's name, for a mail. After a substitution, each may need a name of its own."""
    if len({line.speaker_id for line in said}) == 1:
        return Section(f"{said[0].speaker} says", [line.text for line in said])
    return Section("The other side says", [f"{line.speaker}: {line.text}" for line in said])


def save_notes(seat: Seat, text: str) -> None:
    Store(seat.match).put(f"notes {seat.side}", storable(text, MOST_NOTED, "notes"))
