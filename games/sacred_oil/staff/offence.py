"""Shares the attacker's troops out among the objectives, and takes each unit towards its own."""

from heapq import nsmallest
from operator import itemgetter

from games.kit.sides import Side, other
from games.sacred_oil.geography import BARRED, MP
from games.sacred_oil.rules.land.movement_points import BASIC
from games.sacred_oil.rules.land.zones import Battlefield
from games.sacred_oil.rules.theatre.bases import is_garrisoned_against
from games.sacred_oil.staff.advice import Advice, advised, place_name
from games.sacred_oil.staff.assaults import best_assault
from games.sacred_oil.staff.marches import march, open_part, stamina
from games.sacred_oil.staff.objectives import (
    defence_of,
    is_ahead,
    objectives_of,
    open_edge,
    road_distance,
    strength,
    to_take,
    troops,
    turns_left,
)
from games.sacred_oil.staff.plans import Plan
from games.sacred_oil.staff.routes import enemy_tolls, quickest, tolls_of
from games.sacred_oil.state import State, Unit

_CLOSE = 14 * MP
"""From farther off than this, a unit first tries whether the road brings it up sooner."""
_QUEUE, _JAM = 2 * MP, 8 * MP
"""The toll of a hex that a friend fills, and of one in which he has been stopped."""
_RAIDING_RANGE = 14 * MP
_LONG_WAY_ROUND = 16 * MP
_GOALS_WEIGHED = 3
_WHEN_AHEAD = 30
"""How much more an assault must be worth, once the side has the points to win."""


def goals_of(view: State, unit: Unit, plan: Plan) -> list[str]:
    """Rank the objectives by what a unit adds there, given the units that chose before it, the nearest first."""
    moving = unit.name if view.efforts[unit.name].begun else ""
    goals = view.cached(("goals", plan, moving), lambda: _goals(view, unit.side, plan, moving))[unit.name]
    origin = _set_out_from(view, unit)
    gains = [road_distance(view, origin, goal) - road_distance(view, unit.at, goal) for goal in goals[:2]]
    # A unit that has turned away to its second goal keeps to that.
    return goals[1:] if gains[1:] and gains[0] < 0 < gains[1] else goals


def _goals(view: State, side: Side, plan: Plan, moving: str) -> dict[str, list[str]]:
    values, enemies, turns = dict(objectives_of(view)), view.stacks(other(side)), turns_left(view)
    for edge, bonus in open_edge(view).items() if side == "a" and values else ():
        # Troops that make for the objective nearest the south edge clear the road for supply.
        values[min(values, key=lambda site: road_distance(view, site, edge))] += bonus * 2 // 3
    ways = {
        unit.name: {
            goal: road_distance(view, _set_out_from(view, unit), goal)
            for goal in to_take(view, side, view.nation(unit))
        }
        for unit in troops(view, side)
    }
    guards = {
        goal: defence_of(view, enemies.get(goal, [])) * (1 + view.geo.ground(goal).defence / 4) for goal in values
    }
    wants_all = bool(plan.shun) and side == "a" and _is_edge_doubtful(view)
    weights = {goal: max(plan.weight(goal), wants_all) for goal in values}
    sent, goals = dict.fromkeys(values, 0.0), {}
    for unit in sorted(troops(view, side), key=lambda unit: min(ways[unit.name].values(), default=0)):
        effort, attack = view.efforts.get(unit.name), view.counter(unit).row.attack * (1 - unit.losses / 4)
        is_done = effort is None or (effort.begun and unit.name != moving)
        points, appeals = (turns - 1) * 25 * MP + 40 * MP * (not is_done), {}
        for goal, distance in nsmallest(_GOALS_WEIGHED, ways[unit.name].items(), key=itemgetter(1)):
            need, chance = 8 + 3 * guards[goal], 1 / (1 + (guards[goal] / (attack + 5)) ** 3)
            appeal = values[goal] * weights[goal] * chance / (1 + sent[goal] / need) ** 2
            if distance < BARRED:
                appeals[goal] = appeal * (1 if distance * 1.5 < points else 0.1) / (0.8 + distance / BASIC) ** 3
        goals[unit.name] = sorted(appeals, key=lambda goal: -appeals[goal])
        for goal in goals[unit.name][:1] if points else ():
            sent[goal] += attack / (2 if is_done else 1)
    return goals


