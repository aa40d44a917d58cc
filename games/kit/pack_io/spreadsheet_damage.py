"""Keeps spreadsheets from changing exported text, and recognises cells that they have changed.

An exported cell that a spreadsheet would take for a date, a number or a formula begins with an apostrophe. That
keeps it text however often the file is opened and saved.
"""

import re
from collections.abc import Iterable, Iterator

from games.kit.pack_io.faults import quoted

_MONTH = (
    r"(?:jan(?:uary|v)?|feb(?:ruary)?|f[eé]vr?|mar(?:ch|s)?|m[aä]r|mrz|mrt|apr(?:il)?|a[bv]r|ma[yi]|mei|june?|juin"
    r"|july?|juil|aug(?:ust)?|ago|ao[uû]t|sep(?:t|tember)?|o[ck]t(?:ober)?|nov(?:ember)?|d[eéi][cz](?:ember)?|ene)\.?"
)
_DATE = re.compile(
    rf"\d\d?\.?[-/ ]{_MONTH}(?:[-/ ]\d{{2,4}})?|{_MONTH}[-/ ]\d{{1,4}}(?:, \d{{4}})?"
    r"|(?:(?:19|20)\d\d[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:19|20)\d\d)(?:[ T]\d\d?:.*)?"
    r"|\d\d[/.]\d\d[/.]\d\d|\d+月\d+日|\d\d?:\d\d(?::\d\d)?(?: [ap]m)?",
    re.IGNORECASE,
)
_DATE_PRONE = re.compile(r"\d\d?[-/.:]\d{1,4}(?:[-/.]\d{1,4})?")
_DAY_COUNT = re.compile(r"[1-5]\d{4}(?:[.,]0+)?|0[.,]\d{4,}")
_SHORT_DATE = re.compile(r"0\d[-/.]\d\d\.?|\d\d?[-/.]0\d\.?|\d\d?/\d\d?/[23]\d")
_ERROR = re.compile(r"#(?:[A-ZÜ/0]+[!?]|N/A|NV|#+)|Err:5\d\d")
_SURVIVES = re.compile(r"[1-9]\d{0,8}|0")
_WORD_AT_RISK = re.compile(rf"true|false|wahr|falsch|vrai|faux|{_MONTH}[-/ ]?\d.*", re.IGNORECASE)
_FORMULA = re.compile(r'="((?:[^"]|"")*)"')
LONGEST_CELL = 32_767
_KEEP_AS_TEXT = "with an apostrophe in front, which keeps it text"


def _is_at_risk(text: str) -> bool:
    text = text.lstrip("'")
    return bool(text) and (not text[0].isalpha() or bool(_WORD_AT_RISK.fullmatch(text)))


def escaped(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would take for a date, a number or a formula."""
    return f"'{text}" if _is_at_risk(text) and not _SURVIVES.fullmatch(text) else text


def unescaped(cell: str) -> str:
    """Remove the apostrophe or formula that kept a cell text. The apostrophe of 's-Hertogenbosch stays."""
    if cell[0] in "'’" and _is_at_risk(cell[1:]):
        return cell[1:].strip()
    formula = _FORMULA.fullmatch(cell)
    return formula[1].replace('""', '"').strip() if formula else cell


def _needs_apostrophe(text: str) -> bool:
    """Tell whether even a workbook's text cell could not be told from an escaped value or from an error."""
    return text.startswith(("'", "’", "=")) or bool(_ERROR.fullmatch(text))


def for_text_cell(text: str) -> str:
    """Return a value as a workbook's text cell holds it, which is nearly always as it stands."""
    return escaped(text) if _needs_apostrophe(text) else text


def from_text_cell(text: str) -> str:
    """Return a text cell as a CSV file would hold it. Its type vouches for it, as an apostrophe does."""
    text = text.strip()
    return text if _needs_apostrophe(text) else escaped(text)


class Damage:
    """Recognises what a spreadsheet has made of one column's shipped values."""

    def __init__(self, shipped: Iterable[str]) -> None:
        values = list(shipped)
        self._date_prone = next((value for value in values if _DATE_PRONE.fullmatch(value)), None)
        self._damaged = {damaged: (value, cause) for value in values for damaged, cause in _damaged_forms(value)}

    def cause(self, cell: str) -> str | None:
        """Say how a spreadsheet has changed this cell, or return None if it looks as it was typed."""
        if cell in self._damaged:
            value, cause = self._damaged[cell]
            return f"{quoted(cell)} looks like {quoted(value)} after {cause}"
        if _DATE.fullmatch(cell) or (self._date_prone and (_DAY_COUNT.fullmatch(cell) or _SHORT_DATE.fullmatch(cell))):
            return (
                f"{quoted(cell)} looks like a date or time that a spreadsheet made out of a value such as "
                f"{self._date_prone or '2-1'}. Type the value again {_KEEP_AS_TEXT}"
            )
        if _ERROR.fullmatch(cell):
            return f"{quoted(cell)} is a spreadsheet's error. Type the value again {_KEEP_AS_TEXT}"
        if cell.startswith("="):
            return f"{quoted(cell)} is a formula, and formulas are never run. Type its value"
        if "�" in cell:
            return f'{quoted(cell)} has lost a letter to the wrong encoding. Type it again, and save as "CSV UTF-8"'
        return None


def cut_short(cell: str) -> str | None:
    if LONGEST_CELL - 10 <= len(cell) <= LONGEST_CELL:
        return f"a spreadsheet cut this cell off at {LONGEST_CELL:,} characters. Leave the file out of your pack"
    return None


def _damaged_forms(value: str) -> Iterator[tuple[str, str]]:
    if not value.isascii():
        lost = 'saving in an encoding that lacks its letters. Type it again, and save as "CSV UTF-8"'
        yield value.encode("cp1252", "replace").decode("cp1252"), lost
        yield value.encode("ascii", "replace").decode(), lost
        misread = "its UTF-8 was opened as another encoding. Type it again, or start from a new export"
        yield " ".join(value.encode().decode("cp1252", "replace").split()), misread
    elif number := re.fullmatch(r"(?:\+|(?=0\d))(\d{1,9})|\((\d{1,9})\)", value):
        cause = f"a spreadsheet took it for a number. Type the value you mean {_KEEP_AS_TEXT}"
        yield str(int(number[1])) if number[1] else f"-{int(number[2])}", cause
