"""Keeps slow work out of transactions, since on SQLite every transaction locks the whole site.

Code under `atomically` asks for a slow result with `outside_transaction`. The first time, that rolls the transaction
back. The result is computed with no lock held, and the transaction is run again from its start.
"""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

from django.db import transaction

from games.kit.errors import Refused

T = TypeVar("T")

MOST_RESULTS = 30
"""More than one mail's commands can ask for. Only a match that keeps changing takes a transaction this far."""

_results: ContextVar[dict[Hashable, Any] | None] = ContextVar("results", default=None)


class _Needed(BaseException):
    """Rolls the transaction back. It is no `Exception`, so that no handler on the way takes it for a fault."""

    def __init__(self, key: Hashable, compute: Callable[[], object]) -> None:
        self.key, self.compute = key, compute


def atomically(do: Callable[[], T]) -> T:
    """Run `do` in a transaction. It may be rolled back and run again, so it must change nothing but the database."""
    if _results.get() is not None:
        with transaction.atomic():
            return do()
    results: dict[Hashable, Any] = {}
    while True:
        try:
            with _using(results), transaction.atomic():
                return do()
        except _Needed as needed:
            key, compute = needed.key, needed.compute
        try:
            results[key] = compute()
        except Refused as refusal:
            results[key] = refusal


def outside_transaction(key: Hashable, compute: Callable[[], T]) -> T:
    """Return what `compute` gives, or raise its refusal. The key must hold everything that the result depends on."""
    results = _results.get()
    if results is None:
        return compute()
    if key not in results:
        if len(results) >= MOST_RESULTS:
            raise Refused("The match kept changing while this was being checked. Send it again")
        raise _Needed(key, compute)
    result: T = results[key]
    if isinstance(result, Refused):
        raise result
    return result


def stay_locked() -> None:
    """Compute in place for the rest of this transaction, whose own changes a rollback would make unrepeatable."""
    _results.set(None)


@contextmanager
def _using(results: dict[Hashable, Any]) -> Iterator[None]:
    token = _results.set(results)
    try:
        yield
    finally:
        _results.reset(token)
