"""Lays a chart's rows out as they are printed, one result to a cell under its heading, and reads them back."""

import re
from collections.abc import Sequence
from itertools import groupby, zip_longest

from games.kit.charts import Across
from games.kit.pack_io.cells import Field, fields_of
from games.kit.pack_io.faults import quoted
from games.kit.packs import Pack, Row

HEADING = re.compile(r"[+-]?[0-9]")
"""A chart's heading begins like this, and no column's name does."""


class Layout:
    """Spreads the lists that a row type marks with `Across`. Two such lists share their cells, as in `1/3`."""

    def __init__(self, across: Across, fields: Sequence[Field], pack: Pack, rows: Sequence[Row]) -> None:
        self.across, self.fields = across, fields
        limits = [limit for row in rows for limit, _ in self._runs(row)] if across.by_die else []
        self._first = min([across.first, *limits])
        width = max((len(self.cells(row)) for row in rows), default=0)
        self.headings = across.named(pack, width, self._first)

    @classmethod
    def of(cls, kind: type[Row], pack: Pack, rows: Sequence[Row]) -> "Layout | None":
        """Return a layout that is wide enough for these rows, or None if they are no chart."""
        fields = [field for field in fields_of(kind) if field.across]
        return cls(fields[0].across, fields, pack, rows) if fields and fields[0].across else None

    def _runs(self, row: Row) -> list[tuple[int, str]]:
        return [(int(limit), result) for limit, result in (item.split(":", 1) for item in self.fields[0].items(row))]

    def cells(self, row: Row) -> list[str]:
        if not self.across.by_die:
            lists = (field.items(row) for field in self.fields)
            return ["/".join(map(str, items)) for items in zip_longest(*lists, fillvalue="")]
        cells: list[str] = []
        for limit, result in self._runs(row):
            cells += [result] * (limit - self._first + 1 - len(cells))
        return cells

    def holds(self, row: Row) -> bool:
        """Tell whether the row's cells read back as the same lists. Those of `8:A 20:A` do not."""
        try:
            return self.lists(self.headings, self.cells(row)) == [field.text(row) for field in self.fields]
        except ValueError:
            return False

    def lists(self, headings: Sequence[str], cells: Sequence[str]) -> list[str]:
        """Return each field's list as a CSV file writes it. Raise `ValueError` with the cause if a cell is wrong."""
        filled = [re.sub(" ?/ ?", "/", cell) for cell in cells]
        while filled and not filled[-1]:
            filled.pop()
        for heading, cell in zip(headings, filled, strict=False):
            parts = cell.split("/") if self.fields[1:] else [cell]
            if not cell:
                raise ValueError(f"the cell under {heading} is empty, and a later one is not")
            if " " in cell or len(parts) != len(self.fields) or not all(parts):
                wanted = "/".join(field.name for field in self.fields) if self.fields[1:] else "one result"
                raise ValueError(f"{quoted(cell)} under {heading} must be {wanted}")
        if self.across.by_die:
            runs = groupby(zip(headings, filled, strict=False), key=lambda pair: pair[1])
            return [" ".join(f"{list(pairs)[-1][0]}:{result}" for result, pairs in runs)]
        if self.fields[1:]:
            return [" ".join(cell.split("/")[place] for cell in filled) for place in range(len(self.fields))]
        return [" ".join(filled)]

    def places(self, header: Sequence[str]) -> list[int]:
        """Return where the results stand in a header, in the chart's order even if its columns have been moved."""
        places = [place for place, heading in enumerate(header) if HEADING.match(heading)]
        if all(re.fullmatch(r"-?[0-9]{1,3}", header[place]) for place in places):
            return sorted(places, key=lambda place: int(header[place]))
        if all(header[place] in self.headings for place in places):
            return sorted(places, key=lambda place: self.headings.index(header[place]))
        return places
