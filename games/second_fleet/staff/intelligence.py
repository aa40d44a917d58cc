"""Says where the enemy is, and guesses what a side cannot see: for the staff's hunts, and for the general's worlds."""

from collections.abc import Iterator

from msgspec.structs import replace

from games.kit.sides import Side, other
from games.kit.staff import Chance
from games.kit.units import stacks_by_hex
from games.second_fleet.rules.activation import is_overstacked
from games.second_fleet.rules.detection import is_tracked
from games.second_fleet.rules.forces import forces_of
from games.second_fleet.rules.setup import ready_hex
from games.second_fleet.staff.errands import course_of, speed
from games.second_fleet.staff.estimates import Stack
from games.second_fleet.state import State, Unit

_WIDEST_GUESS = 4
_REINFORCEMENT_AGE = 2
"""An unseen reinforcement is taken to have come on so many turns ago."""


def _last_known(view: State, unit: Unit) -> tuple[str, int]:
    """Return where an unseen unit was last seen or set out from, and how many turns ago."""
    if contact := view.contacts.get(unit.name):
        return contact.hex, view.turn - contact.turn
    age = min(view.turn - 1, _REINFORCEMENT_AGE) if forces_of(view)[unit.entry].box else view.turn - 1
    return ready_hex(view, unit), age


def _presumed(view: State, side: Side) -> Iterator[tuple[list[Unit], int]]:
    """Yield copies of a side's unseen forces, placed where their errands would have taken them, with the news's age."""
    forces: dict[tuple[str, int, str], list[Unit]] = {}
    for unit in view.unseen(side):
        hex, age = _last_known(view, unit)
        forces.setdefault((hex, age, unit.name if unit.arm == "submarine" else ""), []).append(replace(unit, hex=hex))
    for (_, age, _), force in forces.items():
        then = replace(view, turn=view.turn - age).with_pack(view.pack)
        hex = course_of(then, force, age)[-1]
        yield [replace(unit, hex=hex) for unit in force], age


def enemy_stacks(view: State, side: Side) -> list[Stack]:
    """Return the enemy's submarines and stacks of ships. One that is unseen stands where it is presumed to be."""
    enemy = other(side)
    stacks = [Stack(view, ships) for ships in stacks_by_hex(view.afloat(enemy, "surface")).values()]
    stacks += [Stack(view, [boat]) for boat in view.afloat(enemy, "submarine")]
    if view.blind:
        watchers = view.afloat(side)
        guesses = (force for force, _ in _presumed(view, enemy))
        stacks += [Stack(view, each, seen=False) for each in guesses if not _is_watched(view, each[0], watchers)]
    return stacks


def _is_watched(view: State, unit: Unit, watchers: list[Unit]) -> bool:
    return is_tracked(view, unit, watchers, unit.hex)


def place_unseen(view: State, side: Side, chance: Chance) -> None:
    """Put each unseen enemy in a hex near its presumed one, where it could be and would not have been noticed."""
    watchers = view.afloat(side)
    for force, age in list(_presumed(view, other(side))):
        radius = min(_WIDEST_GUESS, 1 + age * speed(view, force) // 2)
        near = view.board.grid.within(force[0].hex, radius)
        chance.shuffle(near)
        for unit in force:
            hexes = (hex for hexes in (near, view.board.grid) for hex in hexes)
            view.units[unit.name].hex = next(
                hex for hex in hexes if _could_hide(view, replace(unit, hex=hex), watchers)
            )
    for unit in view.aircraft(other(side)):
        if unit.carrier and not view.hex_of(unit):
            unit.status = "left"


def _could_hide(view: State, unit: Unit, watchers: list[Unit]) -> bool:
    hex = unit.hex
    barred = ("land",) if unit.type in ("SN", "SB") else ("land", "pack-ice")
    if view.terrain_of(hex) in barred or (hex in view.bases and view.pack.bases[hex].side != unit.side):
        return False
    if unit.nation == "NO" and hex not in view.pack.norwegian_waters:
        return False
    company = view.units_in(hex, unit.side)
    is_free = all(each.hex != hex for each in watchers) and not any(each.detected for each in company)
    return is_free and not is_overstacked(view, [unit, *company]) and not _is_watched(view, unit, watchers)
