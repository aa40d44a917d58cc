"""Has 200 players in 100 matches move by mail on the default site, at ten times the rate of a busy evening."""

import random
import tempfile
import time
from collections.abc import Iterator
from email.message import EmailMessage
from pathlib import Path

from benchmarks.measuring import GAMES, Result, percentile
from games.kit.catalogue import find_game
from games.kit.engine.runner import Table
from games.kit.engine.selfplay import play
from pbem.matches import referee
from tests.hosting.stack import Stack
from tests.mail.correspondence import attachments, opened, reply, status_of
from tests.matches.playing import invited
from tests.servers import wait_for

MATCHES, MAILS = 100, 200
MAILS_A_SECOND = 10 * 2 * MATCHES / 3600
"""In a busy evening's hour, every player sends one mail."""
_QUIET_SECONDS = 10


def _positions(name: str, size: int) -> list[bytes]:
    """Return the position at each of a staff game's questions. `size` is 0, 1 or 2, from smallest to largest."""
    game, saved = find_game(name), list[bytes]()
    scenarios = game.scenarios(game.components())

    def keep(table: Table) -> Table:
        saved.append(table.save())
        return table

    play(Table.start(game, scenarios[size * (len(scenarios) - 1) // 2].name), 1, ("draft", "draft"), at_question=keep)
    return saved


def set_up() -> int:
    """Start the matches in a site's own process, from positions all through small, middling and large scenarios."""
    played, chance = [(name, _positions(name, size)) for size in range(3) for name in GAMES], random.Random(1)
    for number in range(MATCHES):
        name, positions = played[number % len(played)]
        table = Table.resume(find_game(name), chance.choice(positions))
        match = invited(name, table.state.scenario, (f"a-{number}", f"b-{number}"), position=table)
        for seat in match.seats.all():
            referee.join(seat, "words", door="mail")
    return MATCHES


class _Players:
    """Reads the site's outgoing mail, and notes how long each reply waited for the last mail that it caused."""

    def __init__(self, stack: Stack) -> None:
        self.stack, self._read = stack, 0
        self.asked: dict[str, EmailMessage] = {}
        """By address, the report that the player has yet to answer."""
        self.last_mail = time.perf_counter()
        self._sent: dict[str, list[float]] = {}
        self.moves: list[list[float]] = []
        """For each reply, the time that it was sent and that of each mail of its match until the next one."""

    def read(self) -> None:
        while self._read < len(self.stack.postbox.mails):
            self.last_mail, mail = time.perf_counter(), opened(self.stack.postbox.mails[self._read][1])
            self._read += 1
            assert status_of(mail) != "refused"
            self._sent.get(_match_of(mail["To"]), []).append(self.last_mail)
            if status_of(mail) == "your-move":
                self.asked[mail["To"]] = mail

    def move(self, chance: random.Random) -> None:
        """Answer a report, in a match that has had no mail for a while, so that each mail's cause is known."""
        now = time.perf_counter()
        quiet = [to for to in self.asked if self._sent.get(_match_of(to), [0])[-1] < now - _QUIET_SECONDS]
        report = self.asked.pop(to := chance.choice(sorted(quiet)))
        self.moves.append([now])
        self._sent[_match_of(to)] = self.moves[-1]
        self.stack.mail(reply(report, attachments(report)["orders.txt"].decode()))

    def read_until(self, moment: float) -> None:
        while time.perf_counter() < moment:
            self.read()
            time.sleep(0.01)

    def read_all(self) -> None:
        while time.perf_counter() < self.last_mail + _QUIET_SECONDS or any(len(each) < 2 for each in self.moves):
            assert time.perf_counter() < self.last_mail + 300, "a reply was never answered"
            self.read_until(time.perf_counter() + 1)


def _match_of(address: str) -> str:
    return address.partition("-")[2]


def run() -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as home, Stack("small", Path(home)) as stack:
        stack.site.python("from benchmarks.load import set_up\nprint(set_up())")
        players, chance = _Players(stack), random.Random(1)
        wait_for(lambda: players.read() or len(set(map(_match_of, players.asked))) == MATCHES, "the first reports", 900)
        players.read_all()
        due = time.perf_counter()
        for _ in range(MAILS):
            players.read_until(due := due + chance.expovariate(MAILS_A_SECOND))
            players.move(chance)
        players.read_all()
    waits = [times[-1] - times[0] for times in players.moves]
    for percent in (50, 95, 99):
        yield Result(
            f"Mail in to last report out under load, {percent}th percentile", percentile(waits, percent), 1, "s"
        )
