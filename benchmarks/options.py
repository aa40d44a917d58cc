"""Times a unit's options in every scenario, in a process that has never seen the match.

It is the first of the parts, since its processes would inherit what another had cached.
"""

import math
import multiprocessing
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import TypeVar

import msgspec

from benchmarks.measuring import Result, timed
from games.kit.catalogue import find_game
from games.kit.engine.runner import Table
from games.kit.engine.selfplay import Dealer
from games.kit.engine.staff_drafts import staff_draft
from games.kit.questions import Action
from games.kit.sides import SIDES, Side
from pbem.matches.draft_preview import DraftPreview
from pbem.matches.sketch_cache import freeze_map
from pbem.web.positions import describe_options

T = TypeVar("T")
GAMES = ("fifth-corps", "second-fleet", "light-division", "sacred-oil")
UNITS, MOST_QUESTIONS = 20, 30


def first_moves(name: str, scenario: str) -> dict[Side, bytes]:
    """Have the staff play until each side has had units to order in a phase, and return those positions."""
    table, dealer, found = Table.start(find_game(name), scenario), Dealer(1), dict[Side, bytes]()
    for _ in range(MOST_QUESTIONS):
        dealer.step(table)
        for side, question in table.awaited.items():
            if isinstance(question, Action) and question.actors(table.view(side)):
                found.setdefault(side, table.save())
        if table.outcome or len(found) == len(SIDES):
            break
        for side in table.awaited:
            dealer.order(table, side, "\n".join(staff_draft(table, side, up_to_dice=True)))
    return found


def times(name: str, side: Side, saved: bytes) -> list[float]:
    """Open the position as the page does, and return the processor time of each unit's answer."""
    preview = DraftPreview(Table.resume(find_game(name), saved), side, "")
    freeze_map(name, preview.view.scenario)
    preview.options(None)

    def answer(unit: str) -> None:
        msgspec.json.encode(describe_options(preview.options(unit)))

    spread = preview.actors[:: math.ceil(len(preview.actors) / UNITS)]
    return [timed(partial(answer, unit), time.process_time) for unit in spread]


def scenarios(name: str) -> list[str]:
    game = find_game(name)
    return [scenario.name for scenario in game.scenarios(game.components())]


def apart(work: Callable[..., T], *arguments: object) -> T:
    """Do the work in a process of its own, so that no later work finds what it has cached."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as process:
        return process.submit(work, *arguments).result()


def run() -> Iterator[Result]:
    for game in map(find_game, GAMES):
        for scenario in apart(scenarios, game.name):
            positions = apart(first_moves, game.name, scenario)
            taken = sorted(ms for each in positions.items() for ms in apart(times, game.name, *each))
            slow = taken[math.ceil(0.95 * len(taken)) - 1]
            yield Result(f"Options, {game.name} {scenario} ({len(taken)})", slow, 100, "ms", most=1)
