"""Keeps packs, and what is made from them, within a bound on their size."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, Generic, TypeVar
from weakref import WeakSet

T = TypeVar("T")

MOST_VALUES, MOST_BYTES = 8, 4_000_000
_caches: "WeakSet[PackCache[Any]]" = WeakSet()
_lock = threading.Lock()


class PackCache(Generic[T]):
    """Holds the values that were used last, up to `MOST_BYTES` in all. Threads may share it.

    A value that is larger than that by itself is held apart, and only until another must be computed.
    """

    def __init__(self) -> None:
        self._values: dict[Hashable, tuple[T, int]] = {}
        self._large: dict[Hashable, T] = {}
        with _lock:
            _caches.add(self)

    def get(self, key: Hashable, compute: Callable[[], T], size_of: Callable[[T], int]) -> T:
        """Return the value kept under the key, computing it if there is none. `size_of` gives its bytes as text."""
        with _lock:
            if key in self._values:
                self._values[key] = self._values.pop(key)
                return self._values[key][0]
            if key in self._large:
                return self._large[key]
            self._large = {}
        value = compute()
        size = size_of(value)
        with _lock:
            if size > MOST_BYTES:
                self._large = {key: value}
            else:
                self._values[key] = value, size
            while len(self._values) > MOST_VALUES or sum(each for _, each in self._values.values()) > MOST_BYTES:
                del self._values[next(iter(self._values))]
        return value


def forget_large_packs() -> bool:
    """Drop the value that each cache holds apart. Return whether there was any."""
    with _lock:
        holding = [cache for cache in _caches if cache._large]
        for cache in holding:
            cache._large = {}
    return bool(holding)
