"""Parachute drops (15.6)."""

from collections.abc import Sequence

from games.kit.errors import Illegal, is_allowed, require_distinct
from games.kit.flow import Flow, tell
from games.kit.sides import ALL
from games.light_division.concepts import barred_to, loads, put, require_in, require_room, zone_of_control
from games.light_division.cycle import is_opening
from games.light_division.events import Arrived
from games.light_division.orders import Drop
from games.light_division.rows import BATTALION, COMPANY
from games.light_division.state import LAST_TURN, RED, US, State

STICK = BATTALION + COMPANY
"""The most that comes down in one hex, and after the opening cycle the most in one drop (15.63, 15.64)."""
_JUMPERS = ("parachute", "parachute-artillery", "ranger")
_SOFT_GROUND = ("clear", "broken")


def require_may_jump(state: State, names: Sequence[str]) -> None:
    cycle = state.cycle
    if state.turn >= LAST_TURN:
        raise Illegal(f"there are no drops on turn {LAST_TURN}", "15.61")
    if state.air_winner == RED and state.turn > 1:
        raise Illegal("the enemy holds the air this turn", "15.61")
    if cycle.dropped and cycle.open != "drop":
        raise Illegal("you have made this cycle's one drop", "15.63", "Put all the lines of a drop next to each other.")
    for name in names:
        require_in(state, name, "airlift", "15.62")
        if state.counter(name).kind not in _JUMPERS:
            raise Illegal(f"{name} cannot drop: only parachute and Ranger units can", "15.62")
    if not is_opening(state) and state.companies([*cycle.dropped, *names]) > STICK:
        raise Illegal("a drop is now a battalion and a company at most, or four companies", "15.63")


def jumpers(state: State) -> list[str]:
    return [name for name in state.in_box(US, "airlift") if is_allowed(require_may_jump, state, [name])]


def drop_zones(state: State, names: Sequence[str]) -> list[str]:
    """Every hex where these units could come down together (15.64)."""
    closed, load = barred_to(state, US) | zone_of_control(state, RED), loads(state)
    soft = (hex for hex, terrain in state.pack.country.main.items() if terrain in _SOFT_GROUND and hex not in closed)
    return [hex for hex in soft if hex not in load or is_allowed(_require_space, state, names, hex)]


def _require_space(state: State, names: Sequence[str], hex: str) -> None:
    beside = [name for name in state.cycle.dropped if state.units[name].hex == hex]
    if state.companies([*beside, *names]) > STICK:
        raise Illegal("a hex takes a battalion and a company from a drop, or four companies", "15.64")
    require_room(state, names, hex)


def check_drop(view: State, order: Drop) -> Drop:
    require_distinct(order.units)
    require_may_jump(view, order.units)
    _require_space(view, order.units, order.hex)
    zones = drop_zones(view, order.units)
    if order.hex in zones:
        return order
    terrain = view.pack.country.main[order.hex]
    reason = "is in a Staging Area" if order.hex in view.pack.country.staging else "is held by or next to the enemy"
    reason = reason if terrain in _SOFT_GROUND else f"is {terrain}, and drops need clear or broken ground"
    nearest = min(zones, key=lambda hex: view.pack.grid.distance(hex, order.hex), default=None)
    raise Illegal(f"{order.hex} {reason}", "15.64", f"The nearest drop zone is {nearest}." if nearest else "")


def drop(state: State, order: Drop) -> Flow[None]:
    """Units come down fresh, and are slow for the rest of the cycle (15.65)."""
    for name in order.units:
        state.units[name].just_landed = True
    yield from tell(ALL, Arrived(order.units, US, [order.hex], put(state, order.units, order.hex), "dropped into"))
    state.cycle.dropped += order.units
    state.cycle.open = "drop"
    if not jumpers(state):
        state.cycle.open = ""


def drop_notes(view: State) -> list[str]:
    names = jumpers(view)
    size = "any or all" if is_opening(view) else "a battalion and a company"
    return [f"One drop may bring {size} of {', '.join(names)}, on clear or broken ground."] if names else []
