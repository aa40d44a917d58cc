"""Brings on reinforcements (17.0), keeps the Pact's march order (17.2), and stations its helicopters (35.32)."""

from collections.abc import Iterator

from games.fifth_corps.rules.activation import activate, after_finishing
from games.fifth_corps.rules.movement import Mover, Trip, describe_trip, travel
from games.fifth_corps.rules.terrain import Ground
from games.fifth_corps.state import PACT, Column, State, Unit, halves
from games.kit import fields
from games.kit.commands import Command
from games.kit.errors import Illegal
from games.kit.events import Event
from games.kit.flow import Flow, tell
from games.kit.questions import Option
from games.kit.sides import ALL, Side, other
from games.kit.units import names_of
from games.kit.words import listed

_COLUMN_SPREAD = 7


class Assigned(Event):
    units: list[str]
    hex: str
    says = "To enter at {hex}: {units}."


class Stationed(Event):
    units: list[str]
    says = "Stationed off the map: {units}."


class Forfeited(Event):
    units: list[str]
    says = "Not brought on, and out of the game: {units}."


class Assign(Command[State]):
    formation: fields.Formation
    hexes: list[fields.Hex]

    syntax = "assign {formation} to {hexes}"
    help = "Before any unit moves, give an arriving Pact formation its entry hex, or one for each of its two columns."
    example = "assign 20G to 2248"

    def check(self, view: State, side: Side) -> "Assign | Attach":
        units = [unit for unit in view.arrivals() if unit.formation == self.formation]
        if not units:
            raise Illegal(f"no unit of {self.formation} is due to enter in this phase", "17.13")
        columns = march_order(view, self.formation)
        if len(self.hexes) > max(1, len(columns)):
            raise Illegal(f"{self.formation} takes {max(1, len(columns))} entry hexes at most", "17.21")
        if not columns:
            stays_off = view.sheet.off_map_range and any(unit.kind != "helicopter" for unit in units)
            by_road = [unit.name for unit in units if not (stays_off and unit.kind == "helicopter")]
            return Attach(by_road, self.hexes[0]).check(view, side)
        _require_assignable(view, units, self.hexes)
        if view.theatre.grid.distance(self.hexes[0], self.hexes[-1]) > _COLUMN_SPREAD:
            raise Illegal("a division's entry hexes must lie within eight hexes, counting both", "17.21")
        _require_one_in_the_north(view, self)
        return self

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        for units, hex in zip(march_order(state, self.formation), self.hexes * 2, strict=False):
            state.phase.columns.append(Column(self.formation, hex, units, _take_followers(state, hex)))
            yield from tell(ALL, Assigned(units, hex))

    @classmethod
    def is_usable(cls, view: State, side: Side) -> bool:
        return side == PACT and bool(view.arrivals()) and not view.phase.movers

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterator[Option]:
        if (unit := view.unit_if(actor, "due")) and unit.division:
            yield from (Option(cls(unit.formation, [hex]), hex, "entry") for hex in _entries_to_assign(view, unit))


class Attach(Command[State]):
    units: list[fields.Unit]
    hex: fields.Hex

    syntax = "attach {units} at {hex}"
    help = "Before any unit moves, give non-divisional arrivals an entry hex. They follow the last column there."
    example = "attach 206/8GA at 2248"

    def check(self, view: State, side: Side) -> "Attach":
        units = [require_due(view, name) for name in dict.fromkeys(self.units)]
        for unit in units:
            if any(unit.name in column for column in march_order(view, unit.formation)):
                hint = f'Write "assign {unit.formation} to HEX".'
                raise Illegal(f"{unit.name} enters with its division", "17.2", hint)
        _require_assignable(view, units, [self.hex])
        return Attach(names_of(units), self.hex)

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        """Put the units at a column's tail (17.25). An artillery division joins no column (17.25A)."""
        columns = [column for column in state.phase.columns if column.entry == self.hex]
        for unit in state.named(self.units):
            if columns and unit.role != "artillery-division":
                columns[-1].tail.append(unit.name)
            else:
                state.phase.entries[unit.name] = self.hex
        yield from tell(ALL, Assigned(self.units, self.hex))

    @classmethod
    def is_usable(cls, view: State, side: Side) -> bool:
        return Assign.is_usable(view, side) and not all(unit.division for unit in view.arrivals())

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterator[Option]:
        if (unit := view.unit_if(actor, "due")) and not unit.division:
            yield from (Option(cls([unit.name], hex), hex, "entry") for hex in _entries_to_assign(view, unit))


