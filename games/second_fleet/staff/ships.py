"""Gives the staff's orders to ships and submarines: each force attacks before or after its move, as pays best."""

from collections.abc import Sequence

from games.kit.errors import is_allowed
from games.kit.sides import Side
from games.kit.staff import Purpose, StaffLines
from games.kit.units import names_of, stacks_by_hex
from games.second_fleet.rules.activation import force_of, ready_units
from games.second_fleet.rules.combat.attack import attack_slot
from games.second_fleet.staff.attacks import best_attack, reinforced
from games.second_fleet.staff.courses import Courses
from games.second_fleet.staff.doctrines import Doctrine
from games.second_fleet.staff.estimates import Stack
from games.second_fleet.staff.groups import grouping_orders, parties
from games.second_fleet.staff.intelligence import enemy_stacks
from games.second_fleet.state import State, Unit


def next_sea_orders(view: State, side: Side, doctrine: Doctrine) -> StaffLines:
    """Return the next order for the force under way, or else for the next force that has something to do."""
    if view.arm == "surface" and not view.activated and (grouping := next(grouping_orders(view, side), None)):
        return [Purpose("Sort the ships into groups"), grouping]
    active = view.surviving(view.active.units) if view.active else []
    if view.active and active and view.active.moved and (attack := best_attack(view, active, doctrine)):
        return [Purpose(attack.purpose(view)), reinforced(view, attack)]
    forces = [active] if view.active and active and not view.active.moved else []
    forces += _ready_forces(view, side)
    enemies = enemy_stacks(view, side) if forces else []
    for force in forces:
        spent = view.active.attacks if view.active and force is active else []
        if is_allowed(force_of, view, names_of(force)) and (lines := _orders(view, force, spent, enemies, doctrine)):
            return lines
    return []


def _ready_forces(view: State, side: Side) -> list[list[Unit]]:
    """Return the forces that have yet to act. Convoys go before warships, which can then join them.

    The list begins after the force that acted last, so that those that stay put are not weighed again and again.
    """
    if view.arm == "submarine":
        forces = [[boat] for boat in ready_units(view, side, "submarine")]
    else:
        ships = ready_units(view, side, "surface")
        forces = [view.members(side, number) for number in sorted({ship.group for ship in ships} - {0})]
        loose = stacks_by_hex(ship for ship in ships if not ship.group)
        forces += [party for stack in loose.values() for party in parties(view, stack)]
    places = {name: index for index, name in enumerate(view.units)}

    def rank(force: Sequence[Unit]) -> tuple[bool, int]:
        return all(unit.type not in ("AA", "CR") for unit in force), min(places[unit.name] for unit in force)

    last = rank([view.units[name] for name in view.active.units]) if view.active else (False, -1)
    return sorted(forces, key=lambda force: (rank(force) < last, rank(force)))


def _orders(
    view: State, force: Sequence[Unit], spent: Sequence[str], enemies: Sequence[Stack], doctrine: Doctrine
) -> StaffLines:
    courses, attack = Courses(view, force, enemies, doctrine), best_attack(view, force, doctrine)
    merit, move = courses.best(spent)
    if attack and (not move or attack.harm + courses.best([*spent, attack_slot(attack.strike.kind)])[0] >= merit):
        return [Purpose(attack.purpose(view)), reinforced(view, attack)]
    return [Purpose(courses.purpose(move.to, spent)), move] if move and move.to else []
