"""The staff's blunders that must not come back, and the general's hooks."""

import pytest

from games.kit.engine.dry_run import check
from games.kit.engine.runner import Table
from games.kit.engine.selfplay import play
from games.kit.engine.staff_drafts import explained_draft, staff_lines
from games.kit.search.general import knowledge_of
from games.kit.search.intents import Intent
from games.kit.search.rollouts import Rollout
from games.kit.staff import Chance
from games.kit.testing import play_checked
from games.light_division.position import the_game
from games.light_division.rules.attack import Attack, after_approach, battle_of
from games.light_division.rules.strength import combat_odds
from games.light_division.schema import VictoryHex
from games.light_division.state import RED, US, Allocation
from tests.light_division.field import AIRPORT, AIRSTRIP, HARBOUR, at

GAME = the_game()
INTRODUCTION, STANDARD, _, SOVIET, _ = GAME.components().scenarios
LAST_CYCLE = {"scenario": INTRODUCTION, "turn": 2, "half": 2}
ALONE = {"902": "eliminated", "C-2/75": "eliminated"}


def orders(units, side, **settings):
    """The staff's draft for a position, without its standing orders and purposes."""
    trial = at(units, active=side, **settings)
    draft = explained_draft(trial.table, side)
    check(trial.table, side, "\n".join(draft))
    return [line for line in draft if not line.startswith(("#", "standing"))]


def destination(lines, unit):
    return next(line.split()[3] for line in lines if line.startswith((f"move {unit} to", f"lift {unit} to")))


def zone(objective):
    return at({}, victory=[objective]).state.pack.zones[objective.hex]


@pytest.mark.parametrize("when", [{}, LAST_CYCLE], ids=["early", "last cycle"])
@pytest.mark.parametrize(
    ("side", "units"), [(RED, {"101": "1011", "1/325": "1010"}), (US, {"A-1/75": "1011", "1RVGD": "1010"})]
)
def test_it_does_not_attack_at_one_to_three(side, units, when):
    assert not [line for line in orders(units, side, victory=[AIRPORT], **when) if "attack" in line]


def test_an_attack_is_called_off_if_the_odds_fall():
    lines = orders({"1/325": "1011", "101": "1010"}, US, victory=[AIRPORT])
    assert lines[0] == "attack 1010 with 1/325 only at 3-1 or better advance"


def test_iran_walks_back_into_an_objective_that_was_seized_and_left():
    lines = orders({"101": "1514", "1/325": "0101"}, RED, victory=[HARBOUR], control=[HARBOUR.hex])
    assert destination(lines, "101") in zone(HARBOUR)


def test_a_garrison_leaves_a_small_objective_to_deny_a_great_one_at_the_end():
    units = {"101": "1910", "1/325": "1010 fatigued", "A-1/75": "2012 fatigued"}
    nearer = VictoryHex("1410", "Airport", "airfield", 7, zone=2)
    lines = orders(units, RED, victory=[nearer, AIRSTRIP], control=[nearer.hex], **LAST_CYCLE)
    assert destination(lines, "101") in zone(nearer)


def test_a_weak_unit_waits_clear_of_the_enemy_until_the_last_cycle():
    units, field = {"101": "2006", "1/325": "2010"}, {"victory": [AIRSTRIP], "scenario": INTRODUCTION}
    assert orders(units, RED, **field)[0] == "fortify 101"
    assert destination(orders(units, RED, half=2, **field), "101") in zone(AIRSTRIP)


def test_the_guards_counterattack_a_company_on_their_objective():
    assert orders({"1RVGD": "1012", "A-1TK": "1010"}, RED, victory=[AIRPORT])[0].startswith("attack 1010 with 1RVGD")


def test_the_us_throws_out_a_unit_that_has_dashed_into_its_zone():
    lines = orders({"1/325": "1514", "101": "1517"}, US, victory=[HARBOUR], control=[HARBOUR.hex], **LAST_CYCLE)
    assert lines[0].startswith("attack 1517 with 1/325")


def test_the_us_does_not_pass_while_the_enemy_can_still_dash():
    units = {"1/325": "1518", "A-1/75": "0101", "1MEC/A": "1509"}
    trial = at(units, actions=1, victory=[HARBOUR], control=[HARBOUR.hex], forts={"1518": 2}, **LAST_CYCLE)
    line = staff_lines(GAME, trial.table.view(US), US, trial.asked(US))[-1]
    assert trial.send(US, line).asked(RED)
    assert (trial.state.cycle.passed, trial["1/325"].fatigued) == ([], False)


def test_fire_support_goes_where_it_is_needed():
    units = {"1/325": "1011", "901": "1010", "2/325": "2011", "1INF/A": "2010", "1/319": "1510"}
    attacks = [line for line in orders(units, US, victory=[AIRPORT, AIRSTRIP]) if "support" in line]
    assert [line.split()[1] for line in attacks] == ["2010"]


def test_a_neighbour_is_brought_up_before_a_hard_attack():
    units = {"1/325": "1011", "2/325": "1002", "1INF/A": "1010"}
    first, second, *_ = orders(units, US, victory=[AIRPORT])
    assert first.startswith("move 2/325")
    assert "with 1/325 joined by 2/325" in second


