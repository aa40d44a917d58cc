"""Reads a pack into the form that the rules use, and checks that its files agree."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sized
from typing import Any, Literal

from games.kit.board import Board
from games.kit.cache import Cache
from games.kit.pack_io.files import BadPack, PackFault
from games.kit.packs import Pack
from games.kit.paths import reach
from games.second_fleet.schema import AirCombatRow, Base, Charts, CombatRow, Face, Force, Roster, Rules, Waters, Zone

NORWEGIAN_RANGE = 6
_MOST_CACHED, _MOST_ESTIMATES = 300, 20_000
_NO_ROSTER = Roster("")


class Components:
    def __init__(self, pack: Pack) -> None:
        faces = pack.rows("counters.csv", Face)
        self.fronts = {face.counter: face for face in faces if face.face == "front"}
        self.backs = {face.counter: face for face in faces if face.face == "back"}
        self.rosters = {row.counter: row for row in pack.rows("rosters.csv", Roster)}
        self.zones = {row.name: row for row in pack.rows("zones.csv", Zone)}
        self.charts = pack.document("charts.toml", Charts)
        self.air_combat = {row.roll: row for row in pack.rows("air-combat.csv", AirCombatRow)}
        self.combat_rows = combat = pack.rows("combat.csv", CombatRow)
        self.combat = {
            table: {row.roll: row.results for row in combat if row.table == table} for table in ("attack", "defense")
        }
        self.scenarios = pack.documents("scenarios/*.toml", Rules)
        self.forces = {name: pack.rows(f"scenarios/{name}.csv", Force) for name in self.scenarios}
        self.chart(Board.from_pack(pack), pack.rows("waters.csv", Waters), pack.rows("bases.csv", Base))
        if faults := [PackFault(file, 0, "", reason) for file, reason in self._contradictions()]:
            raise BadPack(faults)
        self._rolls = {table: (min(rows), max(rows)) for table, rows in self.combat.items()}

    def chart(self, board: Board, waters: list[Waters], bases: list[Base]) -> None:
        """Set the map, and work out its sheets, zones, coasts and SOSUS cover."""
        self.waters = {row.hex: row for row in waters}
        self.bases = {row.hex: row for row in bases}
        sheets = {sheet: {row.hex for row in waters if row.sheet == sheet} for sheet in ("north", "south")}
        self.boards = {"both": board} | {sheet: board.part(hexes.__contains__) for sheet, hexes in sheets.items()}
        self.zones_on = {
            name: {row.zone for row in waters if row.hex in each.grid} for name, each in self.boards.items()
        }
        self.coasts = [row.hex for row in waters if board.terrain.get(row.hex) == "coastal"]
        norway = (hex for hex in self.coasts if self.waters[hex].country == "NO")
        self.norwegian_waters = {near for hex in norway for near in board.grid.within(hex, NORWEGIAN_RANGE)}
        arrays = (hex for hex, features in board.features.items() if "sosus" in features)
        self.near_sosus = {near for hex in arrays for near in board.grid.within(hex, 3)}
        self.sea_distances: Cache[dict[str, int]] = Cache(_MOST_CACHED)
        self.sea_steps: Cache[dict[str, list[tuple[str, int]]]] = Cache(_MOST_CACHED)
        self.sea_hexes: Cache[tuple[str, ...]] = Cache(_MOST_CACHED)
        self.estimates: Cache[Any] = Cache(_MOST_ESTIMATES)
        """Holds the odds and awards that have been worked out."""
        self.passages: Cache[dict[str, tuple[bool, tuple[tuple[str, int], ...]]]] = Cache(_MOST_CACHED)
        """Holds, for each kind of mover and weather, whether a hex's terrain ends a move, and the steps out of it."""

    def roster(self, counter: str) -> Roster:
        return self.rosters.get(counter, _NO_ROSTER)

    def result(self, table: Literal["attack", "defense"], points: int, roll: int) -> int:
        """Read the Combat Results Table. A roll beyond either end is read at that end."""
        low, high = self._rolls[table]
        return self.combat[table][min(max(roll, low), high)][self._column(points)]

    def _column(self, points: int) -> int:
        return max(0, bisect_right(self.charts.combat_columns, points) - 1)

    def heading(self, points: int) -> str:
        """Name the Combat Results Table's column for a combat value, such as `21-27`."""
        least, *higher = self.charts.combat_columns[self._column(points) :]
        return f"{least}-{higher[0] - 1}" if higher else f"{least}+"

    def zones_apart(self, one: str, another: str) -> int:
        return reach(one, lambda zone: ((each, 1) for each in self.zones[zone].neighbours)).cost.get(another, 99)

    def _contradictions(self) -> Iterator[tuple[str, str]]:
        yield from self._map_faults()
        yield from self._table_faults()
        charts = self.charts
        named = [*self.backs, *self.rosters, *(each for face in self.fronts.values() for each in face.wing)]
        named += [charts.b1, *charts.future_combatants, *(each for way in charts.heavy_wing.values() for each in way)]
        yield from (("counters.csv", f"{name} has no front") for name in named if name not in self.fronts)
        for name, rules in self.scenarios.items():
            scales = list(rules.strategy_levels.values()) if rules.level == "advanced" else [rules.levels]
            if len(scales) != (4 if rules.level == "advanced" else 1) or any(len(each) != 5 for each in scales):
                yield f"scenarios/{name}.toml", "give five victory levels, and in a campaign five for each strategy"
            yield from ((f"scenarios/{name}.csv", reason) for reason in self._force_faults(name))

    def _map_faults(self) -> Iterator[tuple[str, str]]:
        grid = self.boards["both"].grid
        yield from (("waters.csv", f"hex {hex} has no zone") for hex in grid if hex not in self.waters)
        yield from (("bases.csv", f"hex {hex} is not on the map") for hex in self.bases if hex not in grid)
        yield from (
            ("bases.csv", f"there is no base in {hex}") for hex in self.charts.overland if hex not in self.bases
        )
        zones = {row.zone for row in self.waters.values()} | {each for row in self.charts.zone_table for each in row}
        zones |= {each for zone in self.zones.values() for each in zone.neighbours}
        yield from (("zones.csv", f"there is no zone {zone}") for zone in sorted(zones - set(self.zones)))

    def _table_faults(self) -> Iterator[tuple[str, str]]:
        charts = self.charts
        for table, rows in self.combat.items():
            if not rows or len(rows) != max(rows) - min(rows) + 1:
                yield "combat.csv", f"the {table} table skips a roll"
            if any(len(row) != len(charts.combat_columns) for row in rows.values()):
                yield "combat.csv", f"each {table} row needs {len(charts.combat_columns)} results"
        for roll in range(10):
            row = self.air_combat.get(roll)
            if not row or not len(row.results) == len(charts.cap_odds) == len(charts.interception_odds):
                yield "air-combat.csv", f"roll {roll} needs a result for each of the odds in charts.toml"
            elif not all(re.fullmatch(r"[0-9]r?/[0-9]r?", cell) for cell in (*row.results, row.bounce)):
                yield "air-combat.csv", f"write the results for roll {roll} like 1r/0"
        rolled: list[Sized] = [*charts.weather, charts.zone_table, charts.random_events, charts.special_events]
        if len(charts.weather) != 4 or any(len(table) != 10 for table in rolled):
            yield "charts.toml", "the weather has four periods, and each table read with a die has ten entries"

    def _force_faults(self, scenario: str) -> Iterator[str]:
        grid, forces = self.boards[self.scenarios[scenario].map].grid, self.forces[scenario]
        ships = [name for force in forces for name in force.units if ":" not in name]
        yield from (f"{name} is listed twice" for name in sorted(set(ships)) if ships.count(name) > 1)
        for force in forces:
            yield from (
                f"there is no counter {name}" for name in (*force.units, *force.wing) if name not in self.fronts
            )
            hexes = (*force.hexes, *force.ready, force.near)
            yield from (f"hex {hex} is not on this scenario's map" for hex in hexes if hex and hex not in grid)
            if force.units and not (force.hexes or force.ready):
                yield f"{force.units[0]} needs a hex, or a ready one"
