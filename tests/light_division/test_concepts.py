import pytest

from games.kit.events import PhaseBegan, TurnBegan
from games.light_division.position import the_game
from games.light_division.rules.cycle import ActionsRolled
from games.light_division.state import RED, US
from tests.light_division.field import at, finish_cycle, reckoning


def piece(trial, name):
    return next(each for each in the_game().scene(trial.table.view(US)).pieces if each.name == name)


@pytest.mark.rule("light-division", "2.2", "4.1")
def test_counters_have_two_faces_and_show_their_mobility():
    trial = at({"22MEU": "0505", "A-1TK": "0505", "VF-1": "display", "DD-963": "display", "1/82AV": "0909"})
    assert [piece(trial, name).values for name in ("22MEU", "A-1TK")] == ["9-1-3", "(2)-1-(4)"]
    assert [piece(trial, name).size for name in ("22MEU", "A-1TK")] == ["II", "I"]
    trial.send(US, "rest 22MEU A-1TK")
    assert [piece(trial, name).values for name in ("22MEU", "A-1TK")] == ["8-1-0", "1-1-0"]
    arms = [trial.state.counter(name).arm for name in ("22MEU", "1/82AV", "VF-1", "DD-963")]
    assert arms == ["ground", "helicopter", "air", "naval"]


@pytest.mark.rule("light-division", "2.4")
def test_the_tenth_face_reads_zero():
    trial = at({}, stage="initiative", dice=[2, 0, 9, 9])
    assert [value for _, value, _ in trial.rolls[:2]] == [2, 10]
    assert [event.actions for event in trial.events(ActionsRolled)] == [0, 9]


@pytest.mark.rule("light-division", "3.0", "5.0")
def test_a_turn_runs_through_its_phases_in_order():
    options, units = ["random-events", "special-forces"], {"VF-1": "display", "1/325": "0505"}
    trial = at(units, turn=3, stage="teams", options=options, teams={RED: 0, US: 6})
    trial.send(US, "pass").send(US, "choose anyway").send(RED, "choose anyway")
    finish_cycle(finish_cycle(trial))
    assert [event.title for event in trial.events(PhaseBegan)][:7] == [
        "Special Forces Phase",
        "Reinforcement Phase",
        "Random Events Phase",
        "Air Action Phase",
        "Supply Phase",
        "First Action Cycle",
        "Second Action Cycle",
    ]
    assert [event.turn for event in trial.events(TurnBegan)] == [3, 4]


@pytest.mark.rule("light-division", "4.0")
def test_the_us_faces_iran_or_the_soviet_union():
    game = the_game()
    assert [each.sides[RED] for each in game.scenarios(game.components())] == ["Iran"] * 3 + ["Soviet Union"] * 2
    assert "no unit" in at({}, active=RED).refused(RED, "rest 1/583").reason


@pytest.mark.rule("light-division", "4.2")
def test_designations_name_the_unit_and_its_formation():
    trial = at({"A-1/75": "0505", "1/325": "0606"})
    assert [(piece(trial, name).size, piece(trial, name).formation) for name in ("A-1/75", "1/325")] == [
        ("I", "C"),
        ("II", "82"),
    ]
    assert trial.send(US, "march 82 to 0608").where("1/325", "A-1/75") == ["0608", "0505"]


@pytest.mark.rule("light-division", "4.41", "4.42")
@pytest.mark.parametrize(
    ("drawn", "counts_as"),
    [("broken rough city", "city"), ("city marsh", "marsh"), ("clear broken", "broken"), ("rough village", "rough")],
)
def test_a_hex_has_the_main_terrain_of_highest_priority(drawn, counts_as):
    units, road = {"1/325": "0505", "101": "0506"}, {"0505 0506": "road"}
    assert reckoning(units, "attack 0506 with 1/325", hexes={"0506": drawn}, hexsides=road).endswith(f"{counts_as}.")


@pytest.mark.rule("light-division", "4.5", "7.43")
def test_only_ground_units_have_a_zone_of_control():
    trial = at({"1/325": "0505", "Mi24/5": "0607", "101": "1207 fatigued"}, scenario="soviet-invasion")
    zone = the_game().overlays(trial.table.view(US), None)["Enemy zones of control"]
    assert set(trial.state.pack.grid.neighbours("1207")) <= set(zone)
    assert trial.refused(US, "move 1/325 to 0607").reason == "0607 is held by the enemy"
    assert trial.send(US, "move 1/325 via 0506 0507 0508 0509").where("1/325") == ["0509"]
