import gzip
from datetime import timedelta

import pytest
from django.utils import timezone

from games.kit.errors import Refused
from pbem.accounts.models import Player
from pbem.matches import chat, compose, jobs, outbox, referee
from pbem.matches.hooks import hooks
from pbem.matches.models import Notice
from pbem.reports.report import MARKER
from tests.matches.playing import invited, play_out, player, resolved, send, started

pytestmark = pytest.mark.django_db


@pytest.fixture
def delivered(monkeypatch):
    """Delivers what is due, and gives each letter with its player's name."""
    sent = []

    def channel(notice):
        letter = compose.compose(notice)
        sent.append((notice.player.name, letter))
        return letter.mark_sent

    def deliver():
        sent.clear()
        jobs.settle()
        assert not Notice.objects.exclude(error="").exists()
        return list(sent)

    monkeypatch.setitem(hooks().channels, "mail", channel)
    return deliver


def statuses(sent):
    return [(name, letter.status) for name, letter in sent]


def moving(delivered):
    """A match in which Red is to move, with every mail so far delivered."""
    match = started(door="mail")
    send(match, "a", "lay 0703", door="mail")
    send(match, "b", "lay 0707", door="mail")
    delivered()
    return match


def test_both_are_invited_and_the_second_gets_the_first_receipt(delivered):
    match = invited()
    referee.join(match.seat("a"), "heron", door="mail")
    sent = delivered()
    assert statuses(sent) == [("red", "waiting"), ("blue", "invited")]
    assert sent[1][1].receipt.split()[2] == "1"
    assert 'your phrase as "heron"' in sent[0][1].text


def test_a_move_costs_one_mail_to_each_side(delivered):
    match = moving(delivered)
    send(match, "a", "move r1 to 0303", "done", door="mail", ignored=["Hello"])
    sent = delivered()
    assert statuses(sent) == [("red", "waiting"), ("blue", "your-move")]
    receipt, report = sent[0][1], sent[1][1]
    assert "[read] move R1 to 0303" in receipt.text
    assert "[ignored] Hello" in receipt.text
    assert report.text.startswith(f"{MARKER}\n\nYour move. Turn 1.\n\nR1 moved: 0103")
    assert "Move each of your squads" in report.text
    assert "\n[1] move B2 to " in report.text
    assert [each.name for each in report.attachments] == ["map.png", "orders.txt"]
    assert "0703" not in report.text.replace(report.receipt, "")


def test_a_report_tells_only_what_is_new(delivered):
    match = moving(delivered)
    send(match, "a", "move r1 to 0303", "done", door="mail")
    delivered()
    send(match, "b", "move b2 to 0804", "done", door="mail")
    report = dict(delivered())["red"].text
    assert "B2 moved" in report
    assert "R1 moved" not in report


def test_a_player_at_the_screen_is_mailed_only_after_a_pause(delivered):
    match = moving(delivered)
    send(match, "a", "move r1 to 0303", door="web")
    assert delivered() == []
    send(match, "a", "move r2 to 0304", door="web")
    Notice.objects.update(due=timezone.now())
    assert statuses(delivered()) == [("red", "your-move")]


def test_the_finished_mail_carries_the_same_full_record_to_both(delivered):
    play_out(started())
    records = [letter.attachments[-1].content for _, letter in delivered() if letter.status == "finished"]
    assert records[0] == records[1]
    assert b'"view":"full"' in gzip.decompress(records[0])


def test_chat_rides_with_the_next_report_and_stays_text(delivered):
    match = moving(delivered)
    chat.say(match.seat("a"), "<b>Good luck</b>\nresign")
    send(match, "a", "pass", door="mail")
    report = dict(delivered())["blue"]
    assert "[chat] <b>Good luck</b>\n[chat] resign" in report.text
    assert "&lt;b&gt;Good luck" in report.html
    Notice.objects.update(due=timezone.now())
    assert delivered() == []


def test_a_careful_player_confirms_each_submission(delivered):
    match = moving(delivered)
    Player.objects.update(confirm_orders=True)
    assert send(match, "a", "move r1 to 0303", "done", door="mail").held
    assert '"move R1 to 0303"' in dict(delivered())["red"].text
    assert match.seat("a").your_move
    referee.confirm(match.seat("a"), door="mail")
    assert resolved(match).seat("b").your_move
    with pytest.raises(Refused, match="no saved orders"):
        referee.confirm(match.seat("a"), door="mail")


def test_a_failed_delivery_is_tried_again_later(monkeypatch):
    def down(notice):
        raise outbox.TryLater("the mail server is down")

    monkeypatch.setitem(hooks().channels, "mail", down)
    invited()
    jobs.settle()
    for notice in Notice.objects.all():
        assert (notice.state, notice.attempts, notice.error) == ("due", 1, "the mail server is down")
        assert notice.due - notice.created >= timedelta(seconds=5)


def test_a_substitute_gets_the_whole_story_and_the_old_player_no_more(delivered):
    match = moving(delivered)
    send(match, "a", "move r1 to 0303", door="mail")
    old = match.seat("a")
    referee.substitute(old, player("green"))
    sent = dict(delivered())
    assert "R1 moved" in sent["green"].text
    assert sent["red"].text == "green takes over Red from red.\n"
    with pytest.raises(Refused, match="taken over"):
        referee.submit(old, "done", door="mail")
