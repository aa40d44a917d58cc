import pytest

from games.sacred_oil.geography import points
from games.sacred_oil.position import GAME, Position
from games.sacred_oil.rules.land.movement_points import Tired
from tests.sacred_oil.counters import BRIGADE, HEAVY, REGIMENT, TANKS, at, column, duel, losses, odds, spent


def alone(counter=TANKS, values=None, **position):
    return Position(**position).unit("TD", counter, "0501", **(values or {}))


@pytest.mark.rule("sacred-oil", "2.1")
def test_hexes_have_a_sheet_letter_and_megahexes_have_61_of_them():
    geo = GAME.components().geography("campaign")
    assert geo.board.hexes["I4030"].name == "Tehran"
    assert sorted(geo.megahexes["I4030"]) == sorted(geo.grid.within("I4030", 4))
    assert max(map(len, geo.megahexes.values())) == 61
    assert sum(map(len, geo.megahexes.values())) == len(geo.grid)
    assert len(geo.touching["I4030"]) == 6


@pytest.mark.rule("sacred-oil", "3.1")
def test_units_fall_into_the_glossary_classes():
    ground = GAME.components().ground
    assert [ground[name].combat for name in ("15TD", "1/7SF", "B/15TD", "40HQ", "Basij/1", "B/7MAB")] == [
        1,
        1,
        1,
        0,
        0,
        0,
    ]
    assert (ground["1/7SF"].small, ground["1/82"].small) == (True, False)
    assert [ground[name].alliance for name in ("15TD", "3IqArm", "5Para", "16Arm")] == ["pact", "", "nato", ""]


@pytest.mark.rule("sacred-oil", "5", "5.1")
def test_a_unit_pays_for_each_hex_and_is_finished_when_another_moves():
    trial = alone(hexes={"0503": "rough-1"}).unit("R", REGIMENT, "0901").start()
    trial.send("a", "move TD via 0502 0503", "move TD to 0504")
    assert spent(trial, "TD") == 8
    trial.send("a", "move R to 0902")
    assert trial.refused("a", "move TD to 0505").rule == "5.1"


@pytest.mark.rule("sacred-oil", "5.1")
def test_no_unit_enters_the_sea_or_an_enemy_hex():
    trial = alone(hexes={"0502": "sea"}).unit("HQ", "US headquarters brigade", "0601").start()
    assert "no ground unit can go" in trial.refused("a", "move TD to 0502").reason
    assert "enemy unit" in trial.refused("a", "move TD to 0601").reason


@pytest.mark.rule("sacred-oil", "5.2")
def test_support_moves_with_a_division_and_may_be_dropped_off():
    position = alone().unit("Arty", "SU artillery regiment 4-2", "0501").unit("Eng", "SU engineer regiment", "0501")
    trial = position.start().send("a", "move TD Arty Eng to 0503", "move TD Eng to 0504", "move TD to 0505")
    assert [at(trial, name) for name in ("TD", "Arty", "Eng")] == ["0505", "0503", "0505"]
    assert "finished" in trial.refused("a", "move Arty to 0504").reason


@pytest.mark.rule("sacred-oil", "5.2")
def test_two_combat_units_never_move_together():
    trial = alone(REGIMENT).unit("R", REGIMENT, "0501").start()
    assert trial.refused("a", "move TD R to 0502").rule == "5.2"


@pytest.mark.rule("sacred-oil", "5.3")
def test_road_mode_cannot_attack_and_hedgehog_mode_cannot_move():
    trial = duel(at="0503", ours={"mode": "road"}).unit("HQ", "SU headquarters brigade", "0901").start()
    assert "Road Mode" in trial.refused("a", "move TD to 0505").reason
    assert trial.refused("a", "mode HQ hedgehog").rule == "5.3"
    trial.send("a", "mode TD hedgehog")
    assert spent(trial, "TD") == 10
    assert "Hedgehog" in trial.refused("a", "move TD to 0502").reason


@pytest.mark.rule("sacred-oil", "5.3")
def test_a_lone_missile_unit_moves_in_road_mode():
    trial = alone("SU missile brigade", hexsides={column(5, 1, 9): "road"}).start().send("a", "move TD to 0509")
    assert (trial.state.units["TD"].mode, spent(trial, "TD")) == ("road", 4)


