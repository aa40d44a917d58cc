import pytest

from games.light_division.rules.combat import Attacked
from games.light_division.state import RED, US, Allocation
from tests.light_division.field import at, last_combat, reckoning

DUEL = {"1/325": "0505", "101": "0506"}
ATTACK = "attack 0506 with 1/325"
ARMOUR = {"1TK/A": "0505", "1MEC/A": "0505", "1/7": "0506"}
AS_IN_THE_EXAMPLE = {"1MEC/A": {"combat": 10}}
RIVER = {"0505 0506": "river"}


def entrenched(units, result, **settings):
    return at(units, result=result, **settings).send(RED, "standing posture entrenched")


def mobile(units, result, **settings):
    return at(units, result=result, **settings).send(RED, "standing posture mobile anyway")


@pytest.mark.rule("light-division", "8.0", "8.1")
def test_an_attack_is_voluntary_and_made_from_next_door():
    trial = at(DUEL | {"2/325": "0507"}, result="NE").send(US, "rest 2/325")
    assert trial.events(Attacked) == []
    assert [trial.refused(US, order).rule for order in ("attack 0504 with 1/325", f"{ATTACK} from 0503")] == ["8.0"] * 2
    assert last_combat(trial.send(US, ATTACK)).reckoning == "8 (1/325 8) against 2 (101 2): 4-1 column, clear."


@pytest.mark.rule("light-division", "8.11", "8.15")
@pytest.mark.parametrize(
    ("ground", "expected"),
    [
        ({}, "35 (1TK/A 15 at ×5, 1MEC/A 20 at ×2)"),
        ({"hexes": {"0506": "clear village"}, "hexsides": RIVER}, "13 (1TK/A 3 at ×1, 1MEC/A 10 at ×1)"),
        ({"hexes": {"0506": "clear village"}}, "22 (1TK/A 12 at ×4, 1MEC/A 10 at ×1)"),
        ({"hexsides": RIVER}, "16 (1TK/A 6 at ×2, 1MEC/A 10 at ×1)"),
    ],
)
def test_the_example_of_variable_combat_values(ground, expected):
    text = reckoning(ARMOUR, "attack 0506 with 1TK/A 1MEC/A anyway", RED, values=AS_IN_THE_EXAMPLE, **ground)
    assert text.startswith(expected)


@pytest.mark.rule("light-division", "8.11", "8.4")
def test_several_hexes_add_their_anti_tank_and_take_the_best_terrain():
    text = reckoning(
        {"1TK/A": "0505", "1/7": "0506", "2/7": "0504"}, "attack 0506 with 1TK/A", RED, hexes={"0504": "rough"}
    )
    assert text == "6 (1TK/A 6 at ×2) against 16 (1/7 8, 2/7 8): 1-1 column, rough."


@pytest.mark.rule("light-division", "8.12")
def test_defenders_fatigued_units_and_attacks_on_helicopters_never_multiply():
    assert "against 3 (1TK/A 3)" in reckoning({"A-1/75": "0505", "1TK/A": "0506"}, "attack 0506 with A-1/75")
    joined = {"101": "0505", "1TK/A": "0507 fatigued", "2MEC/A": "0605", "1/7": "0506"}
    assert "1TK/A 3, 2MEC/A 10 at ×2" in reckoning(joined, "attack 0506 with 101 joined by 1TK/A 2MEC/A", RED)
    assert reckoning({"1TK/A": "0505", "1/82AV": "0506"}, "attack 0506 with 1TK/A", RED).startswith("3 (1TK/A 3)")


@pytest.mark.rule("light-division", "8.2")
def test_one_battalion_or_three_companies_fight_from_a_hex():
    stack = dict.fromkeys(["1/325", "A-1/75", "B-1/75", "C-1/75", "A-2/75", "A-3/73"], "0505") | {"1RVGD": "0506"}
    order = "attack 0506 with 1/325 A-1/75 B-1/75 C-1/75 A-2/75 A-3/73"
    assert reckoning(stack, order).startswith("14 (A-1/75 3, B-1/75 3, C-1/75 3, A-3/73 5 at ×5) against 8 (1RVGD 8)")
    assert reckoning(stack, f"{order} using 1/325").startswith("13 (1/325 8, A-3/73 5")
    assert at(stack).refused(US, f"{order} using 1/325 A-1/75").rule == "8.2"


