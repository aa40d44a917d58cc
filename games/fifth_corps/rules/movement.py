"""Finds and checks paths (5.2, 6.1), and moves a stack, which may break contact (6.2) or leave the map (5.4)."""

from collections.abc import Collection, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from games.fifth_corps.rules import slips
from games.fifth_corps.rules.activation import activate, after_finishing, finish, free_to_act, stack_to_move, surcharge
from games.fifth_corps.rules.columns import Route, column_among, record_step
from games.fifth_corps.rules.encounters import Halted, Moved, has_encounter, is_interdicted, put, resolve_encounters
from games.fifth_corps.rules.friction import alive, take_off
from games.fifth_corps.rules.stacking import has_room, overstacked, require_room, stack_with
from games.fifth_corps.rules.terrain import Ground, Mobility, MoveCosts, Steps
from games.fifth_corps.rules.victory import exit_points
from games.fifth_corps.state import HALVES, NATO, PACT, State, Unit, halves, refuse
from games.kit import fields
from games.kit.commands import Command
from games.kit.errors import Illegal
from games.kit.events import Event
from games.kit.flow import Flow, roll, tell
from games.kit.paths import UNLIMITED, Reach, reach
from games.kit.questions import Option
from games.kit.sides import ALL, Side, other
from games.kit.units import names_of
from games.kit.words import listed

_BREAKS_CONTACT = 3


class Disengaging(Event):
    units: list[str]
    die: int
    modifier: int
    free: bool

    def text(self) -> str:
        die = f"{self.die}{self.modifier:+}" if self.modifier else self.die
        return f"{listed(self.units)} {'broke' if self.free else 'failed to break'} contact (die {die})."


class Exited(Event):
    unit: str
    place: str
    points: int
    says = "{unit} left the map at {place}, for {points} VP."
    notable = True


class Move(Command[State]):
    units: list[fields.Unit]
    to: fields.Hex | None = None
    via: list[fields.Hex] = []
    exit: bool = False
    overstack: bool = False
    anyway: bool = False

    syntax = "move {units} [to {to}] [via {via}] [exit] [overstack] [anyway]"
    help = "Move a unit or a stack by the cheapest path, or through the hexes given. It may then attack or move on."
    example = "move 29/20G to 1738"
    wording = "fly|disengage|pull out|screen|block|cover; off the map|and exit|off map|off the board = exit"

    def check(self, view: State, side: Side) -> "Move":
        trip = plan_move(view, self)
        require_no_slip(view, trip, anyway=self.anyway)
        return Move(names_of(trip.units), None, trip.path, self.exit, self.overstack, self.anyway)

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        active = yield from activate(state, self.units)
        trip = plan_move(state, self)
        if trip.disengaging and not (yield from _disengage(state, trip.units)):
            yield from finish(state)
            return
        active.disengaged |= trip.disengaging
        if (yield from travel(state, trip)) and self.exit:
            yield from _leave(state, alive(trip.units), trip.end)

    def describe(self, view: State, side: Side) -> Iterator[str]:
        return describe_trip(view, plan_move(view, self))

    @classmethod
    def options(cls, view: State, side: Side, actor: str | None) -> Iterator[Option]:
        """Offer each move and, from the same search, each `exit`."""
        if slips.unassigned(view) or not (found := free_to_act(view, actor)):
            return
        ground, unit = found
        mover, left = Mover(ground, [unit]), ground.state.points_left([unit])
        exits = ground.theatre.exits if side == PACT and not unit.is_air_landed else {}
        for hex, cost in mover.safe_destinations().items():
            if hex != unit.hex:
                yield Option(cls([unit.name], hex), hex, halves(cost))
            if hex in exits and hex not in mover.zone and cost + exit_cost(ground.state, [unit], hex) <= left:
                yield Option(Exit([unit.name], hex), hex, "exit")


