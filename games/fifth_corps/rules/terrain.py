"""Finds stacks and zones of control (6.0), and works out the cost of entering a hex (5.3, 5.5) in half points."""

from collections.abc import Sequence
from typing import NamedTuple

from games.fifth_corps.components import ROADS, hexside
from games.fifth_corps.state import HALVES, NATO, PACT, State, Unit
from games.kit import fields
from games.kit.orders import Condition, Situation
from games.kit.sides import Side, other
from games.kit.units import stacks_by_hex

Steps = list[tuple[str, int]]


class Ground:
    """Indexes one position by hex. Make a new one after any unit has moved."""

    def __init__(self, state: State) -> None:
        self.state, self.theatre, self.charts = state, state.theatre, state.pack.charts
        self.board, self.grid = self.theatre.board, self.theatre.grid
        self.stacks = stacks_by_hex(state.units.values())
        self._zones: dict[Side, dict[str, list[Unit]]] = {}

    def at(self, hex: str) -> list[Unit]:
        return self.stacks.get(hex, [])

    def holds(self, side: Side, hex: str) -> bool:
        return hex in self.stacks and self.stacks[hex][0].side == side

    def held(self, side: Side) -> list[str]:
        return [hex for hex, stack in self.stacks.items() if stack[0].side == side]

    def beside(self, side: Side, hex: str) -> list[str]:
        """Return the adjacent hexes that the side holds."""
        return [there for there in self.grid.neighbours(hex) if self.holds(side, there)]

    def is_near(self, side: Side, hex: str) -> bool:
        return self.holds(side, hex) or bool(self.beside(side, hex))

    def zone(self, side: Side) -> dict[str, list[Unit]]:
        """Return the hexes that a side controls, and with which units. No zone reaches into a city (6.15)."""
        if side not in self._zones:
            zone = self._zones[side] = {}
            for hex in self.held(side):
                if exerting := [unit for unit in self.stacks[hex] if unit.exerts_zone]:
                    for there in self.grid.neighbours(hex):
                        if there not in self.theatre.cities:
                            zone.setdefault(there, []).extend(exerting)
        return self._zones[side]

    def controllers(self, unit: Unit) -> list[Unit]:
        """Return the enemy units in whose zone a unit stands."""
        return self.zone(other(unit.side)).get(unit.hex, [])

    def off_limits(self, side: Side) -> frozenset[str]:
        """Return the hexes barred to NATO: the East (5.26) and, for its first phase, nuclear fallout (24.33)."""
        if side != NATO:
            return frozenset()
        fallout = self.state.land.fallout if self.state.phase.number == 2 else []
        return self.theatre.closed_to_nato.union(fallout) if fallout else self.theatre.closed_to_nato

    def closed_to(self, side: Side) -> set[str]:
        """Return the hexes that the enemy holds, and those that are off limits."""
        return {*self.held(other(side)), *self.off_limits(side)}

    def unbridged(self, here: str, there: str) -> bool:
        """Tell whether a river with no standing bridge lies between two hexes."""
        side = self.board.between(here, there)
        return "river" in side and ("bridge" not in side or hexside(here, there) in self.state.land.blown)

    def on_road(self, here: str, there: str) -> bool:
        """Tell whether a step follows a road. A crater cuts the road into it (24.73)."""
        return there not in self.state.land.craters and not ROADS.isdisjoint(self.board.between(here, there))


class Mobility(NamedTuple):
    """Holds the facts about a stack that decide its movement costs on an empty map."""

    side: Side
    on_foot: bool = False
    needs_bridges: bool = False
    has_engineer: bool = False
    flipped: bool = False

    @classmethod
    def of(cls, units: Sequence[Unit]) -> "Mobility":
        kinds, needs_bridges = {unit.kind for unit in units}, any(unit.is_support for unit in units)
        flipped = any(unit.flipped for unit in units)
        return cls(units[0].side, "airmobile" in kinds, needs_bridges, "engineer" in kinds, flipped)


class StepConditions(NamedTuple):
    """Records what play has changed about one step from hex to hex."""

    unbridged: bool
    engineer: bool = False
    occupied: bool = False
    congested: bool = False
    cratered: bool = False
    fallout: bool = False


def terrain_cost(ground: Ground, side: Side, hex: str) -> int:
    """Return a hex's own cost. A city replaces its terrain (5.35); in the East the Pact pays NATO's cost for it."""
    charts, features = ground.charts, ground.board.features[hex]
    if "city" in features:
        return HALVES * charts.city[NATO if "east" in features else side]
    return HALVES * (charts.terrain[ground.board.terrain[hex]] + charts.woods * ("woods" in features))


