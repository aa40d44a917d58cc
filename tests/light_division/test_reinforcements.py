import pytest

from games.light_division.position import the_game
from games.light_division.rules.reinforcements import ReinforcementsRolled
from games.light_division.state import RED, US, Allowance
from tests.light_division.field import AIRPORT, AIRSTRIP, HARBOUR, JETTY, STAGING, at, finish_cycle

BASES = {"victory": [AIRPORT, AIRSTRIP, HARBOUR, JETTY], "hexes": STAGING}
LODGED = BASES | {"control": ["1010", "2010", "1518", "0518"], "airheads": {"1010": "82", "2010": "1M"}}


def choosing(side, ground, air=0, units=None, **settings):
    allowances = {RED: Allowance(), US: Allowance()} | {side: Allowance(ground, air)}
    return at(units or {}, stage="reinforcements", allowances=allowances, hexes=STAGING, then=1, **settings)


def deploying(side, units, dice=(), **settings):
    """The second Deployment Phase of a turn, with the side asked for its orders."""
    others = {f"{15 + at}01": f"clear staging-{area}" for at, area in enumerate("bcde")}  # a check tries other dice too
    trial = at(units, **settings | {"hexes": others | settings.get("hexes", {})}).send(side, "standing deployment ask")
    return trial.send(US, "pass").send(RED, "pass", dice=dice)


def formation(name, nation):
    counters = the_game().components().counters.values()
    return [each.name for each in counters if (each.formation, each.nation) == (name, nation) and each.name != "902"]


@pytest.mark.rule("light-division", "15.1", "15.2", "10.0")
def test_fixed_reinforcements_come_fresh_to_the_box_that_the_scenario_names():
    trial = at({}, scenario="us-invasion-introductory", stage="reinforcement rolls")
    assert trial.where("11MEU", "B-1TK", "1/504") == ["sealift", "sealift", "airlift"]
    assert not trial["11MEU"].fatigued


@pytest.mark.rule("light-division", "15.3", "15.37")
def test_each_side_reads_its_own_column_on_turns_two_to_four():
    def results(**settings):
        return [
            each.result
            for each in at({}, stage="reinforcement rolls", dice=[5, 5], **settings).events(ReinforcementsRolled)
        ]

    row = the_game().components().reinforcements[5]
    assert results() == ["12 points and 1 air unit", f"{row.iranian_units} units"]
    assert results(scenario="soviet-invasion")[1] == f"{row.soviet_units} units and 1 air unit"
    assert results(turn=5) == results(scenario="us-invasion-introductory") == []


@pytest.mark.rule("light-division", "15.31")
@pytest.mark.parametrize(
    ("scenario", "nation", "first", "second"), [("centcom", "IR", "A", "B"), ("soviet-invasion", "SO", "5", "84")]
)
def test_enemy_formations_are_used_up_in_order(scenario, nation, first, second):
    last, *used = formation(first, nation)
    later, third, *_ = formation(second, nation)
    trial = choosing(RED, 2, units=dict.fromkeys(used, "eliminated"), scenario=scenario)
    assert "must wait" in trial.refused(RED, f"choose {later}").reason
    assert trial.refused(RED, f"choose {last} {later} {third}").reason == "you may choose 2 units"
    trial.send(RED, "standing deployment wait", f"choose {last} {later}")
    assert trial.where(last, later) == ["overland"] * 2


@pytest.mark.rule("light-division", "15.31", "15.32")
def test_neither_the_103rd_nor_an_eliminated_unit_can_be_chosen():
    trial = choosing(RED, 5, units={"1/101": "eliminated"}, scenario="soviet-invasion")
    assert [trial.refused(RED, f"choose {name}").rule for name in ("2/688", "1/101")] == ["15.31", "15.32"]


@pytest.mark.rule("light-division", "15.33")
def test_the_example_of_twelve_us_points():
    trial, chosen = choosing(US, 12), ["HQ/1M", "1/7", "1/115", "2/115", "A-3/73"]
    for name in ("13MEU", "C-1TK", "1/327", "2/7M", "3/8FA", "3/325"):
        assert trial.refused(US, f"choose {name}").rule == "15.33"
    assert "13 points" in trial.refused(US, f"choose {' '.join(chosen)}", "choose A-1/75").reason
    assert trial.send(US, f"choose {' '.join(chosen)}").where(*chosen) == ["airlift"] * 5


