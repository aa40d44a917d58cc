"""Compute the shapes that `clubs/parts/rating_chart.html` draws for a rating's history."""

from collections.abc import Sequence
from typing import NamedTuple

from pbem.clubs.presenters import RatingPoint

_LEFT, _RIGHT, _TOP, _BOTTOM = 48, 408, 12, 200
_STEP = 200


class Chart(NamedTuple):
    line: str
    band: str
    """Reaches one standard deviation to either side."""
    dots: list[tuple[int, int, RatingPoint]]
    levels: list[tuple[int, int]]
    """Holds each grid line's height and rating."""


def rating_chart(history: Sequence[RatingPoint]) -> Chart:
    low = min(point.rating - point.doubt for point in history) // _STEP * _STEP
    high = -(-max(point.rating + point.doubt for point in history) // _STEP) * _STEP

    def y(rating: int) -> int:
        return round(_BOTTOM - (_BOTTOM - _TOP) * (rating - low) / (high - low))

    shown = list(history) * (2 if len(history) == 1 else 1)
    across = [(round(_LEFT + (_RIGHT - _LEFT) * n / (len(shown) - 1)), point) for n, point in enumerate(shown)]

    def edge(doubts: int) -> list[str]:
        return [f"{x},{y(point.rating + doubts * point.doubt)}" for x, point in across]

    dots = [(x, y(point.rating), point) for x, point in across[-len(history) :]]
    levels = [(y(rating), rating) for rating in range(low, high + 1, _STEP)]
    return Chart(" ".join(edge(0)), " ".join(edge(1) + edge(-1)[::-1]), dots, levels)
