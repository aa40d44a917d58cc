"""Draws what lies on the map: counters, stacks, markers, and the arrows of what has happened.

Side a's counters have cut corners and a dark name band, and its arrows are solid. Side b's have round corners and a
white band, and its arrows are beaded. So the sides can be told apart without colour.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from games.kit.scene import Marker, Piece, Scene, Trace
from games.kit.sides import SIDES, Side
from games.kit.units import stacks_by_hex
from pbem.reports.geometry import Geometry
from pbem.reports.styles import disc
from pbem.reports.svg import (
    BOLD,
    INK,
    ROUND,
    Box,
    Point,
    between,
    filled,
    is_dark,
    mix,
    placed,
    polygon,
    safe_colour,
    stroked,
    text,
    text_width,
    xy,
)
from pbem.reports.symbols import symbol
from pbem.reports.underlay import Face, Underlay, face_of

SIDE_COLOURS: dict[Side, str] = {"a": "#b8352b", "b": "#2c5f9e"}
ARROW_COLOURS: dict[Side, str] = {"a": "#8c1016", "b": "#10286b"}
"""Darker than any road or river."""
_OUTLINES: dict[Side, str] = {
    "a": "M-26-32H26L32-26V26L26 32H-26L-32 26V-26z",
    "b": "M-25-32H25q7 0 7 7V25q0 7-7 7H-25q-7 0-7-7V-25q0-7 7-7z",
}
_BANDS: dict[Side, str] = {"a": "M-26-32H26L32-26V-17H-32V-26z", "b": "M-25-32H25q7 0 7 7V-17H-32V-25q0-7 7-7z"}
_EDGE = f'stroke="{INK}" stroke-width="1.3"'
_MARKER_COLOURS = {"objective": "#f2c230", "hazard": "#f08a3c", "works": "#d9d4c5", "note": "#ffffff"}
_BESIDE_COUNTERS = ((-39, -12), (38, -27), (-36, 20), (0, 36))
_IN_THE_OPEN = ((0, 0), (28, -12), (-26, -16), (22, 18))
_MOST_SHOWN = 3
_HATCHING = stroked("M-32-5L-22-15M-32 3L-20-9M-32 11L-20-1", INK, 1.6, 'stroke-opacity=".6"')


class Sprite(NamedTuple):
    """Holds a drawing around the origin, its bounding box, and the point of the map where it goes."""

    drawing: str
    box: Box
    at: Point

    @property
    def place(self) -> Box:
        return self.box.moved(self.at)

    def svg(self) -> str:
        return placed(self.at, self.drawing)


def face_colour(piece: Piece) -> str:
    colour = safe_colour(piece.colour, SIDE_COLOURS[piece.side])
    return mix(colour, "#ffffff", 0.5) if piece.spent else colour


def counter(piece: Piece, underlay: Underlay | None = None) -> str:
    """Draw one counter, 64 square. A spent one is paler, and hatched at its left edge."""
    if face := face_of(piece, underlay):
        return _printed_counter(piece, face)
    colour = face_colour(piece)
    ink = "#ffffff" if is_dark(colour) else INK
    band, name = (mix(colour, "#140c0a", 0.72), "#ffffff") if piece.side == "a" else ("#fdfcf7", INK)
    middle = 1 if piece.values else 8
    parts = (
        filled(_OUTLINES[piece.side], colour),
        filled(_BANDS[piece.side], band),
        _HATCHING if piece.spent else "",
        stroked(_OUTLINES[piece.side], INK, 2),
        text(piece.name, (0, -20), 14, name, BOLD, most=57),
        text(piece.size, (0, middle - 11), 8, ink, BOLD + 'letter-spacing="1"'),
        placed((0, middle), symbol(piece.symbol, ink, mix(colour, "#ffffff", 0.82))),
        text(piece.values, (0, 29), 18.5, ink, BOLD, most=55),
        placed((29, -5), _tag(piece.badge, "#ffe066", INK)) if piece.badge else "",
    )
    return "".join(parts)


def _printed_counter(piece: Piece, face: Face) -> str:
    """Draw a counter from its picture, in a rim of its side's shape and colour. Only a browser can show this."""
    url, outline = face.underlay.counter_url(face.key), _OUTLINES[piece.side]
    parts = (
        filled(outline, "#fff") + stroked(outline, SIDE_COLOURS[piece.side], 5),
        f'<image href="{url}" x="-30" y="-30" width="60" height="60" opacity="{0.55 if face.is_pale else 1}"/>',
        _HATCHING if piece.spent else "",
        filled("M-30 12H30V30H-30z", "#fff") + text(piece.values, (0, 28), 18.5, INK, BOLD, most=55)
        if face.needs_values
        else "",
        placed((29, -5), _tag(piece.badge, "#ffe066", INK)) if piece.badge else "",
    )
    return "".join(parts)


