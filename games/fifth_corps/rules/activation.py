"""Tracks the one stack that is spending Operation Points, and gives it an FP when it finishes (5.1, 5.2, 9.52).

There is no order to finish: a stack's turn ends when another unit is given an order.
"""

from collections.abc import Collection, Iterator, Sequence
from copy import copy

from msgspec.structs import replace

from games.fifth_corps.rules.friction import add_action_fp
from games.fifth_corps.rules.stacking import average
from games.fifth_corps.rules.terrain import Ground
from games.fifth_corps.state import HALVES, Activation, State, Unit, refuse
from games.kit import fields
from games.kit.commands import Command
from games.kit.errors import Illegal, require_insisting
from games.kit.events import Event
from games.kit.flow import Flow, tell
from games.kit.orders import Condition, Situation
from games.kit.questions import Option
from games.kit.sides import ALL, Side
from games.kit.units import names_of
from games.kit.words import listed

_READY = "stay ready to move later in this turn, for 1 FP"


class Flipped(Event):
    units: list[str]
    says = "Flipped without moving, for 1 FP: {units}."


class FlipAll(Command[State]):
    formation: fields.Formation | None = None
    anyway: bool = False

    syntax = "flip all [of {formation}] [anyway]"
    help = "Flip every unit that has not moved, of one formation or of all, except those that have only 1 FP left."
    example = "flip all of 11C"
    wording = "flip|turn over > all"

    def check(self, view: State, side: Side) -> "Flip":
        state = after_finishing(view)
        units = [unit for unit in state.forces(side) if self.formation in (None, unit.formation)]
        names = [unit.name for unit in units if may_flip(state, unit) and (self.anyway or not has_one_fp_left(unit))]
        return Flip(names, self.anyway).check(view, side)

    @classmethod
    def is_usable(cls, view: State, side: Side) -> bool:
        return Flip.is_usable(view, side)

    @classmethod
    def options(cls, view: State, side: Side, actor: str | None) -> list[Option]:
        """Offer it only where it would flip something."""
        return (
            [Option(cls(), label=_READY)] if not actor and view.phase.initial and cls().check(view, side).units else []
        )


class Flip(Command[State]):
    units: list[fields.Unit]
    anyway: bool = False

    syntax = "flip {units} [anyway]"
    help = "In your initial phase, take 1 FP without moving, so as to be free to move later in the turn."
    example = "flip A/1/11C"
    wording = "turn over|invert; over|in place ="

    def check(self, view: State, side: Side) -> "Flip":
        if not view.phase.initial:
            raise Illegal("units can be flipped only in your initial phase", "9.52")
        state = after_finishing(view)
        units = state.on_map(self.units)
        for unit in units:
            if not may_flip(state, unit):
                refuse(state.why_cannot_act(unit), unit.name)
                raise Illegal(f"{unit.name} is flipped already, or will be when the phase ends", "9.52")
        if spent := [unit.name for unit in units if has_one_fp_left(unit)]:
            cost = f"{listed(spent)} would reach maximum FP, and could then neither move nor fire"
            require_insisting(self.anyway, cost, "9.53")
        return Flip(names_of(units), self.anyway)

    def describe(self, view: State, side: Side) -> Iterator[str]:
        state = after_finishing(view)
        waiting = (unit for unit in state.forces(side) if may_flip(state, unit) and unit.name not in self.units)
        if spared := [unit.name for unit in waiting if has_one_fp_left(unit)]:
            yield f"Left unflipped, with only 1 FP to spare: {listed(spared)}."

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        yield from finish(state)
        for unit in state.named(self.units):
            yield from add_action_fp(unit)
        if self.units:
            state.phase.acted = True
            yield from tell(ALL, Flipped(self.units))

    @classmethod
    def is_usable(cls, view: State, side: Side) -> bool:
        return view.phase.initial and bool(view.forces(side))

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> list[Option]:
        return [Option(cls([actor]), label=_READY)] if actor else []


def surcharge(units: Sequence[Unit]) -> int:
    """Return the extra point that a flipped unit pays for everything, in halves (5.12)."""
    return HALVES * any(unit.flipped for unit in units)


def require_one_stack(state: State, units: Sequence[Unit], *, joining: bool = False) -> None:
    """Refuse units that are not one stack. A stack may drop units, but takes more in only to attack (5.11)."""
    names, active = names_of(units), state.phase.active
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
            yield from add_action_fp(unit)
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
    """Return the position that a new order will meet. The view itself is left as it is."""
    active = view.phase.active.units
    if all(name in going_on for name in active):
        return view
    hexes = {view.units[name].hex for name in active} - {""}
    units = {name: copy(unit) if unit.hex in hexes else unit for name, unit in view.units.items()}
    settled = replace(view, units=units, phase=copy(view.phase)).with_pack(view.pack)
    for _ in finish(settled, going_on):
        pass
    return settled


def stack_to_move(view: State, names: Sequence[str]) -> tuple[Ground, list[Unit]]:
    """Check that a stack may move, and return the position that it will meet and its units."""
    require_one_stack(view, view.on_map(names))
    state = after_finishing(view, names)
    units = state.on_map(names)
    for unit in units:
        refuse(state.why_cannot_act(unit), unit.name)
    return Ground(state), units


def free_to_act(view: State, actor: str | None) -> tuple[Ground, Unit] | None:
    """Return the position that a unit's next order will meet, and the unit, if it may spend Operation Points."""
    state = after_finishing(view, [actor]) if actor else view
    unit = state.unit_if(actor)
    return (Ground(state), unit) if unit and not state.why_cannot_act(unit) else None


def may_flip(state: State, unit: Unit) -> bool:
    waiting = unit.name not in (*state.phase.movers, *state.phase.dropped)
    return waiting and not (unit.flipped or unit.exhausted or unit.frozen or unit.kind == "static")


def doomed(state: State) -> list[str]:
    """Return the active units that are at their maximum, and so cannot bear the FP for finishing (9.21)."""
    return [unit.name for unit in state.named(state.phase.active.units) if unit.hex and unit.exhausted]


def has_one_fp_left(unit: Unit) -> bool:
    return unit.fp + 1 == unit.maximum


class HasPoints(Condition):
    unit: fields.Unit
    points: int

    syntax = "{unit} has {points} op left"
    help = "Your unit can still spend that many Operation Points in this phase."
    example = "29/20G has 3 op left"

    def holds(self, situation: Situation) -> bool:
        view: State = situation.view
        free = self.unit in view.units and self.unit not in view.phase.finished
        return free and view.points_left([view.units[self.unit]]) >= self.points * HALVES
