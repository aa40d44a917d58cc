"""Defines what lies on the table: notes, secret rolls, sealed orders and decks."""

from collections.abc import Mapping
from typing import Annotated, Final, Literal

from msgspec import Meta, Struct

from games.kit.board import Board
from games.kit.packs import Row
from games.kit.sides import Side
from games.kit.state import GameState

PLAYERS: Final[Mapping[Side, str]] = {"a": "First player", "b": "Second player"}
UNSEEN: Final = "?"
"""Stands in a view for a card that the viewer has not seen."""
Claim = Literal["won", "lost", "drawn"]


class CardRow(Row):
    deck: str
    card: str
    copies: Annotated[int, Meta(ge=1, le=999)] = 1
    text: str = ""


class Components(Struct):
    board: Board
    decks: dict[str, list[CardRow]]


class Deck(Struct):
    """Holds a deck or a cup of chits. The pile has no order: each card is picked by a die when it is drawn."""

    pile: list[str]
    hands: dict[Side, list[str]]
    face_down: dict[Side, list[str]]
    """Discards that only their last holder has seen."""
    in_play: dict[Side, list[str]]
    discards: list[str] = []
    removed: list[str] = []

    @classmethod
    def empty(cls) -> "Deck":
        return cls([], {"a": [], "b": []}, {"a": [], "b": []}, {"a": [], "b": []})

    def __len__(self) -> int:
        held = (cards for place in (self.hands, self.face_down, self.in_play) for cards in place.values())
        return sum(map(len, (self.pile, self.discards, self.removed, *held)))


class SecretRoll(Struct):
    dice: str = ""
    purpose: str = ""
    faces: list[int] = []
    total: int = 0


class Seat(Struct):
    """Holds one side's secrets. The opponent's view keeps their names and numbers, and nothing of what they say."""

    notes: dict[str, list[str]] = {}
    rolls: dict[int, SecretRoll] = {}
    rolls_made: int = 0
    plot: list[str] = []


class Reported(Struct):
    side: Side
    claim: Claim
    margin: int


class State(GameState[Components]):
    seats: dict[Side, Seat]
    decks: dict[str, Deck] = {}
    to_play: Side = "a"
    asked: str | None = None
    """The question that the side to play has put to its opponent, who now reacts."""
    questions: int = 0
    plotting: list[Side] = []
    """The sides whose simultaneous orders are awaited."""
    reported: Reported | None = None
    writing: str = ""
    """The note that the last order sealed, to which the very next order may add a line."""
    begun: bool = False
    """Whether any order has been given."""
    idle: int = 0
    """How often the turn has changed hands since anyone did anything."""
