"""Draws the front and back of each piece of a module, as a small picture of our own writing."""

import io
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import PurePosixPath
from typing import NamedTuple

from PIL import Image, ImageStat

from games.kit.errors import Refused
from games.kit.pack_io.archives import MEGABYTE
from pbem.packs.images import UNREADABLE, opened
from pbem.packs.vassal.module import Module
from pbem.packs.vassal.pieces import Layer, Slot

MOST_COUNTERS, LONGEST_SIDE, _LARGEST_FILE, _MOST_PIXELS_READ = 2000, 600, 2 * MEGABYTE, 300_000_000
_KEPT_SIDE, _SHORTEST_SIDE = 128, 16


class Counter(NamedTuple):
    names: list[str]
    """What the module calls it. The last is its picture's file name."""
    front: bytes
    back: bytes | None


def draw_counters(module: Module, slots: Iterable[Slot]) -> tuple[list[Counter], list[str]]:
    """Return the pieces that can be drawn, and remarks on the others."""
    alike: dict[tuple[Layer, ...], set[tuple[str, ...]]] = {}
    for slot in slots:
        alike.setdefault(slot.layers, set()).add(tuple(dict.fromkeys(slot.names)))
    painter, counters = _Painter(module), []
    for layers, namings in list(alike.items())[:MOST_COUNTERS]:
        if front := painter.stacked(layers):
            file = PurePosixPath(next(layer.image for layer in layers if layer.image)).stem[:80]
            back = painter.back(layers, front)
            faces = _encoded(front), _encoded(back) if back else None
            counters += [Counter([*names, file], *faces) for names in sorted(namings)]
    remarks = []
    if left_out := sum(map(len, alike.values())) - len(counters):
        remarks.append(
            f"Left out {left_out:,} of the module's pieces: up to {MOST_COUNTERS:,} are taken, each with a JPEG, PNG, "
            f"GIF, WebP or BMP picture of at most {LONGEST_SIDE} pixels a side."
        )
    return counters, remarks


class _Painter:
    def __init__(self, module: Module) -> None:
        self.module, self.pixels_left = module, _MOST_PIXELS_READ
        self.image = lru_cache(maxsize=16)(self._read)

    def _read(self, name: str) -> Image.Image | None:
        entry = self.module.image(name) if name else None
        if entry is None or self.pixels_left < 0:
            return None
        try:
            self.pixels_left -= min(self.module.archive.entries[entry].file_size, _LARGEST_FILE)
            image = opened(self.module.archive.read(entry, _LARGEST_FILE))
            if max(image.size) > LONGEST_SIDE:
                return None
            self.pixels_left -= image.width * image.height
            return image.convert("RGBA")
        except (Refused, *UNREADABLE):
            return None

    def stacked(self, layers: Sequence[Layer]) -> Image.Image | None:
        """Draw the layers over each other, within the largest of them, and trim what is clear."""
        shown = [(layer, image) for layer in layers if (image := self.image(layer.image))]
        if not shown:
            return None
        base, largest = max(shown, key=lambda pair: pair[1].width * pair[1].height)
        face = Image.new("RGBA", largest.size)
        for layer, image in shown:
            x, y = (
                layer.x - base.x + (face.width - image.width) // 2,
                layer.y - base.y + (face.height - image.height) // 2,
            )
            face.alpha_composite(image, (x, y))
        box = face.getchannel("A").point(lambda alpha: 255 * (alpha > 200)).getbbox()
        return face.crop(box) if box and min(box[2] - box[0], box[3] - box[1]) >= _SHORTEST_SIDE else None

    def back(self, layers: Sequence[Layer], front: Image.Image) -> Image.Image | None:
        """Turn the first layer whose next picture covers the counter. A smaller or clearer one is only a marker."""
        for index, layer in enumerate(layers):
            if image := self.image(layer.turned):
                covered = ImageStat.Stat(image.getchannel("A")).sum[0] / 255
                if covered > 0.8 * front.width * front.height:
                    return self.stacked([*layers[:index], layer._replace(image=layer.turned), *layers[index + 1 :]])
        return None


def _encoded(face: Image.Image) -> bytes:
    """Save only the pixels, on white."""
    flat, out = Image.new("RGB", face.size, "white"), io.BytesIO()
    flat.paste(face, mask=face)
    flat.thumbnail((_KEPT_SIDE, _KEPT_SIDE), Image.Resampling.LANCZOS)
    flat.save(out, "JPEG", quality=90, subsampling=0)
    return out.getvalue()
