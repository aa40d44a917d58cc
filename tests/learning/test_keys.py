"""Whatever a game shows on its map is in its key, and its prompts on the match page speak of clicks."""

import ast
import re
from contextlib import suppress

import pytest

from games.kit.catalogue import find_game
from games.kit.engine.runner import Table
from games.kit.engine.selfplay import play
from games.kit.questions import Interrupt, options_of

WARGAMES = ["fifth-corps", "second-fleet", "light-division", "sacred-oil"]
FIGURES = re.compile(r"[\d.¼½¾]*|[\d.]+[-:][\d.]+")
"""Matches a cost, a strength or odds, which the match page explains for every game."""
TYPED = re.compile(r'\b(HEX|UNIT|FORMATION)\b|with "?done|"pass"|[Ww]rite "')


class EnoughError(Exception):
    pass


def shape(mark):
    return re.sub(r"\d+", "1", mark)


def unexplained_labels(game, labels):
    known = set(map(shape, game.label_key))
    return {label for label in labels if not FIGURES.fullmatch(label) and shape(label) not in known}


def words_in(expression):
    """Yield the strings that an expression can have as its value, as far as its source shows them."""
    match expression:
        case ast.Constant(str(word)):
            yield word
        case ast.IfExp(_, one, another):
            yield from (*words_in(one), *words_in(another))
        case ast.BoolOp(_, values):
            yield from (word for value in values for word in words_in(value))


@pytest.mark.parametrize("name", WARGAMES)
def test_every_label_that_the_rules_spell_out_is_in_the_key(name):
    game, labels = find_game(name), set()
    for file in (game.pack_folder.parent / "rules").rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            match node:
                case ast.Call(ast.Name("Option"), [_, _, label]) | ast.Call(ast.Name("option_at"), [_, _, _, label]):
                    labels.update(words_in(label))
    assert labels
    assert not unexplained_labels(game, labels)


def assert_all_is_explained(game, table, questions):
    """Play on at random through some questions, and check all that each of them shows."""
    badges = {shape(word) for entry in game.counter_key for word in entry.split(", ")}
    left = iter(range(questions))

    def look(table):
        for side, question in table.awaited.items():
            view = table.view(side)
            scene = game.scene(view)
            for piece in scene.pieces:
                marks = {shape(mark) for mark in re.findall(r"-\d+|[A-Z]+", piece.badge)}
                assert marks <= badges, piece
                assert not piece.badge.isdigit() or "Yellow badge" in badges, piece
            assert all(len(marker.meaning) > len(marker.label) for marker in scene.markers)
            actors = set(question.actors(view))
            kinds = {piece.symbol: piece.name for piece in scene.pieces if piece.name in actors}
            options = [each for actor in (None, *kinds.values()) for each in options_of(question, view, actor)]
            labels = {each.label for each in options if each.hex} - {piece.name for piece in scene.pieces}
            assert not unexplained_labels(game, labels), question
            assert isinstance(question, Interrupt) or not TYPED.search(question.click_prompt(view)), question
        if next(left, None) is None:
            raise EnoughError
        return table

    with suppress(EnoughError):
        play(table, 0, ("random", "random"), at_question=look)


@pytest.mark.parametrize("name", WARGAMES)
def test_all_that_the_first_scenario_shows_is_explained(name):
    game = find_game(name)
    assert_all_is_explained(game, Table.start(game, game.scenarios(game.components())[0].name, []), 6)


@pytest.mark.slow
@pytest.mark.parametrize("name", WARGAMES)
def test_all_that_the_largest_scenario_shows_with_every_option_is_explained(name):
    game = find_game(name)
    assert_all_is_explained(game, Table.start(game, game.scenarios(game.components())[-1].name, game.options), 10)
