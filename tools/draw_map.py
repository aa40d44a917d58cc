"""Draws a map to a file: python tools/draw_map.py GAME-OR-PACK-FOLDER FILE.png [--scenario NAME] [--around HEX]"""

import argparse
import tempfile
from pathlib import Path

from games.kit.board import MAP_FILES, Board
from games.kit.catalogue import find_game
from games.kit.engine.runner import Table
from games.kit.engine.selfplay import Dealer
from games.kit.pack_io.files import read_files
from games.kit.scene import Scene
from pbem.reports.pictures import map_picture, map_svg


def position(source: str, scenario: str | None) -> tuple[Board, Scene]:
    """A folder's bare map, or a scenario as side a first sees it."""
    if Path(source).is_dir():
        files = {name: path.read_bytes() for name in MAP_FILES if (path := Path(source, name)).exists()}
        return Board.from_pack(read_files(MAP_FILES, files)), Scene(when=source)
    game = find_game(source)
    table = Table.start(game, scenario or game.scenarios(game.components())[0].name)
    Dealer(0).step(table)
    return game.board(table.state), game.scene(table.view("a"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source")
    parser.add_argument("file", type=Path, help="ending in .png or .svg")
    parser.add_argument("--scenario")
    parser.add_argument("--around", metavar="HEX")
    arguments = parser.parse_args()
    board, scene = position(arguments.source, arguments.scenario)
    if arguments.file.suffix == ".svg":
        arguments.file.write_text(map_svg(board, scene), encoding="utf-8")
        return
    with tempfile.TemporaryDirectory() as cache:
        arguments.file.write_bytes(map_picture(board, scene, "a", Path(cache), arguments.around).png)


if __name__ == "__main__":
    main()
