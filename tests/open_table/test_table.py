import random

import pytest

from games.kit.catalogue import find_game
from games.kit.engine.briefing import brief
from games.kit.engine.players import random_player
from games.kit.engine.staff_drafts import staff_draft
from games.kit.pack_io.files import BadPack, read_files
from games.kit.state import Outcome
from games.kit.testing import Trial, all_that_is_shown, assert_declarations_hold, play_checked
from games.open_table.rules.sequence import Floor
from games.open_table.rules.turns import FilePassed, PassFile

GAME = find_game("open-table")


def table(then=None, pack=None):
    return Trial(GAME, GAME.opening("any-game", pack=pack), then=then)


def facts(trial, viewer):
    return brief(trial.table, viewer).scene.facts


def dealt():
    """With every die a 1, a holds 1 and 2, and b holds 3 and 4."""
    return table(then=1).send("a", "deck events of 1-6 2*lull", "deal 2")


def test_examples_read_and_print_back():
    assert_declarations_hold(GAME)


def test_an_open_roll_gives_both_sides_its_purpose_dice_and_total():
    trial = table().send("a", "Roll 2D6+1 for Attack on 1738, if it holds", "roll d10-1 for weather", dice=[3, 4, 1])
    assert "First player rolled 2d6+1 for Attack on 1738, if it holds: 8 (dice 3, 4)." in trial.report("b")
    assert "d10-1 for weather: 0 (die 1)." in trial.report("b")
    assert trial.rolls[0] == ("all", 3, "Attack on 1738, if it holds")


def test_a_secret_roll_is_announced_and_can_be_shown_once():
    trial = table().send("a", "roll d6 secretly for submarine search", dice=[5])
    assert trial.report("b") == "First player made secret roll 1."
    assert trial.rolls == [("a", 5, "submarine search")]
    assert facts(trial, "a") == {"Your secret roll 1": "d6 for submarine search: 5"}
    trial.send("a", "show roll 1")
    assert "checkable at game end: d6 for submarine search: 5." in trial.report("b")
    assert "no secret roll 1" in trial.refused("a", "show roll 1").reason


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("roll 2d6", 'expected "secretly" or "for"'),
        ("roll 51d6 for luck", "1 to 50 dice"),
        ("roll 0d6 for luck", "1 to 50 dice"),
        ("roll d1 for luck", "2 to 10,000 faces"),
        ("roll d6 for search secretly", "would be open"),
        ("take", "no deck"),
        ("play 3", "no deck"),
        ("deck big of 999*1-9999", "1,000 cards at most"),
        ("deck tarot", "the pack has no deck"),
        ("reveal mines", "no sealed note"),
        ("result drawn by 3", "margin"),
        ("agree", "cannot be given at this point"),
    ],
)
def test_a_wrong_line_is_refused_with_its_cause(line, reason):
    assert reason in table().refused("a", line).reason


def test_a_note_shows_only_its_name_until_its_owner_reveals_it():
    trial = table().send("a", "seal mines Hex 1738", "seal mines and 1839", "done")
    assert facts(trial, "b") == {"First player's sealed notes": "mines"}
    assert "1738" not in trial.report("b")
    assert "no sealed note" in trial.refused("b", "reveal mines").reason
    trial.send("b", "done")
    assert "cannot be changed" in trial.refused("a", "seal mines and 2040").reason
    trial.send("a", "reveal mines")
    assert 'revealed the note "mines": "Hex 1738"; "and 1839"' in trial.report("b")


def test_a_note_cannot_grow_once_a_die_has_been_seen():
    trial = table(then=1).send("a", "seal plan north", "roll d6 for weather")
    assert "cannot be changed" in trial.refused("a", "seal plan no, south").reason


def test_orders_plotted_with_a_turn_are_opened_when_the_opponent_has_plotted():
    trial = table().send("a", "plot ahead 2", "done")
    assert "ahead" not in trial.report("b") + str(facts(trial, "b"))
    assert list(trial.table.awaited) == ["b"]
    trial.send("b", "plot hard left")
    assert 'First player plotted: "ahead 2"\nSecond player plotted: "hard left"' in trial.report("b")
    assert trial.asked("b").side == "b"


