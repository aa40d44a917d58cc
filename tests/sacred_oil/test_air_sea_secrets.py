"""What the air and sea rules must not give away: by a question, a pause, a die or a public figure."""

import pytest

from games.kit.sides import ALL
from games.kit.testing import Trial, all_that_is_shown
from games.sacred_oil.position import GAME
from games.sacred_oil.rules.air.ferry import Evacuating
from games.sacred_oil.rules.air.flak import Firing
from games.sacred_oil.rules.air.interception import Intercepting
from games.sacred_oil.rules.sea.interception import Patrolling
from tests.sacred_oil.counters import BRIGADE, TANKS, end_turn
from tests.sacred_oil.seas import OFFING, TF, convoy, gulf, task_force
from tests.sacred_oil.skies import BEYOND, HOME, MISS, QUIET, TARGET, airfields, raid


def shown(trial, side):
    return trial.report(side), all_that_is_shown(trial.table, side)


def test_the_flak_question_tells_where_helicopters_are_and_not_where_they_are_going():
    def asked(site):
        position = airfields(control={HOME: "a", "0420": "a", "0416": "a"}).unit("Bde", BRIGADE, "0524")
        trial = position.squadron("Mi", "SU helicopter 0-0-1", HOME, capacity=2, movement=40).start(then=MISS)
        return trial.send("b", "standing flak ask").send("a", f"lift to {site} by Mi supply 1 high")

    near, far = asked("0420"), asked("0416")
    assert (type(near.asked("b")), near.asked("b").site) == (Firing, "0424")
    assert shown(near, "b") == shown(far, "b")


def test_nobody_is_asked_about_flak_when_helicopters_pass_no_enemy():
    position = airfields(control={HOME: "a", "0420": "a"}).squadron(
        "Mi", "SU helicopter 0-0-1", HOME, capacity=2, movement=40
    )
    assert position.start().send("b", "standing flak ask").send("a", "lift to 0420 by Mi supply 1").asked("b") is None


def test_wild_weasels_name_only_their_megahex():
    trial = raid(bomber="SU bomber 0-4-2 W", options=["wild-weasels"]).start().send("b", "standing flak ask")
    assert trial.send("a", "fly Su weasel 1331").asked("b").site == TARGET


@pytest.mark.parametrize("line", ["transport to Fwd by Il supply 2", "airlift Abn to Fwd", "fly Ghost strike 1329"])
def test_nothing_public_tells_the_kind_of_a_mission_before_it_is_intercepted(line):
    def announced(line):
        position = raid(airlift={"a": 2}, control={HOME: "a", "1330": "a"})
        position.base("Fwd", "SU", "1330").unit("Abn", "SU airborne battalion 1D1", HOME)
        position.squadron("Il", "SU transport 0-0-1", HOME, capacity=4).squadron("Ghost", "SU bomber 0-4-2 Sh", HOME)
        state = position.state()
        state.factions["a"].stocks[HOME], state.secrets["a"].loaded[HOME] = 9, 999
        trial = Trial(GAME, state).send("b", "standing intercept ask").send("a", line)
        assert isinstance(trial.asked("b"), Intercepting)
        return shown(trial, "b")

    assert announced(line) == announced("fly Su strike 1329")


@pytest.mark.parametrize("helicopters", [False, True])
def test_an_assault_in_a_box_pauses_whether_or_not_helicopters_are_there(helicopters):
    position = (
        airfields()
        .box("Far", owner="IR", road=["Near"])
        .box("Near")
        .unit("TD", TANKS, "Far")
        .unit("Bde", BRIGADE, "Far")
    )
    position.squadron("AH", "US helicopter 0-3-1", "Far" if helicopters else BEYOND, movement=40)
    trial = position.start(then=QUIET).send("b", "standing evacuate ask").send("a", "attack Far with TD")
    assert isinstance(trial.asked("b"), Evacuating)


def test_going_on_patrol_is_not_seen_as_a_move():
    def after(*lines):
        position = gulf().ship("Sub", "SU SSN", "2228").squadron("A-6", "US bomber 0-6-2", "0428")
        trial = position.start().send("b", "standing missions ask").send("a", *lines, "done")
        return trial.send("b", "hold")

    assert shown(after("patrol with Sub"), "b") == shown(after(), "b")


@pytest.mark.parametrize("patrol", [False, True])
def test_a_fleet_is_asked_about_a_passing_enemy_whether_or_not_it_patrols(patrol):
    trial = gulf().ship("Sub", "SU SSN", "2228", patrol=patrol).ship("DD", "US DDG", "0429").start("b")
    trial.send("a", "standing patrol ask for Sub").send("b", "sail DD to 1331")
    assert isinstance(trial.asked("a"), Patrolling)


def test_no_public_die_counts_the_ships_of_a_task_force():
    position = task_force().ship("AFS", "US AFS", OFFING, supply=1, **TF).ship("Them", "SU CG", "1330", missile=21)
    trial = position.start(dice=[10] * 4, then=1).send("b", "standing evasion never").send("a", "engage TF-1 with Them")
    choices = [(audience, why) for audience, _, why in trial.rolls if why.startswith("the ship that")]
    assert ("b", "the ship that missiles find") in choices
    assert ALL not in [audience for audience, _ in choices]


def test_an_undetected_task_force_does_not_show_its_flags():
    state = task_force().ship("Brit", "UK DDG", OFFING, **TF).state()
    assert GAME.view_of(state, "a").fleets["TF-1"].flags == ["US"]


def test_a_convoy_shows_the_source_that_it_makes_and_not_its_capacity():
    assert end_turn(convoy(6)).report("a") == end_turn(convoy(9)).report("a")
