"""Measures how often each side wins each scenario: python tools/measure_balance.py [--player general] GAME...

One built-in player takes both sides, with no optional rule. Slow scenarios get fewer games.
"""

import argparse
import time
from collections import Counter

from games.kit.catalogue import find_game
from games.kit.contract import AnyGame
from games.kit.engine.runner import Table
from games.kit.engine.selfplay import play

FIRST_SEED = 800_000
"""No test uses these seeds, and nothing is tuned on them."""


def measured(game: AnyGame, scenario: str, asked: argparse.Namespace) -> str:
    winners, began = Counter[str | None](), time.process_time()
    while winners.total() < asked.least or (
        winners.total() < asked.most and time.process_time() - began < asked.seconds
    ):
        outcome = play(Table.start(game, scenario), FIRST_SEED + winners.total(), [asked.player] * 2).table.outcome
        assert outcome is not None
        winners[outcome.winner] += 1
    wins = f"{{ a = {winners['a']}, b = {winners['b']} }}"
    return f'{scenario} = {{ player = "{asked.player}", games = {winners.total()}, wins = {wins} }}\n'


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="+", metavar="GAME")
    parser.add_argument("--player", choices=["staff", "general"], default="staff")
    parser.add_argument("--least", type=int, default=4, help="games of each scenario, however slow")
    parser.add_argument("--most", type=int, default=50, help="games of each scenario")
    parser.add_argument("--seconds", type=float, default=30, help="of processor time for each scenario")
    asked = parser.parse_args()
    for game in map(find_game, asked.games):
        lines = [measured(game, each.name, asked) for each in game.scenarios(game.components())]
        heading = "# Each side's wins in self-play, as tools/measure_balance.py measured them.\n"
        game.pack_folder.with_name("balance.toml").write_text(heading + "".join(lines))
        print(game.name, *(line.strip() for line in lines), sep="\n  ", flush=True)
