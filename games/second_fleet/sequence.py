"""The sequence of play (3.0)."""

from collections.abc import Callable
from typing import NamedTuple

from games.kit.events import TurnBegan
from games.kit.flow import Flow, tell
from games.kit.sides import ALL, other
from games.second_fleet import detection, strategic
from games.second_fleet.action import act, open_segment
from games.second_fleet.airfields import end_missions
from games.second_fleet.cap import land_patrols, launch_patrols
from games.second_fleet.control import check_control
from games.second_fleet.damage import repair_bases
from games.second_fleet.deep import SettingDepth
from games.second_fleet.invasion import Invading
from games.second_fleet.mines import Mining, sweep_mines
from games.second_fleet.politics import political_events
from games.second_fleet.reconnaissance import search
from games.second_fleet.reinforcements import reinforce, relieve_crowding
from games.second_fleet.replenishment import Replenishing
from games.second_fleet.rosters import burn_fuel
from games.second_fleet.routines import run
from games.second_fleet.setup import finish_set_up, set_up
from games.second_fleet.state import NATO, SOVIET, State
from games.second_fleet.units import afloat, aircraft
from games.second_fleet.victory import end_game
from games.second_fleet.weather import roll_weather


class Phase(NamedTuple):
    title: str
    play: Callable[[State], Flow[None]]
    needs: str = ""
    """Words that must all hold: a time of day, an option, `campaign`, `strategic-air` or `later` than turn 1."""
    in_turn: bool = False
    """Played by the Soviet side, and then by NATO."""


def _begin_turn(state: State) -> Flow[None]:
    yield from tell(ALL, TurnBegan(state.turn, state.time_of_day))


def _weather(state: State) -> Flow[None]:
    yield from roll_weather(state)
    yield from detection.clear_storms(state)


def _shadow(state: State) -> Flow[None]:
    yield from detection.mark_automatically(state, afloat(state))


def _mine(state: State) -> Flow[None]:
    yield from run(state, Mining(state.side))
    strategic.send_home(unit for unit in aircraft(state, state.side) if unit.duty == "mining")


def _air_combat(state: State) -> Flow[None]:
    yield from strategic.intercept(state)
    yield from strategic.bounce(state)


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


def _set_up(state: State) -> Flow[None]:
    first = state.rules.sets_up_first
    yield from set_up(state, first if state.side == SOVIET else other(first))


PHASES = {
    "set-up": Phase("Set-up", _set_up, in_turn=True),
    "deployment": Phase("Set-up", finish_set_up),
    "turn": Phase("Start of the turn", _begin_turn),
    "politics": Phase("Political Events Phase", political_events, "AM campaign later"),
    "weather": Phase("Weather Phase", _weather, "AM campaign"),
    "reinforcements": Phase("Reinforcement Phase", reinforce, "AM campaign later"),
    "shadowing": Phase("Start of the turn", _shadow),
    "depth": Phase("Submarine Mode Phase", lambda state: run(state, SettingDepth(state.side)), "AM deep-mode", True),
    "allocation": Phase("Strategic air allocation", strategic.allocate, "AM strategic-air"),
    "interception": Phase("Interception", _air_combat, "AM strategic-air"),
    "mining": Phase("Mine Segment", _mine, "AM mines", True),
    "search": Phase("Strategic Detection", lambda state: search(state, state.side), "AM strategic-air", True),
    "invasion": Phase("Invasion Phase", lambda state: run(state, Invading(state.side)), "AM campaign", True),
    "control": Phase("Invasion Phase", check_control, "AM campaign"),
    "cap": Phase("CAP Phase", lambda state: launch_patrols(state, state.side), in_turn=True),
    "sweeping": Phase("Minesweeping Phase", sweep_mines, "mines"),
    "replenishment": Phase(
        "Replenishment Phase", lambda state: run(state, Replenishing(state.side)), "logistics", True
    ),
    "detection": Phase("Local Detection Phase", detection.detect_locally),
    "initiative": Phase("Action Phase", open_segment),
    "action": Phase("Action Phase", act),
    "stand-down": Phase("End of the Action Phase", _stand_down),
    "fuel": Phase("Fuel Phase", burn_fuel, "Night logistics"),
    "repair": Phase("Repair Phase", repair_bases, "Night"),
    "landing": Phase("Mission Termination Phase", lambda state: end_missions(state, state.side), "Night", True),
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


def play(state: State) -> Flow[None]:
    """One phase, one side's part in a phase, or one order of the Action Phase, which moves itself along."""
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
