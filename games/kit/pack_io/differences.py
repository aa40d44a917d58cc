"""Compares two packs, value by value."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

import msgspec

from games.kit.pack_io.cells import Field, fields_of
from games.kit.pack_io.layouts import Layout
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
        found += differences_in(name, base, pack)
    sizes = Counter(each.file for each in found)
    return sorted(found, key=lambda each: (each.column == "provenance", sizes[each.file]))


def changed_files(base: Pack, pack: Pack) -> list[str]:
    """Name the files in which the packs differ, without listing the differences."""
    return [name for name in sorted(base.files.keys() | pack.files.keys()) if any(differences_in(name, base, pack))]


def differences_in(name: str, base: Pack, pack: Pack) -> Iterator[Difference]:
    """Yield the differences in one file."""
    before, after = base.files.get(name, []), pack.files.get(name, [])
    if before is not after and (before != after or name.endswith(".toml")):
        compare = _in_documents if name.endswith(".toml") else _in_tables
        yield from compare(name, before, after, pack)


def key_fields(kind: type[Row], rows: Sequence[Row]) -> Sequence[Field]:
    """Return the fewest leading columns that tell these rows apart or, if some are repeated, most of them."""
    fields, best = fields_of(kind)[:-1], (0, 1)
    for length in range(1, min(_LONGEST_KEY + 1, len(fields))):
        distinct = len({tuple(field.text(row) for field in fields[:length]) for row in rows})
        if distinct == len(rows):
            return fields[:length]
        best = max(best, (distinct, length), key=lambda each: each[0])
    return fields[: best[1]]


def keyed(rows: Sequence[Row], key: Sequence[Field]) -> dict[str, Row]:
    keyed, seen = {}, Counter[str]()
    for row in rows:
        name = " ".join(field.text(row)[:40] for field in key)
        seen[name] += 1
        keyed[name if seen[name] == 1 else f"{name} (no. {seen[name]})"] = row
    return keyed


def _in_tables(name: str, before: Sequence[Row], after: Sequence[Row], pack: Pack) -> Iterator[Difference]:
    kind = type((before or after)[0])
    fields, key = fields_of(kind), key_fields(kind, before or after)
    old, new = keyed(before, key), keyed(after, key)
    layout = Layout.of(kind, pack, [*before, *after])

    def whole(row: Row) -> str:
        return "; ".join(f"{field.name} {text}" for field in fields if (text := field.text(row)))

    for label, row in new.items():
        if label not in old:
            yield Difference(name, label, "", None, whole(row))
        elif row != old[label]:
            changed = _values(old[label], row, layout)
            yield from (Difference(name, label, column, was, now) for column, was, now in changed if was != now)
    yield from (Difference(name, label, "", whole(row), None) for label, row in old.items() if label not in new)
    if [label for label in old if label in new] != [label for label in new if label in old]:
        yield Difference(name, "", "", "the rows' order", "another order")


def _values(old: Row, new: Row, layout: Layout | None) -> Iterator[tuple[str, str, str]]:
    """Yield each column's name with its old and its new text. Each result of a chart is a column of its own."""
    spread = layout.fields if layout and layout.holds(old) and layout.holds(new) else ()
    if layout and spread:
        for heading, was, now in zip_longest(layout.headings, layout.cells(old), layout.cells(new), fillvalue=""):
            yield f"{layout.across.called} {heading}", was, now
    yield from ((field.name, field.text(old), field.text(new)) for field in fields_of(type(new)) if field not in spread)


def _in_documents(name: str, before: Sequence[Row], after: Sequence[Row], pack: Pack) -> Iterator[Difference]:
    old, new = (dict(_leaves(rows[0], "")) if rows else {} for rows in (before, after))
    charts = {field.name: field.across for row in after for field in fields_of(type(row))}
    for path in old | new:
        if (was := old.get(path)) == (now := new.get(path)):
            continue
        if (across := charts.get(path.partition(".")[0])) and was and now and was[0] == now[0] == "[":
            lists = [list(map(str, msgspec.json.decode(text))) for text in (was, now)]
            cells = zip_longest(across.named(pack, max(map(len, lists))), *lists, fillvalue="")
            yield from (Difference(name, path, f"{across.called} {head}", a, b) for head, a, b in cells if a != b)
        else:
            yield Difference(name, "", path, was, now)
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