def step_cost(ground: Ground, mobility: Mobility, here: str, there: str, step: StepConditions) -> int | None:
    """Return the cost of one step, or None where artillery or helicopters would need a bridge (5.34)."""
    if step.unbridged and mobility.needs_bridges:
        return None
    ways = frozenset() if step.unbridged or step.cratered else ground.board.between(here, there)
    autobahn = "autobahn" in ways and not mobility.on_foot
    cost = terrain_cost(ground, mobility.side, there)
    if mobility.side == PACT and there in ground.theatre.cities and ground.theatre.in_the_west(there):
        pass  # No road speeds the Pact through a West German city.
    elif autobahn:
        cost = 1
    elif "road" in ways and not mobility.on_foot:
        cost = HALVES if step.occupied or step.congested else 1
    elif not ways.isdisjoint(("access", "road", "autobahn")) and not step.occupied:
        cost = HALVES
    cost *= (1 + step.cratered) * (1 + step.fallout)
    if step.unbridged:
        bridging = mobility.has_engineer or step.engineer
        cost += HALVES * (ground.charts.engineer_river if bridging else ground.charts.river[mobility.side])
    return cost + mobility.flipped * (1 if autobahn else HALVES)


class PrintedSteps(NamedTuple):
    """Lists the steps out of one hex on the map as printed."""

    plain: Steps
    busy: list[tuple[str, int, int, int]]
    """Each with its cost when the hex entered is clear, congested and occupied (5.32, 5.33)."""


def printed_steps(ground: Ground, mobility: Mobility, here: str) -> PrintedSteps:
    steps = PrintedSteps([], [])
    for there in ground.grid.neighbours(here):
        side = ground.board.between(here, there)
        step = StepConditions("river" in side and "bridge" not in side)
        if (clear := step_cost(ground, mobility, here, there, step)) is not None:
            congested = step_cost(ground, mobility, here, there, step._replace(congested=True)) if side else clear
            occupied = step_cost(ground, mobility, here, there, step._replace(occupied=True)) if side else clear
            steps.plain.append((there, clear))
            steps.busy.append((there, clear, congested or clear, occupied or clear))
    return steps


class MoveCosts:
    """Gives the step costs of one stack in one position. Costs that play has not changed come from a cache."""

    def __init__(self, ground: Ground, mobility: Mobility, units: Sequence[Unit] = ()) -> None:
        """Leave out traffic and contamination if no units are given, as for a line of supply."""
        self.ground, self.mobility = ground, mobility
        state, land = ground.state, ground.state.land
        self._printed: dict[str, PrintedSteps] = ground.theatre.step_costs.get(mobility, dict)
        names = {unit.name for unit in units}
        friends = [unit for unit in state.forces(mobility.side) if unit.name not in names and unit.kind != "static"]
        self._engineers = {unit.hex for unit in friends if unit.kind == "engineer"}
        self._occupied = {unit.hex for unit in friends} if units else set()
        self._congested: set[str] = set()
        if len(units) > 1 or any(unit.size == "regiment" for unit in units):
            roads = ground.theatre.roads
            self._congested = {there for hex in self._occupied for there in roads.get(hex, ())}
        self._contaminated = land.contaminated if mobility.side == NATO and units else []
        self._beside_traffic = ground.theatre.around(self._occupied | self._congested)
        self._beside_changes = ground.theatre.around([*self._contaminated, *land.craters, *land.fallout])
        self._beside_changes.update(hex for bridge in land.blown for hex in bridge.split())
        self._beside_changes.update(self._engineers, ground.theatre.around(self._engineers))

    def contamination(self, hex: str) -> int:
        """Return what the Raid's chemicals add for NATO (34.32, 34.33)."""
        state = self.ground.state
        return HALVES * state.this_turn(state.sheet.contamination) if hex in self._contaminated else 0

    def entering(self, hex: str) -> int:
        """Return the cost of entering the map, without the queue: ½ OP (17.0), or more for a crater or fallout."""
        land = self.ground.state.land
        cost = 2 * terrain_cost(self.ground, self.mobility.side, hex) if hex in land.craters else 1
        return cost * (1 + (hex in land.fallout)) + self.contamination(hex)

    def cost(self, here: str, there: str) -> int | None:
        land, unbridged = self.ground.state.land, self.ground.unbridged(here, there)
        engineer = here in self._engineers or there in self._engineers
        occupied, congested = there in self._occupied, there in self._congested
        step = StepConditions(unbridged, engineer, occupied, congested, there in land.craters, there in land.fallout)
        cost = step_cost(self.ground, self.mobility, here, there, step)
        return None if cost is None else cost + self.contamination(there)

    def steps_from(self, here: str) -> Steps:
        printed = self._printed.get(here)
        if printed is None:
            printed = self._printed[here] = printed_steps(self.ground, self.mobility, here)
        if here in self._beside_changes:
            return [(there, cost) for there, _ in printed.plain if (cost := self.cost(here, there)) is not None]
        if here not in self._beside_traffic:
            return printed.plain
        held, slow = self._occupied, self._congested
        return [
            (there, occupied if there in held else congested if there in slow else clear)
            for there, clear, congested, occupied in printed.busy
        ]


class Engaged(Condition):
    unit: fields.Unit

    syntax = "{unit} [is] engaged"
    help = "Your unit is in an enemy zone of control."
    example = "29/20G engaged"

    def holds(self, situation: Situation) -> bool:
        unit = situation.view.units.get(self.unit)
        return unit is not None and bool(Ground(situation.view).controllers(unit))
