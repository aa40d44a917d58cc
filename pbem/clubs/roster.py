"""Read a list of members from a spreadsheet, and write tables for one."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from email.utils import getaddresses
from typing import Annotated, NamedTuple

from msgspec import Meta

from games.kit.errors import Fault, Refused
from games.kit.pack_io.faults import BadPack, PackFault, quoted
from games.kit.pack_io.spreadsheet_damage import escaped
from games.kit.pack_io.tables import TableReader
from games.kit.pack_io.text import decode
from games.kit.packs import Row
from pbem.accounts.models import clean_address

MOST_BYTES, MOST_LISTED = 1 << 20, 500
_FILE = "The list"
_HEADINGS = {
    "email": r"(?:primary )?(?:e.?)?mail(?:.?ad{1,2}resse?)?|e-mail 1 - value|adresse e.?mail|courriel|correo",
    "name": r"(?:full|display|player|member|your).?name|player|member",
    "first_name": r"(?:first|given).?name|forename|vorname|prénom",
    "last_name": r"(?:last|family).?name|surname|nachname|nom",
    "rank": r"(?:start(?:ing)?|ladder).?(?:rank|position)|ranking|rung|seed|rang",
}
_MOST_TITLE_LINES = 30


class Listed(NamedTuple):
    address: str
    name: str = ""
    rank: int | None = None


class _MemberRow(Row, kw_only=True):
    email: str
    name: str = ""
    first_name: str = ""
    last_name: str = ""
    rank: Annotated[int, Meta(ge=1, le=100_000)] | None = None


def read_members(content: bytes) -> tuple[list[Listed], list[str]]:
    """Return the members, and notes on how the file was read. If one row is wrong, none is taken."""
    if len(content) > MOST_BYTES:
        raise Refused(f"A list of members may have {MOST_BYTES >> 20} MB at most")
    notes: list[PackFault] = []
    reader = TableReader(_FILE, _MemberRow, [], [])
    try:
        text, added = _with_our_headings(decode(_FILE, content, str, notes))
        reader.read(text)
    except BadPack as bad:
        raise Refused([Fault(0, "", str(fault).replace(", provenance", "")) for fault in bad.faults[:20]]) from bad
    if not 1 <= len(reader.rows) <= MOST_LISTED:
        raise Refused(f"A list has 1 to {MOST_LISTED} members, and this one has {len(reader.rows):,}")
    unread = [note.column for note in reader.notes if note.column]
    said = [f"{note}." for note in notes] + [f"Columns that were not read: {', '.join(unread)}."] * bool(unread)
    return _listed(reader, added), said


def _with_our_headings(text: str) -> tuple[str, int]:
    """Give the text our headings, and count the lines added. A bare column of addresses needs no heading."""
    lines = text.split("\n", _MOST_TITLE_LINES)
    if re.fullmatch(r"[^,;\t|]+@[^,;\t|]+", lines[0]) and not re.search(r"[,;\t|]", text):
        return f"email\n{text}", 1
    for ours, theirs in _HEADINGS.items():
        heading = re.compile(rf'(?<![^,;\t|])[ "]{{0,9}}(?:{theirs})[ :*"]{{0,9}}(?![^,;\t|])', re.IGNORECASE)
        for number, line in enumerate(lines[:_MOST_TITLE_LINES]):
            if "@" not in line and not re.search(rf'(?i)(?<![^,;\t|])"?{ours}"?(?![^,;\t|])', line):
                lines[number] = heading.sub(ours, line, count=1)
    return "\n".join(lines), 0


def _listed(reader: TableReader, added: int) -> list[Listed]:
    found: dict[str, Listed] = {}
    faults = []
    for number, row in zip(reader.numbers, reader.rows, strict=True):
        assert isinstance(row, _MemberRow)
        try:
            listed = _member(row)
            if found.setdefault(listed.address, listed) != listed:
                raise Refused(f"{listed.address} is listed twice, with different names or ranks")
        except Refused as refusal:
            faults.append(Fault(0, "", f"{_FILE}, row {number - added}: {refusal}"))
    if faults:
        raise Refused(faults[:20])
    return list(found.values())


def _member(row: _MemberRow) -> Listed:
    """Read a row. An address may come with its name, as mail programs show it, or as a link."""
    cell = re.sub("(?i)mailto:", "", row.email)
    if cell.count("@") > 1:
        raise Refused(f"{quoted(cell)} holds more than one address")
    shown, address = getaddresses([cell])[-1] if "<" in cell else ("", cell)
    name = _full_name(row) or shown
    if len(name) > 60:
        raise Refused(f"the name {quoted(name)} has more than 60 characters")
    return Listed(clean_address(address or cell), name, row.rank)


def _full_name(row: _MemberRow) -> str:
    """Put a name together. Beside first names or surnames, "name" is the other half, unless it holds both."""
    first, last = row.first_name, row.last_name
    if not (first and last) and f" {first or last} " in f" {row.name.replace(',', ' ')} ":
        return row.name
    return f"{first or row.name} {last or row.name * bool(first)}".strip()


def as_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """Write CSV whose text cannot run as a formula. The byte order mark tells Excel that it is UTF-8."""
    out = io.StringIO()
    writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([escaped(cell) if isinstance(cell, str) else cell for cell in row] for row in (header, *rows))
    return out.getvalue().encode("utf-8-sig")
