"""A tank regiment's prepared attack on the `infantry` type is 7-1; by the die it gives 1/4 0/3 0/2 0/2 1/2 0/1."""

from itertools import pairwise

import pytest

from games.fifth_corps.position import GAME, position
from games.fifth_corps.rules.combat.battle import Fought


def reckoning(*units, order="attack 0506 with T", side="a", **more):
    game = position(*units, phase=1 if side == "a" else 2, then=6, **more)
    return game.send(side, order).reckoning


@pytest.mark.rule("fifth-corps", "8.0", "8.5", "8.54")
def test_odds_round_for_the_defender_and_the_result_applies_at_once():
    game = position("T tank 0505", "M infantry 0506 defence=5").pact("attack 0506 with T", dice=[3])
    assert game.reckoning == "14 to 5 is 2-1 in flat: column 5"
    assert (game["T"].fp, game["M"].fp) == (1, 1)
    assert reckoning("T scout 0505", "M armor 0506 defence=10").startswith("4 to 10 is 1-3")


@pytest.mark.rule("fifth-corps", "8.1")
def test_only_an_adjacent_enemy_can_be_attacked():
    game = position("T tank 0504", "M infantry 0506")
    assert game.breaks("attack 0506 with T") == game.breaks("attack 0505 with T") == "8.1"
    assert game.pact("move T to 0505", "attack 0506 with T", dice=[6])["M"].fp == 1


@pytest.mark.rule("fifth-corps", "8.11", "8.6")
@pytest.mark.parametrize(("kind", "points", "result"), [("prepared", 6, 4), ("hasty", 3, 3), ("march", 2, 2)])
def test_each_kind_of_attack_has_its_cost_and_its_die(kind, points, result):
    game = position("T tank 0505", "M infantry 0506").pact(f"attack 0506 with T {kind}", dice=[1])
    assert (game.spent, game.events(Fought)[0].defender) == (points, result)


def test_an_attack_of_no_stated_kind_is_the_best_that_the_unit_can_afford():
    game = position("T tank 0515", "M infantry 0506").pact("move T to 0507")
    assert game.breaks("attack 0506 with T prepared") == "8.11"
    order, *_, cost = game.preview("a", "attack 0506 with T").splitlines()
    assert (order, cost) == ("attack 0506 with T hasty", "A hasty attack costs 3 Operation Points, leaving 1.")


@pytest.mark.rule("fifth-corps", "8.13", "8.14", "5.13")
def test_a_defender_can_be_attacked_again_and_again_for_one_fp():
    game = position("T tank 0505", "U tank 0405", "M infantry 0506")
    game.pact("attack 0506 with T", "attack 0506 with T", "attack 0506 with U", "done", dice=[6, 6, 6])
    assert (game["M"].fp, game["T"].fp, game["T"].flipped) == (3, 1, True)


@pytest.mark.rule("fifth-corps", "8.21")
def test_support_cannot_attack_alone():
    assert (
        position("G gun 0505", "H hind 0505", "M infantry 0506", air="a").breaks("attack 0506 with G H air 4") == "8.21"
    )


@pytest.mark.rule("fifth-corps", "8.22")
def test_the_least_odds_are_judged_before_shifts():
    def game(defence):
        units = "S scout 0505", "G gun 0510", f"M armor 0506 defence={defence}", "H howitzer 0509"
        return position(*units, hexes={"0506": "broken"}, sheet={"chemicals": {"a": [3]}})

    assert game(13).breaks("attack 0506 with S chemicals") == "8.22"
    allowed = game(12).nato("standing support ask").pact("attack 0506 with S").nato("support H", dice=[1])
    assert allowed.reckoning == "4 to 15 is 1-4 in broken or flat woods: column 1"


@pytest.mark.rule("fifth-corps", "8.31", "8.32", "8.51", "8.52")
def test_whole_stacks_fight_and_each_unit_takes_the_whole_result():
    game = position("T tank 0505", "S scout 0505", "G gun 0505", "M infantry 0506", "N infantry 0506")
    assert game.breaks("attack 0506 with T") == "8.32"
    game.pact("attack 0506 with T S", dice=[2])
    assert game.reckoning.startswith("18 to 4")
    assert [game[name].fp for name in "TSGMN"] == [1, 1, 0, 2, 2]


@pytest.mark.rule("fifth-corps", "8.33")
def test_the_conditions_for_a_multi_hex_attack():
    units = "T tank 0505", "U tank 0507", "V tank 0406 division=Y", "E engineer 0606", "W tank 0604", "M infantry 0506"
    game = position(*units)
    assert game.breaks("attack 0506 with T U hasty") == game.breaks("attack 0506 with T V") == "8.33"
    assert game.breaks("move W to 0605", "attack 0506 with W T") == "8.33"
    assert game.pact("attack 0506 with T U E", dice=[6]).spent == 6
    assert position("T tank 0505 fp=1 flipped", *units[1:], phase=3).breaks("attack 0506 with T U") == "9.5"
    allies = position("A armor 0505", "B armor 0507 nation=German", "T tank 0506", phase=2)
    assert allies.breaks("attack 0506 with A B") == "8.33"


