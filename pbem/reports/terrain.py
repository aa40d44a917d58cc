"""Draws any part of a map, without units. Parts drawn apart fit together exactly."""

import math
import random
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import combinations

from games.kit.board import LabelRow, Style
from pbem.reports import styles
from pbem.reports.coasts import outlined_sea, sea_hexes
from pbem.reports.geometry import HEX, RADIUS, Geometry
from pbem.reports.place_names import place_names
from pbem.reports.svg import (
    BOLD,
    HALO,
    INK,
    ITALIC,
    PAPER,
    Box,
    Point,
    between,
    filled,
    mix,
    placed,
    stroked,
    text,
    xy,
)

PLAIN_LAND, PLAIN_SEA = "#ebe6c8", "#c3dcea"
FINE = 0.35
"""The smallest scale at which textures, hex numbers and the names of small places can be read."""
_FINE_ON_A_PHONE, _GRID_ON_A_PHONE = 0.5, 0.18
_NUMBER_PIXELS = 16
_VARIANTS = 7
_SIGN_SLOTS = ((-38, 4), (38, 4), (-30, -22), (30, -22))
_LABEL_SIZES = {"small": 22, "medium": 36, "large": 60}
_LABEL_COLOURS = {"sea": "#2f6690", "river": "#235e91", "region": "#5c5240", "range": "#6b4a26"}


@lru_cache(maxsize=2048)
def glyph(style: Style, variant: int = 0) -> str:
    return styles.GLYPHS[style.draw](style.colour, random.Random(f"{style.draw} {variant}"))


def _variant(name: str) -> int:
    return zlib.crc32(name.encode()) % _VARIANTS


