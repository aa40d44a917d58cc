"""Reads a pack from CSV and TOML files, as people and their spreadsheets save them.

A CSV column holds a string, a whole number, yes or no, one of a Literal's words, or a list of those with spaces
between. An empty cell takes the field's default.
"""

import re
import tomllib
import unicodedata
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import Any

import msgspec

from games.kit.pack_io.archives import Archive, is_archive
from games.kit.pack_io.cells import fields_of
from games.kit.pack_io.faults import BadPack, PackFault
from games.kit.pack_io.tables import TableReader, field_faults
from games.kit.pack_io.text import decode
from games.kit.packs import Pack, Row, Schema, read_provenance, row_type

__all__ = ["BadPack", "PackFault", "read_files", "read_folder"]

MANIFEST = "pack.toml"
"""Says which `game` an exported pack is for, and whether it is a match's, and so `whole`. No hash covers it."""
MOST_FILES, MOST_BYTES, LARGEST_DOCUMENT = 300, 16_000_000, 500_000
MOST_VALUES, MOST_ROWS_IN_ALL = 1_000_000, 150_000
"""Each cell, word and row is an object many times its size in the file, so these bound the memory that a pack takes."""
_BETWEEN_VALUES = ",;|\t\n \xa0"
_ENDINGS = (".csv", ".toml")
_OTHER_ENDINGS = (".xlsx", ".xls", ".ods", ".numbers", ".txt", ".tsv")
_SAFE_NAME = re.compile(r"(?:[a-z0-9_-]{1,60}/){0,3}[a-z0-9_-][a-z0-9_.-]{0,60}")


def is_pack_file(name: str) -> bool:
    """Tell whether a file is worth reading: not a hidden one, nor one that an editor or an archiver left behind."""
    path = PurePosixPath(name.lower())
    left_behind = any(part.startswith((".", "~$", "__macosx")) and part != ".." for part in path.parts)
    return path.suffix in _ENDINGS + _OTHER_ENDINGS and not left_behind


def check_size(files: int, size: int) -> None:
    if files > MOST_FILES:
        raise BadPack.of("", f"a pack may have {MOST_FILES} files at most")
    if size > MOST_BYTES:
        raise BadPack.of("", f"a pack's files may hold {MOST_BYTES // 1_000_000} MB at most")


def files_of(name: str, content: bytes) -> dict[str, bytes]:
    """Return the pack files in an upload, which is a ZIP of them or a single one."""
    if is_pack_file(name) or not is_archive(content):
        return {name: content}
    archive = Archive(content)
    sizes = {name: entry.file_size for name, entry in archive.entries.items() if is_pack_file(name)}
    check_size(len(sizes), sum(sizes.values()))
    return {name: archive.read(name, size + 1) for name, size in sizes.items()}


def files_in(place: Path) -> dict[str, bytes]:
    """Return the pack files at a path, which is a folder, a ZIP or a single file."""
    if not place.exists():
        raise BadPack.of(str(place), "there is no such folder or file")
    if place.is_file():
        check_size(1, place.stat().st_size)
        files = files_of(place.name, place.read_bytes())
    else:
        named = ((path.relative_to(place).as_posix(), path) for path in place.rglob("*") if path.is_file())
        paths = dict(islice(((name, path) for name, path in named if is_pack_file(name)), MOST_FILES + 1))
        check_size(len(paths), sum(path.stat().st_size for path in paths.values()))
        files = {name: paths[name].read_bytes() for name in sorted(paths)}
    require_pack_files(files, str(place))
    return files


def require_pack_files(files: Mapping[str, bytes], place: str = "") -> None:
    if not any(name.lower().endswith(_ENDINGS) and is_pack_file(name) for name in files):
        raise BadPack.of(place, 'there is no .csv or .toml file to read. Save a spreadsheet as "CSV UTF-8"')


def read_folder(schema: Schema, folder: Path, base: Pack | None = None) -> Pack:
    """Read the pack at a path over `base`. A pack exported `whole` is read alone, so that it keeps its hash."""
    files = files_in(folder)
    return read_files(schema, files, None if manifest_of(files).get("whole") else base)


def manifest_of(files: Mapping[str, bytes]) -> dict[str, Any]:
    name = next((name for name in files if PurePosixPath(name.lower()).name == MANIFEST), None)
    try:
        return tomllib.loads(decode(MANIFEST, files[name][:1000], str, [])) if name else {}
    except (ValueError, RecursionError):
        raise BadPack.of(MANIFEST, 'it must be a line such as game = "open-table"') from None


def read_files(schema: Schema, files: Mapping[str, bytes], base: Pack | None = None) -> Pack:
    """Return the pack that these files make, laid over `base`. Raise `BadPack` with every fault."""
    return PackReader(schema, base).read(files)


