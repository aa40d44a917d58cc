"""Weather, and weapons of mass destruction."""

import pytest

from games.kit.testing import Trial
from games.sacred_oil.position import GAME, Position
from games.sacred_oil.rules.air.strikes import Struck
from games.sacred_oil.rules.sea.ships import NavalAttack
from games.sacred_oil.rules.theatre.chemical import may_use_gas
from games.sacred_oil.rules.theatre.victory import score
from tests.sacred_oil.counters import BRIGADE, TANKS, duel, end_turn, losses, odds, spent
from tests.sacred_oil.skies import BEYOND, HOME, QUIET, TARGET, airfields, raid

GAS, NUCLEAR = ["chemicals"], ["nuclear"]
PULSES = {"pulses": {side: {"air": 6, "artillery": 6, "missile": 6, "naval": 6} for side in "ab"}}
SCUD = "SU missile brigade"


def released(position, weapon, side="a", stage="arrivals", dice=(), then=None, turn=1, **fields):
    state = position.state(side, stage, turn=turn, first_nuclear="a" if weapon == "nuclear" else None, **fields)
    for faction in state.factions.values():
        faction.released[weapon] = 1
    return Trial(GAME, state, dice, then=then)


@pytest.mark.rule("sacred-oil", "25")
@pytest.mark.parametrize(("month", "die", "bad"), [(1, 3, True), (7, 3, False), (7, 2, True)])
def test_the_weather_is_rolled_by_the_month(month, die, bad):
    assert Position(options=["weather"], month=month).start(stage="weather", dice=[die]).state.bad_weather == bad


@pytest.mark.rule("sacred-oil", "25.1")
def test_bad_weather_doubles_tactical_terrain_and_halves_the_cost_of_a_zone():
    trial = duel(at="0504").unit("Col", TANKS, "0901", mode="road").start(bad_weather=True, then=5)
    trial.send("a", "move Col to 0902", "move TD to 0505")
    assert (spent(trial, "Col"), spent(trial, "TD")) == (2, 4 + 2 + 4)


@pytest.mark.rule("sacred-oil", "25.2")
def test_bad_weather_grounds_some_aircraft_and_turns_others_back_from_strikes_only():
    position = (
        raid(bomber="SU fighter 4-4-2")
        .squadron("Day", "SU bomber 0-4-2 Li", HOME)
        .squadron("Two", "SU bomber 0-4-2", HOME)
    )
    trial = position.start(bad_weather=True, dice=[10, 11, QUIET])
    assert trial.refused("a", f"fly Day strike {TARGET}").rule == "25.2"
    assert trial.send("a", f"fly Su strike {TARGET}").refused("a", f"fly Su strike {TARGET}").rule == "25.2"
    assert len(trial.send("a", f"fly Two strike {TARGET} escort Su").events(Struck)) == 1


@pytest.mark.rule("sacred-oil", "25.3")
@pytest.mark.parametrize(("die", "site"), [(10, HOME), (11, "0426")])
def test_helicopters_roll_before_moving_in_bad_weather(die, site):
    position = airfields(control={HOME: "a", "0426": "a"}).squadron("Mi", "SU helicopter 0-3-2", HOME, movement=40)
    assert position.start(bad_weather=True, dice=[die]).send("a", "ferry Mi to 0426").state.squadrons["Mi"].at == site


@pytest.mark.rule("sacred-oil", "26.1")
def test_the_soviets_begin_chemical_warfare_and_the_us_may_follow_three_turns_later():
    trial = Position(options=GAS).start(stage="weather")
    assert trial.refused("b", "request chemical").rule == "26.1"
    state = trial.send("a", "request chemical").send("b", "pass").state
    assert (state.tension, may_use_gas(state, "SU")) == (2, True)
    assert [may_use_gas(state.changed(turn=turn), "US") for turn in (3, 4)] == [False, True]
    assert Position(options=GAS, wars=[]).start(stage="weather").refused("a", "request chemical").rule == "28"


@pytest.mark.rule("sacred-oil", "26.2")
def test_gas_adds_to_a_combat_lingers_if_persistent_and_costs_points_in_a_town():
    position = duel(options=GAS, hexes={"0506": "plain urban"})
    assert position.start().refused("a", "attack 0506 with TD chemicals persistent").rule == "26.1"
    trial = released(position, "chemical", then=6).send("a", "attack 0506 with TD chemicals persistent")
    assert ("chemicals +3" in odds(trial).for_attacker, trial.state.gassed) == (True, ["0506"])
    assert (score(trial.state), end_turn(trial).state.gassed) == ({"towns gassed": -2}, [])


@pytest.mark.rule("sacred-oil", "26.3")
@pytest.mark.parametrize(("counter", "side", "cost"), [(TANKS, "a", 4), (BRIGADE, "b", 6)])
def test_contamination_doubles_terrain_for_the_pact_and_triples_it_for_others(counter, side, cost):
    trial = Position().unit("U", counter, "0503").start(side, gassed=["0505"]).send(side, "move U to 0504")
    assert spent(trial, "U") == cost


