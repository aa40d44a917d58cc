"""Fill an empty database from a backup file or from an encrypted copy, and bring the settings back."""

import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from django.conf import settings
from django.db import transaction
from django.db.models import Max

from games.kit.errors import Refused
from pbem.accounts.models import Player
from pbem.environment import all_settings, save_settings, saved, setting, setting_line, write_private
from pbem.hosting.backups import back_up_before
from pbem.hosting.copying import copy_rows, sqlite_file
from pbem.hosting.encrypted_copy import Copy, Progress
from pbem.hosting.models import Site, new_name
from pbem.hosting.recovery_kit import Kit, install_keys, require_fit
from pbem.hosting.salvage import drop_unreadable
from pbem.hosting.site_keys import check_keys
from pbem.mailbox.servers import Server
from pbem.matches import referee
from pbem.matches.models import Match
from pbem.matches.referee.recovery import end_as_restored


class Restored(NamedTuple):
    frozen: int
    ended: int
    """Matches that are known to have gone on beyond the backup."""
    unreadable: int


def require_no_matches() -> None:
    if Match.objects.exists():
        raise Refused("This database already holds matches. Use an empty PBEM_HOME, or an empty PostgreSQL database")


def restore_file(path: Path, kit: Kit | None) -> Restored:
    """Restore a backup. Without a kit, whatever the home folder's own keys cannot open is left out."""
    return _restore(path, kit, kit.keys if kit else {}, Progress({}), is_latest=False)


def restore_copy(copy: Copy, kit: Kit, progress: Progress | None) -> Restored:
    """Restore an encrypted copy. It comes with its progress if it is the latest in the mailbox."""
    with tempfile.TemporaryDirectory(dir=settings.PBEM_HOME, prefix=".partial-") as folder:
        write_private(path := Path(folder, "backup.sqlite3"), copy.database)
        return _restore(path, kit, kit.keys | copy.keys, progress or Progress({}), is_latest=progress is not None)


def _restore(path: Path, kit: Kit | None, keys: dict[str, str], progress: Progress, *, is_latest: bool) -> Restored:
    require_no_matches()
    with _opened(path) as alias:
        if kit:
            require_fit(keys, alias)
        if Player.objects.exists():
            back_up_before("restore")
        with transaction.atomic():
            copy_rows(alias, "default")
            # Under a new name, the site replaces no backup that may hold more than this one did.
            name = Site.current().name if is_latest else new_name()
            Site.change(name=name, mailed=None, mailed_state="", backup_error="", mailbox_error="", told=[])
            install_keys(keys)
            if kit:
                kit.record()
            unreadable = drop_unreadable()
            return Restored(*_freeze_matches(progress), unreadable)


def _freeze_matches(progress: Progress) -> tuple[int, int]:
    """Let no match roll a die that its players may have seen. Gives the numbers frozen and ended."""
    unfinished = list(Match.objects.filter(finished=None, sandbox=False).annotate(last=Max("entries__n")))
    behind = [match for match in unfinished if progress.last_entries.get(match.pk, 0) > match.last]
    for match in unfinished:
        (end_as_restored if match in behind else referee.freeze)(match)
    return len(unfinished) - len(behind), len(behind)


def move_in(path: Path) -> None:
    """Take over the rows of this site's own SQLite file, from which nothing is missing."""
    require_no_matches()
    with _opened(path) as alias, transaction.atomic():
        copy_rows(alias, "default")
        check_keys()


@contextmanager
def _opened(path: Path) -> Iterator[str]:
    """Give the alias of an up-to-date copy of an SQLite file, which is itself left as it was."""
    with tempfile.TemporaryDirectory(dir=settings.PBEM_HOME, prefix=".partial-") as folder:
        copy = Path(folder, "copy.sqlite3")
        try:
            with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)) as source:
                source.execute("SELECT 1 FROM matches_match")
                if source.execute("PRAGMA quick_check").fetchone() != ("ok",):
                    raise Refused(f"{path} is damaged. Try an earlier backup")
                source.execute("VACUUM INTO ?", [str(copy)])
        except sqlite3.Error as error:
            raise Refused(f"{path} is not a pbem database: {error}") from error
        with sqlite_file(copy) as alias:
            yield alias


def require_unused(path: Path) -> None:
    """Refuse a database that is open elsewhere: only then does SQLite let it leave WAL mode."""
    try:
        with closing(sqlite3.connect(path, timeout=1)) as database:
            database.execute("PRAGMA journal_mode=DELETE")
    except sqlite3.OperationalError as error:
        raise Refused(f"{path} is in use. Stop `pbem serve` and any workers first") from error


def restore_settings(copy: Copy, mailbox: Server | None) -> list[str]:
    """Save the copy's settings, except those already saved here. Gives the names that were left as comments.

    `mailbox` is the one that the copy came from, whose password may have changed since.
    """
    values = dict(copy.settings)
    if mailbox:
        if (old := values.get("PBEM_IMAP_URL")) and (url := values.get("PBEM_SMTP_URL")):
            outgoing = Server.of("smtp", url)
            if outgoing.password == Server.of("imap", old).password != mailbox.password:
                values["PBEM_SMTP_URL"] = replace(outgoing, password=mailbox.password).url
        values["PBEM_IMAP_URL"] = mailbox.url
    if copy.dkim_key:
        write_private(dkim := settings.PBEM_HOME / "keys" / "dkim.pem", copy.dkim_key)
        values["PBEM_DKIM_KEY"] = str(dkim)
    # These name parts of the lost computer, and the rows have gone into the database that is set here.
    local = ["PBEM_DATABASE_URL", "PBEM_BROKER_URL"]
    local += [] if Path(values.get("PBEM_BACKUP_FOLDER", "")).is_dir() else ["PBEM_BACKUP_FOLDER"]
    left = {name: values.pop(name) for name in local if name in values and setting(name) != values[name]}
    values = {name: value for name, value in values.items() if not saved().get(name)}
    save_settings(values, [setting_line(*each) for each in left.items()])
    return [name for name in left if name not in all_settings()]
