"""Give templates the clocks, reminders and offers of seats."""

from typing import Any

from django import template

from pbem.accounts.models import Player
from pbem.clocks import adjustments, presenters, substitutes, vacations
from pbem.clocks.models import ClockSettings, Offer
from pbem.clocks.terms import TimeControl
from pbem.matches.models import Match, Seat

register = template.Library()


@register.simple_tag
def time_control(match: Match) -> str:
    return str(TimeControl.read(match.clock))


@register.simple_tag
def clock_status(seat: Seat | None) -> presenters.ClockStatus | None:
    return presenters.clock_status(seat) if seat and seat.match.status == Match.Status.RUNNING else None


@register.filter
def in_words(shown: presenters.ClockStatus, visitor: object) -> str:
    return shown.in_words(visitor if isinstance(visitor, Player) else None)


@register.filter
def clock_lines(match: Match, player: Player) -> list[str]:
    return list(presenters.clock_lines(match, player))


@register.filter
def may_claim(seat: Seat | None) -> bool:
    return isinstance(seat, Seat) and not adjustments.why_no_claim(seat)


@register.simple_tag
def is_paused(match: Match) -> bool:
    return adjustments.pauses(match).filter(end=None).exists()


@register.simple_tag
def clock_settings(player: Player) -> dict[str, Any]:
    return {"chosen": ClockSettings.of(player), "away_until": vacations.away_until(player)}


@register.simple_tag
def substitution(seat: Seat) -> dict[str, Any]:
    return {"why_not": substitutes.why_not(seat), "offer": substitutes.open_offers().filter(seat=seat).first()}


@register.simple_tag
def offers_to(player: Player) -> list[Offer]:
    return list(substitutes.open_offers().filter(to=player))
