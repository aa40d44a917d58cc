"""Cuts the map without units into square tiles, which are kept on disk. Nothing secret may be drawn here."""

import hashlib
import math
import os
import tempfile
from functools import cache, lru_cache
from pathlib import Path

from PIL import Image

from games.kit.engine import effort
from pbem.reports.geometry import Geometry
from pbem.reports.svg import PAPER, Box, document, rasterise
from pbem.reports.terrain import Region

TILE = 512
"""The side of a tile of the web map, in pixels."""
_MAIL_TILE = 128
"""Mail has small tiles, so that little more than a picture's frame is drawn."""


@cache
def _drawing_code() -> bytes:
    """Return the source that draws tiles, so that a release that changes it gets new tiles."""
    modules = ("geometry", "coasts", "place_names", "styles", "svg", "terrain", "tiles")
    return b"".join(Path(__file__).with_name(f"{module}.py").read_bytes() for module in modules)


@lru_cache(maxsize=32)
def edition(geometry: Geometry) -> str:
    """Return a name that changes whenever the tiles would."""
    return hashlib.sha256(geometry.digest.encode() + _drawing_code()).hexdigest()[:20]


def tile_box(size: float, column: int, row: int, pixels: int = TILE) -> Box:
    side = pixels * 100 / size
    return Box(column * side, row * side, (column + 1) * side, (row + 1) * side)


def _draw(geometry: Geometry, box: Box, size: float, *, phone: bool = False) -> Image.Image:
    effort.spend(effort.SLOW)
    drawing = Region(geometry, box, size / 100, phone=phone).draw()
    if phone:  # smoothed edges would nearly double a mail's size; letters keep theirs
        drawing = f'<g shape-rendering="crispEdges">{drawing}</g>'
    return rasterise(document(box, drawing, size / 100)).convert("RGB")


def _store(image: Image.Image, path: Path) -> None:
    """Write the file beside its place and then move it, since another process may be reading it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=path.parent, suffix=".part", delete=False) as part:
        image.save(part, "PNG", compress_level=3)
    os.replace(part.name, path)


def tile_file(geometry: Geometry, size: int, column: int, row: int, folder: Path) -> Path:
    """Return the path of a PNG tile of the web map, drawing it first if it is not there yet."""
    path = folder / edition(geometry) / f"{size}_{column}_{row}.png"
    if not path.exists():
        _store(_draw(geometry, tile_box(size, column, row), size), path)
    return path


@lru_cache(maxsize=160)
def _decoded(path: Path, written: int) -> Image.Image:
    with Image.open(path) as tile:
        return tile.convert("RGB")


def base_image(geometry: Geometry, pixels: Box, size: float, folder: Path) -> Image.Image:
    """Assemble the part of a mail's map inside a box of whole pixels. Missing or spoilt tiles are drawn in one go."""
    image, side = Image.new("RGB", (int(pixels.width), int(pixels.height)), PAPER), _MAIL_TILE
    folder /= edition(geometry)
    missing: dict[tuple[int, int], Path] = {}
    for column in range(math.floor(pixels.left / side), math.ceil(pixels.right / side)):
        for row in range(math.floor(pixels.top / side), math.ceil(pixels.bottom / side)):
            path = folder / f"mail_{size:g}_{column}_{row}.png"
            try:
                tile = _decoded(path, path.stat().st_mtime_ns)
                image.paste(tile, (int(column * side - pixels.left), int(row * side - pixels.top)))
            except OSError:
                missing[column, row] = path
    if missing:
        left, top, right, bottom = map(int, Box.around(missing))
        box = tile_box(size, left, top, side).joined(tile_box(size, right, bottom, side))
        drawn = _draw(geometry, box, size, phone=True)
        for (column, row), path in missing.items():
            x, y = (column - left) * side, (row - top) * side
            part = drawn.crop((x, y, x + side, y + side))
            image.paste(part, (int(column * side - pixels.left), int(row * side - pixels.top)))
            _store(part, path)
    return image
