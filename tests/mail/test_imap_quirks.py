"""Servers that refuse commands, search loosely, or lack keywords or UIDPLUS."""

import uuid

import pytest
from django.utils import timezone

from pbem.mail import inbox, services
from pbem.mail.wire import imap
from pbem.mailbox.config import config
from pbem.mailbox.models import Collection
from pbem.mailbox.status import is_read_to
from tests.mail.correspondence import sent, text_of
from tests.mail.servers import Dovecot, Quirks

pytestmark = pytest.mark.system

ORDERS, MORE, PRIVATE = (f"Subject: {name}\r\n\r\nwords\r\n".encode() for name in ("1", "2", "private"))
REPORT = b"X-PBEM-Status: your-move\r\n\r\nsecrets\r\n"
NO = "TAG NO [UNAVAILABLE] Server error"
NO_KEYWORDS = {rb" \\\*\)\]": b")]"}


@pytest.fixture(scope="module")
def dovecot():
    with Dovecot() as server:
        yield server


@pytest.fixture
def user():
    return uuid.uuid4().hex


@pytest.fixture
def server(dovecot, user, db, monkeypatch):
    with Quirks(dovecot) as quirks:
        monkeypatch.setenv("PBEM_IMAP_URL", quirks.url(user))
        yield quirks


@pytest.fixture
def offered(monkeypatch):
    mails = []
    monkeypatch.setattr(inbox, "receive", lambda raw, received: mails.append(raw) or raw != PRIVATE)
    return mails


def collect():
    return services.collect(config().imap)


def fail_to_collect():
    with pytest.raises(imap.FAILURES):
        collect()


def flags(dovecot, user, folder="INBOX"):
    with dovecot.session(user) as client:
        client.select(folder)
        return b" ".join(client.fetch("1:*", "(FLAGS)")[1])


def flag_all(dovecot, user, flag, folder="INBOX"):
    with dovecot.session(user) as client:
        client.select(folder)
        client.store("1:*", "+FLAGS", flag)


@pytest.mark.parametrize(
    ("command", "answer"),
    [
        ("FETCH", NO),
        ("FETCH", "TAG BAD Not understood"),
        ("FETCH", "TAG OK Nothing to show"),
        ("FETCH", "* 1 FETCH (UID 1 RFC822.SIZE 21 BODY[]<0> NIL)\r\nTAG OK Done"),
        ("FETCH", "* 1 FETCH (UID 1 RFC822.SIZE 21 BODY[]<0> {0}\r\n)\r\nTAG OK Done"),
        ("FETCH", "* BYE Try later"),
        ("SEARCH", NO),
        ("LIST", NO),
        ("SELECT.*Unwanted", NO),
    ],
)
def test_nobody_is_timed_out_while_mail_cannot_be_read(dovecot, user, server, offered, match, command, answer):
    dovecot.put(user, ORDERS, "Unwanted")
    deadline, server.answers[command] = timezone.now(), answer
    fail_to_collect()
    fail_to_collect()
    assert (offered, is_read_to(match.seat("a"), deadline)) == ([], False)
    server.answers.clear()
    collect()
    assert (offered, is_read_to(match.seat("a"), deadline)) == ([ORDERS], True)
    assert not Collection.objects.get().error


def test_a_correction_waits_one_pass_for_the_mail_before_it_and_then_the_host_is_told_once(
    dovecot, user, server, offered, monkeypatch
):
    sent()
    monkeypatch.setenv("PBEM_HOST_ADDRESS", "host@example.org")
    dovecot.put(user, ORDERS)
    dovecot.put(user, MORE)
    server.answers["FETCH 1 "] = "* 1 FETCH (UID 1 BODY[]<0> {4}\r\nhalf)\r\n" + NO
    fail_to_collect()
    assert (offered, sent()) == ([], [])
    fail_to_collect()
    fail_to_collect()
    assert (offered, dovecot.mails(user)) == ([MORE], [ORDERS])
    assert ["[UNAVAILABLE]" in text_of(news) for news in sent()] == [True]


