"""Gives every `pbem` command a migrated database, and turns a refusal into a message and exit status 1."""

from argparse import SUPPRESS
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser, call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from games.kit.errors import Refused
from games.kit.pack_io.files import BadPack
from pbem.environment import make_private


def prepare_home() -> None:
    """Create the home folder and any SQLite file, for their owner alone."""
    make_private(settings.PBEM_HOME, Path(connection.settings_dict["NAME"]) if connection.vendor == "sqlite" else None)


def prepare_database() -> None:
    """Create the home folder, and apply any migrations that are due."""
    prepare_home()
    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        call_command("migrate", interactive=False, verbosity=0)


class PbemCommand(BaseCommand):
    needs_database = True
    requires_system_checks: list[str] = []

    def add_base_argument(self, parser: CommandParser, *args: Any, **kwargs: Any) -> None:
        kwargs["help"] = SUPPRESS
        parser.add_argument(*args, **kwargs)

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            if self.needs_database:
                prepare_database()
            return super().execute(*args, **options)
        except (Refused, BadPack, OSError) as error:
            raise CommandError(str(error)) from error


def positive(text: str) -> int:
    """Read an argument that must be a whole number above 0."""
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def port_number(text: str) -> int:
    if not 1 <= int(text) <= 65_535:
        raise ValueError(text)
    return int(text)