def test_an_exchange_asks_both_at_once_and_the_caller_keeps_the_turn():
    trial = table().send("a", "exchange").send("b", "plot left")
    assert "left" not in trial.report("a")
    trial.send("a", "pass")
    assert 'First player plotted nothing.\nSecond player plotted: "left"' in trial.report("a")
    assert list(trial.table.awaited) == ["a"]


def test_asking_lends_the_floor_and_the_script_goes_on_afterwards():
    trial = dealt().send("a", "ask Any reaction?", "roll d6 for the assault", "done")
    assert "Any reaction?" in brief(trial.table, "b").asked.prompt
    assert "assault" not in trial.report("b")
    assert "opponent's turn" in trial.refused("b", "ask and you?").reason
    trial.send("b", "play 3", "done")
    assert trial.report("a").index("played 3") < trial.report("a").index("assault")
    assert (trial.state.to_play, trial.state.asked) == ("b", None)


def test_orders_out_of_turn_wait_for_the_floor():
    trial = table(then=2)
    assert "not your move" in trial.refused("b", "roll d6 for supply").reason
    trial.send("b", "next phase", "roll d6 for supply", "done").send("a", "done")
    assert "Second player rolled d6 for supply: 2." in trial.report("a")
    assert trial.state.turn == 2


def test_hands_are_hidden_and_drawn_by_dice_that_neither_side_sees():
    trial = dealt()
    assert {audience for audience, _, _ in trial.rolls} == {"ref"}
    assert facts(trial, "b") == {
        "Left in events": "4 cards",
        "First player's hand (events)": "2 cards",
        "Your hand (events)": "3, 4",
    }
    assert "You drew 3, 4." in trial.report("b")
    assert "1, 2" not in trial.report("b")


@pytest.mark.parametrize(
    ("lines", "told", "fact", "value"),
    [
        (["play 1"], "played 1 (events)", "Discards (events)", "1"),
        (["play 1 to table"], "put in play 1", "First player's cards in play (events)", "1"),
        (["play 1 to table", "discard 1"], "discarded 1 (events)", "Discards (events)", "1"),
        (["discard 2 face-down"], "discarded 1 card face down", "Face-down discards (events)", "1 card"),
        (["play 1", "remove 1"], "removed 1", "Out of the game (events)", "1"),
        (["return 2"], "returned 1 card face down", "Left in events", "5 cards"),
        (["play 2", "return 2"], "returned 2 (events)", "Left in events", "5 cards"),
        (["play 1", "retrieve 1"], "retrieved 1", "First player's hand (events)", "2 cards"),
        (["give 2"], "gave 2", "Your hand (events)", "2, 3, 4"),
        (["steal"], "stole 3", "Your hand (events)", "4"),
        (["show 2"], "showed 2", "First player's hand (events)", "2 cards"),
        (["show hand"], "showed 1, 2", "First player's hand (events)", "2 cards"),
        (["flip 4"], "turned up 5, 6, lull, lull", "Discards (events)", "5, 6, 2*lull"),
        (["flip", "discard 1 face-down", "shuffle"], "shuffled 2 discards", "Left in events", "5 cards"),
        (["add 08-10 4-3 to events", "flip 8"], "lull, 08, 09, 10, 4-3", "Left in events", "no cards"),
    ],
)
def test_what_the_opponent_learns_of_each_card_order(lines, told, fact, value):
    trial = dealt().send("a", *lines)
    assert told in trial.report("b")
    assert facts(trial, "b")[fact] == value


def test_a_card_in_the_other_hand_is_refused_like_one_in_the_deck():
    trial = dealt()
    assert trial.refused("a", "play 3").reason.replace("3", "5") == trial.refused("a", "play 5").reason
    assert "has 4 cards left" in trial.refused("a", "deal 3").reason
    assert "more of 1" in trial.refused("a", "play 1 1").reason


def test_with_two_decks_an_order_says_which():
    trial = dealt().send("a", "cup chits of 1-3", "take from chits")
    assert "say which deck" in trial.refused("a", "take").reason
    assert trial.refused("a", "play 1").hint == 'Add "from events".'
    trial.send("a", "play 2", "play 1 from chits")
    assert trial.state.decks["events"].hands["a"] == ["1"]


