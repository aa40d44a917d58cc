import math

from games.kit.paths import reach
from games.kit.testing import blank_board

GRID = blank_board("clear").grid


def test_even_lines_are_shifted_towards_higher_numbers():
    assert set(GRID.neighbours("0405")) == {"0404", "0406", "0305", "0505", "0306", "0506"}
    assert set(GRID.neighbours("0505")) == {"0504", "0506", "0405", "0605", "0404", "0604"}
    assert set(GRID.neighbours("0101")) == {"0102", "0201"}


def test_distance_agrees_with_walking_and_with_the_drawing():
    walked = reach("1010", lambda here: [(there, 1) for there in GRID.neighbours(here)]).cost
    assert walked == {hex: GRID.distance("1010", hex) for hex in GRID}
    assert sorted(GRID.within("1010", 4)) == sorted(hex for hex, steps in walked.items() if steps <= 4)
    assert {round(math.dist(GRID.centre("1010"), GRID.centre(hex)), 6) for hex in GRID.neighbours("1010")} == {1}


def test_the_cheapest_path_goes_round_dear_ground():
    found = reach("0501", lambda here: [(to, 9 if to in ("0502", "0401") else 1) for to in GRID.neighbours(here)], 3)
    assert (found.path("0503"), found.cost["0503"]) == (["0601", "0602", "0503"], 3)
    assert "0504" not in found.cost
