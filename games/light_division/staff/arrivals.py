"""Chooses where to drop and where to land."""

from games.kit.errors import is_allowed
from games.light_division.rules import amphibious, parachute
from games.light_division.rules.amphibious import Land
from games.light_division.rules.parachute import Drop
from games.light_division.rules.strength import combat_odds
from games.light_division.staff.attacks import with_support
from games.light_division.staff.objectives import Survey
from games.light_division.terrain import Mobility

_SAFE_BEACH_COLUMN = 6


def next_drop(survey: Survey) -> Drop | None:
    """Choose the next drop: battalions first, then Rangers, and the guns last, behind the infantry."""
    view = survey.view
    names = sorted(parachute.jumpers(view), key=lambda name: (survey.is_rear(name), -survey.power(name)))
    zones = parachute.drop_zones(view, names[:1]) if names else []
    if not zones:
        return None
    if survey.is_rear(names[0]):
        return Drop(names[:1], _gun_position(survey, names[0], zones))
    distance, open_hexes = view.pack.grid.distance, set(zones)

    def walk(goal: str) -> float:
        near = [distance(hex, goal) for hex in view.pack.grid.within(goal, 3) if hex in open_hexes]
        return max(min(near, default=9) - 2, 0) / 2

    _, goal = survey.best_goal(names[0], walk)
    aim = next((view.units[enemy].hex for enemy in survey.enemies_in[goal]), goal)
    way = view.pack.terrain_map.distances(aim, Mobility())
    return Drop(names[:1], min(zones, key=lambda hex: (way.get(hex, 999), distance(hex, aim))))


def _gun_position(survey: Survey, name: str, zones: list[str]) -> str:
    """Choose a drop zone that is in range of as many battles as it can be, and out of the enemy's reach."""
    view, distance = survey.view, survey.pack.grid.distance
    battles = [goal for unit, goal in survey.goals.items() if survey.enemies_in[goal] and survey.power(unit) > 5]
    battles, reach = battles or list(survey.pack.zones), view.counter(name).range

    def merit(hex: str) -> tuple[int, int]:
        covered = sum(survey.pack.victory_hexes[goal].points for goal in battles if distance(hex, goal) < reach)
        return covered, -min(distance(hex, goal) for goal in battles)

    ranked = sorted(zones, key=merit, reverse=True)
    return next((hex for hex in ranked if survey.distance_to_enemy(hex) > 2), ranked[0])


def next_landing(survey: Survey) -> Land | None:
    """Choose the beach nearest the best objective, and a defended one only at long odds."""
    view, distance = survey.view, survey.pack.grid.distance
    names = amphibious.landers(view)[:1]
    if not names:
        return None
    names += amphibious.landing_tanks(view)[:1]
    choices = []
    for beach in view.pack.terrain_map.landing_hexes:
        order = Land(names, beach)
        if not is_allowed(order.verify, view):
            continue
        if battle := amphibious.battle_for(view, order):
            battle = with_support(view, battle, view.cycle.actions - 1)
            if combat_odds(view, battle).column < _SAFE_BEACH_COLUMN:
                continue
            order = Land(names, beach, battle.support, as_able=bool(battle.support))
        merit = max(survey.need(names[0], goal) / (2 + distance(beach, goal)) for goal in survey.sent)
        choices.append((merit, order))
    return max(choices, key=lambda choice: choice[0])[1] if choices else None
