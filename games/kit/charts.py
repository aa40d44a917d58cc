"""Describes a game's charts as tables of text, which every door can show."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from msgspec import Struct

from games.kit.packs import Pack


@dataclass(frozen=True)
class Across:
    """Marks a pack's list as a line of a chart, so that its owner sees one result to a cell under the headings."""

    called: str = "column"
    """What a heading is, such as `die`."""
    first: int = 1
    """The columns are numbered from this, unless they have `headings`, each of which begins with a digit or a sign."""
    headings: Callable[[Pack], Sequence[str]] | None = None
    above: Callable[[Pack], Sequence[Sequence[str]]] | None = None
    """Returns further lines of headings, each with its label first."""
    by_die: bool = False
    """The items are runs: `8:A 20:B` gives A up to a roll of 8, and B up to 20."""

    def named(self, pack: Pack, width: int, first: int | None = None) -> list[str]:
        """Return the headings of so many columns."""
        own = list(self.headings(pack)) if self.headings else []
        if len(set(own)) == len(own) == width and all(re.match(r"[+-]?[0-9]", heading) for heading in own):
            return own
        return [str((self.first if first is None else first) + place) for place in range(width)]


class Cell(Struct, frozen=True):
    text: str
    provenance: str = ""
    """`printed`, `example` or `reconstructed`, as the pack has it. A heading needs none."""

    @property
    def reconstructed(self) -> bool:
        return self.provenance == "reconstructed"


class Chart(Struct):
    slug: str
    """What `help` calls it, such as `crt`."""
    title: str
    columns: list[str]
    rows: list[list[Cell]]
    """Each has one cell for every column. The first is the row's heading."""
    note: str = ""

    @property
    def has_reconstructions(self) -> bool:
        return any(cell.reconstructed for row in self.rows for cell in row)
