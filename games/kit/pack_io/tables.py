"""Reads one CSV file into rows, and writes rows as one."""

import csv
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from difflib import get_close_matches
from functools import cached_property
from itertools import islice, zip_longest
from typing import Any

import msgspec

from games.kit.pack_io.cells import Column, Field, fields_of, tidy
from games.kit.pack_io.differences import key_fields
from games.kit.pack_io.faults import MOST_FAULTS, BadPack, PackFault, quoted
from games.kit.pack_io.layouts import HEADING, Layout
from games.kit.pack_io.spreadsheet_damage import Damage, escaped, unescaped
from games.kit.packs import Pack, Row

MOST_ROWS, MOST_COLUMNS = 100_000, 200
_SEPARATORS = ",;\t|"
_MOST_TITLE_ROWS = 30
_UNREAD = object()
_MISSING = "this column is missing"


def write_table(kind: type[Row], rows: Iterable[Row]) -> str:
    """Return the rows as CSV, under the names of their columns."""
    fields = fields_of(kind)
    return write_records([[field.name for field in fields], *([field.cell(row) for field in fields] for row in rows)])


def write_records(lines: Iterable[Sequence[str]]) -> str:
    """Return cells as CSV. Those with a semicolon are quoted too, since some spreadsheets split there."""
    return "".join(",".join(map(_in_quotes, cells)) + "\r\n" for cells in lines)


def _in_quotes(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"' if re.search(r'[",;\t\r\n]', cell) else cell


def _heading(cell: str) -> str:
    text = unescaped(cell).lower() if (cell := tidy(cell)) else ""
    return text if HEADING.match(text) else re.sub(r"[ _-]+", "_", text)


def _best_header(text: str, names: Collection[str]) -> tuple[int, int, str, list[str]]:
    """Find the first row that has the most of these names. Return how many, its number, its separator and its cells."""
    start, best = text[:20_000], (0, 0, ",", list[str]())
    for separator in _SEPARATORS:
        for number, cells in enumerate(islice(_records(start, separator), _MOST_TITLE_ROWS), start=1):
            header = [_heading(cell) for cell in cells]
            if (named := len(set(header).intersection(names))) > best[0]:
                best = (named, number, separator, header)
    return best


def has_columns_of(kind: type[Row], text: str) -> bool:
    """Tell whether a file's header names every column of a row type, apart from its provenance and its results."""
    names = [_heading(field.name) for field in fields_of(kind)[:-1]]
    results = [_heading(field.name) for field in fields_of(kind) if field.across]
    header = _best_header(text, names)[3]
    return set(names) <= {*header, *(results if any(map(HEADING.match, header)) else ())}


def records_under(header: Sequence[str], text: str) -> Iterator[list[str]]:
    """Return all of a file's rows of cells, split by the separator that this header has in it."""
    return _records(text, _best_header(text, header)[2])


def _records(text: str, separator: str) -> Iterator[list[str]]:
    # `io.StringIO` would copy the text, at four bytes a character.
    lines = (line[0] for line in re.finditer(r".*\n|.+", text))
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


