"""Moves what follows the troops: guns and other support, headquarters, and supply heads."""

from itertools import islice

from games.sacred_oil.geography import MP
from games.sacred_oil.rules.land.modes import with_support
from games.sacred_oil.rules.land.movement import Move, destinations
from games.sacred_oil.rules.land.movement_points import BASIC
from games.sacred_oil.rules.land.supply import PACT_REACH, Supply
from games.sacred_oil.rules.land.zones import Battlefield
from games.sacred_oil.rules.theatre.victory import south_edge
from games.sacred_oil.staff.advice import Advice, advised, first_legal
from games.sacred_oil.staff.marches import ESCORTS, departure, march, stamina
from games.sacred_oil.staff.objectives import (
    enemy_range,
    nearest,
    objectives_of,
    open_edge,
    road_distance,
    to_take,
    troops,
    turns_left,
)
from games.sacred_oil.staff.routes import enemy_tolls, quickest
from games.sacred_oil.state import State, Unit

_SAFE_RANGE, _TRAILING, _MOST_SERVED = 3, 6, 8


def _charges(view: State, unit: Unit) -> list[Unit]:
    """Return the combat units that a support unit follows: its formation's, or else its nation's."""
    counter = view.counter(unit)
    kin = [u for u in troops(view, unit.side) if view.nation(u) == counter.nation]
    return [u for u in kin if view.counter(u).row.formation == counter.row.formation != ""] or kin


def _is_safe(view: State, unit: Unit, site: str, hexes: int = _SAFE_RANGE) -> bool:
    return bool(Battlefield.of(view, unit).holders(site, [unit])) or enemy_range(view, unit.side, site) > hexes


def follow(view: State, unit: Unit) -> Advice | None:
    """Bring support up to the nearest troops, or behind them."""
    counter, grid, field = view.counter(unit), view.grid, Battlefield.of(view, unit)
    charges = _charges(view, unit)
    if counter.kind == "headquarters" and counter.alliance == "pact":
        return _move_headquarters(view, unit, charges) if charges else None
    if not charges or field.holders(unit.at, [unit]):
        return None
    leader = min(charges, key=lambda each: grid.distance(each.at, unit.at))
    goal = nearest(view, leader.at, list(objectives_of(view)))
    trails = counter.kind not in ESCORTS and _is_safe(view, unit, unit.at)
    if goal is None or (trails and grid.distance(leader.at, unit.at) <= _TRAILING):
        return None
    route = quickest(view, counter.nation, [unit.at], goal, enemy_tolls(view, unit), leader.at).hexes
    order = march(view, unit, route[: -_SAFE_RANGE if trails else None], suits=lambda site: _is_safe(view, unit, site))
    return advised("Bring up support", order)


def _front(view: State, unit: Unit, charges: list[Unit]) -> tuple[str, int] | None:
    """Return the objective that a depot should serve, and how far from that the leading troops are."""
    goal = nearest(view, unit.at, to_take(view, unit.side, view.nation(unit)) or list(objectives_of(view)))
    return (goal, sorted(road_distance(view, each.at, goal) for each in charges)[:2][-1]) if goal else None


def _move_headquarters(view: State, unit: Unit, charges: list[Unit]) -> Advice | None:
    """Keep a Soviet headquarters in its own supply, where it reaches the south edge or else most of its troops."""
    supply, start = Supply.of(view, unit), departure(view, unit, [unit.name], "road")
    edge = open_edge(view)
    if start is None or start.stack.why_pinned() or (turns_left(view) == 1 and not edge):
        return None
    heads = [u.at for u in supply.suppliers if view.kind(u) == "supply-head" and supply.of_unit(u).status != "none"]
    depots = [site for site in (*heads, *supply.sources) if site in view.grid]
    depots = [site for site in depots if view.grid.distance(site, unit.at) < 45]
    fed = {site for depot in depots for site in supply.paths.within(depot, PACT_REACH)}
    rim = [site for site in south_edge(view) if site not in supply.blocked] if edge else []
    rim = [site for site in rim if any(view.grid.distance(site, each.at) <= 2 * PACT_REACH for each in charges)]
    links = sorted({site for each in rim for site in supply.paths.within(each, PACT_REACH) if site in fed})
    if links:
        costs = start.stack.reach(min(start.budget, stamina(view, unit, 1) - start.change)).cost
        links = sorted((site for site in links if site in costs), key=lambda site: not _is_safe(view, unit, site))
        good = (site for site in links if _is_fed(supply, site, depots))
        moves = (Move([unit.name], site, by="road", anyway=costs[site] + start.change > BASIC) for site in good)
        if order := first_legal(view, unit.side, islice(moves, 3)):
            return Advice("Open supply to the south edge", order)
    front = _front(view, unit, charges)
    if front is None or turns_left(view) == 1:
        return None
    costs = start.stack.reach(min(start.budget, BASIC - start.change)).cost
    # A headquarters serves any Soviet unit, but its own and those that are cut off count for most.
    kin = [each for each in troops(view, unit.side) if view.nation(each) == view.nation(unit)]
    near = sorted(kin, key=lambda each: view.grid.distance(each.at, unit.at))[:_MOST_SERVED]
    served: dict[str, float] = {}
    for each in near:
        want = 1 if each in charges or supply.of_unit(each).status == "none" else 0.5
        for site, cost in supply.paths.within(each.at, PACT_REACH).items():
            served[site] = served.get(site, 0) + want * (1 - cost / (4 * PACT_REACH * MP))
    sites = [site for site in costs if site in fed and site not in start.stack.field.zones]
    sites.sort(key=lambda site: (-served.get(site, 0), road_distance(view, site, front[0])))
    best = next((site for site in sites if _is_safe(view, unit, site) and _is_fed(supply, site, depots)), unit.at)
    moves = (Move([unit.name], best, by="road", anyway=insists) for insists in (False, True))
    return advised("Keep the troops in supply", first_legal(view, unit.side, moves) if best != unit.at else None)


def _is_fed(supply: Supply, site: str, depots: list[str]) -> bool:
    return not supply.paths.within(site, PACT_REACH).keys().isdisjoint(depots)


def move_supply_head(view: State, unit: Unit) -> Advice | None:
    """Have railroad regiments bring the supply head forward along the roads, well behind the troops."""
    names, charges = with_support(view, unit), _charges(view, unit)
    front = _front(view, unit, charges) if charges else None
    if front is None or not any(view.pack.ground[name].kind == "supply-head" for name in names):
        return None
    edge, costs = next(iter(open_edge(view)), None), destinations(view, unit.side, names, None)
    route = quickest(view, view.nation(unit), [unit.at], edge or front[0], enemy_tolls(view, unit)).hexes
    sites = [site for site in route[:0:-1] if site in costs and view.geo.has(site, "road")]
    if edge:
        # Every hex counts for the south edge, so it keeps only out of the enemy's way.
        sites = [site for site in sites if _is_safe(view, unit, site, 1)]
    else:
        sites = [
            site for site in sites if road_distance(view, site, front[0]) >= front[1] and _is_safe(view, unit, site)
        ]
    moves = (Move(names, site) for site in sites)
    return advised("Bring the supply head forward", first_legal(view, unit.side, islice(moves, 3)))
