"""Copies every row from one database to another. Backups, restores and the move to PostgreSQL all do this."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from secrets import token_hex

from django.apps import apps
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connections, transaction
from django.db.models import Model

_BATCH = 200


@contextmanager
def sqlite_file(path: Path) -> Iterator[str]:
    """The alias of an SQLite file, with its tables brought up to date."""
    alias = f"file-{token_hex(4)}"
    described = {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": path,
        "OPTIONS": {"init_command": "PRAGMA synchronous=OFF"},
    }
    connections.settings[alias] = connections.configure_settings({"default": described})["default"]
    try:
        call_command("migrate", database=alias, interactive=False, verbosity=0)
        yield alias
    finally:
        connections[alias].close()
        del connections[alias], connections.settings[alias]


def _our_models() -> list[type[Model]]:
    ours = (app for app in apps.get_app_configs() if app.name.startswith("pbem."))
    return [model for app in ours for model in app.get_models(include_auto_created=True)]


def copy_rows(source: str, target: str) -> int:
    """Replace the target's rows with the source's, as they stood at one moment. Gives their number."""
    models, count, into = _our_models(), 0, connections[target]
    with transaction.atomic(source), transaction.atomic(target):
        if connections[source].vendor == "postgresql":
            connections[source].cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        into.ops.execute_sql_flush(into.ops.sql_flush(no_style(), [model._meta.db_table for model in models]))
        for model in models:
            rows = model._base_manager.using(source).order_by("pk").iterator(_BATCH)
            while batch := list(islice(rows, _BATCH)):
                # Raw, or a field that stamps itself with the time of saving would be stamped again.
                model._base_manager._insert(batch, model._meta.local_concrete_fields, raw=True, using=target)  # type: ignore[attr-defined]
                count += len(batch)
        for statement in into.ops.sequence_reset_sql(no_style(), models):
            into.cursor().execute(statement)
    return count
