"""Describes a game's charts as tables of text, which every door can show."""

from msgspec import Struct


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
