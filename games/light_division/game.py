"""Connects Light Division's rules to the referee."""

from collections.abc import Collection, Sequence
from pathlib import Path

from games.kit.board import Board
from games.kit.contract import Game, Scenario
from games.kit.pack_io.faults import BadPack
from games.kit.packs import Pack
from games.kit.sides import Side, other
from games.light_division.cards import COUNTER_KEY, LABEL_KEY
from games.light_division.charts import charts_of
from games.light_division.components import Components
from games.light_division.pack_checks import faults_in
from games.light_division.rules import sequence
from games.light_division.rules.cycle import MOST_ACTIONS
from games.light_division.rules.deployment import opening_state
from games.light_division.scene import overlays_of, ranges_of, reach_of, scene_of
from games.light_division.schema import REGIMENT, SCHEMA
from games.light_division.staff import staff_orders
from games.light_division.staff.plans import plans_for
from games.light_division.staff.prospects import evaluate, sample
from games.light_division.state import RED, US, State
from games.light_division.terrain import CLOSED
from games.light_division.view import view_for

_ENEMIES = {"IR": "Iran", "SO": "Soviet Union"}


class LightDivision(Game[Components, State]):
    name, title, state_type = "light-division", "Light Division", State
    revision, older_revisions = 2, {1: "pbem 1.0"}
    summary = (
        "US paratroopers and Marines race to seize the airfields and ports of Bandar Abbas from Iran or the Soviet "
        "Union. A die gives each side a few actions at a time, so neither knows how much it can do before the reply."
    )
    counter_key, label_key = COUNTER_KEY, LABEL_KEY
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
    search_work, search_rollouts = 5000, 75
    d10_from_zero = True
    start, play = staticmethod(opening_state), staticmethod(sequence.play)
    plans, staff_by_plan = staticmethod(plans_for), staticmethod(staff_orders)
    evaluate, sample = staticmethod(evaluate), staticmethod(sample)
    view, scene, overlays = staticmethod(view_for), staticmethod(scene_of), staticmethod(overlays_of)
    reach, ranges, charts = staticmethod(reach_of), staticmethod(ranges_of), staticmethod(charts_of)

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

    def board(self, state: State) -> Board:
        return state.pack.board

    def names(self, view: State, side: Side, category: str) -> Collection[str]:
        whose = other(side) if category == "enemy" else side
        counters = view.pack.counters.values()
        own = [each for each in counters if each.side == whose and (whose == US or each.nation == view.sheet.enemy)]
        if category == "formation":
            return sorted({counter.formation for counter in own} - {""})
        return [counter.name for counter in own]

    def invariants(self, state: State) -> None:
        pack, us = state.pack, state.held_by(US)
        assert us.isdisjoint(state.held_by(RED)), "both sides are in one hex"
        assert us.isdisjoint(pack.map.staging), "a US unit is in a Staging Area"
        assert 0 <= state.cycle.actions <= MOST_ACTIONS, "more actions were spent than were rolled"
        for name, unit in state.units.items():
            assert bool(unit.hex) == (unit.box == "map"), f"{name} is in two places, or in none"
            assert unit.side == state.counter(name).side, f"{name} has changed sides"
        manned = {state.units[name].hex for side in (RED, US) for name in state.ground(side)}
        assert all(pack.map.main[hex] not in CLOSED for hex in manned), "a ground unit is at sea or on a peak"
        assert manned.issuperset(state.forts), "a fortification is empty"
        for hex, load in state.loads().items():
            is_entry = hex in pack.victory_hexes and pack.victory_hexes[hex].capacity
            assert load <= REGIMENT or is_entry, f"{hex} is overstacked"
        for side, allocation in state.allocations.items():
            assert allocation.long_range + allocation.tactical == state.teams[side], "a team is unaccounted for"
            assert 0 <= allocation.advantages <= allocation.tactical, "an advantage was used twice"
