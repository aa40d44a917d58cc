import pytest

from games.light_division.rules.combat import Attacked
from games.light_division.rules.movement import Moved
from games.light_division.state import RED, US
from tests.light_division.field import at, finish_cycle

AIR_CAVALRY = {"HQ/82": "0505", "1/82AV": "0505"}


@pytest.mark.rule("light-division", "6.1", "6.11", "7.13", "10.21")
def test_one_fresh_ground_unit_is_activated_for_one_action():
    trial = at({"1/325": "0505", "2/325": "0505", "4/325": "0909 fatigued"}).send(US, "move 1/325 to 0507")
    assert (trial.where("1/325", "2/325"), trial.state.cycle.actions) == (["0507", "0505"], 8)
    assert {trial.refused(US, f"move {name} to 0908").rule for name in ("1/325", "4/325")} == {"10.21"}


@pytest.mark.rule("light-division", "6.12", "10.11")
@pytest.mark.parametrize("order", ["rest 1/325", "move 1/325 to 0506", "move 1/325 to 0514", "fortify 1/325"])
def test_an_activation_always_ends_in_fatigue(order):
    assert at({"1/325": "0505"}).send(US, order)["1/325"].fatigued


@pytest.mark.rule("light-division", "6.12", "6.13", "6.14")
@pytest.mark.parametrize(
    ("enemy", "kind", "too_heavy"),
    [("0506", "concentrated", ""), ("0509", "prepared", "concentrated"), ("0512", "hasty", "prepared")],
)
def test_a_move_leaves_points_for_a_lighter_attack(enemy, kind, too_heavy):
    trial = at({"1/325": "0505", "101": enemy, "102": "1305"}, result="NE")
    assert trial.refused(US, "attack 1305 with 1/325").rule == "6.13"
    assert not too_heavy or trial.refused(US, f"attack {enemy} with 1/325 {too_heavy}").rule == "6.13"
    assert trial.send(US, f"attack {enemy} with 1/325").events(Attacked)[0].kind == kind
    assert trial.refused(US, "move 1/325 to 0504").reason == "1/325 is fatigued"


@pytest.mark.rule("light-division", "6.14")
def test_even_a_hasty_attack_ends_the_activation():
    trial = at({"1/325": "0505", "101": "0506"}, result="NE").send(US, "attack 0506 with 1/325 hasty")
    assert trial.refused(US, "attack 0506 with 1/325 hasty").rule == "10.21"


@pytest.mark.rule("light-division", "6.2", "6.21")
def test_a_task_force_is_any_fresh_ground_units_of_one_hex_but_headquarters():
    stack = dict.fromkeys(["1/325", "A-1/75", "B-1/75"], "0505") | AIR_CAVALRY
    trial = at(stack | {"C-1/75": "0505 fatigued", "2/325": "0506"})
    for stranger, rule in (("HQ/82", "6.21"), ("1/82AV", "6.21"), ("C-1/75", "10.21")):
        assert trial.refused(US, f"move 1/325 {stranger} to 0508").rule == rule
    assert trial.breaks("rest 1/325 2/325") == "6.21"
    assert trial.preview(US, "move 1/325 2/325 to 0508").count("Takes 1 action") == 2
    trial.send(US, "move 1/325 A-1/75 to 0508")
    assert (trial.where("1/325", "A-1/75", "B-1/75"), trial.state.cycle.actions) == (["0508", "0508", "0505"], 8)


@pytest.mark.rule("light-division", "6.22", "7.31")
def test_a_task_force_moves_as_its_slowest_and_as_motorized():
    trial = at({"1/325": "0505", "A-3/73": "0505"}, hexes={"0504": "rough", "0605": "broken"})
    assert trial.refused(US, "move 1/325 A-3/73 to 0515").rule == "7.11"
    assert trial.refused(US, "move 1/325 A-3/73 via 0504").rule == "7.31"
    assert trial.refused(US, "move 1/325 A-3/73 to 0506 non-combat").rule == "6.22"
    assert "Costs 2 of 3" in trial.preview(US, "move 1/325 A-3/73 to 0605")


