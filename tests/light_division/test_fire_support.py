import pytest

from games.light_division.rules.support import AntiAircraftFire
from games.light_division.state import RED, US
from tests.light_division.field import at, last_combat, reckoning

DUEL = {"1/325": "0505", "101": "0506"}
ATTACK, COUNTERATTACK = "attack 0506 with 1/325", "attack 0505 with 101"
GUNSHIPS = {"HQ/82": "0501", "1/82AV": "0501"}
AIR = dict.fromkeys(["VA-145", "VMA-331", "522TFS"], "display ground-support")
SHIPS = dict.fromkeys(["DD-963", "DDG-993", "BB-63"], "display")
COAST = dict.fromkeys(["0505", "0506"], "clear light-naval-range heavy-naval-range")
FOUR_SQUADRONS = {name: {"formation": "82"} for name in ("1/101AV", "2/229AV", "1/224AV")}


def defended(units, result="NE", **settings):
    """The US is attacked in 0505, and asked for its support."""
    return at(units, active=RED, result=result, **settings).send(US, "standing support ask").send(RED, COUNTERATTACK)


@pytest.mark.rule("light-division", "6.5", "6.51", "6.52", "8.13")
def test_each_supporter_adds_its_support_value_for_an_action_and_is_fatigued():
    trial = at(DUEL | GUNSHIPS | AIR | SHIPS | {"1/319": "0502", "2/325": "0909"}, hexes=COAST, result="NE")
    assert trial.refused(US, f"{ATTACK} support 2/325").rule == "6.5"
    trial.send(US, f"{ATTACK} support 1/319 1/82AV VA-145 DD-963")
    assert last_combat(trial).reckoning.startswith("35 (1/325 8, 1/319 6 at ×1.5, 1/82AV 12, VA-145 6, DD-963 3)")
    assert trial.state.cycle.actions == 4
    assert all(trial[name].fatigued for name in ("1/319", "1/82AV", "VA-145", "DD-963"))


@pytest.mark.rule("light-division", "10.24", "10.13", "10.14")
@pytest.mark.parametrize("name", ["1/319", "1/82AV", "VA-145", "DD-963"])
def test_a_supporter_fires_once(name):
    trial = at(DUEL | GUNSHIPS | AIR | SHIPS | {"1/319": "0502", "2/325": "0507"}, hexes=COAST, result="NE")
    trial.send(US, f"{ATTACK} support {name}")
    assert trial.refused(US, f"attack 0506 with 2/325 support {name}").rule == "10.24"


@pytest.mark.rule("light-division", "12.1", "12.13")
@pytest.mark.parametrize(
    ("gun", "prepared", "concentrated"), [("1/319", 4, 6), ("1/11", 5, 7.5), ("1/41", 6, 9), ("1RKT/B", 5, 7.5)]
)
def test_all_four_kinds_of_artillery_give_half_again_in_a_concentrated_attack(gun, prepared, concentrated):
    units, values = DUEL | {gun: "0502"}, {gun: {"formation": "82", "nation": "US"}}
    assert f"{gun} {prepared})" in reckoning(units, f"{ATTACK} prepared support {gun}", values=values)
    assert f"{gun} {concentrated} at ×1.5)" in reckoning(units, f"{ATTACK} support {gun}", values=values)


@pytest.mark.rule("light-division", "12.11")
@pytest.mark.parametrize(
    ("units", "order", "reason"),
    [
        ({"1/319": "0502 cut-off"}, "support 1/319", "cut off"),
        ({"1/319": "0507"}, "support 1/319", "next to an enemy"),
        ({"1/11": "0502"}, "support 1/11", "formation 1M"),
        ({"1/319": "0515"}, "support 1/319", "beyond the 8 hexes"),
        ({"1/319": "0514"}, "hasty support 1/319", "hasty"),
    ],
)
def test_what_keeps_artillery_from_an_attack(units, order, reason):
    fault = at(DUEL | units).refused(US, f"{ATTACK} {order}")
    assert (fault.rule, reason in fault.reason) == ("12.11", True)


