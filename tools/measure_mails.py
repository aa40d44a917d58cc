"""Measures how many mails each scenario takes, for invitations: python tools/measure_mails.py GAME...

Both sides accept every draft. The figure is the median of up to five seeded games, fewer where they are slow.
"""

import statistics
import sys
import time

from games.kit.catalogue import find_game
from games.kit.contract import AnyGame
from games.kit.engine.runner import Table
from games.kit.engine.selfplay import play

MOST_GAMES, ENOUGH_SECONDS = 5, 5


def mails(game: AnyGame, scenario: str) -> int:
    counts, began = list[int](), time.process_time()
    while len(counts) < MOST_GAMES and time.process_time() - began < ENOUGH_SECONDS:
        counts.append(play(Table.start(game, scenario), len(counts), ("draft", "draft")).submissions)
    return round(statistics.median(counts))


if __name__ == "__main__":
    for game in map(find_game, sys.argv[1:]):
        lines = [f"{each.name} = {mails(game, each.name)}\n" for each in game.scenarios(game.components())]
        heading = "# The mails that both players send in all, as tools/measure_mails.py measured them.\n"
        game.pack_folder.with_name("mails.toml").write_text(heading + "".join(lines))
        print(game.name, *lines, sep="\n  ")