class TableReader:
    """Reads one CSV file into `rows`. It takes the place of its namesake in `base`.

    `shipped` is every shipped row of this kind, or None while the shipped pack itself is read.
    """

    def __init__(self, name: str, kind: type[Row], shipped: Sequence[Row] | None, base: Pack | None) -> None:
        self.name, self.kind, self.shipped, self.replaced = (
            name,
            kind,
            shipped,
            base.files.get(name, []) if base else [],
        )
        self._layout = Layout.of(kind, base, self.replaced) if base else None
        self.headings: list[str] = []
        """The headings of a chart's results, if the file has one result to a cell."""
        self.above: list[list[str]] = []
        """The rows above the header."""
        self.fields = {_heading(field.name): field for field in fields_of(kind)}
        self.lacked: list[Field] = []
        """The columns that a file of changed values leaves out."""
        self.rows: list[Row] = []
        self.numbers: list[int] = []
        """Where each of `rows` stood in the file."""
        self.faults: list[PackFault] = []
        self.notes: list[PackFault] = []

    def read(self, text: str) -> None:
        """Fill `rows` from the text, or raise `BadPack` with every fault."""
        if text.count("\n") > MOST_ROWS * 11:  # a whole sheet of empty rows is a little over a million
            raise BadPack.of(self.name, f"a file may have {MOST_ROWS:,} rows at most")
        try:
            self._read(text)
        except csv.Error as error:
            reason = f"it cannot be read as CSV ({error}). Look for a quotation mark that is never closed"
            self._fault(self.numbers[-1] + 1 if self.numbers else 0, "", reason)
        if self.faults:
            raise BadPack(self.faults)

    def number_of(self, row: Row) -> int:
        """Return where one of `rows` stood in the file, or 0 for any other row."""
        return self._numbers_by_identity.get(id(row), 0)

    @cached_property
    def _numbers_by_identity(self) -> dict[int, int]:
        return dict(zip(map(id, self.rows), self.numbers, strict=True))

    def _fault(self, row: int, column: str, reason: str) -> None:
        self.faults.append(PackFault(self.name, row, column, reason))

    def _read(self, text: str) -> None:
        separator, first, header = self._find_header(text)
        self.above = list(islice(_records(text, separator), first - 1))
        results, named = self._results(header)
        columns = [(place, Column(field, self.shipped), {"": None}) for place, field in self._columns(first, named)]
        if self.faults and not self._has_only_changed_columns(
            text, first, {column.field.name for _, column, _ in columns}
        ):
            return
        unnamed = [place for place, heading in enumerate(header) if not heading]
        for number, cells in enumerate(islice(_records(text, separator), first, None), start=first + 1):
            joined = "".join(cells).strip()
            if not joined or joined == "```":
                continue
            if len(self.rows) >= MOST_ROWS:
                raise BadPack.of(self.name, f"a file may have {MOST_ROWS:,} rows at most")
            if len(self.faults) > MOST_FAULTS:
                break
            cells += [""] * (len(header) - len(cells))
            if "\n" in joined and any("\n" in cell and cell.count(separator) >= len(columns) - 1 > 0 for cell in cells):
                self._fault(number, "", "a quotation mark is never closed, so that one cell runs over several rows")
            elif (unnamed or len(cells) > len(header)) and (
                stray := "".join([*(cells[place] for place in unnamed), *cells[len(header) :]]).strip()
            ):
                hint = f'A value with "{separator}" in it needs quotation marks around it'
                self._fault(number, "", f"{quoted(stray)} stands under no column's name. {hint}")
            elif self.shipped is not None and cells[0].strip().lower() in ("total", "totals", "sum", "summe"):
                self._fault(number, "", "this is a row of totals. Delete it")
            elif not results or self._gather(number, cells, results):
                self._read_row(number, cells, columns)

    def _has_only_changed_columns(self, text: str, first: int, named: Collection[str]) -> bool:
        """Let a few rows lack columns, if they have those that name a row. The other values then stay as they are."""
        lacked = [fault for fault in self.faults if fault.reason.startswith(_MISSING)]
        if lacked != self.faults or 2 * (text.count("\n") + 1 - first) >= len(self.replaced):
            return False
        key = key_fields(self.kind, self.replaced)
        if len(named) <= len(key) or not all(field.name in named for field in key):
            return False
        self._key, self._namesakes = key, {tuple(field.text(row) for field in key): row for row in self.replaced}
        if len(self._namesakes) == len(self.replaced):
            self.faults, self.lacked = [], [field for field in fields_of(self.kind) if field.name not in named]
        return not self.faults

    def _fill_in(self, number: int, record: dict[str, Any]) -> bool:
        """Give a row the values that the table has in the columns that the file lacks. Return False for a new row."""
        values = (record.get(field.name, field.default if not field.required else None) for field in self._key)
        row = self._namesakes.get(tuple(field.spelt(value) for field, value in zip(self._key, values, strict=True)))
        if row is None:
            self._fault(number, self.lacked[0].name, f"{_MISSING}, and a new row needs every column")
        else:
            record |= {field.name: getattr(row, field.attribute) for field in self.lacked}
        return row is not None

    def _results(self, header: list[str]) -> tuple[list[int], list[str]]:
        """Return the places of a chart's results, and the header with the names of their lists in their stead."""
        lists = [_heading(field.name) for field in self._layout.fields] if self._layout else []
        places = self._layout.places(header) if self._layout and not set(lists) & set(header) else []
        self.headings = [header[place] for place in places]
        stand_ins = dict(zip_longest(places, lists[: len(places)], fillvalue=""))
        return places, [stand_ins.get(place, heading) for place, heading in enumerate(header)]

    @cached_property
    def _shipped_results(self) -> tuple[Collection[str], Damage]:
        known = {cell: None for row in self.shipped or () if self._layout for cell in self._layout.cells(row)}
        return known, Damage(known)

    def _gather(self, number: int, cells: list[str], places: list[int]) -> bool:
        """Put each of a chart's lists into the cell that stands for it. Return False if a result has a fault."""
        assert self._layout is not None
        (known, damage), results, faults_before = self._shipped_results, [], len(self.faults)
        for heading, cell in zip(self.headings, (tidy(cells[place]) for place in places), strict=True):
            results.append(cell and unescaped(cell))
            if results[-1] == cell and cell not in known and (cause := damage.cause(cell)):
                self._fault(number, heading, cause)
        if len(self.faults) == faults_before:
            try:
                for place, text in zip(places, self._layout.lists(self.headings, results), strict=False):
                    cells[place] = escaped(text)
            except ValueError as error:
                self._fault(number, "", str(error))
        return len(self.faults) == faults_before

    def _find_header(self, text: str) -> tuple[str, int, list[str]]:
        """Return the separator, and the number and cells of the first row that names the most columns."""
        named, number, separator, header = _best_header(text, self.fields)
        if not named:
            wanted = ", ".join(field.name for field in self.fields.values())
            found = "no row names its columns" if text.strip() else "the file is empty"
            raise BadPack.of(self.name, f"{found}. Its columns are {wanted}")
        while not header[-1]:
            header.pop()
        if len(header) > MOST_COLUMNS:
            raise BadPack.of(self.name, f"a file may have {MOST_COLUMNS} columns at most", number)
        if number > 1 and not (self._layout and self._layout.across.above):
            self.notes.append(PackFault(self.name, number, "", "this is the header; the rows above it are not read"))
        return separator, number, header

    def _columns(self, number: int, header: list[str]) -> list[tuple[int, Field]]:
        """Return each known column's place and field. Ignore other columns, unless they look misspelt."""
        missing = [heading for heading in self.fields if heading not in header]
        for heading in dict.fromkeys(filter(None, header)):
            if heading in self.fields:
                if header.count(heading) > 1:
                    self._fault(number, heading, "there are two columns of this name")
            elif close := get_close_matches(heading, missing, n=1, cutoff=0.75):
                self._fault(number, heading[:60], f"there is no such column. Did you mean {close[0]}?")
                missing.remove(close[0])
            else:
                said = self.faults if self.shipped is None else self.notes
                said.append(PackFault(self.name, number, heading[:60], "the game has no such column, and ignores it"))
        for field in (self.fields[heading] for heading in missing):
            if field.required:
                self._fault(number, field.name, _MISSING)
            elif field.name != "provenance" and self._is_used(field):
                self._fault(number, field.name, f"{_MISSING}. To clear its values, keep it and empty it")
        return [(place, self.fields[heading]) for place, heading in enumerate(header) if heading in self.fields]

    def _is_used(self, field: Field) -> bool:
        return any(getattr(row, field.attribute) != field.default for row in self.replaced)

    def _read_row(self, number: int, cells: list[str], columns: list[tuple[int, Column, dict[str, Any]]]) -> None:
        record, faults_before = {}, len(self.faults)
        for place, column, seen in columns:
            cell = cells[place]
            value = seen.get(cell, _UNREAD)
            if value is _UNREAD:
                try:
                    value = seen[cell] = column.read(cell)
                except ValueError as error:
                    self._fault(number, column.field.name, str(error))
                    continue
            if value is not None:
                record[column.field.name] = value
            elif column.field.required:
                self._fault(number, column.field.name, "this cell may not be empty")
        if self.lacked and not self._fill_in(number, record):
            return
        try:
            row = msgspec.convert(record, self.kind, strict=False)
        except msgspec.ValidationError as error:
            self.faults += field_faults(self.name, number, self.kind, record)
            if len(self.faults) == faults_before:
                self._fault(number, "", str(error))
        else:
            self.rows.append(row)
            self.numbers.append(number)


def field_faults(name: str, number: int, kind: type[Row], record: dict[str, Any]) -> Iterator[PackFault]:
    """Yield a fault for every value that does not fit its field, where msgspec would report only the first."""
    for field in fields_of(kind):
        if field.name in record:
            try:
                msgspec.convert(record[field.name], field.hint, strict=False)
            except msgspec.ValidationError as error:
                reason, _, path = str(error).partition(" - at `$")
                value = "" if path else f"{quoted(record[field.name])} does not fit. "
                yield PackFault(name, number, field.name + path.rstrip("`"), value + _in_plain_words(reason))


def _in_plain_words(reason: str) -> str:
    words = {"int": "a whole number", "str": "text in quotes", "array": "a list", "object": "a table"}
    words |= {"bool": "true or false", "float": "a fraction"}
    return re.sub(r"`(\w+)`", lambda found: words.get(found[1], f'"{found[1]}"'), reason)
