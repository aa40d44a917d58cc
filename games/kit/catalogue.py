"""Finds the installed games, through the `pbem.games` entry point."""

from functools import cache
from importlib.metadata import entry_points

from games.kit.contract import AnyGame
from games.kit.errors import Refused

GROUP = "pbem.games"


def game_names() -> list[str]:
    return sorted(entry_points(group=GROUP).names)


@cache
def find_game(name: str) -> AnyGame:
    for entry in entry_points(group=GROUP, name=name):
        game: AnyGame = entry.load()()
        return game
    raise Refused(f'there is no game "{name}". The games are {", ".join(game_names())}')
