from typing import Any

from django.core.management import CommandParser

from games.kit.catalogue import find_game, game_names
from pbem.accounts.links import sign_in_url
from pbem.accounts.models import Player
from pbem.actions import perform
from pbem.hosting.management.commands.serve import Command as Serve
from pbem.learning.actions import StartLesson
from pbem.learning.lessons import standings
from pbem.lobby.actions import StartMatch
from pbem.lobby.creation import installed_games
from pbem.matches.models import Match

ADDRESS = "you@localhost"


class Command(Serve):
    help = "Serve, with a lesson and a match against the staff ready, and a sign-in link printed."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--game", choices=game_names())

    def ready(self, options: dict[str, Any]) -> None:
        super().ready(options)
        player = Player.objects.for_address(ADDRESS)
        games = [find_game(options["game"])] if options["game"] else installed_games()
        # A game with optional rules is a full one, and not a small example.
        game = next((game for game in games if game.options), games[0])
        playing = Match.objects.filter(seats__player=player, game=game.name, status=Match.Status.RUNNING, lesson=None)
        scenario = game.scenarios(game.components())[0].name
        match = playing.first() or perform(StartMatch("staff", game.name, scenario, "a"), player, player, "web").data
        page, invitation = f"/matches/{match.id}/", f"To play {match.title} against the staff, open:"
        if due := next((each for each in standings(player, game) if not each.passed), None):
            self.stdout.write(f"\nA match of {match.title} against the staff is ready under Matches.")
            action = StartLesson(game.name, due.lesson.slug)
            page = f"/matches/{due.open.match_id}/" if due.open else perform(action, player, player, "web").page
            invitation = f'To learn the game first, with the lesson "{due.lesson.title}", open:'
        self.stdout.write(f"\n{invitation}\n\n    {sign_in_url(player, page)}\n\nStop with Ctrl+C.")
        self.stdout.flush()
