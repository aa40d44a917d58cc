"""Puts units in a hex, however they got there, and resolves what they find in it."""

from collections.abc import Iterable, Sequence
from typing import Literal

from games.fifth_corps.rules.columns import record_step
from games.fifth_corps.rules.friction import alive, gain
from games.fifth_corps.rules.terrain import Ground
from games.fifth_corps.state import PACT, State, Unit, halves
from games.kit.events import Event
from games.kit.flow import Flow, tell
from games.kit.orders import Condition, Situation
from games.kit.scene import Trace
from games.kit.sides import ALL, Side, other
from games.kit.units import names_of
from games.kit.words import listed


class Moved(Event):
    units: list[str]
    side: Side
    how: Literal["moved", "entered", "retreated", "advanced", "flew"]
    path: list[str]
    place: str
    cost: int = 0
    """In halves."""

    def text(self) -> str:
        who, cost = listed(self.units), f", for {halves(self.cost)} OP" if self.cost else ""
        if self.how != "entered":
            return f"{who} {self.how} from {self.path[0]} to {self.place}{cost}."
        return f"{who} entered at {f'{self.path[0]} and moved to ' if self.path[1:] else ''}{self.place}{cost}."

    def traces(self) -> Iterable[Trace]:
        kind: Literal["retreat", "flight", "move"]
        kind = "retreat" if self.how == "retreated" else "flight" if self.how == "flew" else "move"
        return [Trace(kind, self.side, self.path)]


class Halted(Event):
    units: list[str]
    reason: str
    says = "{units} had to stop: {reason}."


class Revealed(Event):
    unit: str
    place: str
    says = "The static battalion {unit} was found in {place}."
    notable = True

    def alarms(self, side: Side) -> Iterable[str]:
        return ["revealed"]


class DepotLost(Event):
    unit: str
    hex: str
    says = "The vehicles of {unit} were overrun in {hex}."


class CraterCleared(Event):
    unit: str
    hex: str
    says = "{unit} cleared the crater in {hex}."


def put(state: State, units: Sequence[Unit], hex: str) -> None:
    """Set units down, and note what that means for cities (10.17), airheads (15.5) and repairs (16.23)."""
    theatre, land, side = state.theatre, state.land, units[0].side
    for unit in units:
        unit.status, unit.hex = "map", hex
        land.repairs.pop(unit.name, None)
        if side == PACT and not (unit.is_air_landed or unit.delivered):
            state.furthest = min(state.furthest, theatre.easting(hex))
    if hex in theatre.cities:
        land.cities[hex] = side
        if side == PACT and hex not in land.overrun:
            land.overrun.append(hex)
    zone = theatre.grid.neighbours(hex) if any(unit.exerts_zone for unit in units) else ()
    for there in (hex, *(there for there in zone if there not in theatre.cities)):
        if land.airheads.get(there) == other(side):
            del land.airheads[there]


def update_airheads(state: State) -> None:
    """Give each airfield to whoever stands on it. An airhead lasts until the enemy holds or controls it (15.5)."""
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


def has_encounter(state: State, units: Sequence[Unit], hex: str) -> bool:
    """Tell whether `resolve_encounters` has anything to do in a hex."""
    land = state.land
    clears = hex in land.craters and any(unit.kind == "engineer" for unit in units)
    overrun = any(at == hex and state.units[name].side != units[0].side for name, at in land.depots.items())
    return clears or overrun or is_interdicted(state, units, hex) or bool(statics_beside(state, units, hex))


def reveal(state: State, statics: list[Unit]) -> Flow[None]:
    for static in statics:
        state.units[static.name] = state.secrets.statics.pop(static.name)
        yield from tell(ALL, Revealed(static.name, state.theatre.board.label(static.hex)))


def resolve_encounters(state: State, units: Sequence[Unit], hex: str) -> Flow[None]:
    """Resolve hidden battalions (25.1), parked vehicles (13.1), craters (24.74) and interdiction (14.2) in a hex."""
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
    yield from resolve_encounters(state, units, hex)


def _cut_short(state: State, units: list[Unit], path: list[str], free: Sequence[str]) -> list[str]:
    """Cut a path short before a hidden battalion's hex, or in its zone once the path has left `free` (8.94)."""
    for length, hex in enumerate(path, start=1):
        found = [static.hex for static in statics_beside(state, units, hex)]
        strayed = path[:length] != list(free[:length]) and hex not in state.theatre.cities
        if found and (strayed or not set(found).isdisjoint(path[length : length + 1])):
            return path[:length]
    return path


def retreat_or_advance(state: State, units: list[Unit], path: list[str], trail: Sequence[str] = ()) -> Flow[list[str]]:
    """Retreat units or, with the path of retreat as `trail`, advance them (5.15). Return the hexes entered."""
    path = _cut_short(state, units, path, trail or path)
    how: Literal["retreated", "advanced"] = "advanced" if trail else "retreated"
    for start in dict.fromkeys(unit.hex for unit in units):
        names = names_of([unit for unit in units if unit.hex == start])
        yield from tell(ALL, Moved(names, units[0].side, how, [start, *path], state.theatre.board.label(path[-1])))
    for hex in path:
        if units := alive(units):
            record_step(state, units, hex)
            yield from set_down(state, units, hex)
    return path


class StaticFound(Condition):
    syntax = "static found"
    help = "A hidden static battalion has come to light since you sent these orders."
    example = "static found"

    def holds(self, situation: Situation) -> bool:
        return "revealed" in situation.alarms
