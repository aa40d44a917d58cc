import logging

import msgspec
import pytest
from ambush.game import Ambush, Squad

from games.kit.contract import Game
from games.kit.engine.dry_run import check
from games.kit.engine.runner import Table
from games.kit.engine.selfplay import play
from games.kit.engine.staff_drafts import staff_draft
from games.kit.search.choosing import Unfinished
from games.kit.search.general import General
from games.kit.search.intents import Intent
from games.kit.search.rollouts import Knowledge, Rollout
from games.kit.testing import Trial, all_that_is_shown
from tests.kit.ambush_positions import AMBUSH, position


def near_the_village(mines=None):
    return position(mines=mines, R1="0404", R2="0405", B1="0604").table


def test_it_finds_a_win_that_no_plan_has(monkeypatch):
    monkeypatch.setattr(Ambush, "staff_by_plan", lambda *asked: ["done"])
    monkeypatch.setattr(Ambush, "sample", Game.sample)
    state = AMBUSH.opening("village")
    state.squads, state.moving, state.turn = {"R1": Squad("a", "0504"), "B1": Squad("b", "0101")}, "a", 4
    table = Trial(AMBUSH, state).table
    assert General("1").orders(table, "a").splitlines() == ["try move R1 to 0604", "done"]


def test_it_leaves_a_losing_plan(monkeypatch):
    monkeypatch.setattr(Ambush, "plans", lambda *asked: ["0101", "0604"])
    monkeypatch.setattr(Ambush, "sample", Game.sample)
    general = General("1")
    general.orders(position(R1="0203", B1="0101").table, "a", budget=1500)
    assert general.intent.plan == "'0604'"


def test_a_hidden_mine_changes_nothing_that_it_thinks():
    generals = [General("1") for _ in range(3)]
    mines = [{}, {"b": "0504"}, {"b": "0505"}]
    orders = [
        general.orders(near_the_village(each), "a", budget=300) for general, each in zip(generals, mines, strict=True)
    ]
    assert (orders[1:], generals[1:]) == (orders[:-1], generals[:-1])
    assert any(generals[0].merits.values())


def test_a_search_stored_in_parts_comes_to_the_same_orders():
    table, whole, stored, parts = near_the_village(), General("1"), msgspec.json.encode(General("1")), 0
    while True:
        general, parts = msgspec.json.decode(stored, type=General), parts + 1
        try:
            orders = general.orders(table, "a", budget=400, share=0.1)
            break
        except Unfinished:
            stored = msgspec.json.encode(general)
    assert parts > 3
    assert (orders, general) == (whole.orders(table, "a", budget=400), whole)
    check(table, "a", orders)


def test_its_play_differs_from_seed_to_seed():
    assert len({General(str(seed)).orders(position().table, "a", budget=200) for seed in range(6)}) > 1


def test_two_intents_meet_the_same_die_for_the_same_purpose():
    known = Knowledge(AMBUSH, "a", near_the_village().checkpoint_view("a"), {}, "1")
    one, another, mirrored = (Rollout(known, Intent(), world, {}) for world in (0, 0, 1))
    another._die("all", 100, "something else")
    faces = [each._die("all", 100, "an attack") for each in (one, another, mirrored)]
    assert faces[0] == faces[1] == 101 - faces[2]


def test_eight_worlds_show_each_face_of_an_eight_sided_die():
    known = Knowledge(AMBUSH, "a", near_the_village().checkpoint_view("a"), {}, "1")
    assert sorted(Rollout(known, Intent(), world, {})._die("all", 8, "x") for world in range(8)) == [*range(1, 9)]


def test_an_answer_that_the_staff_has_given_is_not_paid_for_again():
    known, answers = Knowledge(AMBUSH, "a", near_the_village().checkpoint_view("a"), {}, "1"), {}
    first, again = (Rollout(known, Intent(), 0, answers) for _ in range(2))
    assert list(first.moments(999)) == list(again.moments(999))
    assert (again.checksum(), again.work) == (first.checksum(), first.work - len(answers))


def test_the_fog_check_notices_a_guess_that_peeks(monkeypatch):
    def shown(mines):
        table = near_the_village(mines)
        monkeypatch.setattr(Ambush, "sample", lambda *asked: table.state.clone())
        return all_that_is_shown(table, "a")

    assert shown({"b": "0101"}) != shown({"b": "0102"})


@pytest.mark.parametrize("hook", ["plans", "sample"])
def test_without_plans_or_a_playable_guess_the_staff_plays(monkeypatch, hook):
    table = near_the_village()
    drafted = staff_draft(table, "a", up_to_dice=True)
    monkeypatch.setattr(Ambush, "staff", lambda game, *asked: game.staff_by_plan(*asked, "0604"))
    monkeypatch.setattr(Ambush, hook, lambda *asked: ())
    assert General("1").orders(table, "a").splitlines() == drafted


def test_a_seed_repeats_a_whole_match_and_no_rollout_fails(monkeypatch, caplog):
    monkeypatch.setattr(Ambush, "search_work", 150)
    with caplog.at_level(logging.INFO, "games.kit.search"):
        ends = [play(Table.start(AMBUSH, "village"), 3, ("general", "general")).table.save() for _ in range(2)]
    assert (ends[0], caplog.messages) == (ends[1], [])
