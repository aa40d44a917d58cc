"""Makes a scan, or the board of a VASSAL module, into one JPEG of our own writing."""

import html
import io
import math
import re
from typing import IO, NamedTuple

from PIL import Image

from games.kit.errors import Refused
from games.kit.pack_io.archives import MEGABYTE, Archive, is_archive
from games.kit.pack_io.faults import quoted

LARGEST_MODULE, LARGEST_IMAGE = 100 * MEGABYTE, 50 * MEGABYTE
MOST_PIXELS, KEPT_PIXELS, SHORTEST_SIDE, LONGEST_SIDE = 80_000_000, 24_000_000, 200, 30_000
_FORMATS = ("JPEG", "PNG", "GIF", "WEBP", "BMP")
_UNREADABLE = (OSError, ValueError, SyntaxError, EOFError)
_BOARD = re.compile(rb"<VASSAL\.build\.module\.map\.boardPicker\.Board\s([^<>]{0,2000})>")
_MOST_BOARDS, _LARGEST_BUILD_FILE = 100, 30 * MEGABYTE


class MapImage(NamedTuple):
    jpeg: bytes
    width: int
    height: int
    remark: str = ""


def map_image(upload: bytes | IO[bytes], board: str = "") -> MapImage:
    """Make a scan from a picture or a VASSAL module. `board` names a module's board; by default the largest."""
    content, remark = upload if isinstance(upload, bytes) else upload.read(), ""
    if is_archive(content):
        # A module that was read from a file is let go here, before its picture is decoded.
        content, remark = _from_module(Archive(content), board.strip())
    return _rewritten(content)._replace(remark=remark)


def _opened(content: bytes) -> Image.Image:
    """Open a picture, reading only its header."""
    try:
        return Image.open(io.BytesIO(content), formats=_FORMATS)
    except (Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
        raise _too_large() from error
    except _UNREADABLE as error:
        raise Refused("This is not a JPEG, PNG, GIF, WebP or BMP picture, nor a VASSAL module") from error


def _too_large() -> Refused:
    return Refused(f"A picture may have {MOST_PIXELS // MEGABYTE} million pixels at most, and {LONGEST_SIDE:,} a side")


def _rewritten(content: bytes) -> MapImage:
    """Save only the picture's pixels, so that nothing else, such as a camera's location, reaches anyone."""
    if len(content) > LARGEST_IMAGE:
        raise Refused(f"A picture may have {LARGEST_IMAGE // MEGABYTE} MB at most")
    image = _opened(content)
    if image.width * image.height > MOST_PIXELS or max(image.size) > LONGEST_SIDE:
        raise _too_large()
    if min(image.size) < SHORTEST_SIDE:
        raise Refused(f"A map needs at least {SHORTEST_SIDE} pixels each way, and this has {min(image.size)}")
    # libvips is loaded only by a process that takes an upload.
    from pbem.packs.shrinking import shrunk

    try:
        return MapImage(*shrunk(content, image, KEPT_PIXELS))
    except _UNREADABLE as error:
        raise Refused("The picture is damaged or incomplete") from error


def _from_module(module: Archive, wanted: str) -> tuple[bytes, str]:
    boards = _boards(module)
    if not boards:
        raise Refused("This module has no board with a picture")
    listed = ", ".join(map(quoted, boards))
    if wanted:
        chosen = next((name for name in boards if name.lower() == wanted.lower()), None)
        if chosen is None:
            raise Refused(f"This module has no board {quoted(wanted)}. It has {listed}")
    else:
        chosen = max(boards, key=lambda name: _area(module, boards[name]))
    remark = f"Took the board {quoted(chosen)} out of {listed}." if len(boards) > 1 else ""
    return module.read(boards[chosen], LARGEST_IMAGE), remark


def _boards(module: Archive) -> dict[str, str]:
    """Map each board's name to its picture. A module can hold code, so its XML is searched and never parsed."""
    build_file = next((name for name in ("buildFile.xml", "buildFile") if name in module.entries), None)
    if build_file is None:
        raise Refused("This archive is not a VASSAL module: it has no buildFile")
    boards: dict[str, str] = {}
    for found in _BOARD.finditer(module.read(build_file, _LARGEST_BUILD_FILE)):
        pairs = re.findall(r'(?:^|\s)(name|image)="([^"]*)"', found[1].decode(errors="replace"))
        attributes = {key: html.unescape(value) for key, value in pairs}
        picture = f"images/{attributes.get('image')}"
        if picture in module.entries and len(boards) < _MOST_BOARDS:
            boards.setdefault(attributes.get("name") or attributes["image"], picture)
    return boards


def _area(module: Archive, picture: str) -> int:
    try:
        return math.prod(_opened(module.read(picture, MEGABYTE, only_start=True)).size)
    except Refused:
        return 0