def _tag(words: str, colour: str, ink: str) -> str:
    half = min(max(text_width(words, 13) / 2 - 4, 0), 10)
    pill = f"M{-half:.1f}-8H{half:.1f}a8 8 0 0 1 0 16H{-half:.1f}a8 8 0 0 1 0-16z"
    return filled(pill, colour, _EDGE) + text(words, (0, 5), 13, ink, BOLD, most=28)


def _pile(pieces: Sequence[Piece], underlay: Underlay | None) -> str:
    """Draw one side's counters in a hex: the top one, the edges of those below, and how many there are."""
    shown = pieces[:_MOST_SHOWN]
    places = [
        (3.5 * depth - 1.75 * (len(shown) - 1), 3.0 * depth - 1.0 * (len(shown) - 1)) for depth in range(len(shown))
    ]
    outline, (x, y) = _OUTLINES[pieces[0].side], places[-1]
    parts = [placed(places[0], stroked(outline, "#fff", 8, 'stroke-opacity=".75"'))]
    parts += [placed((x + 2.5, y + 3), filled(outline, "#000", 'fill-opacity=".5"'))]
    for piece, place in reversed(list(zip(shown, places, strict=True))[1:]):
        parts.append(placed(place, filled(outline, face_colour(piece), _EDGE)))
    parts.append(placed(places[0], counter(pieces[0], underlay)))
    if len(pieces) > 1:
        parts.append(placed((35, 26), _tag(str(len(pieces)), INK, "#ffffff")))
    return "".join(parts)


def stack(pieces: Sequence[Piece], underlay: Underlay | None = None) -> str:
    """Draw all the counters in one hex. Where both sides are there, each has its own, smaller pile."""
    piles = [pile for side in SIDES if (pile := [piece for piece in pieces if piece.side == side])]
    if len(piles) == 1:
        return _pile(piles[0], underlay)
    return placed((-23, -10), _pile(piles[0], underlay), 0.74) + placed((22, 12), _pile(piles[1], underlay), 0.74)


def pip(sides: Iterable[Side]) -> str:
    """Draw a stack for an overview: a diamond for side a, and a disc for side b."""
    shapes = {"a": "M0-7.5L7.5 0 0 7.5-7.5 0z", "b": disc((0, 0), 5.5)}
    return "".join(filled(shapes[side], SIDE_COLOURS[side], 'stroke="#fff" stroke-width="1.3"') for side in sides)


def stacks_of(geometry: Geometry, scene: Scene) -> dict[str, list[Piece]]:
    return stacks_by_hex(piece for piece in scene.pieces if piece.hex in geometry.centres)


def stack_sprites(geometry: Geometry, scene: Scene, within: Box) -> Iterator[Sprite]:
    for name, pieces in sorted(stacks_of(geometry, scene).items()):
        if within.holds(geometry.centres[name]):
            yield Sprite(stack(pieces), Box(-55, -45, 60, 45), geometry.centres[name])


def marker(mark: Marker) -> str:
    """Draw a marker in the shape of its kind. Its owner shows as a coloured rim, broken for side b."""
    shapes = {
        "objective": polygon(_star(8, 16, 12.5)),
        "hazard": "M0-16L17 0 0 16-17 0z",
        "works": "M-15-10H15V10H-15z",
        "note": "M-7-10H7a10 10 0 0 1 0 20H-7a10 10 0 0 1 0-20z",
    }
    shape = shapes[mark.kind]
    broken = 'stroke-dasharray="5 2.5"' if mark.side == "b" else ""
    rim = stroked(shape, SIDE_COLOURS[mark.side], 6, broken) if mark.side else ""
    label = text(mark.label, (0, 5), 14, INK, BOLD, most=24)
    return rim + filled(shape, _MARKER_COLOURS[mark.kind], _EDGE) + label


def _star(points: int, outer: float, inner: float) -> Iterator[Point]:
    for n in range(2 * points):
        radius, angle = inner if n % 2 else outer, math.pi * n / points
        yield radius * math.sin(angle), -radius * math.cos(angle)


def marker_sprites(geometry: Geometry, scene: Scene) -> Iterator[Sprite]:
    taken: Counter[str] = Counter()
    occupied = {piece.hex for piece in scene.pieces}
    for mark in scene.markers:
        if mark.hex not in geometry.centres:
            continue
        x, y = geometry.centres[mark.hex]
        if mark.across in geometry.centres:
            at = between((x, y), geometry.centres[mark.across])
        else:
            slots = _BESIDE_COUNTERS if mark.hex in occupied else _IN_THE_OPEN
            dx, dy = slots[taken[mark.hex] % len(slots)]
            at, taken[mark.hex] = (x + dx, y + dy), taken[mark.hex] + 1
        yield Sprite(marker(mark), Box(-30, -30, 30, 30), at)


