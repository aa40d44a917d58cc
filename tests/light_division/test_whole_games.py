import random
from collections import Counter

import pytest

from games.kit.engine.runner import Table
from games.kit.engine.selfplay import Dealer, play
from games.kit.testing import all_that_is_shown, assert_declarations_hold, play_checked
from games.light_division.position import the_game
from games.light_division.state import RED, US, Allocation
from tests.light_division.field import AIRPORT, at

GAME = the_game()
SCENARIOS = list(GAME.components().scenarios)
TYPED_ONLY = {"MoveVia", "MoveToward", "March", "Done"}
"""Other ways to write a move or a pass, which the map offers in their plain form."""


def test_every_order_policy_and_condition_reads_as_it_prints():
    assert_declarations_hold(GAME)


@pytest.mark.parametrize(
    ("scenario", "side", "left_out"),
    [
        (SCENARIOS[0], US, {"advantage", "teams", "airheads", "specials", "reinforcements", "deployment"}),
        (SCENARIOS[1], RED, {"advantage", "teams", "airheads", "specials"}),
        (SCENARIOS[3], RED, {"airheads"}),
        (SCENARIOS[3], US, {"specials"}),
    ],
)
def test_a_report_leaves_out_standing_orders_that_cannot_fire(scenario, side, left_out):
    view = Table.start(GAME, scenario, GAME.options).view(side)
    assert {kind for kind, policy in GAME.language.policies.items() if not policy.applies(view)} == left_out


@pytest.mark.slow
@pytest.mark.parametrize("options", [(), tuple(GAME.options)], ids=["basic", "all-options"])
@pytest.mark.parametrize("scenario", SCENARIOS)
def test_random_play_ends_and_resumes_to_the_same_record(scenario, options):
    assert play_checked(GAME, scenario, 1, options=options, ask_interrupts=bool(options), resuming=True).table.outcome


@pytest.mark.slow
@pytest.mark.parametrize("scenario", [SCENARIOS[0], SCENARIOS[-1]])
def test_accepting_every_draft_finishes_in_a_few_mails_a_cycle(scenario):
    tally = play_checked(GAME, scenario, 1, ("draft", "draft"), GAME.options)
    assert tally.interrupts_asked == 0
    assert tally.submissions <= 12 * tally.table.state.turn


@pytest.mark.slow
def test_the_staff_beats_the_random_player_from_either_side():
    for scenario in (SCENARIOS[1], SCENARIOS[3]):
        assert play_checked(GAME, scenario, 1, ("staff", "random")).table.outcome.winner == RED
        assert play_checked(GAME, scenario, 1, ("random", "staff")).table.outcome.winner == US


@pytest.mark.slow
def test_both_sides_win_the_introduction():
    winners = Counter(
        play_checked(GAME, SCENARIOS[0], seed, ("staff", "staff")).table.outcome.winner for seed in range(20)
    )
    assert min(winners[RED], winners[US]) >= 4


@pytest.mark.slow
def test_the_random_player_draws_every_kind_of_order():
    wanted = {order.__name__ for order in GAME.language.orders} - TYPED_ONLY

    class Listener(Dealer):
        def order(self, table, side, text):
            statements = (statement for _, statement in GAME.language.script(text))
            wanted.difference_update(type(each.order).__name__ for each in statements if hasattr(each, "order"))
            super().order(table, side, text)

    for seed in range(60):
        if wanted:
            table = Table.start(GAME, SCENARIOS[-1], GAME.options)
            play(table, seed, ("random", "random"), ask_interrupts=True, dealer=Listener(seed))
    assert not wanted


@pytest.mark.parametrize("side", [RED, US])
def test_nothing_shown_depends_on_the_enemys_teams_or_its_desk(side):
    chance, enemy = random.Random(side), US if side == RED else RED
    units = {"1/325": "0505", "2/325": "0507", "1/583": "0506", "2/583": "0504", "1/319": "0909", "1/1179": "1005"}
    units |= {"902": "eliminated", "3/583": "3001"}
    probe = "attack 0506 with 1/325 support 1/319" if side == US else "attack 0505 with 1/583 support 1/1179"
    shown = []
    for tactical in range(5):
        secret = Allocation(4 - tactical, tactical, chance.randint(0, tactical))
        trial = at(
            units,
            scenario="soviet-invasion",
            active=side,
            victory=[AIRPORT],
            teams={RED: 4, US: 4},
            allocations={side: Allocation(2, 2, 1), enemy: secret},
            advantage_rolled=[RED, US],
            delays={side: secret.long_range},
        )
        trial.send(enemy, chance.choice(["standing posture mobile", "standing all ask", "standing support none"]))
        shown.append(
            [*all_that_is_shown(trial.table, side, [probe, "move 1/319 to 3030"]), trial.table.view("all").encode()]
        )
    assert all(each == shown[0] for each in shown)


def test_a_side_with_no_advantage_left_is_asked_like_one_that_has():
    for left in (0, 1):
        teams = {"teams": {RED: 4}, "allocations": {RED: Allocation(3, 1, left)}, "advantage_rolled": [RED]}
        trial = at({"1/325": "0505", "1/583": "0506"}, scenario="soviet-invasion", **teams)
        trial.send(RED, "standing advantage ask").send(US, "attack 0506 with 1/325")
        assert type(trial.asked(RED)).__name__ == "DeclareAdvantage"
        assert trial.report(US).endswith("The defence is mobile.")
