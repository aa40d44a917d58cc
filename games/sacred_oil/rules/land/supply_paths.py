"""Searches for the paths along which supply is traced (13.5, 13.7)."""

from collections.abc import Callable, Container, Iterator, Mapping, Set
from heapq import heappop, heappush
from typing import NamedTuple

from games.sacred_oil.geography import BARRED, MAJOR_RIVER, MP, Geography
from games.sacred_oil.rules.theatre.bases import bridge_name

MOST_OFF_ROAD = 5
_SEARCHES_A_HEX = 3
_Steps = tuple[tuple[str, int], ...]


class _Pocket(NamedTuple):
    """Holds hexes that no path leaves except through one of the walls."""

    hexes: frozenset[str]
    walls: frozenset[str]


class _Search(NamedTuple):
    """Holds a finished search, with all that it met. It stands for any position in which those things are the same."""

    costs: dict[str, int]
    """The nearest hex comes first."""
    walls: tuple[str, ...]
    unusual: dict[str, _Steps]


class SupplyPaths:
    """Finds paths that keep out of some hexes and countries, and pay some hexes' delays."""

    def __init__(
        self,
        geo: Geography,
        closed: frozenset[str],
        blocked: frozenset[str],
        delays: Mapping[str, int],
        damaged: list[str],
    ) -> None:
        self.geo, self.closed, self.blocked, self.delays = geo, closed, blocked, delays
        self._down = [name for name in damaged if name.startswith("bridge")]
        self._unusual = {*delays, *(site for name in self._down for site in name.split()[1:])}
        self._searches: dict[tuple[str, int], dict[str, int]] = {}
        self._usual: dict[str, _Steps] = geo.memo(("supply steps", closed))

    def _steps(self, here: str) -> _Steps:
        """Return a path's next hexes, blocked or not."""
        if here in self._unusual:
            return tuple(self._priced(here))
        if (steps := self._usual.get(here)) is None:
            steps = self._usual[here] = tuple(self._priced(here))
        return steps

    def _priced(self, here: str) -> Iterator[tuple[str, int]]:
        """Yield the next hexes at Road Mode costs, over no unbridged major river or alpine hexside (13.5)."""
        delay, nation = self.delays.get(here, 0), self.geo.nation
        for there, edge in self.geo.edges(here).items():
            if not (edge.alpine or nation.get(there) in self.closed):
                down = edge.river and (not edge.bridge or bridge_name(here, there) in self._down)
                if not (down and edge.river == MAJOR_RIVER):
                    yield there, (edge.unbridged if down else edge.costs)[1] + delay

    def within(self, start: str, limit: int) -> Mapping[str, int]:
        """Return the hexes that a path of so many movement points reaches, the nearest first, with their costs."""
        if (start, limit) not in self._searches:
            earlier: list[_Search] = self.geo.supply_searches.get((start, limit, self.closed), list)
            search = next((each for each in earlier if self._still_holds(each, start)), None)
            if search is None:
                search = self._search(start, limit)
                earlier[:] = [search, *earlier][:_SEARCHES_A_HEX]
            self._searches[start, limit] = search.costs
        return self._searches[start, limit]

    def _still_holds(self, search: _Search, start: str) -> bool:
        same_walls = self.blocked.issuperset(search.walls) and self.blocked.intersection(search.costs) <= {start}
        return same_walls and self._unusual_among(search.costs) == search.unusual

    def _unusual_among(self, sites: Container[str]) -> dict[str, _Steps]:
        return {site: self._steps(site) for site in self._unusual if site in sites}

    def _search(self, start: str, limit: int) -> _Search:
        best, frontier, most, blocked, steps = {start: 0}, [(0, start)], limit * MP, self.blocked, self._steps
        costs, walls = dict[str, int](), set[str]()
        while frontier:
            cost, here = heappop(frontier)
            if here not in costs:
                costs[here] = cost
                for there, price in steps(here):
                    total = cost + price
                    if total <= most and total < best.get(there, BARRED):
                        if there in blocked:
                            walls.add(there)
                        else:
                            best[there] = total
                            heappush(frontier, (total, there))
        return _Search(costs, tuple(walls), self._unusual_among(costs))

    def path(self, start: str, goals: Container[str], guide: Callable[[str], int], *, roads: bool = False) -> list[str]:
        """Find a path of any length. With `roads`, it may leave road, rail and towns for five hexes only (13.7)."""
        off_road, came_from, frontier = {start: 0}, dict[str, str](), [(0, start)]
        while frontier:
            _, here = heappop(frontier)
            if here in goals:
                path = [here]
                while path[-1] != start:
                    path.append(came_from[path[-1]])
                return path[::-1]
            for there, _ in self._steps(here):
                count = off_road[here] + (roads and not self.is_on_roads(there))
                if count <= MOST_OFF_ROAD and count < off_road.get(there, BARRED) and there not in self.blocked:
                    off_road[there], came_from[there] = count, here
                    heappush(frontier, (guide(there) + 3 * MP * count, there))
        return []

    def is_on_roads(self, name: str) -> bool:
        return name in self.geo.towns or self.geo.has(name, "road") or self.geo.has(name, "rail")

    def nearest_goal(self, start: str, goals: Set[str]) -> str:
        return min(goals, key=lambda site: (self.geo.grid.distance(start, site), site))

    def joins(self, start: str, goals: Set[str], *, roads: bool = False) -> bool:
        """Tell whether any path leads to a goal.

        Such a search may cross the whole map, so it first tries the proof from last time: a path, or a closed pocket.
        """
        known = self.geo.memo(("proofs", self.closed, tuple(self._down)))
        paths: dict[tuple[str, bool], list[str]] = known.setdefault("paths", {})
        last = paths.get((start, roads))
        if last and last[-1] in goals and self.blocked.isdisjoint(last[1:]):
            return True
        pockets: dict[str, _Pocket] = known.setdefault("pockets", {})
        for name, pocket in list(pockets.items()):
            if start in pocket.hexes and pocket.hexes.isdisjoint(goals):
                gaps = pocket.walls - self.blocked
                if wider := self._flooded(pocket, list(gaps), goals) if gaps else pocket:
                    pockets[name] = wider
                    return False
                pockets.pop(name, None)
        nearest, distance = self.nearest_goal(start, goals), self.geo.grid.distance
        paths[start, roads] = found = self.path(start, goals, lambda name: MP * distance(name, nearest), roads=roads)
        if not (found or roads) and (new := self._flooded(_Pocket(frozenset(), frozenset()), [start], goals)):
            pockets[start] = new
        return bool(found)

    def _flooded(self, pocket: _Pocket, waiting: list[str], goals: Set[str]) -> _Pocket | None:
        """Return a pocket widened by some hexes and all that they reach, or None if they reach a goal."""
        hexes, walls = {*pocket.hexes, *waiting}, set(pocket.walls).difference(waiting)
        for here in waiting:
            if here in goals:
                return None
            for there, _ in self._steps(here):
                if there in self.blocked:
                    walls.add(there)
                elif there not in hexes:
                    hexes.add(there)
                    waiting.append(there)
        return _Pocket(frozenset(hexes), frozenset(walls - hexes))
