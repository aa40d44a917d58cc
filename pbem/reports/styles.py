"""Draws each `draw` key of a map's legend. A hex is 100 across, and its glyphs are centred on the origin."""

import math
import random
import zlib
from collections.abc import Callable
from typing import NamedTuple

from pbem.reports.svg import INK, ROUND, Point, filled, mix, placed, polygon, stroked, xy

Glyph = Callable[[str, random.Random], str]
"""Draws one hex's worth in a colour. Random numbers vary it, so that neighbouring hexes differ."""

SEAS = ("water", "deep-water", "ice")
GROUNDS = (*SEAS, "fill", "hills", "mountains", "marsh", "sand")
AEROPLANE = "M0-11l1.6 3v5l9 5v2.4l-9-2.4v5l3 2.5v1.5l-4.6-1-4.6 1v-1.5l3-2.5v-5l-9 2.4v-2.4l9-5v-5z"


def _scatter(rng: random.Random, count: int, radius: float = 38) -> list[Point]:
    """Spread points evenly over the hex, as a sunflower's seeds are, and return them from back to front."""
    turn = rng.uniform(0, math.tau)
    spiral = ((radius * math.sqrt((n + 0.5) / count), turn + n * 2.39996) for n in range(count))
    return sorted(((r * math.cos(angle), r * math.sin(angle)) for r, angle in spiral), key=lambda point: point[1])


def _hills(colour: str, rng: random.Random) -> str:
    path = "".join(f"M{xy((x - 13, y + 5))}q7-11 13-10t13 10" for x, y in _scatter(rng, 4, 36))
    return stroked(path, mix(colour, "#5a4420", 0.4), 1.6, ROUND)


def _mountains(colour: str, rng: random.Random) -> str:
    light, dark = mix(colour, "#ffffff", 0.3), mix(colour, "#3d2c18", 0.38)
    peak = filled("M-17 11L-1-13 17 11z", light) + filled("M-1-13L17 11H4L5 3 0-3z", dark)
    peak += stroked("M-17 11L-1-13 17 11", dark, 1.3, ROUND)
    return "".join(placed(point, peak, round(rng.uniform(0.8, 1.1), 2)) for point in _scatter(rng, 4, 33))


def _marsh(colour: str, rng: random.Random) -> str:
    path = "".join(f"M{xy((x - 9, y + 3))}h18m-14 4h10m-5-4v-9m-3 9l-3-7m9 7l3-7" for x, y in _scatter(rng, 6))
    return stroked(path, mix(colour, "#1f5c6b", 0.55), 1.2, ROUND)


def _sand(colour: str, rng: random.Random) -> str:
    path = "".join(f"M{xy(point)}h.1" for point in _scatter(rng, 20, 46))
    return stroked(path, mix(colour, "#7a5a1e", 0.4), 2.2, ROUND)


def _ice(colour: str, rng: random.Random) -> str:
    floes = "".join(_blob(rng, centre, 11, 5) for centre in _scatter(rng, 5))
    return filled(floes, "#ffffff", f'fill-opacity=".7" stroke="{mix(colour, "#4a7fa0", 0.4)}"')


def _blob(rng: random.Random, centre: Point, radius: float, corners: int) -> str:
    turn = rng.uniform(0, math.tau)
    spokes = ((radius * rng.uniform(0.7, 1.15), turn + math.tau * n / corners) for n in range(corners))
    return polygon((centre[0] + r * math.cos(angle), centre[1] + r * math.sin(angle)) for r, angle in spokes)


def disc(centre: Point, radius: float) -> str:
    r = f"{radius:.1f}"
    return f"M{xy((centre[0] - radius, centre[1]))}a{r} {r} 0 1 1 {2 * float(r):g} 0a{r} {r} 0 1 1-{2 * float(r):g} 0z"


def canopy(centre: Point, rng: random.Random) -> str:
    """Outline one hex of woods as a ring of treetops, which merges with its neighbours'."""
    turn = rng.uniform(0, math.tau)
    angles = (turn + math.tau * n / 11 for n in range(11))
    ring = ((centre[0] + 36 * math.cos(angle), centre[1] + 36 * math.sin(angle)) for angle in angles)
    return disc(centre, 38) + "".join(disc(point, rng.uniform(10, 15)) for point in ring)


def _trees(colour: str, rng: random.Random) -> str:
    path = "".join(f"M{xy((x - 6, y + 3))}a4 4 0 0 1 2-6a4.5 4.5 0 0 1 8 0a4 4 0 0 1 2 6" for x, y in _scatter(rng, 8))
    return stroked(path, mix(colour, "#1d3d17", 0.45), 1.3, ROUND + 'stroke-opacity=".55"')


def _houses(count: int, radius: float, ground: float) -> Glyph:
    def draw(colour: str, rng: random.Random) -> str:
        lots = sorted(
            ((x * 11.0 - 5, y * 11.0 - 5) for x in range(-4, 5) for y in range(-4, 5)),
            key=lambda lot: math.hypot(lot[0] + 4, lot[1] + 4) + rng.uniform(0, radius / 2),
        )
        blocks = "".join(f"M{xy(lot)}h{rng.randint(6, 9)}v{rng.randint(6, 9)}H{lot[0]:g}z" for lot in lots[:count])
        under = mix(colour, "#f6eee0", 0.7)
        area = filled(_blob(rng, (0, 0), ground, 10), under, f'stroke="{under}" stroke-width="12"') if ground else ""
        houses = filled(blocks, colour, 'stroke="#f6eee0" stroke-width="1.5" paint-order="stroke"')
        return f'{area}<g transform="rotate({rng.randint(-35, 35)})">{houses}</g>'

    return draw


