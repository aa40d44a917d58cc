"""The action cycle (5.0): who goes first, the rolls for actions, and each nation's roll of 0."""

from collections.abc import Iterable

from games.kit.errors import Illegal
from games.kit.events import PhaseBegan
from games.kit.flow import Flow, ask, tell
from games.kit.questions import Interrupt, Option
from games.kit.sides import ALL, Side, other
from games.light_division.concepts import die, fatigue, held_by, preferring
from games.light_division.events import ActionsRolled, Fatigued, Initiative, ZeroFollowedUp
from games.light_division.orders import Tire
from games.light_division.policies import FatiguePolicy
from games.light_division.state import RED, US, Cycle, State

_SURPRISE = {1: 4, 2: 2}
"""What comes off the Iranian or Soviet rolls in each cycle of turn 1 (16.1)."""


def cycle_name(state: State) -> str:
    return f"{'First' if state.half == 1 else 'Second'} Action Cycle"


def is_opening(state: State) -> bool:
    return (state.turn, state.half) == (1, 1)


def surprise(state: State, side: Side) -> int:
    return _SURPRISE[state.half] if state.turn == 1 and side == RED else 0


def initiative(state: State) -> Flow[None]:
    """An even roll puts the US first, as it always is in the game's first cycle (5.1)."""
    yield from tell(ALL, PhaseBegan(cycle_name(state)))
    face = None if is_opening(state) else (yield from die("first player"))
    first: Side = RED if face and face % 2 else US
    state.cycle = Cycle(active=other(first))
    yield from tell(ALL, Initiative(state.side_name(first), face))


def roll_for_actions(state: State) -> Flow[None]:
    """The sides roll in turn, and a side that has passed is left out (5.1)."""
    cycle = state.cycle
    side = cycle.active = cycle.active if other(cycle.active) in cycle.passed else other(cycle.active)
    name, penalty = state.side_name(side), surprise(state, side)
    face = yield from die(f"{name} actions")
    while not face and side == US and is_opening(state) and US not in cycle.rolled:
        face = yield from die(f"{name} actions, since the game's first roll cannot be 0")
    if side not in cycle.rolled:
        cycle.rolled.append(side)
    cycle.actions = max(face - penalty, 0)
    yield from tell(ALL, ActionsRolled(name, face, penalty, cycle.actions))
    if not face:
        yield from _zero(state, side)


def _zero(state: State, side: Side) -> Flow[None]:
    """Some units are fatigued, and a second roll may fatigue them all (5.3, 5.4, 5.5)."""
    iranian = side == RED and state.sheet.enemy == "IR"
    ground, display = state.fresh(state.ground(side)), state.fresh(state.in_box(side, "display"))
    garrisons = [name for name in ground if iranian and state.counter(name).kind in ("coast-defence", "militia")]
    support = [n for n in display if state.counter(n).arm == "naval" or state.units[n].mission == "ground-support"]
    if garrisons or ground or support:
        victims = garrisons or [(yield from ask(side, ChooseFatigue([*ground, *support]))).unit]
        fatigue(state, victims)
        yield from tell(ALL, Fatigued(victims, "the roll of 0"))
    face = yield from die(f"{state.side_name(side)} after a 0")
    exhausted = face <= (1 if iranian else 0)
    yield from tell(ALL, ZeroFollowedUp(state.side_name(side), face, exhausted))
    if exhausted:
        fatigue(state, [*ground, *display])
        if side == US:
            state.cycle.us_exhausted = True
        else:
            state.cycle.passed.append(side)


class ChooseFatigue(Interrupt[State, Tire]):
    candidates: list[str]
    accepts, standing = (Tire,), FatiguePolicy

    def prompt(self, view: State) -> str:
        return f"You rolled 0 for actions, and must fatigue one of: {', '.join(self.candidates)}."

    def options(self, view: State, actor: str | None) -> Iterable[Option]:
        return [Option(Tire(name)) for name in self.candidates]

    def check(self, view: State, order: Tire) -> Tire:
        if order.unit not in self.candidates:
            raise Illegal(f"{order.unit} is not a fresh ground, naval or ground-support air unit", "10.15")
        return order

    def forced(self, view: State) -> Tire | None:
        return Tire(self.candidates[0]) if len(self.candidates) == 1 else None

    def decide(self, view: State, policy: FatiguePolicy) -> Tire:
        enemies, distance = held_by(view, other(view.cycle.active)), view.pack.grid.distance

        def rank(name: str) -> tuple[int, int]:
            hex = view.units[name].hex
            far = -min((distance(hex, enemy) for enemy in enemies), default=0) if hex else 0
            return (view.counter(name).worth, far) if policy.by == "weakest" else (far, view.counter(name).worth)

        return Tire(preferring(sorted(self.candidates, key=rank), policy.first)[0])
