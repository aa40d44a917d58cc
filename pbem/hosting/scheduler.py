"""Hands due work to the pool of `pbem serve`, one job of each match at a time."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from itertools import chain, zip_longest
from typing import Any, NamedTuple

from django.db import connection

from pbem.hosting.fair_queue import Waiting
from pbem.hosting.pool import Pool, Task
from pbem.matches import jobs
from pbem.matches.hooks import hooks

log = logging.getLogger(__name__)

REST_SECONDS = 2
"""A row that stays due, run after run, is tried only this often."""

Row = tuple[str, Any]
"""A job's name, and the key of one row."""


class _Lane(NamedTuple):
    """Work that is done one job at a time: a match's, or the site's own of one kind."""

    name: str
    in_worker: bool


def take_turn(name: str, key: Any) -> tuple[bool, list[Row]]:
    """Run a job, here or in a worker. Returns whether it has more to do, and the jobs that it requested."""
    return jobs.take_turn(name, key), jobs.take_requests()


class Scheduler:
    def __init__(self, pool: Pool, clock: Callable[[], float] = time.monotonic) -> None:
        self.pool, self.clock = pool, clock
        self._handed_out: dict[_Lane, tuple[Row, Task]] = {}
        self._requested: dict[Row, None] = {}
        self._unfinished: set[Row] = set()
        self._fruitless: dict[Row, tuple[int, float]] = {}
        """For a row that is still due: how often it has been run, and when it last was."""

    def sweep(self) -> None:
        """Note what has ended, and hand out the first due job of every lane that is free. It waits for none."""
        # What has not started is queued afresh, since more urgent work may have come due.
        withdrawn = set(self.pool.withdraw(task for _, task in self._handed_out.values()))
        for lane, (row, task) in list(self._handed_out.items()):
            if task in withdrawn or task.future.done():
                del self._handed_out[lane]
                if task not in withdrawn:
                    self._note_end(row, task.future)
        self._requested |= dict.fromkeys(jobs.take_requests())
        due = dict(self._due())
        self._unfinished &= due.keys()
        self._fruitless = {row: runs for row, runs in self._fruitless.items() if row in due}
        tasks = []
        for row in sorted(due, key=self._unfinished.__contains__):
            lane, (runs, last_run) = due[row], self._fruitless.get(row, (0, 0.0))
            if lane in self._handed_out or (runs > 1 and self.clock() - last_run < REST_SECONDS):
                continue
            task = Task(take_turn, row)
            task.future.add_done_callback(lambda _: jobs.woken.set())
            self._handed_out[lane] = (row, task)
            if lane.in_worker:
                tasks.append(Waiting(lane.name, task, continued=row in self._unfinished))
            else:
                threading.Thread(target=_run_here, args=(task,), name=lane.name, daemon=True).start()
        self.pool.submit_all(tasks)

    def stop(self, seconds: float) -> None:
        """Start no more jobs, and wait that long for those that are running."""
        tasks = {task for _, task in self._handed_out.values()}
        wait([task.future for task in tasks.difference(self.pool.withdraw(tasks))], seconds)

    def _note_end(self, row: Row, future: Future[Any]) -> None:
        more, requested = (False, []) if future.exception() else future.result()
        self._requested |= dict.fromkeys(requested)
        self._requested.pop(row, None)
        if more:
            self._unfinished.add(row)
            self._fruitless.pop(row, None)
        else:
            self._unfinished.discard(row)
            self._fruitless[row] = (self._fruitless.get(row, (0, 0.0))[0] + 1, self.clock())

    def _due(self) -> Iterator[tuple[Row, _Lane]]:
        """List each job's rows in their own order. The jobs take turns, so that none's backlog holds up another."""
        by_job = []
        for name, job in hooks().jobs.items():
            try:
                keys = [*(key for wanted, key in self._requested if wanted == name), *job.due()]
                owners = job.owners(keys) if keys and job.owners else {}
            except Exception:
                log.exception("the sweep failed for job %s", name)
                continue
            by_job.append([((name, key), _Lane(owners.get(key) or name, bool(owners.get(key)))) for key in keys])
        return filter(None, chain.from_iterable(zip_longest(*by_job)))


def _run_here(task: Task) -> None:
    try:
        task.future.set_result(task.function(*task.arguments))
    except BaseException as error:
        task.future.set_exception(error)
        raise
    finally:
        connection.close()
