from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from games.kit.errors import Refused
from pbem.commands import PbemCommand
from pbem.environment import write_private
from pbem.hosting.recovery_kit import install_kit, recovery_kit, rotate


class Command(PbemCommand):
    help = "Write the recovery kit, put its keys back, or rotate the master key."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        actions.add_parser("kit", help="write the keys that a backup needs").add_argument("file", type=Path)
        actions.add_parser("install", help="put a kit's keys in the home folder").add_argument("file", type=Path)
        actions.add_parser("rotate", help="wrap every game's key under a new master key")

    def handle(self, **options: Any) -> None:
        if options["action"] == "rotate":
            self.stdout.write(f"Master key {rotate()} is in use. Older backups still open with the older keys.")
            self.stdout.write("Make a new recovery kit now: pbem keys kit FILE")
        elif options["action"] == "install":
            install_kit(options["file"].read_bytes())
            self.stdout.write("The keys are in place.")
        elif options["file"].exists():
            raise Refused(f"{options['file']} exists, and a kit never replaces a file")
        else:
            write_private(options["file"], recovery_kit().encode())
            self.stdout.write(f"Wrote {options['file']}. Print it or keep it safe, apart from the backups.")
