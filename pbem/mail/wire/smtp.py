"""Hands one mail to the outgoing server, and says whom a refusal is about."""

import contextlib
import re
import smtplib
import ssl
from collections.abc import Iterator
from typing import Literal

from pbem.mail.reader.kinds import blames_our_quota
from pbem.mailbox.servers import SECONDS_OF_PATIENCE, Server, quotable

Command = Literal["MAIL", "RCPT", "DATA"]

_SIZE = re.compile(r"too (?:large|big|long)|\b(?:message|mail|file) size|size (?:limit|exceed)")
_SENDER = re.compile(
    r"sender|\b(?:helo|ehlo)\b|client host|mail from|\bfrom:? (?:address|header|field)|send ?as\b|\brelay|authenticat"
    r"|not (?:allowed|permitted|authori[sz]ed) to send|your (?:account|ip|domain|address)|reverse (?:dns|host)"
    r"|\b(?:spf|dkim|dmarc|rdns|ptr)\b|(?:block|black) ?list|listed (?:at|in|on|by) \S+\.|blocked using|not verified"
)
_THROTTLE = re.compile(
    r"\blater\b|temporar|throttl|too (?:many|much|fast|quickly)|\brate\b|unusual (?:sending )?activity"
    r"|limits? (?:\w+ ){0,2}(?:exceeded|reached)|(?:exceeded|reached) (?:\S+ ){0,4}limit|(?:count|send|mail) quota"
)
_NO_SUCH_RECIPIENT = re.compile(
    r"no such (?:user|mailbox|recipient)|(?:user|recipient|mailbox) (?:is )?(?:unknown|not found|full)"
    r"|(?:unknown|invalid) (?:user|recipient|mailbox)|unroute?able address"
    r"|recipient address rejected: (?:need fully|domain not found)"
)
_POLICY = re.compile(r"spam|virus|content|policy|prohibit|denied|blocked|message (?:was )?(?:rejected|refused)")
_SENDER_STATUSES = ("5.1.7", "5.1.8", "5.1.90", "5.7.8", "5.7.25", "5.7.26", "5.7.27")
_RECIPIENT_STATUSES = ("5.1.1", "5.1.2", "5.1.3", "5.1.4", "5.1.6", "5.1.10")


class NotSent(Exception):
    """The server did not take the mail. The message is for the host, and quotes the server's reply."""

    def __init__(self, words: str, status: str = "") -> None:
        super().__init__(words)
        self.status = status
        """Such as 5.1.1 or 550, or empty if there was no reply."""


class Downtime(NotSent):
    """Our own server, account or quota has failed. Nothing can be sent for now, and no player is to blame."""


class Deferred(NotSent):
    """This mail could not be sent now, but others may be."""


class Rejected(NotSent):
    """The recipient's address is no good."""


class ContentRefused(NotSent):
    """This mail will never be taken as it is, for its size or for what is in it."""


@contextlib.contextmanager
def connected(server: Server) -> Iterator[smtplib.SMTP]:
    # Any name given here saves smtplib a slow look-up; `_greet` replaces it.
    if server.security == "tls":
        context = ssl.create_default_context()
        client: smtplib.SMTP = smtplib.SMTP_SSL(
            server.host, server.port, "unnamed", timeout=SECONDS_OF_PATIENCE, context=context
        )
    else:
        client = smtplib.SMTP(server.host, server.port, "unnamed", timeout=SECONDS_OF_PATIENCE)
    with contextlib.closing(client):
        _greet(client)
        if server.security == "starttls":
            client.starttls(context=ssl.create_default_context())
            _greet(client)
        if server.user:
            client.login(server.user, server.password)
        yield client
        with contextlib.suppress(OSError):  # the mail has been accepted already
            client.quit()


