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
        near = [each for each in self._taken if around.meets(each[0])]
        covering = []
        for box in choices:
            overlaps = sum(_overlap(box, other) * weight for other, weight in near)
            covered = overlaps + (box.area - _overlap(box, self.frame)) * _OUTSIDE
            if covered <= tolerance:
                return box, covered
            covering.append((box, covered))
        return min(covering, key=lambda each: each[1])


def _overlap(one: Box, another: Box) -> float:
    width = min(one.right, another.right) - max(one.left, another.left)
    return width * max(0, min(one.bottom, another.bottom) - max(one.top, another.top)) if width > 0 else 0
