"""Players who have only a mail program, and the referee's door without a network between them."""

import email
import email.policy
import shutil
from email.utils import make_msgid, parseaddr

from django.conf import settings

from pbem.mail import inbox
from pbem.mail.bounces import HOLD
from pbem.mailbox.models import Correspondent
from pbem.matches import jobs
from tests.mail.words import mail

RED, BLUE = "red@example.org", "blue@example.org"


def opened(raw):
    return email.message_from_bytes(raw, policy=email.policy.default)


def text_of(message):
    return message.get_body(("plain",)).get_content()


def status_of(message):
    return str(message["X-PBEM-Status"])


def reply_address(message):
    return parseaddr(message["Reply-To"])[1]


def attachments(message):
    return {part.get_filename(): part.get_payload(decode=True) for part in message.walk() if part.get_filename()}


def addressed(message, report, sender=None, to=None):
    """The message as a reply to the report, or with no report as a new mail."""
    del message["From"], message["Subject"]
    message["From"], message["To"] = sender or report["To"], to or reply_address(report)
    message["Message-ID"] = make_msgid(domain="example.org")
    if report:
        message["Subject"], message["In-Reply-To"] = f"Re: {report['Subject']}", report["Message-ID"]
        message["References"] = f"{report.get('References', '')} {report['Message-ID']}"
    return message


def reply(report, text, **addresses):
    quoted = "".join(f"> {line}\n" for line in text_of(report).splitlines())
    return addressed(mail(f"{text}\n\n{quoted}"), report, **addresses)


def new_mail(sender, text):
    return addressed(mail(text), None, sender, settings.PBEM_ADDRESS)


def sent():
    """Do all that is due, and take the mail that the referee has written since the last call."""
    jobs.settle()
    folder = settings.PBEM_HOME / "mailbox"
    messages = [opened(path.read_bytes()) for path in sorted(folder.glob("*.eml"))]
    shutil.rmtree(folder, ignore_errors=True)
    return messages


def post(message):
    """Every mail that this one causes."""
    inbox.receive(message if isinstance(message, bytes) else message.as_bytes())
    return sent()


def answer(report, text, **addresses):
    """The one mail that a reply causes."""
    (only,) = post(reply(report, text, **addresses))
    return only


def by_recipient(messages):
    return {str(message["To"]): message for message in messages}


def held_until(player):
    """Return the time until which a bounce holds the player's clocks, if one does."""
    since = Correspondent.of(player).held_since
    bouncing = player.addresses.filter(email=player.email, bouncing_since__isnull=False).exists()
    return since + HOLD if since and bouncing else None
