"""The rules and the drawing, against the `diplomacy` and `networkx` packages."""

import contextlib
import random
import statistics
import sys
import time
from collections.abc import Iterator
from typing import Any
from unittest import mock

import diplomacy
import networkx

from benchmarks.measuring import Result, side_by_side, timed
from games.kit import paths
from games.kit.catalogue import find_game
from games.kit.contract import AnyGame
from games.kit.engine.runner import Step, Table
from games.kit.engine.selfplay import Dealer, play
from games.kit.questions import Action
from pbem.reports.pictures import map_svg

GAMES = ("fifth-corps", "second-fleet", "light-division", "sacred-oil")
_ORDERS = 500


class _Enough(Exception):
    pass


class _Stopwatch(Dealer):
    """Shares each step's time among the orders that it carried out. The staff's thinking is not in it."""

    def __init__(self) -> None:
        super().__init__(1)
        self.times: list[float] = []

    def step(self, table: Table) -> Step:
        if len(self.times) >= _ORDERS and any(isinstance(each, Action) for each in table.awaited.values()):
            raise _Enough
        began = time.process_time()
        step = super().step(table)
        self.times += [(time.process_time() - began) * 1000 / max(1, step.orders)] * step.orders
        return step


def _diplomacy_phases() -> tuple[float, Any]:
    game, chance, times = diplomacy.Game(), random.Random(1), []
    while len(times) < 40 and not game.is_game_done:
        legal, moving = game.get_all_possible_orders(), game.phase_type == "M"
        orders = {
            power: [
                chance.choice(sorted(legal[place])) for place in game.get_orderable_locations(power) if legal[place]
            ]
            for power in game.powers
        }

        def process(orders: dict[str, list[str]] = orders) -> None:
            for power, given in orders.items():
                game.set_orders(power, given)
            game.process()

        times += [timed(process, time.process_time)][:moving]
    return statistics.median(times), game


def _searches(game: AnyGame, table: Table) -> list[tuple[Any, ...]]:
    """The searches that the game makes to list where its units can go."""
    made: list[tuple[Any, ...]] = []

    def noting(starts: Any, steps: Any, limit: int = paths.UNLIMITED, goal: str | None = None) -> paths.Reach:
        if isinstance(starts, str) and goal is None and limit < paths.UNLIMITED:
            made.append((starts, steps, limit))
        return paths.reach(starts, steps, limit, goal)

    package = type(game).__module__.rpartition(".")[0]
    users = [
        m for name, m in sys.modules.items() if name.startswith(package) and getattr(m, "reach", None) is paths.reach
    ]
    with contextlib.ExitStack() as patches:
        for module in users:
            patches.enter_context(mock.patch.object(module, "reach", noting))
        for side, question in table.awaited.items():
            view = table.view(side)
            for actor in question.actors(view)[:12] if isinstance(question, Action) else ():
                list(question.options(view, actor))
    return made


def _reach(name: str, searches: list[tuple[Any, ...]]) -> Result:
    start, steps, limit = max(searches, key=lambda search: len(paths.reach(*search).cost))
    found, graph = paths.reach(start, steps, limit).cost, networkx.DiGraph()
    graph.add_weighted_edges_from((here, there, cost) for here in found for there, cost in steps(here))
    assert networkx.single_source_dijkstra(graph, start, cutoff=limit)[0] == found
    ours, theirs = side_by_side(
        lambda: paths.reach(start, steps, limit), lambda: networkx.single_source_dijkstra(graph, start, cutoff=limit)
    )
    return Result(f"A unit's reach, {name} ({len(found)} hexes)", ours, theirs, "ms", most=1)


def run() -> Iterator[Result]:
    phase, board_game = _diplomacy_phases()
    for game in map(find_game, GAMES):
        scenario = game.scenarios(game.components())[-1].name
        table, stopwatch, searches = Table.start(game, scenario), _Stopwatch(), list[tuple[Any, ...]]()

        def look(table: Table, searches: list[tuple[Any, ...]] = searches) -> Table:
            if len(searches) < 60:
                searches += _searches(table.game, table)
            return table

        with contextlib.suppress(_Enough):
            play(table, 1, dealer=stopwatch, at_question=look)
        yield Result(f"One order, {game.name} {scenario}", statistics.median(stopwatch.times), phase, "ms", most=1)
        yield _reach(game.name, searches)

        def draw(table: Table = table) -> None:
            view = table.view("a")
            map_svg(table.game.board(view), table.game.scene(view))

        yield Result(f"A side's SVG map, {game.name}", *side_by_side(draw, board_game.render, rounds=9), "ms", most=1)
