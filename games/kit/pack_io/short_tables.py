"""Tells a file that holds only some rows of a table from one that takes the other rows out."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Literal

from games.kit.pack_io.differences import key_fields
from games.kit.packs import Row

Reading = Literal["all", "changed"]
"""Says whether a file holds all of a table's rows, or only the changed ones."""


class ShortTable:
    """Compares the rows of a file with those of the table that it is for."""

    def __init__(self, table: Sequence[Row], given: Sequence[Row]) -> None:
        self._table, self._key = table, key_fields(type(table[0]), table)
        self._before, self._given = self._grouped(table), self._grouped(given)
        self.missing = sum(len(rows) for key, rows in self._before.items() if key not in self._given)
        known = [key for key in self._given if key in self._before]
        self._unchanged = sum(self._given[key] == self._before[key] for key in known)
        self._changed = len(known) - self._unchanged

    def _label(self, row: Row) -> tuple[str, ...]:
        return tuple(field.text(row) for field in self._key)

    def _grouped(self, rows: Sequence[Row]) -> dict[tuple[str, ...], list[Row]]:
        groups = defaultdict(list)
        for row in rows:
            groups[self._label(row)].append(row)
        return groups

    @property
    def evident(self) -> Reading | None:
        """Return the reading that the rows themselves show, if they do.

        A file that repeats most of the table unchanged is the table. A few rows, none of them unchanged, are changes.
        """
        if self.missing <= self._unchanged or not self._given:
            return "all"
        return "changed" if not self._unchanged and 0 < self._changed < self.missing else None

    def completed(self) -> list[Row]:
        """Return the table with each given row in the place of its namesake, and the new ones at the end."""
        waiting, rows = dict(self._given), []
        for row in self._table:
            label = self._label(row)
            rows += waiting.pop(label, []) if label in self._given else [row]
        return rows + [row for group in waiting.values() for row in group]
