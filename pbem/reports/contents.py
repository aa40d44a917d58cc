"""Builds the parts of a report that its text and its HTML share."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from games.kit.board import Board
from games.kit.engine.briefing import Briefing
from games.kit.events import Event, StandingFired
from games.kit.scene import Piece
from pbem.reports.report import Report, Section

OTHER_COMMANDS = (
    'At any time you can also write "help", "status", "map", "say ...", "record" or "resign", and '
    '"preview" above orders to see their costs and odds without sending them.'
)


class EventLine(NamedTuple):
    text: str
    heading: bool


class UnitLine(NamedTuple):
    name: str
    kind: str
    values: str
    where: str
    status: str


class UnitGroup(NamedTuple):
    title: str
    units: list[UnitLine]


def event_lines(events: Iterable[Event]) -> list[EventLine]:
    """Word the events, dropping each heading that has nothing under it."""
    told: list[EventLine] = []
    for event in events:
        if not isinstance(event, StandingFired):
            if event.heading and told and told[-1].heading:
                told.pop()
            told.append(EventLine(event.text(), event.heading))
    return told[:-1] if told and told[-1].heading else told


def standing_answers(events: Iterable[Event]) -> Section:
    counts = Counter(event.text() for event in events if isinstance(event, StandingFired))
    lines = [text if count == 1 else f"{text} ({count} times)" for text, count in counts.items()]
    return Section("Your standing orders at work", lines)


def unit_groups(briefing: Briefing, board: Board, *, own: bool) -> list[UnitGroup]:
    """Group the side's own units, or the enemy's that it can see on the map, by formation.

    Those in no formation come first, since they have no heading of their own.
    """
    groups: dict[str, list[UnitLine]] = {"": []}
    for piece in briefing.scene.pieces:
        if (piece.side == briefing.viewer) == own and (own or piece.hex):
            groups.setdefault(piece.formation, []).append(_unit_line(piece, board))
    return [UnitGroup(title, units) for title, units in groups.items() if units]


def _unit_line(piece: Piece, board: Board) -> UnitLine:
    where = board.label(piece.hex) if piece.hex else piece.box
    return UnitLine(piece.name, piece.kind, piece.values, where, ", ".join(piece.status))


def how_to_answer(report: Report) -> str:
    if not report.draft:
        return "Reply with your orders, one to a line."
    if len(report.draft) == 1:
        return 'Reply with your own orders, or with "accept" to send the staff\'s draft below.'
    return (
        'Reply with your orders, one to a line. Or reply "accept" to send the staff\'s draft below, or '
        f'"accept except {"1" if len(report.draft) < 4 else "2 3"}" to leave lines out; lines of your own can follow.'
    )


def closing_sections(briefing: Briefing) -> list[Section]:
    markers: dict[str, list[str]] = {}
    for marker in briefing.scene.markers:
        markers.setdefault(marker.meaning, []).append(f"{marker.hex}/{marker.across}" if marker.across else marker.hex)
    return [
        Section("On the map", [f"{meaning}: {' '.join(hexes)}" for meaning, hexes in markers.items()]),
        Section("Your orders still to be carried out", briefing.queued, "kept"),
        Section("Your standing orders", briefing.standing, "yours"),
        Section('Standing orders by default ("help standing" shows how to change them)', briefing.defaults, "default"),
    ]
