"""Work that falls due. The database says what is due; a wake-up or a Celery task only gets it done sooner."""

import logging
import threading
from collections import deque
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from django.conf import settings
from django.db import transaction

log = logging.getLogger(__name__)
woken = threading.Event()
_requested: deque[tuple[str, Any]] = deque(maxlen=1000)


class Job(NamedTuple):
    due: Callable[[], Iterable[Any]]
    """Gives the keys of the rows that are due, the oldest first and a bounded number."""
    run: Callable[[Any], object]
    """Does one row's work, if it is still due. It may be called twice, and at the same time."""


JOBS: dict[str, Job] = {}


def register(name: str, due: Callable[[], Iterable[Any]], run: Callable[[Any], object]) -> None:
    """Call from an app's `ready`."""
    JOBS[name] = Job(due, run)


def run(name: str, key: Any) -> None:
    """One row's failure must not stop the others."""
    try:
        JOBS[name].run(key)
    except Exception:
        log.exception("job %s failed for %s", name, key)


def sweep(do: Callable[[str, Any], None] = run, names: Iterable[str] | None = None) -> list[tuple[str, Any]]:
    """Do, or hand out, whatever is due. Gives what that was."""
    found = []
    while _requested:
        found.append(_requested.popleft())
        do(*found[-1])
    for name in names or list(JOBS):
        for key in list(JOBS[name].due()):
            do(name, key)
            found.append((name, key))
    return found


def settle() -> None:
    """Sweep until nothing new is due."""
    done: list[tuple[str, Any]] = []
    while (found := sweep()) and found != done:
        done = found


def hand_out(name: str, key: Any) -> None:
    """Give a row to the Celery workers. If the broker is down, a later sweep finds the row again."""
    from pbem.matches.tasks import run_job

    try:
        run_job.apply_async((name, key), retry=False)
    except Exception as error:
        log.warning("the broker did not take job %s for %s: %s", name, key, type(error).__name__)


def request(name: str, key: Any) -> None:
    """Have a job run, whatever becomes of this transaction. No row says that it is due, so it may be lost."""
    if settings.PBEM_BROKER_URL:
        hand_out(name, key)
    else:
        _requested.append((name, key))
        woken.set()


def hasten(name: str, key: Any) -> None:
    """Once the transaction commits, get this row seen to at once."""
    transaction.on_commit(lambda: hand_out(name, key) if settings.PBEM_BROKER_URL else woken.set())
