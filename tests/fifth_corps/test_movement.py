from contextlib import suppress

import pytest

from games.fifth_corps.position import position
from games.fifth_corps.rules.movement import Disengaging, Mover
from games.fifth_corps.rules.terrain import Ground
from games.kit.errors import Illegal

ROAD = "0510 0509 0508 0507 0506 0505"
WEST_EXIT = {"exits": [{"edge": "west"}]}


def cost(unit, *others, to="0509", **ground):
    """What the first unit pays to go from 0510 to a hex."""
    side = position(unit).state.units["U"].side
    game = position(unit, *others, phase=1 if side == "a" else 2, **ground)
    return game.send(side, f"move U via {to}").spent


@pytest.mark.rule("fifth-corps", "3.41", "5.0")
def test_a_unit_has_twelve_points():
    game = position("T tank 0515")
    fault = game.refused("a", "move T to 0502")
    assert (fault.reason, fault.hint) == ("that costs 13 OP, and T has 12", "It can get as far as 0503.")
    assert game.pact("move T to 0503").spent == 12


@pytest.mark.rule("fifth-corps", "5.1", "9.21", "9.4")
def test_acting_flips_a_unit_and_points_are_not_saved():
    game = position("T tank 0515").pact("move T to 0514", "move T to 0513", "done")
    assert (game["T"].fp, game["T"].flipped) == (1, True)
    assert game.breaks("move T to 0506") == "5.1"
    assert game.pact("move T to 0507", "done")["T"].fp == 2


@pytest.mark.rule("fifth-corps", "5.11", "7.2", "7.21")
def test_a_stack_moves_as_one_and_the_units_that_it_drops_are_finished():
    game = position("T tank 0515", "S scout 0515", "E scout 0515").pact("move T S E to 0512")
    assert game.spent == 3
    game.pact("move T S to 0510")
    assert (game.spent, game["E"].fp, game["T"].fp) == (5, 1, 0)
    assert game.breaks("move E to 0511") == "5.11"
    game.pact("done")
    assert [(game[name].fp, game[name].flipped) for name in "TSE"] == [(1, True)] * 3


@pytest.mark.rule("fifth-corps", "5.12")
def test_a_flipped_unit_pays_more_for_everything():
    flipped = "U tank 0510 fp=1 flipped"
    assert cost(flipped) == 2
    assert cost(flipped, hexsides={ROAD: "road"}) == 1.5
    assert cost(flipped, hexsides={ROAD: "autobahn"}) == 1
    assert position(flipped, "M infantry 0509").pact("attack 0509 with U hasty", dice=[6]).spent == 4
    assert position(flipped, "C cavalry 0509").pact("move U to 0511").spent == 7 + 2


@pytest.mark.rule("fifth-corps", "5.21")
def test_friends_can_be_passed_through_and_enemies_cannot():
    game = position("T tank 0510", "U tank 0509", "H howitzer 0507")
    assert game.breaks("move T via 0509 0508 0507") == "5.21"
    assert game.pact("move T via 0509 0508").spent == 2


@pytest.mark.rule("fifth-corps", "5.24", "9.53", "8.23")
def test_a_unit_at_its_maximum_only_defends():
    game = position("T tank 0510 fp=5 flipped", "G gun 0512 fp=5 flipped", "U tank 0409", "M armor 0509")
    assert game.breaks("move T to 0511") == "5.24"
    assert game.breaks("attack 0509 with T") == "8.23"
    assert game.breaks("attack 0509 with U support G") == "11.33"
    game.pact("pass").nato("attack 0510 with M", dice=[6])
    assert game.reckoning.startswith("6 to 10")


@pytest.mark.rule("fifth-corps", "5.26")
def test_nato_keeps_out_of_the_east_and_off_the_east_edge():
    game = position("M armor 0517", hexes={"0617": "flat east"}, phase=2)
    assert [game.breaks(f"move M to {hex}") for hex in ("0617", "0519", "0520")] == ["5.26"] * 3
    assert game.nato("move M to 0518")["M"].hex == "0518"


