"""Reads and writes the cells of one column, according to its field's type."""

import re
import types
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from functools import cache, cached_property
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin, get_type_hints

import msgspec

from games.kit.charts import Across
from games.kit.fields import HEX_PATTERN, Name
from games.kit.pack_io.faults import quoted
from games.kit.pack_io.spreadsheet_damage import Damage, cut_short, escaped, unescaped
from games.kit.packs import Row, read_provenance

LARGEST_NUMBER = 999_999_999
_YES = ("yes", "y", "true", "1", "x", "ja", "wahr", "oui", "vrai", "si", "sí", "verdadero")
_NO = ("no", "n", "false", "0", "nein", "falsch", "non", "faux", "falso")
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060\xad"))
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_NUMBER = re.compile(r"[+-]?[0-9]{1,30}(?:[.,][0-9]{0,30})?(?:e[+-]?[0-9]{1,2})?")
_GROUPED = re.compile(r"[+-]?[1-9][0-9]{0,2}(?:[., '][0-9]{3})+")
_HEX = re.compile(r"([A-Z]?[0-9]{4}|[0-9]{1,3})(?:[.,]0{1,2})?")


class Field(NamedTuple):
    name: str
    """As the header spells it."""
    attribute: str
    hint: Any
    item: Any
    """The type of its value or, in a list, of each item."""
    many: bool
    is_hex: bool
    required: bool
    default: object
    across: Across | None

    def items(self, row: Row) -> Sequence[Any]:
        return self._items(getattr(row, self.attribute))

    def _items(self, value: Any) -> Sequence[Any]:
        return () if value is None or value == "" else value if self.many else (value,)

    def text(self, row: Row) -> str:
        return self.spelt(getattr(row, self.attribute))

    def spelt(self, value: object) -> str:
        words = (("yes" if item else "no") if isinstance(item, bool) else str(item) for item in self._items(value))
        return " ".join(words)

    def cell(self, row: Row) -> str:
        """Return the value as a CSV cell. Hexes and single numbers survive a spreadsheet, so they are not escaped."""
        text = self.text(row)
        plain = (self.item is int and not self.many) or (self.is_hex and HEX_PATTERN.fullmatch(text))
        return text if plain else escaped(text)


@cache
def fields_of(kind: type[Row]) -> tuple[Field, ...]:
    hints, fields = get_type_hints(kind, include_extras=True), []
    for info in msgspec.structs.fields(kind):
        item, many, marks = hints[info.name], False, list[object]()
        while (origin := get_origin(item)) in (Annotated, Union, types.UnionType, list, tuple):
            inner = [each for each in get_args(item) if each not in (type(None), Ellipsis)]
            if origin is not Annotated and len(set(inner)) > 1:
                break
            item, many, marks = inner[0], many or origin in (list, tuple), marks + inner[1:]
        default = info.default if info.default_factory is msgspec.NODEFAULT else info.default_factory()
        is_hex = any(isinstance(mark, Name) and mark.category == "hex" for mark in marks)
        across = next((mark for mark in marks if isinstance(mark, Across)), None)
        fields.append(Field(info.encode_name, info.name, info.type, item, many, is_hex, info.required, default, across))
    return tuple(sorted(fields, key=lambda field: field.name == "provenance"))


def tidy(cell: str) -> str:
    """Remove stray spaces and invisible characters, and compose accents."""
    if not cell.isascii():
        cell = unicodedata.normalize("NFC", cell.translate(_INVISIBLE))
    return " ".join(cell.split())


