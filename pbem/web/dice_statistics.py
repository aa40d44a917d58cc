"""Compare each side's rolls with what fair dice would give."""

import json
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from games.kit.sides import SIDES
from pbem.matches.models import Match
from pbem.matches.recording import ORDER_ACTS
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


def senders(match: Match) -> dict[int, str]:
    """Return, for each step, the side whose orders were the last to come in before it."""
    found, last = {}, ""
    for step, stored in match.entries.values_list("step", "body"):
        body = json.loads(stored)
        if step is not None:
            found[step] = last
        elif body["type"] == "order" or body.get("kind") in ORDER_ACTS:
            last = body["side"]
    return found


def side_of(roll: Rolled, sent_by: Mapping[int, str]) -> str:
    """Return whose roll it is: the side that alone saw it, or else the side whose orders led to it."""
    return roll.audience if roll.audience in SIDES else sent_by.get(roll.step, "")


def plots(
    rolls: Iterable[Rolled], sent_by: Mapping[int, str], names: Mapping[str, str], *, d10_from_zero: bool = False
) -> list[Plot]:
    values = defaultdict(list)
    for roll in rolls:
        if roll.faces <= MOST_BARS:  # larger ones draw lots, where no value is luckier than another
            values[roll.faces, side_of(roll, sent_by)].append(roll.value)
    return [
        Plot(side, names.get(side, "Set-up"), faces, each, 0 if faces == 10 and d10_from_zero else 1)
        for (faces, side), each in sorted(values.items())
    ]
