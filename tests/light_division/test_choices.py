"""Each choice that the rulebook gives a player can be sent as an order, has a default, and is offered on the map."""

import pytest

from games.kit.questions import options_of
from games.light_division.rules.air import Intercepted
from games.light_division.rules.combat import Attacked
from games.light_division.rules.reinforcements import Replaced
from games.light_division.state import RED, US, Allocation, Allowance
from tests.light_division.field import AIRPORT, STAGING, at, finish_cycle, last_combat, reckoning

MIXED = {"1/325": "0506", "A-3/73": "0506", "HQ/82": "0506", "1RVGD": "0505"}
RIDERS = {"1MEC/A": "0505", "2MEC/A": "0505", "1TK/A": "0505", "1/325": "0508"}


def offered(trial, side, actor=None):
    return [str(option.order) for option in options_of(trial.asked(side), trial.table.view(side), actor)]


def defence(units, standing, result="NE"):
    trial = at(units, active=RED, result=result).send(US, f"standing defenders {standing}")
    return trial.send(RED, "attack 0506 with 1RVGD")


@pytest.mark.rule("light-division", "8.2")
@pytest.mark.parametrize(
    ("answer", "fighting"),
    [
        ("defend with 1/325", "(1/325 8, A-3/73 1, HQ/82 1)"),
        ("defend with 1/325 without HQ/82 A-3/73", "(1/325 8)"),
        ("defend without 1/325 HQ/82", "(A-3/73 1)"),
    ],
)
def test_the_defender_may_keep_exempt_units_out(answer, fighting):
    trial = defence(MIXED, "ask")
    assert "defend without HQ/82" in offered(trial, US)
    assert fighting in last_combat(trial.send(US, answer)).reckoning
    assert trial["HQ/82"].fatigued == ("HQ/82" in fighting)


@pytest.mark.rule("light-division", "8.2", "8.65")
def test_exempt_defenders_fight_unless_a_standing_order_keeps_them_out():
    units = {"A-1/75": "0506", "HQ/82": "0506", "1/82AV": "0506", "1RVGD": "0505"}
    assert "(A-1/75 3, HQ/82 1, 1/82AV 4)" in last_combat(defence(units, "default")).reckoning
    trial = defence(units, "strongest without 1/82AV HQ/82 A-1/75", result="D2")
    assert [trial[name].box for name in ("A-1/75", "HQ/82", "1/82AV")] == ["eliminated", "map", "map"]


@pytest.mark.rule("light-division", "8.2", "8.32")
def test_each_hex_needs_a_defender_and_a_small_stack_has_no_choice_of_infantry():
    assert defence(MIXED, "ask").breaks("defend without 1/325 A-3/73 HQ/82") == "8.2"
    trial = defence({"A-1/75": "0506", "B-1/75": "0506", "HQ/82": "0506", "1RVGD": "0505"}, "ask")
    assert trial.breaks("defend without A-1/75") == "8.2"
    assert "(A-1/75 3, B-1/75 3)" in last_combat(trial.send(US, "defend with A-1/75 without HQ/82")).reckoning


@pytest.mark.rule("light-division", "8.12")
def test_keeping_the_ground_units_out_does_not_deny_armour_its_multiplier():
    trial = at({"HQ/82": "0506", "1/82AV": "0506", "1TK/A": "0505"}, active=RED, result="NE")
    trial.send(US, "standing defenders strongest without HQ/82").send(RED, "attack 0506 with 1TK/A")
    assert "at ×" in last_combat(trial).reckoning
    assert "(1/82AV 4)" in last_combat(trial).reckoning


@pytest.mark.rule("light-division", "8.2", "8.31")
@pytest.mark.parametrize(
    ("clause", "fighting"),
    [("", ["1/115", "A-3/73"]), ("using 1/325", ["A-3/73", "1/325"]), ("without A-3/73", ["1/115"])],
)
def test_the_attacker_picks_who_fights_for_its_hex(clause, fighting):
    units = {"1/115": "0505", "A-3/73": "0505", "1/325": "0505", "101": "0506"}
    trial, reserve_spent = at(units, result="NE"), at(units | {"1/325": "0505 fatigued"})
    assert f"attack 0506 with 1/115 A-3/73 concentrated {clause}".strip() in offered(reserve_spent, US, "1/115")
    assert trial.breaks("attack 0506 with 1/115 A-3/73 without 1/115 A-3/73") == "8.31"
    assert trial.send(US, f"attack 0506 with 1/115 A-3/73 {clause}").last(Attacked).attackers == fighting
    assert [trial[name].fatigued for name in ("1/115", "A-3/73", "1/325")] == [True, True, "1/325" in fighting]


