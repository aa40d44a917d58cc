import pytest

from games.fifth_corps.position import position

GAS = {"chemicals": {"a": [3, 2], "b": [0, 1]}}


def attack(*units, order, side="a", die=6, **more):
    game = position(*units, phase=1 if side == "a" else 2, **more)
    game.send("b" if side == "a" else "a", "standing retreat never", "standing support none")
    return game.send(side, order, dice=[die])


def defend(*units, **more):
    """NATO is being asked what will help M in 0506."""
    game = position("T tank 0505", *units, **more).nato("standing support ask", "standing retreat never")
    return game.pact("attack 0506 with T")


@pytest.mark.rule("fifth-corps", "11.1", "11.11", "11.12", "11.14")
def test_direct_fire_is_doubled_for_the_pact_in_attack_and_compulsory_in_defence():
    units = "T tank 0505", "G gun 0505", "F gun 0505", "M armor 0506", "H howitzer 0506 attack=4"
    game = attack(*units, order="attack 0506 with T G F")
    assert game.reckoning.startswith("34 to 9")
    assert game["H"].fp == 1
    assert attack(*units, order="attack 0505 with M H", side="b").reckoning.startswith("10 to 20")


@pytest.mark.rule("fifth-corps", "11.13", "9.22")
@pytest.mark.parametrize(
    ("defenders", "strength"),
    [
        (["H howitzer 0506"], 2),
        (["H howitzer 0506 defence=1"], 1),
        (["H howitzer 0506 kind=artillery"], 1),
        (["H howitzer 0506", "C cobra 0506"], 3),
        (["H howitzer 0506 fp=5", "M infantry 0506"], 4),
    ],
)
def test_lone_or_exhausted_guns_defend_weakly_and_gain_nothing_for_it(defenders, strength):
    game = position("S scout 0505 attack=2", *defenders)
    before = game["H"].fp
    game.pact("attack 0506 with S", dice=[6])
    assert (game.reckoning.split(" is")[0], game["H"].fp) == (f"2 to {strength}", before)


@pytest.mark.rule("fifth-corps", "11.2", "11.21")
def test_indirect_fire_reaches_its_range_over_anything():
    game = defend("M infantry 0506", "H howitzer 0501", "F howitzer 0512", "U tank 0503")
    assert game.breaks("support F") == "11.21"
    assert game.nato("support H", dice=[6]).reckoning.startswith("14 to 5")


@pytest.mark.rule("fifth-corps", "11.22")
def test_a_gun_in_a_zone_fires_only_at_the_units_that_pin_it():
    game = defend("M infantry 0506", "H howitzer 0504", "F howitzer 0509", "U tank 0510")
    assert game.breaks("support F") == "11.22"
    assert game.nato("support H", dice=[6])["H"].fp == 1


@pytest.mark.rule("fifth-corps", "11.23")
def test_the_three_limits_on_pact_indirect_fire():
    guns = "G gun 0510", "S gun 0511", "B scout 0511", "O gun 0610 division=Y", "A gun 0611 division="
    game = position("T tank 0505", "M armor 0506", *guns)
    for order in ("support S", "hasty support G", "support O"):
        assert game.breaks(f"attack 0506 with T {order}") == "11.23"
    assert game.pact("attack 0506 with T support G A", dice=[6]).reckoning.startswith("24 to 6")
    game.pact("standing support all from G", "done").nato("attack 0505 with M hasty", dice=[6])
    assert game.reckoning.startswith("6 to 15")


@pytest.mark.rule("fifth-corps", "11.24", "12.14")
def test_nato_divisional_support_serves_its_own_nation():
    game = defend(
        "M infantry 0506 nation=German", "H howitzer 0509", "C cobra 0510 division=X", "F howitzer 0609 division="
    )
    assert game.breaks("support H") == game.breaks("support C") == "11.24"
    assert game.nato("support F", dice=[6])["F"].fp == 1


@pytest.mark.rule("fifth-corps", "5.25", "9.51", "5.13", "9.22")
def test_unflipped_support_fires_in_any_phase_for_one_fp_each_time():
    game = position("T tank 0505 fp=1 flipped", "G gun 0510", "H hind 0511", "M armor 0506", phase=5)
    game.pact("attack 0506 with T support G H", "attack 0506 with T hasty support H", "done", dice=[3, 2])
    assert [(game[name].fp, game[name].flipped) for name in "GH"] == [(1, False), (2, False)]


