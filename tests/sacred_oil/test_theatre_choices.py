"""Each choice that the rulebook gives over cards, weapons and repairs can be sent as an order, and has a default."""

import pytest

from games.kit.testing import Trial
from games.sacred_oil.position import GAME, Position
from games.sacred_oil.rules.air.strikes import Struck
from games.sacred_oil.state import Fleet
from tests.sacred_oil.counters import BRIGADE, HEAVY, TANKS, at, end_turn, losses
from tests.sacred_oil.skies import HOME, airfields
from tests.sacred_oil.test_options import NUCLEAR, PULSES, SCUD, nuclear_front, released
from tests.sacred_oil.test_theatre import crisis


def rule(*numbers):
    return pytest.mark.rule("sacred-oil", *numbers)


@rule("39.3")
@pytest.mark.parametrize(("standing", "first"), [("as-played", "E22"), ("by-number", "E01"), ("ask", "E07")])
def test_a_side_plays_any_number_of_cards_in_any_order(standing, first):
    cards = ["E22", "E01", "E02", "E04", "E05", "E07"]
    trial = crisis([1, 1]).send("a", f"standing cards {standing}", *(f"play {card}" for card in cards))
    trial.send("b", "pass")
    if standing == "ask":
        trial.send("a", "play E07").send("a", "standing cards as-played")
    played = trial.state.factions["a"].cards
    assert (played[0], sorted(played)) == (first, sorted(cards))


@rule("38")
def test_a_cards_reserve_can_be_sent_in_the_same_plans_or_in_its_phase():
    trial = crisis([1, 1], fronts=["europe"]).send("a", "play E01", "send 1 to europe").send("b", "pass")
    assert trial.state.factions["a"].front_forces == {"europe": 1}
    trial = crisis([1, 1], fronts=["europe"]).send("a", "play E01", "standing theatre ask").send("b", "pass")
    assert trial.send("a", "send 1 to europe").state.factions["a"].front_forces == {"europe": 1}


def gas_war():
    return (
        Position(options=["chemicals"]).unit("Scud", SCUD, "0505").unit("Bde", BRIGADE, "1515").start(stage="weather")
    )


@rule("26.1", "26.4")
def test_missiles_can_fire_in_the_turn_that_chemical_warfare_begins():
    assert gas_war().send("a", "pass").send("b", "pass").state.missile_gassed == []
    trial = gas_war().send("a", "request chemical", "launch Scud at 1515").send("b", "pass")
    assert trial.state.missile_gassed == ["1515"]
    trial = gas_war().send("a", "standing theatre ask", "pass").send("b", "pass").send("a", "request chemical")
    assert trial.send("a", "launch Scud at 1515").state.missile_gassed == ["1515"]


@rule("28")
def test_a_release_that_is_refused_cannot_be_asked_for_again_that_turn():
    trial = Position(options=["chemicals", "nuclear", "strategic-escalation"]).start(stage="weather", then=20)
    trial.send("a", "standing theatre ask", "request chemical").send("b", "pass")
    assert (trial.state.factions["a"].released, trial.refused("a", "request chemical").rule) == ({}, "28")


@rule("27.1")
def test_nuclear_targets_can_be_named_one_by_one_knowing_the_last_result():
    state = released(nuclear_front(sources={HOME: "a", "0425": "b"}), "nuclear", turn=2).state.clone()
    state.stage = "targeting"
    trial = Trial(GAME, state, then=1, standing={"b": "standing nuclear one-by-one"}).send("a", "nuke 0424 with Scud")
    assert len(trial.events(Struck)) == 1
    trial.send("b", "nuke 0427 with Guns").send("b", "hold")
    assert ([each.what.split()[-1] for each in trial.events(Struck)], trial.state.stage) == (["0424", "0427"], "action")


def blast(*standing):
    home = {"sources": {"0504": "a"}, "control": {"0504": "a"}}
    position = Position(options=NUCLEAR, hexsides={"0507 0508": "road major-river"}, **PULSES, **home)
    position.unit("Arty", "SU artillery brigade", "0505").unit("Big", HEAVY, "0507").unit("Small", BRIGADE, "0507")
    trial = released(position, "nuclear", stage="targeting", dice=[12], then=1)
    assert trial.refused("a", "nuke 0505 with Arty").rule == "27.5"
    return trial.send("a", *standing, "nuke 0507 with Arty pulses 5").send("b", "pass")


@rule("27.3")
def test_the_attacker_shares_out_a_nuclear_attacks_steps_after_the_roll():
    state = blast().state
    assert ("Big" in state.units, state.units["Small"].losses, state.damaged) == (False, 0, [])
    trial = blast("standing blast ask")
    assert trial.refused("a", "inflict 4 on Small").rule == "27.3"
    trial.send("a", "inflict 1 on Small").send("a", "inflict 2 on 0508 bridge")
    assert (losses(trial, "Big"), losses(trial, "Small"), trial.state.damaged) == (0, 1, ["bridge 0507 0508"])
    assert "Small" not in trial.table.view("a").units


@rule("37")
@pytest.mark.parametrize(
    ("standing", "answer", "damaged", "stock"),
    [
        ("all", None, [], 5),
        ("named", None, ["airfield 0505"], 5),
        ("ask", "hold", ["airfield 0505"], 5),
        ("ask", "mend airfield Base using stockpiled", [], 0),
    ],
)
def test_a_repair_may_be_left_undone_or_paid_for_from_a_stockpile(standing, answer, damaged, stock):
    position = Position(repair={"a": 5}, options=["detailed-supply"], stocks={"0505": 5}).base("Base", "SU", "0505")
    trial = position.unit("TD", TANKS, "0505").start(damaged=["airfield 0505"])
    end_turn(trial.send("a", f"standing repairs {standing}"))
    if answer:
        trial.send("a", answer)
    assert (trial.state.damaged, trial.state.factions["a"].stocks.get("0505", 0)) == (damaged, stock)


@rule("32.1.2")
@pytest.mark.parametrize(("standing", "left"), [("all", [0, 1]), ("all first Two", [1, 0]), ("ask", [1, 0])])
def test_the_owner_chooses_which_squadron_is_repaired(standing, left):
    position = airfields().squadron("One", "SU bomber 0-4-2", HOME, damaged=1)
    trial = position.squadron("Two", "SU bomber 0-4-2", HOME, damaged=1).start()
    end_turn(trial.send("a", f"standing repairs {standing}"))
    if standing == "ask":
        trial.send("a", "service Two")
    assert [trial.state.squadrons[name].damaged for name in ("One", "Two")] == left


def marines(*ships):
    position = Position(terrain="sea").ship("Other", "US DDG", "0505")
    for name in ships:
        position.ship(name, "US LST", "2020", turn=1, task_force="TF-1", troop=2, supply=1)
    return position.unit("MAF", "US marine brigade 4D5", ships[0], turn=1).state("b")


@rule("23.3")
def test_troops_that_arrive_afloat_have_their_ships_even_if_the_marker_is_in_use():
    state = marines("One", "Two")
    del state.fleets["Other"]
    state.fleets["TF-1"], state.ships["Other"].fleet = Fleet("TF-1", "b", "0505", ["Other"], ["US"]), "TF-1"
    trial = Trial(GAME, state)
    assert (trial.state.fleets["TF-2"].ships, at(trial, "MAF")) == (["One", "Two"], "One")


@rule("23.3")
def test_troops_that_arrive_afloat_wait_until_there_is_room():
    assert "Delayed, with nowhere to enter: MAF" in Trial(GAME, marines("One")).report("b")
