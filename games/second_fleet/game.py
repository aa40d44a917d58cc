"""Connects 2nd Fleet's rules to the referee."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path

from games.kit.board import Board
from games.kit.charts import Chart
from games.kit.contract import Game, Scenario
from games.kit.flow import Flow
from games.kit.packs import Pack
from games.kit.questions import AnyQuestion
from games.kit.scene import Scene
from games.kit.sides import SIDES, Side, Viewer
from games.kit.staff import Chance, StaffLines
from games.second_fleet.charts import charts_of
from games.second_fleet.components import Components
from games.second_fleet.counters import COUNTER_KEY, LABEL_KEY
from games.second_fleet.options import OPTIONS, in_force, period_of
from games.second_fleet.rules.activation import MARKER_NAMES, is_overstacked
from games.second_fleet.rules.airfields import WARPLANES_PER_AIRFIELD, parked
from games.second_fleet.rules.forces import create_units
from games.second_fleet.rules.logistics import STORES, capacity
from games.second_fleet.rules.sequence import play_phase
from games.second_fleet.rules.setup import place_rigid_units
from games.second_fleet.scene import overlays_of, ranges_of, reach_of, scene_of
from games.second_fleet.schema import SCHEMA
from games.second_fleet.staff.doctrines import DOCTRINES, Doctrine
from games.second_fleet.staff.evaluation import rating
from games.second_fleet.staff.player import guess_secrets, staff_orders
from games.second_fleet.state import SIDE_NAMES, Garrison, State
from games.second_fleet.view import guess_unseen, view_for


class SecondFleet(Game[Components, State]):
    name, title, sides, state_type = "second-fleet", "2nd Fleet", SIDE_NAMES, State
    revision, older_revisions = 2, {1: "pbem 1.0"}
    summary = (
        "Ships, submarines and aircraft fight for the Norwegian Sea in the late 1980s. "
        "Only a detected enemy can be attacked, so the side that finds the other first strikes first."
    )
    options, counter_key, label_key = OPTIONS, COUNTER_KEY, LABEL_KEY
    d10_from_zero = True
    pack_folder, pack_schema = Path(__file__).with_name("pack"), SCHEMA

    search_work = 12_000

    def build(self, pack: Pack) -> Components:
        return Components(pack)

    def scenarios(self, components: Components) -> Sequence[Scenario]:
        ordered = sorted(components.scenarios.items(), key=lambda pair: (pair[1].number, pair[0]))
        return [Scenario(name, rules.title, rules.summary, rules.turns) for name, rules in ordered]

    def charts(self, components: Components) -> Sequence[Chart]:
        return charts_of(components)

    def start(self, components: Components, scenario: str, options: list[str]) -> State:
        rules = components.scenarios[scenario]
        options = in_force(rules.level, options)
        bases = {hex: Garrison() for hex in components.bases if hex in components.boards[rules.map].grid}
        units = create_units(components, scenario, options)
        state = State(units, bases, scenario=scenario, options=options, period=period_of(options))
        place_rigid_units(state.with_pack(components))
        return state

    def play(self, state: State) -> Flow[None]:
        return play_phase(state)

    def view(self, state: State, viewer: Viewer) -> State:
        return view_for(state, viewer)

    def for_practice(self, view: State) -> State:
        return guess_unseen(view)

    def board(self, state: State) -> Board:
        return state.board

    def scene(self, view: State) -> Scene:
        return scene_of(view)

    def reach(self, view: State, piece: str) -> Iterable[str]:
        return reach_of(view, piece)

    def ranges(self, view: State, piece: str) -> Mapping[str, Iterable[str]]:
        return ranges_of(view, piece)

    def overlays(self, view: State, piece: str | None) -> Mapping[str, Iterable[str]]:
        return overlays_of(view, piece)

    def plans(self, view: State, side: Side) -> Sequence[Doctrine]:
        return DOCTRINES

    def staff_by_plan(self, view: State, side: Side, question: AnyQuestion, plan: Doctrine) -> StaffLines:
        return staff_orders(view, side, question, plan)

    def evaluate(self, state: State, side: Side) -> float:
        return rating(state, side)

    def sample(self, view: State, side: Side, chance: Chance) -> State:
        return guess_secrets(view, side, chance)

    def search_budget(self, view: State) -> int:
        """Allow less work where there are more units, since each piece of it then takes longer."""
        return self.search_work // {"introductory": 1, "intermediate": 2, "advanced": 3}[view.rules.level]

    def names(self, view: State, side: Side, category: str) -> Collection[str]:
        if category in ("zone", "formation"):
            return list(view.pack.zones) if category == "zone" else MARKER_NAMES
        units = [unit.name for unit in view.units.values() if (unit.side == side) == (category == "unit")]
        return [*units, *MARKER_NAMES] if category == "unit" else units

    def invariants(self, state: State) -> None:
        at_sea = state.afloat()
        holders = {(unit.hex, unit.side) for unit in at_sea}
        assert max(Counter(hex for hex, _ in holders).values(), default=1) == 1, "enemies share a hex"
        for unit in at_sea:
            terrain = state.terrain_of(unit.hex)
            assert terrain != "land", f"{unit.name} is aground"
            assert terrain != "pack-ice" or unit.type in ("SN", "SB"), f"{unit.name} is in the pack ice"
            assert all(0 < unit.spent[store] <= capacity(state, unit, store) for store in STORES if store in unit.spent)
        for unit in state.units.values():
            assert unit.status != "play" or unit.hex or unit.carrier, f"{unit.name} is nowhere"
        for side in SIDES:
            for number in {unit.group for unit in at_sea if unit.side == side and unit.group}:
                assert len({unit.hex for unit in state.members(side, number)}) == 1, "a group is split"
        if state.phase == "end":
            assert not any(is_overstacked(state, state.units_in(hex, side)) for hex, side in holders), "overstacked"
            assert all(len(parked(state, hex, side)) <= WARPLANES_PER_AIRFIELD for hex in state.bases for side in SIDES)
        assert sum(state.mines.values()) <= 10, "too many mines"
