"""Connects the game's rules, views and staff to the referee."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path

from games.kit.board import Board
from games.kit.charts import Chart
from games.kit.contract import Game, Scenario
from games.kit.flow import Flow
from games.kit.packs import Pack
from games.kit.questions import AnyQuestion
from games.kit.scene import Scene
from games.kit.sides import Side, Viewer
from games.kit.staff import Chance, StaffLines
from games.sacred_oil import checks, staff
from games.sacred_oil.charts import charts_of
from games.sacred_oil.components import Components
from games.sacred_oil.counter_cards import COUNTER_KEY, LABEL_KEY
from games.sacred_oil.rows import SCHEMA
from games.sacred_oil.rules import arrivals, sequence
from games.sacred_oil.rules import conditions as _conditions  # noqa: F401  (declares them)
from games.sacred_oil.scene import overlays_of, ranges_of, reach_of, scene_of
from games.sacred_oil.staff.evaluation import evaluate
from games.sacred_oil.staff.guessing import guess_unseen
from games.sacred_oil.staff.plans import Plan, plans_for
from games.sacred_oil.state import State
from games.sacred_oil.view import view_for


class SacredOil(Game[Components, State]):
    name, title, state_type = "sacred-oil", "1985: Sacred Oil", State
    revision, older_revisions = 2, {1: "pbem 1.0"}
    sides = {"a": "Soviet faction", "b": "US faction"}
    summary = (
        "A Soviet drive through Iran for the oil of the Persian Gulf, and the American attempt to stop it, by land, "
        "air and sea. Each unit moves and fights from one budget of points, and may press on at the risk of fatigue."
    )
    counter_key, label_key = COUNTER_KEY, LABEL_KEY
    pack_folder, pack_schema = Path(__file__).with_name("pack"), SCHEMA
    search_work = 1100
    counter_tables = ("ground-units.csv", "squadrons.csv", "ships.csv")
    options = {
        "free-setup": "Units with a free setup code deploy anywhere in their own country, at the cost of a mail (22).",
        "leg-infantry": "Infantry marches on foot, and pays double for terrain and assaults (5.7).",
        "fluid-combat": "A C result does not stop the attacker (9.20).",
        "brigade-logistics": "US and British brigades need no division base for supply (13.6).",
        "detailed-supply": "Units carry fuel and ammunition, and convoys build stockpiles (14).",
        "weather": "A turn may have bad weather, which slows everything (25).",
        "chemicals": "The Soviet side may begin using chemicals, and the US answer in kind (26).",
        "nuclear": "Either side may begin using nuclear weapons (27).",
        "strategic-escalation": "Chemical and nuclear weapons must be released, which may end the world (28).",
        "wild-weasels": "Wild Weasel squadrons can hold down the flak of a megahex (29.12).",
        "intercept-pursuit": "A strike squadron that turns back may still be caught (29.21.1).",
        "attack-splitting": "One interceptor may attack two strike squadrons, with less effect (29.21.2).",
        "alpine-units": "Mountain troops cross alpine hexsides, and move and fight better in the hills (33).",
        "special-forces": "Special forces raid by helicopter (34).",
        "reconnaissance": "Aircraft attack only units that are in contact or have been spotted (35).",
    }

    def build(self, pack: Pack) -> Components:
        return checks.build_components(pack)

    def scenarios(self, components: Components) -> Sequence[Scenario]:
        sheets = sorted(components.scenarios.items(), key=lambda item: (item[1].turns, item[0]))
        return [Scenario(name, sheet.title, sheet.summary, sheet.turns + sheet.build_up) for name, sheet in sheets]

    def start(self, components: Components, scenario: str, options: list[str]) -> State:
        return arrivals.opening(components, scenario, options)

    def play(self, state: State) -> Flow[None]:
        return sequence.play(state)

    def view(self, state: State, viewer: Viewer) -> State:
        return view_for(state, viewer)

    def board(self, state: State) -> Board:
        return state.geo.gridded if state.sheet.air_markers else state.geo.board

    def scene(self, view: State) -> Scene:
        return scene_of(view)

    def plans(self, view: State, side: Side) -> Sequence[Plan]:
        return plans_for(view, side)

    def staff_by_plan(self, view: State, side: Side, question: AnyQuestion, plan: Plan) -> StaffLines:
        return staff.advise(view, side, question, plan)

    def evaluate(self, state: State, side: Side) -> float:
        return evaluate(state, side)

    def sample(self, view: State, side: Side, chance: Chance) -> State:
        return guess_unseen(view, side, chance)

    def names(self, view: State, side: Side, category: str) -> Collection[str]:
        roster = view.pack.roster(view.scenario, side)
        match category:
            case "unit":
                return roster | {each.name: "" for each in view.squadrons_of(side)}  # Airlift is in no roster.
            case "formation":
                return sorted(set(roster.values()) - {""})
            case "site":
                ships = [name for name in (*view.ships, *view.fleets) if name in roster]
                return [*view.geo.base_names, *view.geo.boxes, *ships, *self.names(view, side, "enemy")]
            case "enemy":
                seen = dict.fromkeys((*view.units, *view.fleets, *view.ships, *view.squadrons))
                return [name for name in seen if name not in roster]
            case "nation":
                return view.sheet.sides
        return view.pack.cards if category == "card" else view.sheet.fronts

    def reach(self, view: State, piece: str) -> Iterable[str]:
        return reach_of(view, piece)

    def ranges(self, view: State, piece: str) -> Mapping[str, Iterable[str]]:
        return ranges_of(view, piece)

    def overlays(self, view: State, piece: str | None) -> Mapping[str, Iterable[str]]:
        return overlays_of(view, piece)

    def charts(self, components: Components) -> Sequence[Chart]:
        return charts_of(components)

    def invariants(self, state: State) -> None:
        checks.assert_invariants(state)
