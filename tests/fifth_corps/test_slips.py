"""Neither a default nor a slip costs a unit, unless the player insists."""

from itertools import product

import pytest

from games.fifth_corps.position import position, scenario
from games.fifth_corps.rules.air_power import Struck
from games.kit.questions import options_of

GAS = {"chemicals": {"b": [1]}}


def offered(game, side, actor):
    return options_of(game.asked(side), game.table.view(side), actor)


def interdicted(**markers):
    return lambda state: state.air.interdiction.update({name[1:]: points for name, points in markers.items()})


@pytest.mark.rule("fifth-corps", "17.22")
@pytest.mark.parametrize("line", ["enter 29/20G", "march 20G to 1114"])
def test_the_raids_first_move_does_not_shut_out_the_unassigned(line):
    game = scenario("rhein-main-raid").pact("assign 20G to 0948 1448")
    fault = game.refused("a", line)
    assert (fault.rule, "20/8GA would be lost" in fault.reason, "anyway" in fault.hint) == ("17.22", True, True)
    assert not any(str(option.order).startswith("enter") for option in offered(game, "a", "29/20G"))
    assert game.pact(f"{line} anyway")["29/20G"].hex


@pytest.mark.rule("fifth-corps", "17.22")
@pytest.mark.parametrize("line", ["move T to 0504", "attack 1011 with U", "lift A to 1508 by H", "deliver R to 1801"])
def test_no_kind_of_first_move_shuts_them_out(line):
    units = "T tank 0505", "U tank 1010", "M armor 1011", "A airmobile 1505", "H hind 1506", "S scout 1801"
    game = position(*units, "R rifle due", "E engineer due", hexes={"1801": "flat airfield"}, air="a", then=6)
    assert game.breaks(line) == "17.22"
    assert game.pact("forfeit E R", line).state.phase.movers


@pytest.mark.rule("fifth-corps", "9.52", "9.53")
def test_flip_all_spares_a_units_last_fp():
    game = position("G gun 0505 fp=4", "T tank 0705 fp=3", "S scout 0905 fp=3")
    assert "Left unflipped, with only 1 FP to spare: G and S." in game.preview("a", "flip all")
    game.pact("flip all")
    assert [game[name].fp for name in "GTS"] == [4, 4, 3]
    assert game.breaks("flip G") == "9.53"
    assert (game.pact("flip G anyway", "flip all anyway")["G"].fp, game["S"].fp) == (5, 4)


@pytest.mark.rule("fifth-corps", "12.0")
@pytest.mark.parametrize("how", ["least", "all"])
def test_standing_support_takes_no_unit_above_its_ceiling_on_any_die(how):
    helped = 0
    for strength, fp, die in product((2, 6, 14, 30), (0, 2), (1, 6)):
        units = f"T tank 0505 attack={strength}", "M infantry 0506", f"C cobra 0510 fp={fp}", "H howitzer 0509 fp=2"
        game = position(*units, sheet=GAS).nato(f"standing support {how}", "standing retreat never")
        game.pact("attack 0506 with T", dice=[die])
        assert max(game["C"].fp, game["H"].fp) <= 3
        helped += game["C"].fp > fp
    assert helped or how == "least"


@pytest.mark.rule("fifth-corps", "11.41")
def test_standing_support_gets_no_chemicals_from_a_gun_under_attack_or_left_out():
    def reckoning(*lines):
        game = position("T tank 0505", "M infantry 0506", "H howitzer 0506", "F howitzer 0509 defence=0", sheet=GAS)
        return game.nato(*lines).pact("attack 0506 with T", dice=[6]).reckoning

    assert "chemicals" in reckoning("standing support all")
    assert "chemicals" not in reckoning("standing support all from H")


