"""Turns a pack into the tables that the rules use."""

from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cached_property

from games.kit.board import Board
from games.kit.cache import Cache
from games.kit.fields import ratio_parts
from games.kit.packs import Pack
from games.light_division import schema
from games.light_division.terrain import Mobility, TerrainMap

AMPHIBIOUS, AIR = "amphibious", "air"
"""The two lines of `odds.csv` that are not terrains."""


class Components:
    def __init__(
        self, pack: Pack, board: Board | None = None, victory_hexes: Iterable[schema.VictoryHex] | None = None
    ) -> None:
        """Read the pack. In a test position, `board` and `victory_hexes` stand in for its own."""
        self.source, read = pack, pack.rows
        self.board = board or Board.from_pack(pack)
        self.grid = self.board.grid
        self.map = TerrainMap(self.board, read("terrain.csv", schema.Terrain))
        self.counters = {row.name: row for row in read("counters.csv", schema.Counter)}
        objectives = read("victory_hexes.csv", schema.VictoryHex) if victory_hexes is None else victory_hexes
        self.victory_hexes = {row.hex: row for row in objectives}
        self.multipliers = {
            (row.terrain, row.attacker): row.multipliers for row in read("variable_combat.csv", schema.Multipliers)
        }
        self.headings = {row.terrain: row.odds for row in read("odds.csv", schema.Headings)}
        self.combat_results = {row.roll: row.results for row in read("combat_results.csv", schema.CombatResults)}
        self.air_results = {row.roll: row.results for row in read("air_superiority.csv", schema.AirResults)}
        self.interception = {row.roll: row for row in read("ground_support.csv", schema.Interception)}
        self.anti_aircraft = {row.roll: row.result for row in read("anti_aircraft.csv", schema.AntiAircraft)}
        self.reinforcements = {row.roll: row for row in read("reinforcements.csv", schema.Reinforcements)}
        self.overland = {row.roll: row.area for row in read("overland_arrival.csv", schema.Overland)}
        self.special_forces = {row.roll: row for row in read("special_forces.csv", schema.SpecialForces)}
        self.random_events = {row.roll: row.event for row in read("random_events.csv", schema.RandomEvent)}
        self.fortifications = {row.level: row for row in read("fortifications.csv", schema.Fortification)}
        tables = {file: row for file, row in schema.SCHEMA.items() if issubclass(row, schema.ByRoll)}
        self.rolls = {file: [line.roll for line in read(file, row)] for file, row in tables.items()}
        sheets = pack.documents("scenarios/*.toml", schema.ScenarioSheet)
        self.scenarios = dict(sorted(sheets.items(), key=lambda pair: pair[1].number))
        self.forces = {name: read(f"scenarios/{name}.csv", schema.Force) for name in sheets}
        self._costs_to_zones: Cache[dict[str, dict[str, int]]] = Cache(8)
        self._results: Cache[Counter[schema.Result]] = Cache(100)

    @cached_property
    def zones(self) -> dict[str, frozenset[str]]:
        """Return each victory hex's control zone (13.11)."""
        return {hex: frozenset(self.grid.within(hex, row.zone)) for hex, row in self.victory_hexes.items()}

    @cached_property
    def zones_at(self) -> dict[str, list[str]]:
        """Return, for every hex, the victory hexes in whose control zones it lies."""
        return {hex: [goal for goal, zone in self.zones.items() if hex in zone] for hex in self.grid}

    def costs_to_zones(self, mobility: Mobility) -> dict[str, dict[str, int]]:
        """Return, for each victory hex, what it costs to enter its control zone from each hex of an empty map."""
        return self._costs_to_zones.get(
            mobility, lambda: {goal: self.map.costs_to(zone, mobility) for goal, zone in self.zones.items()}
        )

    @cached_property
    def companies(self) -> dict[str, int]:
        return {name: counter.companies for name, counter in self.counters.items()}

    @cached_property
    def ground_units(self) -> frozenset[str]:
        return frozenset(name for name, counter in self.counters.items() if counter.arm == "ground")

    @cached_property
    def _ratios(self) -> dict[str, Sequence[tuple[int, int]]]:
        return {terrain: [ratio_parts(heading) for heading in odds] for terrain, odds in self.headings.items()}

    def column(self, terrain: str, attack: Fraction | int, defence: int) -> int:
        """Return the column for the odds. They round down, and beyond the table take its end (8.4, 8.52)."""
        over, under = attack.numerator, attack.denominator * defence
        return max(sum([over * against >= under * needed for needed, against in self._ratios[terrain]]) - 1, 0)

    def results(self, column: int, modifier: int) -> Counter[schema.Result]:
        """Count how many of the die's ten faces give each result."""
        return self._results.get(
            (column, modifier), lambda: Counter(self.result(column, face + modifier) for face in range(10))
        )

    def result(self, column: int, roll: int) -> schema.Result:
        table = self.combat_results
        return (table.get(roll) or table[min(table) if roll < 0 else max(table)])[column]
