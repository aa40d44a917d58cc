"""Reinforcements (26.0), and the B-1 (24.2)."""

from collections.abc import Sequence

from games.kit.flow import Flow, tell
from games.kit.sides import ALL, SIDES, Side, other
from games.second_fleet.choices import nearest_first, pick_hex
from games.second_fleet.damage import destroy
from games.second_fleet.detection import share_markers
from games.second_fleet.events import Announced, Placed
from games.second_fleet.forces import forces_of, put, waiting_in
from games.second_fleet.groups import WARPLANES_PER_AIRFIELD, airfields_for, is_overstacked, parked
from games.second_fleet.movement import Voyage
from games.second_fleet.state import NATO, SIDE_NAMES, State, Unit
from games.second_fleet.units import COMBAT_SHIPS, afloat, audience_of, die, is_open, names, units_in
from games.second_fleet.weather import terrain_of

ENHANCEMENT, EDGE_SHIFT = 3, 4


def thaw(state: State, units: Sequence[Unit], hex: str) -> str:
    """Where winter has frozen a hex that ships should start in, the nearest open water serves (16.2)."""
    if (
        units[0].arm == "air"
        or terrain_of(state, hex) != "pack-ice"
        or all(unit.type in ("SN", "SB") for unit in units)
    ):
        return hex
    taken = {unit.hex for unit in afloat(state, other(units[0].side))}
    return next(
        each
        for each in nearest_first(state, hex, state.board.grid)
        if terrain_of(state, each) == "sea" and each not in taken
    )


def reinforce(state: State) -> Flow[None]:
    for side in SIDES:
        command, table = state.commands[side], state.pack.charts.reinforcements[side]
        if command.delayed:
            command.delayed -= 1
            continue
        roll = yield from die(f"{SIDE_NAMES[side]} reinforcements")
        first = command.box + 1
        command.box += table[min(roll + ENHANCEMENT * command.enhanced, len(table) - 1)]
        yield from tell(
            ALL, Announced(f"{SIDE_NAMES[side]} reinforcements, die {roll}: the marker moves to box {command.box}.")
        )
        for box in range(first, command.box + 1):
            yield from _bring_group(state, side, box)
    yield from _roll_for_b1(state)
    yield from share_markers(state)


def _bring_group(state: State, side: Side, box: int) -> Flow[None]:
    """A group with two lines marked even and odd is one or the other, by the die (26.2)."""
    lines = [(entry, force) for entry, force in enumerate(forces_of(state)) if (force.side, force.box) == (side, box)]
    parity = "any"
    if any(force.roll != "any" for _, force in lines):
        parity = "odd" if (yield from die(f"which ships make up group {box}")) % 2 else "even"
    for entry, force in lines:
        if force.roll in ("any", parity):
            state.commands[side].reserves.paratroops += force.paratroops
            if units := waiting_in(state, entry):
                yield from _arrive(state, units, force.hexes[0])


def _arrive(state: State, units: Sequence[Unit], hex: str) -> Flow[None]:
    side = units[0].side
    places = _places_for(state, units, thaw(state, units, hex))
    if not places:
        yield from tell(
            side if state.blind else ALL, Announced(f"{', '.join(names(units))} cannot come to {hex}, and never will.")
        )
        for unit in units:
            unit.status = "left"
        return
    hex = yield from pick_hex(side, f"{units[0].name} cannot arrive in {hex}.", places[:1] if state.blind else places)
    put(state, units, hex)
    yield from tell(audience_of(state, units), Placed(names(units), state.board.label(hex)))


def _places_for(state: State, units: Sequence[Unit], hex: str) -> list[str]:
    side, grid = units[0].side, state.board.grid
    if units[0].arm == "air":
        fields = [each for each in state.bases if is_open(state, each, side, "airfield")]
        return [hex] if hex in fields else nearest_first(state, hex, fields)
    if hex in state.bases:
        return [] if state.bases[hex].captured or units_in(state, hex, other(side)) else [hex]
    if not units_in(state, hex, other(side)):
        return [hex]
    edge = (each for each in grid.within(hex, EDGE_SHIFT) if len(grid.neighbours(each)) < 6)
    free = (each for each in edge if terrain_of(state, each) == "sea" and not units_in(state, each, other(side)))
    return nearest_first(state, hex, free)


def _roll_for_b1(state: State) -> Flow[None]:
    for unit in state.units.values():
        home = state.pack.fronts[unit.counter].home
        if unit.counter == state.pack.charts.b1 and unit.status == "waiting" and (yield from die("the B-1")) == 0:
            put(state, [unit], home)
            yield from tell(ALL, Placed([unit.name], state.board.label(home)))
            if not is_open(state, home, NATO, "airfield"):
                yield from destroy(state, unit, "lost with its airfield")


def relieve_crowding(state: State) -> Flow[None]:
    """Reinforcements may arrive overstacked, but after the Action Phase the last to come must move on (26.2)."""
    for hex in state.bases:
        side = state.pack.bases[hex].side
        here = sorted(parked(state, hex, side), key=lambda unit: not state.pack.fronts[unit.counter].home)
        for unit in here[WARPLANES_PER_AIRFIELD:]:
            if fields := nearest_first(state, hex, airfields_for(state, [unit])):
                unit.hex = yield from pick_hex(side, f"There is no room for {unit.name} in {hex}.", fields)
                yield from tell(ALL, Placed([unit.name], state.board.label(unit.hex)))
            else:
                yield from destroy(state, unit, "lost, with nowhere to land")
    for ship in sorted(afloat(state, arm="surface"), key=lambda ship: not ship.group)[::-1]:
        if ship.type in COMBAT_SHIPS and is_overstacked(state, units_in(state, ship.hex, ship.side)):
            room = nearest_first(state, ship.hex, Voyage(state, [ship]).destinations())
            if room:
                ship.hex, ship.group = room[0], 0
                yield from tell(audience_of(state, [ship]), Placed([ship.name], state.board.label(ship.hex)))
    yield from share_markers(state)
