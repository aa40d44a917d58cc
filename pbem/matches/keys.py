"""Reads the master keys from their files, and opens the vaults whose keys they encrypt."""

import base64
from contextlib import suppress
from pathlib import Path

from cryptography.exceptions import InvalidTag
from django.conf import settings
from django.utils.crypto import salted_hmac

from pbem.environment import generated_key
from pbem.matches.models import Match, WrappedKey
from pbem.trust.vault import Vault, new_key

_SITE = "site"
_KEY_BYTES = 32


class MissingKey(OSError):
    """A key file is absent, damaged or another site's. The message ends with the remedy."""

    def __str__(self) -> str:
        return (
            f"{self.args[0]}. Put it back from the recovery kit: pbem keys install KIT. "
            "If the kit is lost too, `pbem keys abandon` keeps the members and ratings"
        )


def master_file(number: int) -> Path:
    return Path(settings.PBEM_HOME, "keys", f"master-{number}.key")


def master_numbers() -> list[int]:
    numbers = (path.stem.removeprefix("master-") for path in master_file(1).parent.glob("master-*.key"))
    return sorted(int(number) for number in numbers if number.isdigit())


def read_key(path: Path) -> bytes:
    """Read a key file afresh, so that a running site notices at once when it is lost or put back."""
    try:
        key = bytes.fromhex(path.read_text("ascii"))
    except (FileNotFoundError, ValueError):
        key = b""
    if len(key) != _KEY_BYTES:
        raise MissingKey(f"The key {path} is missing or damaged")
    return key


def current_master() -> int:
    """Return the newest key's number. Only an empty database gets a first key, since a new key would hide a loss."""
    if not master_numbers() and not WrappedKey.objects.exists():
        generated_key(master_file(1))
    return max(master_numbers(), default=1)


def wrap(owner: str, key: bytes) -> WrappedKey:
    master = current_master()
    # Under another site's master key, the new key would be lost once the right one is put back.
    if earlier := WrappedKey.objects.filter(master=master).first():
        unwrap(earlier)
    return WrappedKey(owner, master, Vault(read_key(master_file(master)), owner).encrypt("key", key))


def unwrap(row: WrappedKey, master: bytes | None = None) -> bytes:
    """Decrypt the row with that master key, by default the one in the home folder."""
    try:
        return Vault(master or read_key(master_file(row.master)), row.owner).decrypt("key", row.wrapped)
    except InvalidTag as error:
        raise MissingKey(f"{master_file(row.master)} is not the master key of this database") from error


def new_vault(record: str) -> Vault:
    key = new_key()
    wrap(record, key).save(force_insert=True)
    return Vault(key, record)


def vault_for(match: Match) -> Vault:
    """Open a match's vault. Its wrapped key is fetched once for this instance, and the master key is read afresh."""
    fetched: dict[str, WrappedKey] = vars(match).setdefault("_wrapped_keys", {})
    if row := fetched.get(match.record):
        with suppress(MissingKey):  # it may have been wrapped under a new master key since
            return Vault(unwrap(row), match.record)
    row = fetched[match.record] = WrappedKey.objects.get(owner=match.record)
    return Vault(unwrap(row), match.record)


def site_vault() -> Vault:
    """Return the vault for secrets that belong to no match, such as a sign-in mail that is waiting to go out."""
    row = WrappedKey.objects.filter(owner=_SITE).first()
    if row is None:
        new = wrap(_SITE, new_key())
        row, _ = WrappedKey.objects.get_or_create(owner=_SITE, defaults={"master": new.master, "wrapped": new.wrapped})
    return Vault(unwrap(row), _SITE)


def derived_secret(purpose: str, name: str, length: int) -> str:
    """Return lower-case text that is the same every time, and that nobody can guess without the site's key."""
    digest = salted_hmac(f"pbem.mail {purpose}", name, algorithm="sha256").digest()
    return base64.b32encode(digest).decode().lower()[:length]
