"""What a newcomer learns from: the reference, the charts, the cards, the prompts and the lessons."""

import pytest

from games.kit.engine.runner import Table
from games.kit.pack_io.faults import BadPack
from games.kit.pack_io.files import read_files
from games.kit.testing import assert_reference_holds, play_lesson
from games.light_division.position import the_game
from games.light_division.rules.combat import CombatResolved
from games.light_division.state import RED, US
from tests.light_division.field import at

GAME = the_game()
RULES = """
2.2 2.4 3.0 4.0 4.1 4.2 4.41 4.42 4.5 5.0 5.1 5.2 5.3 5.4 5.5 6.0 6.1 6.11 6.12 6.13 6.14 6.2 6.21 6.22 6.3 6.31 6.32
6.33 6.34 6.4 6.41 6.42 6.5 6.51 6.52 6.6 6.7 7.0 7.11 7.12 7.13 7.14 7.15 7.16 7.21 7.22 7.23 7.31 7.32 7.33 7.34
7.35 7.36 7.37 7.41 7.42 7.43 7.51 7.52 8.0 8.1 8.11 8.12 8.13 8.14 8.15 8.2 8.31 8.32 8.4 8.51 8.52 8.53 8.61 8.62
8.63 8.64 8.65 8.66 8.67 9.0 9.11 9.12 9.13 9.2 9.31 9.32 9.33 10.0 10.11 10.12 10.13 10.14 10.15 10.21 10.22 10.23
10.24 10.31 10.32 11.1 11.2 11.31 11.32 11.33 11.34 11.4 12.1 12.11 12.12 12.13 12.14 12.15 12.16 12.17 12.2 12.21
12.22 12.23 12.24 12.25 12.26 12.27 12.3 12.31 12.32 12.33 12.4 12.41 12.42 12.43 13.0 13.1 13.11 13.12 13.21 13.22
13.23 13.24 13.3 13.31 13.32 14.11 14.12 14.13 14.14 14.15 14.16 14.21 14.22 14.3 15.1 15.2 15.3 15.31 15.32 15.33
15.34 15.35 15.36 15.37 15.41 15.42 15.43 15.5 15.51 15.52 15.6 15.61 15.62 15.63 15.64 15.65 15.7 15.8 15.81 15.82
15.83 15.84 15.85 15.9 16.1 16.2 17.0 17.1 17.11 17.12 17.13 17.14 17.15 17.16 17.17 17.18 17.21 17.22 17.23 17.24
17.25 17.26 17.3 17.4 17.5 18.0 18.1 18.2 18.3 18.4 18.5
"""


def with_files(files):
    return read_files(GAME.pack_schema, {name: text.encode() for name, text in files.items()}, GAME.lesson_pack)


def chart(slug, pack=None):
    found = next(each for each in GAME.charts(GAME.components(pack)) if each.slug == slug)
    return {row[0].text: row[1:] for row in found.rows}


def cards(trial):
    return {piece.name: piece for piece in GAME.scene(trial.table.view(US)).pieces}


def test_the_reference_covers_every_rule():
    assert_reference_holds(GAME, RULES.split())


def test_a_player_who_reads_the_chart_gets_the_referees_result():
    trial = at({"1/325": "0505", "101": "0506"}, hexes={"0506": "city"}, hexsides={"0505 0506": "river"}, dice=[9])
    (combat,) = trial.send(US, "attack 0506 with 1/325").events(CombatResolved)
    assert "4-1 column, city. Mobile defence. Die 9, -3 for the river: D1" in combat.text()
    table = chart("crt")
    assert table["Die 6"][[cell.text for cell in table["City"]].index("4-1")].text == "D1"


def test_charts_show_the_matchs_own_values_and_where_they_come_from():
    assert [(cell.text, cell.reconstructed) for cell in chart("terrain")["Mountain"]] == [
        ("3", False),
        ("Road or trail", False),
        ("2", False),
    ]
    assert chart("anti-aircraft")["0"][0].reconstructed
    rows = "".join(f"{roll},eliminate,printed\n" for roll in range(10))
    (cell,) = chart("anti-aircraft", with_files({"anti_aircraft.csv": f"roll,result,provenance\n{rows}"}))["0"]
    assert (cell.text, cell.reconstructed) == ("Shot down", False)


def test_a_card_explains_each_figure_on_its_counter_in_order():
    units = {"22MEU": "0505 fatigued", "A-1TK": "0606", "1/82AV": "0707", "1MEC/A": "0909 dismounted"}
    for piece in cards(at(units | {"VFA-25": "display", "BB-63": "display"})).values():
        figures = [figure.strip("()") for figure in piece.values.split("-")]
        assert [text.split()[0].strip(",") for text in piece.details.values()][: len(figures)] == figures


def test_a_card_explains_badges_and_what_slows_a_unit():
    pieces = cards(at({"1/319": "0505 isolated", "101": "0909 cut-off fatigued"}))
    assert all(
        piece.badge in piece.details and piece.badge in GAME.counter_key for piece in pieces.values() if piece.badge
    )
    assert pieces["1/319"].details["Movement"] == "1 (isolated), motorized; 3 if it does not attack"
    assert pieces["1/319"].details["Range"] == "8 hexes"
    assert pieces["101"].details["Movement"] == "0 while fatigued; 2 when fresh"


def test_the_natural_move_comes_first():
    trial = at({"1/325": "0505", "2/325": "airlift", "101": "0506"})
    question, view = trial.table.awaited[US], trial.table.view(US)
    assert "Choose a unit in the Airlift box" in question.prompt(view)
    assert question.actors(view)[0] == "2/325"
    assert next(each.order for each in question.options(view, "1/325") if each.hex == "0506").advance


@pytest.mark.parametrize("lesson", GAME.lessons, ids=lambda lesson: lesson.slug)
def test_a_lesson_can_be_played(lesson):
    for seed in range(3):
        outcome = play_lesson(GAME, lesson, seed).outcome
        assert (outcome and outcome.winner) == (US if lesson is GAME.lessons[-1] else None)


def test_a_scenario_may_start_both_sides_on_the_map():
    view = Table(GAME, GAME.opening("lesson-move", [], GAME.lesson_pack)).view(RED)
    assert {name: unit.hex for name, unit in view.units.items()} == {"1/325": "3520", "101": "3924"}


@pytest.mark.parametrize(
    "rows",
    [
        "1/325,map,1,3632",
        "1/325,map,1,",
        "1/325,map,2,3520",
        "1/325,map,1,3924\n101,map,1,3924",
        "1RVGD,map,1,3924\n101,map,1,3924",
        "1/325,map,1,3520\n101,set-up,1,3924",
    ],
    ids=["sea", "no hex", "later", "with the enemy", "overstacked", "with a set-up"],
)
def test_a_start_on_the_map_must_be_legal(rows):
    with pytest.raises(BadPack, match=r"where it may stand|has no set-up"):
        GAME.components(with_files({"scenarios/lesson-move.csv": f"unit,box,turn,hex\n{rows}\n"}))