@pytest.mark.rule("fifth-corps", "12.0")
def test_a_helicopter_is_thrown_away_in_defence_only_by_insisting():
    game = position("T tank 0505 attack=60", "M infantry 0506", "C cobra 0510 fp=4").nato("standing support ask")
    assert game.pact("attack 0506 with T").breaks("support C") == "12.0"
    assert [str(option.order) for option in offered(game, "b", None)] == ["hold"]
    assert game.nato("support C anyway", dice=[6])["C"].status == "destroyed"


@pytest.mark.rule("fifth-corps", "14.2")
def test_a_move_dies_under_interdiction_only_by_insisting():
    game = position("C cavalry 0505", phase=2, air="a", change=interdicted(h0507=3))
    assert game.breaks("move C to 0507") == "14.2"
    assert "0507" not in {option.hex for option in offered(game, "b", "C")}
    assert game.nato("march X to 0507")["C"].hex == "0506"
    assert game.nato("move C to 0507 anyway", "done")["C"].status == "destroyed"


@pytest.mark.rule("fifth-corps", "14.2", "8.83")
def test_the_default_retreat_keeps_out_of_interdiction():
    def attacked(*standing):
        units = "T tank 0505", "M infantry 0506 fp=2"
        game = position(*units, hexsides={"0506 0507": "road"}, air="a", change=interdicted(h0507=2))
        return game.nato(*standing).pact("attack 0506 with T", dice=[3])

    assert (attacked("standing retreat default")["M"].hex, attacked("standing retreat always")["M"].fp) == ("0506", 4)
    game = attacked("standing retreat ask")
    assert game.breaks("retreat to 0507") == "14.2"
    assert game.nato("retreat to 0507 anyway")["M"].status == "destroyed"


@pytest.mark.rule("fifth-corps", "14.2", "8.9A")
@pytest.mark.parametrize("clause", ["", "advance"])
def test_an_advance_into_interdiction_is_left_to_a_unit_that_can_bear_it(clause):
    units = "T tank 0505 fp=3", "S scout 0505", "M infantry 0506 fp=4"
    game = position(*units, air="b", change=interdicted(h0506=2)).nato(
        "standing support none", "standing retreat never"
    )
    game.pact(f"attack 0506 with T S {clause}", dice=[3])
    assert (game["T"].fp, game["S"].fp, game["S"].hex) == (3, 2, "0506")


@pytest.mark.rule("fifth-corps", "13.2")
def test_a_flight_dies_under_fire_only_by_insisting():
    game = position("A airmobile 0505", "H hind 0504 fp=4", "M armor 0509")
    assert game.breaks("lift A to 0508 by H") == "13.2"
    lifts = [option for option in offered(game, "a", "A") if option.label == "lift"]
    assert lifts
    assert all(option.order.is_legal(game.state, "a") for option in lifts)
    assert game.pact("lift A to 0508 by H anyway")["H"].status == "destroyed"


@pytest.mark.rule("fifth-corps", "11.34", "7.0")
def test_an_attack_that_costs_units_on_every_die_needs_insisting():
    game = position("T tank 0504", "G gun 0504 fp=4", "M infantry 0506", "U tank 1010", "V tank 1011")
    assert game.breaks("move T G to 0505", "attack 0506 with T support G") == "9.1"
    assert game.breaks("move U to 1011 overstack", "move T to 0505", "attack 0506 with T") == "7.0"


@pytest.mark.rule("fifth-corps", "7.0")
def test_an_overstack_loses_the_unit_worth_fewest_points():
    units = "C cobra 0505 worth=20", "M armor 0505 worth=8", "N armor 0504 worth=2"
    game = position(*units, phase=2).nato("move N to 0505 overstack", "done anyway")
    assert [name for name in "CMN" if not game[name].hex] == ["N"]


def test_the_opening_strike_states_its_chances_and_its_result():
    game = scenario("battle-for-fulda").nato("pass")
    assert "HOW/11, by the die: 1 FP, 2 FP, 3 FP, 4 FP, 5 FP, destroyed." in game.preview("a", "strike HOW/11")
    assert game.pact("strike D/1/11C").last(Struck).text() == "Aircraft struck D/1/11C (die 1-1): 0 FP."
