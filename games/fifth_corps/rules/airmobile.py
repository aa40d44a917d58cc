"""Converts units to airmobile ones, lifts them, and converts them back (13.0)."""

from collections.abc import Callable, Iterator
from itertools import combinations

from games.fifth_corps.rules import slips
from games.fifth_corps.rules.activation import activate, finish, free_to_act, stack_to_move
from games.fifth_corps.rules.airborne import AFTER_LANDING
from games.fifth_corps.rules.encounters import Halted, Moved, put, reveal, set_down, statics_beside
from games.fifth_corps.rules.friction import gain, take_off
from games.fifth_corps.rules.stacking import has_room, mean_level, overstacked, require_room
from games.fifth_corps.rules.terrain import Ground, Steps
from games.fifth_corps.state import HALVES, Phase, State, Unit
from games.kit import fields
from games.kit.commands import Command
from games.kit.errors import Illegal, is_allowed
from games.kit.events import Event
from games.kit.flow import Flow, tell
from games.kit.paths import reach
from games.kit.questions import Option
from games.kit.sides import ALL, Side, other
from games.kit.units import names_of
from games.kit.words import listed

_HEAVY = 100
_SAFEST, _SHORTEST = (1, _HEAVY), (_HEAVY, 1)
"""What a hex flown and a hex under fire weigh in the search for a flight path."""


class Converted(Event):
    unit: str
    substitutes: list[str]
    hex: str
    says = "{unit} left its vehicles in {hex}, and became {substitutes}."


class Reconverted(Event):
    unit: str
    substitutes: list[str]
    says = "{substitutes} went back to their vehicles, as {unit}."


class Convert(Command[State]):
    unit: fields.Unit

    syntax = "convert {unit}"
    help = "Leave a unit's vehicles behind, and replace it with airmobile counters."
    example = "convert 29/20G"
    wording = "dismount; airmobile|to airmobile ="

    def check(self, view: State, side: Side) -> "Convert":
        (unit,) = view.on_map([self.unit])
        if unit.airmobile != "converts":
            raise Illegal(f"{unit.name} cannot be converted", "13.1")
        if unit.frozen:
            raise Illegal(f"{unit.name} may not act before turn {view.sheet.frozen_turns + 1}", "36.61")
        _require_not_just_entered(view, unit)
        spares = substitutes(view, unit)
        if len(spares) < _counters_for(unit):
            raise Illegal(f"there are too few {unit.nation} airmobile counters left", "13.1")
        if unit.fp + (unit.name in view.phase.active.units) > spares[0].maximum:
            raise Illegal(f"{unit.name} has more FP than an airmobile unit can bear", "13.1")
        return self

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        unit = state.units[self.unit]
        spares, hex = substitutes(state, unit), unit.hex
        for spare in spares:
            spare.fp, spare.flipped, spare.stunned, spare.parent = unit.fp, unit.flipped, unit.stunned, unit.name
        put(state, spares, hex)
        take_off(unit, "converted")
        state.land.depots[unit.name] = hex
        _transfer_progress(state.phase, [unit.name], names_of(spares))
        yield from tell(ALL, Converted(unit.name, names_of(spares), hex))

    def describe(self, view: State, side: Side) -> Iterator[str]:
        unit = view.units[self.unit]
        spares = substitutes(view, unit)
        yield f"It becomes {listed(names_of(spares))}."
        if overstacked([*spares, *(each for each in Ground(view).at(unit.hex) if each is not unit)]):
            yield f"{unit.hex} will be overstacked until some of them leave."

    @classmethod
    def is_usable(cls, view: State, side: Side) -> bool:
        convertible = any(unit.airmobile == "converts" for unit in view.forces(side))
        return _can_fly(view, side) and convertible and bool(view.forces(side, "spare"))

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> list[Option]:
        return [Option(cls(actor), label="leave its vehicles, to go by helicopter")] if actor else []


