"""Chooses a post for each defending unit: a garrison, a roadblock, or an objective to win back."""

import math
from collections.abc import Iterator
from heapq import nlargest
from typing import NamedTuple

from games.kit.sides import other
from games.sacred_oil.components import LEADERS
from games.sacred_oil.geography import BARRED, MP
from games.sacred_oil.rules.land.attacks import Disengage
from games.sacred_oil.rules.land.modes import ChangeMode
from games.sacred_oil.rules.land.movement_points import BASIC
from games.sacred_oil.rules.land.reactions import Reserve
from games.sacred_oil.rules.land.stacking import has_room
from games.sacred_oil.rules.land.zones import Battlefield
from games.sacred_oil.rules.theatre.politics import closed_to
from games.sacred_oil.staff.advice import Advice, advised, first_legal, place_name
from games.sacred_oil.staff.assaults import strike_nearby
from games.sacred_oil.staff.marches import ALARM, march, with_escorts
from games.sacred_oil.staff.objectives import (
    defence_of,
    enemy_range,
    objectives_of,
    open_edge,
    road_distance,
    strength,
    to_hold,
    to_take,
    troops,
    turns_left,
)
from games.sacred_oil.staff.offence import advance
from games.sacred_oil.staff.plans import Plan
from games.sacred_oil.staff.routes import Route, enemy_tolls, quickest, tolls_of
from games.sacred_oil.state import State, Unit

_MOST_STUDIED = 4
_STAYING = 1.25
"""How much better another post must be than the one that a unit holds."""
_DIVISION = 15
"""The strength of the attacker that a roadblock expects."""
_FARTHEST_BLOCK, _BLOCKS_A_ROAD = 24, 2


class Post(NamedTuple):
    worth: float
    site: str
    objective: str


def posts_for(view: State, unit: Unit, plan: Plan, *, anywhere: bool = False) -> list[Post]:
    """Return the places where a unit could be of use with the others where they are now, the best first."""
    field, side, nation = Battlefield.of(view, unit), unit.side, view.nation(unit)
    values, closed = objectives_of(view) | open_edge(view), closed_to(view, nation)
    foes = {each.at for each in troops(view, other(side))}
    heads = [head.at for head in view.units_of(other(side), "supply-head")]
    party = with_escorts(view, unit) if unit.name in view.efforts else [unit.name]
    others = {site: [each for each in stack if each.name not in party] for site, stack in field.friends.items()}

    def journey(site: str, objective: str) -> float:
        """Return the share of a post's worth that is left after getting there."""
        hexes = view.grid.distance(unit.at, site)
        cost = max(
            hexes * MP * 2 // 3, abs(road_distance(view, unit.at, objective) - road_distance(view, site, objective))
        )
        return _STAYING if not hexes else 1 if anywhere else 1 / (1 + (cost / BASIC) ** 2)

    def rough_worth(site: str) -> float:
        threat = min((road_distance(view, each, site) for each in foes), default=BARRED)
        return values[site] * _urgency(view, threat) * journey(site, site) + BARRED * (site == unit.at)

    held = [site for site in (*to_hold(view, side), *open_edge(view)) if view.geo.nation.get(site) not in closed]
    held = [site for site in held if road_distance(view, unit.at, site) < BARRED]
    tolls, posts = tolls_of(view, others, _DIVISION), []
    for site in sorted(held, key=rough_worth, reverse=True)[:_MOST_STUDIED]:
        threat = min((road_distance(view, each, site) for each in foes), default=BARRED)
        # It is supply that must reach the south edge, not troops.
        route = quickest(
            view, LEADERS[other(side)], foes if site in objectives_of(view) else heads or foes, site, tolls
        )
        threat = route.cost if route.hexes and site in objectives_of(view) else threat
        stake = values[site] * plan.weight(site) * _urgency(view, threat)
        guards = defence_of(view, others.get(site, []))
        stake *= math.exp(-guards / (3 + values[site] / 4))
        if site in objectives_of(view) and _fits(view, unit, site, others):
            posts.append(Post(stake * journey(site, site), site, site))
        covers = ((block, (1 + view.geo.ground(block).defence) / 5) for block in _roadblocks(view, unit, route, others))
        blocks = [Post(stake * cover * plan.forward / 140 * journey(each, site), each, site) for each, cover in covers]
        posts += nlargest(_BLOCKS_A_ROAD, blocks)
    for site in to_take(view, side, nation) if view.counter(unit).has_zone and not anywhere else ():
        odds = strength(view, unit, attacking=True) / (0.5 + defence_of(view, field.enemies.get(site, [])))
        if odds >= 1.5 and road_distance(view, unit.at, site) < BARRED:
            posts.append(Post(values[site] * plan.weight(site) * min(1, odds / 4) * journey(site, site), site, site))
    return sorted((post for post in posts if post.worth > 0), key=lambda post: -post.worth)