@pytest.mark.rule("light-division", "15.34")
def test_air_results_bring_that_many_of_the_nations_own_aircraft():
    trial = choosing(US, 0, 2)
    assert {trial.refused(US, f"choose {names}").rule for names in ("801", "5", "VF-1 VF-2 27TFS")} == {"15.34"}
    assert trial.send(US, "choose VF-2 27TFS")["27TFS"].mission == "superiority"
    assert "no unit" in choosing(RED, 0, 1).refused(RED, "choose 9IAP").reason


@pytest.mark.rule("light-division", "15.35")
def test_an_n_result_brings_the_one_heavy_ship():
    assert at({}, stage="reinforcement rolls", dice=[9]).where("BB-63") == ["display"]
    assert "BB-63" not in at({}, stage="reinforcement rolls", dice=[8]).state.units
    assert "Now available" not in at({"BB-63": "display"}, stage="reinforcement rolls", dice=[9]).report(US)


@pytest.mark.rule("light-division", "15.36")
def test_points_not_spent_are_lost():
    trial = finish_cycle(finish_cycle(choosing(US, 12).send(US, "choose A-1/75 anyway")))
    assert trial.state.allowances[US].ground == trial.state.pack.reinforcements[1].us_points


@pytest.mark.rule("light-division", "15.41", "15.43")
def test_six_units_arrive_one_to_a_hex_in_the_area_rolled():
    names = formation("B", "IR")[:7]
    hexes = STAGING | {"2001": "clear staging-b"}
    trial = deploying(RED, dict.fromkeys(names, "overland") | {"101": "0701", "1/325": "0202"}, [1], hexes=hexes)
    lines = [f"place {name} in 0{column}01" for column, name in enumerate(names, start=1)]
    for wrong in ([f"place {names[0]} in 2001"], lines[-1:], [lines[0], f"place {names[1]} in 0101"], lines):
        assert trial.refused(RED, *wrong).rule == "15.41"
    assert trial.send(RED, *lines[:6]).where(*names) == [*list(STAGING)[:6], "overland"]
    assert deploying(RED, {"2RVGD": "overland"}, [2], hexes=hexes).state.staging_area == "B"


@pytest.mark.rule("light-division", "15.41")
def test_soviet_helicopters_come_with_their_headquarters_or_go_to_it():
    units = {"HQ/5": "overland", "Mi24/5": "overland", "HQ/84": "1515", "Mi24/84": "overland"}
    settings = {"hexes": STAGING, "scenario": "soviet-invasion"}
    trial = deploying(RED, units, [0], **settings)
    assert {trial.refused(RED, f"place {name} in 0101").rule for name in ("Mi24/5", "Mi24/84")} == {"15.41"}
    assert trial.send(RED, "place HQ/5 in 0101", "place Mi24/84 in 1515").where("Mi24/5", "Mi24/84") == ["0101", "1515"]
    cut_off = deploying(RED, units | {"HQ/84": "1515 cut-off"}, [0], **settings)
    assert "cut off" in cut_off.refused(RED, "place Mi24/84 in 1515").reason


@pytest.mark.rule("light-division", "15.42")
def test_overland_entry_is_voluntary_goes_on_in_turn_five_and_is_followed_by_action():
    trial = deploying(RED, {"2RVGD": "overland", "3RVGD": "overland"}, [0, 1], hexes=STAGING, turn=5)
    trial.send(RED, "place 2RVGD in 0101").send(RED, "move 2RVGD to 0104")
    assert trial.where("2RVGD", "3RVGD") == ["0104", "overland"]


@pytest.mark.rule("light-division", "15.5", "15.51")
def test_the_us_airlifts_first_and_the_soviets_only_to_a_zone_they_hold_alone():
    units = {"1/325": "airlift", "Rvki-1": "airlift", "Rvki-2": "airlift", "1/583": "2011"}
    trial = deploying(RED, units, scenario="soviet-invasion", **BASES, control=["1010"], airheads={"1010": "82"})
    assert trial.where("1/325") == ["1010"]
    assert {trial.refused(RED, order).rule for order in ("place Rvki-1 in 1010", "place Rvki-1 Rvki-2 in 2010")} == {
        "15.51"
    }
    assert trial.send(RED, "place Rvki-1 in 2010").where("Rvki-1") == ["2010"]
    shared = deploying(RED, units | {"2/325": "2009"}, scenario="soviet-invasion", **BASES)
    assert (shared.state.stage, shared.where("Rvki-1")) == ("actions", ["airlift"])


