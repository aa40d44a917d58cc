"""Measures the way to a goal, and searches only along it. Costs are in half points."""

from collections.abc import Collection, Mapping
from heapq import heappop, heappush

from games.fifth_corps.rules.movement import Mover
from games.fifth_corps.rules.reinforcements import queue_cost
from games.fifth_corps.rules.terrain import Ground, Mobility, Steps, printed_steps
from games.fifth_corps.state import HALVES, NATO, Unit
from games.kit.engine import effort
from games.kit.paths import Reach, reach

FAR = 999
Distances = dict[str, int]
_NEAR = 14
_DETOUR, _STEP_BACK = 16, 8
"""The most that a move may waste in all, and the most ground that a flipped unit may give up on its way."""


def _steps_into(ground: Ground, mobility: Mobility) -> dict[str, Steps]:
    """Return, for each hex of the map as printed, the hexes from which it can be entered and what that costs."""

    def build() -> dict[str, Steps]:
        closed = ground.theatre.closed_to_nato if mobility.side == NATO else ()
        into: dict[str, Steps] = {hex: [] for hex in ground.grid}
        for here in ground.grid:
            for there, cost in () if here in closed else printed_steps(ground, mobility, here).plain:
                into[there].append((here, cost))
        return into

    return ground.theatre.step_costs.get(("into", mobility), build)


def distances_to(
    ground: Ground,
    mobility: Mobility,
    goals: Mapping[str, int],
    delays: Mapping[str, int] | None = None,
    blown: Collection[str] = (),
) -> Distances:
    """Return the cost from each hex to the best goal. Each goal has a handicap, and some hexes a delay."""
    extra = delays or {}

    def search() -> Distances:
        into = {**_steps_into(ground, mobility), "": list(goals.items())}
        fording = FAR if mobility.needs_bridges else HALVES * (ground.charts.river[mobility.side] + 1)
        for bridge in blown:
            for hex, across in (bridge.split(), bridge.split()[::-1]):
                into[hex] = [(here, cost + fording * (here == across)) for here, cost in into[hex]]
        for hex, delay in extra.items():
            into[hex] = [(here, cost + delay) for here, cost in into[hex]]
        return reach([""], into.__getitem__, FAR - 1).cost

    return ground.theatre.distances.get((mobility, *goals.items(), "", *extra.items(), *blown), search)


def distances_for(ground: Ground, unit: Unit, goal: str) -> Distances:
    """Return the distances to one hex, with no enemy in the way. Only guns go round the bridges that are down."""
    mobility = Mobility(unit.side, needs_bridges=unit.is_support)
    printed, blown = distances_to(ground, mobility, {goal: 0}), ground.state.land.blown
    if unit.is_support and unit.hex and blown:
        way = {unit.hex, *route(ground, printed, unit.hex)}
        if any(way.issuperset(bridge.split()) for bridge in blown):
            return distances_to(ground, mobility, {goal: 0}, blown=sorted(blown))
    return printed


def as_the_crow_flies(ground: Ground, goal: str) -> Distances:
    """Return rough distances to a hex from those near it, which need no search."""
    grid = ground.grid
    return ground.theatre.distances.get(goal, lambda: {h: 3 * grid.distance(h, goal) for h in grid.within(goal, _NEAR)})


def route(ground: Ground, distances: Distances, start: str) -> list[str]:
    """Return the hexes from a start to the goal, keeping to roads where they lead the right way."""
    here, hexes, roads = start, [], ground.theatre.roads
    while here in distances:
        left = distances[here]
        onward = [hex for hex in roads.get(here, ()) if distances.get(hex, FAR) < left]
        onward = onward or [hex for hex in ground.grid.neighbours(here) if distances.get(hex, FAR) < left]
        if not onward:
            break
        hexes.append(here := min(onward, key=distances.__getitem__))
    return hexes


class Approach(Mover):
    """Finds the moves of one unit that lead towards a goal, which is far quicker than finding all of them."""

    def __init__(self, ground: Ground, unit: Unit, distances: Distances, entry: str = "") -> None:
        super().__init__(ground, [unit], entry, queue_cost(ground.state, entry) if entry else 0)
        self.distances = distances

    def _reach(self, start: str, limit: int, avoided: Collection[str], goal: str | None = None) -> Reach:
        left, weight = self.distances.get, not self.units[0].flipped
        most = left(start, FAR) + (_DETOUR if weight else _STEP_BACK)
        cost, came_from, frontier = {start: 0}, {}, [(0, start)]
        while frontier:
            spent, here = heappop(frontier)
            for there, price in self.steps(here) if spent == cost[here] else ():
                total = spent + price
                if total > limit or total >= cost.get(there, FAR) or there in avoided:
                    continue
                if weight * total + left(there, FAR) <= most:
                    cost[there], came_from[there] = total, here
                    heappush(frontier, (total, there))
        effort.spend(len(cost))
        return Reach(cost, came_from)
