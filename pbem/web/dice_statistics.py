"""Compare each side's rolls with what fair dice would give."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from pbem.matches.window import Rolled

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
    values: list[int]
    lowest: int = 1

    @property
    def mean(self) -> float:
        return sum(self.values) / len(self.values)

    @property
    def fair_mean(self) -> float:
        return self.lowest + (self.faces - 1) / 2

    @property
    def chance(self) -> int:
        """Return the percentage chance that fair dice stray at least this far from their mean (normal curve)."""
        spread = math.sqrt((self.faces**2 - 1) / 12 / len(self.values))
        return round(100 * math.erfc(abs(self.mean - self.fair_mean) / spread / math.sqrt(2)))

    @property
    def expected(self) -> float:
        return len(self.values) / self.faces

    def _y(self, count: float) -> float:
        return round(HEIGHT - HEIGHT * count / max(*Counter(self.values).values(), self.expected * 1.5), 1)

    @property
    def expected_y(self) -> float:
        return self._y(self.expected)

    @property
    def bars(self) -> list[Bar]:
        counts, pitch = Counter(self.values), WIDTH / self.faces
        faces = enumerate(range(self.lowest, self.lowest + self.faces))
        tops = ((face, self._y(counts[face]), round((place + 0.5) * pitch, 1)) for place, face in faces)
        width = round(pitch * 0.7, 1)
        return [
            Bar(str(face), counts[face], middle - width / 2, y, width, HEIGHT - y, middle) for face, y, middle in tops
        ]


def plots(rolls: Iterable[tuple[Rolled, str]], names: Mapping[str, str], *, d10_from_zero: bool = False) -> list[Plot]:
    """Return a plot for each kind of die and each side. `rolls` has each roll with its side."""
    values = defaultdict(list)
    for roll, side in rolls:
        if roll.faces <= MOST_BARS:  # larger ones draw lots, where no value is luckier than another
            values[roll.faces, side].append(roll.value)
    return [
        Plot(side, names[side], faces, each, 0 if faces == 10 and d10_from_zero else 1)
        for (faces, side), each in sorted(values.items())
    ]
