"""How long Chromium takes from choosing a unit to showing its reach, on the largest map."""

import statistics
import threading
from collections.abc import Iterator

from django.core.wsgi import get_wsgi_application
from waitress.server import create_server

from benchmarks.measuring import Result
from games.kit.catalogue import find_game, game_names
from games.kit.questions import Action
from pbem.commands import prepare_database
from pbem.matches.models import Match, Seat
from tests.matches.playing import send, started, window
from tests.web.browsing import Visitor, chromium

UNITS, LEAST_REACH = 40, 20

TIME_ONE_CHOICE = """(name) => new Promise((resolve) => {
  const watcher = new MutationObserver(() => {
    watcher.disconnect();
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
  });
  watcher.observe(document.querySelector(".sheet .reach"), { childList: true });
  const start = performance.now();
  document.querySelector(`[data-actor="${name}"]`).click();
})"""


def largest() -> tuple[str, str]:
    """The scenario with the most hexes and, of those, the most pieces."""

    def size(names: tuple[str, str]) -> tuple[int, int]:
        game = find_game(names[0])
        state = game.opening(names[1])
        return len(game.board(state).grid), len(game.scene(game.view_of(state, "a")).pieces)

    games = map(find_game, game_names())
    return max(((game.name, each.name) for game in games for each in game.scenarios(game.components())), key=size)


def first_movement(match: Match) -> tuple[Seat, dict[str, int]]:
    """Accept drafts until a side has units to move. Gives its seat, and some of them with the size of their reach."""
    while True:
        seat = next(seat for seat in match.seats.all() if seat.your_move)
        sketch = window(match, seat.side).sketch("")
        if isinstance(sketch.question, Action):
            spread = sketch.actors[:: max(len(sketch.actors) // UNITS, 1)][:UNITS]
            reach = {unit: len({option.hex for option in sketch.options(unit)} - {None}) for unit in spread}
            if mobile := {unit: hexes for unit, hexes in reach.items() if hexes >= LEAST_REACH}:
                return seat, mobile
        send(match, seat.side, "accept")


def run() -> Iterator[Result]:
    prepare_database()
    match = started(*largest())
    seat, reach = first_movement(match)
    server = create_server(get_wsgi_application(), host="127.0.0.1", port=0)
    threading.Thread(target=server.run, daemon=True).start()
    with chromium() as browser:
        visitor = Visitor(browser, f"http://127.0.0.1:{server.effective_port}")
        visitor.sign_in(seat.player, f"/matches/{match.id}/").settle()
        times = []
        for unit in reach:
            visitor.page.wait_for_function("() => !document.querySelector('image:not([href])')")
            visitor.page.wait_for_timeout(500)
            times.append(visitor.page.evaluate(TIME_ONE_CHOICE, unit))
    hexes = len(window(match, seat.side).board.grid)
    what = f"From a click to a unit's reach, on {hexes:,} hexes"
    yield Result(what, statistics.median(times), 100, "ms", most=1)
    yield Result(
        f"The slowest of those {len(reach)} units, reaching up to {max(reach.values())} hexes", max(times), 1, "ms"
    )