class Exit(Command[State]):
    units: list[fields.Unit]
    at: fields.Hex | None = None
    anyway: bool = False

    syntax = "exit {units} [at {at}] [anyway]"
    help = "Move Soviet units to an exit hex and off the map, for victory points."
    example = "exit 29/20G at 1126"
    wording = (
        "leave the map|leave the board|leave at|leave by|move off|drive off|go off; "
        "off|off the map|off the board|west edge ="
    )

    def check(self, view: State, side: Side) -> Move:
        return Move(self.units, self.at, exit=True, anyway=self.anyway).check(view, side)

    @classmethod
    def is_usable(cls, view: State, side: Side) -> bool:
        return side == PACT and bool(view.theatre.exits)


@dataclass
class Trip:
    """Holds a checked move and its costs."""

    units: list[Unit]
    start: str
    path: list[str]
    costs: list[int]
    start_cost: int
    """Paid before the first step: to enter the map, or to leave an enemy zone."""
    disengaging: bool
    exit_cost: int = 0

    @property
    def end(self) -> str:
        return self.path[-1] if self.path else self.start

    @property
    def cost(self) -> int:
        return self.start_cost + sum(self.costs) + self.exit_cost


class Mover:
    """Finds paths for one stack or, given an entry hex and the cost of its queue, for one reinforcement."""

    def __init__(self, ground: Ground, units: list[Unit], entry: str = "", queue: int = 0) -> None:
        state, side = ground.state, units[0].side
        self.ground, self.units, self.start = ground, units, entry or units[0].hex
        self.move_costs = MoveCosts(ground, Mobility.of(units), units)
        self.zone = ground.zone(other(side))
        active = state.activation_of(units)
        self.disengaging = self.start in self.zone and not (entry or active.spent or active.trail)
        self.start_cost = HALVES * ground.charts.disengage + surcharge(units) if self.disengaging else 0
        if entry:
            self.start_cost = queue + self.move_costs.entering(entry)
        self.budget = state.points_left(units) - self.start_cost
        self.closed = ground.closed_to(side).union(self.zone if self.disengaging or active.disengaged else ())
        bound = column_among(state, units)
        self.route = Route(ground, *bound) if bound else None
        self.ahead = self.route.ahead if self.route else []
        self.hazards = state.air.interdiction if state.air.superiority != side else {}

    def _halts_in(self, hex: str) -> bool:
        return hex in self.zone and not (self.disengaging and hex == self.start)

    @cached_property
    def _restricted(self) -> Container[str]:
        """Return the hexes from which some step may be barred."""
        theatre = self.ground.theatre
        if self.units[0].side == NATO:
            return theatre.around(self.closed - theatre.closed_to_nato).union(self.zone, theatre.nato_frontier)
        return theatre.around(self.closed).union(self.zone)

    def steps(self, here: str) -> Steps:
        if here not in self._restricted:
            return self.move_costs.steps_from(here)
        closed = self.closed
        return [] if self._halts_in(here) else [s for s in self.move_costs.steps_from(here) if s[0] not in closed]

    def _reach(self, start: str, limit: int, avoided: Collection[str], goal: str | None = None) -> Reach:
        """Search from a hex, as far as a limit or a goal. The costs leave out `start_cost`."""
        if not avoided:
            return reach(start, self.steps, limit, goal)
        return reach(start, lambda here: [step for step in self.steps(here) if step[0] not in avoided], limit, goal)

    def step(self, here: str, there: str, taken: int) -> int:
        """Return the cost of one more step after `taken` steps, or raise `Illegal`."""
        self.require_leave(here)
        self._require_open(there)
        cost = self.move_costs.cost(here, there)
        if cost is None:
            raise Illegal(f"artillery and helicopters need a bridge to cross from {here} to {there}", "5.34")
        if self.route and not self.route.allows(there, taken):
            hexes = self.route.hexes
            hint = f"So far it runs {' '.join(hexes)}, and ends in {self.ground.board.label(hexes[-1])}."
            raise Illegal(f"{listed(names_of(self.units))} must keep to its column's route", "17.23", hint)
        return cost

    def costs_along(self, way: Sequence[str]) -> list[int]:
        """Return the cost of reaching each hex of a path, as far as the rules and the points allow."""
        costs = [0]
        for taken, (here, there) in enumerate(pairwise([self.start, *way])):
            try:
                cost = costs[-1] + self.step(here, there, taken)
            except Illegal:
                break
            if cost > self.budget:
                break
            costs.append(cost)
        return costs[1:]

    def require_leave(self, here: str) -> None:
        if self._halts_in(here):
            raise Illegal(f"{listed(names_of(self.units))} must stop in the enemy zone of control in {here}", "5.22")

    def _require_open(self, hex: str) -> None:
        ground, side = self.ground, self.units[0].side
        if hex not in self.closed:
            return
        if ground.holds(other(side), hex):
            raise Illegal(f"{hex} is held by the enemy", "5.21", f'Stop beside it, and write "attack {hex} with ...".')
        if hex in ground.off_limits(side):
            if hex in ground.theatre.closed_to_nato:
                raise Illegal(f"NATO may not enter {hex}, which is in the East or too near the east edge", "5.26")
            raise Illegal(f"NATO may not enter the fallout in {hex} in this phase", "24.33")
        rule = "5.23" if self.disengaging and ground.grid.distance(self.start, hex) == 1 else "6.25"
        raise Illegal(f"a unit that leaves an enemy zone of control may not enter another, as {hex} is", rule)

    def _leg(self, here: str, goal: str, budget: int) -> list[str]:
        """Return the cheapest path, round enemy interdiction if the points allow."""
        self.require_leave(here)
        self._require_open(goal)
        hazards = [hex for hex in self.hazards if hex != goal]
        searches = [(budget, hazards)] if hazards else []
        for limit, avoided in (*searches, (budget, []), (UNLIMITED, [])):
            found = self._reach(here, limit, avoided, goal)
            if goal in found.cost:
                return found.path(goal)
        raise Illegal(f"enemy units, their zones or rivers bar every path from {here} to {goal}", "5.22")

    def trip(self, via: Sequence[str], to: str | None = None) -> Trip:
        """Plan a move through each hex of `via`, directly if it is adjacent, and on to `to` by the cheapest path."""
        trip = Trip(self.units, self.start, [], [], self.start_cost, self.disengaging)
        for goal, direct in [*((hex, True) for hex in via), *([(to, False)] if to else [])]:
            if goal == trip.end:
                continue
            if direct and self.ground.grid.distance(trip.end, goal) == 1:
                self._extend(trip, [goal])
                continue
            ahead = self.ahead[len(trip.path) :]
            self._extend(trip, ahead[: ahead.index(goal) + 1] if goal in ahead else ahead)
            if goal != trip.end:
                self._extend(trip, self._leg(trip.end, goal, self.budget - sum(trip.costs)))
        return trip

    def _extend(self, trip: Trip, hexes: Sequence[str]) -> None:
        for there in hexes:
            trip.costs.append(self.step(trip.end, there, len(trip.path)))
            trip.path.append(there)

    def require_points(self, trip: Trip) -> None:
        left = self.budget + self.start_cost
        if trip.cost <= left:
            return
        within = [hex for index, hex in enumerate(trip.path) if sum(trip.costs[: index + 1]) <= self.budget]
        hint = f"It can get as far as {within[-1]}." if within else ""
        extra = f", of which {halves(trip.start_cost)} to leave the enemy's zone" if trip.disengaging else ""
        who = listed(names_of(self.units))
        raise Illegal(f"that costs {halves(trip.cost)} OP{extra}, and {who} has {halves(left)}", "5.1", hint)

    def may_stop(self, hex: str, taken: int) -> bool:
        return has_room(self.ground, self.units, hex) and not (self.route and self.route.why_no_stop(hex, taken))

    def require_stop(self, trip: Trip, *, overstack: bool) -> None:
        if self.route:
            refuse(self.route.why_no_stop(trip.end, len(trip.path)))
        require_room(self.ground, self.units, trip.end, overstack=overstack)

    def costs(self, avoided: Collection[str] = ()) -> dict[str, int]:
        """Return the cost of each hex that it can reach, without `start_cost`. A column's route comes first."""
        way, costs = [self.start, *self.ahead], [0, *self.costs_along(self.ahead)]
        found: dict[str, int] = {}
        if len(costs) == len(way) and not (self.route and self.route.place is None):
            found = self._reach(way[-1], self.budget - costs[-1], avoided).cost
        if self.ahead:
            found = {hex: cost + costs[-1] for hex, cost in found.items()}
        return found | dict(reversed(list(zip(way, costs, strict=False))))

    def destinations(self, avoided: Collection[str] = ()) -> dict[str, int]:
        """Return where it can stop, with the whole cost. The hex it starts from is among them."""
        if self.budget < 0 or not has_room(self.ground, self.units, ""):
            return {}
        stacks, way = self.ground.stacks, [self.start, *self.ahead]
        return {
            hex: cost + self.start_cost
            for hex, cost in self.costs(avoided).items()
            if not (self.route or hex in stacks) or self.may_stop(hex, way.index(hex) if hex in way else len(way))
        }

    def is_destroyed_in(self, hexes: Iterable[str]) -> bool:
        """Tell whether the interdiction in these hexes and in its entry hex would destroy a unit."""
        entry = [] if self.units[0].hex else [self.start]
        return bool(slips.lost_to_interdiction(self.ground.state, self.units, [*entry, *hexes], names_of(self.units)))

    def safe_destinations(self, *, cautious: bool = False) -> dict[str, int]:
        """Return the destinations that risk no unit. A cautious stack avoids even interdiction that it can bear."""
        if self.is_destroyed_in([]):
            return {}
        found = self.destinations(self.hazards if cautious or self.is_destroyed_in(self.hazards) else ())
        for hex in slips.plotted_hexes(self.ground.state):
            found.pop(hex, None)
        return found


