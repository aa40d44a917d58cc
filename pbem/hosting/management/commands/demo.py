from typing import Any

from django.core.management import CommandParser

from games.kit.catalogue import find_game, game_names
from pbem.accounts.links import sign_in_url
from pbem.accounts.models import Player
from pbem.actions import perform
from pbem.hosting.management.commands.serve import Command as Serve
from pbem.lobby.actions import StartMatch
from pbem.lobby.creation import installed_games
from pbem.matches.models import Match

ADDRESS = "you@localhost"


class Command(Serve):
    help = "Serve, with a match against the staff ready and a sign-in link printed."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--game", choices=game_names())

    def ready(self, options: dict[str, Any]) -> None:
        super().ready(options)
        player = Player.objects.for_address(ADDRESS)
        games = [find_game(options["game"])] if options["game"] else installed_games()
        # A game with optional rules is a full one, and not a small example.
        game = next((game for game in games if game.options), games[0])
        playing = Match.objects.filter(seats__player=player, game=game.name, status=Match.Status.RUNNING)
        scenario = game.scenarios(game.components())[0].name
        match = playing.first() or perform(StartMatch("staff", game.name, scenario, "a"), player, player, "web").data
        self.stdout.write(f"\nTo play {match.title} against the staff, open:\n")
        self.stdout.write(f"\n    {sign_in_url(player, f'/matches/{match.id}/')}\n\nStop with Ctrl+C.")
        self.stdout.flush()
