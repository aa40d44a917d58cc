import gzip
import os
import shutil
import sqlite3
from contextlib import closing
from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.utils import timezone

from pbem.hosting import backups
from pbem.hosting.backup_schedule import Schedule
from pbem.hosting.models import Site as SiteRow
from tests.hosting.alerts import told
from tests.hosting.sites import Site
from tests.mail.correspondence import BLUE, RED
from tests.mail.test_whole_match import serving
from tests.matches.playing import send, started
from tests.release.freeze import STORED
from tests.servers import Postgres, free_port, wait_for

RELEASE = STORED / "1.0"
SEALED_MATCH = "match = started(); send(match, 'a', 'lay 0703'); print(json.dumps(match.receipt))"
PLAY_ON = """
from pbem.matches.replay import replay
from pbem.trust.checker import check
from pbem.trust.exports import read_export
match = Match.objects.get()
was = match.status
for side in 'ab' * (was == 'frozen'):
    referee.confirm_receipt(match.seat(side), RECEIPT)
checked = check(read_export(window(play_out(resolved(match)), 'a').export()), [RECEIPT])
print(json.dumps([was, replay(checked) == match.steps, started().steps]))
"""
FILL_WITH_1_0 = """
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from pbem.hosting.copying import copy_rows, sqlite_file
latest, executor = list(dict(APPLIED).items()), MigrationExecutor(connection)
state = executor.migrate(latest)
with sqlite_file(STORED, latest) as alias:
    print(copy_rows(alias, "default", state.apps))
"""
RATINGS = "{who: each[-1].rating for who, each in ratings.by_game(event.club)['ambush'].histories.items()}"
CLUB = f"""
from pbem.clubs import ratings
from tests.clubs.founding import *
event = running("round-robin", ["ann", "bob", "cat", "dan"])
decide(club_match_of(event, "ann"), "ann")
join(open_club_matches(event)[0].match)
print(json.dumps({RATINGS}))
"""
AFTER_THE_LOSS = f"""
from django.test import Client
from pbem.clubs import ratings
from pbem.clubs.models import Competition
from tests.mail.correspondence import sent, text_of
event, client = Competition.objects.get(), Client(HTTP_HOST="localhost")
told = sum("lost the keys" in text_of(mail) for mail in sent())
client.force_login(player("ann"))
pages = [client.get(path).status_code for path in ("/", event.club.get_absolute_url(), event.get_absolute_url())]
print(json.dumps([{RATINGS}, event.club.members.count(), told, pages, started().steps]))
"""


def play_on(site, receipt):
    return site.python(PLAY_ON.replace("RECEIPT", repr(receipt)))


@pytest.mark.slow
def test_a_backup_and_the_kit_restore_a_site_on_another_computer(tmp_path):
    old, new = Site(tmp_path / "old"), Site(tmp_path / "new")
    old.run("status")
    receipt = old.python(SEALED_MATCH)
    old.run("keys", "kit", tmp_path / "early.txt")
    old.run("keys", "rotate")
    old.run("keys", "kit", tmp_path / "kit.txt")
    assert "does not hold the master key" in old.run("backup", tmp_path / "copy.sqlite3")
    assert sqlite3.connect(tmp_path / "copy.sqlite3").execute("SELECT master FROM matches_wrappedkey").fetchall() == [
        (2,)
    ]

    assert "lacks master-2" in new.run("restore", tmp_path / "copy.sqlite3", "--kit", tmp_path / "early.txt", status=1)
    assert "another site" in new.run("restore", tmp_path / "copy.sqlite3", "--kit", RELEASE / "kit.txt", status=1)
    assert "1 matches were left out" in new.run("restore", tmp_path / "copy.sqlite3")
    assert "not a pbem database" in new.run("restore", tmp_path / "kit.txt", status=1)
    new.run("restore", tmp_path / "copy.sqlite3", "--kit", tmp_path / "kit.txt")
    assert play_on(new, receipt) == ["frozen", True, 1]
    assert "already holds matches" in new.run("restore", tmp_path / "copy.sqlite3", status=1)


@pytest.mark.system
def test_a_site_moves_to_postgresql_and_its_backup_comes_back_to_sqlite(tmp_path):
    small = Site(tmp_path / "home")
    small.run("status")
    receipt = small.python(SEALED_MATCH)
    with Postgres() as postgres:
        large = Site(small.home, PBEM_DATABASE_URL=postgres.url)
        with closing(sqlite3.connect(small.home / "pbem.sqlite3")) as still_serving:
            still_serving.execute("SELECT 1 FROM matches_match").fetchall()
            assert "is in use" in large.run("move", status=1)
        assert "Moved 1 matches" in large.run("move")
        large.run("backup", tmp_path / "copy.sqlite3")
        assert play_on(large, receipt) == ["running", True, 1]
    small.run("restore", tmp_path / "copy.sqlite3")
    assert play_on(small, receipt) == ["frozen", True, 1]


def site_of_1_0(home):
    home.mkdir()
    (home / "pbem.sqlite3").write_bytes(gzip.decompress((RELEASE / "site.sqlite3.gz").read_bytes()))
    return home / "pbem.sqlite3"


def contents(path):
    """The migrations and the record entries of an SQLite file."""
    with closing(sqlite3.connect(path)) as database:
        queries = ("SELECT app, name FROM django_migrations", "SELECT match_id, n, sig, openings FROM matches_entry")
        return [sorted(database.execute(query)) for query in queries]