@pytest.mark.rule("light-division", "8.2", "10.11")
def test_the_defender_chooses_its_battalion_and_the_exempt_fight_too():
    units = dict.fromkeys(["1/325", "1/115", "A-3/73", "HQ/82", "1/82AV"], "0506") | {"1RVGD": "0505"}
    trial = at(units, active=RED, result="NE").send(US, "standing defenders ask").send(RED, "attack 0506 with 1RVGD")
    assert trial.refused(US, "defend with 1/325 1/115").rule == "8.2"
    assert "12 (1/115 6, A-3/73 1, HQ/82 1, 1/82AV 4)" in last_combat(trial.send(US, "defend with 1/115")).reckoning
    assert (trial["1/115"].fatigued, trial["1/325"].fatigued) == (True, False)


@pytest.mark.rule("light-division", "8.31", "8.32")
def test_the_example_of_who_attacks_and_who_defends():
    friends = {"1/325": "0505", "2/325": "0507 fatigued", "4/325": "0705", "1/504": "0909"}
    trial = at(friends | {"101": "0506", "102": "0605", "103": "0508"}, result="NE")
    assert trial.refused(US, f"{ATTACK} joined by 1/504").rule == "8.31"
    trial.send(US, f"{ATTACK} hasty joined by 2/325")
    assert last_combat(trial).reckoning.startswith("16 (1/325 8, 2/325 8) against 4 (101 2, 102 2)")
    assert (trial.state.cycle.actions, trial["4/325"].fatigued) == (8, False)


@pytest.mark.rule("light-division", "8.4")
def test_the_defender_sees_the_support_before_choosing_and_chooses_before_the_die():
    units = DUEL | {"VA-145": "display ground-support", "1ART/A": "0510"}
    trial = at(units).send(RED, "standing all ask").send(US, f"{ATTACK} support VA-145", dice=[0])
    assert "8 from 1/325 and 6 from VA-145, against 2" in trial.asked(RED).prompt(trial.table.view(RED))
    trial.send(RED, "support 1ART/A")
    assert "against 2 from 101 and 3 from 1ART/A" in trial.asked(RED).prompt(trial.table.view(RED))
    assert len(trial.rolls) == 1
    assert last_combat(trial.send(RED, "posture entrenched", dice=[3])).result == "NE"


@pytest.mark.rule("light-division", "8.51")
def test_the_river_and_the_advantages_add_up_on_the_die():
    teams = {"teams": {US: 1}, "allocations": {US: Allocation(0, 1, 1)}, "advantage_rolled": [US]}
    combat = last_combat(at(DUEL, hexsides={"0505 0506": "river road"}, **teams).send(US, ATTACK, dice=[4]))
    assert (combat.modifiers, combat.result) == (["-3 for the river", "+1 for the attacker's advantage"], "NE")
    assert last_combat(at(DUEL).send(US, ATTACK, dice=[4])).result == "D1"


@pytest.mark.rule("light-division", "8.52")
@pytest.mark.parametrize(("attack", "defence", "odds"), [(99, 1, "8-1"), (1, 50, "1-3"), (11, 4, "2-1"), (5, 0, "8-1")])
def test_odds_round_down_and_stop_at_the_end_columns(attack, defence, odds):
    values = {"1/325": {"combat": attack}, "101": {"combat": defence}}
    assert reckoning(DUEL, ATTACK, values=values).endswith(f": {odds} column, clear.")


@pytest.mark.rule("light-division", "8.53", "8.61")
@pytest.mark.parametrize(
    ("die", "result", "left"),
    [(0, "A1", ["eliminated", "0506"]), (4, "NE", ["0505", "0506"]), (9, "D2", ["0505", "eliminated"])],
)
def test_the_table_hurts_one_side_or_neither(die, result, left):
    trial = at(DUEL, values={"101": {"combat": 4}}).send(US, ATTACK, dice=[die])
    assert (last_combat(trial).result, trial.where("1/325", "101")) == (result, left)


@pytest.mark.rule("light-division", "8.62", "12.16")
def test_total_elimination_takes_whole_stacks_but_no_supporter():
    units = DUEL | {"2/325": "0505", "102": "0506", "1/319": "0502", "1ART/A": "0510"}
    order, names = "attack 0506 with 1/325 2/325 support 1/319", ("1/325", "2/325", "101", "102", "1/319", "1ART/A")
    assert at(units, result="AE").send(US, order).where(*names) == ["eliminated"] * 2 + ["0506"] * 2 + ["0502", "0510"]
    assert at(units, result="DE").send(US, order).where(*names) == ["0505"] * 2 + ["eliminated"] * 2 + ["0502", "0510"]


