"""Paints on a picture's pixels. Letters and plain shapes go through Pillow, which is many times quicker than SVG."""

from collections.abc import Sequence
from functools import lru_cache

from PIL import Image, ImageDraw, ImageFilter, ImageFont

from pbem.reports.svg import FONT_FILES, INK, Box, Point, document, rasterise, text_width

_THICKENED = [min(255, 8 * level) for level in range(256)]


@lru_cache(maxsize=64)
def _font(face: str, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(FONT_FILES[face], size, layout_engine=ImageFont.Layout.BASIC)


@lru_cache(maxsize=1500)
def _sprite(drawing: str, box: Box, scale: float) -> Image.Image:
    return rasterise(document(box, drawing, scale))


@lru_cache(maxsize=4000)
def _letter(letter: str, face: str, size: int) -> tuple[Image.Image, int]:
    """Return a letter as a mask with a margin of half its size, and how far it moves the pen."""
    font, mask = _font(face, size), Image.new("L", (2 * size, 2 * size))
    ImageDraw.Draw(mask).text((size // 2, size + size // 2), letter, 255, font, "ls")
    return mask, round(font.getlength(letter))


def _lettering(words: str, face: str, size: int) -> Image.Image:
    """Set words from kept letters, with the same margin. FreeType takes ten times as long to draw them afresh."""
    letters = [_letter(letter, face, size) for letter in words]
    mask, x = Image.new("L", (sum(width for _, width in letters) + size // 2 * 2, 2 * size)), 0
    for letter, width in letters:
        mask.paste(255, (x, 0), letter)
        x += width
    return mask


def forget() -> None:
    """Empty this process's cache of drawn counters, signs and letters."""
    _letter.cache_clear()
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
        from_left: bool = False,
        most: float = 0,
        halo: str = "",
    ) -> None:
        """Write one line, by default centred on a point of its baseline, and smaller if it is wider than `most`."""
        words = " ".join(words.split())
        if most and text_width(words, size) > most:
            size *= most / text_width(words, size)
        whole = max(1, int(size))
        mask = _lettering(words, face, whole)
        corner = round(at[0] - (whole // 2 if from_left else mask.width / 2)), round(at[1]) - whole - whole // 2
        if halo:
            self.image.paste(halo, corner, mask.filter(ImageFilter.BoxBlur(2)).point(_THICKENED))
        self.image.paste(colour, corner, mask)
