import pytest

from games.light_division.position import the_game
from games.light_division.rules.random_events import EventRolled
from games.light_division.rules.reinforcements import ReinforcementsRolled
from games.light_division.rules.special_forces import AdvantageUsed, SpecialForcesRolled
from games.light_division.rules.units import Bombed
from games.light_division.schema import VictoryHex
from games.light_division.state import RED, US, Allocation, Allowance
from tests.light_division.field import AIRPORT, STAGING, at, finish_cycle, last_combat

DELAY, RAID, FATIGUE, ADVANTAGE, TWO_LOST = 5, 6, 7, 2, 0
"""Rolls on the Special Forces Action Table. A raid also costs a team."""
MISSILE, B52 = 0, 2
A10 = {"353TFS": "display ground-support"}
CONVOY = {"1TK/A": "0910", "1MEC/A": "0910", "101": "0910"}
STRIKES = {"options": ["air-strikes"], "air_winner": US, "hexsides": {"0910 0911": "trail"}}


def operating(units, dice, long_range=3, tactical=3, side=US, **settings):
    teams = {"teams": {side: long_range + tactical}, "allocations": {side: Allocation(long_range, tactical)}}
    return at(units, stage="special forces", dice=dice, options=["special-forces"], **teams, **settings)


def event(units, dice, **settings):
    return at(units, stage="random events", dice=dice, options=["random-events"], **settings)


@pytest.mark.rule("light-division", "17.0", "17.1")
def test_no_optional_rule_applies_unless_agreed():
    game = the_game()
    assert game.opening("soviet-invasion").teams == {}
    assert game.opening("soviet-invasion", ["special-forces"]).teams == {RED: 4, US: 6}
    assert at({}, stage="random events").events(EventRolled) == []
    assert at(A10 | CONVOY, air_winner=US).refused(US, "strike 0910 with 353TFS").rule == "17.0"
    trial = at({"1RVGD": "0505", "1/325": "0506"}, active=RED)
    assert trial.refused(RED, "attack 0506 with 1RVGD wave 1RVGD").rule == "17.0"


@pytest.mark.rule("light-division", "17.11")
def test_teams_are_split_once_and_in_secret():
    trial = at({}, turn=1, stage="teams", scenario="soviet-invasion", teams={RED: 4, US: 6}, then=3)
    assert trial.refused(US, "assign 7 teams to tactical").rule == "17.11"
    trial.send(US, "assign 5 teams to tactical").send(RED, "assign 4 teams to long-range")
    assert trial.table.view(US).allocations == {US: Allocation(1, 5)}
    assert trial.table.view("all").allocations == {}
    assert "1 on long-range" not in trial.report(RED)
    assert "cannot be given" in trial.refused(US, "assign 2 teams to tactical").reason


@pytest.mark.rule("light-division", "17.12", "17.18", "17.17")
def test_one_roll_is_read_in_three_columns_and_losses_come_first():
    trial = operating({"91TFS": "display"}, [RAID], long_range=1, tactical=0)
    assert trial.events(SpecialForcesRolled) == [
        SpecialForcesRolled("US", 6, "raid an enemy airfield", "Tactical Advantage", 1)
    ]
    assert (trial.state.teams[US], [why for *_, why in trial.rolls if "raid" in why]) == (0, [])
    assert operating({}, [TWO_LOST], 4, 1).state.allocations[US] == Allocation(2, 1)