@pytest.mark.rule("light-division", "15.51")
def test_an_airfield_takes_its_capacity_from_its_own_division_and_central_command():
    names = ["1/325", "2/325", "1/7", "A-1/75", "B-1/75", "HQ/82", "1/82AV", "HMLA-169"]
    trial = deploying(US, dict.fromkeys(names, "airlift") | {"HQ/1M": "0909"}, **LODGED)
    for wrong in (
        "1/7 in 1010",
        "1/7 A-1/75 in 2010",
        "1/82AV in 1010",
        "1/325 2/325 HQ/82 A-1/75 in 1010",
        "1/7 in 1518",
    ):
        assert trial.refused(US, f"place {wrong}").rule == "15.51"
    assert trial.refused(US, "place HMLA-169 A-1/75 in 2010").rule == "15.51"
    trial.send(US, "place 1/325 HQ/82 A-1/75 B-1/75 in 1010", "place HMLA-169 in 2010")
    assert trial.where("1/82AV", "B-1/75", "HMLA-169") == ["1010", "1010", "0909"]


@pytest.mark.rule("light-division", "15.51", "15.7")
def test_the_printed_capacities():
    hexes = the_game().components().victory_hexes
    assert {hex: row.capacity for hex, row in hexes.items() if row.capacity} == {
        "3924": 9,
        "2328": 3,
        "1430": 3,
        "2629": 6,
        "1632": 3,
    }


@pytest.mark.rule("light-division", "15.52")
def test_the_enemy_thins_out_an_airfield_that_is_still_overstacked():
    units = dict.fromkeys(["1/115", "2/115", "1/116"], "1010") | {"1/325": "airlift", "2/325": "airlift"}
    trial = deploying(US, units, **LODGED).send(US, "place 1/325 2/325 in 1010")
    assert "Thin out 1010" in trial.asked(US).prompt(trial.table.view(US))
    trial.send(RED, "standing targets ask").send(US, "move 2/325 to 1011", "done anyway").send(RED, "pass")
    assert trial.send(RED, "pick 2/115").where("2/115", "1/325") == ["eliminated", "1010"]


@pytest.mark.rule("light-division", "15.7")
def test_sealift_lands_at_controlled_ports_within_their_capacity():
    afloat = dict.fromkeys(["2/7M", "3/7M", "1/64", "HQ/24", "1/24AV", "22MEU"], "sealift")
    trial = deploying(US, afloat, **LODGED)
    for wrong in ("2/7M in 1010", "2/7M 3/7M in 0518", "2/7M 3/7M HQ/24 in 1518", "1/24AV in 1518"):
        assert trial.refused(US, f"place {wrong}").rule == "15.7"
    trial.send(US, "place 2/7M HQ/24 in 1518", "place 22MEU in 0518").send(US, "move 2/7M to 1514")
    assert trial.where("2/7M", "1/24AV", "22MEU") == ["1514", "1518", "0518"]
    assert deploying(US, afloat, **BASES).state.stage == "actions"


def test_by_default_deployment_fills_each_entry_without_overstacking():
    units = dict.fromkeys(["1/325", "2/325", "4/325", "1/504"], "airlift") | {"1/115": "1010", "22MEU": "sealift"}
    trial = finish_cycle(at(units, **LODGED).send(US, "standing deployment fill first 1/504 keep 22MEU"))
    assert trial.where("1/504", "1/325", "2/325", "22MEU") == ["1010", "1010", "airlift", "sealift"]


@pytest.mark.rule("light-division", "15.9")
@pytest.mark.parametrize(("die", "bought", "barred"), [(0, "1/115", "1/327"), (7, "1/327", "1/115")])
def test_the_die_commits_the_29th_or_the_101st(die, bought, barred):
    trial = at({}, stage="commitment", dice=[die, 4, 4], division="", hexes=STAGING, then=1)
    assert trial.refused(US, f"choose {barred}").rule == "15.33"
    assert trial.send(US, f"choose {bought} 1/7 anyway").send(RED, "choose anyway").where(bought) == ["airlift"]


@pytest.mark.rule("light-division", "15.31")
def test_a_wish_from_a_later_formation_is_granted_when_its_turn_comes():
    counters = the_game().components().counters.values()
    used = {each.name: "eliminated" for each in counters if each.formation == "A" and each.name not in ("902", "1TK/A")}
    trial = choosing(RED, 2, units=used).send(RED, "standing reinforcements staff first 1RKT/B")
    assert [name for name in trial.state.units if name not in used and name != "902"] == ["C-2/75", "1TK/A", "1RKT/B"]


def test_helicopters_placed_after_their_headquarters_are_refused_with_the_cause():
    trial = deploying(US, {"HQ/82": "airlift", "1/82AV": "airlift"}, **LODGED)
    fault = trial.refused(US, "place HQ/82 in 1010", "place 1/82AV in 1010")
    assert fault.reason == "1/82AV already comes with HQ/82"