class Reconvert(Command[State]):
    unit: fields.Unit
    counters: list[fields.Unit] = []

    syntax = "reconvert {unit} [from {counters}]"
    help = "Restore a converted unit from the airmobile counters at its vehicles: those named, or else its own."
    example = "reconvert 29/20G"

    def check(self, view: State, side: Side) -> "Reconvert":
        unit = view.unit_named(self.unit)
        if unit.status != "converted":
            raise Illegal(f"{unit.name} is not a converted unit", "13.1", "Name the unit that is to come back.")
        if unit.name not in view.land.depots:
            raise Illegal(f"the vehicles of {unit.name} were overrun", "13.1")
        returned, needed = self._returned(view, unit), _counters_for(unit)
        if self.counters and sorted(self.counters) != sorted(names_of(returned)):
            hint = f"At its vehicles are {listed(names_of(_at_vehicles(view, unit)))}."
            raise Illegal(f"name {needed} of the airmobile units that can become {unit.name}", "13.1", hint)
        if len(returned) < needed:
            raise Illegal(f"{needed} of its airmobile units must be in {view.land.depots[unit.name]}", "13.1")
        if any(each.exhausted and each.name in view.phase.active.units for each in returned):
            raise Illegal("an airmobile unit there is about to be destroyed by exhaustion", "9.21")
        return self

    def _returned(self, state: State, unit: Unit) -> list[Unit]:
        named = [each for each in _at_vehicles(state, unit) if not self.counters or each.name in self.counters]
        return named[: _counters_for(unit)]

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        unit = state.units[self.unit]
        returned = self._returned(state, unit)
        yield from finish(state, [name for name in state.phase.active.units if name not in names_of(returned)])
        unit.fp = mean_level([each.fp for each in returned])
        unit.flipped, unit.stunned = any(each.flipped for each in returned), any(each.stunned for each in returned)
        put(state, [unit], state.land.depots.pop(unit.name))
        for each in returned:
            take_off(each, "spare")
            each.fp, each.flipped, each.stunned, each.parent = 0, False, False, ""
        _transfer_progress(state.phase, names_of(returned), [unit.name])
        yield from tell(ALL, Reconverted(unit.name, names_of(returned)))

    @classmethod
    def is_usable(cls, view: State, side: Side) -> bool:
        return bool(view.forces(side, "converted"))

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterator[Option]:
        if (unit := view.unit_if(actor, "converted")) and unit.name in view.land.depots:
            present = names_of(_at_vehicles(view, unit))
            yield from (Option(cls(unit.name, list(party))) for party in combinations(present, _counters_for(unit)))