def test_guns_take_up_a_position_that_costs_the_us_a_point():
    lines = orders({"1ART/A": "2508", "1/325": "1518"}, RED, victory=[HARBOUR], control=[HARBOUR.hex], turn=4)
    assert 1 < at({}).state.pack.grid.distance(destination(lines, "1ART/A"), HARBOUR.hex) <= 9


@pytest.mark.parametrize(
    ("side", "units", "settings", "words"),
    [
        (US, {"HQ/82": "2515", "1/325": "2516"}, {"half": 2}, "lift "),
        (US, {"HQ/82": "0101", "1/82AV": "0101", "1/325": "1011", "1RVGD": "1010"}, {}, "support 1/82AV"),
        (
            US,
            {"353TFS": "display ground-support", "1TK/A": "2505"},
            {"options": ["air-strikes"], "air_winner": US, "hexsides": {"2505 2506": "road"}},
            "strike 2505 with 353TFS",
        ),
        (RED, {"1RVGD": "2611", "1/325": "2610"}, {"options": ["human-waves"], **LAST_CYCLE}, "wave 1RVGD"),
    ],
    ids=["lift", "helicopters", "air strike", "human wave"],
)
def test_it_uses_every_arm(side, units, settings, words):
    lines = orders(ALONE | {"901": "3001", "B-2/75": "3020"} | units, side, victory=[AIRPORT], **settings)
    assert any(words in line for line in lines)


def test_mechanized_infantry_dismounts_to_reach_a_zone_in_the_hills():
    hills = dict.fromkeys(zone(AIRSTRIP), "rough")
    units = {"1MEC/A": "2007", "1/325": "0101 fatigued"}
    lines = orders(units, RED, victory=[AIRSTRIP], control=[AIRSTRIP.hex], hexes=hills, **LAST_CYCLE)
    assert lines[0].endswith("dismount")
    assert destination(lines, "1MEC/A") in zone(AIRSTRIP)


def test_a_draft_sets_standing_orders_and_says_what_its_lines_are_for():
    trial = at({"1/325": "1011", "101": "1010"}, victory=[AIRPORT])
    assert {"standing retreat to-objective", "# Clear Airport"} <= set(explained_draft(trial.table, US))


def test_every_plan_sets_up_legally_and_they_do_not_all_agree():
    for scenario in (INTRODUCTION, SOVIET):
        table = Table.start(GAME, scenario)
        table.step(lambda *die: 1)
        view, question = table.view(RED), table.awaited[RED]
        plans = GAME.plans(view, RED)
        set_ups = {"\n".join(map(str, GAME.staff_by_plan(view, RED, question, plan))) for plan in plans}
        assert all(check(table, RED, text) for text in set_ups)
        assert len(set_ups) > 2


def test_the_rating_follows_the_zones():
    def rating(units):
        return GAME.evaluate(at(units, victory=[AIRPORT, HARBOUR], scenario=INTRODUCTION).state, US)

    ours = {"1/325": "1011", "2/325": "1517"}
    positions = [ours, ours | {"101": "1010"}, ours | {"1RVGD": "1010"}, {"1RVGD": "1010", "101": "1518"}]
    ratings = [rating(units) for units in positions]
    assert 1 > ratings[0] > ratings[1] > ratings[2] > ratings[3] > -1


def test_a_guess_splits_all_the_enemys_teams():
    teams = {"teams": {RED: 4, US: 6}, "allocations": {RED: Allocation(4, 0), US: Allocation(3, 3)}}
    view = at({}, advantage_rolled=[RED], **teams).table.view(US)
    guesses = [GAME.sample(view.clone(), US, Chance(seed)) for seed in range(8)]
    for guess in guesses:
        GAME.invariants(guess)
    assert len({guess.allocations[RED].tactical for guess in guesses}) > 2


@pytest.mark.slow
@pytest.mark.parametrize("scenario", [INTRODUCTION, STANDARD])
def test_a_side_that_sits_still_loses(scenario):
    assert play_checked(GAME, scenario, 1, ("idle", "staff")).table.outcome.winner == US
    assert play_checked(GAME, scenario, 1, ("staff", "idle")).table.outcome.winner == RED


@pytest.mark.slow
def test_no_attack_of_a_whole_game_is_at_less_than_even_odds():
    attacks = []

    def look(table):
        for side, question in table.awaited.items():
            view = table.view(side)
            for order in GAME.staff(view, side, question):
                if isinstance(order, Attack) and view.cycle.actions:
                    checked = order.verify(view)
                    state = after_approach(view, checked)
                    attacks.append(combat_odds(state, battle_of(state, checked)))
        return table

    for seed in range(3):
        play(Table.start(GAME, INTRODUCTION, GAME.options), seed, at_question=look)
    assert len(attacks) > 20
    assert all(combat.reaches("1-1") for combat in attacks)


@pytest.mark.slow
def test_every_guess_can_be_played_with_all_options():
    played = set()

    def roll_out(table):
        for side in table.awaited:
            moment = side, table.state.turn, table.state.stage
            if moment not in played and (known := knowledge_of(table, side, "test")):
                played.add(moment)
                plans = GAME.plans(known.view, side)
                rollout = Rollout(known, Intent(repr(plans[len(played) % len(plans)])), len(played), {})
                list(rollout.moments(20))
                assert -1 <= rollout.value() <= 1
        return table

    play(Table.start(GAME, SOVIET, GAME.options), 1, at_question=roll_out)
    assert {stage for _, _, stage in played} >= {"set-up", "teams", "missions", "reinforcements", "actions"}
