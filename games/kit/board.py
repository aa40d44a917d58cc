"""Reads a map from a pack: `map.toml`, `hexes.csv`, `hexsides.csv` and, only for drawing, outlines and labels."""

from collections.abc import Callable, Iterable
from typing import Literal

from msgspec import Struct

from games.kit.fields import Hex
from games.kit.grid import Grid, Layout
from games.kit.packs import Pack, Row, Schema

NOTHING: frozenset[str] = frozenset()


class Style(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Says how one terrain or feature is drawn, and what the map's key calls it."""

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
    """Lists what lies on or crosses the side between two neighbouring hexes, such as a river or a road."""

    hex: Hex
    neighbour: Hex
    features: list[str]


class OutlineRow(Row):
    """Holds one polygon of a coast. Later rows are drawn over earlier ones. No rule reads it.

    With any `land` row the map is sea except for those polygons; with none it is land except for the `water` ones.
    """

    kind: Literal["land", "water"]
    points: list[int]
    """x y x y ..., in hundredths of the units of `Grid.centre`."""


class LabelRow(Row):
    """Puts the name of a sea, a river or a region on the map, centred on a hex. No rule reads it."""

    text: str
    hex: Hex
    kind: Literal["sea", "river", "region", "range"] = "region"
    angle: int = 0
    """Degrees clockwise."""
    size: Literal["small", "medium", "large"] = "medium"


MAP_FILES: Schema = {
    "map.toml": MapSheet,
    "hexes.csv": HexRow,
    "hexsides.csv": HexsideRow,
    "outlines.csv": OutlineRow,
    "labels.csv": LabelRow,
}


class Board:
    def __init__(
        self,
        sheet: MapSheet,
        hexes: Iterable[HexRow],
        hexsides: Iterable[HexsideRow] = (),
        outlines: Iterable[OutlineRow] = (),
        labels: Iterable[LabelRow] = (),
    ) -> None:
        self.sheet, self.hexes = sheet, {row.hex: row for row in hexes}
        self.outlines, self.labels = list(outlines), [row for row in labels if row.hex in self.hexes]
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
        return cls(
            pack.document("map.toml", MapSheet),
            pack.rows("hexes.csv", HexRow),
            pack.rows("hexsides.csv", HexsideRow),
            pack.rows("outlines.csv", OutlineRow),
            pack.rows("labels.csv", LabelRow),
        )

    def _coordinates(self, name: str) -> tuple[int, int]:
        a, b = self.sheet.sheets.get(name[:-4], (0, 0))
        return a + int(name[-4:-2]), b + int(name[-2:])

    def between(self, one: str, another: str) -> frozenset[str]:
        return self._between.get((one, another), NOTHING)

    def part(self, keep: Callable[[str], bool]) -> "Board":
        """Return a board of only the hexes that pass `keep`, for a scenario that uses part of the map."""
        hexes = (row for name, row in self.hexes.items() if keep(name))
        return Board(self.sheet, hexes, self.hexsides, self.outlines, self.labels)

    def label(self, name: str) -> str:
        """Name a hex as a report does: "1738 (Fulda)"."""
        place = self.hexes[name].name if name in self.hexes else ""
        return f"{name} ({place})" if place else name
