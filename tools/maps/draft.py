"""A map being drawn, and the pack files that it is written to."""

import csv
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from pathlib import Path

import msgspec
import shapely
import tomli_w
from shapely import Geometry, LineString, Polygon

from games.kit.board import MapSheet, Style
from tools.maps.frame import Frame, Place
from tools.maps.snap import Cost, Side, path_along, sides_along, without_spurs

GAMES = Path(__file__).parents[2] / "games"
MOST_CORNERS = 6000
"""Keeps an outline within what one spreadsheet cell and Python's CSV reader hold."""


def side(one: str, another: str) -> Side:
    return (one, another) if one < another else (another, one)


class Draft:
    """Change `terrain`, `features`, `names` and `hexsides` freely, or through the methods; then `write`."""

    def __init__(self, frame: Frame, terrain: str) -> None:
        self.frame = frame
        self.terrain = dict.fromkeys(frame.hexes, terrain)
        self.features: dict[str, set[str]] = {name: set() for name in frame.hexes}
        self.names: dict[str, str] = {}
        self.hexsides: dict[Side, set[str]] = defaultdict(set)
        self._provenance: dict[str | Side, dict[str, str]] = defaultdict(dict)
        self._outlines: list[tuple[str, str]] = []
        self._labels: list[tuple[str, str, str, int, str]] = []

    def between(self, one: str, another: str) -> set[str]:
        """The features of a hexside, to read or to change."""
        if another not in self.frame.grid.neighbours(one):
            raise ValueError(f"{one} and {another} are not neighbours")
        return self.hexsides[side(one, another)]

    def paint(self, hexes: Iterable[str], terrain: str) -> None:
        self.terrain.update(dict.fromkeys(hexes, terrain))

    def mark(self, hexes: Iterable[str], *features: str) -> None:
        for name in hexes:
            self.features[name].update(features)

    def place(self, at: Place, name: str, *features: str) -> str:
        """Names a hex and adds to its features. Returns the hex."""
        found = self.frame.hex_at(at)
        if found is None:
            raise ValueError(f"{name} is off the map")
        self.names[found] = name
        self.features[found].update(features)
        return found

    def cite(self, where: str | Side, provenance: str, *columns: str) -> None:
        """Records that the rulebook gives these columns of a hex or a hexside, as `printed` or in an `example`."""
        self._provenance[where if isinstance(where, str) else side(*where)].update(dict.fromkeys(columns, provenance))

    def river(self, feature: str, lines: Geometry) -> None:
        for pair in sides_along(self.frame, lines):
            self.hexsides[pair].add(feature)

    def border(self, feature: str, hexes: Iterable[str]) -> None:
        """Marks the hexsides between these hexes and the rest."""
        within = set(hexes)
        for one, another in self.frame.sides:
            if (one in within) != (another in within):
                self.hexsides[one, another].add(feature)

    def road(self, feature: str, places: Sequence[Place], cost: Cost = lambda *_: 1, exit_mark: str = "") -> list[str]:
        """Lays a road through places, and returns its hexes. A hex where it leaves the map gets `exit_mark`."""
        runs: list[list[str]] = []
        for start, end in pairwise(map(self.frame.point, places)):
            for leg in self._on_map(LineString([start, end])):
                path = path_along(self.frame, leg, cost)
                if runs and runs[-1][-1] == path[0]:
                    runs[-1] += path
                else:
                    runs.append(path)
        runs = [without_spurs(run) for run in runs]
        for one, another in (pair for run in runs for pair in pairwise(run)):
            self.between(one, another).add(feature)
        for end in (0, -1) if exit_mark and runs else ():
            if self.frame.hex_at(places[end]) is None:
                self.features[runs[end][end]].add(exit_mark)
        return [name for run in runs for name in run]

    def join(self, feature: str, hexes: Iterable[str], cost: Cost) -> None:
        """Links each of these hexes that a road only passes by to that road."""
        on_road = {name for pair, on_side in self.hexsides.items() if feature in on_side for name in pair}
        for name in (name for name in hexes if name not in on_road):
            steps = ((cost(name, near), near) for near in self.frame.grid.neighbours(name) if near in on_road)
            if open_steps := [(step, near) for step, near in steps if step is not None]:
                self.between(name, min(open_steps)[1]).add(feature)

    def _on_map(self, leg: LineString) -> list[LineString]:
        """The part of a straight leg from where it first meets the map to where it last leaves it, if any."""
        met = sorted(shapely.points(shapely.get_coordinates(leg.intersection(self.frame.area))), key=leg.project)
        return [LineString([met[0], met[-1]])] if met else []

    def outline(self, kind: str, shape: Geometry, smallest: float = 0.02) -> None:
        """Adds `land` or `water` to the drawing, without parts and holes under `smallest` hexes."""
        shown = shape.intersection(self.frame.surroundings).simplify(0.03)
        parts = [part for part in shapely.get_parts(shown) if isinstance(part, Polygon)]
        for part in sorted(parts, key=lambda part: -Polygon(part.exterior).area):
            rings = [(kind, part.exterior), *(("water" if kind == "land" else "land", hole) for hole in part.interiors)]
            self._outlines += [(fill, _corners(Polygon(ring))) for fill, ring in rings if Polygon(ring).area > smallest]

    def label(self, text: str, at: Place, kind: str = "region", angle: int = 0, size: str = "medium") -> None:
        self._labels.append((text, self.frame.nearest(at), kind, angle, size))

    def override(self, path: Path) -> None:
        """Applies a TOML file of corrections, which is best done last.

        `[hexes]` has lines such as `1738 = { terrain = "flat", add = "town", remove = "woods", name = "Fulda" }`,
        and `[hexsides]` such as `"1738 1739" = { add = "road", remove = "river" }`. Either may carry
        `printed = "name features"` or `example = "..."`, the columns that the rulebook gives.
        """
        changes = tomllib.loads(path.read_text(encoding="utf-8"))
        for name, change in changes.get("hexes", {}).items():
            self.terrain[name] = change.get("terrain", self.terrain[name])
            self.names[name] = change.get("name", self.names.get(name, ""))
            self._change(name, self.features[name], change)
        for pair, change in changes.get("hexsides", {}).items():
            self._change(side(*pair.split()), self.between(*pair.split()), change)

    def _change(self, where: str | Side, features: set[str], change: Mapping[str, str]) -> None:
        features.difference_update(change.get("remove", "").split())
        features.update(change.get("add", "").split())
        for provenance in ("printed", "example"):
            self.cite(where, provenance, *change.get(provenance, "").split())

    def write(self, package: str, legend: Mapping[str, Style], credit: str) -> None:
        """Writes the map files of games/PACKAGE/pack/."""
        used = set(self.terrain.values()).union(*self.features.values(), *self.hexsides.values())
        if missing := used - set(legend):
            raise ValueError(f"the legend lacks {', '.join(sorted(missing))}")
        folder = GAMES / package / "pack"
        folder.mkdir(parents=True, exist_ok=True)
        sheet = MapSheet(layout=self.frame.layout, sheets=self.frame.sheets, legend=dict(legend), credit=credit)
        document = {"provenance": sheet.provenance, **msgspec.to_builtins(sheet)}
        (folder / "map.toml").write_text(tomli_w.dumps(document), encoding="utf-8")
        hexes = [
            (name, terrain, " ".join(sorted(self.features[name])), self.names.get(name, ""), self._cited(name))
            for name, terrain in self.terrain.items()
        ]
        sides = [(*pair, " ".join(sorted(on)), self._cited(pair)) for pair, on in sorted(self.hexsides.items()) if on]
        _write_csv(folder / "hexes.csv", "hex terrain features name provenance", hexes)
        _write_csv(folder / "hexsides.csv", "hex neighbour features provenance", sides)
        if self._outlines:
            _write_csv(
                folder / "outlines.csv", "kind points provenance", [(*row, "reconstructed") for row in self._outlines]
            )
        if self._labels:
            _write_csv(
                folder / "labels.csv",
                "text hex kind angle size provenance",
                [(*row, "reconstructed") for row in self._labels],
            )

    def _cited(self, where: str | Side) -> str:
        columns: dict[str, list[str]] = defaultdict(list)
        for column, provenance in self._provenance.get(where, {}).items():
            columns[provenance].append(column)
        exceptions = "; ".join(f"{provenance}: {' '.join(names)}" for provenance, names in columns.items())
        return f"reconstructed ({exceptions})" if exceptions else "reconstructed"


def _corners(polygon: Polygon) -> str:
    tolerance = 0.03
    while len(polygon.exterior.coords) > MOST_CORNERS:
        tolerance *= 1.3
        polygon = polygon.simplify(tolerance)
    return " ".join(str(round(100 * value)) for corner in polygon.exterior.coords[:-1] for value in corner)


def _write_csv(path: Path, columns: str, rows: Iterable[Sequence[object]]) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, lineterminator="\n").writerows([columns.split(), *rows])
