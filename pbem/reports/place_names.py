"""Chooses which places are named at a scale, and where. It looks at the whole map, so that all tiles agree."""

from functools import lru_cache
from typing import NamedTuple

from pbem.reports.geometry import Geometry
from pbem.reports.svg import Box, Point, text_width

_RANKS = {"city": 0, "base": 1, "port": 1, "town": 2, "airfield": 2, "oil": 2}
_MINOR = 3
_WIDEST = 150


class PlaceName(NamedTuple):
    words: str
    at: Point
    size: float
    bold: bool


def rank_of(geometry: Geometry, name: str) -> int:
    """Rank a place by size: 0 for a city, and more for lesser places."""
    row = geometry.hexes[name]
    return min(_RANKS.get(geometry.style(key).draw, _MINOR) for key in (row.terrain, *row.features))


@lru_cache(maxsize=16)
def place_names(geometry: Geometry, scale: float) -> list[PlaceName]:
    """Place every name at a scale of 1. At a smaller one keep the letters legible, and prefer larger places."""
    found, taken = [], list[Box]()
    for rank, name in sorted((rank_of(geometry, name), name) for name, row in geometry.hexes.items() if row.name):
        words, (x, y) = geometry.hexes[name].name, geometry.centres[name]
        if scale == 1:
            size = min(17 if rank else 20, _WIDEST / max(text_width(words, 1), 1))
            y += 47 if geometry.sheet.layout == "columns" else 50
        else:
            size = (12 if rank else 14) / scale
            y += 30 + size
        half = text_width(words, size) / 2 + size / 4
        x = min(max(x, geometry.bounds.left + half), geometry.bounds.right - half)
        y = min(y, geometry.bounds.bottom - size / 3)
        space = Box(x - half, y - size, x + half, y + size / 3)
        if scale == 1 or (rank < _MINOR and not any(map(space.meets, taken))):
            taken.append(space)
            found.append(PlaceName(words, (x, y), size, rank < _MINOR))
    return found
