"""Rate a match in which the site's host plays only if the opponent agrees."""

import json

from games.kit.errors import Refused
from pbem.accounts.models import Player
from pbem.clubs import bouts
from pbem.clubs.models import Bout, Event
from pbem.matches.models import Match, Seat
from pbem.matches.playing_host import host_seat


def _rated_but_for_the_host(bout: Bout, match: Match) -> Seat | None:
    """Return the host's seat, in a match that would be rated if they were not the host."""
    return host_seat(match) if bout.pairing and bout.pairing.event.terms.rated and not bout.substitutes else None


def _has_ordered(seat: Seat) -> bool:
    bodies = map(json.loads, seat.match.entries.filter(step=None).values_list("body", flat=True).iterator())
    return any(body["type"] == "order" and body["side"] == seat.side for body in bodies)


def may_agree(bout: Bout, match: Match, player: Player | None) -> bool:
    """Say whether this player may agree now. Nobody may wait to see who is winning."""
    host = _rated_but_for_the_host(bout, match)
    if host is None or bout.rating_agreed or match.finished or (seat := host.opposite()).player != player:
        return False
    # A match that is still marked as rated began before the site knew its host, so its player was never asked.
    return bout.rated or not (match.continues_id or _has_ordered(seat))


def agree(event: Event, player: Player) -> str:
    """Have the player's open matches against the host rated. Both of a mirrored pair are, or neither."""
    for pairing in event.open_pairings(player):
        both = list(pairing.bouts.all())
        if both and all(may_agree(bout, bouts.latest_match(bout), player) for bout in both):
            pairing.bouts.update(rated=True, rating_agreed=True)
            return "Your match against the host is rated."
    if event.open_pairings(player).filter(bouts__rating_agreed=True).exists():
        return "That match is rated already."
    raise Refused("That is for a match against this site's host, in a rated event, before you send its first orders")


def note(bout: Bout, match: Match, player: Player | None) -> str:
    """Say whether a match in which the host plays is rated, and how to agree. For any other match, say nothing."""
    host = _rated_but_for_the_host(bout, match)
    if host is None or bout.pairing is None:
        return ""
    plays = f"{host.holder} plays in this match and also hosts this site"
    if bout.rating_agreed:
        return f"{plays}. It is rated, as {host.opposite().holder} has agreed."
    if may_agree(bout, match, player):
        return (
            f"{plays}, so it is rated only if you agree before your first orders. To agree by mail, add the line "
            f'"event {bout.pairing.event_id} rate". It counts in the event either way.'
        )
    return f"{plays}. It counts in the event, and is not rated unless {host.opposite().holder} agrees at the start."
