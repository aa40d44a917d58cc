"""Draws a view of a match as PNG for mail, and as SVG. Only the map without units is ever written to disk."""

import io
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from games.kit.board import Board
from games.kit.scene import Scene, Trace
from games.kit.sides import SIDES, Side, Viewer
from pbem.reports import counters, framing, key
from pbem.reports.counters import Sprite
from pbem.reports.geometry import Geometry, geometry_of
from pbem.reports.place_names import rank_of
from pbem.reports.svg import BOLD, FROM_LEFT, INK, PAPER, Box, document, filled, placed, rasterise, stroked, text
from pbem.reports.terrain import Region
from pbem.reports.tiles import base_image
from pbem.reports.underlay import Underlay, underlay_image

_LEGIBLE = ((80, 2_600_000), (60, 6_000_000))
"""The sizes at which counters can be read, as pixels to a hex, each with the most pixels that a picture may have."""
_OVERVIEW_SIZES, _OVERVIEW_PIXELS = (40, 20, 10), 2_600_000
_SMALL_SPRITE = 50_000
_TITLE = 36
_LEAST_WIDTH = 480


class Picture(NamedTuple):
    name: str
    caption: str
    png: bytes


def report_pictures(
    board: Board,
    scene: Scene,
    traces: Iterable[Trace],
    viewer: Viewer,
    cache_folder: Path,
    sides: Mapping[Side, str] | None = None,
    underlay: Underlay | None = None,
) -> list[Picture]:
    """Draw `map.png`, cropped to the action. If that is too large to read, draw an overview and each front."""
    renderer = _Renderer(geometry_of(board), scene, list(traces), _side_labels(viewer, sides), cache_folder, underlay)
    weights = framing.hex_weights(renderer.geometry, scene, renderer.traces, viewer)
    whole = framing.frame(renderer.geometry, weights)
    if _legible_size(whole):
        return [renderer.close_up("map.png", scene.when, whole)]
    fronts = framing.fronts(renderer.geometry, weights)
    return [
        renderer.overview(whole, fronts),
        *(
            renderer.close_up(f"front-{number}.png", f"Front {number}{_near(renderer.geometry, box)}", box)
            for number, box in enumerate(fronts, start=1)
        ),
    ]


def map_picture(
    board: Board,
    scene: Scene,
    viewer: Viewer,
    cache_folder: Path,
    around: str | None = None,
    sides: Mapping[Side, str] | None = None,
    underlay: Underlay | None = None,
) -> Picture:
    """Draw the whole map, as an overview if it is very large, or the part around one of its hexes."""
    geometry = geometry_of(board)
    renderer = _Renderer(geometry, scene, [], _side_labels(viewer, sides), cache_folder, underlay)
    if around is not None:
        box = framing.fitted(geometry, geometry.centres[around], 2000, 1500)
        return renderer.close_up("map.png", f"{scene.when}: around {board.label(around)}", box)
    if _legible_size(geometry.bounds):
        return renderer.close_up("map.png", scene.when, geometry.bounds)
    return renderer.overview(geometry.bounds, [])


def map_svg(board: Board, scene: Scene, traces: Iterable[Trace] = ()) -> str:
    """Draw the whole map with everything on it, as one SVG that can be printed at any size."""
    geometry = geometry_of(board)
    pieces = "".join(sprite.svg() for sprite in counters.sprites(geometry, scene, traces, geometry.bounds))
    return document(geometry.bounds, _whole_map(geometry), 0.8, above=pieces)


@lru_cache(maxsize=4)
def _whole_map(geometry: Geometry) -> str:
    return Region(geometry, geometry.bounds, 1).draw()


def _side_labels(viewer: Viewer, sides: Mapping[Side, str] | None) -> dict[Side, str]:
    if sides:
        return {side: f"{sides[side]} (you)" if side == viewer else sides[side] for side in SIDES}
    return {side: f"Side {side}" if viewer == "all" else "Yours" if side == viewer else "Enemy" for side in SIDES}


def _pixels(box: Box, size: int) -> Box:
    return Box(*(round(edge * size / 100) for edge in box))


def _area(box: Box, size: int) -> float:
    return box.area * (size / 100) ** 2


def _legible_size(box: Box) -> int | None:
    return next((size for size, most in _LEGIBLE if _area(box, size) <= most), None)


def _near(geometry: Geometry, box: Box) -> str:
    """Name a front after the largest place near its middle."""

    def rank(name: str) -> tuple[int, float]:
        return rank_of(geometry, name), math.dist(geometry.centres[name], box.middle)

    named = [name for name in geometry.hexes_in(box) if geometry.hexes[name].name]
    return f", near {geometry.hexes[min(named, key=rank)].name}" if named else ""


def _render(drawing: str, box: Box, scale: float) -> Image.Image:
    return rasterise(document(box, drawing, scale))


