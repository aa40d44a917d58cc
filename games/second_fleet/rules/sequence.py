"""Runs the sequence of play (3.0)."""

from collections.abc import Callable
from typing import NamedTuple

from games.kit.events import TurnBegan
from games.kit.flow import Flow, tell
from games.kit.sides import ALL
from games.second_fleet.rules import detection
from games.second_fleet.rules.action import act, open_segment
from games.second_fleet.rules.airfields import end_missions
from games.second_fleet.rules.cap import land_patrols, launch_patrols
from games.second_fleet.rules.damage import repair_bases
from games.second_fleet.rules.deep import SettingDepth
from games.second_fleet.rules.forces import reinforce
from games.second_fleet.rules.invasion import Invading, check_control
from games.second_fleet.rules.logistics import Replenishing, burn_fuel
from games.second_fleet.rules.mines import Mining, sweep_mines
from games.second_fleet.rules.politics import political_events
from games.second_fleet.rules.setup import finish_set_up, set_up
from games.second_fleet.rules.stacking import relieve_crowding
from games.second_fleet.rules.strategic import allocate, bounce, intercept, search, send_home
from games.second_fleet.rules.victory import end_game
from games.second_fleet.rules.weather import roll_weather
from games.second_fleet.state import NATO, SOVIET, State


class Phase(NamedTuple):
    title: str
    play: Callable[[State], Flow[None]]
    needs: str = ""
    """Lists words that must all hold: a time of day, an option, `campaign`, `strategic-air` or `later` than turn 1."""
    in_turn: bool = False
    """Is true if the Soviet side plays the phase, and then NATO."""


def _mine(state: State) -> Flow[None]:
    yield from Mining.play(state)
    send_home(unit for unit in state.aircraft(state.side) if unit.duty == "mining")


def _air_combat(state: State) -> Flow[None]:
    yield from intercept(state)
    yield from bounce(state)


def _stand_down(state: State) -> Flow[None]:
    yield from detection.remove_local_markers(state)
    yield from land_patrols(state)
    if state.campaign:
        yield from relieve_crowding(state)
    state.segment = 0
    for unit in state.units.values():
        unit.replenishing = False
    for command in state.commands.values():
        command.used = []


def _end_day(state: State) -> Flow[None]:
    for command in state.commands.values():
        command.refuelled, command.barred_zones = False, []
    yield from detection.remove_strategic_markers(state)


def _end_turn(state: State) -> Flow[None]:
    if state.turn == state.rules.turns:
        yield from end_game(state)
    else:
        state.turn += 1


PHASES = {
    "set-up": Phase("Set-up", set_up, in_turn=True),
    "deployment": Phase("Set-up", finish_set_up),
    "turn": Phase("Start of the turn", lambda state: tell(ALL, TurnBegan(state.turn, state.time_of_day))),
    "politics": Phase("Political Events Phase", political_events, "AM campaign later"),
    "weather": Phase("Weather Phase", roll_weather, "AM campaign"),
    "reinforcements": Phase("Reinforcement Phase", reinforce, "AM campaign later"),
    "shadowing": Phase("Start of the turn", lambda state: detection.mark_automatically(state, state.afloat())),
    "depth": Phase("Submarine Mode Phase", SettingDepth.play, "AM deep-mode", True),
    "allocation": Phase("Strategic air allocation", allocate, "AM strategic-air"),
    "interception": Phase("Interception", _air_combat, "AM strategic-air"),
    "mining": Phase("Mine Segment", _mine, "AM mines", True),
    "search": Phase("Strategic Detection", search, "AM strategic-air", True),
    "invasion": Phase("Invasion Phase", Invading.play, "AM campaign", True),
    "control": Phase("Invasion Phase", check_control, "AM campaign"),
    "cap": Phase("CAP Phase", launch_patrols, in_turn=True),
    "sweeping": Phase("Minesweeping Phase", sweep_mines, "mines"),
    "replenishment": Phase("Replenishment Phase", Replenishing.play, "logistics", True),
    "detection": Phase("Local Detection Phase", detection.detect_locally),
    "initiative": Phase("Action Phase", open_segment),
    "action": Phase("Action Phase", act),
    "stand-down": Phase("End of the Action Phase", _stand_down),
    "fuel": Phase("Fuel Phase", burn_fuel, "Night logistics"),
    "repair": Phase("Repair Phase", repair_bases, "Night"),
    "landing": Phase("Mission Termination Phase", end_missions, "Night", True),
    "nightfall": Phase("Strategic Detection Removal Phase", _end_day, "Night"),
    "end": Phase("End of the turn", _end_turn),
}
_ORDER = list(PHASES)


def _is_played(state: State, phase: Phase) -> bool:
    facts = {
        "campaign": state.campaign,
        "later": state.turn > 1,
        "strategic-air": "no-strategic-air" not in state.rules.special,
    }
    return all(facts.get(word, word == state.time_of_day or word in state.options) for word in phase.needs.split())


def play_phase(state: State) -> Flow[None]:
    """Play one phase, one side's part of a phase, or one order of the Action Phase, and move on."""
    name, phase = state.phase, PHASES[state.phase]
    yield from phase.play(state)
    if name in ("initiative", "action") or state.outcome:
        return
    state.activated = []
    if phase.in_turn and state.side == SOVIET:
        state.side = NATO
        return
    following = ["turn"] if name == "end" else _ORDER[_ORDER.index(name) + 1 :]
    state.phase, state.side = next(each for each in following if _is_played(state, PHASES[each])), SOVIET
