"""Describes a view in terms that every game shares. Reports, pictures and the web map are drawn from these alone."""

from collections.abc import Iterable, Sequence
from typing import Literal

from msgspec import Struct

from games.kit.grid import Grid
from games.kit.sides import Side
from games.kit.words import listed

_MOST_NAMED = 12


class Piece(Struct, kw_only=True, omit_defaults=True):
    """Describes one counter. Within a hex, the first listed is on top."""

    name: str
    """What orders call it: one word. An unidentified enemy has a handle here."""
    side: Side
    hex: str | None = None
    box: str = ""
    """Where it is when off the map, such as "Arrives on turn 2"."""
    kind: str = ""
    """In words, such as "tank regiment"."""
    symbol: str = "unknown"
    """A key of `pbem.reports.symbols`, such as `armor` or `submarine`."""
    size: str = ""
    """The echelon mark: I, II, III, X, XX."""
    values: str = ""
    """The figures along the counter's foot, such as "14-10"."""
    colour: str = ""
    """`#rrggbb`, usually the nation's. Empty for the side's own colour."""
    formation: str = ""
    badge: str = ""
    """Up to three characters for the counter's corner, such as its losses."""
    spent: bool = False
    """Drawn paler: flipped, fatigued, or an old contact."""
    counter: str = ""
    """Its row in the game's `counter_tables`, if that is not its name. It picks the picture of the printed counter."""
    reverse: bool = False
    """Whether the printed counter would lie with its back up."""
    status: list[str] = []
    """Short phrases for unit lists, such as "2 FP" and "out of supply"."""
    details: dict[str, str] = {}


class Marker(Struct, kw_only=True, omit_defaults=True):
    """Describes something on the map that is not a counter. With `across`, it lies on the hexside between the two."""

    hex: str
    label: str
    """Up to four characters to draw."""
    meaning: str
    kind: Literal["objective", "hazard", "works", "note"] = "note"
    side: Side | None = None
    across: str | None = None


class Trace(Struct, frozen=True):
    """Describes what an event draws on the map: an arrow along `path`, or a sign on its one hex."""

    kind: Literal["move", "attack", "retreat", "flight", "loss"]
    side: Side
    path: list[str]


def detours(grid: Grid, traces: Iterable[Trace], side: Side) -> list[str]:
    """Word each of a side's moves that goes far round, since the cheapest path may not be the one that was meant."""
    paths = (each.path for each in traces if (each.kind, each.side) == ("move", side) and grid.is_detour(each.path))
    return [f"The move from {path[0]} to {path[-1]} is a long way round, by {' '.join(path[1:-1])}." for path in paths]


class Score(Struct, kw_only=True):
    """Holds the victory points as they would stand if the game ended now, as far as the viewer knows them."""

    side: Side
    """The side that scores. The other wins by keeping it short."""
    label: str
    """What the points are called, such as "Pact victory points". A report leaves out the fact of this name."""
    points: float
    needed: float | None = None
    """The fewest points that win."""
    parts: dict[str, float] = {}
    """What the points are for. They add up to `points`."""
    notes: list[str] = []
    """Sentences that explain the points as they stand, such as why an objective does not count."""
    scale: str = ""
    """Whose points these are, and which totals give which level of victory. See `scale_in_words`."""

    def __str__(self) -> str:
        needed = "" if self.needed is None else f" of {self.needed:g} needed"
        parts = ", ".join(f"{what} {points:g}" for what, points in self.parts.items() if points)
        return f"{self.points:g}{needed}{f' ({parts})' if parts else ''}"


def scale_in_words(scorer: str, results: Sequence[str], least: Sequence[int]) -> str:
    """Word a scale of victory, from the scorer's best result down. `least` has the points for all but the last."""
    steps = [f"{points} or more, {result}" for points, result in zip(least, results, strict=False)]
    ranks = " A level says only how clear the win is." * (len(results) > 2)
    return f"Only {scorer} scores, and its total gives the result: {'; '.join(steps)}; less, {results[-1]}.{ranks}"


def losses_in_words(side: str, lost: Sequence[str], effect: str) -> list[str]:
    """Name a side's lost units in a note on the score, with what they did to it. With none there is no note."""
    return [f"{side} lost {listed(lost, most=_MOST_NAMED)}. {effect}"] if lost else []


class Objective(Struct, kw_only=True):
    """Describes a hex that is worth holding or reaching."""

    hex: str
    points: float = 0
    holder: Side | None = None
    """The side for which it now counts, if any."""


class Area(Struct, frozen=True):
    """Describes hexes that a picture shades, such as where a unit may set up."""

    label: str
    hexes: dict[str, str]
    """Each hex, with a few characters to show there, such as a cost, or none."""


class HeldCard(Struct, kw_only=True):
    """Describes a card in the viewer's hand. The match page puts the orders that name it and its deck beside it."""

    name: str
    deck: str
    text: str = ""
    copies: int = 1


class Scene(Struct, kw_only=True):
    when: str
    """The place in the sequence of play, which both sides know: it goes in a mail's subject."""
    pieces: list[Piece] = []
    markers: list[Marker] = []
    facts: dict[str, str] = {}
    """Scores and stocks, such as {"Victory points": "12"}."""
    goal: str = ""
    """What the viewer must do to win, in a sentence. A spectator gets the scoring side's goal."""
    score: Score | None = None
    objectives: list[Objective] = []
    hand: list[HeldCard] = []
