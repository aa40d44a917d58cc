import pytest

from games.fifth_corps.position import GAME
from games.kit.engine.runner import Table
from games.kit.engine.selfplay import Dealer, play
from games.kit.engine.staff_drafts import expand_accept, staff_draft
from games.kit.testing import play_checked

pytestmark = pytest.mark.slow
RAID, FULDA, CAMPAIGN = "rhein-main-raid", "battle-for-fulda", "fifth-corps"
STAFFS = ("staff", "staff")


@pytest.mark.parametrize("options", [(), tuple(GAME.options)])
@pytest.mark.parametrize(("scenario", "players"), [(RAID, ("staff", "random")), (FULDA, ("random", "random"))])
def test_games_finish_and_resume_the_same(scenario, players, options):
    assert play_checked(GAME, scenario, 3, players, options, ask_interrupts=True, resuming=True).table.outcome


@pytest.mark.parametrize(("players", "options"), [(STAFFS, ()), (("random", "random"), tuple(GAME.options))])
def test_the_campaign_finishes(players, options):
    assert play_checked(GAME, CAMPAIGN, 1, players, options).table.state.turn == 9


@pytest.mark.parametrize(("scenario", "options"), [(RAID, ()), (FULDA, tuple(GAME.options))])
def test_players_who_accept_every_draft_finish(scenario, options):
    tally = play_checked(GAME, scenario, 1, ("draft", "draft"), options)
    assert tally.events["Fought"]
    assert tally.submissions < 15 * tally.table.state.turn


@pytest.mark.parametrize("scenario", [RAID, FULDA])
def test_the_staff_beats_the_random_player_on_either_side(scenario):
    assert play_checked(GAME, scenario, 1, ("staff", "random")).table.outcome.winner == "a"
    assert play_checked(GAME, scenario, 1, ("random", "staff")).table.outcome.winner == "b"


def test_standing_orders_save_two_thirds_of_the_hand_offs_at_fulda():
    def tallies(*, ask):
        return [play(Table.start(GAME, FULDA), seed, ask_interrupts=ask) for seed in range(3)]

    standing, asking = tallies(ask=False), tallies(ask=True)
    assert not any(tally.interrupts_asked for tally in standing)
    assert 3 * sum(tally.handoffs for tally in standing) <= sum(tally.handoffs for tally in asking)


def test_a_draft_with_nothing_left_to_do_sits_out_the_turn_unless_the_player_changes_it():
    table, dealer, sitting_out = (
        Table.start(GAME, FULDA),
        Dealer(0),
        ["next phase", "pass until can attack at 2-1 or better"],
    )
    while True:
        dealer.step(table)
        (side,) = table.awaited
        if (drafted := staff_draft(table, side))[-2:] == sitting_out:
            break
        dealer.order(table, side, "\n".join(drafted))
    assert expand_accept(table, side, "accept", drafted).splitlines() == drafted
    assert expand_accept(table, side, f"accept except {len(drafted)}", drafted).splitlines() == drafted[:-2]
    assert expand_accept(table, side, "accept\nflip all", drafted).splitlines()[-2:] == ["flip all", drafted[-3]]


def test_the_staff_uses_every_arm_at_fulda():
    events = sum(
        (play(Table.start(GAME, FULDA, ["nuclear"]), seed).events for seed in range(2)),
        start=play(Table.start(GAME, RAID), 0).events,
    )
    arms = "Contaminated AirStrike Interdicted Landed Jamming Bombarded Demolition Supported NuclearStrike Exited"
    assert [arm for arm in arms.split() if not events[arm]] == []
