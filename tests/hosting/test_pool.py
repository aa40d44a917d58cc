"""Real worker processes. A task that reads a named pipe is held until the test opens that pipe."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from pbem.hosting import pool as pools
from pbem.hosting.fair_queue import Waiting
from pbem.hosting.pool import Pool, Task, TaskFailed
from tests.hosting.sites import Site
from tests.mail.servers import Postbox
from tests.servers import host_environment, wait_for

SERVER = """
import sys, time, django
from pathlib import Path
django.setup()
from pbem.hosting.pool import Pool, Task
Pool().submit("match", Task(Path(sys.argv[1]).read_text))
time.sleep(600)
"""


@pytest.fixture
def pool(monkeypatch):
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "pbem.settings")
    pool = Pool(cores=1)
    yield pool
    pool.close()


@pytest.fixture
def gate(tmp_path):
    os.mkfifo(tmp_path / "gate")
    return tmp_path / "gate"


def submitted(pool, owner, function, *arguments):
    task = Task(function, arguments)
    pool.submit(owner, task)
    return task.future


def test_a_task_that_never_ends_or_is_killed_holds_up_only_its_own_match(pool, gate):
    assert pool.process_ids == []
    held, behind = submitted(pool, "one", gate.read_text), submitted(pool, "one", os.getpid)
    with open(gate, "w"):
        (busy, *_), other = pool.process_ids, submitted(pool, "two", os.getpid).result(120)
        assert (other in (busy, os.getpid()), held.done(), behind.done()) == (False, False, False)
        os.kill(busy, signal.SIGKILL)
        assert isinstance(held.exception(120), TaskFailed)
    assert behind.result(120) != busy
    assert isinstance(submitted(pool, "one", Path("/no/such/file").read_text).exception(120), TaskFailed)


def test_heavy_work_leaves_the_warm_worker_to_light_work(pool):
    warm = submitted(pool, "campaign", os.getpid).result(120)

    def next_step():
        task = Task(os.getpid)
        pool.submit_all([Waiting("campaign", task, continued=True)])
        return task.future.result(120)

    wait_for(lambda: next_step() != warm, "the spare worker to start")
    assert (submitted(pool, "move", os.getpid).result(120), next_step() != warm) == (warm, True)


def test_idle_workers_end_and_start_again_when_there_is_work(pool, monkeypatch):
    first = submitted(pool, "one", os.getpid).result(120)
    pool.tend()
    assert first in pool.process_ids
    monkeypatch.setattr(pools, "IDLE_SECONDS", 0)
    wait_for(lambda: pool.tend() or not pool.process_ids, "the workers to end")
    assert submitted(pool, "one", os.getpid).result(120) != first


def test_a_task_fails_if_no_worker_can_start(pool, monkeypatch):
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "no.such.settings")
    assert isinstance(submitted(pool, "one", os.getpid).exception(120), TaskFailed)


def test_workers_die_with_a_server_that_is_killed_in_the_middle_of_a_task(gate, tmp_path):
    environment = host_environment(tmp_path, DJANGO_SETTINGS_MODULE="pbem.settings")
    server = subprocess.Popen([sys.executable, "-c", SERVER, gate], env=environment, stderr=subprocess.PIPE)
    with open(gate, "w"):
        server.kill()
        # The workers share the server's standard error, so it closes only when the last of them has gone.
        assert server.communicate(timeout=120) == (None, b"")


@pytest.mark.slow
def test_a_refused_password_is_not_tried_again_by_the_next_process(tmp_path):
    send = (
        "import logging; logging.disable()\n"
        "from pbem.commands import prepare_database; prepare_database()\n"
        "from pbem.matches import outbox; from pbem.reports.report import Remark\n"
        "notice = outbox.post('red@example.org', Remark(['Hello.'], subject='Hello'))\n"
        "outbox.deliver(notice.pk); notice.refresh_from_db(); print(json.dumps(notice.error))"
    )
    with Postbox() as postbox:
        site = Site(tmp_path, PBEM_SMTP_URL=postbox.url("club:wrong@"))
        first = site.python(send)
    # With the server gone, another attempt would give another error.
    assert ("password" in first, site.python(send)) == (True, first)
