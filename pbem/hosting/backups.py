"""Write backups to files. A backup is one SQLite file, whichever database it came from, and holds no key."""

import os
import shutil
import sqlite3
import tempfile
from contextlib import closing, suppress
from pathlib import Path

from django.conf import settings
from django.db import DatabaseError, connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from games.kit.errors import Refused
from pbem.commands import prepare_home
from pbem.environment import setting
from pbem.hosting.copying import export
from pbem.hosting.models import Site

DAYS_KEPT = 14
_DAILY = "pbem-????-??-??.sqlite3"
_SPARE_BYTES = 50 << 20
_ABANDONED_SECONDS = 3600


def backup_folder() -> Path:
    return Path(setting("PBEM_BACKUP_FOLDER") or settings.PBEM_HOME / "backups")


def back_up(path: Path) -> None:
    """Copy the database, also while the site runs. The file is replaced only by a whole one."""
    path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    _remove_abandoned(path.parent)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".partial-") as folder:
        partial = Path(folder, "copy.sqlite3")
        partial.touch(0o600)
        try:
            if connection.vendor == "sqlite":
                with connection.cursor() as cursor:
                    cursor.execute("VACUUM INTO %s", [str(partial)])
            else:
                export(partial)
        except DatabaseError as error:
            raise OSError(f"The database could not be copied to {path.parent}: {error}") from error
        with partial.open("r+b") as file:
            os.fsync(file.fileno())
        partial.replace(path)


def _remove_abandoned(folder: Path) -> None:
    """Remove what a backup left behind when its process was killed."""
    for partial in folder.glob(".partial-*/copy.sqlite3"):
        with suppress(FileNotFoundError):
            if timezone.now().timestamp() - partial.stat().st_mtime > _ABANDONED_SECONDS:
                shutil.rmtree(partial.parent)


def back_up_before(event: str) -> Path:
    """Make a backup that is never pruned, ahead of something that cannot be undone."""
    path = backup_folder() / f"pbem-{timezone.now():%Y-%m-%d-%H%M%S}-before-{event}.sqlite3"
    back_up(path)
    return path


def before_migrating(using: str, plan: list[object], **signal: object) -> None:
    """Back up a database that is about to be migrated, whichever command does it."""
    if using != "default" or not plan:
        return
    prepare_home()
    if applied := len(MigrationRecorder(connection).applied_migrations()):
        try:
            # Named by the day, so that a migration which fails at every restart does not fill the disk.
            back_up(backup_folder() / f"pbem-{timezone.now():%Y-%m-%d}-before-migration-{applied + 1}.sqlite3")
        except OSError as error:
            raise Refused(
                f"The database was not upgraded, since it could not be backed up first. {error}. "
                "Make room, or set PBEM_BACKUP_FOLDER to another folder"
            ) from error


def last_backup() -> float | None:
    """Give the time of the newest backup in the backup folder, in Unix seconds."""
    return max((path.stat().st_mtime for path in backup_folder().glob("pbem-*.sqlite3")), default=None)


def back_up_daily() -> None:
    """Write today's file, which is replaced as the day goes on, and remove the oldest."""
    folder, name = backup_folder(), Site.change().name
    today = folder / f"pbem-{timezone.now():%Y-%m-%d}.sqlite3"
    for path in folder.glob(_DAILY):
        # The backups of a database that was lost or replaced may be all that is left of it.
        if (other := _site_of(path)) != name and (other or path == today):
            path.replace(path.with_stem(f"{path.stem}-of-{other or 'earlier'}"))
    _make_room(sorted(folder.glob(_DAILY)))
    back_up(today)
    for old in sorted(folder.glob(_DAILY))[:-DAYS_KEPT]:
        old.unlink()


def _site_of(path: Path) -> str:
    """Read which database a backup came from. One of release 1.0 does not say."""
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?immutable=1", uri=True)) as backup:
            return "".join(name for (name,) in backup.execute("SELECT name FROM hosting_site"))
    except sqlite3.DatabaseError:
        return ""


def _make_room(daily: list[Path]) -> None:
    """Give up the oldest days, though never the last two, before backups fill the disk that the site needs."""
    while daily and shutil.disk_usage(daily[-1]).free < daily[-1].stat().st_size + _SPARE_BYTES:
        if len(daily) <= 2:
            raise OSError(f"There is no room for another backup in {daily[-1].parent}")
        daily.pop(0).unlink()
