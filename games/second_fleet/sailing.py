"""Carries out the move of a stack or a submarine, hex by hex."""

from collections.abc import Sequence

from games.kit.errors import is_allowed
from games.kit.flow import Flow, tell
from games.kit.sides import ALL, other
from games.second_fleet.detection import detect_on_entering, mark, unmark
from games.second_fleet.events import Announced, Moved
from games.second_fleet.groups import force_name
from games.second_fleet.mines import leave_minefield
from games.second_fleet.movement import Voyage, allowance_of
from games.second_fleet.rosters import spend
from games.second_fleet.state import State, Unit
from games.second_fleet.units import is_seen, names, surviving, units_in
from games.second_fleet.victory import take_exits
from games.second_fleet.weather import weather_in


def sail(state: State, force: Sequence[Unit], planned: Sequence[str], *, fast: bool) -> Flow[None]:
    side, name, start = force[0].side, force_name(state, force), force[0].hex
    voyage, path = Voyage(state, force, fast=fast), list(planned)
    while path and not is_allowed(voyage.check_end, path[-1]):
        path.pop()
    if fast:
        yield from _raise_speed(state, force, voyage.allowance)
    wake, seen, struck = [start], [start] if is_seen(state, force[0]) else [], list[str]()
    for hex in path:
        yield from leave_minefield(state, force, struck)
        if not (force := surviving(state, names(force))):
            break
        if weather_in(state, hex) == "storm":
            yield from unmark(state, force)
        for unit in force:
            unit.hex = hex
            unit.steamed |= len(wake) > 1 and "fuel-by-movement" in state.options
        yield from detect_on_entering(state, force, wake[-1])
        wake.append(hex)
        seen += [hex] if is_seen(state, force[0]) else []
    if len(wake) > 1:
        yield from tell(ALL if seen == wake else side, Moved(side, name, wake))
    if seen != wake and len(seen) > 1:
        yield from tell(other(side), Moved(side, name, seen))
    if force and len(path) < len(planned):
        yield from _run_into(state, force, planned[-1])
    yield from take_exits(state, force, ending=True)


def _raise_speed(state: State, force: Sequence[Unit], allowance: int) -> Flow[None]:
    """A submarine pays by being heard (5.3), and a ship that needs the extra hex pays in fuel (24.6)."""
    for unit in force:
        if unit.arm == "submarine":
            yield from mark(state, unit, "strategic", "full speed")
        elif allowance_of(state, unit) < allowance:
            spend(state, unit, "fuel")


def _run_into(state: State, force: Sequence[Unit], hex: str) -> Flow[None]:
    """Under `double-blind` a move that would end on an unseen enemy stops short, and each finds the other."""
    yield from tell(
        force[0].side, Announced(f"{force_name(state, force)} stopped short of {hex}, which the enemy holds.")
    )
    for unit in (*units_in(state, hex, other(force[0].side)), *force):
        yield from mark(state, unit, "local", "a close encounter")
