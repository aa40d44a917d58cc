"""The lesser phases. Their orders can be given beforehand in any mail, so that the phase itself costs none."""

from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

from games.kit.errors import Illegal, is_allowed
from games.kit.events import Event
from games.kit.flow import Flow, ask_plan, tell
from games.kit.orders import Order
from games.kit.questions import Option, Plan
from games.kit.sides import ALL, Audience, Side
from games.second_fleet.events import Dropped
from games.second_fleet.policies import RoutinePolicy
from games.second_fleet.state import State

O = TypeVar("O", bound=Order)  # noqa: E741


class Routine(Plan[State, O]):
    """A plan whose lines are each checked against the position that the earlier ones leave."""

    side: Side

    def verify(self, state: State, order: O) -> None:
        raise NotImplementedError

    def apply(self, state: State, order: O) -> Event:
        raise NotImplementedError

    def candidates(self, view: State, actor: str | None) -> Iterable[Option]:
        """Orders that may well be legal."""
        raise NotImplementedError

    def is_needed(self, state: State) -> bool:
        """Whether the side could order anything."""
        return bool(self.actors(state))

    def audience(self, state: State, order: O) -> Audience:
        return self.side if state.blind else ALL

    def sequel(self, state: State, order: O) -> Flow[None]:
        """What else follows from an order in real play."""
        yield from ()

    def after(self, view: State, earlier: Sequence[O]) -> State:
        position = view.clone() if earlier else view
        for order in earlier:
            self.apply(position, order)
        return position

    def check(self, view: State, order: O, earlier: Sequence[O]) -> O:
        self.verify(self.after(view, earlier), order)
        return order

    def options(self, view: State, actor: str | None, earlier: Sequence[O]) -> Iterable[Option]:
        position = self.after(view, earlier)
        offered: list[Any] = list(self.candidates(position, actor))
        return [option for option in offered if is_allowed(self.verify, position, option.order)]

    def remarkable(self, answer: Sequence[Order]) -> bool:
        return False

    def noted(self, view: State) -> list[O]:
        noted: list[Any] = view.intentions[self.side].noted
        return [order for order in noted if isinstance(order, self.accepts)]  # type: ignore[misc]

    def decide(self, view: State, policy: RoutinePolicy) -> list[O]:
        legal: list[O] = []
        for order in self.noted(view) if policy.how == "as-ordered" else ():
            if is_allowed(self.check, view, order, legal):
                legal.append(order)
        return legal


def run(state: State, routine: Routine[O]) -> Flow[None]:
    """Ask for the phase's orders, carry them out, and say why any that were given beforehand came to nothing."""
    side, noted = routine.side, routine.noted(state)
    orders = (yield from ask_plan(side, routine)) if routine.is_needed(state) else []
    intentions = state.intentions[side]
    intentions.noted = [order for order in intentions.noted if not isinstance(order, routine.accepts)]
    for order in [*orders, *(each for each in noted if each not in orders)]:
        try:
            routine.verify(state, order)
        except Illegal as error:
            # Under double-blind the true reason might name something unseen.
            reason = "the position no longer allows it" if state.blind else error.reason
            yield from tell(side, Dropped(str(order), reason))
            continue
        if order in orders:
            yield from tell(routine.audience(state, order), routine.apply(state, order))
            yield from routine.sequel(state, order)
