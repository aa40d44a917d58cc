"""Read a list of members from CSV or a workbook, as secretaries keep it."""

import csv
import io
import re
from collections.abc import Iterator
from email.utils import getaddresses
from typing import Literal, NamedTuple

from msgspec import Struct

from games.kit.errors import Refused
from games.kit.pack_io.cells import tidy
from games.kit.pack_io.faults import BadPack, PackFault, quoted
from games.kit.pack_io.spreadsheet_damage import unescaped
from games.kit.pack_io.text import decode
from games.kit.pack_io.workbook import Rows, is_workbook, read_workbook
from pbem.accounts.models import clean_address
from pbem.text import visible

MOST_BYTES, MOST_LISTED, MOST_COLUMNS = 1 << 20, 500, 200
_MOST_OTHER_ROWS, _MOST_IN_CELL, _MOST_UNPACKED = 100, 300, 10_000_000
Part = Literal["email", "name", "first_name", "last_name", "rank"]
_HEADINGS: dict[Part, list[str]] = {
    "email": [r"(?:primary )?(?:e.?)?mail(?:.?ad{1,2}resse?)?|e-mail 1 - value", r".*(?:mail|courriel|correo).*"],
    "first_name": [r"(?:first|given).?names?|forenames?|vorname|voornaam|prénom|imię"],
    "last_name": [r"(?:last|family).?name|surname|nachname|achternaam|nom|nazwisko|apellidos?"],
    "name": [
        r"(?:(?:full|real|display|player|member|contact|your)(?:'s)?.?)?name|naam|nombre|nome|namn|imię i nazwisko",
        r"player|member|spieler|mitglied|joueur|gracz",
        r"nick(?:.?name)?|user.?name|alias|handle",
    ],
    "rank": [r"(?:start(?:ing)?|ladder).?(?:rank|position)|rank(?:ing)?|rung|seed|rang"],
}
"""The headings of each part, the surest first."""
_ADDRESS = re.compile(r"[^@,;\t|<>\s]+@[^@,;\t|<>\s]+|[^<>;\t|]*<[^@<>\s]+@[^@<>\s]+>")
_RANK = re.compile(r"#?(\d{1,6})(?:[.,]0*|st|nd|rd|th)?")
_ANSWER = re.compile(r"y|n|x|yes|no|true|false|ja|nein|oui|non|tak|nie|(?:un)?paid|(?:in)?active|lapsed", re.IGNORECASE)


class Listed(NamedTuple):
    address: str
    name: str = ""
    rank: int | None = None


class Sheet(Struct):
    """Holds a list's cells, and which column is read for what."""

    headings: list[str]
    """Empty if the list has no header."""
    rows: list[tuple[int, list[str]]]
    """Each row below the header, after its number in the file."""
    columns: dict[Part, int]
    notes: list[str]

    @property
    def width(self) -> int:
        return max(len(self.headings), *(len(cells) for _, cells in self.rows))

    def values(self, column: int) -> list[str]:
        return [cells[column] for _, cells in self.rows if cells[column : column + 1] not in ([], [""])]


class ListRow(Struct):
    row: int
    address: str
    name: str
    rank: int | None
    problem: str
    """Says why the row cannot be used."""


def read_sheet(content: bytes) -> Sheet:
    """Read a file's cells, and find its header and its columns."""
    if len(content) > MOST_BYTES:
        raise Refused(f"A list of members may have {MOST_BYTES >> 20} MB at most")
    cells, notes = _from_workbook(content) if is_workbook(content) else _from_text(content)
    rows = [(number, row) for number, row in enumerate(cells, start=1) if "".join(row).strip()]
    if len(rows) > MOST_LISTED + _MOST_OTHER_ROWS or any("".join(row[MOST_COLUMNS:]) for _, row in rows):
        raise Refused(f"A list may have {MOST_LISTED} members and {MOST_COLUMNS} columns at most")
    rows = [(number, [_tidy(cell) for cell in row[:MOST_COLUMNS]]) for number, row in rows]
    first = next((at for at, (_, row) in enumerate(rows) if _addresses([row])), None)
    if first is None:
        raise Refused("There is no e-mail address in that file. Each member needs one, in a cell of its own")
    header = _find_header([row for _, row in rows[:first]], rows[first][1])
    sheet = Sheet([], rows, {}, notes) if header is None else Sheet(rows[header][1], rows[header + 1 :], {}, notes)
    if header:
        notes.append(f"Row {rows[header][0]} is the header, and the rows above it are not read.")
    sheet.columns = _find_columns(sheet)
    return sheet


