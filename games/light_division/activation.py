"""Activating a unit, a task force or a helicopter (6.1 to 6.3), to move, to fortify (9.0) or to do nothing."""

from collections.abc import Sequence

from games.kit.errors import Illegal, require_distinct
from games.kit.flow import Flow, tell
from games.kit.sides import ALL, other
from games.light_division.concepts import fatigue, is_with_headquarters, require_fresh, require_in, zone_of_control
from games.light_division.events import Dismounted, Fortified, Rested
from games.light_division.movement import Mover, move
from games.light_division.orders import Fortify, March, Move, MoveToward, MoveVia, Rest
from games.light_division.state import RED, State

STRONGPOINT = 2


def activated(state: State, names: Sequence[str], dismount: bool = False) -> State:
    """The position once these units are activated, and have dismounted if so ordered. Raises `Illegal`."""
    require_distinct(names)
    for name in names:
        require_in(state, name, "map", "6.11")
        require_fresh(state, name, "map", "10.22" if state.counter(name).arm == "helicopter" else "10.21")
    if len(names) > 1:
        _require_task_force(state, names)
    elif state.counter(names[0]).arm == "helicopter":
        _require_flight_ready(state, names[0])
    if not dismount:
        return state
    if not (riders := may_dismount(state, names)):
        raise Illegal("none of these units may dismount", "7.34", "Only some Iranian and Soviet mechanized units may.")
    return state.supposing(riders, dismounted=True)


def _require_task_force(state: State, names: Sequence[str]) -> None:
    for name in names:
        if state.counter(name).kind in ("headquarters", "helicopter"):
            raise Illegal(f"{name} cannot be part of a task force", "6.21", "Activate it on its own.")
        if state.units[name].hex != state.units[names[0]].hex:
            hint = 'To bring a unit in another hex into an attack, write "joined by".'
            raise Illegal(f"{name} is not in the same hex as {names[0]}", "6.21", hint)


def _require_flight_ready(state: State, name: str) -> None:
    if not is_with_headquarters(state, name):
        raise Illegal(f"{name} is not with its headquarters", "6.31")
    if (supply := state.units[name].supply) != "supplied":
        raise Illegal(f"{name} is {supply}", "14.13")


def may_dismount(state: State, names: Sequence[str]) -> list[str]:
    return [
        name
        for name in names
        if state.counter(name).kind == "mechanized"
        and state.units[name].side == RED
        and not state.units[name].dismounted
        and "keeps-vehicles" not in state.counter(name).traits
    ]


def dismount(state: State, names: Sequence[str]) -> Flow[None]:
    """Dismounting is for the rest of the game (7.34)."""
    riders = may_dismount(state, names)
    for name in riders:
        state.units[name].dismounted = True
    yield from tell(ALL, Dismounted(riders))


def check_move(view: State, order: Move) -> MoveVia:
    pace, path = Mover(activated(view, order.units, order.dismount), order.units).path_to(order.to, order.pace)
    return MoveVia(order.units, path, pace, order.dismount)


def check_move_via(view: State, order: MoveVia) -> MoveVia:
    mover = Mover(activated(view, order.units, order.dismount), order.units)
    path = order.path[1:] if order.path[0] == mover.start and len(order.path) > 1 else order.path
    return MoveVia(order.units, path, mover.pace_along(path, order.pace), order.dismount)


def check_move_toward(view: State, order: MoveToward) -> MoveVia:
    mover = Mover(activated(view, order.units), order.units)
    destinations = mover.destinations()
    hex = mover.nearest(order.goal, destinations)
    if hex is None:
        raise Illegal(f"{', '.join(order.units)} can get no nearer to {order.goal}", "7.11")
    pace, reached = destinations[hex]
    return MoveVia(order.units, reached.path(hex), pace)


def next_to_march(view: State, order: March) -> MoveToward | None:
    """The formation's fresh unit that is nearest the goal and can get nearer."""
    fresh = view.fresh(view.ground(view.cycle.active))
    names = [name for name in fresh if view.counter(name).formation == order.formation]
    for name in sorted(names, key=lambda name: view.pack.grid.distance(view.units[name].hex, order.goal)):
        mover = Mover(view, [name])
        if mover.nearest(order.goal, mover.destinations()):
            return MoveToward([name], order.goal)
    return None


def check_fortify(view: State, order: Fortify) -> Fortify:
    unit = activated(view, order.units, order.dismount).units[order.units[0]]
    if view.counter(order.units[0]).arm == "helicopter":
        raise Illegal("helicopters cannot fortify", "9.13")
    if unit.hex in zone_of_control(view, other(unit.side)):
        raise Illegal(f"{unit.hex} is in an enemy zone of control", "9.31")
    if view.forts.get(unit.hex) == STRONGPOINT:
        raise Illegal(f"{unit.hex} is already a Strongpoint", "9.12")
    return order


def check_rest(view: State, order: Rest) -> Rest:
    activated(view, order.units, order.dismount)
    return order


def idle_action(view: State, needed: Sequence[str]) -> Rest | None:
    """An action spent on the weakest unit that is not needed, by name or by formation, and gives no fire support."""
    fresh = [view.counter(name) for name in view.fresh(view.ground(view.cycle.active))]
    spare = [each for each in fresh if not (each.name in needed or each.formation in needed or each.support)]
    return Rest([min(spare, key=lambda counter: counter.worth).name]) if spare else None


def activate(state: State, order: MoveVia | Fortify | Rest) -> Flow[None]:
    """However little it did, an activation ends in fatigue (6.12)."""
    if order.dismount:
        yield from dismount(state, order.units)
    if isinstance(order, MoveVia):
        assert order.pace
        yield from move(state, order.units, order.path, order.pace)
    elif isinstance(order, Fortify):
        hex = state.units[order.units[0]].hex
        state.forts[hex] = state.forts.get(hex, 0) + 1
        yield from tell(ALL, Fortified(order.units, hex, state.pack.fortifications[state.forts[hex]].name))
    else:
        yield from tell(ALL, Rested(order.units))
    fatigue(state, order.units)
