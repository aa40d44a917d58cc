import pytest

from games.fifth_corps.position import GAME, position, scenario
from games.kit.engine.players import idle_player, staff_player
from games.kit.engine.runner import Table
from games.kit.engine.selfplay import Dealer, play
from games.kit.engine.staff_drafts import explained_draft, staff_draft
from games.kit.staff import Chance

RAID, FULDA = "rhein-main-raid", "battle-for-fulda"
AIRFIELD = {"objectives": {"1010": 10}, "turns": 3}


def orders(game, side, verb=""):
    return [line for line in staff_draft(game.table, side) if line.removeprefix("try ").startswith(verb)]


def test_nato_garrisons_an_objective_and_tells_it_to_hold():
    game = position("T tank 1018", "M infantry 1006", sheet=AIRFIELD, phase=2)
    drafted = explained_draft(game.table, "b")
    assert drafted[drafted.index("move M to 1010") - 1] == "# Hold 1010"
    assert "standing retreat never for M" in drafted


def test_nato_surrounds_and_retakes_an_objective():
    units = "T tank 1010 fp=4", "A armor 1007", "B armor 1013"
    game = position(*units, sheet=AIRFIELD, phase=2, turn=3, then=1)
    while game.state.phase.number == 2:
        game.nato(staff_player(game.table, "b", None))
    assert game["T"].hex != "1010"


def test_the_pact_leaves_one_unit_in_an_objective_that_it_has_taken():
    game = position("T tank 1010", "M infantry 1005", sheet=AIRFIELD)
    assert not orders(game, "a", "move T")


@pytest.mark.parametrize(
    ("units", "side"), [(("T tank 1010", "C cavalry 1009"), "b"), (("S scout 1011", "A armor 1010"), "a")]
)
def test_nobody_attacks_at_silly_odds_even_on_the_last_turn(units, side):
    game = position(*units, sheet=AIRFIELD, turn=3, phase=1 if side == "a" else 2)
    assert not orders(game, side, "attack")


def test_regiments_storm_an_objective_together_with_their_guns():
    units = "T tank 1011", "R rifle 1009", "G gun 1014 attack=6", "A armor 1010"
    attack = orders(position(*units, sheet=AIRFIELD, hexes={"1010": "flat town"}), "a", "attack")[0]
    assert {"T", "R", "G", "1010"} <= set(attack.split())


def test_a_tank_regiment_catches_infantry_in_the_open():
    game = position("T tank 1011", "M infantry 1010 defence=8", sheet=AIRFIELD)
    assert "mobile" in orders(game, "a", "attack")[0]


def test_nato_flies_infantry_to_an_empty_objective_on_the_last_turn():
    units = "T tank 1918", "L airmobile 0303 side=b nation=US", "H cobra 0304"
    game = position(*units, sheet=AIRFIELD, turn=3, phase=2)
    assert orders(game, "b", "lift L to 1010 by H")


@pytest.fixture(scope="module")
def fulda():
    """Play the staff's set-up and the Pact's first phase."""
    game = scenario(FULDA, then=3)
    while game.state.phase.number < 2:
        (side,) = game.table.awaited
        game.send(side, staff_player(game.table, side, None))
    return game


@pytest.mark.slow
def test_natos_first_draft_at_fulda_keeps_to_the_front(fulda):
    easting = fulda.state.theatre.easting
    goals = [line.split()[-1] for line in orders(fulda, "b", "move")]
    assert goals
    assert sum(easting(hex) < 30 for hex in goals) <= len(goals) / 4


@pytest.mark.slow
def test_a_guess_hides_each_battalion_where_the_pact_has_not_looked(fulda):
    view, places = fulda.table.view("a"), set()
    for seed in range(5):
        guess = GAME.sample(view.clone(), "a", Chance(seed))
        GAME.invariants(guess)
        assert GAME.view_of(guess, "a").encode() == view.encode()
        places.add(hexes := tuple(unit.hex for unit in guess.secrets.statics.values()))
        assert all(view.theatre.grid.distance(hex, unit.hex) > 1 for hex in hexes for unit in view.forces("a"))
    assert len(places) > 1


def test_the_evaluation_likes_a_safe_objective_best_and_a_guarded_one_least():
    def rating(*units):
        return GAME.evaluate(position(*units, sheet=AIRFIELD, turn=3).state, "a")

    assert (
        rating("T tank 1010") > rating("T tank 1013 fp=2", "A armor 1010") > rating("T tank 1020 fp=5", "A armor 1010")
    )
    assert rating("T tank 1010") > rating("T tank 1010 fp=5", "A armor 1009", "B armor 1011")


@pytest.mark.slow
@pytest.mark.parametrize("name", [RAID, FULDA])
def test_a_nato_that_sits_still_loses(name):
    assert play(Table.start(GAME, name), 1, ("staff", "idle")).table.outcome.winner == "a"


@pytest.mark.slow
def test_objectives_taken_in_a_dash_and_then_left_alone_are_retaken():
    def dash(state):
        for name, hex in {"29/20G": "1114", "576/20G": "1409", "117/39G": "2621"}.items():
            unit = state.units[name]
            unit.status, unit.hex, unit.fp, unit.flipped = "map", hex, 4, True

    table, dealer = scenario(RAID, change=dash).pact("forfeit", "done").table, Dealer(0)
    while not table.outcome:
        (side,) = table.awaited
        dealer.order(table, side, (idle_player if side == "a" else staff_player)(table, side, None))
        dealer.step(table)
    assert table.outcome.winner == "b"


@pytest.mark.slow
def test_nato_closes_the_whole_front_when_the_advance_is_judged():
    table = play(Table.start(GAME, FULDA, GAME.options), 0, ("random", "staff")).table
    assert table.outcome.verdict == "NATO victory: the Pact did not reach line xx34"


def test_the_pact_keeps_a_reserve_free_while_nato_can_reach_its_objective():
    units = "T tank 1010", "R rifle 1018"
    assert orders(position(*units, "A armor 1001", sheet=AIRFIELD, turn=3), "a", "flip") == ["flip R"]
    assert not orders(position(*units, "H howitzer 1001", sheet=AIRFIELD, turn=3), "a", "flip")


def test_an_attack_away_from_the_objectives_is_headed_by_the_enemys_name():
    assert "# Attack M" in explained_draft(position("T tank 1013", "M infantry 1012", sheet=AIRFIELD).table, "a")
