import pytest

from games.fifth_corps.position import position

AIR = {"air_points": {"a": 8, "b": 12}}
GROUPS = {**AIR, "strike": "groups", "strike_targets": 2}
FIELD = {"1005": "flat airfield"}
REGIMENT = "P para airborne", "Q para airborne"


def skies(turn, *dice, supremacy=0, **more):
    def change(state):
        state.air.supremacy = supremacy

    units = "T tank 0505", "M armor 0510"
    return position(*units, sheet=AIR, stage="air", turn=turn, dice=dice, change=change, **more)


def weather(game):
    assert not game.dice
    return game.state.air.superiority, game.state.air.points, game.state.air.fog


@pytest.mark.rule("fifth-corps", "14.A")
def test_the_pacts_opening_supremacy_leaves_the_table_only_the_fog():
    game = skies(1, 3, 5)
    assert (game.state.air.supremacy, weather(game)) == (3, ("a", 8, True))
    assert weather(skies(2, supremacy=3)) == weather(skies(3, 4, supremacy=3)) == ("a", 8, False)
    assert weather(skies(4, 4, supremacy=3)) == ("b", 12, False)


@pytest.mark.rule("fifth-corps", "14.1", "14.11", "14.4", "14.3")
@pytest.mark.parametrize(
    ("die", "morning", "night"),
    [
        (1, ("a", 8, False), ("a", 8, False)),
        (3, ("a", 8, False), ("a", 8, False)),
        (4, ("b", 12, False), ("b", 12, False)),
        (5, ("b", 4, True), ("b", 12, False)),
        (6, (None, 0, True), (None, 0, False)),
    ],
)
def test_the_air_power_table(die, morning, night):
    assert (weather(skies(3, die)), weather(skies(2, die))) == (morning, night)


@pytest.mark.rule("fifth-corps", "14.12", "14.13")
def test_air_points_add_to_either_side_and_last_one_turn():
    game = skies(2, 1)
    assert game.breaks("move T to 0509", "attack 0510 with T air 9") == "14.11"
    game.pact("move T to 0509", "attack 0510 with T air 4", "done", dice=[6])
    assert (game.reckoning[:7], game.state.air.points) == ("18 to 6", 4)
    assert game.breaks("attack 0509 with M air 1") == "14.1"
    game.pact("standing support ask").nato("attack 0509 with M").pact("support air 3", dice=[6])
    assert game.reckoning.startswith("6 to 13")
    game.dice += [1]
    assert game.end_turn().state.air.points == 8


@pytest.mark.rule("fifth-corps", "14.B")
def test_the_pre_emptive_strike():
    units = "A armor 0505", "C cavalry 0506", "H howitzer 0504", "F cobra 0405", "B armor 0507", "I infantry 1010"
    game = position(*units, "T tank 2018", sheet=GROUPS, air="a")
    assert game.breaks("strike 0505 0507") == game.breaks("strike 0505 1010 1515") == "14.B"
    game.pact("strike 0505 1010", dice=[3, 6, 5, 6, 1])
    assert [game[name].fp for name in "ACHBI"] == [2, 3, 5, 0, 0]
    assert (game["F"].status, game["A"].hex) == ("destroyed", "0505")
    assert game.breaks("strike 0507") == "14.B"
    assert position(*units, "T tank 2018", sheet=GROUPS, air="a").breaks("move T to 2017", "strike 0505") == "14.B"


@pytest.mark.rule("fifth-corps", "14.2", "14.22")
def test_interdiction_hits_the_first_enemy_in_and_no_friend():
    game = position("T tank 0512", "A armor 0505", "B armor 0504", "C cavalry 0705", air="a")
    assert game.breaks("interdict 0505") == game.breaks("interdict 0506 with 5") == "14.2"
    assert game.breaks("interdict 0506 0507 0508 with 3") == "14.11"
    game.pact("interdict 0506 0706 with 3", "interdict 0512 0511", "move T via 0511 0512 0513", "done")
    assert (game["T"].fp, game.state.air.points) == (1, 0)
    assert "0506" not in game.preview("b", "move A to 0507")
    game.nato("move A via 0506 0507", "move B via 0505 0506", "move C via 0706 0707 anyway", "done")
    assert [(game[name].hex, game[name].fp) for name in "AB"] == [("0507", 4), ("0506", 1)]
    assert "C had to stop" in game.report("b")
    assert game.end_turn().state.air.interdiction == {}


