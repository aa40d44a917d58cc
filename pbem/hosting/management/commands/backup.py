from pathlib import Path
from typing import Any

from django.core.management import CommandParser
from django.utils import timezone

from games.kit.errors import Refused
from pbem.commands import PbemCommand
from pbem.hosting.backups import back_up, backup_folder


class Command(PbemCommand):
    help = "Copy the database to one file. It is safe while the site runs."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("path", nargs="?", type=Path, help="a new file, or a folder; by default PBEM_BACKUP_FOLDER")

    def handle(self, **options: Any) -> None:
        path = options["path"] or backup_folder()
        if path is None:
            raise Refused("Name a file or a folder, or set PBEM_BACKUP_FOLDER")
        if path.is_dir() or not path.suffix:
            path /= f"pbem-{timezone.now():%Y-%m-%d-%H%M%S}.sqlite3"
        if path.exists():
            raise Refused(f"{path} exists, and a backup never replaces a file")
        back_up(path)
        self.stdout.write(f"Wrote {path}.")
        self.stdout.write("It does not hold the master key, and is useless without it: see `pbem keys kit`.")
