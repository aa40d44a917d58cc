"""The Celery application: `pbem worker` runs it. A task's arguments are identifiers only."""

import os
from typing import Any

from celery import Celery

from pbem.environment import setting
from pbem.matches import work

SWEEP_SECONDS = 5

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "pbem.settings")
app = Celery("pbem", broker=setting("PBEM_BROKER_URL") or None)
app.conf.update(
    task_ignore_result=True,
    worker_prefetch_multiplier=1,
    worker_hijack_root_logger=False,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    broker_transport_options={"socket_connect_timeout": 2, "max_retries": 0},
    beat_schedule={"sweep": {"task": "pbem.sweep", "schedule": SWEEP_SECONDS, "options": {"expires": SWEEP_SECONDS}}},
)


@app.task(name="pbem.run_job")  # type: ignore[untyped-decorator]
def run_job(name: str, key: Any) -> None:
    work.run(name, key)


@app.task(name="pbem.sweep")  # type: ignore[untyped-decorator]
def sweep() -> None:
    work.sweep(work.hand_out)