@pytest.mark.rule("sacred-oil", "5.4", "5.4.1")
def test_the_fatigue_example():
    """At 19 MP, Rough-1, a zone and an assault make 31: a 12 tires the unit, and the second check is automatic."""
    position = Position(hexes={"0512": "rough-1"}, hexsides={"0501 0502": "road"})
    trial = position.unit("TD", TANKS, "0501").unit("Bde", BRIGADE, "0513").start()
    assert spent(trial.send("a", f"move TD via {column(5, 2, 11)}"), "TD") == 19
    trial.send("a", "move TD via 0512", dice=[12, 1, 3])
    assert spent(trial, "TD") == 31
    assert [(each.points, each.level) for each in trial.events(Tired)] == [(21, 1), (31, 2)]
    assert "enemy fatigue +2" in odds(trial).for_defender


@pytest.mark.rule("sacred-oil", "5.4", "5.4.2")
def test_fatigue_adds_to_each_hex_then_costs_steps_and_fifty_points_are_the_limit():
    trial = alone(values={"fatigue": 2}).start(then=20)
    assert "cannot reach" in trial.refused("a", "move TD to 0514").reason
    trial.send("a", "move TD to 0506")
    assert (spent(trial, "TD"), losses(trial, "TD")) == (20, 0)
    trial.send("a", "move TD to 0507")
    assert losses(trial, "TD") == 1


@pytest.mark.rule("sacred-oil", "5.4.1")
def test_ten_points_of_rest_remove_a_level_but_only_before_moving():
    trial = alone(values={"fatigue": 2}).start().send("a", "rest TD", "move TD to 0502")
    assert (trial.state.units["TD"].fatigue, spent(trial, "TD")) == (1, 13)
    assert trial.refused("a", "rest TD").rule == "5.4.1"


@pytest.mark.rule("sacred-oil", "5.5")
def test_a_road_is_no_help_into_a_city_but_is_out_of_it():
    trial = alone(hexes={"0503": "plain city"}, hexsides={column(5, 1, 5): "road"}).start()
    trial.send("a", "move TD via 0502 0503 0504")
    assert spent(trial, "TD") == 1 + 4 + 1


@pytest.mark.rule("sacred-oil", "5.6", "3.2", "5.4.2")
def test_rail_costs_a_quarter_whatever_the_fatigue_until_the_unit_leaves_it():
    home = dict.fromkeys(column(5, 1, 9).split(), "plain ussr")
    trial = alone(values={"fatigue": 1}, hexes=home, hexsides={column(5, 1, 12): "rail"}).start()
    assert trial.refused("a", "move TD to 0510 by rail").rule == "5.6"
    trial.send("a", "move TD to 0504 by rail")
    assert points(trial.state.efforts["TD"].spent) == "2¾"
    trial.send("a", "move TD to 0505")
    assert trial.refused("a", "move TD to 0506 by rail").rule == "5.6"


@pytest.mark.rule("sacred-oil", "5.7")
@pytest.mark.parametrize(("options", "cost"), [([], 2 + 4), (["leg-infantry"], 4 + 8)])
def test_leg_infantry_pays_double_for_terrain_and_assaults(options, cost):
    position = alone("IQ infantry division 4D6", options=options).unit("HQ", "US headquarters brigade", "0503")
    trial = position.start().send("a", "attack 0503 with TD")
    assert spent(trial, "TD") == cost


@pytest.mark.rule("sacred-oil", "33")
def test_alpine_troops_cross_crests_and_fight_better_on_the_heights():
    heights = {"0502": "rough-2", "0503": "rough-2", "0504": "rough-2"}
    position = alone(
        "SU mountain brigade 3D4", hexes=heights, hexsides={"0501 0502": "alpine"}, options=["alpine-units"]
    )
    trial = position.unit("R", REGIMENT, "0501").unit("Bde", BRIGADE, "0504", mode="hedgehog").start(then=10)
    assert "via 0601" in trial.preview("a", "move R to 0502") or "via 0401" in trial.preview("a", "move R to 0502")
    trial.send("a", "move TD via 0502 0503", "attack 0504 with TD")
    assert (spent(trial, "TD"), "alpine troops +1" in odds(trial).for_attacker) == (10 + 4 + 4, True)


