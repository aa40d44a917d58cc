"""Defines the Celery tasks that `pbem worker` runs."""

from typing import Any

from celery.signals import worker_process_init

from pbem.hosting.collector import collect_seldom
from pbem.matches import broker, jobs

app = broker.app
worker_process_init.connect(lambda **_: collect_seldom(), weak=False)


@app.task(name="pbem.run_job")  # type: ignore[untyped-decorator]
def run_job(name: str, key: Any) -> None:
    with broker.claim_row(name, key) as claimed:
        more = claimed and jobs.take_turn(name, key)
    if more:
        broker.hand_out(name, key, continued=True)


@app.task(name="pbem.sweep")  # type: ignore[untyped-decorator]
def sweep() -> None:
    broker.hand_out_due()
