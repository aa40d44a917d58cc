"""Give templates a player's invitations and deadlines, and a match's event."""

from typing import Any

from django import template

from pbem.accounts.models import Player
from pbem.clocks.presenters import rough
from pbem.clubs import host_rating, presenters
from pbem.clubs.models import Member
from pbem.clubs.reminders import Deadline, deadlines_of
from pbem.matches.models import Match

register = template.Library()


@register.simple_tag
def event_deadlines(player: Player) -> list[Deadline]:
    return sorted(deadlines_of(player), key=lambda deadline: deadline.due)


@register.simple_tag
def club_invitations(player: Player) -> list[Member]:
    return list(player.memberships.filter(since=None).select_related("club"))


@register.simple_tag
def within_event(match: Match, visitor: object) -> dict[str, Any]:
    club_match = presenters.club_match_of(match)
    if club_match is None or club_match.pairing is None:
        return {}
    player = visitor if isinstance(visitor, Player) else None
    lines = list(presenters.about_match(match, player))
    return {
        "event": club_match.pairing.event,
        "lines": lines,
        "may_rate": host_rating.may_agree(club_match, match, player),
    }


register.filter("outcome", presenters.outcome_for)


@register.filter
def points(value: float) -> str:
    """Write points with halves and quarters, as tables of results have them."""
    whole, quarters = divmod(round(value * 4), 4)
    return f"{whole if whole or not quarters else ''}{('', '¼', '½', '¾')[quarters]}"


@register.filter
def duration(seconds: int | None) -> str:
    return "" if seconds is None else rough(seconds)
