"""Reinforcements (17.0), the Pact's march order (17.2), and its helicopters off the map (35.32)."""

from games.fifth_corps.activation import activate, after_finishing, unit_named
from games.fifth_corps.events import Assigned, Forfeited, Stationed
from games.fifth_corps.movement import travel
from games.fifth_corps.orders import Assign, Attach, Enter, Forfeit, Station
from games.fifth_corps.routes import Mover, Trip, column_of
from games.fifth_corps.state import PACT, Column, State, Unit, names_of
from games.fifth_corps.zones import Ground
from games.kit.errors import Illegal
from games.kit.flow import Flow, tell
from games.kit.sides import ALL, Side, other
from games.kit.words import listed

_COLUMN_SPREAD = 7


def arrivals(state: State) -> list[Unit]:
    """The units that may still come on in this phase."""
    due = state.forces(state.phase.side, "due") if state.phase.initial else []
    return [unit for unit in due if unit.due == state.turn]


def require_due(state: State, name: str) -> Unit:
    unit = unit_named(state, name)
    if unit.status != "due":
        raise Illegal(f"{name} is not waiting to enter by road", "17.0")
    if unit.due != state.turn or not state.phase.initial:
        raise Illegal(f"{name} can enter only in your initial phase of turn {unit.due}", "17.13")
    return unit


def open_entries(ground: Ground, side: Side) -> list[str]:
    closed = {*ground.held(other(side)), *ground.off_limits(side)}
    left = ground.state.land.exits
    return [hex for hex in entries_of(ground.state, side) if hex not in closed and left.get(hex, side) == side]


def entries_of(state: State, side: Side) -> list[str]:
    """A side that is given no entry edge brings late territorials on from the west (25.4)."""
    return state.theatre.entries[side] or state.theatre.along(["west"])


def _require_entry(ground: Ground, side: Side, hex: str) -> None:
    usable = open_entries(ground, side)
    if hex in usable:
        return
    hint = f"You can use {listed(usable)}."
    if hex not in entries_of(ground.state, side):
        raise Illegal(f"{hex} is not one of your entry hexes", "17.0", hint)
    if hex in ground.off_limits(side):
        raise Illegal(f"NATO may not enter {hex} in this phase", "24.33", hint)
    if ground.holds(other(side), hex):
        raise Illegal(f"{hex} is held by the enemy", "17.14", hint)
    raise Illegal(f"an enemy unit has left the map from {hex}", "17.15", hint)


def queue_cost(state: State, hex: str) -> int:
    """Each unit waits behind those that came before it (17.1)."""
    ahead = state.phase.queues.get(hex, 0)
    return ahead * (1 if state.theatre.gates[hex] == "autobahn" else 2)


def entry_of(state: State, name: str) -> str:
    """The hex that a Pact unit has been assigned, if any."""
    column = column_of(state, name)
    return column.entry if column else state.phase.entries.get(name, "")


def _require_assignable(view: State, units: list[Unit], hexes: list[str]) -> None:
    if view.phase.side != PACT:
        raise Illegal("NATO units need no assignment", "17.12", 'Write "enter UNIT at HEX".')
    if view.phase.movers:
        raise Illegal("entry hexes must be assigned before any unit moves", "17.22", "Put this line first.")
    for unit in units:
        if entry_of(view, unit.name):
            raise Illegal(f"{unit.name} has its entry hex already", "17.22")
    for hex in hexes:
        _require_entry(Ground(view), PACT, hex)


def march_order(state: State, division: str) -> list[list[str]]:
    """The columns in which a division is still to arrive."""
    due = names_of(arrivals(state))
    rows = sorted((row for row in state.pack.march_order if row.division == division), key=lambda row: row.column)
    return [column for row in rows if (column := [name for name in row.units if name in due])]


