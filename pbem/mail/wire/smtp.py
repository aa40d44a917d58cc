"""Hands one mail to the outgoing server, and says whose fault a failure is."""

import contextlib
import re
import smtplib
import ssl
from collections.abc import Iterator

from pbem.mail.reader.kinds import blames_our_quota
from pbem.mail.wire.servers import SECONDS_OF_PATIENCE, Server


class Downtime(Exception):
    """Our own server, account or quota has failed. Nothing can be sent for now, and no player is to blame."""


class Deferred(Exception):
    """This mail could not be sent now, but others may be."""


class Rejected(Exception):
    """The recipient's address is no good. The argument is the status code."""


@contextlib.contextmanager
def connected(server: Server) -> Iterator[smtplib.SMTP]:
    # Naming ourselves saves a slow look-up, and keeps the name of a home computer out of the headers.
    if server.security == "tls":
        context = ssl.create_default_context()
        client: smtplib.SMTP = smtplib.SMTP_SSL(
            server.host, server.port, "localhost", timeout=SECONDS_OF_PATIENCE, context=context
        )
    else:
        client = smtplib.SMTP(server.host, server.port, "localhost", timeout=SECONDS_OF_PATIENCE)
    with contextlib.closing(client):
        if server.security == "starttls":
            client.starttls(context=ssl.create_default_context())
        if server.user:
            client.login(server.user, server.password)
        yield client
        with contextlib.suppress(OSError):  # the mail has been accepted already
            client.quit()


def send(server: Server, sender: str, recipient: str, raw: bytes) -> None:
    try:
        with connected(server) as client:
            client.sendmail(sender, [recipient], raw)
    except smtplib.SMTPRecipientsRefused as error:
        raise _failure(*error.recipients[recipient], about_recipient=True) from error
    except smtplib.SMTPDataError as error:
        raise _failure(error.smtp_code, error.smtp_error, about_recipient=False) from error
    except smtplib.SMTPAuthenticationError as error:
        raise Downtime(f"{server} refused our password") from error
    except (OSError, UnicodeError) as error:
        raise Downtime(f"{server} takes no mail from us ({type(error).__name__})") from error


def _failure(code: int, reply: bytes | str, *, about_recipient: bool) -> Exception:
    words = reply.decode("ascii", "replace") if isinstance(reply, bytes) else reply
    found = re.match(r"[45]\.\d+\.\d+", words)
    status = found[0] if found else str(code)
    is_policy = status.startswith("5.7.") or code in (421, 530, 535) or re.search(r"relay|authenticat", words, re.I)
    if blames_our_quota(words) or is_policy:
        return Downtime(f"the outgoing server answered {status}: our account is over its quota, or not allowed to send")
    if code >= 500 and (about_recipient or status.startswith(("5.1.", "5.2.1", "5.2.2"))):
        return Rejected(status)
    return Deferred(f"the outgoing server answered {status}")