class Column:
    """Reads one column's cells. The shipped values settle letter case, and show what a spreadsheet has changed.

    `shipped` holds the shipped pack's rows of this kind, or is None while that pack itself is read.
    """

    def __init__(self, field: Field, shipped: Iterable[Row] | None) -> None:
        self.field, self.is_upload = field, shipped is not None
        self._known = {item: None for row in shipped or () for item in field.items(row) if isinstance(item, str)}
        self._read_item = self._reader()

    def _reader(self) -> Callable[[str], Any]:
        field = self.field
        if field.name == "provenance":
            return tidy_provenance
        if field.is_hex:
            return self._hex
        if get_origin(field.item) is Literal:
            return self._choice
        readers: dict[object, Callable[[str], Any]] = {int: whole_number, bool: yes_or_no}
        return readers.get(field.item, self._word)

    def read(self, cell: str) -> Any:
        """Return a cell's value, or None for an empty one. Raise `ValueError` with the cause if it is wrong."""
        if self.is_upload and (cause := cut_short(cell)):
            raise ValueError(cause)
        if not (cell := tidy(cell)):
            return None
        if _CONTROL.search(cell):
            raise ValueError(f"{quoted(cell)} has a control character in it")
        text = unescaped(cell)
        if self.is_upload and text == cell and not self._is_shipped(cell) and (cause := self._damage.cause(cell)):
            raise ValueError(cause)
        if not self.field.many:
            return self._read_item(text) if text else None
        words = (word if word in self._known or not self.is_upload else word.rstrip(",;") for word in text.split())
        return [self._read_item(word) for word in words if word]

    def _is_shipped(self, cell: str) -> bool:
        if self.field.is_hex and _HEX.fullmatch(cell):
            return True
        return cell in self._known or cell.casefold() in self._spellings

    @cached_property
    def _damage(self) -> Damage:
        return Damage(self._known)

    @cached_property
    def _spellings(self) -> dict[str, list[str]]:
        spellings: dict[str, list[str]] = {}
        for word in self._known:
            spellings.setdefault(word.casefold(), []).append(word)
        return spellings

    def _word(self, text: str) -> str:
        if not self.is_upload or text in self._known:
            return text
        spellings = self._spellings.get(text.casefold(), [text])
        if len(spellings) > 1:
            raise ValueError(f"{quoted(text)} could be {' or '.join(map(quoted, spellings))}: letter case matters here")
        return spellings[0]

    def _choice(self, text: str) -> Any:
        choices = get_args(self.field.item)
        for fold in (str, str.casefold):
            for choice in choices:
                if fold(str(choice)) == fold(text):
                    return choice
        raise ValueError(f"{quoted(text)} is not one of {', '.join(str(choice) for choice in choices if choice != '')}")

    def _hex(self, text: str) -> str:
        if text in self._known or (len(text) == 4 and text.isascii() and text.isdigit()):
            return text
        if found := _HEX.fullmatch(unicodedata.normalize("NFKC", text).upper()):
            return found[1].zfill(4)
        if re.fullmatch(r"[1-9][.,][0-9]{1,6}[eE]\+0?[1-3]", text):
            return f"{whole_number(text):04}"
        if self.is_upload and text.casefold() not in self._spellings:
            raise ValueError(f"{quoted(text)} is not a hex number, such as 0113")
        return self._word(text)


def whole_number(text: str) -> int:
    plain = text.lower() if text.isascii() else re.sub("[−–]", "-", unicodedata.normalize("NFKC", text).lower())
    if _GROUPED.fullmatch(plain):
        raise ValueError(f"{quoted(text)} may hold a thousands separator or a decimal mark. Write only the digits")
    if not _NUMBER.fullmatch(plain):
        raise ValueError(f"{quoted(text)} is not a whole number, such as 12 or -3")
    number = Decimal(plain.replace(",", "."))
    if abs(number) > LARGEST_NUMBER:
        raise ValueError(f"{quoted(text)} is too large: a number has nine digits at most")
    if "e" in plain and int(number.as_tuple().exponent) > 0:
        raise ValueError(f"{quoted(text)} may have been rounded by a spreadsheet. Write all its digits")
    if number != int(number):
        raise ValueError(f"{quoted(text)} has a fraction, and this column takes whole numbers")
    return int(number)


def yes_or_no(text: str) -> bool:
    if text.lower() not in _YES + _NO:
        raise ValueError(f'{quoted(text)} is neither "yes" nor "no"')
    return text.lower() in _YES


def tidy_provenance(text: str) -> str:
    spaced = re.sub(r" ?([:;]) ?", r"\1 ", re.sub(r" ?\( ?", " (", text.lower())).replace(" )", ")")
    read_provenance(spaced)
    return spaced