@pytest.mark.rule("fifth-corps", "5.31")
def test_an_autobahn_is_half_a_point_whatever_is_on_it():
    assert cost("U tank 0510", "S scout 0509", hexes={"0509": "rough woods"}, hexsides={ROAD: "autobahn"}) == 0.5


@pytest.mark.rule("fifth-corps", "5.32")
def test_traffic_slows_a_road():
    road = {"hexes": {"0509": "rough"}, "hexsides": {ROAD: "road"}}
    assert cost("U tank 0510", **road) == 0.5
    assert cost("U scout 0510", "S scout 0509", **road) == 1
    assert cost("U tank 0510", "S scout 0508", **road) == 1
    assert cost("U scout 0510", "S scout 0508", **road) == 0.5
    assert cost("U tank 0510", "S scout 0609", **road) == 0.5
    assert cost("U tank 0510", "S scout 0509", "R scout 0508", **road) == 1
    assert position("A scout 0510", "B scout 0510", "S scout 0508", **road).pact("move A B to 0509").spent == 1


@pytest.mark.rule("fifth-corps", "5.33", "13.31")
def test_access_costs_one_into_an_empty_hex_and_infantry_treats_roads_so():
    rough = {"0509": "rough"}
    assert cost("U tank 0510", hexes=rough, hexsides={ROAD: "access"}) == 1
    assert cost("U tank 0510", "S scout 0509", hexes=rough, hexsides={ROAD: "access"}) == 6
    assert cost("U airmobile 0510", hexes=rough, hexsides={ROAD: "autobahn"}) == 1
    assert cost("U airmobile 0510", "S scout 0509", hexes=rough, hexsides={ROAD: "road"}) == 6


@pytest.mark.rule("fifth-corps", "5.34")
def test_rivers():
    river, bridge = {"0510 0509": "river"}, {"0510 0509": "river bridge"}
    assert (cost("U tank 0510", hexsides=river), cost("U armor 0510", hexsides=river)) == (4, 6)
    assert cost("U gun 0510", hexsides=bridge) == 1
    game = position("G gun 0510", "H hind 0510", hexsides=river)
    assert game.breaks("move G via 0509") == game.breaks("move H via 0509") == "5.34"


@pytest.mark.rule("fifth-corps", "5.35", "5.5")
@pytest.mark.parametrize(
    ("terrain", "pact", "nato"),
    [
        ("flat", 1, 1),
        ("flat woods", 3, 3),
        ("broken town", 2, 2),
        ("broken woods", 4, 4),
        ("rough", 6, 6),
        ("rough woods", 8, 8),
        ("marsh", 7, 7),
        ("broken city", 2, 1),
    ],
)
def test_the_cost_chart(terrain, pact, nato):
    hexes = {"0509": terrain}
    assert (cost("U tank 0510", hexes=hexes), cost("U armor 0510", hexes=hexes)) == (pact, nato)


@pytest.mark.rule("fifth-corps", "5.5")
def test_no_road_speeds_the_pact_through_a_western_city():
    road = {ROAD: "autobahn"}
    assert cost("U tank 0510", hexes={"0509": "flat city"}, hexsides=road) == 2
    assert cost("U armor 0510", hexes={"0509": "flat city"}, hexsides=road) == 0.5
    assert cost("U tank 0510", hexes={"0509": "flat city east"}, hexsides=road) == 0.5


def test_move_to_takes_the_cheapest_path_and_the_preview_shows_it():
    game = position("T tank 0510", hexes={"0509": "rough"}, hexsides={"0510 0609 0608 0508": "road"})
    assert game.preview("a", "move T to 0508") == "move T via 0609 0608 0508\n0510 to 0508: 1½ OP, leaving 10½."


