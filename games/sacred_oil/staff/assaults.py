"""Weighs a unit's possible assaults, and picks the one most worth making."""

from collections.abc import Iterator, Sequence
from itertools import islice

from games.kit.errors import is_allowed
from games.kit.paths import Reach
from games.kit.sides import other
from games.sacred_oil.geography import MP
from games.sacred_oil.rules.air import close_support
from games.sacred_oil.rules.air.squadrons import value_of
from games.sacred_oil.rules.commands import OilCommand
from games.sacred_oil.rules.land import stores
from games.sacred_oil.rules.land.attacks import Attack, can_strike_from, require_target
from games.sacred_oil.rules.land.combat import declare, sites_attacked
from games.sacred_oil.rules.land.contact import Assault, require_kind
from games.sacred_oil.rules.land.movement import Departure, is_tiring_detour
from games.sacred_oil.rules.land.movement_points import fatigue_checks
from games.sacred_oil.rules.land.moving_stack import MovingStack
from games.sacred_oil.rules.land.odds import Combat, compute_odds
from games.sacred_oil.rules.land.preparation import can_resist, guns_for, with_guns
from games.sacred_oil.rules.land.results import steps_for_failing
from games.sacred_oil.rules.land.zones import Battlefield
from games.sacred_oil.rules.sea.detection import air_owner
from games.sacred_oil.rules.theatre.chemical import may_use_gas
from games.sacred_oil.staff.advice import first_legal
from games.sacred_oil.staff.marches import departure, has_supply, stamina, tired_cost, with_escorts
from games.sacred_oil.staff.objectives import is_ahead, objectives_of, turns_left
from games.sacred_oil.state import State, Unit

FLIGHTS = 3
"""How many squadrons the staff's standing order brings to a combat."""
_LEAST_CHANCE, _LAST_CHANCE = 20, 10
"""The least chance of a D, in percent, before the last turn and on it."""
_PRIZE = 1.6
"""What beating the holders of an objective is worth, beside any other won fight."""
_GUARDING_A_LEAD = 10
"""How many times more a division's victory points weigh, once the side has enough to win."""
_MOST_TARGETS, _MOST_ORIGINS = 3, 3
_STRIKING_RANGE = 4
_ENEMY_AIR, _SKY = 2, 2
"""The support that a defender with aircraft is expected to get, and what air superiority adds or takes away."""
_KINDS: tuple[Assault, ...] = ("standard", "march", "single-echelon")


def best_assault(
    view: State, unit: Unit, targets: list[str], least: int, farthest: int = 50 * MP, origins: Sequence[str] = ()
) -> OilCommand | None:
    """Return the assault that is worth most, if that is `least` or more, with an approach of at most `farthest`.

    It is made from one of the `origins`, if any are given.
    """
    names, grid = with_escorts(view, unit), view.grid
    most = {site: _most_for(view, unit, site) for site in targets}
    spent = view.efforts[unit.name].spent
    near = [site for site in targets if (grid.distance(unit.at, site) - 1) * MP <= min(farthest, most[site] - spent)]
    start = departure(view, unit, names, "tactical") if near and not view.efforts[unit.name].halted else None
    if start is None or start.stack.why_no_attack:
        return None
    stack = start.stack
    left = min(start.budget, max(most[site] for site in near) - spent - start.change) - stack.assault_cost("standard")
    stays = stack.why_pinned() or all(_is_placed(view, unit.at, site) for site in near)
    found = Reach({unit.at: 0}, {}) if stays else stack.reach(max(0, min(left, farthest)))
    beside = (each for site in near for each in origins or view.geo.edges(site) if each in found.cost)
    costs = {site: tired_cost(found, site, spent + start.change) for site in beside}
    reachable = (site for site in near if not costs.keys().isdisjoint(view.geo.edges(site)))
    rated = [
        (worth, order)
        for site in islice(reachable, _MOST_TARGETS)
        for worth, order in _assaults_on(start, names, site, costs, most[site])
        if worth >= least
    ]
    rated.sort(key=lambda each: -each[0])
    supplied = (with_path(start, found, order) for _, order in rated if has_supply(view, unit, order.origin or unit.at))
    return first_legal(view, unit.side, islice(supplied, 3))


def with_path(start: Departure, found: Reach, order: Attack) -> Attack:
    """Have an assault name its way in, if that is a tiring detour. `anyway` would also waive the other warnings."""
    path = found.path(order.origin) if order.origin else []
    is_meant = path and is_tiring_detour(start.stack, path, start.change + found.cost[path[-1]])
    return order.but(via=path[-2:-1]) if is_meant else order


def strike_nearby(view: State, unit: Unit, least: int) -> OilCommand | None:
    """Return an assault on any enemy close by that is worth at least so much."""
    grid = view.grid
    stacks = (site for site in Battlefield.of(view, unit).enemies if site in grid)
    near = sorted((grid.distance(site, unit.at), site) for site in stacks)
    return best_assault(view, unit, [site for hexes, site in near if hexes <= _STRIKING_RANGE], least, 8 * MP)


