"""Tunes the garbage collector of a worker process."""

import gc

_OBJECTS_BETWEEN_ROUNDS = 20_000


def collect_seldom() -> None:
    """Leave what is loaded out of the collector's rounds, and make them rare: a full one takes as long as a report."""
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_ROUNDS)
