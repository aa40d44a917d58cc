import json

import pytest
from django.db import transaction

from games.kit.errors import Refused
from games.kit.flow import roll
from pbem.matches import referee
from pbem.matches.models import Match, Notice
from pbem.matches.replay import replay
from pbem.trust.checker import check
from pbem.trust.exports import BadRecord, read_export
from tests.matches.playing import invited, play_out, resolved, send, started, window

pytestmark = pytest.mark.django_db


def under_way():
    match = started()
    send(match, "a", "lay 0703")
    send(match, "b", "lay 0707")
    return match


def lost_move(match):
    """The receipt of a move that the database then forgets."""
    with transaction.atomic():
        receipt = send(match, "a", "move r1 to 0303").receipt
        transaction.set_rollback(True)
    return receipt


def test_a_frozen_match_goes_on_once_both_receipts_are_found():
    match = under_way()
    referee.freeze(match)
    referee.confirm_receipt(match.seat("a"), match.receipt)
    with pytest.raises(Refused, match="frozen"):
        send(match, "a", "done")
    with pytest.raises(Refused, match="not signed"):
        referee.confirm_receipt(match.seat("b"), match.receipt[:-128] + "0" * 128)
    referee.confirm_receipt(match.seat("b"), match.receipt)
    send(match, "a", "done")
    assert match.seat("b").your_move


def test_a_frozen_invitation_is_an_invitation_again():
    match = invited()
    referee.freeze(match)
    for side in "ab":
        referee.confirm_receipt(match.seat(side), match.receipt)
    assert resolved(match).status == Match.Status.INVITING


def test_a_lost_move_ends_the_match_which_goes_on_by_agreement_with_its_secrets_kept():
    old = under_way()
    receipt = lost_move(old)
    referee.freeze(old)
    referee.confirm_receipt(old.seat("a"), receipt)
    assert (resolved(old).verdict, old.decided) == ("restored", False)
    with pytest.raises(BadRecord, match="declared a fork"):
        check(read_export(window(old, "a").export()), [receipt])

    assert referee.propose_continuation(old.seat("a")) is None
    new = referee.propose_continuation(old.seat("b"))
    for side in "ab":
        referee.join(new.seat(side), "fresh words", door="web")
    assert window(resolved(new), "b").view.mines == {"b": "0707"}
    assert json.loads(window(old, "a").export())["view"] == "a"

    checked = check(read_export(window(play_out(new), "a").export()))
    assert checked.entries[0].body["setup"]["continues"] == old.record
    assert replay(checked) == new.steps
    assert json.loads(window(old, "a").export())["view"] == "full"


def test_either_side_can_abandon_instead():
    match = under_way()
    receipt = lost_move(match)
    referee.freeze(match)
    referee.confirm_receipt(match.seat("b"), receipt)
    referee.abandon(match.seat("a"))
    assert resolved(match).revealed
    with pytest.raises(Refused, match="only for a match"):
        referee.propose_continuation(match.seat("b"))


def test_a_halted_match_goes_back_to_the_step_that_both_name():
    match = under_way()
    with pytest.raises(Refused, match="only for a match"):
        referee.propose_continuation(match.seat("a"), 1)
    Match.objects.update(status=Match.Status.HALTED)
    assert referee.propose_continuation(match.seat("a"), 1) is None
    assert referee.propose_continuation(match.seat("b"), 2) is None
    new = referee.propose_continuation(match.seat("b"), 1)
    assert (window(new, "a").view.mines, resolved(match).status, match.revealed) == ({}, "finished", False)


def test_a_match_that_no_longer_resumes_is_halted_and_can_still_be_looked_at(monkeypatch, settings):
    monkeypatch.setenv("PBEM_HOST_ADDRESS", "host@example.org")
    match = under_way()
    monkeypatch.setattr("ambush.game.Ambush.play", lambda self, state: (yield from roll(6, "a new first die", "all")))
    with pytest.raises(Refused, match="halted"):
        send(match, "a", "done")
    assert (resolved(match).status, match.problem.splitlines()[-1]) == ("halted", "Diverged")
    assert Notice.objects.filter(address="host@example.org").count() == 1
    assert [marker.hex for marker in window(match, "a").briefing.scene.markers] == ["0703"]


def test_a_staff_whose_orders_change_nothing_halts_the_match_and_spares_its_dice(monkeypatch):
    monkeypatch.setattr("games.sacred_oil.rules.land.modes.Show.carry_out", lambda *_: iter(()))
    monkeypatch.setattr("pbem.matches.referee.resolving.staff_draft", lambda *_, **__: ["show 15TD"])
    match = started("sacred-oil", "road-to-tehran", ("staff", "blue"))
    assert (match.status, match.steps) == (Match.Status.HALTED, 101)
