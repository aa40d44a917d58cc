"""Whole running sites: how long a mail waits, what a second worker adds, and what an idle host costs."""

import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack
from email.message import EmailMessage
from pathlib import Path

import psutil
import psycopg

from benchmarks.measuring import Result
from pbem.hosting.pool import IDLE_SECONDS
from tests.hosting.stack import SIZES, Stack
from tests.mail.correspondence import attachments, opened, reply, status_of
from tests.servers import wait_for

_SAMPLES, _WARM_UP, _STAFF_MATCH_COUNT = 7, 2, 60
_FLOOR = {"DJANGO_SETTINGS_MODULE": "benchmarks.floor.settings", "PYTHONPATH": str(Path(__file__).parents[1])}
_OPENINGS = f"""
for number in range({_SAMPLES + _WARM_UP}):
    match = invited("fifth-corps", "rhein-main-raid")
    for seat in match.seats.all():
        referee.join(seat, "words", door="mail")
print(0)
"""
_STAFF_MATCHES = """
from django.db import transaction
with transaction.atomic():
    print(len([invited("fifth-corps", "rhein-main-raid", names=("staff", "staff")) for _ in range({count})]))
"""


def _wait(stack: Stack, message: EmailMessage) -> float:
    """From sending a mail until the mail server has accepted two more, in milliseconds."""
    mails, began = len(stack.postbox.mails), time.perf_counter()
    stack.mail(message)
    while len(stack.postbox.mails) < mails + 2:
        assert time.perf_counter() < began + 120
        time.sleep(0.002)
    return (time.perf_counter() - began) * 1000


def _turnaround(stack: Stack) -> Result:
    stack.site.python(_OPENINGS)
    wait_for(lambda: len(stack.postbox.mails) >= 3 * (_SAMPLES + _WARM_UP), "the first reports", 600)
    reports = [mail for _, raw in stack.postbox.mails if status_of(mail := opened(raw)) == "your-move"]
    ours, floor = [], []
    for report in reports:
        orders = attachments(report)["orders.txt"].decode()
        assert len(orders.splitlines()) >= 20
        ours.append(_wait(stack, reply(report, orders)))
        sent = [raw for _, raw in stack.postbox.mails[-2:]]
        assert any("map.png" in attachments(opened(raw)) for raw in sent)  # the other is a receipt
        for number, raw in enumerate(sent):
            (stack.home / f"floor-{number}.eml").write_bytes(raw)
        time.sleep(0.3)
        floor.append(_wait(stack, reply(report, orders)))
        for path in list(stack.home.glob("floor-*.eml")):
            path.unlink()
        time.sleep(0.3)
    medians = (statistics.median(times[_WARM_UP:]) for times in (ours, floor))
    return Result(f"A 20-order mail to both reports, {stack.size} site", *medians, "ms", most=4)


def _idle(stack: Stack) -> Iterator[Result]:
    server = psutil.Process(stack.parts["server"].running.pid)
    time.sleep(IDLE_SECONDS + 5)
    share = server.cpu_percent(30)
    memory = sum(each.memory_info().rss for each in (server, *server.children(recursive=True)))
    yield Result("The idle host's share of a core, after play", share, 1, "%", most=1)
    yield Result("The idle host's memory, after play", memory / 1e6, 200, "MB", most=1)


def _workers(stack: Stack) -> list[psutil.Process]:
    parents = [psutil.Process(part.running.pid) for name, part in stack.parts.items() if name.startswith("worker")]
    return [each for parent in parents for each in (parent, *parent.children(recursive=True))]


def _steps_a_second(stack: Stack) -> float:
    """Let a site's paused workers take the next steps of its matches, and pause them again."""
    with psycopg.connect(stack.parts["postgres"].url, autocommit=True) as database:

        def steps() -> int:
            return next(database.execute("SELECT sum(steps) FROM matches_match"))[0]

        workers, before, began = _workers(stack), steps(), time.perf_counter()
        for worker in workers:
            worker.resume()
        while (done := steps() - before) < _STAFF_MATCH_COUNT:
            assert time.perf_counter() < began + 120
            time.sleep(0.05)
        for worker in workers:
            worker.suspend()
        return done / (time.perf_counter() - began)


def _two_workers() -> Iterator[Result]:
    """Have two sites take turns at the same steps of staff matches, so that a busy moment weighs on both alike."""
    with ExitStack() as sites:
        stacks = []
        for workers in (2, 1):
            home = Path(sites.enter_context(tempfile.TemporaryDirectory()))
            stacks.append(stack := sites.enter_context(Stack("large", home, workers=workers)))
            stack.site.python(_STAFF_MATCHES.format(count=_STAFF_MATCH_COUNT))
            _steps_a_second(stack)
            for worker in _workers(stack):
                sites.callback(worker.resume)
        rounds = [[_steps_a_second(stack) for stack in stacks] for _ in range(_WARM_UP + _SAMPLES)][_WARM_UP:]
    rounds.sort(key=lambda rates: rates[0] / rates[1])
    yield Result("Two workers against one, the median round", *rounds[_SAMPLES // 2], "steps/s", least=1.6)
    for name, (two, one) in (("lowest", rounds[0]), ("highest", rounds[-1])):
        yield Result(f"  the {name} of {_SAMPLES} rounds", two / one, 1, "times")


def run() -> Iterator[Result]:
    for size in SIZES:
        with tempfile.TemporaryDirectory() as home, Stack(size, Path(home), **_FLOOR) as stack:
            yield _turnaround(stack)
            yield from _idle(stack) if size == "small" else ()
    yield from _two_workers()
