"""List a player's deadlines in events, and remind them."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import NamedTuple

from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from pbem.accounts.models import Player
from pbem.clocks.models import ClockSettings
from pbem.clocks.presenters import local
from pbem.clubs import bidding
from pbem.clubs.deadlines import answer_by, round_ends
from pbem.clubs.emails import tell
from pbem.clubs.models import Pairing
from pbem.matches import outbox
from pbem.matches.models import Notice, Seat
from pbem.matches.playing_host import invited_at, waits_for_host
from pbem.reports.report import Remark


class Deadline(NamedTuple):
    key: str
    words: str
    due: datetime
    path: str


def deadlines_of(player: Player) -> Iterator[Deadline]:
    """Yield the player's deadlines to bid and to join, and the ends of their rounds."""
    theirs = Pairing.objects.filter(Q(first=player) | Q(second=player), settled=None)
    for pairing in theirs.select_related("event"):
        event = pairing.event
        yield from (deadline for deadline, _ in _awaited(pairing, player))
        if ends := round_ends(event):
            yield Deadline(
                f"round-{pairing.pk}", f"Round {event.round} of {event} ends", ends, event.get_absolute_url()
            )


def _awaited(pairing: Pairing, player: Player) -> Iterator[tuple[Deadline, Seat | None]]:
    """Yield the deadline for a bid, or for each seat that is yet to be joined."""
    event = pairing.event
    if pairing.bidding and player.pk not in bidding.bids_in(pairing):
        due = answer_by(event, player, pairing.created)
        yield Deadline(f"bid-{pairing.pk}", f"Bid for a side in {event}", due, event.get_absolute_url()), None
    unjoined = player.seats.filter(match__in=pairing.club_matches.values("match"), joined=False, match__finished=None)
    for seat in unjoined.select_related("match"):
        if waits_for_host(seat):
            continue
        due, link = answer_by(event, player, invited_at(seat)), reverse("web:match", args=[seat.match_id])
        yield Deadline(f"join-{seat.match_id}", f"Join your match as {seat.side_name} in {event}", due, link), seat


def remind(pairing: Pairing) -> None:
    """Remind each player as many hours ahead as they chose for moves. Reminders that are due together make one mail."""
    now, event = timezone.now(), pairing.event
    for player in pairing.players:
        for deadline, seat in _awaited(pairing, player):
            asked = invited_at(seat) if seat else pairing.created
            chosen = ClockSettings.of(player).hours_before
            due = {
                f"{deadline.key} {player.pk} {h}" for h in chosen if asked < deadline.due - timedelta(hours=h) <= now
            }
            if due <= set(pairing.reminded) or deadline.due <= now:
                continue
            pairing.reminded = sorted(due.union(pairing.reminded))
            pairing.save(update_fields=["reminded"])
            if seat:
                how = 'To play, reply "join" followed by a few words that nobody could guess.'
                outbox.notify(seat, Notice.Status.REMINDER, Remark([how]))
            else:
                how = f'Reply with a line such as "event {event.pk} bid a 5".'
                tell([player], event, f"A reminder: your bid for a side is due by {local(deadline.due, player)}.", how)