def _greet(client: smtplib.SMTP) -> None:
    """Greet by our end's IP address, as RFC 5321 (4.1.4) asks of a computer that has no name in DNS."""
    address = client.sock.getsockname()[0].partition("%")[0] if client.sock else ""
    client.local_hostname = f"[IPv6:{address}]" if ":" in address else f"[{address}]"
    code, reply = client.ehlo()
    if code in (500, 502):  # the server knows only the older greeting
        code, reply = client.helo()
    if code != 250:
        raise smtplib.SMTPHeloError(code, reply)


def send(server: Server, sender: str, recipient: str, raw: bytes) -> None:
    """Send a mail. Raises a kind of `NotSent` unless the server takes the mail."""
    try:
        with connected(server) as client:
            client.sendmail(sender, [recipient], raw)
    except smtplib.SMTPSenderRefused as error:
        raise refusal("MAIL", error.smtp_code, error.smtp_error) from error
    except smtplib.SMTPRecipientsRefused as error:
        raise refusal("RCPT", *error.recipients[recipient]) from error
    except smtplib.SMTPDataError as error:
        raise refusal("DATA", error.smtp_code, error.smtp_error) from error
    except smtplib.SMTPResponseException as error:
        what = "refused our password" if isinstance(error, smtplib.SMTPAuthenticationError) else "turned us away"
        raise Downtime(f"{server} {what}: {reply_of(error)}", str(error.smtp_code)) from error
    except (OSError, UnicodeError) as error:
        raise Downtime(f"{server} takes no mail from us ({type(error).__name__})") from error


def reply_of(error: smtplib.SMTPResponseException) -> str:
    return f"{error.smtp_code} {quotable(error.smtp_error)}"


def refusal(command: Command, code: int, reply: bytes | str) -> NotSent:
    """Read a reply that refuses this command."""
    text = reply.decode("ascii", "replace") if isinstance(reply, bytes) else reply
    found = re.search(r"(?<![\d.])[45]\.\d{1,3}\.\d{1,3}(?!\.?\d)", text)
    status = found[0] if found else str(code)
    # Addresses and links are dropped, lest a player called spam@relay.example decide the matter.
    words = " ".join(word for word in text.lower().split() if "@" not in word and "://" not in word)
    kind = _kind(command, code, status, words)
    meaning = {
        Downtime: "our account is over its quota, or not allowed to send",
        Deferred: "the mail was not taken for now",
        Rejected: "the address was rejected",
        ContentRefused: "the mail was refused for its size or content",
    }
    return kind(f"{meaning[kind]}: {code} {quotable(text)}", status)


def _kind(command: Command, code: int, status: str, words: str) -> type[NotSent]:
    """Choose the exception for a reply. Servers put off checking the sender until RCPT, so the command says little.

    A player is blamed only on good evidence, since that mail is not tried again.
    """
    if code >= 500 and (status in ("5.3.4", "5.2.3") or _SIZE.search(words)):
        return ContentRefused
    if command == "MAIL" or code in (421, 530, 535) or status in _SENDER_STATUSES or blames_our_quota(words):
        return ContentRefused if (command, code) == ("MAIL", 552) and not _THROTTLE.search(words) else Downtime
    if code < 500:
        return Downtime if "limit" in words else Deferred
    if _SENDER.search(words) and not re.search(r"recipient address rejected: user unknown", words):
        is_about_content = command == "DATA" and re.search(r"content|virus|attachment", words)
        return ContentRefused if is_about_content else Downtime
    if status in _RECIPIENT_STATUSES or _NO_SUCH_RECIPIENT.search(words):
        return Rejected
    if _THROTTLE.search(words):
        return Deferred if status.startswith("5.2.") else Downtime
    if status in ("5.2.1", "5.2.2") or (status == "5.4.1" and "recipient" in words):
        return Rejected
    is_policy = status.startswith(("5.6.", "5.7.")) or _POLICY.search(words)
    if command == "DATA":
        return ContentRefused if is_policy or code == 552 else Deferred
    is_about_mailbox = code in (501, 550, 551, 553, 556) and (status != "5.1.0" or "recipient" in words)
    return Rejected if is_about_mailbox and not is_policy else Downtime
