"""Reads a pack from CSV and TOML files.

A CSV column holds a string, a whole number, yes or no, one of a Literal's words, or a list of those with spaces
between. An empty cell takes the field's default.
"""

import csv
import io
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from msgspec import inspect

from games.kit.packs import Pack, Row, Schema, read_provenance, row_type


class PackFault(NamedTuple):
    file: str
    row: int
    column: str
    reason: str

    def __str__(self) -> str:
        row = f", row {self.row}" if self.row else ""
        column = f", column {self.column}" if self.column else ""
        return f"{self.file}{row}{column}: {self.reason}"


class BadPack(Exception):
    def __init__(self, faults: list[PackFault]) -> None:
        super().__init__("\n".join(map(str, faults)))
        self.faults = faults


def read_folder(schema: Schema, folder: Path, base: Pack | None = None) -> Pack:
    paths = (path for path in sorted(folder.rglob("*")) if path.suffix in (".csv", ".toml"))
    return read_files(schema, {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}, base)


def read_files(schema: Schema, files: Mapping[str, bytes], base: Pack | None = None) -> Pack:
    """The pack that these files make, laid over `base`. Raises `BadPack` with every fault."""
    faults: list[PackFault] = []
    read = dict(base.files) if base else {}
    for name, content in files.items():
        kind = row_type(schema, name)
        if kind is None:
            faults.append(PackFault(name, 0, "", f"this game's files are {', '.join(schema)}"))
            continue
        try:
            text = content.decode("utf-8-sig")
            records = [(0, tomllib.loads(text))] if name.endswith(".toml") else _records(text, kind)
        except ValueError as error:
            faults.append(PackFault(name, 0, "", str(error)))
            continue
        read[name] = []
        for number, record in records:
            try:
                row = msgspec.convert(record, kind, strict=False)
                read_provenance(row.provenance)
                read[name].append(row)
            except ValueError as error:
                faults.append(PackFault(name, number, "", str(error)))
    if faults:
        raise BadPack(faults)
    return Pack(read)


def _records(text: str, kind: type[Row]) -> list[tuple[int, dict[str, Any]]]:
    info = inspect.type_info(kind)
    assert isinstance(info, inspect.StructType)
    types = {field.encode_name: field.type for field in info.fields}
    return [
        (number, {column: _cell(cell, types.get(column)) for column, cell in record.items() if cell})
        for number, record in enumerate(csv.DictReader(io.StringIO(text, newline="")), start=2)
    ]


def _cell(text: str, kind: inspect.Type | None) -> Any:
    if isinstance(kind, inspect.ListType):
        return text.split()
    return {"yes": True, "no": False}.get(text, text) if isinstance(kind, inspect.BoolType) else text
