from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from games.kit.catalogue import find_game
from pbem.commands import PbemCommand
from pbem.reports.diagrams import diagram_png


class Command(PbemCommand):
    help = "Draw the diagrams of a game's reference as PNG files, for its author to look at."
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("game")
        parser.add_argument("folder", type=Path)
        parser.add_argument("topics", nargs="*", help="Their slugs. By default, all.")

    def handle(self, **options: Any) -> None:
        game = find_game(options["game"])
        options["folder"].mkdir(parents=True, exist_ok=True)
        for topic in (each for each in game.reference if each.slug in (options["topics"] or [each.slug])):
            for number, diagram in enumerate(topic.diagrams(), start=1):
                file = options["folder"] / f"{topic.slug}-{number}.png"
                file.write_bytes(diagram_png(game, topic.slug, number))
                self.stdout.write(f"{file}: {diagram.caption}")
