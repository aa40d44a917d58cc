import json
import re
import zlib

import pytest
from django.apps import apps

from games.kit.errors import Refused
from pbem.matches import referee
from pbem.matches.models import Entry, Match, Secret
from pbem.matches.replay import replay
from pbem.trust.checker import check
from pbem.trust.exports import read_export
from tests.matches.playing import invited, play_out, resolved, send, started, window

pytestmark = pytest.mark.django_db


def verified(match, *receipts):
    return check(read_export(window(match, "a").export()), receipts)


def test_a_whole_match_verifies_and_replays():
    match = started()
    first = send(match, "a", "lay 0703").receipt
    play_out(match)
    assert match.winner in ("a", "b")
    assert replay(verified(match, first, match.receipt)) == match.steps


def test_the_staff_plays_its_side_and_the_record_says_so():
    match = play_out(started(names=("red", "staff")))
    checked = verified(match)
    assert {entry.body["side"] for entry in checked.entries if entry.body.get("kind") == "staff"} == {"b"}
    assert replay(checked) == match.steps


def test_a_wrong_order_logs_nothing():
    match = started()
    before = match.receipt
    with pytest.raises(Refused, match=r'Line 1, "lay 0604": you have one mine, for an empty hex \(rule 1\)'):
        send(match, "a", "lay 0604")
    assert resolved(match).receipt == before


def test_sealed_orders_can_be_replaced_until_the_opponent_is_in():
    match = started()
    send(match, "a", "lay 0303")
    send(match, "a", "lay 0505")
    assert (match.steps, match.seat("a").sealed) == (1, True)
    # As a word, since any four digits turn up inside some hash.
    assert [bool(re.search(rb"\b0505\b", window(match, side).export())) for side in "ab"] == [True, False]
    referee.submit(match.seat("b"), "lay 0404", door="web")
    with pytest.raises(referee.Late):
        referee.submit(match.seat("a"), "lay 0606", door="web", question=1)
    assert [marker.hex for marker in window(match, "a").briefing.scene.markers] == ["0505"]


def test_the_same_source_counts_once():
    match = started()
    first = send(match, "a", "lay 0303", source="<1@example.org>")
    again = send(match, "a", "lay 0303", source="<1@example.org>")
    assert (again.duplicate, again.receipt, match.receipt) == (True, first.receipt, first.receipt)


def test_standing_orders_are_taken_under_an_old_question_and_out_of_turn():
    match = started()
    send(match, "a", "pass")
    send(match, "b", "pass")
    send(match, "b", "standing defence stand for b1", question=0)
    assert window(match, "b").briefing.standing == ["standing defence stand for B1"]
    with pytest.raises(Refused, match="not your move"):
        send(match, "b", "move b1 to 0504")


def test_resolving_twice_does_nothing_twice():
    match = started()
    entries = Entry.objects.count()
    referee.resolve(match.pk)
    assert Entry.objects.count() == entries


def test_resigning_out_of_turn_and_agreeing_a_draw():
    resigned, drawn = started(), started()
    send(resigned, "b", "resign")
    send(drawn, "a", "draw")
    assert drawn.seat("a").offers_draw
    send(drawn, "b", "draw")
    assert [(m.winner, m.verdict, m.decided) for m in (resigned, drawn)] == [
        ("a", "Blue resigned", True),
        ("", "drawn by agreement", True),
    ]
    assert replay(verified(resigned)) == replay(verified(drawn)) == 2


def test_a_declined_invitation_ends_the_record():
    match = invited()
    referee.decline(match.seat("b"))
    assert [entry.body["type"] for entry in verified(match).entries] == ["start", "end"]
    with pytest.raises(Refused, match="over"):
        referee.join(match.seat("a"), "late", door="web")


def test_the_full_record_waits_for_the_end():
    match = started()
    with pytest.raises(Refused, match="only when the match is over"):
        window(match, "a").export("full")
    with pytest.raises(Refused):
        window(match, "a").export("b")
    assert [json.loads(window(match, viewer).export())["view"] for viewer in ("a", "all")] == ["a", "public"]


def test_a_fault_in_the_rules_halts_that_match_alone(monkeypatch):
    broken, sound = started(), started()
    send(broken, "a", "lay 0303")
    send(sound, "a", "lay 0303")
    referee.submit(broken.seat("b"), "lay 0404", door="web")
    with monkeypatch.context() as patch:
        patch.setattr("ambush.game.Orders.phase", lambda self, view: {}["mine in 0303"[::-1]])
        resolved(broken)
    send(sound, "b", "lay 0404")
    assert (broken.status, broken.steps, sound.steps) == (Match.Status.HALTED, 1, 2)
    assert "KeyError" in broken.problem
    assert "3030" not in broken.problem
    referee.resume(broken)
    assert resolved(broken).steps == 2


def test_a_sandbox_holds_only_what_its_player_knew():
    match = started()
    send(match, "a", "lay 0703")
    send(match, "b", "lay 0303")
    sandbox = resolved(referee.copy_to_sandbox(match.seat("a")))
    assert [window(sandbox, side).view.mines for side in "ab"] == [{"a": "0703"}, {}]
    assert sandbox.record != match.record
    assert replay(verified(play_out(sandbox))) == sandbox.steps


def test_a_sandbox_of_a_match_without_drafts_has_none():
    sandbox = resolved(referee.copy_to_sandbox(started(offers_drafts=False).seat("a")))
    assert (window(sandbox, "a").question is not None, window(sandbox, "a").staff_draft()) == (True, [])


def test_a_copy_of_the_database_holds_no_secret():
    match = started(door="mail")
    send(match, "a", "lay 0703", door="mail")
    referee.save_draft(match.seat("b"), "lay 0703")
    rows = [row for model in apps.get_app_config("matches").get_models() for row in model.objects.values_list()]
    stored = b" ".join(
        bytes(cell) if isinstance(cell, bytes | memoryview) else str(cell).encode() for row in rows for cell in row
    )
    assert match.record.encode() in stored
    assert b"lay 0703" not in stored
    for secret in Secret.objects.all():
        with pytest.raises(zlib.error):
            zlib.decompress(secret.ciphertext[12:])