@pytest.mark.rule("light-division", "8.2", "8.67")
def test_a_unit_that_fights_for_the_activated_one_does_not_advance():
    trial = at({"1/115": "0504", "1/325": "0505", "101": "0506"}, result="DE")
    trial.send(US, "attack 0506 with 1/115 using 1/325 advance")
    assert (trial.last(Attacked).attackers, trial.where("1/115", "1/325")) == (["1/325"], ["0506", "0505"])


@pytest.mark.rule("light-division", "7.34")
@pytest.mark.parametrize(
    "order",
    ["rest {}", "fortify {}", "move {} to 0504", "move {} via 0504", "move {} toward 0501", "attack 0508 with {}"],
)
@pytest.mark.parametrize(("clause", "on_foot"), [("", []), ("dismount 2MEC/A", [2]), ("dismount", [1, 2])])
def test_any_units_of_a_task_force_may_dismount(order, clause, on_foot):
    trial = at(RIDERS, active=RED, result="NE").send(RED, f"{order.format('1MEC/A 2MEC/A 1TK/A')} {clause}")
    assert [number for number in (1, 2) if trial[f"{number}MEC/A"].dismounted] == on_foot


@pytest.mark.rule("light-division", "7.34")
def test_only_activated_mechanized_units_dismount_and_the_map_offers_it():
    trial = at(RIDERS, active=RED, hexes={"0504": "rough"})
    assert {trial.breaks(f"rest 1MEC/A 1TK/A dismount {name}") for name in ("1TK/A", "2MEC/A")} == {"7.34"}
    assert {"move 1MEC/A to 0504 dismount", "rest 1MEC/A 2MEC/A 1TK/A dismount 1MEC/A"} <= set(
        offered(trial, RED, "1MEC/A")
    )


@pytest.mark.rule("light-division", "6.12", "7.42")
@pytest.mark.parametrize(("clause", "left_in"), [("", "0507"), ("halt at 0507", "0508")])
@pytest.mark.parametrize("order", ["move HQ/82", "attack 0509 with HQ/82"])
def test_a_headquarters_collects_helicopters_where_it_halts(order, clause, left_in):
    trial = at({"HQ/82": "0505", "1/82AV": "0507 fatigued", "901": "0509"}, result="NE")
    assert "move HQ/82 via 0506 0507 0508 halt at 0507" in offered(trial, US, "HQ/82")
    assert trial.send(US, f"{order} via 0506 0507 0508 {clause}").where("HQ/82", "1/82AV") == ["0508", left_in]


@pytest.mark.rule("light-division", "6.13", "7.12")
def test_each_move_between_halts_is_paid_for_and_none_follows_an_enemy_zone():
    trial = at({"1/325": "0505", "101": "0603"})
    assert trial.breaks("move 1/325 via 0506 0507 0508 0509 halt at 0506 0507 0508") == "6.13"
    assert trial.breaks("move 1/325 via 0506 0507 halt at 0909") == "6.12"
    assert trial.breaks("move 1/325 via 0504 0503 0403 halt at 0503") == "7.12"


@pytest.mark.rule("light-division", "8.67")
@pytest.mark.parametrize(
    ("clause", "ends"),
    [
        ("", "0505 0505"),
        ("advance", "0506 0506"),
        ("advance A-3/73", "0505 0506"),
        ("advance 1/325 to 0504", "0504 0505"),
    ],
)
def test_an_attack_says_who_advances_and_where(clause, ends):
    trial = at({"1/325": "0505", "A-3/73": "0505", "101": "0506", "102": "0504"}, result="DE")
    assert {trial.breaks(f"attack 0506 with 1/325 advance {wrong}") for wrong in ("A-3/73", "to 0909")} == {"8.67"}
    assert trial.send(US, f"attack 0506 with 1/325 A-3/73 {clause}").where("1/325", "A-3/73") == ends.split()