def test_a_pack_brings_its_own_decks_with_their_texts():
    pack = read_files(GAME.pack_schema, {"decks.csv": b"deck,card,copies,text\nFate,Storm,2,No air missions\n"})
    assert "storm [No air missions]" in table(1, pack).send("a", "deck fate", "flip").report("b")
    with pytest.raises(BadPack, match="row 2, column card"):
        GAME.components(read_files(GAME.pack_schema, {"decks.csv": b"deck,card\nfate,two words\n"}))


def test_a_file_is_recorded_by_its_hash():
    (event,) = table().send("a", f"file {'ab' * 32} Turn 3.vlog").events(FilePassed)
    assert list(event.enclosures()) == [("ab" * 32, "Turn 3.vlog")]


@pytest.mark.parametrize(
    ("line", "winner", "margin"),
    [("result won by 3", "b", -3), ("result I lost by 2", "a", 2), ("result drawn", None, 0)],
)
def test_a_result_stands_once_the_other_side_agrees(line, winner, margin):
    trial = table().send("a", "done").send("b", line)
    assert trial.table.outcome is None
    outcome = trial.send("a", "agree").table.outcome
    assert outcome == Outcome(winner, outcome.verdict, margin)


def test_only_the_first_draft_tosses_for_sides():
    trial = table(then=2)
    assert staff_draft(trial.table, "a")[0].startswith("roll d2 for who chooses sides")
    assert staff_draft(trial.send("a", "log I have the Soviets").table, "a") == ["done"]


def test_a_report_explains_card_orders_only_once_there_is_a_deck():
    def verbs(trial):
        return {usage.syntax.split()[0] for usage in brief(trial.table, "a").asked.orders}

    assert {"roll", "seal", "deck"} <= verbs(table())
    assert {"take", "play", "shuffle"} <= verbs(dealt()) - verbs(table())


def test_play_goes_on_after_a_dispute_and_the_staff_never_concedes():
    trial = table().send("a", "result won")
    assert [str(order) for order in GAME.staff(trial.table.view("b"), "b", trial.asked("b"))] == ["dispute"]
    trial.send("b", "dispute I hold Fulda")
    assert (trial.table.outcome, list(trial.table.awaited)) == (None, ["a"])


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("ending", ["done", "ask well?", "log waiting"])
def test_nothing_shown_to_a_side_depends_on_the_other_sides_secrets(seed, ending):
    def position(variant):
        chance = random.Random(f"{seed} {variant}")
        trial = table().send("a", "deck events of 1-30", "take 5", dice=[chance.randint(1, 25) for _ in range(5)])
        hand = trial.state.decks["events"].hands["a"]
        lines = [
            f"discard {hand[0]} face-down",
            f"return {hand[1]}",
            f"roll {variant}d6 secretly for {chance.random()}",
        ]
        lines += [f"{verb} {chance.random()}" for verb in ("seal plan", "plot") for _ in range(variant)]
        return trial.send("a", *lines, ending, dice=[chance.randint(1, 6) for _ in range(variant)])

    one, another = position(1), position(3)
    probes = ["steal 2", "take 3\nplay 7", "shuffle\nflip 20", "retrieve 7", "plot x"]
    assert one.report("b") == another.report("b")
    assert all_that_is_shown(one.table, "b", probes) == all_that_is_shown(another.table, "b", probes)
    assert brief(one.table, "all") == brief(another.table, "all")


@pytest.mark.parametrize("player", ["random", "staff", "draft"])
def test_built_in_players_finish_and_a_stored_match_ends_the_same(player):
    for seed in range(8 if player == "random" else 1):
        assert play_checked(GAME, "any-game", seed, (player, player), resuming=True).table.outcome


def test_the_random_player_gives_every_kind_of_order_that_needs_no_file():
    given, chance = set(), random.Random(0)
    trial = dealt().send("a", "play 1", "seal plan north", "roll d6 secretly for search")
    for _ in range(200):
        given.add(type(GAME.language.order(random_player(trial.table, "a", chance))).__name__)
    assert {kind.__name__ for kind in Floor.accepts} - given == {PassFile.__name__, "Pass"}