class Region:
    """Draws the part of a map inside a box, with the detail that suits a scale.

    For a phone the ground is plain and the numbers are larger, and an overview is pale. Names, and an overview's
    numbers, are left to be written where the counters leave room.
    """

    def __init__(self, geometry: Geometry, box: Box, scale: float, *, phone: bool = False) -> None:
        self.geometry, self.box, self.scale, self.phone = geometry, box, scale, phone
        self.fine = scale >= (_FINE_ON_A_PHONE if phone else FINE)
        self.textured = self.fine and not phone
        self.names = geometry.hexes_in(box.grown(1.3 * HEX))
        self.rim = geometry.shape(name for name in self.names if len(geometry.grid.neighbours(name)) < 6)
        self.ground: dict[Style, list[str]] = defaultdict(list)
        self.features: dict[Style, list[str]] = defaultdict(list)
        for name in self.names:
            row = geometry.hexes[name]
            terrain = geometry.style(row.terrain)
            (self.ground if terrain.draw in styles.GROUNDS else self.features)[terrain].append(name)
            for feature in row.features:
                self.features[geometry.style(feature)].append(name)
        # The legend's order, so that two tiles lay the same things over each other in the same way.
        self.features = {style: self.features[style] for style in geometry.legend.values() if style in self.features}

    def draw(self) -> str:
        is_overview = self.phone and not self.fine
        gridded = self.fine or (is_overview and self.scale >= _GRID_ON_A_PHONE)
        shape = self.geometry.shape(self.names) if gridded else ""
        return "".join(
            (
                f'<rect {self.box.grown(2).attributes} fill="{PAPER}"/>',
                stroked(self.rim, "#4d473a", 7),
                self._land_and_sea(),
                *self._tints(),
                stroked(
                    shape,
                    "#3c4034",
                    1 / self.scale if self.phone else 1.1,
                    'stroke-opacity=".26" stroke-linejoin="bevel"',
                ),
                *self._along_hexsides(),
                self._glyphs(self.features, styles.PLACES),
                *self._exits(),
                *self._through_centres(),
                *(self._signs() if self.fine else ()),
                *map(self._label, self.geometry.labels),
                f'<rect {self.box.grown(2).attributes} fill="#fff" fill-opacity=".4"/>' if is_overview else "",
                *(() if not self.fine else self._large_numbers() if self.phone else self._numbers()),
                *(() if self.phone else self._names()),
            )
        )

    def _plain_colour(self, *, sea: bool) -> str:
        """Return the colour of plain sea or plain land, for the part of a coastal hex that is not its own terrain."""
        plain = ("water",) if sea else ("fill", "sand")
        used = _terrains(self.geometry)
        colours = (style.colour for key, style in self.geometry.legend.items() if style.draw in plain and key in used)
        return next(colours, PLAIN_SEA if sea else PLAIN_LAND)

    def _fills(self, shape: str, *, sea: bool) -> str:
        grounds = {style: names for style, names in self.ground.items() if (style.draw in styles.SEAS) == sea}
        fills = "".join(filled(self.geometry.shape(names), style.colour) for style, names in grounds.items())
        textures = self._glyphs(grounds, styles.TEXTURES) if self.textured else ""
        return filled(shape, self._plain_colour(sea=sea)) + fills + textures

    def _land(self, shape: str) -> str:
        woods = (self._woods(style, names) for style, names in self.features.items() if style.draw == "woods")
        return self._fills(shape, sea=False) + "".join(woods)

    def _woods(self, style: Style, names: list[str]) -> str:
        centres, wooded = self.geometry.centres, set(names)
        if not self.textured:
            return filled(self.geometry.shape(names), style.colour, 'fill-opacity=".45"')
        crowns = "".join(styles.canopy(centres[name], random.Random(name)) for name in names)
        for name in names:
            around = [each for each in self.geometry.grid.neighbours(name) if each in wooded and each > name]
            crowns += "".join(styles.disc(between(centres[name], centres[each]), 27) for each in around)
            for one, another in combinations(around, 2):
                if self.geometry.grid.distance(one, another) == 1:
                    crowns += styles.disc(between(centres[name], between(centres[one], centres[another]), 2 / 3), 24)
        return filled(crowns, style.colour, 'fill-opacity=".44"') + self._glyphs({style: names}, ("woods",))

    def _land_and_sea(self) -> str:
        """Draw the sea over the land, cut to the coast, with a pale shelf and a line where they meet."""
        geometry, near = self.geometry, self.box.grown(max(24, 2 / self.scale))
        shape = geometry.shape(geometry.hexes_in(self.box.grown(RADIUS)))
        wet, coast = outlined_sea(geometry, near) if geometry.outlines else sea_hexes(geometry, self.names)
        if not coast:
            return self._fills(shape, sea=True) if wet else self._land(shape)
        sea = self._fills(shape, sea=True)
        sea += "".join(stroked(coast, "#ffffff", width, 'stroke-opacity=".2"') for width in (34, 16))
        sea += stroked(coast, mix(self._plain_colour(sea=True), "#173f66", 0.6), 3.4 if self.fine else 1.6 / self.scale)
        mask = f'<mask id="sea" maskUnits="userSpaceOnUse" {near.attributes}>{wet}</mask>'
        clip = f'<clipPath id="map"><path d="{shape}"/></clipPath>' if self.rim else ""
        clipped = ' clip-path="url(#map)"' if clip else ""
        return f'{self._land(shape)}{mask}{clip}<g mask="url(#sea)"{clipped}>{sea}</g>'

    def _tints(self) -> Iterator[str]:
        for style, names in self.features.items():
            if style.draw in ("tint", "fill", "water", "deep-water"):
                yield styles.tint(self.geometry.shape(names), style.colour)
        if self.fine:
            yield self._glyphs(self.features, styles.TEXTURES.keys() - {"woods"})

    def _glyphs(self, hexes: dict[Style, list[str]], draws: Iterable[str]) -> str:
        seen = self.box.grown(RADIUS + 5)
        return "".join(
            placed(self.geometry.centres[name], glyph(style, _variant(name)))
            for style, names in hexes.items()
            if style.draw in draws
            for name in names
            if seen.holds(self.geometry.centres[name])
        )

    def _links(self, draws: Iterable[str]) -> Iterator[tuple[Style, list[tuple[str, str]]]]:
        """Yield each style with the pairs of hexes that it lies between, in the order of `draws`."""
        links: dict[Style, set[tuple[str, str]]] = defaultdict(set)
        for name in self.names:
            for neighbour, feature in self.geometry.crossings.get(name, ()):
                links[self.geometry.style(feature)].add((min(name, neighbour), max(name, neighbour)))
        for draw in draws:
            kinds = dict.fromkeys(self.geometry.legend.values())
            yield from ((style, sorted(links[style])) for style in kinds if style.draw == draw and style in links)

    def _strokes(self, strokes: Iterable[styles.Stroke], path: str, style: Style) -> str:
        boldness = 1 if self.fine else math.sqrt(FINE / self.scale)
        return "".join(stroke.draw(path, style.colour, boldness) for stroke in strokes)

    def _along_hexsides(self) -> Iterator[str]:
        for style, pairs in self._links(styles.ALONG_HEXSIDES):
            sides = [self.geometry.side(*pair) for pair in pairs]
            exact = "".join(f"M{xy(start)} {xy(end)}" for start, end in sides)
            path = smooth(sides) if style.draw in styles.WINDING else exact
            yield self._strokes(styles.ALONG_HEXSIDES[style.draw], path, style)

    def _through_centres(self) -> Iterator[str]:
        centres = self.geometry.centres
        for style, pairs in self._links(styles.THROUGH_CENTRES if self.fine else ("road", "highway")):
            lines = [(centres[one], centres[another]) for one, another in pairs]
            if style.draw == "access":
                path = "".join(f"M{xy(between(*line, 0.3))} {xy(between(*line, 0.7))}" for line in lines)
            else:
                path = smooth(lines)
            drawn = self._strokes(styles.THROUGH_CENTRES[style.draw], path, style)
            # A railway is set a little aside, or a road between the same hexes would hide it.
            yield placed((6, 8), drawn) if style.draw == "rail" else drawn
        for style, pairs in self._links(("bridge",) if self.fine else ()):
            for (x1, y1), (x2, y2) in ((centres[one], centres[another]) for one, another in pairs):
                turn = f"rotate({math.degrees(math.atan2(y2 - y1, x2 - x1)):.0f})"
                yield placed(between((x1, y1), (x2, y2)), f'<g transform="{turn}">{styles.bridge(style.colour)}</g>')

    def _exits(self) -> Iterator[str]:
        for style, names in self.features.items():
            for name in names if style.draw == "exit" else ():
                arrow = f'<g transform="rotate({self.geometry.outwards(name):.0f})">{styles.way_out(style.colour)}</g>'
                yield placed(self.geometry.centres[name], arrow)

    def _signs(self) -> Iterator[str]:
        """Draw signs at each hex's rim, where a counter leaves them in sight."""
        taken: Counter[str] = Counter()
        for style, names in self.features.items():
            for name in names if style.draw in styles.SIGNS else ():
                (x, y), (dx, dy) = self.geometry.centres[name], _SIGN_SLOTS[taken[name] % len(_SIGN_SLOTS)]
                taken[name] += 1
                yield placed((x + dx, y + dy), glyph(style), 0.85)

    def _numbers(self) -> Iterator[str]:
        for name in self.geometry.hexes_in(self.box.grown(50)):
            x, y = self.geometry.centres[name]
            yield text(name, (x, y - 36), 14, "#35342b", 'fill-opacity=".85"')

    def _large_numbers(self) -> Iterator[str]:
        size = _NUMBER_PIXELS / self.scale
        for name in self.geometry.hexes_in(self.box.grown(2 * size)):
            x, y = self.geometry.centres[name]
            yield text(name, (x, y - 28), size, "#35342b")

    def _names(self) -> Iterator[str]:
        near = self.box.grown(2 * HEX if self.fine else 100 / self.scale)
        for words, at, size, bold in place_names(self.geometry, 1 if self.fine else self.scale):
            if near.holds(at):
                yield placed(at, text(words, (0, 0), 17, INK, (BOLD if bold else "") + HALO), round(size / 17, 2))

    def _label(self, label: LabelRow) -> str:
        size = max(_LABEL_SIZES[label.size], 0 if self.fine else _LABEL_SIZES[label.size] * 0.3 / self.scale)
        (x, y), bounds = self.geometry.centres[label.hex], self.geometry.bounds
        half = size * len(label.text) * 0.38 * abs(math.cos(math.radians(label.angle)))
        centre = min(max(x, bounds.left + half), bounds.right - half), y
        if not self.box.grown(size * len(label.text)).holds(centre) or size * self.scale < 8:
            return ""
        words = label.text if label.kind == "river" else label.text.upper()
        spacing = size * (0.06 if label.kind == "river" else 0.28)
        more = f'{"" if label.kind == "region" else ITALIC}letter-spacing="{spacing:.1f}" fill-opacity=".75" '
        drawn = text(words, (0, size / 3), size, _LABEL_COLOURS[label.kind], f'{more}transform="rotate({label.angle})"')
        return placed(centre, drawn)


@lru_cache(maxsize=8)
def _terrains(geometry: Geometry) -> frozenset[str]:
    return frozenset(row.terrain for row in geometry.hexes.values())


def smooth(lines: Iterable[tuple[Point, Point]]) -> str:
    """Return a path through the middle of each line, which bends at each joint instead of turning a corner."""
    middles: dict[Point, list[Point]] = defaultdict(list)
    for line in lines:
        for joint in line:
            middles[joint].append(between(*line))
    return "".join(_bend(joint, ends) for joint, ends in middles.items())


def _bend(joint: Point, ends: list[Point]) -> str:
    """Draw the straightest way through a joint as one curve, and branch the other ways from its middle."""
    if len(ends) == 1:
        return f"M{xy(ends[0])} {xy(joint)}"
    start, end = max(combinations(sorted(ends), 2), key=lambda pair: round(math.dist(*pair)))
    fork = between(joint, between(start, end))
    branches = (f"M{xy(other)}Q{xy(between(other, joint))} {xy(fork)}" for other in ends if other not in (start, end))
    return f"M{xy(start)}Q{xy(joint)} {xy(end)}{''.join(branches)}"