@pytest.mark.rule("light-division", "11.32")
@pytest.mark.parametrize(
    ("standing", "answer", "rolls"), [("default", "", 1), ("never", "", 0), ("ask", "hold", 0), ("ask", "intercept", 1)]
)
def test_the_side_that_holds_the_air_may_decline_to_intercept(standing, answer, rolls):
    trial = at({"91TFS": "display", "VF-1": "display"}, stage="missions", turn=1)
    trial.send(RED, "assign 91TFS to ground-support")
    trial.send(US, f"standing interception {standing}", "assign VF-1 to superiority")
    if answer:
        trial.send(US, answer)
    assert (len(trial.events(Intercepted)), trial.state.air_winner) == (rolls, US)


def overstacked(**settings):
    return at(dict.fromkeys(["1/115", "2/115", "1/116", "1/325"], "1010"), victory=[AIRPORT], **settings)


@pytest.mark.rule("light-division", "15.52")
@pytest.mark.parametrize(
    ("standing", "answer", "left"),
    [("default", "", 3), ("strongest unless optional", "", 4), ("ask", "hold", 4), ("ask", "pick 1/115", 3)],
)
def test_the_enemy_may_spare_an_overstack(standing, answer, left):
    trial = overstacked().send(RED, f"standing targets {standing}").send(US, "done anyway").send(RED, "pass")
    if answer:
        trial.send(RED, answer)
    assert (len(trial.state.stack("1010")), trial.state.half) == (left, 2)


@pytest.mark.rule("light-division", "15.52")
def test_leaving_a_hex_overstacked_needs_insisting():
    trial = overstacked()
    for slip in ("pass", "done", "rest 1/115 2/115 1/116 1/325", "fortify 1/115 2/115 1/116 1/325"):
        assert "anyway" in trial.refused(US, slip).hint
    assert offered(trial, US) == ["done anyway"]
    trial.send(US, "rest 1/115 2/115 1/116")
    assert trial.breaks("rest 1/325") == "15.52"
    assert len(finish_cycle(trial.send(US, "move 1/325 to 1011", "done")).state.ground(US)) == 5


@pytest.mark.rule("light-division", "5.3", "15.52")
def test_a_roll_of_0_does_not_fatigue_a_unit_that_must_leave_an_overstack():
    units = dict.fromkeys(["1/115", "2/115", "1/116", "HQ/82"], "1010")
    trial = at(units, victory=[AIRPORT], active=RED, actions=0, dice=[0, 5])
    assert (trial["HQ/82"].fatigued, trial["C-2/75"].fatigued) == (False, True)


def choosing(points, **settings):
    return at({}, stage="reinforcements", allowances={RED: Allowance(), US: Allowance(points)}, **settings)


@pytest.mark.rule("light-division", "15.36")
def test_leaving_reinforcements_untaken_needs_insisting():
    trial = choosing(4)
    assert {trial.breaks(slip) for slip in ("pass", "choose 1/115")} == {"15.36"}
    assert "choose anyway" in offered(trial, US)
    assert trial.send(US, "choose 1/115 anyway").where("1/115") == ["airlift"]
    assert choosing(4).send(US, "choose 1/115", "choose HQ/82").state.in_box(US, "airlift") == ["1/115", "HQ/82"]
    assert choosing(4).send(US, "choose anyway").state.in_box(US, "airlift") == []


@pytest.mark.rule("light-division", "17.4")
@pytest.mark.parametrize(("clause", "gone"), [("", ["2/175", "1/175"]), ("replacing 1/115", ["1/115", "2/175"])])
def test_the_us_picks_which_battalions_the_10th_mountain_replaces(clause, gone):
    trial = choosing(6, options=["mountain-division"])
    assert {
        trial.breaks(f"choose {wrong}") for wrong in ("1/22 2/14 replacing 2/110", "1/115 2/115 replacing 1/116")
    } == {"17.4"}
    assert [event.unit for event in trial.send(US, f"choose 1/22 2/14 {clause}").events(Replaced)] == gone


@pytest.mark.rule("light-division", "17.25")
@pytest.mark.parametrize(
    ("answer", "airlifted"),
    [("", []), ("send by airlift", ["Rvki-1", "Rvki-2"]), ("send Rvki-1 by overland", ["Rvki-2"])],
)
def test_each_soviet_special_reinforcement_goes_in_either_box(answer, airlifted):
    settings = {"scenario": "soviet-invasion", "options": ["random-events"], "hexes": STAGING, "dice": [9, 0]}
    trial = choosing(1, **settings).send(RED, f"standing specials {'ask' if answer else 'default'}")
    trial.send(US, "choose HQ/82")
    if answer:
        trial.send(RED, answer)
    assert trial.state.in_box(RED, "airlift") == airlifted


