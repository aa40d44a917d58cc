"""Wins back an objective that is too strong for any one unit: rings it, cuts its supply, and then storms it.

Each brigade in the ring shifts the odds by a column (9.8), and a garrison that is attacked while cut off is Out of
Supply a turn later (13.11). But a unit can join the ring only by assaulting (6.1), however poor its odds.
"""

from games.kit.sides import Side, other
from games.sacred_oil.components import LEADERS
from games.sacred_oil.geography import MP
from games.sacred_oil.rules.arrivals import Place
from games.sacred_oil.rules.commands import OilCommand
from games.sacred_oil.rules.land.attacks import Attack, can_strike_from
from games.sacred_oil.rules.land.movement_points import BASIC
from games.sacred_oil.rules.land.zones import Battlefield
from games.sacred_oil.rules.theatre.victory import score
from games.sacred_oil.staff.advice import Advice, advised, first_legal, place_name
from games.sacred_oil.staff.assaults import best_assault, with_path
from games.sacred_oil.staff.marches import departure, march, stamina, tired_cost, with_escorts
from games.sacred_oil.staff.objectives import (
    attacker,
    defence_of,
    is_ahead,
    objectives_of,
    road_distance,
    to_take,
    troops,
    turns_left,
)
from games.sacred_oil.staff.plans import Plan
from games.sacred_oil.staff.routes import enemy_tolls, quickest
from games.sacred_oil.state import State, Unit

_LONGEST = 3
"""How many turns before the end a siege may begin."""
_DAYS_MARCH = 25 * MP
_NEAR = 5
"""Within so many hexes, a unit goes across country to its place in the ring."""
_EARLY, _RIPE = 60, 35
"""The least worth of a storm before the last turn, while the garrison has supply and once it has none."""


def besieged(view: State, side: Side, plan: Plan) -> str | None:
    """Return the objective that a defender who is losing should besiege: the weakest that would turn the match."""
    if not plan.siege or side == attacker(view) or turns_left(view) > _LONGEST or is_ahead(view, side):
        return None
    return view.cached(("besieged", side, plan), lambda: _weakest(view, side, plan))


def _weakest(view: State, side: Side, plan: Plan) -> str | None:
    lacking = abs(sum(score(view).values()) - view.sheet.needed) + (side == "b")
    enemies, values = view.stacks(other(side)), objectives_of(view)
    origins = [view.efforts[unit.name].origin for unit in troops(view, side) if unit.name in view.efforts]
    enough = [site for site in to_take(view, side, LEADERS[side]) if values[site] >= lacking]
    sites = [site for site in enough if sum(_is_in_reach(view, each, site) for each in origins) > 1]

    def hardness(site: str) -> float:
        return defence_of(view, enemies.get(site, [])) * (2 + view.geo.ground(site).defence) / plan.weight(site)

    site = min(sites, key=hardness, default=None)
    return site if site and any(view.counter(unit).division for unit in enemies.get(site, ())) else None


def _is_in_reach(view: State, origin: str, site: str) -> bool:
    return road_distance(view, origin, site) <= turns_left(view) * _DAYS_MARCH


def entry(view: State, side: Side, site: str) -> Advice | None:
    """Bring a reinforcement in at an entry that is nearer to the siege."""
    arrived = view.present(list(view.secrets[side].entered))
    orders = (
        Place(unit.name, each)
        for unit in arrived
        for each in view.secrets[side].entered[unit.name]
        if view.counter(unit).has_zone and road_distance(view, each, site) < road_distance(view, unit.at, site)
    )
    return advised(f"Gather before {place_name(view, site)}", first_legal(view, side, orders))


def takes_part(view: State, unit: Unit, site: str) -> bool:
    """Tell whether a unit can come in time, and is not all that holds another objective against the enemy's turn."""
    origin = view.efforts[unit.name].origin
    is_last = unit.side == "b" and turns_left(view) == 1
    guards = (
        unit.at == origin and origin in objectives_of(view) and not Battlefield.of(view, unit).holders(origin, [unit])
    )
    return view.counter(unit).has_zone and _is_in_reach(view, origin, site) and (is_last or not guards)


def place_in_turn(view: State, name: str, site: str) -> tuple[bool, int]:
    """Return a key by which the ring is closed first, by the weakest, and the strongest then has the first shells."""
    attack, in_ring = view.pack.ground[name].row.attack, view.efforts[name].origin in view.geo.edges(site)
    return in_ring, -attack if in_ring else attack


def besiege(view: State, unit: Unit, site: str) -> Advice | None:
    """Storm the objective if the odds are good, or else take a place in the ring, or else march there."""
    name, last = place_name(view, site), turns_left(view) == 1
    near = view.grid.distance(unit.at, site) <= _NEAR
    if unit.at in view.geo.edges(site):
        return advised(f"Storm {name}", best_assault(view, unit, [site], _least(view, unit, site)))
    if near and (order := _close_in(view, unit, site)):
        return Advice(f"Surround {name}, to cut its supply and better the odds", order)
    route = quickest(view, view.nation(unit), [unit.at], site, enemy_tolls(view, unit)).hexes
    most = stamina(view, unit, 2) if last else BASIC
    return advised(f"Gather before {name}", march(view, unit, route, most))


def _least(view: State, unit: Unit, site: str) -> int:
    """Return the least worth of a storm. Shells are few, so they wait until the garrison starves or time runs out."""
    starving = any(each.out_of_supply for each in view.units_in(site, other(unit.side)))
    return 0 if turns_left(view) == 1 else _RIPE if starving else _EARLY


def _close_in(view: State, unit: Unit, site: str) -> OilCommand | None:
    """Return the assault that takes a unit into the hex of the ring where its zone of control adds most."""
    names = with_escorts(view, unit)
    start = departure(view, unit, names, "tactical")
    if start is None or start.stack.why_no_attack or start.stack.why_pinned():
        return None
    stack, geo = start.stack, view.geo
    spent, field = stack.effort.spent + start.change, stack.field
    left = min(start.budget, stamina(view, unit, 3 if turns_left(view) == 1 else 2) - spent)
    left -= stack.assault_cost("column")
    found = stack.reach(max(0, left))
    ring = [each for each in geo.edges(site) if can_strike_from(stack, each, site)]
    held = [each for each in ring if field.holders(each, stack.units)]
    gaps = set(ring).difference(held, *map(geo.edges, held))
    costs = {each: tired_cost(found, each, spent) for each in ring if each in found.cost}

    def appeal(each: str) -> tuple[bool, bool, int, int]:
        alone = all(enemy.at == site for enemy in field.exerting(each))
        return alone, each not in held, len(gaps.intersection([each, *geo.edges(each)])), -costs[each]

    places = sorted((each for each in costs if costs[each] <= left), key=appeal, reverse=True)
    if places and (order := best_assault(view, unit, [site], _least(view, unit, site), origins=places[:1])):
        return order
    # The shells are kept for the storm, and guns that do not fire cannot be hit (9.13).
    orders = (Attack(site, names, "column", each, unsupported=True) for each in places if each not in held)
    return first_legal(view, unit.side, (with_path(start, found, order) for order in orders))