@pytest.mark.rule("sacred-oil", "6", "6.1")
def test_entering_a_zone_costs_four_and_means_attacking_all_who_exert_it():
    trial = duel(at="0504").unit("Two", BRIGADE, "0605").start(dice=[5])
    assert "must stop" in trial.refused("a", "move TD via 0505 0405").reason
    trial.send("a", "move TD to 0505")
    assert (spent(trial, "TD"), odds(trial).defence) == (2 + 4 + 4, 6)


@pytest.mark.rule("sacred-oil", "6.1")
@pytest.mark.parametrize(
    ("defender", "state", "position"),
    [
        ("US marine battalion 4D5", {}, {}),
        (BRIGADE, {"mode": "hedgehog"}, {}),
        (BRIGADE, {}, {"hexes": {"0506": "plain city"}}),
        (BRIGADE, {}, {"hexes": {"0505": "plain city"}}),
        (BRIGADE, {}, {"hexsides": {"0505 0506": "alpine"}}),
    ],
)
def test_where_there_is_no_zone_of_control(defender, state, position):
    trial = duel(defender=defender, at="0504", theirs=state, **position).start().send("a", "move TD via 0505 0504")
    assert at(trial, "TD") == "0504"


@pytest.mark.rule("sacred-oil", "6.1")
def test_a_lone_unit_in_a_zone_can_neither_leave_nor_take_to_the_road():
    trial = duel().start()
    assert "disengage TD" in trial.refused("a", "move TD to 0504").hint
    assert trial.refused("a", "mode TD road").rule == "6.1"


@pytest.mark.rule("sacred-oil", "6.2")
def test_a_friend_in_the_hex_lifts_the_duty_to_attack_and_covers_a_withdrawal():
    trial = duel(attacker=REGIMENT).unit("R", REGIMENT, "0503").start().send("a", "move R via 0504 0505")
    assert spent(trial, "R") == (2 + 1) + (2 + 4)
    assert trial.refused("a", "move R to 0504").rule == "6.1"
    trial.send("a", "move TD to 0504")
    assert at(trial, "TD") == "0504"


@pytest.mark.rule("sacred-oil", "6.2")
def test_a_unit_behind_a_river_slips_away_but_not_into_another_zone():
    trial = duel(hexsides={"0505 0506": "minor-river"}).start()
    assert trial.refused("a", "move TD via 0605 0606").rule
    assert at(trial.send("a", "move TD to 0504"), "TD") == "0504"


@pytest.mark.rule("sacred-oil", "7")
def test_stacking_binds_while_moving_but_road_columns_count_apart():
    position = alone(REGIMENT, hexsides={column(5, 1, 4): "road"}).unit("Div", TANKS, "0502")
    position.unit("HQ", "SU headquarters brigade", "0502").unit("Arty", "SU artillery brigade", "0502")
    trial = position.unit("EW", "SU engineer battalion", "0503").start()
    assert trial.refused("a", "move TD to 0502").rule == "7"
    assert trial.refused("a", "move EW to 0502").rule == "7"
    trial.send("a", "move TD to 0502 by road")
    assert trial.refused("a", "mode TD tactical").rule == "7"


@pytest.mark.rule("sacred-oil", "36", "36.1", "36.2")
def test_a_blown_bridge_is_a_river_again():
    position = alone(HEAVY, hexsides={"0501 0502": "road major-river"})
    assert spent(position.start("b").send("b", "move TD to 0502"), "TD") == 1
    trial = position.start("b").send("b", "demolish 0501 0502", "move TD via 0502 0503")
    assert spent(trial, "TD") == 2 + 8 + 2


@pytest.mark.rule("sacred-oil", "36.1")
def test_a_contested_bridge_gets_one_attempt_which_needs_thirteen_or_less():
    trial = duel(hexsides={"0505 0506": "rail minor-river"}).start(dice=[14]).send("a", "demolish 0505 0506")
    assert not trial.state.damaged
    assert "one attempt" in trial.refused("a", "demolish 0505 0506").reason


