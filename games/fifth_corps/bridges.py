"""Blowing bridges (16.1) and repairing them (16.23)."""

from games.fifth_corps.events import Demolition, Repaired
from games.fifth_corps.orders import Demolish
from games.fifth_corps.state import State
from games.fifth_corps.theatre import hexside
from games.fifth_corps.zones import Ground
from games.kit.errors import Illegal
from games.kit.flow import Flow, roll, tell
from games.kit.sides import ALL, other

BLOWS_ON = {"close": 5, "remote": 1}


def attempt_left(ground: Ground, bridge: str) -> str | None:
    """The best attempt that the phasing side can still make this turn. A unit in either hex is close (16.11)."""
    state = ground.state
    side = state.phase.side
    beside = any(ground.holds(side, hex) for hex in bridge.split())
    ways = ("close", "remote") if beside else ("remote",)
    return next((way for way in ways if f"{side} {way} {bridge}" not in state.land.demolitions), None)


def check_demolish(view: State, order: Demolish) -> Demolish:
    bridge = hexside(order.hex, order.across)
    if "bridge" not in view.theatre.board.between(order.hex, order.across):
        raise Illegal(f"there is no bridge between {order.hex} and {order.across}", "16.1")
    if not any(map(view.theatre.in_the_west, bridge.split())):
        raise Illegal("only bridges in West Germany can be blown", "16.1")
    if bridge in view.land.blown:
        raise Illegal("that bridge is down already", "16.13")
    if view.land.repaired.get(bridge) == view.phase.side:
        raise Illegal("you repaired that bridge, so only your opponent may blow it", "16.23")
    if attempt_left(Ground(view), bridge) is None:
        raise Illegal("you have made your attempts on that bridge for this turn", "16.12")
    return order


def blowing_roll(state: State, order: Demolish) -> int:
    return BLOWS_ON[attempt_left(Ground(state), hexside(order.hex, order.across)) or "remote"]


def demolish(state: State, order: Demolish) -> Flow[None]:
    bridge, side = hexside(order.hex, order.across), state.phase.side
    way = attempt_left(Ground(state), bridge) or "remote"
    state.land.demolitions.append(f"{side} {way} {bridge}")
    state.phase.acted = True
    die = yield from roll(6, f"demolition at {bridge}", ALL)
    if blown := die <= BLOWS_ON[way]:
        state.land.blown.append(bridge)
    yield from tell(ALL, Demolition(side, bridge.split(), way == "close", die, blown))


def begin_repairs(state: State) -> None:
    engineers = (unit for unit in state.units.values() if unit.kind == "engineer" and unit.hex)
    beside = {unit.name: [bridge for bridge in state.land.blown if unit.hex in bridge.split()] for unit in engineers}
    state.land.repairs = {name: bridges for name, bridges in beside.items() if bridges}


def finish_repairs(state: State) -> Flow[None]:
    """An engineer that has stood all turn, and has no enemy beside it, mends every bridge that it began beside."""
    ground, land = Ground(state), state.land
    for name, bridges in land.repairs.items():
        unit = state.units[name]
        for bridge in bridges if unit.hex and not ground.beside(other(unit.side), unit.hex) else ():
            if bridge in land.blown:
                land.blown.remove(bridge)
                land.repaired[bridge] = unit.side
                yield from tell(ALL, Repaired(name, bridge.split()))