def check_assign(view: State, order: Assign) -> Assign | Attach:
    units = [unit for unit in arrivals(view) if unit.formation == order.formation]
    if not units:
        raise Illegal(f"no unit of {order.formation} is due to enter in this phase", "17.13")
    columns = march_order(view, order.formation)
    if len(order.hexes) > max(1, len(columns)):
        raise Illegal(f"{order.formation} takes {max(1, len(columns))} entry hexes at most", "17.21")
    if not columns:
        stays_off = view.sheet.off_map_range and any(unit.kind != "helicopter" for unit in units)
        by_road = [unit.name for unit in units if not (stays_off and unit.kind == "helicopter")]
        return check_attach(view, Attach(by_road, order.hexes[0]))
    _require_assignable(view, units, order.hexes)
    if view.theatre.grid.distance(order.hexes[0], order.hexes[-1]) > _COLUMN_SPREAD:
        raise Illegal("a division's entry hexes must lie within eight hexes, counting both", "17.21")
    _require_one_in_the_north(view, order)
    return order


def _require_one_in_the_north(view: State, order: Assign) -> None:
    """In the Battle for Fulda, one of the first two divisions enters in the north (35.3)."""
    line = view.sheet.one_division_north_of
    if not line or view.turn > 1:
        return
    hexes: dict[str, list[str]] = {order.formation: order.hexes}
    for column in view.phase.columns:
        hexes.setdefault(column.division, []).append(column.entry)
    place = view.theatre.grid.coordinates
    if len(hexes) > 1 and not any(all(place[hex][0] > line for hex in each) for each in hexes.values()):
        raise Illegal(f"one of this turn's divisions must enter north of {line}{view.theatre.east_edge}", "35.3")


def _take_followers(state: State, hex: str) -> list[str]:
    """Non-divisional units follow the last column at their hex, whichever was assigned first (17.25)."""
    phase = state.phase
    followers = [n for n, at in phase.entries.items() if at == hex and state.units[n].role != "artillery-division"]
    phase.entries = {name: at for name, at in phase.entries.items() if name not in followers}
    for column in phase.columns:
        if column.entry == hex:
            followers, column.tail = [*followers, *column.tail], []
    return followers


def assign(state: State, order: Assign) -> Flow[None]:
    for units, hex in zip(march_order(state, order.formation), order.hexes * 2, strict=False):
        state.phase.columns.append(Column(order.formation, hex, units, _take_followers(state, hex)))
        yield from tell(ALL, Assigned(units, hex))


def check_attach(view: State, order: Attach) -> Attach:
    units = [require_due(view, name) for name in dict.fromkeys(order.units)]
    for unit in units:
        if any(unit.name in column for column in march_order(view, unit.formation)):
            raise Illegal(f"{unit.name} enters with its division", "17.2", f'Write "assign {unit.formation} to HEX".')
    _require_assignable(view, units, [order.hex])
    return Attach(names_of(units), order.hex)


def attach(state: State, order: Attach) -> Flow[None]:
    """Non-divisional units join a column's tail (17.25). An artillery division keeps to itself (17.25A)."""
    columns = [column for column in state.phase.columns if column.entry == order.hex]
    for unit in state.named(order.units):
        if columns and unit.role != "artillery-division":
            columns[-1].tail.append(unit.name)
        else:
            state.phase.entries[unit.name] = order.hex
    yield from tell(ALL, Assigned(order.units, order.hex))


def ahead_of(state: State, name: str) -> tuple[str, str] | None:
    """A unit that must enter before this one, and the rule."""
    column, entry = column_of(state, name), entry_of(state, name)
    sharing = [each for each in state.phase.columns if each.entry == entry and each is not column]

    def waiting(names: list[str]) -> list[str]:
        return [each for each in names if state.units[each].status == "due"]

    if column is None:
        before = waiting([each for other_column in sharing for each in other_column.units])
        return (before[0], "17.25A" if state.units[name].role == "artillery-division" else "17.25") if before else None
    for twin in sharing:
        if twin.division == column.division and twin.route and (before := waiting([*twin.units, *twin.tail])):
            return before[0], "17.23A"
    if name in column.tail:
        return next(((each, "17.25") for each in waiting(column.units)), None)
    return next(((each, "17.2") for each in waiting(column.units[: column.units.index(name)])), None)