@pytest.mark.rule("sacred-oil", "36.1")
def test_a_standing_order_blows_a_bridge_at_home_as_the_enemy_nears():
    trial = alone(hexsides={"0505 0506": "road major-river"}).start()
    assert trial.refused("a", "demolish 0505 0506").rule == "36.1"
    trial.send("b", "standing demolish within 2").send("a", "move TD to 0503", "done", dice=[13])
    assert trial.state.damaged == ["bridge 0505 0506"]


def test_a_formation_marches_as_far_as_it_can_without_fatigue():
    position = alone(values={"formation": "4Army"}).unit("R", REGIMENT, "0901", formation="4Army")
    trial = position.start().send("a", "march 4Army to 0730")
    assert (spent(trial, "TD"), spent(trial, "R")) == (20, 20)


def test_an_unreachable_hex_names_the_nearest_that_is():
    assert alone().start().refused("a", "move TD to 0530").hint == "It can get as near as 0526."


@pytest.mark.rule("sacred-oil", "5.2")
def test_support_that_has_come_along_cannot_go_on_by_itself():
    trial = alone().unit("Arty", "SU artillery regiment 4-2", "0501").start().send("a", "move TD Arty to 0503")
    assert trial.refused("a", "move Arty to 0504").rule == "5.2"


@pytest.mark.rule("sacred-oil", "5.2", "5.4.2")
def test_support_is_finished_when_fatigue_ends_the_unit_that_it_moves_with():
    position = alone(REGIMENT, {"fatigue": 2, "losses": 2}).unit("Arty", "SU artillery regiment 4-2", "0501")
    trial = position.start(then=20).send("a", "move TD Arty to 0507 anyway")
    assert "finished" in trial.refused("a", "move Arty to 0508").reason


@pytest.mark.rule("sacred-oil", "5.3")
@pytest.mark.parametrize(
    ("support", "cost"), [("SU artillery regiment 4-2", 2), ("SU electronic-warfare battalion", 0)]
)
def test_support_in_another_mode_pays_to_join_unless_it_is_always_on_wheels(support, cost):
    trial = alone().unit("With", support, "0501", mode="road").start().send("a", "move TD With to 0502")
    assert (spent(trial, "TD"), trial.state.units["With"].mode) == (2 + cost, "tactical")


@pytest.mark.rule("sacred-oil", "16")
def test_railroad_regiments_that_set_out_together_stay_together():
    position = alone("SU railroad regiment").unit("Two", "SU railroad regiment", "0501")
    trial = position.start().send("a", "move TD Two to 0502")
    assert trial.refused("a", "move TD to 0503 alone").rule == "16"


@pytest.mark.rule("sacred-oil", "36.1")
@pytest.mark.parametrize("ends", ["0505 0506", "0506 0505"])
def test_a_border_bridge_is_at_home_whichever_end_is_named_first(ends):
    position = alone(hexes={"0506": "plain ussr"}, hexsides={"0505 0506": "road major-river"})
    assert position.start(dice=[1]).send("a", f"demolish {ends}").state.damaged == ["bridge 0505 0506"]


def test_a_script_can_test_supply_fatigue_and_control():
    trial = alone(values={"fatigue": 1}).start()
    trial.send("a", "if TD is fatigued and TD supplied and not 0502 controlled then move TD to 0502")
    trial.send("a", "if 0502 is controlled then move TD to 0503")
    assert at(trial, "TD") == "0503"


def test_a_move_offered_through_an_entry_box_can_be_ordered():
    trial = alone().box("Gate", entry=["0501", "2901"], owner="SU").start()
    offered = [str(each.order) for each in trial.asked("a").options(trial.table.view("a"), "TD") if each.hex == "2901"]
    assert at(trial.send("a", offered[0]), "TD") == "2901"


def test_a_direct_path_may_tire_a_unit_without_more_ado():
    position = Position().unit("TD", TANKS, "0501").unit("Bde", BRIGADE, "0512")
    assert spent(position.start(then=1).send("a", "attack 0512 with TD"), "TD") == 28


def test_a_long_way_round_that_tires_a_unit_is_taken_only_if_the_player_insists():
    trial = alone(hexes=dict.fromkeys((f"{a:02}02" for a in range(1, 13)), "sea")).start(then=1)
    assert "is a long way round" in trial.refused("a", "move TD to 0503").reason
    assert at(trial.send("a", "move TD to 0503 anyway"), "TD") == "0503"
