"""Defines the faults of a pack, and the error that lists them."""

from typing import NamedTuple

MOST_FAULTS = 500


class PackFault(NamedTuple):
    """Says what is wrong and where. `row` is a spreadsheet's row or a TOML file's line; 0 is the whole file."""

    file: str
    row: int
    column: str
    reason: str

    def __str__(self) -> str:
        row, column = ("line", "key") if self.file.endswith(".toml") else ("row", "column")
        place = [self.file, self.row and f"{row} {self.row}", self.column and f"{column} {self.column}"]
        return f"{', '.join(part for part in place if part) or 'The pack'}: {self.reason}"


class BadPack(Exception):
    def __init__(self, faults: list[PackFault]) -> None:
        if len(faults) > MOST_FAULTS + 1:
            faults = [*faults[:MOST_FAULTS], PackFault("", 0, "", f"only the first {MOST_FAULTS} faults are listed")]
        super().__init__("\n".join(map(str, faults)))
        self.faults = faults

    @classmethod
    def of(cls, file: str, reason: str, row: int = 0) -> "BadPack":
        return cls([PackFault(file, row, "", reason)])


def quoted(text: object) -> str:
    """Quote a value for a message, shortened and without unprintable characters."""
    shown = "".join(character if character.isprintable() else "�" for character in str(text)[:61])
    return f'"{shown[:57]}..."' if len(shown) > 60 else f'"{shown}"'
