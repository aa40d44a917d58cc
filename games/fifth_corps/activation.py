"""One unit or stack at a time spends its Operation Points, and gains an FP when it has finished (5.1, 5.2).

There is no order to finish: a stack's turn ends when another unit is given an order.
"""

from collections.abc import Collection, Sequence
from copy import copy

from msgspec.structs import replace

from games.fifth_corps.events import Flipped
from games.fifth_corps.friction import tire
from games.fifth_corps.orders import Flip, FlipAll
from games.fifth_corps.stacking import average
from games.fifth_corps.state import HALVES, Activation, State, Unit, names_of
from games.fifth_corps.zones import Ground
from games.kit.errors import Illegal
from games.kit.flow import Flow, tell
from games.kit.sides import ALL
from games.kit.words import listed

_ABSENT = {
    "due": "has not entered the map",
    "airborne": "has not been dropped",
    "off-map": "is stationed off the map",
    "spare": "is not in use",
    "converted": "has been converted to airmobile units",
    "exited": "has left the map",
    "destroyed": "has been destroyed",
    "forfeited": "was not brought on in its turn",
}


def unit_named(state: State, name: str) -> Unit:
    if name not in state.units:
        raise Illegal(f"{name} is a static battalion, which only defends", "25.2")
    return state.units[name]


def on_map(state: State, names: Sequence[str]) -> list[Unit]:
    """The named units, each once."""
    units = [unit_named(state, name) for name in dict.fromkeys(names)]
    for unit in units:
        if unit.status != "map":
            hint = f'Write "enter {unit.name} ...".' if unit.status == "due" and unit.due == state.turn else ""
            raise Illegal(f"{unit.name} {_ABSENT[unit.status]}", hint=hint)
    return units


def hindrance(state: State, unit: Unit) -> tuple[str, str] | None:
    """Why a unit on the map may not spend Operation Points now, and the rule."""
    phase = state.phase
    if unit.kind == "static":
        return "is a static battalion, which only defends", "25.2"
    if unit.frozen:
        return f"may not act before turn {state.sheet.frozen_turns + 1}", "36.61"
    if unit.stunned:
        return "is recovering from a nuclear strike", "24.32"
    if unit.name in phase.finished:
        return "has finished for this phase", "5.11"
    if unit.exhausted:
        return "is at its maximum FP level", "5.24"
    if not unit.flipped and not phase.initial:
        return "was neither moved nor flipped in your initial phase", "9.5"
    if unit.name in phase.dropped and any(name not in phase.dropped for name in phase.movers):
        return "had to move before the units that were not dropped", "15.11"
    return None


def require_free(state: State, units: Sequence[Unit]) -> None:
    for unit in units:
        if why := hindrance(state, unit):
            raise Illegal(f"{unit.name} {why[0]}", why[1])


def activation_of(state: State, units: Sequence[Unit]) -> Activation:
    """The activation that these units would carry on, or a new one."""
    active = state.phase.active
    return active if any(unit.name in stack for unit in units for stack in active.stacks) else Activation()


def points_left(state: State, units: Sequence[Unit]) -> int:
    usual = state.pack.charts.allowance
    allowance = min(state.phase.allowances.get(unit.name, usual) for unit in units)
    return allowance * HALVES - activation_of(state, units).spent


def surcharge(units: Sequence[Unit]) -> int:
    """A flipped unit pays a point more for everything (5.12)."""
    return HALVES * any(unit.flipped for unit in units)


def require_one_stack(state: State, units: Sequence[Unit], *, joining: bool = False) -> None:
    """A stack may drop units as it goes. It may take more in only to attack with them."""
    names, active = names_of(list(units)), state.phase.active
    if len({unit.hex for unit in units}) > 1:
        raise Illegal(f"{listed(names)} are not in one hex", "5.11", "Give each stack a line of its own.")
    going = [name for name in names if name in active.units]
    if going and all(not set(going if joining else names) <= set(stack) for stack in active.stacks):
        raise Illegal(f"{listed(names)} did not set out together", "5.11", "Move them one after the other.")


def finish(state: State, going_on: Collection[str] = ()) -> Flow[None]:
    """End the turn of every active unit but those going on: each gains its FP (9.21), and averages (7.3)."""
    phase, active = state.phase, state.phase.active
    done = [unit for unit in state.named(active.units) if unit.name not in going_on]
    kept = [name for name in active.units if name in going_on]
    phase.finished = [*phase.finished, *names_of(done)]
    phase.active = replace(active, stacks=[kept]) if kept else Activation()
    for unit in done:
        if unit.hex:
            yield from tire(unit)
    for hex in dict.fromkeys(unit.hex for unit in done if unit.hex and active.trail):
        residents = [unit for unit in state.units.values() if unit.hex == hex and unit.name not in active.units]
        stack = [unit for unit in done if unit.hex == hex]
        arrivals = [unit for unit in stack if unit.name not in active.joined] or stack
        yield from average(state, arrivals, [*residents, *(unit for unit in stack if unit not in arrivals)])


def activate(state: State, names: list[str]) -> Flow[Activation]:
    yield from finish(state, names)
    active = state.phase.active
    if active.trail:
        active.joined |= {name: len(active.trail) - 1 for name in names if name not in active.units}
    active.stacks, state.phase.acted = [list(names)], True
    return active


def after_finishing(view: State, going_on: Collection[str] = ()) -> State:
    """The position that a new order will meet. The view itself is left as it is."""
    active = view.phase.active.units
    if all(name in going_on for name in active):
        return view
    hexes = {view.units[name].hex for name in active} - {""}
    units = {name: copy(unit) if unit.hex in hexes else unit for name, unit in view.units.items()}
    settled = replace(view, units=units, phase=copy(view.phase)).with_pack(view.pack)
    for _ in finish(settled, going_on):
        pass
    return settled


def ready(view: State, names: Sequence[str]) -> tuple[Ground, list[Unit]]:
    """A stack that is to move, and the ground that it will move over."""
    require_one_stack(view, on_map(view, names))
    state = after_finishing(view, names)
    units = on_map(state, names)
    require_free(state, units)
    return Ground(state), units


def may_flip(state: State, unit: Unit) -> bool:
    waiting = unit.name not in (*state.phase.movers, *state.phase.dropped)
    return waiting and not (unit.flipped or unit.exhausted or unit.frozen or unit.kind == "static")


def check_flip(view: State, order: Flip | FlipAll) -> Flip:
    """Flipping without moving (9.52)."""
    if not view.phase.initial:
        raise Illegal("units can be flipped only in your initial phase", "9.52")
    state = after_finishing(view)
    if isinstance(order, FlipAll):
        units = [unit for unit in state.forces(state.phase.side) if order.formation in (None, unit.formation)]
        return Flip([unit.name for unit in units if may_flip(state, unit)])
    units = on_map(state, order.units)
    for unit in units:
        if not may_flip(state, unit):
            reason, rule = hindrance(state, unit) or ("is flipped already, or will be when the phase ends", "9.52")
            raise Illegal(f"{unit.name} {reason}", rule)
    return Flip(names_of(units))


def flip(state: State, order: Flip) -> Flow[None]:
    yield from finish(state)
    for unit in state.named(order.units):
        yield from tire(unit)
    if order.units:
        state.phase.acted = True
        yield from tell(ALL, Flipped(order.units))
