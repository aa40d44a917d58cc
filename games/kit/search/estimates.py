"""Estimates how much better an intent is than another, from a few noisy rollouts and what was expected of it."""

import math
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import NamedTuple, TypeVar

T = TypeVar("T")

_USUAL_NOISE = 0.2
"""How much a gain is taken to vary from world to world, until rollouts show it."""
_BORROWED = 2
"""An intent's own noise is blended with everyone's, which counts as this many rollouts."""


class Estimate(NamedTuple):
    mean: float
    error: float
    """The standard error."""


def likely_gains(gains: Mapping[T, Sequence[float]], expected: Mapping[T, float], spread: float) -> dict[T, Estimate]:
    """Move each expected gain towards the measured mean, as far as the noise allows (a normal prior's posterior).

    `spread` is how far true gains lie from the expected ones. The best of several lucky means would mislead.
    """
    measured = {name: each for name, each in gains.items() if each}
    means = {name: fmean(each) for name, each in measured.items()}
    squares = {name: sum((gain - means[name]) ** 2 for gain in each) for name, each in measured.items()}
    pooled = (_USUAL_NOISE**2 + sum(squares.values())) / (1 + sum(len(each) - 1 for each in measured.values()))
    likely = dict.fromkeys(gains, Estimate(-math.inf, 0))
    for name, each in measured.items():
        variance = (squares[name] + _BORROWED * pooled) / (len(each) - 1 + _BORROWED) / len(each)
        trust = spread**2 / (spread**2 + variance)
        likely[name] = Estimate(expected[name] + (means[name] - expected[name]) * trust, math.sqrt(variance * trust))
    return likely
