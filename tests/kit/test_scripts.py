import pytest

from games.kit.engine.briefing import brief
from games.kit.engine.preconditions import change_in
from games.kit.engine.staff_drafts import expand_accept, staff_draft
from games.kit.errors import Refused
from games.kit.events import Lapsed, Skipped, StandingFired
from games.kit.testing import all_that_is_shown
from tests.kit.ambush_positions import position, where


def test_one_wrong_line_stops_them_all():
    trial = position()
    fault = trial.refused("a", "move r1 to 0303", "", "move r2 to 0804")
    assert str(fault) == 'Line 3, "move R2 to 0804": R2 cannot reach 0804 (rule 2). A squad moves two hexes at most.'
    assert where(trial)["R1"] == "0103"


def test_without_done_the_phase_stays_open_and_pass_after_orders_is_done():
    trial = position().send("a", "move r1 to 0303")
    assert trial.asked("a")
    assert trial.send("a", "move r2 to 0304", "pass").asked("b")


@pytest.mark.parametrize(("die", "hex"), [(6, "0202"), (1, "0301")])
def test_a_condition_is_judged_after_the_dice(die, hex):
    trial = position(R1="0102", R2="0201", B1="0202", B2="0807")
    trial.send("a", "move r1 to 0202", "if 0202 vacant then move r2 to 0202", "else move r2 to 0301", dice=[die])
    assert where(trial)["R2"] == hex


@pytest.mark.parametrize(
    ("ending", "asked"), [(["done"], "a"), (["done anyway"], "b"), (["standing skipped go-on", "done"], "b")]
)
def test_after_a_skipped_line_the_player_is_asked_again_unless_they_said_otherwise(ending, asked):
    trial = position(R1="0101", R2="0105", B1="0807", mines={"b": "0102"})
    trial.send("a", "move r1 to 0102", "if r1 gone then move r2 to 0801", *ending)
    assert [event.reason for event in trial.events(Skipped)] == ["R2 cannot reach 0801"]
    assert list(trial.table.awaited) == [asked]


def test_a_line_that_no_luck_allows_is_refused_unless_it_is_a_try():
    trial = position(R1="0303", B1="0403", R2="0101")
    assert '"try"' in trial.refused("a", "move r1 to 0403", "move r2 to 0807").hint
    assert trial.send("a", "move r1 to 0403", "try move r2 to 0807", "done", dice=[1]).asked("b")


def test_an_order_legal_in_the_view_meets_the_hidden_mine():
    trial = position(mines={"b": "0303"}).send("a", "move r1 to 0303")
    assert "R1 was killed by a mine." in trial.report("a")


def test_a_hidden_mine_changes_nothing_that_the_other_side_is_shown():
    probes = ["move r1 to 0303", "move r1 to 0303\nmove r1 to 0403", "move r1 to 0807"]
    shown = [all_that_is_shown(position(mines=mines).table, "a", probes) for mines in ({}, {"b": "0303"})]
    assert shown[0] == shown[1]


def test_the_narrowest_standing_order_wins_and_only_its_owner_hears_of_it():
    trial = position(R1="0303", R2="0305", B1="0403", B2="0405")
    trial.send("b", "standing defence stand", "standing defence hide for b2")
    trial.send("a", "move r1 to 0403", "move r2 to 0405", dice=[4, 4])
    assert [event.order for event in trial.events(StandingFired)] == [
        "standing defence stand",
        "standing defence hide for B2",
    ]
    assert set(where(trial)) == {"R1", "R2", "B2"}
    assert "standing" not in trial.report("a")


def test_an_asked_interrupt_holds_the_rest_of_the_script():
    trial = position(R1="0303", R2="0101", B1="0403").send("b", "standing defence ask")
    trial.send("a", "move r1 to 0403", "move r2 to 0102", "done")
    assert (list(trial.table.awaited), trial.rolls) == (["b"], [])
    assert "one order" in trial.refused("b", "defend hide", "defend stand").reason
    trial.send("b", "defend hide", dice=[1])
    assert where(trial)["R2"] == "0102"


