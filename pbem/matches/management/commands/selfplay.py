import gzip
import json
from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from games.kit.catalogue import find_game
from games.kit.engine.selfplay import PLAYER_NAMES
from games.kit.errors import DeadEnd
from games.kit.pack_io.uploads import pack_at
from pbem.commands import PbemCommand, positive
from pbem.matches.selfplay import play_recorded


class Command(PbemCommand):
    help = "Play matches between built-in players, without a database."
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("game")
        parser.add_argument("scenario")
        parser.add_argument("--seed", type=int, default=0, help="game i uses this plus i")
        parser.add_argument("--games", type=positive, default=1)
        parser.add_argument("--players", nargs=2, choices=PLAYER_NAMES, default=["staff", "staff"])
        parser.add_argument("--interrupts", choices=["standing", "ask"], default="standing")
        parser.add_argument("--option", action="append", default=[], help="an option's name, or all")
        parser.add_argument("--pack", type=Path, help="a folder of files that differ from the shipped pack")
        parser.add_argument("--record", type=Path, help="write the last game's full record here")
        parser.add_argument("--json", action="store_true")

    def handle(self, **options: Any) -> None:
        game = find_game(options["game"])
        chosen = list(game.options) if "all" in options["option"] else options["option"]
        pack = options["pack"] and pack_at(game, options["pack"])
        ask = options["interrupts"] == "ask"
        for seed in range(options["seed"], options["seed"] + options["games"]):
            try:
                figures, dealer = play_recorded(
                    game, options["scenario"], seed, options["players"], chosen, pack, ask_interrupts=ask
                )
            except DeadEnd as error:
                raise CommandError(f"seed {seed} did not finish: {error}") from error
            self.stdout.write(json.dumps(figures) if options["json"] else _SUMMARY.format_map(figures))
            self.stdout.flush()
        if path := options["record"]:
            path.write_bytes(gzip.compress(dealer.record()) if path.suffix == ".gz" else dealer.record())


_SUMMARY = "seed {seed}: {verdict}; {turns} turns, {orders} orders, {rolls} rolls, {handoffs} hand-offs, {seconds} s"
