"""Reads the small positions that illustrate a reference. `pbem.reports.diagrams` draws them."""

import tomllib
from itertools import pairwise

import msgspec
from msgspec import Struct

from games.kit.board import Board, HexRow, HexsideRow, MapSheet
from games.kit.scene import Marker, Piece, Trace


class Diagram(Struct, forbid_unknown_fields=True):
    caption: str
    size: tuple[int, int]
    """Hexes run from 0101 to these two numbers, and lie as they do on the game's map."""
    ground: str = ""
    """The terrain of the hexes that are given none. By default it is the legend's first plain land."""
    terrain: dict[str, list[str]] = {}
    """Terrains and features, by their names in the map's legend, with their hexes."""
    hexsides: dict[str, list[str]] = {}
    """Features with chains of hexes, such as "0202-0302-0402". Each lies between every two neighbours in a chain."""
    pieces: list[Piece] = []
    markers: list[Marker] = []
    marks: dict[str, str] = {}
    """Hexes to tint, each with up to four characters."""
    arrows: list[Trace] = []

    @classmethod
    def read(cls, source: str) -> "Diagram":
        return msgspec.convert(tomllib.loads(source), cls)

    def board(self, like: Board) -> Board:
        """Build the diagram's map with another's legend. Raise `ValueError` for a name or a hex that it lacks."""
        legend, terrains = like.sheet.legend, set(like.terrain.values())
        if unknown := {*self.terrain, *self.hexsides, *filter(None, [self.ground])} - legend.keys():
            raise ValueError(f"{', '.join(sorted(unknown))} is not in the legend, which has {', '.join(legend)}")
        plain = (name for name, style in legend.items() if style.draw == "fill" and name in terrains)
        ground, rows = self.ground or next(plain, min(terrains)), []
        for name in (f"{a:02}{b:02}" for a in range(1, self.size[0] + 1) for b in range(1, self.size[1] + 1)):
            kinds = [kind for kind, hexes in self.terrain.items() if name in hexes]
            terrain = next((kind for kind in kinds if kind in terrains), ground)
            rows.append(HexRow(name, terrain, [kind for kind in kinds if kind != terrain]))
        chains = ((feature, chain.split("-")) for feature, each in self.hexsides.items() for chain in each)
        sides = [HexsideRow(a, b, [feature]) for feature, chain in chains for a, b in pairwise(chain)]
        board = Board(MapSheet(like.sheet.layout, legend=legend), rows, sides)
        named = {name for side in sides for name in (side.hex, side.neighbour)} | self._hexes()
        if off := named - board.hexes.keys():
            raise ValueError(f"{', '.join(sorted(off))} is outside the diagram")
        if apart := [side for side in sides if board.grid.distance(side.hex, side.neighbour) != 1]:
            raise ValueError(f"{apart[0].hex} is not next to {apart[0].neighbour}")
        return board

    def _hexes(self) -> set[str]:
        placed = (each.hex or "no hex" for each in self.pieces)
        paths = [*self.terrain.values(), *(arrow.path for arrow in self.arrows)]
        return {*placed, *self.marks, *(each.hex for each in self.markers), *(name for path in paths for name in path)}
