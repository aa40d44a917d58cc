"""Operational actions (6.0): the question that a side's ranked list answers, and what each action costs."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from games.kit.errors import Illegal, Postponed
from games.kit.flow import Flow, ask, tell
from games.kit.orders import Done, Order, Pass
from games.kit.questions import Action, Option
from games.kit.sides import ALL
from games.kit.syntax import named_in
from games.kit.words import counted
from games.light_division import activation, air_strike, airmobile, amphibious, attack, offers, parachute
from games.light_division.cycle import surprise
from games.light_division.events import Passed
from games.light_division.movement import Mover, points
from games.light_division.orders import (
    Attack,
    Drop,
    Finish,
    Fortify,
    Land,
    Lift,
    March,
    Move,
    MoveToward,
    MoveVia,
    Rest,
    Strike,
)
from games.light_division.state import US, State
from games.light_division.strength import forecast

_CHECKS: dict[type[Order], Callable[[State, Any], Order]] = {
    Move: activation.check_move,
    MoveVia: activation.check_move_via,
    MoveToward: activation.check_move_toward,
    Fortify: activation.check_fortify,
    Rest: activation.check_rest,
    Attack: attack.check_attack,
    Lift: airmobile.check_lift,
    Drop: parachute.check_drop,
    Land: amphibious.check_landing,
    Strike: air_strike.check_strike,
}
_PROCEDURES: dict[type[Order], Callable[[State, Any], Flow[None]]] = {
    MoveVia: activation.activate,
    Fortify: activation.activate,
    Rest: activation.activate,
    Attack: attack.attack,
    Lift: airmobile.lift,
    Drop: parachute.drop,
    Land: amphibious.land,
    Strike: air_strike.strike,
}
_US_ONLY: dict[type[Order], str] = {Lift: "6.4", Drop: "6.6", Land: "6.6", Strike: "17.5"}
_LIST_ADVICE = (
    "Send a ranked list for the whole cycle: it is spent as this and your later rolls allow, and a line that a roll "
    'cannot pay for waits for the next. End with "done" to pass when the list runs out; without it you are asked '
    'again. To be called back sooner, begin with a line such as "stop if loss".'
)


def cost_of(state: State, order: Order) -> int:
    """One action, and one more for each supporter (6.51). Adding to a drop or a lift is free."""
    match order:
        case Attack() | Land():
            return 1 + len(order.support)
        case Strike():
            return len(order.units)
        case Drop():
            return int(state.cycle.open != "drop")
        case Lift():
            return int(not airmobile.continues_lift(state, order.by))
    return int(not isinstance(order, Finish | Pass))


def _used_by(view: State, order: Order) -> list[str]:
    """The units that a line needs."""
    if isinstance(order, March):
        return [name for name in view.ground(view.cycle.active) if view.counter(name).formation == order.formation]
    return [name for category, name in named_in(order) if category == "unit"]


def _adds_to_open_action(view: State, order: Order) -> bool:
    return isinstance(order, Drop if view.cycle.open == "drop" else Lift)


def _require_not_exhausted(view: State) -> None:
    if view.cycle.active == US and view.cycle.us_exhausted:
        raise Illegal("after two rolls of 0, only drops and landings are left to you in this cycle", "5.3")


class Operations(Action[State, Order]):
    accepts = (Move, MoveVia, MoveToward, March, Attack, Fortify, Rest, Lift, Drop, Land, Strike, Finish, Pass)

    def phase(self, view: State) -> str:
        """The whole cycle, so that one list lasts across the sides' alternations."""
        return f"{view.turn} {view.half}"

    def prompt(self, view: State) -> str:
        cycle, side = view.cycle, view.cycle.active
        notes = [f"You have {counted(cycle.actions, 'action')} left from this roll."]
        if cycle.open:
            notes.append(f"You may still add to your {cycle.open}, at no cost.")
        if penalty := surprise(view, side):
            notes.append(f"Your rolls in this cycle are reduced by {penalty}.")
        if cycle.passed:
            notes.append("Your opponent has passed.")
        if side == US:
            notes += ["Only drops and landings are left to you."] * cycle.us_exhausted
            notes += [*parachute.drop_notes(view), *amphibious.landing_notes(view)]
        if crowded := offers.overstacked(view, side):
            notes.append(f"Thin out {', '.join(crowded)} before the cycle ends, or the enemy eliminates the excess.")
        return " ".join([*notes, _LIST_ADVICE])

    def usable(self, view: State) -> Sequence[type[Order]]:
        is_us = view.cycle.active == US
        sometimes: dict[type[Order], object] = {
            Lift: is_us and airmobile.lifters(view),
            Drop: is_us and parachute.jumpers(view),
            Land: is_us and amphibious.landers(view),
            Strike: is_us and air_strike.strikers(view),
            Finish: view.cycle.open,
        }
        return [kind for kind in self.accepts if sometimes.get(kind, True)]

    def actors(self, view: State) -> Sequence[str]:
        return offers.actors(view)

    def options(self, view: State, actor: str | None) -> Iterable[Option]:
        return offers.options(view, actor)

    def forced(self, view: State) -> Order | None:
        """A side with no unit that can act must pass (6.7)."""
        if offers.actors(view):
            return None
        return Pass() if view.cycle.actions else Finish()

    def check(self, view: State, order: Order) -> Order:
        cycle = view.cycle
        if isinstance(order, Finish):
            if not cycle.open:
                raise Illegal("there is no drop or lift to finish")
            return order
        if not cycle.actions and not _adds_to_open_action(view, order):
            raise Postponed("you have no actions left from this roll", "6.0")
        if isinstance(order, Pass):
            return order
        if cycle.active != US and type(order) in _US_ONLY:
            raise Illegal("only the US has this action", _US_ONLY[type(order)])
        if not isinstance(order, Drop | Land):
            _require_not_exhausted(view)
        checked = _CHECKS[type(order)](view, order)
        attack.require_actions(view, cost_of(view, checked))
        return checked

    def expand(self, view: State, order: Order) -> Sequence[Order] | None:
        if not isinstance(order, March):
            return None
        attack.require_actions(view, 1)
        _require_not_exhausted(view)
        step = activation.next_to_march(view, order)
        return [step, order] if step else []

    def defers(self, view: State, orders: Sequence[Order], above: Sequence[Order], *, conditional: bool) -> bool:
        """A line may pass one that waits for a better roll, unless it would spoil it or may hang on its outcome."""
        if view.cycle.open and any(_adds_to_open_action(view, order) for order in orders):
            return False
        if conditional and (above or not view.cycle.actions):
            return True
        wanted = {name for order in above for name in _used_by(view, order)}
        return any(wanted.intersection(_used_by(view, order)) for order in orders if not isinstance(order, Drop))

    def mark_time(self, view: State, waiting: Sequence[Order]) -> Order | None:
        """Every action rolled must be spent (5.1), even while the list waits for a better roll.

        If the list ends in a pass, a unit that it does not name would not act anyway, and so loses nothing by resting.
        """
        if not view.cycle.actions:
            return Finish()
        if view.cycle.us_exhausted and view.cycle.active == US:
            return None
        if not (waiting and isinstance(waiting[-1], Done | Pass)):
            return None
        return activation.idle_action(view, [name for order in waiting for _, name in named_in(order)])

    def describe(self, view: State, order: Order) -> Iterable[str]:
        if cost := cost_of(view, order):
            yield f"Takes {counted(cost, 'action')} of {view.cycle.actions}."
        if isinstance(order, MoveVia) and order.pace:
            mover = Mover(activation.activated(view, order.units, order.dismount), order.units)
            spent = mover.cost_of(order.path, order.pace)
            yield f"Costs {points(spent)} of {points(mover.limit(order.pace))} movement points."
        elif isinstance(order, Attack):
            state = attack.at_the_start_line(view, order)
            yield from forecast(state, attack.battle_of(state, order))
        elif isinstance(order, Land) and (battle := amphibious.battle_for(view, order)):
            yield from forecast(view, battle)


def take_action(state: State) -> Flow[None]:
    """The action marker moves when the action is declared (6.0)."""
    cycle = state.cycle
    order = yield from ask(cycle.active, Operations())
    cost = cost_of(state, order)
    cycle.actions -= cost
    if cycle.active not in cycle.acted:
        cycle.acted.append(cycle.active)
    if cost or isinstance(order, Finish | Pass):
        cycle.open = ""
    if isinstance(order, Pass):
        cycle.actions = 0
        cycle.passed.append(cycle.active)
        yield from tell(ALL, Passed(state.side_name(cycle.active)))
    elif not isinstance(order, Finish):
        yield from _PROCEDURES[type(order)](state, order)
