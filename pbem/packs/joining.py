"""Joins several sheets of a map into one picture, within a bound on memory."""

import io
import math
from collections.abc import Callable, Sequence
from contextlib import closing
from typing import NamedTuple

from PIL import Image, ImageChops, ImageDraw

from games.kit.errors import Refused
from pbem.packs.fitting import Matrix, Point, inverse, moved, product
from pbem.packs.images import LONGEST_SIDE, MapImage, rewritten
from pbem.reports.svg import PAPER, Box

_PIXELS_HELD = 18_000_000
"""For the joined picture and the largest sheet together."""
_ROWS_AT_ONCE, _HEX_RADIUS = 128, 0.58


class Patch(NamedTuple):
    """Holds the centres of the hexes that a sheet shows best, and the matrix that takes its pixels to them."""

    matrix: Matrix
    centres: list[Point]


class Sheet(NamedTuple):
    entry: str
    size: tuple[int, int]
    matrix: Matrix
    patches: list[Patch]


def joined(sheets: Sequence[Sheet], read: Callable[[str], bytes]) -> tuple[MapImage, Matrix]:
    """Return one picture of all the sheets, and the matrix from its pixels to where the sheets' matrices lead."""
    if len(sheets) == 1 and not sheets[0].patches:
        image = rewritten(read(sheets[0].entry), upright=False)
        return image, product(sheets[0].matrix, _scaling(sheets[0].size, (image.width, image.height)))
    bounds = Box.around(point for sheet in sheets for point in _outline(sheet.matrix, sheet.size))
    areas = [math.prod(sheet.size) * math.hypot(*sheet.matrix[:2]) ** 2 for sheet in sheets]
    most = _PIXELS_HELD / (1 + max(areas) / sum(areas))
    finest = max(1 / math.hypot(*sheet.matrix[:2]) for sheet in sheets)
    fitting = math.sqrt(most / (bounds.width * bounds.height)), LONGEST_SIDE / max(bounds.width, bounds.height)
    scale = min(finest, *fitting)
    to_canvas = (scale, 0, 0, scale, -bounds.left * scale, -bounds.top * scale)
    # Every sheet is made small before the canvas takes its memory. Together they are no larger than the canvas.
    wanted = [math.prod(sheet.size) * min(1, scale * math.hypot(*sheet.matrix[:2])) ** 2 for sheet in sheets]
    share = min(1, most / sum(wanted))
    small = [
        rewritten(read(sheet.entry), max(10_000, math.ceil(pixels * share)), upright=False)
        for sheet, pixels in zip(sheets, wanted, strict=True)
    ]
    size = round(bounds.width * scale), round(bounds.height * scale)
    if min(size) < 1:
        raise Refused("The module's boards lie too far apart to be joined. Name one of them")
    with closing(Image.new("RGB", size, PAPER)) as canvas:
        for whole in (True, False):
            for sheet, image in zip(sheets, small, strict=True):
                with closing(Image.open(io.BytesIO(image.jpeg))) as source:
                    _paint_sheet(canvas, source, sheet, to_canvas, whole=whole)
        del small
        out = io.BytesIO()
        canvas.save(out, "JPEG", quality=88)
    return MapImage(out.getvalue(), *size), inverse(to_canvas)


def _scaling(to: tuple[int, int], size: tuple[int, int]) -> Matrix:
    return to[0] / size[0], 0, 0, to[1] / size[1], 0, 0


def _outline(matrix: Matrix, size: tuple[int, int]) -> list[Point]:
    return [moved(matrix, corner) for corner in ((0, 0), (size[0], 0), size, (0, size[1]))]


def _paint_sheet(canvas: Image.Image, source: Image.Image, sheet: Sheet, to_canvas: Matrix, *, whole: bool) -> None:
    """Paint all of a sheet, or else its patches, which then cover the margins of other sheets."""
    to_sheet = _scaling(sheet.size, source.size)
    if whole:
        matrix = product(to_canvas, product(sheet.matrix, to_sheet))
        box = Box.around(_outline(matrix, source.size))
        for top in range(math.floor(box.top), math.ceil(box.bottom), _ROWS_AT_ONCE):
            _paint(canvas, source, matrix, (math.floor(box.left), top), (math.ceil(box.width) + 1, _ROWS_AT_ONCE))
        return
    radius = min(1000, math.ceil(_HEX_RADIUS * to_canvas[0]))
    disc = Image.new("L", (2 * radius, 2 * radius))
    ImageDraw.Draw(disc).ellipse((0, 0, *disc.size), 255)
    for patch in sheet.patches:
        matrix = product(to_canvas, product(patch.matrix, to_sheet))
        for x, y in (moved(to_canvas, centre) for centre in patch.centres):
            _paint(canvas, source, matrix, (round(x) - radius, round(y) - radius), disc.size, disc)


def _paint(
    canvas: Image.Image,
    source: Image.Image,
    matrix: Matrix,
    corner: tuple[int, int],
    size: tuple[int, int],
    shape: Image.Image | None = None,
) -> None:
    """Paint what the source has inside one box of the canvas."""
    matrix = product((1, 0, 0, 1, -corner[0], -corner[1]), matrix)
    a, b, c, d, e, f = inverse(matrix)
    part = source.transform(
        size, Image.Transform.AFFINE, (a, c, e, b, d, f), Image.Resampling.BILINEAR, fillcolor=PAPER
    )
    inside = Image.new("L", (1, 1), 255).transform(
        size, Image.Transform.AFFINE, [*(n / source.width for n in (a, c, e)), *(n / source.height for n in (b, d, f))]
    )
    canvas.paste(part, corner, ImageChops.multiply(inside, shape) if shape else inside)
