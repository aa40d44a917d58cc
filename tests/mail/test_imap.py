import socket
import uuid
from datetime import UTC, datetime

import pytest

from pbem.mail import inbox, services
from pbem.mail.reader.mime import MOST_BYTES
from pbem.mail.wire import imap
from pbem.mail.wire.collector import Collector
from pbem.mailbox.config import config
from pbem.mailbox.servers import Server
from pbem.mailbox.status import is_read_to
from tests.mail.servers import Dovecot

pytestmark = pytest.mark.system

ORDERS, MORE, PRIVATE = (f"Subject: {name}\r\n\r\ncaf\xe9\r\n".encode("latin-1") for name in ("1", "2", "private"))
REPORT = b"X-PBEM-Status: your-move\r\n\r\nsecrets\r\n"


@pytest.fixture(scope="module")
def dovecot():
    with Dovecot() as server:
        yield server


@pytest.fixture
def user():
    return uuid.uuid4().hex


def collect(dovecot, user):
    offered = []
    with imap.opened(Server.of("imap", dovecot.url(user))) as mailbox:
        collector = Collector(mailbox)
        collector.collect(lambda raw, when: offered.append((raw, when)) or raw != PRIVATE)
        collector.clear_sent()
    assert not collector.failures
    return offered


def test_mail_is_taken_from_inbox_and_junk_with_its_time_of_arrival(dovecot, user):
    arrival = datetime(2026, 3, 1, 9, 30, tzinfo=UTC)
    dovecot.put(user, ORDERS, when=arrival)
    dovecot.put(user, MORE, "Unwanted", when=arrival)
    assert collect(dovecot, user) == [(ORDERS, arrival), (MORE, arrival)]
    assert dovecot.mails(user) == dovecot.mails(user, "Unwanted") == []


def test_mail_that_the_host_has_looked_at_is_still_taken(dovecot, user):
    dovecot.put(user, ORDERS)
    with dovecot.session(user) as client:
        client.select()
        client.store("1", "+FLAGS", "\\Seen")
    assert len(collect(dovecot, user)) == 1


def test_other_mail_is_left_alone_and_offered_once(dovecot, user):
    dovecot.put(user, PRIVATE)
    dovecot.put(user, PRIVATE, "Sent")
    dovecot.put(user, REPORT, "Sent")
    assert (len(collect(dovecot, user)), len(collect(dovecot, user))) == (1, 0)
    assert dovecot.mails(user) == dovecot.mails(user, "Sent") == [PRIVATE]


def test_a_mail_that_could_not_be_stored_stays(dovecot, user):
    dovecot.put(user, ORDERS)
    with pytest.raises(ZeroDivisionError), imap.opened(Server.of("imap", dovecot.url(user))) as mailbox:
        Collector(mailbox).collect(lambda raw, when: 1 / 0)
    assert [raw for raw, _ in collect(dovecot, user)] == [ORDERS]


def test_a_dropped_connection_loses_nothing(dovecot, user):
    dovecot.put(user, ORDERS)
    dovecot.put(user, MORE)
    with pytest.raises(imap.FAILURES), imap.opened(Server.of("imap", dovecot.url(user))) as mailbox:
        Collector(mailbox).collect(lambda raw, when: mailbox.box.client.sock.shutdown(socket.SHUT_RDWR) or True)
    assert [raw for raw, _ in collect(dovecot, user)] == [ORDERS, MORE]


def test_a_mail_that_breaks_our_code_holds_up_no_other(dovecot, user, match, monkeypatch):
    monkeypatch.setenv("PBEM_IMAP_URL", dovecot.url(user))
    monkeypatch.setattr(inbox, "receive", lambda raw, received: raw == MORE or 1 / 0)
    dovecot.put(user, ORDERS)
    dovecot.put(user, MORE)
    deadline = datetime.now(UTC)
    assert not is_read_to(match.seat("a"), deadline)
    assert (services.collect(config().imap), dovecot.mails(user)) == (1, [ORDERS])
    assert is_read_to(match.seat("a"), deadline)


def test_no_more_of_a_huge_mail_is_fetched_than_it_takes_to_refuse_it(dovecot, user):
    dovecot.put(user, ORDERS + (b"x" * 998 + b"\r\n") * 11_000)
    assert [len(raw) for raw, _ in collect(dovecot, user)] == [MOST_BYTES + 1]


def test_where_deleting_only_archives_mail_goes_through_the_bin(user):
    with Dovecot([("Sent", "Sent"), ("Bin", "Trash"), ("Everything", "All")]) as dovecot:
        dovecot.put(user, REPORT, "Bin")
        for raw, folder in ((PRIVATE, "Bin"), (ORDERS, "INBOX"), (MORE, "INBOX"), (REPORT, "Sent")):
            dovecot.put(user, raw, folder)
        assert len(collect(dovecot, user)) == 2
        assert [dovecot.mails(user, folder) for folder in ("INBOX", "Sent", "Bin")] == [[], [], [PRIVATE]]


def test_a_folder_is_made_for_what_is_put_into_it_and_only_the_named_mail_is_removed(dovecot, user):
    with imap.opened(Server.of("imap", dovecot.url(user))) as mailbox:
        for raw in (ORDERS, MORE):
            mailbox.append("Kept für später", raw)
        first, second = mailbox.select("Kept für später")
        assert [head["Subject"] for head in mailbox.headers([first, second]).values()] == ["1", "2"]
        mailbox.destroy([first])
        assert [mailbox.whole(uid) for uid in mailbox.select("Kept für später")] == [MORE]
