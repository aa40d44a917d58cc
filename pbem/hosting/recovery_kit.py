"""The keys that a backup leaves out, as a page that can be printed and typed in again; and their rotation."""

import hashlib
import re
from pathlib import Path

from django.conf import settings
from django.db import transaction

from games.kit.errors import Refused
from pbem.environment import generated_key, write_private
from pbem.matches.keys import current_master, master_file, unwrap, wrap
from pbem.matches.models import WrappedKey

_HEADING = """\
# pbem recovery kit. With a backup, it opens every secret of every match.
# Keep it apart from the backups. Make a new one after `pbem keys rotate`.
"""
_LINE = re.compile(r"(master-[0-9]{1,6}|site)\s*:([0-9a-f\s]+)check\s*([0-9a-f]{4})")


def _folder() -> Path:
    return master_file(1).parent


def _check(name: str, key: str) -> str:
    return hashlib.sha256(f"{name} {key}".encode()).hexdigest()[:4]


def recovery_kit() -> str:
    current_master()
    str(settings.SECRET_KEY)  # made on first use
    keys = {path.stem: path.read_text().strip() for path in sorted(_folder().glob("*.key"))}
    lines = (f"{name}: {' '.join(re.findall('.{8}', key))} check {_check(name, key)}\n" for name, key in keys.items())
    return _HEADING + "".join(lines)


def read_kit(content: bytes) -> dict[str, str]:
    """The keys by name. It may have been saved on Windows, or typed in from paper."""
    text = content.decode("utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig", errors="replace")
    keys = {}
    for number, line in enumerate(map(str.strip, text.lower().splitlines()), start=1):
        if line and not line.startswith("#"):
            found = _LINE.fullmatch(line)
            key = "".join(found[2].split()) if found else ""
            if not found or _check(found[1], key) != found[3]:
                raise Refused(f"Line {number} of the recovery kit is mistyped or damaged")
            keys[found[1]] = key
    if not keys:
        raise Refused("That file holds no keys")
    return keys


def install_kit(content: bytes) -> None:
    """A different key of the same name is set aside, never destroyed."""
    for name, key in read_kit(content).items():
        path = _folder() / f"{name}.key"
        if path.exists() and (present := path.read_text().strip()) != key:
            if WrappedKey.objects.exclude(owner="site").exists():
                raise Refused(f"This site already has matches under another {name} key. Use an empty PBEM_HOME")
            path.rename(path.with_suffix(f".{_check(name, present)}.replaced"))
        write_private(path, key.encode())


def rotate() -> int:
    """Wrap every game's key under a new master key. Gives its number. It is safe to run while the site does."""
    number = current_master() + 1
    generated_key(master_file(number))
    for owner in list(WrappedKey.objects.exclude(master=number).values_list("owner", flat=True)):
        with transaction.atomic():
            wrap(owner, unwrap(WrappedKey.objects.select_for_update().get(owner=owner))).save()
    return number
