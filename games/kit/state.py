"""Defines the fields that every game's state has."""

from functools import cached_property
from typing import Generic, Self, TypeVar

import msgspec
from msgspec import Struct

from games.kit.sides import Side, Viewer

P = TypeVar("P")


class Outcome(Struct, frozen=True):
    """Says how a match ended.

    `margin` is the fewest victory points that would turn the result: above 0 if side a won, below 0 if side b did, and
    0 if it was not won on points. Tournaments bid and break ties on it.
    """

    winner: Side | None
    verdict: str
    margin: int = 0


class GameState(Struct, Generic[P], dict=True, kw_only=True):
    """Holds a position as plain typed data, with no floats or sets. The place in the sequence of play is a field.

    `pack` holds the game's components. It is not stored with the state: the runner puts it back.
    """

    scenario: str
    options: list[str] = []
    turn: int = 1
    revision: int = 1
    viewer: Viewer | None = None
    outcome: Outcome | None = None

    @cached_property
    def pack(self) -> P:
        raise AttributeError("this state has no pack: call with_pack()")

    def with_pack(self, pack: P) -> Self:
        self.pack = pack
        return self

    def encode(self) -> bytes:
        return msgspec.json.encode(self)

    def clone(self) -> Self:
        """Return a copy that shares nothing changeable with this state."""
        return msgspec.json.decode(self.encode(), type=type(self)).with_pack(self.pack)
