from collections import Counter

import pytest

from games.second_fleet.position import GAME, FleetTrial, position
from games.second_fleet.rules.combat.resolving import Attacked
from games.second_fleet.rules.setup import check_placing, ready_hex, unplaced
from games.second_fleet.rules.strategic import Allocated

CHASE, BOOMERS, CAPE, CONVOYS, STICK, SORTIE, BASTION, GAP, RESURGENT, CAMPAIGN = (
    each.name for each in GAME.scenarios(GAME.components())
)


def ending(scenario, units, points=0):
    return position(
        units, scenario=scenario, phase="end", turn=GAME.components().scenarios[scenario].turns, points=points
    ).state


@pytest.mark.parametrize(
    ("scenario", "turns", "nato", "soviet"),
    [
        (CHASE, 6, (9, 0, 1), (2, 0, 1)),
        (BOOMERS, 9, (0, 2, 1), (0, 6, 2)),
        (CAPE, 7, (20, 0, 4), (0, 0, 5)),
        (CONVOYS, 10, (27, 0, 1), (0, 6, 0)),
        (STICK, 6, (7, 0, 6), (17, 0, 2)),
        (SORTIE, 6, (12, 4, 7), (9, 6, 9)),
        (BASTION, 6, (10, 4, 13), (5, 10, 11)),
        (GAP, 9, (35, 5, 20), (17, 11, 13)),
        (RESURGENT, 9, (34, 4, 16), (7, 7, 11)),
    ],
)
def test_each_scenario_has_its_printed_length_and_forces(scenario, turns, nato, soviet):
    state = GAME.opening(scenario)
    counts = Counter((unit.side, unit.arm) for unit in state.units.values())
    assert (
        state.rules.turns,
        *(tuple(counts[side, arm] for arm in ("surface", "submarine", "air")) for side in "ba"),
    ) == (turns, nato, soviet)


@pytest.mark.parametrize("scenario", [CHASE, BOOMERS, CAPE, CONVOYS, STICK, SORTIE, BASTION, GAP, RESURGENT, CAMPAIGN])
def test_every_ready_place_is_legal_as_it_stands(scenario):
    state = GAME.opening(scenario, ["high-preparedness"])
    first = state.rules.sets_up_first
    for side in (first, "b" if first == "a" else "a"):
        for lot in unplaced(state, side):
            hex = ready_hex(state, lot[0])
            check_placing(state, lot, hex)
            for unit in lot:
                unit.status, unit.hex = "play", hex
    assert not unplaced(state, "a")


@pytest.mark.rule("second-fleet", "13.1")
def test_scenario_1():
    trial = FleetTrial(GAME.opening(CHASE))
    assert [trial.rule("b", f"place Luce in {hex}") for hex in ("2820", "3720")] == ["13.0", "13.0"]
    assert trial.send("b", "place Luce in 3418")["Ottwa"].hex == "3418"
    trial = position("3604 = Frnze; 3605 = Ottuk*; 3603 = Luce*; 3806 = SO:T16D", scenario=CHASE)
    assert [trial.rule("a", order) for order in ("move T16D to 3605", "attack Luce with Ottuk")] == ["13.0", "13.1"]
    assert trial.send("a", "attack Luce with Frnze", "done").state.points == 1
    assert ending(CHASE, "3605 = Frnze Ottuk").outcome.verdict == "a marginal Soviet victory, with 10 Soviet VP"


@pytest.mark.rule("second-fleet", "13.2")
def test_scenario_2():
    trial = position(
        "2820 = Ukrna PPslv; 3604 = Dnsky", scenario=BOOMERS, hexes={"2821": "pack-ice", "2819": "coastal fiord"}
    )
    assert [trial.rule("a", f"move {each}") for each in ("PPslv to 2821", "Ukrna to 2819", "Dnsky to 3605")] == [
        "13.0"
    ] * 3
    assert (trial.send("a", "move Ukrna to 2821")["Ukrna"].status, trial.state.points) == ("left", 5)
    assert FleetTrial(GAME.opening(BOOMERS)).rule("a", "place Krlsk Dnsky in 3204") == "13.0"


@pytest.mark.rule("second-fleet", "13.3")
def test_scenario_3_and_the_example_of_ogden_at_banak():
    trial = position(
        "3208 = Ogden Iltrs; Iltrs = UK:HAR UK:SKG; 3806 = SO:T26",
        scenario=CAPE,
        phase="turn",
        turn=1,
        dice=[0],
        hexes={"3308": "coastal fiord"},
    )
    assert (trial["Ogden"].detected, trial["HAR"].duty, trial["SKG"].duty, trial.events(Allocated)) == (
        "strategic",
        "cap",
        "cap",
        [],
    )
    trial.send("b", "move Ogden Iltrs to 3308")
    assert (trial.state.points, trial["Iltrs"].status, trial["HAR"].status) == (8, "left", "left")