@pytest.mark.rule("fifth-corps", "5.41", "5.42", "5.43")
def test_a_unit_leaves_the_map_only_by_a_road_that_the_scenario_allows():
    gate = {"0501": "flat exit-road"}
    assert position("T tank 0502", hexes=gate).breaks("exit T at 0501") == "5.41"
    game = position("T tank 0502 worth=-8", "U tank 0513", hexes=gate, sheet=WEST_EXIT)
    assert game.breaks("exit T at 0601") == "5.42"
    assert game.refused("a", "exit U at 0501").reason == "that costs 12½ OP, and U has 12"
    game.pact("exit T at 0501")
    assert (game["T"].status, game.state.exit_points) == ("exited", 2 * 13)
    assert "has left the map" in game.refused("a", "move T to 0502").reason


@pytest.mark.rule("fifth-corps", "5.44")
def test_nobody_retreats_off_the_map():
    game = position(
        "S scout 0101", "M armor 0102", "N armor 0201", hexes={"0101": "flat exit-road"}, sheet=WEST_EXIT, phase=2
    )
    game.pact("standing retreat always").nato("attack 0101 with M N", dice=[1])
    assert (game["S"].hex, game["S"].fp) == ("0101", 3)


@pytest.mark.rule("fifth-corps", "5.45", "17.15", "10.14")
def test_an_exit_closes_the_hex_to_the_enemys_arrivals_and_supply():
    def after_exit(unit):
        ground = {"hexes": {"0501": "flat exit-road"}, "hexsides": {"0501 0502 0503 0504 0505": "road"}}
        game = position(unit, "M armor 0505 fp=2", "N armor due", sheet=WEST_EXIT, **ground)
        return game.pact("exit U at 0501", "done")

    closed = after_exit("U tank 0502")
    assert closed.breaks("enter N at 0501") == "17.15"
    assert closed.end_turn()["M"].fp == 2
    assert after_exit("U gun 0502").nato("enter N at 0501").end_turn()["M"].fp == 1


@pytest.mark.rule("fifth-corps", "6.0", "6.11", "5.22")
def test_a_zone_of_control_is_free_to_enter_and_stops_a_unit():
    game = position("T tank 0510", "M infantry 0507").pact("move T to 0508")
    assert game.spent == 2
    assert game.breaks("move T via 0608") == "5.22"
    for kind in ("howitzer", "cobra"):
        assert position("T tank 0510", f"M {kind} 0507").pact("move T via 0509 0508 0607 0606")["T"].hex == "0606"
    assert position("M armor 0510", "E engineer 0507", phase=2).nato("move M via 0509 0508 0607 0606").spent == 4


@pytest.mark.rule("fifth-corps", "5.22", "8.13", "5.15")
def test_a_unit_that_clears_its_zone_moves_on_and_pays_nothing_to_advance():
    game = position("T tank 0510", "C cavalry 0507 fp=3")
    game.pact("move T to 0508", "attack 0507 with T hasty", "move T to 0502", dice=[2])
    assert (game["C"].status, game["T"].hex, game.spent) == ("destroyed", "0502", 2 + 3 + 5)


@pytest.mark.rule("fifth-corps", "6.12", "6.13", "6.14")
def test_friendly_zones_neither_hinder_movement_nor_cancel_the_enemys():
    game = position("T tank 0511", "U tank 0609", "S scout 0508", "M infantry 0507", "N infantry 0407")
    assert game.breaks("move T via 0510 0509 0508 0608") == "5.22"
    assert game.pact("move T via 0510 0509 0508").spent == 3


@pytest.mark.rule("fifth-corps", "6.15")
def test_zones_reach_out_of_cities_but_not_in():
    game = position("T tank 0509", "M infantry 0507", hexes={"0508": "flat city", "0507": "flat city"})
    assert game.breaks("move T via 0508 0607 0606") == "5.22"
    assert game.pact("move T via 0508 0608").spent == 3


