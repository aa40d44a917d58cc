"""What the kit derives for a report from each game's view."""

import pytest
from msgspec.structs import replace

from games.kit.catalogue import find_game
from games.kit.engine.areas import decision_areas, range_areas, reach_areas
from games.kit.engine.runner import Table
from games.kit.engine.selfplay import Dealer
from games.kit.scene import Score
from games.kit.testing import play_lesson


def first_question(name, scenario=None):
    game = find_game(name)
    table = Table.start(game, scenario or game.scenarios(game.components())[0].name)
    Dealer(0).step(table)
    side, question = next(iter(table.awaited.items()))
    return game, table, table.view(side), question


def areas_of(name, scenario=None):
    game, _, view, question = first_question(name, scenario)
    return decision_areas(question, view, game.scene(view), game.board(view).grid)


@pytest.mark.parametrize("name", ["fifth-corps", "second-fleet", "light-division", "sacred-oil"])
def test_each_side_has_its_own_goal_and_a_score_that_adds_up(name):
    game, table, _, _ = first_question(name)
    a, b = (game.scene(table.view(side)) for side in "ab")
    assert a.goal != b.goal
    assert all(f"{a.score.needed:g}" in each.goal for each in (a, b))
    assert sum(a.score.parts.values()) == a.score.points
    assert a.score.label in a.facts


def test_an_objective_and_its_points_go_to_the_side_that_takes_it():
    game = find_game("fifth-corps")
    state = game.opening("rhein-main-raid")
    state.units["29/20G"].hex, state.units["29/20G"].status = "1114", "map"
    scene = game.scene(game.view_of(state, "b"))
    assert {each.hex: each.holder for each in scene.objectives} == {"1114": "a", "2621": "b", "1409": "b"}
    assert str(scene.score) == "8 of 16 needed (objectives 8)"


def lesson_scene(name, slug, steps):
    """Return the player's scene after the first few steps of a lesson."""
    game = find_game(name)
    lesson = next(each for each in game.lessons if each.slug == slug)
    table = play_lesson(game, replace(lesson, steps=lesson.steps[:steps]))
    return game.scene(table.view(lesson.side))


def test_a_victory_hex_says_why_it_does_not_count_and_counts_as_soon_as_it_would():
    denied, cleared, ended = (lesson_scene("light-division", "winning", steps).score for steps in (0, 1, 3))
    assert denied.notes == [
        "Bandar Abbas Airport (3924, 7 VP) does not count for the US: Iran has troops (901) within 2 hexes of it."
    ]
    assert str(cleared) == "7 of 10 needed (victory hexes gained when this turn ends 7)"
    assert [note.partition(" when ")[2] for note in cleared.notes] == [
        "this turn ends: Bandar Abbas Airport (3924, 7 VP)."
    ]
    assert str(ended) == "10 of 10 needed (victory hexes 10)"
    assert ended.scale.startswith("Only the US scores")
    assert "10 or more, US marginal victory; 9 or more, Iranian marginal victory" in ended.scale


def test_a_ship_in_port_counts_before_the_end_and_only_once_after_it():
    game = find_game("second-fleet")
    state = game.opening("lesson-win", (), game.lesson_pack)
    state.units["Frnze"].hex, state.units["Frnze"].status = "3605", "play"
    score = game.scene(game.view_of(state, "a")).score
    assert (state.points, str(score)) == (0, "7 of 7 needed (Frnze in 3605 (Pechenga) 7)")
    assert score.notes[0].startswith("Scored so far: 0.")
    assert score.label == "Soviet victory points if the game ended now"
    table = play_lesson(game, game.lessons[-1])
    final = game.scene(table.view("a")).score
    assert (final.label, final.points) == ("Soviet victory points", table.state.points)


def test_a_score_names_only_the_parts_that_count():
    score = Score(side="a", label="VP", points=1.5, parts={"towns": 3.5, "exits": 0, "losses": -2})
    assert str(score) == "1.5 (towns 3.5, losses -2)"


def test_the_raid_shows_its_entry_hexes():
    hexes = {name for area in areas_of("fifth-corps") for name in area.hexes}
    assert {"0348", "2648", "3748"} <= hexes
    assert all(name.endswith("48") for name in hexes)


def test_set_up_areas_are_shown_for_the_units_that_share_them():
    fulda = next(area for area in areas_of("fifth-corps", "battle-for-fulda") if "A/1/11C" in area.label)
    assert "2038" in fulda.hexes
    assert "0340" not in fulda.hexes
    assert any("3317" in area.hexes for area in areas_of("second-fleet"))


def test_reach_has_the_costs_and_only_artillery_has_a_range():
    game, _, view, question = first_question("sacred-oil")
    assert any(words for area in reach_areas(game, view, question, "201MRD") for words in area.hexes.values())
    assert not range_areas(game, view, "201MRD")
    assert view.units["36Arty"].at in range_areas(game, view, "36Arty")[0].hexes
