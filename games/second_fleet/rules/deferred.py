"""Keeps orders for the minor phases. They can be given beforehand in any mail, so those phases cost no mail."""

from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, Literal, Self, TypeVar

from games.kit.commands import Command
from games.kit.errors import Illegal, is_allowed
from games.kit.events import Event
from games.kit.flow import Flow, ask_plan, tell
from games.kit.orders import Order
from games.kit.questions import Option, Plan
from games.kit.sides import ALL, Side
from games.second_fleet.rules.decisions import OptionalPolicy
from games.second_fleet.state import State, load_orders

MOST_DEFERRED = 100
T = TypeVar("T", bound=Order)


class Dropped(Event):
    order: str
    reason: str
    says = 'Your "{order}" could not be carried out: {reason}.'


class DeferredOrder(Command[State]):
    """Can be given in any mail, and waits in secret for its phase."""

    option: ClassVar[str] = ""
    """Names the option without which there is no such order."""
    rule: ClassVar[str] = ""

    def check_early(self, view: State, side: Side) -> None:
        """Raise `Illegal` for what is known to be wrong before the order's phase."""
        raise NotImplementedError

    def check(self, view: State, side: Side) -> Self:
        if self.option and self.option not in view.options:
            raise Illegal(f"this match is not played with the {self.option} option", self.rule)
        if len(view.intentions[side].noted) >= MOST_DEFERRED:
            raise Illegal(f"at most {MOST_DEFERRED} orders can wait for their phases")
        self.check_early(view, side)
        return self

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        state.intentions[side].keep(self)
        yield from ()

    def describe(self, view: State, side: Side) -> Iterable[str]:
        return ["Kept, in secret, for its phase"]

    @classmethod
    def is_usable(cls, view: State, side: Side) -> bool:
        return not cls.option or cls.option in view.options


class MinorPhaseOrder(DeferredOrder):
    """Takes effect in a `MinorPhase`, which checks it in full."""

    public: ClassVar[bool] = True
    """Tells both sides of the effect even under `double-blind`."""

    def verify(self, state: State, side: Side) -> None:
        """Raise `Illegal` unless the order could take effect in this position."""
        raise NotImplementedError

    def apply(self, state: State, side: Side) -> Event:
        """Change the position, which may be a trial copy, and return the event that reports it."""
        raise NotImplementedError

    def resolve(self, state: State, side: Side) -> Flow[None]:
        yield from tell(ALL if self.public or not state.blind else side, self.apply(state, side))

    @classmethod
    def verified(cls, view: State, side: Side, actor: str | None) -> list[Option]:
        """Return the candidates that could take effect in this position."""
        offered: Iterable[Any] = cls.candidates(view, side, actor)
        return [option for option in offered if is_allowed(option.order.verify, view, side)]

    @classmethod
    def options(cls, view: State, side: Side, actor: str | None) -> Iterable[Option]:
        offered: list[Any] = cls.verified(view, side, actor) if cls.is_usable(view, side) else []
        waiting = load_orders(view.intentions[side].noted, cls)
        return [option for option in offered if option.order not in waiting and option.order.is_legal(view, side)]


class MinorPhasePolicy(OptionalPolicy):
    how: Literal["as-ordered", "none"] = "as-ordered"


def legal_lines(plan: Plan[State, T], view: State, orders: Iterable[T]) -> list[T]:
    """Return each of the orders that is legal after those kept before it."""
    legal: list[T] = []
    for order in orders:
        if is_allowed(plan.check, view, order, legal):
            legal.append(order)
    return legal


class MinorPhase(Plan[State, MinorPhaseOrder]):
    """Asks for a phase's orders, and checks each against the position that the earlier ones leave."""

    side: Side

    accepts: ClassVar[tuple[type[MinorPhaseOrder], ...]]

    def is_needed(self, state: State) -> bool:
        return bool(self.actors(state))

    def after(self, view: State, earlier: Sequence[MinorPhaseOrder]) -> State:
        position = view.clone() if earlier else view
        for order in earlier:
            order.apply(position, self.side)
        return position

    def check(self, view: State, order: MinorPhaseOrder, earlier: Sequence[MinorPhaseOrder]) -> MinorPhaseOrder:
        order.verify(self.after(view, earlier), self.side)
        return order

    def options(self, view: State, actor: str | None, earlier: Sequence[MinorPhaseOrder]) -> Iterable[Option]:
        position = self.after(view, earlier)
        return [option for kind in self.accepts for option in kind.verified(position, self.side, actor)]

    def remarkable(self, answer: Sequence[Order]) -> bool:
        return False

    def decide(self, view: State, policy: MinorPhasePolicy) -> list[MinorPhaseOrder]:
        waiting = load_orders(view.intentions[self.side].noted, *self.accepts)
        return legal_lines(self, view, waiting) if policy.how == "as-ordered" else []

    @classmethod
    def play(cls, state: State) -> Flow[None]:
        """Ask the acting side for its orders, carry them out, and say why any deferred order is dropped."""
        side, question = state.side, cls(state.side)
        waiting = load_orders(state.intentions[side].noted, *cls.accepts)
        orders = (yield from ask_plan(side, question)) if question.is_needed(state) else []
        state.intentions[side].discard(*cls.accepts)
        for order in [*orders, *(each for each in waiting if each not in orders)]:
            try:
                order.verify(state, side)
            except Illegal as error:
                # Under double-blind the true reason might name something unseen.
                reason = "the position no longer allows it" if state.blind else error.reason
                yield from tell(side, Dropped(str(order), reason))
                continue
            if order in orders:
                yield from order.resolve(state, side)
