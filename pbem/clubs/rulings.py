"""What a secretary can do in a match of the club's. Each goes in the record and to both players, and shows nothing."""

from games.kit.errors import Refused
from games.kit.sides import Side, other
from pbem.accounts.models import Player
from pbem.clubs import bouts
from pbem.clubs.emails import tell
from pbem.clubs.models import Bout, Event
from pbem.matches import referee
from pbem.matches.models import Match

BY = "the secretary"


def open_bout(event: Event, code: str, secretary: Player) -> Bout:
    bout = Bout.objects.filter(pairing__event=event, match=code.lower(), how="").first()
    if bout is None:
        raise Refused(f'The event has no unfinished match "{code}"')
    if secretary.pk in (bout.a_id, bout.b_id, *(player for _, player in bout.substitutes)):
        raise Refused("A secretary does not rule on their own match. Appoint a second one")
    return bout


def substitute(bout: Bout, side: Side, player: Player) -> str:
    """The result still counts for the entrant who was paired, and for nobody's rating."""
    if bout.club.has_secretary(player):
        raise Refused("A secretary cannot be a substitute, since that would show them a side's secrets")
    if player == (bout.b if side == "a" else bout.a) or [other(side), player.pk] in bout.substitutes:
        raise Refused(f"{player} has seen the other side's secrets")
    seat = referee.substitute(bouts.latest_match(bout).seat(side), player)
    bout.substitutes, bout.rated = [*bout.substitutes, [side, player.pk]], False
    bout.save()
    return f"{player} takes over {seat.side_name}."


def adjudicate(event: Event, bout: Bout, result: str, reason: str) -> str:
    """The reason is mailed and kept out of the record, which names no people."""
    match = bouts.latest_match(bout)
    winner: Side | None = "a" if result == "a" else "b" if result == "b" else None
    ruling = f"a win for {match.seat(winner).side_name}" if winner else "a draw" if result == "draw" else "void"
    played = result != "void" and match.steps > 0
    if match.status not in (Match.Status.INVITING, Match.Status.FINISHED):
        referee.record_act(match, "ruling", f"The secretary rules the match {ruling}.")
    if not match.withheld:
        referee.end(match, f"ruled {ruling} by {BY}", winner if played else None, decided=played)
    how = Bout.How.PLAYED if played else Bout.How.VOID if result == "void" else Bout.How.FORFEIT
    bouts.close(bout, how, winner or "")
    words = f"The secretary has ruled match {match.id} {ruling}. The reason: {reason}"
    tell([seat.player for seat in match.seats.all() if seat.player], event, words)
    return words