@pytest.mark.rule("fifth-corps", "11.3", "11.33")
def test_the_fp_for_firing_comes_after_the_result_and_can_destroy():
    game = attack("T tank 0505", "G gun 0505 fp=4", "M armor 0506 defence=24", order="attack 0506 with T G")
    assert game["G"].status == "destroyed"
    assert "G was destroyed in 0505 by firing" in game.report("a")


@pytest.mark.rule("fifth-corps", "11.32", "11.33", "11.42")
def test_releasing_costs_one_fp_more_for_either_or_both():
    def fp(order, level=0):
        units = "T tank 0505", f"G gun 0510 fp={level}", "M armor 0506"
        return attack(*units, order=f"attack 0506 with T {order}", sheet=GAS)["G"].fp

    assert (fp("chemicals"), fp("mobile smoke"), fp("mobile chemicals smoke"), fp("support G chemicals")) == (
        1,
        1,
        1,
        2,
    )
    assert (fp("chemicals", 4), fp("support G", 4)) == (5, 5)
    tired = position("T tank 0505", "G gun 0510 fp=4", "M armor 0506", sheet=GAS)
    assert tired.breaks("attack 0506 with T support G chemicals from G") == "11.33"


@pytest.mark.rule("fifth-corps", "11.4", "11.41")
def test_any_gun_of_the_division_in_range_can_release():
    units = "T tank 0505", "G gun 0510", "B scout 0510", "O gun 0610 division=Y", "F gun 0515", "M armor 0506"
    game = position(*units, sheet=GAS)
    assert game.breaks("attack 0506 with T chemicals from O") == "11.23"
    assert game.breaks("attack 0506 with T chemicals from F") == "11.21"
    assert game.pact("attack 0506 with T march chemicals", dice=[1]).reckoning.endswith("chemicals +3: column 8")


@pytest.mark.rule("fifth-corps", "11.43", "11.45", "11.46")
def test_chemicals_shift_by_the_turn_once_and_for_one_combat():
    units = "T tank 0505", "G gun 0510", "F gun 0610", "M armor 0506"
    game = attack(*units, order="attack 0506 with T chemicals", sheet=GAS, turn=2, air="a")
    assert game.reckoning == "14 to 6 is 2-1 in flat; chemicals +2: column 7"
    assert (game["G"].fp + game["F"].fp, game.state.air.points) == (1, 8)
    assert game.pact("attack 0506 with T", dice=[6]).reckoning.endswith("flat: column 5")
    assert defend("M infantry 0506", "H howitzer 0509", sheet=GAS).breaks("support chemicals") == "11.43"


@pytest.mark.rule("fifth-corps", "11.47", "14.14")
def test_an_air_point_releases_chemicals_but_not_smoke_and_helicopters_neither():
    game = position("T tank 0505", "H hind 0510", "M armor 0506", sheet=GAS, air="a")
    assert game.breaks("attack 0506 with T chemicals from H") == "11.47"
    assert game.breaks("attack 0506 with T mobile smoke") == "11.41"
    game.pact("attack 0506 with T chemicals", dice=[6])
    assert (game.reckoning, game.state.air.points) == ("14 to 6 is 2-1 in flat; chemicals +3: column 8", 7)


@pytest.mark.rule("fifth-corps", "11.48")
def test_nato_uses_chemicals_but_not_in_cities():
    units = "M infantry 0506", "H howitzer 0509"
    game = defend(*units, sheet=GAS, turn=2).nato("support chemicals", dice=[6])
    assert game.reckoning.endswith("defender's chemicals -1: column 9")
    assert defend(*units, sheet=GAS, turn=2, hexes={"0506": "flat city"}).breaks("support chemicals") == "11.48"


