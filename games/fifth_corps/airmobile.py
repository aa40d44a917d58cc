"""Airmobile operations (13.0): converting units, lifting them, and converting them back."""

from collections.abc import Iterator

from games.fifth_corps.activation import activate, activation_of, finish, on_map, ready, unit_named
from games.fifth_corps.airborne import AFTER_LANDING
from games.fifth_corps.arrival import put, reveal, set_down, statics_beside
from games.fifth_corps.events import Converted, Halted, Moved, Reconverted
from games.fifth_corps.friction import gain, take_off
from games.fifth_corps.orders import Convert, Lift, Reconvert
from games.fifth_corps.stacking import has_room, mean_level, require_room
from games.fifth_corps.state import HALVES, Phase, State, Unit, names_of
from games.fifth_corps.zones import Ground
from games.kit.errors import Illegal
from games.kit.flow import Flow, tell
from games.kit.paths import reach
from games.kit.sides import ALL, other
from games.kit.words import listed


def _counters_for(unit: Unit) -> int:
    return 3 if unit.size == "regiment" else 1


def substitutes(state: State, unit: Unit) -> list[Unit]:
    """The spare counters that would replace a unit; too few if the nation has run out (13.1)."""
    return [spare for spare in state.forces(unit.side, "spare") if spare.nation == unit.nation][: _counters_for(unit)]


def _require_settled(view: State, unit: Unit) -> None:
    if unit.name in view.phase.entered:
        raise Illegal(f"{unit.name} entered play in this phase", "13.1")


def check_convert(view: State, order: Convert) -> Convert:
    (unit,) = on_map(view, [order.unit])
    if unit.airmobile != "converts":
        raise Illegal(f"{unit.name} cannot be converted", "13.1")
    if unit.frozen:
        raise Illegal(f"{unit.name} may not act before turn {view.sheet.frozen_turns + 1}", "36.61")
    _require_settled(view, unit)
    spares = substitutes(view, unit)
    if len(spares) < _counters_for(unit):
        raise Illegal(f"there are too few {unit.nation} airmobile counters left", "13.1")
    if unit.fp + (unit.name in view.phase.active.units) > spares[0].maximum:
        raise Illegal(f"{unit.name} has more FP than an airmobile unit can bear", "13.1")
    return order


def _hand_over(phase: Phase, old: list[str], new: list[str]) -> None:
    """New counters have done in this phase whatever the old ones had."""
    for names in (phase.finished, phase.lifts, *phase.active.stacks):
        if not set(old).isdisjoint(names):
            names[:] = [*(name for name in names if name not in old), *new]
    if limits := [phase.allowances.pop(name) for name in old if name in phase.allowances]:
        phase.allowances |= dict.fromkeys(new, min(limits))
    phase.converted = True


def convert(state: State, order: Convert) -> Flow[None]:
    unit = state.units[order.unit]
    spares, hex = substitutes(state, unit), unit.hex
    for spare in spares:
        spare.fp, spare.flipped, spare.stunned, spare.parent = unit.fp, unit.flipped, unit.stunned, unit.name
    put(state, spares, hex)
    take_off(unit, "converted")
    state.land.depots[unit.name] = hex
    _hand_over(state.phase, [unit.name], names_of(spares))
    yield from tell(ALL, Converted(unit.name, names_of(spares), hex))


def _returned(state: State, unit: Unit) -> list[Unit]:
    """The airmobile counters at a unit's vehicles that came from it, or from a unit just like it."""
    present = [each for each in Ground(state).at(state.land.depots[unit.name]) if each.parent]
    strengths = {each.name: (state.units[each.parent].attack, state.units[each.parent].defence) for each in present}
    alike = [each for each in present if strengths[each.name] == (unit.attack, unit.defence)]
    return sorted(alike, key=lambda each: each.parent != unit.name)[: _counters_for(unit)]


def check_reconvert(view: State, order: Reconvert) -> Reconvert:
    unit = unit_named(view, order.unit)
    if unit.status != "converted":
        raise Illegal(f"{unit.name} is not a converted unit", "13.1", "Name the unit that is to come back.")
    if unit.name not in view.land.depots:
        raise Illegal(f"the vehicles of {unit.name} were overrun", "13.1")
    if len(_returned(view, unit)) < _counters_for(unit):
        raise Illegal(f"{_counters_for(unit)} of its airmobile units must be in {view.land.depots[unit.name]}", "13.1")
    if any(each.exhausted and each.name in view.phase.active.units for each in _returned(view, unit)):
        raise Illegal("an airmobile unit there is about to be destroyed by exhaustion", "9.21")
    return order


def reconvert(state: State, order: Reconvert) -> Flow[None]:
    unit = state.units[order.unit]
    returned = _returned(state, unit)
    yield from finish(state, [name for name in state.phase.active.units if name not in names_of(returned)])
    unit.fp = mean_level([each.fp for each in returned])
    unit.flipped, unit.stunned = any(each.flipped for each in returned), any(each.stunned for each in returned)
    put(state, [unit], state.land.depots.pop(unit.name))
    for each in returned:
        take_off(each, "spare")
        each.fp, each.flipped, each.stunned, each.parent = 0, False, False, ""
    _hand_over(state.phase, names_of(returned), [unit.name])
    yield from tell(ALL, Reconverted(unit.name, names_of(returned)))