def test_a_new_standing_order_answers_the_open_interrupt():
    trial = position(R1="0303", B1="0403").send("b", "standing all ask").send("a", "move r1 to 0403")
    trial.send("b", "standing defence stand", dice=[1])
    assert set(where(trial)) == {"B1"}


def test_orders_left_for_the_next_phase_are_carried_out():
    trial = position().send("a", "move r1 to 0303", "next phase", "move r1 to 0403", "done")
    assert brief(trial.table, "a").queued == ["next phase", "move R1 to 0403", "done"]
    trial.send("b", "move b2 to 0807", "done")
    assert (where(trial)["R1"], trial.state.turn, list(trial.table.awaited)) == ("0403", 2, ["b"])


def test_orders_left_out_of_turn_lapse_when_an_enemy_comes_near():
    trial = position(R1="0204", B1="0604").send("b", "next phase", "move b1 to 0504", "done")
    trial.send("a", "move r1 to 0404", "done")
    assert [event.reason for event in trial.events(Lapsed)] == ["R1 is now in 0404"]
    assert (where(trial)["B1"], list(trial.table.awaited)) == ("0604", ["b"])


def test_a_unit_that_comes_back_to_the_map_makes_no_order_lapse_but_one_that_is_lost_does():
    assert change_in({"P3": ""}, {"P3": "3313"}) is None
    assert change_in({"P3": ""}, {}) == "P3 is no longer where it was"
    assert change_in({"P3": "3313"}, {"P3": ""}) == "P3 is no longer in 3313"


def test_orders_left_for_later_can_be_cancelled():
    trial = position().send("b", "next phase", "pass").send("b", "cancel orders")
    assert trial.send("a", "pass").asked("b")


@pytest.mark.parametrize(("move", "dice", "asked"), [("move r1 to 0302", [], "a"), ("move r1 to 0403", [6], "b")])
def test_pass_until_attacked(move, dice, asked):
    trial = position(R1="0303", B1="0403", B2="0807").send("b", "next phase", "pass until attacked")
    trial.send("a", move, "done", dice=dice)
    assert list(trial.table.awaited) == [asked]


def test_stop_if_hands_the_phase_back():
    trial = position(mines={"b": "0303"}).send("a", "stop if loss", "move r1 to 0303", "move r2 to 0304", "done")
    assert trial.events(Lapsed)[0].lines == ["move R2 to 0304"]
    assert (where(trial)["R2"], list(trial.table.awaited)) == ("0104", ["a"])


def test_a_preview_rolls_no_die_and_changes_nothing():
    trial = position(R1="0303", B1="0403")
    before = trial.table.save()
    assert trial.preview("a", "move r1 to 0403") == "move R1 to 0403"
    assert (trial.table.save(), trial.rolls) == (before, [])


DRAFT = ["move R1 to 0303", "move R2 to 0304", "move R3 to 0305", "done"]


@pytest.mark.parametrize(
    ("reply", "script"),
    [
        ("Accept", DRAFT),
        ("accept except 1, 3", ["try move R2 to 0304", "done"]),
        ("accept except 2-4", ["try move R1 to 0303"]),
        ("accept\nmove r2 to 0204", ["try move R1 to 0303", "move r2 to 0204", "try move R3 to 0305", "done"]),
        ("accept\nstanding defence stand", [*DRAFT[:3], "standing defence stand", "done"]),
    ],
)
def test_accepting_a_draft(reply, script):
    assert expand_accept(position().table, "a", reply, DRAFT).splitlines() == script


@pytest.mark.parametrize("reply", ["accept except 5", "accept except three", "accept except 0"])
def test_an_accept_that_cannot_be_followed_is_refused(reply):
    with pytest.raises(Refused, match="Line 1"):
        expand_accept(position().table, "a", reply, DRAFT)


def test_the_draft_is_a_whole_phase():
    trial = position()
    assert trial.send("a", *staff_draft(trial.table, "a")).asked("b")


def test_own_lines_come_before_a_drafted_pass():
    script = expand_accept(position().table, "a", "accept\nmove r1 to 0303", ["pass until attacked"])
    assert script == "move r1 to 0303\ndone"
