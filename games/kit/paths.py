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
    # Few costs differ, so the hexes wait in one list for each. Names compare faster than pairs do.
    levels, waiting, known = [0], {0: list(cost)}, cost.get
    while levels:
        spent = heappop(levels)
        level = waiting[spent]
        level.sort()
        while level:
            here = heappop(level)
            if here == goal:
                levels.clear()
                break
            if spent > cost[here]:
                continue
            for there, price in steps(here):
                total = spent + price
                if total < known(there, UNLIMITED) and total <= limit:
                    cost[there], came_from[there] = total, here
                    if not price:
                        heappush(level, there)
                    elif total in waiting:
                        waiting[total].append(there)
                    else:
                        waiting[total] = [there]
                        heappush(levels, total)
    effort.spend(len(cost))
    return Reach(cost, came_from)


def toward(start: str, steps: Steps, limit: int, goal: str, least: Callable[[str], int]) -> Reach:
    """Find the same path to a goal that `reach` would, looking at fewer hexes. Nothing else in the result is final.

    Every step must cost something. `least` gives a cost from a hex to the goal that no path can beat. It is 0 at the
    goal, and no step lowers it by more than that step costs.
    """
    cost, came_from, frontier = {start: 0}, dict[str, str](), [(0, 0, start)]
    while frontier:
        _, spent, here = heappop(frontier)
        if here == goal:
            break
        if spent > cost[here]:
            continue
        for there, price in steps(here):
            total, known = spent + price, cost.get(there, UNLIMITED)
            if total < known:
                if (hope := total + least(there)) <= limit:
                    cost[there], came_from[there] = total, here
                    heappush(frontier, (hope, total, there))
            elif total == known and (spent, here) < (cost[came_from[there]], came_from[there]):
                came_from[there] = here
    effort.spend(len(cost))
    return Reach(cost, came_from)


def costs_from(start: str, steps: Steps, limit: int = UNLIMITED) -> dict[str, int]:
    """Return the costs that `reach` would, in no set order. It keeps no paths, and so is quicker over a whole map."""
    cost, levels, waiting = {start: 0}, [0], {0: [start]}
    while levels:
        spent = heappop(levels)
        for here in waiting[spent]:
            if spent == cost[here]:
                for there, price in steps(here):
                    total = spent + price
                    if (there not in cost or total < cost[there]) and total <= limit:
                        cost[there] = total
                        if total in waiting:
                            waiting[total].append(there)
                        else:
                            waiting[total] = [there]
                            heappush(levels, total)
    effort.spend(len(cost))
    return cost
