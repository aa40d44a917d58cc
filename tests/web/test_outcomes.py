"""The match page says how each attack came out, and what the goal is, in whole plain sentences."""

import pytest

from games.kit.catalogue import find_game
from games.kit.events import PhaseBegan, Skipped
from games.second_fleet.rules.combat.resolving import Attacked, Struck
from games.second_fleet.rules.damage import Destroyed
from games.second_fleet.rules.victory import end_game
from pbem.web.outcomes import split_attacks
from pbem.web.templatetags.web import gist, points

FIRED = Attacked("b", "SSM", ["Rdgrs"], "3013", "3012", "ships", 12)


def test_each_attack_has_a_line_with_its_outcome_and_its_losses():
    others = [Skipped("move Rdgrs to 1", "too far"), PhaseBegan("Night"), Destroyed("a", "Kiev", "", "scuttled")]
    miss, hit = (Struck("Grmky", 12, 1, [], result, 3) for result in (0, 3))
    attacks, rest = split_attacks([FIRED, miss, FIRED, hit, Destroyed("a", "Grmky", "3012", "sunk"), *others])
    assert list(map(str, attacks)) == [
        "Rdgrs attacked ships in 3012: no effect on Grmky.",
        "Rdgrs attacked ships in 3012: a hit on Grmky. Grmky is sunk.",
    ]
    assert rest == others


def test_an_outcome_is_told_though_the_attack_began_in_earlier_news():
    (attack,), _ = split_attacks([Struck("Grmky", 12, 1, [], 0, 3)])
    assert str(attack) == "The attack: no effect on Grmky."


def test_the_end_names_a_lost_ship_and_the_points_that_she_did_not_score():
    game = find_game("second-fleet")
    state = game.opening("lesson-win", (), game.lesson_pack)
    state.units["Frnze"].status = "lost"
    list(end_game(state))
    lost, *_, unearned = game.scene(game.view_of(state, "a")).score.notes
    assert lost.startswith("The Soviet side lost Frnze.")
    assert unearned == "Lost, and so did not score for arriving: Frnze (7 VP)."


@pytest.mark.parametrize("rest", [".", ", by taking objectives.", ". Ships score in port.", " (an aside)."])
def test_a_goal_is_shortened_to_a_whole_sentence(rest):
    assert gist(f"Have 40 victory points at the end of turn 3{rest}") == "Have 40 VP at the end of turn 3."


def test_half_points_are_written_as_the_games_write_them():
    assert [points(each) for each in (14.5, 10.5, 0.5, -0.5, 7.0)] == ["14½", "10½", "½", "-½", "7"]
