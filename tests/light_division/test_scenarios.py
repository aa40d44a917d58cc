import pytest

from games.kit.pack_io.faults import BadPack
from games.kit.pack_io.files import read_files
from games.light_division.position import Position, the_game
from games.light_division.schema import VictoryHex
from games.light_division.state import RED, US
from games.light_division.terrain import Mobility
from tests.light_division.field import AIRPORT, at, finish_cycle

GAME = the_game()
PACK = GAME.components()


def started(scenario):
    return Position(GAME, GAME.opening(scenario), then=6)


def verdicts(scenario, scores, options=()):
    settings = {"scenario": scenario, "turn": PACK.scenarios[scenario].turns, "half": 2, "stage": "end of turn"}
    ends = (
        at(
            {},
            victory=[VictoryHex("0505", "Prize", "other", score)],
            control=["0505"],
            options=list(options),
            **settings,
        )
        for score in scores
    )
    return [trial.state.outcome.verdict.partition(" victory")[0] for trial in ends]


@pytest.mark.parametrize(
    ("scenario", "levels", "enemy"),
    [
        pytest.param(
            "us-invasion-introductory",
            (27, 23, 19, 15, 11),
            "Iranian",
            marks=pytest.mark.rule("light-division", "18.1"),
        ),
        pytest.param(
            "us-invasion-standard", (28, 24, 19, 14, 10), "Iranian", marks=pytest.mark.rule("light-division", "18.2")
        ),
        pytest.param("centcom", (31, 27, 22, 17, 13), "Iranian", marks=pytest.mark.rule("light-division", "18.3")),
        pytest.param(
            "soviet-invasion", (28, 24, 20, 16, 11), "Soviet", marks=pytest.mark.rule("light-division", "18.4")
        ),
        pytest.param(
            "soviet-invasion-extended-warning",
            (31, 27, 23, 19, 14),
            "Soviet",
            marks=pytest.mark.rule("light-division", "18.5"),
        ),
    ],
)
def test_each_scenario_has_its_printed_forces_and_victory_levels(scenario, levels, enemy):
    scale = [
        "US decisive",
        "US substantive",
        "US marginal",
        *(f"{enemy} {each}" for each in ("marginal", "substantive", "decisive")),
    ]
    assert verdicts(scenario, levels) == scale[:5]
    assert verdicts(scenario, [level - 1 for level in levels]) == scale[1:]
    trial = started(scenario).send(RED, "pass")
    assert trial.where("1/325", "2/325", "4/325", "1/319", "11MEU", "B-1TK") == ["airlift"] * 4 + ["due"] * 2
    garrison = (
        [*map(str, range(101, 110)), "901", "902", "1RVGD"]
        if enemy == "Iranian"
        else ["1/583", "2/583", "3/583", "1/688"]
    )
    assert {trial[name].box for name in garrison} == {"map"}
    heavy = [name for name in trial.state.in_box(US, "sealift") if PACK.counters[name].formation == "24"]
    assert bool(heavy) == (levels[0] == 31)


@pytest.mark.rule("light-division", "18.0", "18.1")
def test_any_like_counter_sets_up_alone_on_any_victory_hex():
    trial = started("us-invasion-introductory")
    for wrong in (["place 109 in 3925"], ["place 109 108 in 3924"], ["place 109 in 3924", "place 901 in 3924"]):
        assert trial.refused(RED, *wrong).rule == "18.1"
    trial.send(RED, "place 109 in 3924")
    hexes = [trial[name].hex for name in trial.state.ground(RED)]
    assert (trial.where("109"), len(set(hexes)), set(hexes) <= set(PACK.victory_hexes)) == (["3924"], 12, True)


@pytest.mark.rule("light-division", "18.4")
def test_soviet_paratroopers_also_set_up_in_the_open_or_the_city():
    trial = started("soviet-invasion")
    assert trial.refused(RED, "place 1/583 in 3120").rule == "18.4"
    assert trial.send(RED, "place 1/583 in 3121", "place 2/583 in 3823", "place 3/583 in 2827").where("2/583") == [
        "3823"
    ]


@pytest.mark.rule("light-division", "18.1")
def test_the_introduction_has_no_airheads_or_deployment_and_an_optional_handicap():
    settings = {"scenario": "us-invasion-introductory", "victory": [AIRPORT], "turn": 1, "half": 2}
    trial = finish_cycle(at({"1/325": "1010", "A-1/75": "airlift"}, **settings, then=6))
    assert (trial.state.control, trial.state.airheads, trial.where("A-1/75")) == (["1010"], {}, ["airlift"])
    assert verdicts("us-invasion-introductory", [19], ["iranian-balance"]) == ["Iranian marginal"]
    assert verdicts("us-invasion-standard", [19], ["iranian-balance"]) == ["US marginal"]


def test_the_map_has_what_the_rules_need():
    terrain_map = PACK.map
    assert [len(hexes) >= 6 for hexes in terrain_map.staging_areas.values()] == [True] * 5
    assert {"road", "river"} <= PACK.board.between("4022", "4122")
    assert all(
        any(terrain_map.main[each] == "sea" for each in PACK.grid.neighbours(hex)) for hex in terrain_map.landing_hexes
    )
    by_vehicle = terrain_map.distances("3924", Mobility(motorized=True))
    assert terrain_map.staging | set(PACK.victory_hexes) <= set(by_vehicle)


def test_the_reconstructed_tables_are_monotonic():
    order = ["AE", "A2*", "A2", "A1*", "A1", "NE*", "NE", "D1", "D2", "DE"]
    for table, scale in ((PACK.combat_results, order), (PACK.air_results, ["D2", "D1", "D0", "NE", "A0", "A1", "A2"])):
        grid = [[scale.index(result) for result in table[roll]] for roll in sorted(table)]
        assert all(list(line) == sorted(line) for line in [*grid, *zip(*grid, strict=True)])
    assert all(row == sorted(row, reverse=True) for row in PACK.multipliers.values())


@pytest.mark.parametrize(
    ("file", "old", "new", "complaint"),
    [
        ("anti_aircraft.csv", "9,eliminate", "8,eliminate", "no row for a roll of 9"),
        ("odds.csv", "clear,1-3 ", "clear,", "as many odds"),
        ("victory_hexes.csv", "4420,", "4434,", "4434 is not a hex"),
        ("scenarios/centcom.csv", "1/325,", "9/999,", "9/999 must be in counters.csv"),
        ("scenarios/centcom.csv", ",3924,", ",3925,", "needs a legal hex"),
        ("counters.csv", "HQ/82,US,headquarters", "HQ/82,US,infantry", "no headquarters"),
    ],
)
def test_a_pack_that_contradicts_itself_is_refused(file, old, new, complaint):
    text = (GAME.pack_folder / file).read_text(encoding="utf-8").replace(old, new)
    with pytest.raises(BadPack, match=complaint):
        GAME.build(read_files(GAME.pack_schema, {file: text.encode()}, GAME.shipped_pack))
