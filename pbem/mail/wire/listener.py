"""Runs an SMTP server that takes mail for the referee's address and relays nothing."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import SMTP, Envelope, Session

from pbem.mail.reader.mime import MOST_BYTES

log = logging.getLogger(__name__)

Store = Callable[[bytes, list[str], str], object]
"""Keeps (mail, envelope recipients, envelope sender) durably, or raises."""

_MOST_RECIPIENTS = 10


def is_ours(recipient: str, address: str) -> bool:
    local, _, domain = recipient.lower().rpartition("@")
    ours, _, our_domain = address.lower().rpartition("@")
    return domain == our_domain and (local == ours or local.startswith(f"{ours}+"))


class _Handler:
    def __init__(self, address: str, store: Store) -> None:
        self.address, self.store, self.worker = address, store, ThreadPoolExecutor(1, "mail-in")

    async def handle_RCPT(self, server: SMTP, session: Session, envelope: Envelope, address: str, _: list[str]) -> str:
        """Any token is accepted here, so that a sender cannot tell a right one from a wrong one."""
        if not is_ours(address, self.address):
            return "550 5.7.1 This server relays nothing"
        if len(envelope.rcpt_tos) >= _MOST_RECIPIENTS:
            return "452 4.5.3 Too many recipients"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server: SMTP, session: Session, envelope: Envelope) -> str:
        mail = (envelope.original_content or b"", envelope.rcpt_tos, envelope.mail_from or "")
        try:
            await asyncio.get_running_loop().run_in_executor(self.worker, self.store, *mail)
        except Exception:
            log.exception("A mail could not be stored; its sender will try again")
            return "451 4.3.0 The mail could not be stored; try again later"
        return "250 OK"


class _Session(SMTP):
    line_length_limit = MOST_BYTES
    """Real mail has far longer lines than the standard's 1,000 bytes."""


class Listener(Controller):
    """Listens for SMTP. `start()` returns once the port is open; `stop()` closes it."""

    def __init__(self, host: str, port: int, address: str, store: Store) -> None:
        super().__init__(_Handler(address, store), hostname=host, port=port, ready_timeout=60)
        self._domain = address.rpartition("@")[2]
        logging.getLogger("mail.log").disabled = True  # aiosmtpd logs envelopes, which hold tokens

    def factory(self) -> SMTP:
        return _Session(
            self.handler, hostname=self._domain, ident="pbem", data_size_limit=MOST_BYTES, enable_SMTPUTF8=True
        )
