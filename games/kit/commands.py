"""Lets one class declare all of an order: its syntax, its check, its effect and its options."""

from collections.abc import Iterable, Sequence
from types import ModuleType
from typing import Any, ClassVar, Generic, Self, TypeVar

import msgspec

from games.kit.errors import Illegal, is_allowed
from games.kit.flow import Flow
from games.kit.orders import Done, Hold, Order
from games.kit.questions import Action, Interrupt, Option
from games.kit.sides import Side

S = TypeVar("S")
C = TypeVar("C", bound="Command[Any]")

_MOST_CHOICES_NAMED = 6


class Command(Order, Generic[S]):
    """Declares an order with its rules. Every method but `carry_out` gets the side's view, and changes nothing."""

    def check(self, view: S, side: Side) -> "Command[S]":
        """Raise `Illegal`, or return the order spelt out. What is returned passes the check again unchanged."""
        raise NotImplementedError

    def carry_out(self, state: S, side: Side) -> Flow[None]:
        """Apply the checked order to the true state."""
        raise NotImplementedError

    def describe(self, view: S, side: Side) -> Iterable[str]:
        """Say, for a preview, what the checked order will do: its path, cost or odds."""
        return ()

    def expand(self, view: S, side: Side) -> Sequence[Order] | None:
        """Return the orders that a shorthand stands for, or None for a plain order."""
        return None

    def is_legal(self, view: S, side: Side) -> bool:
        return is_allowed(self.check, view, side)

    @classmethod
    def is_usable(cls, view: S, side: Side) -> bool:
        """Tell whether the side has any use for this kind of order now. If not, its report does not explain it."""
        return True

    @classmethod
    def candidates(cls, view: S, side: Side, actor: str | None) -> Iterable[Option]:
        """Suggest orders of this kind for one piece or, with None, for the side. They need not be legal."""
        return ()

    @classmethod
    def options(cls, view: S, side: Side, actor: str | None) -> Iterable[Option]:
        """Return the legal candidates. Override it where the legal orders are quicker to list than to check."""
        for option in cls.candidates(view, side, actor):
            assert isinstance(option.order, Command)
            if option.order.is_legal(view, side):
                yield option

    def but(self, **fields: Any) -> Self:
        """Return a copy with some fields changed."""
        return msgspec.structs.replace(self, **fields)


def commands_in(base: type[C], *topics: ModuleType | type[C]) -> tuple[type[C], ...]:
    """Collect the commands derived from `base` that the modules define. Name a class to put it ahead of its module."""
    found: list[type[C]] = []
    for topic in topics:
        if isinstance(topic, ModuleType):
            defined = (each for each in vars(topic).values() if getattr(each, "__module__", "") == topic.__name__)
            found += [each for each in defined if isinstance(each, type) and issubclass(each, base)]
        else:
            found.append(topic)
    return tuple(kind for kind in dict.fromkeys(found) if hasattr(kind, "syntax"))


class Phase(Action[S, Any]):
    """Asks for the next order of a phase, and leaves each `Command` among `accepts` to judge itself."""

    side: Side

    def _commands(self) -> Iterable[type[Command[S]]]:
        return (kind for kind in self.accepts if issubclass(kind, Command))

    def endings(self, view: S) -> Sequence[Order]:
        """Return the orders that are offered for ending the phase."""
        return [Done()]

    def usable(self, view: S) -> Sequence[type[Order]]:
        return [kind for kind in self.accepts if not issubclass(kind, Command) or kind.is_usable(view, self.side)]

    def options(self, view: S, actor: str | None) -> Iterable[Option]:
        offered = [option for kind in self._commands() for option in kind.options(view, self.side, actor)]
        return offered if actor else [*map(Option, self.endings(view)), *offered]

    def check(self, view: S, order: Order) -> Order:
        return order.check(view, self.side) if isinstance(order, Command) else order

    def describe(self, view: S, order: Order) -> Iterable[str]:
        return order.describe(view, self.side) if isinstance(order, Command) else ()

    def expand(self, view: S, order: Order) -> Sequence[Order] | None:
        return order.expand(view, self.side) if isinstance(order, Command) else None


class Decision(Interrupt[S, Any]):
    """Asks an interrupt that lists its choices. `hold` declines it, if `Hold` is among `accepts`."""

    side: Side
    rule: ClassVar[str] = ""
    """The rule that is cited when an answer is not among the choices."""

    def choices(self, view: S) -> Iterable[Option]:
        """Return the answers other than `hold`."""
        raise NotImplementedError

    def verify(self, view: S, order: Any) -> Order:
        """Check an answer other than `hold`. Override it where there are more legal answers than choices."""
        orders = [option.order for option in self.options(view, None)]
        if order not in orders:
            named = [*orders[:_MOST_CHOICES_NAMED], *(each for each in orders[_MOST_CHOICES_NAMED:] if each == Hold())]
            raise Illegal("that is not one of your choices", self.rule, f"Write {', '.join(map(str, named))}.")
        checked: Order = order
        return checked

    def options(self, view: S, actor: str | None) -> Iterable[Option]:
        return [] if actor else [*self.choices(view), *([Option(Hold())] if Hold in self.accepts else [])]

    def check(self, view: S, order: Any) -> Any:
        return order if isinstance(order, Hold) else self.verify(view, order)

    def remarkable(self, answer: Sequence[Order]) -> bool:
        return answer != [Hold()]
