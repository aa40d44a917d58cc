import pytest

from games.fifth_corps.position import position, scenario

CITY = {"0506": "flat city"}
HIDDEN = "V static 0506 hidden"


@pytest.mark.rule("fifth-corps", "25.0")
def test_territorials_have_a_companys_zone_german_support_and_one_fp_of_recovery():
    game = position(
        "T tank 0505",
        "U tank 0507",
        "M militia 0506 fp=2",
        "H howitzer 0502 nation=German",
        hexes={"0501": "flat exit-road"},
    )
    game.nato("standing support all").pact("move U to 0508")
    assert game.spent == 7
    assert game.pact("attack 0506 with T march", dice=[6]).reckoning.startswith("14 to 6")
    assert position("M militia 0502 fp=2", hexes={"0501": "flat exit-road"}).end_turn()["M"].fp == 1


@pytest.mark.rule("fifth-corps", "25.1")
def test_a_static_battalion_is_declared_when_the_pact_comes_beside_it_and_stops_it():
    game = position("T tank 0510", HIDDEN, hexes=CITY)
    assert "V" not in game.table.view("a").units
    game.pact("move T via 0509 0508 0507 0506 0505")
    assert (game["T"].hex, game.spent) == ("0507", 3)
    assert "The static battalion V was found in 0506" in game.report("a")
    assert game.pact("attack 0506 with T", dice=[6]).reckoning.startswith("14 to 1")


@pytest.mark.rule("fifth-corps", "25.1")
def test_it_bars_its_own_hex_to_a_unit_in_the_next_city_hex_and_is_found_by_a_drop():
    game = position("T tank 0508", HIDDEN, hexes=CITY | {"0507": "flat city"}).pact("move T via 0507 0506")
    assert game["T"].hex == "0507"
    assert "V" in position("P para airborne", HIDDEN, hexes=CITY).pact("drop P in 0507", dice=[1]).state.units


@pytest.mark.rule("fifth-corps", "25.2", "25.24")
def test_a_static_battalion_neither_moves_nor_retreats_and_dies_at_five():
    game = position("T tank 0505", "V static 0506", "Z armor 1010", hexes=CITY).nato("standing retreat always")
    game.pact("attack 0506 with T", "done", dice=[2])
    assert (game["V"].hex, game["V"].fp) == ("0506", 4)
    assert game.breaks("move V to 0507") == game.breaks("flip V") == "25.2"
    assert position(HIDDEN, "Z armor 1010", phase=2).breaks("move V to 0507") == "25.2"
    assert game.nato("pass").pact("attack 0506 with T", dice=[6])["V"].status == "destroyed"


@pytest.mark.rule("fifth-corps", "25.21", "25.24")
def test_it_stacks_free_with_any_nation_adds_its_strength_and_never_averages():
    game = position(
        "T tank 0504", "V static 0506 fp=3", "A armor 0507 defence=3", "B armor 0507 defence=3", hexes=CITY, phase=2
    )
    game.nato("move A B to 0506", "done").end_turn().pact("move T to 0505", "attack 0506 with T", dice=[6])
    assert game.reckoning.startswith("14 to 7")
    assert (game["V"].fp, game["A"].fp) == (3, 1)


@pytest.mark.rule("fifth-corps", "25.22")
def test_it_dies_if_the_units_with_it_retreat():
    game = position("T tank 0505", "V static 0506", "M infantry 0506 defence=1", hexes=CITY).nato(
        "standing retreat always"
    )
    game.pact("attack 0506 with T", dice=[1])
    assert (game["V"].status, game["M"].fp, game["T"].hex) == ("destroyed", 1, "0506")


@pytest.mark.rule("fifth-corps", "25.23")
def test_it_gives_no_help_to_an_attack():
    game = position("A armor 0505", "V static 0507", "T tank 0506", phase=2)
    assert game.breaks("attack 0506 with A V") == "25.2"
    assert game.nato("attack 0506 with A", dice=[6]).reckoning == "6 to 10 is 1-2 in flat: column 3"
    ring = position("A armor 0505", "V militia 0507", "T tank 0506", phase=2)
    assert "surrounded" in ring.nato("attack 0506 with A", dice=[6]).reckoning


