"""Times a unit's options in every scenario, in a process that has never seen the match."""

import math
import time
from collections.abc import Iterator
from functools import partial

import msgspec

from benchmarks.measuring import GAMES, Result, apart, percentile, timed
from games.kit.catalogue import find_game
from games.kit.engine.runner import Table
from games.kit.engine.selfplay import Dealer
from games.kit.engine.staff_drafts import staff_draft
from games.kit.questions import Action
from games.kit.sides import SIDES, Side
from pbem.matches.draft_preview import DraftPreview
from pbem.matches.sketch_cache import freeze_map
from pbem.web.positions import describe_options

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


def run() -> Iterator[Result]:
    for game in map(find_game, GAMES):
        for scenario in apart(scenarios, game.name):
            positions = apart(first_moves, game.name, scenario)
            taken = [ms for each in positions.items() for ms in apart(times, game.name, *each)]
            yield Result(f"Options, {game.name} {scenario} ({len(taken)})", percentile(taken, 95), 100, "ms", most=1)
