"""Times a small move on a whole site, alone and beside other players' heavy work."""

import json
import statistics
import tempfile
import threading
import time
import urllib.error
import urllib.request
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from email.message import EmailMessage
from pathlib import Path

from benchmarks.measuring import Result
from tests.hosting.stack import SIZES, Stack
from tests.mail.correspondence import attachments, opened, reply, status_of
from tests.servers import wait_for

_SAMPLES, _WARM_UP, _ROUNDS = 3, 2, 4
_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))
_SET_UP = """
from pbem.accounts.tokens import new_token
made = []
for number in range({count}):
    match = invited("fifth-corps", "rhein-main-raid", (f"a-{{number}}", f"b-{{number}}"))
    for seat in match.seats.all():
        referee.join(seat, "words", door="mail")
    # The first match, which sends the script, goes on until its units are on the map.
    while not number and "\\nmove " not in "\\n".join(["", *window(resolved(match), "a").staff_draft()]):
        send(match, next(seat.side for seat in match.seats.all() if seat.your_move), "accept", door="mail")
    made.append([match.id, max(1, match.steps), new_token(match.seat("a").player, "benchmark")])
print(json.dumps(made))
"""
_CAMPAIGNS = """
print(json.dumps([invited("fifth-corps", "fifth-corps", ("staff", "staff")).id for _ in range(2)]))
"""
_END_CAMPAIGNS = """
running = Match.objects.filter(seats__staff=True, status="running").distinct()
print(len([referee.end(match, "measured", decided=False) for match in running]))
"""
_SACRED_OIL = """
match = invited("sacred-oil", "campaign", ("oil-a", "oil-b"))
print(len([referee.join(seat, "words", door="mail") for seat in match.seats.all()]))
"""


def _first_mover(report: EmailMessage) -> str:
    """Name the first unit that the report's draft moves, if there is one."""
    lines = attachments(report)["orders.txt"].decode().splitlines()
    return next((line.split()[1] for line in lines if line.startswith("move ")), "")


class _Opening:
    """A new match, in which side a has had its report."""

    def __init__(self, stack: Stack, number: int, code: str, question: int, token: str) -> None:
        self.stack, self.number, self.code, self.question, self.token = stack, number, code, question, token
        self.report = wait_for(self._report, "a first report", 600)
        self.orders = attachments(self.report)["orders.txt"].decode()

    def _mails(self, since: int) -> list[EmailMessage]:
        return [opened(raw) for to, raw in self.stack.postbox.mails[since:] if f"a-{self.number}@example.org" in to]

    def _report(self) -> EmailMessage | None:
        asking = (mail for mail in self._mails(0) if status_of(mail) == "your-move")
        return next((mail for mail in asking if self.number or _first_mover(mail)), None)

    def by_mail(self, text: str) -> None:
        self.stack.mail(reply(self.report, text))

    def by_api(self, text: str) -> None:
        url = f"http://127.0.0.1:{self.stack.web_port}/api/v1/matches/{self.code}/orders/"
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        headers["Idempotency-Key"] = str(time.time())
        body = json.dumps({"question": self.question, "text": text}).encode()
        _DIRECT.open(urllib.request.Request(url, body, headers), timeout=120).close()

    def move(self, door: str) -> float:
        """Send the staff's draft, and return the milliseconds until the opponent's report is accepted for delivery."""
        mails, began = self.stack.postbox.mails, time.perf_counter()
        since, opponent = len(mails), f"b-{self.number}@example.org"
        self.by_mail(self.orders) if door == "mail" else self.by_api(self.orders)
        while not any(opponent in to for to, _ in mails[since:]):
            assert time.perf_counter() < began + 120
            time.sleep(0.005)
        return (time.perf_counter() - began) * 1000

    def send_script(self, door: str) -> None:
        """Send 1,999 moves to a hex out of reach, each of which searches the map, and wait for the refusal."""
        text = f"try move {_first_mover(self.report)} to 3901\n" * 1999
        if door == "mail":
            since = len(self.stack.postbox.mails)
            self.by_mail(text)
            wait_for(lambda: self._mails(since), "the script's refusal")
            return
        try:
            self.by_api(text)
        except urllib.error.HTTPError as refusal:
            if b"too much work" not in refusal.read():
                raise


@contextmanager
def _scripts(sender: _Opening) -> Iterator[None]:
    """Keep one script under way all the time, through each door in turn."""
    stop = threading.Event()

    def keep_sending() -> None:
        for door in ("api", "mail") * 50:
            if not stop.is_set():
                sender.send_script(door)

    with ThreadPoolExecutor(1) as thread:
        sending = thread.submit(keep_sending)
        time.sleep(1)
        try:
            yield
        finally:
            stop.set()
        sending.result()


@contextmanager
def _campaigns(stack: Stack) -> Iterator[None]:
    stack.site.python(_CAMPAIGNS)
    time.sleep(4)
    yield
    assert stack.site.python(_END_CAMPAIGNS) == 2, "a campaign ended before the last move was timed"


@contextmanager
def _first_sacred_oil_report(stack: Stack) -> Iterator[None]:
    stack.site.python(_SACRED_OIL)
    time.sleep(2)
    yield


def _measure(stack: Stack) -> Iterator[Result]:
    made = stack.site.python(_SET_UP.format(count=1 + _WARM_UP + 2 * _SAMPLES * _ROUNDS))
    sender, *openings = (_Opening(stack, number, *each) for number, each in enumerate(made))

    def medians() -> dict[str, float]:
        times: dict[str, list[float]] = {"mail": [], "API": []}
        for door in [*times] * _SAMPLES:
            times[door].append(openings.pop().move(door))
            time.sleep(0.3)
        return {door: statistics.median(each) for door, each in times.items()}

    for door in ("mail", "API"):
        openings.pop().move(door)
    time.sleep(1)
    alone = medians()
    loads: dict[str, Callable[[], AbstractContextManager[None]]] = {
        "a long script": lambda: _scripts(sender),
        "two campaigns": lambda: _campaigns(stack),
        "Sacred Oil's first": lambda: _first_sacred_oil_report(stack),
    }
    for name, load in loads.items():
        with load():
            beside = medians()
        for door, milliseconds in beside.items():
            yield Result(f"A move by {door} beside {name}, {stack.size} site", milliseconds, alone[door], "ms", most=3)


def run() -> Iterator[Result]:
    for size in SIZES:
        with tempfile.TemporaryDirectory() as home, Stack(size, Path(home), workers=1, concurrency=4) as stack:
            yield from _measure(stack)
