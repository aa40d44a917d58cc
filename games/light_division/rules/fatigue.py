"""Fatigues a unit after a roll of 0 (10.15), and lets units recover (10.3)."""

from collections.abc import Iterable
from typing import Literal

from games.kit.events import Event
from games.kit.fields import Place, Unit
from games.kit.flow import Flow, tell
from games.kit.orders import Condition, Order, Policy, Situation
from games.kit.questions import Option
from games.kit.sides import ALL, SIDES, other
from games.light_division.rules.units import OpenDecision, eliminate, headquarters_of, listed_first
from games.light_division.state import State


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


class FatiguePolicy(Policy):
    by: Literal["weakest", "farthest"] = "weakest"
    first: list[Unit] = []

    kind, syntax, example = "fatigue", "fatigue {by} [first {first}]", "fatigue farthest first A-1/75"
    help = "Which unit a roll of 0 fatigues: the weakest, or the farthest from the enemy."


class ChooseFatigue(OpenDecision):
    candidates: list[str]
    accepts, standing, rule = (Tire,), FatiguePolicy, "10.15"

    def prompt(self, view: State) -> str:
        return f"You rolled 0 for actions, and must fatigue one of: {', '.join(self.candidates)}."

    def choices(self, view: State) -> Iterable[Option]:
        return [Option(Tire(name)) for name in self.candidates]

    def decide(self, view: State, policy: FatiguePolicy) -> Tire:
        enemies, distance = view.held_by(other(view.cycle.active)), view.pack.grid.distance

        def rank(name: str) -> tuple[int, int]:
            hex = view.units[name].hex
            far = -min((distance(hex, enemy) for enemy in enemies), default=0) if hex else 0
            return (view.counter(name).worth, far) if policy.by == "weakest" else (far, view.counter(name).worth)

        return Tire(listed_first(sorted(self.candidates, key=rank), policy.first)[0])


def recovery_phase(state: State) -> Flow[None]:
    """Refresh all units but aircraft. Helicopters go back to their headquarters, or are lost with it (10.31)."""
    for name, unit in state.units.items():
        unit.just_landed = False
        unit.fatigued &= state.counter(name).arm == "air"
    for name in [name for side in SIDES for name in state.in_box(side, "map", "helicopter")]:
        headquarters = headquarters_of(state, name)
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
