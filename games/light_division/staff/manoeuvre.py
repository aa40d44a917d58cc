"""Moves units toward their objectives, brings up the guns, and digs in."""

from collections.abc import Callable, Sequence

from games.kit.errors import is_allowed
from games.light_division.rules import airmobile
from games.light_division.rules.activation import Fortify
from games.light_division.rules.airmobile import Lift
from games.light_division.rules.movement import Move, Mover, mobility_of
from games.light_division.rules.units import overstacked, room_for
from games.light_division.staff.objectives import Survey
from games.light_division.state import US

Rank = Callable[[str], tuple[int, ...]]
"""How bad a hex is for a unit. All zeros is as good as it gets."""
_HEADQUARTERS_REACH = 14
_WORTH_A_FLIGHT = 8
_DIGGING_RANGE = 14


def _blocks_arrivals(survey: Survey, hex: str) -> bool:
    row = survey.pack.victory_hexes.get(hex)
    return survey.side == US and row is not None and row.capacity > 0 and not survey.view.sheet.introductory


def _line_rank(survey: Survey, names: Sequence[str]) -> Rank:
    """Rank hexes for a fighting unit. The US closes with an enemy in the zone, or else anywhere in it will do."""
    view, pack, goal = survey.view, survey.pack, survey.goals[names[0]]
    way, zone = pack.terrain_map.distances(goal, mobility_of(view, names)), pack.zones[goal]
    hunting = survey.side == US and survey.power(names[0]) > 5
    prey = [view.units[name].hex for name in survey.enemies_in[goal]] if hunting else []

    def rank(hex: str) -> tuple[int, ...]:
        if prey:
            arrived = any(pack.grid.distance(hex, each) == 1 and not pack.terrain_map.river(hex, each) for each in prey)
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
    way = pack.terrain_map.distances(goal, mobility_of(view, [name]))
    reach = counter.range - 1 if counter.is_artillery else _HEADQUARTERS_REACH
    exposed = {hex for enemy in survey.enemy_hexes for hex in pack.grid.neighbours(enemy)}

    def rank(hex: str) -> tuple[int, ...]:
        in_place = pack.grid.distance(hex, goal) <= reach and hex not in pack.terrain_map.staging
        return hex in exposed, 0 if in_place else way.get(hex, 9999) + 1, _blocks_arrivals(survey, hex)

    return rank


def next_move(survey: Survey, kept: Sequence[str]) -> Move | Lift | None:
    """Move the most urgent unit that can better its position. A headquarters moves last, since it may have to lift."""
    view = survey.view
    crowded = overstacked(view, survey.side)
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
    return enemies, pack.terrain_map.chart[pack.terrain_map.main[hex]].priority - (hex in pack.victory_hexes)


def _flight(survey: Survey, name: str, rank: Rank, on_foot: str) -> Lift | None:
    """Fly a unit that would still be far from its goal after marching."""
    view = survey.view
    if survey.side != US or survey.is_rear(name) or rank(on_foot)[0] < _WORTH_A_FLIGHT:
        return None
    if not any(is_allowed(airmobile.require_liftable, view, hq, [name]) for hq in airmobile.lifters(view)):
        return None
    best = min(filter(room_for(view, [name]), airmobile.flight(view, view.units[name].hex)), key=rank, default=None)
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
