"""Whole matches against a running `pbem serve`, played by people who have only a mail program."""

import gzip
import itertools
import json
import smtplib
import time

import pytest

from games.kit.staff import without_purposes
from tests.hosting.sites import Site
from tests.mail import clients
from tests.mail.correspondence import BLUE, RED, addressed, attachments, opened, status_of, text_of
from tests.mail.servers import Dovecot, Postbox, Provider
from tests.servers import PBEM, Process, free_port, wait_for

pytestmark = pytest.mark.slow


class Players:
    """Both answer each report with its draft, each time in another mail program's style."""

    def __init__(self):
        self.seen, self.orders, self.records, self.receipts = set(), [], {}, []
        columns = (clients.TYPING, clients.QUOTING, clients.BODIES, clients.ENCODINGS)
        self._styles = itertools.starmap(clients.Style, zip(*map(itertools.cycle, columns), strict=False))

    def replies(self, raws):
        for report in map(opened, raws):
            if report["Message-ID"] in self.seen:
                continue
            self.seen.add(report["Message-ID"])
            assert status_of(report) != "refused", text_of(report)
            self.receipts.append(report["X-PBEM-Receipt"])
            if status_of(report) == "finished":
                self.records[report["To"]] = attachments(report)["record.json.gz"]
            elif status_of(report) == "invited":
                yield addressed(clients.reply(["join some words"], text_of(report), clients.Style()), report)
            elif status_of(report) == "your-move":
                lines = without_purposes(attachments(report)["orders.txt"].decode().lower().splitlines())
                self.orders.append("\n".join(lines))
                yield addressed(clients.reply(lines, text_of(report), next(self._styles)), report)

    def check_record(self, site):
        """Every order is in the record once, and so is every receipt."""
        assert self.records[RED] == self.records[BLUE]
        entries = json.loads(gzip.decompress(self.records[RED]))["entries"]
        orders = [each["open"][each["body"]["side"]]["text"] for each in entries if each["body"]["type"] == "order"]
        assert sorted(orders) == sorted(self.orders)
        (site.home / "record.gz").write_bytes(self.records[RED])
        receipts = [word for receipt in self.receipts for word in ("--receipt", receipt)]
        assert "Replayed" in site.run("verify", site.home / "record.gz", "--replay", *receipts)


def serving(site, smtp_port):
    port = free_port()
    return Process([PBEM, "serve", "--port", port, "--smtp-port", smtp_port], port=port, env=site.env)


def send(port, message, copies=1):
    with smtplib.SMTP("127.0.0.1", port, "localhost") as client:
        for _ in range(copies):
            client.send_message(message)


def test_a_match_over_smtp_with_every_reply_delivered_twice(tmp_path):
    players, port = Players(), free_port()

    def play():
        for reply in players.replies(raw for _, raw in list(postbox.mails)):
            send(port, reply, copies=2)
        return len(players.records) == 2

    with Postbox() as postbox, serving(site := Site(tmp_path, PBEM_SMTP_URL=postbox.url()), port):
        site.run("match", "new", "ambush", "village", "--players", RED, BLUE)
        wait_for(play, "the match to end")
    assert all(len(recipients) == 1 for recipients, _ in postbox.mails)
    assert len(postbox.mails) == len(players.seen)
    players.check_record(site)


@pytest.mark.system
@pytest.mark.parametrize("tokens", ["address", "thread"])
def test_a_match_through_one_mailbox_whose_servers_stop_in_the_middle(tmp_path, tokens):
    players, outages = Players(), [4]

    def outage(reply):
        """The reply waits out one stop in the mailbox, and then the reports that it causes cannot be sent."""
        dovecot.stop()
        wait_for(lambda: "Error" in site.run("mail", "status"), "the collector to fail")
        provider.stop()
        dovecot.start()
        dovecot.put("referee", reply.as_bytes(), "Unwanted")
        wait_for(lambda: "takes no mail" in site.run("mail", "status"), "a report to be held up")
        provider.start()

    def play():
        for reply in players.replies(dovecot.mails("red") + dovecot.mails("blue")):
            if outages and len(players.orders) == outages[0]:
                outages.pop()
                outage(reply)
            else:
                send(provider.port, reply)
        time.sleep(0.3)
        return len(players.records) == 2

    with Dovecot() as dovecot, Provider(dovecot) as provider:
        provider.drops_tags = tokens == "thread"
        settings = {"PBEM_IMAP_URL": dovecot.url("referee"), "PBEM_IMAP_SECONDS": "1", "PBEM_TOKENS": tokens}
        with serving(site := Site(tmp_path, PBEM_SMTP_URL=provider.url(), **settings), free_port()):
            site.run("match", "new", "ambush", "village", "--players", RED, BLUE)
            wait_for(play, "the match to end", seconds=240)
            folders = ("INBOX", "Unwanted", "Sent")
            wait_for(lambda: not any(dovecot.mails("referee", each) for each in folders), "the mailbox to be empty")
        assert "outgoing" not in site.run("mail", "status")
    assert not outages
    players.check_record(site)
