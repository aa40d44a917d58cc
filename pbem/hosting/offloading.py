"""Answers a match's requests in the server while they are light, and hands the others to a worker process.

Threads share one interpreter, so a long check in one of them would slow every page and every incoming mail.
"""

import io
import re
import sys
from collections.abc import Iterable
from functools import cache
from typing import Any, NamedTuple
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import msgspec
from django.conf import settings
from django.core.wsgi import get_wsgi_application

from games.kit.engine import effort
from pbem.api.protocol import Problem
from pbem.hosting.pool import Pool, Task, TaskFailed
from pbem.matches import jobs

LIGHT_WORK = 30_000
"""What a request may spend in the server, in the units of `effort`. It is less than `effort.SLOW`."""
MOST_POSTS_WAITING, MOST_GETS_WAITING = 6, 20
"""A waiting request holds one of the server's threads, so a match may have only so many. A map gets many tiles."""
_MOST_BODY_BYTES = 4 << 20
"""Only uploads are larger, and they run no rules."""
_MATCH = re.compile(r"(?:/api/v1)?/matches/([\w-]+)")


class _Heavy(Exception):
    pass


class _Answer(NamedTuple):
    status: str
    headers: list[tuple[str, str]]
    body: bytes
    requested: list[tuple[str, Any]] = []


def offloading(application: WSGIApplication, pool: Pool) -> WSGIApplication:
    """Wrap the site. A request that proves heavy is stopped, which rolls it back, and is made again in a worker."""

    def respond(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        match, length = _MATCH.match(environ["PATH_INFO"]), int(environ.get("CONTENT_LENGTH") or 0)
        if not match or length > _MOST_BODY_BYTES:
            return application(environ, start_response)
        body, posting = environ["wsgi.input"].read(length), environ["REQUEST_METHOD"] == "POST"
        if posting and not settings.PBEM_BROKER_URL:
            pool.expect_work()
        try:
            with effort.limited(LIGHT_WORK, _Heavy, until_committed=True):
                return application(environ | {"wsgi.input": io.BytesIO(body)}, start_response)
        except _Heavy:
            answer = _in_worker(pool, match[1], environ, body, posting)
        start_response(answer.status, answer.headers)
        return [answer.body]

    return respond


def _in_worker(pool: Pool, code: str, environ: WSGIEnvironment, body: bytes, posting: bool) -> _Answer:
    owner, most = (f"posts to {code}", MOST_POSTS_WAITING) if posting else (f"gets of {code}", MOST_GETS_WAITING)
    if pool.count_waiting(owner) >= most:
        return _try_again("429 Too Many Requests", "Earlier requests of this match are still being checked.", environ)
    task = Task(answer_request, ({name: value for name, value in environ.items() if isinstance(value, str)}, body))
    pool.submit(owner, task)
    try:
        answer: _Answer = task.future.result()
    except TaskFailed:
        return _try_again("503 Service Unavailable", "A fault on our side stopped this request.", environ)
    for name, key in answer.requested:
        jobs.request(name, key)
    jobs.woken.set()
    return answer


def _try_again(status: str, reason: str, environ: WSGIEnvironment) -> _Answer:
    kind, body = "text/plain", f"{reason} Try again in a moment.".encode()
    if environ["PATH_INFO"].startswith("/api/"):
        kind, body = "application/json", msgspec.json.encode(Problem(body.decode(), []))
    return _Answer(status, [("Content-Type", kind), ("Retry-After", "5"), ("Cache-Control", "no-store")], body)


_application = cache(get_wsgi_application)


def answer_request(environ: WSGIEnvironment, body: bytes) -> _Answer:
    """Run the request in this process."""
    started: list[Any] = []
    streams = {"wsgi.input": io.BytesIO(body), "wsgi.errors": sys.stderr}
    response = _application()(environ | streams, lambda *head: started.extend(head))  # type: ignore[arg-type]
    try:
        return _Answer(started[0], started[1], b"".join(response), jobs.take_requests())
    finally:
        response.close()