@pytest.mark.rule("fifth-corps", "25.3")
def test_two_of_the_campaigns_static_battalions_belong_to_their_cities():
    game = scenario("fifth-corps")
    assert game.breaks("place VBK41 in 1738") == game.breaks("place VBK43 in 2901") == "25.1"
    game.nato("pass")
    names = game.state.theatre.board.hexes
    assert names[game["VBK41"].hex].name == "Koblenz"
    assert game.state.theatre.grid.distance(game["VBK43"].hex, "1509") <= 1


@pytest.mark.rule("fifth-corps", "25.4")
def test_late_territorials_muster_in_cities_that_the_pact_has_not_entered_or_else_march_in():
    def mustering(free):
        game = scenario("battle-for-fulda", "late-territorials").nato("pass")
        assert game["161/16"].status == "due"
        game.state.land.overrun = sorted(game.state.theatre.cities - free)
        return game.end_turn()

    game = mustering({"2633", "2134"})
    assert game.breaks("place 161/16 in 3234") == game.breaks("place 161/16 in 2633", "place 162/16 in 2633") == "25.4"
    game.nato("place 164/16 in 2633").pact("forfeit", "done")
    assert (game["164/16"].hex, game["161/16"].hex, game["162/16"].status) == ("2633", "2134", "due")
    gate = game.state.theatre.entries["b"][0]
    assert game.nato(f"enter 162/16 at {gate}", "move 164/16 to 2632")["162/16"].hex == gate


@pytest.mark.rule("fifth-corps", "25.1", "13.38")
def test_a_flight_turns_back_from_a_hidden_battalion():
    game = position("A airmobile 0510", "H hind 0511", HIDDEN, hexes=CITY).pact(
        "lift A to 0506 by H via 0509 0508 0507"
    )
    assert (game["A"].hex, game.state.units["V"].hex, game.state.land.overrun) == ("0507", "0506", [])


@pytest.mark.rule("fifth-corps", "25.1", "8.94")
def test_an_advance_off_the_path_of_retreat_stops_in_the_zone_of_a_battalion_that_it_finds():
    units = "T tank 0505", "M infantry 0506 fp=4 defence=1", "V static 0608 hidden"
    game = position(*units, hexes={"0608": "flat city"}).nato("standing retreat never")
    game.pact("standing advance ask", "attack 0506 with T", dice=[1]).pact("advance T via 0506 0507 0508 0509 0510")
    assert game["T"].hex == "0508"
    assert "T advanced from 0505 to 0508" in game.report("b")


@pytest.mark.rule("fifth-corps", "25.1", "13.2")
def test_a_battalion_fires_on_a_flight_that_lands_beside_it_but_not_on_one_that_passes_over():
    def flown(order):
        game = position("A airmobile 0510", "H hind 0511", HIDDEN, hexes=CITY).pact(order)
        return game["A"].fp, game["H"].fp, "V" in game.state.units

    assert flown("lift A to 0507 by H") == (1, 2, True)
    assert flown("lift A to 0503 by H via 0506") == (0, 1, False)


@pytest.mark.rule("fifth-corps", "25.1", "8.84")
def test_a_retreat_that_finds_a_battalion_in_its_way_takes_the_rest_as_friction():
    road = {"0509 0508 0507 0506 0505": "road"}
    game = position("T tank 0509 defence=1", "M armor 0510 attack=8", HIDDEN, hexes=CITY, hexsides=road, phase=2)
    game.pact("standing retreat ask").nato("attack 0509 with M", dice=[1])
    assert game.asked("a").result == 4
    game.pact("retreat via 0508 0507 0506")
    assert (game["T"].hex, game["T"].fp, game.state.units["V"].hex) == ("0507", 2, "0506")
