"""Notes the position that orders left for a coming phase assume, so that they can lapse when it changes."""

from collections.abc import Iterable
from typing import Any

from games.kit.contract import AnyGame
from games.kit.engine.order_queue import Line
from games.kit.language.statements import Do
from games.kit.sides import Side
from games.kit.syntax import named_in

NEARBY = 2


def preconditions(game: AnyGame, view: Any, side: Side, lines: Iterable[Line]) -> dict[str, str]:
    """Return the hex of each unit that the lines name, and of each enemy near those units or the hexes named.

    A line with a condition assumes nothing.
    """
    statements = (game.language.statement(line.text) for line in lines)
    plain = (each.order for each in statements if isinstance(each, Do) and not each.until)
    names = {name for order in plain for _, name in named_in(order)}
    grid, pieces = game.board(view).grid, game.scene(view).pieces
    named = [piece for piece in pieces if piece.name in names or (piece.side == side and piece.formation in names)]
    hexes = {name for name in names if name in grid} | {piece.hex for piece in named if piece.hex}
    near = [
        piece
        for piece in pieces
        if piece.side != side and piece.hex and any(grid.distance(piece.hex, each) <= NEARBY for each in hexes)
    ]
    return {piece.name: piece.hex or "" for piece in (*named, *near)}


def change_in(assumed: dict[str, str], now: dict[str, str]) -> str | None:
    """Describe the first difference between two positions, or return None if there is none.

    A unit that was off the map, as an aircraft on a mission is, may come back to it without changing anything.
    """
    for name in (*assumed, *now):
        if assumed.get(name) == "" and name in now:
            continue
        if assumed.get(name) != now.get(name):
            if now.get(name):
                return f"{name} is now in {now[name]}"
            return f"{name} is no longer {f'in {assumed[name]}' if assumed.get(name) else 'where it was'}"
    return None
