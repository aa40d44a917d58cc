import json
from typing import Any

from django.core.management import CommandParser

from games.kit.catalogue import find_game, game_names
from pbem.commands import PbemCommand
from pbem.reports.report import balance_note


class Command(PbemCommand):
    help = "List the games, with their scenarios and options."
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--json", action="store_true")

    def handle(self, **options: Any) -> None:
        games = [(game, game.scenarios(game.components())) for game in map(find_game, game_names())]
        if options["json"]:
            listed = [
                {"game": game.name, "scenarios": [each.name for each in scenarios], "options": list(game.options)}
                for game, scenarios in games
            ]
            self.stdout.write(json.dumps(listed))
            return
        for game, scenarios in games:
            self.stdout.write(f"{game.name}: {game.title}")
            rows = [
                (each.name, f"{each.title}. {balance_note(game, each.name)}".removesuffix(". ")) for each in scenarios
            ]
            rows += [(f"--option {name}", meaning) for name, meaning in game.options.items()]
            width = max(len(name) for name, _ in rows)
            for name, meaning in rows:
                self.stdout.write(f"  {name:<{width}}  {meaning}")