def exit_cost(state: State, units: list[Unit], hex: str) -> int:
    """Return the cost of leaving the map, which is one more step along the road or Autobahn (5.42)."""
    return 1 + surcharge(units) // (HALVES if state.theatre.edge_roads[hex] == "autobahn" else 1)


def _require_exit(state: State, units: list[Unit], hex: str) -> None:
    exits = state.theatre.exits if units[0].side == PACT else {}
    if not exits:
        raise Illegal("this scenario does not let your units leave the map", "5.41")
    for unit in units:
        if unit.is_air_landed:
            raise Illegal(f"{unit.name} may not leave the map", "13.36" if unit.kind == "airmobile" else "15.44")
    if hex not in exits:
        raise Illegal(f"{hex} is not an exit", "5.42", f"The exits are {listed(sorted(exits))}.")


def plan_move(view: State, order: Move) -> Trip:
    ground, units = stack_to_move(view, order.units)
    mover = Mover(ground, units)
    trip = mover.trip(order.via, order.to)
    if order.exit:
        _require_exit(view, units, trip.end)
        mover.require_leave(trip.end)
        trip.exit_cost = exit_cost(view, units, trip.end)
    elif not trip.path:
        raise Illegal(f"{listed(order.units)} is in {trip.start}: say where it goes", hint='Add "to HEX".')
    mover.require_points(trip)
    if not order.exit:
        mover.require_stop(trip, overstack=order.overstack)
    return trip


