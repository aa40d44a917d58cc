"""Paints on a picture's pixels. Letters and plain shapes go through Pillow, which is many times quicker than SVG."""

from collections.abc import Sequence
from functools import lru_cache

from PIL import Image, ImageDraw, ImageFont

from pbem.reports.svg import FONT_FILES, INK, Box, Point, document, rasterise, text_width


@lru_cache(maxsize=64)
def _font(face: str, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(FONT_FILES[face], size, layout_engine=ImageFont.Layout.BASIC)


@lru_cache(maxsize=1500)
def _sprite(drawing: str, box: Box, scale: float) -> Image.Image:
    return rasterise(document(box, drawing, scale))


@lru_cache(maxsize=3000)
def _lettering(words: str, face: str, size: int, anchor: str, stroke: int) -> tuple[Image.Image, tuple[int, int]]:
    """Return the words as a mask, and where its corner lies from their anchor."""
    font = _font(face, size)
    left, top, right, bottom = map(int, font.getbbox(words, anchor=anchor, stroke_width=stroke))
    mask = Image.new("L", (right - left, bottom - top))
    ImageDraw.Draw(mask).text((-left, -top), words, 255, font, anchor, stroke_width=stroke)
    return mask, (left, top)


def forget() -> None:
    """Empty this process's cache of drawn counters, signs and words."""
    _lettering.cache_clear()
    _sprite.cache_clear()


class Canvas:
    """Paints on an image that shows a part of the map. Places are in pixels, which `pixel` gives for a map's point."""

    def __init__(self, image: Image.Image, corner: Point = (0, 0), scale: float = 1) -> None:
        self.image, self.corner, self.scale = image, corner, scale
        self.pen = ImageDraw.Draw(image, "RGBA")

    def pixel(self, point: Point) -> Point:
        return point[0] * self.scale - self.corner[0], point[1] * self.scale - self.corner[1]

    def stamp(self, drawing: str, box: Box, at: Point, scale: float = 1) -> None:
        """Paste the part of an SVG drawing that is inside a box, with its origin at that place."""
        layer = _sprite(drawing, box, scale)
        self.image.paste(layer, (round(at[0] + box.left * scale), round(at[1] + box.top * scale)), layer)

    def line(self, points: Sequence[Point], colour: str, width: int) -> None:
        self.pen.line(list(points), colour, width)

    def write(
        self,
        words: str,
        at: Point,
        size: float,
        colour: str = INK,
        *,
        face: str = "Bold",
        anchor: str = "ms",
        most: float = 0,
        halo: str = "",
    ) -> None:
        """Write one line, by default centred on a point of its baseline, and smaller if it is wider than `most`."""
        words = " ".join(words.split())
        if most and text_width(words, size) > most:
            size *= most / text_width(words, size)
        for ink, stroke in [*[(halo, 2)] * bool(halo), (colour, 0)] if words else ():
            mask, (left, top) = _lettering(words, face, max(1, int(size)), anchor, stroke)
            self.image.paste(ink, (round(at[0]) + left, round(at[1]) + top), mask)
