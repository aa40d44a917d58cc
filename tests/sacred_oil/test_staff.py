import random

import pytest

from games.kit.engine.players import PLAYERS
from games.kit.engine.runner import Table
from games.kit.engine.selfplay import play
from games.kit.engine.staff_drafts import explained_draft, staff_draft
from games.kit.search.general import knowledge_of
from games.kit.search.intents import Intent
from games.kit.search.rollouts import Rollout
from games.kit.staff import Chance, is_purpose
from games.kit.testing import Trial
from games.sacred_oil.position import GAME, Position
from games.sacred_oil.rules.land.supply_paths import SupplyPaths
from games.sacred_oil.rules.theatre.victory import score
from games.sacred_oil.staff.routes import quickest, tolls_of

DIVISION, BRIGADE = "SU armor division 16B12", "US mechanized brigade 6C7"


def orders(trial, side, *verbs):
    return [line for line in staff_draft(trial.table, side) if set(verbs) & set(line.split()[:6])]


def test_the_defender_walks_back_into_an_objective_that_a_dash_has_left_empty():
    position = Position(objectives={"0510": 10}, control={"0510": "a"})
    trial = position.unit("TD", DIVISION, "2520").unit("Bde", BRIGADE, "0514").start("b")
    trial.send("b", "\n".join(staff_draft(trial.table, "b")))
    assert "0510" not in trial.state.control


def test_the_defender_garrisons_an_objective_that_the_enemy_can_reach():
    position = Position(objectives={"0510": 10}).unit("TD", DIVISION, "0501").unit("Bde", BRIGADE, "0514")
    assert orders(position.start("b"), "b", "move") == ["move Bde to 0510 by tactical"]


@pytest.mark.parametrize(("attacker", "attacks"), [("SU armor regiment 4D2", False), (DIVISION, True)])
def test_an_objective_is_assaulted_at_fair_odds_and_not_at_silly_ones(attacker, attacks):
    position = Position(objectives={"0506": 10}).unit("Red", attacker, "0504").unit("Bde", BRIGADE, "0506")
    assert bool(orders(position.start(), "a", "attack")) == attacks


@pytest.mark.parametrize(("needed", "attacks"), [(20, True), (10, False)])
def test_a_division_is_staked_on_the_last_turn_only_while_the_match_is_being_lost(needed, attacks):
    sheet = {"objectives": {"0506": 10, "2020": 10}, "control": {"2020": "a"}, "turns": 1, "division_lost": 10}
    position = Position({"0506": "plain city"}, needed=needed, **sheet).unit("TD", DIVISION, "0505")
    trial = position.unit("Bde", "IR infantry brigade 2D5", "0506").start()
    assert bool(orders(trial, "a", "attack")) == attacks


def test_a_losing_defender_rings_a_division_starves_it_and_storms_it():
    sheet = {"objectives": {"1010": 10}, "control": {"1010": "a"}, "needed": 10, "turns": 3, "division_lost": 10}
    sources = {"1001": "a", "1012": "b", "1014": "b"}
    position = Position(sources=sources, **sheet).unit("MRD", "SU mechanized division 13B15", "1010")
    position.unit("Inf", "IR infantry brigade 1D3", "1012").unit("Para", "IR airborne brigade 2D3", "1008")
    position.unit("Bde", BRIGADE, "1014")
    trial = position.start("b", then=12)
    assert "# Surround 1010, to cut its supply and better the odds" in explained_draft(trial.table, "b")
    trial.send("b", "\n".join(staff_draft(trial.table, "b")))
    assert len({trial.state.units[name].at for name in ("Inf", "Para")} & set(trial.state.grid.neighbours("1010"))) == 2
    assert trial.state.units["MRD"].out_of_supply
    trial.send("a", "done")
    while "b" in trial.table.awaited:
        trial.send("b", "\n".join(staff_draft(trial.table, "b", up_to_dice=True)))
    assert trial.state.divisions_lost == 1


