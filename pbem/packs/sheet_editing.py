"""Shows one sheet of a player's pack as a form, and saves the cells that they change."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from django.core.paginator import Paginator

from games.kit.errors import Refused
from games.kit.pack_io.check import check_pack
from games.kit.pack_io.documents import REMARK
from games.kit.pack_io.edits import edit_cells
from games.kit.pack_io.merging import merged
from games.kit.pack_io.sheets import Sheet, sheet_of
from games.kit.packs import Pack
from pbem.matches.store import stored_pack
from pbem.packs import history, library
from pbem.packs.models import OwnPack

MOST_CELLS, _MOST_ROWS, _WIDEST = 900, 50, 28
"""Django reads at most a thousand fields of a form."""
Typed = Mapping[tuple[int, int], str]


class Cell(NamedTuple):
    name: str
    """The form's field, or empty for a heading."""
    text: str
    label: str = ""
    size: int = 0


class Line(NamedTuple):
    key: str
    """The row's first value, such as a unit's name."""
    cells: list[Cell]
    is_remark: bool = False


def version_of(own: OwnPack, hash: str) -> Pack:
    """Return the version that a form was made from."""
    if hash != own.stored_id and hash not in history.hashes(own):
        raise Refused("This page was made from a version that the pack no longer has. Open it again")
    return stored_pack(hash)


def form(own: OwnPack, pack: Pack, name: str, search: str, page: int, typed: Typed) -> dict[str, Any]:
    """Return a page of the sheet's rows that have the searched words, and an empty row to add one."""
    sheet, is_table, words = sheet_of(own.rules, pack, name), name.endswith(".csv"), search.casefold().split()
    width = min(MOST_CELLS // 2, max(map(len, [sheet.header, *sheet.rows])) + (not is_table))
    found = [n for n, row in enumerate(sheet.rows) if all(word in " ".join(row).casefold() for word in words)]
    paged = Paginator(found, min(_MOST_ROWS, MOST_CELLS // width - 1) if is_table else MOST_CELLS // width - 1)
    shown = paged.get_page(page)
    rows = {n: sheet.rows[n] for n in shown} | {len(sheet.rows): [""] * (width if is_table else 2)}
    sizes = [max(len(row[place]) for row in rows.values()) for place in range(width)] if is_table else []

    def line(number: int, row: list[str]) -> Line:
        if not is_table and row[0].startswith(REMARK):
            return Line("", [Cell("", text.lstrip("# ")) for text in row], is_remark=True)
        cells = []
        for place, text in enumerate((row if is_table else [*row, ""])[:width]):
            label = f"{row[0] or 'New row'}, {sheet.header[place] if is_table else place or 'key'}"
            size = max(2, min(_WIDEST, sizes[place] if is_table else len(text)))
            cells.append(Cell(f"cell-{number}-{place}", typed.get((number, place), text), label, size))
        return Line(row[0], cells)

    lines = [line(number, row) for number, row in rows.items()]
    return {"sheet": sheet, "page": shown, "lines": lines, "is_table": is_table, "width": width}


def save(own: OwnPack, shown: Pack, name: str, typed: Typed, *, printed: bool) -> int:
    """Save the cells that differ from those that were shown, over any later changes. Return how many they are."""
    sheet, current = sheet_of(own.rules, shown, name), stored_pack(own.stored_id)
    changed = {place: text for place, text in typed.items() if text.strip() != _text_at(sheet, *place).strip()}
    if changed:
        pack = merged(shown, edit_cells(own.rules, shown, name, changed, "printed" if printed else ""), current)
        check_pack(own.rules, pack)
        library.save(own, pack, f"Corrected {len(changed):,} cell{'s' * (len(changed) > 1)} of {name}")
    return len(changed)


def _text_at(sheet: Sheet, row: int, column: int) -> str:
    return sheet.rows[row][column] if row < len(sheet.rows) and column < len(sheet.rows[row]) else ""
