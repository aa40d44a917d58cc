"""Each choice that the naval rules give a player: sent as an order, and left to its default."""

import pytest

from games.sacred_oil.rules.land.cargo import Landed
from games.sacred_oil.rules.sea.interception import Hunted
from games.sacred_oil.rules.sea.ships import NavalAttack, carriers_of, supply_aboard
from tests.sacred_oil.seas import (
    BEACH,
    FAR_PORT,
    MARINES,
    OFFING,
    PORT,
    TF,
    attacks,
    convoy,
    duel,
    fleet,
    gulf,
    task_force,
)

MISS = 20
"""A die with which flak misses."""


def targets(trial):
    return [name for name, _ in attacks(trial)]


def attacked(counter, ours=(), theirs=(), position=None, **values):
    """A Soviet ship engages the task force, which holds its own missiles. Its three ships stop 1, 3 and 0."""
    trial = (position or task_force()).ship("Them", counter, "1330", **values).start(then=1)
    trial.send("b", "standing evasion never", "standing battle guns 0 no missiles", *theirs)
    return trial.send("a", "standing battle guns 0", *ours, "engage TF-1 with Them")


@pytest.mark.rule("sacred-oil", "31.10.2")
def test_missiles_are_shared_out_as_the_attacker_sees_fit():
    assert attacks(attacked("SU CG", missile=20)) == [("CV", 16)]
    trial = attacked("SU CG", ["standing salvo ask"], missile=20)
    assert trial.refused("a", "salvo core 0").rule == "31.10.2"
    assert attacks(trial.send("a", "salvo core 15 outer 5")) == [("CV", 11), ("FF", 5)]


@pytest.mark.rule("sacred-oil", "31.10.2")
@pytest.mark.parametrize(("way", "left"), [("default", [6, 10]), ("outermost", [7, 9]), ("heaviest", [6, 10])])
def test_a_standing_order_says_which_sector_missile_defence_covers(way, left):
    trial = attacked("SU CG", ["standing salvo core 1 outer 1"], [f"standing cover {way}"], missile=20)
    assert [value for _, value in attacks(trial)] == left


@pytest.mark.rule("sacred-oil", "31.10.2")
def test_the_defender_places_each_missile_defence_roll():
    trial = attacked("SU CG", ["standing salvo core 1 inner 1"], ["standing cover ask"], missile=20)
    trial.send("b", "choose inner")
    assert trial.refused("b", "choose outer").rule == "31.10.2"
    assert attacks(trial.send("b", "choose inner")) == [("CV", 10), ("CG", 6)]


@pytest.mark.rule("sacred-oil", "31.10.2")
def test_only_the_ships_named_fire_their_missiles():
    trial = task_force().ship("Them", "SU DDG", "1330").start("b", then=1).send("a", "standing evasion never")
    trial.send("b", "standing battle ask", "engage Them with TF-1").send("b", "fight guns 0 missiles from FF")
    assert attacks(trial) == [("Them", 2)]


@pytest.mark.rule("sacred-oil", "31.12.1")
def test_a_submarine_chooses_its_sector_and_then_its_ship():
    def position():
        return task_force().ship("AFS", "US AFS", OFFING, supply=1, **TF)

    assert "CV" in targets(attacked("SU SSN", position=position(), asw=6))
    trial = attacked("SU SSN", ["standing targets ask"], position=position(), asw=6)
    assert "AFS" not in trial.asked("a").prompt(trial.table.view("a"))
    trial.send("a", "choose core")
    assert targets(trial) == ["Them", "Them"]
    assert targets(trial.send("a", "choose AFS")) == ["Them", "Them", "AFS"]


@pytest.mark.rule("sacred-oil", "31.12.1")
def test_a_submarine_that_finds_a_sector_empty_chooses_another():
    position = gulf().ship("CV", "US CVN", OFFING, air_capacity=6, **TF).ship("CG", "US CG", OFFING, **TF)
    trial = attacked("SU SSN", ["standing targets ask"], position=position, asw=6).send("a", "choose outer")
    assert targets(trial.send("a", "choose inner")) == ["CG"]


def gunfight(*standing):
    position = task_force(gulf(), BEACH).ship("Them", "SU DDG", "1332", gun=5)
    trial = position.start(then=1).send("b", "standing evasion never", "standing battle guns 3 no missiles")
    return trial.send("a", *standing, "engage TF-1 with Them")


