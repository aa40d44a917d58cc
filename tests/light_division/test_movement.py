import pytest

from games.light_division.rules.movement import Moved
from games.light_division.state import RED, US
from tests.light_division.field import at, reckoning

COLUMN = " ".join(f"05{row:02}" for row in range(1, 21))


def cost(order, units=None, side=US, **settings):
    preview = at(units or {"1/325": "0505", "A-3/73": "0505"}, active=side, **settings).preview(side, order)
    return preview.partition("Costs ")[2].partition(" movement")[0]


@pytest.mark.rule("light-division", "7.0")
def test_only_ground_and_helicopter_units_on_the_map_move():
    trial = at({"VF-1": "display", "DD-963": "display", "3/8FA": "eliminated"})
    reasons = [trial.refused(US, f"move {name} to 0505").reason for name in ("VF-1", "DD-963", "3/8FA")]
    assert reasons == ["VF-1 stays off the map", "DD-963 stays off the map", "3/8FA has been eliminated"]


@pytest.mark.rule("light-division", "7.11", "7.16")
@pytest.mark.parametrize(
    ("terrain", "foot", "motorized"),
    [("clear", 1, 1), ("city", 1, 1), ("broken", 1, 2), ("rough", 2, 0), ("marsh", 3, 0), ("mountain", 3, 0)],
)
def test_each_terrain_has_its_cost(terrain, foot, motorized):
    hexes = {"0506": terrain}
    assert cost("move 1/325 via 0506", hexes=hexes) == f"{foot} of 3"
    if motorized:
        assert cost("move A-3/73 via 0506", hexes=hexes) == f"{motorized} of 4"
    else:
        assert at({"A-3/73": "0505"}, hexes=hexes).refused(US, "move A-3/73 via 0506").rule == "7.31"


@pytest.mark.rule("light-division", "7.11", "7.36")
@pytest.mark.parametrize(("pace", "end"), [("tactical", 8), ("operational", 11), ("strategic", 14), ("non-combat", 14)])
def test_the_kind_of_move_multiplies_the_allowance(pace, end):
    trial = at({"1/325": "0505"})
    fault = trial.refused(US, f"move 1/325 to 05{end + 1:02} {pace}")
    assert (fault.rule, fault.hint) == ("7.11", f"The nearest it can get is 05{end:02}.")
    assert trial.send(US, f"move 1/325 to 05{end:02} {pace}").events(Moved)[0].pace == pace


@pytest.mark.rule("light-division", "7.12")
def test_an_enemy_zone_stops_a_unit_even_where_a_friend_stands():
    trial = at({"1/325": "0505", "2/325": "0507", "101": "0607"})
    assert "must stop in 0507" in trial.refused(US, "move 1/325 via 0506 0507 0407").reason
    assert "straight from one" in trial.refused(US, "move 2/325 via 0508").reason
    assert trial.refused(US, "move 2/325 via 0607").rule == "7.12"
    assert trial.send(US, "move 2/325 to 0508").events(Moved)[0].path == ["0507", "0407", "0508"]


@pytest.mark.rule("light-division", "7.14", "7.37")
def test_a_non_combat_move_keeps_clear_of_the_enemy():
    trial = at({"1/325": "0505", "2/325": "0608", "101": "0607"})
    assert trial.refused(US, "move 1/325 via 0506 0507 non-combat").rule == "7.14"
    assert trial.refused(US, "move 1/325 to 0507 non-combat").rule == "7.11"
    assert trial.refused(US, "move 2/325 to 0610 non-combat").rule == "7.37"


@pytest.mark.rule("light-division", "7.37", "7.33")
def test_roads_and_not_trails_speed_a_non_combat_move():
    assert cost("move 1/325 to 0508 non-combat", hexsides={COLUMN: "road"}) == "1 1/2 of 9"
    assert cost("move A-3/73 to 0509 non-combat", hexsides={COLUMN: "road"}) == "1 1/3 of 12"
    assert cost("move A-3/73 to 0509 non-combat", hexsides={COLUMN: "trail"}) == "4 of 12"


@pytest.mark.rule("light-division", "7.15", "7.35")
def test_the_sea_and_peaks_are_closed_and_staging_areas_closed_to_the_us():
    hexes = {"0506": "clear staging-a", "0504": "sea", "0605": "peak"}
    trial = at({"1/325": "0505"}, hexes=hexes)
    assert [trial.refused(US, f"move 1/325 to {hex}").rule for hex in hexes] == ["7.15", "7.35", "7.35"]
    assert at({"101": "0505"}, hexes=hexes, active=RED).send(RED, "move 101 to 0506").where("101") == ["0506"]


