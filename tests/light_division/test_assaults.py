"""Parachute drops and amphibious assaults."""

import pytest

from games.light_division.rules.landings import drop_notes
from games.light_division.state import RED, US
from tests.light_division.field import at, finish_cycle, last_combat

STICKS = dict.fromkeys(["1/325", "2/325", "1/319", "A-1/75", "B-1/75", "C-1/75", "A-2/75"], "airlift")
AFLOAT = dict.fromkeys(["11MEU", "13MEU", "22MEU", "A-1TK", "B-1TK"], "sealift")
BEACHES = dict.fromkeys(["0505", "0905", "1305"], "city landing light-naval-range heavy-naval-range")


@pytest.mark.rule("light-division", "15.6", "15.61")
@pytest.mark.parametrize(
    ("turn", "air", "allowed"), [(1, RED, True), (2, RED, False), (4, US, True), (4, None, True), (5, US, False)]
)
def test_drops_need_the_air_after_turn_one_and_end_with_turn_four(turn, air, allowed):
    trial = at(STICKS, turn=turn, air_winner=air)
    if allowed:
        assert trial.send(US, "drop 1/325 in 0505").state.cycle.actions == 8
    else:
        assert trial.refused(US, "drop 1/325 in 0505").rule == "15.61"


@pytest.mark.rule("light-division", "15.62")
def test_only_parachute_and_ranger_units_in_the_airlift_box_drop():
    trial = at(dict.fromkeys(["1/115", "HQ/82", "A-3/73", "2/PR", "A-1/RCR"], "airlift") | {"1/325": "sealift"})
    assert {trial.refused(US, f"drop {name} in 0505").rule for name in ("1/115", "HQ/82", "A-3/73", "1/325")} == {
        "15.62"
    }
    assert trial.send(US, "drop 2/PR A-1/RCR in 0505").where("2/PR", "A-1/RCR") == ["0505"] * 2


@pytest.mark.rule("light-division", "15.63")
def test_one_drop_a_cycle_and_only_the_first_is_unlimited():
    lines = ["drop 1/325 A-1/75 in 0505", "drop 2/325 in 2015", "drop 1/319 in 0909"]
    opening = at(STICKS, turn=1).send(US, *lines, "rest 1/325")
    assert (opening.state.cycle.actions, opening.refused(US, "drop B-1/75 in 0101").rule) == (7, "15.63")
    later = at(STICKS, turn=1, half=2)
    assert later.refused(US, *lines[:2]).rule == "15.63"
    assert later.send(US, "drop A-1/75 B-1/75 in 0505", "drop C-1/75 A-2/75 in 0909").state.cycle.actions == 8


@pytest.mark.rule("light-division", "15.64")
def test_a_drop_zone_is_clear_or_broken_away_from_the_enemy_and_not_crowded():
    hexes = {"0101": "rough", "0102": "city", "0103": "broken", "0104": "clear staging-a"}
    trial = at(STICKS | {"101": "0909"}, turn=1, hexes=hexes)
    assert {trial.refused(US, f"drop 1/325 in {hex}").rule for hex in ("0101", "0102", "0104", "0909", "0910")} == {
        "15.64"
    }
    trial.send(US, "drop 1/325 A-1/75 in 0103")
    assert trial.refused(US, "drop B-1/75 in 0103").rule == "15.64"


@pytest.mark.rule("light-division", "15.65")
def test_dropped_units_act_at_once_but_slowly_until_the_cycle_ends():
    trial = at(STICKS | {"HQ/82": "0101", "101": "0907"}, turn=1, result="NE", then=6)
    trial.send(US, "drop 1/325 in 0505", "drop 2/325 in 0905", "drop 1/319 A-1/75 in 1205")
    assert [trial.refused(US, order).rule for order in ("lift 1/325 to 0510", "move 1/325 to 0509")] == [
        "15.65",
        "7.11",
    ]
    trial.send(US, "move 1/325 to 0508", "fortify A-1/75", "attack 0907 with 2/325 support 1/319")
    assert "1/319 4" in last_combat(trial).reckoning
    assert finish_cycle(trial).send(US, "move 1/325 to 0517").where("1/325") == ["0517"]


@pytest.mark.rule("light-division", "15.8")
def test_three_assaults_a_cycle():
    trial = at(AFLOAT | {"1/7": "sealift"}, hexes=BEACHES, values={"1/7": {"traits": ["amphibious"]}})
    trial.send(US, "land 11MEU at 0505", "land 13MEU at 0905", "land 22MEU at 1305")
    assert (trial.state.cycle.actions, trial.refused(US, "land 1/7 at 0505").rule) == (6, "15.8")


