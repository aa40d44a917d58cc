"""Chooses the staff's ground orders. Units act in a fixed order, the foremost first, so it remembers nothing."""

from msgspec.structs import replace

from games.kit.errors import is_allowed
from games.kit.sides import Side
from games.sacred_oil.geography import BARRED
from games.sacred_oil.rules.arrivals import Deploying, Place
from games.sacred_oil.rules.land import stores
from games.sacred_oil.rules.land.formations import Replace
from games.sacred_oil.rules.land.modes import Refill, Rest
from games.sacred_oil.rules.land.movement import Move, destinations
from games.sacred_oil.rules.theatre.politics import may_act
from games.sacred_oil.staff import rear, siege
from games.sacred_oil.staff.advice import Advice, advised, first_legal
from games.sacred_oil.staff.assaults import strike_nearby
from games.sacred_oil.staff.defence import defend, posts_for
from games.sacred_oil.staff.marches import ESCORTS, with_escorts
from games.sacred_oil.staff.objectives import (
    attacker,
    enemy_range,
    is_ahead,
    objectives_of,
    road_distance,
    to_take,
    turns_left,
)
from games.sacred_oil.staff.offence import advance, goals_of, must_guard
from games.sacred_oil.staff.plans import Plan
from games.sacred_oil.state import State, Unit

_FOLLOWERS = (*ESCORTS, "division-base", "missile", "headquarters")
_WORTH_WAITING = 2
"""With more turns left than this, a unit that can do nothing waits for help or for its supply."""
_RANKS = {"railroad": 2, "headquarters": 3}


def deployment(view: State, question: Deploying, plan: Plan) -> list[Place]:
    """Put each free defender on its best post, the militia last (22). Guns and headquarters stay where they are."""
    placed: list[Place] = []
    free = [unit for unit in view.present(list(question.actors(view))) if unit.at in view.grid]
    free = [unit for unit in free if view.counter(unit).line or view.kind(unit) == "militia"]
    then = view
    for unit in sorted(free, key=lambda unit: not view.counter(unit).line) if question.side != attacker(view) else ():
        sites = (post.site for post in posts_for(then, unit, plan, anywhere=True))
        site = next(
            (site for site in sites if is_allowed(question.check, view, Place(unit.name, site), placed)), unit.at
        )
        if site != unit.at and not (unit.at in objectives_of(view) and view.counter(unit).line):
            placed.append(Place(unit.name, site))
            then = then.supposing(units=then.units | {unit.name: replace(unit, at=site)})
    return placed


def preparation(view: State, side: Side, plan: Plan) -> Advice | None:
    """Choose entries, and give replacements to a unit that is nearly spent, unless this is the last turn."""
    if (site := siege.besieged(view, side, plan)) and (advice := siege.entry(view, side, site)):
        return advice
    if view.moving or turns_left(view) == 1 or not any(view.factions[side].replacements.values()):
        return None
    worn = [u for u in view.units_of(side) if u.losses >= 2 - (side != attacker(view)) or view.counter(u).base]
    return advised("Replace losses", first_legal(view, side, (Replace(unit.name) for unit in worn)))


def _turn_order(view: State, besieged: str | None) -> list[str]:
    """Order combat units, then their followers, the supply heads, and the headquarters that trace to those."""
    distances = [view.geo.distances_to(goal) for goal in objectives_of(view)]

    def place(name: str) -> tuple[int, tuple[int, ...], int, str]:
        counter, origin = view.pack.ground[name], view.efforts[name].origin
        rank = 0 if counter.line else _RANKS.get(counter.kind, 1)
        turn = siege.place_in_turn(view, name, besieged) if besieged and counter.line else ()
        return rank, turn, min([each.get(origin, BARRED) for each in distances], default=0), name

    return sorted((name for name in view.efforts if view.units[name].at not in view.ships), key=place)


