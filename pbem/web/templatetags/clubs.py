"""What clubs add to the web door's pages."""

from typing import Any

from django import template

from pbem.accounts.models import Player
from pbem.clocks.presenters import rough
from pbem.clubs import host_rating, presenters
from pbem.clubs.models import Member
from pbem.clubs.reminders import Duty
from pbem.clubs.reminders import duties as duties_of
from pbem.matches.models import Match

register = template.Library()


@register.simple_tag
def duties(player: Player) -> list[Duty]:
    return sorted(duties_of(player), key=lambda duty: duty.due)


@register.simple_tag
def club_invitations(player: Player) -> list[Member]:
    return list(player.memberships.filter(since=None).select_related("club"))


@register.simple_tag
def within_event(match: Match, visitor: object) -> dict[str, Any]:
    bout = presenters.bout_of(match)
    if bout is None or bout.pairing is None:
        return {}
    player = visitor if isinstance(visitor, Player) else None
    lines = list(presenters.about_match(match, player))
    return {"event": bout.pairing.event, "lines": lines, "may_rate": host_rating.may_agree(bout, match, player)}


@register.filter
def points(value: float) -> str:
    """With halves and quarters, as tables of results have them."""
    whole, quarters = divmod(round(value * 4), 4)
    return f"{whole if whole or not quarters else ''}{('', '¼', '½', '¾')[quarters]}"


@register.filter
def duration(seconds: int | None) -> str:
    return "" if seconds is None else rough(seconds)