@pytest.mark.parametrize("command", ["STORE", "EXPUNGE"])
def test_mail_that_cannot_be_removed_has_still_been_read(dovecot, user, server, offered, match, command):
    dovecot.put(user, ORDERS)
    dovecot.put(user, MORE)
    deadline, server.answers[command] = timezone.now(), NO
    fail_to_collect()
    assert (offered, is_read_to(match.seat("a"), deadline)) == ([ORDERS, MORE], True)
    server.answers.clear()
    collect()
    assert dovecot.mails(user) == []


@pytest.mark.parametrize("answer", ["* SEARCH 1 2 3\r\nTAG OK Done", "* SEARCH\r\nTAG OK Done", NO])
def test_sent_is_cleared_of_our_mail_alone_however_the_server_searches(dovecot, user, server, answer):
    forwarded = b"Subject: X-PBEM-Status: your-move\r\n\r\n" + REPORT
    for raw in (PRIVATE, REPORT, forwarded):
        dovecot.put(user, raw, "Sent")
    server.answers["SEARCH.*HEADER"] = answer
    collect()
    assert dovecot.mails(user, "Sent") == [PRIVATE, forwarded]
    assert b"Seen" not in flags(dovecot, user, "Sent")
    server.commands.clear()
    collect()
    assert not [command for command in server.commands if "FETCH" in command]


def test_a_sent_mail_that_cannot_be_fetched_leaves_no_other_secret_lying(dovecot, user, server):
    dovecot.put(user, PRIVATE, "Sent")
    dovecot.put(user, REPORT, "Sent")
    server.answers["FETCH 1"] = NO
    fail_to_collect()
    assert dovecot.mails(user, "Sent") == [PRIVATE]


@pytest.mark.parametrize("has_uidplus", [True, False])
def test_other_mail_that_is_marked_as_deleted_is_not_erased(dovecot, user, server, offered, has_uidplus):
    if not has_uidplus:
        server.edits, server.answers = {rb" UIDPLUS": b""}, {"UID EXPUNGE": "TAG BAD Unknown command"}
    for folder, ours in (("INBOX", ORDERS), ("Sent", REPORT)):
        dovecot.put(user, PRIVATE, folder)
        flag_all(dovecot, user, "\\Deleted", folder)
        dovecot.put(user, ours, folder)
    collect()
    assert ("EXPUNGE" in server.commands) != has_uidplus
    for folder in ("INBOX", "Sent"):
        assert (dovecot.mails(user, folder), b"Deleted" in flags(dovecot, user, folder)) == ([PRIVATE], True)


def test_without_keywords_opened_mail_is_collected_and_other_mail_is_fetched_once(dovecot, user, server, offered):
    server.edits, server.answers = NO_KEYWORDS, {"PbemNotOurs": "TAG BAD No keywords here"}
    dovecot.put(user, ORDERS)
    flag_all(dovecot, user, "\\Seen")
    dovecot.put(user, PRIVATE)
    assert (collect(), collect(), offered) == (1, 0, [ORDERS, PRIVATE])
    assert b"Seen" not in flags(dovecot, user)


def test_what_was_left_alone_is_forgotten_when_its_numbers_mean_other_mail(dovecot, user, server, offered, monkeypatch):
    server.edits = {**NO_KEYWORDS, rb"UIDVALIDITY \d+": b"UIDVALIDITY 1"}
    dovecot.put(user, PRIVATE)
    collect()
    server.edits[rb"UIDVALIDITY \d+"] = b"UIDVALIDITY 2"
    collect()
    dovecot.put(f"new{user}", ORDERS)
    monkeypatch.setenv("PBEM_IMAP_URL", server.url(f"new{user}"))
    collect()
    assert offered == [PRIVATE, PRIVATE, ORDERS]
