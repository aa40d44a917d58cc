"""Declares the action that starts a lesson."""

from games.kit.catalogue import find_game
from games.kit.errors import Refused
from pbem.accounts.models import Player
from pbem.actions import Outcome, PlayerAction
from pbem.learning import lessons
from pbem.lobby.actions import Name


class StartLesson(PlayerAction, tag="lesson"):
    """Start one of a game's lessons, or start it again. It sends no mail and counts for nothing."""

    doors = ("web",)
    game: Name
    lesson: Name

    def do(self, account: Player, player: Player) -> Outcome:
        game = find_game(self.game)
        lesson = next((each for each in game.lessons if each.slug == self.lesson), None)
        if lesson is None:
            raise Refused(f'{game.title} has no lesson "{self.lesson}"')
        match = lessons.start(player, game, lesson)
        return Outcome("", match, f"/matches/{match.id}/")
