"""Hands jobs to Celery's workers. A message holds identifiers only.

Redis also notes which rows have a message waiting and which are being worked on, so that a sweep sends no second
message and no two workers compute the same step. Losing those notes only repeats some work.
"""

import logging
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from celery import Celery
from redis import RedisError

from pbem.environment import setting
from pbem.matches.hooks import hooks

log = logging.getLogger(__name__)

SWEEP_SECONDS = 5
SOCKET_SECONDS = 3
_CLAIM_SECONDS = 9
_QUEUED = "pbem:queued"
_LAST = 9
"""The lowest priority, as Redis counts them."""

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "pbem.settings")
app = Celery("pbem", broker=setting("PBEM_BROKER_URL") or None)
app.conf.update(
    task_ignore_result=True,
    # With both, a worker holds no message but those that it runs, so none waits behind a long task.
    worker_prefetch_multiplier=1,
    task_acks_late=True,
    worker_hijack_root_logger=False,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    broker_transport_options={
        "socket_connect_timeout": 2,
        "socket_timeout": SOCKET_SECONDS,
        "socket_keepalive": True,
        "max_retries": 0,
    },
    beat_schedule={"sweep": {"task": "pbem.sweep", "schedule": SWEEP_SECONDS, "options": {"expires": SWEEP_SECONDS}}},
)


@contextmanager
def _channel() -> Iterator[Any]:
    with app.pool.acquire(block=True) as connection:
        yield connection.default_channel


def _send(name: str, key: Any, priority: int = 0) -> None:
    with _channel() as channel:
        is_new = channel.client.sadd(_QUEUED, f"{name} {key}")
    if is_new:
        app.send_task("pbem.run_job", (name, key), ignore_result=True, retry=False, priority=priority)


def hand_out(name: str, key: Any, *, continued: bool = False) -> None:
    """Give a row to the workers, unless it is queued already. If the broker is down, a later sweep finds it again."""
    try:
        _send(name, key, _LAST if continued else 0)
    except Exception as error:
        log.warning("the broker did not take job %s for %s: %s", name, key, type(error).__name__)


def hand_out_due() -> None:
    """Queue every due row that is neither queued nor being worked on. Stops at the broker's first failure."""
    due = [(name, key) for name, job in hooks().jobs.items() for key in job.due()]
    if not due:
        return
    try:
        with _channel() as channel:
            # With fewer messages than notes, some were lost. So the queue never exceeds twice the rows that are due.
            if channel.queue_declare(app.conf.task_default_queue).message_count < channel.client.scard(_QUEUED):
                channel.client.delete(_QUEUED)
            claims = channel.client.mget([_claim_name(*row) for row in due])
        for row, claimed in zip(due, claims, strict=True):
            if not claimed:
                _send(*row)
    except Exception as error:
        log.warning("the broker did not take the due jobs: %s", type(error).__name__)


def _claim_name(name: str, key: Any) -> str:
    return f"pbem:running:{name} {key}"


@contextmanager
def claim_row(name: str, key: Any) -> Iterator[bool]:
    """Tell whether no other worker has the row. A claim is renewed as the work goes on, and lapses if it is killed."""
    claim, done = _claim_name(name, key), threading.Event()

    def renew() -> None:
        while not done.wait(_CLAIM_SECONDS / 3):
            with suppress(RedisError):
                redis.expire(claim, _CLAIM_SECONDS)

    with _channel() as channel:
        redis = channel.client
    redis.srem(_QUEUED, f"{name} {key}")
    if not redis.set(claim, 1, nx=True, ex=_CLAIM_SECONDS):
        yield False
        return
    threading.Thread(target=renew, daemon=True).start()
    try:
        yield True
    finally:
        done.set()
        with suppress(RedisError):
            redis.delete(claim)
