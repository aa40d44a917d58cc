"""A request that proves heavy is answered by a worker, as if the server had answered it."""

import json
import urllib.request
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.wsgi import get_wsgi_application
from django.db import connection
from django.test import RequestFactory

from games.kit.engine import effort
from pbem.accounts.tokens import new_token
from pbem.hosting import offloading
from pbem.hosting.pool import TaskFailed
from pbem.matches import referee
from tests.hosting.stack import Stack
from tests.matches.playing import started

HEAVY = "try lay 0604\n" * 400 + "lay 0303"
SET_UP = """
from pbem.accounts.tokens import new_token
match = started()
print(json.dumps([match.id, new_token(match.seat("a").player, "tests")]))
"""


class ThreadPool:
    """Runs each task in a thread, which like a worker has no budget and a connection of its own."""

    def __init__(self):
        self.owners, self.waiting, self.dead = [], 0, False

    def expect_work(self):
        return

    def count_waiting(self, owner):
        return self.waiting

    def submit(self, owner, task):
        self.owners.append(owner)
        if self.dead:
            task.future.set_exception(TaskFailed())
            return
        with ThreadPoolExecutor(1) as thread:
            task.future.set_result(thread.submit(task.function, *task.arguments).result())
            thread.submit(lambda: connection.close()).result()


def called(application, request):
    started = []
    response = application(request.environ, lambda status, headers: started.append(int(status[:3])))
    body = b"".join(response)
    getattr(response, "close", list)()
    return started[0], body


def ordered(pool, match, text):
    headers = {"Authorization": f"Bearer {new_token(match.seat('a').player, 'tests')}", "Idempotency-Key": text[-20:]}
    path, body = f"/api/v1/matches/{match.id}/orders/", {"question": 1, "text": text}
    request = RequestFactory().post(path, body, "application/json", headers=headers)
    status, answer = called(offloading.offloading(get_wsgi_application(), pool), request)
    return status, json.loads(answer)


@pytest.mark.django_db(transaction=True)
def test_only_heavy_orders_go_to_a_worker_and_they_count_once():
    match, pool = started(), ThreadPool()
    entries = match.entries.count()
    assert (ordered(pool, match, "lay 0505")[0], pool.owners) == (200, [])
    status, answer = ordered(pool, match, HEAVY)
    assert (status, answer["understood"][-1], pool.owners) == (200, "lay 0303", [f"posts to {match.id}"])
    assert match.entries.count() == entries + 2


@pytest.mark.django_db(transaction=True)
def test_a_flood_of_heavy_requests_or_a_dead_worker_gets_an_answer_and_changes_nothing():
    match, flooded, dead = started(), ThreadPool(), ThreadPool()
    flooded.waiting, dead.dead = offloading.MOST_POSTS_WAITING, True
    answers = [ordered(pool, match, HEAVY) for pool in (flooded, dead)]
    assert [(status, "Try again" in answer["detail"]) for status, answer in answers] == [(429, True), (503, True)]
    assert not match.seat("a").sealed
    assert ordered(flooded, match, "lay 0303")[0] == 200


@pytest.mark.django_db(transaction=True)
def test_a_request_that_has_changed_a_match_is_not_made_again():
    match, pool = started(), ThreadPool()

    def view(environ, start_response):
        referee.submit(match.seat("a"), "lay 0303", door="web")
        effort.spend(effort.SLOW)
        start_response("200 OK", [])
        return [b"done"]

    answer = called(offloading.offloading(view, pool), RequestFactory().post(f"/matches/{match.id}/orders/"))
    assert (answer, pool.owners) == ((200, b"done"), [])


@pytest.mark.slow
def test_a_running_site_takes_heavy_orders_through_a_worker_process(tmp_path):
    with Stack("small", tmp_path) as stack:
        code, token = stack.site.python(SET_UP)
        request = urllib.request.Request(
            f"http://127.0.0.1:{stack.web_port}/api/v1/matches/{code}/orders/",
            json.dumps({"question": 1, "text": HEAVY}).encode(),
            {"Authorization": f"Bearer {token}", "Content-Type": "application/json"},
        )
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=120) as answer:
            assert len(json.load(answer)["understood"]) == 401