def entrant(ground: Ground, unit: Unit, hex: str | None) -> Mover:
    """A reinforcement at the edge of the map, if it may come on there now."""
    state = ground.state
    if unit.side == PACT:
        assigned = entry_of(state, unit.name)
        if not assigned:
            line = f"assign {unit.formation} to" if unit.division else f"attach {unit.name} at"
            raise Illegal(f"{unit.name} has no entry hex", "17.22", f'Before any unit moves, write "{line} HEX".')
        if hex not in (None, assigned):
            raise Illegal(f"{unit.name} must enter at {assigned}", "17.21")
        if first := ahead_of(state, unit.name):
            raise Illegal(f"{first[0]} must enter before {unit.name}", first[1])
        hex = assigned
    assert hex is not None
    _require_entry(ground, unit.side, hex)
    return Mover(ground, [unit], hex, queue_cost(state, hex))


def nearest_entry(ground: Ground, unit: Unit, goal: str) -> str | None:
    """For a NATO unit, the entry hex from which a hex is cheapest to reach, or failing that the nearest."""
    if unit.side == PACT:
        return None

    def effort(entry: str) -> tuple[int, int]:
        cost = entrant(ground, unit, entry).destinations().get(goal)
        return (0, cost) if cost is not None else (1, ground.grid.distance(entry, goal))

    if not (entries := open_entries(ground, unit.side)):
        raise Illegal("every entry hex of yours is closed", "17.14")
    return min(entries, key=effort)


def plan_entry(view: State, order: Enter) -> Trip:
    unit, ground = require_due(view, order.unit), Ground(after_finishing(view, [order.unit]))
    goal = next(iter(order.via), order.to)
    if unit.side != PACT and not (order.at or goal):
        hint = f"You can use {listed(open_entries(ground, unit.side))}."
        raise Illegal(f'say where {unit.name} enters, with "at HEX"', "17.0", hint)
    mover = entrant(ground, unit, order.at or nearest_entry(ground, unit, goal or ""))
    trip = mover.trip(order.via, order.to)
    mover.require_points(trip)
    mover.require_stop(trip.end, overstack=order.overstack)
    return trip


def check_enter(view: State, order: Enter) -> Enter:
    trip = plan_entry(view, order)
    return Enter(order.unit, trip.start, None, trip.path, order.overstack)


def enter(state: State, order: Enter) -> Flow[None]:
    yield from activate(state, [order.unit])
    trip, phase = plan_entry(state, order), state.phase
    phase.queues[trip.start] = phase.queues.get(trip.start, 0) + 1
    phase.entered.append(order.unit)
    yield from travel(state, trip, entering=True)


def may_station(state: State, unit: Unit) -> bool:
    return bool(state.sheet.off_map_range) and unit.side == PACT and unit.kind == "helicopter"


def check_station(view: State, order: Station) -> Station:
    for name in order.units:
        if not may_station(view, require_due(view, name)):
            raise Illegal(f"{name} may not be kept off the map in this scenario", "35.32")
    return order


def station(state: State, order: Station) -> Flow[None]:
    for unit in state.named(order.units):
        unit.status = "off-map"
    yield from tell(ALL, Stationed(order.units))


def left_behind(state: State) -> list[str]:
    """The reinforcements that would be lost, without their owner's leave, if the phase ended now."""
    late = (unit.name for unit in arrivals(state) if not may_station(state, unit))
    return [name for name in late if name not in state.phase.waived]


def check_forfeit(view: State, order: Forfeit) -> Forfeit:
    if not (names := [require_due(view, name).name for name in order.units] or left_behind(view)):
        raise Illegal("no reinforcement of yours is waiting to enter", "17.13")
    return Forfeit(names)


def forfeit(state: State, order: Forfeit) -> Flow[None]:
    """They stay in their columns until the phase ends, so this is no way round the march order."""
    state.phase.waived = list(dict.fromkeys([*state.phase.waived, *order.units]))
    yield from ()


def close_entries(state: State) -> Flow[None]:
    """Helicopters that were not brought on stay off the map. Other units have missed their turn (17.13)."""
    if helicopters := [unit.name for unit in arrivals(state) if may_station(state, unit)]:
        yield from station(state, Station(helicopters))
    if late := arrivals(state):
        for unit in late:
            unit.status = "forfeited"
        yield from tell(ALL, Forfeited(names_of(late)))
