"""Runs the action cycle (5.0): the rolls for actions, what any action must satisfy (6.0), and recovery (10.3)."""

from collections.abc import Iterable
from typing import ClassVar, Literal, Self

from games.kit.commands import Command
from games.kit.dice import d10
from games.kit.errors import Illegal, Postponed
from games.kit.events import Event, PhaseBegan
from games.kit.fields import Place, Unit
from games.kit.flow import Flow, ask, tell
from games.kit.orders import Condition, Order, Policy, Situation
from games.kit.questions import Option
from games.kit.sides import ALL, SIDES, Side, other
from games.kit.syntax import named_in
from games.kit.words import counted
from games.light_division.rules.units import Fatigued, OpenDecision, eliminate, listed_first
from games.light_division.state import RED, US, Cycle, State

MOST_ACTIONS = 9
_SURPRISE = {1: 4, 2: 2}
"""What comes off the Iranian or Soviet rolls in each cycle of turn 1 (16.1)."""


class Initiative(Event):
    side: str
    die: int | None = None

    def text(self) -> str:
        return f"{self.side} goes first{'' if self.die is None else f', on a roll of {self.die}'}."


class ActionsRolled(Event):
    side: str
    die: int
    penalty: int
    actions: int

    def text(self) -> str:
        penalty = f", less {self.penalty} on turn 1" if self.penalty else ""
        return f"{self.side} rolled {self.die}{penalty}: {counted(self.actions, 'action')}."


class ZeroFollowedUp(Event):
    side: str
    die: int
    exhausted: bool

    def text(self) -> str:
        effect = "its whole force is fatigued" if self.exhausted else "no further effect"
        return f"{self.side} rolled {self.die} after its 0: {effect}."


class ActionsLeft(Condition):
    number: int

    syntax = "{number} actions|action left"
    help = "The current roll has at least that many actions left."
    example = "3 actions left"

    def holds(self, situation: Situation) -> bool:
        view: State = situation.view
        return view.cycle.actions >= self.number


class Operation(Command[State]):
    """An order of the action cycle. Its own rules go in `verify`, which `check` calls after the common ones."""

    us_only: ClassVar[str] = ""
    """The rule that keeps this action for the US, if there is one."""
    """Drops and landings stay open to the US after two rolls of 0 (5.3)."""

    def verify(self, view: State) -> "Operation":
        """Raise `Illegal` if the order breaks a rule of its own kind, or return it spelt out."""
        raise NotImplementedError

    def cost(self, view: State) -> int:
        """Return how many actions the checked order takes (6.51)."""
        return 1

    def may_continue(self, view: State) -> bool:
        """Tell whether the order may add to an open action, and so be given with no actions left."""
        return False

    def needs(self, view: State) -> list[str]:
        """Return the units that the order uses."""
        return [name for category, name in named_in(self) if category == "unit"]

    @classmethod
    def ready(cls, view: State) -> list[str]:
        """Return the units that can lead this action now, if it is one that only the US has."""
        raise NotImplementedError

    @classmethod
    def is_usable(cls, view: State, side: Side) -> bool:
        return not cls.us_only or (side == US and bool(cls.ready(view)))

    def check(self, view: State, side: Side) -> "Operation":
        if not self.may_continue(view):
            require_action_left(view)
        if side != US and self.us_only:
            raise Illegal("only the US has this action", self.us_only)
        if not self.is_arrival:
            require_not_exhausted(view)
        checked = self.verify(view)
        require_actions(view, checked.cost(view))
        return checked


class Finish(Operation):
    syntax = "finish"
    help = "Close a drop or a lift that took your last action. In a list, your next line does this by itself."
    example = "finish"

    def check(self, view: State, side: Side) -> Self:
        if not view.cycle.open:
            raise Illegal("there is no drop or lift to finish")
        return self

    def cost(self, view: State) -> int:
        return 0

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        state.cycle.open = ""
        yield from ()

    @classmethod
    def is_usable(cls, view: State, side: Side) -> bool:
        return bool(view.cycle.open)


def require_action_left(view: State) -> None:
    if not view.cycle.actions:
        raise Postponed("you have no actions left from this roll", "6.0")


def require_actions(view: State, cost: int) -> None:
    if cost > MOST_ACTIONS:
        raise Illegal(f"this takes {cost} actions, and no roll gives more than {MOST_ACTIONS}", "6.51")
    if cost > view.cycle.actions:
        raise Postponed(f"this takes {counted(cost, 'action')}, and you have {view.cycle.actions}", "6.51")


def require_not_exhausted(view: State) -> None:
    if view.cycle.active == US and view.cycle.us_exhausted:
        raise Illegal("after two rolls of 0, only drops and landings are left to you in this cycle", "5.3")


def cycle_name(state: State) -> str:
    return f"{'First' if state.half == 1 else 'Second'} Action Cycle"


def is_opening(state: State) -> bool:
    return (state.turn, state.half) == (1, 1)


def surprise(state: State, side: Side) -> int:
    return _SURPRISE[state.half] if state.turn == 1 and side == RED else 0


def initiative(state: State) -> Flow[None]:
    """Roll for the first player. The US goes first on an even roll, and in the game's first cycle (5.1)."""
    yield from tell(ALL, PhaseBegan(cycle_name(state)))
    face = None if is_opening(state) else (yield from d10("first player"))
    first: Side = RED if face and face % 2 else US
    state.cycle = Cycle(active=other(first))
    yield from tell(ALL, Initiative(state.side_name(first), face))