_cached_sprite = lru_cache(maxsize=1500)(_render)
_cached_strip = lru_cache(maxsize=24)(_render)


def _layers(sprites: Sequence[Sprite], box: Box, scale: float) -> Iterator[tuple[Image.Image, Box]]:
    """Yield an image and a place for each sprite. Long arrows come first, cut to the box; small sprites are cached."""
    groups: list[tuple[Box, str]] = []
    for sprite in (sprite for sprite in sprites if sprite.box.area > _SMALL_SPRITE):
        place, drawing = sprite.place.within(box.grown(10)), sprite.svg()
        for group in [each for each in groups if place.joined(each[0]).area < place.area + each[0].area]:
            groups.remove(group)
            place, drawing = place.joined(group[0]), group[1] + drawing
        groups.append((place, drawing))
    for place, drawing in groups:
        yield _render(drawing, place, scale), place
    for sprite in (sprite for sprite in sprites if sprite.box.area <= _SMALL_SPRITE):
        yield _cached_sprite(sprite.drawing, sprite.box, scale), sprite.place


@dataclass
class _Renderer:
    geometry: Geometry
    scene: Scene
    traces: Sequence[Trace]
    sides: Mapping[Side, str]
    folder: Path
    underlay: Underlay | None

    def close_up(self, name: str, caption: str, box: Box) -> Picture:
        size = _legible_size(box) or _LEGIBLE[-1][0]
        image = self._compose(box, size, counters.sprites(self.geometry, self.scene, self.traces, box))
        hexes = self.geometry.hexes_in(box)
        entries = [
            *key.side_entries(self.sides),
            *key.event_entries(self.scene, self.traces, hexes),
            *key.terrain_entries(self.geometry, () if self.underlay else hexes),
        ]
        return Picture(name, caption, self._with_title_and_key(image, caption, entries))

    def overview(self, box: Box, fronts: Sequence[Box]) -> Picture:
        size = next((size for size in _OVERVIEW_SIZES if _area(box, size) <= _OVERVIEW_PIXELS), _OVERVIEW_SIZES[-1])
        unit = 100 / size
        pip_box, enlarged = Box(-10, -10, 10, 10), max(1.0, size / 20) * unit
        sprites = [
            Sprite(
                placed((0, 0), counters.pip(sorted({piece.side for piece in pieces})), enlarged),
                Box(*(edge * enlarged for edge in pip_box)),
                self.geometry.centres[name],
            )
            for name, pieces in counters.stacks_of(self.geometry, self.scene).items()
        ]
        sprites += [_front_outline(number, front, unit) for number, front in enumerate(fronts, start=1)]
        caption = f"{self.scene.when}: overview"
        entries = list(key.side_entries(self.sides, overview=True))
        return Picture(
            "map.png", caption, self._with_title_and_key(self._compose(box, size, sprites), caption, entries)
        )

    def _compose(self, box: Box, size: int, sprites: Iterable[Sprite]) -> Image.Image:
        pixels, scale = _pixels(box, size), size / 100
        if self.underlay:
            image = underlay_image(self.underlay, pixels, size)
        else:
            image = base_image(self.geometry, pixels, size, self.folder)
        for layer, place in _layers([sprite for sprite in sprites if sprite.place.meets(box)], box, scale):
            image.paste(layer, (round(place.left * scale - pixels.left), round(place.top * scale - pixels.top)), layer)
        return image

    def _with_title_and_key(self, image: Image.Image, title: str, entries: Iterable[key.Entry]) -> bytes:
        """Put the picture between its title and its key, and return a PNG of 256 colours."""
        width = max(image.width, _LEAST_WIDTH)
        heading = filled(f"M0 0H{width}V{_TITLE}H0z", INK) + text(
            title, (14, 25), 19, PAPER, BOLD + FROM_LEFT, most=width - 28
        )
        strip = _cached_strip(*key.key_strip(entries, self.geometry.sheet.credit, width), 1)
        sheet = Image.new("RGB", (width, _TITLE + image.height + strip.height), PAPER)
        sheet.paste(_cached_strip(heading, Box(0, 0, width, _TITLE), 1))
        sheet.paste(image, ((width - image.width) // 2, _TITLE))
        sheet.paste(strip, (0, _TITLE + image.height))
        file = io.BytesIO()
        sheet.quantize(256, Image.Quantize.FASTOCTREE).save(file, "PNG", compress_level=3)
        return file.getvalue()


def _front_outline(number: int, front: Box, unit: float) -> Sprite:
    edge = f"M0 0H{front.width:.0f}V{front.height:.0f}H0z"
    tab = filled("M0 0H26V26H0z", INK) + text(str(number), (13, 20), 20, PAPER, BOLD)
    drawing = stroked(edge, INK, 2 * unit) + placed((0, 0), tab, unit)
    return Sprite(drawing, Box(0, 0, front.width, front.height).grown(2 * unit), (front.left, front.top))
