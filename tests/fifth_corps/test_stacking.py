import pytest

from games.fifth_corps.position import position

PRINTED_AVERAGES = ["011223", "112233", "122334", "223344", "233445", "334455"]


@pytest.mark.rule("fifth-corps", "7.11")
def test_the_pact_stacks_three_units_and_one_regiment():
    game = position("T tank 0505", "A scout 0505", "U tank 0507", "B scout 0508", "C scout 0509")
    assert game.breaks("move U to 0505") == "7.11"
    assert game.pact("move B to 0505").breaks("move C to 0505") == "7.11"


@pytest.mark.rule("fifth-corps", "7.12")
def test_nato_stacks_two_units_of_one_nation():
    game = position("A armor 0505", "B armor 0507", "C armor 0508", "G armor 0504 nation=German", phase=2)
    assert game.breaks("move G to 0505 overstack") == "7.12"
    assert game.nato("move G via 0505 0506", "move B to 0505").breaks("move C to 0505") == "7.12"


@pytest.mark.rule("fifth-corps", "7.0", "7.22")
def test_excess_units_are_lost_at_the_end_of_the_phase():
    def crowded():
        return position("T tank 0505", "R rifle 0507 defence=5").pact("move R to 0505 overstack")

    assert crowded().pact("move T to 0504", "done")["R"].status == "map"
    assert crowded().breaks("done") == "7.0"
    assert crowded().pact("done anyway")["R"].status == "destroyed"
    assert crowded().pact("standing losses weakest first T", "done anyway")["T"].status == "destroyed"
    asked = crowded().pact("standing losses ask", "done anyway")
    assert asked.breaks("lose T R") == "7.0"
    assert asked.pact("lose T")["T"].status == "destroyed"


@pytest.mark.rule("fifth-corps", "7.0", "7.22")
def test_excess_units_are_lost_at_any_combat():
    game = position("T tank 0505", "R rifle 0507 defence=5", "U tank 1010", "M infantry 1011")
    game.pact("move R to 0505 overstack", "attack 1011 with U anyway", dice=[6])
    assert game["R"].status == "destroyed"


@pytest.mark.rule("fifth-corps", "7.3", "7.31", "7.4", "9.43")
@pytest.mark.parametrize("resident", range(6))
def test_the_average_table(resident):
    for arriving in range(1, 6):
        units = f"T tank 0505 fp={resident}", f"B scout 0506 fp={arriving - 1} maximum=5", "Z tank 1010"
        game = position(*units).pact("move B to 0505", "flip Z")
        assert game["T"].fp == game["B"].fp == int(PRINTED_AVERAGES[resident][arriving])


@pytest.mark.rule("fifth-corps", "7.32", "11.34")
def test_guns_and_helicopters_keep_their_own_levels():
    game = position("T tank 0505 fp=4", "G gun 0506", "H hind 0506 fp=2").pact("move G H to 0505", "done")
    assert [(game[name].fp, game[name].flipped) for name in "TGH"] == [(4, False), (1, True), (3, True)]


@pytest.mark.rule("fifth-corps", "7.33")
def test_joining_a_unit_flips_it_so_that_it_can_move_later():
    game = position("T tank 0505 fp=2", "S scout 0506 fp=1 flipped", phase=3).pact("move S to 0505", "move T to 0504")
    assert (game["T"].hex, game["T"].fp, game.spent) == ("0504", 2, 2)


@pytest.mark.rule("fifth-corps", "7.34")
def test_the_option_of_individual_levels():
    game = position("T tank 0505 fp=4", "S scout 0506", options=["individual-friction"]).pact("move S to 0505", "done")
    assert (game["T"].fp, game["T"].flipped, game["S"].fp) == (4, False, 1)


@pytest.mark.rule("fifth-corps", "7.35")
def test_averaging_never_destroys_a_unit():
    game = position("T tank 0505 fp=5 flipped", "S scout 0506 fp=3", "Z tank 1010").pact("move S to 0505", "flip Z")
    assert (game["T"].fp, game["S"].fp, game["S"].status) == (5, 4, "map")


@pytest.mark.rule("fifth-corps", "7.0")
def test_guns_in_an_overstacked_hex_cannot_fire():
    guns = (f"{name} gun 0502" for name in "ABC")
    game = position("T tank 0505", *guns, "D gun 0501", "M armor 0506").pact("move D to 0502 overstack")
    assert game.breaks("attack 0506 with T support D") == "7.11"


@pytest.mark.rule("fifth-corps", "7.3")
def test_a_unit_that_is_joined_for_an_attack_averages_too():
    game = position("T tank 0503 fp=2", "S scout 0505", "M infantry 0506")
    game.pact("move T to 0505", "attack 0506 with T S", "done", dice=[6])
    assert game["T"].fp == game["S"].fp == 2


@pytest.mark.rule("fifth-corps", "36.61")
def test_unready_us_units_do_not_average():
    game = position("C cavalry 0504 fp=1", "M infantry 0505 frozen", "A armor 1010", phase=2).nato(
        "move C to 0505", "flip A"
    )
    assert (game["C"].fp, game["M"].fp, game["M"].flipped) == (2, 0, False)
