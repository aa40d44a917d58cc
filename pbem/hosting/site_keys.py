"""Check that the key files are this database's, and make them only for a site that has never had them."""

from collections.abc import Iterator
from pathlib import Path

from django.conf import settings
from django.contrib.sessions.models import Session
from django.db import connection
from django.db.models import Min

from pbem.environment import fingerprint, generated_key
from pbem.hosting.models import Site
from pbem.mailbox.models import Token
from pbem.matches.keys import MissingKey, current_master, master_file, master_numbers, read_key, unwrap
from pbem.matches.models import WrappedKey


def key_file(name: str) -> Path:
    return Path(settings.PBEM_HOME, "keys", f"{name}.key")


def master_names() -> list[str]:
    """Name the master keys in the home folder, the oldest first."""
    return [master_file(number).stem for number in master_numbers()]


def present_keys() -> dict[str, str]:
    """Read the keys of the home folder, by name. Raises `MissingKey` if one is damaged."""
    return {name: read_key(key_file(name)).hex() for name in (*master_names(), "site")}


def site_key() -> str:
    """Read the key behind reply addresses, links and sessions, which is Django's SECRET_KEY."""
    if not key_file("site").exists() and not _site_key_was_used():
        generated_key(key_file("site"))
    return read_key(key_file("site")).hex()


def _site_key_was_used() -> bool:
    if connection.vendor == "sqlite" and not Path(connection.settings_dict["NAME"]).exists():
        return False
    tables = connection.introspection.table_names()
    evidence = (Site.objects.exclude(site_key=""), Token.objects.all(), Session.objects.all())
    return any(rows.model._meta.db_table in tables and rows.exists() for rows in evidence)


def sample_rows(database: str = "default") -> Iterator[WrappedKey]:
    """Give one wrapped key for each master key that the database uses."""
    rows = WrappedKey.objects.using(database)
    yield from rows.filter(owner__in=rows.values("master").annotate(first=Min("owner")).values("first"))


def check_keys() -> None:
    """Raise `MissingKey` unless every key that the database needs is in place. Nothing is written."""
    site = Site.current()
    for row in sample_rows():
        unwrap(row)
    if master_numbers() or site.kit:
        read_key(master_file(max(master_numbers(), default=1)))
    if key_file("site").exists() or _site_key_was_used():
        found = fingerprint(read_key(key_file("site")).hex())
        if site.site_key not in ("", found):
            raise MissingKey(f"{key_file('site')} is not the site key of this database")


def require_keys() -> None:
    """Check the keys. A new site gets its first ones, and from then on the database recognises them."""
    check_keys()
    current_master()
    found = fingerprint(site_key())
    if not Site.current().site_key:
        Site.change(site_key=found)