@pytest.mark.rule("fifth-corps", "8.34", "11.26", "12.14")
def test_each_further_hex_of_troops_shifts_a_column():
    units = "T tank 0505", "U tank 0405", "V tank 0605", "G gun 0510", "H hind 0511", "M armor 0506 defence=17"
    order = "attack 0506 with T U V support G H"
    assert reckoning(*units, order=order) == "51 to 17 is 3-1 in flat; from 3 hexes +2: column 8"


@pytest.mark.rule("fifth-corps", "8.35", "5.14")
def test_one_stack_of_the_attackers_choice_goes_on():
    game = position("T tank 0505", "U tank 0405", "M armor 0506 defence=14").pact("attack 0506 with T U", dice=[3])
    game.pact("attack 0506 with U", dice=[1])
    assert (game.spent, game["T"].fp, game["T"].flipped) == (12, 1, True)
    assert game.breaks("attack 0506 with T") == "5.11"


@pytest.mark.rule("fifth-corps", "8.41", "8.42")
def test_shifts_are_netted_and_stop_at_the_edge_of_the_table():
    gas = {"sheet": {"chemicals": {"a": [3]}}, "air": "a", "order": "attack 0506 with T chemicals"}
    town = {"0506": "flat town"}
    assert reckoning("T tank 0505", "M infantry 0506", hexes=town, **gas).endswith("chemicals +3; town -1: column 12")
    assert reckoning("T tank 0505", "M infantry 0506 defence=1", **gas).endswith("column 15")
    river = {"0505 0506": "river"}
    assert reckoning("T scout 0505", "M armor 0506", hexsides=river).endswith("river -4: column 1")


@pytest.mark.rule("fifth-corps", "8.43", "8.6")
@pytest.mark.parametrize(
    ("terrain", "column"),
    [
        ("flat city", 2),
        ("rough woods", 3),
        ("rough", 4),
        ("marsh", 4),
        ("broken woods", 4),
        ("broken", 5),
        ("flat woods", 5),
        ("flat", 6),
        ("flat town", 5),
    ],
)
def test_the_column_of_three_to_one_in_each_terrain(terrain, column):
    assert reckoning("T tank 0505", "M infantry 0506 defence=4", hexes={"0506": terrain}).endswith(f"column {column}")


@pytest.mark.rule("fifth-corps", "8.43", "8.6")
def test_rivers_and_engineers():
    river = {"hexsides": {"0505 0506": "river bridge"}}
    assert "river -4" in reckoning("T tank 0505", "M infantry 0506", **river)
    assert "river -2" in reckoning(
        "T tank 0505", "U tank 0405", "M infantry 0506", order="attack 0506 with T U", **river
    )
    sappers = "T tank 0505", "E engineer 0505", "M infantry 0506 defence=5"
    assert "river -1" in reckoning(*sappers, order="attack 0506 with T E", **river)
    assert reckoning(*sappers, order="attack 0506 with T E", hexes={"0506": "flat city"}).endswith("column 4")


@pytest.mark.rule("fifth-corps", "8.6")
def test_the_table_drifts_towards_the_attacker_with_odds_and_against_him_with_the_die():
    results = GAME.components().results
    rows = [*(results["prepared", die] for die in range(1, 7)), results["hasty", 6], results["march", 6]]
    assert all(low <= high for row in rows for low, high in pairwise(row.defender))
    assert all(a >= b for one, worse in pairwise(rows) for a, b in zip(one.defender, worse.defender, strict=True))
    assert (results["hasty", 6].attacker[0], results["hasty", 6].defender[0]) == (2, 0)


@pytest.mark.rule("fifth-corps", "8.44")
def test_nato_doubles_against_a_surrounded_defender():
    units = "T armor 0505", "H howitzer 0505", "B armor 0507", "C cobra 0510", "F howitzer 0509", "R tank 0506"
    attack = {"side": "b", "order": "attack 0506 with T support H C F"}
    assert reckoning(*units, **attack) == "29 to 10 (NATO doubled by surprise) is 2-1 in flat; surrounded +1: column 6"
    assert (
        reckoning(*units, hexes={"0506": "flat city"}, **attack)
        == "29 to 10 (NATO doubled by surprise) is 2-1 in city: column 1"
    )
    assert reckoning(*units[:2], *units[3:], **attack).startswith("16 to 10")
    assert (
        reckoning("T tank 0505", "U tank 0507", "M infantry 0506") == "14 to 2 is 7-1 in flat; surrounded +1: column 11"
    )


@pytest.mark.rule("fifth-corps", "8.53", "9.23", "11.15", "11.25")
def test_direct_fire_and_helicopters_share_the_result_and_indirect_fire_does_not():
    game = position("T tank 0505", "D gun 0505", "I gun 0510", "H hind 0511", "M armor 0506 defence=33")
    game.pact("attack 0506 with T support D I H", dice=[6])
    assert [game[name].fp for name in "TDIH"] == [1, 2, 1, 2]


