"""Tell a player who is waiting for an opponent what has become of the invitation."""

from collections.abc import Iterator

from pbem.mailbox.delays import why_no_mail
from pbem.matches.models import Match, Notice, Seat


def _awaited(seat: Seat) -> Seat | None:
    return seat.opposite() if seat.joined and seat.match.status == Match.Status.INVITING else None


def _not_mailed(opponent: Seat) -> str:
    state = opponent.invitation_state
    why = why_no_mail(opponent.player) if opponent.player and state != Notice.State.SENT else ""
    if not why and state != Notice.State.UNWANTED:
        return ""
    return (
        f"No invitation was mailed, since {opponent.holder} {why or 'had turned mail off'}. "
        "Tell them that it is on their home page."
    )


def progress(seat: Seat) -> str:
    """Say how far the opponent's invitation has got, or nothing if this side is not waiting for them."""
    if (opponent := _awaited(seat)) is None:
        return ""
    if opponent.player is None:
        return "Your challenge is on every player's home page."
    states: dict[str, str] = {
        Notice.State.DUE: f"The invitation to {opponent.holder} is waiting to be sent.",
        Notice.State.FAILED: f"The invitation to {opponent.holder} could not be delivered. Check the address.",
        Notice.State.SENT: f"{opponent.holder} has been sent an invitation.",
    }
    return _not_mailed(opponent) or states.get(opponent.invitation_state, f"{opponent.holder} has yet to join.")


def notes(seat: Seat, status: str) -> Iterator[str]:
    """Write a line for the inviter's mail, if the invitation itself is not mailed."""
    if (opponent := _awaited(seat)) and (words := _not_mailed(opponent)):
        yield words