@pytest.mark.rule("light-division", "6.3", "6.31", "10.22")
def test_a_helicopter_starts_fresh_and_with_its_headquarters():
    assert at({"HQ/82": "0505", "1/82AV": "0606", "HQ/29": "0606"}).refused(US, "move 1/82AV to 0909").rule == "6.31"
    assert at({"HQ/82": "0505", "1/82AV": "0505 fatigued"}).refused(US, "move 1/82AV to 0909").rule == "10.22"
    trial = at({"HQ/82": "0505 fatigued", "1/82AV": "0505"}).send(US, "move 1/82AV to 0909")
    assert (trial.where("1/82AV"), trial.state.cycle.actions) == (["0909"], 8)


@pytest.mark.rule("light-division", "6.32", "7.41", "6.34", "10.12")
def test_a_helicopter_flies_18_hexes_over_anything_and_comes_home():
    trial = at(
        {"HQ/82": "0501", "1/82AV": "0501"}, hexes={"0510": "peak", "0519": "sea"}, hexsides={"0502 0503": "river"}
    )
    assert trial.refused(US, "move 1/82AV to 0520").rule == "7.11"
    assert trial.refused(US, "move 1/82AV to 0519 strategic").rule == "6.32"
    assert (trial.send(US, "move 1/82AV to 0519").where("1/82AV"), trial["1/82AV"].fatigued) == (["0519"], True)
    assert finish_cycle(trial).where("1/82AV") == ["0501"]


@pytest.mark.rule("light-division", "6.33", "12.2", "9.13")
def test_a_helicopter_neither_attacks_nor_fortifies():
    trial = at(AIR_CAVALRY | {"101": "0507"})
    assert trial.refused(US, "attack 0507 with 1/82AV").rule == "6.33"
    assert trial.refused(US, "fortify 1/82AV").rule == "9.13"


@pytest.mark.rule("light-division", "7.42", "10.12")
def test_helicopters_go_with_their_headquarters():
    trial = at({"HQ/101": "0505", "1/101AV": "0505", "2/229AV": "0505 fatigued", "1/82AV": "0505"})
    trial.send(US, "move HQ/101 to 0508")
    assert trial.events(Moved)[0].units == ["HQ/101", "1/101AV", "2/229AV"]
    assert (trial["1/101AV"].fatigued, trial.where("1/82AV")) == (True, ["0505"])


@pytest.mark.rule("light-division", "6.4", "6.6")
def test_lifts_drops_and_landings_are_for_the_us_alone():
    trial = at({"1/583": "airlift", "2/583": "0505", "HQ/5": "0505"}, scenario="soviet-invasion", active=RED)
    orders = ["lift 2/583 to 0909 by HQ/5", "drop 1/583 in 0909", "land 1/583 at 0909"]
    assert [trial.refused(RED, order).rule for order in orders] == ["6.4", "6.6", "6.6"]


@pytest.mark.rule("light-division", "9.0", "9.11", "9.12", "9.32")
def test_each_fortify_action_adds_one_level_up_to_a_strongpoint():
    trial = at(dict.fromkeys(["1/325", "A-1/75", "B-1/75", "C-1/75"], "0505")).send(US, "fortify 1/325 A-1/75")
    assert trial.state.forts == {"0505": 1}
    assert trial.refused(US, "move 1/325 to 0506").rule == "10.21"
    assert trial.send(US, "fortify B-1/75").state.forts == {"0505": 2}
    assert trial.refused(US, "fortify C-1/75").rule == "9.12"


@pytest.mark.rule("light-division", "9.31", "9.33")
def test_works_are_not_built_beside_the_enemy_nor_left_empty():
    units = {"1/325": "0505", "2/325": "0505", "101": "0506", "1/82AV": "0505"}
    trial = at(units, forts={"0505": 1})
    assert trial.refused(US, "fortify 1/325").rule == "9.31"
    assert trial.send(US, "move 1/325 to 0503").state.forts == {"0505": 1}
    assert trial.send(US, "move 2/325 to 0503").state.forts == {}


@pytest.mark.rule("light-division", "10.31", "10.32", "11.4")
def test_aircraft_recover_only_at_the_end_of_the_turn():
    tired = {"1/325": "0505 fatigued", "DD-963": "display fatigued", "VA-145": "display fatigued ground-support"}
    trial = finish_cycle(at(tired | {"1/82AV": "0909"}))
    assert [trial[name].fatigued for name in tired] == [False, False, True]
    assert trial.where("1/82AV") == ["eliminated"]
    finish_cycle(trial)
    assert (trial["VA-145"].fatigued, trial["VA-145"].mission) == (False, "none")