@pytest.mark.rule("light-division", "17.13")
def test_each_tactical_team_tips_one_combat_and_the_soviets_declare_first():
    units = {"1/325": "0505", "2/325": "0507", "1/583": "0506"}
    allocations = {US: Allocation(0, 1), RED: Allocation(0, 3)}
    settings = {"scenario": "soviet-invasion", "teams": {US: 1, RED: 3}, "allocations": allocations, "turn": 5}
    trial = at(units, stage="special forces", dice=[ADVANTAGE, ADVANTAGE], result="NE", **settings)
    trial.send(US, "attack 0506 with 1/325")
    assert trial.events(AdvantageUsed) == [AdvantageUsed("Soviet Union"), AdvantageUsed("US")]
    assert last_combat(trial).modifiers == ["-1 for the defender's advantage", "+1 for the attacker's advantage"]
    assert last_combat(trial.send(US, "attack 0506 with 2/325")).modifiers == ["-1 for the defender's advantage"]
    assert finish_cycle(finish_cycle(trial)).state.allocations[RED] == Allocation(0, 3, 0)


@pytest.mark.rule("light-division", "17.14")
def test_long_range_teams_delay_reinforcements_or_raid_when_there_are_none():
    trial = operating({}, [DELAY, 4, 2])
    assert [(each.die, each.delay) for each in trial.events(ReinforcementsRolled)] == [(4, 0), (2, 2)]
    assert trial.state.allowances[RED].ground == trial.state.pack.reinforcements[0].iranian_units
    for turn in (1, 5):
        assert operating({}, [DELAY], turn=turn).events(SpecialForcesRolled)[0].long_range == "raid an enemy airfield"


@pytest.mark.rule("light-division", "17.15")
def test_a_raid_grounds_or_destroys_aircraft_but_not_the_navys():
    aircraft = dict.fromkeys(["VF-1", "27TFS", "17TFS", "VMA-331"], "display")
    trial = operating(aircraft, [DELAY, 0, 2, 3], 3, 0, RED, scenario="soviet-invasion", turn=5)
    assert (trial.where("17TFS"), trial["27TFS"].fatigued, trial["27TFS"].mission) == (["eliminated"], True, "none")
    assert operating({"VF-1": "display"}, [DELAY, 0], 1, 0, RED, turn=5).where("VF-1") == ["display"]


@pytest.mark.rule("light-division", "17.16")
def test_each_long_range_team_fatigues_a_ground_unit_for_the_first_cycle():
    units = {"1RVGD": "0505", "1INF/A": "0909", "101": "1212"}
    trial = operating(units, [FATIGUE], 2, 0, turn=5)
    assert [trial[name].fatigued for name in units] == [True, True, False]
    assert not finish_cycle(trial)["1RVGD"].fatigued


@pytest.mark.rule("light-division", "17.21", "17.26")
def test_events_are_rolled_from_turn_two_but_not_in_the_first_scenario():
    assert event({}, [B52]).events(EventRolled) == [EventRolled(2, "B-52 attack")]
    assert (
        event({}, [], turn=1).events(EventRolled)
        == event({}, [], scenario="us-invasion-introductory").events(EventRolled)
        == []
    )


@pytest.mark.rule("light-division", "17.22")
@pytest.mark.parametrize(
    ("die", "box", "fatigued"),
    [(2, "eliminated", False), (3, "display", True), (5, "display", True), (6, "display", False)],
)
def test_a_missile_sinks_or_fatigues_a_ship(die, box, fatigued):
    ship = event({"DD-963": "display", "BB-63": "display"}, [MISSILE, die])["BB-63"]
    assert (ship.box, ship.fatigued) == (box, fatigued)


@pytest.mark.rule("light-division", "17.22")
@pytest.mark.parametrize(
    ("scenario", "second_site", "silenced"),
    [("centcom", "0909", True), ("centcom", "1515", False), ("soviet-invasion", "0909", False)],
)
def test_holding_both_sites_silences_irans_missiles_for_good(scenario, second_site, silenced):
    sites = [VictoryHex(hex, "Site", "silkworm", 3) for hex in ("0505", "0909")]
    trial = at({"1/325": "0505", "2/325": second_site}, victory=sites, half=2, stage="control", scenario=scenario)
    assert trial.state.silkworms_silenced == silenced
    assert bool(event({"DD-963": "display"}, [MISSILE], silkworms_silenced=silenced).events(Bombed)) != silenced


