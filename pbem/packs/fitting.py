"""Fits a scan to the hex grid, from three hexes that its owner has pointed out."""

import math
from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta, Struct

from games.kit.errors import Refused
from games.kit.grid import Grid
from games.kit.pack_io.faults import quoted

Matrix = tuple[float, float, float, float, float, float]
Point = tuple[float, float]
Pixel = Annotated[float, Meta(ge=0, le=100_000)]

_MOST_STRETCH = 1.2
_CHECK_NUMBERS = "See that each number belongs to the hex that you clicked"


class Landmark(Struct):
    """Says where a hex's centre is on the scan."""

    hex: str
    x: Pixel
    y: Pixel


def fit(grid: Grid, landmarks: Sequence[Landmark]) -> Matrix:
    """Compute the SVG matrix that takes the scan's pixels to the units of `Grid.centre`."""
    names = [landmark.hex.strip().upper().zfill(4) for landmark in landmarks]
    if len(set(names)) != 3 or len(names) != 3:
        raise Refused("Click three different hexes")
    if unknown := [name for name in names if name not in grid]:
        raise Refused(f"Hex {quoted(unknown[0])} is not on the map")
    pixels, centres = [(each.x, each.y) for each in landmarks], [grid.centre(name) for name in names]
    if _is_flat(centres):
        raise Refused("Those hexes lie almost in a line. Choose three near different corners of the map")
    if _is_flat(pixels):
        raise Refused(f"Those clicks lie almost in a line, and the hexes do not. {_CHECK_NUMBERS}")
    (a, c, e), (b, d, f) = (_plane(pixels, [centre[axis] for centre in centres]) for axis in (0, 1))
    # A true scan is only turned and scaled. The rest of the matrix measures how far it is stretched or mirrored.
    turning, stretching = math.hypot(a + d, b - c), math.hypot(a - d, b + c)
    if turning + stretching > _MOST_STRETCH * (turning - stretching):
        raise Refused(f"That would stretch or mirror the scan. {_CHECK_NUMBERS}")
    return a, b, c, d, e, f


def _double_area(points: Sequence[Point]) -> float:
    (x0, y0), (x1, y1), (x2, y2) = points
    return (x1 - x0) * (y2 - y0) - (x2 - x0) * (y1 - y0)


def _is_flat(points: Sequence[Point]) -> bool:
    longest = max(math.dist(points[index - 1], points[index]) for index in range(3))
    return longest < 1 or abs(_double_area(points)) < 0.1 * longest**2


def _plane(points: Sequence[Point], values: Sequence[float]) -> tuple[float, float, float]:
    """Find the p, q and r for which px + qy + r gives each point's value, by Cramer's rule."""
    area = _double_area(points)
    p = _double_area([(value, y) for value, (_, y) in zip(values, points, strict=True)]) / area
    q = _double_area([(x, value) for value, (x, _) in zip(values, points, strict=True)]) / area
    return p, q, values[0] - p * points[0][0] - q * points[0][1]