def _sign(face: str) -> Glyph:
    """Return a glyph that draws a white emblem on a coloured disc."""
    return lambda colour, rng: filled(disc((0, 0), 14), colour, 'stroke="#fff" stroke-width="1.5"') + face


def _beach(colour: str, rng: random.Random) -> str:
    return filled(disc((0, 0), 36), colour, 'fill-opacity=".55"') + placed((0, 0), _sand(colour, rng), 0.72)


TEXTURES: dict[str, Glyph] = {
    "hills": _hills,
    "mountains": _mountains,
    "marsh": _marsh,
    "sand": _sand,
    "ice": _ice,
    "woods": _trees,
    "beach": _beach,
}
PLACES: dict[str, Glyph] = {"village": _houses(3, 14, 0), "town": _houses(9, 22, 19), "city": _houses(34, 30, 40)}
SIGNS: dict[str, Glyph] = {
    "airfield": _sign(f'<path d="{AEROPLANE}" fill="#fff" transform="rotate(45)"/>'),
    "port": _sign(stroked("M0-5V9M-5-2H5M-8 3Q-6 9 0 9T8 3" + disc((0, -7), 2), "#fff", 2, ROUND)),
    "base": _sign(filled("M0-10L2.4-3.2H9.5L3.8 1.2 5.9 8 0 4-5.9 8-3.8 1.2-9.5-3.2H-2.4z", "#fff")),
    "oil": _sign(stroked("M-6 9L0-10 6 9M-8 9H8M-4 3H4M-2.5-3H2.5", "#fff", 1.8, ROUND)),
}
GLYPHS = TEXTURES | PLACES | SIGNS


class Stroke(NamedTuple):
    """Describes one stroke of a line. Its colour is the legend's, mixed with a share of `towards`."""

    width: float
    towards: str = INK
    share: float = 0
    more: str = ROUND

    def draw(self, path: str, colour: str, boldness: float = 1) -> str:
        return stroked(path, mix(colour, self.towards, self.share), self.width * boldness, self.more)


ALONG_HEXSIDES: dict[str, tuple[Stroke, ...]] = {
    "stream": (Stroke(3.6),),
    "river": (Stroke(10, "#173f66", 0.3), Stroke(7, "#ffffff", 0.25)),
    "ridge": (Stroke(15, more='stroke-dasharray="2 4.4"'), Stroke(4.5)),
    "blocked": (Stroke(11, "#ffffff", 0.9), Stroke(7)),
    "border": (Stroke(13, more='stroke-opacity=".25"'), Stroke(3.2, more='stroke-dasharray="14 5 3 5"')),
    "line": (Stroke(3.5, more=ROUND + 'stroke-opacity=".85"'),),
}
WINDING = ("stream", "river", "ridge")
"""These round their corners. The others follow the hexsides exactly."""
THROUGH_CENTRES: dict[str, tuple[Stroke, ...]] = {
    "access": (
        Stroke(6, "#fffaf0", 0.9, ROUND + 'stroke-opacity=".6"'),
        Stroke(3, INK, 0.2, 'stroke-dasharray="6 3.5"'),
    ),
    "trail": (Stroke(2.4, more='stroke-dasharray="8 5"'),),
    "rail": (Stroke(1.8), Stroke(7, more='stroke-dasharray="1.4 11" stroke-dashoffset="7"')),
    "road": (Stroke(6, "#fffaf0", 0.9), Stroke(3.2)),
    "highway": (Stroke(8.5, INK, 0.45), Stroke(6), Stroke(1.3, "#fff3c4", 0.9)),
}


def bridge(colour: str) -> str:
    """Draw two parapets, for a crossing that runs along the x axis."""
    return stroked("M-14-11l4 4h20l4-4M-14 11l4-4h20l4 4", colour, 2.4, ROUND)


def way_out(colour: str) -> str:
    """Draw a road that leaves the map along the x axis."""
    edge = 'stroke="#fffaf0" stroke-width="3" paint-order="stroke"'
    return filled("M0-2.4H46V-9L66 0 46 9V2.4H0z", colour, edge)


def tint(shape: str, colour: str) -> str:
    """Shade a shape with a pale colour and fine hatching, whose slant follows from the colour."""
    name, slant = f"tint-{colour[1:]}", (45, -45, 90, 0)[zlib.crc32(colour.encode()) % 4]
    return (
        f'<pattern id="{name}" width="12.5" height="12.5" patternUnits="userSpaceOnUse" '
        f'patternTransform="rotate({slant})">'
        f"{stroked('M6 0V12.5', colour, 2)}</pattern>"
        + filled(shape, colour, 'fill-opacity=".14"')
        + filled(shape, f"url(#{name})", 'fill-opacity=".5"')
    )
