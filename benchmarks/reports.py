"""How long and how large reports are, as mailed, and the processor time that writing them takes."""

import email
import email.policy
import shutil
import statistics
import time
from collections.abc import Iterator
from email.message import EmailMessage
from typing import NamedTuple

from django.conf import settings

from benchmarks.measuring import GAMES, Result, timed
from games.kit.catalogue import find_game
from games.kit.contract import AnyGame, Scenario
from games.kit.engine.runner import Table
from games.kit.engine.selfplay import Dealer
from games.kit.engine.staff_drafts import staff_draft
from pbem.commands import prepare_database
from pbem.mail.sending import as_mail
from pbem.mailbox.config import config
from pbem.matches import jobs
from pbem.matches.compose import compose
from pbem.matches.models import Match, Notice
from pbem.reports import canvas
from tests.matches.playing import send, started, window

_RAIDS = 7
_QUESTIONS = 4
"""How many answers are given from each scenario's start, and from a late turn of the longest."""
_LATE = 0.75
"""The share of its turns after which a campaign counts as late."""


class Measured(NamedTuple):
    size: int
    draft: float
    cold: float
    warm: float


def mailed() -> list[bytes]:
    """Deliver what is due, and take it from the local mailbox."""
    jobs.settle()
    folder = settings.PBEM_HOME / "mailbox"
    raws = [path.read_bytes() for path in sorted(folder.glob("*.eml"))]
    shutil.rmtree(folder, ignore_errors=True)
    return raws


def _accept(match: Match) -> None:
    send(match, next(seat.side for seat in match.seats.all() if seat.your_move), "accept", door="mail")


def _words(mail: EmailMessage) -> int:
    body = mail.get_body(("plain",))
    assert body
    return len(body.get_content().split())


def _raid() -> list[bytes]:
    """Have both players accept every draft, by mail, and return the match's mails."""
    match = started("fifth-corps", "rhein-main-raid", door="mail")
    raws = mailed()
    while match.status == Match.Status.RUNNING:
        _accept(match)
        raws += mailed()
    return raws


def raids() -> Iterator[Result]:
    matches = sorted((_raid() for _ in range(_RAIDS)), key=lambda raws: sum(map(len, raws)))
    mails = [email.message_from_bytes(raw, policy=email.policy.default) for raws in matches for raw in raws]
    words = {
        status: statistics.median(_words(mail) for mail in mails if mail["X-PBEM-Status"] == status)
        for status in ("your-move", "waiting")
    }
    yield Result("The Raid's median report that asks for orders", words["your-move"], 500, "words", most=1)
    yield Result("Its median receipt", words["waiting"], 1, "words")
    for which, raws in (("median", matches[_RAIDS // 2]), ("largest", matches[-1])):
        yield Result(f"The {which} of {_RAIDS} Raids, of {len(raws)} mails", sum(map(len, raws)) / 1e6, 3, "MB", most=1)


def _measure(notice: Notice) -> Measured:
    """Write a report on an empty cache, and three times with only the bare map's tiles kept. It then counts as sent."""
    assert notice.seat
    draft = timed(window(notice.seat.match, notice.seat.side).staff_draft, time.process_time)
    shutil.rmtree(settings.PBEM_HOME / "cache", ignore_errors=True)
    times = []
    for _ in range(4):
        canvas.forget()
        began, outgoing = time.process_time(), compose(notice)
        size = len(as_mail(notice, outgoing, "player@example.org", config()).as_bytes())
        times.append((time.process_time() - began) * 1000)
    outgoing.mark_sent()
    return Measured(size, draft, times[0], statistics.median(times[1:]))


def late_position(game: AnyGame, scenario: Scenario) -> bytes:
    """Have the staff play in memory. Return the start of a late turn, or of the last but one if the game ends first."""
    table, dealer, starts = Table.start(game, scenario.name), Dealer(1), dict[int, bytes]()
    while True:
        dealer.step(table)
        if table.outcome:
            return [*starts.values()][-2:][0]
        if table.state.turn not in starts:
            starts[table.state.turn] = table.save()
        if table.state.turn > _LATE * scenario.turns:
            return starts[table.state.turn]
        for side in table.awaited:
            dealer.order(table, side, "\n".join(staff_draft(table, side)))


def reports(game: AnyGame, scenario: Scenario, position: bytes | None = None) -> Iterator[Measured]:
    """Measure the reports that ask for orders, from the scenario's start or from a position."""
    match = started(game.name, scenario.name, door="mail", position=Table.resume(game, position) if position else None)
    for _ in range(_QUESTIONS):
        due = Notice.objects.filter(seat__match=match, state=Notice.State.DUE)
        for notice in due.filter(status=Notice.Status.YOUR_MOVE).select_related("seat__match", "player"):
            yield _measure(notice)
        due.update(state=Notice.State.SENT)
        if match.status != Match.Status.RUNNING:
            return
        _accept(match)


def _worst(which: str, found: list[Measured]) -> Iterator[Result]:
    size, _, cold, warm = map(max, zip(*found, strict=True))
    yield Result(f"{which}: the largest of {len(found)} reports", size / 1000, 400, "KB", most=1)
    yield Result("  the slowest to write", warm, 400, "ms", most=1)
    yield Result(
        "  the slowest with its staff's draft", max(each.warm + each.draft for each in found), 400, "ms", most=1
    )
    yield Result("  the slowest on an empty cache", cold, 3000, "ms", most=1)


def run() -> Iterator[Result]:
    prepare_database()
    yield from raids()
    for game in map(find_game, GAMES):
        scenarios = game.scenarios(game.components())
        yield from _worst(f"{game.title}, openings", [each for start in scenarios for each in reports(game, start)])
        campaign = scenarios[-1]
        yield from _worst(f"{game.title}, late", list(reports(game, campaign, late_position(game, campaign))))
