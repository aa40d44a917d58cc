"""What happens when units come into a hex, however they got there."""

from collections.abc import Sequence
from typing import Literal

from games.fifth_corps.events import CraterCleared, DepotLost, Moved, Revealed
from games.fifth_corps.friction import alive, gain
from games.fifth_corps.state import PACT, State, Unit, names_of
from games.fifth_corps.zones import Ground
from games.kit.flow import Flow, tell
from games.kit.sides import ALL, other


def put(state: State, units: Sequence[Unit], hex: str) -> None:
    """Set units down, and note what that means for cities (10.17), airheads (15.5) and repairs (16.23)."""
    theatre, land, side = state.theatre, state.land, units[0].side
    for unit in units:
        unit.status, unit.hex = "map", hex
        land.repairs.pop(unit.name, None)
        if side == PACT and not (unit.is_air_landed or unit.delivered):
            state.furthest = min(state.furthest, theatre.file(hex))
    if hex in theatre.cities:
        land.cities[hex] = side
        if side == PACT and hex not in land.overrun:
            land.overrun.append(hex)
    zone = theatre.grid.neighbours(hex) if any(unit.exerts_zone for unit in units) else ()
    for there in (hex, *(there for there in zone if there not in theatre.cities)):
        if land.airheads.get(there) == other(side):
            del land.airheads[there]


def survey_airfields(state: State) -> None:
    """An airfield is an airhead for whoever stands on it, and stays so until the enemy holds or controls it (15.5)."""
    ground, airheads = Ground(state), state.land.airheads
    for hex in sorted(state.theatre.airfields):
        if stack := ground.at(hex):
            airheads[hex] = stack[0].side
        elif hex in airheads and hex in ground.zone(other(airheads[hex])):
            del airheads[hex]


def statics_beside(state: State, units: Sequence[Unit], hex: str) -> list[Unit]:
    hidden = state.secrets.statics.values() if units[0].side == PACT else ()
    return [static for static in hidden if static.hex and state.theatre.grid.distance(static.hex, hex) <= 1]


def is_interdicted(state: State, units: Sequence[Unit], hex: str) -> bool:
    return hex in state.air.interdiction and state.air.superiority != units[0].side


def is_eventful(state: State, units: Sequence[Unit], hex: str) -> bool:
    """Whether `meet` has anything to do in a hex."""
    land = state.land
    if hex in land.craters and any(unit.kind == "engineer" for unit in units):
        return True
    overrun = any(at == hex and state.units[name].side != units[0].side for name, at in land.depots.items())
    return overrun or is_interdicted(state, units, hex) or bool(statics_beside(state, units, hex))


def reveal(state: State, statics: list[Unit]) -> Flow[None]:
    for static in statics:
        state.units[static.name] = state.secrets.statics.pop(static.name)
        yield from tell(ALL, Revealed(static.name, state.theatre.board.label(static.hex)))


def meet(state: State, units: Sequence[Unit], hex: str) -> Flow[None]:
    """Hidden battalions (25.1), parked vehicles (13.1), craters (24.74) and interdiction (14.2)."""
    land = state.land
    yield from reveal(state, statics_beside(state, units, hex))
    for name, at in list(land.depots.items()):
        if at == hex and state.units[name].side != units[0].side:
            del land.depots[name]
            yield from tell(ALL, DepotLost(name, hex))
    engineers = [unit.name for unit in units if unit.kind == "engineer"]
    if engineers and hex in land.craters:
        land.craters.remove(hex)
        yield from tell(ALL, CraterCleared(engineers[0], hex))
    if is_interdicted(state, units, hex):
        yield from gain(units, state.air.interdiction.pop(hex), f"air interdiction in {hex}")


def set_down(state: State, units: Sequence[Unit], hex: str) -> Flow[None]:
    put(state, units, hex)
    yield from meet(state, units, hex)


def _cut_short(state: State, units: list[Unit], path: list[str], free: Sequence[str]) -> list[str]:
    """A hidden battalion stops units before its own hex, and in its zone once they have left `free` (8.94)."""
    for length, hex in enumerate(path, start=1):
        found = [static.hex for static in statics_beside(state, units, hex)]
        strayed = path[:length] != list(free[:length]) and hex not in state.theatre.cities
        if found and (strayed or not set(found).isdisjoint(path[length : length + 1])):
            return path[:length]
    return path


def displace(state: State, units: list[Unit], path: list[str], trail: Sequence[str] | None = None) -> Flow[list[str]]:
    """A retreat or, with the path of retreat as `trail`, an advance (5.15). Gives the part of the path taken."""
    path = _cut_short(state, units, path, path if trail is None else trail)
    how: Literal["retreated", "advanced"] = "retreated" if trail is None else "advanced"
    for start in dict.fromkeys(unit.hex for unit in units):
        names = names_of([unit for unit in units if unit.hex == start])
        yield from tell(ALL, Moved(names, units[0].side, how, [start, *path], state.theatre.board.label(path[-1])))
    for hex in path:
        if units := alive(units):
            yield from set_down(state, units, hex)
    return path
