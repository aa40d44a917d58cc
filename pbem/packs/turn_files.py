"""Keeps the files that go with a turn. The record holds a file's hash; the file is encrypted, and never opened."""

import hashlib
import re
from typing import NamedTuple

from msgspec import Struct

from games.kit.errors import Refused
from games.kit.pack_io.archives import MEGABYTE
from games.kit.sides import SIDES, Side, other
from pbem.matches import referee
from pbem.matches.models import Match, Seat
from pbem.matches.store import Store
from pbem.matches.window import Window
from pbem.reports.report import Attachment

LARGEST_FILE, MOST_IN_A_TURN, MOST_IN_A_MATCH = 5 * MEGABYTE, 10 * MEGABYTE, 200 * MEGABYTE
MOST_FILES = 2000
_OUR_OWN_NAMES = re.compile(r"(orders|map|record|front-\d+)\.", re.IGNORECASE)


class StoredFiles(Struct):
    """Lists the files that one side has uploaded."""

    sizes: dict[str, int] = {}
    """By hash."""
    turn: str = ""
    """When the opponent was last asked. What comes after that goes to it in one mail."""
    in_turn: list[str] = []


class TurnFile(NamedTuple):
    step: int
    side: Side
    digest: str
    name: str


def plain_name(name: str) -> str:
    """Return a name with no path and nothing that could break a header, and unlike those of our own files."""
    plain = re.sub(r"[^\w.()+-]+", "_", re.split(r"[/\\]", name)[-1])[-80:].strip("._") or "file"
    return f"passed-{plain}" if _OUR_OWN_NAMES.match(plain) else plain


def store(match: Match, side: Side, name: str, content: bytes) -> str:
    """Keep a file, and give the order that passes it. The opponent gets it once that order is carried out."""
    if not match.rules.passes_files:
        raise Refused(f"{match.rules.title} takes no files")
    if len(content) > LARGEST_FILE:
        raise Refused(f"A file may have {LARGEST_FILE // MEGABYTE} MB at most")
    digest = hashlib.sha256(content).hexdigest()
    with referee.match_transaction(match) as session:
        session.require_running()
        kept, turn = (
            session.store.get(f"files {side}", StoredFiles) or StoredFiles(),
            str(session.seats[other(side)].asked),
        )
        earlier = [each for each in kept.in_turn if kept.turn == turn and each != digest]
        kept = StoredFiles(kept.sizes | {digest: len(content)}, turn, [*earlier, digest])
        if sum(kept.sizes[each] for each in kept.in_turn) > MOST_IN_A_TURN:
            raise Refused(f"The files of one turn may hold {MOST_IN_A_TURN // MEGABYTE} MB at most")
        if sum(kept.sizes.values()) > MOST_IN_A_MATCH or len(kept.sizes) > MOST_FILES:
            raise Refused(f"A side may pass {MOST_FILES:,} files and {MOST_IN_A_MATCH // MEGABYTE} MB in a match")
        session.store.put(f"files {side}", kept)
        session.store.write(f"file {side} {digest}", content)
    return f"file {digest} {plain_name(name)}"


def passed(seat: Seat, after: int = 0, to: int | None = None) -> list[TurnFile]:
    """List the files passed in those steps, leaving out any whose hash alone was recorded."""
    if not seat.match.rules.passes_files:
        return []
    kept = {side: Store(seat.match).get(f"files {side}", StoredFiles) or StoredFiles() for side in SIDES}
    return [
        TurnFile(told.step, side, digest, plain_name(name))
        for told in Window.of(seat).events(after, to)
        for digest, name in told.event.enclosures()
        for side in SIDES
        if digest in kept[side].sizes
    ]


def find(seat: Seat, step: int, digest: str) -> TurnFile | None:
    there = passed(seat, step - 1, step) if step <= seat.match.steps else []
    return next((each for each in there if each.digest == digest), None)


def content_of(match: Match, file: TurnFile) -> bytes:
    return Store(match).read(f"file {file.side} {file.digest}") or b""


def for_report(seat: Seat, after: int, to: int) -> list[Attachment]:
    """Attach the opponent's files, the latest first, as many as one mail can carry. The match's page has them all."""
    theirs = {each.digest: each for each in passed(seat, after, to) if each.side != seat.side}
    attachments, room = [], MOST_IN_A_TURN
    for file in reversed(theirs.values()):
        content = content_of(seat.match, file)
        if (room := room - len(content)) < 0:
            break
        attachments.append(Attachment(file.name, "application/octet-stream", content))
    return attachments
