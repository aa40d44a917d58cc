"""Asks a side for its next operational action (6.0), and spends its ranked list across the cycle's rolls."""

from collections.abc import Iterable, Sequence
from math import inf

from games.kit.commands import Phase, commands_in
from games.kit.errors import Illegal, is_allowed
from games.kit.events import Event
from games.kit.flow import Flow, ask, tell
from games.kit.orders import Done, Order, Pass
from games.kit.questions import Option
from games.kit.sides import ALL
from games.kit.syntax import named_in
from games.kit.words import counted
from games.light_division.rules import activation, air, airmobile, attack, landings, movement
from games.light_division.rules.cycle import Finish, Operation, require_action_left, roll_for_actions, surprise
from games.light_division.state import US, State

_CHOOSING = "Choose a fresh unit, and then a hex to move to or an enemy to attack. Each order takes one action."
_LIST_ADVICE = (
    "You may list orders for the whole cycle, the most urgent first: those that this roll cannot pay for wait for your "
    'next. End with "done" to pass for the rest of the cycle; without it you are asked again. To be called back '
    'sooner, begin with a line such as "stop if loss".'
)


class Passed(Event):
    side: str
    says = "{side} passed for the rest of the cycle."


class Operations(Phase[State]):
    accepts = (*commands_in(Operation, movement, attack, activation, airmobile, landings, air), Finish, Pass, Done)
    advice = (_LIST_ADVICE, _CHOOSING)
    alternates = True

    def phase(self, view: State) -> str:
        """Name the whole cycle, so that one list lasts while the sides take turns."""
        return f"{view.turn} {view.half}"

    def prompt(self, view: State) -> str:
        return " ".join([*self._notes(view), _LIST_ADVICE])

    def click_prompt(self, view: State) -> str:
        left, step, *others = self._notes(view)
        later = "Any further orders wait for your next roll. Send and end phase passes for the whole cycle."
        return " ".join([step, left, *others, later])

    def _notes(self, view: State) -> list[str]:
        cycle = view.cycle
        notes = [f"You have {counted(cycle.actions, 'action')} left from this roll.", self._next_step(view)]
        if cycle.open:
            notes.append(f"Adding to your {cycle.open} costs no action.")
        if penalty := surprise(view, self.side):
            notes.append(f"Your rolls in this cycle are reduced by {penalty}.")
        if cycle.passed:
            notes.append("Your opponent has passed.")
        if self.side == US:
            notes += ["Only drops and landings are left to you."] * cycle.us_exhausted
            notes += [*landings.drop_notes(view), *landings.landing_notes(view)]
        if crowded := view.overstacked(self.side):
            notes.append(f"Thin out {', '.join(crowded)} before the cycle ends, or the enemy may eliminate the excess.")
        return notes

    def _next_step(self, view: State) -> str:
        """Say what to choose, beginning with the units that are not yet on the map."""
        if not view.cycle.actions:
            return f'Add another unit to your {view.cycle.open}, or close it with "finish".'
        if self.side == US and landings.Drop.ready(view):
            return "Choose a unit in the Airlift box and a hex to drop it in, or give another unit an order."
        if self.side == US and landings.Land.ready(view):
            return "Choose Marines in the Sealift box and a beach to land on, or give another unit an order."
        return _CHOOSING

    def actors(self, view: State) -> Sequence[str]:
        """Return the units that qualify for some action (6.7)."""
        cycle, fresh = view.cycle, view.fresh(view.in_box(self.side, "map"))
        if not cycle.actions:
            liftable = (name for name in fresh if airmobile.lifters_of(view, name))
            return landings.Drop.ready(view) if cycle.open == "drop" else list(liftable)
        on_map = [
            n for n in fresh if n in view.pack.ground_units or is_allowed(activation.require_activation, view, [n])
        ]
        if self.side != US:
            return on_map
        arriving = [*landings.Drop.ready(view), *landings.Land.ready(view)]
        return arriving if cycle.us_exhausted else [*arriving, *on_map, *air.Strike.ready(view)]

    def endings(self, view: State) -> Sequence[Order]:
        if not view.cycle.actions:
            return [Finish()]
        return [Done(anyway=True) if self._to_thin_out(view) else Pass()]

    def _to_thin_out(self, view: State) -> list[str]:
        """Return the side's overstacked hexes that a unit could still leave in this cycle (15.52, 15.7)."""
        if self.side == US and view.cycle.us_exhausted:
            return []
        return [hex for hex in view.overstacked(self.side) if view.companies(view.fresh(view.stack(hex)))]

    def options(self, view: State, actor: str | None) -> Iterable[Option]:
        """List a unit's own moves and attacks first, then its task force's, and then its other actions."""
        offered, by_group = super().options(view, actor), (movement.Move, attack.Attack)
        return sorted(offered, key=lambda each: len(each.order.units) if isinstance(each.order, by_group) else inf)

    def forced(self, view: State) -> Order | None:
        """Pass for a side that has no unit able to act (6.7)."""
        return None if self.actors(view) else self.endings(view)[0]

    def check(self, view: State, order: Order) -> Order:
        if isinstance(order, Pass | Done):
            require_action_left(view)
            if order != Done(anyway=True) and (crowded := self._to_thin_out(view)):
                cost = f"passing leaves {', '.join(crowded)} overstacked, and the enemy could eliminate the excess"
                raise Illegal(cost, "15.52", 'Move units out first. To pass all the same, write "done anyway".')
        return super().check(view, order)

    def defers(self, view: State, orders: Sequence[Order], above: Sequence[Order], *, conditional: bool) -> bool:
        """Hold a line back if it would use a unit of one that waits for a better roll, or may depend on its outcome."""
        operations = [order for order in orders if isinstance(order, Operation)]
        if view.cycle.open and any(order.may_continue(view) for order in operations):
            return False
        if conditional and (above or not view.cycle.actions):
            return True
        wanted = {name for order in above if isinstance(order, Operation) for name in order.needs(view)}
        return any(wanted.intersection(each.needs(view)) for each in operations if not isinstance(each, landings.Drop))

    def mark_time(self, view: State, waiting: Sequence[Order]) -> Order | None:
        """Spend an action while the list waits for a better roll, since every action rolled must be spent (5.1).

        If the list ends in a pass, a unit that it does not name would not act anyway, and so loses nothing by resting.
        """
        if not view.cycle.actions:
            return Finish()
        if (view.cycle.us_exhausted and self.side == US) or not (waiting and isinstance(waiting[-1], Done | Pass)):
            return None
        return activation.idle_action(view, [name for order in waiting for _, name in named_in(order)])

    def describe(self, view: State, order: Order) -> Iterable[str]:
        yield from super().describe(view, order)
        if isinstance(order, Operation) and (cost := order.cost(view)):
            yield f"Takes {counted(cost, 'action')} of {view.cycle.actions}."
            if view.cycle.open == "drop":
                yield f"Ends this cycle's one drop, without {', '.join(landings.Drop.ready(view))}."


def take_action(state: State) -> Flow[None]:
    """Ask for one action, pay for it as it is declared, and carry it out (6.0). With none left, roll for more."""
    cycle, side = state.cycle, state.cycle.active
    if not (cycle.actions or cycle.open):
        return (yield from roll_for_actions(state))
    order = yield from ask(side, Operations(side))
    if side not in cycle.acted:
        cycle.acted.append(side)
    if isinstance(order, Pass | Done):
        cycle.actions, cycle.open = 0, ""
        cycle.passed.append(side)
        yield from tell(ALL, Passed(state.side_name(side)))
        return
    if cost := order.cost(state):
        cycle.actions, cycle.open = cycle.actions - cost, ""
    yield from order.carry_out(state, side)
