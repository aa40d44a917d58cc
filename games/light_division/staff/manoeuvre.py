"""Chooses where units go: their moves, flights, drop zones and beaches, and where they dig in."""

from collections.abc import Callable, Sequence

from games.kit.errors import is_allowed
from games.light_division.rules import airmobile, landings
from games.light_division.rules.activation import Fortify
from games.light_division.rules.airmobile import Lift
from games.light_division.rules.landings import Drop, Land
from games.light_division.rules.movement import Move, Mover, mobility_of
from games.light_division.rules.strength import combat_odds
from games.light_division.staff.attacks import with_support
from games.light_division.staff.objectives import Survey
from games.light_division.state import US
from games.light_division.terrain import Mobility

Rank = Callable[[str], tuple[int, ...]]
"""How bad a hex is for a unit. All zeros is as good as it gets."""
_HEADQUARTERS_REACH = 14
_WORTH_A_FLIGHT = 8
_DIGGING_RANGE = 14
_SAFE_BEACH_COLUMN = 6


def _blocks_arrivals(survey: Survey, hex: str) -> bool:
    row = survey.pack.victory_hexes.get(hex)
    return survey.side == US and row is not None and row.capacity > 0 and not survey.view.sheet.introductory


def _line_rank(survey: Survey, names: Sequence[str]) -> Rank:
    """Rank hexes for a fighting unit. The US closes with an enemy in the zone, or else anywhere in it will do."""
    view, pack, goal = survey.view, survey.pack, survey.goals[names[0]]
    way, zone = pack.map.distances(goal, mobility_of(view, names)), pack.zones[goal]
    hunting = survey.side == US and survey.power(names[0]) > 5
    prey = [view.units[name].hex for name in survey.enemies_in[goal]] if hunting else []

    def rank(hex: str) -> tuple[int, ...]:
        if prey:
            arrived = any(pack.grid.distance(hex, each) == 1 and not pack.map.river(hex, each) for each in prey)
        else:
            arrived = hex in zone
        return 0 if arrived else way.get(hex, 9999) + 1, _blocks_arrivals(survey, hex)

    return rank


def _rear_rank(survey: Survey, name: str) -> Rank:
    """Rank hexes for guns and headquarters: out of reach, and in range of the fighting or a US airfield or port."""
    view, pack, counter = survey.view, survey.pack, survey.view.counter(name)
    here = view.units[name].hex
    goals = [hex for hex in view.control if pack.victory_hexes[hex].capacity and survey.side != US]
    goals = goals or [goal for unit, goal in survey.goals.items() if survey.enemies_in[goal]] or list(pack.zones)
    goal = min(goals, key=lambda hex: pack.grid.distance(here, hex))
    way = pack.map.distances(goal, mobility_of(view, [name]))
    reach = counter.range - 1 if counter.is_artillery else _HEADQUARTERS_REACH
    exposed = {hex for enemy in survey.enemy_hexes for hex in pack.grid.neighbours(enemy)}

    def rank(hex: str) -> tuple[int, ...]:
        in_place = pack.grid.distance(hex, goal) <= reach and hex not in pack.map.staging
        return hex in exposed, 0 if in_place else way.get(hex, 9999) + 1, _blocks_arrivals(survey, hex)

    return rank


def next_move(survey: Survey, kept: Sequence[str]) -> Move | Lift | None:
    """Move the most urgent unit that can better its position. A headquarters moves last, since it may have to lift."""
    view = survey.view
    crowded = view.overstacked(survey.side)
    names = [name for name in view.fresh(view.ground(survey.side)) if name not in kept]
    for name in sorted(names, key=lambda name: (view.counter(name).kind == "tank", -survey.urgency.get(name, -1))):
        party, here = [each for each in survey.party(name) if each not in kept], view.units[name].hex
        rank = _rear_rank(survey, name) if survey.is_rear(name) else _line_rank(survey, party)
        if not any(rank(here)) and here not in crowded:
            continue
        hexes = list(Mover(view, party).destinations())
        best = min(hexes, key=lambda hex: (rank(hex), _exposure(survey, name, hex)), default=None)
        if flight := _flight(survey, name, rank, best or here):
            return flight
        if best and (rank(best) < rank(here) or here in crowded):
            return Move(party, best)
    return None


def _exposure(survey: Survey, name: str, hex: str) -> tuple[int, int]:
    """Break a tie between hexes: few enemies next door, and then cover, or for guns the shortest move."""
    pack = survey.pack
    enemies = sum(each in survey.enemy_hexes for each in pack.grid.neighbours(hex))
    if survey.is_rear(name):
        return enemies, pack.grid.distance(hex, survey.view.units[name].hex)
    return enemies, pack.map.chart[pack.map.main[hex]].priority - (hex in pack.victory_hexes)


def _flight(survey: Survey, name: str, rank: Rank, on_foot: str) -> Lift | None:
    """Fly a unit that would still be far from its goal after marching."""
    view = survey.view
    if survey.side != US or survey.is_rear(name) or rank(on_foot)[0] < _WORTH_A_FLIGHT:
        return None
    if not any(is_allowed(airmobile.require_liftable, view, hq, [name]) for hq in Lift.ready(view)):
        return None
    best = min(filter(view.room_for([name]), airmobile.flight(view, view.units[name].hex)), key=rank, default=None)
    return Lift([name], best) if best and rank(best) < rank(on_foot) else None


def next_fortification(survey: Survey, kept: Sequence[str]) -> Fortify | None:
    """Fortify with a unit that holds a zone, the most valuable hex first."""
    view, pack = survey.view, survey.pack
    holders = [name for name in view.fresh(survey.goals) if view.units[name].hex in pack.zones[survey.goals[name]]]
    for name in sorted(holders, key=lambda name: -pack.victory_hexes[survey.goals[name]].points):
        wanted = survey.side != US or survey.distance_to_enemy(view.units[name].hex) <= _DIGGING_RANGE
        if wanted and name not in kept and is_allowed(Fortify([name]).verify, view):
            return Fortify([name])
    return None


def next_drop(survey: Survey) -> Drop | None:
    """Choose the next drop: battalions first, then Rangers, and the guns last, behind the infantry."""
    view = survey.view
    names = sorted(Drop.ready(view), key=lambda name: (survey.is_rear(name), -survey.power(name)))
    zones = landings.drop_zones(view, names[:1]) if names else []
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
    way = view.pack.map.distances(aim, Mobility())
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
            battle = with_support(view, battle, view.cycle.actions - 1)
            if combat_odds(view, battle).column < _SAFE_BEACH_COLUMN:
                continue
            order = Land(names, beach, battle.support, as_able=bool(battle.support))
        merit = max(survey.need(names[0], goal) / (2 + distance(beach, goal)) for goal in survey.sent)
        choices.append((merit, order))
    return max(choices, key=lambda choice: choice[0])[1] if choices else None
