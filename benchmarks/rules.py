"""Times the rules and the drawing all through each game's campaign, against `diplomacy` and `networkx`."""

import contextlib
import math
import random
import statistics
import sys
import time
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple
from unittest import mock

import diplomacy
import networkx

from benchmarks.measuring import GAMES, Result, apart, percentile, side_by_side, timed
from games.kit import paths
from games.kit.catalogue import find_game
from games.kit.engine.interpreter import Observer
from games.kit.engine.runner import Step, Table
from games.kit.engine.selfplay import Dealer, play
from games.kit.questions import Action
from games.kit.sides import Side
from pbem.matches.sketch_cache import freeze_map
from pbem.reports.pictures import map_svg

_POSITIONS, _UNITS_A_POSITION = 23, 6


class _Stopwatch(Dealer, Observer):
    """Times each order from its check to the next one's, with all that it sets off. It leaves out the staff's work."""

    def __init__(self) -> None:
        super().__init__(1)
        self.times: list[float] = []
        self._marks: list[float] = []

    def carried_out(self, *order: object) -> None:
        self._marks.append(time.process_time())

    def step(self, table: Table) -> Step:
        table.observer, self._marks, began = self, [], time.process_time()
        step = super().step(table)
        if self._marks:
            marks = [began, *self._marks[1:], time.process_time()]
            self.times += [(later - earlier) * 1000 for earlier, later in pairwise(marks)]
        return step


class _Search(NamedTuple):
    """Holds a unit's search for the hexes that it can reach, and the position in which it was made."""

    hexes: int
    saved: bytes
    side: Side
    unit: str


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


def _searches(table: Table, side: Side, unit: str) -> list[tuple[Any, ...]]:
    """List a unit's options, and return the arguments of each search that the game made for them."""
    made: list[tuple[Any, ...]] = []

    def noting(starts: Any, steps: Any, limit: int = paths.UNLIMITED, goal: str | None = None) -> paths.Reach:
        if isinstance(starts, str) and goal is None and limit < paths.UNLIMITED:
            made.append((starts, steps, limit))
        return paths.reach(starts, steps, limit, goal)

    package = type(table.game).__module__.rpartition(".")[0]
    users = [
        m for name, m in sys.modules.items() if name.startswith(package) and getattr(m, "reach", None) is paths.reach
    ]
    with contextlib.ExitStack() as patches:
        for module in users:
            patches.enter_context(mock.patch.object(module, "reach", noting))
        list(table.awaited[side].options(table.view(side), unit))
    return made


def _campaign(name: str) -> tuple[list[float], list[bytes]]:
    """Have the staff play the largest scenario. Return each order's time, and the position as each phase begins."""
    game, stopwatch, positions = find_game(name), _Stopwatch(), dict[str, bytes]()

    def keep(table: Table) -> Table:
        for side, question in table.awaited.items():
            if isinstance(question, Action) and (phase := question.phase(table.view(side))) not in positions:
                positions[phase] = table.save()
        return table

    play(Table.start(game, game.scenarios(game.components())[-1].name), 1, dealer=stopwatch, at_question=keep)
    return stopwatch.times, list(positions.values())


def _largest_search(name: str, positions: list[bytes]) -> _Search:
    """Try a few units in positions from all through the campaign."""
    found = []
    for saved in positions[:: math.ceil(len(positions) / _POSITIONS)]:
        table = Table.resume(find_game(name), saved)
        for side, question in table.awaited.items():
            units = question.actors(table.view(side))
            for unit in units[:: math.ceil(len(units) / _UNITS_A_POSITION) or 1]:
                sizes = [len(paths.reach(*search).cost) for search in _searches(table, side, unit)]
                found.append(_Search(max(sizes, default=0), saved, side, unit))
    return max(found)


def _reach(name: str, largest: _Search) -> list[Result]:
    table, searches = Table.resume(find_game(name), largest.saved), list[tuple[Any, ...]]()
    freeze_map(name, table.state.scenario)
    cold = timed(lambda: searches.extend(_searches(table, largest.side, largest.unit)), time.process_time)
    start, steps, limit = max(searches, key=lambda search: len(paths.reach(*search).cost))
    found, graph = paths.reach(start, steps, limit).cost, networkx.DiGraph()
    graph.add_weighted_edges_from((here, there, cost) for here in found for there, cost in steps(here))
    assert networkx.single_source_dijkstra(graph, start, cutoff=limit)[0] == found
    ours, theirs = side_by_side(
        lambda: paths.reach(start, steps, limit), lambda: networkx.single_source_dijkstra(graph, start, cutoff=limit)
    )
    return [
        Result(f"A unit's reach, {name} ({len(found)} hexes)", ours, theirs, "ms", most=1),
        Result("  all its options, in a process that has cached nothing", cold, 1, "ms"),
    ]


def _drawing(name: str, saved: bytes) -> Result:
    table, (_, board_game) = Table.resume(find_game(name), saved), _diplomacy_phases()

    def draw() -> None:
        view = table.view("a")
        map_svg(table.game.board(view), table.game.scene(view))

    return Result(f"A side's SVG map, {name}", *side_by_side(draw, board_game.render, rounds=9), "ms", most=1)


def run() -> Iterator[Result]:
    for name in GAMES:
        before, _ = _diplomacy_phases()
        times, positions = apart(_campaign, name)
        phase = statistics.fmean([before, _diplomacy_phases()[0]])
        yield Result(f"The mean order, {name} ({len(times):,})", statistics.fmean(times), phase, "ms", most=1)
        yield Result("  the 99th percentile", percentile(times, 99), 1, "ms")
        yield Result("  the slowest", max(times), 1, "ms")
        yield from apart(_reach, name, apart(_largest_search, name, positions))
        yield apart(_drawing, name, positions[-1])
