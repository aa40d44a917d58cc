"""How much terrain the map editor proposes rightly, from five examples of each kind."""

import random
from collections.abc import Iterator
from statistics import fmean
from typing import NamedTuple

from benchmarks.measuring import Result
from benchmarks.printed_map import scanned
from games.kit.board import Board
from games.kit.catalogue import find_game
from pbem.packs.fitting import Landmark, fit
from pbem.packs.hex_looks import looks
from pbem.packs.images import rewritten
from pbem.packs.terrain_proposals import propose

GAMES, EXAMPLES = ("fifth-corps", "second-fleet", "light-division"), 5
SEEDS = range(1001, 1006)
"""The method was tuned on seeds below 100. Keep these for measuring."""


class Score(NamedTuple):
    right: float
    by_kind: float
    """The mean over the kinds of terrain, so that a rare one counts as much as a common one."""
    doubtful: float
    sure_and_right: float


def trial(board: Board, seed: int) -> Score:
    """Upload a scan, click four corners up to two pixels off, paint examples chosen by chance, and ask for the rest."""
    scan, chance = scanned(board, seed), random.Random(seed)
    corners = [
        max(scan.centres, key=lambda name: across * scan.centres[name][0] + down * scan.centres[name][1])
        for across in (-1, 1)
        for down in (-1, 1)
    ]
    clicks = [Landmark(name, *(each + chance.uniform(-2, 2) for each in scan.centres[name])) for name in corners]
    examples = {}
    for kind in sorted(set(board.terrain.values())):
        hexes = [name for name, terrain in board.terrain.items() if terrain == kind]
        examples |= dict.fromkeys(chance.sample(hexes, min(EXAMPLES, len(hexes))), kind)
    proposals = propose(looks(rewritten(scan.jpeg).jpeg, fit(board.grid, clicks).matrix, board.grid), examples)
    assert len(proposals) + len(examples) == len(board.grid)
    right = {each.hex: each.terrain == board.terrain[each.hex] for each in proposals}
    kinds = {board.terrain[name] for name in right}
    return Score(
        100 * fmean(right.values()),
        100
        * fmean(fmean(is_right for name, is_right in right.items() if board.terrain[name] == kind) for kind in kinds),
        100 * fmean(each.is_doubtful for each in proposals),
        100 * fmean(right[each.hex] for each in proposals if not each.is_doubtful),
    )


def run() -> Iterator[Result]:
    for name in GAMES:
        game = find_game(name)
        scores = [trial(Board.from_pack(game.shipped_pack), seed) for seed in SEEDS]
        mean = Score(*map(fmean, zip(*scores, strict=True)))
        yield Result(f"{game.title}: hexes proposed rightly", mean.right, 100, "%", least=0.9)
        yield Result("  on the worst of the maps", min(score.right for score in scores), 100, "%")
        yield Result("  as a mean over the kinds of terrain", mean.by_kind, 100, "%")
        yield Result("  marked as doubtful", mean.doubtful, 100, "%")
        yield Result("  right among the others", mean.sure_and_right, 100, "%")
