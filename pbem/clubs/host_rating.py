"""Rate a match in which the site's host plays only if the opponent agrees."""

import json

from games.kit.errors import Refused
from pbem.accounts.models import Player
from pbem.clubs import club_matches
from pbem.clubs.models import ClubMatch, Competition
from pbem.matches.models import Match, Seat
from pbem.matches.playing_host import host_seat


def _rated_but_for_the_host(club_match: ClubMatch, match: Match) -> Seat | None:
    """Return the host's seat, in a match that would be rated if they were not the host."""
    return (
        host_seat(match)
        if club_match.pairing and club_match.pairing.event.terms.rated and not club_match.substitutes
        else None
    )


def _has_ordered(seat: Seat) -> bool:
    bodies = map(json.loads, seat.match.entries.filter(step=None).values_list("body", flat=True).iterator())
    return any(body["type"] == "order" and body["side"] == seat.side for body in bodies)


def may_agree(club_match: ClubMatch, match: Match, player: Player | None) -> bool:
    """Say whether this player may agree now. Nobody may wait to see who is winning."""
    host = _rated_but_for_the_host(club_match, match)
    if host is None or club_match.rating_agreed or match.finished or (seat := host.opposite()).player != player:
        return False
    # A match that is still marked as rated began before the site knew its host, so its player was never asked.
    return club_match.rated or not (match.continues_id or _has_ordered(seat))


def agree(event: Competition, player: Player) -> str:
    """Have the player's open matches against the host rated. Both of a mirrored pair are, or neither."""
    for pairing in event.open_pairings(player):
        both = list(pairing.club_matches.all())
        if both and all(may_agree(club_match, club_matches.latest_match(club_match), player) for club_match in both):
            pairing.club_matches.update(rated=True, rating_agreed=True)
            return "Your match against the host is rated."
    if event.open_pairings(player).filter(club_matches__rating_agreed=True).exists():
        return "That match is rated already."
    raise Refused("That is for a match against this site's host, in a rated event, before you send its first orders")


def note(club_match: ClubMatch, match: Match, player: Player | None) -> str:
    """Say whether a match in which the host plays is rated, and how to agree. For any other match, say nothing."""
    host = _rated_but_for_the_host(club_match, match)
    if host is None or club_match.pairing is None:
        return ""
    plays = f"{host.holder} plays in this match and also hosts this site"
    if club_match.rating_agreed:
        return f"{plays}. It is rated, as {host.opposite().holder} has agreed."
    if may_agree(club_match, match, player):
        return (
            f"{plays}, so it is rated only if you agree before your first orders. To agree by mail, add the line "
            f'"event {club_match.pairing.event_id} rate". It counts in the event either way.'
        )
    return f"{plays}. It counts in the event, and is not rated unless {host.opposite().holder} agrees at the start."
