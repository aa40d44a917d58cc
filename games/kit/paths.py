"""Finds cheapest paths. Costs are whole numbers: count in halves or quarters where the rules have fractions."""

from collections.abc import Callable, Iterable
from heapq import heappop, heappush
from typing import NamedTuple

from games.kit.engine import effort

Steps = Callable[[str], Iterable[tuple[str, int]]]
"""The hexes that can be entered from a hex, each with its cost. Give none from a hex where a unit must stop."""

UNLIMITED = 1 << 60


class Reach(NamedTuple):
    cost: dict[str, int]
    came_from: dict[str, str]

    def path(self, goal: str) -> list[str]:
        """Return the hexes entered on the way to a hex that was reached, without the one started from."""
        path = []
        while goal in self.came_from:
            path.append(goal)
            goal = self.came_from[goal]
        return path[::-1]


def reach(starts: str | Iterable[str], steps: Steps, limit: int = UNLIMITED, goal: str | None = None) -> Reach:
    """Find every hex that costs at most `limit` to reach. With a goal, only the goal's cost and path are final."""
    cost = dict.fromkeys([starts] if isinstance(starts, str) else starts, 0)
    came_from: dict[str, str] = {}
    frontier = sorted((0, start) for start in cost)
    while frontier:
        spent, here = heappop(frontier)
        if here == goal:
            break
        if spent > cost[here]:
            continue
        for there, price in steps(here):
            total = spent + price
            if total <= limit and total < cost.get(there, UNLIMITED):
                cost[there], came_from[there] = total, here
                heappush(frontier, (total, there))
    effort.spend(len(cost))
    return Reach(cost, came_from)
