import pytest

from games.fifth_corps.position import position

ROAD = " ".join(f"05{file:02}" for file in range(1, 21))
GATES = {"0501": "flat exit-road", "0520": "flat exit-road"}


def next_turn(*units, hexes=None, hexsides=None, **more):
    return position(*units, hexes=GATES | (hexes or {}), hexsides={ROAD: "road"} | (hexsides or {}), **more).end_turn()


def recovers(unit, *others, **more):
    return next_turn(f"U {unit} fp=2", *others, **more)["U"].fp < 2


@pytest.mark.rule("fifth-corps", "9.3", "9.6", "11.31", "12.2")
@pytest.mark.parametrize(
    ("unit", "after"),
    [
        ("armor 0505 fp=3 flipped", 2),
        ("armor 0505 fp=3", 2),
        ("armor 0505 fp=4 flipped", 3),
        ("howitzer 0505 fp=3 flipped", 1),
        ("howitzer 0505 fp=1", 0),
        ("cobra 0505 fp=3", 2),
    ],
)
def test_supplied_units_turn_face_up_and_shed_friction(unit, after):
    game = next_turn(f"U {unit}", "T tank 2010")
    assert (game["U"].fp, game["U"].flipped) == (after, False)


@pytest.mark.rule("fifth-corps", "9.45", "10.0")
def test_unsupplied_units_shed_nothing_and_suffer_nothing_else():
    game = next_turn("A armor 1505 fp=2 flipped", "B armor 1705 fp=4 flipped", "T tank 1905")
    assert [(game[name].fp, game[name].flipped) for name in "AB"] == [(2, False), (4, True)]
    assert "except those out of supply: A, B" in game.report("b")
    assert game.pact("pass").nato("move A to 1517").spent == 12


@pytest.mark.rule("fifth-corps", "9.42", "9.44", "9.4")
def test_combat_friction_flips_only_at_the_fifth_point():
    def struck(fp):
        return position(f"T tank 0505 fp={fp}", "A armor 0506 attack=10", phase=2).nato("attack 0505 with A", dice=[1])[
            "T"
        ]

    assert (struck(3).fp, struck(3).flipped) == (4, False)
    assert (struck(4).fp, struck(4).flipped) == (5, True)


@pytest.mark.rule("fifth-corps", "9.52")
def test_a_unit_can_be_flipped_in_the_initial_phase_so_as_to_move_later():
    game = position("T tank 0505", "U tank 0705", "V tank 0905 formation=Y", "W tank 1105 formation=Y")
    assert "neither moved nor flipped: U, V and W" in game.preview("a", "flip T", "done")
    game.pact("flip T", "flip all of Y", "done")
    assert [(game[name].fp, game[name].flipped) for name in "TUW"] == [(1, True), (0, False), (1, True)]
    assert game.breaks("flip U") == "9.52"
    assert game.pact("move T to 0506").spent == 2


def test_the_fp_for_acting_can_destroy_a_unit():
    game = position("S scout 0505 fp=3", "M armor 0506").pact("attack 0506 with S anyway", "done", dice=[6])
    assert game["S"].status == "destroyed"


@pytest.mark.rule("fifth-corps", "10.1", "10.31")
def test_a_line_is_six_points_to_a_road_that_runs_to_a_source():
    assert recovers("armor 1105")
    assert not recovers("armor 1205")
    assert not recovers("armor 1105 flipped", hexes={f"08{file:02}": "broken" for file in range(1, 21)})
    assert not recovers("armor 0505", hexes={"0501": "flat"})
    assert not recovers("armor 1505", hexsides={"1505 1506 1507": "road"})


@pytest.mark.rule("fifth-corps", "10.11", "6.14")
def test_enemies_and_their_zones_cut_the_road_unless_troops_hold_it():
    assert not recovers("armor 0515", "G gun 0503")
    assert not recovers("armor 0515", "T tank 0603")
    assert recovers("armor 0515", "T tank 0603", "A armor 0503", "B armor 0504")
    assert not recovers("armor 0515", "T tank 0603", "A armor 0503", "B howitzer 0504")


@pytest.mark.rule("fifth-corps", "10.12")
def test_roadless_rough_and_unbridged_rivers_cut_a_line():
    assert not recovers("armor 0705", hexes={f"06{file:02}": "rough" for file in range(1, 21)})
    assert recovers("armor 0515", hexes={"0503": "marsh"})
    river = {"hexsides": {"0517 0518": "river"}}
    assert not recovers("gun 0505", **river)
    assert recovers("gun 0505", "E engineer 0517", **river)


@pytest.mark.rule("fifth-corps", "10.16")
def test_nato_draws_nothing_through_the_east():
    assert not recovers("armor 0515", hexes={"0503": "flat east"})


@pytest.mark.rule("fifth-corps", "10.17", "10.32")
def test_the_pact_draws_supply_from_the_east_through_cities_that_it_has_passed():
    city = {"0517": "flat city"}
    assert recovers("gun 0505")
    assert not recovers("gun 0505", hexes={"0520": "flat"})
    assert not recovers("gun 0505", hexes=city)
    assert recovers("gun 0505", hexes={"0517": "flat city east"})
    game = position("U gun 0505 fp=2", "T tank 0518", "A armor 1017", hexes=GATES | city, hexsides={ROAD: "road"})
    assert game.pact("move T via 0517 0516 to 0508").end_turn()["U"].fp == 0
    assert game.pact("flip U", "done").nato("move A via 0517 to 1017").end_turn()["U"].fp == 1


@pytest.mark.rule("fifth-corps", "10.2")
def test_pact_troops_need_no_line_for_four_turns_but_its_guns_do():
    assert recovers("tank 1505", turn=3)
    assert not recovers("tank 1505", turn=4)
    assert not recovers("gun 1505")


@pytest.mark.rule("fifth-corps", "9.21")
def test_a_unit_that_cannot_bear_the_fp_for_acting_is_said_to_be_doomed():
    game = position("A armor 0505 fp=2", "T tank 0510", phase=2).nato("move A to 0506")
    assert "exhaustion" not in game.asked("b").prompt(game.state)
    game["A"].fp = game["A"].maximum
    assert "A will be destroyed by exhaustion when you go on" in game.asked("b").prompt(game.state)
