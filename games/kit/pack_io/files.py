"""Reads a pack from CSV and TOML files or a workbook, as people and their spreadsheets save them.

A CSV column holds a string, a whole number, yes or no, one of a Literal's words, or a list of those with spaces
between. An empty cell takes the field's default.
"""

import csv
import re
import tomllib
import unicodedata
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator, Mapping
from difflib import get_close_matches
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import Any

import msgspec

from games.kit.pack_io import documents
from games.kit.pack_io.archives import Archive, is_archive
from games.kit.pack_io.cells import fields_of, tidy, tidy_provenance
from games.kit.pack_io.faults import BadPack, PackFault
from games.kit.pack_io.layouts import Layout
from games.kit.pack_io.names import (
    ENDINGS,
    MANIFEST,
    OTHER_WORKBOOKS,
    TEXT_ENDINGS,
    WORKBOOK_ENDINGS,
    is_pack_file,
    is_sheet,
    known_as,
    new_name,
)
from games.kit.pack_io.opendocument import is_opendocument
from games.kit.pack_io.sheet_files import sheet_files
from games.kit.pack_io.spreadsheet_damage import unescaped
from games.kit.pack_io.tables import MOST_ROWS, TableReader, field_faults, has_columns_of, records_under
from games.kit.pack_io.text import decode
from games.kit.packs import Pack, Row, Schema, row_type, values_in

__all__ = ["BadPack", "PackFault", "read_files", "read_folder"]

MOST_FILES, MOST_BYTES, LARGEST_DOCUMENT = 300, 16_000_000, 500_000
MOST_WORKBOOKS, MOST_STORED = 5, 22_000_000
MOST_NOT_ASCII = MOST_BYTES // 4
"""For the files that are not plain ASCII. One emoji makes every character of a text take four bytes."""
MOST_VALUES, MOST_ROWS_IN_ALL = 1_000_000, 150_000
"""Each cell, word and row is an object many times its size in the file, so these bound the memory that a pack takes."""
_BETWEEN_VALUES = ",;|\t\n \xa0"
_SAVE_AS = 'Save it as an "Excel Workbook (.xlsx)", or as "CSV UTF-8"'


def check_size(files: int, size: int) -> None:
    if files > MOST_FILES:
        raise BadPack.of("", f"a pack may have {MOST_FILES} files at most")
    if size > MOST_BYTES:
        raise BadPack.of("", f"a pack's files may hold {MOST_BYTES // 1_000_000} MB at most")


def check_totals(pack: Pack) -> None:
    """Refuse a pack that has outgrown the limits, as it can when each upload adds to what it holds."""
    for name, rows in pack.files.items():
        if len(rows) > MOST_ROWS:
            raise BadPack.of(name, f"with the rows that it has already, it would have more than {MOST_ROWS:,}")
    if sum(map(len, pack.files.values())) > MOST_ROWS_IN_ALL:
        raise BadPack.of("", f"a pack may have {MOST_ROWS_IN_ALL:,} rows at most")
    if _is_too_large(pack):
        raise BadPack.of("", f"with what it holds already, the pack would take more than {MOST_STORED // 1_000_000} MB")


def _is_too_large(pack: Pack) -> bool:
    """Count a value with any character beyond ASCII four times, since it can take that much more memory."""
    size = len(pack.encode())
    if 4 * size <= MOST_STORED:
        return False
    wide = (each for each in values_in(pack.files) if isinstance(each, str) and not each.isascii())
    return size + 3 * sum(map(len, wide)) > MOST_STORED


def files_of(name: str, content: bytes) -> dict[str, bytes]:
    """Return the pack files in an upload, which is a workbook, a ZIP of files or a single one."""
    if is_pack_file(name) or not is_archive(content):
        return _with_sheets({name: content})
    archive = Archive(content)
    if "[Content_Types].xml" in archive.entries or is_opendocument(content):
        return sheet_files(name, content)
    sizes = {name: entry.file_size for name, entry in archive.entries.items() if is_pack_file(name)}
    check_size(len(sizes), sum(sizes.values()))
    return _with_sheets({name: archive.read(name, size + 1) for name, size in sizes.items()})


