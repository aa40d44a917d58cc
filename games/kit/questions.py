"""What the rules can ask a side. Every method is handed that side's view, and must leave it unchanged.

A question's own fields reach the asked side through these methods, so put in them only what it may know.
"""

from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from msgspec import Struct

from games.kit.orders import Order, Policy

S = TypeVar("S")
O = TypeVar("O", bound=Order)  # noqa: E741


class Option(NamedTuple):
    """One legal order, for the web map and the random player."""

    order: Order
    hex: str | None = None
    """The hex to click for it. Without one it is offered as a button."""
    label: str = ""
    """A few characters to show there, such as its cost or its odds."""


class Question(Struct, Generic[S, O]):
    accepts: ClassVar[tuple[type[Order], ...]]
    standing: ClassVar[type[Policy] | None] = None
    """The kind of standing order that can answer this."""

    def prompt(self, view: S) -> str:
        """What is wanted, in a sentence or a few. It opens the report."""
        raise NotImplementedError

    def usable(self, view: S) -> Sequence[type[Order]]:
        """The kinds of order that a report explains now. Leave out those that this scenario or moment cannot use."""
        return self.accepts

    def actors(self, view: S) -> Sequence[str]:
        """The pieces that can be given an order now. `options` is asked for each, and for None."""
        return ()

    def describe(self, view: S, order: O) -> Iterable[str]:
        """For a preview: a checked order's path, cost, odds and the chance of each result."""
        return ()

    def remarkable(self, answer: Sequence[Order]) -> bool:
        """Whether the side is told that a standing order gave this answer."""
        return True

    def subjects(self, view: S) -> Sequence[str]:
        """Whose standing orders apply, the narrowest first: units, then their formations."""
        return ()


class Choice(Question[S, O]):
    """A question that takes one order."""

    def options(self, view: S, actor: str | None) -> Iterable[Option]:
        """Legal orders for one actor or, with None, those that belong to no piece."""
        raise NotImplementedError

    def check(self, view: S, order: O) -> O:
        """Raise `Illegal`, or give the order with everything spelt out, such as the path of a `move ... to`."""
        raise NotImplementedError

    def forced(self, view: S) -> O | None:
        """The only legal answer, if there is just one and not asking betrays no secret."""
        return None

    def decide(self, view: S, policy: Any) -> O | None:
        """The answer that a standing order gives, or None to ask the player."""
        return None


class Action(Choice[S, O]):
    """The next order of a phase, taken from the side's script. Ask it first thing in a segment."""

    def phase(self, view: S) -> str:
        """Names the span that one script covers, uniquely within the match. Lines left over lapse when it changes."""
        raise NotImplementedError

    def expand(self, view: S, order: O) -> Sequence[Order] | None:
        """The orders that a shorthand, such as a formation's move, stands for; None for a plain order.

        To plan each unit from the position that the last one left, give one order and then the remaining shorthand.
        """
        return None

    def defers(self, view: S, orders: Sequence[O], above: Sequence[O], *, conditional: bool) -> bool:
        """Whether a line keeps its place unjudged. `above` is the orders of the lines that are waiting before it."""
        return False

    def mark_time(self, view: S, waiting: Sequence[O]) -> O | None:
        """An order to give while every line left is `Postponed`, or None to ask the player.

        `waiting` is all the orders that are left, with any `done`.
        """
        return None


class Interrupt(Choice[S, O]):
    """A decision in the middle of a procedure. Its default policy must always decide, so that it costs no mail."""


class Plan(Question[S, O]):
    """A list of orders given at once, such as a deployment or a sealed allocation. It may be empty."""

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
