"""Carries the changes between two packs over to a third, value by value."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import msgspec

from games.kit.pack_io.cells import fields_of
from games.kit.pack_io.differences import key_fields, keyed
from games.kit.pack_io.layouts import Layout
from games.kit.packs import Pack, Row

_ABSENT: Any = object()


def merged(base: Pack, changed: Pack, current: Pack) -> Pack:
    """Return `current` with what `changed` has altered since `base`. Where both altered a value, `changed` wins."""
    if base is current or (base.files == current.files and base.hash == current.hash):  # a hash is costly
        return changed
    pack = Pack(_by_key(base.files, changed.files, current.files, _file))
    return current if pack.files == current.files else pack


def _file(base: list[Row], changed: list[Row], current: list[Row]) -> list[Row]:
    if len(base) == len(changed) == len(current) == 1:
        return [_value(base[0], changed[0], current[0])]
    key = key_fields(type((base or changed)[0]), base or changed)
    return list(_by_key(keyed(base, key), keyed(changed, key), keyed(current, key), _value).values())


def _by_key(
    base: Mapping[Any, Any], changed: Mapping[Any, Any], current: Mapping[Any, Any], both: Callable[..., Any]
) -> dict[Any, Any]:
    """Merge three mappings, calling `both` for an entry that each side altered in its own way."""
    reordered = [key for key in base if key in changed] != [key for key in changed if key in base]
    result = {}
    for key in {**changed, **current} if reordered or list(base) == list(current) else {**current, **changed}:
        was, mine, theirs = (each.get(key, _ABSENT) for each in (base, changed, current))
        if mine in (was, theirs):
            value = theirs
        else:
            value = mine if theirs == was or _ABSENT in (was, mine, theirs) else both(was, mine, theirs)
        if value is not _ABSENT:
            result[key] = value
    return result


def _value(base: Any, changed: Any, current: Any) -> Any:
    if changed == base:
        return current
    if current in (base, changed) or not type(base) is type(changed) is type(current):
        return changed
    if isinstance(base, Row):
        return _row(base, changed, current)
    if isinstance(base, msgspec.Struct):
        return type(base)(**_value(*map(msgspec.structs.asdict, (base, changed, current))))
    return _by_key(base, changed, current, _value) if isinstance(base, dict) else changed


def _row(base: Row, changed: Row, current: Row) -> Row:
    """Merge a row. Each value keeps the provenance of the side that it comes from."""
    values, marks = {}, {}
    for field in fields_of(type(base))[:-1]:
        three = [getattr(row, field.attribute) for row in (base, changed, current)]
        if field.across and field.across.by_die:
            values[field.attribute] = _by_die(base, changed, current) or _value(*three)
        else:
            values[field.attribute] = (_results if field.across else _value)(*three)
        was, mine, theirs = (row.provenance_of(field.attribute) for row in (base, changed, current))
        marks[field.attribute] = mine if mine != was or three[1] not in (three[0], three[2]) else theirs
    row = msgspec.structs.replace(current, **values)
    for column, provenance in marks.items():
        if provenance != row.provenance_of(column):
            row = row.marked(provenance, [column])
    return row


def _results(base: Any, changed: Any, current: Any) -> Any:
    """Merge a chart's lists cell by cell, where they still have the same length."""
    three = (base, changed, current)
    if all(isinstance(each, list) and len(each) == len(base) for each in three):
        return list(map(_results, *three))
    return _by_key(base, changed, current, _results) if isinstance(base, dict) else _value(*three)


def _by_die(*rows: Row) -> Sequence[str]:
    layout = Layout.of(type(rows[0]), Pack({}), rows)
    assert layout is not None
    if not all(map(layout.holds, rows)):
        return []
    return layout.lists(layout.headings, _results(*map(layout.cells, rows)))[0].split()
