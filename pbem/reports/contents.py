"""Builds the parts of a report that its text and its HTML share."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from games.kit.board import Board
from games.kit.engine.briefing import Briefing
from games.kit.events import Event, StandingFired
from games.kit.scene import Piece, Scene
from games.kit.units import stacks_by_hex
from games.kit.words import listed
from pbem.reports.report import Section

_MOST_PLACED, _MOST_GOALS = 8, 5


class UnitGroup(NamedTuple):
    title: str
    units: list[Piece]


def event_sections(events: Iterable[Event]) -> list[Section]:
    """Word the events under their headings. A heading that has nothing under it is dropped."""
    sections = [Section("What happened", [])]
    for event in events:
        if event.heading:
            sections.append(Section(event.text(), []))
        elif not (isinstance(event, StandingFired) or event.is_routine()):
            sections[-1].lines.append(event.text())
    return [each for each in sections if each.lines]


def standing_answers(events: Iterable[Event]) -> Section:
    """Give each standing order one line, with all of its answers."""
    answers: dict[str, Counter[str]] = {}
    for event in events:
        if isinstance(event, StandingFired):
            answers.setdefault(event.order, Counter()).update(event.answer or ["nothing"])
    fired = (
        StandingFired(order, [text if count == 1 else f"{text} ({count} times)" for text, count in counts.items()])
        for order, counts in answers.items()
    )
    return Section("Your standing orders at work", [each.text() for each in fired])


def unit_groups(briefing: Briefing, *, own: bool) -> list[UnitGroup]:
    """Group the side's own units, or the enemy's that it can see on the map, by formation.

    Those in no formation come first, since they have no heading of their own.
    """
    groups: dict[str, list[Piece]] = {"": []}
    for piece in briefing.scene.pieces:
        if (piece.side == briefing.viewer) == own and (own or piece.hex):
            groups.setdefault(piece.formation, []).append(piece)
    return [UnitGroup(title, units) for title, units in groups.items() if units]


def unit_sections(briefing: Briefing, board: Board) -> list[Section]:
    return [
        Section(f"{whose}: {group.title}" if group.title else whose, [unit_line(each, board) for each in group.units])
        for whose, own in (("Your units", True), ("Enemy units that you can see", False))
        for group in unit_groups(briefing, own=own)
    ]


def unit_line(piece: Piece, board: Board) -> str:
    where = board.label(piece.hex) if piece.hex else piece.box
    return f"{piece.name}: {'; '.join(filter(None, [where, f'{piece.kind} {piece.values}'.strip(), *piece.status]))}"


def whereabouts(briefing: Briefing, pieces: Sequence[Piece]) -> list[str]:
    """Say in one line for each side where these pieces are."""
    stacks = {side: stacks_by_hex(each for each in pieces if each.side == side) for side in briefing.sides}
    placed = {
        side: [f"{' '.join(each.name for each in stack)} in {hex}" for hex, stack in by_hex.items()]
        for side, by_hex in stacks.items()
    }
    return [f"{briefing.sides[side]}: {shortly(names, _MOST_PLACED)}." for side, names in placed.items() if names]


def shortly(names: Collection[str], most: int) -> str:
    """List that many names and count the rest, unless those are so few that naming them is as short."""
    return listed(names, most=most if len(names) > most + 2 else len(names))


def goals_at(scene: Scene, board: Board, hexes: Collection[str], *, with_markers: bool) -> list[str]:
    """Name the richest objectives among these hexes and, if asked, the markers there of which the goal speaks."""
    objectives = sorted((each for each in scene.objectives if each.hex in hexes), key=lambda each: -each.points)
    places = {"Objectives": [board.label(each.hex) for each in objectives]}
    for marker in scene.markers if with_markers else ():
        if marker.hex in hexes and marker.label.isalpha() and marker.label in scene.goal.split():
            places.setdefault(marker.label, []).append(marker.hex)
    return [f"{what}: {shortly(names, _MOST_GOALS)}." for what, names in places.items() if names]


def score_lines(scene: Scene, earlier: Scene | None = None, *, with_goal: bool = True) -> list[str]:
    """State the score, with its change since an earlier scene, and the viewer's goal."""
    lines = []
    if score := scene.score:
        change = score.points - earlier.score.points if earlier and earlier.score else 0
        lines.append(f"{score.label}: {score}{f', {change:+g} since your last report' if change else ''}.")
        lines += score.notes
    return lines + [f"Your goal: {scene.goal}"] * bool(with_goal and scene.goal)


def fact_lines(scene: Scene, earlier: Scene | None = None) -> list[str]:
    """List the facts other than the score or, given an earlier scene, those that have changed."""
    facts = {name: value for name, value in scene.facts.items() if not (scene.score and name == scene.score.label)}
    return [f"{name}: {value}" for name, value in facts.items() if not earlier or earlier.facts.get(name) != value]


def objective_lines(briefing: Briefing, board: Board) -> list[str]:
    held: dict[str, list[str]] = {}
    for each in briefing.scene.objectives:
        holder = f"Held by {briefing.sides[each.holder]}" if each.holder else "Held by neither side"
        held.setdefault(holder, []).append(board.label(each.hex) + (f" {each.points:g}" if each.points else ""))
    return [f"{holder}: {', '.join(places)}" for holder, places in held.items()]


def marker_lines(scene: Scene) -> list[str]:
    markers: dict[str, list[str]] = {}
    for marker in scene.markers:
        markers.setdefault(marker.meaning, []).append(f"{marker.hex}/{marker.across}" if marker.across else marker.hex)
    return [f"{meaning}: {' '.join(hexes)}" for meaning, hexes in markers.items()]
