"""The three-hex retreat of a mobile defence (8.64)."""

from collections.abc import Iterable, Sequence
from functools import partial

from games.kit.errors import Illegal, require_distinct
from games.kit.flow import Flow, ask, tell
from games.kit.orders import Order
from games.kit.questions import Interrupt, Option
from games.kit.sides import ALL, other
from games.light_division.concepts import (
    abandon_forts,
    barred_to,
    contested,
    eliminate,
    fatigue,
    held_by,
    put,
    room_for,
)
from games.light_division.events import Retreated
from games.light_division.movement import gait_of
from games.light_division.orders import Retreat
from games.light_division.policies import RetreatPolicy
from games.light_division.state import State
from games.light_division.strength import Battle, units_in
from games.light_division.supply import sources

LENGTH = 3


def retreats(state: State, name: str) -> dict[str, list[str]]:
    """Where a unit may end its retreat, each with a path: of the legal ends, those farthest from the enemy."""
    unit, gait, country = state.units[name], gait_of(state, [name]), state.pack.country
    closed = barred_to(state, unit.side) | (set() if gait.flying else contested(state, unit.side))
    steps = country.steps(gait)

    def may_step(here: str, there: str) -> bool:
        fords = gait.motorized and country.river(here, there) and not country.way(here, there)
        return there not in closed and not fords

    paths = [[unit.hex]]
    for _ in range(LENGTH):
        paths = [[*path, to] for path in paths for to in steps[path[-1]] if to not in path and may_step(path[-1], to)]
    fits = room_for(state, [name])
    ends = {path[-1]: path for path in paths if fits(path[-1])}
    enemies, distance = held_by(state, other(unit.side)), state.pack.grid.distance
    clearance = {end: min((distance(end, enemy) for enemy in enemies), default=0) for end in ends}
    return {end: ends[end] for end in sorted(ends) if clearance[end] == max(clearance.values())}


def can_retreat(state: State, battle: Battle) -> bool:
    return all(retreats(state, name) for name in units_in(state, battle.hexes))


class WhereToRetreat(Interrupt[State, Retreat]):
    """Asked until every unit has gone. A stack may split."""

    units: list[str]
    accepts, standing = (Retreat,), RetreatPolicy

    def remarkable(self, answer: Sequence[Order]) -> bool:
        return False

    def prompt(self, view: State) -> str:
        ways = "; ".join(f"{name} to {' or '.join(retreats(view, name))}" for name in self.units)
        return f"Retreat three hexes, as far from the enemy as you can: {ways}."

    def subjects(self, view: State) -> Sequence[str]:
        return [self.units[0], view.counter(self.units[0]).formation]

    def actors(self, view: State) -> Sequence[str]:
        return self.units

    def options(self, view: State, actor: str | None) -> Iterable[Option]:
        return [Option(Retreat([actor], hex), hex) for hex in retreats(view, actor)] if actor else []

    def check(self, view: State, order: Retreat) -> Retreat:
        require_distinct(order.units)
        for name in order.units:
            if name not in self.units:
                raise Illegal(f"{name} is not retreating", "8.64")
            if order.to not in (ends := retreats(view, name)):
                raise Illegal(f"{name} cannot retreat to {order.to}", "8.64", f"It can go to {' or '.join(ends)}.")
        if not room_for(view, order.units)(order.to):
            raise Illegal(f"{order.to} would be overstacked", "8.64")
        return order

    def forced(self, view: State) -> Retreat | None:
        ends = list(retreats(view, self.units[0]))
        return Retreat(self.units, ends[0]) if len(self.units) == len(ends) == 1 else None

    def decide(self, view: State, policy: RetreatPolicy) -> Retreat:
        name, distance = self.units[0], view.pack.grid.distance
        goals = sources(view, view.units[name].side) if policy.way == "to-supply" else list(view.pack.victory_hexes)
        goals = [policy.toward] if policy.toward in view.pack.grid and policy.toward else goals
        end = min(retreats(view, name), key=lambda end: min((distance(end, goal) for goal in goals), default=0))
        return Retreat([name], end)


def _holds_the_way_open(state: State, names: Sequence[str], name: str) -> bool:
    """Whether a unit of another hex can get out only through this one's, and so should go before it."""
    gone, hex = state.supposing([name], hex=""), state.units[name].hex
    return not all(retreats(gone, each) for each in names if state.units[each].hex != hex)


def retreat(state: State, names: Sequence[str]) -> Flow[None]:
    """A unit with no retreat is eliminated, and the others end fatigued."""
    left = list(names)
    while left:
        able = [name for name in left if retreats(state, name)]
        if not able:
            yield from eliminate(state, left, "for want of a retreat")
            return
        side = state.units[able[0]].side
        able.sort(key=partial(_holds_the_way_open, state, list(able)))
        order = yield from ask(side, WhereToRetreat(able))
        for name, path in [(name, retreats(state, name)[order.to]) for name in order.units]:
            yield from tell(ALL, Retreated([name], side, path, put(state, [name], order.to)))
        fatigue(state, order.units)
        yield from abandon_forts(state)
        left = [name for name in left if name not in order.units]
