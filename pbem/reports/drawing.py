"""Draws one picture for a phone, as a PNG with a title and a key. Only the map without units is written to disk."""

import io
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec
from PIL import Image

from games.kit.scene import Area, Scene, Trace
from games.kit.sides import SIDES, Side, Viewer
from pbem.reports import framing, key, shading
from pbem.reports.canvas import Canvas
from pbem.reports.close_up import CloseUp
from pbem.reports.geometry import Geometry
from pbem.reports.overview import Overview, pip_entries
from pbem.reports.svg import INK, PAPER, Box
from pbem.reports.tiles import base_image
from pbem.reports.underlay import Underlay, underlay_image

CLOSE_SIZE = 64
"""A close-up's pixels to a hex."""
WIDTH = round(framing.CLOSE_WIDTH * CLOSE_SIZE / 100)
TITLE = 36
_OVERVIEW_SIZES = (44, 36, 29, 23, 19, 15.5, 12.5, 10, 8, 6, 4.6, 3.5, 2.5)
"""There are few sizes, so that one report's tiles serve the next."""
_OVERVIEW_HEIGHTS = (320, 820)
_PALETTES, MOST_PNG_BYTES = (96, 32, 16, 8, 4), 150_000
"""The grain of a scanned map packs badly, so a picture that is too large is tried with fewer colours."""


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
        geometry, canvas, hexes = self.geometry, self._base(box, CLOSE_SIZE), self.geometry.hexes_in(box)
        shading.shade(canvas, geometry, self.areas, box, 4)
        shading.write_figures(canvas, geometry, self.areas, hexes)
        CloseUp(canvas, geometry, box, self.underlay).draw(self.scene, self.traces)
        inside = set(hexes)
        entries = [
            *key.side_entries(self._side_labels(), (piece for piece in self.scene.pieces if piece.hex in inside)),
            *shading.area_entries(self.areas, hexes),
            *key.event_entries(self.scene, self.traces, hexes),
            *key.terrain_entries(geometry, hexes if with_terrain_key and not self.underlay else ()),
        ]
        return self._as_png(canvas.image, title, entries)

    def overview(self, title: str, box: Box, fronts: Sequence[Box] = ()) -> bytes:
        """Draw the box at the largest size that fits, with the frames of the close-ups."""
        low, high = _OVERVIEW_HEIGHTS
        fitting = (size for size in _OVERVIEW_SIZES if size / 100 <= min(WIDTH / box.width, high / box.height))
        size = next(fitting, _OVERVIEW_SIZES[-1])
        scale = size / 100
        box = framing.fitted(self.geometry, box.middle, WIDTH / scale, min(max(box.height, low / scale), high / scale))
        canvas = self._base(box, size)
        overview = Overview(canvas, self.geometry, box)
        overview.draw(self.scene, self.traces, self.areas, fronts, self.viewer)
        if not self.underlay:
            overview.number_hexes()
        hexes = [name for name in self._marked() if box.holds(self.geometry.centres[name])]
        objectives = [mark for mark in self.scene.markers if mark.kind == "objective"]
        entries = [
            *pip_entries(self._side_labels()),
            *shading.area_entries(self.areas, hexes),
            *key.event_entries(msgspec.structs.replace(self.scene, markers=objectives), (), hexes),
        ]
        return self._as_png(canvas.image, title, entries)

    def _marked(self) -> set[str]:
        """Return the hexes that have a marker or lie in an area."""
        names = {mark.hex for mark in self.scene.markers}.union(*(area.hexes for area in self.areas))
        return names & self.geometry.centres.keys()

    def _side_labels(self) -> dict[Side, str]:
        sides, viewer = self.sides, self.viewer
        if sides:
            return {side: f"{sides[side]} (you)" if side == viewer else sides[side] for side in SIDES}
        return {side: f"Side {side}" if viewer == "all" else "Yours" if side == viewer else "Enemy" for side in SIDES}

    def _base(self, box: Box, size: float) -> Canvas:
        """Return the bare map inside the box, to paint on."""
        left, top, width, height = (round(each * size / 100) for each in (box.left, box.top, box.width, box.height))
        pixels = Box(left, top, left + width, top + height)
        if self.underlay:
            image = underlay_image(self.underlay, pixels, size).convert("RGB")
        else:
            image = base_image(self.geometry, pixels, size, self.cache_folder)
        return Canvas(image, (left, top), size / 100)

    def _as_png(self, image: Image.Image, title: str, entries: Iterable[key.Entry]) -> bytes:
        """Put the picture between its title and its key, and return a PNG with a small palette."""
        strip = key.key_strip(entries, "" if self.underlay else self.geometry.sheet.credit, WIDTH)
        sheet = Image.new("RGB", (WIDTH, TITLE + image.height + strip.height), PAPER)
        sheet.paste(INK, (0, 0, WIDTH, TITLE))
        Canvas(sheet).write(title, (10, 26), 22, PAPER, from_left=True, most=WIDTH - 20)
        sheet.paste(image, ((WIDTH - image.width) // 2, TITLE))
        sheet.paste(strip, (0, TITLE + image.height))
        for colours in _PALETTES:
            file = io.BytesIO()
            sheet.quantize(colours, Image.Quantize.FASTOCTREE).save(file, "PNG", compress_level=7)
            if file.tell() <= MOST_PNG_BYTES:
                break
        return file.getvalue()
