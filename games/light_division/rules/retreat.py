"""Carries out the three-hex retreat of a mobile defence (8.64)."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Literal

from games.kit.commands import Decision
from games.kit.errors import Illegal, require_distinct
from games.kit.fields import Hex, Unit
from games.kit.flow import Flow, ask, tell
from games.kit.orders import Order, Policy
from games.kit.questions import Option
from games.kit.scene import Trace
from games.kit.sides import ALL, other
from games.light_division.rules.movement import mobility_of
from games.light_division.rules.strength import Battle, units_in
from games.light_division.rules.supply import sources
from games.light_division.rules.units import (
    Entry,
    abandon_forts,
    barred_to,
    contested,
    eliminate,
    room_for,
    with_formations,
)
from games.light_division.state import State

LENGTH = 3


class Retreated(Entry):
    def text(self) -> str:
        return f"{self.route('retreated')}."

    def traces(self) -> Iterable[Trace]:
        return [Trace("retreat", self.side, self.path)]


class Retreat(Order):
    units: list[Unit]
    to: Hex

    syntax = "retreat {units} to {to}"
    help = "Say where units end their three-hex retreat."
    example = "retreat 101 to 3921"


class RetreatPolicy(Policy):
    way: Literal["to-supply", "to-objective"] = "to-supply"
    toward: Hex | None = None

    kind, syntax, example = "retreat", "retreat {way} [toward|towards {toward}]", "retreat to-supply toward 2629"
    help = "Among the hexes farthest from the enemy: the one nearest supply, a victory hex, or the hex you name."


def retreats(state: State, name: str) -> dict[str, list[str]]:
    """Return the legal ends of a unit's retreat that are farthest from the enemy, each with its path."""
    unit, mobility, terrain_map = state.units[name], mobility_of(state, [name]), state.pack.terrain_map
    closed = barred_to(state, unit.side) | (set() if mobility.flying else contested(state, unit.side))
    steps = terrain_map.steps(mobility)

    def may_step(here: str, there: str) -> bool:
        fords = mobility.motorized and terrain_map.river(here, there) and not terrain_map.way(here, there)
        return there not in closed and not fords

    paths = [[unit.hex]]
    for _ in range(LENGTH):
        paths = [[*path, to] for path in paths for to in steps[path[-1]] if to not in path and may_step(path[-1], to)]
    fits = room_for(state, [name])
    ends = {path[-1]: path for path in paths if fits(path[-1])}
    enemies, distance = state.held_by(other(unit.side)), state.pack.grid.distance
    clearance = {end: min((distance(end, enemy) for enemy in enemies), default=0) for end in ends}
    return {end: ends[end] for end in sorted(ends) if clearance[end] == max(clearance.values())}


def can_retreat(state: State, battle: Battle) -> bool:
    return all(retreats(state, name) for name in units_in(state, battle.hexes))


class WhereToRetreat(Decision[State]):
    """Asks where units retreat to, until all have gone. A stack may split."""

    units: list[str]
    accepts, standing = (Retreat,), RetreatPolicy

    def remarkable(self, answer: Sequence[Order]) -> bool:
        return False

    def prompt(self, view: State) -> str:
        ways = "; ".join(f"{name} to {' or '.join(retreats(view, name))}" for name in self.units)
        return f"Retreat three hexes, as far from the enemy as you can: {ways}."

    def subjects(self, view: State) -> Sequence[str]:
        return with_formations(view, self.units[:1])

    def actors(self, view: State) -> Sequence[str]:
        return self.units

    def options(self, view: State, actor: str | None) -> Iterable[Option]:
        return [Option(Retreat([actor], hex), hex) for hex in retreats(view, actor)] if actor else []

    def verify(self, view: State, order: Retreat) -> Retreat:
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
    """Tell whether a unit of another hex can get out only through this one's, and so should go before it."""
    gone, hex = state.supposing([name], hex=""), state.units[name].hex
    return not all(retreats(gone, each) for each in names if state.units[each].hex != hex)


def retreat(state: State, names: Sequence[str]) -> Flow[None]:
    """Retreat and fatigue the units, and eliminate those that have no retreat."""
    left = list(names)
    while left:
        able = [name for name in left if retreats(state, name)]
        if not able:
            yield from eliminate(state, left, "for want of a retreat")
            return
        side = state.units[able[0]].side
        able.sort(key=partial(_holds_the_way_open, state, list(able)))
        order = yield from ask(side, WhereToRetreat(side, able))
        for name, path in [(name, retreats(state, name)[order.to]) for name in order.units]:
            yield from tell(ALL, Retreated([name], side, path, state.place([name], order.to)))
        state.fatigue(order.units)
        yield from abandon_forts(state)
        left = [name for name in left if name not in order.units]
