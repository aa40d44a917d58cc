"""Fifth Corps, as the referee sees it."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path

from games.fifth_corps import components, scene, sequence, staff
from games.fifth_corps import conditions as _conditions  # noqa: F401  (declares the game's conditions)
from games.fifth_corps.components import Components
from games.fifth_corps.deployment import muster
from games.fifth_corps.invariants import invariants
from games.fifth_corps.rows import SCHEMA
from games.fifth_corps.state import SIDE_NAMES, State, Unit
from games.fifth_corps.view import view
from games.kit.board import Board
from games.kit.contract import Game, Scenario
from games.kit.flow import Flow
from games.kit.orders import Order
from games.kit.packs import Pack
from games.kit.questions import AnyQuestion
from games.kit.scene import Scene
from games.kit.sides import Side, Viewer


class FifthCorps(Game[Components, State]):
    name, title, sides, state_type = "fifth-corps", "Fifth Corps", SIDE_NAMES, State
    pack_folder, pack_schema = Path(__file__).with_name("pack"), SCHEMA
    options = {
        "nuclear": "Nuclear weapons and demolition munitions, in the scenarios that have them (24.0).",
        "german-doctrine": "West German units may not retreat until 2 more FP would destroy them.",
        "doctrinal-victory": "A game of four turns or more is judged by how far west the Pact has come.",
        "disengagement-modifiers": "Night, fog, rivers and further enemies change the roll to break contact.",
        "individual-friction": "Stacked units keep their own FP levels, and never average them (7.34).",
        "late-territorials": "The HSK battalions are placed in cities before turn 2, and not at the start (25.4).",
    }

    def build(self, pack: Pack) -> Components:
        return components.build(pack)

    def scenarios(self, components: Components) -> Sequence[Scenario]:
        sheets = ((name, theatre.sheet) for name, theatre in components.theatres.items())
        return [Scenario(name, sheet.title, sheet.summary, sheet.turns) for name, sheet in sheets]

    def start(self, components: Components, scenario: str, options: list[str]) -> State:
        state = State({}, scenario=scenario, options=options).with_pack(components)
        muster(state)
        return state

    def adopt_pack(self, state: State) -> None:
        pack = state.pack
        for unit in (*state.units.values(), *state.secrets.statics.values()):
            if unit.name in pack.counters:
                unit.reprint(Unit.of(pack.counters[unit.name], pack.charts.maximum_fp))
            if unit.name in state.theatre.forces:
                unit.worth = state.theatre.forces[unit.name].half_points

    def play(self, state: State) -> Flow[None]:
        return sequence.play(state)

    def view(self, state: State, viewer: Viewer) -> State:
        return view(state, viewer)

    def board(self, state: State) -> Board:
        return state.theatre.board

    def scene(self, view: State) -> Scene:
        return scene.scene(view)

    def overlays(self, view: State, piece: str | None) -> Mapping[str, Iterable[str]]:
        return scene.overlays(view, piece)

    def staff(self, view: State, side: Side, question: AnyQuestion) -> Sequence[Order | str]:
        return staff.orders(view, question)

    def names(self, view: State, side: Side, category: str) -> Collection[str]:
        if category == "weapon":
            return list(view.sheet.weapons.get(side, {}))
        units = (*view.units.values(), *view.secrets.statics.values())
        if category == "formation":
            return sorted({unit.formation for unit in units if unit.side == side and unit.formation})
        return [unit.name for unit in units if (unit.side == side) == (category == "unit")]

    def invariants(self, state: State) -> None:
        invariants(state)
