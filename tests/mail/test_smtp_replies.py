"""Replies in the shape that Postfix, Exim, Exchange and the large providers give, and whom each is about."""

import pytest

from pbem.mail.wire import smtp
from pbem.mailbox.servers import Server
from tests.mail.servers import Postbox

MAIL, RCPT, DATA = "mail_refusal", "rcpt_refusal", "refusal"
REPLIES = {
    smtp.Downtime: [
        (RCPT, "550-Requested action not taken: mailbox unavailable\r\n550 Try again later"),
        (DATA, "550 Requested action not taken: mailbox unavailable. Try again later"),
        (RCPT, "450-Requested mail action not taken: mailbox unavailable\r\n450 Mail send limit exceeded."),
        (RCPT, "550 5.7.1 Your mail limit has been reached."),
        (RCPT, "550 Too many recipients in the last hour"),
        (RCPT, "550 5.4.5 Daily user sending limit exceeded"),
        (DATA, "550 5.4.5 Daily user sending limit exceeded"),
        (DATA, "550 5.4.6 Unusual sending activity detected. Please try after sometime."),
        (RCPT, "553 5.1.8 <club@example.org>: Sender address rejected: Domain not found"),
        (RCPT, "550 5.1.8 Access denied"),
        (RCPT, "550 5.1.0 <club@example.org>: Sender address rejected: User unknown in virtual mailbox table"),
        (RCPT, "550 5.1.0 Not accepted"),
        (DATA, "550 5.1.0 Sender rejected"),
        (RCPT, "501 5.1.7 Invalid address"),
        (RCPT, "504 5.5.2 <referee@localhost>: Sender address rejected: need fully-qualified address"),
        (RCPT, "504 5.5.2 <pi>: Helo command rejected: need fully-qualified hostname"),
        (RCPT, "550-Verification failed for <club@example.org>\r\n550-Unrouteable address\r\n550 Sender verify failed"),
        (RCPT, "554 5.7.1 Relay access denied"),
        (RCPT, "554 5.7.1 <player@example.org>: Recipient address rejected: Access denied"),
        (RCPT, "554 Service unavailable; Client host [192.0.2.1] blocked using list.example.org"),
        (RCPT, "550 Administrative prohibition"),
        (RCPT, "503 Bad sequence of commands"),
        (MAIL, "530 5.7.0 Must issue a STARTTLS command first"),
        (MAIL, "550 Request failed; Mailbox unavailable"),
        (DATA, "550 5.7.26 This mail is unauthenticated"),
        (DATA, "550 5.7.0 From address is not one of your addresses"),
        (DATA, "554 5.2.252 SendAsDenied; club@example.org not allowed to send as other@example.org"),
    ],
    smtp.Deferred: [
        (RCPT, "450 4.2.0 Greylisted, try again later"),
        (RCPT, "452 4.2.2 Mailbox full"),
        (RCPT, "550 5.2.1 This user is receiving mail at a rate that prevents delivery"),
        (DATA, "550 5.1.0 Not accepted"),
        (DATA, "451 4.3.0 Queue file write error"),
        (DATA, "554 6.6.0 Error sending message for delivery."),
    ],
    smtp.Rejected: [
        (RCPT, "550 5.1.1 No such user"),
        (RCPT, "550 5.1.1 <sender.later@relay.example.org>: Recipient address rejected: undeliverable address"),
        (RCPT, "550 5.1.1 <a@example.org>: Recipient address rejected: User unknown in relay recipient table"),
        (RCPT, "550 Requested action not taken: mailbox unavailable"),
        (RCPT, "550 Unrouteable address"),
        (RCPT, "550 5.7.1 No such user!"),
        (RCPT, "550 5.4.1 Recipient address rejected: Access denied."),
        (RCPT, "504 5.5.2 <player@pi>: Recipient address rejected: need fully-qualified address"),
        (RCPT, "556 5.1.10 Domain does not accept mail"),
        (RCPT, "552 5.2.2 Over quota"),
        (DATA, "550 5.2.1 The account is disabled"),
    ],
    smtp.ContentRefused: [
        (DATA, "552-5.7.0 This message was blocked because its content presents a potential\r\n552 5.7.0 issue."),
        (DATA, "552 5.7.0 Blocked"),
        (DATA, "552 5.3.4 Too large"),
        (MAIL, "552 5.3.4 Message size exceeds fixed limit"),
        (MAIL, "552 Requested mail action aborted: exceeded storage allocation"),
        (RCPT, "552 5.2.3 Message length exceeds administrative limit"),
        (DATA, "554 5.7.1 Message rejected under suspicion of SPAM"),
        (DATA, "554 5.6.0 Invalid message content"),
    ],
}


@pytest.fixture(scope="module")
def running():
    with Postbox() as server:
        yield server


@pytest.fixture
def postbox(running):
    running.refusal = running.ehlo_refusal = running.mail_refusal = running.rcpt_refusal = None
    return running


def send(url):
    smtp.send(Server.of("smtp", url), "referee@example.org", "player@example.org", b"Subject: turn 4\r\n\r\npass\r\n")


@pytest.mark.parametrize(("meaning", "stage", "reply"), [(kind, *each) for kind in REPLIES for each in REPLIES[kind]])
def test_whom_a_refusal_is_about(postbox, meaning, stage, reply):
    setattr(postbox, stage, reply)
    with pytest.raises(meaning) as caught:
        send(postbox.url())
    assert reply.splitlines()[-1][4:] in str(caught.value)


def test_a_quoted_reply_holds_no_token_and_no_control_character(postbox):
    postbox.refusal = f"554 5.7.1 Spam \x1b[2J from referee+{'a' * 26}@example.org"
    with pytest.raises(smtp.ContentRefused, match=r"Spam \[2J from referee\+\.\.\.@example.org$"):
        send(postbox.url())


def test_we_greet_by_our_address_and_a_refusal_of_that_is_quoted(postbox):
    postbox.ehlo_refusal = lambda name: f"550 5.7.1 {name} is not welcome"
    with pytest.raises(smtp.Downtime, match=r"550 5.7.1 \[127.0.0.1\] is not welcome"):
        send(postbox.url())


def test_a_server_that_wants_a_full_name_or_an_address_takes_mail(postbox):
    postbox.ehlo_refusal, postbox.mails = lambda name: "." not in name and "504 5.5.2 Need a full name", []
    send(postbox.url())
    assert len(postbox.mails) == 1


def test_a_server_without_ehlo_takes_mail(postbox):
    postbox.ehlo_refusal, postbox.mails = "502 Not implemented", []
    send(postbox.url())
    assert len(postbox.mails) == 1


@pytest.mark.filterwarnings("ignore:Session.login_data")
def test_a_wrong_password_or_a_stopped_server_is_our_downtime():
    with Postbox() as postbox, pytest.raises(smtp.Downtime, match="password"):
        send(postbox.url("club:wrong@"))
    with pytest.raises(smtp.Downtime):
        send(postbox.url())
