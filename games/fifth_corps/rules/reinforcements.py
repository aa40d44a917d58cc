"""Brings on reinforcements (17.0), keeps the Pact's march order (17.2), and stations its helicopters (35.32)."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice

from games.fifth_corps.rules import slips
from games.fifth_corps.rules.activation import activate, after_finishing
from games.fifth_corps.rules.movement import Mover, Trip, describe_trip, require_no_slip, travel
from games.fifth_corps.rules.terrain import Ground
from games.fifth_corps.state import PACT, Column, State, Unit, Why, halves, refuse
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
    behind: str = ""

    def text(self) -> str:
        column = f", in the column of {self.behind}" if self.behind else ""
        return f"To enter at {self.hex}{column}: {', '.join(self.units)}."


class Stationed(Event):
    units: list[str]
    says = "Stationed off the map: {units}."


class Forfeited(Event):
    units: list[str]
    says = "Not brought on, and out of the game: {units}."
    notable = True


class Assign(Command[State]):
    formation: fields.Formation
    hexes: list[fields.Hex]

    syntax = "assign {formation} to {hexes}"
    help = "Before any unit moves, give an arriving Pact formation its entry hex, or one for each of its two columns."
    example = "assign 20G to 2248"
    wording = (
        "enter|entry|entry hex|use entry|take entry|arrive|come on|come in|bring on|bring in|bring|use; "
        "at|via|through|by|in at = to; entry|entry hex|for|autobahn|column|in two columns ="
    )
    precedes_moves = True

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
        elif not actor:
            for formation in dict.fromkeys(view.units[name].formation for name in slips.unassigned(view)):
                orders = (cls(formation, [hex]) for hex in _best_entries(view))
                yield from islice((Option(order) for order in orders if order.is_legal(view, side)), 1)


class Attach(Command[State]):
    units: list[fields.Unit]
    hex: fields.Hex
    behind: fields.Unit | None = None
    alone: bool = False

    syntax = "attach {units} at {hex} [behind {behind}] [alone]"
    help = (
        "Before any unit moves, give non-divisional arrivals an entry hex. They join the column of the unit named, "
        "or none with `alone`, or else the last column there."
    )
    example = "attach 206/8GA at 2248"
    wording = "add|join|follow|enter|come on|come in|arrive; column|convoy =; by = at"
    precedes_moves = True

    @classmethod
    def suits(cls, view: State, unit: str) -> bool:
        due = (each for each in view.arrivals() if each.name == unit and each.side == PACT)
        return any(not march_order(view, each.formation) for each in due)

    def check(self, view: State, side: Side) -> "Attach":
        units = [require_due(view, name) for name in dict.fromkeys(self.units)]
        for unit in units:
            if any(unit.name in column for column in march_order(view, unit.formation)):
                hint = f'Write "assign {unit.formation} to HEX".'
                raise Illegal(f"{unit.name} enters with its division", "17.2", hint)
        _require_assignable(view, units, [self.hex])
        if self.behind:
            self._require_column(view, self.behind, units)
        return self.but(units=names_of(units))

    def _require_column(self, view: State, behind: str, units: list[Unit]) -> None:
        if self.alone:
            raise Illegal('write "behind" or "alone", not both', "17.25")
        if not (column := view.column_of(behind)):
            raise Illegal(f"{behind} is in no column", "17.25", 'Put its division\'s "assign" line first.')
        if column.entry != self.hex:
            raise Illegal(f"the column of {behind} enters at {column.entry}", "17.21")
        if any(unit.role == "artillery-division" for unit in units):
            raise Illegal("an artillery division joins no column", "17.25A")

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        """Put the units at a column's tail (17.25). An artillery division joins no column (17.25A)."""
        phase = state.phase
        columns = [column for column in phase.columns if column.entry == self.hex and not self.alone]
        column = state.column_of(self.behind) if self.behind else next(reversed(columns), None)
        for unit in state.named(self.units):
            if column and unit.role != "artillery-division":
                column.tail.append(unit.name)
            else:
                phase.entries[unit.name] = self.hex
        if self.behind or self.alone:
            phase.placed += self.units
        yield from tell(ALL, Assigned(self.units, self.hex, self.behind or ""))

    @classmethod
    def is_usable(cls, view: State, side: Side) -> bool:
        return Assign.is_usable(view, side) and not all(unit.division for unit in view.arrivals())

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterator[Option]:
        if (unit := view.unit_if(actor, "due")) and not unit.division:
            for hex in _entries_to_assign(view, unit):
                leaders = [column.units[0] for column in view.phase.columns if column.entry == hex and column.units]
                yield from (Option(cls([unit.name], hex, leader), hex, "column") for leader in leaders)
                yield Option(cls([unit.name], hex, alone=bool(leaders)), hex, "entry")


