"""Work that falls due. The database says what is due; a wake-up or a Celery task only gets it done sooner."""

import logging
import threading
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from django.conf import settings
from django.db import transaction
from django.db.models import Expression, Model

log = logging.getLogger(__name__)
woken = threading.Event()
_requested: deque[tuple[str, Any]] = deque(maxlen=1000)


Owners = Callable[[list[Any]], Mapping[Any, str | None]]


class Job(NamedTuple):
    due: Callable[[], Iterable[Any]]
    """Gives the keys of the rows that are due, the oldest first and a bounded number."""
    run: Callable[[Any], object]
    """Does one row's work, if it is still due. It may be called twice, and at the same time."""
    owners: Owners | None = None
    """Gives, by key, the match that a row's work counts against. `pbem serve` runs such work in a worker process."""
    in_turns: bool = False
    """Whether `run` does only a part, and returns True while more is due."""


JOBS: dict[str, Job] = {}


def register(
    name: str,
    due: Callable[[], Iterable[Any]],
    run: Callable[[Any], object],
    *,
    owners: Owners | None = None,
    in_turns: bool = False,
) -> None:
    """Call from an app's `ready`. A job that runs the rules or draws must name its `owners`."""
    JOBS[name] = Job(due, run, owners, in_turns)


def owned_by(model: type[Model], field: str | Expression) -> Owners:
    """Make a job's `owners` from the field that leads from its rows to their match."""
    return lambda keys: dict(model._default_manager.filter(pk__in=keys).values_list("pk", field))


def take_turn(name: str, key: Any) -> bool:
    """Run a job once, and tell whether it has more to do. One row's failure must not stop the others."""
    try:
        return bool(JOBS[name].run(key)) and JOBS[name].in_turns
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
    for name in names or list(JOBS):
        for key in list(JOBS[name].due()):
            run(name, key)
            found.append((name, key))
    return found


def settle() -> None:
    """Sweep until nothing new is due."""
    done: list[tuple[str, Any]] = []
    while (found := sweep()) and found != done:
        done = found


def _hand_out(name: str, key: Any) -> None:
    from pbem.matches.tasks import hand_out

    hand_out(name, key)


def request(name: str, key: Any) -> None:
    """Have a job run, whatever becomes of this transaction. No row says that it is due, so it may be lost."""
    if settings.PBEM_BROKER_URL:
        _hand_out(name, key)
    else:
        _requested.append((name, key))
        woken.set()


def hasten(name: str, key: Any) -> None:
    """Once the transaction commits, get this row seen to at once."""
    transaction.on_commit(lambda: _hand_out(name, key) if settings.PBEM_BROKER_URL else woken.set())
