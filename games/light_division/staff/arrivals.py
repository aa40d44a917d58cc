"""Chooses where units enter the map: the garrison's set-up, the drop zones and the beaches."""

import math

from msgspec.structs import replace

from games.kit.errors import is_allowed
from games.light_division.rules import landings
from games.light_division.rules.deployment import Place, ready_deployment
from games.light_division.rules.landings import Drop, Land
from games.light_division.rules.strength import combat_odds
from games.light_division.rules.support import full_support
from games.light_division.staff.objectives import Objectives
from games.light_division.staff.plans import Plan
from games.light_division.staff.survey import ON_FOOT
from games.light_division.state import State
from games.light_division.terrain import POINT

_SAFE_BEACH_COLUMN = 8
_NEAR = 4


def set_up(view: State, plan: Plan) -> list[Place]:
    """Put the strongest unit on the best victory hex, and the rest in their ready places or around the plan's focus."""
    orders, hexes, distance = ready_deployment(view), view.pack.victory_hexes, view.pack.grid.distance
    if not hexes:
        return orders
    best = max(hexes, key=lambda hex: hexes[hex].points)
    ranked = sorted(orders, key=lambda order: -view.counter(order.units[0]).combat)
    if plan.focus in hexes:
        near = sorted(hexes, key=lambda hex: (hex != best, -hexes[hex].points / (4 + distance(hex, plan.focus))))
        return [Place(order.units, hex) for order, hex in zip(ranked, near, strict=False)]
    swapped = {ranked[0].hex: best, best: ranked[0].hex}
    return [Place(order.units, swapped.get(order.hex, order.hex)) for order in orders]


def _steps_to_go(objectives: Objectives, goal: str, hex: str) -> float:
    """Estimate the movement points from a hex to where a unit can start on a zone's task."""
    survey, pack = objectives.survey, objectives.pack
    prey = survey.enemies_in[goal]
    away = min((pack.grid.distance(hex, enemy) - 1 for enemy in prey), default=0)
    if not prey or away > 1:
        return max(pack.costs_to_zones(ON_FOOT)[goal].get(hex, 999) / POINT, away)
    steps = pack.map.steps(ON_FOOT)[hex] | {hex: 0}
    return min(
        (
            cost / POINT + 3 * pack.map.river(origin, enemy) + (len(survey.enemies_next_to(origin)) - 1) / 2
            for enemy in prey
            for origin, cost in steps.items()
            if pack.grid.distance(origin, enemy) == 1
        ),
        default=_NEAR,
    )


def _merit(objectives: Objectives, name: str, goal: str, hex: str) -> float:
    """Rate arriving in a hex for a zone's task. A unit that has just arrived moves one point at a time (15.65)."""
    survey, steps = objectives.survey, _steps_to_go(objectives, goal, hex)
    wait = 0 if steps <= (2 if objectives.tasks[goal] == "clear" else 3) else 1 + (steps - 3) // 8
    if wait >= survey.cycles_left:
        return 0
    return objectives.need(name, goal) * math.pow(survey.plan.discount, wait) * math.pow(0.95, steps)


def next_drop(objectives: Objectives) -> tuple[str, Drop] | None:
    """Choose the next drop: battalions first, then Rangers, and the guns last, behind the infantry."""
    survey, view, grid = objectives.survey, objectives.view, objectives.pack.grid
    ready = sorted(Drop.ready(view), key=lambda name: (survey.is_rear(name), -view.counter(name).combat))
    zones = set(landings.drop_zones(view, ready[:1])) if ready else set()
    if not zones or not objectives.tasks:
        return None
    name = ready[0]
    if survey.is_rear(name) and not survey.is_last_cycle:
        return "Drop the guns in range of the fighting", Drop([name], _gun_position(objectives, name, zones))
    best = 0.0, "", ""
    for goal in sorted(objectives.tasks, key=lambda goal: -objectives.need(name, goal)):
        if objectives.need(name, goal) > best[0]:
            for hex in zones.intersection(grid.within(goal, _NEAR)):
                merit = _merit(objectives, name, goal, hex) * (0.9 if hex in survey.stacks else 1)
                best = max(best, (merit - grid.distance(hex, goal) / 1000, goal, hex))
    return (f"Drop for {survey.place_name(best[1])}", Drop([name], best[2])) if best[1] else None


def _gun_position(objectives: Objectives, name: str, zones: set[str]) -> str:
    """Choose a drop zone that is in range of as many battles as it can be, and out of the enemy's reach."""
    survey, grid, reach = objectives.survey, objectives.pack.grid, objectives.view.counter(name).range
    battles = [each.goal for each in objectives.missions.values() if each.task == "clear"] or list(objectives.tasks)
    cover: dict[str, float] = {}
    for goal in battles:
        for hex in zones.intersection(grid.within(goal, reach)):
            cover[hex] = cover.get(hex, 0) + survey.points[goal] - grid.distance(hex, goal) / 100
    ranked = sorted(cover or zones, key=lambda hex: (-cover.get(hex, 0), hex))
    return next((hex for hex in ranked if survey.distance_to_enemy(hex) > 2), ranked[0])


def next_landing(objectives: Objectives) -> tuple[str, Land] | None:
    """Choose the beach nearest the best objective, and a defended one only at long odds."""
    view = objectives.view
    names = Land.ready(view)[:1]
    if not names:
        return None
    names += landings.afloat(view, "tank")[:1]
    choices = []
    for beach in view.pack.map.landing_hexes:
        order = Land(names, beach)
        if not is_allowed(order.verify, view):
            continue
        if battle := landings.battle_for(view, order):
            support = full_support(view, battle, view.cycle.actions - 1)
            if combat_odds(view, replace(battle, support=support)).column < _SAFE_BEACH_COLUMN:
                continue
            order = Land(names, beach, support, as_able=bool(support))
        merits = sorted((_merit(objectives, names[0], goal, beach), goal) for goal in objectives.tasks)
        if merits:
            choices.append((merits[-1][0] + sum(merit for merit, _ in merits[-3:-1]) / 3, merits[-1][1], order))
    if not choices:
        return None
    _, goal, order = max(choices, key=lambda choice: choice[0])
    return f"Land for {objectives.survey.place_name(goal)}", order
