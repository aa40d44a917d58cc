"""Turns a route into a move, and decides how many movement points a unit may spend."""

from collections.abc import Callable, Iterator
from itertools import islice, pairwise, takewhile

from games.kit.errors import Illegal
from games.kit.paths import Reach
from games.sacred_oil.geography import MP
from games.sacred_oil.rules.commands import OilCommand
from games.sacred_oil.rules.land.modes import ALWAYS_ROAD_MODE, moving_units, with_support
from games.sacred_oil.rules.land.movement import Departure, Move, Way, prepare_move
from games.sacred_oil.rules.land.movement_points import BASIC, FATIGUE_CHECKS, MOST
from games.sacred_oil.rules.land.stacking import has_room
from games.sacred_oil.rules.land.supply import Supply
from games.sacred_oil.rules.land.zones import Battlefield
from games.sacred_oil.rules.theatre.bases import is_garrisoned_against
from games.sacred_oil.staff.advice import first_legal
from games.sacred_oil.staff.objectives import enemy_range, turns_left
from games.sacred_oil.state import State, Unit

ALARM = 12
"""Within so many hexes of the enemy, troops leave Road Mode."""
ESCORTS = ("artillery", "engineer", "electronic-warfare", "air-defence")
_SUPPLY_REACH = 14
_CHANGE, _SLACK = 2 * MP, 8 * MP


def with_escorts(view: State, unit: Unit) -> list[str]:
    if view.movers[:1] == [unit.name] or not view.counter(unit).line:
        return [unit.name]
    names = view.cached(("escorts", unit.name), lambda: with_support(view, unit))
    return [name for name in names if name == unit.name or view.pack.ground[name].kind in ESCORTS]


def departure(view: State, unit: Unit, names: list[str], way: Way | None) -> Departure | None:
    try:
        return prepare_move(view, moving_units(view, unit.side, names), way)
    except Illegal:
        return None


def stamina(view: State, unit: Unit, checks: int) -> int:
    """Return the total that a unit may spend, risking up to so many fatigue checks in the phase (5.4).

    It risks no step, unless this is the last turn and it has lost none.
    """
    passed = sum(view.efforts[unit.name].spent >= mark * MP for mark in FATIGUE_CHECKS)
    bearable = 2 - unit.fatigue + (turns_left(view) == 1 and not unit.losses)
    checks = max(passed, min(checks, passed + bearable))
    return (FATIGUE_CHECKS[checks] - 1) * MP if checks < len(FATIGUE_CHECKS) else MOST


def tired_cost(found: Reach, site: str, spent: int) -> int:
    """Return the likely cost of reaching a site. Each fatigue check on the way may add a point a hex (5.4.2)."""
    cost, marks = found.cost[site], [mark * MP - spent for mark in FATIGUE_CHECKS if mark * MP > spent]
    extra = 0
    for each in found.path(site)[:-1] if marks and cost > marks[0] else ():
        extra += MP * sum(found.cost[each] + extra >= mark for mark in marks)
    return cost + extra


def has_supply(view: State, unit: Unit, site: str) -> bool:
    """Tell whether a Soviet unit would have supply there once its headquarters follows, or it is the last turn."""
    counter = view.counter(unit)
    if counter.alliance != "pact" or not counter.line or site == unit.at or turns_left(view) == 1:
        return True
    supply, grid = Supply.of(view, unit), view.grid
    depots = view.cached(("depots", counter.nation), lambda: _depots(view, supply))
    near = [depot for depot in depots if grid.distance(depot, site) <= 2 * _SUPPLY_REACH]
    near.sort(key=lambda depot: (grid.distance(depot, site), depot))
    # No path enters an enemy zone, until the unit stands in it.
    ends = [end for end in view.geo.edges(site) if end not in supply.blocked] if site in supply.blocked else [site]
    return any(end in supply.paths.within(depot, _SUPPLY_REACH) for depot in near[:3] for end in ends)


def _depots(view: State, supply: Supply) -> set[str]:
    working = (
        each for each in supply.suppliers if not view.counter(each).base and supply.of_unit(each).status != "none"
    )
    return {site for site in (*supply.sources, *(each.at for each in working)) if site in view.grid}


def open_part(view: State, unit: Unit, route: list[str]) -> list[str]:
    """Return a route as far as it can be followed without a fight."""
    field = Battlefield.of(view, unit)

    def is_open(site: str) -> bool:
        barred = site in field.enemies or is_garrisoned_against(view, site, unit.side)
        return not (barred or field.is_exposed(site, [unit]))

    return [*route[:1], *takewhile(is_open, route[1:])]


def march(
    view: State, unit: Unit, route: list[str], most: int = BASIC, suits: Callable[[str], bool] | None = None
) -> OilCommand | None:
    """Move as far along a route as `most` points in all go, in the quicker mode, to a hex that `suits`."""
    hexes, edges = open_part(view, unit, route), view.geo.edges
    if len(hexes) < 2 or view.efforts[unit.name].halted:
        return None
    steps = [edges(here)[there].costs for here, there in pairwise(hexes)]
    costs: dict[Way, int] = {"tactical": sum(step[0] for step in steps), "road": sum(step[1] for step in steps)}
    changes: dict[Way, int] = {
        "tactical": _CHANGE * (unit.mode == "road"),
        "road": _CHANGE * (1 + (unit.mode != "road")),
    }
    ways: list[Way] = ["road"] if view.kind(unit) in ALWAYS_ROAD_MODE else list(costs)
    for way in sorted(ways, key=lambda way: costs[way] + changes[way]):
        needed = costs[way] + unit.fatigue * MP * len(steps) + _SLACK
        if order := first_legal(view, unit.side, islice(_moves(view, unit, hexes, way, most, needed, suits), 3)):
            return order
    return None


def _moves(
    view: State, unit: Unit, hexes: list[str], way: Way, most: int, needed: int, suits: Callable[[str], bool] | None
) -> Iterator[Move]:
    """Yield the moves to the hexes of a route, and to those beside its end, the farthest first."""
    names = with_escorts(view, unit)
    start = departure(view, unit, names, way)
    if start is None or start.stack.why_pinned():
        return
    stack, fights = start.stack, view.counter(unit).line
    spent = stack.effort.spent + start.change
    left = min(start.budget, most - spent)
    if left <= 0:
        return
    found = stack.reach(min(left, needed))
    beside = [site for site in view.geo.edges(hexes[-1]) if site not in hexes and len(hexes) > 4]
    sites = [hexes[-1], *sorted(beside, key=lambda site: found.cost.get(site, 0)), *hexes[-2:0:-1]]
    for site in sites:
        if site not in found.cost or stack.must_attack_in(site) or site in view.fallout:
            continue
        deploy = way == "road" and fights and enemy_range(view, unit.side, site) <= ALARM
        cost = tired_cost(found, site, spent) + _CHANGE * deploy
        fits = not deploy or has_room(view, site, stack.units, "tactical", there=stack.field.friends.get(site, []))
        in_range = stack.effort.hexes + len(found.path(site)) <= stack.most_hexes
        if cost > left or not (fits and in_range) or (suits and not suits(site)):
            continue
        if has_supply(view, unit, site):
            yield Move(names, site, by=way, deploy=deploy, anyway=spent + cost > BASIC)
