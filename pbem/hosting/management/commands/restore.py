from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from pbem.commands import PbemCommand
from pbem.hosting.backups import load
from pbem.hosting.recovery_kit import install_kit


class Command(PbemCommand):
    help = "Fill an empty database from a backup, and ask the players to confirm their receipts."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("backup", type=Path)
        parser.add_argument("--kit", type=Path, help="the recovery kit, if this home folder lacks the keys")

    def handle(self, **options: Any) -> None:
        if options["kit"]:
            install_kit(options["kit"].read_bytes())
        count = load(options["backup"], freeze=True)
        self.stdout.write(f"Restored {count} matches. Those in play are frozen until both players confirm a receipt.")
        self.stdout.write("Start `pbem serve`, which sends them the request.")
