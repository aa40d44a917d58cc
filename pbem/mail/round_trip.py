"""Sends test mails from the referee to itself, and sees which of them come back."""

import secrets
import time
from dataclasses import dataclass
from email import policy
from email.message import EmailMessage
from email.utils import formatdate

from pbem.mail.reader import mime
from pbem.mail.wire import imap, smtp
from pbem.mail.wire.collector import OUR_HEADER, Collector
from pbem.mailbox.config import Config

_PROBE = "X-PBEM-Probe"
_SECONDS_APART = 15
"""How much later than the plain mail the one with a token may come."""


@dataclass
class Trip:
    plain: str = ""
    """The folder in which the mail to the referee's own address turned up, if it did."""
    with_token: str = ""
    """The same for the mail to a reply address."""
    refusal: str = ""
    """Why the mail to a reply address will not come."""


def round_trip(config: Config, seconds: int, *, with_token: bool) -> Trip:
    """Send the mails, wait for them and remove every copy. Raises `smtp.NotSent`, or one of `imap.FAILURES`."""
    trip, plain, token = Trip(), secrets.token_hex(13), secrets.token_hex(13)
    if not config.smtp or not config.imap:
        return trip
    with imap.opened(config.imap) as mailbox:
        seen = {folder: set(mailbox.select(folder)) for folder in mailbox.incoming()}
        smtp.send(config.smtp, config.address, config.address, _test_mail(config, config.address, plain))
        if with_token:
            tagged = config.address.replace("@", f"+{token}@")
            try:
                smtp.send(config.smtp, config.address, tagged, _test_mail(config, tagged, token))
            except smtp.NotSent as refusal:
                trip.refusal = str(refusal)
        stop = time.monotonic() + seconds
        while True:
            for folder, name, is_bounce in _take_arrivals(mailbox, seen, (plain, token)):
                if name == plain and not is_bounce:
                    trip.plain, stop = folder, min(stop, time.monotonic() + _SECONDS_APART)
                elif name == token and is_bounce:
                    trip.refusal = "it bounced"
                elif name == token:
                    trip.with_token = folder
            if (trip.plain and (trip.with_token or trip.refusal or not with_token)) or time.monotonic() > stop:
                break
            time.sleep(1)
        collector = Collector(mailbox)
        collector.clear_sent()
        if collector.failures:
            raise collector.failures[0]
    return trip


def _test_mail(config: Config, recipient: str, name: str) -> bytes:
    mail = EmailMessage(policy.SMTP)
    mail["From"], mail["To"], mail["Subject"] = config.address, recipient, "A test from pbem"
    mail["Date"], mail["Message-ID"] = formatdate(), f"<{name}@{config.domain}>"
    mail["Auto-Submitted"], mail[OUR_HEADER], mail[_PROBE] = "auto-generated", "waiting", name
    mail.set_content("This mail can be deleted.")
    return mail.as_bytes()


def _take_arrivals(
    mailbox: imap.Mailbox, seen: dict[str, set[str]], names: tuple[str, ...]
) -> list[tuple[str, str, bool]]:
    """Remove the test mails and their bounces that have come, and give (folder, name, is a bounce) for each."""
    arrivals = []
    for folder, known in seen.items():
        for uid in [uid for uid in mailbox.select(folder) if uid not in known]:
            try:
                raw, _ = mailbox.fetch(uid)
            except imap.CommandFailed:
                if uid in mailbox.search("ALL"):
                    raise
                continue  # a player's mail, which the running referee has just collected
            known.add(uid)
            if name := next((name for name in names if name.encode() in raw), None):
                arrivals.append((folder, name, mime.header(mime.parse_headers(raw), _PROBE) != name))
                mailbox.destroy([uid])
    return arrivals
