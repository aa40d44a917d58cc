import pytest

from games.fifth_corps.position import position

GATES = {
    "0501": "flat exit-road",
    "0901": "flat exit-autobahn",
    "0520": "flat exit-autobahn",
    "1220": "flat exit-road",
    "1320": "flat exit-road",
}
NATO = [f"{name} armor due" for name in "ABC"]
DIVISION = ["A tank due", "B scout due", "C tank due", "D scout due"]


def arriving(*others, **more):
    return position(*DIVISION, *others, hexes=GATES, columns={"X": ["A B", "C D"]}, **more)


@pytest.mark.rule("fifth-corps", "17.0", "17.1", "17.12", "5.42")
@pytest.mark.parametrize(("gate", "costs"), [("0901", [0.5, 1, 1.5]), ("0501", [0.5, 1.5, 2.5])])
def test_each_arrival_queues_behind_the_last(gate, costs):
    game = position(*NATO, "D armor due", hexes=GATES, phase=2)
    assert game.breaks("enter A at 0601") == game.breaks("enter A at 0520") == "17.0"
    paid = [
        game.nato(f"enter {name} at {gate} to {gate[:2]}0{step + 1}").spent - step for step, name in enumerate("ABC")
    ]
    assert paid == costs
    assert game.nato(f"enter D at {'0501' if gate == '0901' else '0901'} to 0703").spent == 3.5


@pytest.mark.rule("fifth-corps", "17.11")
def test_arrivals_come_on_singly():
    game = position(*NATO, hexes=GATES, phase=2)
    assert game.nato("enter A B at 0501").state.phase.finished == ["A"]
    assert game.breaks("move A B to 0502") == "5.11"


@pytest.mark.rule("fifth-corps", "17.13")
def test_arrivals_come_in_their_own_turns_initial_phase_or_never():
    game = position(*NATO, "L armor due due=2", hexes=GATES, phase=2)
    assert game.breaks("enter L at 0501") == "17.13"
    assert game.refused("b", "enter A to 0503", "done").reason == "B and C would be lost, not having been brought on"
    game.nato("enter A to 0503", "forfeit", "done")
    assert [game[name].status for name in "ABL"] == ["map", "forfeited", "due"]


@pytest.mark.rule("fifth-corps", "17.14")
def test_an_entry_hex_may_be_controlled_but_not_held_by_the_enemy():
    game = position(*NATO, "T tank 0501", "U tank 0902", hexes=GATES, phase=2)
    assert (game.breaks("enter A at 0501"), game.breaks("enter A at 0901 via 1001")) == ("17.14", "5.22")
    assert game.nato("enter A at 0901")["A"].hex == "0901"


@pytest.mark.rule("fifth-corps", "17.2", "17.21")
def test_a_division_enters_in_two_ordered_columns_within_eight_hexes():
    game = arriving()
    assert game.breaks("assign X to 0520 1320") == "17.21"
    game.pact("assign X to 0520 1220")
    assert (game.breaks("enter B"), game.breaks("enter A at 1220")) == ("17.2", "17.21")
    game.pact("enter C to 1215", "enter A to 0515", "enter D", "enter B")
    assert [game[name].hex for name in "ABCD"] == ["0515", "0520", "1215", "1220"]


@pytest.mark.rule("fifth-corps", "17.22")
def test_entry_hexes_are_assigned_before_anything_moves():
    game = arriving("T tank 1010")
    assert game.breaks("enter A at 0520") == "17.22"
    game.pact("move T to 1011 anyway")
    assert game.breaks("assign X to 0520") == "17.22"


@pytest.mark.rule("fifth-corps", "17.23", "17.26")
def test_a_column_keeps_to_one_route_for_one_phase():
    game = arriving().pact("assign X to 0520 1220", "enter A via 0519 0518 0517")
    assert game.breaks("enter B via 0519 0618") == "17.23"
    assert "0519 0518 0517 0616" in game.preview("a", "enter B to 0616")
    game.pact("enter B to 0519", "forfeit C D", "done")
    assert game.pact("move B via 0618")["B"].hex == "0618"


