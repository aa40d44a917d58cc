"""Draws a picture's key, which explains only what can be seen in that picture."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import NamedTuple

from PIL import Image

from games.kit.board import Style
from games.kit.scene import Piece, Scene, Trace
from games.kit.sides import SIDES, Side
from pbem.reports import styles
from pbem.reports.canvas import Canvas
from pbem.reports.counters import counter, marker, trace
from pbem.reports.geometry import Geometry
from pbem.reports.svg import INK, PAPER, Box, filled, placed, polygon, text_width
from pbem.reports.terrain import PLAIN_LAND, glyph

_TRACES = {"move": "Move", "attack": "Attack", "retreat": "Retreat", "flight": "Flight", "loss": "Loss"}
_ROW, _MARGIN, _SWATCH, _LETTERS = 34, 10, 42, 18
_MOST_MARKERS, _MOST_COLOURS = 12, 3


class Entry(NamedTuple):
    swatch: str
    """A drawing around the origin, within 40 by 34."""
    label: str


def swatch(geometry: Geometry, style: Style, ground: str) -> str:
    strokes = styles.ALONG_HEXSIDES.get(style.draw) or styles.THROUGH_CENTRES.get(style.draw)
    if strokes:
        return placed((0, 0), "".join(each.draw("M-24 5Q-8-10 2 0T24-5", style.colour) for each in strokes), 0.7)
    if style.draw == "bridge":
        return styles.bridge(style.colour)
    if style.draw == "exit":
        return placed((-18, 0), styles.way_out(style.colour), 0.55)
    if style.draw in styles.SIGNS:
        return placed((0, 0), glyph(style), 0.85)
    hexagon = polygon(geometry.corners)
    drawing = filled(
        hexagon, style.colour if style.draw in styles.GROUNDS else ground, 'stroke="#8a8676" stroke-width="3"'
    )
    if style.draw == "woods":
        drawing += filled(styles.canopy((0, 0), random.Random(0)), style.colour, 'fill-opacity=".44"')
    if style.draw == "tint":
        drawing += styles.tint(hexagon, style.colour)
    return placed((0, 0), drawing + (glyph(style) if style.draw in styles.GLYPHS else ""), 0.3)


def terrain_entries(geometry: Geometry, names: Iterable[str]) -> list[Entry]:
    """Return an entry for each terrain and feature of these hexes. A feature is drawn on a terrain that has it."""
    seen: dict[str, str] = {}
    for name in names:
        row = geometry.hexes[name]
        terrain = geometry.style(row.terrain)
        keys = (row.terrain, *row.features, *(feature for _, feature in geometry.crossings.get(name, ())))
        seen |= dict.fromkeys(keys, terrain.colour if terrain.draw in styles.GROUNDS else PLAIN_LAND)
    shown = {style: seen[key] for key, style in geometry.legend.items() if key in seen and style.draw != "none"}
    return [Entry(swatch(geometry, style, ground), style.label) for style, ground in shown.items()]


def side_entries(sides: Mapping[Side, str], pieces: Iterable[Piece]) -> Iterator[Entry]:
    """Yield an entry for each side that has counters among these, in the colours that they have."""
    shown = list(pieces)
    for side in SIDES:
        colours = Counter(piece.colour for piece in shown if piece.side == side).most_common(_MOST_COLOURS)
        blanks = [counter(Piece(name="", side=side, symbol="infantry", colour=colour)) for colour, _ in colours]
        fanned = [placed((7 * (n - (len(blanks) - 1) / 2), 0), blank, 0.42) for n, blank in enumerate(blanks)]
        if fanned:
            yield Entry("".join(reversed(fanned)), sides[side])


def event_entries(scene: Scene, traces: Iterable[Trace], names: Iterable[str]) -> Iterator[Entry]:
    inside = set(names)
    kinds = {each.kind: each.side for each in traces if inside.intersection(each.path)}
    for kind, side in kinds.items():
        points = {"loss": [(36, -22)], "attack": [(-55, 0), (52, 0)]}.get(kind, [(-28, 0), (68, 0)])
        yield Entry(placed((0, 0), trace(kind, side, points), 0.55), _TRACES[kind])
    markers = {(mark.kind, mark.meaning): mark for mark in scene.markers if mark.hex in inside}
    for mark in list(markers.values())[:_MOST_MARKERS]:
        yield Entry(placed((0, 0), marker(mark), 0.8), mark.meaning[:60])


def key_strip(entries: Iterable[Entry], credit: str, width: int) -> Image.Image:
    """Draw the entries in rows of a given width in pixels, above the map's credit."""
    places, x, y = [], float(_MARGIN), 24
    for entry in entries:
        length = _SWATCH + text_width(entry.label, _LETTERS) + 6
        if x + length > width and x > _MARGIN:
            x, y = _MARGIN, y + _ROW
        places.append((entry, x, y))
        x += length
    canvas = Canvas(Image.new("RGB", (width, y + (44 if credit else 24)), PAPER))
    canvas.line([(0, 0), (width, 0)], INK, 1)
    write = partial(canvas.write, face="Medium", from_left=True, most=width - _SWATCH - 2 * _MARGIN)
    for entry, x, row in places:
        canvas.stamp(entry.swatch, Box(-22, -18, 22, 18), (x + 18, row))
        write(entry.label, (x + _SWATCH, row + 6), _LETTERS)
    write(credit, (_MARGIN, y + 33), 12, "#6b6658")
    return canvas.image