@pytest.mark.rule("sacred-oil", "31.11.1")
@pytest.mark.parametrize(("way", "target"), [("default", "CV"), ("best prefer FF", "FF")])
def test_each_gun_chooses_its_target(way, target):
    assert attacks(gunfight(f"standing targets {way}"))[0] == (target, 5)


@pytest.mark.rule("sacred-oil", "31.9.1", "31.11.1")
def test_each_round_of_gunfire_is_agreed_after_the_last():
    assert len(attacks(gunfight())) == 3
    trial = gunfight("standing gunnery ask").send("a", "choose guns")
    assert len(attacks(trial)) == 3
    trial.send("a", "choose guns").send("a", "choose break-off")
    assert len(attacks(trial)) == 6


@pytest.mark.rule("sacred-oil", "31.9.1")
def test_a_ship_without_guns_does_not_close_for_a_gun_action():
    position = gulf().ship("Us", "US DDG", BEACH, gun=5).ship("Them", "SU DDG", "1332")
    trial = position.start().send("b", "standing evasion never").send("a", "engage Us with Them")
    assert attacks(trial) == []


@pytest.mark.rule("sacred-oil", "29.19.2")
def test_each_air_group_chooses_its_sector_and_each_squadron_its_ship():
    position = task_force(gulf(), BEACH).ship("AFS", "US AFS", BEACH, supply=1, **TF)
    for name in ("Su", "Two"):
        position.squadron(name, "SU bomber 0-1-2", "2229")
    line = "fly Su Two naval TF-1 in groups of 1"
    assert targets(position.start(then=MISS).send("a", line)) == ["CV", "CV"]
    trial = position.start(then=MISS).send("a", "standing targets ask", line)
    trial.send("a", "choose outer").send("a", "choose core").send("a", "choose AFS")
    assert targets(trial) == ["FF", "AFS"]


def passing(*standing):
    position = gulf().ship("DD", "US DDG", "0429").squadron("Su", "SU bomber 0-4-2", "2229")
    return position.start("b", then=1).send("a", *standing).send("b", "sail DD to 3129")


@pytest.mark.rule("sacred-oil", "29.19.1")
def test_a_naval_strike_may_be_flown_in_the_middle_of_a_move():
    assert [len(passing(f"standing midmove {way}").events(Hunted)) > 0 for way in ("default", "naval")] == [False, True]
    trial = passing("standing midmove ask")
    assert trial.state.geo.zone(fleet(trial, "DD").at) == OFFING
    assert trial.send("a", "fly Su naval DD").last(Hunted).prey == "DD"


@pytest.mark.rule("sacred-oil", "29.19.1")
@pytest.mark.parametrize(("clause", "finished"), [("", True), (" meanwhile", False)])
def test_a_naval_strike_need_not_end_ones_own_move(clause, finished):
    position = (
        gulf().ship("DD", "US DDG", OFFING).ship("Us", "SU DDG", "2228").squadron("Su", "SU bomber 0-4-2", "2229")
    )
    trial = position.start(then=1).send("a", "sail Us to 2227", f"fly Su naval DD{clause}")
    assert fleet(trial, "Us").finished == finished


@pytest.mark.rule("sacred-oil", "31.5.6")
def test_a_task_force_may_be_rearranged_in_the_enemys_phase():
    trial = task_force().ship("Them", "SU DDG", "2228").start().send("b", "standing missions ask")
    trial.send("a", "sail Them to 2227").send("b", "station FF in inner")
    assert trial.state.ships["FF"].sector == "inner"


@pytest.mark.rule("sacred-oil", "31.4.3")
def test_the_owner_chooses_the_ship_that_meets_each_minefield():
    position = task_force()
    assert targets(position.start("b", then=1, mines={"a": {"1330": 1}}).send("b", "sail TF-1 to 1330")) == ["FF"]
    trial = position.start("b", then=1, mines={"a": {"1330": 1}}).send("b", "standing hits ask", "sail TF-1 to 1330")
    assert targets(trial.send("b", "choose CV")) == ["CV"]


@pytest.mark.rule("sacred-oil", "31.2.3")
@pytest.mark.parametrize(("clause", "mined"), [("", False), (" via 1429", True)])
def test_a_fleet_closes_by_the_course_given(clause, mined):
    trial = duel({"asw": 3}, {}, "SU SSN", then=1, mines={"a": {"1429": 1}})
    assert trial.refused("b", "engage Them with Us via 2228").rule == "31.2.3"
    trial.send("b", f"engage Them with Us{clause}")
    assert ("A minefield" in [each.weapon for each in trial.events(NavalAttack)]) == mined


