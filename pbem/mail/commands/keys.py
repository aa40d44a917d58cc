"""Let a player who has lost a signing key drop it by mail."""

from collections.abc import Iterator

from pbem.actions import perform
from pbem.lobby.seat_actions import Rekey
from pbem.mail.commands.base import Request, command
from pbem.matches.models import Notice, Seat


@command("rekey", "none|[0-9a-f]{64}", usage="rekey none|KEY")
def rekey(request: Request) -> None:
    """Drop a lost signing key, so that mailed orders count again; or give a new one. Your opponent is told."""
    key = None if request.words == "none" else request.words
    if (key or "") == request.seat.public_key:
        request.acknowledge("That is already your key." if key else "You hold no key in this match.")
        return
    perform(Rekey(key), request.seat, request.player, "mail")
    request.receipted = True


def signing_reminder(seat: Seat, status: str) -> Iterator[str]:
    if seat.public_key and status in (Notice.Status.YOUR_MOVE, Notice.Status.REMINDER):
        yield (
            "You sign your orders in this match, so send them from the browser or pbem client, and not by mail. "
            'If you have lost your key, reply "rekey none".'
        )
