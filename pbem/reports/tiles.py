"""Cuts the map without units into square tiles, which are kept on disk. Nothing secret may be drawn here."""

import hashlib
import io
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
"""A tile's side in pixels."""


@cache
def _drawing_code() -> bytes:
    """Return the source that draws tiles, so that a release that changes it gets new tiles."""
    modules = ("geometry", "coasts", "place_names", "styles", "svg", "terrain", "tiles")
    return b"".join(Path(__file__).with_name(f"{module}.py").read_bytes() for module in modules)


@lru_cache(maxsize=32)
def edition(geometry: Geometry) -> str:
    """Return a name that changes whenever the tiles would."""
    return hashlib.sha256(geometry.digest.encode() + _drawing_code()).hexdigest()[:20]


def tile_box(size: int, column: int, row: int) -> Box:
    side = TILE * 100 / size
    return Box(column * side, row * side, (column + 1) * side, (row + 1) * side)


def tile_file(geometry: Geometry, size: int, column: int, row: int, folder: Path) -> Path:
    """Return the path of a tile's PNG file, drawing it first if it is not there yet."""
    path = folder / edition(geometry) / f"{size}_{column}_{row}.png"
    if not path.exists():
        effort.spend(effort.SLOW)
        box, scale = tile_box(size, column, row), size / 100
        image = rasterise(document(box, Region(geometry, box, scale).draw(), scale)).convert("RGB")
        path.parent.mkdir(parents=True, exist_ok=True)
        # Written beside its place and then moved, since another process may be reading it.
        with tempfile.NamedTemporaryFile(dir=path.parent, suffix=".part", delete=False) as part:
            image.save(part, "PNG", compress_level=3)
        os.replace(part.name, path)
    return path


@lru_cache(maxsize=96)
def _tile(geometry: Geometry, size: int, column: int, row: int, folder: Path) -> Image.Image:
    path = tile_file(geometry, size, column, row, folder)
    try:
        return Image.open(io.BytesIO(path.read_bytes())).convert("RGB")
    except OSError:
        path.unlink(missing_ok=True)
        return Image.open(io.BytesIO(tile_file(geometry, size, column, row, folder).read_bytes())).convert("RGB")


def base_image(geometry: Geometry, pixels: Box, size: int, folder: Path) -> Image.Image:
    """Assemble the part of the map inside a box of whole pixels from its tiles."""
    image = Image.new("RGB", (int(pixels.width), int(pixels.height)), PAPER)
    for column in range(math.floor(pixels.left / TILE), math.ceil(pixels.right / TILE)):
        for row in range(math.floor(pixels.top / TILE), math.ceil(pixels.bottom / TILE)):
            if tile_box(size, column, row).meets(geometry.bounds):
                corner = int(column * TILE - pixels.left), int(row * TILE - pixels.top)
                image.paste(_tile(geometry, size, column, row, folder), corner)
    return image