@pytest.mark.slow
@pytest.mark.parametrize("seed", [140, 141, 142], ids=["tehran", "south-edge", "south-edge-again"])
def test_a_dash_to_forty_points_does_not_win_by_passing_afterwards(seed, monkeypatch):
    totals = []

    def dash(table, side, chance):
        totals.append(sum(score(table.state).values()))
        return PLAYERS["staff" if table.state.turn == 1 else "idle"](table, side, chance)

    monkeypatch.setitem(PLAYERS, "dash", dash)
    assert play(Table.start(GAME, "road-to-tehran"), seed, ("dash", "staff")).table.outcome.winner == "b"
    assert max(totals) == 40


def test_a_free_setup_covers_the_chalus_road():
    def quickest_dash(state):
        return quickest(state, "SU", ["I4623"], "I4030", tolls_of(state, state.stacks("b"), 15)).cost

    trial = Trial(GAME, GAME.opening("road-to-tehran", ["free-setup"]))
    before = quickest_dash(trial.state)
    trial.send("b", "\n".join(staff_draft(trial.table, "b")))
    assert quickest_dash(trial.state) > 2 * before


def test_a_draft_sets_standing_orders_and_says_what_its_lines_are_for():
    draft = explained_draft(Trial(GAME, GAME.opening("road-to-tehran")).table, "a")
    assert "standing pursuit 2" in draft
    assert {"# Bring the supply head forward", "# Advance on Tehran"} <= set(filter(is_purpose, draft))


def test_a_guess_fills_the_task_forces_and_airfields_that_the_view_hides():
    state = GAME.opening("hormuz")
    view = GAME.view_of(state, "a").clone()
    assert "Vinson" not in view.ships
    guess = GAME.sample(view, "a", Chance(1))
    assert (guess.ships.keys(), guess.squadrons.keys()) == (state.ships.keys(), state.squadrons.keys())
    assert guess.units["7MAB"].at == "Tarawa"


def test_the_evaluation_rises_with_a_captured_objective():
    state = GAME.opening("road-to-tehran")
    before = GAME.evaluate(state, "a")
    state.units["37Arm"].at, state.units["58MRD"].at, state.control["I5631"] = "I6031", "I5631", "a"
    assert -1 < before < GAME.evaluate(state, "a") == -GAME.evaluate(state, "b") < 1


def test_a_remembered_supply_line_gives_the_answer_of_a_fresh_search():
    geo, chance, answers = Position(size=(7, 7)).state().geo, random.Random(1), set()
    hexes, blocked = list(geo.grid), set()
    for _ in range(300):
        blocked ^= set(chance.sample(hexes, 2))
        paths = SupplyPaths(geo, frozenset(), frozenset(blocked), {}, [])
        start, goals = chance.choice(["0101", "0102", "0404"]), {chance.choice(["0707", "0701"])}
        answers.add(answer := paths.joins(start, goals))
        assert answer == bool(paths.path(start, goals, lambda site: 0))
    assert answers == {True, False}


@pytest.mark.slow
@pytest.mark.parametrize("scenario", ["road-to-tehran", "hormuz"])
@pytest.mark.parametrize("players", [("staff", "idle"), ("idle", "staff")], ids=["soviet", "us"])
def test_the_staff_beats_a_side_that_sits_still(scenario, players):
    winners = [play(Table.start(GAME, scenario), seed, players).table.outcome.winner for seed in (100, 101)]
    assert winners == ["ab"[players.index("staff")]] * 2


@pytest.mark.slow
@pytest.mark.parametrize("scenario", ["road-to-tehran", "hormuz"])
def test_the_generals_guess_can_be_played_from_every_phase(scenario):
    tried = set()

    def guess(table):
        for side in table.awaited:
            phase = table.state.turn, table.state.stage, side
            if phase not in tried and (known := knowledge_of(table, side, "1")):
                tried.add(phase)
                plans = GAME.plans(known.view, side)
                rollout = Rollout(known, Intent(repr(plans[len(tried) % len(plans)])), len(tried), {})
                GAME.invariants(rollout.state)
                list(rollout.moments(12))
                assert -1 <= rollout.value() <= 1
        return table

    play(Table.start(GAME, scenario, GAME.options), 3, at_question=guess)
    assert len(tried) >= 7
