"""Failures, delays and receipts, in and out of the standard report format. The wording is imitated."""

import json

import pytest
from django.core.management import call_command

from pbem.accounts.models import Address, Player
from pbem.mail.reader.kinds import classify
from tests.mail.correspondence import RED, held_until, post, reply, reply_address

DAEMON = "From: Mail Delivery System <Mailer-Daemon@mx.example.org>"
NOBODY = "Return-Path: <>\nFrom: noreply@mx.example.org"


def standard(action, status):
    return (
        f"{DAEMON}\nContent-Type: multipart/report; report-type=delivery-status; boundary=b\n\n--b\n\nSee below.\n"
        "--b\nContent-Type: message/delivery-status\n\nReporting-MTA: dns; mx.example.org\n\n"
        f"Final-Recipient: rfc822; {RED}\nAction: {action}\nStatus: {status}\n\n--b--\n"
    )


DELAYS = [
    standard("delayed", "4.4.1"),
    f"{DAEMON}\nSubject: Warning: message 1x-07 delayed 24 hours\n\nIn the end the server will give up.",
    f"{DAEMON}\nSubject: About your mail\n\nIt has not yet been\ndelivered. Attempts will\ncontinue for four days.",
    f"{DAEMON}\nSubject: Delivery incomplete\n\nWe'll keep trying. You'll be told if delivery fails permanently.",
    f"{DAEMON}\nSubject: Zustellung verzögert: Zug 4\n\nDie Zustellung wird weiter versucht.",
    f"{DAEMON}\nSubject: Tietoa viestistä\n\nPalvelin vastasi: 451 4.7.1 greylisted",
    f"{NOBODY}\nSubject: Delivery delayed: Turn 4\n\nToo many messages are queued.",
]
FAILURES = [
    standard("failed", "4.4.7"),
    "From: mailer-daemon\nSubject: A problem\n\nNo such mailbox.",
    "From: Mail Delivery Subsystem <MAILER-DAEMON>\n\nNo such mailbox.",
    "From: MAILER-DAEMON (Mail Delivery System)\n\nNo such mailbox.",
    'From: "Mail Delivery System" <>\n\nNo such mailbox.',
    "From: postmaster\n\nNo such mailbox.",
    f"{NOBODY}\nSubject: Viestiä ei toimitettu\n\nPalvelin vastasi: 550 5.1.1 unknown",
    f"{NOBODY}\nSubject: Oops\n\nThe host said: 550 mailbox unavailable",
    f"{NOBODY}\nSubject: Undeliverable: Delay at Fulda, turn 4\n\nNobody has that address.",
    f"{DAEMON}\n\nYour mail has been delayed for five days, and we have given up: 451 4.4.1 no answer",
    f"{DAEMON}\n\nNo such user.\n\nSubject: Turn 4\n\nBlue says: the attack will continue.",
]


@pytest.mark.parametrize("text", DELAYS + FAILURES, ids=range(len(DELAYS + FAILURES)))
def test_pbem_mail_read_tells_a_delay_from_a_failure(text, tmp_path, capsys):
    (tmp_path / "bounce.eml").write_text(text)
    call_command("mail", "read", str(tmp_path / "bounce.eml"), "--game", "fifth-corps", "--json")
    found = json.loads(capsys.readouterr().out)
    assert (found["kind"], found.get("delivery")) == ("bounce", "delayed" if text in DELAYS else None)


@pytest.mark.parametrize(
    "text",
    [
        standard("delivered", "2.0.0"),
        f"{NOBODY}\nSubject: Away\n\nI am back on 5.1.2027. Ring 555 0100, or ask in room 550.",
    ],
    ids=["receipt", "absence"],
)
def test_other_automatic_mail_is_no_bounce(text):
    assert classify(text.encode()) == "auto-reply"


def test_only_a_failure_marks_the_address_and_holds_the_clock(moving):
    red = Player.objects.with_address(RED)
    for text in [standard("delivered", "2.0.0"), *DELAYS, *FAILURES]:
        assert post(f"To: {reply_address(moving)}\n{text}".encode()) == []
        assert (held_until(red) is not None) == (text in FAILURES), text
        assert Address.objects.exclude(bouncing_since=None).update(bouncing_since=None) == (text in FAILURES)


def test_a_players_own_subject_does_not_make_their_address_bounce(moving):
    message = reply(moving, "move R1 to 0303")
    message.replace_header("Subject", "Undelivered last time, so here it is again")
    post(message)
    assert not Address.objects.exclude(bouncing_since=None).exists()
