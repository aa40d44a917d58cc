"""Makes a picture of a map into one JPEG of our own writing."""

import io
from typing import NamedTuple

from PIL import Image

from games.kit.errors import Refused
from games.kit.pack_io.archives import MEGABYTE

LARGEST_IMAGE = 50 * MEGABYTE
MOST_PIXELS, KEPT_PIXELS, SHORTEST_SIDE, LONGEST_SIDE = 80_000_000, 24_000_000, 200, 30_000
_FORMATS = ("JPEG", "PNG", "GIF", "WEBP", "BMP")
UNREADABLE = (OSError, ValueError, SyntaxError, EOFError)


class MapImage(NamedTuple):
    jpeg: bytes
    width: int
    height: int


def opened(content: bytes) -> Image.Image:
    """Open a picture, reading only its header."""
    try:
        return Image.open(io.BytesIO(content), formats=_FORMATS)
    except (Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
        raise _too_large() from error
    except UNREADABLE as error:
        raise Refused("This is not a JPEG, PNG, GIF, WebP or BMP picture, nor a VASSAL module") from error


def _too_large() -> Refused:
    return Refused(f"A picture may have {MOST_PIXELS // MEGABYTE} million pixels at most, and {LONGEST_SIDE:,} a side")


def rewritten(content: bytes, most_pixels: int = KEPT_PIXELS, *, upright: bool = True) -> MapImage:
    """Save only the picture's pixels, so that nothing else, such as a camera's location, reaches anyone.

    With `upright`, it is turned as its camera noted. VASSAL does not do that, so a module's grid does not allow for it.
    """
    if len(content) > LARGEST_IMAGE:
        raise Refused(f"A picture may have {LARGEST_IMAGE // MEGABYTE} MB at most")
    image = opened(content)
    if image.width * image.height > MOST_PIXELS or max(image.size) > LONGEST_SIDE:
        raise _too_large()
    if min(image.size) < SHORTEST_SIDE:
        raise Refused(f"A map needs at least {SHORTEST_SIDE} pixels each way, and this has {min(image.size)}")
    # libvips is loaded only by a process that takes an upload.
    from pbem.packs.shrinking import shrunk

    try:
        return MapImage(*shrunk(content, image, min(most_pixels, KEPT_PIXELS), upright))
    except UNREADABLE as error:
        raise Refused("The picture is damaged or incomplete") from error
