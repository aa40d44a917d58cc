"""Defines the questions that the rules can ask a side. Every method gets that side's view, and must not change it.

A question's own fields reach the asked side through these methods, so put in them only what it may know.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from msgspec import Struct

from games.kit.orders import Order, Policy

S = TypeVar("S")
O = TypeVar("O", bound=Order)  # noqa: E741


class Option(NamedTuple):
    """Offers one legal order to the web map and the random player."""

    order: Order
    hex: str | None = None
    """The hex to click for it. Without one it is offered as a button."""
    label: str = ""
    """A few characters to show there, such as its cost or its odds. A button may have a few words."""


class Question(Struct, Generic[S, O]):
    accepts: ClassVar[tuple[type[Order], ...]]
    standing: ClassVar[type[Policy] | None] = None
    """The kind of standing order that can answer this."""
    advice: ClassVar[tuple[str, ...]] = ()
    """The passages of the prompt that explain how to play, and never change. A player is mailed each only once."""

    def prompt(self, view: S) -> str:
        """Say what is wanted, in a sentence or a few. The report opens with it."""
        raise NotImplementedError

    def click_prompt(self, view: S) -> str:
        """Say the same on the match page, where orders are given by clicks. Override it if `prompt` quotes syntax."""
        return self.prompt(view)

    def usable(self, view: S) -> Sequence[type[Order]]:
        """Return the kinds of order that a report explains. Leave out those that cannot be used now."""
        return self.accepts

    def actors(self, view: S) -> Sequence[str]:
        """Return the pieces that can be given an order now. `options` is called for each, and for None."""
        return ()

    def entry_hexes(self, view: S, actor: str) -> Mapping[str, Iterable[str]] | None:
        """Return, by verb, where a piece can come on to the map. With None a picture finds that from its options."""
        return None

    def describe(self, view: S, order: O) -> Iterable[str]:
        """Say, for a preview, what a checked order will do: its path, cost, odds and chances."""
        return ()

    def remarkable(self, answer: Sequence[Order]) -> bool:
        """Tell whether the side's report should say that a standing order gave this answer."""
        return True

    def subjects(self, view: S) -> Sequence[str]:
        """Return the names whose standing orders apply, the narrowest first: units, then their formations."""
        return ()


class Choice(Question[S, O]):
    """Asks for one order."""

    def options(self, view: S, actor: str | None) -> Iterable[Option]:
        """Return the legal orders for one actor or, with None, those that belong to no piece."""
        raise NotImplementedError

    def check(self, view: S, order: O) -> O:
        """Raise `Illegal`, or return the order with everything spelt out, such as the path of a `move ... to`."""
        raise NotImplementedError

    def forced(self, view: S) -> O | None:
        """Return the only legal answer, if there is just one and not asking betrays no secret."""
        return None

    def decide(self, view: S, policy: Any) -> O | None:
        """Return the answer that a standing order gives, or None to ask the player."""
        return None


class Action(Choice[S, O]):
    """Asks for the next order of a phase, which comes from the side's script. Ask it first thing in a segment."""

    alternates: ClassVar[bool] = False
    """The sides take turns within the phase, so "over to you" does not end it."""

    def phase(self, view: S) -> str:
        """Return a name for this phase that is unique in the match. Lines left over lapse when it changes."""
        raise NotImplementedError

    def expand(self, view: S, order: O) -> Sequence[Order] | None:
        """Return the orders that a shorthand, such as a formation's move, stands for, or None for a plain order.

        To plan each unit from the position that the last one left, give one order and then the remaining shorthand.
        """
        return None

    def defers(self, view: S, orders: Sequence[O], above: Sequence[O], *, conditional: bool) -> bool:
        """Tell whether a line must wait, unchecked. `above` holds the orders that are waiting before it."""
        return False

    def mark_time(self, view: S, waiting: Sequence[O]) -> O | None:
        """Return an order to give while every line left is `Postponed`, or None to ask the player.

        `waiting` is all the orders that are left, with any `done`.
        """
        return None


class Interrupt(Choice[S, O]):
    """Asks for one order in mid-procedure. Its default policy must always decide, so that it costs no mail."""


class Plan(Question[S, O]):
    """Asks for a list of orders at once, such as a deployment or a sealed allocation. The list may be empty."""

    def options(self, view: S, actor: str | None, earlier: Sequence[O]) -> Iterable[Option]:
        raise NotImplementedError

    def check(self, view: S, order: O, earlier: Sequence[O]) -> O:
        raise NotImplementedError

    def complete(self, view: S, orders: Sequence[O]) -> None:
        """Raise `Illegal` if something is missing. Where defaults can fill the gaps, let them."""

    def forced(self, view: S) -> list[O] | None:
        return None

    def decide(self, view: S, policy: Any) -> list[O] | None:
        return None


AnyQuestion = Question[Any, Any]


def options_of(question: AnyQuestion, view: Any, actor: str | None, earlier: Sequence[Order] = ()) -> list[Option]:
    if isinstance(question, Plan):
        return list(question.options(view, actor, earlier))
    assert isinstance(question, Choice)
    return list(question.options(view, actor))