def require_no_slip(view: State, trip: Trip, *, anyway: bool) -> None:
    """Refuse a move or an entry that is sure to cost units, unless the player insists."""
    entered = trip.path if trip.units[0].hex else [trip.start, *trip.path]
    lost = slips.lost_to_interdiction(view, trip.units, entered, names_of(trip.units))
    slips.require_entry_hexes(view, anyway=anyway)
    slips.require_survivors(lost, "air interdiction and the FP for moving", "14.2", anyway=anyway)
    slips.require_clear_of_plots(view, trip.end, anyway=anyway)


def must_roll(ground: Ground, units: list[Unit]) -> bool:
    """Tell whether breaking contact takes a roll. A rearguard (6.23) or a lone company (6.24, 25.0) waives it."""
    rearguard = any(unit.exerts_zone and unit not in units for unit in ground.at(units[0].hex))
    first, *others = ground.controllers(units[0])
    return not rearguard and bool(others or not (first.size == "company" or first.territorial))


def contact_modifier(ground: Ground, unit: Unit) -> int:
    """Return the optional modifier: night, fog or a river helps, and each further enemy hex hinders."""
    state = ground.state
    if "disengagement-modifiers" not in state.options:
        return 0
    hexes = {enemy.hex for enemy in ground.controllers(unit)}
    river = all("river" in ground.board.between(unit.hex, hex) for hex in hexes)
    return len(hexes) - 1 - (not state.morning or state.air.fog or river)


