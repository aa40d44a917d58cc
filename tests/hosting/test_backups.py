import os
import sqlite3
from contextlib import closing

import pytest

from games.kit.errors import Refused
from pbem.hosting import backups
from pbem.hosting.recovery_kit import read_kit, recovery_kit
from tests.hosting.sites import Site
from tests.matches.playing import send, started
from tests.servers import Postgres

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


def play_on(site, receipt):
    return site.python(PLAY_ON.replace("RECEIPT", repr(receipt)))


@pytest.mark.slow
def test_a_backup_and_the_kit_restore_a_site_on_another_computer(tmp_path):
    old, new = Site(tmp_path / "old"), Site(tmp_path / "new")
    old.run("status")
    receipt = old.python(SEALED_MATCH)
    old.run("keys", "rotate")
    old.run("keys", "kit", tmp_path / "kit.txt")
    assert "does not hold the master key" in old.run("backup", tmp_path / "copy.sqlite3")
    assert sqlite3.connect(tmp_path / "copy.sqlite3").execute("SELECT master FROM matches_wrappedkey").fetchall() == [
        (2,)
    ]

    assert "master-2.key is missing" in new.run("restore", tmp_path / "copy.sqlite3", status=1)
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


@pytest.mark.django_db
def test_a_step_brings_an_automatic_backup_due(tmp_path, monkeypatch):
    monkeypatch.setenv("PBEM_BACKUP_FOLDER", str(tmp_path))
    monkeypatch.setattr(backups, "back_up", lambda path: path.write_text("today"))
    for day in range(1, 20):
        (tmp_path / f"pbem-2001-01-{day:02}.sqlite3").touch()
    match = started()
    backups.back_up_automatically("latest")
    kept = sorted(tmp_path.glob("*.sqlite3"))
    assert (len(kept), kept[-1].read_text()) == (backups.DAYS_KEPT, "today")
    os.utime(tmp_path / "latest-entry.txt", (0, 0))
    assert backups.due_backups() == []
    send(match, "a", "pass")
    assert backups.due_backups() == ["latest"]


@pytest.mark.django_db
def test_the_kit_can_be_typed_in_again_and_a_slip_is_caught():
    kit = recovery_kit()
    keys = read_kit(kit.encode())
    assert set(keys) >= {"master-1", "site"}
    assert read_kit(kit.upper().replace("\n", "  \r\n\r\n").encode("utf-16")) == keys
    key = keys["master-1"]
    with pytest.raises(Refused, match="Line 3"):
        read_kit(kit.replace(key[:8], key[:7] + ("0" if key[7] != "0" else "1")).encode())