@pytest.mark.rule("second-fleet", "13.4")
def test_scenario_4():
    assert position("1831 = US:P3", scenario=CONVOYS, phase="allocation", turn=1).rule("b", "pass") == "13.4"
    trial = position("3925 = Altar Knox; 2930 = Buyer*; 2931 = VFgnr", scenario=CONVOYS).send(
        "a", "attack Buyer with VFgnr", "done"
    )
    trial.send("b", "move Altar Knox to 3926")
    assert (trial["Buyer"].status, trial["Knox"].status, trial.state.points) == ("lost", "left", 6)


@pytest.mark.rule("second-fleet", "13.5")
def test_scenario_5():
    trial = position(
        "3515 = Cshky Krsky Tula*; 3512 = Rsvlt; Rsvlt = US:F18", scenario=STICK, hexes={"3514": "coastal fiord"}
    )
    assert [trial.rule("a", f"move {each}") for each in ("Cshky Tula to 3516", "Krsky to 3514")] == ["5.5", "13.0"]
    trial.send("a", "move Cshky to 3516", "move Krsky to 3315", "done").send(
        "b", "attack Tula with F18 ssm", dice=[9, 0]
    )
    assert (trial.state.points, trial.last(Attacked).points, trial["F18"].spent) == (7, 30, {"single-shot": 1})


@pytest.mark.rule("second-fleet", "15.1")
def test_scenario_6_and_the_example_of_two_damage_1_results():
    trial = position("3806 = SO:T16C SO:T16C; 3010 = Olypa LaJla", scenario=SORTIE)
    trial.send("a", "attack 3516 with T16C/1 bombing", "attack 3516 with T16C/2 bombing", "done", dice=[0, 6, 0, 6])
    assert (trial.state.bases["3516"].damage, trial.state.points) == ({"airfield": 2}, 6)
    assert (
        trial.rule("b", "attack 3806 with LaJla cruise"),
        bool(trial.preview("b", "attack 3806 with Olypa cruise")),
    ) == ("24.1", True)
    assert (
        ending(SORTIE, "2820 TF1 = Kiev Tula Frnze Udloy; 2821 TG2 = Baku Kursk; 2822 = Volga; 2810 = Oka").points == 6
    )


@pytest.mark.rule("second-fleet", "15.2")
def test_scenario_7():
    assert GAME.opening(BASTION).units["Klsky"].hex == "3805"
    assert (
        ending(BASTION, "2005 = Dnsky Klsky Oka; 3005 = Krlsk", 6).outcome.verdict
        == "a marginal Soviet victory, with 20 Soviet VP"
    )


@pytest.mark.rule("second-fleet", "15.3")
def test_scenario_8():
    trial = position("3806 = SO:T26; 3735 = Buyer Knox; 1829 = Bay", scenario=GAP).send(
        "a", "attack 3532 with T26 bombing", "done", dice=[0, 3]
    )
    assert trial.state.points == -4
    assert (trial.send("b", "move Buyer Knox to 3736", "move Bay to 1830").state.points, trial["Knox"].status) == (
        1,
        "play",
    )
    assert ending(GAP, "2040 = Oka; 3130 = Mgnit; 2820 = Volga").points == -3


@pytest.mark.rule("second-fleet", "15.4")
def test_scenario_9():
    trial = position("3806 = SO:T26; 3925 = IJima; 3312 = Ogden", scenario=RESURGENT)
    assert trial.rule("a", "attack 3516 with T26") == "15.4"
    assert (
        trial.send("a", "activate air", "done").send("b", "move IJima to 3926", "move Ogden to 3313").state.points
        == 4 + 6
    )
    setting_up = FleetTrial(GAME.opening(RESURGENT)).send("a", "pass")
    assert setting_up.rule("b", "place Rsvlt in 2236", "place Knox in 2237") == "13.0"


@pytest.mark.parametrize(
    ("scenario", "points", "margin"), [(CHASE, 10, 1), (CHASE, 7, -3), (CONVOYS, 36, -1), (CONVOYS, 30, 6)]
)
def test_the_margin_is_the_fewest_points_that_would_turn_the_result(scenario, points, margin):
    assert ending(scenario, "", points).outcome.margin == margin


@pytest.mark.rule("second-fleet", "15.2")
def test_scenario_7s_special_rules_and_lone_submarines():
    trial = position("3010 = Rsvlt SClna Vrgna; Rsvlt = US:S3; 3014 = Kirov*", scenario=BASTION, side="b")
    assert (
        trial.rule("b", "attack 3806 with Vrgna cruise"),
        bool(trial.preview("b", "attack 3806 with SClna cruise")),
    ) == ("24.1", True)
    assert (trial.send("b", "attack Kirov with S3 ssm").last(Attacked).points, trial["S3"].spent) == (
        40,
        {"single-shot": 1},
    )
    setting_up = FleetTrial(GAME.opening(BASTION)).send("a", "pass")
    assert setting_up.rule("b", "place Pogy in 2317", "place Rsvlt in 2317") == "13.0"
