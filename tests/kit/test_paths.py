import random
from heapq import heappop, heappush

import pytest

from games.kit.paths import UNLIMITED, costs_from, reach, toward


def textbook(start, steps, limit, goal):
    cost, came_from, frontier = {start: 0}, {}, [(0, start)]
    while frontier and (nearest := heappop(frontier))[1] != goal:
        spent, here = nearest
        for there, price in steps(here):
            if spent + price <= limit and spent + price < cost.get(there, UNLIMITED):
                cost[there], came_from[there] = spent + price, here
                heappush(frontier, (spent + price, there))
    return cost, came_from


@pytest.mark.parametrize("limit", [3, UNLIMITED])
@pytest.mark.parametrize("goal", [None, "17"])
def test_of_paths_that_cost_the_same_the_one_through_the_first_names_is_taken(limit, goal):
    chance, names = random.Random(1), [str(number) for number in range(40)]
    for _ in range(50):
        steps = {here: [(there, chance.randrange(4)) for there in chance.sample(names, 4)] for here in names}.get
        cost, came_from = textbook("0", steps, limit, goal)
        found = reach("0", steps, limit, goal)
        assert (list(found.cost.items()), found.came_from) == (list(cost.items()), came_from)
        assert goal or costs_from("0", steps, limit) == cost


def test_a_search_toward_a_goal_takes_the_path_of_the_full_search():
    chance, names, reached = random.Random(1), range(10, 50), set()
    for _ in range(300):
        near = {here: [there for there in names if 0 < abs(there - here) < 4] for here in names}
        ways = {str(a): [(str(b), abs(a - b) + chance.randrange(3)) for b in chance.sample(near[a], 3)] for a in names}
        full = reach("20", ways.get, 30, "40")
        found = toward("20", ways.get, 30, "40", lambda name: abs(40 - int(name)))
        assert (found.cost.get("40"), found.path("40")) == (full.cost.get("40"), full.path("40"))
        reached.add("40" in found.cost)
    assert reached == {True, False}
