"""Turns a notice from the outbox into one mail to one person, and sends it."""

import hashlib
import re
from collections.abc import Callable
from email import policy
from email.headerregistry import Address
from email.message import EmailMessage
from email.utils import format_datetime
from smtplib import SMTPAuthenticationError, SMTPConnectError, SMTPHeloError, SMTPRecipientsRefused, SMTPSenderRefused
from socket import gaierror
from ssl import SSLCertVerificationError

import msgspec
from django.conf import settings
from django.urls import reverse
from django.utils import timezone

from games.kit.errors import Refused
from pbem.accounts.admission import is_stranger
from pbem.domains import ascii_address
from pbem.environment import write_private
from pbem.mail import delivery, sent_text, tokens
from pbem.mail.wire import domain_keys
from pbem.mailbox.config import Config, config
from pbem.mailbox.delays import why_no_mail
from pbem.mailbox.sending_cap import CAP_REACHED, wait_for_cap
from pbem.matches import outbox
from pbem.matches.compose import OutgoingMail, Reported, compose
from pbem.matches.keys import derived_secret
from pbem.matches.models import Notice
from pbem.matches.outbox import TryLater, remark_of
from pbem.text import visible

_MESSAGE_ID = re.compile(r"<[\w.!#$%&'*+/=?^`{|}~-]{1,200}@[\w.-]{1,200}>", re.ASCII)
_BEFORE_DATA = (
    ConnectionRefusedError,
    gaierror,
    SSLCertVerificationError,
    SMTPConnectError,
    SMTPHeloError,
    SMTPAuthenticationError,
    SMTPSenderRefused,
    SMTPRecipientsRefused,
)
"""After one of these, the server has seen nothing of the mail."""


class _Composed(msgspec.Struct):
    """Holds a finished mail, as it is stored between attempts."""

    sender: str
    recipient: str
    raw: bytes
    reported: Reported


class _Policy(policy.EmailPolicy):
    def fold_binary(self, name: str, value: str) -> bytes:
        """Write a header. Folding at 78 columns would turn a receipt or a Message-ID into encoded words."""
        whole = name.startswith(("X-PBEM", "List-")) or name in ("Message-ID", "In-Reply-To", "References")
        return f"{name}: {value}\r\n".encode() if whole else super().fold_binary(name, value)


_POLICY = _Policy(linesep="\r\n", cte_type="7bit")


def send(notice: Notice) -> Callable[[], None] | None:
    try:
        mail_config = config()
    except Refused as error:
        raise TryLater(str(error)) from error
    if _is_unwanted(notice):
        if notice.status == Notice.Status.INVITED:
            raise outbox.Unwanted
        return None
    if wait := wait_for_cap(mail_config.mails_per_hour, notice.priority):
        raise TryLater(f"{CAP_REACHED} of {mail_config.mails_per_hour} mails an hour", wait)
    delivery.check_not_paused(mail_config.smtp)
    recipient = notice.address or (notice.player.email if notice.player else "")
    earlier = _composed_earlier(notice, recipient, mail_config)
    mail = earlier or _compose_and_store(notice, recipient, mail_config)
    if mail_config.smtp is None:
        name = re.sub(r"[^\w.@-]", "_", recipient)[:100]
        write_private(settings.PBEM_HOME / "mailbox" / f"{notice.pk:06}-{name}.eml", mail.raw)
        return mail.reported.mark
    try:
        delivery.send_to_server(notice, mail_config.smtp, mail_config, recipient, mail.raw)
    except TryLater as error:
        # A mail that nobody can have seen is better written afresh, since the match may move on meanwhile.
        if not earlier and isinstance(error.__cause__ and error.__cause__.__cause__, _BEFORE_DATA):
            outbox.drop_message(notice)
        raise
    return mail.reported.mark


def _composed_earlier(notice: Notice, recipient: str, mail_config: Config) -> _Composed | None:
    """Return the mail that an earlier attempt stored, unless either end has changed its address since."""
    stored = outbox.stored_message(notice)
    mail = msgspec.msgpack.decode(stored, type=_Composed) if stored else None
    if mail and (mail.sender, mail.recipient) != (mail_config.address, recipient):
        outbox.drop_message(notice)
        return None
    return mail


def _compose_and_store(notice: Notice, recipient: str, mail_config: Config) -> _Composed:
    outgoing = compose(notice)
    if notice.seat:
        sent_text.remember(notice.seat, outgoing)
    raw = as_mail(notice, outgoing, ascii_address(recipient), mail_config).as_bytes()
    if mail_config.dkim_key:
        raw = domain_keys.sign(raw, mail_config.domain, mail_config.dkim_selector, mail_config.dkim_key.read_bytes())
    packed = msgspec.msgpack.encode(_Composed(mail_config.address, recipient, raw, outgoing.reported))
    return msgspec.msgpack.decode(outbox.store_message(notice, packed), type=_Composed)


