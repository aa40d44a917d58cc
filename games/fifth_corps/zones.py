"""Who stands where, and zones of control (6.0)."""

from games.fifth_corps.state import NATO, State, Unit
from games.fifth_corps.theatre import ROADS, hexside
from games.kit.sides import Side, other


class Ground:
    """An index of one position. Make a new one after any unit has moved."""

    def __init__(self, state: State) -> None:
        self.state, self.theatre, self.charts = state, state.theatre, state.pack.charts
        self.board, self.grid = self.theatre.board, self.theatre.grid
        self.stacks: dict[str, list[Unit]] = {}
        for unit in state.units.values():
            if unit.hex:
                self.stacks.setdefault(unit.hex, []).append(unit)
        self._zones: dict[Side, dict[str, list[Unit]]] = {}

    def at(self, hex: str) -> list[Unit]:
        return self.stacks.get(hex, [])

    def holds(self, side: Side, hex: str) -> bool:
        return hex in self.stacks and self.stacks[hex][0].side == side

    def held(self, side: Side) -> list[str]:
        return [hex for hex, stack in self.stacks.items() if stack[0].side == side]

    def beside(self, side: Side, hex: str) -> list[str]:
        """The adjacent hexes that the side holds."""
        return [there for there in self.grid.neighbours(hex) if self.holds(side, there)]

    def zone(self, side: Side) -> dict[str, list[Unit]]:
        """The hexes that a side controls, and with which units. No zone reaches into a city (6.15)."""
        if side not in self._zones:
            zone = self._zones[side] = {}
            for hex in self.held(side):
                if exerting := [unit for unit in self.stacks[hex] if unit.exerts_zone]:
                    for there in self.grid.neighbours(hex):
                        if there not in self.theatre.cities:
                            zone.setdefault(there, []).extend(exerting)
        return self._zones[side]

    def controllers(self, unit: Unit) -> list[Unit]:
        """The enemy units in whose zone a unit stands."""
        return self.zone(other(unit.side)).get(unit.hex, [])

    def off_limits(self, side: Side) -> frozenset[str]:
        """NATO keeps out of the East (5.26) and, in its first phase after a nuclear strike, the fallout (24.33)."""
        if side != NATO:
            return frozenset()
        fallout = self.state.land.fallout if self.state.phase.number == 2 else []
        return self.theatre.closed_to_nato.union(fallout) if fallout else self.theatre.closed_to_nato

    def unbridged(self, here: str, there: str) -> bool:
        """Whether a river with no standing bridge lies between two hexes."""
        side = self.board.between(here, there)
        return "river" in side and ("bridge" not in side or hexside(here, there) in self.state.land.blown)

    def on_road(self, here: str, there: str) -> bool:
        """A crater cuts the road into it (24.73)."""
        return there not in self.state.land.craters and not ROADS.isdisjoint(self.board.between(here, there))

    def engineer_at(self, side: Side, *hexes: str) -> bool:
        return any(unit.kind == "engineer" and unit.side == side for hex in hexes for unit in self.at(hex))
