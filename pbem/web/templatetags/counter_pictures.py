"""Supplies a pack's table of counters with their pictures."""

from typing import Any, NamedTuple

from django import template

from pbem.packs import counter_pictures, scans
from pbem.packs.models import OwnPack, Scan

register = template.Library()


class Gallery(NamedTuple):
    scan: Scan
    counters: set[str]
    pictures: list[tuple[str, str, str]]
    """Each one's key, label and address. Those that no counter has come first."""


@register.simple_tag
def gallery_of(own: OwnPack, table: str) -> Gallery | None:
    """Return the module's pictures, if the table lists counters and the pack has any."""
    scan = scans.scan_of(own) if table in own.rules.counter_tables else None
    if scan is None:
        return None
    rows = scan.counter_pictures.order_by("label", "id").values_list("key", "label")
    pictures = [(key, label, scan.counter_url(key)) for key, label in rows]
    given = {key for keys in scan.counters.values() for key in keys}
    pictures.sort(key=lambda picture: picture[0] in given)
    return Gallery(scan, set(counter_pictures.counters_of(own)), pictures) if pictures else None


@register.inclusion_tag("packs/counter_faces.html")
def counter_faces(gallery: Gallery, counter: str) -> dict[str, Any]:
    keys = gallery.scan.counters.get(counter, ("", ""))
    faces = [
        (face, key and gallery.scan.counter_url(key)) for face, key in zip(counter_pictures.FACES, keys, strict=True)
    ]
    return {"counter": counter, "faces": faces if counter in gallery.counters else []}
