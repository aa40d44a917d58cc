"""Proposes each hex's terrain from its look, given a few examples of each kind.

A hex takes the kind whose average look is nearest. Distance counts for little in the ways in which hexes of one kind
differ anyway, such as by a road or uneven light: this is linear discriminant analysis. A few examples say little about
those ways, so the surest proposals are taken as further examples for a few rounds.
"""

import math
import operator
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean, median
from typing import NamedTuple, TypeVar

from games.kit.errors import Refused
from pbem.packs.hex_looks import Look

T = TypeVar("T")

_ROUNDS, _MOST_STUDIED, _MOST_EXAMPLES, _TRUSTED = 6, 1200, 100, 0.9
_SHRINKAGE, _LEAST_VARIANCE = 0.02, 0.3
_SURE, _STRANGE, _LEAST_USUAL, _MOST_KINDS = 0.7, 3, 2.5, 40


class Proposal(NamedTuple):
    hex: str
    terrain: str
    doubt: float
    """From 0 to 1: how nearly another kind fits as well, or how unlike every example the hex is."""

    @property
    def is_doubtful(self) -> bool:
        return self.doubt > _SURE


def propose(looks: Mapping[str, Look], examples: Mapping[str, str]) -> list[Proposal]:
    """Propose a terrain for every hex that is not an example, the most doubtful first."""
    known = defaultdict[str, list[Look]](list)
    for name, terrain in examples.items():
        if name in looks:
            known[terrain].append(looks[name])
    if len(known) < 2:
        raise Refused("Paint a few hexes of at least two kinds of terrain on the scan first")
    if len(known) > _MOST_KINDS:
        raise Refused(f"{_MOST_KINDS} kinds of terrain can be told apart at most")
    given = {terrain: _some(each, _MOST_EXAMPLES) for terrain, each in known.items()}
    others = {name: look for name, look in looks.items() if name not in examples}
    studied, model = _some(list(others.values()), _MOST_STUDIED), _Model(given, {})
    for _ in range(_ROUNDS):
        guessed = defaultdict[str, list[Look]](list)
        verdicts = [model.judge(look) for look in studied]
        furthest = _STRANGE * _usual_distance(verdicts)
        for (terrain, nearest, second), look in zip(verdicts, studied, strict=True):
            if nearest < min(_TRUSTED * second, furthest):
                guessed[terrain].append(look)
        model = _Model(given, guessed)
    judged = {name: model.judge(look) for name, look in others.items()}
    usual = _usual_distance(judged.values())
    proposals = [Proposal(name, terrain, _doubt(one, two, usual)) for name, (terrain, one, two) in judged.items()]
    return sorted(proposals, key=lambda each: -each.doubt)


def _usual_distance(verdicts: Iterable[tuple[str, float, float]]) -> float:
    return max(_LEAST_USUAL, median([nearest for _, nearest, _ in verdicts] or [0]))


def _doubt(nearest: float, second: float, usual: float) -> float:
    """Rate a proposal. It is doubtful if the next kind is nearly as near, or its own is far further than is usual."""
    strangeness = nearest / (_STRANGE * usual)
    return max(nearest / second if second else 1, strangeness / (strangeness + 1 / _SURE - 1))


def _some(items: list[T], most: int) -> list[T]:
    return items[:: math.ceil(len(items) / most) or 1]


def _mean(looks: Sequence[Look]) -> Look:
    return [fmean(values) for values in zip(*looks, strict=True)]


def _dot(one: Sequence[float], another: Sequence[float]) -> float:
    return float(sum(map(operator.mul, one, another)))


class _Model:
    """Holds each kind's average look, in a space where the hexes of a kind spread equally in all directions."""

    def __init__(self, given: Mapping[str, list[Look]], guessed: Mapping[str, list[Look]]) -> None:
        means, spread = {}, list[Look]()
        for terrain, examples in given.items():
            members = examples + guessed.get(terrain, [])
            # The owner's examples always count for half, so that wrong guesses cannot carry a kind away.
            means[terrain] = _mean([_mean(examples), _mean(members)])
            spread += [list(map(operator.sub, look, means[terrain])) for look in members]
        columns = list(zip(*spread, strict=True))
        covariance = [[_dot(one, another) / len(spread) for another in columns] for one in columns]
        shrinkage = _SHRINKAGE + len(columns) / (len(columns) + len(spread))
        for index, row in enumerate(covariance):
            row[index] += shrinkage * row[index] + _LEAST_VARIANCE
        self.factor = _cholesky(covariance)
        self.means = {terrain: self._whitened(mean) for terrain, mean in means.items()}

    def _whitened(self, look: Look) -> Look:
        found: Look = []
        for value, row in zip(look, self.factor, strict=True):
            found.append((value - _dot(row, found)) / row[-1])
        return found

    def judge(self, look: Look) -> tuple[str, float, float]:
        """Return the nearest kind, its distance, and the distance of the next."""
        point = self._whitened(look)
        first, second, *_ = sorted((math.dist(point, mean), terrain) for terrain, mean in self.means.items())
        return first[1], first[0], second[0]


def _cholesky(matrix: list[list[float]]) -> list[list[float]]:
    """Return the rows of the lower triangle that gives the matrix when multiplied by its own transpose."""
    rows: list[list[float]] = []
    for index, values in enumerate(matrix):
        row: list[float] = []
        for value, earlier in zip(values, rows, strict=False):
            row.append((value - _dot(row, earlier)) / earlier[-1])
        rows.append([*row, math.sqrt(values[index] - _dot(row, row))])
    return rows
