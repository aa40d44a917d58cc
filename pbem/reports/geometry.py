"""Computes a board's geometry in drawing units, in which neighbouring hex centres are 100 apart."""

import hashlib
import math
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from weakref import WeakKeyDictionary

import msgspec

from games.kit.board import Board, Style
from pbem.reports.svg import Box, Point, between, polygon, safe_colour

HEX = 100
RADIUS = HEX / math.sqrt(3)
_CELL = 800
_UNLISTED = Style("", "none")


class Geometry:
    def __init__(self, board: Board) -> None:
        self.sheet, self.hexes, self.hexsides = board.sheet, board.hexes, board.hexsides
        self.grid, self.outlines, self.labels = board.grid, board.outlines, board.labels
        self.centres = {name: (x * HEX, y * HEX) for name in board.grid for x, y in [board.grid.centre(name)]}
        self.bounds = Box(*map(round, Box.around(self.centres.values()).grown(RADIUS + 12)))
        self.legend = {
            key: Style(style.label, style.draw, safe_colour(style.colour)) for key, style in board.sheet.legend.items()
        }
        first = 0 if board.sheet.layout == "columns" else math.tau / 12
        angles = (first + n * math.tau / 6 for n in range(6))
        self.corners = [(RADIUS * math.cos(angle), RADIUS * math.sin(angle)) for angle in angles]

    @cached_property
    def digest(self) -> str:
        """Return a hash of all that is printed on this map."""
        printed = (self.sheet, list(self.hexes.values()), self.hexsides, self.outlines, self.labels)
        return hashlib.sha256(msgspec.json.encode(printed)).hexdigest()

    @cached_property
    def crossings(self) -> dict[str, list[tuple[str, str]]]:
        """Return, for each hex, its hexsides' features as (neighbour, feature)."""
        found = defaultdict(list)
        for row in self.hexsides:
            for feature in row.features:
                found[row.hex].append((row.neighbour, feature))
                found[row.neighbour].append((row.hex, feature))
        return dict(found)

    @cached_property
    def polygons(self) -> list[tuple[str, Box, list[Point]]]:
        rings = ((row.kind, list(zip(row.points[::2], row.points[1::2], strict=False))) for row in self.outlines)
        return [(kind, Box.around(ring), [*ring]) for kind, ring in rings if len(ring) > 2]

    @cached_property
    def _cells(self) -> dict[tuple[int, int], list[str]]:
        cells = defaultdict(list)
        for name, (x, y) in self.centres.items():
            cells[int(x // _CELL), int(y // _CELL)].append(name)
        return dict(cells)

    def hexes_in(self, box: Box) -> list[str]:
        columns = range(int(box.left // _CELL), int(box.right // _CELL) + 1)
        rows = range(int(box.top // _CELL), int(box.bottom // _CELL) + 1)
        near = (name for x in columns for y in rows for name in self._cells.get((x, y), ()))
        return sorted(name for name in near if box.holds(self.centres[name]))

    def style(self, key: str) -> Style:
        return self.legend.get(key, _UNLISTED)

    def shape(self, names: Iterable[str]) -> str:
        """Return an SVG path that covers these hexes."""
        centres = (self.centres[name] for name in names)
        return "".join(polygon((x + dx, y + dy) for dx, dy in self.corners) for x, y in centres)

    def outwards(self, name: str) -> float:
        """Return the direction, in degrees clockwise from the x axis, that leads away from a hex's neighbours."""
        (x, y), around = self.centres[name], [self.centres[each] for each in self.grid.neighbours(name)]
        return math.degrees(math.atan2(sum(y - each[1] for each in around), sum(x - each[0] for each in around)))

    def side(self, one: str, another: str) -> tuple[Point, Point]:
        """Return the two ends of the hexside between neighbours."""
        (x1, y1), (x2, y2) = self.centres[one], self.centres[another]
        (x, y), half = between((x1, y1), (x2, y2)), RADIUS / HEX / 2
        dx, dy = (y2 - y1) * half, (x1 - x2) * half
        return (round(x + dx, 1), round(y + dy, 1)), (round(x - dx, 1), round(y - dy, 1))


_GEOMETRIES: WeakKeyDictionary[Board, Geometry] = WeakKeyDictionary()


def geometry_of(board: Board) -> Geometry:
    if board not in _GEOMETRIES:
        _GEOMETRIES[board] = Geometry(board)
    return _GEOMETRIES[board]
