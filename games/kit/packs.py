"""Holds a game's components as typed values, each with its provenance. A hash of the values identifies the pack."""

import hashlib
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from fnmatch import fnmatchcase
from functools import cache, cached_property, lru_cache
from typing import Any, Self, TypeVar

import msgspec
from msgspec import Struct

PROVENANCES = ("printed", "example", "reconstructed")
_LONGEST_KEPT = 4_000_000


class Row(Struct, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """Declares one row of a CSV file, or one whole TOML file.

    `provenance` covers every value, with exceptions by column: `reconstructed (printed: name size; example: attack)`.
    """

    provenance: str = "reconstructed"

    def provenance_of(self, column: str) -> str:
        usual, exceptions = read_provenance(self.provenance)
        return exceptions.get(column, usual)

    def marked(self, provenance: str, columns: Iterable[str]) -> Self:
        """Return a copy in which these columns have that provenance."""
        usual, exceptions = read_provenance(self.provenance)
        groups: dict[str, list[str]] = {}
        for column, kind in (exceptions | dict.fromkeys(columns, provenance)).items():
            groups.setdefault(kind, []).append(column)
        listed = "; ".join(f"{kind}: {' '.join(names)}" for kind, names in groups.items() if kind != usual)
        return msgspec.structs.replace(self, provenance=f"{usual} ({listed})" if listed else usual)


R = TypeVar("R", bound=Row)
Schema = Mapping[str, type[Row]]
"""File names, or patterns such as `scenarios/*.toml`, and the type of their rows."""


@lru_cache(maxsize=1024)
def read_provenance(text: str) -> tuple[str, dict[str, str]]:
    """Return the provenance of a row's values, and the columns that have another."""
    word = "|".join(PROVENANCES)
    found = re.fullmatch(rf"({word})(?: \(((?:{word}): [\w ]+(?:; (?:{word}): [\w ]+)*)\))?", text)
    if not found:
        raise ValueError(f'write one of {", ".join(PROVENANCES)}, with any exceptions as "printed (example: attack)"')
    groups = (group.split(": ") for group in found[2].split("; ")) if found[2] else ()
    return found[1], {column: provenance for provenance, columns in groups for column in columns.split()}


def row_type(schema: Schema, name: str) -> type[Row] | None:
    return next((kind for pattern, kind in schema.items() if fnmatchcase(name, pattern)), None)


class Pack:
    """Holds each file's rows by the file's name. A TOML file is a list of one row."""

    def __init__(self, files: Mapping[str, list[Any]], stored: bytes | None = None) -> None:
        self.files = dict(sorted(files.items()))
        self._stored = stored

    @classmethod
    def decode(cls, schema: Schema, stored: bytes) -> "Pack":
        """Load a stored pack. It keeps the stored bytes, and so its hash, even if the row types gain fields."""
        return cls(decode_files(schema, stored), stored)

    def encode(self) -> bytes:
        """Return the pack as it is stored. A very large one is encoded anew each time, to save memory."""
        if self._stored is not None:
            return self._stored
        for name, rows in self.files.items():
            nested = (each for each in values_in(rows) if isinstance(each, Struct))
            _share_defaults(list(nested) if name.endswith(".toml") else rows)
        stored = msgspec.json.encode(self.files)
        if len(stored) <= _LONGEST_KEPT:
            self._stored = stored
        return stored

    @cached_property
    def hash(self) -> str:
        return hashlib.sha256(self.encode()).hexdigest()

    def rows(self, name: str, kind: type[R]) -> list[R]:
        return self.files.get(name, [])

    def document(self, name: str, kind: type[R]) -> R:
        return self.rows(name, kind)[0]

    def documents(self, pattern: str, kind: type[R]) -> dict[str, R]:
        """Return the TOML files that match a pattern, by name without folder or ending."""
        names = (name for name in self.files if fnmatchcase(name, pattern))
        return {name.rpartition("/")[2].removesuffix(".toml"): self.document(name, kind) for name in names}

    def provenance(self) -> dict[str, int]:
        """Count the values of each provenance, leaving out empty cells."""
        counts = Counter(
            row.provenance_of(column)
            for rows in self.files.values()
            for row in rows
            for column in row.__struct_fields__
            if column != "provenance" and getattr(row, column) not in (None, "", [], {})
        )
        return {provenance: counts[provenance] for provenance in PROVENANCES}


def decode_files(schema: Schema, stored: bytes, names: Collection[str] | None = None) -> dict[str, list[Any]]:
    """Load the files of a stored pack, or only the named ones."""
    raw = msgspec.json.decode(stored, type=dict[str, msgspec.Raw])
    return {name: _decoder(row_type(schema, name)).decode(raw[name]) for name in raw if names is None or name in names}


def values_in(value: Any) -> Iterator[Any]:
    """Yield a value and all that is nested in it, the keys of dictionaries included."""
    yield value
    if isinstance(value, Struct):
        value = msgspec.structs.astuple(value)
    if isinstance(value, dict | list | tuple):
        for item in [*value, *value.values()] if isinstance(value, dict) else value:
            yield from values_in(item)


def _share_defaults(structs: Iterable[Any]) -> None:
    """Replace each value that equals its default by that very object, so that msgspec omits it from the hash."""
    for struct in structs:
        for name, default in _defaults(struct.__class__):
            value = getattr(struct, name)
            if value is not default and value == default:
                msgspec.structs.force_setattr(struct, name, default)


@cache
def _defaults(kind: Any) -> list[tuple[str, object]]:
    fields = msgspec.structs.fields(kind)
    return [(field.name, field.default) for field in fields if field.default is not msgspec.NODEFAULT]


@cache
def _decoder(kind: Any) -> "msgspec.json.Decoder[list[Any]]":
    return msgspec.json.Decoder(list[kind])