@pytest.mark.rule("light-division", "12.11", "12.21")
def test_central_command_gives_and_takes_support_but_irans_c_does_not():
    assert "3/8FA 9" in reckoning(DUEL | {"3/8FA": "0502"}, f"{ATTACK} support 3/8FA")
    assert "1/11 7.5" in reckoning(DUEL | {"1/11": "0502", "1/7": "0507"}, f"{ATTACK} joined by 1/7 support 1/11")
    rangers = {"A-1/75": "0505", "101": "0506", "1/11": "0502"} | GUNSHIPS
    assert "1/11 7.5 at ×1.5, 1/82AV 12" in reckoning(rangers, "attack 0506 with A-1/75 support 1/11 1/82AV")
    assert at(DUEL | {"1ART/C": "0510"}, active=RED).refused(RED, f"{COUNTERATTACK} support 1ART/C").rule == "12.11"


@pytest.mark.rule("light-division", "12.12", "12.17")
def test_two_batteries_support_and_one_next_door_fights_as_infantry():
    guns = {"1/319": "0502", "2/319": "0503", "3/319": "0502"}
    assert at(DUEL | guns).refused(US, f"{ATTACK} support 1/319 2/319 3/319").rule == "12.12"
    trial = at(DUEL | guns | {"3/319": "0507"}, result="AE").send(US, f"{ATTACK} joined by 3/319 support 1/319 2/319")
    assert last_combat(trial).reckoning.startswith("23 (1/325 8, 3/319 3, 1/319 6 at ×1.5, 2/319 6 at ×1.5)")
    assert trial.where("3/319", "1/319") == ["eliminated", "0502"]


@pytest.mark.rule("light-division", "12.14", "12.15")
def test_one_battery_adds_its_combat_value_to_a_defence_for_nothing():
    trial = defended(DUEL | {"1/319": "0502", "2/319": "0503", "3/319": "0514", "1/11": "0502"})
    orders = ["support 1/319 2/319", "support 3/319", "support 1/11"]
    assert [trial.refused(US, order).rule for order in orders] == ["12.15", "12.14", "12.14"]
    assert "against 11 (1/325 8, 1/319 3)" in last_combat(trial.send(US, "support 1/319")).reckoning
    assert (trial["1/319"].fatigued, trial.state.cycle.actions) == (True, 8)


@pytest.mark.rule("light-division", "12.21")
@pytest.mark.parametrize(
    ("units", "reason"),
    [
        ({"HQ/82": "0501", "1/82AV": "0502"}, "not with its headquarters"),
        ({"HQ/82": "0507", "1/82AV": "0507"}, "next to an enemy"),
        ({"HQ/82": "2406", "1/82AV": "2406"}, "no path"),
        ({"HQ/82": "0101", "1/82AV": "0101", "102": "0202"}, "no path"),
        ({"HQ/82": "0501", "1/82AV": "0501 isolated"}, "isolated"),
    ],
)
def test_what_keeps_a_helicopter_from_an_attack(units, reason):
    fault = at(DUEL | units).refused(US, f"{ATTACK} support 1/82AV")
    assert (fault.rule, reason in fault.reason) == ("12.21", True)


@pytest.mark.rule("light-division", "12.21")
def test_a_helicopter_supports_even_a_hasty_attack_through_a_zone_that_a_friend_holds():
    units = DUEL | {"HQ/82": "0101 fatigued", "1/82AV": "0101", "102": "0203", "103": "0402", "A-1/75": "0302"}
    assert "1/82AV 12" in reckoning(units | {"B-1/75": "0401"}, f"{ATTACK} hasty support 1/82AV")


@pytest.mark.rule("light-division", "12.22", "12.27", "12.25")
def test_three_helicopters_are_committed_and_each_is_fired_on():
    units = DUEL | GUNSHIPS | dict.fromkeys(FOUR_SQUADRONS, "0501")
    trial = at(units, values=FOUR_SQUADRONS, result="AE")
    assert trial.refused(US, f"{ATTACK} support 1/82AV 1/101AV 2/229AV 1/224AV").rule == "12.22"
    trial.send(US, f"{ATTACK} support 1/82AV 1/101AV 2/229AV", dice=[6, 7, 9])
    assert [event.result for event in trial.events(AntiAircraftFire)] == ["no effect", "driven off", "shot down"]
    assert last_combat(trial).reckoning.startswith("20 (1/325 8, 1/82AV 12)")
    assert trial.where("1/82AV", "1/101AV", "2/229AV") == ["0501", "0501", "eliminated"]
    assert (trial.state.cycle.actions, trial["1/101AV"].fatigued) == (5, True)


