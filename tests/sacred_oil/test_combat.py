import pytest

from games.sacred_oil.position import GAME, Position
from games.sacred_oil.rules.land.combat import Fought
from games.sacred_oil.rules.land.results import Retreating
from games.sacred_oil.tables import ODDS
from tests.sacred_oil.counters import (
    BATTALION,
    BRIGADE,
    HEAVY,
    REGIMENT,
    RIFLES,
    TANKS,
    at,
    duel,
    end_turn,
    losses,
    odds,
    spent,
)

WIN = 16
"""A D at good odds, and too low to make veterans."""
WALL = "US armor brigade 8C32"


def die_for(result, column, net):
    return next(die for die in range(1, 21) if GAME.components().tables.read(f"combat-{column}", net, die) == result)


def holding(position, **start):
    return position.start(**start).send("b", "standing retreat never")


def test_the_combat_table_never_favours_worse_odds_or_modifiers():
    tables = GAME.components().tables
    grid = [[tables.chances(f"combat-{column}", net).get("D", 0) for net in range(-10, 13)] for column in ODDS]
    assert all(row == sorted(row, reverse=True) for row in grid)
    assert all(list(column) == sorted(column) for column in zip(*grid, strict=True))


@pytest.mark.rule("sacred-oil", "9.1", "9.3", "9.9", "3.2")
def test_a_standard_assault_rounds_the_odds_down_and_nets_the_modifiers():
    trial = duel(hexes={"0506": "rough-1"}).start(dice=[5]).send("a", "attack 0506 with TD")
    assert (odds(trial).column, odds(trial).net, spent(trial, "TD")) == ("5-1", (5 + 2) - 4, 4)


@pytest.mark.rule("sacred-oil", "9.1")
@pytest.mark.parametrize(
    ("attacker", "defender", "column", "net"),
    [(TANKS, "US infantry brigade 1D1", "7-1", 1 - 9), (REGIMENT, HEAVY, "1-2", 1 + 2)],
)
def test_odds_beyond_the_table_become_modifiers(attacker, defender, column, net):
    trial = duel(attacker, defender).start(then=9).send("a", "attack 0506 with TD")
    assert (odds(trial).column, odds(trial).net) == (column, net)


@pytest.mark.rule("sacred-oil", "9")
def test_support_with_no_strength_is_overrun_without_a_die():
    trial = duel(defender="US electronic-warfare battalion").start().send("a", "attack 0506 with TD")
    assert ("Bde" in trial.state.units, at(trial, "TD"), trial.rolls) == (False, "0505", [])


@pytest.mark.rule("sacred-oil", "9", "34")
def test_special_forces_alone_slip_away_as_the_assault_is_declared():
    trial = duel(defender="US special-forces battalion 3D3").start().send("a", "attack 0506 with TD")
    assert (at(trial, "TD"), trial.state.units["Bde"].no_zone, trial.rolls) == ("0506", True, [])


@pytest.mark.rule("sacred-oil", "9.2")
def test_a_battalion_defends_with_one_against_a_division_whose_guns_count_half_as_much_again():
    position = duel("SU mechanized regiment 3D3", BATTALION).unit("Arty", "SU artillery brigade 3-2", "0504")
    trial = position.start(then=2).send("a", "attack 0506 with TD support Arty")
    assert (odds(trial).attack, odds(trial).defence) == (3 + 4, 1)


@pytest.mark.rule("sacred-oil", "9.2", "9.14")
def test_battalions_use_their_printed_values_against_each_other_and_make_no_breakthrough():
    trial = duel("SU airborne battalion 20D2", BATTALION).start(dice=[WIN]).send("a", "attack 0506 with TD")
    assert (odds(trial).attack, odds(trial).defence, at(trial, "TD")) == (20, 5, "0506")
    assert not trial.state.breakthroughs


@pytest.mark.rule("sacred-oil", "9.4")
def test_a_column_assault_is_half_strength_for_two_points():
    trial = duel(RIFLES).start(dice=[10]).send("a", "attack 0506 with TD column")
    assert (odds(trial).attack, spent(trial, "TD")) == (6, 2)