def _with_sheets(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """Return the files, with each workbook replaced by its sheets."""
    books = [name for name in files if name.lower().endswith(WORKBOOK_ENDINGS)]
    if len(books) > MOST_WORKBOOKS:
        raise BadPack.of("", f"a pack's files may have {MOST_WORKBOOKS} workbooks among them at most")
    found = {name: content for name, content in files.items() if name not in books}
    for name in books:
        found |= sheet_files(name, files[name])
        check_size(len(found), sum(map(len, found.values())))
    return found


def files_in(place: Path) -> dict[str, bytes]:
    """Return the pack files at a path, which is a folder, a workbook, a ZIP or a single file."""
    if not place.exists():
        raise BadPack.of(str(place), "there is no such folder or file")
    if place.is_file():
        check_size(1, place.stat().st_size)
        files = files_of(place.name, place.read_bytes())
    else:
        named = ((path.relative_to(place).as_posix(), path) for path in place.rglob("*") if path.is_file())
        paths = dict(islice(((name, path) for name, path in named if is_pack_file(name)), MOST_FILES + 1))
        check_size(len(paths), sum(path.stat().st_size for path in paths.values()))
        files = _with_sheets({name: paths[name].read_bytes() for name in sorted(paths)})
    require_pack_files(files, str(place))
    return files


def require_pack_files(files: Mapping[str, bytes], place: str = "") -> None:
    if not any(name.lower().endswith(ENDINGS + TEXT_ENDINGS) and is_pack_file(name) for name in files):
        raise BadPack.of(
            place, f"there is no .csv or .toml file to read, and no sheet of an .xlsx workbook. {_SAVE_AS}"
        )


def read_folder(schema: Schema, folder: Path, base: Pack | None = None) -> Pack:
    """Read the pack at a path over `base`. Each file is a whole table."""
    return read_files(schema, files_in(folder), base)


def manifest_of(files: Mapping[str, bytes]) -> dict[str, Any]:
    name = next((name for name in files if PurePosixPath(name.lower()).name == MANIFEST), None)
    try:
        return tomllib.loads(decode(MANIFEST, files[name][:20_000], str, [])) if name else {}
    except (ValueError, RecursionError):
        raise BadPack.of(MANIFEST, 'it must be a line such as game = "open-table"') from None


def read_files(schema: Schema, files: Mapping[str, bytes], base: Pack | None = None) -> Pack:
    """Return the pack that these files make, laid over `base`. Raise `BadPack` with every fault."""
    return PackReader(schema, base).read(files)


class PackReader:
    """Reads a pack. Afterwards `notes` holds what was passed over or assumed, and `tables` each CSV file's reader."""

    def __init__(self, schema: Schema, base: Pack | None = None) -> None:
        self.schema, self.base = schema, base
        self.shipped = base.files if base else {}
        self.notes: list[PackFault] = []
        self.tables: dict[str, TableReader] = {}
        self._sources: dict[str, str] = {}
        self._values = self._not_ascii = 0

    def read(self, files: Mapping[str, bytes]) -> Pack:
        check_size(len(files), sum(map(len, files.values())))
        read: dict[str, list[Any]] = {}
        faults: list[PackFault] = []
        for given in sorted(filter(is_pack_file, files), key=self._rank):
            try:
                if name := self._name(given, files):
                    self._sources[name] = given
                    read[name] = self._file(name, given, files[given])
            except BadPack as bad:
                faults += bad.faults
            if self._values > MOST_VALUES:
                raise BadPack.of("", f"a pack's files may hold {MOST_VALUES:,} cells and words at most")
            if sum(map(len, {**self.shipped, **read}.values())) > MOST_ROWS_IN_ALL:
                raise BadPack.of("", f"a pack may have {MOST_ROWS_IN_ALL:,} rows at most")
        if self.notes and not read and not faults:
            faults = [*self.notes, PackFault("", 0, "", f"nothing is left to read. {self._expected}")]
        if faults:
            raise BadPack(faults)
        pack = Pack({**self.shipped, **read})
        self.notes += self._changed_headings(pack)
        return pack

    @property
    def _expected(self) -> str:
        return f"This game's files are {', '.join(self.schema)}"

    def _rank(self, given: str) -> tuple[bool, bool]:
        """Put a pack's own kinds of file before sheets and others, and those with its names first of all."""
        is_other = is_sheet(given) or not given.lower().endswith(ENDINGS)
        return is_other, not known_as(self.schema, self.shipped, given)

    def _name(self, given: str, files: Mapping[str, bytes]) -> str | None:
        """Return the pack's own name for a file, or None for one that is not to be read."""
        path, (is_other, _) = PurePosixPath(given.lower()), self._rank(given)
        if path.name == MANIFEST:
            return None
        if not self.base and row_type(self.schema, given):
            return given
        name = known_as(self.schema, self.shipped, given)
        if path.suffix in OTHER_WORKBOOKS + WORKBOOK_ENDINGS:
            if self.base and name and name not in self._sources:
                raise BadPack.of(given, f"this kind of file is not read. {_SAVE_AS}")
            self.notes.append(PackFault(given, 0, "", f"this kind of file is not read. {_SAVE_AS}"))
            return None
        name = name or self._by_content(given, files)
        if name is None and not is_other:
            raise BadPack.of(given, f"this game's files are {', '.join(self.schema)}")
        if name is None:
            self.notes.append(PackFault(given, 0, "", "this is none of the game's tables, and is not read"))
        elif (source := self._sources.get(name)) and is_other and not self._rank(source)[0]:
            self.notes.append(PackFault(given, 0, "", f"this is not read, since {source} is"))
            return None
        elif source:
            raise BadPack.of(given, f"there are two files for {name}: this and {source}")
        return name

    def _by_content(self, given: str, files: Mapping[str, bytes]) -> str | None:
        """Return the only table that has this file's columns, or the name of a sheet of a new scenario."""
        if not self.base or given.lower().endswith(".toml"):
            return None
        if given.lower().endswith(".toml.csv"):
            fitting = {new_name(pattern, given) for pattern in self.schema if pattern.endswith(".toml")}
        else:
            try:
                start = decode(given, files[given], str, [])
                patterns = [each for each, kind in self.schema.items() if has_columns_of(kind, start)]
            except (BadPack, csv.Error):
                return None
            has_document = f"{given.lower().removesuffix('.csv')}.toml.csv" in map(str.lower, files)
            fitting = {new_name(each, given) if has_document else each for each in patterns if each.endswith(".csv")}
        names = [name for name in fitting if name]
        if len(names) > 1 or "*" in "".join(names):
            raise BadPack.of(given, f"its columns fit {' and '.join(sorted(names))}. Give it the name of its table")
        self.notes += [PackFault(given, 0, "", f"this is read as {name}") for name in names]
        return next(iter(names), None)

    def _file(self, name: str, given: str, content: bytes) -> list[Any]:
        kind, is_toml = row_type(self.schema, name), given.lower().endswith(".toml")
        assert kind is not None
        like = [row for each, rows in self.shipped.items() if row_type(self.schema, each) is kind for row in rows]
        content = self._within_limit(name, content)
        text = decode(name, content, lambda: msgspec.json.encode(like).decode(), self.notes)
        if not is_toml:
            text = text.rstrip(_BETWEEN_VALUES)  # a spreadsheet may add a million empty rows
        self._values += sum(map(text.count, _BETWEEN_VALUES))
        if self._values > MOST_VALUES:
            return []
        if name.endswith(".toml"):
            if len(text) > LARGEST_DOCUMENT:
                raise BadPack.of(name, f"a TOML file may have {LARGEST_DOCUMENT:,} characters at most")
            is_toml = is_toml or given.lower().endswith(".toml.txt")
            return [(_from_toml if is_toml else _from_sheet)(name, kind, unicodedata.normalize("NFC", text))]
        table = self.tables[name] = TableReader(name, kind, like if self.base else None, self.base)
        table.read(text)
        self.notes += table.notes
        return table.rows

    def _within_limit(self, name: str, content: bytes) -> bytes:
        """Count a file that is not plain ASCII before it is decoded. Empty rows at a table's end do not count."""
        if content.removeprefix(BOM_UTF8).isascii():
            return content
        filled = content if name.endswith(".toml") else content.rstrip(b",;|\t\r\n \0")
        self._not_ascii += len(filled)
        if self._not_ascii > MOST_NOT_ASCII:
            most = MOST_NOT_ASCII // 1_000_000
            raise BadPack.of(name, f"files with accents or symbols, or in UTF-16, may hold {most} MB together at most")
        return filled if len(content) > MOST_NOT_ASCII and b"\0" not in content else content

    def _changed_headings(self, pack: Pack) -> Iterator[PackFault]:
        """Yield a note for each chart whose headings were typed over, since they come from another file."""
        for name, table in self.tables.items():
            layout = Layout.of(table.kind, pack, table.rows)
            if not layout or not table.headings or not self.base or layout.across.by_die:
                continue
            across, packs = layout.across, (self.base, pack)
            above = {tuple(row[1:]) for each in packs for row in (across.above(each) if across.above else ())}
            usual = {tuple(filter(None, row)) for row in above}
            found = ([unescaped(cell) for cell in row[1:] if cell] for row in table.above)
            if table.headings not in (across.named(each, len(table.headings)) for each in packs) or any(
                row[1:] and tuple(row) not in usual for row in found
            ):
                reason = "its results are read from left to right. Its headings are not read: another table has them"
                yield PackFault(name, 0, "", reason)


def _from_toml(name: str, kind: type[Row], text: str) -> Row:
    if not text.strip():
        raise BadPack.of(name, "the file is empty")
    try:
        record = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        line = re.search(r" \(at line (\d+), column \d+\)", str(error))
        hint = '. Write straight quotation marks (") around text' if re.search("= *[“„‘]", text) else ""
        reason = f"it is not valid TOML: {str(error).replace(line[0] if line else '', '')}{hint}"
        raise BadPack.of(name, reason, int(line[1]) if line else 0) from None
    return _document(name, kind, record, lambda key: _line_of(key, text))


def _from_sheet(name: str, kind: type[Row], text: str) -> Row:
    try:
        record, numbers = documents.read_rows(name, kind, records_under(documents.HEADER, text))
    except csv.Error as error:
        raise BadPack.of(name, f"it cannot be read as CSV ({error})") from None
    return _document(name, kind, record, lambda key: numbers.get(key, 0))


def _document(name: str, kind: type[Row], record: dict[str, Any], line_of: Callable[[str], int]) -> Row:
    if faults := [*_key_faults(name, kind, record), *field_faults(name, 0, kind, record)]:
        raise BadPack([fault._replace(row=line_of(re.split(r"[.\[]", fault.column)[0])) for fault in faults])
    try:
        document = msgspec.convert(record, kind, strict=False)
        document.provenance = tidy_provenance(tidy(document.provenance))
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


def _line_of(key: str, text: str) -> int:
    """Return the number of the line on which a top-level key first stands, or 0."""
    found = re.search(rf"^[ \t\[]*{re.escape(key)}[ \t]*[=.\]]", text, re.MULTILINE)
    return text.count("\n", 0, found.start()) + 1 if found else 0