def next_order(view: State, side: Side, plan: Plan) -> Advice | None:
    if side == "b" and turns_left(view) == 1 and is_ahead(view, side) and not view.sheet.ports_denied:
        return None
    names = _turn_order(view, siege.besieged(view, side, plan))
    start = names.index(view.movers[0]) if view.movers and view.movers[0] in names else 0
    for name in names[start:]:
        unit, effort = view.units[name], view.efforts[name]
        waits = effort.finished or effort.replaced or name in view.movers[1:] or unit.equipment_only
        if not waits and may_act(view, view.nation(unit)) and (advice := _order_for(view, unit, plan)):
            return advice
    return None


def _order_for(view: State, unit: Unit, plan: Plan) -> Advice | None:
    counter, effort = view.counter(unit), view.efforts[unit.name]
    if unit.at not in view.grid:
        return None if effort.begun else _enter_map(view, unit)
    # Nothing follows the last US phase, so there is nothing left to guard against.
    final = unit.side == "b" and turns_left(view) == 1 and not view.sheet.ports_denied
    if counter.line:
        return None if effort.halted else _order_for_troops(view, unit, plan, final=final)
    if effort.begun or final:
        return None
    if counter.kind == "militia":
        return defend(view, unit, plan)
    if counter.kind == "railroad":
        return rear.move_supply_head(view, unit)
    return rear.follow(view, unit) if counter.kind in _FOLLOWERS else None


def _order_for_troops(view: State, unit: Unit, plan: Plan, *, final: bool) -> Advice | None:
    """Defend or, on the attack, go for the unit's best objective. One that can do nothing there tries the next."""
    if (site := siege.besieged(view, unit.side, plan)) and siege.takes_part(view, unit, site):
        return siege.besiege(view, unit, site)
    # A defender that would lose by standing still has to attack.
    attacks = final or unit.side == attacker(view) or not is_ahead(view, unit.side)
    goals = goals_of(view, unit, plan) if attacks else []
    if not goals:
        return _recover(view, unit, None) or defend(view, unit, plan)
    if not final and must_guard(view, unit):
        return None
    if advice := _recover(view, unit, goals[0]) or advance(view, unit, goals[0], plan):
        return advice
    if order := None if final else strike_nearby(view, unit, plan.counter):
        return Advice("Beat what is close by", order)
    is_stuck = goals[1:] and not view.efforts[unit.name].hexes and turns_left(view) <= _WORTH_WAITING
    return advance(view, unit, goals[1], plan) if is_stuck else None


def _enter_map(view: State, unit: Unit) -> Advice | None:
    """Move a unit off the map as far towards an entry hex as the links allow."""
    goals = to_take(view, unit.side, view.nation(unit)) or list(objectives_of(view))
    ways = destinations(view, unit.side, [unit.name], "road")
    entries = [site for site in view.geo.entries if view.geo.is_land(site)]

    def remoteness(site: str) -> int:
        if site in view.grid:
            return min((road_distance(view, site, goal) for goal in goals), default=0)
        return 2 * BARRED + min((view.geo.apart(site, entry) for entry in entries), default=0)

    best = min(ways, key=remoteness, default=unit.at)
    moves = [Move([unit.name], best, by="road")] if remoteness(best) < remoteness(unit.at) else []
    return advised("Come up to the front", first_legal(view, unit.side, moves))


def _recover(view: State, unit: Unit, goal: str | None) -> Advice | None:
    """Rest a unit that has far to go or nothing to do, and refill one that is running dry."""
    effort = view.efforts[unit.name]
    if unit.fatigue and effort.spent == effort.idle:
        hexes = view.grid.distance(unit.at, goal) if goal else enemy_range(view, unit.side, unit.at)
        tired = (not effort.spent and (unit.fatigue > 1 or hexes > 4 or not goal)) or (
            hexes > 10 and turns_left(view) > 2
        )
        if tired and (order := first_legal(view, unit.side, [Rest(with_escorts(view, unit))])):
            return Advice("Rest", order)
    low = stores.fuel_left(view, unit) <= 1 or stores.ammo_left(view, unit) <= 1
    if stores.is_detailed(view) and low and not effort.spent and view.counter(unit).alliance == "pact":
        return advised("Refill", first_legal(view, unit.side, [Refill(unit.name)]))
    return None
