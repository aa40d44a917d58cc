"""Airmobile movement (6.4, 7.5)."""

from collections.abc import Sequence

from games.kit.errors import Illegal, is_allowed, require_distinct
from games.kit.flow import Flow, tell
from games.kit.paths import UNLIMITED, Reach, reach
from games.kit.sides import ALL
from games.light_division.concepts import (
    abandon_forts,
    barred_to,
    fatigue,
    held_by,
    put,
    require_fresh,
    require_in,
    require_room,
    zone_of_control,
)
from games.light_division.events import Flew
from games.light_division.orders import Lift
from games.light_division.rows import Counter
from games.light_division.state import RED, US, State
from games.light_division.terrain import CLOSED

FLIGHT = 18
_TOO_HEAVY = ("tank", "helicopter", "reconnaissance", "headquarters")


def may_carry(headquarters: Counter, unit: Counter) -> bool:
    """Which types a headquarters lifts (7.52)."""
    if unit.kind == "ranger":
        return True
    if unit.parent != headquarters.parent:
        return False
    if "heavy-lift" in headquarters.traits:
        return unit.kind not in _TOO_HEAVY and "amphibious" not in unit.traits
    return unit.kind in ("infantry", "parachute")


def _clear_air(state: State, start: str, closed: set[str], limit: int, goal: str | None = None) -> Reach:
    neighbours = state.pack.grid.neighbours
    return reach(start, lambda here: [(there, 1) for there in neighbours(here) if there not in closed], limit, goal)


def flight(state: State, start: str, goal: str | None = None) -> dict[str, int]:
    """Where lifted units can be set down. Friends do not cancel enemy zones for a flight (7.51)."""
    reached = _clear_air(state, start, barred_to(state, US) | zone_of_control(state, RED), FLIGHT, goal)
    return {hex: cost for hex, cost in reached.cost.items() if cost and state.pack.country.main[hex] not in CLOSED}


def continues_lift(state: State, headquarters: str | None) -> bool:
    return state.cycle.open == "lift" and headquarters == state.cycle.lifting


def seats(state: State, headquarters: str) -> int:
    """How many more units the headquarters can lift, in the action in progress or in a new one."""
    counter, unit = state.counter(headquarters), state.units[headquarters]
    if continues_lift(state, headquarters):
        return counter.airmobile - state.cycle.lifted
    return counter.airmobile if not unit.fatigued and unit.supply == "supplied" else 0


def lifters(state: State) -> list[str]:
    """The headquarters that can lift, with the one in mid-action first."""
    able = [name for name in state.ground(US) if state.counter(name).airmobile and seats(state, name)]
    return sorted(able, key=lambda name: not continues_lift(state, name))


def require_liftable(state: State, headquarters: str, names: Sequence[str]) -> None:
    base = require_in(state, headquarters, "map", "6.41")
    if not state.counter(headquarters).airmobile:
        raise Illegal(f"{headquarters} has no airmobile movement value", "6.41")
    if base.supply != "supplied":
        raise Illegal(f"{headquarters} is {base.supply}", "14.13")
    if not continues_lift(state, headquarters):
        require_fresh(state, headquarters, "map", "10.23")
    if len(names) > seats(state, headquarters):
        raise Illegal(f"{headquarters} lifts {state.counter(headquarters).airmobile} units at most", "7.51")
    for name in names:
        unit = require_fresh(state, name, "map", "7.51")
        if not may_carry(state.counter(headquarters), state.counter(name)):
            raise Illegal(f"{headquarters} cannot lift {name}", "7.52")
        if unit.just_landed:
            raise Illegal(f"{name} has only just dropped", "15.65")
        closed = held_by(state, RED) | zone_of_control(state, RED)
        if unit.hex in closed:
            raise Illegal(f"{name} is in an enemy zone of control", "7.51")
        if unit.hex not in _clear_air(state, base.hex, closed, UNLIMITED, unit.hex).cost:
            raise Illegal(f"enemy zones of control lie between {headquarters} and {name}", "7.51")


def check_lift(view: State, order: Lift) -> Lift:
    require_distinct(order.units)
    candidates = [order.by] if order.by else lifters(view)
    if not candidates:
        raise Illegal("no headquarters of yours can lift now", "6.41")
    headquarters = next((hq for hq in candidates if is_allowed(require_liftable, view, hq, order.units)), None)
    if headquarters is None:
        require_liftable(view, candidates[0], order.units)
    for name in order.units:
        if order.to not in flight(view, view.units[name].hex, order.to):
            hint = f"It flies {FLIGHT} hexes, clear of enemy zones of control, and cannot land in the sea or on a peak."
            raise Illegal(f"{name} cannot be flown to {order.to}", "7.51", hint)
    require_room(view, order.units, order.to)
    return Lift(order.units, order.to, headquarters)


def lift(state: State, order: Lift) -> Flow[None]:
    """The headquarters stays where it is, and is fatigued with those it flew (6.42)."""
    assert order.by
    cycle = state.cycle
    cycle.lifted = len(order.units) + (cycle.lifted if continues_lift(state, order.by) else 0)
    cycle.lifting = order.by
    cycle.open = "lift" if cycle.lifted < state.counter(order.by).airmobile else ""
    fatigue(state, [order.by, *order.units])
    for name in order.units:
        path = [state.units[name].hex, order.to]
        yield from tell(ALL, Flew([name], US, path, put(state, [name], order.to), order.by))
    yield from abandon_forts(state)