def roll_for_actions(state: State) -> Flow[None]:
    """Roll the next side's actions. The sides take turns, leaving out one that has passed (5.1)."""
    cycle = state.cycle
    side = cycle.active = cycle.active if other(cycle.active) in cycle.passed else other(cycle.active)
    name, penalty = state.side_name(side), surprise(state, side)
    face = yield from d10(f"{name} actions")
    while not face and side == US and is_opening(state) and US not in cycle.rolled:
        face = yield from d10(f"{name} actions, since the game's first roll cannot be 0")
    if side not in cycle.rolled:
        cycle.rolled.append(side)
    cycle.actions = max(face - penalty, 0)
    yield from tell(ALL, ActionsRolled(name, face, penalty, cycle.actions))
    if not face:
        yield from _apply_zero_roll(state, side)


def _apply_zero_roll(state: State, side: Side) -> Flow[None]:
    """Fatigue some units after a roll of 0, and roll again to see if all are fatigued (5.3, 5.4, 5.5)."""
    iranian = side == RED and state.sheet.enemy == "IR"
    ground, display = state.fresh(state.ground(side)), state.fresh(state.in_box(side, "display"))
    garrisons = [name for name in ground if iranian and state.counter(name).kind in ("coast-defence", "militia")]
    support = [n for n in display if state.counter(n).arm == "naval" or state.units[n].mission == "ground-support"]
    if garrisons or ground or support:
        victims = garrisons or [(yield from ask(side, ChooseFatigue(side, [*ground, *support]))).unit]
        state.fatigue(victims)
        yield from tell(ALL, Fatigued(victims, "the roll of 0"))
    face = yield from d10(f"{state.side_name(side)} after a 0")
    exhausted = face <= (1 if iranian else 0)
    yield from tell(ALL, ZeroFollowedUp(state.side_name(side), face, exhausted))
    if exhausted:
        state.fatigue([*ground, *display])
        if side == US:
            state.cycle.us_exhausted = True
        else:
            state.cycle.passed.append(side)


class HelicoptersReturned(Event):
    units: list[str]
    hex: str
    says = "{units} returned to headquarters in {hex}."


class IsFatigued(Condition):
    unit: Place

    syntax = "{unit} [is] fatigued"
    help = "That unit, yours or the enemy's, is on its fatigue side."
    example = "1/319 fatigued"

    def holds(self, situation: Situation) -> bool:
        view: State = situation.view
        return self.unit in view.units and view.units[self.unit].fatigued


class Tire(Order):
    unit: Unit

    syntax = "fatigue {unit}"
    help = "Choose the unit that your roll of 0 fatigues."
    example = "fatigue A-1/75"
    wording = "tire"


class FatiguePolicy(Policy):
    by: Literal["weakest", "farthest"] = "weakest"
    first: list[Unit] = []

    syntax, example = "fatigue {by} [first {first}]", "fatigue farthest first A-1/75"
    help = "Which unit a roll of 0 fatigues: the weakest, or the farthest from the enemy."
    wording = (
        "tire|tire out|exhaust; roll a zero|roll a 0|roll zero|roll of 0|roll of zero|on a zero|on a 0 > first; "
        "furthest|rearmost|farthest from the enemy|furthest from the enemy = farthest; if|when|whenever|take|put|"
        "give|pick|choose ="
    )


class ChooseFatigue(OpenDecision):
    candidates: list[str]
    accepts, standing, rule = (Tire,), FatiguePolicy, "10.15"

    def prompt(self, view: State) -> str:
        return f"You rolled 0 for actions, and must fatigue one of: {', '.join(self.candidates)}."

    def choices(self, view: State) -> Iterable[Option]:
        return [Option(Tire(name), view.units[name].hex or None, name) for name in self.candidates]

    def decide(self, view: State, policy: FatiguePolicy) -> Tire:
        enemies, distance = view.held_by(other(view.cycle.active)), view.pack.grid.distance

        crowded = view.overstacked(self.side)

        def rank(name: str) -> tuple[bool, int, int]:
            """Rank last a unit that may have to leave an overstacked hex (15.52)."""
            hex, worth = view.units[name].hex, view.counter(name).worth
            far = -min((distance(hex, enemy) for enemy in enemies), default=0) if hex else 0
            return (hex in crowded, worth, far) if policy.by == "weakest" else (hex in crowded, far, worth)

        return Tire(listed_first(sorted(self.candidates, key=rank), policy.first)[0])


def recovery_phase(state: State) -> Flow[None]:
    """Refresh all units but aircraft. Helicopters go back to their headquarters, or are lost with it (10.31)."""
    for name, unit in state.units.items():
        unit.just_landed = False
        unit.fatigued &= state.counter(name).arm == "air"
    for name in [name for side in SIDES for name in state.in_box(side, "map", "helicopter")]:
        headquarters = state.headquarters_of(name)
        if headquarters is None:
            yield from eliminate(state, [name], "for want of a headquarters")
        elif (hex := state.units[headquarters].hex) != state.units[name].hex:
            state.place([name], hex)
            yield from tell(ALL, HelicoptersReturned([name], hex))


def end_phase(state: State) -> None:
    """Refresh the aircraft and end their missions (10.32, 11.4), and discard unused advantages (17.13)."""
    for side in SIDES:
        for name in state.in_box(side, "display", "air"):
            state.units[name].fatigued, state.units[name].mission = False, "none"
    for allocation in state.allocations.values():
        allocation.advantages = 0
    state.air_winner, state.advantage_rolled, state.delays = None, [], {}
