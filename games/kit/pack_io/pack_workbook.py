"""Writes a pack's sheets as one Excel workbook."""

import io
import re
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath
from typing import Any

from games.kit.errors import Refused
from games.kit.pack_io.sheet_files import CONTENTS
from games.kit.pack_io.sheets import Sheet
from games.kit.pack_io.spreadsheet_damage import LONGEST_CELL, for_text_cell

_LONGEST_TITLE, _WIDEST, _MEASURED_ROWS = 31, 45, 300
_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,8}")
_ADVICE = [
    "Correct the other sheets, and upload the whole workbook. Leave this sheet as it is.",
    "To add a scenario, copy its two sheets and name them alike, such as mine and mine.toml.",
]


def write_workbook(manifest: Mapping[str, Any], sheets: Mapping[str, Sheet]) -> bytes:
    """Return a workbook in which text is typed as text, so that no spreadsheet makes a date or a formula of it."""
    import openpyxl  # it is slow to load

    book, titles = openpyxl.Workbook(write_only=True), _titles(sorted(sheets, key=lambda name: ("/" in name, name)))
    facts = [[key, *([value] if isinstance(value, str) else value)] for key, value in manifest.items()]
    index = [["sheet", title, name] for name, title in titles.items()]
    _write(book.create_sheet(CONTENTS), [*facts, [], *([f"# {line}"] for line in _ADVICE), [], *index], 0, [], [])
    for name, title in titles.items():
        sheet, is_document = sheets[name], name.endswith(".toml")
        rows = [*sheet.above, sheet.header, *sheet.rows]
        if any(len(cell) > LONGEST_CELL - 20 for row in rows for cell in row):
            raise Refused(f"{name} has a value that is too long for a workbook's cell. Take the CSV files instead")
        numbers = range(1, max(map(len, rows))) if is_document else sheet.numbers
        texts = [place for place in range(max(map(len, rows))) if is_document or place not in numbers]
        _write(book.create_sheet(title), rows, len(sheet.above) + 1, list(numbers), texts)
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


def _titles(names: Sequence[str]) -> dict[str, str]:
    """Name each sheet after its file, within the length that Excel allows."""
    titles, taken = {}, {CONTENTS, "history"}  # Excel keeps the second for itself
    for name in names:
        path, number = PurePosixPath(name), 1
        ending = "" if path.suffix == ".csv" else path.suffix
        title = path.stem[: _LONGEST_TITLE - len(ending)] + ending
        while title.lower() in taken:
            number += 1
            title = f"{path.stem[: _LONGEST_TITLE - len(ending) - 4]}-{number}{ending}"
        titles[name] = title
        taken.add(title.lower())
    return titles


def _write(sheet: Any, rows: Sequence[Sequence[str]], headings: int, numbers: list[int], texts: list[int]) -> None:
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    bold, measured = Font(name="Calibri", size=11, bold=True), [row for row in rows[:_MEASURED_ROWS] if row[1:]]
    for place in range(max(map(len, rows))):
        column = sheet.column_dimensions[get_column_letter(place + 1)]
        column.width = min(_WIDEST, 3 + max((len(row[place]) for row in measured if row[place:]), default=2))
        if place in texts:
            column.number_format = "@"  # for what is typed into an empty cell
    if headings:
        sheet.freeze_panes = f"B{headings + 1}"

    def cell(text: str, place: int, is_heading: bool) -> Any:
        if not text:
            return None
        if place in numbers and not is_heading and _NUMBER.fullmatch(text):
            return int(text)
        made = WriteOnlyCell(sheet, for_text_cell(text))
        made.data_type, made.number_format = "s", "@"
        if is_heading:
            made.font = bold
        return made

    for number, row in enumerate(rows):
        is_heading = number < headings or "".join(row[:1]).startswith("# ")
        sheet.append([cell(text, place, is_heading) for place, text in enumerate(row)])
