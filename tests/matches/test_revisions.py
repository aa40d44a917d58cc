"""A stored match takes up corrected rules, and its record says so."""

import gzip

import pytest

from pbem.matches import jobs, referee
from pbem.matches.replay import replay
from pbem.trust.checker import check
from pbem.trust.exports import BadRecord, read_export
from tests.kit.revised_ambush import install
from tests.matches.playing import resolved, send, started, window

pytestmark = pytest.mark.django_db


@pytest.fixture
def match(monkeypatch):
    """Blue has seen one die of an attack, and is asked again."""
    match = started()
    send(match, "a", "standing all ask", "lay 0703")
    send(match, "b", "standing all ask", "lay 0707")
    send(match, "a", "move r1 to 0303", "done")
    send(match, "b", "move b1 to 0503", "done")
    install(monkeypatch, 1)
    send(match, "a", "move r1 to 0503")
    send(match, "b", "defend stand")
    return match


def awaited(match):
    return [seat.side for seat in resolved(match).seats.all() if seat.your_move]


def test_a_look_at_the_match_has_its_segment_played_again_with_the_same_die(match, monkeypatch):
    steps, rolls = match.steps, window(match, "b").rolls()
    install(monkeypatch, 2, nerve=True)
    assert window(match, "b").question is None
    jobs.settle()
    assert (awaited(match), match.steps, window(match, "b").rolls()) == (["b"], steps + 1, rolls)
    send(match, "b", "defend hide")
    send(match, "b", "resign")
    record = check(read_export(gzip.decompress(window(match, "a").gzipped_export())))
    with pytest.raises(BadRecord, match=f"^incomplete: {steps} steps need revision 1"):
        replay(record)


def test_the_side_that_corrected_rules_ask_is_told_to_move(match, monkeypatch):
    install(monkeypatch, 2, first="a")
    with pytest.raises(referee.Late):
        send(match, "b", "defend hide")
    assert awaited(match) == ["a"]


def test_an_answer_to_the_old_question_stands_where_the_rules_play_alike(match, monkeypatch):
    install(monkeypatch, 2)
    send(match, "b", "defend hide", question=match.steps)
    assert (awaited(match), window(match, "a").view.revision) == (["a"], 2)
