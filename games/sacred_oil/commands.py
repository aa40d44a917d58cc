"""What every order and every interrupt of this game has in common."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated, Any, ClassVar, Self

import msgspec

from games.kit.errors import Illegal, is_allowed
from games.kit.events import Skipped
from games.kit.fields import Name
from games.kit.flow import Flow, tell
from games.kit.orders import Hold, Order
from games.kit.questions import Interrupt, Option
from games.kit.sides import Side
from games.sacred_oil.state import State
from games.sacred_oil.view import view_for

Site = Annotated[str, Name("site", or_hex=True)]
"""A hex, or the name of a box, a base, a ship or an enemy in sight."""
NOBODY = "-"
"""The mover of an order that may be given only between one unit's move and the next."""


class Command(Order):
    """An order that knows its own rules."""

    opens_movement: ClassVar[bool] = True
    """Whether giving it closes the reinforcement, replacement and raid phases."""

    def check(self, view: State, side: Side) -> Self:
        """Raise `Illegal`, or give the order with everything spelt out. A checked order passes again unchanged."""
        raise NotImplementedError

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        raise NotImplementedError

    def mover(self) -> str | None:
        """The unit or fleet whose move this is part of (5.1)."""
        return None

    def describe(self, view: State, side: Side) -> Iterable[str]:
        return ()

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterable[Option]:
        """Orders of this kind that are worth offering, legal or not."""
        return ()

    @classmethod
    def offers(cls, view: State, side: Side, actor: str | None) -> Iterator[Option]:
        return (option for option in cls.candidates(view, side, actor) if is_legal(option.order, view, side))

    def but(self, **fields: Any) -> Self:
        return msgspec.structs.replace(self, **fields)


def is_legal(order: Order, view: State, side: Side) -> bool:
    assert isinstance(order, Command)
    barred = view.secrets[side].barred
    return not (barred and str(order) in barred) and is_allowed(order.check, view, side)


def if_still_legal(state: State, side: Side, order: Command) -> Flow[None]:
    """Carry out an order that was checked before something else happened."""
    try:
        order = order.check(view_for(state, side), side)
    except Illegal as error:
        yield from tell(side, Skipped(str(order), error.reason, error.rule))
    else:
        yield from order.carry_out(state, side)


def stands(state: State, side: Side, order: Command) -> Flow[bool]:
    """Whether an order that its sender's view allows is legal in truth: a hidden zone of control may bar it."""
    try:
        order.check(state, side)
    except Illegal as error:
        state.secrets[side].barred.append(str(order))
        yield from tell(side, Skipped(str(order), error.reason, error.rule))
        return False
    return True


class Decision(Interrupt[State, Any]):
    """An interrupt that `hold` declines. It is asked whenever public facts allow, so that a pause tells nothing."""

    side: Side

    def choices(self, view: State) -> Iterable[Option]:
        """The answers other than `hold`."""
        raise NotImplementedError

    def verify(self, view: State, order: Any) -> Order:
        """`check`, for an answer other than `hold`."""
        if order not in [option.order for option in self.choices(view)]:
            near = [str(option.order) for option in self.choices(view)][:6]
            raise Illegal("that is not one of your choices", hint=f"Write {', '.join([*near, 'hold'])}.")
        checked: Order = order
        return checked

    def options(self, view: State, actor: str | None) -> Iterable[Option]:
        return [] if actor else [*self.choices(view), Option(Hold())]

    def check(self, view: State, order: Any) -> Any:
        return order if isinstance(order, Hold) else self.verify(view, order)

    def remarkable(self, answer: Sequence[Order]) -> bool:
        return answer != [Hold()]
