"""Defines what the orders and events of all topics share."""

from collections.abc import Iterable
from typing import Any, ClassVar, Self

from games.kit.commands import Command
from games.kit.events import Event
from games.kit.questions import Option
from games.kit.sides import Side
from games.open_table.state import PLAYERS, State

LABEL = r"(?!(?:from|to|of|and|if|then|else|until|hand|roll|face-down)$)\w[\w/.'+-]{0,39}"
"""The name of a card, deck or note: one word that the orders do not need for themselves."""


class TableCommand(Command[State]):
    """An order at the open table. It has nothing to spell out, so its check returns it unchanged."""

    buttons: ClassVar[list[tuple[Any, ...]]] = []
    """The fields of each order to offer as a button. Where a player's own words go, put some to type over."""

    def verify(self, view: State, side: Side) -> None:
        """Raise `Illegal` if the order cannot be carried out."""

    def check(self, view: State, side: Side) -> Self:
        self.verify(view, side)
        return self

    def button_order(self, view: State) -> tuple[object, ...]:
        """Return the key by which the order is sorted among the buttons."""
        return ()

    @classmethod
    def suggestions(cls, view: State, side: Side) -> Iterable[Self]:
        """Return orders to offer as buttons, legal or not. Override it where they depend on the table."""
        return [cls(*fields) for fields in cls.buttons]

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterable[Option]:
        return map(Option, cls.suggestions(view, side))


class Deed(Event):
    """Reports something that one side did. `says` goes on from that side's name."""

    side: Side

    def text(self) -> str:
        return f"{PLAYERS[self.side]} {self.predicate()}"

    def predicate(self) -> str:
        return super().text()