@pytest.mark.rule("fifth-corps", "17.23A", "17.24")
def test_columns_on_one_road_come_one_after_the_other_and_do_not_mix():
    game = arriving().pact("assign X to 0520", "enter A to 0517")
    assert game.breaks("enter C to 0518") == "17.23A"
    game.pact("enter B to 0517", "enter C via 0519 0518 0517 0516")
    assert game.spent == 1.5 + 4
    assert game.breaks("enter D to 0517") == "17.24"


@pytest.mark.rule("fifth-corps", "17.25")
def test_non_divisional_units_follow_a_column():
    army = "E engineer due formation=Army", "F engineer due formation=Army"
    game = arriving(*army).pact("assign X to 0520 1220", "assign Army to 1220", "enter C to 1217")
    assert game.breaks("enter F") == "17.25"
    assert game.pact("enter D to 1218").breaks("enter F via 1120") == "17.23"
    assert game.pact("enter F to 1219", "enter E")["E"].hex == "1220"


@pytest.mark.rule("fifth-corps", "17.25A")
def test_an_artillery_division_enters_anywhere_in_any_order_behind_others():
    guns = (f"{name} gun due formation=Guns division= role=artillery-division" for name in "GHI")
    game = arriving(*guns).pact(
        "assign X to 0520", "attach G at 0520", "attach H I at 1320", "enter I to 1318", "enter H via 1220"
    )
    assert game.breaks("enter G") == "17.25A"
    assert game.pact("march X to 0512", "enter G via 0619")["G"].hex == "0619"


@pytest.mark.rule("fifth-corps", "17.25")
@pytest.mark.parametrize(("clause", "first", "second"), [("", [], ["E"]), ("behind A", ["E"], []), ("alone", [], [])])
def test_a_non_divisional_unit_joins_the_column_that_its_owner_names_or_none(clause, first, second):
    game = arriving("E engineer due formation=Army").pact("assign X to 0520", f"attach E at 0520 {clause}")
    assert [column.tail for column in game.state.phase.columns] == [first, second]
    if clause == "alone":
        assert game.pact("enter E via 0619")["E"].hex == "0619"
    if clause == "behind A":
        assert game.pact("enter A to 0515", "enter B to 0516").breaks("enter C") == "17.23A"
        assert game.pact("enter E to 0516", "enter C")["E"].hex == "0516"


@pytest.mark.rule("fifth-corps", "17.25")
def test_a_later_assignment_leaves_a_unit_where_its_owner_put_it():
    army = "E engineer due formation=Army", "F engineer due formation=Army", "Y tank due formation=Y"
    game = position(*DIVISION, *army, hexes=GATES, columns={"X": ["A B", "C D"], "Y": ["Y"]})
    assert game.breaks("attach E at 0520 behind A") == "17.25"
    assert game.breaks("assign X to 0520", "attach E at 1220 behind A") == "17.21"
    game.pact("attach F at 0520 alone", "assign X to 0520", "attach E at 0520 behind B", "assign Y to 0520")
    assert [column.tail for column in game.state.phase.columns] == [["E"], [], []]


@pytest.mark.rule("fifth-corps", "17.23")
def test_a_column_may_turn_back_and_cross_its_own_route():
    route = "0519 0518 0517 0518 0618 0617 0517 0516"
    game = arriving().pact("assign X to 0520 1220", f"enter A via {route}")
    assert game.breaks("enter B via 0519 0518 0517 0516") == "17.23"
    assert game.pact("enter B via 0519 0518 0517 0518").breaks("move B via 0517") == "17.23"
    assert (game.pact("move B to 0516")["B"].hex, game.spent) == ("0516", 9)


