"""Reads an Excel workbook's sheets as rows of text, in memory and within limits."""

import io
import re
import warnings
from collections.abc import Callable, Iterable
from itertools import pairwise
from typing import Any

from games.kit.errors import Refused
from games.kit.pack_io.archives import MEGABYTE, Archive, is_archive

MOST_UNPACKED, MOST_SHEETS, MOST_CELLS = 30 * MEGABYTE, 300, 2_000_000
_END_OF_ROW, _MOST_MARKUP_HELD = re.compile(rb"</(?:\w{1,9}:)?(?:table-row|row|si)>"), 200_000
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_SAVE_AS = 'Save it as an "Excel Workbook (.xlsx)" with no password, or as CSV'

Rows = list[list[str]]


def is_workbook(content: bytes) -> bool:
    """Tell whether a file is a ZIP archive, as a workbook is, or in Excel's old format. Any other may be text."""
    return is_archive(content) or content.startswith(_OLD_EXCEL)


def read_workbook(
    content: bytes, most_unpacked: int = MOST_UNPACKED, *, hidden_too: bool = False, text: Callable[[str], str] = str
) -> dict[str, Rows]:
    """Return the rows of each visible sheet by its name, or raise `Refused`.

    Row 1 is at index 0. Empty cells and rows at the end are dropped. A formula gives the value that was saved with it.
    Cells that are typed as text go through `text`.
    """
    entries = Archive(content).entries if is_archive(content) else {}
    if "[Content_Types].xml" not in entries:
        raise Refused(f"That file is not an .xlsx workbook. {_SAVE_AS}")
    # `zipfile` never unpacks more than an entry's stated size.
    if sum(entry.file_size for entry in entries.values()) > most_unpacked:
        raise Refused(f"A workbook may unpack to {most_unpacked // MEGABYTE} MB at most")
    check_markup(Archive(content))
    try:
        with warnings.catch_warnings(action="ignore"):  # of styles and extensions, which are not read
            return _sheets(content, hidden_too, text)
    except Refused:
        raise
    except Exception as error:  # openpyxl has no error of its own for a damaged file
        raise Refused(f"That workbook cannot be read. {_SAVE_AS}") from error


def check_markup(archive: Archive) -> None:
    """Refuse XML that would take too much memory. A row is held whole while it is read, and so are the styles."""
    for name in (name for name in archive.entries if name.lower().endswith((".xml", ".rels"))):
        xml = archive.read(name, MOST_UNPACKED)
        ends = [0, *(end.end() for end in _END_OF_ROW.finditer(xml)), len(xml)]
        if any(xml.count(b"<", *span) + xml.count(b"=", *span) > _MOST_MARKUP_HELD for span in pairwise(ends)):
            raise Refused("That workbook holds too much besides its values. Copy them to a new one")


def _sheets(content: bytes, hidden_too: bool, text: Callable[[str], str]) -> dict[str, Rows]:
    import openpyxl  # it is slow to load. With defusedxml installed, it refuses XML entities

    book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True, keep_links=False)
    if len(book.worksheets) > MOST_SHEETS:
        raise Refused(f"A workbook may have {MOST_SHEETS} sheets at most")
    sheets: dict[str, Rows] = {}
    chosen: list[Any] = [sheet for sheet in book.worksheets if hidden_too or sheet.sheet_state == "visible"]
    cells = 0
    for sheet in chosen:
        sheet.reset_dimensions()  # some programs state a wrong size
        rows = sheets[sheet.title] = []
        for values in sheet.iter_rows(values_only=True):
            cells += len(values) or 1
            if cells > MOST_CELLS:
                raise Refused(f"A workbook may have {MOST_CELLS:,} cells at most, counting the empty ones among them")
            rows.append(_row(text(value) if isinstance(value, str) else value for value in values))
        while rows and not rows[-1]:
            rows.pop()
    return sheets


def _row(values: Iterable[object]) -> list[str]:
    cells = [_text(value) for value in values]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)
