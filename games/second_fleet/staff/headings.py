"""Chooses what a ship or a submarine heads for: its errand, a convoy to escort, or an enemy to cut off."""

from collections.abc import Sequence
from typing import NamedTuple

from games.kit.units import names_of, stacks_by_hex
from games.kit.words import listed
from games.second_fleet.rules.activation import combat_ships
from games.second_fleet.rules.victory import exit_at, loss_points
from games.second_fleet.staff import errands
from games.second_fleet.staff.air import is_striker, strike_value
from games.second_fleet.staff.doctrines import Doctrine
from games.second_fleet.staff.errands import Errand, Hexes
from games.second_fleet.staff.estimates import Stack
from games.second_fleet.state import SHIPS_PER_HEX, State

_DELAY = 0.36
"""What a turn's delay costs for each point of an errand, in `worth`."""
_CHASE, _ESCORT, _DRIFT = 0.6, 4, 0.3
"""What a turn's delay costs: as a share of the harm to be done to a quarry, for an escort, and for any force."""
_CARRIER_STAND_OFF, _CAMPAIGN_CHASE, _LEAST_QUARRY, _MOST_QUARRIES = 8, 6, 0.1, 6
_MOST_NAMED = 3


class Heading(NamedTuple):
    hexes: Hexes
    urge: float
    """What each turn's sailing that is left to do costs."""
    purpose: str
    stand_off: int = 0
    """How near is near enough."""
    withdraws: bool = False
    """Is true if the force means to leave play there, though it scores nothing."""
    is_last_chance: bool = False
    """Is true if the quarry will score unless it is stopped."""


def heading_of(view: State, own: Stack, errand: Errand | None, enemies: Sequence[Stack], doctrine: Doctrine) -> Heading:
    if errand and errand.pressing:
        return Heading(errand.hexes, _DELAY * errand.points, errand.purpose)
    chase = _chase(view, own, enemies, doctrine)
    is_near = chase is not None and view.distance(own.hex, chase.hexes[0]) <= _CAMPAIGN_CHASE
    if errand:
        spare = errands.turns_left(view) - errands.turns_to(view, own.lead, errand.hexes, own.speed)
        if not chase or not (is_near or (spare > 1 and not view.campaign)):
            return Heading(errand.hexes, _DELAY * errand.points, errand.purpose)
    elif (escort := _escort(view, own)) and not (chase and is_near and chase.urge > escort.urge):
        return escort
    if not chase and (exits := _ways_out(view, own)):
        return Heading(exits, _DRIFT, "Leave the battle, with nothing left to guard", withdraws=True)
    return chase or Heading(errands.guard_post(view, own.units), _DRIFT, "Make for the enemy's objective", 1)


def _ways_out(view: State, own: Stack) -> Hexes:
    """Return the ports in which a force can leave play, once its side has nothing more to bring in."""
    side = own.lead.side
    if not view.rules.exits or any(errands.best_award(view, [unit]) for unit in view.afloat(side)):
        return ()
    return tuple(hex for hex in view.open_bases(side, "port") if all(exit_at(view, unit, hex) for unit in own.units))


def _escort(view: State, own: Stack) -> Heading | None:
    """Return a heading for the convoy that most needs these warships, if they can join it soon."""
    if own.submarine or own.lead.nation == "NO":
        return None
    best, most, names = None, 0.0, {ship.name for ship in own.units}
    others = (ship for ship in view.afloat(own.lead.side, "surface") if ship.name not in names)
    for ships in stacks_by_hex(others).values():
        charges = [ship for ship in ships if ship.type in ("AA", "CR") and not ship.landed]
        if not charges or combat_ships([*ships, *own.units]) > SHIPS_PER_HEX:
            continue
        if not (errand := errands.errand_of(view, charges)) or ships[0].hex in errand.hexes:
            continue
        hex, turns = _meeting(view, own, Stack(view, charges), 0)
        need = errand.points / (2 + combat_ships(ships)) / (1 + turns)
        if turns <= 3 and hex not in errand.hexes and need > most:
            best, most = Heading((hex,), min(_ESCORT, need * 2), f"Escort {charges[0].name}"), need
    return best


def _meeting(view: State, own: Stack, other: Stack, reach: int) -> tuple[str, int]:
    """Return the first hex of another force's course that this one can come within reach of, and the moves needed."""
    course = errands.course_of(view, other.units, min(6, errands.moves_left(view, other.lead)))
    ahead = not errands.has_moved(view, other.lead)
    for moves in range(1, len(course) + 1):
        hex = course[min(len(course) - 1, moves - 1 + ahead)]
        if view.distance(own.hex, hex) <= moves * own.speed + reach:
            return hex, moves
    return course[-1], max(len(course), -(-(view.distance(own.hex, course[-1]) - reach) // own.speed))


def _chase(view: State, own: Stack, enemies: Sequence[Stack], doctrine: Doctrine) -> Heading | None:
    """Return a heading that cuts off the enemy that is best worth attacking, and can be caught."""
    wing = [unit for ship in own.units if ship.type == "CV" for unit in view.wing_of(ship) if is_striker(view, unit)]
    bombs, left = sum(strike_value(view, unit) for unit in wing), errands.turns_left(view)
    quarries, costs_points = [], any(loss_points(view, unit) for unit in own.units)
    for enemy in enemies:
        distance = view.distance(own.hex, enemy.hex)
        if distance > left * (own.speed + enemy.speed) + _CARRIER_STAND_OFF or is_safe(view, enemy, enemy.hex):
            continue
        if own.lead.nation == "NO" and enemy.hex not in view.pack.norwegian_waters:
            continue
        by_air = 0 if enemy.submarine else enemy.harm_from("bombing", bombs)
        harm = max(by_air, own.harm_to(enemy, 1)) * (1 if enemy.seen else 0.5)
        if harm and not by_air:
            # A force that is outgunned and dear to lose keeps away, unless the enemy is running to score.
            risk = doctrine.caution * enemy.harm_to(own, 1) * costs_points
            harm *= harm / (harm + risk) if harm > risk or errands.best_award(view, enemy.units) else 0
        if harm >= _LEAST_QUARRY:
            quarries.append((harm / (2 * own.speed + distance), harm, _CARRIER_STAND_OFF if by_air else 1, enemy))
    best, most = None, 0.0
    for _, harm, stand_off, enemy in sorted(quarries, key=lambda each: -each[0])[:_MOST_QUARRIES]:
        hex, moves = _meeting(view, own, enemy, max(stand_off, min(2, own.reach(enemy))))
        value = harm / (1 + moves) ** 2
        if moves <= left and value > most:
            purpose = f"{_verb(enemy, moves)} {listed(names_of(enemy.units), most=_MOST_NAMED)}"
            is_running = (award := errands.best_award(view, enemy.units)) is not None and award.pressing
            urge = max(_DRIFT, _CHASE * harm)
            best, most = Heading((hex,), urge, purpose, stand_off, is_last_chance=is_running), value
    return best


def _verb(quarry: Stack, moves: int) -> str:
    if quarry.submarine and quarry.lead.detected and moves == 1:
        return "Hunt"
    return "Close on" if quarry.seen else "Search for"


def is_safe(view: State, stack: Stack, hex: str) -> bool:
    """Tell whether a stack in that hex is out of reach: under the pack ice (10.1), or in a safe port (13.1)."""
    return view.terrain_of(hex) == "pack-ice" or view.is_safe_port(hex)
