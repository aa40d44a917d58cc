"""Connects Light Division's rules to the referee."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path

from games.kit.board import Board
from games.kit.contract import Game, Scenario
from games.kit.flow import Flow
from games.kit.orders import Order
from games.kit.pack_io.faults import BadPack
from games.kit.packs import Pack
from games.kit.questions import AnyQuestion
from games.kit.scene import Scene
from games.kit.sides import Side, Viewer, other
from games.light_division.components import Components
from games.light_division.invariants import assert_invariants
from games.light_division.pack_checks import faults_in
from games.light_division.rules import sequence
from games.light_division.rules.set_up import opening_state
from games.light_division.scene import overlays_of, scene_of
from games.light_division.schema import SCHEMA
from games.light_division.staff import staff_orders
from games.light_division.state import RED, US, State
from games.light_division.view import view_for

_ENEMIES = {"IR": "Iran", "SO": "Soviet Union"}


class LightDivision(Game[Components, State]):
    name, title, state_type = "light-division", "Light Division", State
    sides = {RED: "Iran", US: "US"}
    options = {
        "special-forces": "Teams, split in secret, raid airfields, delay reinforcements and tip combats (17.1).",
        "random-events": "Missile attacks on ships, B-52 raids and allied reinforcements, from turn 2 (17.2).",
        "human-waves": "A Revolutionary Guard regiment may attack at double strength, and is then lost (17.3).",
        "mountain-division": "The US may choose three 10th Mountain battalions in place of the 29th's (17.4).",
        "air-strikes": "A-10s and attack helicopters may strike vehicles on roads and trails (17.5).",
        "iranian-balance": "The US scores one point less in the introductory scenario (18.1).",
    }
    pack_folder, pack_schema = Path(__file__).with_name("pack"), SCHEMA

    def build(self, pack: Pack) -> Components:
        components = Components(pack)
        if faults := faults_in(components):
            raise BadPack(faults)
        return components

    def scenarios(self, components: Components) -> Sequence[Scenario]:
        return [
            Scenario(name, sheet.title, sheet.summary, sheet.turns, {RED: _ENEMIES[sheet.enemy], US: "US"})
            for name, sheet in components.scenarios.items()
        ]

    def start(self, components: Components, scenario: str, options: list[str]) -> State:
        return opening_state(components, scenario, options)

    def play(self, state: State) -> Flow[None]:
        return sequence.play(state)

    def view(self, state: State, viewer: Viewer) -> State:
        return view_for(state, viewer)

    def board(self, state: State) -> Board:
        return state.pack.board

    def scene(self, view: State) -> Scene:
        return scene_of(view)

    def staff(self, view: State, side: Side, question: AnyQuestion) -> Sequence[Order | str]:
        return staff_orders(view, side, question)

    def names(self, view: State, side: Side, category: str) -> Collection[str]:
        whose = other(side) if category == "enemy" else side
        counters = view.pack.counters.values()
        own = [each for each in counters if each.side == whose and (whose == US or each.nation == view.sheet.enemy)]
        if category == "formation":
            return sorted({counter.formation for counter in own} - {""})
        return [counter.name for counter in own]

    def overlays(self, view: State, piece: str | None) -> Mapping[str, Iterable[str]]:
        return overlays_of(view, piece)

    def invariants(self, state: State) -> None:
        assert_invariants(state)
