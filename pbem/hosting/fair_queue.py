"""Decides whose work starts next, so that no match can keep the others waiting."""

import time
from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")

HALF_LIFE_SECONDS = 10
"""How quickly the time that an owner has used is forgotten."""
HEAVY_SECONDS = 5
"""An owner that has lately used more than this is served after the others."""


class Waiting(NamedTuple, Generic[T]):
    owner: str
    task: T
    continued: bool


class FairQueue(Generic[T]):
    """Picks the next task: one at a time for each owner, light work first, and never heavy work on every worker.

    Work is heavy if its owner has lately used much time, or if it continues a job that took a turn and was not done.
    """

    def __init__(self, most_heavy: int, clock: Callable[[], float] = time.monotonic) -> None:
        self.most_heavy, self.clock = most_heavy, clock
        self.waiting: list[Waiting[T]] = []
        self._running: dict[str, tuple[float, bool]] = {}
        """By owner, when its task began and whether it was heavy."""
        self._used: dict[str, tuple[float, float]] = {}
        """By owner, the seconds that it had used, and when that was."""

    def start_next(self) -> Waiting[T] | None:
        """Take the task that should start now, if there is one. Call `finish` when it ends."""
        now = self.clock()
        ready = [each for each in self.waiting if each.owner not in self._running]
        light = (each for each in ready if not each.continued and self._usage(each.owner, now) <= HEAVY_SECONDS)
        chosen, heavy = next(light, None), False
        running_heavy = sum(was or now - began > HEAVY_SECONDS for began, was in self._running.values())
        if chosen is None and ready and running_heavy < self.most_heavy:
            chosen, heavy = min(ready, key=lambda each: self._usage(each.owner, now)), True
        if chosen is not None:
            self.waiting.remove(chosen)
            self._running[chosen.owner] = (now, heavy)
        return chosen

    def runs_heavy(self, owner: str) -> bool:
        """Tell whether the owner's running task was started as heavy work."""
        return self._running[owner][1]

    def finish(self, owner: str) -> None:
        now, (began, _) = self.clock(), self._running.pop(owner)
        self._used[owner] = (self._usage(owner, now) + now - began, now)
        self._used = {name: used for name, used in self._used.items() if now - used[1] < 10 * HALF_LIFE_SECONDS}

    def _usage(self, owner: str, now: float) -> float:
        seconds, then = self._used.get(owner, (0.0, now))
        return float(seconds * 0.5 ** ((now - then) / HALF_LIFE_SECONDS))
