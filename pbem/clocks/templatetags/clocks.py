"""What the clocks add to the web door's pages."""

from typing import Any

from django import template

from pbem.accounts.models import Player
from pbem.clocks import requests, showing
from pbem.clocks.models import Habits
from pbem.clocks.terms import TimeControl
from pbem.matches.models import Match, Seat

register = template.Library()


@register.simple_tag
def time_control(match: Match) -> str:
    return str(TimeControl.read(match.clock))


@register.simple_tag
def clock_face(seat: Seat | None) -> showing.Face | None:
    return showing.face(seat) if seat and seat.match.status == Match.Status.RUNNING else None


@register.simple_tag
def is_paused(match: Match) -> bool:
    return requests.pauses(match).filter(end=None).exists()


@register.simple_tag
def habits(player: Player) -> dict[str, Any]:
    return {"chosen": Habits.of(player), "away_until": requests.away_until(player)}
