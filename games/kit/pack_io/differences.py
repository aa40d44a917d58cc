"""Compares two packs, value by value."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import msgspec

from games.kit.pack_io.cells import Field, fields_of
from games.kit.packs import Pack, Row

_LONGEST_KEY, _LONGEST_SHOWN = 3, 400


class Difference(NamedTuple):
    """Describes one changed value. `was` is None for what was added, and `now` for what was taken out."""

    file: str
    row: str
    """The values that tell the row from the others, such as a unit's name."""
    column: str
    was: str | None
    now: str | None

    def __str__(self) -> str:
        place = ", ".join(filter(None, (self.file, self.row, self.column)))
        if self.was is None or self.now is None:
            return f"{place}: added {_short(self.now)}" if self.was is None else f"{place}: removed {_short(self.was)}"
        return f"{place}: {_short(self.was)} → {_short(self.now)}"


def _short(text: str | None) -> str:
    return f"{text[:_LONGEST_SHOWN]}..." if text and len(text) > _LONGEST_SHOWN else text or "(empty)"


def differences(base: Pack, pack: Pack) -> list[Difference]:
    """List how `pack` differs from `base`. Changed provenances come last, so that they hide no other change."""
    found: list[Difference] = []
    for name in sorted(base.files.keys() | pack.files.keys()):
        before, after = base.files.get(name, []), pack.files.get(name, [])
        if before != after or name.endswith(".toml"):
            compare = _in_documents if name.endswith(".toml") else _in_tables
            found += compare(name, before, after)
    sizes = Counter(each.file for each in found)
    return sorted(found, key=lambda each: (each.column == "provenance", sizes[each.file]))


def key_fields(kind: type[Row], rows: Sequence[Row]) -> Sequence[Field]:
    """Return the fewest leading columns that tell these rows apart."""
    fields = fields_of(kind)[:-1]
    for length in range(1, min(_LONGEST_KEY + 1, len(fields))):
        if len({tuple(field.text(row) for field in fields[:length]) for row in rows}) == len(rows):
            return fields[:length]
    return fields[:1]


def _keyed(rows: Sequence[Row], key: Sequence[Field]) -> dict[str, Row]:
    keyed, seen = {}, Counter[str]()
    for row in rows:
        name = " ".join(field.text(row)[:40] for field in key)
        seen[name] += 1
        keyed[name if seen[name] == 1 else f"{name} (no. {seen[name]})"] = row
    return keyed


def _in_tables(name: str, before: Sequence[Row], after: Sequence[Row]) -> Iterator[Difference]:
    kind = type((before or after)[0])
    fields, key = fields_of(kind), key_fields(kind, before or after)
    old, new = _keyed(before, key), _keyed(after, key)

    def whole(row: Row) -> str:
        return "; ".join(f"{field.name} {text}" for field in fields if (text := field.text(row)))

    for label, row in new.items():
        if label not in old:
            yield Difference(name, label, "", None, whole(row))
        elif row != old[label]:
            changed = ((field.name, field.text(old[label]), field.text(row)) for field in fields)
            yield from (Difference(name, label, column, was, now) for column, was, now in changed if was != now)
    yield from (Difference(name, label, "", whole(row), None) for label, row in old.items() if label not in new)
    if [label for label in old if label in new] != [label for label in new if label in old]:
        yield Difference(name, "", "", "the rows' order", "another order")


def _in_documents(name: str, before: Sequence[Row], after: Sequence[Row]) -> Iterator[Difference]:
    old, new = (dict(_leaves(rows[0], "")) if rows else {} for rows in (before, after))
    for path in old | new:
        if old.get(path) != new.get(path):
            yield Difference(name, "", path, old.get(path), new.get(path))
    if old == new and list(old) != list(new):
        yield Difference(name, "", "", "the keys' order", "another order")


def _leaves(value: Any, path: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, msgspec.Struct):
        value = msgspec.structs.asdict(value)
    if isinstance(value, list | tuple) and not all(isinstance(item, str | int) for item in value):
        value = dict(enumerate(value, start=1))
    if isinstance(value, dict) and value:
        for key, item in value.items():
            yield from _leaves(item, f"{path}.{key}" if path else str(key))
    elif value is not None:
        yield path, value if isinstance(value, str) else msgspec.json.encode(value).decode()
