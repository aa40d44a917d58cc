from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from games.kit.errors import Refused
from pbem.commands import PbemCommand
from pbem.hosting.backups import back_up_before
from pbem.hosting.recovery_kit import Kit, current_kit, install_kit, rotate
from pbem.hosting.salvage import drop_unreadable
from pbem.hosting.site_keys import check_keys
from pbem.matches.keys import MissingKey

_NEW_KIT = "Make a new recovery kit now: pbem keys kit FILE"


class Command(PbemCommand):
    help = "Write the recovery kit, put its keys back, or rotate the master key."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        actions.add_parser("kit", help="write the keys that a backup needs").add_argument("file", type=Path)
        actions.add_parser("install", help="put a kit's keys in the home folder").add_argument("file", type=Path)
        actions.add_parser("rotate", help="wrap every game's key under a new master key")
        actions.add_parser("abandon", help="delete the matches whose keys are lost; keep members and ratings")

    def handle(self, **options: Any) -> None:
        match options["action"]:
            case "rotate":
                self.stdout.write(f"Master key {rotate()} is in use. Older backups still open with the older keys.")
                self.stdout.write(_NEW_KIT)
            case "install":
                install_kit(Kit.read(options["file"].read_bytes()))
                self.stdout.write("The keys are in place.")
            case "abandon":
                self._abandon()
            case _:
                kit = current_kit()
                kit.write(options["file"])
                kit.record()
                self.stdout.write(f"Wrote {options['file']}. It replaces any earlier kit.")
                self.stdout.write("Print it or keep it safe, off this computer and apart from the backups.")

    def _abandon(self) -> None:
        try:
            check_keys()
        except MissingKey:
            self.stdout.write(f"In case the keys turn up, the database is kept as {back_up_before('new-keys')}.")
        else:
            raise Refused("No key is missing or wrong, so nothing was changed")
        self.stdout.write(f"Deleted {drop_unreadable()} matches that cannot be opened. Members and ratings are kept.")
        self.stdout.write(_NEW_KIT)
