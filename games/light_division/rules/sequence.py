"""Runs the sequence of play (3.0), one short stage at a time."""

from collections.abc import Callable

from games.kit.events import TurnBegan
from games.kit.flow import Flow, tell
from games.kit.sides import ALL, SIDES
from games.light_division.rules import air, cycle, deployment, reinforcements, special_forces, victory
from games.light_division.rules.landings import overrun_beachheads
from games.light_division.rules.operations import take_action
from games.light_division.rules.random_events import random_events_phase
from games.light_division.rules.supply import supply_phase
from games.light_division.state import RED, US, Cycle, Stage, State

_DEPLOYMENT: tuple[Stage, ...] = ("overland roll", "overland", "US airlift", "Soviet airlift", "sealift")
_ACTION_CYCLE: tuple[Stage, ...] = ("initiative", "actions", "end of cycle", "recovery")
_HALVES: dict[int, tuple[Stage, ...]] = {
    1: (
        *("commitment", "set-up", "teams"),
        *("new turn", "special forces", "reinforcement rolls", "reinforcements", "random events"),
        *_DEPLOYMENT,
        *("missions", "air combat", "supply"),
        *_ACTION_CYCLE,
    ),
    2: (*_DEPLOYMENT, *_ACTION_CYCLE, "control", "end of turn"),
}


def _end_of_cycle(state: State) -> Flow[None]:
    state.cycle = Cycle()
    yield from deployment.eliminate_overstacks(state)
    yield from victory.lose_control(state)
    yield from overrun_beachheads(state)


def _end_of_turn(state: State) -> Flow[None]:
    cycle.end_phase(state)
    if state.turn == state.sheet.turns:
        yield from victory.declare_winner(state)


_STAGES: dict[Stage, tuple[Callable[[State], Flow[None]], str]] = {
    "commitment": (reinforcements.commit_division, "Set-up"),
    "set-up": (deployment.set_up, "Set-up"),
    "teams": (special_forces.assign_teams, "Set-up"),
    "new turn": (lambda state: tell(ALL, TurnBegan(state.turn)), ""),
    "special forces": (special_forces.special_forces_phase, "Special Forces Phase"),
    "reinforcement rolls": (reinforcements.roll_reinforcements, ""),
    "reinforcements": (reinforcements.choose_reinforcements, "Reinforcement Phase"),
    "random events": (random_events_phase, "Random Events Phase"),
    "overland roll": (deployment.roll_staging_area, ""),
    "overland": (deployment.Overland(RED).deploy, "Deployment Phase"),
    "US airlift": (deployment.Airlift(US).deploy, "Deployment Phase"),
    "Soviet airlift": (deployment.Airlift(RED).deploy, "Deployment Phase"),
    "sealift": (deployment.Sealift(US).deploy, "Deployment Phase"),
    "missions": (air.assign_missions, "Air Action Phase"),
    "air combat": (air.air_combat, "Air Action Phase"),
    "supply": (supply_phase, ""),
    "initiative": (cycle.initiative, ""),
    "actions": (take_action, ""),
    "end of cycle": (_end_of_cycle, ""),
    "recovery": (cycle.recovery_phase, ""),
    "control": (victory.control_phase, "Control Phase"),
    "end of turn": (_end_of_turn, "End Phase"),
}
"""Each stage's procedure, and the name of its phase where that is not the action cycle's."""


def phase_name(state: State) -> str:
    return _STAGES[state.stage][1] or cycle.cycle_name(state)


def play(state: State) -> Flow[None]:
    """Play one stage, and move to the next. A cycle's actions go on until both sides have passed (5.2)."""
    yield from _STAGES[state.stage][0](state)
    if not state.outcome and (state.stage != "actions" or len(state.cycle.passed) == len(SIDES)):
        _next_stage(state)


def _next_stage(state: State) -> None:
    stages = _HALVES[state.half]
    if state.stage != stages[-1]:
        state.stage = stages[stages.index(state.stage) + 1]
    elif state.half == 1:
        state.half, state.stage = 2, _HALVES[2][0]
    else:
        state.turn, state.half, state.stage = state.turn + 1, 1, "new turn"
