"""Supply (10.0), whose only effect is on recovery, and supply through airheads (15.5)."""

from collections.abc import Iterable, Sequence
from itertools import combinations

from games.fifth_corps.events import Recovered
from games.fifth_corps.friction import recover
from games.fifth_corps.orders import Resupply
from games.fifth_corps.policies import AirheadPolicy
from games.fifth_corps.state import HALVES, NATO, PACT, State, Unit, names_of
from games.fifth_corps.terrain import Gait, Prices, Tariff
from games.fifth_corps.zones import Ground
from games.kit.errors import Illegal
from games.kit.flow import Flow, ask, tell
from games.kit.paths import reach
from games.kit.questions import Interrupt, Option
from games.kit.sides import ALL, SIDES, Side, other
from games.kit.words import listed

_TO_THE_ROAD = 6 * HALVES
_FED_BY_AIR = 2


def operative_airheads(state: State, side: Side) -> list[str]:
    held = [hex for hex, owner in state.land.airheads.items() if owner == side]
    return [] if state.air.superiority == other(side) else held


class Lines:
    """One side's lines of supply."""

    def __init__(self, ground: Ground, side: Side) -> None:
        self.ground, self.state, self.side = ground, ground.state, side
        theatre, land = ground.theatre, self.state.land
        shielded = {hex for hex in ground.held(side) if any(unit.exerts_zone for unit in ground.at(hex))}
        self._cut = {*ground.held(other(side)), *(hex for hex in ground.zone(other(side)) if hex not in shielded)}
        if side == PACT:
            self._cut.update(hex for hex in theatre.cities if theatre.in_the_west(hex) and land.cities.get(hex) != PACT)
        self.roads = self._network(hex for hex in theatre.sources[side] if land.exits.get(hex, side) == side)
        """The road hexes from which the second part of a line reaches a source."""
        self.air_roads = self._network(operative_airheads(self.state, side))
        self._tariffs: dict[bool, Tariff] = {}

    def _is_open(self, hex: str) -> bool:
        """10.11, 10.12, 10.16 and 10.17."""
        theatre = self.ground.theatre
        if hex in self._cut or (self.side == NATO and not theatre.in_the_west(hex)):
            return False
        return theatre.board.terrain[hex] not in ("rough", "marsh") or hex in theatre.roads

    def _may_cross(self, here: str, there: str) -> bool:
        dry = not self.ground.unbridged(here, there) or self.ground.engineer_at(self.side, here, there)
        return dry and self._is_open(there)

    def _network(self, sources: Iterable[str]) -> set[str]:
        frontier = [hex for hex in sources if self._is_open(hex)]
        found, roads = set(frontier), self.ground.theatre.roads
        while frontier:
            here = frontier.pop()
            for there in roads.get(here, ()):
                if there not in found and self.ground.on_road(here, there) and self._may_cross(here, there):
                    found.add(there)
                    frontier.append(there)
        return found

    def _traces(self, unit: Unit, network: set[str]) -> bool:
        """The first part of a line: at most 6 OP to a road, at the unit's unflipped rate (10.1)."""
        if unit.hex in network or not network:
            return bool(network)
        on_foot = unit.kind == "airmobile"
        if on_foot not in self._tariffs:
            self._tariffs[on_foot] = Tariff(self.ground, Gait(self.side, on_foot))
        prices = self._tariffs[on_foot].prices

        found = False

        def steps(here: str) -> Prices:
            nonlocal found
            found |= here in network
            return [] if found else [step for step in prices(here) if self._may_cross(here, step[0])]

        reach(unit.hex, steps, _TO_THE_ROAD)
        return found

    def by_road(self, unit: Unit) -> bool:
        """The Pact's troops and helicopters need no line in the opening turns (10.2), nor does a unit off the map."""
        automatic = self.side == PACT and not unit.is_artillery and self.state.turn <= self.state.sheet.supplied_turns
        return automatic or not unit.hex or self._traces(unit, self.roads)

    def by_air(self, unit: Unit) -> bool:
        return (unit.is_air_landed or unit.delivered) and self._traces(unit, self.air_roads)

    def reach(self, unit: Unit) -> bool:
        return self.by_road(unit) or self.by_air(unit)


class Resupplying(Interrupt[State, Resupply]):
    units: list[str]
    accepts, standing = (Resupply,), AirheadPolicy

    def prompt(self, view: State) -> str:
        return f'Your airheads can supply two of {listed(self.units)} (15.54). Write "resupply UNIT UNIT".'

    def options(self, view: State, actor: str | None) -> Iterable[Option]:
        return [Option(Resupply(list(pair))) for pair in combinations(self.units, _FED_BY_AIR)]

    def check(self, view: State, order: Resupply) -> Resupply:
        if len(order.units) > _FED_BY_AIR or not set(order.units) <= set(self.units):
            raise Illegal(f"name two of {listed(self.units)}", "15.54")
        return order

    def decide(self, view: State, policy: AirheadPolicy) -> Resupply:
        def need(unit: Unit) -> tuple[bool, int]:
            return unit.name not in policy.first, -(unit.fp if policy.which == "most-worn" else unit.attack)

        return Resupply(names_of(sorted(view.named(self.units), key=need)[:_FED_BY_AIR]))


def _supplied(state: State, side: Side, units: Sequence[Unit]) -> Flow[set[str]]:
    lines = Lines(Ground(state), side)
    supplied = {unit.name for unit in units if lines.reach(unit)}
    flown = [unit.name for unit in units if unit.delivered and unit.name in supplied and not lines.by_road(unit)]
    if len(flown) > _FED_BY_AIR:
        chosen = yield from ask(side, Resupplying(flown))
        supplied -= set(flown) - set(chosen.units)
    return supplied


def remove_friction(state: State) -> Flow[None]:
    """The Friction Point Removal Segment. What happens to hidden battalions is not reported."""
    for side in SIDES:
        units = [unit for unit in (*state.forces(side), *state.forces(side, "off-map")) if unit.fp]
        hidden = [unit for unit in state.secrets.statics.values() if unit.fp and unit.hex and unit.side == side]
        supplied = yield from _supplied(state, side, [*units, *hidden])
        for unit in (*units, *hidden):
            recover(unit, supplied=unit.name in supplied)
        if units:
            yield from tell(ALL, Recovered(side, [unit.name for unit in units if unit.name not in supplied]))
