"""Describes a view in terms that every game shares. Reports, pictures and the web map are drawn from these alone."""

from typing import Literal

from msgspec import Struct

from games.kit.sides import Side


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


class Scene(Struct, kw_only=True):
    when: str
    """The place in the sequence of play, which both sides know: it goes in a mail's subject."""
    pieces: list[Piece] = []
    markers: list[Marker] = []
    facts: dict[str, str] = {}
    """Scores and stocks, such as {"Victory points": "12"}."""
