"""Keeps what a game has worked out from its components."""

from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

T = TypeVar("T")


class Cache(Generic[T]):
    """Holds at most `size` values, and starts afresh when it is full. Threads may share it."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._values: dict[Hashable, T] = {}

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Return the value kept under the key, computing it if there is none. The key must hold all it depends on."""
        try:
            return self._values[key]
        except KeyError:
            value = compute()
        if len(self._values) >= self._size:
            self._values = {}
        self._values[key] = value
        return value
