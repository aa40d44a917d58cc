"""Changes cells of one sheet of a pack, as they are typed on a page."""

from collections.abc import Mapping

from games.kit.contract import AnyGame
from games.kit.pack_io.cells import fields_of
from games.kit.pack_io.faults import BadPack
from games.kit.pack_io.files import read_files
from games.kit.pack_io.sheets import sheet_of
from games.kit.pack_io.spreadsheet_damage import from_text_cell
from games.kit.pack_io.tables import write_records
from games.kit.packs import Pack, Row


def edit_cells(game: AnyGame, pack: Pack, name: str, typed: Mapping[tuple[int, int], str], mark: str = "") -> Pack:
    """Return the pack with new text in a sheet's cells, each named by its row and column from 0.

    The row after the last is a new one, and a row that is emptied is taken out. A table's changed values get the
    provenance `mark`. Raise `BadPack` with every fault in the sheet; the pack as a whole is not checked.
    """
    sheet = sheet_of(game, pack, name)
    rows = [*map(list, sheet.rows), []]
    for (row, column), text in typed.items():
        if row >= len(rows):
            raise BadPack.of(name, "there is no such row", row + 2)
        rows[row] += [""] * (column + 1 - len(rows[row]))
        rows[row][column] = text.strip()
    content = write_records([list(map(from_text_cell, row)) for row in [sheet.header, *rows]]).encode("utf-8-sig")
    edited = read_files(game.pack_schema, {f"{name.removesuffix('.csv')}.csv": content}, pack)
    if not mark or name.endswith(".toml"):
        return edited
    before = [old for old, row in zip([*pack.files[name], None], rows, strict=True) if any(row)]
    if len(before) != len(edited.files[name]):
        return edited
    marked = [_marked(old, new, mark) for old, new in zip(before, edited.files[name], strict=True)]
    return Pack(edited.files | {name: marked})


def _marked(old: Row | None, new: Row, mark: str) -> Row:
    """Mark the changed values. A chart's line has one provenance, which one corrected result does not settle."""
    if old is None or old == new or old.provenance != new.provenance:
        return new
    fields = (field for field in fields_of(type(new)) if not field.across and field.text(old) != field.text(new))
    columns = [field.attribute for field in fields if new.provenance_of(field.attribute) != mark]
    return new.marked(mark, columns) if columns else new
