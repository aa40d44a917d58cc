"""Lays a TOML file out as rows of cells, a key and then its values, and reads such rows back."""

import json
import re
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import msgspec
from msgspec import inspect as types

from games.kit.pack_io.cells import fields_of, whole_number, yes_or_no
from games.kit.pack_io.faults import BadPack, PackFault, quoted
from games.kit.pack_io.spreadsheet_damage import Damage, unescaped
from games.kit.packs import Pack, Row

HEADER = ["key", "value"]
REMARK = "#"
"""A row that begins with this is not read."""
_DEEPEST = 10
_LISTS = (types.CollectionType, types.TupleType)
_Tree = dict[str, Any]
"""Holds another tree or a row of cells under each key."""


def plain(document: Row) -> dict[str, Any]:
    """Return a document as TOML's own values. TOML has no null, so a key whose value is None is dropped."""

    def without_none(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: without_none(item) for key, item in value.items() if item is not None}
        return [without_none(item) for item in value] if isinstance(value, list | tuple) else value

    return dict(without_none(msgspec.to_builtins(document, str_keys=True)))


def document_rows(document: Row, pack: Pack, source: str = "") -> list[list[str]]:
    """Return the document's rows, with its charts' headings, and the comments that the `source` has above its keys."""
    rows, values = [], plain(document)
    for field in (field for field in fields_of(type(document)) if field.name in values):
        comment = re.search(rf"((?:^#.*\n)+)\[?{re.escape(field.name)}\b", source, re.MULTILINE)
        rows += [[line] for line in comment[1].splitlines()] if comment else []
        own = list(_rows(field.name, values[field.name]))
        if field.across:
            rows.append([f"{REMARK} {field.across.called}", *field.across.named(pack, max(map(len, own)) - 1)])
        rows += own
    return rows


def _rows(path: str, value: Any) -> Iterator[list[str]]:
    if isinstance(value, list) and any(isinstance(item, dict | list) for item in value):
        value = {str(number): item for number, item in enumerate(value, start=1)}
    if isinstance(value, dict) and value:
        for key, item in value.items():
            yield from _rows(f"{path}.{key if re.fullmatch('[A-Za-z0-9_-]+', key) else _in_quotes(key)}", item)
    else:
        yield [path, *map(_cell, value if isinstance(value, dict | list) else [value])]


def _in_quotes(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _cell(value: object) -> str:
    text = ("yes" if value else "no") if isinstance(value, bool) else str(value)
    return text if text == text.strip() and text.isprintable() and text[:1] not in '"' else _in_quotes(text)


def read_rows(name: str, kind: type[Row], rows: Iterable[Sequence[str]]) -> tuple[dict[str, Any], dict[str, int]]:
    """Return the values that a sheet holds, and the row of each top-level key. Raise `BadPack` with every fault."""
    numbered = [(number, [cell.strip() for cell in row]) for number, row in enumerate(rows, start=1)]
    start = next((number for number, row in numbered if [cell.lower() for cell in row[:2]] == HEADER), 0)
    tree: _Tree = {}
    numbers: dict[str, int] = {}
    faults, damage = [], Damage(())
    for number, row in numbered[start:]:
        key = unescaped(row[0]) if row and row[0] else ""
        if not any(row) or key.startswith((REMARK, "```")):
            continue
        try:
            while not row[-1]:
                row.pop()
            if not all(row):
                raise ValueError("a cell is empty, and a later one is not")
            if cause := next(filter(None, (damage.cause(cell) for cell in row[1:] if unescaped(cell) == cell)), None):
                raise ValueError(cause)
            path, cells = _path(key), [unescaped(cell) for cell in row[1:]]
            _plant(tree, path, _typed(cells, _type_at(types.type_info(kind), path)))
            numbers.setdefault(path[0], number)
        except ValueError as error:
            faults.append(PackFault(name, number, key[:60], str(error)))
    if faults or not tree:
        raise BadPack(faults or [PackFault(name, 0, "", "the sheet is empty")])
    return _with_lists(tree, types.type_info(kind)), numbers


def _path(key: str) -> list[str]:
    try:
        nested: Any = tomllib.loads(f"{key[:300]} = 0")
    except ValueError:
        nested = {}
    path = []
    while isinstance(nested, dict) and len(nested) == 1:
        ((part, nested),) = nested.items()
        path.append(part)
    if not 1 <= len(path) <= _DEEPEST:
        raise ValueError('this is no key, such as points.fulda. A part with a space in it needs "quotation marks"')
    return path


def _plant(tree: _Tree, path: Sequence[str], value: object) -> None:
    branch: Any = tree
    for part in path[:-1]:
        branch = branch.setdefault(part, {}) if isinstance(branch, dict) else None
    if not isinstance(branch, dict) or path[-1] in branch:
        raise ValueError("an earlier row has this key too")
    branch[path[-1]] = value


def _choices(kind: types.Type) -> list[types.Type]:
    if isinstance(kind, types.Metadata):
        return _choices(kind.type)
    if isinstance(kind, types.UnionType):
        return [choice for each in kind.types for choice in _choices(each) if not isinstance(each, types.NoneType)]
    return [kind]


def _type_at(kind: types.Type, path: Sequence[str]) -> types.Type:
    """Return the type of the value under a key. That of an unknown key is text, and the key is refused later."""
    for each in _choices(kind) if path else ():
        if isinstance(each, types.StructType):
            inner = next((field.type for field in each.fields if field.encode_name == path[0]), types.AnyType())
            return _type_at(inner, path[1:])
        if isinstance(each, types.DictType):
            return _type_at(each.value_type, path[1:])
        if isinstance(each, types.CollectionType):
            return _type_at(each.item_type, path[1:])
        if isinstance(each, types.TupleType) and path[0].isdecimal() and 0 < int(path[0]) <= len(each.item_types):
            return _type_at(each.item_types[int(path[0]) - 1], path[1:])
    return types.AnyType() if path else kind


def _typed(cells: Sequence[str], kind: types.Type) -> Any:
    choices = _choices(kind)
    if any(isinstance(each, _LISTS) for each in choices):
        return [_typed([cell], _type_at(kind, [str(place)])) for place, cell in enumerate(cells, start=1)]
    if not cells:
        return {} if any(isinstance(each, types.DictType | types.StructType) for each in choices) else ""
    if cells[1:]:
        raise ValueError(f"this key takes one value, and {quoted(cells[1])} stands beside it")
    if all(isinstance(each, types.IntType) for each in choices):
        return whole_number(cells[0])
    if all(isinstance(each, types.BoolType) for each in choices):
        return yes_or_no(cells[0])
    if all(isinstance(each, types.FloatType) for each in choices):
        return cells[0].replace(",", ".")
    if any(isinstance(each, types.IntType) for each in choices) and re.fullmatch("-?[0-9]{1,9}", cells[0]):
        return int(cells[0])
    return json.loads(cells[0]) if re.fullmatch(r'"(?:[^"\\]|\\.)*"', cells[0]) else cells[0]


def _with_lists(value: Any, kind: types.Type) -> Any:
    """Turn each branch with numbered keys back into the list that its type calls for."""
    if not isinstance(value, dict):
        return value
    inner = {key: _with_lists(item, _type_at(kind, [key])) for key, item in value.items()}
    if any(isinstance(each, _LISTS) for each in _choices(kind)) and all(map(str.isdecimal, inner)):
        return [inner[key] for key in sorted(inner, key=int)]
    return inner
