"""A map, as three pack files: `map.toml`, `hexes.csv` and `hexsides.csv`."""

from collections.abc import Callable, Iterable

from msgspec import Struct

from games.kit.fields import Hex
from games.kit.grid import Grid, Layout
from games.kit.packs import Pack, Row, Schema

NOTHING: frozenset[str] = frozenset()


class Style(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """How one terrain or feature is drawn, and what the key calls it."""

    label: str
    draw: str = "fill"
    """One of the ways in `pbem.reports.styles`."""
    colour: str = "#888888"


class MapSheet(Row):
    layout: Layout = "columns"
    sheets: dict[str, tuple[int, int]] = {}
    """For hex numbers that begin with a letter: what that sheet adds to A and B."""
    legend: dict[str, Style] = {}
    credit: str = ""


class HexRow(Row):
    hex: Hex
    terrain: str
    features: list[str] = []
    name: str = ""


class HexsideRow(Row):
    """What lies on or crosses the side between two neighbouring hexes, such as a river or a road."""

    hex: Hex
    neighbour: Hex
    features: list[str]


MAP_FILES: Schema = {"map.toml": MapSheet, "hexes.csv": HexRow, "hexsides.csv": HexsideRow}


class Board:
    def __init__(self, sheet: MapSheet, hexes: Iterable[HexRow], hexsides: Iterable[HexsideRow] = ()) -> None:
        self.sheet, self.hexes = sheet, {row.hex: row for row in hexes}
        self.grid = Grid({name: self._coordinates(name) for name in self.hexes}, sheet.layout)
        self.terrain = {name: row.terrain for name, row in self.hexes.items()}
        self.features = {name: frozenset(row.features) or NOTHING for name, row in self.hexes.items()}
        self.hexsides = [row for row in hexsides if row.hex in self.hexes and row.neighbour in self.hexes]
        self._between: dict[tuple[str, str], frozenset[str]] = {}
        for row in self.hexsides:
            features = self.between(row.hex, row.neighbour) | frozenset(row.features)
            self._between[row.hex, row.neighbour] = self._between[row.neighbour, row.hex] = features

    @classmethod
    def from_pack(cls, pack: Pack) -> "Board":
        sheet = pack.document("map.toml", MapSheet)
        return cls(sheet, pack.rows("hexes.csv", HexRow), pack.rows("hexsides.csv", HexsideRow))

    def _coordinates(self, name: str) -> tuple[int, int]:
        a, b = self.sheet.sheets.get(name[:-4], (0, 0))
        return a + int(name[-4:-2]), b + int(name[-2:])

    def between(self, one: str, another: str) -> frozenset[str]:
        return self._between.get((one, another), NOTHING)

    def part(self, keep: Callable[[str], bool]) -> "Board":
        """The part of the map that a scenario is played on."""
        return Board(self.sheet, (row for name, row in self.hexes.items() if keep(name)), self.hexsides)

    def label(self, name: str) -> str:
        """A hex as a report names it: "1738 (Fulda)"."""
        place = self.hexes[name].name if name in self.hexes else ""
        return f"{name} ({place})" if place else name
