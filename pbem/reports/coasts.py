"""Finds the sea. Each way returns a mask that is white over the sea, and the coast as a path.

With no coast, the mask is empty for all land, and not empty for all sea.
"""

from collections.abc import Iterable

from pbem.reports.geometry import Geometry
from pbem.reports.styles import SEAS
from pbem.reports.svg import Box, Point, between, filled, polygon, xy


def sea_hexes(geometry: Geometry, names: Iterable[str]) -> tuple[str, str]:
    def is_sea(name: str) -> bool:
        return geometry.style(geometry.hexes[name].terrain).draw in SEAS

    wet = list(filter(is_sea, names))
    shores = (geometry.side(name, each) for name in wet for each in geometry.grid.neighbours(name) if not is_sea(each))
    return filled(geometry.shape(wet), "#fff"), "".join(f"M{xy(start)} {xy(end)}" for start, end in shores)


def outlined_sea(geometry: Geometry, box: Box) -> tuple[str, str]:
    all_sea = f'<rect {box.attributes} fill="#fff"/>'
    wet, coast = all_sea if any(row.kind == "land" for row in geometry.outlines) else "", ""
    for kind, extent, whole in geometry.polygons:
        ring = clipped(whole, box) if extent.meets(box) else []
        share = _area(ring) / box.area
        if share > 1 - 1e-6:
            wet, coast = all_sea if kind == "water" else "", ""
        elif share > 1e-6:
            wet += filled(polygon(ring), "#fff" if kind == "water" else "#000")
            coast += polygon(ring)
    return wet, coast


def _sides(ring: list[Point]) -> Iterable[tuple[Point, Point]]:
    return zip(ring[-1:] + ring, ring, strict=False)


def _area(ring: list[Point]) -> float:
    return abs(sum(x1 * y2 - x2 * y1 for (x1, y1), (x2, y2) in _sides(ring))) / 2


def clipped(ring: list[Point], box: Box) -> list[Point]:
    """Return the part of a polygon inside a box, cutting by one edge after another (Sutherland and Hodgman)."""
    for index, edge in enumerate(box):
        axis, inwards, kept = index % 2, 1 if index < 2 else -1, []
        for start, end in _sides(ring):
            before, after = (start[axis] - edge) * inwards, (end[axis] - edge) * inwards
            if before * after < 0:
                kept.append(between(start, end, before / (before - after)))
            if after >= 0:
                kept.append(end)
        ring = kept
    return ring
