import pytest

from games.light_division.position import the_game
from games.light_division.rules.victory import ControlLost, Scored
from games.light_division.scene import scene_of
from games.light_division.schema import VictoryHex
from games.light_division.state import RED, US
from tests.light_division.field import AIRPORT, AIRSTRIP, HARBOUR, LANDING_GROUND, at, finish_cycle

HEXES = [AIRPORT, AIRSTRIP, LANDING_GROUND, HARBOUR]


def controlled(units, **settings):
    return at(units, victory=HEXES, half=2, stage="control", **settings)


def judged(units, control, **settings):
    return at(units, victory=HEXES, turn=5, half=2, stage="end of turn", control=control, **settings)


@pytest.mark.rule("light-division", "13.0", "13.11")
def test_the_map_has_fifteen_victory_hexes_with_their_zones():
    pack = the_game().components()
    printed = {"3924": 7, "2328": 3, "1430": 2, "2629": 5, "1632": 3, "1034": 3}
    assert len(pack.victory_hexes) == 15
    assert {hex: pack.victory_hexes[hex].points for hex in printed} == printed
    assert (len(pack.zones["3924"]), len(pack.zones["2328"])) == (1 + 18, 7)
    assert controlled({"1/325": "1012", "2/325": "2012"}).state.control == ["1010"]


@pytest.mark.rule("light-division", "13.1", "13.12")
def test_the_us_gains_a_zone_that_it_alone_has_ground_units_in():
    units = {"1/325": "1010", "101": "1012", "2/325": "2011", "102": "2505", "HQ/82": "0101", "1/82AV": "1518"}
    assert controlled(units).state.control == ["2010"]
    assert finish_cycle(at({"1/325": "1010"}, victory=HEXES)).state.control == []


@pytest.mark.rule("light-division", "13.12")
def test_one_of_the_first_two_airheads_is_the_marines():
    trial = at({"1/325": "1010", "2/325": "2010", "4/325": "2505"}, victory=HEXES, half=2)
    trial.send(US, "standing airheads ask", "pass").send(RED, "pass")
    assert trial.refused(US, "airhead 101 at 1010").rule == "13.12"
    trial.send(US, "airhead 29 at 1010")
    assert trial.refused(US, "airhead 82 at 2010").rule == "13.12"
    assert trial.send(US, "airhead 1M at 2505").state.airheads == {"1010": "29", "2505": "1M", "2010": "82"}


@pytest.mark.rule("light-division", "13.21", "13.22", "13.24")
def test_control_lasts_ungarrisoned_until_a_cycle_ends_with_an_enemy_in_the_zone():
    units = {"101": "2008", "102": "1006", "1/325": "1011"}
    trial = at(units, victory=HEXES, control=["1010", "2010"], airheads={"2010": "82"}, active=RED)
    trial.send(RED, "move 101 via 2009 2010 2011 2012", "move 102 to 1008")
    assert trial.state.control == ["1010", "2010"]
    assert finish_cycle(trial).state.control == ["2010"]


@pytest.mark.rule("light-division", "13.23")
def test_a_regained_airfield_gets_its_old_airhead_back():
    trial = controlled({"1/325": "2010"}, airheads={"2010": "29"})
    assert (trial.state.control, trial.state.airheads) == (["2010"], {"2010": "29"})


@pytest.mark.rule("light-division", "13.3", "13.31")
def test_the_example_of_three_guns_in_range():
    guns = {"1ART/A": "1506", "2ART/A": "1510", "1RKT/B": "0105"}
    ignored = {"1ART/B": "2013", "1/325": "2014", "1ART/C": "1001", "2ART/C": "0101"}
    hexes = [*HEXES[:3], VictoryHex("1518", "Harbour", "port", 6)]
    trial = at(
        guns | ignored,
        hexes={"1001": "clear staging-a"},
        victory=hexes,
        turn=5,
        half=2,
        stage="end of turn",
        control=[row.hex for row in hexes],
    )
    assert trial.events(Scored) == [Scored(18, list(guns), 0, 15)]


@pytest.mark.rule("light-division", "13.32")
@pytest.mark.parametrize(
    ("control", "verdict"),
    [
        (["1010", "2010", "2505", "1518"], "Iranian marginal victory, with 17 VP"),
        ([], "Iranian decisive victory, with 0 VP"),
    ],
)
def test_the_score_gives_the_level_of_victory(control, verdict):
    outcome = judged({}, control).state.outcome
    assert (outcome.winner, outcome.verdict) == (RED, verdict)


@pytest.mark.parametrize(("points", "margin"), [(17, 2), (18, 1), (19, -1), (22, -4)])
def test_the_margin_is_the_fewest_points_that_would_turn_the_result(points, margin):
    prize = [VictoryHex("0505", "Prize", "other", points)]
    assert at({}, victory=prize, turn=5, half=2, stage="end of turn", control=["0505"]).state.outcome.margin == margin


def test_the_enemy_holds_only_zones_that_it_is_in_and_a_lost_hex_is_news():
    trial = finish_cycle(at({"101": "2009", "1/325": "0101"}, victory=HEXES, control=["2010"]))
    holders = {each.hex: each.holder for each in scene_of(trial.state).objectives}
    assert (holders["2010"], holders["1010"]) == (RED, None)
    assert [(each.notable, "(2010)" in each.text()) for each in trial.events(ControlLost)] == [(True, True)]
