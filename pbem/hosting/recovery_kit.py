"""Write, read and install the recovery kit: a printable page with the keys and the way into the mailbox."""

import hashlib
import re
from pathlib import Path
from typing import NamedTuple

from django.db import transaction

from games.kit.errors import Refused
from pbem.environment import fingerprint, generated_key, setting, write_private
from pbem.hosting.models import Site
from pbem.hosting.site_keys import key_file, master_names, present_keys, require_keys, sample_rows
from pbem.mailbox.servers import Server
from pbem.matches.keys import MissingKey, current_master, master_file, unwrap, wrap
from pbem.matches.models import Match, WrappedKey

_HEADING = """\
# pbem recovery kit. It opens every secret of every match: keep it private, and off the site's computer.
# If that computer is lost, install pbem on another and run: pbem restore --kit THIS-FILE
"""
_KEY = re.compile(r"(master-[0-9]{1,6}|site)\s*:([0-9a-f\s]+)check\s*([0-9a-f]{4})")
_MAILBOX = re.compile(r"mailbox\s*:\s*(\S+)\s+check\s*([0-9a-f]{4})", re.IGNORECASE)


class Kit(NamedTuple):
    keys: dict[str, str]
    mailbox: str = ""
    """The IMAP URL, with its password."""

    @classmethod
    def read(cls, content: bytes) -> "Kit":
        """Read a kit, which may have been saved on Windows, or typed in from paper."""
        text = content.decode("utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig", errors="replace")
        keys, mailbox = {}, ""
        for number, line in enumerate(map(str.strip, text.splitlines()), start=1):
            found = _KEY.fullmatch(line.lower())
            if found and _check(found[1], key := "".join(found[2].split())) == found[3]:
                keys[found[1]] = key
            elif (found := _MAILBOX.fullmatch(line)) and _check("mailbox", found[1]) == found[2].lower():
                mailbox = found[1]
            elif line and not line.startswith("#"):
                raise Refused(f"Line {number} of the recovery kit is mistyped or damaged")
        if not keys:
            raise Refused("That file holds no keys")
        return cls(keys, mailbox)

    def text(self) -> str:
        lines = [
            f"{name}: {' '.join(re.findall('.{8}', key))} check {_check(name, key)}\n"
            for name, key in self.keys.items()
        ]
        if self.mailbox:
            lines.append(f"mailbox: {self.mailbox} check {_check('mailbox', self.mailbox)}\n")
        return _HEADING + "".join(lines)

    def fingerprints(self) -> dict[str, str]:
        lines = self.keys | {"mailbox": self.mailbox}
        # Salted, lest a password be guessed from the database alone.
        return {name: fingerprint(f"{self.keys.get('site')} {value}") for name, value in lines.items() if value}

    def write(self, path: Path) -> None:
        if path.exists():
            raise Refused(f"{path} exists, and a kit never replaces a file")
        write_private(path, self.text().encode())

    def record(self) -> None:
        """Remember that the host holds this kit."""
        Site.change(kit=self.fingerprints())


def _check(name: str, key: str) -> str:
    return hashlib.sha256(f"{name} {key}".encode()).hexdigest()[:4]


def current_kit() -> Kit:
    """Gather the kit that this site needs now."""
    require_keys()
    return _present_kit()


def _present_kit() -> Kit:
    url = setting("PBEM_IMAP_URL")
    return Kit(present_keys(), url and Server.of("imap", url).url)


def outdated_lines() -> list[str]:
    """Name the lines in which the host's kit is wrong. A kit without a mailbox only asks more of the host."""
    held = Site.current().kit
    needed = _present_kit().fingerprints() if held else {}
    return [name for name, value in needed.items() if held.get(name, value if name == "mailbox" else "") != value]


def master_in_kit() -> str:
    """Name the newest master key that the host's kit holds. If no kit is known, any kit has the oldest."""
    held, present = Site.current().kit, _present_kit().fingerprints()
    return next((name for name in reversed(master_names()) if held.get(name) == present[name]), master_names()[0])


def require_fit(keys: dict[str, str], database: str) -> None:
    """Refuse keys that do not open everything in that database."""
    site_key = Site.objects.using(database).values_list("site_key", flat=True).first()
    if site_key and "site" in keys and fingerprint(keys["site"]) != site_key:
        raise Refused("That is the recovery kit of another site")
    for row in sample_rows(database):
        name = master_file(row.master).stem
        try:
            unwrap(row, bytes.fromhex(keys[name]) if name in keys else None)
        except MissingKey as error:
            older = f"That recovery kit lacks {name}: use the one that was made after the last `pbem keys rotate`"
            raise Refused("That is the recovery kit of another site" if name in keys else older) from error


def install_keys(keys: dict[str, str]) -> None:
    """Put keys in the home folder. A different key of the same name is set aside, never destroyed."""
    for name, key in keys.items():
        path = key_file(name)
        if path.exists() and path.read_bytes().strip() != key.encode():
            set_aside(path)
        write_private(path, key.encode())
    if "site" in keys:
        Site.change(site_key=fingerprint(keys["site"]))


def set_aside(path: Path) -> None:
    path.replace(path.with_suffix(f".{fingerprint(path.read_bytes().hex())}.replaced"))


def install_kit(kit: Kit) -> None:
    """Put lost keys back. A site without matches takes any kit, since a restore may follow."""
    if Match.objects.exists():
        require_fit(kit.keys, "default")
    install_keys(kit.keys)
    if not Site.current().kit or not Match.objects.exists():
        kit.record()


def rotate() -> int:
    """Wrap every game's key under a new master key. Gives its number. It is safe to run while the site does."""
    keys = current_kit().keys
    if not Site.current().kit:
        # Any kit that was made before the site kept track has these, and is outdated from now on.
        Kit({name: keys[name] for name in (master_names()[0], "site")}).record()
    number = current_master() + 1
    generated_key(master_file(number))
    for owner in list(WrappedKey.objects.exclude(master=number).values_list("owner", flat=True)):
        with transaction.atomic():
            wrap(owner, unwrap(WrappedKey.objects.select_for_update().get(owner=owner))).save()
    return number
