"""Compute an event's deadlines. Neither the site's downtime nor a vacation counts."""

from datetime import datetime, timedelta

from pbem.accounts.models import Player
from pbem.clocks.elapsed import after_uptime
from pbem.clubs.models import Competition


def after_vacation(player: Player, since: datetime, days: int) -> datetime:
    """Return the moment that many days later. The count starts again after a vacation that begins within them."""
    due = after_uptime(since, timedelta(days=days))
    for absence in player.absences.filter(end__gt=since).order_by("start"):
        if absence.start < due:
            due = after_uptime(absence.end, timedelta(days=days))
    return due


def answer_by(event: Competition, player: Player, asked: datetime) -> datetime:
    return after_vacation(player, asked, event.terms.answer_days)


def round_ends(event: Competition) -> datetime | None:
    if event.status != Competition.Status.RUNNING or not event.round_began or not event.terms.round_days:
        return None
    return after_uptime(event.round_began, timedelta(days=event.terms.round_days))
