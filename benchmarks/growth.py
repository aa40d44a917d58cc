"""Checks that nothing slows as a site grows large. It runs in this process, on SQLite."""

import sqlite3
import statistics
import tempfile
from collections.abc import Callable, Iterator
from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from benchmarks.measuring import Result, timed
from games.kit.catalogue import find_game
from pbem.accounts.models import Player
from pbem.clocks.models import Clock, ClockSettings
from pbem.commands import prepare_database
from pbem.matches import jobs, referee
from pbem.matches.hooks import hooks
from pbem.matches.models import Match, Notice, Seat, new_code
from pbem.matches.selfplay import play_recorded
from tests.matches.playing import player, started

_CLOCK = {"kind": "fixed", "hours": 72}
_ROUNDS = 15


@transaction.atomic
def _fill_to(count: int, model: Match) -> None:
    """Other people's live matches: the rows that queries pass over, without their secrets."""
    tomorrow, number = timezone.now() + timedelta(days=1), Match.objects.filter(status="running").count()
    codes = [new_code() for _ in range(count - number)]
    copied = {
        name: getattr(model, name) for name in ("game", "scenario", "title", "pack_id", "ledger", "status", "steps")
    }
    Match.objects.bulk_create(Match(id=code, record=code, clock=_CLOCK, **copied) for code in codes)
    people = Player.objects.bulk_create(Player(email=f"{code}@example.org", name=code) for code in codes)
    seats = Seat.objects.bulk_create(
        Seat(match_id=code, side=side, player=people[index - (side == "b")], joined=True, awaited=side == "a")
        for index, code in enumerate(codes)
        for side in "ab"
    )
    Clock.objects.bulk_create(Clock(seat=seat, wake=tomorrow if seat.awaited else None) for seat in seats)
    sent = (
        Notice(seat=seat, key=f"{seat.pk}-{n}", state="sent", sent=timezone.now()) for seat in seats for n in range(3)
    )
    Notice.objects.bulk_create(sent)


def large_site() -> Iterator[Result]:
    mine = [started(names=("host", f"friend-{number}"), clock=_CLOCK) for number in range(10)]
    client = Client(HTTP_HOST="localhost")
    client.force_login(player("host"))
    seat = mine[0].seat("a")

    def submit() -> None:
        with transaction.atomic():
            referee.submit(seat, "lay 0303", door="web")
            transaction.set_rollback(True)

    works = {"The home page": lambda: client.get("/"), "A submission": submit, "The sweep": jobs.sweep}
    sites = []
    for count in (1000, 10_000):
        _fill_to(count, mine[0])
        jobs.settle()
        assert client.get("/").status_code == 200
        sites.append(sqlite3.connect(":memory:"))
        connection.connection.backup(sites[-1])
    for name, work in works.items():
        rounds = [[_time_and_queries(site, work) for site in sites] for _ in range(_ROUNDS)]
        (few_time, few_queries), (many_time, many_queries) = map(statistics.median_low, zip(*rounds, strict=True))
        yield Result(f"{name}, 10,000 live matches against 1,000", many_time, few_time, "ms", most=1.2)
        yield Result(f"{name}, its queries", many_queries, few_queries, "queries", most=1)


def _time_and_queries(site: sqlite3.Connection, work: Callable[[], object]) -> tuple[float, int]:
    """Put a copy of the database in place first, so that the two sizes can take turns."""
    site.backup(connection.connection)
    with CaptureQueriesContext(connection) as queries:
        work()
    count = len(queries)
    return statistics.median(timed(work) for _ in range(5)), count


def burst() -> Iterator[Result]:
    settings.PBEM_CHAIN_LENGTH = 256
    late = player("late")
    ClockSettings.objects.create(player=late, automatic_vacation=False)
    with transaction.atomic():
        for _ in range(500):
            started(names=("late", "late"), door="mail", clock=_CLOCK | {"time_out": "staff"})
    jobs.settle()
    long_ago = timezone.now() - timedelta(days=4)
    assert Clock.objects.filter(seat__player=late).update(started=long_ago, wake=long_ago) == 1000
    seconds = timed(jobs.settle) / 1000
    assert not Match.objects.filter(seats__player=late, steps__lt=2).exists()
    yield Result("1,000 deadlines at once: stand-ins and steps, without mail", seconds, 1, "s")


def verifying() -> Iterator[Result]:
    game = find_game("fifth-corps")
    _, dealer = play_recorded(game, game.scenarios(game.components())[-1].name, 1)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "record.json").write_bytes(dealer.record())
        seconds = timed(lambda: call_command("verify", Path(folder, "record.json"), "--replay")) / 1000
    yield Result(f"verify --replay, Fifth Corps campaign of {dealer.recorder.ledger.steps} steps", seconds, 1, "s")


def run() -> Iterator[Result]:
    prepare_database()
    hooks().channels["mail"] = lambda notice: None
    for part in (large_site, burst, verifying):
        yield from part()