def _tidy(cell: str) -> str:
    cell = visible(tidy(cell[:_MOST_IN_CELL]))
    return cell and unescaped(cell)


def _is_address(cell: str) -> bool:
    return "@" in cell and bool(_ADDRESS.fullmatch(cell[:_MOST_IN_CELL].strip()))


def _addresses(rows: Rows) -> int:
    return sum(_is_address(cell) for row in rows for cell in row)


def _from_workbook(content: bytes) -> tuple[Rows, list[str]]:
    """Return the rows of the sheet that has the most addresses, all made equally wide."""
    sheets = read_workbook(content, _MOST_UNPACKED) or {"": []}
    name = max(sheets, key=lambda name: _addresses(sheets[name]))
    width = min(MOST_COLUMNS, max(map(len, sheets[name]), default=0))
    notes = [f"Only the sheet {quoted(name)} is read."] if sum(map(bool, sheets.values())) > 1 else []
    return [row and row + [""] * (width - len(row)) for row in sheets[name]], notes


def _from_text(content: bytes) -> tuple[Rows, list[str]]:
    """Split the text at the separator that leaves the most addresses in cells of their own."""
    notes: list[PackFault] = []
    try:
        text = decode("The list", content, str, notes)
        splits = [list(csv.reader(io.StringIO(text), delimiter=each, skipinitialspace=True)) for each in ",;\t|"]
    except BadPack as bad:
        raise Refused(str(bad)) from bad
    except csv.Error as error:
        raise Refused("The list cannot be read as CSV. Look for a quotation mark that is never closed") from error
    rows = max(splits, key=_addresses)
    for number, row in enumerate(rows, start=1):
        if any(re.search(r"\n.*@", cell) and re.search(r"\n.*[,;\t|]", cell) for cell in row):
            raise Refused(f"The list, row {number}: a quotation mark is never closed")
    return rows, [f"{note}." for note in notes]


def _fit(heading: str, part: Part) -> int:
    """Return how surely the heading names that part: 1 is surest, and 0 is not at all."""
    words = heading.lower().strip(" :*").replace("’", "'")
    return next((at for at, known in enumerate(_HEADINGS[part], start=1) if re.fullmatch(known, words)), 0)


def _find_header(above: Rows, member: list[str]) -> int | None:
    """Return which of the rows above the first address is the header. It has words over the addresses."""
    column = next(at for at, cell in enumerate(member) if _is_address(cell))
    known = {
        at: sum(any(_fit(cell, part) for part in _HEADINGS) for cell in row)
        for at, row in enumerate(above)
        if row[column : column + 1] not in ([], [""]) and "@" not in row[column]
    }
    # Of rows with no heading that we know, a title has one cell and the header comes before a member with no address.
    return max(known, key=lambda at: (known[at], sum(map(bool, above[at])) > 1, -at), default=None)


def _holds_names(values: list[str]) -> bool:
    names = [
        each for each in values if re.search(r"[^\W\d_]", each) and "@" not in each and not _ANSWER.fullmatch(each)
    ]
    return 2 * len(names) > len(values)


def _repeats(values: list[str]) -> bool:
    """Tell whether a column has few different values, as one for the kind of membership does."""
    return 4 * len(set(values)) <= 3 * len(values)


