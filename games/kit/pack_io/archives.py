"""Reads and writes ZIP files, in memory and within limits."""

import io
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from functools import partial
from typing import IO

from games.kit.errors import Refused
from games.kit.pack_io.faults import quoted

MEGABYTE = 1_000_000
MOST_ENTRIES = 10_000
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OSError)


def is_archive(content: bytes) -> bool:
    return content.startswith((b"PK\x03\x04", b"PK\x05\x06"))


class Archive:
    def __init__(self, content: bytes | IO[bytes]) -> None:
        file = io.BytesIO(content) if isinstance(content, bytes) else content
        file.seek(0)
        # Counted before the index is read, since the index can lie about its own length.
        if sum(part.count(b"PK\x01\x02") for part in iter(partial(file.read, MEGABYTE), b"")) > MOST_ENTRIES:
            raise Refused(f"An archive may have {MOST_ENTRIES:,} entries at most")
        try:
            self._zip = zipfile.ZipFile(file)
        except _DAMAGE as error:
            raise Refused("The archive is damaged or incomplete") from error
        self.entries = {each.filename.replace("\\", "/"): each for each in self._zip.infolist() if not each.is_dir()}

    def read(self, name: str, most: int, *, only_start: bool = False) -> bytes:
        """Return an entry's bytes. Refuse one of over `most` bytes or, with `only_start`, return its first `most`."""
        out = io.BytesIO()
        # Read at once, an entry would be held three times over while it is unpacked.
        out.writelines(self.pieces(name, most, only_start=only_start))
        return out.getvalue()

    def pieces(self, name: str, most: int, *, only_start: bool = False) -> Iterator[bytes]:
        """Yield what `read` returns, a megabyte at a time."""
        entry = self.entries[name]
        if entry.file_size > most and not only_start:
            raise Refused(f"{quoted(name)} unpacks to more than {most // MEGABYTE} MB")
        if entry.flag_bits & 1 or entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise Refused(f"{quoted(name)} has a password or an unusual compression. Make a plain ZIP file")
        try:
            with self._zip.open(entry) as file:
                wanted = min(most, entry.file_size + 1)
                while piece := file.read(min(MEGABYTE, wanted)):
                    wanted -= len(piece)
                    yield piece
        except _DAMAGE as error:
            raise Refused(f"{quoted(name)} is damaged in the archive") from error


def zipped(files: Mapping[str, bytes]) -> bytes:
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return out.getvalue()
