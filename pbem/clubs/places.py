"""Move entrants up and down a ladder, or a list of seeds."""

from collections.abc import Sequence
from datetime import timedelta

from django.utils import timezone

from pbem.accounts.models import Player
from pbem.clubs.deadlines import after_vacation
from pbem.clubs.emails import tell
from pbem.clubs.models import Competition, Entrant


def renumber(entrants: Sequence[Entrant]) -> None:
    for place, entrant in enumerate(entrants, start=1):
        entrant.place = place
    Entrant.objects.bulk_update(entrants, ["place"])


def move(event: Competition, player: Player, place: int) -> None:
    """Put the player in that place, and shift those in between by one."""
    others = list(event.field.exclude(player=player))
    renumber([*others[: place - 1], event.field.get(player=player), *others[place - 1 :]])


def climb(event: Competition, winner: Player, loser: Player) -> None:
    places = {each.player_id: each.place for each in event.field.filter(player__in=[winner, loser])}
    if len(places) == 2 and places[winner.pk] > places[loser.pk]:
        move(event, winner, places[loser.pk])


def drop_the_idle(event: Competition) -> None:
    """Move each idle player below one active player. The leader has nobody to challenge, and stays."""
    days, now, field = event.terms.idle_days, timezone.now(), list(event.field)
    idle = [
        each
        for each in field[1:]
        if days
        and each.active + timedelta(days=days) <= now
        and after_vacation(each.player, each.active, days) <= now
        and not event.open_pairings(each.player).exists()
    ]
    if not idle:
        return
    for at in range(len(field) - 2, 0, -1):
        if field[at] in idle and field[at + 1] not in idle:
            field[at], field[at + 1] = field[at + 1], field[at]
            tell([field[at + 1].player], event, f"After {days} days without a challenge, you drop to rung {at + 2}.")
    renumber(field)
    event.entrants.filter(pk__in=[each.pk for each in idle]).update(active=now)