@pytest.mark.rule("fifth-corps", "14.2")
def test_interdiction_hits_a_retreat_or_an_advance_too():
    game = position("T tank 0505", "M infantry 0506", hexsides={"0506 0507": "road"}, air="a")
    game.nato("standing retreat ask").pact("interdict 0507 with 2", "attack 0506 with T", dice=[3])
    game.nato("retreat to 0507")
    assert (game["M"].hex, game["M"].fp) == ("0507", 3)


def test_nato_interdicts_by_standing_order_or_is_asked():
    def next_turn(*standing):
        game = skies(2, 1).nato("standing idle pass", *standing)
        game.dice += [4]
        return game.end_turn()

    assert next_turn().state.air.interdiction == {}
    assert next_turn("standing interdiction at 0505 0506 0507 with 3").state.air.interdiction == {"0506": 3, "0507": 3}
    asked = next_turn("standing interdiction ask")
    assert asked.breaks("interdict 0506 with 3", "interdict 0506 with 2") == "14.2"
    assert asked.nato("interdict 0506 with 4").pact("move T via 0506")["T"].fp == 4


@pytest.mark.rule("fifth-corps", "15.1", "15.12", "15.33")
def test_drops_need_the_sky_clear_of_the_enemy_and_cost_no_air_points():
    drop = "drop P Q in 0505 0506"
    assert position(*REGIMENT, "T tank 1010", air="b").breaks(drop) == "15.1"
    fog = position(*REGIMENT, "T tank 1010", change=lambda state: setattr(state.air, "fog", True))
    assert fog.breaks(drop) == "15.1"
    game = position(*REGIMENT, air="a").pact(drop, dice=[1, 4])
    assert (game["P"].fp, game["Q"].fp, game.state.air.points) == (0, 1, 8)
    contested = position(*REGIMENT).pact(drop, dice=[1, 4])
    assert (contested["P"].fp, contested["Q"].fp) == (1, 2)


@pytest.mark.rule("fifth-corps", "15.11")
def test_dropped_units_land_and_move_before_all_others():
    game = position(*REGIMENT, "T tank 1010", air="a")
    assert game.breaks("move T to 1011", "drop P Q in 0505 0506") == "15.11"
    game.pact("drop P Q in 0505 0506", "move P to 0504", "move T to 1011", dice=[1, 1])
    assert game.breaks("move Q to 0507") == "15.11"


@pytest.mark.rule("fifth-corps", "15.2")
@pytest.mark.parametrize("hex", ["0101", "0202", "1010", "1011", "1515", "0505"])
def test_forbidden_drop_hexes(hex):
    game = position(*REGIMENT, "M armor 1010", "T tank 1515", hexes={"0101": "flat city", "0202": "rough"}, air="a")
    assert game.breaks(f"drop P Q in 0505 {hex}") == "15.2"


@pytest.mark.rule("fifth-corps", "15.31", "15.32", "15.4")
def test_a_dropped_unit_has_six_points_and_flips_at_the_end_of_the_phase():
    game = position(*REGIMENT, air="a").pact("drop P Q in 0505 0705", dice=[5, 2])
    assert [(game[name].fp, game[name].flipped) for name in "PQ"] == [(2, False), (1, False)]
    assert game.breaks("move P to 0512") == "5.1"
    game.pact("move P to 0511", "done")
    assert [(game[name].fp, game[name].flipped) for name in "PQ"] == [(3, True), (2, True)]


@pytest.mark.rule("fifth-corps", "15.6")
@pytest.mark.parametrize(
    ("terrain", "river", "losses"),
    [
        ("flat", "", "0 1 1 1 2 2"),
        ("flat airfield", "", "0 0 1 1 1 2"),
        ("broken", "", "1 1 1 2 2 3"),
        ("flat town", "river", "1 1 2 2 3 3"),
        ("broken woods", "", "1 2 2 3 3 3"),
    ],
)
def test_the_airdrop_table(terrain, river, losses):
    game = position(REGIMENT[0], hexes={"0505": terrain}, hexsides={"0505 0506": river}, air="a")
    assert f"by the die: {losses} FP" in game.preview("a", "drop P in 0505")
    assert game.pact("drop P in 0505", dice=[4])["P"].fp == int(losses.split()[3])


