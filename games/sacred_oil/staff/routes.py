"""Finds the quickest way to an objective, counting the time that it takes to fight through what is in the way."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from games.kit.paths import Reach, reach
from games.kit.sides import other
from games.sacred_oil.geography import BARRED, MP
from games.sacred_oil.rules.land.zones import controlled_by
from games.sacred_oil.rules.theatre.politics import closed_to
from games.sacred_oil.staff.objectives import defence_of
from games.sacred_oil.state import State, Unit

_LONGEST_DETOUR = 90 * MP
_ZONE = 4 * MP


class Route(NamedTuple):
    cost: int
    """In Road Mode, with the tolls."""
    hexes: list[str]
    """From the start to the goal, with both. It is empty if there is no way."""


def tolls_of(view: State, stacks: Mapping[str, list[Unit]], attack: float, percent: int = 100) -> dict[str, int]:
    """Return roughly the movement points that an attacker of some strength loses to each stack and its zone."""
    tolls: dict[str, int] = {}
    for site, units in stacks.items():
        if site in view.grid and units:
            fight = 16 * defence_of(view, units) / max(attack, 1)
            fight += 2 * view.geo.ground(site).defence * any(view.counter(unit).combat for unit in units)
            tolls[site] = tolls.get(site, 0) + int(min(3 + fight, 30) * MP * percent / 100)
            for there in next(filter(None, (controlled_by(view, unit) for unit in units)), ()):
                tolls[there] = tolls.get(there, 0) + _ZONE * percent // 100
    return tolls


def enemy_tolls(view: State, unit: Unit) -> dict[str, int]:
    """Return the tolls for a unit that means to keep out of the enemy's way."""
    return view.cached(("tolls", unit.side), lambda: tolls_of(view, view.stacks(other(unit.side)), 1))


def quickest(
    view: State, nation: str, starts: Iterable[str], goal: str, tolls: Mapping[str, int], stop: str | None = None
) -> Route:
    """Return the quickest route from any of some hexes to an objective, or to a `stop` near it or on the way.

    This is an A* search: a step costs only what it adds to the distance over an empty map. The last hex takes no toll.
    """
    geo, closed = view.geo, closed_to(view, nation)
    left, known = geo.distances_to(goal), geo.memo(("detours", goal, closed))
    first = {site: left[site] for site in starts if site in left}
    least = min(first.values(), default=0)

    def steps(here: str) -> Iterable[tuple[str, int]]:
        if not here:
            return [(site, distance - least) for site, distance in first.items()]
        if (detours := known.get(here)) is None:
            ways = (to for to, edge in geo.edges(here).items() if not edge.alpine and geo.nation.get(to) not in closed)
            detours = known[here] = tuple([(to, geo.edges(to)[here].costs[1] + left[to] - left[here]) for to in ways])
        toll = 0 if here in first else tolls.get(here, 0)
        return [(there, detour + toll) for there, detour in detours] if toll else detours

    end = stop or goal
    found = reach("", steps, _LONGEST_DETOUR, end) if end in left else Reach({}, {})
    return Route(least + found.cost[end] - left[end], found.path(end)) if end in found.cost else Route(BARRED, [])
