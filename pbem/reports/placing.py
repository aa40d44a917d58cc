"""Finds room on a picture for markers and labels, so that they cover as little as they can."""

from collections.abc import Sequence
from functools import reduce

from pbem.reports.svg import Box

_OUTSIDE = 50
"""What it costs to reach out of the frame, as a weight."""


class Room:
    """Keeps the boxes that are taken inside a frame, each with a weight that says how bad it is to cover it."""

    def __init__(self, frame: Box) -> None:
        self.frame = frame
        self._taken: list[tuple[Box, float]] = []

    def take(self, box: Box, weight: float = 1) -> None:
        self._taken.append((box, weight))

    def best(self, choices: Sequence[Box], tolerance: float = 0) -> tuple[Box, float]:
        """Return the first choice that covers no more than the tolerance, or else the least, and what it covers."""
        around = reduce(Box.joined, choices)
        near = [each for each in self._taken if each[0].meets(around)]

        def covered(box: Box) -> float:
            inside = box.within(self.frame).area if box.meets(self.frame) else 0
            overlaps = sum(box.within(other).area * weight for other, weight in near if box.meets(other))
            return overlaps + (box.area - inside) * _OUTSIDE

        return min(((box, covered(box)) for box in choices), key=lambda each: max(each[1], tolerance))
