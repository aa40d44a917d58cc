"""Lays each file of a pack out as a sheet of cells, for a workbook or a page."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from games.kit.contract import AnyGame
from games.kit.pack_io import documents
from games.kit.pack_io.cells import fields_of
from games.kit.pack_io.layouts import Layout
from games.kit.packs import Pack, Row, row_type


class Sheet(NamedTuple):
    header: list[str]
    rows: list[list[str]]
    """A table's rows each have a cell for every column. A TOML file's are as long as their values."""
    numbers: Collection[int] = ()
    """The places of the columns that hold whole numbers."""
    results: range = range(0)
    """The places of a chart's results."""
    above: Sequence[list[str]] = ()
    """Further headings of a chart, which come from another file."""


def sheet_of(game: AnyGame, pack: Pack, name: str) -> Sheet:
    kind, rows = row_type(game.pack_schema, name), pack.files[name]
    assert kind is not None
    if name.endswith(".toml"):
        source = (game.pack_folder / name).read_text("utf-8") if name in game.shipped_pack.files else ""
        return Sheet(documents.HEADER, documents.document_rows(rows[0], pack, source))
    layout = Layout.of(kind, pack, rows)
    return table_sheet(kind, rows, pack, layout if layout and rows and all(map(layout.holds, rows)) else None)


def table_sheet(kind: type[Row], rows: Sequence[Row], pack: Pack, layout: Layout | None) -> Sheet:
    fields = [field for field in fields_of(kind) if not (layout and field in layout.fields)]
    header, cells = [field.name for field in fields], [[field.text(row) for field in fields] for row in rows]
    numeric = [field.item is int and not field.many for field in fields]
    start, width, above = 0, 0, []
    if layout:
        start, width = fields_of(kind).index(layout.fields[0]), len(layout.headings)
        header[start:start] = layout.headings
        numeric[start:start] = [[field.item for field in layout.fields] == [int]] * width
        for row, own in zip(rows, cells, strict=True):
            own[start:start] = [*layout.cells(row), *[""] * width][:width]
        for label, *headings in layout.across.above(pack) if layout.across.above else ():
            above.append([label, *[""] * (start - 1), *headings[:width]])
    numbers = {place for place, is_number in enumerate(numeric) if is_number}
    return Sheet(header, cells, numbers, range(start, start + width), above)