@pytest.mark.rule("fifth-corps", "15.41", "13.34")
@pytest.mark.parametrize("kind", ["para", "airmobile"])
def test_units_that_came_by_air_are_spared_doctrine_and_surprise_on_their_own(kind):
    def follows(*others):
        game = position(f"P {kind} 0505 attack=14", *others, "M infantry 0506").nato("standing retreat always")
        return game.pact(f"attack 0506 with P {'S' * len(others)}", dice=[3])["P"].hex == "0506"

    def strength(*others):
        game = position(f"P {kind} 0506", *others, "A armor 0505", "B armor 0507", phase=2)
        return game.nato("attack 0506 with A", dice=[6]).reckoning.split()[0]

    assert (follows(), follows("S scout 0505 attack=0")) == (False, True)
    assert (strength(), strength("S scout 0506")) == ("6", "12")


@pytest.mark.rule("fifth-corps", "15.42", "15.43")
def test_who_may_support_airborne_units():
    guns = "O gun 0510 division=103", "A gun 0610 division=", "D gun 0410", "E gun 0505", "H hind 0511"
    game = position("P para 0505", "M armor 0506", *guns, air="a")
    assert game.breaks("attack 0506 with P support D") == game.breaks("attack 0506 with P E") == "15.42"
    assert game.pact("attack 0506 with P support O A H air 2", dice=[6]).reckoning.startswith("18 to 6")


@pytest.mark.rule("fifth-corps", "15.44", "13.36")
def test_units_that_came_by_air_never_leave_the_map():
    game = position(
        "P para 0501", "A airmobile 0501", hexes={"0501": "flat exit-road"}, sheet={"exits": [{"edge": "west"}]}
    )
    assert (game.breaks("exit P"), game.breaks("exit A")) == ("15.44", "13.36")


@pytest.mark.rule("fifth-corps", "15.5")
def test_an_airhead_lasts_until_the_enemy_holds_or_controls_it():
    game = position("P para 1005", "M armor 1505", hexes=FIELD).pact("move P to 1010", "done")
    assert game.state.land.airheads == {"1005": "a"}
    assert game.nato("move M via 1105 1205").state.land.airheads == {}


@pytest.mark.rule("fifth-corps", "15.51", "13.33")
@pytest.mark.parametrize("kind", ["para", "airmobile"])
def test_an_operative_airhead_supplies_units_that_came_by_air(kind):
    def levels(air):
        game = position("S scout 1005 fp=1", f"P {kind} 1008 fp=1", hexes=FIELD, air=air, turn=5).end_turn()
        return game["P"].fp, game["S"].fp

    assert (levels("a"), levels(None), levels("b")) == ((0, 1), (0, 1), (1, 1))


@pytest.mark.rule("fifth-corps", "15.52", "15.53")
def test_one_reinforcement_a_turn_is_flown_in_and_leaves_its_column():
    units = "P para 1005", "R rifle due", "T tank due", "G gun due"
    more = {"hexes": FIELD | {"0520": "flat exit-road"}, "columns": {"X": ["R T G"]}}
    assert position(*units, **more).breaks("deliver R to 1005") == "15.52"
    game = position(*units, air="a", **more)
    assert (game.breaks("deliver T to 1005"), game.breaks("deliver R to 1006")) == ("15.52", "15.5")
    game.pact("assign X to 0520", "deliver R to 1005", "enter T")
    assert (game["R"].hex, game["R"].fp, game["R"].flipped, game["T"].hex) == ("1005", 1, True, "0520")
    assert (game.breaks("move R to 1006"), game.breaks("deliver G to 1005")) == ("5.11", "15.52")


@pytest.mark.rule("fifth-corps", "15.54")
def test_airheads_feed_two_air_delivered_units():
    def levels(*standing):
        guns = (f"{name} gun 1006 fp={fp} delivered" for name, fp in zip("ABC", (2, 3, 4), strict=True))
        game = position("P para 1005 fp=1", *guns, "M armor 2001", hexes=FIELD, air="a", turn=5)
        game.pact(*standing, "pass").end_turn()
        return [game[name].fp for name in "ABCP"]

    assert levels() == [2, 1, 2, 0]
    assert levels("standing airheads most-worn first A") == [0, 3, 2, 0]