@pytest.mark.rule("light-division", "17.23")
@pytest.mark.parametrize(("die", "lost"), [(1, 2), (2, 1), (4, 1), (5, 0)])
def test_b52s_bomb_open_ground_or_a_road_three_hexes_from_any_friend(die, lost):
    units = {"1/325": "0505", "1RVGD": "0507", "2RVGD": "0909", "1TK/A": "0508", "101": "0508"}
    trial = event(units, [B52, die], hexes={"0909": "city", "0508": "rough"}, hexsides={"0508 0509": "road"})
    assert (trial.events(Bombed)[0].hex, trial.where(*units).count("eliminated")) == ("0508", lost)


@pytest.mark.rule("light-division", "17.24", "17.25")
@pytest.mark.parametrize(
    ("die", "scenario", "arrivals"),
    [
        (3, "centcom", {"3/325": "airlift"}),
        (4, "centcom", {"2/PR": "airlift", "801": "display"}),
        (5, "centcom", {"1/CP": "airlift", "11F": "display"}),
        (6, "centcom", {"5": "display"}),
        (7, "centcom", {"A-1/RCR": "airlift"}),
        (8, "centcom", {"AYGD-1": "map", "AYGD-2": "map"}),
        (9, "soviet-invasion", {"Rvki-1": "map", "Rvki-2": "map"}),
        (8, "soviet-invasion", {}),
    ],
)
def test_special_reinforcements_come_once(die, scenario, arrivals):
    trial = event({}, [die, 0], scenario=scenario, hexes=STAGING)
    assert {
        name: unit.box for name, unit in trial.state.units.items() if trial.state.counter(name).is_special
    } == arrivals
    again = event(dict.fromkeys(arrivals, "eliminated"), [die], scenario=scenario)
    assert again.events(EventRolled)[0].event.endswith("no effect")


@pytest.mark.rule("light-division", "17.25")
def test_special_reinforcements_are_supported_as_their_adopted_formation():
    trial = at({"2/PR": "0505", "101": "0506", "1/11": "0502"}).send(US, "attack 0506 with 2/PR support 1/11")
    assert "1/11 7.5" in last_combat(trial).reckoning
    assert [trial.state.counter(name).parent for name in ("AYGD-1", "Rvki-1")] == ["A", "103"]


@pytest.mark.rule("light-division", "17.3")
def test_a_human_wave_doubles_the_regiment_and_pays_for_a_loss():
    units = {"1RVGD": "0505", "AYGD-1": "0507", "2RVGD": "0605 fatigued", "1/325": "0506"}
    trial, order = (
        at(units, active=RED, options=["human-waves"], result="A1"),
        "attack 0506 with 1RVGD joined by AYGD-1 2RVGD",
    )
    assert {trial.refused(RED, f"{order} wave {name}").rule for name in ("AYGD-1", "2RVGD")} == {"17.3"}
    assert last_combat(trial.send(RED, f"{order} wave 1RVGD")).reckoning.startswith("34 (1RVGD 16 as a wave,")
    assert trial.where("1RVGD", "AYGD-1", "2RVGD") == ["eliminated", "0507", "0605"]
    won = at(units, active=RED, options=["human-waves"], result="DE").send(RED, f"{order} wave 1RVGD advance")
    assert won.where("1RVGD", "1/325") == ["eliminated"] * 2


@pytest.mark.rule("light-division", "17.4")
def test_the_10th_mountain_replaces_battalions_of_the_29th():
    settings = {"stage": "reinforcements", "allowances": {RED: Allowance(), US: Allowance(9)}}
    assert at({}, **settings).refused(US, "choose 1/22").rule == "15.33"
    settings |= {
        "options": ["mountain-division"],
        "victory": [AIRPORT],
        "control": ["1010"],
        "airheads": {"1010": "29"},
    }
    assert at({}, division="101", **settings).refused(US, "choose 1/22").rule == "15.33"
    trial = at({"2/110": "1005", "101": "1012"}, hexes={"1011": "mountain"}, **settings).send(US, "choose 1/22 anyway")
    assert trial.where("1/22", "2/175") == ["1010", "replaced"]
    assert "Costs 2 of 3" in trial.preview(US, "move 1/22 via 1011")
    assert "2/110 4" in last_combat(trial.send(US, "attack 1012 with 1/22 support 2/110")).reckoning


