"""Paints a close-up's arrows as `counters.trace` draws them, but with Pillow: as SVG they took a third of its time."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

from games.kit.sides import Side
from pbem.reports.canvas import Canvas
from pbem.reports.counters import ARROW_COLOURS, SIDE_COLOURS, short_of
from pbem.reports.svg import Box, Point, between

_WIDTH, _CASING, _HEAD = 7.5, 12, 20
_BEAD_GAP, _DASH_GAP = 11, 7


def paint_arrow(canvas: Canvas, kind: str, side: Side, centres: Sequence[Point]) -> None:
    """Paint an arrow through the centres of hexes, or a ring if there is only one."""
    scale, colour = canvas.scale, ARROW_COLOURS[side]
    if len(centres) == 1:
        _disc(canvas, centres[0], 47, outline=SIDE_COLOURS[side], width=round(5 * scale))
        return
    start = short_of(centres[1], centres[0], 33) if kind == "attack" else centres[0]
    tip = short_of(centres[-2], centres[-1], 39 if kind == "attack" else 35)
    neck = short_of(centres[-2], tip, _HEAD)
    shaft = _rounded(_rounded([start, *centres[1:-1], neck]))
    strokes = [shaft]
    if kind == "retreat":
        marks = list(_every(shaft, _DASH_GAP))
        strokes = [marks[n : n + 3] for n in range(0, len(marks) - 1, 3)]
    for ink, width in (("#fff", _CASING), (colour, _WIDTH)):
        if kind == "flight":
            for at in _every(shaft, _BEAD_GAP):
                _disc(canvas, at, width / 2, fill=ink)
        else:
            for stroke in strokes:
                canvas.pen.line([*map(canvas.pixel, stroke)], ink, round(width * scale), "curve")
    for at in _every(shaft, _BEAD_GAP) if side == "b" else ():
        _disc(canvas, at, 1.2, fill="#fff")
    dx, dy = (tip[1] - neck[1]) * 0.7, (neck[0] - tip[0]) * 0.7
    head = (tip, (neck[0] + dx, neck[1] + dy), (neck[0] - dx, neck[1] - dy))
    canvas.pen.polygon([*map(canvas.pixel, head)], colour, "#fff")
    if kind != "attack":
        _disc(canvas, start, 7, fill=SIDE_COLOURS[side], outline="#fff")


def _disc(
    canvas: Canvas, at: Point, radius: float, *, fill: str | None = None, outline: str | None = None, width: int = 1
) -> None:
    canvas.pen.ellipse(Box(*canvas.pixel(at), *canvas.pixel(at)).grown(radius * canvas.scale), fill, outline, width)


def _rounded(points: Sequence[Point]) -> list[Point]:
    """Cut each corner of a line, which smooths it."""
    cuts = [between(one, another, share) for one, another in pairwise(points) for share in (0.25, 0.75)]
    return [points[0], *cuts[1:-1], points[-1]]


def _every(points: Sequence[Point], gap: float) -> Iterator[Point]:
    """Yield points at even gaps along a line."""
    ahead = 0.0
    for one, another in pairwise(points):
        length = math.dist(one, another)
        while ahead < length:
            yield between(one, another, ahead / length)
            ahead += gap
        ahead -= length
