"""A backup is one SQLite file, whichever database it came from. It never holds a master key."""

import os
import sqlite3
import tempfile
import time
from contextlib import closing
from pathlib import Path

from django.conf import settings
from django.db import connection, transaction
from django.db.models import Max
from django.utils import timezone

from games.kit.errors import Refused
from pbem.environment import setting
from pbem.hosting.copying import copy_rows, sqlite_file
from pbem.matches import referee
from pbem.matches.keys import unwrap
from pbem.matches.models import Entry, Match, WrappedKey

DAYS_KEPT = 14
_PAUSE_SECONDS = 30


def back_up(path: Path) -> None:
    """Safe while the site runs. The file is replaced only by a whole one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".partial-") as folder:
        partial = Path(folder, path.name)
        if connection.vendor == "sqlite":
            with connection.cursor() as cursor:
                cursor.execute("VACUUM INTO %s", [str(partial)])
        else:
            with sqlite_file(partial) as alias:
                copy_rows("default", alias)
        partial.chmod(0o600)
        with partial.open("r+b") as file:
            os.fsync(file.fileno())
        partial.replace(path)


def backup_folder() -> Path | None:
    folder = setting("PBEM_BACKUP_FOLDER")
    return Path(folder) if folder else None


def _latest_entry() -> str:
    return str(Entry.objects.aggregate(latest=Max("pk"))["latest"])


def last_backup() -> float | None:
    """When the automatic backup was last made, in Unix seconds."""
    folder = backup_folder()
    return max((path.stat().st_mtime for path in folder.glob("pbem-*.sqlite3")), default=None) if folder else None


def due_backups() -> list[str]:
    folder = backup_folder()
    if folder is None:
        return []
    mark = folder / "latest-entry.txt"
    if mark.exists() and (time.time() - mark.stat().st_mtime < _PAUSE_SECONDS or mark.read_text() == _latest_entry()):
        return []
    return ["latest"]


def back_up_automatically(key: str) -> None:
    """Each day has one file, which is replaced as the day goes on."""
    folder = backup_folder()
    if folder is None or not due_backups():
        return
    folder.mkdir(parents=True, exist_ok=True)
    mark, latest = folder / "latest-entry.txt", _latest_entry()
    # Marked as begun, so that neither a second worker nor a failure starts another at once.
    mark.write_text("begun")
    back_up(folder / f"pbem-{timezone.now():%Y-%m-%d}.sqlite3")
    mark.write_text(latest)
    for old in sorted(folder.glob("pbem-????-??-??.sqlite3"))[:-DAYS_KEPT]:
        old.unlink()


def load(path: Path, *, freeze: bool) -> int:
    """Fill this site's empty database from an SQLite file, which is left as it was. Gives the number of matches."""
    if Match.objects.exists():
        raise Refused("This database already holds matches. Use an empty PBEM_HOME, or an empty PostgreSQL database")
    with tempfile.TemporaryDirectory(dir=settings.PBEM_HOME) as folder:
        copy = Path(folder, "copy.sqlite3")
        _copy_checked(path, copy)
        with sqlite_file(copy) as alias, transaction.atomic():
            for row in WrappedKey.objects.using(alias).iterator():
                unwrap(row)
            copy_rows(alias, "default")
            for match in Match.objects.filter(finished=None, sandbox=False) if freeze else ():
                referee.freeze(match)
    return Match.objects.count()


def _copy_checked(path: Path, copy: Path) -> None:
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)) as source:
            source.execute("SELECT 1 FROM matches_match")
            if source.execute("PRAGMA quick_check").fetchone() != ("ok",):
                raise Refused(f"{path} is damaged. Try an earlier backup")
            source.execute("VACUUM INTO ?", [str(copy)])
    except sqlite3.Error as error:
        raise Refused(f"{path} is not a pbem database: {error}") from error


def require_unused(path: Path) -> None:
    """SQLite lets a file leave WAL mode only when no other connection has it open."""
    try:
        with closing(sqlite3.connect(path, timeout=1)) as database:
            database.execute("PRAGMA journal_mode=DELETE")
    except sqlite3.OperationalError as error:
        raise Refused(f"{path} is in use. Stop `pbem serve` and any workers first") from error