class Station(Command[State]):
    units: list[fields.Unit]

    syntax = "station {units}"
    help = "Keep arriving Pact helicopters off the map for good, to give support near the east edge."
    example = "station 20/8GA"
    wording = "keep|stay|remain|base; off map|off-map|off the map|off board|off the board ="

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
    anyway: bool = False

    syntax = "enter {unit} [at {at}] [to {to}] [via {via}] [overstack] [anyway]"
    help = "Bring a reinforcement on, and move it. A Pact unit comes on at the hex that it was assigned."
    example = "enter A/1/11C at 3917 to 2621"
    wording = "move to|drive to|go to|advance to|continue to|proceed to|push on to|march to = to; by = at"
    is_arrival = True

    @classmethod
    def suits(cls, view: State, unit: str) -> bool:
        return unit in view.units and not view.units[unit].hex

    def check(self, view: State, side: Side) -> "Enter":
        trip = plan_entry(view, self)
        require_no_slip(view, trip, anyway=self.anyway)
        return Enter(self.unit, trip.start, None, trip.path, self.overstack, self.anyway)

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
        if not (unit := view.unit_if(actor, "due")) or slips.unassigned(view):
            return
        ground = Ground(after_finishing(view))
        gates = open_entries(ground, side)
        if side == PACT:
            gates = [gate for gate in gates if gate == view.entry_of(unit.name) and not why_not_next(view, unit.name)]
        cheapest: dict[str, tuple[int, str]] = {}
        for gate in gates:
            for hex, cost in entry_mover(ground, unit, gate).safe_destinations().items():
                cheapest[hex] = min(cheapest.get(hex, (cost, gate)), (cost, gate))
        for hex, (cost, gate) in cheapest.items():
            yield Option(cls(unit.name, gate, None if hex == gate else hex), hex, halves(cost))


class Forfeit(Command[State]):
    units: list[fields.Unit] = []

    syntax = "forfeit [{units}]"
    help = "Let the phase end without these reinforcements, or any that are still waiting. They are lost for good."
    example = "forfeit 944/20G"
    wording = "give up|leave behind"

    def check(self, view: State, side: Side) -> "Forfeit":
        if not (names := [require_due(view, name).name for name in self.units] or left_behind(view)):
            raise Illegal("no reinforcement of yours is waiting to enter", "17.13")
        return Forfeit(names)

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        """Note the owner's consent. The units hold up nobody now, and can still enter until they are passed over."""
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
    """Detach and return the units at a hex that are to follow its last column, their owner having named none."""
    phase = state.phase
    waiting = [n for n, at in phase.entries.items() if at == hex and state.units[n].role != "artillery-division"]
    waiting += [name for column in phase.columns if column.entry == hex for name in column.tail]
    followers = [name for name in waiting if name not in phase.placed]
    phase.entries = {name: at for name, at in phase.entries.items() if name not in followers}
    for column in phase.columns:
        column.tail = [name for name in column.tail if name not in followers]
    return followers


def _ahead_of(state: State, name: str) -> Iterator[tuple[str, str]]:
    """Yield each unit that comes before this one in the march order, with the rule that says so."""
    phase, column, entry = state.phase, state.column_of(name), state.entry_of(name)
    sharing = [each for each in phase.columns if each.entry == entry and each is not column]

    def began(one: Column) -> int:
        return next((i for i, each in enumerate(phase.entered) if state.column_of(each) is one), len(phase.entered))

    if column is None:
        if state.units[name].role == "artillery-division":
            yield from ((each, "17.25A") for other_column in sharing for each in other_column.units)
        return
    for twin in sharing:
        if twin.division == column.division and began(twin) < began(column):
            yield from ((each, "17.23A") for each in (*twin.units, *twin.tail))
    if name in column.tail:
        yield from ((each, "17.25") for each in column.units)
    else:
        yield from ((each, "17.2") for each in column.units[: column.units.index(name)])


def why_not_next(state: State, name: str) -> Why:
    """Return why the march order keeps a Pact unit from entering now. A forfeited unit holds up nobody."""
    phase = state.phase
    for first, rule in _ahead_of(state, name):
        if state.units[first].status == "due" and first not in phase.waived:
            return f"{first} must enter before {name}", rule
    for later in phase.entered if name in phase.waived else ():
        if rule := dict(_ahead_of(state, later)).get(name, ""):
            return f"{name} was forfeited, and {later} has entered in its place", rule
    return None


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
        refuse(why_not_next(state, unit.name))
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
    mover.require_stop(trip, overstack=order.overstack)
    return trip


def _entries_to_assign(view: State, unit: Unit) -> list[str]:
    return open_entries(Ground(view), PACT) if unit.side == PACT and not view.entry_of(unit.name) else []


def _best_entries(view: State) -> list[str]:
    """Return the Pact's entry hexes: the least used first, and of those an Autobahn, or else the nearest to a goal."""
    theatre, load = view.theatre, Counter(view.entry_of(unit.name) for unit in view.arrivals())
    goals = [*view.sheet.objectives, *theatre.exits]

    def rank(hex: str) -> tuple[int, bool, int]:
        distance = min((theatre.grid.distance(hex, goal) for goal in goals), default=0)
        return load[hex], theatre.edge_roads[hex] != "autobahn", distance

    return sorted(open_entries(Ground(view), PACT), key=rank)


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
