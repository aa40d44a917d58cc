"""Connects Fifth Corps to the referee."""

from collections.abc import Collection, Sequence
from pathlib import Path

from games.fifth_corps.charts import charts
from games.fifth_corps.components import Components, build
from games.fifth_corps.counters import COUNTER_KEY, LABEL_KEY
from games.fifth_corps.rules.deployment import set_up_counters
from games.fifth_corps.rules.sequence import play
from games.fifth_corps.rules.stacking import overstacked
from games.fifth_corps.rules.terrain import Ground
from games.fifth_corps.scene import overlays, reach_of, scene
from games.fifth_corps.schema import SCHEMA
from games.fifth_corps.staff import staff_orders
from games.fifth_corps.staff.evaluation import evaluate
from games.fifth_corps.staff.guesses import sample
from games.fifth_corps.staff.plans import plans
from games.fifth_corps.state import HALVES, NATO, SIDE_NAMES, State, Unit
from games.fifth_corps.view import view
from games.kit.board import Board
from games.kit.contract import Game, Scenario
from games.kit.sides import Side


class FifthCorps(Game[Components, State]):
    name, title, sides, state_type = "fifth-corps", "Fifth Corps", SIDE_NAMES, State
    revision, older_revisions = 2, {1: "pbem 1.0"}
    pack_folder, pack_schema = Path(__file__).with_name("pack"), SCHEMA
    summary = (
        "Soviet armies race through the Fulda Gap in the 1980s, and NATO trades ground for time. "
        "Units can move and fight again and again in a turn, but every effort wears them down."
    )
    counter_key, label_key = COUNTER_KEY, LABEL_KEY
    search_work = 3500
    options = {
        "nuclear": "Nuclear weapons and demolition munitions, in the scenarios that have them (24.0).",
        "german-doctrine": "West German units may not retreat until 2 more FP would destroy them.",
        "doctrinal-victory": "A game of four turns or more is judged by how far west the Pact has come.",
        "disengagement-modifiers": "Night, fog, rivers and further enemies change the roll to break contact.",
        "individual-friction": "Stacked units keep their own FP levels, and never average them (7.34).",
        "late-territorials": "The HSK battalions are placed in cities before turn 2, and not at the start (25.4).",
    }

    build = staticmethod(build)
    charts = staticmethod(charts)
    play = staticmethod(play)
    view = staticmethod(view)
    scene = staticmethod(scene)
    overlays = staticmethod(overlays)
    reach = staticmethod(reach_of)
    evaluate = staticmethod(evaluate)
    sample = staticmethod(sample)
    plans = staticmethod(plans)
    staff_by_plan = staticmethod(staff_orders)

    def scenarios(self, components: Components) -> Sequence[Scenario]:
        sheets = ((name, theatre.sheet) for name, theatre in components.theatres.items())
        return [Scenario(name, sheet.title, sheet.summary, sheet.turns) for name, sheet in sheets]

    def start(self, components: Components, scenario: str, options: list[str]) -> State:
        state = State({}, scenario=scenario, options=options).with_pack(components)
        set_up_counters(state)
        return state

    def adopt_pack(self, state: State) -> None:
        pack = state.pack
        for unit in (*state.units.values(), *state.secrets.statics.values()):
            if unit.name in pack.counters:
                unit.reprint(Unit.of(pack.counters[unit.name], pack.charts.maximum_fp))
            if unit.name in state.theatre.forces:
                unit.worth = state.theatre.forces[unit.name].half_points

    def board(self, state: State) -> Board:
        return state.theatre.board

    def names(self, view: State, side: Side, category: str) -> Collection[str]:
        if category == "weapon":
            return list(view.sheet.weapons.get(side, {}))
        units = (*view.units.values(), *view.secrets.statics.values())
        if category == "formation":
            return sorted({unit.formation for unit in units if unit.side == side and unit.formation})
        return [unit.name for unit in units if (unit.side == side) == (category == "unit")]

    def invariants(self, state: State) -> None:
        ground, phase = Ground(state), state.phase
        assert not state.units.keys() & state.secrets.statics.keys(), "a battalion is both hidden and revealed"
        assert {*state.units, *state.secrets.statics} >= state.theatre.forces.keys(), "a counter has gone missing"
        for unit in state.units.values():
            assert bool(unit.hex) == (unit.status == "map"), unit
            if unit.hex:
                assert 0 <= unit.fp <= unit.maximum, unit
                assert unit.fp or not unit.flipped, unit
                assert unit.side != NATO or unit.hex not in state.theatre.closed_to_nato, unit
        for hex, stack in ground.stacks.items():
            assert len({unit.side for unit in stack}) == 1, f"both sides are in {hex}"
            assert not overstacked(stack) or (phase.begun and stack[0].side == phase.side), f"{hex} is overstacked"
        assert 0 <= phase.active.spent <= state.pack.charts.allowance * HALVES, phase.active
        assert set(phase.active.units).isdisjoint(phase.finished), phase
        assert state.air.points >= 0, state.air
        assert all(points >= 0 for points in state.jamming.values()), state.jamming
