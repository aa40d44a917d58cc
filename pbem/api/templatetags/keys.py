from django import template

from pbem.matches.models import Seat

register = template.Library()


@register.filter
def held_key(seat: Seat | None) -> str:
    """The public key with which a side must sign, if it has one."""
    party = seat.match.ledger["parties"].get(seat.side, {}) if seat else {}
    return party.get("key") or ""
