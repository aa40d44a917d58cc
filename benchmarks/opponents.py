"""The built-in players against each other. `python -m benchmarks.opponents --help` shows how to run a part of it."""

import argparse
import time
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from benchmarks.measuring import GAMES, Result
from games.kit.catalogue import find_game
from games.kit.contract import AnyGame
from games.kit.engine.runner import Table
from games.kit.engine.selfplay import play
from games.kit.search.intents import phase_of
from games.kit.sides import SIDES, Side

OPPONENTS = ("staff", "idle", "random")
FIRST_SEED = 900_000
"""No test uses these seeds, and nothing is tuned on them."""
SEEDS = 10
"""Each is played twice, with the sides changed over."""
CAMPAIGNS = ("campaign", "fifth-corps")


class Played(NamedTuple):
    won: bool
    seconds: float
    phases: int


def _played(game: AnyGame, scenario: str, seed: int, side: Side, player: str, opponent: str) -> Played:
    phases = set()

    def count(table: Table) -> Table:
        if side in table.awaited:
            phases.add(phase_of(table.awaited[side], table.view(side)))
        return table

    table, began = Table.start(game, scenario, game.options if opponent == "random" else ()), time.process_time()
    play(table, seed, [player if each == side else opponent for each in SIDES], at_question=count)
    return Played(bool(table.outcome and table.outcome.winner == side), time.process_time() - began, len(phases))


def _series(game: AnyGame, scenario: str, seeds: range, player: str, opponent: str) -> list[Played]:
    return [_played(game, scenario, seed, side, player, opponent) for seed in seeds for side in SIDES]


def _wins(work: str, series: Sequence[Played], least: float | None = None) -> Result:
    if least is None:
        return Result(work, sum(each.won for each in series), len(series), f"wins of {len(series)}")
    return Result(work, sum(each.won for each in series), len(series), "games", least=least)


def _general(games: Sequence[AnyGame], seeds: range) -> Iterator[Result]:
    overall: list[Played] = []
    for game in games:
        series = _series(game, game.scenarios(game.components())[0].name, seeds, "general", "staff")
        overall += series
        yield _wins(f"General against staff, {game.name}", series, 0.6)
        for side, name in game.sides.items():
            yield _wins(f"  as {name}", series[SIDES.index(side) :: 2])
        seconds = sum(each.seconds for each in series) / sum(each.phases for each in series)
        yield Result("  processor time a phase", seconds, 1, "s")
    yield _wins("General against staff, overall", overall, 0.75)


def _staff(games: Sequence[AnyGame], seeds: range, opponent: str) -> Iterator[Result]:
    overall: list[Played] = []
    for game in games:
        scenarios = game.scenarios(game.components())
        for scenario in scenarios[:2] if opponent == "idle" else [s for s in scenarios if s.name not in CAMPAIGNS]:
            series = _series(game, scenario.name, seeds, "staff", opponent)
            overall += series
            yield _wins(f"  {game.name} {scenario.name}", series)
    yield _wins(f"Staff against {opponent}, overall", overall, 0.95 if opponent == "idle" else 0.9)


def run(
    names: Sequence[str] = GAMES, opponents: Sequence[str] = OPPONENTS, seeds: int = SEEDS, first: int = FIRST_SEED
) -> Iterator[Result]:
    games, played = [find_game(name) for name in names], range(first, first + seeds)
    for opponent in opponents:
        yield from _general(games, played) if opponent == "staff" else _staff(games, played, opponent)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Play the general against the staff, or the staff against another.")
    parser.add_argument("games", nargs="*", default=GAMES, metavar="GAME")
    parser.add_argument("--against", nargs="+", choices=OPPONENTS, default=OPPONENTS)
    parser.add_argument("--seeds", type=int, default=SEEDS)
    parser.add_argument("--first-seed", type=int, default=FIRST_SEED, help="give another one while you tune")
    asked = parser.parse_args()
    for result in run(asked.games, asked.against, asked.seeds, asked.first_seed):
        print(result, flush=True)