@pytest.mark.parametrize(
    ("policy", "defence"),
    [("least", 5), ("all", 15), ("none", 2), ("all air 0", 8), ("all from F air 0", 5), ("all against 8-1 or more", 2)],
)
def test_standing_orders_for_support(policy, defence):
    units = "M infantry 0506", "H howitzer 0509", "F howitzer 0609", "C cobra 0510", "W howitzer 0409 fp=3"
    game = position("T tank 0505", *units, air="b").nato(f"standing support {policy}".replace("least", "least air 0"))
    assert game.pact("attack 0506 with T", dice=[6]).reckoning.startswith(f"14 to {defence}")
    assert game["W"].fp == 3


@pytest.mark.rule("fifth-corps", "11.5", "11.51", "11.52", "11.53")
def test_counterbattery_is_one_gun_against_one_on_the_flat_row():
    units = "R rocket 0505", "H howitzer 0509", "F howitzer 0509", "S howitzer 0609 soft"
    game = position(*units, hexes={"0509": "rough woods town"}, sheet=GAS).pact("bombard H with R", dice=[3])
    assert game.reckoning == "5 to 2 is 2-1 in flat: column 5"
    assert [game[name].fp for name in "RHF"] == [1, 1, 0]
    game = position("R rocket 0506", *units[1:], sheet=GAS).pact("bombard S with R chemicals", dice=[6])
    assert (game.reckoning, game["R"].fp) == ("5 to 1 is 5-1 in flat; chemicals +3: column 11", 2)


@pytest.mark.rule("fifth-corps", "11.5", "11.54")
def test_a_gun_bombards_before_it_moves_and_outside_enemy_zones():
    game = position("R rocket 0505", "Q rocket 0708", "H howitzer 0509", "M armor 0808")
    assert game.breaks("bombard H with Q") == game.breaks("bombard M with R") == "11.5"
    game.pact("bombard H with R", "bombard H with R", "move R to 0506", dice=[6, 6])
    assert game["R"].fp == 2
    assert game.breaks("bombard H with R") == "11.5"


@pytest.mark.rule("fifth-corps", "11.55")
def test_a_gun_that_is_hit_is_silent_for_the_phase_and_may_retreat_alone():
    units = (
        "R rocket 0505",
        "T tank 0707",
        "H howitzer 0509 nation=German",
        "A armor 0509 nation=German",
        "M infantry 0708 nation=German",
    )
    game = position(*units, options=["german-doctrine"]).nato(
        "standing retreat always at most 1 hex", "standing support all"
    )
    game.pact("bombard H with R", "attack 0708 with T", dice=[1, 6])
    assert (game["H"].fp, game["A"].hex, game["R"].hex) == (1, "0509", "0505")
    assert game["H"].hex != "0509"
    assert game.reckoning.startswith("14 to 2")
    assert game.pact("done").nato("attack 0707 with M support H", dice=[6]).reckoning.startswith("5 to ")


@pytest.mark.rule("fifth-corps", "11.56")
def test_only_some_pact_guns_bombard():
    game = position("G gun 0505", "R gun 0605 role=rag", "A gun 0405 division=", "H howitzer 0509")
    assert game.breaks("bombard H with G") == game.breaks("bombard H with R") == "11.56"
    assert game.pact("bombard H with A", "done", dice=[6]).nato("bombard G with H", dice=[6])["H"].fp == 1


@pytest.mark.rule("fifth-corps", "11.61", "11.62", "11.63")
def test_rockets_multiply_in_attack_only_and_are_not_doubled():
    units = "T tank 0505", "R rocket 0509", "M armor 0506"
    game = attack(*units, order="attack 0506 with T support R rockets 3")
    assert (game.reckoning[:7], game["R"].fp) == ("29 to 6", 3)
    assert game.breaks("attack 0506 with T support R rockets 3") == "11.61"
    assert (
        attack("T tank 0505", "R rocket 0505", "M armor 0506", order="attack 0506 with T R").reckoning[:7] == "19 to 6"
    )
    defending = position(*units, phase=2).pact("standing support ask").nato("attack 0505 with M")
    assert defending.refused("a", "support R rockets 3")
    assert defending.pact("support R", dice=[6]).reckoning.startswith("6 to 15")


