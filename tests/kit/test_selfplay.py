import pytest

from games.kit.catalogue import find_game
from games.kit.testing import assert_declarations_hold, play_checked

AMBUSH = find_game("ambush")


def test_examples_read_and_print_back():
    assert_declarations_hold(AMBUSH)


@pytest.mark.parametrize("players", [("random", "random"), ("staff", "staff"), ("draft", "draft")])
@pytest.mark.parametrize("ask", [False, True])
def test_a_match_stored_at_every_question_ends_the_same(players, ask):
    for seed in range(5):
        tally = play_checked(AMBUSH, "village", seed, players, ask_interrupts=ask, resuming=True)
        assert tally.table.outcome.winner in ("a", "b")
        assert tally.interrupts_answered == 0 if ask else tally.interrupts_asked == 0
