"""Tries the referee's mailbox with a round trip, and says in plain words what is wrong."""

import smtplib
import socket
import ssl
from collections.abc import Iterator
from typing import Literal, NamedTuple

import dkim
from imap_tools.errors import MailboxLoginError

from pbem.mail.providers import provider_of
from pbem.mail.round_trip import round_trip
from pbem.mail.wire import domain_keys, imap, smtp
from pbem.mailbox.config import Config
from pbem.mailbox.servers import Server


class Finding(NamedTuple):
    is_well: bool
    words: str

    def __str__(self) -> str:
        return f"{'ok     ' if self.is_well else 'PROBLEM'}  {self.words}"


def examine(config: Config, seconds: int) -> Iterator[Finding]:
    """Test the mail settings, and yield each finding. `seconds` is how long a test mail may take."""
    if not config.smtp:
        yield Finding(False, "No mailbox is set up, so mail is only saved in the home folder. Run: pbem setup")
        return
    findings = [_sign_in(server, config) for server in (config.smtp, config.imap) if server]
    findings += [_dkim_key(config)] if config.dkim_key else []
    yield from findings
    if not all(finding.is_well for finding in findings):
        return
    if not config.imap:
        yield Finding(True, "PBEM_IMAP_URL is not set, so replies must come by the SMTP port or a webhook: not tried.")
        return
    try:
        yield _round_trip(config, seconds)
    except smtp.NotSent as error:
        yield Finding(False, f"The test mail from and to {config.address} was not sent: {error}.")
    except imap.FAILURES as error:
        yield Finding(False, _explained(error, config.imap, config))


def _sign_in(server: Server, config: Config) -> Finding:
    provider = provider_of(server.host)
    if not provider.takes_passwords:
        return Finding(False, provider.advice)
    if server.user and server.security == "none" and not server.is_local:
        return Finding(False, f"The password would go to {server} unencrypted. Use {server.protocol}s:// in the URL.")
    try:
        with smtp.connected(server) if server.protocol == "smtp" else imap.opened(server):
            return Finding(True, f"{server} lets us in, to {'send' if server.protocol == 'smtp' else 'collect'} mail.")
    except imap.FAILURES as error:
        return Finding(False, _explained(error, server, config))


def _explained(error: Exception, server: Server, config: Config) -> str:
    name = server.protocol.upper()
    match error:
        case smtplib.SMTPAuthenticationError() | MailboxLoginError():
            by_host = provider_of(server.host)
            advice = (provider_of(config.domain) if by_host.names == server.host else by_host).advice
            return f"{server} refused the password of {server.user} ({_reply(error)}). {advice}"
        case smtplib.SMTPResponseException():
            return f"{server} turned us away ({_reply(error)})."
        case socket.gaierror():
            return f"There is no server called {server.host}. Check its spelling, and that this computer is online."
        case ssl.SSLCertVerificationError():
            return f"The certificate of {server.host} cannot be trusted. Check its name, and this computer's clock."
        case ssl.SSLError() | smtplib.SMTPNotSupportedError():
            return f"{server} wants another kind of encryption. Ports 465 and 993 take s://, and 587 and 143 +tls://."
        case ConnectionRefusedError():
            return f"Nothing answers at {server}. Check the {name} server's name and port."
        case TimeoutError() | smtplib.SMTPServerDisconnected():
            return f"{server} does not answer. The port may be wrong, or a firewall may block it."
        case UnicodeError():
            return f"{name} cannot carry this user name or password. Use only plain English letters and signs."
    return f"{server} does not work as an {name} server should ({_reply(error)})."


def _reply(error: Exception) -> str:
    if isinstance(error, smtplib.SMTPResponseException):
        return f"the server answered {smtp.reply_of(error)}"
    return imap.described(error)


def _dkim_key(config: Config) -> Finding:
    try:
        key = config.dkim_key.read_bytes() if config.dkim_key else b""
        domain_keys.sign(b"From: a@b\r\n\r\n", config.domain, config.dkim_selector, key)
    except (OSError, ValueError, dkim.DKIMException):
        return Finding(False, f"{config.dkim_key} cannot be read as an RSA private key in PEM form (PBEM_DKIM_KEY).")
    return Finding(True, f"Mail is signed. Publish the key at {config.dkim_selector}._domainkey.{config.domain}.")


def _round_trip(config: Config, seconds: int) -> Finding:
    trip = round_trip(config, seconds, with_token=not config.tokens_in_thread)
    if trip.with_token:
        return Finding(True, f"A test mail to a reply address went out and came back, in {trip.with_token}.")
    if not trip.plain:
        return Finding(False, f"A test mail did not come back in {seconds} s. Is this the mailbox of {config.address}?")
    if config.tokens_in_thread:
        return Finding(True, f"A test mail went out and came back, in {trip.plain}.")
    why = f" ({trip.refusal})" if trip.refusal else ""
    return Finding(False, f"This provider drops mail to addresses with a + in them{why}. Set PBEM_TOKENS=thread.")


def choose_tokens(config: Config, seconds: int = 60) -> Literal["address", "thread"]:
    """Find the value of `PBEM_TOKENS` by a test mail. In doubt it is `thread`, which works at every provider."""
    try:
        return "address" if round_trip(config, seconds, with_token=True).with_token else "thread"
    except (smtp.NotSent, *imap.FAILURES):
        return "thread"
