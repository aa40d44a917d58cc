"""Reads the dice tables. Every die in the game has twenty faces."""

from collections import Counter
from collections.abc import Iterable, Mapping

from games.kit.flow import Flow, roll
from games.kit.sides import ALL, Audience
from games.sacred_oil.rows import TableRow

FACES = 20
ODDS = ("1-2", "1-1", "2-1", "3-1", "4-1", "5-1", "6-1", "7-1")


def d20(why: str, audience: Audience = ALL) -> Flow[int]:
    return (yield from roll(FACES, why, audience))


class Tables:
    def __init__(self, rows: Iterable[TableRow]) -> None:
        self.columns: dict[str, dict[str, list[tuple[int, str]]]] = {}
        self.provenance: dict[tuple[str, str], str] = {}
        for row in rows:
            self.provenance[row.table, row.column] = row.provenance_of("results")
            cells = (cell.split(":", 1) for cell in row.results)
            self.columns.setdefault(row.table, {})[row.column] = [(int(most), result) for most, result in cells]

    def head(self, table: str, column: str | int) -> str:
        """Return the column that is read. A number takes the highest column that it reaches, or else the first."""
        columns = self.columns[table]
        if isinstance(column, int) and str(column) not in columns:
            heads = sorted(map(int, columns))
            column = max((head for head in heads if head <= column), default=heads[0])
        return str(column)

    def read(self, table: str, column: str | int, die: int = 1) -> str:
        cells = self.columns[table][self.head(table, column)]
        return next((result for most, result in cells if die <= most), cells[-1][1])

    def number(self, table: str, column: str | int, die: int = 1) -> int:
        return int(self.read(table, column, die))

    def pair(self, table: str, column: str | int, die: int) -> tuple[int, int]:
        """Read a result such as `1/0`."""
        first, second = self.read(table, column, die).split("/")
        return int(first), int(second)

    def chances(self, table: str, column: str | int, modifier: int = 0) -> dict[str, int]:
        """Return each result's chance, in percent."""
        results = Counter(self.read(table, column, die + modifier) for die in range(1, FACES + 1))
        return {result: count * 100 // FACES for result, count in results.items()}


def chances_in_words(chances: dict[str, int]) -> str:
    return ", ".join(f"{result} {percent}%" for result, percent in reversed(chances.items()))


def modifiers_in_words(modifiers: Mapping[str, int]) -> str:
    """Name the modifiers that count, in brackets after a space, or return nothing if none does."""
    named = ", ".join(f"{why} {value:+}" for why, value in modifiers.items() if value)
    return f" ({named})" if named else ""
