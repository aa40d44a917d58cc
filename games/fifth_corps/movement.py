"""Moving (5.0), breaking contact (6.2) and leaving the map (5.4)."""

from collections.abc import Iterator

from games.fifth_corps.activation import activate, finish, ready, surcharge
from games.fifth_corps.arrival import is_eventful, meet, put
from games.fifth_corps.events import Disengaging, Exited, Halted, Moved
from games.fifth_corps.friction import alive, take_off
from games.fifth_corps.orders import Exit, Move
from games.fifth_corps.routes import Mover, Trip, column_of
from games.fifth_corps.state import HALVES, PACT, State, Unit, halves, names_of
from games.fifth_corps.victory import exit_points
from games.fifth_corps.zones import Ground
from games.kit.errors import Illegal
from games.kit.flow import Flow, roll, tell
from games.kit.sides import ALL, other
from games.kit.words import listed

_BREAKS_CONTACT = 3


def exit_cost(state: State, units: list[Unit], hex: str) -> int:
    """One more step along the road or Autobahn (5.42)."""
    return 1 + surcharge(units) // (HALVES if state.theatre.gates[hex] == "autobahn" else 1)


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
    ground, units = ready(view, order.units)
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
        mover.require_stop(trip.end, overstack=order.overstack)
    return trip


def check_move(view: State, order: Move | Exit) -> Move:
    if isinstance(order, Exit):
        order = Move(order.units, order.at, exit=True)
    trip = plan_move(view, order)
    return Move(names_of(trip.units), None, trip.path, order.exit, order.overstack)


def must_roll(ground: Ground, units: list[Unit]) -> bool:
    """A rearguard (6.23), or an enemy of company strength (6.24, 25.0), lets a stack go without a roll."""
    rearguard = any(unit.exerts_zone and unit not in units for unit in ground.at(units[0].hex))
    first, *others = ground.controllers(units[0])
    return not rearguard and bool(others or not (first.size == "company" or first.territorial))


def contact_modifier(ground: Ground, unit: Unit) -> int:
    """The optional modifiers: night, fog or a river helps, and each further enemy hex hinders."""
    state = ground.state
    if "disengagement-modifiers" not in state.options:
        return 0
    hexes = {enemy.hex for enemy in ground.controllers(unit)}
    river = all("river" in ground.board.between(unit.hex, hex) for hex in hexes)
    return len(hexes) - 1 - (not state.morning or state.air.fog or river)


def chance_to_disengage(ground: Ground, units: list[Unit]) -> int:
    """In sixths."""
    return max(0, min(6, _BREAKS_CONTACT - contact_modifier(ground, units[0]))) if must_roll(ground, units) else 6


def _disengage(state: State, units: list[Unit]) -> Flow[bool]:
    ground, names = Ground(state), names_of(units)
    if not must_roll(ground, units):
        return True
    modifier = contact_modifier(ground, units[0])
    die = yield from roll(6, f"{listed(names)} breaking contact", ALL)
    free = die + modifier <= _BREAKS_CONTACT
    yield from tell(ALL, Disengaging(names, die, modifier, free))
    return free


def move(state: State, order: Move) -> Flow[None]:
    active = yield from activate(state, order.units)
    trip = plan_move(state, order)
    if trip.disengaging and not (yield from _disengage(state, trip.units)):
        yield from finish(state)
        return
    active.disengaged |= trip.disengaging
    if (yield from travel(state, trip)) and order.exit:
        yield from _leave(state, alive(trip.units), trip.end)


def travel(state: State, trip: Trip, *, entering: bool = False) -> Flow[bool]:
    """Go hex by hex, meeting what the mover could not see. True if the stack arrives and is free to go on."""
    active, units, label = state.phase.active, trip.units, state.theatre.board.label
    steps = [(trip.start, 0)] * entering + list(zip(trip.path, trip.costs, strict=True))
    stretch, cost = [] if entering else [trip.start], trip.toll
    active.trail = active.trail or list(stretch)
    column = column_of(state, units[0].name)
    for index, (hex, price) in enumerate(steps, start=1):
        put(state, units, hex)
        stretch.append(hex)
        active.trail.append(hex)
        cost += price
        if column and hex not in column.route:
            column.route.append(hex)
        if index < len(steps) and not is_eventful(state, units, hex):
            continue
        active.spent += cost
        how = Moved(names_of(units), units[0].side, "entered" if entering else "moved", stretch, label(hex), cost)
        yield from tell(ALL, how)
        stretch, cost, entering = [hex], 0, False
        yield from meet(state, units, hex)
        if not (units := alive(units)):
            return False
        if (index < len(steps) or trip.exit_cost) and (why := _obstacle(state, units, [h for h, _ in steps[index:]])):
            yield from tell(ALL, Halted(names_of(units), why))
            return False
    return True


def _obstacle(state: State, units: list[Unit], ahead: list[str]) -> str:
    """Why the rest of a path can no longer be taken, if it cannot."""
    if any(unit.exhausted for unit in units):
        return "a unit is at its maximum FP level (rule 5.24)"
    mover, here = Mover(Ground(state), units), units[0].hex
    try:
        mover.require_leave(here)
        for there in ahead:
            mover.step(here, there)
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


def describe_trip(ground: Ground, trip: Trip, left: int) -> Iterator[str]:
    state, side = ground.state, trip.units[0].side
    yield f"{' '.join([trip.start, *trip.path])}: {halves(trip.cost)} OP, leaving {halves(left - trip.cost)}."
    if trip.disengaging:
        yield f"It breaks contact on {chance_to_disengage(ground, trip.units)} rolls in 6."
    for hex in trip.path:
        if hex in state.air.interdiction and state.air.superiority != side:
            yield f"Air interdiction in {hex} adds {state.air.interdiction[hex]} FP."
    if trip.exit_cost:
        yield f"Leaving the map scores {sum(exit_points(state, u, trip.end, u.fp + 1) for u in trip.units)} VP."
    elif trip.end in ground.zone(other(side)):
        yield f"{trip.end} is in an enemy zone of control."
