"""Recognise a host who plays against another person. The host must join first, and the opponent is told why."""

from datetime import datetime

from pbem.accounts.aliases import players_at
from pbem.accounts.models import Address, Player
from pbem.environment import setting
from pbem.matches.models import Match, Seat


def hosts_accounts() -> set[int]:
    """Return the keys of the players who have the host's address, a further one of theirs, or an alias of either."""
    if not (address := setting("PBEM_HOST_ADDRESS").strip()):
        return set()
    further = Address.objects.filter(player__in=players_at(address)).values_list("email", flat=True)
    return {key for email in further for key in players_at(email)}


def host_seat(match: Match) -> Seat | None:
    """Return the host's seat, unless the other one is the staff's or the host's too."""
    hosts = hosts_accounts()
    seats = list(match.seats.all()) if hosts else []
    own = [seat for seat in seats if seat.player_id in hosts]
    return own[0] if len(own) == 1 and not any(seat.staff for seat in seats) else None


def _yet_to_join(match: Match) -> Seat | None:
    host = host_seat(match) if match.status == Match.Status.INVITING else None
    return host if host and not host.joined else None


def waits_for_host(seat: Seat) -> bool:
    """Say whether the seat cannot be joined yet."""
    host = None if seat.joined else _yet_to_join(seat.match)
    return host is not None and host.side != seat.side


def host_is_too_late(match: Match) -> bool:
    """Say whether the opponent joined first, which happens only if the site did not then know its host."""
    host = _yet_to_join(match)
    return host is not None and host.opposite().joined


def invited_at(seat: Seat) -> datetime:
    """Return the time from which the seat could be joined."""
    host = host_seat(seat.match)
    return (host and host.side != seat.side and host.joined and host.acted) or seat.match.created


def warning_about(player: Player | None) -> list[str]:
    """Say what a host can see, if this player is the host."""
    if player is None or player.pk not in hosts_accounts():
        return []
    return [
        f"{player} hosts this site. A host can read both sides' orders, drafts, notes and hidden units, and can "
        "foresee the dice. Nothing would show that they had looked, so play only if you trust them."
    ]


def notes(match: Match, side: str | None) -> list[str]:
    """Return what this side, or an onlooker, is told about a host who plays."""
    host = host_seat(match)
    if host is None:
        return []
    inviting = match.status == Match.Status.INVITING
    if side == host.side:
        first = " You must join first, so that you cannot choose the dice." * (inviting and not host.joined)
        return [f"You host this site, and your opponent is told what a host can see.{first}"]
    told = warning_about(host.player)
    if inviting and not host.joined:
        told.append(f"{host.holder} must join first, so as not to choose the dice. Their opponent is then invited.")
    return told
