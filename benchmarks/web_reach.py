"""How long Chromium takes from choosing a unit to showing its reach, on the largest map.

Run from the checkout: python -m benchmarks.web_reach [GAME SCENARIO]
"""

import os
import statistics
import sys
import threading

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()

from django.core.wsgi import get_wsgi_application  # noqa: E402
from waitress.server import create_server  # noqa: E402

from games.kit.catalogue import find_game, game_names  # noqa: E402
from games.kit.questions import Action  # noqa: E402
from pbem.commands import prepare_database  # noqa: E402
from tests.matches.playing import send, started, window  # noqa: E402
from tests.web.browsing import Visitor, chromium  # noqa: E402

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


def largest():
    """The scenario with the most hexes and, of those, the most pieces."""

    def size(game, scenario):
        state = game.opening(scenario.name)
        return len(game.board(state).grid), len(game.scene(game.view_of(state, "a")).pieces)

    games = map(find_game, game_names())
    game, scenario = max(((g, s) for g in games for s in g.scenarios(g.components())), key=lambda pair: size(*pair))
    return game.name, scenario.name


def first_movement(match):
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


def main():
    prepare_database()
    match = started(*(sys.argv[1:] or largest()))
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
    position = window(match, seat.side)
    print(f"{match.title}: {len(position.board.grid):,} hexes, {len(position.briefing.scene.pieces)} pieces")
    print(f"{len(reach)} units, reaching {statistics.median(reach.values()):.0f} hexes (most: {max(reach.values())})")
    print(f"from click to painted reach: median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms")


if __name__ == "__main__":
    main()
