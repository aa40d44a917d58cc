"""Stacking, Task Groups and Task Forces (6.0)."""

import re
from collections.abc import Iterable, Sequence

from games.kit.errors import Illegal
from games.kit.flow import Flow, tell
from games.kit.sides import Side
from games.second_fleet.events import Grouped
from games.second_fleet.orders import Disband, Form
from games.second_fleet.state import State, Unit
from games.second_fleet.units import COMBAT_SHIPS, WARPLANES, afloat, aircraft, audience_of, is_open, names, own

MARKERS = range(1, 9)
MARKER_NAMES = [f"{kind}{number}" for kind in ("TF", "TG") for number in MARKERS]
SHIPS_PER_HEX = 12
WARPLANES_PER_AIRFIELD = 4


def combat_ships(units: Iterable[Unit]) -> int:
    return sum(unit.type in COMBAT_SHIPS for unit in units)


def is_overstacked(state: State, ships: Iterable[Unit]) -> bool:
    """The nuclear option lifts the limit (21.0)."""
    return "nuclear" not in state.options and combat_ships(ships) > SHIPS_PER_HEX


def parked(state: State, hex: str, side: Side) -> list[Unit]:
    """The INT and ATK units that count against an airfield. Those on CAP keep their places."""
    here = (unit for unit in aircraft(state, side) if unit.hex == hex and unit.type in WARPLANES)
    return [unit for unit in here if unit.duty in ("", "cap", "cap-over")]


def has_room(state: State, hex: str, flight: Sequence[Unit]) -> bool:
    coming = [unit.name for unit in flight if unit.type in WARPLANES]
    return not coming or len({*coming, *names(parked(state, hex, flight[0].side))}) <= WARPLANES_PER_AIRFIELD


def airfields_for(state: State, flight: Sequence[Unit]) -> list[str]:
    """Every airfield that could take these aircraft, wherever it is."""
    homes = {home for unit in flight if (home := state.pack.fronts[unit.counter].home)}
    usable = (hex for hex in state.bases if is_open(state, hex, flight[0].side, "airfield"))
    return [hex for hex in usable if homes <= {hex} and has_room(state, hex, flight)]


def members(state: State, side: Side, number: int) -> list[Unit]:
    return [unit for unit in afloat(state, side, "surface") if unit.group == number]


def group_name(state: State, side: Side, number: int) -> str:
    return f"{'TF' if number in state.commands[side].task_forces else 'TG'}{number}"


def force_name(state: State, force: Sequence[Unit]) -> str:
    first = force[0]
    return f"{group_name(state, first.side, first.group)} ({first.name})" if first.group else ", ".join(names(force))


def named_units(state: State, side: Side, listed: Iterable[str]) -> list[Unit]:
    """The units that an order names, a group's name standing for its ships. TF1 and TG1 are one marker."""
    found: dict[str, Unit] = {}
    for name in listed:
        units = members(state, side, int(name[2])) if re.fullmatch("T[FG][1-8]", name) else [own(state, name)]
        if not units:
            raise Illegal(f"you have no group {name}", "6.2", f'Make one with "form {name} with ...".')
        found |= {unit.name: unit for unit in units}
    return list(found.values())


def check_grouping(state: State, side: Side, order: Form | Disband) -> None:
    if isinstance(order, Disband):
        named_units(state, side, [order.marker.upper()])
        return
    ships = named_units(state, side, order.units)
    if any(ship.arm != "surface" for ship in ships):
        raise Illegal("only surface units can join a group", "6.2")
    if len({ship.hex for ship in ships}) > 1:
        raise Illegal("a group's ships must be in one hex", "6.2")
    if combat_ships(ships) < 2:
        raise Illegal("a group needs at least two combat ships", "6.2")
    if is_overstacked(state, ships):
        raise Illegal("a group cannot have more than 12 combat ships", "6.0")


def regroup(state: State, side: Side, order: Form | Disband) -> Flow[None]:
    number = int(order.marker[2])
    ships = named_units(state, side, order.units) if isinstance(order, Form) else []
    former, name = members(state, side, number), group_name(state, side, number)
    for ship in former:
        ship.group = 0
    for position, ship in enumerate(ships):
        ship.group, ship.position = number, position
    _turn_marker(state, side, number)
    name = group_name(state, side, number) if ships else name
    yield from tell(audience_of(state, ships or former), Grouped(name, names(ships)))
    yield from adjust_groups(state, side)


def _turn_marker(state: State, side: Side, number: int) -> None:
    command = state.commands[side]
    strong = [number] if combat_ships(members(state, side, number)) >= 4 else []
    command.task_forces = sorted({*command.task_forces} - {number} | {*strong})


def adjust_groups(state: State, side: Side) -> Flow[None]:
    """Groups that have shrunk are turned over or broken up, but only as their surface segment opens (6.2)."""
    for number in MARKERS:
        ships, name = members(state, side, number), group_name(state, side, number)
        _turn_marker(state, side, number)
        if ships and combat_ships(ships) < 2:
            for ship in ships:
                ship.group = 0
            yield from tell(audience_of(state, ships), Grouped(name, []))
        elif ships and name != group_name(state, side, number):
            yield from tell(audience_of(state, ships), Grouped(group_name(state, side, number), names(ships)))