@pytest.mark.rule("light-division", "15.81", "15.82")
def test_an_assault_is_one_meu_and_perhaps_a_tank_company_on_a_landing_hex():
    trial = at(AFLOAT | {"2/7M": "sealift", "C-1TK": "0909"}, hexes=BEACHES)
    assert {trial.refused(US, f"land {names} at 0505").rule for names in ("2/7M", "22MEU C-1TK")} == {"15.81"}
    wrong = ["A-1TK at 0505", "11MEU 22MEU at 0505", "22MEU A-1TK B-1TK at 0505", "22MEU at 0606"]
    assert {trial.refused(US, f"land {each}").rule for each in wrong} == {"15.82"}


def opposed(result, order="land 22MEU A-1TK at 0505", **units):
    defenders = {"101": "0505", "102": "0506", "1/7": "0504", "1/11": "0909"}
    support = {"BB-63": "display", "VA-145": "display ground-support"}
    trial = at(AFLOAT | defenders | support | units, hexes=BEACHES, result=result).send(RED, "standing posture mobile")
    return trial.send(US, order) if order else trial


@pytest.mark.rule("light-division", "15.83")
def test_an_opposed_landing_is_fought_on_the_amphibious_column_against_one_hex():
    assert opposed("NE", "").refused(US, "land 22MEU at 0505 support 1/11").rule == "15.83"
    trial = opposed("NE", "land 22MEU A-1TK at 0505 support BB-63 VA-145")
    combat = last_combat(trial)
    assert combat.reckoning == "29 (22MEU 9, A-1TK 2, BB-63 12, VA-145 6) against 2 (101 2): 10-1 column, amphibious."
    assert (combat.posture, trial.state.cycle.actions) == ("entrenched", 6)


@pytest.mark.rule("light-division", "15.83")
@pytest.mark.parametrize(
    ("result", "more", "end"),
    [
        ("D1", {}, "0505"),
        ("D1", {"103": "0505"}, "sealift"),
        ("NE", {}, "sealift"),
        ("A1", {}, "eliminated"),
        ("NE*", {}, "eliminated"),
    ],
)
def test_the_marines_win_the_hex_go_back_or_are_lost(result, more, end):
    trial = opposed(result, **more)
    assert (trial.where("22MEU", "A-1TK"), trial.state.beachheads) == ([end] * 2, ["0505"] * (end == "0505"))
    assert trial["22MEU"].fatigued == (end != "eliminated")
    if end == "sealift":
        assert trial.refused(US, "land 22MEU at 0905").reason == "22MEU is fatigued"
        assert finish_cycle(trial).send(US, "land 22MEU at 0905").where("22MEU") == ["0905"]


@pytest.mark.rule("light-division", "15.84")
def test_unopposed_marines_may_act_at_once_with_an_allowance_of_one():
    trial = at(AFLOAT | {"101": "0508"}, hexes=BEACHES, result="NE").send(US, "land 22MEU A-1TK at 0505")
    assert trial.refused(US, "move 22MEU A-1TK to 0501").hint == "The nearest it can get is 0502."
    assert "Hasty attack on 0508 by 22MEU, A-1TK" in trial.send(US, "attack 0508 with 22MEU A-1TK").report(US)


@pytest.mark.rule("light-division", "15.85")
def test_a_beachhead_stays_until_a_cycle_ends_with_an_enemy_in_it():
    trial = at(AFLOAT | {"101": "0508"}, hexes=BEACHES)
    trial.send(US, "land 22MEU at 0505", "land 11MEU at 0905", "move 22MEU to 0502", "done").send(
        RED, "move 101 to 0505"
    )
    assert trial.state.beachheads == ["0505", "0905"]
    assert finish_cycle(trial).state.beachheads == ["0905"]


@pytest.mark.rule("light-division", "12.14", "15.83")
@pytest.mark.parametrize(("hex", "supports"), [("0505", False), ("0605", False), ("0508", True)])
def test_guns_on_or_beside_the_beach_are_engaged_and_cannot_support(hex, supports):
    trial = opposed("NE", "", **{"1ART/A": hex, "1/7": "1515"}).send(RED, "standing support ask")
    trial.send(US, "land 22MEU at 0505")
    assert (trial.asked(RED) is not None) == supports


def test_the_prompt_mentions_a_drops_limit_only_where_it_bites():
    assert drop_notes(at({"1/325": "airlift"}, turn=1, half=2).state)[0].startswith("One drop may bring 1/325, on")
    assert "four companies, or a battalion and a company, out of" in drop_notes(at(STICKS, turn=1, half=2).state)[0]
