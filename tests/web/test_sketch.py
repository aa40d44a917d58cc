"""What the map is told about a draft."""

import pytest

from games.kit.catalogue import find_game
from games.kit.engine.runner import Table
from games.kit.engine.selfplay import Dealer
from games.kit.errors import Illegal
from pbem.matches.draft_preview import DraftPreview


def table_after(*submissions, **squads):
    table, dealer = Table.start(find_game("ambush"), "village"), Dealer(1)
    for name, hex in squads.items():
        table.state.squads[name].hex = hex
    dealer.step(table)
    for side, text in submissions:
        table.submit(side, text)
        if table.ready:
            dealer.step(table)
    return table


def red_to_move(**squads):
    return table_after(("a", "pass"), ("b", "lay 0203\nstanding defence stand"), **squads)


def places(sketch):
    return {piece.name: piece.hex for piece in sketch.drawing[0].pieces}


def test_a_drafted_move_is_drawn_and_meets_no_hidden_mine():
    sketch = DraftPreview(red_to_move(), "a", "move R1 to 0203")
    assert places(sketch)["R1"] == "0203"
    assert [trace.path for trace in sketch.drawing[1]] == [["0103", "0203"]]
    assert sketch.actors == ["R2", "R3"]
    assert "0203" not in [option.hex for option in sketch.options("R2")]


def test_a_made_up_die_changes_nothing_that_is_shown(monkeypatch):
    shown = []
    for value in (1, 6):

        def die(rehearsal, audience, faces, why, value=value):
            rehearsal.certain = False
            return value

        monkeypatch.setattr("games.kit.engine.dry_run.DryRun._die", die)
        sketch = DraftPreview(red_to_move(R1="0504", R2="0503"), "a", "move R1 to 0604\nmove R3 to 0205")
        shown.append(sketch.drawing)
        assert ("B1" in sketch.view.squads) == (value == 1)
        assert ("0604" in [option.hex for option in sketch.options("R2")]) == (value == 1)
    assert shown[0] == shown[1]
    assert places(sketch).items() >= {"B1": "0604", "R3": "0205"}.items()


def test_a_wrong_line_is_named_and_the_rest_still_drawn():
    sketch = DraftPreview(red_to_move(), "a", "# first\nmove R1 to 0807\nmove R2 to 0204")
    assert [(fault.line, fault.rule) for fault in sketch.faults] == [(2, "2")]
    assert places(sketch)["R2"] == "0204"


def test_nothing_can_be_added_after_done():
    sketch = DraftPreview(red_to_move(), "a", "done")
    assert (sketch.actors, sketch.options(None), sketch.faults) == ([], [], [])
    with pytest.raises(Illegal):
        sketch.describe("move R1 to 0203")


def test_a_plan_offers_what_its_earlier_lines_leave():
    assert DraftPreview(table_after(), "a", "").options(None)
    sketch = DraftPreview(table_after(), "a", "lay 0404")
    assert sketch.options(None) == []
    assert [trace.path for trace in sketch.drawing[1]] == [["0404"]]


def test_orders_for_the_next_phase_can_be_left_while_waiting():
    table = red_to_move()
    assert DraftPreview(table, "b", "next phase\nmove B2 to 0705").faults == []
    assert "not your move" in str(DraftPreview(table, "b", "move B2 to 0705").faults[0])


def test_a_target_gathers_the_orders_of_nearby_units():
    sketch = DraftPreview(red_to_move(R1="0504", R2="0503"), "a", "")
    assert {str(option.order) for option in sketch.options_at("0604")} == {"move R1 to 0604", "move R2 to 0604"}