class Station(Command[State]):
    units: list[fields.Unit]

    syntax = "station {units}"
    help = "Keep arriving Pact helicopters off the map for good, to give support near the east edge."
    example = "station 20/8GA"

    def check(self, view: State, side: Side) -> "Station":
        for name in self.units:
            if not view.may_station(require_due(view, name)):
                raise Illegal(f"{name} may not be kept off the map in this scenario", "35.32")
        return self

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        for unit in state.named(self.units):
            unit.status = "off-map"
        yield from tell(ALL, Stationed(self.units))

    @classmethod
    def is_usable(cls, view: State, side: Side) -> bool:
        return any(view.may_station(unit) for unit in view.arrivals())

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> list[Option]:
        return [Option(cls([actor]))] if actor else []


class Enter(Command[State]):
    unit: fields.Unit
    at: fields.Hex | None = None
    to: fields.Hex | None = None
    via: list[fields.Hex] = []
    overstack: bool = False

    syntax = "enter {unit} [at {at}] [to {to}] [via {via}] [overstack]"
    help = "Bring a reinforcement on, and move it. A Pact unit comes on at the hex that it was assigned."
    example = "enter A/1/11C at 3917 to 2621"

    def check(self, view: State, side: Side) -> "Enter":
        trip = plan_entry(view, self)
        return Enter(self.unit, trip.start, None, trip.path, self.overstack)

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        yield from activate(state, [self.unit])
        trip, phase = plan_entry(state, self), state.phase
        phase.queues[trip.start] = phase.queues.get(trip.start, 0) + 1
        phase.entered.append(self.unit)
        yield from travel(state, trip, entering=True)

    def describe(self, view: State, side: Side) -> Iterator[str]:
        return describe_trip(view, plan_entry(view, self))

    @classmethod
    def is_usable(cls, view: State, side: Side) -> bool:
        return bool(view.arrivals())

    @classmethod
    def options(cls, view: State, side: Side, actor: str | None) -> Iterator[Option]:
        """Offer each hex that the unit can reach, from the entry hex that makes it cheapest."""
        if not (unit := view.unit_if(actor, "due")):
            return
        ground = Ground(after_finishing(view))
        gates = open_entries(ground, side)
        if side == PACT:
            gates = [gate for gate in gates if gate == view.entry_of(unit.name) and not ahead_of(view, unit.name)]
        cheapest: dict[str, tuple[int, str]] = {}
        for gate in gates:
            for hex, cost in entry_mover(ground, unit, gate).destinations().items():
                cheapest[hex] = min(cheapest.get(hex, (cost, gate)), (cost, gate))
        for hex, (cost, gate) in cheapest.items():
            yield Option(cls(unit.name, gate, None if hex == gate else hex), hex, halves(cost))


class Forfeit(Command[State]):
    units: list[fields.Unit] = []

    syntax = "forfeit [{units}]"
    help = "Let the phase end without these reinforcements, or any that are still waiting. They are lost for good."
    example = "forfeit 944/20G"

    def check(self, view: State, side: Side) -> "Forfeit":
        if not (names := [require_due(view, name).name for name in self.units] or left_behind(view)):
            raise Illegal("no reinforcement of yours is waiting to enter", "17.13")
        return Forfeit(names)

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        """Note the owner's consent. The units keep their places in the march order until the phase ends."""
        state.phase.waived = list(dict.fromkeys([*state.phase.waived, *self.units]))
        yield from ()

    @classmethod
    def is_usable(cls, view: State, side: Side) -> bool:
        return bool(left_behind(view))


def require_due(state: State, name: str) -> Unit:
    unit = state.unit_named(name)
    if unit.status != "due":
        raise Illegal(f"{name} is not waiting to enter by road", "17.0")
    if unit.due != state.turn or not state.phase.initial:
        raise Illegal(f"{name} can enter only in your initial phase of turn {unit.due}", "17.13")
    return unit