class PackReader:
    """Reads a pack. Afterwards `notes` holds what was passed over or assumed, and `numbers` where each row stood."""

    def __init__(self, schema: Schema, base: Pack | None = None) -> None:
        self.schema, self.base = schema, base
        self.shipped = base.files if base else {}
        self.notes: list[PackFault] = []
        self.numbers: dict[str, list[int]] = {}
        self._values = 0

    def read(self, files: Mapping[str, bytes]) -> Pack:
        check_size(len(files), sum(map(len, files.values())))
        read: dict[str, list[Any]] = {}
        faults: list[PackFault] = []
        for given in sorted(filter(is_pack_file, files), key=lambda name: not name.lower().endswith(_ENDINGS)):
            try:
                if name := self._name(given, read):
                    read[name] = []  # taken, even if it turns out to be faulty
                    read[name] = self._file(name, files[given])
            except BadPack as bad:
                faults += bad.faults
            if self._values > MOST_VALUES:
                raise BadPack.of("", f"a pack's files may hold {MOST_VALUES:,} cells and words at most")
            if sum(map(len, {**self.shipped, **read}.values())) > MOST_ROWS_IN_ALL:
                raise BadPack.of("", f"a pack may have {MOST_ROWS_IN_ALL:,} rows at most")
        if faults:
            raise BadPack(faults)
        return Pack({**self.shipped, **read})

    def _name(self, given: str, read: Mapping[str, object]) -> str | None:
        """Return the pack's own name for a file, or None for one that is not to be read."""
        path = PurePosixPath(given.lower())
        if path.name == MANIFEST:
            return None
        if path.suffix not in _ENDINGS:
            name = self._known_as(path.with_suffix(".csv")) if self.base else None
            if name and name not in read:
                raise BadPack.of(given, f'only CSV is read. Save it as "CSV UTF-8", with the name {name}')
            self.notes.append(PackFault(given, 0, "", "only .csv and .toml files are read"))
            return None
        name = given if not self.base and row_type(self.schema, given) else self._known_as(path)
        if name is None:
            raise BadPack.of(given, f"this game's files are {', '.join(self.schema)}")
        if name in read:
            raise BadPack.of(given, f"there are two files for {name}")
        return name

    def _known_as(self, path: PurePosixPath) -> str | None:
        """Match a path to a pack file, ignoring outer folders, letter case and the "(1)" of a second download."""
        parts = (*path.parts[:-1], re.sub(r" ?\(\d+\)$", "", path.stem) + path.suffix)
        shipped = {name.lower(): name for name in self.shipped}
        for name in ("/".join(parts[start:]) for start in range(len(parts))):
            if name in shipped or (_SAFE_NAME.fullmatch(name) and row_type(self.schema, name)):
                return shipped.get(name, name)
        moved = [name for lower, name in shipped.items() if lower.endswith(f"/{parts[-1]}")]
        return moved[0] if len(moved) == 1 else None

    def _file(self, name: str, content: bytes) -> list[Any]:
        kind = row_type(self.schema, name)
        assert kind is not None
        like = [row for each, rows in self.shipped.items() if row_type(self.schema, each) is kind for row in rows]
        text = decode(name, content, lambda: msgspec.json.encode(like).decode(), self.notes)
        if name.endswith(".csv"):
            text = text.rstrip(_BETWEEN_VALUES)  # a spreadsheet may add a million empty rows
        self._values += sum(map(text.count, _BETWEEN_VALUES))
        if self._values > MOST_VALUES:
            return []
        if name.endswith(".toml"):
            return [_document(name, kind, text)]
        table = TableReader(name, kind, like if self.base else None, self.shipped.get(name, []))
        table.read(text)
        self.notes += table.notes
        self.numbers[name] = table.numbers
        return table.rows


def _document(name: str, kind: type[Row], text: str) -> Row:
    if len(text) > LARGEST_DOCUMENT:
        raise BadPack.of(name, f"a TOML file may have {LARGEST_DOCUMENT:,} characters at most")
    if not text.strip():
        raise BadPack.of(name, "the file is empty")
    try:
        record = tomllib.loads(unicodedata.normalize("NFC", text))
    except (ValueError, RecursionError) as error:
        line = re.search(r" \(at line (\d+), column \d+\)", str(error))
        hint = '. Write straight quotation marks (") around text' if re.search("= *[“„‘]", text) else ""
        reason = f"it is not valid TOML: {str(error).replace(line[0] if line else '', '')}{hint}"
        raise BadPack.of(name, reason, int(line[1]) if line else 0) from None
    if faults := [*_key_faults(name, kind, record), *field_faults(name, 0, kind, record)]:
        raise BadPack([fault._replace(row=_line_of(fault.column, text)) for fault in faults])
    try:
        document = msgspec.convert(record, kind, strict=False)
        read_provenance(document.provenance)
    except (ValueError, msgspec.ValidationError) as error:
        raise BadPack.of(name, str(error)) from None
    return document


def _key_faults(name: str, kind: type[Row], record: Mapping[str, object]) -> Iterator[PackFault]:
    keys = [field.name for field in fields_of(kind)]
    for key in record:
        if key not in keys:
            close = get_close_matches(key.lower(), keys, n=1)
            hint = f"Did you mean {close[0]}?" if close else f"The keys are {', '.join(keys)}"
            yield PackFault(name, 0, key[:60], f"there is no such key. {hint}")
    for field in fields_of(kind):
        if field.required and field.name not in record:
            yield PackFault(name, 0, field.name, "this key is missing")


def _line_of(path: str, text: str) -> int:
    """Return the number of the line on which a top-level key first stands, or 0."""
    key = re.escape(re.split(r"[.\[]", path)[0])
    found = re.search(rf"^[ \t\[]*{key}[ \t]*[=.\]]", text, re.MULTILINE)
    return text.count("\n", 0, found.start()) + 1 if found else 0
