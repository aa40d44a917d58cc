"""Rewrite a picture as a JPEG within a bound on memory. Where the format allows, libvips reads a few rows at once."""

import io
import math

import pyvips
from PIL import Image, JpegImagePlugin

from games.kit.errors import Refused
from games.kit.pack_io.archives import MEGABYTE

MOST_MEMORY = 155 * MEGABYTE
"""For a picture's file and pixels together. The server itself takes about 220 of the 400 MB that it may have."""
_ROWS_IN_HAND = 1300
"""What libvips holds while it reads and shrinks, as measured."""
_MOST_TURNED = 14_000_000
"""The pixels that are kept of a picture that must be turned, and so held whole."""
_LOADERS = {"JPEG": "jpeg", "MPO": "jpeg", "PNG": "png", "GIF": "gif", "WEBP": "webp"}

# The cache would keep each upload in memory, and every further thread has rows of its own in hand.
pyvips.cache_set_max(0)
pyvips.concurrency_set(1)


def shrunk(content: bytes, header: Image.Image, most_pixels: int, upright: bool) -> tuple[bytes, int, int]:
    """Return the JPEG, on white, and its width and height. Raises `ValueError` for a damaged picture."""
    pixels, held = header.width * header.height, len(content)
    if header.format == "BMP":  # libvips does not read it
        _require_room("BMP", header, 2 * held + pixels * (3 if header.mode in ("1", "L", "P") else 4))
        content = _as_png(header)
        held += len(content)
    try:
        load = getattr(pyvips.Image, f"{_LOADERS.get(header.format or '', 'png')}load_source")
        # A buffer would be copied, and a source is not.
        image = load(pyvips.Source.new_from_memory(content), access="sequential", fail_on="truncated")
        orientation = image.get("orientation") if upright and image.get_typeof("orientation") else 1
        if orientation != 1:
            most_pixels = min(most_pixels, _MOST_TURNED)
        kind, whole = _held_whole(header, image)
        rows = min(image.height, _ROWS_IN_HAND) * image.width * max(3, _bytes_a_pixel(image))
        # The new JPEG takes up to a byte a pixel while it is written, and turning it takes five more, as measured.
        kept = min(pixels, most_pixels)
        _require_room(kind, header, held + rows + kept + max(pixels * whole, kept * 5 * (orientation != 1)))
        image = _on_white(image)
        if pixels > most_pixels:
            width, height = (int(side * math.sqrt(most_pixels / pixels)) for side in header.size)
            image = image.resize(width / image.width, vscale=height / image.height)
        jpeg = image.jpegsave_buffer(Q=85, keep="none")
        if orientation != 1:
            # Turning needs all the pixels at once, so it waits until they are few and the decoder has gone.
            del image
            image = pyvips.Image.jpegload_buffer(jpeg, memory=True).copy()
            image.set_type(pyvips.GValue.gint_type, "orientation", orientation)
            image = image.autorot()
            jpeg = image.jpegsave_buffer(Q=85, keep="none")
    except pyvips.Error as error:
        raise ValueError("libvips could not read the picture") from error
    return jpeg, image.width, image.height


def _as_png(image: Image.Image) -> bytes:
    out = io.BytesIO()
    image.save(out, "PNG", compress_level=1)
    image.close()
    return out.getvalue()


def _bytes_a_pixel(image: pyvips.Image) -> int:
    return int(image.bands) * (2 if image.format == "ushort" else 1)


def _held_whole(header: Image.Image, image: pyvips.Image) -> tuple[str, float]:
    """Name the kind of picture, and return the bytes a pixel that its decoder holds if it cannot go row by row."""
    if header.format == "WEBP":
        return "WebP", 10
    if header.format == "GIF":
        return "GIF", 4
    if not image.get_typeof("interlaced"):
        return "picture", 0
    if isinstance(header, JpegImagePlugin.JpegImageFile):
        samples = [across * down for _, across, down, _ in header.layer]
        return "progressive JPEG", 2 * sum(samples) / max(samples)
    return "interlaced PNG", _bytes_a_pixel(image)


def _require_room(kind: str, header: Image.Image, needed: float) -> None:
    if needed > MOST_MEMORY:
        raise Refused(
            f"This {kind} of {header.width:,} by {header.height:,} pixels needs more memory than an upload may take. "
            "Make it smaller, or save it as a plain JPEG that is not progressive"
        )


def _on_white(image: pyvips.Image) -> pyvips.Image:
    image = image.colourspace("srgb")
    return image.flatten(background=255) if image.hasalpha() else image
