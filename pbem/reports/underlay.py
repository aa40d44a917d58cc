"""Shows a printed map and its counters in place of the drawn ones. They are private, and never cached on disk."""

import io
from collections.abc import Mapping, Sequence
from contextlib import closing
from typing import NamedTuple, Protocol

from PIL import Image

from games.kit.scene import Piece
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

    @property
    def counters(self) -> Mapping[str, Sequence[str]]:
        """Map each counter to the keys of the pictures of its front and its back. Either may be empty."""

    def counter_url(self, key: str) -> str: ...

    def counter_jpeg(self, key: str) -> bytes: ...


class Face(NamedTuple):
    """Names the picture that a piece is drawn with."""

    underlay: Underlay
    key: str
    is_pale: bool
    needs_values: bool
    """Set if the counter is turned over and only its front has a picture, whose figures then do not hold."""


def face_of(piece: Piece, underlay: Underlay | None) -> Face | None:
    """Find a piece's picture from what a side's scene says of it. A handle names no counter, and so finds none."""
    if underlay is None:
        return None
    front, back = underlay.counters.get(piece.counter or piece.name, ("", ""))
    if piece.reverse and back:
        return Face(underlay, back, False, False)
    return Face(underlay, front, piece.spent, piece.reverse) if front else None


def underlay_image(underlay: Underlay, pixels: Box, size: float) -> Image.Image:
    """Return the part of the scan inside a box of whole pixels, at `size` pixels to a hex."""
    a, b, c, d, e, f = (value * size for value in underlay.matrix)
    e, f, determinant = e - pixels.left, f - pixels.top, a * d - b * c
    inverse = [value / determinant for value in (d, -c, c * f - d * e, -b, a, b * e - a * f)]
    area = int(pixels.width), int(pixels.height)
    with much_memory(), closing(Image.open(io.BytesIO(underlay.jpeg))) as scan:
        return scan.transform(area, Image.Transform.AFFINE, inverse, Image.Resampling.BILINEAR, fillcolor=PAPER)
