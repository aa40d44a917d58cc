"""Hands a finished mail to the outgoing server, and acts on a refusal according to whom it is about."""

import email
from contextlib import suppress
from datetime import datetime, timedelta
from email import policy
from pathlib import Path
from smtplib import SMTPAuthenticationError

import msgspec
from django.conf import settings
from django.utils import timezone

from pbem.domains import ascii_address
from pbem.environment import write_private
from pbem.mail import bounces
from pbem.mail.host import tell_host_daily
from pbem.mail.wire import domain_keys, smtp
from pbem.mailbox.config import Config
from pbem.mailbox.servers import Server
from pbem.mailbox.status import GIVEN_UP, given_up
from pbem.matches import outbox
from pbem.matches.keys import derived_secret
from pbem.matches.models import Notice
from pbem.matches.outbox import TryLater, Undeliverable
from pbem.reports.report import Remark

_LONGEST_WAIT, _WORTH_TELLING = timedelta(minutes=15), timedelta(hours=1)
_SLOW, _PAUSE = timedelta(seconds=10), timedelta(minutes=3)
_AS_WRITTEN = policy.SMTP.clone(refold_source="none", cte_type="7bit")


def _pause_file(server: Server) -> Path:
    """Name the file that tells every worker process to leave this server alone. A new password has another."""
    name = derived_secret("resting", f"{server!r} {server.password}", 16)
    return Path(settings.PBEM_HOME, "cache", f"resting-{name}")


def _pause(server: Server, why: str) -> None:
    """Leave a server that hangs, or refuses our password, alone for a while rather than try it for every mail."""
    with suppress(OSError):
        write_private(_pause_file(server), msgspec.json.encode((timezone.now() + _PAUSE, why)))


def check_not_paused(server: Server | None) -> None:
    if server and (path := _pause_file(server)).exists():
        until, why = msgspec.json.decode(path.read_bytes(), type=tuple[datetime, str])
        if until > timezone.now():
            raise TryLater(why, until - timezone.now())


def send_to_server(notice: Notice, server: Server, mail_config: Config, recipient: str, raw: bytes) -> None:
    """Send the mail, or its text alone if the whole is refused. Raises `TryLater` or `Undeliverable`."""
    began = timezone.now()
    if notice.error.startswith(bounces.AS_TEXT):
        raw = _text_alone(raw, mail_config) or raw
    try:
        try:
            smtp.send(server, mail_config.address, ascii_address(recipient), raw)
        except smtp.ContentRefused as refusal:
            if not (text := _text_alone(raw, mail_config)):
                raise
            smtp.send(server, mail_config.address, ascii_address(recipient), text)
            tell_host_daily(
                "A mail went without its pictures and files",
                f"Only the text of a mail to {recipient} was sent, because {refusal}",
            )
    except smtp.Rejected as error:
        bounces.mark(recipient, error.status)
        raise Undeliverable(f"the address was rejected with status {error.status}") from error
    except smtp.ContentRefused as error:
        _report_refused(notice, recipient, error)
        raise Undeliverable(f"{GIVEN_UP}{error}") from error
    except smtp.NotSent as error:
        is_down = isinstance(error, smtp.Downtime)
        if is_down and (timezone.now() - began > _SLOW or isinstance(error.__cause__, SMTPAuthenticationError)):
            _pause(server, str(error))
        if error.status.startswith("5") or notice.created < began - _WORTH_TELLING:
            tell_host_daily(
                "The outgoing server is holding up mail",
                f"A mail to {recipient} has not been sent, because {error}",
                "It is kept and tried again, and no clock starts until its report has gone. "
                "To see what is waiting, run: pbem mail status. To try the mailbox, run: pbem doctor",
            )
        raise TryLater(str(error), _LONGEST_WAIT if is_down and notice.attempts > 7 else None) from error


def _text_alone(raw: bytes, mail_config: Config) -> bytes | None:
    """Write the mail again without its HTML, pictures and files. Gives None if it has none."""
    mail = email.message_from_bytes(raw, policy=_AS_WRITTEN)
    body = mail.get_body(("plain",))
    if not mail.is_multipart() or body is None:
        return None
    note = "The mail server would not take this mail with its pictures and files, so they are left out."
    text = f"{body.get_content().rstrip()}\n\n{note}\n"
    name = next(value for header, value in mail.raw_items() if header == "Message-ID")
    del mail["Message-ID"], mail["DKIM-Signature"]
    mail.set_raw("Message-ID", name.replace("@", ".text@", 1))
    mail.clear_content()
    mail.set_content(text, cte="quoted-printable")
    if mail_config.dkim_key:
        return domain_keys.sign(
            mail.as_bytes(), mail_config.domain, mail_config.dkim_selector, mail_config.dkim_key.read_bytes()
        )
    return mail.as_bytes()


def _report_refused(notice: Notice, recipient: str, error: smtp.ContentRefused) -> None:
    tell_host_daily(
        "The outgoing server refuses a mail",
        f"A mail to {recipient} has not been sent. Even as plain text, {error}",
        "It is kept, and its player's clock waits for it. Once the provider will take it, run: pbem mail retry",
    )
    if notice.seat and notice.player and notice.status == Notice.Status.YOUR_MOVE:
        words = (
            f"It is your move in match {notice.seat.match_id}, but the referee's mail server refused your report. "
            'Your clock waits for it. Reply "resend" to try again, or ask the host.'
        )
        outbox.post(notice.player, Remark([words], subject="Your report could not be sent"))


def retry_refused() -> int:
    """Queue again the mails that were given up, and give their number."""
    return given_up().update(state=Notice.State.DUE, due=timezone.now(), attempts=0)
