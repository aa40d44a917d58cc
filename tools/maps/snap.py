"""Fits lines to the grid: rivers run along hexsides, and roads through the centres of hexes."""

import heapq
from collections.abc import Callable

import numpy as np
import shapely
from shapely import Geometry, LineString, STRtree

from tools.maps.frame import Frame

Side = tuple[str, str]
Cost = Callable[[str, str], float | None]
"""What a step from one hex to the next costs a road builder: about 1 on easy ground, and None where it is barred."""

STRAYING = 0.3
"""What a step costs for each hex that it lies off the straight line."""
NUDGE = np.array([0.0013, 0.0007])
"""Without it a line drawn through hex numbers would pass exactly through centres, and separate nothing."""


def sides_along(frame: Frame, lines: Geometry) -> list[Side]:
    """The unbroken chain of hexsides that follows a line: those whose two centres it separates."""
    spokes = [LineString([frame.grid.centre(one), frame.grid.centre(other)]) for one, other in frame.sides]
    lines = shapely.transform(lines, lambda points: points + NUDGE)
    touched = sorted(STRtree(spokes).query(lines, "intersects"))
    return [frame.sides[i] for i in touched if shapely.get_num_geometries(spokes[i].intersection(lines)) % 2]


def path_along(frame: Frame, line: LineString, cost: Cost) -> list[str]:
    """The cheapest chain of hexes between a line's ends that keeps near it."""
    start, goal = frame.nearest(shapely.get_point(line, 0)), frame.nearest(shapely.get_point(line, -1))
    queue, came_from = [(0.0, start, start)], {}
    while queue and goal not in came_from:
        spent, here, previous = heapq.heappop(queue)
        if here in came_from:
            continue
        came_from[here] = previous
        for there in frame.grid.neighbours(here):
            if there not in came_from and (step := cost(here, there)) is not None:
                heapq.heappush(queue, (spent + step + STRAYING * line.distance(frame.point(there)), there, here))
    if goal not in came_from:
        raise ValueError(f"there is no way from {start} to {goal}")
    path = [goal]
    while path[-1] != start:
        path.append(came_from[path[-1]])
    return path[::-1]


def without_spurs(path: list[str]) -> list[str]:
    """A path without the places where it doubles back on itself."""
    kept: list[str] = []
    for name in path:
        kept = kept[: kept.index(name) + 1] if name in kept else [*kept, name]
    return kept