def cross(side: Side) -> str:
    """Draw the sign of a loss."""
    path = "M-9-9L9 9M-9 9L9-9"
    return stroked(path, "#fff", 10, ROUND) + stroked(path, mix(SIDE_COLOURS[side], "#000000", 0.3), 5.5, ROUND)


def trace(kind: str, side: Side, points: Sequence[Point]) -> str:
    """Draw an arrow along the points, or a sign if there is only one."""
    colour = SIDE_COLOURS[side]
    if kind == "loss":
        return placed((points[-1][0] - 36, points[-1][1] + 22), cross(side))
    if len(points) == 1:
        return stroked(disc(points[0], 47), colour, 5, 'stroke-dasharray="12 7"' if kind != "attack" else "")
    if kind == "attack":
        burst = filled(polygon(_star(9, 12, 6)), "#ffd23e", f'stroke="{colour}" stroke-width="2"')
        tip = short_of(points[-2], points[-1], 39)
        return placed(tip, burst) + _arrow([short_of(points[1], points[0], 33), *points[1:-1], tip], side, 7, "")
    dashes = {
        "retreat": 'stroke-dasharray="14 8" stroke-dashoffset="7"',
        "flight": ROUND + 'stroke-dasharray=".1 11"',
    }.get(kind, ROUND)
    start = filled(disc(points[0], 7), colour, 'stroke="#fff" stroke-width="2"')
    return _arrow([*points[:-1], short_of(points[-2], points[-1], 35)], side, 7.5, dashes) + start


def short_of(start: Point, end: Point, gap: float) -> Point:
    return between(end, start, gap / math.dist(start, end))


def _arrow(points: Sequence[Point], side: Side, width: float, dashes: str) -> str:
    tip, length = points[-1], 13 + width
    neck = short_of(points[-2], tip, length)
    dx, dy = (tip[1] - neck[1]) * 0.6, (neck[0] - tip[0]) * 0.6
    head = polygon((tip, (neck[0] + dx, neck[1] + dy), (neck[0] - dx, neck[1] - dy)))
    bends = "".join(
        f"L{xy(short_of(before, joint, 45))}Q{xy(joint)} {xy(short_of(after, joint, 45))}"
        for before, joint, after in zip(points, points[1:], points[2:], strict=False)
    )
    path, colour = f"M{xy(points[0])}{bends}L{xy(neck)}", ARROW_COLOURS[side]
    return (
        stroked(path, "#fff", width + 4.5, dashes + ' stroke-opacity=".9"')
        + filled(head, colour, 'stroke="#fff" stroke-width="3" paint-order="stroke"')
        + stroked(path, colour, width, dashes)
        + (stroked(path, "#fff", width / 2.2, ROUND + 'stroke-dasharray=".1 11"') if side == "b" else "")
    )


def drawn_paths(geometry: Geometry, traces: Iterable[Trace]) -> Iterator[tuple[str, Side, list[str]]]:
    """Yield each different trace's kind, side and hexes, without those that are off the map or repeat the last."""
    for kind, side, path in dict.fromkeys((each.kind, each.side, tuple(each.path)) for each in traces):
        names = [name for name in path if name in geometry.centres]
        if names := [name for before, name in pairwise(["", *names]) if name != before]:
            yield kind, side, names


def trace_sprites(geometry: Geometry, traces: Iterable[Trace]) -> tuple[list[Sprite], list[Sprite]]:
    """Return the traces that go under the counters, and the attacks and losses, which go over them."""
    under: list[Sprite] = []
    over: list[Sprite] = []
    for kind, side, names in drawn_paths(geometry, traces):
        x, y = geometry.centres[names[0]]
        points = [(round(geometry.centres[name][0] - x), round(geometry.centres[name][1] - y)) for name in names]
        sprite = Sprite(trace(kind, side, points), Box.around(points).grown(55), (x, y))
        (over if kind in ("attack", "loss") else under).append(sprite)
    return under, over


def bursts(geometry: Geometry, traces: Iterable[Trace]) -> Iterator[Sprite]:
    """Yield a burst on the hexside of each attack, for counters that hide its arrow."""
    for each in traces:
        points = [geometry.centres[name] for name in dict.fromkeys(each.path) if name in geometry.centres]
        if each.kind == "attack" and points[1:]:
            burst = filled(polygon(_star(9, 15, 8)), "#ffd23e", f'stroke="{SIDE_COLOURS[each.side]}" stroke-width="3"')
            yield Sprite(burst, Box(-20, -20, 20, 20), short_of(points[-2], points[-1], 50))


def sprites(geometry: Geometry, scene: Scene, traces: Iterable[Trace], within: Box) -> list[Sprite]:
    """Return all that lies on a part of the map, from the bottom up."""
    under, over = trace_sprites(geometry, traces)
    return [*under, *stack_sprites(geometry, scene, within.grown(60)), *marker_sprites(geometry, scene), *over]
