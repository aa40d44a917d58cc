"""Reads the map for play (4.4, 7.3): each hex's main terrain, the cost of each step, and the marked areas."""

from collections.abc import Collection, Iterable
from functools import cached_property
from typing import NamedTuple

from games.kit.board import Board
from games.kit.cache import Cache
from games.kit.paths import reach
from games.light_division.schema import Terrain

POINT = 6
"""Costs are in sixths of a movement point, since roads cost a half or a third (7.37)."""
CLOSED = ("sea", "peak")
WAYS = frozenset({"road", "trail"})
_RIVER_ON_FOOT, _RIVER_MOTORIZED = 1, 5


class Mobility(NamedTuple):
    """Holds everything about a mover that changes what a step costs."""

    motorized: bool = False
    non_combat: bool = False
    mountain_troops: bool = False
    flying: bool = False


FLYING = Mobility(flying=True)


class TerrainMap:
    def __init__(self, board: Board, chart: Iterable[Terrain]) -> None:
        self.board, self.chart = board, {row.terrain: row for row in chart}
        self._steps: Cache[dict[str, dict[str, int]]] = Cache(16)
        self._distances: Cache[dict[str, int]] = Cache(200)

    @cached_property
    def main(self) -> dict[str, str]:
        """Return each hex's main terrain: of those that it shows, the one of highest priority (4.41)."""
        return {
            hex: min((each for each in (row.terrain, *row.features) if each in self.chart), key=self._priority)
            for hex, row in self.board.hexes.items()
        }

    def _priority(self, terrain: str) -> int:
        return self.chart[terrain].priority

    def having(self, feature: str) -> list[str]:
        return [hex for hex, features in self.board.features.items() if feature in features]

    @cached_property
    def staging_areas(self) -> dict[str, list[str]]:
        return {letter: hexes for letter in "ABCDE" if (hexes := self.having(f"staging-{letter.lower()}"))}

    @cached_property
    def staging(self) -> frozenset[str]:
        return frozenset(hex for hexes in self.staging_areas.values() for hex in hexes)

    @cached_property
    def landing_hexes(self) -> list[str]:
        return self.having("landing")

    @cached_property
    def way_hexes(self) -> frozenset[str]:
        """Return the hexes that contain a road or a trail."""
        sides = (side for side in self.board.hexsides if not WAYS.isdisjoint(side.features))
        return frozenset(hex for side in sides for hex in (side.hex, side.neighbour))

    @cached_property
    def edge_roads(self) -> list[str]:
        """Return the map-edge hexes that contain a road, and not only a trail (14.22)."""
        hexes = {hex for side in self.board.hexsides if "road" in side.features for hex in (side.hex, side.neighbour)}
        return sorted(hex for hex in hexes if len(self.board.grid.neighbours(hex)) < 6)

    def river(self, one: str, another: str) -> bool:
        return "river" in self.board.between(one, another)

    def way(self, one: str, another: str) -> bool:
        return not WAYS.isdisjoint(self.board.between(one, another))

    def steps(self, mobility: Mobility) -> dict[str, dict[str, int]]:
        """Return, for every hex, the neighbours that such a mover can enter and what each costs."""
        return self._steps.get(mobility, lambda: {here: self._steps_from(here, mobility) for here in self.board.grid})

    def _steps_from(self, here: str, mobility: Mobility) -> dict[str, int]:
        return {to: cost for to in self.board.grid.neighbours(here) if (cost := self._cost(here, to, mobility))}

    def _cost(self, here: str, there: str, mobility: Mobility) -> int:
        """Return what one step costs, or 0 where it is barred (7.31 to 7.37, 7.41, 17.4)."""
        if mobility.flying:
            return POINT
        if self.main[there] in CLOSED:
            return 0
        if mobility.non_combat and "road" in self.board.between(here, there):
            return POINT // (3 if mobility.motorized else 2)
        if self.way(here, there):
            return POINT
        row = self.chart[self.main[there]]
        points = row.motorized if mobility.motorized else (mobility.mountain_troops and row.mountain_troops) or row.foot
        river = (_RIVER_MOTORIZED if mobility.motorized else _RIVER_ON_FOOT) if self.river(here, there) else 0
        return (points + river) * POINT if points else 0

    def distances(self, goal: str, mobility: Mobility) -> dict[str, int]:
        """Return what it costs to come to the goal from each hex, on an empty map."""
        return self._distances.get((goal, mobility), lambda: self.costs_to({goal}, mobility))

    def costs_to(self, goals: Collection[str], mobility: Mobility) -> dict[str, int]:
        """Return what it costs to come to the nearest goal. A lone goal counts as open, whatever its terrain."""
        steps = self.steps(mobility)

        def backwards(here: str) -> list[tuple[str, int]]:
            around, is_open = self.board.grid.neighbours(here), len(goals) == 1 and here in goals
            return [(each, steps[each].get(here, POINT)) for each in around if here in steps[each] or is_open]

        return reach(goals, backwards).cost