def _disengage(state: State, units: list[Unit]) -> Flow[bool]:
    ground, names = Ground(state), names_of(units)
    if not must_roll(ground, units):
        return True
    modifier = contact_modifier(ground, units[0])
    die = yield from roll(6, f"{listed(names)} breaking contact", ALL)
    free = die + modifier <= _BREAKS_CONTACT
    yield from tell(ALL, Disengaging(names, die, modifier, free))
    return free


def travel(state: State, trip: Trip, *, entering: bool = False) -> Flow[bool]:
    """Move hex by hex, resolving what the stack finds. Return True if it arrives and is free to go on."""
    active, units, label = state.phase.active, trip.units, state.theatre.board.label
    steps = [(trip.start, 0)] * entering + list(zip(trip.path, trip.costs, strict=True))
    stretch, cost = [] if entering else [trip.start], trip.start_cost
    active.trail = active.trail or list(stretch)
    for index, (hex, price) in enumerate(steps, start=1):
        record_step(state, units, hex)
        put(state, units, hex)
        stretch.append(hex)
        active.trail.append(hex)
        cost += price
        if index < len(steps) and not has_encounter(state, units, hex):
            continue
        active.spent += cost
        how = Moved(names_of(units), units[0].side, "entered" if entering else "moved", stretch, label(hex), cost)
        yield from tell(ALL, how)
        stretch, cost, entering = [hex], 0, False
        yield from resolve_encounters(state, units, hex)
        if not (units := alive(units)):
            return False
        if (index < len(steps) or trip.exit_cost) and (why := _obstacle(state, units, [h for h, _ in steps[index:]])):
            yield from tell(ALL, Halted(names_of(units), why))
            return False
    return True


def _obstacle(state: State, units: list[Unit], ahead: list[str]) -> str:
    """Return why the rest of a path can no longer be taken, if it cannot."""
    if any(unit.exhausted for unit in units):
        return "a unit is at its maximum FP level (rule 5.24)"
    mover, here = Mover(Ground(state), units), units[0].hex
    try:
        mover.require_leave(here)
        for taken, there in enumerate(ahead):
            mover.step(here, there, taken)
            here = there
    except Illegal as error:
        return f"{error.reason} (rule {error.rule})"
    return ""


def _leave(state: State, units: list[Unit], hex: str) -> Flow[None]:
    for unit in units:
        unit.fp += 1
        points = exit_points(state, unit, hex, unit.fp)
        state.exit_points += points * HALVES
        if unit.exerts_zone:
            state.land.exits[hex] = unit.side
        if not unit.delivered:
            state.furthest = 0
        take_off(unit, "exited")
        yield from tell(ALL, Exited(unit.name, state.theatre.board.label(hex), points))
    yield from finish(state)


def describe_trip(view: State, trip: Trip) -> Iterator[str]:
    state, side = after_finishing(view, names_of(trip.units)), trip.units[0].side
    ground, left = Ground(state), state.points_left(trip.units)
    yield f"{trip.start} to {trip.end}: {halves(trip.cost)} OP, leaving {halves(left - trip.cost)}."
    if trip.disengaging:
        highest = _BREAKS_CONTACT - contact_modifier(ground, trip.units[0]) if must_roll(ground, trip.units) else 6
        yield f"It breaks contact on {max(0, min(6, highest))} rolls in 6."
    for hex in dict.fromkeys([trip.start] * (not trip.units[0].hex) + trip.path):
        if is_interdicted(state, trip.units, hex):
            yield f"Air interdiction in {hex} adds {state.air.interdiction[hex]} FP."
    if trip.exit_cost:
        yield f"Leaving the map scores {sum(exit_points(state, u, trip.end, u.fp + 1) for u in trip.units)} VP."
    elif trip.end in ground.zone(other(side)):
        yield f"{trip.end} is in an enemy zone of control."
    if not trip.exit_cost and overstacked(stack_with(ground, trip.units, trip.end)):
        yield f"{trip.end} will be overstacked."
