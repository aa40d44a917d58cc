"""What is queued in a real Redis, and what happens when it does not answer."""

import pytest
import redis

from tests.hosting.sites import Site
from tests.servers import Redis

pytestmark = pytest.mark.system

QUEUEING = """
import os, redis
from pbem.hosting import tasks
from pbem.matches import broker, jobs
from pbem.matches.hooks import Job, hooks
server, due, lengths = redis.Redis.from_url(os.environ["PBEM_BROKER_URL"]), list(range(50)), {}

def sweep(name):
    for _ in range(12):
        broker.hand_out_due()
        jobs.hasten("job", 7)
    lengths[name] = server.llen("celery")

def run(key):
    server.delete("celery")
    broker.hand_out_due()
    lengths["while one runs"] = server.llen("celery")
    tasks.run_job("job", key)
    return True

hooks().jobs = {"job": Job(due.copy, run, in_turns=True)}
sweep("at first")
server.delete("celery")
sweep("with the messages lost")
server.flushall()
sweep("after a flush")
tasks.run_job("job", 7)
lengths["continued, behind the rest"] = server.llen("celery\\x06\\x169")
print(json.dumps(lengths))
"""
HANGING = """
import os, signal
from pbem.matches import broker, jobs
from pbem.matches.hooks import Job, hooks
hooks().jobs = dict(job=Job(lambda: range(200), print))
jobs.hasten("job", 1)
os.kill({pid}, signal.SIGSTOP)
jobs.hasten("job", 2)
broker.hand_out_due()
os.kill({pid}, signal.SIGCONT)
broker.hand_out_due()
print(0)
"""


def test_a_due_row_is_queued_once_however_many_sweeps_find_it(tmp_path):
    with Redis() as server:
        assert Site(tmp_path, PBEM_BROKER_URL=server.url).python(QUEUEING) == {
            "at first": 50,
            "with the messages lost": 50,
            "after a flush": 50,
            "while one runs": 49,
            "continued, behind the rest": 1,
        }


def test_a_redis_that_hangs_is_given_up_on_and_used_again_later(tmp_path):
    with Redis() as server:
        site = Site(tmp_path, PBEM_BROKER_URL=server.url)
        log = site.run("shell", "-v", "0", "-c", HANGING.format(pid=server.running.pid))
        assert log.count("the broker did not take") == 2
        assert 200 <= redis.Redis.from_url(server.url).llen("celery") <= 201
