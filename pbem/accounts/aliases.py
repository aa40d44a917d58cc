"""Recognise addresses that reach the same mailbox. They may be different players, but they share every limit."""

import hashlib

from pbem.accounts.models import Address, Player
from pbem.domains import ascii_domain, spellings

_GMAIL = ("gmail.com", "googlemail.com")


def mailbox_of(address: str) -> str:
    """Reduce an address to its mailbox: without case, quotes, a +tag or, at Gmail, dots."""
    local, _, domain = address.lower().rpartition("@")
    local, domain = local.replace('"', "").replace("\\", "").partition("+")[0], ascii_domain(domain)
    return f"{local.replace('.', '')}@{_GMAIL[0]}" if domain in _GMAIL else f"{local}@{domain}"


def mailbox_hash(address: str) -> str:
    """Name the mailbox for a count, without keeping the address."""
    return hashlib.sha256(mailbox_of(address).encode()).hexdigest()


def with_aliases(player: Player) -> set[int]:
    """Return the keys of this player and of all whose addresses reach the same mailbox as this player's reports."""
    return {player.pk, *players_at(player.email)}


def players_at(address: str) -> set[int]:
    """Return the keys of the players who have an address that reaches the same mailbox as this one."""
    mailbox = mailbox_of(address)
    domain = mailbox.rpartition("@")[2]
    endings = [f"@{each}" for each in _GMAIL] if domain in _GMAIL else spellings(f"@{domain}")
    nearby = (row for ending in endings for row in Address.objects.filter(email__endswith=ending))
    return {row.player_id for row in nearby if mailbox_of(row.email) == mailbox}
