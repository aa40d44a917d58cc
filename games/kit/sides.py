"""Names the two sides, and the audiences that can be shown an event or a roll."""

from typing import Final, Literal

Side = Literal["a", "b"]
Viewer = Literal["a", "b", "all"]
"""Whose knowledge a view holds. `all` is a spectator, who knows only what both sides know."""
Audience = Literal["all", "a", "b", "ref"]
"""Who is shown an event or a roll. `ref` is nobody until the match is over."""

SIDES: Final[tuple[Side, Side]] = ("a", "b")
AUDIENCES: Final[tuple[Audience, ...]] = ("all", "a", "b", "ref")
ALL: Final = "all"
REF: Final = "ref"


def other(side: Side) -> Side:
    return "b" if side == "a" else "a"
