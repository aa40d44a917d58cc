"""Defines what a game's staff and its hooks for the general share with the kit."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from games.kit.orders import Order


@dataclass(frozen=True)
class Purpose:
    """Says in a few words what the staff's next lines are for. A draft shows it as a comment above them."""

    words: str

    def __str__(self) -> str:
        return f"# {' '.join(self.words.split())}"


StaffLines = Sequence[Order | Purpose | str]


class Chance(random.Random):
    """Makes the guesses of `Game.sample`. The kit seeds it, and it has nothing to do with a match's dice."""


def is_purpose(line: str) -> bool:
    return line.startswith("#")


def without_purposes(draft: Sequence[str]) -> list[str]:
    """Return a draft's orders. These are the lines that `accept except` counts."""
    return [line for line in draft if not is_purpose(line)]
