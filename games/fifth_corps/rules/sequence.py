"""Runs the sequence of play (4.0). Each call of `play` does one stage of a turn, or one order of a phase."""

from games.fifth_corps.rules import activation, air_power, airborne, bridges, deployment, nuclear, supply
from games.fifth_corps.rules.encounters import update_airheads
from games.fifth_corps.rules.phase import Acting, Firing
from games.fifth_corps.rules.reinforcements import close_entries
from games.fifth_corps.rules.stacking import enforce_limits
from games.fifth_corps.rules.victory import verdict
from games.fifth_corps.state import PACT, SIDE_NAMES, Phase, Stage, State
from games.kit.events import Event, PhaseBegan, TurnBegan
from games.kit.flow import Flow, ask, tell
from games.kit.orders import Done, Pass
from games.kit.sides import ALL, Side


class Passed(Event):
    side: Side

    def text(self) -> str:
        return f"{SIDE_NAMES[self.side]} passed."


def play(state: State) -> Flow[None]:
    match state.stage:
        case "start":
            yield from deployment.draw_lot(state)
            state.stage = "deployment"
        case "deployment" | "mobilisation":
            yield from deployment.deploy(state)
            state.stage = "recovery"
        case "recovery":
            yield from _open_turn(state)
            state.stage = "air"
        case "air":
            yield from air_power.roll_for_air(state)
            state.stage = "interdiction"
        case "interdiction":
            yield from air_power.ask_interdiction(state)
            state.stage = "chemicals"
        case "chemicals":
            yield from air_power.ask_chemicals(state)
            state.stage = "preparation"
        case "preparation" | "reply":
            state.stage = yield from _pact_fire(state)
        case "nato-strikes":
            yield from nuclear.resolve_plots(state)
            nato_first = state.arsenal.nato_began == state.turn and not state.arsenal.pact_began
            state.stage = "reply" if nato_first else "plots"
        case "plots":
            if state.nuclear_war() and state.turn < state.sheet.turns:
                yield from nuclear.make_plots(state)
            yield from open_phase(state, 1)
            state.stage = "phase"
        case "phase":
            state.stage = yield from _phase(state)


def _open_turn(state: State) -> Flow[None]:
    yield from tell(ALL, TurnBegan(state.turn, state.time_of_day()))
    for unit in state.units.values():
        unit.frozen &= state.turn <= state.sheet.frozen_turns
    if state.turn > 1:
        yield from supply.remove_friction(state)
    bridges.begin_repairs(state)


def _pact_fire(state: State) -> Flow[Stage]:
    """Take one Pact nuclear order. It fires before NATO, and after too if NATO has just fired first (24.0)."""
    if state.nuclear_war() and (nuclear.stock(state, PACT) or air_power.may_strike(state)):
        order = yield from ask(PACT, Firing(PACT))
        if not isinstance(order, Done | Pass):
            yield from order.carry_out(state, PACT)
            return state.stage
    return "nato-strikes" if state.stage == "preparation" else "plots"


def open_phase(state: State, number: int) -> Flow[None]:
    """Begin a phase. A side has one allotment of EW points for its initial phase, and one for the rest (18.1)."""
    state.phase = phase = Phase(number)
    if number <= 4:
        state.jamming[phase.side] = state.this_turn(state.sheet.electronic_warfare.get(phase.side, []))
    if state.turn == 1 and phase.initial:
        rows = state.theatre.forces.values()
        phase.allowances = {row.unit: row.first_allowance for row in rows if row.first_allowance}
    yield from tell(ALL, PhaseBegan(state.phase_title()))


def _phase(state: State) -> Flow[Stage]:
    order = yield from ask(state.phase.side, Acting(state.phase.side))
    if isinstance(order, Done | Pass):
        return (yield from _close_phase(state))
    state.phase.called_off = ""
    yield from order.carry_out(state, state.phase.side)
    update_airheads(state)
    return "phase"


def _close_phase(state: State) -> Flow[Stage]:
    phase = state.phase
    yield from activation.finish(state)
    yield from airborne.finish_drops(state)
    yield from close_entries(state)
    yield from enforce_limits(state)
    for unit in state.forces(phase.side):
        unit.stunned = False
    state.passes = 0 if phase.acted else state.passes + 1
    if not phase.acted:
        yield from tell(ALL, Passed(phase.side))
    if state.passes == 2:
        return (yield from _close_turn(state))
    yield from open_phase(state, phase.number + 1)
    return "phase"


def _close_turn(state: State) -> Flow[Stage]:
    """End the turn or the match. Air Points, interdiction and fallout last one turn (14.12, 14.2, 24.34)."""
    yield from bridges.finish_repairs(state)
    if state.turn == state.sheet.turns:
        state.outcome = verdict(state)
        return "phase"
    state.turn, state.passes, state.phase, state.jamming = state.turn + 1, 0, Phase(), {}
    state.air.points, state.air.interdiction = 0, {}
    state.land.demolitions, state.land.fallout = [], []
    state.arsenal.pact_fired, state.arsenal.carriers = 0, []
    if not state.this_turn(state.sheet.contamination):
        state.land.contaminated = []
    return "mobilisation" if state.turn == 2 else "recovery"