def _find_columns(sheet: Sheet) -> dict[Part, int]:
    """Choose each column by what it holds, and among those that could be meant, by its heading."""
    values = [sheet.values(column) for column in range(sheet.width)]
    headings = sheet.headings + [""] * (sheet.width - len(sheet.headings))
    counts = {at: count for at, cells in enumerate(values) if (count := _addresses([cells]))}
    columns: dict[Part, int] = {"email": min(counts, key=lambda at: (_fit(headings[at], "email") or 9, -counts[at]))}
    named = [at for at, cells in enumerate(values) if _holds_names(cells)]
    ranked = [at for at, cells in enumerate(values) if any(map(_RANK.fullmatch, cells))]
    parts: tuple[Part, ...] = ("first_name", "last_name", "name", "rank")
    for part in parts:
        fits = {at: fit for at in (ranked if part == "rank" else named) if (fit := _fit(headings[at], part))}
        has_halves = part == "name" and columns.keys() & {"first_name", "last_name"}
        if fits and not (has_halves and min(fits.values()) > 1):
            columns[part] = min((_repeats(values[at]), fit, at) for at, fit in fits.items())[2]
    if not sheet.headings and named:
        is_split = named[0] + 1 in named and not any(" " in cell for cell in values[named[0]])
        columns |= {"first_name": named[0], "last_name": named[0] + 1} if is_split else {"name": named[0]}
    return columns


def read_rows(sheet: Sheet) -> Iterator[ListRow]:
    """Read each row by the chosen columns. A row that only repeats an earlier one is left out."""
    taken: dict[str, ListRow] = {}
    for number, cells in sheet.rows:
        given = {part: cells[at] if at < len(cells) else "" for part, at in sheet.columns.items()}
        row = ListRow(number, given["email"], _full_name(given), None, "")
        try:
            _fill(row, given.get("rank", ""))
            if sheet.headings and (stray := " ".join(cells[len(sheet.headings) :]).strip()):
                raise Refused(f"{quoted(stray)} stands under no heading. A value with a comma needs quotation marks")
            earlier = taken.setdefault(row.address, row)
            if (earlier.name, earlier.rank) != (row.name, row.rank):
                raise Refused(f"row {earlier.row} has the same address, and each member needs one of their own")
            if earlier is not row:
                continue
        except Refused as refusal:
            row.problem = str(refusal)
        yield row


def _fill(row: ListRow, rank: str) -> None:
    """Clean the row's address, which may come with its name or as a link, and read its rank."""
    cell = re.sub("(?i)mailto:", "", row.address)
    if not cell:
        raise Refused("there is no address")
    if cell.count("@") > 1:
        raise Refused(f"{quoted(cell)} holds more than one address")
    shown, address = getaddresses([cell])[-1] if "<" in cell else ("", cell)
    row.name, row.address = row.name or shown, clean_address(address or cell)
    if len(row.name) > 60:
        raise Refused("the name has more than 60 characters")
    if re.search(r"�|\?[^\W\d_]", row.name):
        raise Refused('the name has lost a letter. Save the list as a workbook, or as "CSV UTF-8"')
    number = _RANK.fullmatch(rank)
    if rank.lower() not in ("", "-", "–", "n/a", "none", "unranked") and not (
        number and 1 <= int(number[1]) <= 100_000
    ):
        raise Refused(f"the rank {quoted(rank)} is not a whole number from 1 to 100,000")
    row.rank = int(number[1]) if number else None


def _full_name(given: dict[Part, str]) -> str:
    """Put a name together. Beside first names or surnames, "name" is the other half, unless it holds both."""
    first, last, name = given.get("first_name", ""), given.get("last_name", ""), given.get("name", "")
    if not (first and last) and f" {first or last} " in f" {name.replace(',', ' ')} ":
        return name
    return f"{first or name} {last or name * bool(first)}".strip()
