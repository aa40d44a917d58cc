"""Keep the latest encrypted copy of the site in a folder of the referee's mailbox, and fetch it from there."""

from email import message_from_bytes, policy
from email.message import EmailMessage
from email.utils import formatdate, make_msgid
from typing import NamedTuple

from django.conf import settings
from imap_tools.errors import MailboxAppendError, MailboxFolderCreateError

from games.kit.errors import Refused
from pbem.hosting.encrypted_copy import Copy, Progress, decrypt, encrypt
from pbem.hosting.models import Site
from pbem.hosting.recovery_kit import Kit
from pbem.mail.wire import imap
from pbem.mailbox.servers import Server

FOLDER = "pbem-backups"
_HEADER = "X-PBEM-Backup"
_WORDS = {
    Copy: ("Backup of the referee", "This is an encrypted copy of the whole site."),
    Progress: ("Moves since the backup", "This encrypted note says which matches have gone on since the backup."),
}


class Declined(OSError):
    """The mailbox works, and will not take the mail: it is too large, or the mailbox is full."""


class Fetched(NamedTuple):
    copy: Copy
    progress: Progress
    others: int
    """The number of other copies in the folder, which are of other sites or from before a restore."""


def store(server: Server, content: Copy | Progress) -> int:
    """Add a mail, read it back, and only then remove the mails of this site that it replaces. Gives its size."""
    name, encrypted = Site.change().name, encrypt(content)
    label = _label(type(content), name)
    raw = _as_mail(encrypted, type(content), label)
    with imap.opened(server) as mailbox:
        try:
            mailbox.append(FOLDER, raw)
        except (MailboxAppendError, MailboxFolderCreateError) as error:
            raise Declined(imap.described(error)) from error
        labels = _labels(mailbox)
        newest = next((uid for uid in reversed(labels) if labels[uid] == label), None)
        if newest is None or _attachment(mailbox.whole(newest)) != encrypted:
            raise OSError("the mailbox did not keep the copy whole")
        replaced = (label, _label(Progress, name))
        mailbox.destroy([uid for uid in labels if labels[uid] in replaced and int(uid) < int(newest)])
    return len(raw)


def fetch(server: Server, kit: Kit) -> Fetched:
    """Find the newest copy that the kit opens. The mailbox is not changed."""
    with imap.opened(server) as mailbox:
        labels = _labels(mailbox) if mailbox.has_folder(FOLDER) else {}
        copies = [uid for uid in reversed(labels) if labels[uid].startswith(_label(Copy, ""))]
        for uid in copies:
            if copy := decrypt(_attachment(mailbox.whole(uid)), Copy, kit):
                label, progress = _label(Progress, labels[uid].split()[-1]), Progress({})
                for note in (each for each in labels if labels[each] == label):
                    progress = decrypt(_attachment(mailbox.whole(note)), Progress, kit) or progress
                return Fetched(copy, progress, len(copies) - 1)
    if copies:
        raise Refused(f"This kit opens no copy in the folder {FOLDER}. Use the newest kit of that site")
    raise Refused(f"The mailbox of {server.user} holds no backup in its folder {FOLDER}")


def _label(kind: type[Copy | Progress], site: str) -> str:
    return f"{kind.__name__.lower()} {site}"


def _labels(mailbox: imap.Mailbox) -> dict[str, str]:
    """Select the folder, and read our header of each mail, the oldest first."""
    headers = mailbox.headers(mailbox.select(FOLDER))
    return {uid: str(headers[uid].get(_HEADER, "")).strip() for uid in sorted(headers, key=int)}


def _as_mail(encrypted: bytes, kind: type[Copy | Progress], label: str) -> bytes:
    mail, (subject, words) = EmailMessage(policy.SMTP), _WORDS[kind]
    mail["From"] = mail["To"] = settings.PBEM_ADDRESS
    mail["Subject"], mail["Date"], mail["Message-ID"] = subject, formatdate(), make_msgid(domain="pbem.invalid")
    mail["Auto-Submitted"], mail[_HEADER] = "auto-generated", label
    mail.set_content(f"{words} Please leave it here.\n\nIf the site's computer is lost, run: pbem restore --kit KIT\n")
    mail.add_attachment(encrypted, "application", "octet-stream", filename=f"pbem-{label.replace(' ', '-')}.sealed")
    return mail.as_bytes()


def _attachment(raw: bytes) -> bytes:
    found = (part.get_payload(decode=True) for part in message_from_bytes(raw).walk() if part.get_filename())
    return next((content for content in found if isinstance(content, bytes)), b"")
