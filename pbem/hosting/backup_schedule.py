"""Make the automatic backups, in a thread of their own so that no player waits for one."""

import logging
import threading
import time

from django.db import close_old_connections
from django.db.models import Count, Max
from django.utils import timezone

from pbem.accounts.models import Address, Player
from pbem.clubs.models import ClubMatch, Competition, Entrant, Member
from pbem.environment import all_settings, fingerprint, setting
from pbem.hosting import alerts, mailbox_copies
from pbem.hosting.backups import back_up_daily, last_backup
from pbem.hosting.encrypted_copy import MOST_BYTES, Progress, TooLarge, progress_since, take_copy
from pbem.hosting.models import Site
from pbem.hosting.site_keys import check_keys, master_names, site_key
from pbem.mail.wire import imap
from pbem.mailbox.config import config
from pbem.mailbox.servers import Server
from pbem.matches.keys import MissingKey
from pbem.matches.models import Entry

log = logging.getLogger(__name__)

_LOOK_SECONDS, _PAUSE_SECONDS, _RETRY_SECONDS = 5, 30, 600
_REST_PER_SECOND_WORKED = 30
_BYTES_A_SECOND, _BYTES_AT_ONCE = (200 << 20) / 86_400, 20 << 20
"""Gmail takes 500 MB a day by IMAP, and then locks the mailbox."""


def site_state() -> str:
    """Give a value that changes each day, and with anything that a backup should not be without."""
    counts = [
        Entry.objects.aggregate(Max("pk")),
        ClubMatch.objects.aggregate(Max("pk"), Count("ended")),
        Member.objects.aggregate(Max("pk"), Count("since")),
        *(model.objects.aggregate(Max("pk"), Count("pk")) for model in (Address, Competition, Entrant)),
    ]
    return fingerprint(repr([timezone.now().date(), counts, master_names(), Site.current().kit]))


def mailbox_state() -> str:
    """Give a value that also changes with the settings, which only the copy in the mailbox holds."""
    return fingerprint(repr([site_state(), all_settings(), site_key()]))


def copy_to_folder() -> None:
    """Make today's backup, and note any failure for the host."""
    try:
        back_up_daily()
    except OSError as error:
        Site.change(backup_error=str(error)[:500])
    else:
        Site.change(backup_error="")


def copy_to_mailbox(server: Server) -> int:
    """Replace the copy in the mailbox, and note any failure for the host. Gives the bytes that it may have sent."""
    state, size = mailbox_state(), 0
    try:
        copy = take_copy()
        size = len(copy.database)
        size = mailbox_copies.store(server, copy)
    except TooLarge:
        Site.change(mailbox_error=f"it has grown beyond {MOST_BYTES >> 20} MB")
        return MOST_BYTES
    except mailbox_copies.Declined as error:
        Site.change(mailbox_error=str(error)[:500])
    else:
        Site.change(mailed=copy.made, mailed_state=state, mailbox_error="")
    return size


class Schedule:
    """Decides when each kind of backup is due. A costly one is made less often."""

    def __init__(self) -> None:
        self.saved_state, self.noted = "", Progress({})
        self.next_file = self.next_copy = self.next_contact = self.paid_until = float("-inf")

    def run_due(self) -> None:
        if not Player.objects.exists():
            return
        if time.monotonic() >= self.next_file:
            self._keep_file()
        if (server := config().imap) and time.monotonic() >= self.next_contact:
            try:
                check_keys()
                self._keep_copy(server)
            except MissingKey:
                pass  # A copy under the wrong keys must not replace a good one.
            except imap.FAILURES as error:
                # Providers lock an account that keeps failing to sign in.
                self.next_contact = time.monotonic() + _RETRY_SECONDS
                log.warning("the backup did not reach the mailbox at %s (%s)", server, type(error).__name__)
        alerts.report_problems()

    def _keep_file(self) -> None:
        state, began = site_state(), time.thread_time()
        if state != self.saved_state or last_backup() is None:
            copy_to_folder()
            self.saved_state = "" if Site.current().backup_error else state
            # A host who names a folder is promised a backup within a minute, whatever it costs.
            rest = 0 if setting("PBEM_BACKUP_FOLDER") else _rest_after(began)
            self.next_file = time.monotonic() + max(_PAUSE_SECONDS, rest)

    def _keep_copy(self, server: Server) -> None:
        now, began = time.monotonic(), time.thread_time()
        if now >= self.next_copy and Site.current().mailed_state != mailbox_state():
            self.paid_until = max(self.paid_until, now) + copy_to_mailbox(server) / _BYTES_A_SECOND
            rest = _RETRY_SECONDS if Site.current().mailbox_error else _rest_after(began)
            self.next_copy = max(self.paid_until - _BYTES_AT_ONCE / _BYTES_A_SECOND, time.monotonic() + rest)
        site = Site.current()
        behind = site.mailed_state != mailbox_state()
        if site.mailed and behind and (progress := progress_since(site.mailed)) != self.noted:
            mailbox_copies.store(server, progress)
            self.noted = progress


def _rest_after(began: float) -> float:
    return (time.thread_time() - began) * _REST_PER_SECOND_WORKED


def start() -> None:
    """Keep backing up until the process ends. A backup that is cut short replaces nothing."""
    threading.Thread(target=_keep_backing_up, name="backups", daemon=True).start()


def _keep_backing_up() -> None:
    schedule = Schedule()
    while True:
        try:
            close_old_connections()
            schedule.run_due()
        except Exception:
            log.exception("the backups failed")
            time.sleep(_PAUSE_SECONDS)
        time.sleep(_LOOK_SECONDS)
