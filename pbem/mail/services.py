"""Runs the SMTP listener and the IMAP collector beside the web server."""

import logging
import threading
from collections.abc import Callable
from datetime import datetime

from django.db import Error as DatabaseError
from django.db import close_old_connections, connection
from django.utils import timezone

from pbem.mail import inbox
from pbem.mail.host import tell_host, tell_host_daily
from pbem.mail.wire import imap
from pbem.mail.wire.collector import Collector
from pbem.mail.wire.listener import Listener
from pbem.mailbox.config import config
from pbem.mailbox.models import Collection
from pbem.mailbox.servers import Server

log = logging.getLogger(__name__)

_LONGEST_WAIT_SECONDS = 600


def start(host: str, smtp_port: int) -> Callable[[], None]:
    """Start the listener and the collector, and return the function that stops them."""
    settled, stopping = config(), threading.Event()
    listener = Listener(host, smtp_port, settled.address, _take)
    listener.start()
    if settled.imap:
        arguments = (settled.imap, max(1, settled.seconds_between_collections), stopping)
        threading.Thread(target=_keep_collecting, args=arguments, name="collect", daemon=True).start()

    def stop() -> None:
        stopping.set()
        listener.stop()

    return stop


def _take(raw: bytes, recipients: list[str], return_path: str) -> None:
    close_old_connections()
    inbox.receive(raw, recipients, return_path)


def _take_collected(raw: bytes, received: datetime) -> bool:
    """Store a collected mail. It is offered again if the database fails, but not if it breaks our code."""
    try:
        return inbox.receive(raw, received=received)
    except (DatabaseError, OSError):
        raise
    except Exception:
        log.exception("a mail in the mailbox could not be read")
        tell_host("A mail could not be read", f"It came at {received:%Y-%m-%d %H:%M %Z}, and is still in the mailbox.")
        return False


def collect(server: Server) -> int:
    """Empty the mailbox into the inbox once. Gives the number of mails taken, or raises one of `imap.FAILURES`."""
    began, account = timezone.now(), f"{server.user} at {server}"
    last, _ = Collection.objects.get_or_create(pk=1)
    row, left_before = Collection.objects.filter(pk=1), last.left_alone.get(account, {})
    try:
        with imap.opened(server) as mailbox:
            collector = Collector(mailbox, left_before)
            # A mail that fails twice must not hold up everybody's.
            taken = collector.collect(_take_collected, in_order=not last.error)
            if collector.has_read_all:
                row.update(complete_to=began)
            collector.clear_sent()
        left_alone = (left_before if collector.failures else {}) | collector.left_alone
        if left_alone != left_before:
            row.update(left_alone={account: left_alone})
        if collector.failures:
            raise collector.failures[0]
    except imap.FAILURES as error:
        row.update(error=f"{server}: {imap.described(error)}"[:200])
        if last.error:  # one failure is usual, and the next pass mends it
            tell_host_daily(
                "The mailbox cannot be collected",
                f"Collecting from {server} keeps failing: {imap.described(error)}",
                "Nobody runs out of time while a reply may be lying there unread. To try the mailbox, run: pbem doctor",
            )
        raise
    row.exclude(error="").update(error="")
    return taken


def _keep_collecting(server: Server, seconds: int, stopping: threading.Event) -> None:
    """Collect until stopped. Retries slow down, since providers lock an account that keeps failing to sign in."""
    wait = seconds
    while not stopping.is_set():
        try:
            close_old_connections()
            collect(server)
        except imap.FAILURES as error:
            log.warning("the mailbox at %s was not collected (%s); run pbem doctor", server, type(error).__name__)
            wait = min(wait * 2, max(seconds, min(seconds * 8, _LONGEST_WAIT_SECONDS)))
        except Exception:
            log.exception("the mailbox at %s was not collected", server)
        else:
            wait = seconds
        stopping.wait(wait)
    connection.close()
