"""A draft survives everything short of being sent or cleared."""

import pytest

from games.kit.errors import Refused
from games.kit.language.statements import Correction
from games.kit.questions import Plan
from pbem.matches import drafts, referee
from pbem.matches.drafts import Edit
from pbem.matches.store import Store
from pbem.packs import turn_files
from tests.matches.playing import player, resolved, send, started, window

pytestmark = pytest.mark.django_db


@pytest.fixture
def moving():
    match = started()
    send(match, "a", "pass")
    send(match, "b", "pass")
    return match


def unused(match, side="a"):
    return [each.text for each in window(match, side).kept_draft().unused(match.steps)]


def agree_to_a_correction(match):
    """Both sides agree to go on under the pack that they have, which takes a step as any correction does."""
    Store(match).put("proposed packs", [match.pack_id])
    for side in "ab":
        send(match, side, str(Correction(match.pack_id[: Correction.DIGITS])))


def test_a_draft_stored_by_the_first_release_opens(moving):
    Store(moving).write("draft a", b'[2,"move R1 to 0203"]')
    assert window(moving, "a").saved_draft() == "move R1 to 0203"
    assert referee.save_draft(moving.seat("a"), "done") == "move R1 to 0203"


def test_a_replaced_draft_can_be_had_back_and_one_that_only_grew_is_not_set_aside(moving):
    seat = moving.seat("a")
    assert referee.save_draft(seat, "move R1 to 0203") == ""
    assert referee.save_draft(seat, "Move  R1 to 0203\ndone") == ""
    assert referee.save_draft(seat, "move R2 to 0204") == "Move  R1 to 0203\ndone"
    assert drafts.restore(seat, window(moving, "a").kept_draft().set_aside[0].id) == "move R2 to 0204"
    assert (window(moving, "a").saved_draft(), unused(moving)) == ("Move  R1 to 0203\ndone", ["move R2 to 0204"])


def test_a_page_edits_what_it_has_shown_and_sets_aside_what_it_has_not(moving):
    seat = moving.seat("a")
    referee.save_draft(seat, "by mail")
    seen = window(moving, "a").kept_draft().revision
    edits = [("one", "queue", 1), ("two", "queue", 2), ("three", "phone", 1), ("four", "queue", 3)]
    replaced = [drafts.save(seat, text, 2, edit=Edit(page, number, seen)) for text, page, number in edits]
    assert replaced == ["", "", "two", "three"]


def test_a_change_that_arrives_late_does_not_bring_back_sent_orders(moving):
    seat = moving.seat("a")
    drafts.save(seat, "move R1 to 0203", 2, edit=Edit("queue", 2, 0))
    send(moving, "a", "move R1 to 0203")
    for number in (1, 2):
        drafts.save(seat, "move R1", 2, edit=Edit("queue", number, 0))
    assert (window(moving, "a").kept_draft().text, unused(moving)) == ("", [])


def test_only_the_latest_drafts_are_kept(moving):
    for number in range(15):
        referee.save_draft(moving.seat("a"), f"# {number}")
    assert unused(moving) == [f"# {number}" for number in range(13, 3, -1)]


def test_a_draft_for_an_earlier_question_is_kept_but_neither_confirmed_nor_sent_at_a_time_out(moving):
    referee.save_draft(moving.seat("b"), "move B1 to 0605")
    send(moving, "a", "done")
    with pytest.raises(Refused, match="earlier question"):
        referee.confirm(moving.seat("b"), door="mail")
    assert not referee.stand_in(moving.seat("b"), from_draft=True)
    assert unused(moving, "b") == ["move B1 to 0605"]


def test_a_page_that_writes_over_an_earlier_questions_draft_keeps_it_without_alarm(moving):
    drafts.save(moving.seat("a"), "lay 0702", 1)
    seen = window(moving, "a").kept_draft().revision
    assert drafts.save(moving.seat("a"), "done", 2, edit=Edit("queue", 1, seen)) == ""
    assert (window(moving, "a").saved_draft(), unused(moving)) == ("done", ["lay 0702"])


def test_other_orders_set_the_draft_aside_and_a_standing_order_leaves_it(moving):
    referee.save_draft(moving.seat("a"), "move R1 to 0203")
    send(moving, "a", "standing defence ask")
    assert window(moving, "a").saved_draft() == "move R1 to 0203"
    send(moving, "a", "move R2 to 0204")
    assert (window(moving, "a").kept_draft().text, unused(moving)) == ("", ["move R1 to 0203"])


def test_a_draft_still_answers_its_question_after_a_correction(moving):
    referee.save_draft(moving.seat("a"), "move R1 to 0203")
    agree_to_a_correction(moving)
    assert moving.steps == 3
    referee.confirm(moving.seat("a"), door="mail")
    assert window(resolved(moving), "a").view.squads["R1"].hex == "0203"
    assert (window(moving, "a").kept_draft().text, unused(moving)) == ("", [])


def test_a_draft_still_answers_its_question_after_files_are_passed():
    table = started("open-table", "any-game")
    referee.save_draft(table.seat("a"), "roll d6 for the weather")
    for content in (b"one", b"two"):
        send(table, "a", turn_files.store(table, "a", "turn.vlog", content))
    assert (table.steps, window(table, "a").saved_draft()) == (3, "roll d6 for the weather")


def test_a_substitute_gets_none_of_the_drafts(moving):
    old = moving.seat("a")
    for text in ("one", "two"):
        referee.save_draft(old, text)
    referee.substitute(old, player("green"))
    with pytest.raises(Refused, match="taken over"):
        referee.save_draft(old, "three")
    assert window(moving, "a").kept_draft() == drafts.Draft()


def both_asked(game, scenario):
    match = started(game, scenario)
    while not all(seat.your_move for seat in match.seats.all()):
        send(match, next(seat.side for seat in match.seats.all() if seat.your_move), "pass")
    assert isinstance(window(match, "a").question, Plan)
    return match


@pytest.mark.parametrize("door", ["web", "api", "mail"])
@pytest.mark.parametrize("game", [("ambush", "village"), ("second-fleet", "sink-the-boomers")], ids=lambda g: g[0])
def test_sealed_orders_are_replaced_only_on_purpose_and_can_be_had_back(game, door):
    match = both_asked(*game)
    send(match, "a", "accept", door=door)
    sealed = window(match, "a").replaceable_lines()
    assert sealed
    for nothing in ("", " \n", "# only a comment"):
        with pytest.raises(Refused, match="sealed orders stand"):
            send(match, "a", nothing, door=door)
    assert send(match, "a", "standing all ask", door=door).replaced == []
    assert send(match, "a", *sealed, door=door).replaced == []
    assert window(match, "a").replaceable_lines() == sealed
    assert send(match, "a", "pass", door=door).replaced == sealed
    assert unused(match) == ["\n".join(sealed)]


def test_replacing_orders_for_a_coming_phase_is_told(moving):
    send(moving, "b", "next phase", "move B1 to 0605")
    assert send(moving, "b", "next phase", "move B2 to 0705").replaced == ["move B1 to 0605"]
