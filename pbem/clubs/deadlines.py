"""When a club stops waiting. The host's downtime is charged to nobody, and nor is a vacation."""

from datetime import datetime, timedelta

from pbem.accounts.models import Player
from pbem.clocks.reckoning import after_uptime
from pbem.clubs.models import Event


def after_vacation(player: Player, since: datetime, days: int) -> datetime:
    """That many days on. They start afresh after a vacation that begins within them."""
    due = after_uptime(since, timedelta(days=days))
    for absence in player.absences.filter(end__gt=since).order_by("start"):
        if absence.start < due:
            due = after_uptime(absence.end, timedelta(days=days))
    return due


def answer_by(event: Event, player: Player, asked: datetime) -> datetime:
    return after_vacation(player, asked, event.terms.answer_days)


def round_ends(event: Event) -> datetime | None:
    if event.status != Event.Status.RUNNING or not event.round_began or not event.terms.round_days:
        return None
    return after_uptime(event.round_began, timedelta(days=event.terms.round_days))
