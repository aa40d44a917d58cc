"""Finds the places that a side wants to take, and those that it wants to hold."""

from games.kit.sides import Side, other
from games.sacred_oil.geography import BARRED
from games.sacred_oil.rules.theatre.politics import at_war, controller, holder, home_side
from games.sacred_oil.rules.theatre.victory import score, south_edge
from games.sacred_oil.state import State, Unit

_LONG_WAR = 25


def objectives_of(view: State) -> dict[str, int]:
    return view.cached("objectives", lambda: view.sheet.objectives | view.sheet.ports_denied)


def open_edge(view: State) -> dict[str, int]:
    """Return the hex of the south edge that is nearest its sources, with its points, until those are won."""
    sheet = view.sheet
    if not sheet.south_edge or view.south_edge_reached:
        return {}
    source = next((site for site in sheet.south_edge_sources if site in view.grid), None)
    sites = [site for site in south_edge(view) if site not in view.geo.bases]
    return (
        {min(sites, key=lambda site: road_distance(view, site, source)): sheet.south_edge} if source and sites else {}
    )


def attacker(view: State) -> Side:
    """Return the side that must take ground to win."""
    return "b" if view.sheet.ports_denied else "a"


def turns_left(view: State) -> int:
    """Count the turns to come, this one included."""
    return view.last_turn - view.turn + 1 if view.last_turn else _LONG_WAR


def is_ahead(view: State, side: Side) -> bool:
    """Tell whether a side would win if the match ended now."""
    return (view.cached("score", lambda: sum(score(view).values())) >= view.sheet.needed) == (side == "a")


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

    def find() -> list[str]:
        held = (site for site in objectives_of(view) if controller(view, site) == other(side))
        return [site for site in held if home_side(view, site) == side or at_war(view, nation, holder(view, site))]

    return view.cached(("to take", side, nation), find)


def to_hold(view: State, side: Side) -> list[str]:
    return [site for site in objectives_of(view) if controller(view, site) == side]


def troops(view: State, side: Side) -> list[Unit]:
    """Return a side's units in sight on the map that can take ground."""
    return view.cached(
        ("troops", side), lambda: [u for u in view.units_of(side) if view.counter(u).line and u.at in view.grid]
    )


def strength(view: State, unit: Unit, *, attacking: bool) -> float:
    """Return a rough fighting value, which falls with losses and fatigue."""
    counter = view.counter(unit)
    printed = counter.row.attack if attacking else counter.row.defence or counter.row.contingency
    return (min(printed, 1) if counter.small else printed) * (1 - 0.25 * unit.losses) * (1 - 0.1 * unit.fatigue)


def defence_of(view: State, units: list[Unit]) -> float:
    """Total the defence of a stack. Support units other than artillery count only when they are alone (5.4.2)."""
    fighting = [unit for unit in units if view.counter(unit).combat or view.kind(unit) == "artillery"]
    return sum(strength(view, unit, attacking=False) for unit in fighting or units)


def enemy_range(view: State, side: Side, site: str) -> int:
    """Return the distance in hexes to the nearest enemy troops."""
    distance = view.grid.distance
    return min([distance(site, unit.at) for unit in troops(view, other(side))], default=BARRED)


def nearest_stacks(view: State, side: Side) -> list[str]:
    """Return the enemy's stacks, those nearest to our own troops and to the objectives first."""
    return view.cached(("nearest stacks", side), lambda: _nearest_stacks(view, side))


def _nearest_stacks(view: State, side: Side) -> list[str]:
    grid, goals = view.grid, objectives_of(view)
    ours = {unit.at for unit in troops(view, side)} or set(goals)
    stacks = dict.fromkeys(unit.at for unit in view.units_of(other(side)) if unit.at in grid)

    def remoteness(site: str) -> int:
        from_troops = min(grid.distance(site, each) for each in ours)
        return 2 * from_troops + min(grid.distance(site, goal) for goal in goals)

    return sorted(stacks, key=remoteness) if goals else list(stacks)
