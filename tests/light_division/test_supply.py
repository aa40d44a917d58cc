import pytest

from games.light_division.position import the_game
from games.light_division.schema import VictoryHex
from games.light_division.state import RED, US
from tests.light_division.field import AIRSTRIP, HARBOUR, at, reckoning

POCKET = {"0102": "sea", "0201": "peak"}
"""What cuts the corner hex, 0101, off from the rest of the map."""
DEPOT = {"1501": "clear staging-a"}


def traced(units, turn=3, **settings):
    return at(units, turn=turn, stage="supply", **settings)


@pytest.mark.rule("light-division", "14.11")
def test_only_us_lines_cross_the_sea_and_the_peaks():
    assert traced({"1/325": "0101"}, hexes=POCKET, beachheads=["1010"])["1/325"].supply == "supplied"
    assert traced({"101": "0101"}, hexes=POCKET | DEPOT)["101"].supply == "cut off"
    rivers = {"0102 0101 0201": "river"}
    assert traced({"101": "0101"}, hexes=DEPOT, hexsides=rivers)["101"].supply == "supplied"


@pytest.mark.rule("light-division", "14.11")
def test_a_friend_carries_the_line_through_an_enemy_zone():
    units = {"1/325": "0101", "101": "0202"}
    assert traced(units, beachheads=["1010"])["1/325"].supply == "cut off"
    assert traced(units | {"2/325": "0201"}, beachheads=["1010"])["1/325"].supply == "supplied"


@pytest.mark.rule("light-division", "14.12", "14.13", "14.15")
def test_a_unit_is_cut_off_then_isolated_and_a_line_clears_both():
    units = {"1/325": "0505", "2/325": "0606 cut-off", "4/325": "0707 isolated", "VF-1": "display", "DD-963": "display"}
    assert [traced(units)[name].supply for name in units] == ["cut off", "isolated", "isolated", "supplied", "supplied"]
    assert {traced(units, beachheads=["1010"])[name].supply for name in units} == {"supplied"}


@pytest.mark.rule("light-division", "14.13", "14.14", "8.14")
def test_supply_changes_each_units_values_separately():
    rangers = dict.fromkeys(["A-1/75", "B-1/75"], "0505 cut-off") | {"C-1/75": "0505 isolated", "1RVGD": "0506 cut-off"}
    text = reckoning(rangers, "attack 0506 with A-1/75 B-1/75 C-1/75")
    assert text.startswith("5 (A-1/75 2 cut off, B-1/75 2 cut off, C-1/75 1 isolated) against 8 (1RVGD 8)")
    isolated = dict.fromkeys(["A-1/75", "B-1/75"], "0505 isolated") | {"1TK/A": "0506 cut-off"}
    assert reckoning(isolated, "attack 0505 with 1TK/A", RED).startswith(
        "9 (1TK/A 9 at ×6 cut off) against 2 (A-1/75 1 isolated, B-1/75 1 isolated)"
    )


@pytest.mark.rule("light-division", "14.13", "14.16")
def test_markers_ground_helicopters_slow_the_isolated_and_travel_with_each_unit():
    units = {"HQ/82": "0909 cut-off", "1/82AV": "0909 cut-off", "1/325": "0505 isolated", "2/325": "0505 cut-off"}
    trial = at(units)
    orders = ["move 1/82AV to 1010", "lift 2/325 to 1010 by HQ/82", "move 1/325 to 0509"]
    assert [trial.refused(US, order).rule for order in orders] == ["14.13", "14.13", "7.11"]
    trial.send(US, "move 1/325 to 0508", "move 2/325 to 0514")
    assert [trial[name].supply for name in ("1/325", "2/325")] == ["isolated", "cut off"]


@pytest.mark.rule("light-division", "14.21")
@pytest.mark.parametrize(
    ("control", "status"), [(["2010"], "supplied"), (["1518"], "supplied"), (["0909"], "cut off"), ([], "cut off")]
)
def test_us_supply_comes_from_controlled_airfields_and_ports(control, status):
    victory = [AIRSTRIP, HARBOUR, VictoryHex("0909", "Dam", "other", 2)]
    assert traced({"1/325": "0505"}, victory=victory, control=control)["1/325"].supply == status


@pytest.mark.rule("light-division", "14.22")
def test_enemy_supply_comes_from_staging_areas_and_roads_at_the_edge():
    sources = [
        {"hexes": DEPOT},
        {"hexsides": {"0901 0902": "road"}},
        {"hexsides": {"0901 0902": "trail", "0909 0910": "road"}},
    ]
    assert [traced({"101": "0505"}, **source)["101"].supply for source in sources] == [
        "supplied",
        "supplied",
        "cut off",
    ]
    assert {"1032", "1034", "4301"} <= set(the_game().components().map.edge_roads)


@pytest.mark.rule("light-division", "14.3")
def test_everyone_is_in_supply_on_the_first_two_turns():
    assert [traced({"1/325": "0505"}, turn)["1/325"].supply for turn in (1, 2, 3)] == [
        "supplied",
        "supplied",
        "cut off",
    ]
