"""Defines the commands that players need after a restore or a fault."""

import re

from games.kit.errors import Refused
from pbem.mail.commands.base import Request, command
from pbem.mail.reader import mime
from pbem.mail.reader.reading import all_text
from pbem.matches import referee

_TYPED = re.compile(r"^\W*receipt[\s:]+(pbem1(?:\s+[0-9a-f]+){4})", re.IGNORECASE | re.MULTILINE)


@command("receipt", r"(?:pbem1\b.*)?", usage="receipt pbem1 ...")
def receipt(request: Request) -> None:
    """After a restore, confirm the latest receipt that you hold."""
    # Read from the whole text, since a mail client wraps so long a line.
    found = next(filter(None, map(_TYPED.search, all_text(mime.parse(request.raw)))), None)
    if not found:
        raise Refused('Write "receipt", and then the whole receipt from the foot of your last report')
    request.tell(referee.confirm_receipt(request.seat, found[1].lower()))


@command("continue", r"(?:from (?:step )?[0-9]{1,6})?", usage="continue [from STEP]")
def continue_(request: Request) -> None:
    """Ask to go on with fresh dice, in a match that a fault has halted or a restore has ended."""
    new = referee.propose_continuation(request.seat, int(request.words.split()[-1]) if request.words else None)
    request.tell("You are both agreed, and invited to the new match." if new else "Your opponent has been asked.")


@command("abandon")
def abandon(request: Request) -> None:
    """Give up a match that a restore has ended, so that both sides get its full record."""
    referee.abandon(request.seat)
