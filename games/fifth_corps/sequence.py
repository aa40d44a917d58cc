"""The sequence of play (4.0). Each call of `play` does one stage of the preparation, or one order of a phase."""

from collections.abc import Callable, Iterable, Sequence

from games.fifth_corps import actions, air_power, bridges, deployment, plots
from games.fifth_corps.activation import finish
from games.fifth_corps.airborne import settle_drops
from games.fifth_corps.arrival import survey_airfields
from games.fifth_corps.events import ChemicalsDeclared, Passed
from games.fifth_corps.nuclear import nuclear_war, stock
from games.fifth_corps.orders import DeclareChemicals
from games.fifth_corps.phase import Acting, Firing
from games.fifth_corps.policies import ChemicalPolicy
from games.fifth_corps.prompts import phase_title
from games.fifth_corps.reinforcements import close_entries
from games.fifth_corps.stacking import enforce_limits
from games.fifth_corps.state import NATO, PACT, Phase, Stage, State
from games.fifth_corps.supply import remove_friction
from games.fifth_corps.victory import verdict
from games.kit.events import PhaseBegan, TurnBegan
from games.kit.flow import Flow, ask, ask_plan, tell
from games.kit.orders import Done, Hold, Order, Pass
from games.kit.questions import Interrupt, Option
from games.kit.sides import ALL


class ChoosingChemicals(Interrupt[State, DeclareChemicals | Hold]):
    """NATO's one turn of chemical warfare in the campaign (36.52)."""

    accepts, standing = (DeclareChemicals, Hold), ChemicalPolicy

    def prompt(self, view: State) -> str:
        return 'You may use chemicals on one turn. Write "declare chemicals" to make it this one, or "hold".'

    def options(self, view: State, actor: str | None) -> Iterable[Option]:
        return [Option(DeclareChemicals()), Option(Hold())]

    def remarkable(self, answer: Sequence[Order]) -> bool:
        return answer != [Hold()]

    def check(self, view: State, order: DeclareChemicals | Hold) -> DeclareChemicals | Hold:
        return order

    def decide(self, view: State, policy: ChemicalPolicy) -> DeclareChemicals | Hold:
        now = policy.when == "first-chance" or (policy.when == "last-turn" and view.turn == view.sheet.turns)
        return DeclareChemicals() if now else Hold()


def time_of_day(state: State) -> str:
    return "morning" if state.morning else "night"


def _start(state: State) -> Flow[Stage]:
    yield from deployment.draw_lot(state)
    return "deployment"


def _deployment(state: State) -> Flow[Stage]:
    yield from deployment.deploy(state)
    return "recovery"


def _recovery(state: State) -> Flow[Stage]:
    yield from tell(ALL, TurnBegan(state.turn, time_of_day(state)))
    for unit in state.units.values():
        unit.frozen &= state.turn <= state.sheet.frozen_turns
    if state.turn > 1:
        yield from remove_friction(state)
    bridges.begin_repairs(state)
    return "air"


def _air(state: State) -> Flow[Stage]:
    yield from air_power.roll_for_air(state)
    return "interdiction"


def _interdiction(state: State) -> Flow[Stage]:
    if state.air.superiority == NATO and state.air.points:
        for order in (yield from ask_plan(NATO, air_power.Interdicting())):
            yield from air_power.interdict(state, order)
    return "chemicals"


def _chemicals(state: State) -> Flow[Stage]:
    unused = state.sheet.nato_chemicals_once and not state.chemical_turn
    if unused and state.this_turn(state.sheet.chemicals.get(NATO, [])):
        answer = yield from ask(NATO, ChoosingChemicals())
        if isinstance(answer, DeclareChemicals):
            state.chemical_turn = state.turn
            yield from tell(ALL, ChemicalsDeclared())
    return "preparation"


def _pact_fire(state: State) -> Flow[Stage]:
    """The Pact fires before NATO, and after it too if NATO has just been the first to (24.0)."""
    if nuclear_war(state) and stock(state, PACT):
        order = yield from ask(PACT, Firing())
        if not isinstance(order, Done | Pass):
            yield from actions.carry_out(state, order)
            return state.stage
    return "nato-strikes" if state.stage == "preparation" else "plots"


def _nato_strikes(state: State) -> Flow[Stage]:
    yield from plots.resolve_plots(state)
    return "reply" if state.arsenal.nato_began == state.turn and not state.arsenal.pact_began else "plots"


def _plots(state: State) -> Flow[Stage]:
    if nuclear_war(state) and state.turn < state.sheet.turns:
        yield from plots.make_plots(state)
    yield from open_phase(state, 1)
    return "phase"


def open_phase(state: State, number: int) -> Flow[None]:
    """A side has one allotment of EW points for its initial phase, and one for all the rest (18.1)."""
    state.phase = phase = Phase(number)
    if number <= 4:
        state.jamming[phase.side] = state.this_turn(state.sheet.electronic_warfare.get(phase.side, []))
    if state.turn == 1 and phase.initial:
        phase.allowances = {
            row.unit: row.first_allowance for row in state.theatre.forces.values() if row.first_allowance
        }
    yield from tell(ALL, PhaseBegan(phase_title(state)))


def _phase(state: State) -> Flow[Stage]:
    order = yield from ask(state.phase.side, Acting())
    if isinstance(order, Done | Pass):
        return (yield from _close_phase(state))
    yield from actions.carry_out(state, order)
    survey_airfields(state)
    return "phase"


def _close_phase(state: State) -> Flow[Stage]:
    phase = state.phase
    yield from finish(state)
    yield from settle_drops(state)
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
    """Air Points, interdiction and fallout last for one turn (14.12, 14.2, 24.34)."""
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


_STAGES: dict[Stage, Callable[[State], Flow[Stage]]] = {
    "start": _start,
    "deployment": _deployment,
    "mobilisation": _deployment,
    "recovery": _recovery,
    "air": _air,
    "interdiction": _interdiction,
    "chemicals": _chemicals,
    "preparation": _pact_fire,
    "nato-strikes": _nato_strikes,
    "reply": _pact_fire,
    "plots": _plots,
    "phase": _phase,
}


def play(state: State) -> Flow[None]:
    state.stage = yield from _STAGES[state.stage](state)