@pytest.mark.rule("fifth-corps", "6.2", "6.21", "5.23", "6.25")
def test_breaking_contact():
    game = position("T tank 0508", "M infantry 0507", "N infantry 0512")
    assert game.breaks("move T via 0607") == "5.23"
    game.pact("move T to 0509", dice=[3])
    assert (game["T"].hex, game.spent) == ("0509", 7)
    assert game.breaks("move T to 0511") == "6.25"
    attacked = position("T tank 0508", "M armor 0507").pact("attack 0507 with T march", dice=[4])
    assert attacked.breaks("move T to 0509") == "5.22"


@pytest.mark.rule("fifth-corps", "6.22")
def test_failing_to_break_contact_costs_the_phase():
    game = position("T tank 0508", "M infantry 0507").pact("move T to 0509", dice=[4])
    assert (game["T"].hex, game["T"].fp, game["T"].flipped) == ("0508", 1, True)
    assert game.breaks("attack 0507 with T") == "5.11"


@pytest.mark.rule("fifth-corps", "6.23", "6.24")
def test_a_rearguard_or_a_lone_company_makes_it_certain():
    assert position("T tank 0508", "S scout 0508", "M infantry 0507").pact("move T to 0509").spent == 7
    assert position("T tank 0508", "C cavalry 0507").pact("move T to 0509").spent == 7
    for others in (("G gun 0508", "M infantry 0507"), ("C cavalry 0507", "D cavalry 0507")):
        assert position("T tank 0508", *others).pact("move T to 0509", dice=[6])["T"].hex == "0508"


@pytest.mark.rule("fifth-corps", "L689")
def test_the_optional_modifiers_to_breaking_contact():
    def modifier(*others, **more):
        game = position("T tank 0508", "M infantry 0507", *others, options=["disengagement-modifiers"], **more)
        (attempt,) = game.pact("move T via 0509", dice=[4]).events(Disengaging)
        assert attempt.free == (attempt.modifier < 0)
        return attempt.modifier

    assert modifier() == 0
    assert modifier(turn=2) == modifier(hexsides={"0507 0508": "river"}) == -1
    assert modifier(change=lambda state: setattr(state.air, "fog", True)) == -1
    assert modifier(turn=2, hexsides={"0507 0508": "river"}) == -1
    assert modifier("N infantry 0607", "O infantry 0407") == 2


@pytest.mark.parametrize("name", ["T", "G", "M", "H"])
def test_the_steps_that_a_search_looks_up_are_those_that_the_rules_allow(name):
    def spoil(state):
        state.land.blown, state.land.craters, state.land.fallout = ["0507 0508"], ["0511"], ["0513"]

    units = "T tank 0503", "G gun 0505", "E engineer 0608", "S scout 0510", "M armor 0515", "H howitzer 0516"
    sides = {" ".join(f"05{file:02}" for file in range(1, 21)): "road", "0507 0508": "road river bridge"}
    game = position(*units, hexsides=sides | {"0608 0609": "river", "0610 0510": "access"}, phase=2, change=spoil)
    mover = Mover(Ground(game.state), [game[name]])
    for here in mover.ground.grid:
        allowed = []
        for there in mover.ground.grid.neighbours(here):
            with suppress(Illegal):
                allowed.append((there, mover.step(here, there, 0)))
        assert mover.steps(here) == allowed


def test_toward_goes_round_a_block_unless_the_way_is_given():
    units, road = ("A armor 0505", "T tank 0508"), {" ".join(f"05{file:02}" for file in range(1, 21)): "autobahn"}
    assert position(*units, hexsides=road, phase=2).nato("move A toward 0516 via 0506")["A"].hex == "0507"
    game = position(*units, hexsides=road, phase=2).nato("move A toward 0516")
    assert game.state.theatre.grid.distance(game["A"].hex, "0516") < 8