def _is_unwanted(notice: Notice) -> bool:
    """Say whether the player has unsubscribed, and this is no answer to their own mail."""
    player = notice.player
    if player is None or (
        notice.seat is None and not (is_stranger(player) and notice.priority == Notice.Priority.BULK)
    ):
        return False
    return not remark_of(notice).in_reply_to and bool(why_no_mail(player))


def as_mail(notice: Notice, outgoing: OutgoingMail, recipient: str, mail_config: Config) -> EmailMessage:
    mail = EmailMessage(_POLICY)
    mail["From"], mail["To"] = Address("The referee", addr_spec=mail_config.address), recipient
    mail["Subject"], mail["Date"] = visible(outgoing.subject), format_datetime(timezone.now())
    mail["Auto-Submitted"] = "auto-replied" if outgoing.in_reply_to else "auto-generated"
    mail["X-Auto-Response-Suppress"] = "All"
    mail["X-PBEM-Status"] = outgoing.status or notice.status or Notice.Status.WAITING
    if outgoing.receipt:
        mail["X-PBEM-Receipt"] = outgoing.receipt
    # A token goes only to a player's own address, and never to one that is merely claimed.
    token = tokens.issue(notice.player, notice.seat, outgoing.question) if notice.player and not notice.address else ""
    _thread(mail, notice, outgoing, token if mail_config.tokens_in_thread else "", mail_config.domain)
    if token:
        _reply_headers(mail, notice, token, mail_config)
    _body(mail, outgoing, notice.key)
    # Neither encoding of a part can give "=_", so the parts need not be searched for their boundary.
    for number, part in enumerate(part for part in mail.walk() if part.is_multipart()):
        part.set_boundary(f"=_part_{number}_")
    return mail


def _thread(mail: EmailMessage, notice: Notice, outgoing: OutgoingMail, token: str, domain: str) -> None:
    """Set the thread's headers. A token goes in `References` too, since some providers rewrite `Message-ID`."""
    name = f"pbem.{notice.key}.{_content_code(outgoing, mail['To'])}"
    mail["Message-ID"] = f"<{name}{f'.token.{token}' if token else ''}@{domain}>"
    seat = notice.seat
    references = [f"<match.{seat.match_id}.{seat.side}.{seat.tenure}@{domain}>"] if seat else []
    references += [outgoing.in_reply_to] if _MESSAGE_ID.fullmatch(outgoing.in_reply_to) else []
    references += [f"<token.{token}@{domain}>"] if token else []
    if references:
        mail["In-Reply-To"], mail["References"] = references[-1], " ".join(references)


def _content_code(outgoing: OutgoingMail, recipient: str) -> str:
    """Name the content for the Message-ID.

    A notice is written anew after a bounce or a restore, and mail programs hide a second mail with the same ID.
    """
    content = msgspec.msgpack.encode(
        [str(recipient), outgoing.subject, outgoing.text, outgoing.html, outgoing.attachments]
    )
    return derived_secret("content", hashlib.sha256(content).hexdigest(), 8)


def _reply_headers(mail: EmailMessage, notice: Notice, token: str, mail_config: Config) -> None:
    if mail_config.tokens_in_thread:
        reply_to, subject = mail_config.address, f"unsubscribe%20token.{token}"
    else:
        reply_to, subject = mail_config.address.replace("@", f"+{token}@"), "unsubscribe"
    mail["Reply-To"] = Address("The referee", addr_spec=reply_to)
    ways = [f"<mailto:{reply_to}?subject={subject}>"]
    if settings.PBEM_PUBLIC_URL.startswith("https://"):
        code = derived_secret("unsubscribe", str(notice.player_id), 26)
        ways.append(f"<{settings.PBEM_PUBLIC_URL}{reverse('unsubscribe', args=[notice.player_id, code])}>")
        mail["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
    mail["List-Unsubscribe"] = ", ".join(ways)


def _body(mail: EmailMessage, outgoing: OutgoingMail, key: str) -> None:
    mail.set_content(outgoing.text, cte="quoted-printable")
    html = outgoing.html or ""
    shown = [each for each in outgoing.attachments if f"cid:{each.name}" in html]
    if html:
        # Content-IDs differ from mail to mail, or a thread would show its first map in every report.
        mail.add_alternative(re.sub(r'(src="cid:[^"]+)', rf"\1@{key}", html), subtype="html", cte="quoted-printable")
    page = mail.get_body(("html",))
    for each in outgoing.attachments:
        kind, _, subtype = each.content_type.partition("/")
        if page is not None and each in shown:
            cid = f"<{each.name}@{key}>"
            page.add_related(each.content, kind, subtype, cid=cid, filename=each.name, disposition="inline")
        else:
            params = {"charset": "utf-8"} if kind == "text" else {}
            mail.add_attachment(each.content, kind, subtype, filename=visible(each.name), params=params)
