import random
from collections import Counter

import pytest

from games.kit.engine.players import random_player
from games.kit.engine.runner import Table
from games.kit.engine.selfplay import Dealer, play
from games.kit.language.statements import orders_in
from games.kit.pack_io.files import BadPack, read_files
from games.kit.testing import assert_declarations_hold, play_checked
from games.second_fleet.position import GAME, FleetTrial, position
from games.second_fleet.state import Politics

SCENARIOS = [each.name for each in GAME.scenarios(GAME.components())]


class Listener(Dealer):
    """Counts the submissions of each turn and phase."""

    def __init__(self, seed):
        super().__init__(seed)
        self.mails = Counter()

    def order(self, table, side, text):
        self.mails[table.state.turn, table.state.phase] += 1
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
    tally = play(table, 1, ("draft", "draft"), dealer=listener)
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


def moments():
    """Between them, these positions can use every kind of order."""
    everything = "logistics mines deep-mode close-combat"
    yield FleetTrial(GAME.opening("campaign", ["future-combatants"])), 8
    yield FleetTrial(GAME.opening("the-battle-of-the-gap", ["heavy-wings"])), 8
    units = "3515 = Volga Cshky; 3605 TG1 = Tula Kursk; 3605 = Udloy SO:M23; 3806 returning = SO:T26; 3513 = Knox*"
    yield (
        position(
            units,
            everything,
            turn=3,
            spent={"Tula": {"ssm": 1}},
            politics=Politics("unrestricted", "unrestricted"),
            prepare=lambda state: state.intentions["a"].cap.append("M23"),
        ),
        200,
    )
    yield position("2820 = Kiev").send("a", "activate surface"), 10
    yield position("3806 = SO:S27", phase="allocation", turn=4), 20
    asked = dict.fromkeys("ab", "standing all ask")
    yield position("3313 reconnaissance norwegian = NO:P3; 2820 = Kiev", phase="search", turn=4, standing=asked), 10
    yield (
        position("3516 = Luce Knox", "mines", side="b", mines={"3516": 1}, standing=asked).send(
            "b", "move Luce Knox to 3515", dice=[1, 0]
        ),
        1,
    )
    yield position("2820 = Volga", hexes={"2821": "sea sosus"}, standing=asked).send("a", "move Volga to 2822"), 10
    torpedoed = position("2820 = VFgnr; 2821 = Knox*; 3806 coordination norwegian = SO:T16D", standing=asked)
    yield torpedoed.send("a", "attack Knox with VFgnr torpedo"), 10
    yield torpedoed.send("b", "hold"), 10
    raid = position("3806 = SO:T26 SO:T16C; 3516 cap = NO:F16; 3414 = Vncns* Luce*", everything, standing=asked)
    yield raid.send("a", "attack 3414 with T26 T16C bombing"), 20
    for side, answer, dice in (
        ("b", "intercept", [0]),
        ("a", "lose T26", []),
        ("a", "hold", []),
        ("b", "stack Luce", []),
        ("a", "aim at Luce", []),
    ):
        yield raid.send(side, answer, dice=dice), 20


@pytest.mark.slow
def test_the_random_player_draws_every_kind_of_order():
    chance, drawn = random.Random(1), set()
    for trial, draws in moments():
        side = min(trial.table.awaited)
        for _ in range(draws):
            script = GAME.language.script(random_player(trial.table, side, chance))
            drawn |= {type(order) for _, line in script for order in orders_in(line)}
    assert set(GAME.language.orders) - drawn == set()


@pytest.mark.slow
@pytest.mark.parametrize("scenario", SCENARIOS[:7])
def test_the_staff_beats_the_random_player_from_either_side(scenario):
    winners = [
        play(Table.start(GAME, scenario), 1, players).table.outcome.winner
        for players in (("staff", "random"), ("random", "staff"))
    ]
    assert winners == ["a", "b"]
