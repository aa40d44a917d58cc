"""Plays the four games by mail and API while parts of the site are killed, and then checks that nothing was lost.

The small site's home is a small tmpfs, so that its disk can really be filled. That needs root, or sudo.
"""

import contextlib
import os
import random
import shutil
import sqlite3
import subprocess
import threading
import time
from collections import Counter

import redis

from pbem.matches.replay import replay
from pbem.trust.checker import check
from pbem.trust.exports import read_export
from tests.hosting.fault_players import Players
from tests.hosting.stack import Stack
from tests.mail.correspondence import text_of
from tests.servers import wait_for

STRIKES_A_BACKUP = 5
SET_UP = """
from games.kit.engine.runner import Table
from pbem.accounts.tokens import new_token
from games.kit.catalogue import find_game
from tests.kit.ambush_positions import AMBUSH
made = []
for number in range({count}):
    game = find_game(("second-fleet", "fifth-corps", "light-division", "sacred-oil")[number % 4])
    blue = f"blue-{{number}}" if number % 5 else "general"
    match = invited(game.name, game.scenarios(game.components())[0].name, (f"red-{{number}}", blue))
    referee.join(match.seat("a"), "red's words", door="mail")
    if person := match.seat("b").player:
        referee.join(match.seat("b"), "blue's words", door="api")
    made.append([match.id, person and new_token(person, "faults")])
spoiled = AMBUSH.opening("village")
spoiled.moving, spoiled.squads["R1"].hex = "a", "9999"
referee.join(invited(names=("staff", "unlucky"), position=Table(AMBUSH, spoiled)).seat("b"), "", door="api")
print(json.dumps(made))
"""
OUTBOX = """
from pbem.matches.models import Notice
notices = list(Notice.objects.values_list("key", "state"))
print(json.dumps([notices, list(Match.objects.values_list("status", flat=True))]))
"""


@contextlib.contextmanager
def small_disk(folder):
    as_root = ["sudo"] * (os.geteuid() != 0)
    subprocess.run([*as_root, "mount", "-t", "tmpfs", "-o", "size=512m,mode=777", "tmpfs", folder], check=True)
    try:
        yield
    finally:
        subprocess.run([*as_root, "umount", "--lazy", folder], check=True)


class Backups(contextlib.ExitStack):
    """Runs `pbem backup` beside the faults. One may fail, but what it leaves under its name must be whole."""

    def __init__(self, site, folder, log):
        super().__init__()
        self.site, self.folder, self.log, self.begun = site, folder, log, 0

    def begin(self):
        self.begun += 1
        command = [self.site.pbem, "backup", self.folder / f"backup-{self.begun}.sqlite3"]
        self.enter_context(subprocess.Popen(command, env=self.site.env, stdout=self.log, stderr=self.log))

    def check(self, players):
        """Give the number of backups, having checked that each holds a beginning of every match's final record."""
        files = [*self.folder.glob("backup-*.sqlite3"), *self.site.home.glob("backups/pbem-*.sqlite3")]
        records = [read_export(players.records["red", number]) for number in range(len(players.matches))]
        for file in files:
            with contextlib.closing(sqlite3.connect(f"{file.as_uri()}?immutable=1", uri=True)) as backup:
                assert backup.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
                for (code, _), record in zip(players.matches, records, strict=True):
                    kept = backup.execute("SELECT sig FROM matches_entry WHERE match_id = ? ORDER BY n", [code])
                    signatures = [signature for (signature,) in kept]
                    assert signatures == [entry["sig"] for entry in record.entries[: len(signatures)]]
                    assert signatures or file.parent != self.folder
        return len(files)


