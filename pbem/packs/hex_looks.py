"""Measures how each hex of a scan looks: its colours, and how busy its pattern is."""

import io
import math
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import closing
from itertools import accumulate

from PIL import Image, ImageChops, ImageDraw, ImageFilter

from games.kit.grid import Grid
from pbem.packs.fitting import Matrix, inverse, moved

Look = list[float]

_PATCH, _RADIUS = 32, 0.42
"""A patch's pixels across, and its radius in hexes, which keeps clear of the hex's printed outline."""
_SHARES = (0.12, 0.3, 0.5, 0.85)
_DIRECTIONS = ((2, 0), (0, 2), (1, 1), (1, -1))
_AT_ONCE = 500


def looks(jpeg: bytes, matrix: Matrix, grid: Grid) -> dict[str, Look]:
    """Measure every hex whose centre is on the scan."""
    to_pixels, found = inverse(matrix), dict[str, Look]()
    with closing(Image.open(io.BytesIO(jpeg))) as scan:
        width, height = scan.size
        centres = {name: moved(to_pixels, grid.centre(name)) for name in grid}
        names = [name for name, (x, y) in centres.items() if 0 <= x < width and 0 <= y < height]
        step = 2 * _RADIUS / _PATCH
        coarser = max(1, round(step * math.hypot(*to_pixels[:2])))
        with closing(scan.reduce(coarser) if coarser > 1 else scan) as source:
            a, b, c, d = (value * step / coarser for value in to_pixels[:4])
            for start in range(0, len(names), _AT_ONCE):
                batch = names[start : start + _AT_ONCE]
                strip = Image.new("RGB", (_PATCH, _PATCH * len(batch)))
                for index, name in enumerate(batch):
                    x, y = (value / coarser for value in centres[name])
                    place = a, c, x - (a + c) * _PATCH / 2, b, d, y - (b + d) * _PATCH / 2
                    patch = source.transform((_PATCH, _PATCH), Image.Transform.AFFINE, place, Image.Resampling.BILINEAR)
                    strip.paste(patch, (0, index * _PATCH))
                found.update(zip(batch, _measured(strip), strict=True))
    return found


def _measured(strip: Image.Image) -> Iterator[Look]:
    """Measure each patch of a strip. Quantiles, unlike means, are little moved by a road or a name across the hex."""
    smooth = strip.filter(ImageFilter.GaussianBlur(0.7)).convert("YCbCr")
    light, blue, red = smooth.split()
    patterns = [ImageChops.difference(light, ImageChops.offset(light, *step)) for step in _DIRECTIONS]
    patterns.append(ImageChops.difference(light, light.filter(ImageFilter.BoxBlur(3))))
    disc = Image.new("L", (_PATCH, _PATCH))
    ImageDraw.Draw(disc).ellipse((1, 1, _PATCH - 2, _PATCH - 2), 255)
    for top in range(0, strip.height, _PATCH):
        counts = [band.crop((0, top, _PATCH, top + _PATCH)).histogram(disc) for band in (light, blue, red, *patterns)]
        lights, blues, reds = (_quantiles(each, _SHARES) for each in counts[:3])
        # Brightness is taken as a logarithm and colour as a share of it, so that uneven light moves one figure alone.
        level = lights[2] + 20
        look = [100 * math.log(level), *(100 * math.log((each + 20) / level) for each in (*lights[:2], lights[3]))]
        look += [200 * (each - 128) / level for each in (*blues, *reds)]
        look += [12 * math.log(1 + 200 * each / level) for band in counts[3:] for each in _quantiles(band, (0.4, 0.7))]
        yield look


def _quantiles(histogram: list[int], shares: tuple[float, ...]) -> list[float]:
    totals, found = list(accumulate(histogram)), []
    for share in shares:
        value = bisect_left(totals, share * totals[-1])
        found.append(value + 1 - (totals[value] - share * totals[-1]) / histogram[value])
    return found
