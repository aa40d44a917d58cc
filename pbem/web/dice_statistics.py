"""Compare each side's rolls with what fair dice would give."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

WIDTH, HEIGHT, MOST_BARS = 300, 110, 20


class Bar(NamedTuple):
    label: str
    rolls: int
    x: float
    y: float
    width: float
    height: float
    middle: float


@dataclass
class Plot:
    side: str
    name: str
    faces: int
    counts: Counter[int]
    lowest: int = 1

    @property
    def rolls(self) -> int:
        return self.counts.total()

    @property
    def mean(self) -> float:
        return sum(value * count for value, count in self.counts.items()) / self.rolls

    @property
    def fair_mean(self) -> float:
        return self.lowest + (self.faces - 1) / 2

    @property
    def chance(self) -> int:
        """Return the percentage chance that fair dice stray at least this far from their mean (normal curve)."""
        spread = math.sqrt((self.faces**2 - 1) / 12 / self.rolls)
        return round(100 * math.erfc(abs(self.mean - self.fair_mean) / spread / math.sqrt(2)))

    @property
    def expected(self) -> float:
        return self.rolls / self.faces

    def _y(self, count: float) -> float:
        return round(HEIGHT - HEIGHT * count / max(*self.counts.values(), self.expected * 1.5), 1)

    @property
    def expected_y(self) -> float:
        return self._y(self.expected)

    @property
    def bars(self) -> list[Bar]:
        counts, pitch = self.counts, WIDTH / self.faces
        faces = enumerate(range(self.lowest, self.lowest + self.faces))
        tops = ((face, self._y(counts[face]), round((place + 0.5) * pitch, 1)) for place, face in faces)
        width = round(pitch * 0.7, 1)
        return [
            Bar(str(face), counts[face], middle - width / 2, y, width, HEIGHT - y, middle) for face, y, middle in tops
        ]


def plots(
    counts: Mapping[tuple[int, str], Counter[int]], names: Mapping[str, str], *, d10_from_zero: bool = False
) -> list[Plot]:
    """Return a plot for each kind of die and each side, from the counts of a `DiceLog`."""
    return [
        Plot(side, names[side], faces, each, 0 if faces == 10 and d10_from_zero else 1)
        for (faces, side), each in sorted(counts.items())
        if faces <= MOST_BARS  # larger ones draw lots, where no value is luckier than another
    ]