def _urgency(view: State, distance: int) -> float:
    """Rate a threat from 1, for an enemy at the gates, towards 0 for one that needs the rest of the match to come."""
    return 1 / (1 + (distance / BASIC / min(turns_left(view), 3) * 1.5) ** 2)


def _fits(view: State, unit: Unit, site: str, others: dict[str, list[Unit]]) -> bool:
    """Tell whether a unit has room in a hex, and would count there. Militia fights only by itself."""
    there = others.get(site, [])
    if not view.counter(unit).combat:
        return not any(view.counter(each).combat or view.kind(each) == "militia" for each in there)
    return not there or has_room(view, site, [unit], "tactical", there=there)


def _roadblocks(view: State, unit: Unit, route: Route, others: dict[str, list[Unit]]) -> Iterator[str]:
    field = Battlefield.of(view, unit)
    for site in route.hexes[1:-1][-_FARTHEST_BLOCK:]:
        is_free = site == unit.at or not (site in field.enemies or site in field.zones)
        if is_free and site not in objectives_of(view) and _fits(view, unit, site, others):
            yield site


def defend(view: State, unit: Unit, plan: Plan) -> Advice | None:
    """Win back an objective, strike a weak enemy, go to the best post, or dig in."""
    effort, field = view.efforts[unit.name], Battlefield.of(view, unit)
    if effort.halted or (effort.begun and not view.counter(unit).combat):
        return None
    posts = posts_for(view, unit, plan)[:4]
    lost = to_take(view, unit.side, view.nation(unit))
    if posts and posts[0].site in lost and (advice := advance(view, unit, posts[0].site, plan)):
        return Advice(f"Retake {place_name(view, posts[0].site)}", advice.order)
    guards = unit.at in objectives_of(view) and not field.holders(unit.at, [unit])
    is_free = view.counter(unit).line and unit.mode != "hedgehog" and not guards
    if is_free and (order := strike_nearby(view, unit, plan.counter)):
        return Advice("Counterattack", order)
    for post in posts if not effort.hexes else ():
        if post.site == unit.at:
            break
        if post.site not in lost and (advice := _go_to(view, unit, post, posts)):
            return advice
    return _settle(view, unit)


def _go_to(view: State, unit: Unit, post: Post, posts: list[Post]) -> Advice | None:
    field, nation = Battlefield.of(view, unit), view.nation(unit)
    name = place_name(view, post.objective) if post.objective in objectives_of(view) else "the south edge"
    purpose = f"Hold {name}" if post.site == post.objective else f"Block the road to {name}"
    route = quickest(view, nation, [unit.at], post.objective, enemy_tolls(view, unit), post.site)
    # A roadblock is of use only where it is meant to be, and by next turn the danger will lie elsewhere.
    suits = None if post.site == post.objective else post.site.__eq__
    if (not suits or route.cost < BASIC) and (move := march(view, unit, route.hexes, suits=suits)):
        return Advice(purpose, move)
    is_idle = all(each.site != unit.at for each in posts) and unit.at not in objectives_of(view)
    pinning = sum(strength(view, each, attacking=True) for each in field.exerting(unit.at))
    can_slip = view.counter(unit).line and 0 < pinning < 4 * strength(view, unit, attacking=False)
    if is_idle and can_slip and not (view.efforts[unit.name].begun or field.holders(unit.at, [unit])):
        return advised(purpose, first_legal(view, unit.side, [Disengage(with_escorts(view, unit))]))
    return None


def _settle(view: State, unit: Unit) -> Advice | None:
    """Dig in on an objective, leave Road Mode near the enemy, or stand by as a corps reserve (9.18)."""
    counter, threat, side = view.counter(unit), enemy_range(view, unit.side, unit.at), unit.side
    if not counter.line or threat > ALARM or unit.mode == "hedgehog":
        return None
    rested = view.efforts[unit.name].spent <= BASIC // 2
    # A hedgehog has no zone of control, but neither has a unit in a city (6.1).
    if unit.at in objectives_of(view) and rested and (unit.at in view.geo.cities or counter.division):
        purpose = f"Hold {place_name(view, unit.at)}"
        return advised(purpose, first_legal(view, side, [ChangeMode([unit.name], "hedgehog")]))
    if unit.mode == "road":
        return advised("Leave the road", first_legal(view, side, [ChangeMode([unit.name], "tactical")]))
    behind = unit.at not in objectives_of(view) and not view.geo.ground(unit.at).defence
    if counter.alliance == "nato" and behind and rested and not unit.reserve_of:
        return advised("Keep a reserve", first_legal(view, side, [Reserve(unit.name)]))
    return None