@pytest.mark.rule("fifth-corps", "17.23")
def test_the_path_of_the_unit_furthest_from_the_entry_must_hold_the_column():
    game = arriving().pact("assign X to 0520 1220", "enter A via 0519 0518 0517 0516 0517 0618")
    assert game.breaks("enter B to 0516") == "17.23"
    assert game.pact("enter B to 0519")["B"].hex == "0519"


@pytest.mark.rule("fifth-corps", "17.13", "17.2")
def test_a_column_can_go_on_without_a_forfeited_unit():
    game = arriving().pact("assign X to 0520 1220", "forfeit A C", "enter B to 0518")
    assert game.breaks("enter A") == "17.2"
    assert game.pact("enter C")["C"].hex == "1220"


def test_march_brings_a_division_on_in_order_and_later_moves_it_from_the_front():
    game = arriving(hexsides={" ".join(f"05{file:02}" for file in range(1, 21)): "autobahn"})
    assert game.breaks("march X to 0510") == "17.22"
    game.pact("assign X to 0520", "march X to 0510", "done")
    assert [game[name].hex for name in "ABCD"] == ["0510", "0510", "0511", "0511"]
    game.pact("march X to 0903 via 0503")
    assert [game[name].hex for name in "ABCD"] == ["0702", "0702", "0602", "0702"]


def test_march_stops_at_the_enemy_and_leaves_units_in_contact():
    game = position("A armor 0505", "B armor 0504", "C armor 0503", "E armor 0511", "T tank 0510", phase=2)
    game.nato("march X to 0515")
    assert [game[name].hex for name in "ABCE"] == ["0509", "0509", "0508", "0511"]
    assert game.breaks("march X to 0515") == "5.2"


@pytest.mark.rule("fifth-corps", "17.25")
def test_a_non_divisional_unit_joins_the_column_even_if_it_was_attached_first():
    game = arriving("E engineer due formation=Army").pact("attach E at 0520", "assign X to 0520")
    assert [column.tail for column in game.state.phase.columns] == [[], ["E"]]
    assert game.pact("march X to 0512")["E"].hex in game.state.phase.columns[1].route


@pytest.mark.rule("fifth-corps", "17.13")
@pytest.mark.parametrize("line", ["done", "done anyway", "pass", "pass until attacked", "if not fog then pass"])
def test_no_way_of_ending_a_phase_forfeits_reinforcements_by_a_slip(line):
    game = arriving()
    assert game.breaks(line) == "17.13"
    assert game.pact("forfeit", "done").state.forces("a", "forfeited")


@pytest.mark.rule("fifth-corps", "17.13")
def test_a_pass_left_for_a_phase_with_reinforcements_is_handed_back():
    game = position("T tank 0505", "M armor due", hexes={"0501": "flat exit-road"})
    game.nato("next phase", "pass until attacked").pact("flip T", "done")
    assert (game["M"].status, bool(game.asked("b"))) == ("due", True)


@pytest.mark.rule("fifth-corps", "17.0", "24.34", "24.73")
def test_fallout_and_craters_make_an_entry_hex_dearer():
    def entering(unit, phase, hazard, *lines):
        hexes = {"0501": "broken exit-road", "0520": "flat exit-road"}
        game = position(unit, hexes=hexes, phase=phase, change=lambda s: getattr(s.land, hazard).extend(hexes))
        return (game.pact if phase == 1 else game.nato)(*lines).spent

    assert entering("E engineer due", 1, "fallout", "attach E at 0520", "enter E") == 1
    assert entering("M armor due", 2, "craters", "enter M at 0501") == 4


@pytest.mark.parametrize(("contaminated", "gate"), [([], "0501"), (["0501"], "0901")])
def test_a_march_enters_where_contamination_costs_it_least(contaminated, gate):
    def spray(state):
        state.land.contaminated = contaminated

    game = position("A armor due", hexes=GATES, sheet={"contamination": [9]}, phase=2, change=spray)
    assert game.nato("march X to 0519").state.phase.active.trail[0] == gate
