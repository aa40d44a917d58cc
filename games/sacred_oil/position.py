"""Builds positions for tests, from a blank map, counters with chosen values, and scripted dice.

    trial = (
        Position(hexes={"0606": "rough-1"})
        .unit("TD", "SU armor division 16B12", "0505", category="I")
        .unit("Bde", "US mechanized brigade 3D3", "0606", losses=1)
        .start(dice=[20])
    )
    trial.send("a", "attack 0606 with TD")

The map is 30 hexes square, and Iranian unless a hex says otherwise. The Soviet Union (side a) is at war with the US
and Iran (side b). Each hex in which a unit starts is a supply source, unless `sources` lists others.
"""

import re
from collections.abc import Iterable, Mapping
from typing import Any, Self

import msgspec

from games.kit.packs import Pack
from games.kit.sides import Side
from games.kit.testing import Trial, blank_board
from games.sacred_oil import rows
from games.sacred_oil.components import Components
from games.sacred_oil.game import SacredOil
from games.sacred_oil.rules import arrivals
from games.sacred_oil.state import Stage, State

GAME = SacredOil()
_SIDES = {"SU": "a", "IQ": "a", "US": "b", "UK": "b", "IR": "b", "SA": "b"}
_CHARTS = (
    "nations.csv",
    "terrain.csv",
    "charts.toml",
    "breakdowns.csv",
    "transport.csv",
    "ship-types.csv",
    "cards.csv",
)
_NATIONS = {"iran", "iraq", "saudi", "ussr"}


def _split(kind: Any, values: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Split keywords into the columns of a pack row, and those that are left for the piece's state."""
    printed = {name: value for name, value in values.items() if name in kind.__struct_fields__}
    return printed, {name: value for name, value in values.items() if name not in printed}


class Position:
    def __init__(
        self,
        hexes: Mapping[str, str] | None = None,
        hexsides: Mapping[str, str] | None = None,
        options: Iterable[str] = (),
        size: tuple[int, int] = (30, 30),
        terrain: str = "plain",
        **sheet: Any,
    ) -> None:
        """Start a position. `hexes` and `hexsides` are as for `blank_board`; other keywords are a scenario's."""
        named = {name: text if _NATIONS & set(text.split()) else f"{text} iran" for name, text in (hexes or {}).items()}
        self.board = blank_board(f"{terrain} iran", named, hexsides, size=size)
        self.options, self.sheet = sorted(options), sheet
        self.files: dict[str, list[Any]] = {}
        self.conditions: dict[str, dict[str, Any]] = {}

    def _add(self, file: str, row: Any, at: str | None, values: dict[str, Any]) -> Self:
        self.files.setdefault(file, []).append(row)
        if at:
            schedule, self.conditions[row.name] = _split(rows.ForceRow, values)
            self.files.setdefault("scenarios/trial.csv", []).append(rows.ForceRow(row.name, at.split(), **schedule))
        return self

    def unit(self, name: str, counter: str, at: str | None, **values: Any) -> Self:
        """Add a ground unit. `counter` is nation, kind, size and any values, such as "SU armor division 16B12"."""
        nation, kind, size, *figures = counter.split()
        printed, rest = _split(rows.GroundRow, values)
        if figures and (found := re.fullmatch(r"(\d+)(A\+|[A-D]|-)(\d+)", figures[0])):
            printed |= {"attack": int(found[1]), "flak": found[2].strip("-"), "defence": int(found[3])}
        row = msgspec.convert({"name": name, "nation": nation, "kind": kind, "size": size, **printed}, rows.GroundRow)
        return self._add("ground-units.csv", row, at, rest)

    def squadron(self, name: str, counter: str, at: str, **values: Any) -> Self:
        """Add a squadron from its nation, role, attack-strike-evasion and codes. Its back has half of each value."""
        nation, role, figures, *codes = counter.split()
        attack, strike, evasion = map(int, figures.split("-"))
        printed, rest = _split(rows.SquadronRow, values)
        defaults = {"attack": attack, "strike": strike, "capacity": 0, "evasion": evasion, "model": role}
        fields: dict[str, Any] = defaults | printed
        fields |= {f"reduced_{what}": int(fields[what]) // 2 for what in ("attack", "strike", "capacity")}
        row = msgspec.convert(
            {"name": name, "nation": nation, "role": role, "codes": codes, **fields}, rows.SquadronRow
        )
        return self._add("squadrons.csv", row, at, rest)

    def ship(self, name: str, counter: str, at: str, **values: Any) -> Self:
        """Add a ship. `counter` is nation, type and any codes."""
        nation, kind, *codes = counter.split()
        printed, rest = _split(rows.ShipRow, values)
        row = msgspec.convert({"name": name, "nation": nation, "type": kind, "codes": codes, **printed}, rows.ShipRow)
        return self._add("ships.csv", row, at, rest)

    def base(self, name: str, nation: str, at: str, **values: Any) -> Self:
        """Add a base in a hex or beside a box. It is an airfield unless told otherwise."""
        place = {"hex" if at in self.board.grid else "box": at, "airfield": True}
        return self._add(
            "bases.csv", msgspec.convert({"name": name, "nation": nation} | place | values, rows.BaseRow), None, {}
        )

    def box(self, name: str, **values: Any) -> Self:
        self.sheet["strategic_map"] = True
        return self._add("boxes.csv", rows.BoxRow(name, **values), None, {})

    def _components(self) -> Components:
        placed = [(row.at[0], row.name) for row in self.files.get("scenarios/trial.csv", [])]
        nations = {row.name: row.nation for rows_ in self.files.values() for row in rows_ if hasattr(row, "nation")}
        sheet = {"title": "Trial", "summary": "", "turns": 9, "needed": 1, "sides": _SIDES, "wars": [("SU", "US")]}
        sheet |= self.sheet
        shipped = GAME.shipped_pack.files
        files = {name: content for name, content in shipped.items() if name in _CHARTS or name.startswith("tables/")}
        files |= self.files | {"scenarios/trial.toml": [msgspec.convert(sheet, rows.ScenarioSheet)]}
        components = Components(Pack(files), self.board)
        if "sources" not in self.sheet:
            scenario = components.scenarios["trial"]
            for site, name in placed:
                if site in self.board.grid and name not in components.ships:
                    scenario.sources[site] = scenario.sides[nations[name]]
                    scenario.control[site] = scenario.sides[nations[name]]
        return components

    def state(self, side: Side = "a", stage: Stage = "arrivals", **fields: Any) -> State:
        """Build the state. Keywords set its fields."""
        state = arrivals.opening(self._components(), "trial", self.options)
        state.stage, state.phasing, state.captured = stage, side, []
        state.control = {
            site: its for site, its in state.control.items() if its == "a" or site in self.sheet.get("control", ())
        }
        for name, conditions in self.conditions.items():
            piece = state.units.get(name) or state.squadrons.get(name) or state.ships.get(name)
            for field, value in conditions.items():
                setattr(piece if hasattr(piece, field) else state.fleets[state.ships[name].fleet], field, value)
        for field, value in fields.items():
            setattr(state, field, value)
        return state

    def start(
        self,
        side: Side = "a",
        dice: Iterable[int] = (),
        then: int | None = None,
        stage: Stage = "arrivals",
        **fields: Any,
    ) -> Trial[State]:
        return Trial(GAME, self.state(side, stage, **fields), dice, then=then)
