"""Carry out a secretary's rulings. Each is recorded and told to both players, and reveals no secret."""

from games.kit.errors import Refused
from games.kit.sides import Side, other
from pbem.accounts.models import Player
from pbem.clubs import club_matches
from pbem.clubs.emails import tell
from pbem.clubs.models import ClubMatch, Competition
from pbem.clubs.names import label
from pbem.matches import referee
from pbem.matches.models import Match

BY = "the secretary"


def open_club_match(event: Competition, code: str, secretary: Player) -> ClubMatch:
    club_match = ClubMatch.objects.filter(pairing__event=event, match=code.lower(), how="").first()
    if club_match is None:
        raise Refused(f'The event has no unfinished match "{code}"')
    require_impartial(club_match, secretary)
    return club_match


def require_impartial(club_match: ClubMatch, secretary: Player) -> None:
    if secretary.pk in (club_match.a_id, club_match.b_id, *(player for _, player in club_match.substitutes)):
        raise Refused(who_else_rules(club_match, secretary))


def who_else_rules(club_match: ClubMatch, secretary: Player) -> str:
    """Tell a secretary who can rule on their own match."""
    club = club_match.club
    others = club.joined.filter(secretary=True).exclude(player__in=[secretary.pk, club_match.a_id, club_match.b_id])
    names = " or ".join(label(club, each.player) for each in others)
    how = f'Appoint another, on the club\'s page or with "club {club.slug} appoint NAME".'
    return f"A secretary does not rule on their own match. {f'Ask {names}.' if names else how}"


def substitute(club_match: ClubMatch, side: Side, player: Player) -> str:
    """Give a side to a substitute. The result still counts for the entrant who was paired, but is not rated."""
    if club_match.club.has_secretary(player):
        raise Refused("A secretary cannot be a substitute, since that would show them a side's secrets")
    if player == (club_match.b if side == "a" else club_match.a) or [other(side), player.pk] in club_match.substitutes:
        raise Refused(f"{player} has seen the other side's secrets")
    seat = referee.substitute(club_matches.latest_match(club_match).seat(side), player)
    club_match.substitutes, club_match.rated = [*club_match.substitutes, [side, player.pk]], False
    club_match.save()
    return f"{label(club_match.club, player)} takes over {seat.side_name}."


def in_words(club_match: ClubMatch, result: str) -> str:
    """Say how a game would count with that result."""
    if winner := {"a": club_match.a, "b": club_match.b}.get(result):
        return f"as a win for {label(club_match.club, winner)}"
    return "as a draw" if result == "draw" else "as void"


def adjudicate(event: Competition, club_match: ClubMatch, result: str, reason: str) -> str:
    """End the match with a ruling. The reason is mailed and kept out of the record, which names no people."""
    match = club_matches.latest_match(club_match)
    winner: Side | None = "a" if result == "a" else "b" if result == "b" else None
    ruling = f"a win for {match.seat(winner).side_name}" if winner else "a draw" if result == "draw" else "void"
    played = result != "void" and match.steps > 0
    if match.status not in (Match.Status.INVITING, Match.Status.FINISHED):
        referee.record_act(match, "ruling", f"The secretary rules the match {ruling}.")
    if not match.withheld:
        referee.end(match, f"ruled {ruling} by {BY}", winner, decided=played)
    how = ClubMatch.How.PLAYED if played else ClubMatch.How.VOID if result == "void" else ClubMatch.How.FORFEIT
    club_matches.close(club_match, how, winner or "")
    words = f"The secretary has ruled match {match.id} {ruling}. The reason: {reason}"
    tell([seat.player for seat in match.seats.all() if seat.player], event, words)
    return words