def _is_placed(view: State, site: str, target: str) -> bool:
    """Tell whether a hex is beside a target, and no other could be better for lying on the same bank."""
    edge = view.geo.edges(site).get(target)
    return edge is not None and not edge.river


def _most_for(view: State, unit: Unit, target: str) -> int:
    """Return the points that a unit may have spent by the end of an assault: more for an objective, or late on."""
    return stamina(view, unit, 3 if turns_left(view) == 1 else 2 if target in objectives_of(view) else 1)


def _assaults_on(
    start: Departure, names: list[str], target: str, costs: dict[str, int], most: int
) -> Iterator[tuple[float, Attack]]:
    stack, view = start.stack, start.stack.state
    if not is_allowed(require_target, stack, target):
        return
    beside = [site for site in view.geo.edges(target) if site in costs and can_strike_from(stack, site, target)]
    placed = stack.start in beside and _is_placed(view, stack.start, target)
    origins = [stack.start] if placed else sorted(beside, key=costs.__getitem__)[:_MOST_ORIGINS]
    kinds = [kind for kind in _KINDS if is_allowed(require_kind, stack, kind)]
    for origin in origins:
        for kind in kinds:
            cost = start.change + costs[origin] + stack.assault_cost(kind)
            if cost > min(stack.left, most - stack.effort.spent) or origin in view.fallout:
                continue
            combat = _foresee(stack, origin, target, kind)
            tiring = len(fatigue_checks(stack.effort, cost))
            if (worth := _worth(view, combat, tiring)) is not None:
                order = Attack(target, names, kind, None if origin == stack.start else origin)
                order.chemicals = "fleeting" if combat.attack.gas != "none" else None
                yield worth - cost / MP / 2, order


def _foresee(stack: MovingStack, origin: str, target: str, kind: Assault) -> Combat:
    """Return a combat with both sides' guns and our aircraft. Unlike a preview it moves nothing, and so is quick."""
    view = stack.state
    combat = declare(view, stack.units, sites_attacked(stack, origin, target, kind), kind)
    ours, theirs = combat.attack, combat.defence
    ours.sites = [origin]
    brought = [
        u.name for u in stack.units if view.kind(u) == "artillery" and stores.ammo_left(view, u) and not u.losses
    ]
    key = (stack.leader.name, kind == "march", *theirs.sites)
    near, hostile = view.cached(("guns", *key), lambda: [guns_for(view, combat, force) for force in (ours, theirs)])
    with_guns(view, ours, list(dict.fromkeys([*brought, *near])))
    with_guns(view, theirs, hostile)
    ours.ammunition = "full" if stores.has_ammunition(view, stack.leader) else "none"
    ours.air = sum(_air_support(view, stack.leader, target)[: 2 if kind == "march" else FLIGHTS]) * 3 // 4
    if view.has_air_force(theirs.side) and can_resist(view, theirs):
        owner = air_owner(view, target)
        theirs.air = _ENEMY_AIR + _SKY * ((owner == theirs.side) - (owner == ours.side))
    # Gassing a town costs victory points (26.2).
    if may_use_gas(view, ours.nation) and view.geo.towns.isdisjoint(theirs.sites) and can_resist(view, theirs):
        ours.gas = "fleeting"
    return combat


def _air_support(view: State, unit: Unit, target: str) -> list[int]:
    """Return the strike values that the staff's standing order is likely to bring to an assault."""

    def find() -> list[int]:
        enemies = view.units_in(target, other(unit.side))
        if not (enemies and view.squadrons):
            return []
        call = close_support.SupportCall(unit.side, target, target, view.nation(enemies[0]), [])
        return [value_of(view, view.squadrons[name], "strike") for name in close_support.best(view, call, FLIGHTS)]

    return view.cached(("air support", target), find)


def _worth(view: State, combat: Combat, tiring: int) -> float | None:
    """Return an assault's gain less its risks, in percent of a won fight, or None if the odds are silly."""
    prize = _PRIZE if any(site in objectives_of(view) for site in combat.defence.sites) else 1
    if not can_resist(view, combat.defence):
        return 100 * prize
    odds, last = compute_odds(view, combat), turns_left(view) == 1
    odds.net += tiring
    chances = odds.chances(view)
    if chances.get("D", 0) < (_LAST_CHANCE if last else _LEAST_CHANCE) or odds.column == "1-2":
        return None
    leader = view.units[combat.attack.units[0]]
    counter = view.counter(leader)
    points = view.sheet.division_lost if counter.division and counter.nation == "SU" else 0
    death = (0.4 if last else 1.2) + points / 6 * (_GUARDING_A_LEAD if is_ahead(view, leader.side) else 1)
    risk = 0.0
    for result in ("C", "A1", "A2"):
        steps = steps_for_failing(view, combat, result)
        fatal = leader.losses + steps >= counter.steps
        risk += chances.get(result, 0) * (death if fatal else steps * (0.05 if last else 0.3 + 0.1 * leader.losses))
    return chances["D"] * prize - risk - 5 * tiring * (not last)
