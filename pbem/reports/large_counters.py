"""Paints counters whose names and values can be read on a phone. One is 80 by 66, and leaves its hex's number free."""

import io
from collections.abc import Sequence
from functools import partial

from PIL import Image, ImageOps

from games.kit.scene import Piece
from games.kit.sides import SIDES, Side
from pbem.reports.canvas import Canvas
from pbem.reports.counters import SIDE_COLOURS, face_colour
from pbem.reports.svg import INK, Box, Point, filled, is_dark, mix, placed, stroked, text_width
from pbem.reports.symbols import symbol
from pbem.reports.underlay import Face, Underlay, face_of

_OUTLINES: dict[Side, str] = {
    "a": "M-35-24H35L40-19V37L35 42H-35L-40 37V-19z",
    "b": "M-33-24H33q7 0 7 7V35q0 7-7 7H-33q-7 0-7-7V-17q0-7 7-7z",
}
_BANDS: dict[Side, str] = {"a": "M-35-24H35L40-19V1H-40V-19z", "b": "M-33-24H33q7 0 7 7V1H-40V-17q0-7 7-7z"}
_BOX = Box(-45, -30, 50, 50)


def paint_stack(canvas: Canvas, pieces: Sequence[Piece], centre: Point, underlay: Underlay | None = None) -> None:
    """Paint all the counters in one hex. Where both sides are there, each has its own, smaller pile."""
    piles = [pile for side in SIDES if (pile := [piece for piece in pieces if piece.side == side])]
    places = [(0, 0, 1.0)] if len(piles) == 1 else [(-16, -6, 0.8), (16, 30, 0.8)]
    for pile, (dx, dy, size) in zip(piles, places, strict=True):
        at, scale = canvas.pixel((centre[0] + dx, centre[1] + dy)), canvas.scale * size
        if face := face_of(pile[0], underlay):
            _paint_printed(canvas, pile, face, at, scale)
        else:
            _paint_pile(canvas, pile, at, scale)


def _paint_pile(canvas: Canvas, pieces: Sequence[Piece], at: Point, scale: float) -> None:
    """Paint the top counter and how many there are. It is lettered afterwards, so that like units share one drawing."""
    piece, colour = pieces[0], face_colour(pieces[0])
    ink, outline = "#ffffff" if is_dark(colour) else INK, _OUTLINES[piece.side]
    band, name = (mix(colour, "#140c0a", 0.72), "#ffffff") if piece.side == "a" else ("#fdfcf7", INK)
    middle, size = (9.5, 0.66) if piece.values else (20, 1.2)
    parts = (
        stroked(outline, "#fff", 7),
        placed((4, 4), filled(outline, colour) + stroked(outline, INK, 1.3)) if pieces[1:] else "",
        filled(outline, colour),
        filled(_BANDS[piece.side], band),
        stroked("M-40 10L-30 0M-40 18L-24 2", INK, 2, 'stroke-opacity=".6"') if piece.spent else "",
        stroked(outline, INK, 2),
        placed((0, middle), symbol(piece.symbol, ink, mix(colour, "#ffffff", 0.82)), size),
    )
    canvas.stamp("".join(parts), _BOX, at, scale)
    x, y = at
    canvas.write(piece.name, (x, y - 3 * scale), 24 * scale, name, most=78 * scale)
    canvas.write(piece.values, (x, y + 39 * scale), 25 * scale, ink, most=76 * scale)
    _paint_tags(canvas, pieces, at, 28 * scale, scale)


def _paint_printed(canvas: Canvas, pieces: Sequence[Piece], face: Face, at: Point, scale: float) -> None:
    """Paint the top counter's picture, under the name that orders call it by, which is too small to read on it."""
    piece, (x, y), side = pieces[0], at, round(62 * scale)
    printed = Image.open(io.BytesIO(face.underlay.counter_jpeg(face.key)))
    picture = ImageOps.pad(printed, (side, side), Image.Resampling.LANCZOS, "white")
    if face.is_pale:
        picture = Image.blend(picture, Image.new("RGB", picture.size, "white"), 0.45)
    left, top, colour = round(x - side / 2), round(y - 18 * scale), SIDE_COLOURS[piece.side]
    canvas.pen.rectangle((left - 2, top - 2, left + side + 1, top + side + 1), colour)
    canvas.image.paste(picture, (left, top))
    band, ink = (mix(colour, "#140c0a", 0.72), "#ffffff") if piece.side == "a" else ("#fdfcf7", INK)
    canvas.pen.rectangle((x - 40 * scale, top - 21 * scale, x + 40 * scale, top - 1), band, colour)
    canvas.write(piece.name, (x, top - 4 * scale), 23 * scale, ink, most=78 * scale)
    if face.needs_values:
        canvas.pen.rectangle((left, top + side - 22 * scale, left + side - 1, top + side - 1), "#ffffff")
        canvas.write(piece.values, (x, top + side - 2 * scale), 24 * scale, INK, most=side)
    _paint_tags(canvas, pieces, at, 36 * scale, scale)


def _paint_tags(canvas: Canvas, pieces: Sequence[Piece], at: Point, aside: float, scale: float) -> None:
    """Paint the top counter's badge to the right, and the number of counters to the left."""
    (x, y), tag = at, partial(_paint_tag, canvas, size=21 * scale)
    if pieces[0].badge:
        tag(pieces[0].badge, (x + aside, y + 10 * scale), "#ffe066", INK)
    if pieces[1:]:
        tag(f"\u00d7{len(pieces)}", (x - aside, y + 10 * scale), INK, "#ffffff")


def _paint_tag(canvas: Canvas, words: str, at: Point, colour: str, ink: str, *, size: float) -> None:
    (x, y), half = at, min(text_width(words, size), 2 * size) / 2 + 2
    canvas.pen.rounded_rectangle((x - half, y - size * 0.45, x + half, y + size * 0.45), 3, colour, INK)
    canvas.write(words, (x, y + size * 0.4), size, ink, most=2 * size)
