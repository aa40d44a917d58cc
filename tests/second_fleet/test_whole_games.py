from collections import Counter

import pytest

from games.kit.pack_files import BadPack, read_files
from games.kit.runner import Table
from games.kit.selfplay import Scribe, play
from games.kit.statements import orders_in
from games.kit.testing import assert_declarations_hold, play_checked
from games.second_fleet.position import GAME

SCENARIOS = [each.name for each in GAME.scenarios(GAME.components())]


class Listener(Scribe):
    """Notes each submission's turn, phase and kinds of order."""

    def __init__(self, seed):
        super().__init__(seed)
        self.mails, self.kinds = Counter(), set()

    def order(self, table, side, text):
        self.mails[table.state.turn, table.state.phase] += 1
        self.kinds |= {type(order) for _, line in GAME.language.script(text) for order in orders_in(line)}
        super().order(table, side, text)


def test_every_order_policy_and_condition_is_declared_in_full():
    assert_declarations_hold(GAME)


@pytest.mark.parametrize(
    ("file", "old", "new", "complaint"),
    [
        ("scenarios/the-big-stick.csv", "Yauza", "Aurora", "no counter Aurora"),
        ("scenarios/the-big-stick.csv", "2901", "3240", "3240 is not on this scenario's map"),
        ("combat.csv", "attack,0,0 ", "attack,0,", "needs 12 results"),
    ],
)
def test_a_pack_that_contradicts_itself_is_refused(file, old, new, complaint):
    text = (GAME.pack_folder / file).read_text().replace(old, new)
    with pytest.raises(BadPack, match=complaint):
        GAME.build(read_files(GAME.pack_schema, {file: text.encode()}, GAME.shipped_pack))


def short_campaign(options, turns):
    """The campaign's pack with fewer turns, since its later days ask nothing new."""
    name = "scenarios/campaign.toml"
    text = (GAME.pack_folder / name).read_text().replace("turns = 36", f"turns = {turns}")
    pack = read_files(GAME.pack_schema, {name: text.encode()}, GAME.shipped_pack)
    return Table(GAME, GAME.opening("campaign", options, pack), checked=True), pack


@pytest.mark.slow
@pytest.mark.parametrize("scenario", SCENARIOS)
def test_with_default_standing_orders_a_turn_takes_six_action_mails_and_the_allocation(scenario):
    listener = Listener(1)
    table = short_campaign(GAME.options, 4)[0] if scenario == "campaign" else Table.start(GAME, scenario)
    tally = play(table, 1, ("draft", "draft"), scribe=listener)
    most = {"set-up": 2, "allocation": 2, "action": 6}
    assert {key: count for key, count in listener.mails.items() if count > most.get(key[1], 0)} == {}
    assert tally.interrupts_asked == 0


@pytest.mark.slow
@pytest.mark.parametrize("options", [[], list(GAME.options)], ids=["plain", "every-option"])
@pytest.mark.parametrize("scenario", SCENARIOS[:-1])
def test_random_play_ends_and_the_shorter_scenarios_resume_at_every_question(scenario, options):
    resuming = scenario in SCENARIOS[:6]
    assert play_checked(
        GAME, scenario, 1, options=options, ask_interrupts=bool(options), resuming=resuming
    ).table.outcome


@pytest.mark.slow
def test_the_campaign_resumes_at_every_question():
    table, pack = short_campaign(GAME.options, 4)

    def resumed(table):
        again = Table.resume(GAME, table.save(), pack)
        assert (again.state.encode(), again.awaited) == (table.state.encode(), table.awaited)
        return again

    assert play(table, 2, ("random", "staff"), ask_interrupts=True, at_question=resumed).table.outcome


@pytest.mark.slow
def test_the_random_player_draws_every_kind_of_order():
    missing = set(GAME.language.orders)
    for seed in range(6):
        listener = Listener(seed)
        table, _ = short_campaign(set(GAME.options) - {"double-blind", "period-1", "period-2"}, 6)
        play(table, seed, ("random", "random"), ask_interrupts=True, scribe=listener)
        if not (missing := missing - listener.kinds):
            break
    assert missing == set()


@pytest.mark.slow
@pytest.mark.parametrize("scenario", SCENARIOS[:7])
def test_the_staff_beats_the_random_player_from_either_side(scenario):
    winners = [
        play(Table.start(GAME, scenario), 1, players).table.outcome.winner
        for players in (("staff", "random"), ("random", "staff"))
    ]
    assert winners == ["a", "b"]