def open_entries(ground: Ground, side: Side) -> list[str]:
    closed, left = ground.closed_to(side), ground.state.land.exits
    return [hex for hex in entries_of(ground.state, side) if hex not in closed and left.get(hex, side) == side]


def entries_of(state: State, side: Side) -> list[str]:
    """Return a side's entry hexes. With no entry edge, late territorials enter from the west (25.4)."""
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
    """Return the cost of waiting behind the units that have already entered at a hex (17.1)."""
    return state.phase.queues.get(hex, 0) * (1 if state.theatre.edge_roads[hex] == "autobahn" else 2)


def _require_assignable(view: State, units: list[Unit], hexes: list[str]) -> None:
    if view.phase.side != PACT:
        raise Illegal("NATO units need no assignment", "17.12", 'Write "enter UNIT at HEX".')
    if view.phase.movers:
        raise Illegal("entry hexes must be assigned before any unit moves", "17.22", "Put this line first.")
    for unit in units:
        if view.entry_of(unit.name):
            raise Illegal(f"{unit.name} has its entry hex already", "17.22")
    for hex in hexes:
        _require_entry(Ground(view), PACT, hex)


def march_order(state: State, division: str) -> list[list[str]]:
    """Return the columns in which a division is still to arrive."""
    due = names_of(state.arrivals())
    rows = sorted((row for row in state.pack.march_order if row.division == division), key=lambda row: row.column)
    return [column for row in rows if (column := [name for name in row.units if name in due])]


def _require_one_in_the_north(view: State, order: Assign) -> None:
    """Require that one of the first two divisions of the Battle for Fulda enters in the north (35.3)."""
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
    """Detach and return the non-divisional units at a hex, so that they can follow its last column (17.25)."""
    phase = state.phase
    followers = [n for n, at in phase.entries.items() if at == hex and state.units[n].role != "artillery-division"]
    phase.entries = {name: at for name, at in phase.entries.items() if name not in followers}
    for column in phase.columns:
        if column.entry == hex:
            followers, column.tail = [*followers, *column.tail], []
    return followers


def ahead_of(state: State, name: str) -> tuple[str, str] | None:
    """Return a unit that must enter before this one, and the rule that says so."""
    column, entry = state.column_of(name), state.entry_of(name)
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


def entry_mover(ground: Ground, unit: Unit, hex: str | None) -> Mover:
    """Return the `Mover` for a reinforcement at the map's edge, or raise `Illegal` if it may not enter there now."""
    state = ground.state
    if unit.side == PACT:
        assigned = state.entry_of(unit.name)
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
    """Return the entry hex from which a NATO unit reaches a hex most cheaply, or failing that the nearest."""
    if unit.side == PACT:
        return None

    def effort(entry: str) -> tuple[int, int]:
        cost = entry_mover(ground, unit, entry).destinations().get(goal)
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
    mover = entry_mover(ground, unit, order.at or nearest_entry(ground, unit, goal or ""))
    trip = mover.trip(order.via, order.to)
    mover.require_points(trip)
    mover.require_stop(trip.end, overstack=order.overstack)
    return trip


def _entries_to_assign(view: State, unit: Unit) -> list[str]:
    return open_entries(Ground(view), PACT) if unit.side == PACT and not view.entry_of(unit.name) else []


def left_behind(state: State) -> list[str]:
    """Return the reinforcements that would be lost if the phase ended now, and that are not yet forfeited."""
    late = (unit.name for unit in state.arrivals() if not state.may_station(unit))
    return [name for name in late if name not in state.phase.waived]


def close_entries(state: State) -> Flow[None]:
    """Station the helicopters that were not brought on, and take the other late units out of the game (17.13)."""
    if helicopters := [unit.name for unit in state.arrivals() if state.may_station(unit)]:
        yield from Station(helicopters).carry_out(state, PACT)
    if late := state.arrivals():
        for unit in late:
            unit.status = "forfeited"
        yield from tell(ALL, Forfeited(names_of(late)))
