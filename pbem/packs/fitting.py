"""Fits a scan to the hex grid, from hexes whose places on it are known."""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct

from games.kit.errors import Refused
from games.kit.grid import Grid
from games.kit.pack_io.faults import quoted

Matrix = tuple[float, float, float, float, float, float]
"""An affine map, in the order of SVG's `matrix(a, b, c, d, e, f)`."""
Point = tuple[float, float]
Pairs = Sequence[tuple[Point, Point]]
"""Pixels of a scan, each with the place on the grid that it shows."""
Pixel = Annotated[float, Meta(ge=0, le=100_000)]

IDENTITY: Matrix = (1, 0, 0, 1, 0, 0)
_MOST_STRETCH, _MOST_ERROR = 1.2, 0.6
_CHECK_NUMBERS = "See that each number belongs to the hex that you clicked"


class Landmark(Struct):
    """Says where a hex's centre is on the scan."""

    hex: str
    x: Pixel
    y: Pixel


class Fit(NamedTuple):
    matrix: Matrix
    error: float
    """How far, in hexes, a landmark lies from where the others put it, at worst. A wrong number makes it 1 or more."""


def fit(grid: Grid, landmarks: Sequence[Landmark]) -> Fit:
    """Compute the matrix that takes the scan's pixels to the units of `Grid.centre`, from three or four hexes."""
    names = [landmark.hex.strip().upper().zfill(4) for landmark in landmarks]
    if len(set(names)) != len(names) or len(names) not in (3, 4):
        raise Refused("Click three different hexes, or four")
    if unknown := [name for name in names if name not in grid]:
        raise Refused(f"Hex {quoted(unknown[0])} is not on the map")
    pairs = [((each.x, each.y), grid.centre(name)) for each, name in zip(landmarks, names, strict=True)]
    rests = [pairs[:index] + pairs[index + 1 :] for index in range(len(pairs))]
    triangles = rests if len(pairs) == 4 else [pairs]
    if any(_is_flat([centre for _, centre in triangle]) for triangle in triangles):
        raise Refused("Three of those hexes lie almost in a line. Choose them near different corners of the map")
    if any(_is_flat([pixel for pixel, _ in triangle]) for triangle in triangles):
        raise Refused(f"Those clicks lie almost in a line, and the hexes do not. {_CHECK_NUMBERS}")
    matrix = best_fit(pairs)
    if matrix is None or not is_true_to_shape(matrix):
        raise Refused(f"That would stretch or mirror the scan. {_CHECK_NUMBERS}")
    others = [best_fit(rest) or _turned_and_scaled(rest) for rest in rests]
    error = max(worst_error(other, [pair]) for other, pair in zip(others, pairs, strict=True))
    if error > _MOST_ERROR:
        if len(pairs) == 3:
            advice = "If they are right, the scan is a little stretched: add a fourth hex"
        else:
            suspect = min(range(4), key=lambda index: _stretch(others[index]))
            advice = f"Hex {names[suspect]} is the likeliest to be wrong"
        raise Refused(f"The marks disagree by {error:.1f} hexes. {_CHECK_NUMBERS}. {advice}")
    return Fit(matrix, error)


def best_fit(pairs: Pairs) -> Matrix | None:
    """Fit a matrix by least squares, or return None if the pixels lie in a line."""
    x0, y0 = (fmean(pixel[axis] for pixel, _ in pairs) for axis in (0, 1))
    xs, ys = [x - x0 for (x, _), _ in pairs], [y - y0 for (_, y), _ in pairs]
    xx, xy, yy = _dot(xs, xs), _dot(xs, ys), _dot(ys, ys)
    determinant = xx * yy - xy * xy
    if determinant <= 1e-9 * (xx + yy) ** 2:
        return None
    planes = []
    for axis in (0, 1):
        values = [centre[axis] for _, centre in pairs]
        xv, yv = _dot(xs, values), _dot(ys, values)
        p, q = (xv * yy - yv * xy) / determinant, (yv * xx - xv * xy) / determinant
        planes.append((p, q, fmean(values) - p * x0 - q * y0))
    (a, c, e), (b, d, f) = planes
    return a, b, c, d, e, f


def worst_error(matrix: Matrix, pairs: Pairs) -> float:
    return max(math.dist(moved(matrix, pixel), centre) for pixel, centre in pairs)


def is_true_to_shape(matrix: Matrix) -> bool:
    """Say whether a matrix does little but turn and scale, as that of a true scan does."""
    return _stretch(matrix) <= _MOST_STRETCH


def moved(matrix: Matrix, point: Point) -> Point:
    (a, b, c, d, e, f), (x, y) = matrix, point
    return a * x + c * y + e, b * x + d * y + f


def product(after: Matrix, before: Matrix) -> Matrix:
    linear = (*after[:4], 0, 0)
    return *moved(linear, before[0:2]), *moved(linear, before[2:4]), *moved(after, before[4:6])


def inverse(matrix: Matrix) -> Matrix:
    a, b, c, d, e, f = matrix
    size = a * d - b * c
    return d / size, -b / size, -c / size, a / size, (c * f - d * e) / size, (b * e - a * f) / size


def _stretch(matrix: Matrix) -> float:
    """Return how many times more a matrix scales one way than another. It is infinite for a mirror image."""
    a, b, c, d, _, _ = matrix
    turning, stretching = math.hypot(a + d, b - c), math.hypot(a - d, b + c)
    return (turning + stretching) / (turning - stretching) if turning > stretching else math.inf


def _turned_and_scaled(pairs: Pairs) -> Matrix:
    """Return the matrix without any stretch that fits the first two pairs."""
    (p, u), (q, v) = ((complex(*pixel), complex(*centre)) for pixel, centre in pairs[:2])
    factor = (v - u) / (q - p)
    shift = u - factor * p
    return factor.real, factor.imag, -factor.imag, factor.real, shift.real, shift.imag


def _dot(one: Sequence[float], another: Sequence[float]) -> float:
    return math.fsum(a * b for a, b in zip(one, another, strict=True))


def _is_flat(points: Sequence[Point]) -> bool:
    (x0, y0), (x1, y1), (x2, y2) = points
    longest = max(math.dist(points[index - 1], points[index]) for index in range(3))
    return longest < 1 or abs((x1 - x0) * (y2 - y0) - (x2 - x0) * (y1 - y0)) < 0.1 * longest**2
