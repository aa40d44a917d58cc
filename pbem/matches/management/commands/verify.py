from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from games.kit.catalogue import find_game
from games.kit.pack_io.uploads import pack_at
from pbem.commands import PbemCommand
from pbem.matches.replay import replay, setup_of
from pbem.trust.checker import Checked, check
from pbem.trust.exports import MOST_BYTES, BadRecord, read_export


class Command(PbemCommand):
    help = "Check a record, offline."
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="a record, plain or gzipped")
        parser.add_argument("--replay", action="store_true", help="also play a full record again under the rules")
        parser.add_argument("--receipt", action="append", default=[], help="a receipt that the record must hold")
        parser.add_argument("--pack", type=Path, action="append", default=[], help="a pack that the match used")

    def handle(self, **options: Any) -> None:
        with options["file"].open("rb") as file:
            content = file.read(MOST_BYTES + 1)
        try:
            checked = check(read_export(content), options["receipt"])
            self.stdout.write(checked.summary(len(options["receipt"])))
            if options["replay"]:
                self._replay(checked, options["pack"])
        except BadRecord as error:
            raise CommandError(str(error)) from error

    def _replay(self, checked: Checked, folders: list[Path]) -> None:
        packs = []
        for folder in folders:
            game = find_game(setup_of(checked).game)
            packs.append(pack_at(game, folder))
        steps = replay(checked, packs, self._progress)
        self.stdout.write(f"Replayed: the rules give the same reports and rolls in all {steps} steps.")

    def _progress(self, done: int, steps: int) -> None:
        if steps >= 200 and done * 10 // steps > (done - 1) * 10 // steps:
            self.stderr.write(f"replayed {done} of {steps} steps", style_func=str)
