"""Reads an uploaded scan, which is a picture or a VASSAL module."""

import io
from collections.abc import Sequence
from functools import cache, partial
from typing import IO, NamedTuple

from games.kit.errors import Refused
from games.kit.grid import Grid
from games.kit.pack_io.archives import MEGABYTE, is_archive
from pbem.packs.fitting import Matrix
from pbem.packs.images import LARGEST_IMAGE, MapImage, opened, rewritten
from pbem.packs.joining import joined
from pbem.packs.vassal.boards import lay_out
from pbem.packs.vassal.counters import Counter, draw_counters
from pbem.packs.vassal.module import Module
from pbem.packs.vassal.pieces import slots

LARGEST_MODULE = 100 * MEGABYTE


class Upload(NamedTuple):
    image: MapImage
    matrix: Matrix | None = None
    counters: Sequence[Counter] = ()
    remarks: Sequence[str] = ()


def read_scan(upload: bytes | IO[bytes], grid: Grid, board: str = "") -> Upload:
    """Read a picture or a module. `board` names the one board of a module to take."""
    file = io.BytesIO(upload) if isinstance(upload, bytes) else upload
    is_module = is_archive(file.read(4))
    file.seek(0)
    if not is_module:
        return Upload(rewritten(file.read(LARGEST_IMAGE + 1)))
    module = Module(file)
    root = module.components()
    layout = lay_out(module, root, grid, board.strip(), cache(partial(_size_of, module)))
    counters, remarks = draw_counters(module, slots(root))
    del root  # the boards need its memory
    image, matrix = joined(layout.sheets, lambda entry: module.archive.read(entry, LARGEST_IMAGE))
    return Upload(image, matrix if layout.fitted else None, counters, [*layout.remarks, *remarks])


def _size_of(module: Module, entry: str) -> tuple[int, int] | None:
    """Read a picture's size from its header. Only a WebP must be read whole for that."""
    start = module.archive.read(entry, 4 * MEGABYTE, only_start=True)
    content = module.archive.read(entry, LARGEST_IMAGE) if start[8:12] == b"WEBP" else start
    try:
        return opened(content).size
    except Refused:
        return None