class Lift(Command[State]):
    unit: fields.Unit
    to: fields.Hex
    helicopter: fields.Unit
    via: list[fields.Hex] = []
    overstack: bool = False
    anyway: bool = False

    syntax = "lift {unit} to {to} by {helicopter} [via {via}] [overstack] [anyway]"
    help = "Fly an airmobile unit, by the safest path in range or the one given."
    example = "lift 1/AM to 1636 by 20/8GA"

    def check(self, view: State, side: Side) -> "Lift":
        ground, (unit,) = stack_to_move(view, [self.unit])
        most = lift_range(ground.state, unit, ground.state.unit_named(self.helicopter))
        if ground.holds(other(unit.side), self.to) or self.to == unit.hex:
            raise Illegal(f"{unit.name} cannot land in {self.to}", "13.38")
        if self.to in ground.off_limits(unit.side):
            rule = "5.26" if self.to in view.theatre.closed_to_nato else "24.33"
            raise Illegal(f"NATO may not enter {self.to}", rule)
        path = _flight_path(ground, unit, [*self.via, self.to], most)
        if len(path) > most:
            raise Illegal(f"that is {len(path)} hexes, and {self.helicopter} has range for {max(most, 0)}", "13.0")
        require_room(ground, [unit], self.to, overstack=self.overstack)
        lost = _lost_in_flight(ground.state, unit, self.helicopter, len(under_fire(ground, unit, path)), self.to)
        slips.require_entry_hexes(view, anyway=self.anyway)
        slips.require_survivors(lost, "enemy fire and the FP for the flight", "13.2", anyway=self.anyway)
        slips.require_clear_of_plots(view, self.to, anyway=self.anyway)
        return self.but(via=path[:-1])

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        """Fly the unit. The passenger's FP is the one that it gains for acting in the phase (13.32)."""
        active = yield from activate(state, [self.unit])
        unit, helicopter = state.named([self.unit, self.helicopter])
        path = yield from _landing_path(state, unit, [unit.hex, *self.via, self.to])
        state.phase.lifts += [unit.name, helicopter.name]
        state.phase.allowances[unit.name] = AFTER_LANDING
        active.trail = [*(active.trail or path[:1]), path[-1]]
        yield from tell(ALL, Moved([unit.name], unit.side, "flew", path, state.theatre.board.label(path[-1])))
        yield from reveal(state, statics_beside(state, [unit], path[-1]))
        yield from gain([unit, helicopter], len(under_fire(Ground(state), unit, path[1:])), "air defence")
        yield from gain([helicopter], 1, "the lift")
        if unit.hex:
            yield from set_down(state, [unit], path[-1])

    def describe(self, view: State, side: Side) -> Iterator[str]:
        fire = under_fire(Ground(view), view.units[self.unit], [*self.via, self.to])
        yield f"Both units gain 1 FP{f', and 1 more from air defence in each of {listed(fire)}' if fire else ''}."

    @classmethod
    def is_usable(cls, view: State, side: Side) -> bool:
        passengers = any(unit.airmobile == "always" for unit in view.forces(side))
        return _can_fly(view, side) and (passengers or bool(view.forces(side, "spare")))

    @classmethod
    def options(cls, view: State, side: Side, actor: str | None) -> Iterator[Option]:
        if slips.unassigned(view) or not (found := free_to_act(view, actor)) or found[1].airmobile != "always":
            return
        ground, unit = found
        state, closed = ground.state, {unit.hex, *ground.closed_to(side), *slips.plotted_hexes(view)}
        helicopters = [each for each in state.forces(side) if is_allowed(lift_range, state, unit, each)]
        if not helicopters:
            return
        safest, shortest = (reach(unit.hex, _flight_steps(ground, unit, *costs)).cost for costs in (_SAFEST, _SHORTEST))
        for helicopter in helicopters:
            most = lift_range(state, unit, helicopter)
            for hex in ground.grid.within(unit.hex, max(most, 0)):
                fire, length = divmod(safest[hex], _HEAVY)
                fire = fire if length <= most else shortest[hex] % _HEAVY
                fits = hex not in closed and has_room(ground, [unit], hex)
                if fits and not _lost_in_flight(state, unit, helicopter.name, fire, hex):
                    yield Option(cls(unit.name, hex, helicopter.name), hex, "lift")


def _lost_in_flight(state: State, unit: Unit, helicopter: str, fire: int, landing: str) -> list[str]:
    """Return who would be destroyed by a flight that draws fire in that many hexes."""
    lost = slips.destroyed_by([unit], fire + 1 + slips.interdiction_along(state, [unit], [landing]))
    return lost + slips.destroyed_by([state.units[helicopter]], fire + 1)


def _can_fly(view: State, side: Side) -> bool:
    return view.air.superiority != other(side) and any(unit.kind == "helicopter" for unit in view.forces(side))


def _counters_for(unit: Unit) -> int:
    return 3 if unit.size == "regiment" else 1


def substitutes(state: State, unit: Unit) -> list[Unit]:
    """Return the spare counters that would replace a unit; too few if the nation has run out (13.1)."""
    return [spare for spare in state.forces(unit.side, "spare") if spare.nation == unit.nation][: _counters_for(unit)]


def _require_not_just_entered(view: State, unit: Unit) -> None:
    if unit.name in view.phase.entered:
        raise Illegal(f"{unit.name} entered play in this phase", "13.1")