@pytest.mark.rule("fifth-corps", "13.0", "13.32")
def test_a_helicopter_lifts_one_unit_a_phase_within_its_range():
    units = "A airmobile 0505", "B airmobile 0504", "H hind 0502", "R rifle 0503"
    assert position(*units, air="b").breaks("lift A to 0510 by H") == "13.0"
    game = position(*units)
    assert (game.breaks("lift A to 0518 by H"), game.breaks("lift R to 0510 by H")) == ("13.0", "13.1")
    assert game.breaks("move A to 1205", "lift A to 1206 by H") == "13.32"
    game.pact("move A to 0507", "lift A to 0517 by H")
    assert game.breaks("move A to 1017") == "5.1"
    game.pact("move A to 0917")
    assert game.breaks("lift B to 0510 by H") == "13.0"
    game.pact("done")
    assert [(game[name].fp, game[name].flipped) for name in "AH"] == [(1, True), (1, False)]


@pytest.mark.rule("fifth-corps", "13.2", "13.38")
def test_air_defence_fires_in_each_enemy_hex_after_the_pick_up():
    def game():
        return position("A airmobile 0505", "H hind 0501", "N armor 0503", "M armor 0508", hexes={"0512": "rough city"})

    assert game().breaks("lift A to 0508 by H") == "13.38"
    straight = game().pact("lift A to 0512 by H via 0506 0507 0508 0509 0510 0511")
    assert (straight["A"].hex, straight["A"].fp, straight["H"].fp) == ("0512", 3, 4)
    around = game().pact("lift A to 0512 by H")
    assert (around["A"].fp, around["H"].fp) == (0, 1)
    assert game().pact("lift A to 0507 by H")["A"].fp == 1


@pytest.mark.rule("fifth-corps", "13.37")
def test_a_helicopter_off_the_map_lifts_nobody():
    assert position("A airmobile 0518", "H hind off-map").breaks("lift A to 0517 by H") == "13.37"


SPARES = [f"{name} airmobile spare" for name in "ABCD"]


@pytest.mark.rule("fifth-corps", "13.1", "13.39")
def test_conversion_is_limited_by_the_counters_and_can_be_undone_at_the_vehicles():
    game = position("R rifle 0505 fp=1", "S rifle 0705", "P para 0905", "T tank 1105", *SPARES)
    assert game.breaks("convert T") == "13.1"
    game.pact("convert R")
    assert [(game[name].hex, game[name].fp) for name in "ABC"] == [("0505", 1)] * 3
    assert game.breaks("convert S") == "13.1"
    game.pact("convert P", "move A to 0507")
    assert (game["D"].hex, game.breaks("reconvert R")) == ("0905", "13.1")
    game.pact("move A to 0505", "reconvert R")
    assert (game["R"].hex, game["R"].fp, game["A"].status) == ("0505", 2, "spare")
    assert game.breaks("move R to 0506") == "5.11"


@pytest.mark.rule("fifth-corps", "13.1")
def test_overrun_vehicles_are_lost_and_new_arrivals_cannot_convert():
    game = position("P para 0505", "M armor 0502", *SPARES).pact("convert P", "move A to 0510", "done")
    game.nato("move M via 0505 0502", "done")
    assert "overrun" in game.refused("a", "move A to 0505", "reconvert P").reason
    assert position("P para airborne", *SPARES).pact("drop P in 0505", dice=[1]).breaks("convert P") == "13.1"


@pytest.mark.rule("fifth-corps", "13.35")
def test_airmobile_units_belong_to_no_division():
    game = position("R rifle 0505", "T tank 0405 division=Y", "G gun 0510 division=Y", "M armor 0506", *SPARES)
    game.pact("convert R", "attack 0506 with A B C T support G", dice=[6])
    assert game.reckoning.startswith("22 to 6")


@pytest.mark.rule("fifth-corps", "4.0")
def test_converting_back_and_forth_does_not_keep_a_turn_open():
    assert position("R rifle 0505", *SPARES).pact("convert R", "reconvert R", "done").state.turn == 2


@pytest.mark.rule("fifth-corps", "13.1")
@pytest.mark.parametrize(("clause", "left", "fp"), [("", "B", 2), ("from B", "A", 0)])
def test_the_owner_picks_the_counters_that_go_back_to_the_vehicles(clause, left, fp):
    units = "P para converted", "Q para converted", "A airmobile 0505 parent=P fp=2", "B airmobile 0505 parent=Q"
    game = position(*units, "T tank 0505", change=lambda state: state.land.depots.update(P="0505"))
    assert game.breaks("reconvert P from T") == game.breaks("reconvert P from A B") == "13.1"
    assert (game.pact(f"reconvert P {clause}")["P"].fp, game[left].hex) == (fp, "0505")
