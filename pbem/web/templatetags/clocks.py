"""What the clocks add to the web door's pages."""

from typing import Any

from django import template

from pbem.accounts.models import Player
from pbem.clocks import handover, presenters, requests
from pbem.clocks.models import Habits, Offer
from pbem.clocks.terms import TimeControl
from pbem.matches.models import Match, Seat

register = template.Library()


@register.simple_tag
def time_control(match: Match) -> str:
    return str(TimeControl.read(match.clock))


@register.simple_tag
def clock_face(seat: Seat | None) -> presenters.Face | None:
    return presenters.face(seat) if seat and seat.match.status == Match.Status.RUNNING else None


@register.simple_tag
def is_paused(match: Match) -> bool:
    return requests.pauses(match).filter(end=None).exists()


@register.simple_tag
def habits(player: Player) -> dict[str, Any]:
    return {"chosen": Habits.of(player), "away_until": requests.away_until(player)}


@register.simple_tag
def handing_over(seat: Seat) -> dict[str, Any]:
    return {"why_not": handover.why_not(seat), "offer": handover.open_offers().filter(seat=seat).first()}


@register.simple_tag
def offers_to(player: Player) -> list[Offer]:
    return list(handover.open_offers().filter(to=player))