@pytest.mark.rule("light-division", "12.23", "12.24", "10.12")
def test_helicopters_add_combat_and_anti_tank_values_to_a_defence_unfired_on():
    units = {"1/325": "0505", "1TK/A": "0506"} | GUNSHIPS | dict.fromkeys(FOUR_SQUADRONS, "0501")
    trial = at(units, values=FOUR_SQUADRONS, active=RED, result="DE").send(US, "standing support ask")
    trial.send(RED, "attack 0505 with 1TK/A")
    assert trial.refused(US, "support 1/82AV 1/101AV 2/229AV 1/224AV").rule == "12.24"
    trial.send(US, "support 1/82AV")
    assert last_combat(trial).reckoning.startswith("6 (1TK/A 6 at ×2) against 12 (1/325 8, 1/82AV 4)")
    assert (trial.events(AntiAircraftFire), trial["1/82AV"].fatigued, trial.where("1/82AV")) == ([], True, ["0501"])


@pytest.mark.rule("light-division", "12.26")
def test_helicopters_are_attacked_like_troops_except_over_sea_or_peak():
    units = {"1/325": "0505", "Mi24/5": "0506", "Mi24/84": "0504", "1/319": "0909"} | AIR | SHIPS
    trial = at(units, hexes=COAST | {"0504": "sea"}, scenario="soviet-invasion", result="DE")
    assert trial.refused(US, "attack 0504 with 1/325").rule == "12.26"
    rules = [trial.refused(US, f"{ATTACK} support {name}").rule for name in ("1/319", "VA-145", "DD-963")]
    assert rules == ["12.11", "12.31", "12.41"]
    assert "against 4 (Mi24/5 4)" in last_combat(trial.send(US, ATTACK)).reckoning
    assert trial.where("Mi24/5", "Mi24/84") == ["eliminated", "0504"]


@pytest.mark.rule("light-division", "12.3", "12.31", "12.33")
def test_two_ground_support_aircraft_join_a_concentrated_attack():
    trial = at(DUEL | AIR | {"VFA-25": "display superiority"}, result="AE")
    orders = ["support VFA-25", "prepared support VA-145", "support VA-145 VMA-331 522TFS"]
    assert {trial.refused(US, f"{ATTACK} {order}").rule for order in orders} == {"12.31"}
    trial.send(US, f"{ATTACK} support VA-145 VMA-331", dice=[0, 9])
    assert last_combat(trial).reckoning.startswith("14 (1/325 8, VA-145 6)")
    assert trial.where("VA-145", "VMA-331") == ["display", "eliminated"]


@pytest.mark.rule("light-division", "12.4", "12.41", "12.43")
def test_two_ships_support_south_of_their_range_lines():
    trial = at(DUEL | SHIPS, hexes=COAST, result="AE")
    orders = ["hasty support DD-963", "prepared support BB-63", "support DD-963 DDG-993 BB-63"]
    assert {trial.refused(US, f"{ATTACK} {order}").rule for order in orders} == {"12.41"}
    assert trial.send(US, f"{ATTACK} support DD-963 BB-63").where("DD-963", "BB-63") == ["display"] * 2
    inland = {"0506": "clear heavy-naval-range"}
    assert "north of the light" in at(DUEL | SHIPS, hexes=inland).refused(US, f"{ATTACK} support DD-963").reason
    assert "BB-63 12" in reckoning(DUEL | SHIPS, f"{ATTACK} support BB-63", hexes=inland)


@pytest.mark.rule("light-division", "12.42", "12.32", "10.14")
def test_two_ships_and_no_aircraft_support_a_defence():
    trial = defended(DUEL | SHIPS | AIR, hexes=COAST)
    assert [trial.refused(US, each).rule for each in ("support VA-145", "support DD-963 DDG-993 BB-63")] == [
        "12.32",
        "12.42",
    ]
    assert "16 (1/325 8, DD-963 2, BB-63 6)" in last_combat(trial.send(US, "support DD-963 BB-63")).reckoning
    assert trial["BB-63"].fatigued
    assert defended(DUEL | SHIPS).asked(US) is None


@pytest.mark.parametrize(
    ("policy", "defence"),
    [
        ("useful", "14 (1/325 8, BB-63 6)"),
        ("all", "16 ("),
        ("none", "8 ("),
        ("useful against 2-1 or more", "8 ("),
        ("useful keep BB-63", "10 ("),
    ],
)
def test_the_standing_order_decides_defensive_support(policy, defence):
    trial = at({"1/325": "0505", "1RVGD": "0506"} | SHIPS, hexes=COAST, active=RED, result="NE")
    trial.send(US, f"standing support {policy}").send(RED, "attack 0505 with 1RVGD")
    assert f"against {defence}" in last_combat(trial).reckoning
