"""Shows a scan of a printed map in place of the drawn one. A scan is private, so it is never cached on disk."""

import io
from collections.abc import Sequence
from contextlib import closing
from typing import Protocol

from PIL import Image

from pbem.reports.memory import much_memory
from pbem.reports.svg import PAPER, Box


class Underlay(Protocol):
    @property
    def jpeg(self) -> bytes: ...

    @property
    def url(self) -> str:
        """Return the address from which the players' browsers fetch it."""

    @property
    def width(self) -> int: ...

    @property
    def height(self) -> int: ...

    @property
    def matrix(self) -> Sequence[float]:
        """Return the SVG matrix (a, b, c, d, e, f) that takes its pixels to the units of `Grid.centre`."""


def underlay_image(underlay: Underlay, pixels: Box, size: float) -> Image.Image:
    """Return the part of the scan inside a box of whole pixels, at `size` pixels to a hex."""
    a, b, c, d, e, f = (value * size for value in underlay.matrix)
    e, f, determinant = e - pixels.left, f - pixels.top, a * d - b * c
    inverse = [value / determinant for value in (d, -c, c * f - d * e, -b, a, b * e - a * f)]
    area = int(pixels.width), int(pixels.height)
    with much_memory(), closing(Image.open(io.BytesIO(underlay.jpeg))) as scan:
        return scan.transform(area, Image.Transform.AFFINE, inverse, Image.Resampling.BILINEAR, fillcolor=PAPER)
