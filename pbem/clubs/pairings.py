"""Pair two entrants, start their matches and award the points."""

from django.utils import timezone

from pbem.accounts.models import Player
from pbem.clubs import bidding, club_matches, places
from pbem.clubs.emails import tell
from pbem.clubs.models import ClubMatch, Competition, Pairing


def pair(event: Competition, first: Player, second: Player | None) -> Pairing:
    pairing = event.pairings.create(round=event.round, first=first, second=second)
    present = [each.player for each in event.field.filter(player__in=pairing.players)]
    if second is None or len(present) < 2:
        _walk_over(pairing, present)
    elif event.terms.sides == "bids":
        bidding.ask(pairing)
    elif event.terms.sides == "mirrored":
        club_matches.begin(pairing, first, second)
        club_matches.begin(pairing, second, first)
    else:
        a, b = sorted(pairing.players, key=lambda player: _surplus_of_side_a(event, player))
        club_matches.begin(pairing, a, b)
    return pairing


def _surplus_of_side_a(event: Competition, player: Player) -> int:
    played = ClubMatch.objects.filter(pairing__event=event)
    return played.filter(a=player).count() - played.filter(b=player).count()


def _walk_over(pairing: Pairing, present: list[Player]) -> None:
    """Settle a pairing that lacks a player. A bye counts as a win only in a Swiss or a knockout."""
    event = pairing.event
    scores = pairing.second is not None or event.terms.kind in ("swiss", "knockout")
    _award(pairing, scores and pairing.first in present, scores and pairing.second in present)
    why = "You have a bye" if pairing.second is None else "Your opponent has withdrawn"
    where = f" in round {pairing.round}" if pairing.round else ""
    tell(present, event, f"{why}{where}{', which counts as a win' if scores else ''}.")


def follow(pairing: Pairing) -> None:
    if pairing.bidding:
        bidding.open_if_due(pairing)
    elif not pairing.club_matches.filter(how="").exists():
        settle(pairing)


def settle(pairing: Pairing) -> None:
    """Award points for the finished matches. If each player won one on points, the wider margin wins the pairing."""
    assert pairing.second is not None
    played = list(pairing.club_matches.all())
    first, second = (sum(club_match.score_of(player.pk) for club_match in played) for player in pairing.players)
    lead = first - second
    if not lead and all(club_match.margin for club_match in played):
        lead = sum(
            club_match.margin if club_match.a_id == pairing.first_id else -club_match.margin for club_match in played
        )
    if lead:
        _award(pairing, lead > 0, lead < 0)
    else:
        _award(pairing, 0.5 * bool(first), 0.5 * bool(second))
    event = pairing.event
    if lead and event.terms.is_ladder and event.status == Competition.Status.RUNNING:
        places.climb(event, *(pairing.players if lead > 0 else pairing.players[::-1]))
    really_played = any(club_match.how in (ClubMatch.How.PLAYED, ClubMatch.How.ELSEWHERE) for club_match in played)
    active = [player for player in pairing.players if really_played or pairing.points_of(player.pk)]
    event.entrants.filter(player__in=active).update(active=timezone.now())


def _award(pairing: Pairing, first: float, second: float) -> None:
    pairing.first_points, pairing.second_points = float(first), float(second)
    pairing.settled, pairing.bidding = timezone.now(), False
    pairing.save()


def concede(pairing: Pairing, player: Player) -> None:
    """Give the pairing to the opponent of a player who has withdrawn."""
    if pairing.bidding:
        _walk_over(pairing, [each for each in pairing.players if each != player])
        return
    for club_match in pairing.club_matches.filter(how=""):
        club_matches.forfeit(club_match, "a" if club_match.a_id == player.pk else "b", "withdrew from the event")
    settle(pairing)


def cut_short(pairing: Pairing) -> None:
    """Settle the pairing at its round's end date. A match in play goes on, for the ratings alone."""
    for club_match in pairing.club_matches.filter(how="", match__steps=0):
        joined = [seat.side for seat in club_matches.latest_match(club_match).seats.filter(joined=True)]
        if len(joined) == 1:
            club_matches.forfeit(club_match, "b" if joined == ["a"] else "a", "did not join in time")
        elif not joined:
            club_matches.call_off(club_match, "neither side joined in time")
    settle(pairing)
