"""Aircraft and the countries that are not at war with them (40.3, 40.4)."""

import pytest

from games.kit.testing import Trial
from games.sacred_oil.position import GAME
from games.sacred_oil.rules.air.strikes import Struck
from tests.sacred_oil.counters import BRIGADE, FIGHTER, MIG, losses
from tests.sacred_oil.skies import BEYOND, BOMBER, HOME, MISS, TARGET, airfields, held_by

WAR_ON_IRAN = {"wars": [("SU", "IR")], "commitment": {"IR": 3}}
IRANIANS = "IR infantry brigade 2-2"


@pytest.mark.rule("sacred-oil", "40.3")
def test_a_strike_on_a_mixed_stack_spares_the_units_at_peace():
    position = airfields(**WAR_ON_IRAN).squadron("Su", BOMBER, HOME).unit("Eyes", "SU infantry regiment 2-2", "1328")
    trial = position.unit("Ours", BRIGADE, TARGET).unit("Theirs", IRANIANS, TARGET).start(dice=[20])
    trial.send("a", f"fly Su strike {TARGET}")
    assert (losses(trial, "Ours"), losses(trial, "Theirs")) == (0, 1)


@pytest.mark.rule("sacred-oil", "40.3", "27.3")
def test_so_does_a_nuclear_attack():
    position = airfields(**WAR_ON_IRAN, options=["nuclear"], pulses={"a": {"missile": 2}})
    position.unit("Scud", "SU missile brigade", HOME).unit("Eyes", "SU infantry regiment 2-2", "1328")
    position.unit("Ours", BRIGADE, TARGET).unit("Theirs", IRANIANS, TARGET)
    state = position.state(stage="targeting", first_nuclear="a")
    state.factions["a"].released["nuclear"] = 1
    trial = Trial(GAME, state, [20, 1]).send("a", f"nuke {TARGET} with Scud pulses 2")
    assert (losses(trial, "Ours"), losses(trial, "Theirs")) == (0, 2)


@pytest.mark.rule("sacred-oil", "40.3", "40.4.2")
def test_a_friendly_country_at_peace_is_neither_bombed_nor_stocked():
    position = airfields(commitment={"IR": 1}).base("Civil", "IR", TARGET).squadron("A-7", "US bomber 0-4-2", BEYOND)
    trial = position.squadron("C-130", "US transport 0-0-1", BEYOND, capacity=2).start("b")
    assert trial.refused("b", "fly A-7 strike Civil").rule == "40.3"
    assert trial.refused("b", "transport to Civil by C-130 supply 1").rule == "40.4.3"


@pytest.mark.rule("sacred-oil", "40.3", "29.17.1")
def test_supply_is_interdicted_only_at_war():
    position = airfields(**WAR_ON_IRAN).squadron("A-7", "US bomber 0-4-2", BEYOND)
    trial = position.unit("Head", "SU supply-head brigade", "0426").start().send("b", "standing missions ask")
    assert trial.send("a", "done").refused("b", "fly A-7 interdict 0427").rule == "40.3"


@pytest.mark.rule("sacred-oil", "40.3", "30.4")
def test_fighters_let_the_helicopters_of_a_country_at_peace_pass():
    position = airfields(**WAR_ON_IRAN, control={HOME: "a", "0929": "a"}).squadron("F", FIGHTER, BEYOND, area=TARGET)
    trial = position.squadron("Mi", "SU helicopter 0-0-1", HOME, capacity=2, movement=40).start(areas=held_by("b"))
    assert not trial.send("a", "lift to 0929 by Mi supply 1").events(Struck)
    assert trial.state.geo.zone("0929") == TARGET


@pytest.mark.rule("sacred-oil", "40.4.3")
def test_a_supporting_host_at_peace_lets_its_guests_neither_intercept_nor_contest_the_air():
    position = airfields(hexes={BEYOND: "plain saudi"}, commitment={"SA": 2}, air_markers={"a": 1})
    position.squadron("F", FIGHTER, BEYOND).squadron("Su", BOMBER, HOME).unit("Tgt", BRIGADE, TARGET)
    trial = position.start(then=MISS).send("b", "standing intercept ask").send("a", f"fly Su strike {TARGET}")
    assert trial.refused("b", "intercept with F").rule == "40.4.3"
    trial = position.start(stage="allocation", areas=held_by("a"))
    assert trial.refused("b", f"assign F to {TARGET}").rule == "40.4.3"


@pytest.mark.rule("sacred-oil", "40.2", "29.13")
def test_a_ferry_flight_needs_open_air_space():
    position = airfields().box("Wall", owner="SA", road=["Beyond"]).box("Gate", entry=["0101"], road=["Wall"])
    trial = position.box("Beyond", owner="SU").squadron("MiG", MIG, HOME).start(commitment={"SA": 0})
    assert trial.refused("a", "ferry MiG to Beyond").rule == "40.2"
