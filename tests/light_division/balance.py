"""Prints the manual's balance table: `python -m tests.light_division.balance`."""

from games.kit.testing import play_checked
from games.light_division.position import the_game
from games.light_division.state import US

GAMES = 50


def main():
    game = the_game()
    for scenario in game.components().scenarios:
        ends = [play_checked(game, scenario, seed, ("staff", "staff")).table.state for seed in range(GAMES)]
        wins = sum(state.outcome.winner == US for state in ends)
        print(f"| `{scenario}` | {wins} | {GAMES - wins} |")


if __name__ == "__main__":
    main()
