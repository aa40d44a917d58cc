"""Traces supply by road (10.0) and through airheads (15.5). Supply affects recovery and nuclear fire."""

from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import Literal

from games.fifth_corps.rules.friction import recover
from games.fifth_corps.rules.terrain import Ground, Mobility, MoveCosts, Steps
from games.fifth_corps.state import HALVES, NATO, PACT, SIDE_NAMES, State, Unit
from games.kit import fields
from games.kit.commands import Decision
from games.kit.errors import Illegal
from games.kit.events import Event
from games.kit.flow import Flow, ask, tell
from games.kit.orders import Condition, Order, Policy, Situation
from games.kit.paths import reach
from games.kit.questions import Option
from games.kit.sides import ALL, SIDES, Side, other
from games.kit.units import names_of
from games.kit.words import listed

_TO_THE_ROAD = 6 * HALVES
_SUPPLIED_BY_AIR = 2


class Recovered(Event):
    side: Side
    cut_off: list[str]

    def text(self) -> str:
        but = f", except those out of supply: {', '.join(self.cut_off)}" if self.cut_off else ""
        return f"{SIDE_NAMES[self.side]} units shed friction{but}."

    def is_routine(self) -> bool:
        return not self.cut_off


class Resupply(Order):
    units: list[fields.Unit]

    syntax = "resupply {units}"
    help = "Name the two air-delivered units that your airheads supply."
    example = "resupply DAG/57G L/8GA"


class AirheadPolicy(Policy):
    which: Literal["most-worn", "strongest"] = "most-worn"
    first: list[fields.Unit] = []

    kind = "airheads"
    syntax = "airheads {which} [first {first}]"
    help = "Which two air-delivered units to supply, when more than two depend on airheads."
    example = "airheads strongest first DAG/57G"
    wording = "air supply; supply ="

    @classmethod
    def applies(cls, view: State) -> bool:
        return view.viewer == PACT and bool(view.sheet.air_points)


class SupplyLines:
    """Traces one side's lines of supply."""

    def __init__(self, ground: Ground, side: Side) -> None:
        self.ground, self.state, self.side = ground, ground.state, side
        theatre, land = ground.theatre, self.state.land
        shielded = {hex for hex in ground.held(side) if any(unit.exerts_zone for unit in ground.at(hex))}
        self._engineers = {unit.hex for unit in self.state.forces(side) if unit.kind == "engineer"}
        self._cut = {*ground.held(other(side)), *(hex for hex in ground.zone(other(side)) if hex not in shielded)}
        if side == PACT:
            self._cut.update(hex for hex in theatre.cities if theatre.in_the_west(hex) and land.cities.get(hex) != PACT)
        self.roads = self._network(hex for hex in theatre.sources[side] if land.exits.get(hex, side) == side)
        """The road hexes from which the second part of a line reaches a source."""
        self.air_roads = self._network(self.state.operative_airheads(side))
        self._move_costs: dict[bool, MoveCosts] = {}

    def _is_open(self, hex: str) -> bool:
        """Tell whether a line of supply may enter a hex (10.11, 10.12, 10.16, 10.17)."""
        theatre = self.ground.theatre
        if hex in self._cut or (self.side == NATO and not theatre.in_the_west(hex)):
            return False
        return theatre.board.terrain[hex] not in ("rough", "marsh") or hex in theatre.roads

    def _may_cross(self, here: str, there: str) -> bool:
        dry = not self.ground.unbridged(here, there) or here in self._engineers or there in self._engineers
        return dry and self._is_open(there)

    def _network(self, sources: Iterable[str]) -> frozenset[str]:
        """Return the road hexes that lead to these sources. Each viewer's scene of a position asks for the same."""
        land, starts = self.state.land, [hex for hex in sources if self._is_open(hex)]
        key = (self.side, *map(frozenset, (starts, self._cut, self._engineers, land.blown, land.craters)))
        return self.ground.theatre.supply_roads.get(key, lambda: self._flood(starts)) if starts else frozenset()

    def _flood(self, frontier: list[str]) -> frozenset[str]:
        found, roads = set(frontier), self.ground.theatre.roads
        while frontier:
            here = frontier.pop()
            for there in roads.get(here, ()):
                if there not in found and self.ground.on_road(here, there) and self._may_cross(here, there):
                    found.add(there)
                    frontier.append(there)
        return frozenset(found)

    def _traces(self, unit: Unit, network: frozenset[str]) -> bool:
        """Tell whether a unit is within 6 OP of a road network, at its unflipped rate (10.1)."""
        if unit.hex in network or not network:
            return bool(network)
        on_foot = unit.kind == "airmobile"
        if on_foot not in self._move_costs:
            self._move_costs[on_foot] = MoveCosts(self.ground, Mobility(self.side, on_foot))
        steps_from = self._move_costs[on_foot].steps_from

        found = False

        def steps(here: str) -> Steps:
            nonlocal found
            found |= here in network
            return [] if found else [step for step in steps_from(here) if self._may_cross(here, step[0])]

        reach(unit.hex, steps, _TO_THE_ROAD)
        return found

    def by_road(self, unit: Unit) -> bool:
        """Tell whether roads supply a unit. Off-map units need none, nor at first do the Pact's troops (10.2)."""
        automatic = self.side == PACT and not unit.is_artillery and self.state.turn <= self.state.sheet.supplied_turns
        return automatic or not unit.hex or self._traces(unit, self.roads)

    def by_air(self, unit: Unit) -> bool:
        return (unit.is_air_landed or unit.delivered) and self._traces(unit, self.air_roads)

    def reach(self, unit: Unit) -> bool:
        return self.by_road(unit) or self.by_air(unit)


