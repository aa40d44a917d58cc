"""Talks IMAP. A refused command raises, and only the mail that the caller names is removed."""

import contextlib
import imaplib
import re
import ssl
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from email.message import Message
from email.utils import parsedate_to_datetime

from imap_tools.errors import ImapToolsError, UnexpectedCommandStatusError
from imap_tools.mailbox import BaseMailBox, MailBox, MailBoxStartTls, MailBoxUnencrypted
from imap_tools.utils import encode_folder

from pbem.mail.reader import mime
from pbem.mailbox.servers import SECONDS_OF_PATIENCE, Server, quotable

FAILURES = (OSError, imaplib.IMAP4.error, ImapToolsError, UnicodeError)

_AT_ONCE = 200
_NAMES = {
    "\\junk": r"spam|spamverdacht|bulk(?: mail)?|junk(?: e-?mail|-e-mail)?|courrier indésirable|correo no deseado",
    "\\sent": r"sent(?: items| mail| messages|-mail)?|gesendet(?:e elemente|e objekte)?|(?:éléments )?envoyés"
    r"|(?:elementos )?enviados|posta inviata|verzonden(?: items)?",
}


class CommandFailed(imaplib.IMAP4.error):
    """The server refused one command. The session can go on."""


class Mailbox:
    """Holds one signed-in session. Each step is safe to repeat, so a dropped connection needs only a new session."""

    def __init__(self, box: BaseMailBox) -> None:
        self.box = box
        # Servers list their extensions only to those who have signed in.
        self._capabilities = b" ".join(filter(None, box.client.capability()[1])).upper().split()
        flags = {each.name: {flag.lower() for flag in each.flags} for each in box.folder.list()}
        self._folders = {name: found for name, found in flags.items() if not found & {"\\noselect", "\\nonexistent"}}
        if not self._folders:  # imap-tools reads a refusal as an empty list
            raise CommandFailed("the server did not list its folders")
        self.uid_validity, self.keeps_keywords = "", False

    def folders(self, use: str) -> list[str]:
        """Find folders by their declared use, such as `\\sent`, or by their usual names."""
        return [
            name
            for name, flags in self._folders.items()
            if use in flags or (use in _NAMES and re.fullmatch(rf"(?:.*[./])?(?:{_NAMES[use]})", name.lower()))
        ]

    def incoming(self) -> list[str]:
        return ["INBOX", *self.folders("\\junk")]

    def bins(self) -> list[str]:
        """List the bin if mail must go through it: beside an All Mail folder, as at Gmail, deleting only archives."""
        return self.folders("\\trash") if self.folders("\\all") and self._can(b"MOVE", b"UIDPLUS") else []

    def has_folder(self, name: str) -> bool:
        return name in self._folders

    def select(self, folder: str) -> list[str]:
        """Open a folder for the commands that follow, and list the UIDs of its mail."""
        self._open(folder)
        return self.search("ALL")

    def _open(self, folder: str) -> None:
        self.box.folder.set(folder)
        self.uid_validity = self._code("UIDVALIDITY")
        self.keeps_keywords = "\\*" in self._code("PERMANENTFLAGS")

    def search(self, criteria: str) -> list[str]:
        """List the UIDs that match, oldest first. Search only by flags: servers match headers loosely or not at all."""
        lines = [line for line in self._command("SEARCH", criteria) if isinstance(line, bytes)]
        return sorted({uid.decode() for line in lines for uid in line.split() if uid.isdigit()}, key=int)

    def headers(self, uids: Sequence[str]) -> dict[str, Message]:
        """Fetch the headers of these mails. A mail that has gone meanwhile is left out."""
        found = (each for batch in _batches(uids) for each in self._fetch(batch, "BODY.PEEK[HEADER]").items())
        return {uid: mime.parse_headers(raw) for uid, (raw, _) in found if raw and uid in uids}

    def whole(self, uid: str) -> bytes:
        return self._fetch_one(uid, "BODY.PEEK[]")[0]

    def fetch(self, uid: str) -> tuple[bytes, datetime]:
        """Fetch a mail and its time of arrival. One byte beyond the limit is enough to refuse it."""
        raw, attributes = self._fetch_one(uid, f"INTERNALDATE BODY.PEEK[]<0.{mime.MOST_BYTES + 1}>")
        return raw, _arrival(attributes)

    def _fetch_one(self, uid: str, items: str) -> tuple[bytes, bytes]:
        raw, attributes = self._fetch(uid, f"RFC822.SIZE {items}").get(uid, (b"", b""))
        if not raw and not re.search(rb"RFC822\.SIZE 0\b", attributes):
            raise CommandFailed(f"the server did not hand over mail {uid} of {self.box.folder.get()}")
        return raw, attributes

    def _fetch(self, uids: str, items: str) -> dict[str, tuple[bytes, bytes]]:
        """Give each mail's content and its other attributes, which may come before or after the content."""
        found: dict[str, tuple[bytes, bytes]] = {}
        pieces = iter(self._command("FETCH", uids, f"(UID {items})"))
        for piece in pieces:
            attributes, raw = piece if isinstance(piece, tuple) else (piece or b"", b"")
            if isinstance(piece, tuple) and isinstance(rest := next(pieces, None), bytes):
                attributes += rest
            # A server may also report, unasked, that a mail's flags have changed.
            if b"BODY[" in attributes.upper() and (uid := re.search(rb"\bUID (\d+)", attributes, re.IGNORECASE)):
                found[uid[1].decode()] = raw, attributes
        return found

    def append(self, folder: str, raw: bytes) -> None:
        """Put a mail into a folder, which is made if there is none."""
        if not self.has_folder(folder):
            self.box.folder.create(folder)
            self._folders[folder] = set()
        self.box.append(raw, folder, flag_set=["\\Seen"])

    def flag(self, uids: Sequence[str], flag: str, *, on: bool = True) -> None:
        for batch in _batches(uids):
            self._command("STORE", batch, "+FLAGS.SILENT" if on else "-FLAGS.SILENT", f"({flag})")

    def destroy(self, uids: Sequence[str]) -> None:
        """Remove these mails from the open folder for good, and no others."""
        bins, here = self.bins(), self.box.folder.get() or "INBOX"
        if not bins or here in bins:
            self._expunge(uids)
            return
        for batch in _batches(uids):
            self._command("MOVE", batch, encode_folder(bins[0]).decode())
            binned = [each.split()[-1].decode() for each in self.box.client.response("COPYUID")[1] if each]
            try:
                self._open(bins[0])
                self._expunge(binned)
            finally:
                self._open(here)

    def _expunge(self, uids: Sequence[str]) -> None:
        """Erase only these mails.

        EXPUNGE erases all that is marked, so others' marks are lifted meanwhile (RFC 4315).
        """
        if not uids:
            return
        self.flag(uids, "\\Deleted")
        if self._can(b"UIDPLUS"):
            for batch in _batches(uids):
                self._command("EXPUNGE", batch)
            return
        others = sorted(set(self.search("DELETED")) - set(uids))
        try:
            self.flag(others, "\\Deleted", on=False)
            self.box.expunge()
        finally:
            self.flag(others, "\\Deleted")

    def _can(self, *extensions: bytes) -> bool:
        return all(each in self._capabilities for each in extensions)

    def _code(self, name: str) -> str:
        return (self.box.client.response(name)[1][-1] or b"").decode("ascii", "replace")

    def _command(self, name: str, *arguments: str) -> list[bytes | tuple[bytes, bytes] | None]:
        status, lines = self.box.client.uid(name, *arguments)
        if status != "OK":
            self.box.client.response(name)  # what came before the refusal would be taken for the next answer
            raise CommandFailed(f"the server answered {name} with {status} {quotable(lines[-1])}")
        return list(lines)


def _batches(uids: Sequence[str]) -> list[str]:
    """Join UIDs into sets that are short enough for any server's command line."""
    return [",".join(uids[start : start + _AT_ONCE]) for start in range(0, len(uids), _AT_ONCE)]


def _arrival(attributes: bytes) -> datetime:
    now, found = datetime.now(UTC), re.search(rb'INTERNALDATE " ?(\d+)-(\w+)-([^"]+)"', attributes)
    with contextlib.suppress(ValueError, TypeError):
        if found:
            return min(now, parsedate_to_datetime(b" ".join(found.groups()).decode()))
    return now


def described(error: Exception) -> str:
    """Put one of `FAILURES` into words for the host, with the server's own if it gave any."""
    match error:
        case CommandFailed():
            return str(error)
        case UnexpectedCommandStatusError():
            status, lines = error.command_result
            return f"the server answered {status} {quotable(lines[-1] or b'')}"
        case imaplib.IMAP4.error():
            return quotable(str(error))
    return type(error).__name__


@contextlib.contextmanager
def opened(server: Server) -> Iterator[Mailbox]:
    """Sign in. This, and each command of the session, may raise one of `FAILURES`."""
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
