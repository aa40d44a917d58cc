"""Writes and reads a record as a file, which has every entry and the openings that one view may see."""

import gzip
import io
import json
import zlib
from collections.abc import Iterable
from typing import Any, Literal

import msgspec

from pbem.trust.hashing import entry_hash
from pbem.trust.shapes import AUDIENCES, Entry, Hash, Shape

View = Literal["public", "a", "b", "full"]
SHOWN: dict[str, tuple[str, ...]] = {"public": ("all",), "a": ("all", "a"), "b": ("all", "b"), "full": AUDIENCES}
MOST_BYTES = 256 << 20


class BadRecord(Exception):
    pass


class Export(Shape):
    format: Literal["pbem1"]
    view: View
    head: Hash
    entries: list[Any]
    """Each is checked in its turn, so that a fault is laid at the right entry."""


def export(entries: Iterable[Entry], view: View) -> bytes:
    shown = [
        Entry(entry.body, entry.sig, {who: opening for who, opening in entry.open.items() if who in SHOWN[view]})
        for entry in entries
    ]
    if view == "full" and shown[-1].body["type"] != "end":
        raise ValueError("the full record is given only once the game has ended")
    return msgspec.json.encode(Export("pbem1", view, entry_hash(shown[-1].body), list(shown)))


def read_export(content: bytes) -> Export:
    """Parse a record, plain or gzipped, or raise `BadRecord`."""
    try:
        if content[:2] == b"\x1f\x8b":
            content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(MOST_BYTES + 1)
        if len(content) > MOST_BYTES:
            raise ValueError(f"it is over {MOST_BYTES >> 20} MB")
        return msgspec.convert(json.loads(content, object_pairs_hook=_without_duplicates), Export)
    except (ValueError, OSError, EOFError, RecursionError, zlib.error) as error:
        raise BadRecord(f"this is not a pbem1 record: {error}") from error


def _without_duplicates(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        raise ValueError("an object has the same key twice")
    return found
