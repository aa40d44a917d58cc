"""The staff's play, and the hooks that the general uses."""

import logging

import pytest

from games.kit.engine.players import PLAYERS
from games.kit.engine.runner import Table
from games.kit.engine.selfplay import play
from games.kit.engine.staff_drafts import explained_draft, staff_draft
from games.kit.search.general import General, knowledge_of
from games.kit.search.intents import Intent
from games.kit.search.rollouts import Rollout
from games.kit.staff import Chance, is_purpose
from games.second_fleet.position import GAME, FleetTrial, position
from games.second_fleet.state import Politics

FIRST, SECOND = "standing-naval-force-atlantic", "sink-the-boomers"


def drafted(trial, side="a", arm=""):
    if arm:
        trial.send(side, f"activate {arm}")
    return "\n".join(staff_draft(trial.table, side))


def raid(units, options=""):
    return drafted(position(units, options, scenario="nato-resurgent"), arm="air")


def test_bombers_keep_away_from_a_patrol_that_would_turn_them_back():
    ships = "3806 = SO:T16C SO:T16G; 2820 TF1 = Rsvlt* Knox*"
    assert "attack 2820" in raid(ships)
    assert "attack 2820" not in raid(f"{ships}; Rsvlt cap = US:F14 US:F14 US:E2")


def test_a_raid_that_has_been_mauled_is_not_flown_again():
    target = "3516 = Elk* Nrlnd* Intpd*; 3516 cap = NO:F16"
    assert "attack 3516" in raid(f"3806 = SO:T26 SO:T16E SO:T16C; {target}")
    assert "attack 3516" not in raid(f"3806 = SO:T26 SO:T16E- SO:T16C; {target}")


def test_a_lone_fighter_is_not_thrown_at_a_task_force():
    assert "attack" not in raid("3605 = SO:M23; 3303 TF1 = Vncns* SClna* Vrgna* Rsvlt*")


def test_a_raid_refuels_to_reach_a_far_target():
    units = "3605 = SO:S24; 1405 = Buyer*"
    assert ("attack 1405" in raid(units), "refuel" in raid(units, "air-range")) == (False, True)


def test_ships_close_with_a_convoy_that_cannot_fire_back():
    assert "close-combat" in drafted(position("2820 = Ottuk; 2821 = Buyer*", "close-combat"), arm="surface")


def test_a_submarine_closes_to_use_its_torpedoes():
    lines = drafted(position("2820 = VFgnr; 2823 = Rsvlt*", scenario="the-battle-of-the-gap")).splitlines()
    assert [line.split()[0] for line in lines if "VFgnr" in line] == ["move", "attack"]


def test_a_cripple_does_not_hold_back_a_ship_that_can_still_get_home():
    lines = drafted(position("2810 TG1 = Frnze Ottuk-", scenario=FIRST, turn=4), arm="surface")
    assert ("disband TG1" in lines, "move Frnze to" in lines) == (True, True)


def test_on_the_last_turn_a_fleet_makes_as_many_task_forces_as_score():
    fleet = "3018 TF1 = Kiev Frnze Tula Svtpl Nklyv Otchy Udloy Mnshk"
    trial = position(fleet, scenario="into-the-norwegian-sea", turn=6)
    trial.send("a", drafted(trial, arm="surface"))
    assert trial.state.commands["a"].task_forces == [1, 2]


def test_fighters_leave_cap_when_nothing_can_strike_them():
    def on_cap(state):
        state.intentions["b"].cap = ["F16"]

    trial = position("3516 = NO:F16; 3806 = SO:T16D", phase="allocation", turn=4, prepare=on_cap)
    assert "release F16" in drafted(trial, "b")


def test_it_answers_nuclear_weapons_in_kind_and_never_begins():
    def orders(first):
        politics = Politics(first_nuclear=first)
        return drafted(position("3806 = SO:T16D", "nuclear", phase="allocation", turn=4, politics=politics))

    assert ("nuclear" in orders(None), "standing anti-air nuclear" in orders("b")) == (False, True)


def test_it_brings_in_the_future_combatants():
    assert "with Burke" in drafted(FleetTrial(GAME.opening("the-battle-of-the-gap", ["future-combatants"])), "b")


def test_every_move_and_attack_of_a_draft_stands_under_its_purpose():
    trial = position("2414 = Frnze Ottuk; 2813 = Luce*", scenario=FIRST)
    purposes = [line for line in explained_draft(trial.table, "a") if is_purpose(line)]
    assert {"# Sort the ships into groups", "# Attack Luce", "# Run for a home port"} <= set(purposes)


@pytest.mark.parametrize("scenario", [FIRST, SECOND])
def test_a_side_that_sits_still_loses(scenario):
    ends = [play(Table.start(GAME, scenario), 1, players).table for players in (("staff", "idle"), ("idle", "staff"))]
    assert [table.outcome.winner for table in ends] == ["a", "b"]


def test_a_straight_dash_for_home_is_cut_off(monkeypatch):
    def dash(table, side, chance):
        return "try move Frnze Ottuk toward 3605\ndone anyway" if table.state.phase == "action" else "pass"

    monkeypatch.setitem(PLAYERS, "dash", dash)
    winners = [play(Table.start(GAME, FIRST), seed, ("dash", "staff")).table.outcome.winner for seed in range(4)]
    assert winners.count("b") >= 3


def test_the_rating_rises_as_runners_near_home_and_falls_when_they_are_hit():
    def rated(units):
        return GAME.evaluate(position(f"{units}; 3317 = Luce", scenario=FIRST, turn=3).state, "a")

    assert rated("3304 = Frnze Ottuk") > rated("2809 = Frnze Ottuk") > rated("2809 = Frnze- Ottuk")


def test_a_guess_agrees_with_the_view_and_owes_nothing_to_where_the_unseen_are():
    def guesses(hex):
        trial = FleetTrial(GAME.opening(SECOND, ["double-blind"])).send("a", f"place Krlsk in {hex}").send("b", "pass")
        view = trial.table.view("b")
        states = [GAME.sample(view.clone(), "b", Chance(seed)) for seed in range(3)]
        for state in states:
            GAME.invariants(state)
            assert (GAME.view_of(state, "b").encode(), state.unseen("a")) == (view.encode(), [])
        return [state.encode() for state in states]

    assert guesses("3203") == guesses("3403")
    assert len(set(guesses("3203"))) == 3


def test_a_guess_puts_the_enemys_fighters_on_cap():
    view = position("3806 = SO:T26; 3516 = NO:F16", phase="allocation", turn=4).table.view("a")
    assert GAME.sample(view.clone(), "a", Chance(1)).intentions["b"].cap == ["F16"]


@pytest.mark.slow
def test_every_plan_can_be_played_on_a_guess():
    table = FleetTrial(GAME.opening("into-the-norwegian-sea", GAME.options)).table
    known = knowledge_of(table, "b", "1")
    for world, plan in enumerate(GAME.plans(known.view, "b")):
        assert list(Rollout(known, Intent(repr(plan)), world, {}).moments(90))


@pytest.mark.slow
def test_the_generals_set_up_varies_and_no_rollout_fails(caplog):
    table = FleetTrial(GAME.opening(FIRST, ["double-blind"])).send("b", "pass").table
    with caplog.at_level(logging.INFO, "games.kit.search"):
        set_ups = {General(str(seed)).orders(table, "a", budget=900) for seed in range(5)}
    assert (len(set_ups) > 1, caplog.messages) == (True, [])