class Faults:
    """Each strikes at a random moment while the players are sending orders, and is then mended."""

    def __init__(self, stack, players, backups, seed):
        self.stack, self.players, self.backups, self.chance = stack, players, backups, random.Random(seed)
        self.kinds = {f"kill {name}": self.kill(part) for name, part in stack.parts.items()}
        self.kinds |= {"fail outgoing mail": self.fail_mail, "repeat deliveries": self.repeat}
        self.kinds |= {"flush redis": self.flush_redis} if stack.size == "large" else {"fill the disk": self.fill_disk}
        self.done = Counter()

    def strike(self, orders):
        fewest = min(self.done[kind] for kind in self.kinds)
        kind = self.chance.choice([kind for kind in self.kinds if self.done[kind] == fewest])
        if self.done.total() % STRIKES_A_BACKUP == 0:
            self.backups.begin()
        self.done[kind] += 1
        playing = threading.Thread(target=self.players.act, args=(orders,))
        playing.start()
        time.sleep(self.chance.uniform(0, 0.25))
        with self.kinds[kind]():
            playing.join()
            time.sleep(self.chance.uniform(0, 0.3))

    def kill(self, part):
        @contextlib.contextmanager
        def killed():
            part.kill()
            yield
            part.start()

        return killed

    @contextlib.contextmanager
    def fail_mail(self):
        self.stack.postbox.refusal = "451 4.3.0 Try again later"
        yield
        self.stack.postbox.refusal = None

    @contextlib.contextmanager
    def repeat(self):
        self.players.repeat_a_delivery()
        yield

    @contextlib.contextmanager
    def flush_redis(self):
        redis.Redis.from_url(self.stack.parts["redis"].url).flushall()
        yield

    @contextlib.contextmanager
    def fill_disk(self):
        # With the write-ahead log emptied, the very next write needs new space.
        with contextlib.closing(sqlite3.connect(self.stack.home / "pbem.sqlite3", timeout=5)) as database:
            database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        ballast = self.stack.home / "ballast"
        with open(ballast, "wb", buffering=0) as file, contextlib.suppress(OSError):
            while True:
                file.write(bytes(1 << 20))
        assert shutil.disk_usage(ballast).free == 0
        yield
        self.players.act(2)
        ballast.unlink()


def check_records(players):
    """Gives the numbers of orders, steps and rolls."""
    totals = Counter()
    for number in range(len(players.matches)):
        assert (
            players.records["red", number] == players.records["blue" if players.matches[number][1] else "red", number]
        )
        # A receipt signs all before it, so this shows that no entry or die that was ever released has changed.
        checked = check(read_export(players.records["red", number]), players.receipts[number])
        totals.update(steps=replay(checked), rolls=checked.rolls, orders=checked.receipted_orders)
        for side in "ab":
            orders = [entry for entry in checked.entries if entry.body["type"] == "order" and side in entry.open]
            recorded = [entry.open[side]["text"].strip().lower() for entry in orders]
            assert recorded == players.acknowledged[number, side], (number, side)
        # No match stops short: it has had all its submissions, or has been played to the game's own verdict.
        submissions = sum(len(players.acknowledged[number, side]) for side in "ab")
        reason = checked.entries[-1].body["reason"]
        assert submissions >= players.orders_a_match or "victory" in reason or "draw" in reason, (number, reason)
    return dict(totals)


def fault_run(size, matches, orders_a_match, faults, seed, folder):
    home = folder / "home"
    home.mkdir()
    settings = {"PBEM_LEASE_SECONDS": "10", "PBEM_HOST_ADDRESS": "host@example.org"}
    with (
        small_disk(home) if size == "small" else contextlib.nullcontext(),
        open(folder / "log.txt", "ab") as log,
        Stack(size, home, stderr=log, **settings) as stack,
        Backups(stack.site, folder, log) as backups,
    ):
        players = Players(stack, stack.site.python(SET_UP.format(count=matches)), orders_a_match, seed)
        striking = Faults(stack, players, backups, seed)
        for number in range(1, faults + 1):
            due = matches * orders_a_match * number // (faults + 1)
            wait_for(
                lambda due=due: players.act(1) or players.orders >= due - 2 or players.finished, "play to go on", 300
            )
            striking.strike(3)
        wait_for(lambda: players.act(100) or players.finished, "the matches to end", 600)

        def all_delivered():
            players.act(0)
            notices, statuses = stack.site.python(OUTBOX)
            waiting = [key for key, state in notices if state != "overtaken" and key not in players.delivered]
            return not waiting and Counter(statuses)

        assert wait_for(all_delivered, "every notice to arrive", 900) == {"finished": matches, "halted": 1}
        backups.close()
        counts = {"backups": backups.check(players), "mails": len(players.delivered), "pictures": players.pictures}
    assert players.refusals == []
    assert any(mail["To"] == "host@example.org" and "is halted" in text_of(mail) for mail in players.other_mail)
    logged = (folder / "log.txt").read_text().lower()
    sent = {line for texts in players.acknowledged.values() for text in texts for line in text.splitlines()}
    assert [line for line in sent if len(line.split()) > 2 and line in logged] == []
    return check_records(players) | counts | {"faults": dict(striking.done)}
