"""No mail with a valid token vanishes: where it cannot be answered, its player still hears of it."""

import pytest
from django.utils import timezone

from pbem.mail import door
from pbem.matches import referee
from pbem.matches.models import Match, Notice
from tests.mail.correspondence import BLUE, RED, new_mail, post, reply, reply_address, sent, status_of, text_of
from tests.matches import playing


def sent_later():
    Notice.objects.update(due=timezone.now())
    return sent()


@pytest.mark.parametrize("sender", ["", "Red", "<>", "red@", f"{RED}, other@example.org", f"{'r' * 300}@b.org", BLUE])
def test_the_player_hears_once_of_replies_whose_sender_cannot_be_approved(match, moving, sender):
    told = [
        each
        for text in ("resign", "pass")
        for each in post(f"From: {sender}\nTo: {reply_address(moving)}\n\n{text}".encode())
    ]
    assert [(each["To"], "Nothing was done" in text_of(each)) for each in told] == [(RED, True)]
    assert Match.objects.get().receipt == match.receipt


def test_a_replaced_player_is_told_so_once_and_learns_nothing_else(match, moving):
    referee.substitute(match.seat("a"), playing.player("green"))
    sent()
    (told,) = post(reply(moving, "map")) + post(reply(moving, "move R1 to 0303"))
    assert (told["To"], told["Subject"], told.is_multipart()) == (RED, "You no longer play that side", False)


@pytest.mark.parametrize(
    ("header", "value"),
    [("Subject", "Out of office next week"), ("Precedence", "bulk"), ("Auto-Submitted", "auto-generated")],
)
def test_orders_in_mail_that_looks_automatic_are_not_done_and_the_player_hears_of_it(match, moving, header, value):
    for text, notices in (("I am away.", 0), ("move R1 to 0303", 1), ("move R1 to 0303", 0)):
        message = reply(moving, text)
        del message[header]
        message[header] = value
        assert post(message) == []
        assert ["marked it as an automatic" in text_of(each) for each in sent_later()] == [True] * notices
    assert Match.objects.get().receipt == match.receipt


@pytest.mark.parametrize("cap", ["MOST_REFUSALS_IN_A_ROW", "MOST_ANSWERS", "MOST_ANSWERS_WITHOUT_TOKEN"])
def test_mail_beyond_a_cap_brings_one_notice(moving, monkeypatch, cap):
    monkeypatch.setattr(door, cap, 1)
    mails = [new_mail(RED, "help") if "TOKEN" in cap else reply(moving, "move R1 to 0805") for _ in range(3)]
    assert [len(post(each)) for each in mails] == [1, 0, 0]
    (told,) = sent_later()
    assert (told["To"], told["Subject"]) == (RED, "Some of your mail was not carried out")


def test_a_reply_that_ignores_reply_to_is_answered_whatever_it_says(moving):
    (refusal,) = post(reply(moving, "Go north, everybody", to="referee@example.org"))
    assert (refusal["To"], status_of(refusal)) == (RED, "refused")


def test_a_damaged_reply_address_is_reported_to_the_registered_one(match, moving):
    assert post(reply(moving, "move R1 to 0303", to=reply_address(moving)[:30] + "@example.org")) == []
    (told,) = sent_later()
    assert (told["To"], "unknown reply address" in told["Subject"]) == (RED, True)
    assert Match.objects.get().receipt == match.receipt


def test_other_orders_under_a_used_message_id_are_reported_and_a_true_copy_is_not(match, laying):
    first, second = reply(laying[RED], "lay 0701"), reply(laying[RED], "lay 0702")
    second.replace_header("Message-ID", first["Message-ID"])
    post(first)
    assert post(b"Received: by another way\r\n" + first.as_bytes().replace(b"\n", b"\r\n")) + sent_later() == []
    assert post(second) == []
    assert [each["Subject"] for each in sent_later()] == ["Your mail was taken for a copy"]
    assert playing.window(match, "a").briefing.queued == ["lay 0701"]
