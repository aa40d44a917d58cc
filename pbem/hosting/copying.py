"""Copies every row from one database to another. Backups, restores and the move to PostgreSQL all do this."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from secrets import token_hex

from django.apps import apps
from django.apps.registry import Apps
from django.core.management.color import no_style
from django.db import connections, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model

_BATCH = 200


@contextmanager
def sqlite_file(path: Path, migrations: list[tuple[str, str]] | None = None) -> Iterator[str]:
    """Give an SQLite file an alias, and apply these migrations to it: by default, all."""
    alias = f"file-{token_hex(4)}"
    described = {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": path,
        "OPTIONS": {"init_command": "PRAGMA synchronous=OFF"},
    }
    connections.settings[alias] = connections.configure_settings({"default": described})["default"]
    try:
        executor = MigrationExecutor(connections[alias])
        executor.migrate(migrations or executor.loader.graph.leaf_nodes())
        yield alias
    finally:
        connections[alias].close()
        del connections[alias], connections.settings[alias]


def export(path: Path) -> None:
    """Write the site's database to an SQLite file with the tables that it has now, even if migrations are due."""
    loader = MigrationLoader(connections["default"])
    graph, applied = loader.graph, loader.applied_migrations.keys() & loader.graph.nodes.keys()
    latest = sorted(
        node for node in applied if not any(c.key in applied and c[0] == node[0] for c in graph.node_map[node].children)
    )
    with sqlite_file(path, latest) as alias:
        copy_rows("default", alias, graph.make_state(latest, real_apps=loader.unmigrated_apps).apps)


def _our_models(registry: Apps) -> list[type[Model]]:
    ours = {app.label for app in apps.get_app_configs() if app.name.startswith("pbem.")}
    return [model for model in registry.get_models(include_auto_created=True) if model._meta.app_label in ours]


def copy_rows(source: str, target: str, registry: Apps = apps) -> int:
    """Replace the target's rows with the source's, as they stood at one moment. Gives their number."""
    models, count, into = _our_models(registry), 0, connections[target]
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