@pytest.mark.rule("sacred-oil", "9.5", "9.5.2", "10")
@pytest.mark.parametrize(("result", "steps"), [("C", 1), ("A1", 2), ("A2", 3)])
def test_a_single_echelon_hits_half_as_hard_again_and_costs_a_step_more(result, steps):
    trial = duel(defender=WALL).start(dice=[die_for(result, "1-2", 1)]).send("a", "attack 0506 with TD single-echelon")
    assert odds(trial).attack == 24
    assert f"a step for a single-echelon assault: {steps} in all" in trial.report("a")
    if steps < 3:
        assert (losses(trial, "TD"), spent(trial, "TD")) == (steps, 6)
    else:
        assert sorted(trial.state.units) == ["B/TD", "Bde"]


@pytest.mark.rule("sacred-oil", "9.5.1")
@pytest.mark.parametrize(("counter", "lost"), [(TANKS, 2), (REGIMENT, 0), ("IQ armor division 7C5", 0)])
def test_who_may_not_attack_in_a_single_echelon(counter, lost):
    trial = duel(counter, ours={"losses": lost}).start()
    assert trial.refused("a", "attack 0506 with TD single-echelon").rule == "9.5.1"


@pytest.mark.rule("sacred-oil", "9.6", "9.6.2")
def test_an_assault_from_march_picks_one_hex_and_halves_the_defenders_support():
    position = duel(at="0503").unit("Two", BRIGADE, "0605").unit("Guns", "US artillery brigade 8-8", "0507")
    position.unit("Far", "SU artillery brigade 4-4", "0404").unit("EW", "SU electronic-warfare battalion", "0503")
    trial = position.start()
    assert trial.refused("a", "attack 0506 with TD march from 0505 support Far").rule == "9.6.2"
    trial.send("a", "attack 0506 with TD EW march from 0505", dice=[10, 6])
    assert (odds(trial).attack, odds(trial).defence) == (16, 3 + 8 // 4)


@pytest.mark.rule("sacred-oil", "9.6.1")
def test_the_march_needs_category_one_a_free_start_and_an_enemy_that_gives_way():
    assert duel().start().refused("a", "attack 0506 with TD march").rule == "9.6.1"
    assert duel(at="0503", ours={"category": "II"}).start().refused("a", "attack 0506 with TD march").rule == "9.6.1"
    trial = holding(duel(at="0503"), dice=[WIN]).send("a", "attack 0506 with TD march")
    assert trial.refused("a", "attack 0506 with TD march").rule == "9.6.1"


@pytest.mark.rule("sacred-oil", "9.7", "9.11")
def test_disengagement_reverses_the_roles_and_doubles_terrain_afterwards():
    trial = duel(defender=HEAVY).start(dice=[1]).send("a", "disengage TD", "move TD to 0504")
    assert (odds(trial).attack, odds(trial).defence, spent(trial, "TD"), losses(trial, "Bde")) == (8, 12, 6 + 4, 0)


@pytest.mark.rule("sacred-oil", "9.7", "9.11")
def test_a_failed_disengagement_stops_the_unit_without_loss():
    trial = duel(REGIMENT, HEAVY).start(dice=[WIN]).send("a", "disengage TD")
    assert (trial.refused("a", "disengage TD").rule, losses(trial, "TD")) == ("9.7", 0)


@pytest.mark.rule("sacred-oil", "9.7")
def test_a_unit_out_of_supply_cannot_hold_anyone():
    trial = duel(theirs={"out_of_supply": True}, sources={"0505": "a"}, control={"0505": "a"}).start()
    trial.send("a", "disengage TD", "move TD to 0504")
    assert (at(trial, "TD"), trial.rolls) == ("0504", [])


@pytest.mark.rule("sacred-oil", "9.16", "9.11")
def test_after_a_partial_disengagement_the_enemy_follows_until_another_zone_halts_it():
    trial = duel(defender=HEAVY).unit("R", REGIMENT, "0602").start(dice=[die_for("C", "1-2", -1)])
    trial.send("b", "standing pursuit 9").send("a", "disengage TD", "move TD via 0504 0503 0502")
    assert at(trial, "Bde") == "0504"


@pytest.mark.rule("sacred-oil", "9.8", "9.13")
def test_the_concentric_assault_example():
    position = Position().unit("Bde", BRIGADE, "1216").unit("One", TANKS, "1016").unit("Two", RIFLES, "1213")
    trial = holding(position.unit("Three", TANKS, "1416"), dice=[5, WIN, WIN])
    trial.send("a", "attack 1216 with One from 1116")
    assert (odds(trial).column, trial.events(Fought)[0].result) == ("5-1", "C")
    trial.send("a", "attack 1216 with Two from 1215")
    assert (odds(trial).ratio, odds(trial).column, losses(trial, "Bde")) == ("4-1", "5-1", 2)
    trial.send("a", "attack 1216 with Three from 1316")
    assert (odds(trial).ratio, odds(trial).column) == ("5-1", "7-1")


@pytest.mark.rule("sacred-oil", "9.8")
@pytest.mark.parametrize(("flanker", "shifts"), [(REGIMENT, 0), ("SU airborne regiment 2D3", 1)])
def test_only_airborne_and_marine_regiments_of_the_pact_give_a_shift(flanker, shifts):
    trial = duel().unit("R", flanker, "0507").start(then=5).send("a", "attack 0506 with TD")
    assert odds(trial).shifts == shifts


@pytest.mark.rule("sacred-oil", "9.9", "10", "11")
def test_several_defenders_count_their_best_ground_worst_state_and_all_losses():
    position = duel(hexes={"0605": "rough-2"}, theirs={"losses": 1, "fatigue": 1})
    trial = (
        position.unit("Two", "IR infantry brigade 1D1", "0605", losses=2).start(then=5).send("a", "attack 0506 with TD")
    )
    assert odds(trial).for_defender == ["cadre +3", "terrain +4"]
    assert odds(trial).for_attacker == ["cadre +4", "enemy losses +4", "enemy fatigue +1"]


@pytest.mark.rule("sacred-oil", "9.10", "9.20")
@pytest.mark.parametrize("options", [[], ["fluid-combat"]])
def test_a_c_result_stops_the_attacker_unless_combat_is_fluid(options):
    trial = duel(options=options).start(then=5).send("a", "attack 0506 with TD")
    if options:
        assert len(trial.send("a", "attack 0506 with TD").events(Fought)) == 2
    else:
        assert trial.refused("a", "attack 0506 with TD").rule == "9.10"
        assert spent(trial.send("a", "mode TD hedgehog"), "TD") == 14


@pytest.mark.rule("sacred-oil", "9.15", "9.14", "6.3", "9.12")
def test_the_advance_example():
    trial = duel(hexes={"0506": "rough-2"}).start(dice=[WIN]).send("a", "attack 0506 with TD")
    assert (at(trial, "TD"), spent(trial, "TD"), trial.state.breakthroughs) == ("0506", 6, ["0506"])
    assert trial.state.units["Bde"].no_zone
    trial.send("a", "done")
    assert (trial.state.units["Bde"].no_zone, trial.state.breakthroughs) == (False, [])


@pytest.mark.rule("sacred-oil", "9.14")
def test_a_breakthrough_lifts_enemy_zones_and_costs_a_point_a_hex():
    position = Position().unit("TD", TANKS, "0504").unit("Bde", BRIGADE, "0606")
    trial = position.start(breakthroughs=["0506"]).send("a", "move TD via 0505 0506 0507")
    assert (at(trial, "TD"), spent(trial, "TD")) == ("0507", 9)


@pytest.mark.rule("sacred-oil", "9.12")
def test_a_retreat_avoids_zones_major_rivers_crests_and_full_hexes():
    sides = {"0506 0507": "major-river", "0506 0406": "alpine"}
    trial = duel(hexsides=sides).start(dice=[WIN]).send("b", "standing retreat ask").send("a", "attack 0506 with TD")
    assert isinstance(trial.asked("b"), Retreating)
    assert [str(option.order) for option in trial.asked("b").options(trial.table.view("b"), None)] == [
        "retreat to 0606",
        "hold",
    ]
    full = duel(hexsides=sides).unit("Div", "US mechanized division 9C9", "0606").start(dice=[WIN])
    assert losses(full.send("a", "attack 0506 with TD"), "Bde") == 2


@pytest.mark.rule("sacred-oil", "9.12")
@pytest.mark.parametrize(("die", "lost"), [(8, 1), (9, 0)])
def test_a_second_retreat_risks_a_step(die, lost):
    trial = duel(theirs={"no_zone": True}).start(dice=[WIN, die]).send("a", "attack 0506 with TD")
    assert losses(trial, "Bde") == lost
    assert ("Bde has already retreated in this phase" in trial.report("a")) == bool(lost)


@pytest.mark.rule("sacred-oil", "9.12", "19", "10")
def test_hedgehogs_cannot_retreat_and_a_lone_headquarters_dies():
    dug_in = duel(theirs={"mode": "hedgehog"}).start(dice=[WIN]).send("a", "attack 0506 with TD")
    assert (at(dug_in, "Bde"), losses(dug_in, "Bde"), "hedgehog +1" in odds(dug_in).for_defender) == ("0506", 2, True)
    trial = duel(defender="US headquarters brigade", theirs={"contingency": 2}).start(dice=[WIN])
    trial.send("a", "attack 0506 with TD")
    assert (odds(trial).defence, list(trial.state.units), at(trial, "TD")) == (2, ["TD"], "0506")


@pytest.mark.rule("sacred-oil", "9.13")
def test_three_brigades_that_hold_against_a_division_lose_a_step_each():
    position = duel("SU armor division 60B12").unit("Two", BRIGADE, "0506").unit("Three", BRIGADE, "0605")
    trial = holding(position, dice=[WIN]).send("a", "attack 0506 with TD")
    assert [losses(trial, name) for name in ("Bde", "Two", "Three")] == [1, 1, 1]


@pytest.mark.rule("sacred-oil", "9.13", "18.1")
def test_a_repulse_from_a_city_costs_a_step_more_and_one_from_the_battery_in_the_hex():
    position = duel(hexes={"0506": "plain city"}, defender=HEAVY).unit("Arty", "SU artillery brigade 1-1", "0505")
    trial = position.start(dice=[die_for("A1", "2-1", 4)]).send("a", "attack 0506 with TD")
    assert (losses(trial, "TD"), losses(trial, "Arty")) == (2, 1)
    assert "the attacker loses a step for assaulting a city: 2 in all" in trial.report("a")


@pytest.mark.rule("sacred-oil", "10")
def test_support_falls_with_the_last_combat_unit():
    trial = holding(duel(theirs={"losses": 1}).unit("HQ", "US headquarters brigade", "0506"), dice=[WIN])
    assert list(trial.send("a", "attack 0506 with TD").state.units) == ["TD"]


@pytest.mark.rule("sacred-oil", "9.17", "9.17.2")
def test_active_defence_adds_one_and_costs_a_step_if_it_fails():
    trial = duel().start(dice=[WIN]).send("b", "standing combat full active up to 7-1").send("a", "attack 0506 with TD")
    assert ("active defence +1" in odds(trial).for_defender, losses(trial, "Bde")) == (True, 1)
    assert at(trial, "Bde") != "0506"
    assert "A retreat in Active Defence costs a step: Bde" in trial.report("a")


@pytest.mark.rule("sacred-oil", "9.17.1")
@pytest.mark.parametrize(
    ("defender", "state"), [("IR armor brigade 3D3", {}), ("US airborne brigade 3D3", {}), (BRIGADE, {"no_zone": True})]
)
def test_who_may_not_use_active_defence(defender, state):
    trial = (
        duel(defender=defender, theirs=state).start().send("b", "standing combat ask").send("a", "attack 0506 with TD")
    )
    assert trial.refused("b", "commit full active").rule == "9.17.1"


def with_reserve():
    position = duel().unit("HQ", "US headquarters brigade", "0513").unit("Res", HEAVY, "0511")
    return position.unit("Far", HEAVY, "0517").unit("Near", HEAVY, "0512").start("b")


@pytest.mark.rule("sacred-oil", "9.18.1")
def test_a_headquarters_has_one_reserve_within_three_hexes_for_ten_points():
    trial = with_reserve()
    assert trial.refused("b", "reserve Far").rule == "9.18.1"
    trial.send("b", "reserve Res")
    assert (spent(trial, "Res"), trial.refused("b", "reserve Near").rule) == (10, "9.18.1")


@pytest.mark.rule("sacred-oil", "9.18", "9.18.2")
def test_a_reserve_moves_six_points_after_a_soviet_combat_and_is_spent():
    trial = with_reserve().send("b", "standing reserves ask", "reserve Res", "done")
    trial.send("a", "attack 0506 with TD", dice=[5])
    assert trial.refused("b", "react with Res to 0507").rule == "9.18.2"
    trial.send("b", "react with Res to 0508")
    assert (at(trial, "Res"), trial.state.units["Res"].reserve_of) == ("0508", "")


@pytest.mark.rule("sacred-oil", "9.19", "9.19.1")
@pytest.mark.parametrize(("die", "attack", "shifts", "net"), [(13, 16 + 2, 0, 5 - 1), (14, 16 + 5, 1, 5 - 4)])
def test_jamming_halves_guns_cancels_the_concentric_bonus_and_takes_three(die, attack, shifts, net):
    position = duel(defender=HEAVY).unit("EW", "US electronic-warfare battalion", "0506").unit("Flank", TANKS, "0507")
    trial = (
        position.unit("Arty", "SU artillery brigade 5-3", "0504")
        .start(dice=[die], then=8)
        .send("a", "attack 0506 with TD")
    )
    assert (odds(trial).attack, odds(trial).shifts, odds(trial).net) == (attack, shifts, net)


@pytest.mark.rule("sacred-oil", "9.19")
def test_nobody_jams_the_defenders_of_a_town():
    position = duel(hexes={"0506": "plain urban"}).unit("EW", "SU electronic-warfare battalion", "0505")
    assert len(position.start(dice=[5]).send("a", "attack 0506 with TD").rolls) == 1


@pytest.mark.rule("sacred-oil", "11")
def test_the_combat_die_makes_veterans_which_costs_an_elite_unit_its_edge():
    trial = holding(duel(defender="US airborne division 9C9"), dice=[20, 5])
    trial.send("a", "attack 0506 with TD").send("a", "attack 0506 with TD")
    assert (odds(trial, 0).for_attacker[0], odds(trial, 0).for_defender[0]) == ("cadre +4", "cadre +6")
    assert (odds(trial, 1).for_attacker[0], odds(trial, 1).for_defender[0]) == ("cadre +5", "cadre +5")


@pytest.mark.rule("sacred-oil", "18", "18.1")
def test_artillery_reaches_two_hexes_in_attack_one_in_defence_and_is_refilled():
    position = duel().unit("Arty", "SU artillery brigade 5-3", "0504").unit("Far", "SU artillery brigade 5-3", "0503")
    position.unit("Guns", "US artillery brigade 9-2", "0507").unit("Back", "US artillery brigade 9-2", "0508")
    trial = position.unit("Hurt", "SU artillery brigade 5-3", "0504", losses=1).start(dice=[6])
    assert [trial.refused("a", f"attack 0506 with TD support {name}").rule for name in ("Far", "Hurt")] == ["18.1"] * 2
    trial.send("a", "attack 0506 with TD")
    assert (odds(trial).attack, odds(trial).defence, trial.state.units["Arty"].ammo_used) == (21, 5, 1)
    assert end_turn(trial).state.units["Arty"].ammo_used == 0


@pytest.mark.rule("sacred-oil", "21")
def test_engineers_add_one_however_many():
    position = duel().unit("E1", "SU engineer regiment", "0505").unit("E2", "SU engineer regiment", "0505")
    assert odds(position.start(then=4).send("a", "attack 0506 with TD")).for_attacker == ["cadre +4", "engineers +1"]


def test_an_attack_can_be_made_to_depend_on_the_odds_and_previews_its_chances():
    trial = duel().start()
    assert "5-1" in trial.refused("a", "attack 0506 with TD only at 6-1 or better").reason
    assert "D 70%" in trial.preview("a", "attack 0506 with TD only at 5-1 or better")


@pytest.mark.rule("sacred-oil", "9.7", "18.1")
def test_support_for_a_disengagement_is_checked_and_counts_once():
    position = duel().unit("Arty", "SU artillery brigade 5-3", "0504").unit("Far", "SU artillery brigade 5-3", "0503")
    trial = position.start(dice=[1])
    assert "twice" in trial.refused("a", "disengage TD support Arty Arty").reason
    assert trial.refused("a", "disengage TD support Far").rule == "18.1"
    assert odds(trial.send("a", "disengage TD support Arty")).defence == 12 + 3


@pytest.mark.rule("sacred-oil", "9.18.2")
def test_a_soviet_disengagement_releases_the_reserves_too():
    trial = with_reserve().send("b", "standing reserves block within 9", "reserve Res", "done")
    assert at(trial.send("a", "disengage TD", dice=[1]), "Res") == "0508"


@pytest.mark.rule("sacred-oil", "9.16", "6.1")
def test_being_pursued_does_not_excuse_an_attack_on_a_zone_entered():
    trial = duel(defender=HEAVY).unit("Two", BRIGADE, "0502").start(dice=[die_for("C", "1-2", -1)], then=5)
    trial.send("b", "standing pursuit 9").send("a", "disengage TD", "move TD via 0504 0503")
    assert (at(trial, "Bde"), odds(trial).defence) == ("0504", 8 + 3)


@pytest.mark.rule("sacred-oil", "9.15", "5.4.2")
def test_fatigue_adds_to_the_cost_of_the_hex_advanced_into():
    trial = duel(hexes={"0506": "rough-2"}, ours={"fatigue": 1}).start(dice=[WIN]).send("a", "attack 0506 with TD")
    assert (at(trial, "TD"), spent(trial, "TD")) == ("0506", 7)


@pytest.mark.rule("sacred-oil", "9.12")
def test_a_retreat_takes_control_of_the_hex_and_may_be_aimed():
    trial = duel(control={"0606": "a"}).start(dice=[WIN]).send("b", "standing retreat always towards 0908")
    assert (at(trial.send("a", "attack 0506 with TD"), "Bde"), "0606" in trial.state.control) == ("0606", False)


@pytest.mark.rule("sacred-oil", "9.17.2")
def test_a_standing_order_to_survive_counts_the_step_that_active_defence_costs():
    trial = duel().start(dice=[WIN]).send("b", "standing combat full active up to 7-1", "standing retreat as-needed")
    assert losses(trial.send("a", "attack 0506 with TD"), "Bde") == 1


@pytest.mark.rule("sacred-oil", "10")
def test_all_the_support_in_its_hex_falls_with_an_attacker():
    position = duel(REGIMENT, WALL, ours={"losses": 2}).unit("HQ", "SU headquarters brigade", "0505")
    assert list(position.start(dice=[1]).send("a", "attack 0506 with TD anyway").state.units) == ["Bde"]


def supply_head(*others):
    position = Position(sources={"0501": "a", "0511": "b"}, control={"0501": "a"}).unit("Bde", WALL, "0511")
    for name, counter in (("FSH", "SU supply-head brigade"), *others):
        position.unit(name, counter, "0510")
    return position.start("b", then=20).send("a", "standing retreat never").send("b", "attack 0510 with Bde")


@pytest.mark.rule("sacred-oil", "15.2")
def test_a_supply_head_is_displaced_though_its_guard_holds_and_takes_lone_support_with_it():
    held = supply_head(("R", REGIMENT))
    assert (at(held, "R"), at(held, "FSH")) == ("0510", "0505")
    assert at(supply_head(("HQ", "SU headquarters brigade")), "HQ") == "0505"


@pytest.mark.rule("sacred-oil", "14.5")
def test_only_the_defenders_that_are_short_of_supply_spend_ammunition():
    position = duel(options=["detailed-supply"], theirs={"landed_on": 1, "landed_with": "none"})
    trial = position.unit("Two", BRIGADE, "0506").start(then=5).send("a", "attack 0506 with TD")
    assert [trial.state.units[name].ammo_used for name in ("Bde", "Two")] == [1, 0]
