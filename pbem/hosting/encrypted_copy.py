"""Pack the database, settings and keys into one encrypted file, which only the recovery kit opens."""

import tempfile
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path
from typing import TypeVar

import msgspec
from cryptography.exceptions import InvalidTag
from django.conf import settings
from django.db.models import Max
from django.utils import timezone

from pbem.environment import all_settings, setting
from pbem.hosting.backups import back_up
from pbem.hosting.recovery_kit import Kit, master_in_kit
from pbem.hosting.site_keys import key_file, present_keys
from pbem.matches.keys import read_key
from pbem.matches.models import Match
from pbem.trust.vault import Vault

MAGIC = b"pbem sealed 1\n"
MOST_BYTES = 36 << 20
"""As a mail that is 50 MB, which is more than most providers take."""
_BEST_COMPRESSION = 3


class Copy(msgspec.Struct):
    made: datetime
    database: bytes
    settings: dict[str, str]
    keys: dict[str, str]
    """With those that were made after the kit, so that a rotation does not make it useless."""
    dkim_key: bytes = b""


class Progress(msgspec.Struct):
    """Records how far the matches have gone since the last copy. It is small enough to send after every move."""

    last_entries: dict[str, int]


class TooLarge(Exception):
    pass


T = TypeVar("T", Copy, Progress)


def take_copy() -> Copy:
    made, dkim = timezone.now(), Path(setting("PBEM_DKIM_KEY"))
    with tempfile.TemporaryDirectory(dir=settings.PBEM_HOME, prefix=".partial-") as folder:
        back_up(path := Path(folder, "copy.sqlite3"))
        if path.stat().st_size > _BEST_COMPRESSION * MOST_BYTES:
            raise TooLarge
        database = path.read_bytes()
    return Copy(made, database, all_settings(), present_keys(), dkim.read_bytes() if dkim.is_file() else b"")


def progress_since(moment: datetime) -> Progress:
    # A step is stamped before it is committed, so one that the copy lacks may seem older than the copy.
    moved = Match.objects.filter(changed__gte=moment - timedelta(hours=1), sandbox=False)
    return Progress(dict(moved.values_list("pk").annotate(Max("entries__n"))))


def encrypt(content: Copy | Progress) -> bytes:
    vault = Vault(read_key(key_file(master_in_kit())), "backup")
    encrypted = MAGIC + vault.encrypt(type(content).__name__, msgspec.msgpack.encode(content))
    if len(encrypted) > MOST_BYTES:
        raise TooLarge
    return encrypted


def decrypt(encrypted: bytes, kind: type[T], kit: Kit) -> T | None:
    """Give None if it is damaged, or no key of the kit opens it."""
    for key in kit.keys.values():
        with suppress(InvalidTag, ValueError):
            content = Vault(bytes.fromhex(key), "backup").decrypt(kind.__name__, encrypted.removeprefix(MAGIC))
            return msgspec.msgpack.decode(content, type=kind)
    return None
