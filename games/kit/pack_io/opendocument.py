"""Reads the sheets of an OpenDocument spreadsheet, which LibreOffice saves by default, as rows of text."""

import io
from collections.abc import Callable, Iterator
from xml.etree.ElementTree import Element

from defusedxml.ElementTree import iterparse

from games.kit.errors import Refused
from games.kit.pack_io.archives import Archive, is_archive
from games.kit.pack_io.workbook import MOST_CELLS, MOST_SHEETS, MOST_UNPACKED, Rows, check_markup

_OFFICE, _TABLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("office", "table", "text")
)
_MOST_COLUMNS, _MOST_SPACES = 1024, 100


def is_opendocument(content: bytes) -> bool:
    return is_archive(content) and {"mimetype", "content.xml"} <= Archive(content).entries.keys()


def read_opendocument(content: bytes, text: Callable[[str], str]) -> dict[str, Rows]:
    """Return the rows of each sheet by its name, or raise `Refused`. Cells that are typed as text go through `text`."""
    check_markup(Archive(content))
    sheets: dict[str, Rows] = {}
    rows: Rows = []
    empty_rows = cells = 0
    try:
        for _, element in iterparse(io.BytesIO(Archive(content).read("content.xml", MOST_UNPACKED))):
            if element.tag == f"{_TABLE}table-row":
                row, repeats = _row(element, text), max(1, int(element.get(f"{_TABLE}number-rows-repeated", 1)))
                cells += len(row) * repeats + empty_rows if row else 1
                if cells > MOST_CELLS:
                    raise Refused(f"A workbook may have {MOST_CELLS:,} cells at most")
                rows += [[]] * empty_rows + [row] * repeats if row else []
                empty_rows = 0 if row else empty_rows + repeats
                element.clear()
            elif element.tag == f"{_TABLE}table":
                sheets[element.get(f"{_TABLE}name", "")], rows, empty_rows = rows, [], 0
                element.clear()
            if len(sheets) > MOST_SHEETS:
                raise Refused(f"A workbook may have {MOST_SHEETS} sheets at most")
    except (SyntaxError, ValueError, RecursionError) as error:
        raise Refused("That workbook is damaged, or has a password") from error
    return sheets


def _row(row: Element, text: Callable[[str], str]) -> list[str]:
    cells: list[str] = []
    for cell in row:
        repeats = min(int(cell.get(f"{_TABLE}number-columns-repeated", 1)), _MOST_COLUMNS - len(cells))
        cells += [_value(cell, text)] * repeats
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _value(cell: Element, text: Callable[[str], str]) -> str:
    """Return a cell's stored value, which its format may hide, or else its text without any comment."""
    for name in ("value", "date-value", "boolean-value"):
        if stored := cell.get(_OFFICE + name):
            return stored
    shown = "\n".join("".join(_pieces(paragraph)) for paragraph in cell.findall(f"{_TEXT}p"))
    return text(shown) if cell.get(f"{_OFFICE}value-type") == "string" else shown


def _pieces(element: Element) -> Iterator[str]:
    if element.tag in (f"{_TEXT}s", f"{_TEXT}tab", f"{_TEXT}line-break"):
        yield " " * min(_MOST_SPACES, int(element.get(f"{_TEXT}c", 1)))
    yield element.text or ""
    for child in element:
        yield from _pieces(child)
        yield child.tail or ""