@pytest.mark.rule("light-division", "8.63")
def test_a_mobile_defence_retreats_first_and_an_entrenched_one_never():
    units = DUEL | {"102": "0506"}
    assert set(mobile(units, "D1").send(US, ATTACK).where("101", "102")).isdisjoint(["0506", "eliminated"])
    lost, fled = mobile(units, "D2").send(US, ATTACK).where("101", "102")
    assert (lost, fled in ("0506", "eliminated")) == ("eliminated", False)
    assert entrenched(units, "D2").send(US, ATTACK).where("101", "102") == ["eliminated", "0506"]
    assert mobile(units, "A1").send(US, ATTACK).where("1/325") == ["eliminated"]


@pytest.mark.rule("light-division", "8.64")
def test_a_retreat_is_three_hexes_as_far_from_the_enemy_as_can_be():
    trial = mobile(DUEL | {"102": "0506"}, "D1").send(RED, "standing retreat ask").send(US, ATTACK)
    assert {trial.refused(RED, f"retreat 101 to {hex}").rule for hex in ("0508", "0805")} == {"8.64"}
    trial.send(RED, "retreat 101 to 0509").send(RED, "retreat 102 to 0608")
    assert (trial.where("101", "102"), trial["102"].fatigued) == (["0509", "0608"], True)


def corridor(middle="clear"):
    """Sea all round, but for the column behind 0506."""
    hexes = {f"{column:02}{row:02}": "sea" for column in (4, 6) for row in range(4, 11)}
    return hexes | {"0508": middle}


@pytest.mark.rule("light-division", "8.64")
@pytest.mark.parametrize(
    ("defender", "others", "settings", "end"),
    [
        ("101", {}, {"hexes": corridor()}, "0509"),
        ("101", {}, {"hexes": corridor("peak")}, "eliminated"),
        ("101", {"2/325": "0510"}, {"hexes": corridor()}, "eliminated"),
        ("101", {"2/325": "0510", "102": "0509"}, {"hexes": corridor()}, "0509"),
        ("101", {"1RVGD": "0509"}, {"hexes": corridor()}, "eliminated"),
        ("1TK/A", {}, {"hexes": corridor("rough")}, "eliminated"),
        ("1TK/A", {}, {"hexes": corridor(), "hexsides": {"0507 0508": "river"}}, "eliminated"),
        ("1TK/A", {}, {"hexes": corridor("rough"), "hexsides": {"0507 0508": "river trail"}}, "0509"),
    ],
)
def test_a_unit_with_no_legal_retreat_is_eliminated(defender, others, settings, end):
    trial = mobile({"1/325": "0505", defender: "0506"} | others, "D1", **settings)
    assert trial.send(US, ATTACK).where(defender) == [end]


@pytest.mark.rule("light-division", "8.65")
def test_the_largest_contributor_is_lost_first():
    units = DUEL | {"2/325": "0507", "A-1/75": "0605"}
    trial = at(units, result="A2").send(US, "standing losses ask", f"{ATTACK} joined by 2/325 A-1/75")
    assert trial.refused(US, "lose A-1/75").rule == "8.65"
    assert trial.send(US, "lose 2/325").where("1/325", "2/325", "A-1/75") == ["eliminated", "eliminated", "0605"]
    assert entrenched(DUEL, "D1", forts={"0506": 2}).send(US, ATTACK).where("101") == ["eliminated"]


@pytest.mark.rule("light-division", "8.66")
@pytest.mark.parametrize(("result", "if_mobile", "if_entrenched"), [("NE*", 0, 1), ("A1*", 1, 2), ("A2*", 2, 3)])
def test_starred_results_are_worse_against_an_entrenched_defence(result, if_mobile, if_entrenched):
    units, order = DUEL | {"2/325": "0507", "4/325": "0605"}, f"{ATTACK} joined by 2/325 4/325"
    losses = [how(units, result).send(US, order).where(*units).count("eliminated") for how in (mobile, entrenched)]
    assert losses == [if_mobile, if_entrenched]