def lift_range(view: State, unit: Unit, helicopter: Unit) -> int:
    """How far a helicopter can carry a unit after flying to it. Raises if it cannot carry it at all."""
    if helicopter.kind != "helicopter":
        raise Illegal(f"{helicopter.name} is not a helicopter unit", "13.0")
    if helicopter.status == "off-map":
        raise Illegal(f"{helicopter.name} is off the map, so carries nobody", "13.37")
    on_map(view, [helicopter.name])
    if helicopter.exhausted or helicopter.frozen:
        raise Illegal(f"{helicopter.name} cannot fly now", "36.61" if helicopter.frozen else "9.53")
    if unit.airmobile != "always":
        raise Illegal(f"{unit.name} is not airmobile", "13.1", "Convert it first." * (unit.airmobile == "converts"))
    if view.air.superiority == other(unit.side):
        raise Illegal("the enemy has air superiority", "13.0")
    for each in (unit, helicopter):
        _require_settled(view, each)
        if each.name in view.phase.lifts:
            raise Illegal(f"{each.name} has made its flight for this phase", "13.0")
    if activation_of(view, [unit]).spent > AFTER_LANDING * HALVES:
        raise Illegal(f"{unit.name} has spent more than {AFTER_LANDING} OP", "13.32")
    return helicopter.range - view.theatre.grid.distance(helicopter.hex, unit.hex)


def under_fire(ground: Ground, unit: Unit, path: list[str]) -> list[str]:
    """The hexes of a flight that the enemy holds or controls (13.2)."""
    enemy = other(unit.side)
    return [hex for hex in path if hex in ground.zone(enemy) or ground.holds(enemy, hex)]


def _flight_path(ground: Ground, unit: Unit, waypoints: list[str], most: int) -> list[str]:
    """The path with the least fire if that is in range, and otherwise the safest of the shortest."""
    enemy = other(unit.side)
    risky = {*ground.zone(enemy), *ground.held(enemy)}

    def flown(hex_cost: int, fire_cost: int) -> list[str]:
        def steps(here: str) -> list[tuple[str, int]]:
            return [(there, hex_cost + fire_cost * (there in risky)) for there in ground.grid.neighbours(here)]

        legs = zip([unit.hex, *waypoints], waypoints, strict=False)
        return [hex for start, goal in legs for hex in reach(start, steps, goal=goal).path(goal)]

    safest = flown(1, 100) if not any(ground.grid.distance(unit.hex, hex) > most for hex in waypoints) else []
    return safest if 0 < len(safest) <= most else flown(100, 1)


def check_lift(view: State, order: Lift) -> Lift:
    ground, (unit,) = ready(view, [order.unit])
    most = lift_range(ground.state, unit, unit_named(ground.state, order.helicopter))
    if ground.holds(other(unit.side), order.to) or order.to == unit.hex:
        raise Illegal(f"{unit.name} cannot land in {order.to}", "13.38")
    if order.to in ground.off_limits(unit.side):
        raise Illegal(f"NATO may not enter {order.to}", "5.26" if order.to in view.theatre.closed_to_nato else "24.33")
    path = _flight_path(ground, unit, [*order.via, order.to], most)
    if len(path) > most:
        raise Illegal(f"that is {len(path)} hexes, and {order.helicopter} has range for {max(most, 0)}", "13.0")
    require_room(ground, [unit], order.to, overstack=order.overstack)
    return Lift(order.unit, order.to, order.helicopter, path[:-1], order.overstack)


def describe_lift(view: State, order: Lift) -> Iterator[str]:
    fire = under_fire(Ground(view), view.units[order.unit], [*order.via, order.to])
    yield f"Both units gain 1 FP{f', and 1 more from air defence in each of {listed(fire)}' if fire else ''}."


def _landing_path(state: State, unit: Unit, path: list[str]) -> Flow[list[str]]:
    """A flight that finds a hidden battalion where it meant to land turns back to the last hex that can take it."""
    if not (found := [static for static in statics_beside(state, [unit], path[-1]) if static.hex == path[-1]]):
        return path
    yield from reveal(state, found)
    yield from tell(ALL, Halted([unit.name], f"{path[-1]} is held by the enemy (rule 13.38)"))
    ground, hidden = Ground(state), {static.hex for static in state.secrets.statics.values()}
    closed = {*ground.held(other(unit.side)), *hidden}
    while path[1:] and (path[-1] in closed or not has_room(ground, [unit], path[-1])):
        yield from reveal(state, [static for static in state.secrets.statics.values() if static.hex == path[-1]])
        path = path[:-1]
    return path


def lift(state: State, order: Lift) -> Flow[None]:
    """The passenger's FP is the one that it gains for acting in the phase (13.32)."""
    active = yield from activate(state, [order.unit])
    unit, helicopter = state.named([order.unit, order.helicopter])
    path = yield from _landing_path(state, unit, [unit.hex, *order.via, order.to])
    state.phase.lifts += [unit.name, helicopter.name]
    state.phase.allowances[unit.name] = AFTER_LANDING
    active.trail = [*(active.trail or path[:1]), path[-1]]
    yield from tell(ALL, Moved([unit.name], unit.side, "flew", path, state.theatre.board.label(path[-1])))
    yield from reveal(state, statics_beside(state, [unit], path[-1]))
    yield from gain([unit, helicopter], len(under_fire(Ground(state), unit, path[1:])), "air defence")
    yield from gain([helicopter], 1, "the lift")
    if unit.hex:
        yield from set_down(state, [unit], path[-1])