@pytest.mark.rule("fifth-corps", "12.0", "12.11", "12.13")
def test_helicopters_help_any_combat_in_range_and_share_its_result():
    game = position("T tank 0505", "H hind 0520", "B scout 0520", "F hind 2020", "Z hind 0507", "M armor 0506")
    assert game.breaks("attack 0506 with T support F") == "12.11"
    assert game.breaks("attack 0506 with T support Z") == "12.13"
    assert game.pact("attack 0506 with T march support H", dice=[4])["H"].fp == 2
    game = defend("M infantry 0506", "C cobra 0515").nato("support C", dice=[1])
    assert (game["M"].fp, game["C"].fp) == (2, 3)


@pytest.mark.rule("fifth-corps", "12.12", "8.87")
def test_an_attacked_helicopter_defends_with_one_and_pins_its_stack():
    game = position("T tank 0505", "C cobra 0506", "M infantry 0506 defence=1").nato("standing retreat always")
    game.pact("attack 0506 with T", dice=[2])
    assert (game.reckoning[:7], game["M"].hex, game["M"].fp, game["C"].fp) == ("14 to 2", "0506", 3, 4)


def jamming(side="a"):
    units = "T tank 0505 fp=1 flipped", "G gun 0502", "M armor 0506 fp=1 flipped", "H howitzer 0510"
    sheet = {"electronic_warfare": {"a": [2], "b": [1]}}
    game = position(*units, sheet=sheet, stage="plots", air="b").nato("standing support all", "standing retreat never")
    return game if side == "a" else game.pact("standing support all", "pass")


@pytest.mark.rule("fifth-corps", "18.2", "18.21", "18.23", "18.24")
def test_jamming_cuts_the_defender_off_for_one_attack():
    game = jamming().pact("attack 0506 with T support G jam", dice=[3, 6])
    assert game.reckoning.startswith("19 to 6")
    assert game.report("b").index("with G.") < game.report("b").index("Jamming")
    assert game.pact("attack 0506 with T hasty", dice=[6]).reckoning.startswith("14 to 8")
    assert jamming().pact("attack 0506 with T jam", dice=[4, 6]).reckoning.startswith("14 to 8")
    assert jamming("b").nato("attack 0505 with M jam", dice=[4, 6]).reckoning.startswith("6 to 10")
    assert jamming("b").nato("attack 0505 with M jam", dice=[5, 6]).reckoning.startswith("6 to 15")


@pytest.mark.rule("fifth-corps", "18.1", "18.12", "18.22", "18.25")
def test_ew_points_come_twice_a_turn_and_are_spent_even_in_vain():
    game = jamming()
    game.pact("attack 0506 with T march jam jam", dice=[1, 1])
    assert game.state.jamming["a"] == 1
    game.pact("done").nato("pass")
    assert game.state.jamming["a"] == 2
    game = (
        jamming("b")
        .nato("flip H", "done")
        .pact("pass")
        .nato("attack 0505 with M jam", "done", dice=[6, 4])
        .pact("pass")
    )
    assert game.state.phase.number == 6
    assert game.breaks("attack 0505 with M jam") == "18.1"


@pytest.mark.rule("fifth-corps", "11.61")
@pytest.mark.parametrize(
    ("clause", "strength", "levels"),
    [("", 22, [1, 1]), ("rockets 2", 30, [2, 2]), ("rockets 3 1", 32, [3, 1]), ("rockets 1 4", 31, [1, 4])],
)
def test_each_rocket_unit_has_a_multiple_of_its_own(clause, strength, levels):
    units = "T tank 0505", "R rocket 0508", "Q rocket 0509 attack=3", "M armor 0506"
    game = attack(*units, order=f"attack 0506 with T support R Q {clause}")
    assert (game.reckoning.split()[0], [game[name].fp for name in "RQ"]) == (str(strength), levels)
    assert position(*units).breaks("attack 0506 with T support R Q rockets 1 2 3") == "11.61"
    assert position(*units).breaks("attack 0506 with T support R Q rockets 1 6") == "11.61"


def test_a_refusal_of_chemicals_says_what_stops_the_nearest_guns():
    units = "T tank 0505", "A armor 0506", "G gun 0515", "H gun 0504 fp=5"
    game = position(*units, sheet={"chemicals": {"a": [2]}})
    refusal = str(game.refused("a", "attack 0506 with T chemicals"))
    assert "H is at its maximum FP level; G is 9 hexes away, and its range is 6" in refusal
