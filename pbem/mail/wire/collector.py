"""Collects mail from an ordinary mailbox, and leaves no secret lying in it."""

import contextlib
import imaplib
from collections.abc import Callable, Iterator
from datetime import datetime

from imap_tools.errors import ImapToolsError

from pbem.mail.wire.imap import CommandFailed, Mailbox

OUR_HEADER = "X-PBEM-Status"

Store = Callable[[bytes, datetime], bool]
"""Keeps (mail, when it reached the mailbox) durably, or raises. False means that the mail is not for the referee."""

_NOT_OURS = "PbemNotOurs"


class Collector:
    """Makes one pass over a mailbox. A command that is refused is noted in `failures`, and the rest goes on."""

    def __init__(self, mailbox: Mailbox, left_alone: dict[str, list[str]] | None = None) -> None:
        self.mailbox, self._left_before = mailbox, left_alone or {}
        self.left_alone: dict[str, list[str]] = {}
        """The UIDs of other people's mail, by folder. Given to the next pass, it saves fetching that mail again."""
        self.failures: list[Exception] = []
        self.has_read_all = False

    def collect(self, store: Store, *, in_order: bool = True) -> int:
        """Store each new mail, and only then remove it. Gives their number. Other people's mail stays as it is.

        With `in_order`, a mail that cannot be fetched ends the pass, since the next may be a correction to it.
        """
        stored, unread = 0, set(self.mailbox.incoming())
        for folder in self.mailbox.incoming():
            with self._noting_refusal():
                new, left = self._open(folder)
                if self.mailbox.keeps_keywords:
                    unmarked = set(self.mailbox.search(f"UNKEYWORD {_NOT_OURS}"))
                    new = [uid for uid in new if uid in unmarked]
                has_gaps = False
                for uid in new:
                    is_ours = self._offer(uid, store, left)
                    if is_ours is None and in_order:
                        return stored
                    stored, has_gaps = stored + bool(is_ours), has_gaps or is_ours is None
                if not has_gaps:
                    unread.discard(folder)
        self.has_read_all = not unread
        return stored

    def _offer(self, uid: str, store: Store, left: list[str]) -> bool | None:
        """Give whether the mail was ours, or None if it could not be fetched."""
        is_ours = None
        with self._noting_refusal():
            if is_ours := store(*self.mailbox.fetch(uid)):
                self.mailbox.destroy([uid])
            else:
                left.append(uid)
                if self.mailbox.keeps_keywords:  # the mark outlasts our database, but we can do without it
                    with contextlib.suppress(CommandFailed):
                        self.mailbox.flag([uid], _NOT_OURS)
        return is_ours

    def clear_sent(self) -> None:
        """Remove the provider's copies of what we sent, since reports hold both sides' secrets."""
        # A connection that drops during a removal leaves its mail in the bin.
        for folder in (*self.mailbox.folders("\\sent"), *self.mailbox.bins()):
            with self._noting_refusal():
                new, left = self._open(folder)
                self.mailbox.destroy(self._sort_sent(new, left))

    def _sort_sent(self, uids: list[str], left: list[str]) -> list[str]:
        """Give the mails that have our header. They are asked for singly if one of them spoils the whole answer."""
        try:
            headers = self.mailbox.headers(uids)
        except CommandFailed as failure:
            if len(uids) == 1:
                self.failures.append(failure)
                return []
            return [ours for uid in uids for ours in self._sort_sent([uid], left)]
        left += [uid for uid, head in headers.items() if OUR_HEADER not in head]
        return [uid for uid, head in headers.items() if OUR_HEADER in head]

    def _open(self, folder: str) -> tuple[list[str], list[str]]:
        """Open a folder, and give its new mail and the list of what is left alone in it."""
        uids = self.mailbox.select(folder)
        name = f"{self.mailbox.uid_validity} {folder}"  # a server that numbers its mail afresh changes the validity
        known = set(self._left_before.get(name, ()))
        self.left_alone[name] = [uid for uid in uids if uid in known]
        return [uid for uid in uids if uid not in known], self.left_alone[name]

    @contextlib.contextmanager
    def _noting_refusal(self) -> Iterator[None]:
        try:
            yield
        except (imaplib.IMAP4.error, ImapToolsError) as failure:
            if type(failure) is imaplib.IMAP4.abort:  # the connection is lost
                raise
            self.failures.append(failure)
