"""A pack in the form that the rules use."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cached_property

from games.kit.board import Board
from games.kit.fields import ratio_parts
from games.kit.packs import Pack
from games.light_division import rows
from games.light_division.terrain import Country

AMPHIBIOUS, AIR = "amphibious", "air"
"""The two lines of `odds.csv` that are not terrains."""


class Components:
    def __init__(
        self, pack: Pack, board: Board | None = None, victory_hexes: Iterable[rows.VictoryHex] | None = None
    ) -> None:
        """`board` and `victory_hexes` stand in for the pack's own, in a test position."""
        read = pack.rows
        self.board = board or Board.from_pack(pack)
        self.grid = self.board.grid
        self.country = Country(self.board, read("terrain.csv", rows.Terrain))
        self.counters = {row.name: row for row in read("counters.csv", rows.Counter)}
        objectives = read("victory_hexes.csv", rows.VictoryHex) if victory_hexes is None else victory_hexes
        self.victory_hexes = {row.hex: row for row in objectives}
        self.multipliers = {
            (row.terrain, row.attacker): row.multipliers for row in read("variable_combat.csv", rows.Multipliers)
        }
        self.headings = {row.terrain: row.odds for row in read("odds.csv", rows.Headings)}
        self.combat_results = {row.roll: row.results for row in read("combat_results.csv", rows.CombatResults)}
        self.air_results = {row.roll: row.results for row in read("air_superiority.csv", rows.AirResults)}
        self.interception = {row.roll: row for row in read("ground_support.csv", rows.Interception)}
        self.anti_aircraft = {row.roll: row.result for row in read("anti_aircraft.csv", rows.AntiAircraft)}
        self.reinforcements = {row.roll: row for row in read("reinforcements.csv", rows.Reinforcements)}
        self.overland = {row.roll: row.area for row in read("overland_arrival.csv", rows.Overland)}
        self.special_forces = {row.roll: row for row in read("special_forces.csv", rows.SpecialForces)}
        self.random_events = {row.roll: row.event for row in read("random_events.csv", rows.RandomEvent)}
        self.fortifications = {row.level: row for row in read("fortifications.csv", rows.Fortification)}
        sheets = pack.documents("scenarios/*.toml", rows.ScenarioSheet)
        self.scenarios = dict(sorted(sheets.items(), key=lambda pair: pair[1].number))
        self.forces = {name: read(f"scenarios/{name}.csv", rows.Force) for name in sheets}

    @cached_property
    def zones(self) -> dict[str, frozenset[str]]:
        """Each victory hex's control zone (13.11)."""
        return {hex: frozenset(self.grid.within(hex, row.zone)) for hex, row in self.victory_hexes.items()}

    @cached_property
    def ground_units(self) -> frozenset[str]:
        return frozenset(name for name, counter in self.counters.items() if counter.arm == "ground")

    @cached_property
    def _ratios(self) -> dict[str, Sequence[tuple[int, int]]]:
        return {terrain: [ratio_parts(heading) for heading in odds] for terrain, odds in self.headings.items()}

    def column(self, terrain: str, attack: Fraction | int, defence: int) -> int:
        """Odds round down, and odds beyond the table take its end columns (8.4, 8.52)."""
        over, under = attack.numerator, attack.denominator * defence
        return max(sum(over * against >= under * needed for needed, against in self._ratios[terrain]) - 1, 0)

    def result(self, column: int, roll: int) -> rows.Result:
        table = self.combat_results
        return (table.get(roll) or table[min(table) if roll < 0 else max(table)])[column]