@pytest.mark.rule("light-division", "8.67")
def test_only_activated_attackers_advance_and_motorized_ones_not_into_rough():
    units = DUEL | {"2/7M": "0505", "2/325": "0507", "102": "0606"}
    trial = at(units, result="DE", hexes={"0506": "rough"}).send(US, "standing advance ask")
    trial.send(US, "attack 0506 with 1/325 2/7M joined by 2/325")
    assert {trial.refused(US, f"advance {name} to 0506").rule for name in ("2/7M", "2/325")} == {"8.67"}
    assert trial.send(US, "advance 1/325 to 0506").where("1/325", "2/7M") == ["0506", "0505"]


@pytest.mark.rule("light-division", "8.67")
def test_there_is_no_advance_until_every_attacked_hex_is_empty():
    trial = entrenched(DUEL | {"901": "0504"}, "D1").send(US, "attack 0504 with 1/325 advance")
    assert trial.where("901", "1/325") == ["eliminated", "0505"]


@pytest.mark.rule("light-division", "9.2")
def test_a_fortification_adds_to_the_defence_after_supply_and_never_to_an_attack():
    units = {"1TK/A": "0505", "1/325": "0506 isolated"}
    texts = [reckoning(units, "attack 0506 with 1TK/A", RED, forts={"0505": 2, "0506": level}) for level in (1, 2)]
    assert texts[0].startswith("12 (1TK/A 12 at ×4) against 5 (1/325 4 isolated, Improved Position 1)")
    assert texts[1].startswith("9 (1TK/A 9 at ×3) against 7 (1/325 4 isolated, Strongpoint 3)")


def test_standing_orders_steer_the_defence():
    units = DUEL | {"901": "0506"}
    trial = at(units, result="D1", forts={"0506": 1})
    trial.send(RED, "standing defenders strongest first 901", "standing posture entrenched yield at 4-1")
    trial.send(RED, "standing retreat to-supply toward 0907").send(US, "standing advance always", ATTACK)
    assert "901 1" in last_combat(trial).reckoning
    assert trial.where("101", "1/325") == ["0807", "0506"]


@pytest.mark.rule("light-division", "8.2")
def test_a_task_force_leads_with_the_unit_that_attacks_hardest():
    starved = {"1/325": "0505 isolated", "A-1/75": "0505", "101": "0506"}
    assert reckoning(starved, "attack 0506 with 1/325 A-1/75").startswith("3 (A-1/75 3)")
    mixed, values = {"1INF/A": "0505", "1MEC/A": "0505", "1/7": "0506"}, {"1INF/A": {"combat": 6}}
    assert reckoning(mixed, "attack 0506 with 1INF/A 1MEC/A", RED, values=values).startswith("10 (1MEC/A 10")


@pytest.mark.rule("light-division", "8.64")
def test_a_unit_that_holds_the_only_way_out_retreats_last():
    shore = dict.fromkeys(["0404", "0504", "0604", "0605"], "sea")
    trial = mobile({"101": "0506", "102": "0505", "1/325": "0405"}, "D1", hexes=shore).send(US, ATTACK)
    assert trial.events(Attacked)[0].hexes == ["0506", "0505"]
    assert [trial[name].box for name in ("101", "102")] == ["map", "map"]


@pytest.mark.parametrize(("start", "path"), [("0504", "0504 0505"), ("0505", "0505")])
def test_an_approach_may_begin_with_the_attackers_own_hex_as_a_move_may(start, path):
    trial = at({"1/325": start, "101": "0506"}, result="NE").send(US, f"{ATTACK} via {path}")
    assert trial.events(Attacked)[0].origins == ["0505"]


@pytest.mark.rule("light-division", "12.26", "7.43")
def test_the_map_offers_an_attack_on_helicopters_alone():
    trial = at({"1/325": "0505", "Mi24/5": "0507"}, scenario="soviet-invasion")
    options = trial.asked(US).options(trial.table.view(US), "1/325")
    assert {option.hex for option in options if str(option.order).startswith("attack")} == {"0507"}


def test_a_result_claims_no_more_losses_than_there_were_units():
    report = entrenched(DUEL, "D2").send(US, ATTACK).report(US)
    assert "Entrenched defence. Die" in report
    assert "D2, the defenders lose the only unit that fought." in report


def test_a_report_says_why_a_mobile_posture_was_not_taken():
    trial = at(DUEL | {"2/325": "0507"}, result="NE").send(RED, "standing posture mobile").send(US, ATTACK)
    assert "Entrenched defence, with no retreat open." in trial.report(RED)