def _transfer_progress(phase: Phase, old: list[str], new: list[str]) -> None:
    """Mark the new counters as having done in this phase whatever the old ones had."""
    for names in (phase.finished, phase.lifts, *phase.active.stacks):
        if not set(old).isdisjoint(names):
            names[:] = [*(name for name in names if name not in old), *new]
    if limits := [phase.allowances.pop(name) for name in old if name in phase.allowances]:
        phase.allowances |= dict.fromkeys(new, min(limits))
    phase.converted = True


def _at_vehicles(state: State, unit: Unit) -> list[Unit]:
    """Return the airmobile counters at a unit's vehicles that came from it, or from a unit just like it."""
    present = [each for each in Ground(state).at(state.land.depots[unit.name]) if each.parent]
    strengths = {each.name: (state.units[each.parent].attack, state.units[each.parent].defence) for each in present}
    alike = [each for each in present if strengths[each.name] == (unit.attack, unit.defence)]
    return sorted(alike, key=lambda each: each.parent != unit.name)


def lift_range(view: State, unit: Unit, helicopter: Unit) -> int:
    """Return how far a helicopter can carry a unit after flying to it, or raise `Illegal` if it cannot carry it."""
    if helicopter.kind != "helicopter":
        raise Illegal(f"{helicopter.name} is not a helicopter unit", "13.0")
    if helicopter.status == "off-map":
        raise Illegal(f"{helicopter.name} is off the map, so carries nobody", "13.37")
    view.on_map([helicopter.name])
    if helicopter.exhausted or helicopter.frozen:
        raise Illegal(f"{helicopter.name} cannot fly now", "36.61" if helicopter.frozen else "9.53")
    if unit.airmobile != "always":
        raise Illegal(f"{unit.name} is not airmobile", "13.1", "Convert it first." * (unit.airmobile == "converts"))
    if view.air.superiority == other(unit.side):
        raise Illegal("the enemy has air superiority", "13.0")
    for each in (unit, helicopter):
        _require_not_just_entered(view, each)
        if each.name in view.phase.lifts:
            raise Illegal(f"{each.name} has made its flight for this phase", "13.0")
    if view.activation_of([unit]).spent > AFTER_LANDING * HALVES:
        raise Illegal(f"{unit.name} has spent more than {AFTER_LANDING} OP", "13.32")
    return helicopter.range - view.theatre.grid.distance(helicopter.hex, unit.hex)


def under_fire(ground: Ground, unit: Unit, path: list[str]) -> list[str]:
    """Return the hexes of a flight that the enemy holds or controls (13.2)."""
    enemy = other(unit.side)
    return [hex for hex in path if hex in ground.zone(enemy) or ground.holds(enemy, hex)]


def _flight_steps(ground: Ground, unit: Unit, hex_cost: int, fire_cost: int) -> Callable[[str], Steps]:
    enemy = other(unit.side)
    risky = {*ground.zone(enemy), *ground.held(enemy)}
    return lambda here: [(there, hex_cost + fire_cost * (there in risky)) for there in ground.grid.neighbours(here)]


def _flight_path(ground: Ground, unit: Unit, waypoints: list[str], most: int) -> list[str]:
    """Return the path with the least fire if that is in range, and otherwise the safest of the shortest."""

    def flown(costs: tuple[int, int]) -> list[str]:
        steps, legs = _flight_steps(ground, unit, *costs), zip([unit.hex, *waypoints], waypoints, strict=False)
        return [hex for start, goal in legs for hex in reach(start, steps, goal=goal).path(goal)]

    safest = flown(_SAFEST) if not any(ground.grid.distance(unit.hex, hex) > most for hex in waypoints) else []
    return safest if 0 < len(safest) <= most else flown(_SHORTEST)


def _landing_path(state: State, unit: Unit, path: list[str]) -> Flow[list[str]]:
    """Return the path flown. A hidden battalion at its end turns the flight back to the last hex with room."""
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