@pytest.mark.rule("light-division", "7.21", "7.22", "7.23")
def test_two_battalions_stack_with_three_companies_but_not_four():
    units = dict.fromkeys(["1/325", "2/325", "A-1/75", "B-1/75"], "0506")
    trial = at(units | dict.fromkeys(["C-1/75", "A-2/75", "HQ/82", "1/82AV"], "0505")).send(US, "move C-1/75 to 0506")
    assert trial.refused(US, "move A-2/75 to 0506").rule == "7.21"
    trial.send(US, "move 1/82AV to 0506", "move A-2/75 via 0506 0507")
    assert trial.where("1/82AV", "A-2/75") == ["0506", "0507"]


@pytest.mark.rule("light-division", "7.21")
def test_a_regiment_stands_alone():
    assert at({"1RVGD": "0505", "101": "0506"}, active=RED).refused(RED, "move 101 to 0505").rule == "7.21"


@pytest.mark.rule("light-division", "7.32", "7.33")
def test_a_river_costs_extra_unless_a_road_or_trail_crosses_it():
    river, bridge = {"0505 0506": "river"}, {"0505 0506": "river trail"}
    assert cost("move 1/325 via 0506", hexsides=river) == "2 of 3"
    assert cost("move A-3/73 via 0506", hexsides=river) == "6 of 8"
    assert cost("move A-3/73 via 0506", hexsides=bridge, hexes={"0506": "mountain"}) == "1 of 4"


@pytest.mark.rule("light-division", "7.34")
def test_enemy_mechanized_infantry_may_dismount_for_good():
    units, settings = {"1/371": "0505", "1/101": "0909"}, {"scenario": "soviet-invasion", "hexes": {"0506": "rough"}}
    assert cost("move 1/371 via 0506 dismount", units, RED, **settings) == "2 of 2"
    trial = at(units, active=RED, **settings)
    assert trial.refused(RED, "rest 1/101 dismount").rule == "7.34"
    assert trial.send(RED, "move 1/371 to 0506 dismount")["1/371"].dismounted
    assert at({"2/7M": "0505"}).refused(US, "rest 2/7M dismount").rule == "7.34"
    order = "attack 0506 with 1MEC/A dismount"
    assert reckoning({"1MEC/A": "0505", "A-1/75": "0506"}, order, RED).startswith("5 (1MEC/A 5)")


@pytest.mark.rule("light-division", "6.41", "10.23")
def test_a_lift_needs_a_fresh_headquarters_with_an_airmobile_value():
    trial = at({"HQ/82": "0505 fatigued", "HQ/24": "0505", "A-1/75": "0606"})
    assert [trial.refused(US, f"lift A-1/75 to 0909 by {hq}").rule for hq in ("HQ/82", "HQ/24")] == ["10.23", "6.41"]


@pytest.mark.rule("light-division", "6.42", "7.51", "10.11")
def test_one_action_lifts_up_to_the_headquarters_value():
    riders = dict.fromkeys(["1/327", "2/327", "3/327"], "2001") | {"1/502": "0606"}
    trial = at({"HQ/101": "0505"} | riders, hexes={"2010": "peak", "2011": "sea"})
    assert {trial.refused(US, f"lift 1/327 to {hex}").rule for hex in ("2020", "2010", "2011")} == {"7.51"}
    trial.send(US, "lift 1/327 2/327 to 2019", "lift 3/327 to 1001")
    assert trial.where("HQ/101", "1/327", "3/327") == ["0505", "2019", "1001"]
    assert (trial.state.cycle.actions, trial["HQ/101"].fatigued, trial["3/327"].fatigued) == (8, True, True)
    assert trial.refused(US, "lift 1/502 to 0909 by HQ/101").rule == "10.23"


@pytest.mark.rule("light-division", "7.51")
def test_enemy_zones_block_a_lift_whoever_stands_in_them():
    trial = at({"HQ/82": "0909", "1/325": "0505", "2/325": "1212", "101": "0506"})
    assert trial.refused(US, "lift 1/325 to 0901").reason == "1/325 is in an enemy zone of control"
    assert trial.refused(US, "lift 2/325 to 0505").rule == "7.51"
    cornered = at({"HQ/82": "0101", "A-1/75": "0102", "B-1/75": "0201", "1/325": "0909", "101": "0202"})
    assert "lie between" in cornered.refused(US, "lift 1/325 to 1010").reason


@pytest.mark.rule("light-division", "7.52")
@pytest.mark.parametrize(
    ("headquarters", "carried", "left"),
    [
        ("HQ/1M", ["1/7", "1/11", "A-1/75"], ["22MEU", "A-1TK", "1LAV", "HMLA-169", "1/325"]),
        ("HQ/82", ["1/325", "A-1/75"], ["1/319", "A-3/73", "1/115"]),
    ],
)
def test_each_headquarters_lifts_its_own_types(headquarters, carried, left):
    trial = at({name: f"05{row:02}" for row, name in enumerate([headquarters, *carried, *left], start=1)})
    assert all("Takes 1 action" in trial.preview(US, f"lift {name} to 0909") for name in carried)
    assert {trial.refused(US, f"lift {name} to 0909").rule for name in left} == {"7.52"}
