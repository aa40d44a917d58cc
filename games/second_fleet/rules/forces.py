"""Creates a scenario's units, and brings on reinforcements (26.0) and the B-1 (24.2)."""

from collections import Counter
from collections.abc import Sequence

from games.kit.dice import d10
from games.kit.flow import Flow, tell
from games.kit.sides import ALL, SIDES, Side, other
from games.kit.units import names_of
from games.second_fleet.components import Components
from games.second_fleet.rules.damage import destroy
from games.second_fleet.rules.decisions import pick_hex
from games.second_fleet.rules.detection import share_markers
from games.second_fleet.rules.events import Placed, announce
from games.second_fleet.schema import Force, Preparedness
from games.second_fleet.state import NATO, SIDE_NAMES, SUPPLY_SHIPS, State, Unit, new_unit

LEVELS: tuple[Preparedness, ...] = ("low", "moderate", "high")
ENHANCEMENT, EDGE_SHIFT = 3, 4


def preparedness(options: Sequence[str]) -> Preparedness:
    return next((level for level in LEVELS[:0:-1] if f"{level}-preparedness" in options), "low")


def create_units(pack: Components, scenario: str, options: Sequence[str]) -> dict[str, Unit]:
    """Create every unit that might take part, as waiting. Supply ships come only with logistics (26.1, 28.3)."""
    ready = LEVELS[: LEVELS.index(preparedness(options)) + 1]
    listed = [
        (entry, counter, force.wing)
        for entry, force in enumerate(pack.forces[scenario])
        for counter in force.units
        if force.level in ready and ("logistics" in options or pack.fronts[counter].type not in SUPPLY_SHIPS)
    ]
    spares = pack.charts.future_combatants if "future-combatants" in options else []
    listed += [(-1, counter, []) for counter in (*spares, *([pack.charts.b1] if "b-1" in options else []))]
    crewed = [(entry, counter, wing or pack.fronts[counter].wing) for entry, counter, wing in listed]
    models = Counter(each.rpartition(":")[2] for _, counter, wing in crewed for each in (counter, *wing))
    units: dict[str, Unit] = {}

    def add(counter: str, entry: int, carrier: str = "") -> Unit:
        unit = new_unit(pack.fronts[counter], units, numbered=models[counter.rpartition(":")[2]] > 1)
        unit.entry, unit.carrier, unit.status, unit.position = entry, carrier, "waiting", len(units)
        units[unit.name] = unit
        return unit

    for entry, counter, wing in crewed:
        ship = add(counter, entry)
        for each in wing if ship.type == "CV" else ():
            add(each, -1, ship.name)
    return units


def forces_of(state: State) -> list[Force]:
    return state.pack.forces[state.scenario]


def waiting_in(state: State, entry: int) -> list[Unit]:
    return [unit for unit in state.units.values() if unit.entry == entry and unit.status == "waiting"]


def place_units(state: State, units: Sequence[Unit], hex: str) -> None:
    """Put units into play in a hex. A carrier brings its aircraft."""
    for unit in units:
        unit.status, unit.hex = "play", hex
        for each in state.units.values() if unit.type == "CV" else ():
            if each.carrier == unit.name and each.status == "waiting":
                each.status = "play"


def nearest_open_water(state: State, units: Sequence[Unit], hex: str) -> str:
    """Return the hex or, if winter has frozen it against these units, the nearest open water (16.2)."""
    if units[0].arm == "air" or state.terrain_of(hex) != "pack-ice" or all(unit.type in ("SN", "SB") for unit in units):
        return hex
    taken = {unit.hex for unit in state.afloat(other(units[0].side))}
    water = (each for each in state.board.grid if state.terrain_of(each) == "sea" and each not in taken)
    return state.nearest_first(hex, water)[0]


def reinforce(state: State) -> Flow[None]:
    for side in SIDES:
        command, table = state.commands[side], state.pack.charts.reinforcements[side]
        if command.delayed:
            command.delayed -= 1
            continue
        roll = yield from d10(f"{SIDE_NAMES[side]} reinforcements")
        first = command.box + 1
        command.box += table[min(roll + ENHANCEMENT * command.enhanced, len(table) - 1)]
        yield from announce(f"{SIDE_NAMES[side]} reinforcements, die {roll}: the marker moves to box {command.box}.")
        for box in range(first, command.box + 1):
            yield from _bring_group(state, side, box)
    yield from _roll_for_b1(state)
    yield from share_markers(state)


def _bring_group(state: State, side: Side, box: int) -> Flow[None]:
    """Bring on a reinforcement group. A die chooses between lines that are marked even and odd (26.2)."""
    lines = [(entry, force) for entry, force in enumerate(forces_of(state)) if (force.side, force.box) == (side, box)]
    parity = "any"
    if any(force.roll != "any" for _, force in lines):
        parity = "odd" if (yield from d10(f"which ships make up group {box}")) % 2 else "even"
    for entry, force in lines:
        if force.roll in ("any", parity):
            state.commands[side].reserves.paratroops += force.paratroops
            if units := waiting_in(state, entry):
                displaced = units[0].arm == "air" and not state.is_open(force.hexes[0], side, "airfield")
                for batch in [[unit] for unit in units] if displaced else [units]:
                    yield from _arrive(state, batch, force.hexes[0])


def _arrive(state: State, units: Sequence[Unit], hex: str) -> Flow[None]:
    side = units[0].side
    places = _places_for(state, units, nearest_open_water(state, units, hex))
    if not places:
        news = f"{', '.join(names_of(units))} cannot come to {hex}, and never will."
        yield from announce(news, side if state.blind else ALL)
        for unit in units:
            unit.status = "left"
        return
    hex = yield from pick_hex(side, f"{units[0].name} cannot arrive in {hex}.", places[:1] if state.blind else places)
    place_units(state, units, hex)
    yield from tell(state.audience_of(units), Placed(names_of(units), state.board.label(hex)))


def _places_for(state: State, units: Sequence[Unit], hex: str) -> list[str]:
    side, grid = units[0].side, state.board.grid
    if units[0].arm == "air":
        fields = state.open_bases(side, "airfield")
        return [hex] if hex in fields else state.nearest_first(hex, fields)
    if hex in state.bases:
        return [] if state.bases[hex].captured or state.units_in(hex, other(side)) else [hex]
    if not state.units_in(hex, other(side)):
        return [hex]
    edge = (each for each in grid.within(hex, EDGE_SHIFT) if len(grid.neighbours(each)) < 6)
    free = (each for each in edge if state.terrain_of(each) == "sea" and not state.units_in(each, other(side)))
    return state.nearest_first(hex, free)


def _roll_for_b1(state: State) -> Flow[None]:
    for unit in state.units.values():
        home = state.pack.fronts[unit.counter].home
        if unit.counter == state.pack.charts.b1 and unit.status == "waiting" and (yield from d10("the B-1")) == 0:
            place_units(state, [unit], home)
            yield from tell(ALL, Placed([unit.name], state.board.label(home)))
            if not state.is_open(home, NATO, "airfield"):
                yield from destroy(state, unit, "lost with its airfield")
