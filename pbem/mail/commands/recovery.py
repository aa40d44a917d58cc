"""Defines the commands that players need after a restore or a fault."""

import re

from games.kit.errors import Refused
from pbem.actions import perform
from pbem.lobby.seat_actions import ConfirmReceipt
from pbem.mail.commands.base import Request, command
from pbem.mail.reader import mime
from pbem.mail.reader.reading import all_text

_TYPED = re.compile(r"^\W*receipt[\s:]+(pbem1(?:\s+[0-9a-f]+){4})", re.IGNORECASE | re.MULTILINE)


@command("receipt", r"(?:pbem1\b.*)?", usage="receipt pbem1 ...")
def receipt(request: Request) -> None:
    """After a restore, confirm the latest receipt that you hold."""
    # Read from the whole text, since a mail client wraps so long a line.
    found = next(filter(None, map(_TYPED.search, all_text(mime.parse(request.raw)))), None)
    if not found:
        raise Refused('Write "receipt", and then the whole receipt from the foot of your last report')
    request.tell(perform(ConfirmReceipt(found[1].lower()), request.seat, request.player, "mail").said)
