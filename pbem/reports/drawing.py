"""Draws one picture for a phone, as a PNG with a title and a key. Only the map without units is written to disk."""

import io
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import msgspec
from PIL import Image

from games.kit.scene import Area, Scene, Trace
from games.kit.sides import SIDES, Side, Viewer
from pbem.reports import counters, framing, key, shading
from pbem.reports.geometry import Geometry
from pbem.reports.overview import Overview, pip_entries
from pbem.reports.svg import BOLD, FROM_LEFT, INK, PAPER, Box, document, filled, rasterise, text
from pbem.reports.tiles import base_image
from pbem.reports.underlay import Underlay, underlay_image

CLOSE_SIZE = 64
"""A close-up's pixels to a hex."""
WIDTH = round(framing.CLOSE_WIDTH * CLOSE_SIZE / 100)
TITLE = 36
_OVERVIEW_SIZES = (44, 36, 29, 23, 19, 15.5, 12.5, 10, 8, 6, 4.6, 3.5, 2.5)
"""There are few sizes, so that one report's tiles serve the next."""
_OVERVIEW_HEIGHTS = (320, 820)
_SMALL_SPRITE = 50_000
_COLOURS = 96


def _render(drawing: str, box: Box, scale: float) -> Image.Image:
    return rasterise(document(box, drawing, scale))


_cached_sprite = lru_cache(maxsize=1500)(_render)
_cached_strip = lru_cache(maxsize=24)(_render)


def forget() -> None:
    """Empty this process's cache of drawn counters and keys."""
    _cached_sprite.cache_clear()
    _cached_strip.cache_clear()


@dataclass
class Drawing:
    """Holds what one viewer's pictures show."""

    geometry: Geometry
    scene: Scene
    viewer: Viewer
    cache_folder: Path
    sides: Mapping[Side, str] | None = None
    underlay: Underlay | None = None
    traces: Sequence[Trace] = ()
    areas: Sequence[Area] = ()

    def close_up(self, title: str, box: Box, *, with_terrain_key: bool = True) -> bytes:
        geometry, scale, hexes = self.geometry, CLOSE_SIZE / 100, self.geometry.hexes_in(box)
        image, pixels = self._base(box, CLOSE_SIZE)
        sprites = counters.sprites(geometry, self.scene, self.traces, box, large=True)
        sprites = [sprite for sprite in sprites if sprite.place.meets(box)]
        under = shading.shade(geometry, self.areas, box, 6)
        under += "".join(sprite.svg() for sprite in sprites if sprite.box.area > _SMALL_SPRITE)
        if under := under + "".join(shading.figures(geometry, self.areas, hexes)):
            layer = _render(under, Box(*(edge / scale for edge in pixels)), scale)
            image.paste(layer, (0, 0), layer)
        for sprite in (sprite for sprite in sprites if sprite.box.area <= _SMALL_SPRITE):
            layer, place = _cached_sprite(sprite.drawing, sprite.box, scale), sprite.place
            image.paste(layer, (round(place.left * scale - pixels.left), round(place.top * scale - pixels.top)), layer)
        inside = set(hexes)
        entries = [
            *key.side_entries(self._side_labels(), (piece for piece in self.scene.pieces if piece.hex in inside)),
            *shading.area_entries(self.areas, hexes),
            *key.event_entries(self.scene, self.traces, hexes),
            *key.terrain_entries(geometry, hexes if with_terrain_key and not self.underlay else ()),
        ]
        return self._as_png(image, title, entries)

    def overview(self, title: str, box: Box, fronts: Sequence[Box] = ()) -> bytes:
        """Draw the box at the largest size that fits, with the frames of the close-ups."""
        low, high = _OVERVIEW_HEIGHTS
        fitting = (size for size in _OVERVIEW_SIZES if size / 100 <= min(WIDTH / box.width, high / box.height))
        size = next(fitting, _OVERVIEW_SIZES[-1])
        scale = size / 100
        box = framing.fitted(self.geometry, box.middle, WIDTH / scale, min(max(box.height, low / scale), high / scale))
        image, hexes = self._base(box, size)[0], self.geometry.hexes_in(box)
        overview = Overview(self.geometry, box, scale)
        layer = _render(overview.draw(self.scene, self.traces, self.areas, fronts, self.viewer), overview.frame, 1)
        image.paste(layer, (0, 0), layer)
        objectives = [mark for mark in self.scene.markers if mark.kind == "objective"]
        entries = [
            *pip_entries(self._side_labels()),
            *shading.area_entries(self.areas, hexes),
            *key.event_entries(msgspec.structs.replace(self.scene, markers=objectives), (), hexes),
        ]
        return self._as_png(image, title, entries)

    def _side_labels(self) -> dict[Side, str]:
        sides, viewer = self.sides, self.viewer
        if sides:
            return {side: f"{sides[side]} (you)" if side == viewer else sides[side] for side in SIDES}
        return {side: f"Side {side}" if viewer == "all" else "Yours" if side == viewer else "Enemy" for side in SIDES}

    def _base(self, box: Box, size: float) -> tuple[Image.Image, Box]:
        """Return the bare map inside the box, and the box in whole pixels."""
        left, top, width, height = (round(each * size / 100) for each in (box.left, box.top, box.width, box.height))
        pixels = Box(left, top, left + width, top + height)
        if self.underlay:
            return underlay_image(self.underlay, pixels, size), pixels
        return base_image(self.geometry, pixels, size, self.cache_folder), pixels

    def _as_png(self, image: Image.Image, title: str, entries: Iterable[key.Entry]) -> bytes:
        """Put the picture between its title and its key, and return a PNG with a small palette."""
        words = text(title, (10, 26), 22, PAPER, BOLD + FROM_LEFT, most=WIDTH - 20)
        strip = _cached_strip(*key.key_strip(entries, self.geometry.sheet.credit, WIDTH), 1)
        sheet = Image.new("RGB", (WIDTH, TITLE + image.height + strip.height), PAPER)
        sheet.paste(_cached_strip(filled(f"M0 0H{WIDTH}V{TITLE}H0z", INK) + words, Box(0, 0, WIDTH, TITLE), 1))
        sheet.paste(image, ((WIDTH - image.width) // 2, TITLE))
        sheet.paste(strip, (0, TITLE + image.height))
        file = io.BytesIO()
        sheet.quantize(_COLOURS, Image.Quantize.FASTOCTREE).save(file, "PNG", compress_level=6)
        return file.getvalue()
