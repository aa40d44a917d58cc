"""Finds the places that a side wants to take, and those that it wants to hold."""

from games.kit.sides import Side, other
from games.sacred_oil.geography import BARRED
from games.sacred_oil.rules.theatre.politics import at_war, controller, holder, home_side
from games.sacred_oil.state import State, Unit


def objectives_of(view: State) -> dict[str, int]:
    return view.sheet.objectives | view.sheet.ports_denied


def attacker(view: State) -> Side:
    """Return the side that must take ground to win."""
    return "b" if view.sheet.ports_denied else "a"


def road_distance(view: State, site: str, goal: str) -> int:
    return view.geo.distances_to(goal).get(site, BARRED)


def nearest(view: State, site: str, goals: list[str]) -> str | None:
    """Return the goal that is nearest by land, a richer one seeming nearer."""
    values = objectives_of(view)
    reachable = [goal for goal in goals if road_distance(view, site, goal) < BARRED]
    return min(
        reachable, key=lambda goal: road_distance(view, site, goal) * 100 // (15 + values.get(goal, 0)), default=None
    )


def to_take(view: State, side: Side, nation: str) -> list[str]:
    """Return the objectives that the enemy holds, and that the nation is at war for."""
    held = (site for site in objectives_of(view) if controller(view, site) == other(side))
    return [site for site in held if home_side(view, site) == side or at_war(view, nation, holder(view, site))]


def to_hold(view: State, side: Side) -> list[str]:
    return [site for site in objectives_of(view) if controller(view, site) == side]


def troops(view: State, side: Side) -> list[Unit]:
    """Return a side's units in sight on the map that can take ground."""
    return [unit for unit in view.units_of(side) if view.counter(unit).line and unit.at in view.grid]


def enemy_range(view: State, side: Side, site: str) -> int:
    """Return the distance in hexes to the nearest enemy troops."""
    return min((view.grid.distance(site, unit.at) for unit in troops(view, other(side))), default=BARRED)


def nearest_stacks(view: State, side: Side) -> list[str]:
    """Return the enemy's stacks, those nearest to our own troops and to the objectives first."""
    grid = view.grid
    ours = [unit.at for unit in troops(view, side)] or list(objectives_of(view))
    stacks = dict.fromkeys(unit.at for unit in view.units_of(other(side)) if unit.at in grid)

    def remoteness(site: str) -> int:
        from_troops = min(grid.distance(site, each) for each in ours)
        return 2 * from_troops + min(grid.distance(site, goal) for goal in objectives_of(view))

    return sorted(stacks, key=remoteness) if ours and objectives_of(view) else list(stacks)
