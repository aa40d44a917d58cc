"""The maps as they are shipped, read without any geodata package."""

from functools import cache
from pathlib import Path

import games
from games.kit.board import MAP_FILES, Board
from games.kit.pack_io.files import read_files


@cache
def board_of(package):
    folder = Path(games.__file__).parent / package / "pack"
    files = {name: (folder / name).read_bytes() for name in MAP_FILES if (folder / name).exists()}
    return Board.from_pack(read_files(MAP_FILES, files))


def having(board, *features):
    return {name for name in board.hexes if board.features[name] & set(features)}


def sides_with(board, *features):
    return [(row.hex, row.neighbour) for row in board.hexsides if set(row.features) & set(features)]


def hexes_on(board, *ways):
    return {name for pair in sides_with(board, *ways) for name in pair}


def places(board):
    return {row.name: name for name, row in board.hexes.items() if row.name}


def on_edge(board, name):
    return len(board.grid.neighbours(name)) < 6


def reached(board, start, may_step):
    seen, waiting = {start}, [start]
    while waiting:
        here = waiting.pop()
        fresh = [there for there in board.grid.neighbours(here) if there not in seen and may_step(here, there)]
        seen.update(fresh)
        waiting += fresh
    return seen


def reached_by(board, start, *ways):
    return reached(board, start, lambda here, there: board.between(here, there) & set(ways))
