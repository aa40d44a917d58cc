"""What it costs to enter a hex (5.3, 5.5), in half points."""

from collections.abc import Sequence
from typing import NamedTuple

from games.fifth_corps.state import HALVES, NATO, PACT, Unit
from games.fifth_corps.zones import Ground
from games.kit.sides import Side

Prices = list[tuple[str, int]]


class Gait(NamedTuple):
    """All about a stack that its costs on an empty map depend on."""

    side: Side
    on_foot: bool = False
    needs_bridges: bool = False
    has_engineer: bool = False
    flipped: bool = False

    @classmethod
    def of(cls, units: Sequence[Unit]) -> "Gait":
        return cls(
            units[0].side,
            any(unit.kind == "airmobile" for unit in units),
            any(unit.is_support for unit in units),
            any(unit.kind == "engineer" for unit in units),
            any(unit.flipped for unit in units),
        )


class Going(NamedTuple):
    """What play has done to one step."""

    unbridged: bool
    engineer: bool = False
    occupied: bool = False
    congested: bool = False
    cratered: bool = False
    fallout: bool = False


def terrain_cost(ground: Ground, side: Side, hex: str) -> int:
    """A city's cost replaces that of the ground under it (5.35). At home the Pact pays NATO's price."""
    charts, features = ground.charts, ground.board.features[hex]
    if "city" in features:
        return HALVES * charts.city[NATO if "east" in features else side]
    return HALVES * (charts.terrain[ground.board.terrain[hex]] + charts.woods * ("woods" in features))


def step_cost(ground: Ground, gait: Gait, here: str, there: str, going: Going) -> int | None:
    """None where artillery or helicopters would need a bridge (5.34)."""
    if going.unbridged and gait.needs_bridges:
        return None
    ways = frozenset() if going.unbridged or going.cratered else ground.board.between(here, there)
    autobahn = "autobahn" in ways and not gait.on_foot
    cost = terrain_cost(ground, gait.side, there)
    if gait.side == PACT and there in ground.theatre.cities and ground.theatre.in_the_west(there):
        pass  # No road speeds the Pact through a West German city.
    elif autobahn:
        cost = 1
    elif "road" in ways and not gait.on_foot:
        cost = HALVES if going.occupied or going.congested else 1
    elif not ways.isdisjoint(("access", "road", "autobahn")) and not going.occupied:
        cost = HALVES
    cost *= (1 + going.cratered) * (1 + going.fallout)
    if going.unbridged:
        bridging = gait.has_engineer or going.engineer
        cost += HALVES * (ground.charts.engineer_river if bridging else ground.charts.river[gait.side])
    return cost + gait.flipped * (1 if autobahn else HALVES)


class Printed(NamedTuple):
    """The steps out of one hex on the map as printed."""

    plain: Prices
    busy: list[tuple[str, int, int, int]]
    """Each with its cost when the hex entered is clear, congested and occupied (5.32, 5.33)."""


def printed_steps(ground: Ground, gait: Gait, here: str) -> Printed:
    steps = Printed([], [])
    for there in ground.grid.neighbours(here):
        side = ground.board.between(here, there)
        going = Going("river" in side and "bridge" not in side)
        if (clear := step_cost(ground, gait, here, there, going)) is not None:
            congested = step_cost(ground, gait, here, there, going._replace(congested=True)) if side else clear
            occupied = step_cost(ground, gait, here, there, going._replace(occupied=True)) if side else clear
            steps.plain.append((there, clear))
            steps.busy.append((there, clear, congested or clear, occupied or clear))
    return steps


class Tariff:
    """The costs of one stack in one position. Most steps cost what they always do, and those are looked up."""

    def __init__(self, ground: Ground, gait: Gait, units: Sequence[Unit] = ()) -> None:
        """With no units given, traffic and contamination are left out, as for a line of supply."""
        self.ground, self.gait = ground, gait
        state, land = ground.state, ground.state.land
        self._printed: dict[str, Printed] = ground.theatre.cache.setdefault(gait, {})
        names = {unit.name for unit in units}
        friends = [unit for unit in state.forces(gait.side) if unit.name not in names and unit.kind != "static"]
        self._engineers = {unit.hex for unit in friends if unit.kind == "engineer"}
        self._occupied = {unit.hex for unit in friends} if units else set()
        self._congested: set[str] = set()
        if len(units) > 1 or any(unit.size == "regiment" for unit in units):
            roads = ground.theatre.roads
            self._congested = {there for hex in self._occupied for there in roads.get(hex, ())}
        self._contaminated = land.contaminated if gait.side == NATO and units else []
        self._beside_traffic = ground.theatre.around(self._occupied | self._congested)
        self._beside_changes = ground.theatre.around([*self._contaminated, *land.craters, *land.fallout])
        self._beside_changes.update(hex for bridge in land.blown for hex in bridge.split())
        self._beside_changes.update(self._engineers, ground.theatre.around(self._engineers))

    def contamination(self, hex: str) -> int:
        """What the Raid's chemicals add for NATO (34.32, 34.33)."""
        state = self.ground.state
        return HALVES * state.this_turn(state.sheet.contamination) if hex in self._contaminated else 0

    def entering(self, hex: str) -> int:
        """What it costs to come on at a hex, the queue apart: ½ OP (17.0), unless a crater or fallout is there."""
        land = self.ground.state.land
        cost = 2 * terrain_cost(self.ground, self.gait.side, hex) if hex in land.craters else 1
        return cost * (1 + (hex in land.fallout)) + self.contamination(hex)

    def cost(self, here: str, there: str) -> int | None:
        land = self.ground.state.land
        going = Going(
            self.ground.unbridged(here, there),
            here in self._engineers or there in self._engineers,
            there in self._occupied,
            there in self._congested,
            there in land.craters,
            there in land.fallout,
        )
        cost = step_cost(self.ground, self.gait, here, there, going)
        return None if cost is None else cost + self.contamination(there)

    def prices(self, here: str) -> Prices:
        printed = self._printed.get(here)
        if printed is None:
            printed = self._printed[here] = printed_steps(self.ground, self.gait, here)
        if here in self._beside_changes:
            return [(there, cost) for there, _ in printed.plain if (cost := self.cost(here, there)) is not None]
        if here not in self._beside_traffic:
            return printed.plain
        held, slow = self._occupied, self._congested
        return [
            (there, occupied if there in held else congested if there in slow else clear)
            for there, clear, congested, occupied in printed.busy
        ]