def _is_edge_doubtful(view: State) -> bool:
    """Tell whether the south edge is still to be won, and it is the last turn or the supply head's way is barred."""
    heads = view.units_of("a", "supply-head")
    for edge in open_edge(view):
        if turns_left(view) == 1 or not heads:
            return True
        route = quickest(view, view.nation(heads[0]), [heads[0].at], edge, enemy_tolls(view, heads[0]))
        return route.cost > road_distance(view, heads[0].at, edge) + _LONG_WAY_ROUND
    return False


def _set_out_from(view: State, unit: Unit) -> str:
    """Return where a unit began the phase, so that it keeps to one goal, or else the objective that it has reached."""
    effort = view.efforts.get(unit.name)
    return effort.origin if effort and effort.origin in view.grid and unit.at not in objectives_of(view) else unit.at


def must_guard(view: State, unit: Unit) -> bool:
    """Tell whether a unit is all that keeps an objective from an enemy who could come for it."""
    if unit.at not in objectives_of(view) or Battlefield.of(view, unit).holders(unit.at, [unit]):
        return False
    if turns_left(view) == 1 and not is_ahead(view, unit.side):
        return False
    # What is lost before the last turn can still be won back.
    farthest = {1: 3 * _RAIDING_RANGE, 2: _RAIDING_RANGE // 2}.get(turns_left(view), _RAIDING_RANGE // 3)
    raiders = (each for each in troops(view, other(unit.side)) if each.mode != "hedgehog" or turns_left(view) == 1)
    return any(road_distance(view, each.at, unit.at) <= farthest for each in raiders)


def advance(view: State, unit: Unit, goal: str, plan: Plan) -> Advice | None:
    """Assault the goal or what bars the way to it, or else move up."""
    field, last, name = Battlefield.of(view, unit), turns_left(view) == 1, place_name(view, goal)
    tolls = tolls_of(view, field.enemies, strength(view, unit, attacking=True), plan.caution)
    for friend in troops(view, unit.side):
        if friend is not unit and friend.mode != "road" and view.counter(friend).division:
            tolls[friend.at] = tolls.get(friend.at, 0) + (_JAM if friend.at in field.zones else _QUEUE)
    route = quickest(view, view.nation(unit), [unit.at], goal, tolls).hexes
    clear = open_part(view, unit, route)
    ahead = route[len(clear) : len(clear) + 2]
    barring = [site for site in ahead if site in field.enemies or is_garrisoned_against(view, site, unit.side)]
    barring += [each.at for site in (unit.at, *ahead[:1]) for each in field.exerting(site)]
    targets = list(dict.fromkeys([*[goal] * (len(route) - len(clear) <= 3), *barring]))

    least = plan.least + _WHEN_AHEAD if is_ahead(view, unit.side) else min(plan.least, 0) if last else plan.least
    order = best_assault(view, unit, targets, least, _CLOSE) if len(clear) <= _CLOSE // MP else None
    most = stamina(view, unit, 2 if last else 1)
    arrives = view.efforts[unit.name].spent + road_distance(view, unit.at, goal) <= most
    most = most if plan.forced_march or (arrives and (last or clear == route)) else BASIC
    if not order and (move := march(view, unit, route, most)):
        return Advice(f"Advance on {name}", move)
    order = order or best_assault(view, unit, targets, least)
    return advised(f"Take {name}" if getattr(order, "target", "") == goal else f"Clear the way to {name}", order)
