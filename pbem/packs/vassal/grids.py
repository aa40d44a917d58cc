"""Finds where a board's hexes lie and what VASSAL calls them, from its `HexGrid`, `HexGridNumbering` and zones."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element

from PIL import Image, ImageDraw

from pbem.packs.fitting import Point
from pbem.packs.vassal.module import children, number

_SMALLEST_HEX, _MOST_ZONES, _MOST_CORNERS, _ZONE_MAP_SIDE = 8, 500, 2000, 1500


class NumberedHex(NamedTuple):
    zone: int
    """Counts the board's zones from 1. It is 0 for the board's own grid."""
    words: str
    """The letters that go with the number, such as a map sheet's, and then the zone's name."""
    first: int
    second: int
    centre: Point


def numbered_hexes(board: Element, size: tuple[int, int]) -> Iterator[NumberedHex | None]:
    """Yield each numbered hex whose centre is on the board, and None for each other place that was looked at."""
    holder = next(iter(children(board, "ZonedGrid")), board)
    background = next(iter(children(holder, "HexGrid")), None)
    zones = [(zone, corners) for zone in children(holder, "Zone")[:_MOST_ZONES] if (corners := _corners(zone))]
    owners = _ZoneMap([corners for _, corners in zones], size)
    regions = [(background, (0.0, 0.0, *size), size, "")]
    for zone, corners in zones:
        xs, ys = zip(*corners, strict=True)
        box, name = (min(xs), min(ys), max(xs), max(ys)), zone.get("name", "")
        words = f"{_letters(zone.get('locationFormat', '').replace('$name$', f' {name} '))} {name[:100]}"
        if zone.get("useParentGrid") == "true":
            regions.append((background, box, size, words))
        else:
            extent = int(box[2] - box[0]), int(box[3] - box[1])
            regions.append((next(iter(children(zone, "HexGrid")), None), box, extent, words))
    for index, (grid, box, extent, words) in enumerate(regions):
        if grid is None or not (numberings := children(grid, "HexGridNumbering")):
            continue
        layout = _Layout.of(grid)
        numbering = _Numbering(numberings[0], layout, extent)
        words = f"{numbering.letters} {words}"
        for column, row, centre in layout.centres(box):
            is_here = owners.at(centre) == index
            yield NumberedHex(index, words, *numbering.numbers(column, row), centre) if is_here else None


def _corners(zone: Element) -> list[Point]:
    pairs = (pair.partition(",") for pair in zone.get("path", "").split(";", _MOST_CORNERS)[:_MOST_CORNERS])
    corners = [(number(x), number(y)) for x, comma, y in pairs if comma]
    return corners if len(corners) > 2 else []


def _letters(location_format: str) -> str:
    return re.sub(r"\$\w*\$", " ", location_format[:200])


class _ZoneMap:
    """Tells which zone a pixel belongs to. Where zones overlap, the first listed has it."""

    def __init__(self, zones: list[list[Point]], size: tuple[int, int]) -> None:
        self.size, self.scale = size, min(1, _ZONE_MAP_SIDE / max(size))
        self.image = Image.new("I", (int(size[0] * self.scale) + 1, int(size[1] * self.scale) + 1))
        for index, corners in reversed(list(enumerate(zones, start=1))):
            ImageDraw.Draw(self.image).polygon([(x * self.scale, y * self.scale) for x, y in corners], index)

    def at(self, point: Point) -> object:
        x, y = point
        on_board = 0 <= x < self.size[0] and 0 <= y < self.size[1]
        return self.image.getpixel((int(x * self.scale), int(y * self.scale))) if on_board else None


class _Layout(NamedTuple):
    """Holds a `HexGrid`. Odd columns lie half a hex lower. A sideways grid swaps x and y, its origin's too."""

    x0: float
    y0: float
    dx: float
    dy: float
    sideways: bool

    @classmethod
    def of(cls, grid: Element) -> "_Layout":
        dy = max(_SMALLEST_HEX, number(grid.get("dy"), 64))
        dx = max(_SMALLEST_HEX, number(grid.get("dx"), dy * math.sqrt(3) / 2))
        return cls(number(grid.get("x0")), number(grid.get("y0"), 32), dx, dy, grid.get("sideways") == "true")

    def centres(self, box: tuple[float, float, float, float]) -> Iterator[tuple[int, int, Point]]:
        """Yield the column, row and centre of each hex in or beside a box, counted from the grid's origin."""
        left, top, right, bottom = (box[1], box[0], box[3], box[2]) if self.sideways else box
        for column in range(math.floor((left - self.x0) / self.dx), math.ceil((right - self.x0) / self.dx) + 1):
            for row in range(math.floor((top - self.y0) / self.dy) - 1, math.ceil((bottom - self.y0) / self.dy) + 1):
                x, y = self.x0 + column * self.dx, self.y0 + (row + column % 2 / 2) * self.dy
                yield column, row, (y, x) if self.sideways else (x, y)


class _Numbering:
    """Numbers hexes as a `HexGridNumbering` does. The letters A, B, ... Z, AA, BB are read as 1, 2, ... 26, 27, 28."""

    def __init__(self, element: Element, layout: _Layout, extent: tuple[int, int]) -> None:
        # VASSAL counts down from these, and divides the height by dx and the width by dy whichever way the grid lies.
        across = math.floor(extent[0] / layout.dy + 0.5) if element.get("hDescend") == "true" else None
        down = math.floor(extent[1] / layout.dx + 0.5) if element.get("vDescend") == "true" else None
        self.last_column, self.last_row = (down, across) if layout.sideways else (across, down)
        self.stagger = element.get("stagger", "true") == "true"
        self.offsets = [
            int(number(element.get(f"{axis}Off"), 1)) + element.get(f"{axis}Type", "N").startswith("A") for axis in "hv"
        ]
        written = element.get("locationFormat", "")
        self.letters = _letters(written)
        if "$row$" in written and "$column$" in written:
            self.row_first = written.index("$row$") < written.index("$column$")
        else:
            self.row_first = not element.get("first", "H").startswith("H")

    def numbers(self, column: int, row: int) -> tuple[int, int]:
        """Return a hex's two numbers, in the order in which they are written."""
        row += self.stagger and column % 2
        across = (column if self.last_column is None else self.last_column - column) + self.offsets[0]
        down = (row if self.last_row is None else self.last_row - row) + self.offsets[1]
        return (down, across) if self.row_first else (across, down)
