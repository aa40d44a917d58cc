"""What every benchmark shares."""

import math
import multiprocessing
import statistics
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from typing import NamedTuple, TypeVar

T = TypeVar("T")

GAMES = ("fifth-corps", "second-fleet", "light-division", "sacred-oil")


class Result(NamedTuple):
    work: str
    ours: float
    against: float
    unit: str
    most: float | None = None
    least: float | None = None
    """The bound on `ours / against`. With neither, the figure is only reported."""

    @property
    def holds(self) -> bool:
        ratio = self.ours / self.against
        return (self.most is None or ratio <= self.most) and (self.least is None or ratio >= self.least)

    @property
    def has_target(self) -> bool:
        return self.most is not None or self.least is not None

    def __str__(self) -> str:
        if not self.has_target:
            return f"{'':7}{self.work:<58}{self.ours:9.2f} {self.unit}"
        target = f"at most {self.most}" if self.most is not None else f"at least {self.least}"
        figures = f"{self.ours:9.2f} against {self.against:8.2f} {self.unit:<8}"
        return (
            f"{'holds' if self.holds else 'MISSES':7}{self.work:<58}{figures}{self.ours / self.against:6.2f}, {target}"
        )


def timed(work: Callable[[], object], clock: Callable[[], float] = time.perf_counter) -> float:
    """In milliseconds."""
    began = clock()
    work()
    return (clock() - began) * 1000


def side_by_side(*works: Callable[[], object], rounds: int = 21) -> list[float]:
    """Each one's median processor time. They take turns, so that a busy moment weighs on all alike."""
    times = [[timed(work, time.process_time) for work in works] for _ in range(rounds)]
    return [statistics.median(each) for each in zip(*times, strict=True)]


def percentile(values: Iterable[float], percent: int) -> float:
    """Return the smallest value that so many in a hundred do not exceed."""
    ordered = sorted(values)
    return ordered[math.ceil(percent / 100 * len(ordered)) - 1]


def apart(work: Callable[..., T], *arguments: object) -> T:
    """Do the work in a process of its own, so that no later work finds what it has cached."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as process:
        return process.submit(work, *arguments).result()