@pytest.mark.rule("light-division", "17.5")
@pytest.mark.parametrize(
    ("dice", "lost"), [([0, 0], ["1TK/A", "1MEC/A"]), ([0, 2], ["1TK/A"]), ([0, 3], []), ([7], [])]
)
def test_an_a10_strikes_vehicles_on_a_road_if_it_gets_through(dice, lost):
    trial = at(A10 | CONVOY, **STRIKES).send(US, "strike 0910 with 353TFS", dice=dice)
    assert [name for name in CONVOY if trial[name].box == "eliminated"] == lost
    assert (trial["353TFS"].fatigued, trial.state.cycle.actions) == (True, 8)


@pytest.mark.rule("light-division", "17.5")
def test_attack_helicopters_each_take_one_off_the_strike():
    helicopters = {"1/82AV": "0505", "1/101AV": "0505", "HMLA-169": "0505", "2/229AV": "2810"}
    units = A10 | CONVOY | helicopters | {"VA-145": "display ground-support", "1TK/B": "1515"}
    assert at(units, **STRIKES | {"air_winner": None}).refused(US, "strike 0910 with 353TFS").rule == "17.5"
    trial = at(units, **STRIKES)
    wrong = [
        "0910 with VA-145",
        "0910 with 1/82AV",
        "1515 with 353TFS",
        "0910 with 353TFS HMLA-169",
        "0910 with 353TFS 2/229AV",
    ]
    assert {trial.refused(US, f"strike {each}").rule for each in wrong} == {"17.5"}
    trial.send(US, "strike 0910 with 353TFS 1/82AV 1/101AV", dice=[0, 0, 7, 3])
    assert (trial.events(Bombed)[0].bonus, trial.where("1TK/A"), trial.state.cycle.actions) == (1, ["eliminated"], 6)


@pytest.mark.rule("light-division", "17.3")
def test_one_regiment_cannot_be_spent_as_two_waves():
    trial = at({"1RVGD": "0505", "101": "0507", "1/325": "0506"}, active=RED, result="A2", options=["human-waves"])
    order = "attack 0506 with 1RVGD joined by 101 wave 1RVGD"
    assert trial.refused(RED, f"{order} 1RVGD").reason == "1RVGD is named twice"
    assert trial.send(RED, order).where("1RVGD", "101") == ["eliminated"] * 2


@pytest.mark.rule("light-division", "17.11", "17.14")
def test_a_delay_shows_no_more_teams_than_took_effect():
    reports = {operating({}, [DELAY, 4, 1], teams, 6 - teams).report(RED) for teams in range(1, 7)}
    assert len(reports) == 1
    assert "Iran rolled 1 for reinforcements, less 1 for special forces" in reports.pop()


@pytest.mark.rule("light-division", "17.11", "17.16")
def test_declining_to_fatigue_a_unit_looks_like_having_no_team_left():
    seen = []
    for long_range in (1, 2):
        teams = {"teams": {US: 3}, "allocations": {US: Allocation(long_range, 3 - long_range)}}
        trial = at({"101": "0505", "102": "0909"}, turn=4, half=2, options=["special-forces"], **teams)
        trial.send(US, "standing targets ask", "pass").send(RED, "pass", dice=[FATIGUE]).send(US, "pick 101")
        seen.append((list(trial.table.awaited), trial.report(RED)))
        if long_range == 1:
            assert trial.refused(US, "pick 102").rule == "17.16"
        assert not trial.send(US, "hold")["102"].fatigued
    assert seen[0] == seen[1]
    assert seen[0][0] == [US]