@pytest.mark.rule("sacred-oil", "31.8")
def test_the_preview_of_an_interception_gives_its_modifiers_and_chances():
    assert "emissions +" in duel({}, {}).preview("b", "engage Them with Us active")


@pytest.mark.rule("sacred-oil", "31.7")
@pytest.mark.parametrize(("answers", "prey"), [(["choose One"], "One"), (["hold", "choose Two"], "Two")])
def test_asw_surveillance_chooses_when_to_make_its_attempt(answers, prey):
    position = gulf(asw_markers={"b": 1}).ship("One", "SU SSN", OFFING).ship("Two", "SU SSN", "1330")
    trial = position.start(stage="weather", then=1).send("a", "pass")
    trial.send("b", "standing search ask", f"survey asw {OFFING}")
    for answer in answers:
        trial.send("b", answer)
    assert [each.prey for each in trial.events(Hunted)] == [prey]


def transports():
    position = gulf().unit("Bde", MARINES, PORT)
    for name in ("One", "Two"):
        position.ship(name, "US LHA landing", PORT, troop=9, supply=9, docked=True, **TF)
    return position.start("b")


@pytest.mark.rule("sacred-oil", "31.3")
@pytest.mark.parametrize(("clause", "ship"), [("", "One"), (" aboard Two", "Two")])
def test_cargo_goes_aboard_the_ships_named(clause, ship):
    assert carriers_of(transports().send("b", f"embark Bde on TF-1{clause}").state.cargoes[0]) == [ship]


@pytest.mark.rule("sacred-oil", "31.3")
def test_supply_is_shifted_between_ships():
    trial = transports().send("b", "embark on TF-1 supply 1", "shift supply 1 from One to Two")
    assert [supply_aboard(trial.state, [name]) for name in ("One", "Two")] == [0, 1]


@pytest.mark.rule("sacred-oil", "31.14.1")
def test_a_convoy_sails_in_the_sectors_given():
    position = gulf().ship("MPS", "US TAK", PORT, supply=6).ship("FF", "US FFG", PORT)
    trial = position.start(stage="weather").send("a", "pass")
    line = "convoy TF-2 from Jubail to Bushehr with MPS FF"
    assert trial.refused("b", f"{line} outer FF").rule == "31.5.6"
    trial.send("b", f"{line} inner MPS")
    assert {name: ship.sector for name, ship in trial.state.ships.items()} == {"MPS": "inner", "FF": "core"}


@pytest.mark.rule("sacred-oil", "31.14.2", "31.14.3")
@pytest.mark.parametrize(
    ("line", "port"),
    [
        ("convoy TF-2 from Jubail to Bushehr with MPS", PORT),
        ("convoy TF-2 from Jubail to Bushehr with MPS leaving FF at arrival", FAR_PORT),
        ("convoy TF-2 disband", PORT),
        ("convoy TF-2 disband except FF", FAR_PORT),
    ],
)
def test_a_ship_leaves_a_convoy_at_either_port(line, port):
    trial = convoy().send("a", "done").send("b", line, "done")
    assert (fleet(trial, "FF").at, trial.state.position("MPS")) == (port, PORT)


@pytest.mark.rule("sacred-oil", "31.11.1")
@pytest.mark.parametrize(("way", "rounds"), [("default", 3), ("until-hit", 0)])
def test_a_damaged_ship_can_be_told_to_shun_gunfire(way, rounds):
    position = gulf().ship("Us", "US TAK", BEACH, gun=1).ship("Them", "SU DDG", "1332", gun=4, damaged=True)
    trial = position.start(then=1).send("b", "standing evasion never", "standing battle guns 3")
    trial.send("a", "standing battle guns 3", f"standing gunnery {way}", "engage Us with Them")
    assert targets(trial).count("Us") == rounds


@pytest.mark.rule("sacred-oil", "31.3.1")
@pytest.mark.parametrize("names", [["Big", "Small"], ["Small", "Big"]])
def test_marines_land_in_the_order_named(names):
    position = gulf().ship("LHA", "US LHA landing", BEACH, troop=20, supply=20, docked=True)
    trial = position.unit("Big", MARINES, "LHA").unit("Small", "US marine battalion 4D5", "LHA").start("b")
    trial.send("b", f"debark {' '.join(names)} from LHA")
    assert [name for each in trial.events(Landed) for name in each.units] == names