@pytest.mark.rule("sacred-oil", "26.4")
def test_the_missile_chemicals_example():
    """Gassed artillery rolls a 6 and misses one combat, and rolls afresh for the next."""
    position = (
        duel(options=GAS)
        .unit("Scud", SCUD, "2020")
        .unit("Guns", "US artillery brigade 4-4", "0507")
        .unit("Two", TANKS, "0405")
    )
    trial = released(position, "chemical", dice=[6, 3, 9, 6]).send(
        "a", "launch Scud at 0507", "attack 0506 with TD", "attack 0506 with Two"
    )
    assert (odds(trial, 0).defence, odds(trial, 1).defence, trial.refused("a", "launch Scud at 0506").rule) == (
        3,
        7,
        "26.4",
    )


def nuclear_front(**position):
    position = (
        airfields(options=NUCLEAR, **PULSES, **position)
        .unit("Scud", SCUD, "0427")
        .unit("Arty", "SU artillery brigade", "0426")
    )
    return position.unit("Bde", BRIGADE, "0424", mode="hedgehog").unit("Guns", "US artillery brigade", "0425")


@pytest.mark.rule("sacred-oil", "27.1")
@pytest.mark.parametrize(("turn", "order"), [(1, ["0424", "0425", "0427"]), (2, ["0424", "0427", "0425"])])
def test_the_initiator_strikes_first_with_everything_and_later_the_sides_alternate(turn, order):
    position = nuclear_front(sources={HOME: "a", "0425": "b"})
    trial = released(position, "nuclear", stage="targeting", turn=turn, then=1)
    trial.send("a", "nuke 0424 with Scud", "nuke 0425 with Arty").send("b", "nuke 0427 with Guns")
    assert [each.what.split()[-1] for each in trial.events(Struck)] == order
    assert position.start(stage="weather").send("a", "request nuclear").send("b", "pass").state.tension == 6


@pytest.mark.rule("sacred-oil", "27.2")
def test_each_means_of_delivery_has_its_limits():
    trial = released(nuclear_front().squadron("Light", "SU bomber 0-2-2", HOME), "nuclear", stage="targeting")
    lines = (
        "nuke 0424 with Scud pulses 3",
        "nuke 0424 with Arty pulses 7",
        "nuke Blue with Arty",
        "nuke 0424 with Light",
    )
    assert [trial.refused("a", line).rule for line in lines] == ["27.2"] * 4


@pytest.mark.rule("sacred-oil", "27.3")
def test_the_nuclear_attack_example():
    """Five pulses give three losses, of which a hedgehog ignores one; a 9 adds two to the contamination."""
    trial = released(nuclear_front(), "nuclear", stage="targeting", dice=[12, 9], fallout={"0424": 1})
    trial.send("a", "nuke 0424 with Arty pulses 5").send("b", "pass")
    assert (losses(trial, "Bde"), trial.state.fallout, trial.state.factions["a"].pulses["artillery"]) == (
        2,
        {"0424": 3},
        1,
    )


@pytest.mark.rule("sacred-oil", "27.4")
def test_each_pulse_adds_four_at_sea_and_leaves_no_fallout():
    position = (
        Position(terrain="sea", options=NUCLEAR, **PULSES)
        .ship("Red", "SU CG", "1329", missile=6)
        .ship("Blue", "US DDG", "1328")
    )
    trial = released(position, "nuclear", then=1).send("b", "standing evasion never")
    trial.send("a", "standing battle guns 0 pulses 2", "engage Blue with Red")
    assert (trial.events(NavalAttack)[0].modifier, trial.state.fallout) == (8 - 1, {})


@pytest.mark.rule("sacred-oil", "27.5")
def test_fallout_slows_grounds_attacks_those_who_stay_and_decays():
    position = (
        airfields().unit("Go", BRIGADE, BEYOND).unit("Stay", BRIGADE, BEYOND).squadron("F", "US bomber 0-4-2", BEYOND)
    )
    trial = position.start("b", dice=[6, 11], fallout={BEYOND: 2})
    assert trial.refused("b", "fly F strike Red").rule == "29.1"
    assert spent(trial.send("b", "move Go to 2230"), "Go") == 2 + 2
    assert (losses(trial.send("b", "done"), "Stay"), trial.state.fallout) == (1, {BEYOND: 1})


@pytest.mark.rule("sacred-oil", "28")
def test_the_escalation_example():
    trial = Position(options=[*GAS, *NUCLEAR, "strategic-escalation"]).start(stage="weather", dice=[6, 10, 1, 17])
    trial.send("a", "request chemical").send("b", "pass")
    assert [list(faction.released) for faction in trial.state.factions.values()] == [["chemical"], []]
    assert (list(end_turn(trial).state.factions["b"].released), trial.state.tension) == (["chemical", "nuclear"], 8)
    outcome = end_turn(trial).state.outcome
    assert (outcome.winner, "nuclear exchange" in outcome.verdict) == ("b", True)
