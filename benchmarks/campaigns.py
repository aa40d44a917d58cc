"""Plays each game's campaign through the referee, and compares its last turns with its first.

It runs in this process, on SQLite. Both sides accept every draft, and no mail is written.
"""

import sqlite3
import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial

from django.db import connection
from django.test import Client

from benchmarks.measuring import GAMES, Result, percentile, side_by_side, timed
from games.kit.catalogue import find_game
from pbem.commands import prepare_database
from pbem.hosting.collector import collect_seldom
from pbem.matches.hooks import hooks
from pbem.matches.models import Match
from tests.matches.playing import player, send, started, window

_TURNS = 2
"""How many early turns are compared with as many late ones."""
_PAGES = {
    "The match page": "",
    "Its position": "board/",
    "The dice page": "dice/",
    "The replay's last frame": "replay/{steps}/",
}


def _turn(match: Match) -> int:
    return window(match, "all").view.turn


def _submission(match: Match) -> float:
    """Time the check, the record and the step for the staff's draft. Writing the draft is part of a report."""
    side = next(seat.side for seat in match.seats.all() if seat.your_move)
    return timed(partial(send, match, side, *window(match, side).staff_draft()), time.process_time)


def _play_to_the_end(match: Match) -> list[float]:
    """Return each submission's time. Then put the database back as it stood when the last few turns began."""
    copies, times = dict[int, sqlite3.Connection](), []
    while not match.finished:
        if (turn := _turn(match)) not in copies:
            copies = dict(sorted(copies.items())[1 - _TURNS :]) | {turn: sqlite3.connect(":memory:")}
            connection.connection.backup(copies[turn])
        times.append(_submission(match))
    copies[min(copies)].backup(connection.connection)
    match.refresh_from_db()
    return times


def _pages(late: Match, early: Match) -> Iterator[Result]:
    client = Client(HTTP_HOST="localhost")
    client.force_login(player("red"))

    for match in (late, early):
        match.seats.update(reported_from=match.steps)  # as if each report had been mailed

    def getting(match: Match, path: str) -> Callable[[], None]:
        def get() -> None:
            assert client.get(f"/matches/{match.id}/{path.format(steps=match.steps)}").status_code == 200

        return get

    for name, path in _PAGES.items():
        times = side_by_side(getting(late, path), getting(early, path), rounds=7)
        yield Result(f"  {name}, step {late.steps} against {early.steps}", *times, "ms", most=1.5)


def _campaign(name: str) -> Iterator[Result]:
    game = find_game(name)
    scenario = game.scenarios(game.components())[-1].name
    late = started(name, scenario)
    times = _play_to_the_end(late)
    slowest = f"The slowest of {len(times)} submissions against the median, {name}"
    yield Result(slowest, max(times), statistics.median(times), "ms", most=5)
    yield Result("  the mean", statistics.fmean(times), 1, "ms")
    yield Result("  the 99th percentile", percentile(times, 99), 1, "ms")
    early = started(name, scenario)
    while _turn(early) < 2:
        _submission(early)
    yield from _pages(late, early)
    late_times, early_times = list[float](), list[float]()
    while True:
        due = [(late, late_times)] * (not late.finished)
        due += [(early, early_times)] * (not early.finished and _turn(early) < 2 + _TURNS)
        if not due:
            break
        for match, taken in due:
            taken.append(_submission(match))
    means = map(statistics.fmean, (late_times, early_times))
    yield Result("  A mean step of the last two turns against turns 2 and 3", *means, "ms", most=1.5)


def run() -> Iterator[Result]:
    prepare_database()
    collect_seldom()  # as the workers do, which take a site's submissions
    hooks().channels["mail"] = lambda notice: None
    for name in GAMES:
        yield from _campaign(name)
