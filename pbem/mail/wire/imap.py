"""Collects mail from an ordinary mailbox, and leaves no secret lying in it."""

import contextlib
import imaplib
import logging
import re
import ssl
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from imap_tools.errors import ImapToolsError
from imap_tools.mailbox import BaseMailBox, MailBox, MailBoxStartTls, MailBoxUnencrypted

from pbem.mail.reader.mime import MOST_BYTES
from pbem.mail.wire.servers import SECONDS_OF_PATIENCE, Server

log = logging.getLogger(__name__)

FAILURES = (OSError, imaplib.IMAP4.error, ImapToolsError, UnicodeError)
OUR_HEADER = "X-PBEM-Status"

Store = Callable[[bytes, datetime], bool]
"""Keeps (mail, when it reached the mailbox) durably, or raises. False means that the mail is not for the referee."""

_NOT_OURS = "PbemNotOurs"
_NAMES = {
    "\\Junk": ("junk", "spam", "bulk", "bulk mail", "junk e-mail", "junk email", "spamverdacht"),
    "\\Sent": ("sent", "sent items", "sent mail", "sent messages", "gesendet"),
}


class Mailbox:
    """One signed-in session. Each step is safe to repeat, so a dropped connection needs only a new session."""

    def __init__(self, box: BaseMailBox) -> None:
        self.box = box
        self._folders = [each for each in box.folder.list() if "\\Noselect" not in each.flags]

    def folders(self, use: str) -> list[str]:
        """By their declared use, or by their usual names where the server declares none."""
        return [
            folder.name
            for folder in self._folders
            if use in folder.flags or re.split(r"[./]", folder.name)[-1].lower() in _NAMES.get(use, ())
        ]

    def incoming(self) -> list[str]:
        return ["INBOX", *self.folders("\\Junk")]

    def collect(self, store: Store) -> int:
        """Store each new mail, and only then remove it. Other people's mail is marked and left where it is."""
        stored = 0
        for folder in self.incoming():
            self.box.folder.set(folder)
            has_keywords = re.search(rf"\\\*|{_NOT_OURS}", str(self.box.client.response("PERMANENTFLAGS")[1]))
            # A host who reads the mailbox marks mail as seen, so that flag is only a last resort.
            unread, mark = (f"UNKEYWORD {_NOT_OURS}", _NOT_OURS) if has_keywords else ("UNSEEN", "\\Seen")
            for uid in self.box.uids(unread, charset=None):
                mail = self.fetch(uid)
                if mail and store(*mail):
                    self.destroy([uid])
                    stored += 1
                elif mail:
                    self.box.client.uid("STORE", uid, "+FLAGS", f"({mark})")
        return stored

    def fetch(self, uid: str) -> tuple[bytes, datetime] | None:
        """One byte beyond the limit is enough to refuse a mail. None if it has gone meanwhile."""
        _, pieces = self.box.client.uid("FETCH", uid, f"(INTERNALDATE BODY.PEEK[]<0.{MOST_BYTES + 1}>)")
        raw = next((piece[1] for piece in pieces if isinstance(piece, tuple)), None)
        said = b" ".join(piece[0] if isinstance(piece, tuple) else piece or b"" for piece in pieces)
        return None if raw is None else (raw, _arrival(said))

    def find(self, folder: str, header: str, value: str = "") -> list[str]:
        self.box.folder.set(folder)
        return self.box.uids(f'HEADER {header} "{value}"', charset=None)

    def clear_sent(self) -> None:
        """Many providers keep a copy of what we send, and reports hold both sides' secrets."""
        for folder in self.folders("\\Sent"):
            self.destroy(self.find(folder, OUR_HEADER))

    def destroy(self, uids: list[str]) -> None:
        """Where there is an All Mail folder, as at Gmail, deleting only archives: mail must go through the bin."""
        bins = self.folders("\\Trash") if self.folders("\\All") else []
        if not bins or not uids:
            self.box.delete(uids, chunks=500)
            return
        here, first = self.box.folder.get() or "INBOX", self.box.folder.status(bins[0], ["UIDNEXT"])["UIDNEXT"]
        self.box.move(uids, bins[0], chunks=500)
        self.box.folder.set(bins[0])
        self.box.delete([uid for uid in self.box.uids(f"UID {first}:*", charset=None) if int(uid) >= first], chunks=500)
        self.box.folder.set(here)


def _arrival(response: bytes) -> datetime:
    now, found = datetime.now(UTC), re.search(rb'INTERNALDATE " ?(\d+)-(\w+)-([^"]+)"', response)
    with contextlib.suppress(ValueError, TypeError):
        if found:
            return min(now, parsedate_to_datetime(b" ".join(found.groups()).decode()))
    return now


@contextlib.contextmanager
def opened(server: Server) -> Iterator[Mailbox]:
    """Raises one of `FAILURES`."""
    box: BaseMailBox
    if server.security == "none":
        box = MailBoxUnencrypted(server.host, server.port, SECONDS_OF_PATIENCE)
    else:
        kind = MailBox if server.security == "tls" else MailBoxStartTls
        box = kind(server.host, server.port, timeout=SECONDS_OF_PATIENCE, ssl_context=ssl.create_default_context())
    try:
        (box.login if (server.user + server.password).isascii() else box.login_utf8)(server.user, server.password)
        yield Mailbox(box)
        with contextlib.suppress(*FAILURES):
            box.logout()
    finally:
        with contextlib.suppress(*FAILURES):
            box.client.shutdown()
