"""Runs the worker processes of `pbem serve`. They start when there is work, and end when idle or when the server does.

The standard library's pools cannot choose the next task, and one killed process breaks them for every caller.
"""

import contextlib
import logging
import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any

from django.conf import settings

from pbem.hosting.fair_queue import FairQueue, Waiting

log = logging.getLogger(__name__)

IDLE_SECONDS = 30
"""A worker ends after this long without work, so that an idle site is one process."""
_MOST_CORES, _KEPT_FOR_LIGHT_WORK = 4, 2
_RESTART_SECONDS = 2
_SET_BY_SERVE = ("PBEM_BASE_URL", "ALLOWED_HOSTS")


class TaskFailed(Exception):
    """The task raised an exception, which its worker has logged, or the worker died."""


@dataclass(eq=False)
class Task:
    function: Callable[..., Any]
    """Is found by its module and name in the worker."""
    arguments: tuple[Any, ...] = ()
    future: Future[Any] = field(default_factory=Future)


class _Worker:
    def __init__(self) -> None:
        command = [sys.executable, "-P", "-m", "pbem.hosting.pool_worker"]
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment)
        self.ready = False
        self.running: Waiting[Task] | None = None
        self.last_owner, self.light_tasks = "", 0
        self.idle_since = time.monotonic()
        self.send({name: getattr(settings, name) for name in _SET_BY_SERVE})

    def send(self, message: object) -> None:
        assert self.process.stdin is not None
        with contextlib.suppress(OSError):  # it has died, which its reader is about to notice
            # Pickled twice, so that the worker's reading thread imports nothing.
            pickle.dump(pickle.dumps(message), self.process.stdin)
            self.process.stdin.flush()


class Pool:
    def __init__(self, cores: int | None = None) -> None:
        cores = cores or min(os.cpu_count() or 1, _MOST_CORES)
        self._most_workers = cores + _KEPT_FOR_LIGHT_WORK
        self._queue: FairQueue[Task] = FairQueue(most_heavy=cores)
        self._workers: list[_Worker] = []
        self._lock = threading.RLock()
        self._wanted_until = self._no_start_until = 0.0
        self._closed = False

    @property
    def process_ids(self) -> list[int]:
        with self._lock:
            return [worker.process.pid for worker in self._workers]

    def submit(self, owner: str, task: Task) -> None:
        self.submit_all([Waiting(owner, task, continued=False)])

    def withdraw(self, tasks: Iterable[Task]) -> list[Task]:
        """Take those of the tasks that have not started out of the queue, and return them."""
        unwanted = set(tasks)
        with self._lock:
            withdrawn = [each.task for each in self._queue.waiting if each.task in unwanted]
            self._queue.waiting = [each for each in self._queue.waiting if each.task not in unwanted]
        return withdrawn

    def submit_all(self, tasks: Iterable[Waiting[Task]]) -> None:
        with self._lock:
            self._queue.waiting.extend(tasks)
            self._assign()

    def count_waiting(self, owner: str) -> int:
        with self._lock:
            return sum(each.owner == owner for each in self._queue.waiting)

    def expect_work(self) -> None:
        """Have a worker ready for a while, since a player is at the screen."""
        with self._lock:
            self._wanted_until = time.monotonic() + IDLE_SECONDS
            self._assign()

    def tend(self) -> None:
        """End the workers that have been idle for long. Call it every few seconds."""
        with self._lock:
            for worker in sorted(self._idle(), key=lambda each: each.light_tasks):
                is_last_spare = self._wants_spare() and len(self._idle()) == 1
                if time.monotonic() - worker.idle_since >= IDLE_SECONDS and not is_last_spare:
                    self._workers.remove(worker)
                    worker.process.kill()
            self._assign()

    def close(self) -> None:
        with self._lock:
            self._closed, workers = True, list(self._workers)
            self._fail_waiting()
        for worker in workers:
            worker.process.kill()
            worker.process.wait()

    def _idle(self) -> list[_Worker]:
        return [worker for worker in self._workers if worker.ready and not worker.running]

    def _wants_spare(self) -> bool:
        """Say whether to keep an idle worker ready, since a process takes a second or two to start."""
        busy = self._queue.waiting or any(worker.running for worker in self._workers)
        return bool(busy) or time.monotonic() < self._wanted_until

    def _assign(self) -> None:
        if self._closed:
            self._fail_waiting()
            return
        while (idle := self._idle()) and (chosen := self._queue.start_next()):
            worker = self._best_for(chosen.owner, idle)
            worker.running, worker.last_owner = chosen, chosen.owner
            worker.light_tasks += not self._queue.runs_heavy(chosen.owner)
            worker.send((chosen.task.function, chosen.task.arguments))
        all_busy = all(worker.running for worker in self._workers)
        if all_busy and self._wants_spare() and len(self._workers) < self._most_workers:
            self._start_worker()

    def _best_for(self, owner: str, idle: list[_Worker]) -> _Worker:
        """Choose by what the workers have in memory: packs, maps and counters take seconds to load.

        The last to serve this owner is best. Heavy work keeps off the one that has done most of the light work.
        """
        if self._queue.runs_heavy(owner):
            warmest = max(self._workers, key=lambda each: each.light_tasks)
            return max(idle, key=lambda each: (each is not warmest, each.last_owner == owner))
        return max(idle, key=lambda each: (each.last_owner == owner, each.light_tasks))

    def _start_worker(self) -> None:
        if time.monotonic() < self._no_start_until:
            return
        try:
            worker = _Worker()
        except OSError:
            self._could_not_start()
            return
        self._workers.append(worker)
        threading.Thread(target=self._read_answers, args=(worker,), name="pool", daemon=True).start()

    def _could_not_start(self) -> None:
        log.error("a worker process could not start")
        self._no_start_until = time.monotonic() + _RESTART_SECONDS
        if not self._workers:
            self._fail_waiting()

    def _fail_waiting(self) -> None:
        waiting, self._queue.waiting = self._queue.waiting, []
        for each in waiting:
            each.task.future.set_exception(TaskFailed())

    def _read_answers(self, worker: _Worker) -> None:
        """Read a worker's answers until it exits. The first says that it is ready."""
        assert worker.process.stdout is not None
        with contextlib.suppress(EOFError, OSError, pickle.UnpicklingError):
            while True:
                succeeded, result = pickle.load(worker.process.stdout)
                with self._lock:
                    worker.ready, worker.idle_since = True, time.monotonic()
                    self._finish(worker, succeeded, result)
        with self._lock:
            if worker in self._workers:
                self._workers.remove(worker)
                if not self._closed:
                    log.warning("a worker process has died") if worker.ready else self._could_not_start()
            self._finish(worker, succeeded=False, result=None)
        with contextlib.suppress(OSError), worker.process:
            worker.process.kill()

    def _finish(self, worker: _Worker, succeeded: bool, result: object) -> None:
        if done := worker.running:
            worker.running = None
            self._queue.finish(done.owner)
            done.task.future.set_result(result) if succeeded else done.task.future.set_exception(TaskFailed())
        self._assign()
