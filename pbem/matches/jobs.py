"""Runs the jobs that are due. The database says which; a wake-up or a Celery task only gets them done sooner."""

import logging
import threading
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.db import transaction

from pbem.matches.hooks import hooks

log = logging.getLogger(__name__)
woken = threading.Event()
_requested: deque[tuple[str, Any]] = deque(maxlen=1000)


def take_turn(name: str, key: Any) -> bool:
    """Run a job once, and tell whether it has more to do. One row's failure must not stop the others."""
    try:
        job = hooks().jobs[name]
        return bool(job.run(key)) and job.in_turns
    except Exception:
        log.exception("job %s failed for %s", name, key)
        return False


def run(name: str, key: Any) -> None:
    while take_turn(name, key):
        pass


def take_requests() -> list[tuple[str, Any]]:
    """Remove and return the jobs that were requested in this process."""
    taken = []
    with suppress(IndexError):
        while True:
            taken.append(_requested.popleft())
    return taken


def sweep(names: Iterable[str] | None = None) -> list[tuple[str, Any]]:
    """Do whatever is due, in this thread. Gives what that was."""
    found = take_requests()
    for name, key in found:
        run(name, key)
    for name in names or hooks().jobs:
        for key in list(hooks().jobs[name].due()):
            run(name, key)
            found.append((name, key))
    return found


def settle() -> None:
    """Sweep until nothing new is due."""
    done: list[tuple[str, Any]] = []
    while (found := sweep()) and found != done:
        done = found


def _hand_out(name: str, key: Any) -> None:
    from pbem.matches.broker import hand_out  # Celery is slow to import, and most sites run without it

    hand_out(name, key)


def request(name: str, key: Any) -> None:
    """Have a job run, whatever becomes of this transaction. No row says that it is due, so it may be lost."""
    if settings.PBEM_BROKER_URL:
        _hand_out(name, key)
    else:
        _requested.append((name, key))
        woken.set()


def hasten(name: str, key: Any) -> None:
    """Have this row's job run as soon as the transaction commits."""
    transaction.on_commit(lambda: _hand_out(name, key) if settings.PBEM_BROKER_URL else woken.set())