class Resupplying(Decision[State]):
    units: list[str]
    accepts, standing = (Resupply,), AirheadPolicy

    def prompt(self, view: State) -> str:
        return f'Your airheads can supply two of {listed(self.units)} (rule 15.54). Write "resupply UNIT UNIT".'

    def choices(self, view: State) -> Iterable[Option]:
        return [Option(Resupply(list(pair))) for pair in combinations(self.units, _SUPPLIED_BY_AIR)]

    def verify(self, view: State, order: Resupply) -> Resupply:
        if len(order.units) > _SUPPLIED_BY_AIR or not set(order.units) <= set(self.units):
            raise Illegal(f"name two of {listed(self.units)}", "15.54")
        return order

    def decide(self, view: State, policy: AirheadPolicy) -> Resupply:
        def need(unit: Unit) -> tuple[bool, int]:
            return unit.name not in policy.first, -(unit.fp if policy.which == "most-worn" else unit.attack)

        return Resupply(names_of(sorted(view.named(self.units), key=need)[:_SUPPLIED_BY_AIR]))


def _supplied(state: State, side: Side, units: Sequence[Unit]) -> Flow[set[str]]:
    lines = SupplyLines(Ground(state), side)
    supplied = {unit.name for unit in units if lines.reach(unit)}
    flown = [unit.name for unit in units if unit.delivered and unit.name in supplied and not lines.by_road(unit)]
    if len(flown) > _SUPPLIED_BY_AIR:
        chosen = yield from ask(side, Resupplying(side, flown))
        supplied -= set(flown) - set(chosen.units)
    return supplied


def remove_friction(state: State) -> Flow[None]:
    """Run the Friction Point Removal Segment (9.3). What happens to hidden battalions is not reported."""
    for side in SIDES:
        units = [unit for unit in (*state.forces(side), *state.forces(side, "off-map")) if unit.fp]
        hidden = [unit for unit in state.secrets.statics.values() if unit.fp and unit.hex and unit.side == side]
        supplied = yield from _supplied(state, side, [*units, *hidden])
        for unit in (*units, *hidden):
            recover(unit, supplied=unit.name in supplied)
        if units:
            yield from tell(ALL, Recovered(side, [unit.name for unit in units if unit.name not in supplied]))


class InSupply(Condition):
    unit: fields.Unit

    syntax = "{unit} [is] supplied"
    help = "Your unit could trace a line of supply now."
    example = "DAG/20G supplied"

    def holds(self, situation: Situation) -> bool:
        unit = situation.view.units.get(self.unit)
        return unit is not None and SupplyLines(Ground(situation.view), unit.side).reach(unit)
