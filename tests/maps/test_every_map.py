from pathlib import Path

import pytest

from tests.maps.shipped import board_of

ROOT = Path(__file__).parents[2]
DRAWN = [path.stem for path in sorted(ROOT.glob("tools/maps/*.py")) if (ROOT / "games" / path.stem / "pack").is_dir()]
every_map = pytest.mark.parametrize("package", DRAWN)


@every_map
def test_each_hexside_lies_between_neighbours_and_is_listed_once(package):
    board = board_of(package)
    assert all(row.neighbour in board.grid.neighbours(row.hex) for row in board.hexsides)
    assert len({frozenset((row.hex, row.neighbour)) for row in board.hexsides}) == len(board.hexsides)


@every_map
def test_the_legend_explains_everything_on_the_map(package):
    board = board_of(package)
    used = set(board.terrain.values()).union(*board.features.values(), *(row.features for row in board.hexsides))
    assert used <= set(board.sheet.legend)


@every_map
def test_the_map_is_labelled_reconstructed_and_credits_its_data(package):
    board = board_of(package)
    assert board.sheet.provenance_of("legend") == "reconstructed"
    assert "Natural Earth" in board.sheet.credit or "GSHHG" in board.sheet.credit


@every_map
def test_no_two_hex_numbers_name_the_same_ground(package):
    board = board_of(package)
    assert len(board.grid.at_axial) == len(board.hexes)