@pytest.mark.slow
def test_a_database_of_1_0_is_backed_up_before_it_is_migrated_or_is_not_migrated(tmp_path):
    database = site_of_1_0(tmp_path / "home")
    before = contents(database)
    blocked = Site(database.parent, PBEM_BACKUP_FOLDER=str(database / "not-a-folder"))
    assert "was not upgraded" in blocked.run("match", "list", status=1)
    assert contents(database) == before
    Site(database.parent).run("migrate")
    (backup,) = (database.parent / "backups").iterdir()
    assert contents(backup) == before != contents(database)

    said = Site(tmp_path / "new").run("restore", backup, "--kit", RELEASE / "kit.txt")
    assert ("Restored 21 matches" in said, "16 in play are frozen" in said) == (True, True)


@pytest.mark.system
def test_postgresql_is_backed_up_with_its_old_tables_before_it_is_migrated(tmp_path):
    stored = site_of_1_0(tmp_path / "stored")
    with Postgres() as postgres:
        site = Site(tmp_path / "home", PBEM_DATABASE_URL=postgres.url)
        site.python(FILL_WITH_1_0.replace("STORED", repr(str(stored))).replace("APPLIED", repr(contents(stored)[0])))
        assert len(site.run("match", "list").splitlines()) == 21
    (backup,) = (site.home / "backups").iterdir()
    assert contents(backup) == contents(stored)


@pytest.mark.slow
def test_without_the_kit_members_and_ratings_come_back(tmp_path):
    old, new = Site(tmp_path / "old"), Site(tmp_path / "new")
    old.run("status")
    ratings = old.python(CLUB)
    old.run("backup", tmp_path / "copy.sqlite3")
    assert "2 matches were left out" in new.run("restore", tmp_path / "copy.sqlite3")
    assert new.python(AFTER_THE_LOSS) == [ratings, 5, 2, [200] * 3, 1]

    shutil.rmtree(old.home / "keys")
    assert "Deleted 2 matches" in old.run("keys", "abandon")
    assert old.python(AFTER_THE_LOSS) == [ratings, 5, 2, [200] * 3, 1]
    assert "nothing was changed" in old.run("keys", "abandon", status=1)


@pytest.mark.slow
def test_a_site_with_no_settings_backs_up_and_is_private_in_a_folder_that_the_host_made(tmp_path):
    site = Site(tmp_path)
    tmp_path.chmod(0o755)
    site.run("match", "new", "ambush", "village", "--players", RED, BLUE)
    assert (tmp_path / "pbem.sqlite3").stat().st_mode & 0o077 == 0
    (tmp_path / "pbem.sqlite3").chmod(0o644)
    (tmp_path / "cache").chmod(0o755)
    with serving(site, free_port()):
        wait_for(lambda: [*tmp_path.glob("backups/pbem-*")] and [*tmp_path.glob("mailbox/*.eml")], "a backup and mail")
        assert {"pbem.sqlite3-wal", "pbem.sqlite3-shm", "cache"} < {path.name for path in tmp_path.iterdir()}
        assert [path for path in tmp_path.iterdir() if path.stat().st_mode & 0o077] == []
    assert tmp_path.stat().st_mode & 0o777 == 0o755
    (backup,) = tmp_path.glob("backups/pbem-*")
    assert (backup.stat().st_mode & 0o077, contents(backup)) == (0, contents(tmp_path / "pbem.sqlite3"))
    site.run("status")
    os.utime(backup, (1, 1))
    assert "The backup is stale" in site.run("status", status=1)


@pytest.fixture
def folder(home, monkeypatch):
    """The backup folder, where a backup holds only the name of its site."""

    def back_up(path):
        path.unlink(missing_ok=True)
        with closing(sqlite3.connect(path)) as database:
            database.execute("CREATE TABLE hosting_site AS SELECT ? AS name", [SiteRow.current().name])

    monkeypatch.setattr(backups, "back_up", back_up)
    (home / "backups").mkdir()
    return home / "backups"


def test_a_backup_is_made_after_each_move_and_each_day_and_fourteen_are_kept(folder, monkeypatch):
    def backs_up():
        schedule.next_file = 0
        for path in folder.iterdir():
            os.utime(path, (1, 1))
        schedule.run_due()
        return backups.last_backup() > 1

    for day in range(1, 20):
        (folder / f"pbem-2001-01-{day:02}.sqlite3").touch()
    schedule = Schedule()
    assert not backs_up()
    match = started()
    assert [backs_up(), backs_up(), len([*folder.iterdir()])] == [True, False, backups.DAYS_KEPT]
    send(match, "a", "pass")
    assert backs_up()
    tomorrow = timezone.now() + timedelta(days=1)
    monkeypatch.setattr(timezone, "now", lambda: tomorrow)
    assert backs_up()


def test_a_new_database_never_replaces_the_backups_of_a_lost_one(folder):
    backups.back_up_daily()
    (first,) = (path.read_bytes() for path in folder.iterdir())
    SiteRow.objects.all().delete()
    backups.back_up_daily()
    backups.back_up_daily()
    assert [path.read_bytes() == first for path in sorted(folder.iterdir())] == [True, False]


def test_backups_leave_room_on_the_disk_and_the_host_is_told_once(folder, monkeypatch):
    monkeypatch.setenv("PBEM_HOST_ADDRESS", "host@example.org")
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=1000))
    for day in range(1, 5):
        (folder / f"pbem-2001-01-{day:02}.sqlite3").touch()
    started()
    Schedule().run_due()
    Schedule().run_due()
    assert sorted(path.name for path in folder.iterdir()) == [f"pbem-2001-01-0{day}.sqlite3" for day in (3, 4)]
    assert told("host@example.org") == ["The backup failed"]
