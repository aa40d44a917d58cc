"""Provides what every drawing needs: boxes, colours, text, and turning SVG into pixels."""

import io
import re
from collections.abc import Iterable
from functools import cache, lru_cache
from html import escape
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

import resvg_py
from PIL import Image, ImageFont

Point = tuple[float, float]

INK, PAPER = "#23211c", "#f6f2e6"
FONT = "Barlow Semi Condensed"
FONT_FOLDER = Path(str(files("fontpkg_barlow_semi_condensed"))) / "files"
FONT_FILES = {face: FONT_FOLDER / f"BarlowSemiCondensed-{face}.ttf" for face in ("Medium", "Bold", "MediumItalic")}

_NOT_XML = re.compile("[^\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, points: Iterable[Point]) -> "Box":
        xs, ys = zip(*points, strict=True)
        return cls(min(xs), min(ys), max(xs), max(ys))

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def area(self) -> float:
        return self.width * self.height

    @property
    def middle(self) -> Point:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    @property
    def attributes(self) -> str:
        return f'x="{self.left:g}" y="{self.top:g}" width="{self.width:g}" height="{self.height:g}"'

    def grown(self, margin: float) -> "Box":
        return Box(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)

    def moved(self, by: Point) -> "Box":
        return Box(self.left + by[0], self.top + by[1], self.right + by[0], self.bottom + by[1])

    def joined(self, other: "Box") -> "Box":
        return Box(*map(min, self[:2], other[:2]), *map(max, self[2:], other[2:]))

    def within(self, other: "Box") -> "Box":
        return Box(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))

    def holds(self, point: Point) -> bool:
        return self.left <= point[0] <= self.right and self.top <= point[1] <= self.bottom

    def meets(self, other: "Box") -> bool:
        return (
            self.left < other.right and other.left < self.right and self.top < other.bottom and other.top < self.bottom
        )


def safe_colour(colour: str, otherwise: str = "#888888") -> str:
    """Return the colour if it is `#rrggbb`, or else the fallback, since a pack's colour is a user's text."""
    return colour if re.fullmatch("#[0-9a-fA-F]{6}", colour) else otherwise


def _channels(colour: str) -> bytes:
    return bytes.fromhex(colour[1:])


@lru_cache(maxsize=1024)
def mix(colour: str, other: str, share: float) -> str:
    pairs = zip(_channels(colour), _channels(other), strict=True)
    return "#" + bytes(round(one + (another - one) * share) for one, another in pairs).hex()


def is_dark(colour: str) -> bool:
    red, green, blue = _channels(colour)
    return 0.299 * red + 0.587 * green + 0.114 * blue < 140


def xy(point: Point) -> str:
    return f"{round(point[0], 1):g} {round(point[1], 1):g}"


def polygon(points: Iterable[Point]) -> str:
    return f"M{' '.join(map(xy, points))}z"


def between(one: Point, another: Point, share: float = 0.5) -> Point:
    return one[0] + (another[0] - one[0]) * share, one[1] + (another[1] - one[1]) * share


def placed(point: Point, drawing: str, scale: float = 1) -> str:
    scaled = f" scale({scale:g})" if scale != 1 else ""
    return f'<g transform="translate({xy(point)}){scaled}">{drawing}</g>'


def filled(path: str, colour: str, more: str = "") -> str:
    return f'<path d="{path}" fill="{colour}" {more}/>' if path else ""


def stroked(path: str, colour: str, width: float, more: str = "") -> str:
    return filled(path, "none", f'stroke="{colour}" stroke-width="{width:g}" {more}')


def plain(words: str) -> str:
    return escape(_NOT_XML.sub(" ", words))


@cache
def _measuring_font() -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(FONT_FILES["Bold"], 100, layout_engine=ImageFont.Layout.BASIC)


@lru_cache(maxsize=8192)
def text_width(words: str, size: float) -> float:
    return _measuring_font().getlength(words) * size / 100


def text(words: str, at: Point, size: float, colour: str = INK, more: str = "", *, most: float = 0) -> str:
    """Draw words centred on a point of their baseline, made smaller if they would be wider than `most`."""
    if not words:
        return ""
    if most and text_width(words, size) > most:
        size *= most / text_width(words, size)
    return f'<text x="{at[0]:.0f}" y="{at[1]:.0f}" font-size="{size:.1f}" fill="{colour}" {more}>{plain(words)}</text>'


BOLD, ITALIC, FROM_LEFT = 'font-weight="700" ', 'font-style="italic" ', 'text-anchor="start" '
ROUND = 'stroke-linecap="round" '
HALO = f'stroke="{PAPER}" stroke-width="3.5" stroke-opacity=".85" paint-order="stroke" '
DEFAULTS = f'font-family="{FONT}, sans-serif" font-weight="500" text-anchor="middle" stroke-linejoin="round"'


def document(box: Box, drawing: str, scale: float = 1, *, above: str = "") -> str:
    """Wrap a drawing as an SVG document. `above` is drawn last: passing it apart saves copying a whole map."""
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{round(box.width * scale)}" '
        f'height="{round(box.height * scale)}" viewBox="{box.left:g} {box.top:g} {box.width:g} {box.height:g}" '
        f'preserveAspectRatio="none" {DEFAULTS}>{drawing}{above}</svg>'
    )


def rasterise(svg: str) -> Image.Image:
    """Render SVG with only the packaged font, so that a picture is the same on every host."""
    fonts = [str(path) for path in FONT_FILES.values()] if "<text" in svg else None
    png = resvg_py.svg_to_bytes(svg_string=svg, skip_system_fonts=True, font_files=fonts, font_family=FONT)
    return Image.open(io.BytesIO(png)).convert("RGBA")