@pytest.mark.rule("light-division", "8.51")
def test_an_attack_that_no_die_could_win_needs_insisting():
    trial = at({"HQ/82": "0505", "1RVGD": "0506"}, hexsides={"0505 0506": "river"})
    assert "anyway" in trial.refused(US, "attack 0506 with HQ/82").hint
    assert "attack 0506 with HQ/82 concentrated anyway" in offered(trial, US, "HQ/82")
    assert trial.send(US, "attack 0506 with HQ/82 anyway").where("HQ/82") == ["eliminated"]


@pytest.mark.rule("light-division", "8.63", "8.64")
@pytest.mark.parametrize(("standing", "survivors"), [("default", 1), ("mobile", 1), ("mobile anyway", 0), ("ask", 0)])
def test_a_mobile_defence_with_no_retreat_needs_insisting(standing, survivors):
    trial = at({"1/325": "0102", "101": "0101", "102": "0101"}, hexes={"0201": "sea", "0202": "sea"}, result="D1")
    trial.send(RED, f"standing posture {standing}").send(US, "attack 0101 with 1/325")
    if standing == "ask":
        assert trial.breaks("posture mobile") == "8.64"
        trial.send(RED, "posture mobile anyway")
    assert len(trial.state.stack("0101")) == survivors


@pytest.mark.rule("light-division", "8.64")
@pytest.mark.parametrize("asked", [False, True])
def test_a_retreat_that_traps_another_unit_needs_insisting(asked):
    coast = {f"02{row:02}": "sea" for row in range(1, 9)} | {"0202": "clear"}
    trial = at({"1/325": "0202", "101": "0102", "102": "0103"}, hexes=coast | {"0101": "sea"}, result="D1")
    trial.send(RED, "standing retreat ask" if asked else "standing retreat default").send(US, "attack 0102 with 1/325")
    if asked:
        assert "101 would be left with no retreat" in trial.refused(RED, "retreat 102 to 0106").reason
        trial.send(RED, "retreat 102 to 0106 anyway")
    assert trial.where("101", "102") == ["eliminated" if asked else "0105", "0106"]


@pytest.mark.rule("light-division", "8.65", "10.31")
def test_a_loss_spares_a_headquarters_whose_helicopters_would_go_with_it():
    units = {"A-1/75": "0506", "HQ/82": "0506", "1/82AV": "1515 fatigued", "1RVGD": "0505"}
    assert defence(units, "default", result="D2").where("A-1/75") == ["eliminated"]
    trial = at(units, active=RED, result="D2").send(US, "standing losses ask").send(RED, "attack 0506 with 1RVGD")
    assert trial.breaks("lose HQ/82") == "10.31"
    assert trial.send(US, "lose HQ/82 anyway").where("HQ/82") == ["eliminated"]


def test_a_report_names_all_that_changes_a_value():
    units = {"1RVGD": "0505 cut-off", "1/325": "0506 isolated"}
    shown = reckoning(units, "attack 0506 with 1RVGD wave 1RVGD", RED, options=["human-waves"])
    assert shown.startswith("8 (1RVGD 8 as a wave cut off) against 4 (1/325 4 isolated)")


def test_a_preview_shows_an_entrenched_defence_and_the_sides_own_advantage():
    trial = at({"1/325": "0505", "1RVGD": "0506"}, teams={US: 1}, allocations={US: Allocation(0, 1, 1)}, result="NE*")
    preview = trial.preview(US, "attack 0506 with 1/325")
    assert "Risk that you lose units: 0%, or 100% if the enemy stands entrenched." in preview
    assert "Your Tactical Advantage would add 1 to the die.\nOn the table: NE* 100%." in preview


def test_a_preview_gives_the_chances_of_an_air_strike():
    units = {"353TFS": "display ground-support", "1/82AV": "0505", "1TK/A": "0909"}
    trial = at(units, hexsides={"0909 0910": "road"}, options=["air-strikes"], air_winner=US)
    expected = "-1 for helicopters: all vehicles hit 20%, one hit 20%, no effect 60%"
    assert expected in trial.preview(US, "strike 0909 with 353TFS 1/82AV")