@pytest.mark.rule("fifth-corps", "8.55")
def test_only_the_defender_can_retreat():
    game = position("S scout 0505", "M armor 0506 defence=12").pact(
        "standing retreat always", "attack 0506 with S", dice=[6]
    )
    assert (game["S"].hex, game["S"].fp) == ("0505", 2)


@pytest.mark.rule("fifth-corps", "8.56", "9.1")
@pytest.mark.parametrize(("kind", "most"), [("cavalry", 3), ("infantry", 4), ("howitzer", 5), ("cobra", 5)])
def test_a_unit_dies_above_its_maximum(kind, most):
    for level, status in ((most - 1, "map"), (most, "destroyed")):
        game = position("T tank 0505 attack=2", f"M {kind} 0506 fp={level}").pact("attack 0506 with T", dice=[2])
        assert game["M"].status == status


@pytest.mark.rule("fifth-corps", "8.12", "8.7", "8.73", "3.41")
def test_mobile_combat_uses_mobile_strengths_and_takes_one_off_the_result():
    game = position("R rifle 0505", "M infantry 0506 defence=8").nato("standing retreat never")
    game.pact("attack 0506 with R hasty mobile", dice=[6])
    assert (game.reckoning, game["M"].fp) == ("10 to 1 (mobile strengths) is 10-1 in flat: column 13", 1)
    for terrain in ("rough", "flat woods", "broken town", "flat city", "marsh"):
        assert (
            position("T tank 0505", "M armor 0506", hexes={"0506": terrain}).breaks("attack 0506 with T mobile")
            == "8.7"
        )


@pytest.mark.rule("fifth-corps", "8.71", "11.11")
def test_support_counts_one_in_mobile_combat_and_pact_direct_fire_two():
    units = "T tank 0505", "D gun 0505", "I gun 0510", "H hind 0511", "M armor 0506", "F howitzer 0506"
    assert reckoning(*units, order="attack 0506 with T mobile support D I H").startswith("18 to 7")


@pytest.mark.rule("fifth-corps", "8.72", "14.3", "11.44")
def test_fog_or_smoke_helps_a_mobile_attack_once():
    units, fog = ("T tank 0505", "G gun 0510", "M armor 0506"), lambda state: setattr(state.air, "fog", True)
    assert reckoning(*units, order="attack 0506 with T mobile smoke").endswith("smoke +1: column 6")
    assert reckoning(*units, order="attack 0506 with T mobile smoke", change=fog).endswith("flat; fog +1: column 6")
    assert reckoning(*units, change=fog).endswith("flat: column 5")
    assert position(*units).breaks("attack 0506 with T smoke") == "11.44"


def test_only_at_calls_a_poor_attack_off_and_costs_nothing():
    game = position("T tank 0505", "M armor 0506").pact("attack 0506 with T only at 3-1 or better")
    assert (game.rolls, game.state.phase.acted) == ([], False)
    assert "the odds were 2-1, and you wanted 3-1 or better" in game.report("a")
    assert "not made" not in game.report("b")
    assert game.pact("attack 0506 with T only at 2-1 or better", dice=[2])["M"].fp == 1


def test_attack_until_repeats_while_it_can():
    game = position("T tank 0505", "C cavalry 0506 fp=2").pact(
        "attack 0506 with T hasty until 0506 vacant", dice=[5, 5]
    )
    assert (game["C"].status, game.spent) == ("destroyed", 6)
    poor = position("T tank 0505", "M armor 0506").pact("attack 0506 with T only at 3-1 or better until 0506 vacant")
    assert poor.report("a").count("was not made") == 1


def test_a_preview_gives_the_odds_and_each_results_chance_and_rolls_nothing():
    game = position("T tank 0505 fp=4", "M infantry 0506", "H howitzer 0510")
    assert game.preview("a", "attack 0506 with T").splitlines()[1:] == [
        "Chance to hurt the enemy: 100% (17% for 1, 50% for 2, 17% for 3, 17% for 4 Friction Points). "
        "It takes 5 to destroy M.",
        "Risk to you: 33% (1 Friction Point).",
        "With the FP for acting, a bad roll could destroy T.",
        "Strength 14 to 2 is 7-1 in flat: column 10 of the combat table, where higher is better for you.",
        "A prepared attack costs 6 Operation Points, leaving 6.",
        "The defender could still call on H.",
    ]
    assert game.rolls == []


def test_an_advance_that_was_ordered_and_does_not_happen_is_explained():
    most = position("M infantry 0506", "T tank 0505")["M"].maximum
    game = position("T tank 0505", f"M infantry 0506 fp={most}").pact("attack 0506 with T advance", dice=[6])
    assert game["T"].hex == "0505"
    assert "no advance into 0506: destroying the defenders used up the whole result" in game.report("a")
