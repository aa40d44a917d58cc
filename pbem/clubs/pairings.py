"""Pair two entrants, start their matches and award the points."""

from django.utils import timezone

from pbem.accounts.models import Player
from pbem.clubs import bidding, club_matches, places
from pbem.clubs.emails import tell
from pbem.clubs.models import ClubMatch, Competition, Pairing
from pbem.matches.models import Match

WITHDREW = "withdrew from the event"


def pair(event: Competition, first: Player, second: Player | None, board: int = 0) -> Pairing:
    pairing = event.pairings.create(round=event.round, board=board, first=first, second=second)
    set_up(pairing)
    return pairing


def set_up(pairing: Pairing) -> None:
    """Ask for bids, or invite the players to the matches that the pairing lacks. Without both, settle it."""
    event, first, second = pairing.event, pairing.first, pairing.second
    members = event.club.members.filter(player__in=pairing.players).values("player")
    present = [each.player for each in event.field.filter(player__in=members)]
    held = list(pairing.club_matches.values_list("a", flat=True))
    if second is None or len(present) < 2:
        if not held:
            _walk_over(pairing, present)
    elif event.terms.sides == "mirrored":
        for a, b in [(a, b) for a, b in ((first, second), (second, first)) if a.pk not in held][: 2 - len(held)]:
            club_matches.begin(pairing, a, b)
    elif event.terms.sides == "bids":
        bidding.ask(pairing)
    else:
        a, b = sorted(pairing.players, key=lambda player: _surplus_of_side_a(event, player))
        club_matches.begin(pairing, a, b)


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
    """Award the points, and move a ladder's rungs. A match that is still in play will count for the ratings alone."""
    event = pairing.event
    pairing.club_matches.filter(how="").update(late=True)
    score(pairing)
    if event.terms.is_ladder:
        places.apply_result(pairing)
    really_played = any(club_match.was_played for club_match in pairing.club_matches.all())
    active = [player for player in pairing.players if really_played or pairing.points_of(player.pk)]
    event.entrants.filter(player__in=active).update(active=timezone.now())


def score(pairing: Pairing) -> None:
    """Award points for the finished matches. If each player won one on points, the wider margin wins the pairing."""
    played = list(pairing.club_matches.all())
    first, second = (sum(club_match.score_of(player.pk) for club_match in played) for player in pairing.players)
    lead = first - second
    if not lead and all(club_match.margin and not club_match.late for club_match in played):
        lead = sum(
            club_match.margin if club_match.a_id == pairing.first_id else -club_match.margin for club_match in played
        )
    if lead:
        _award(pairing, lead > 0, lead < 0)
    else:
        _award(pairing, 0.5 * bool(first), 0.5 * bool(second))


def _award(pairing: Pairing, first: float, second: float) -> None:
    pairing.first_points, pairing.second_points = float(first), float(second)
    pairing.settled, pairing.bidding = pairing.settled or timezone.now(), False
    pairing.save()


def unsettle(pairing: Pairing) -> None:
    """Take back the pairing's points and its step on a ladder, so that it can be played again."""
    pairing.first_points = pairing.second_points = 0
    pairing.settled, pairing.created, pairing.bids, pairing.reminded = None, timezone.now(), b"", []
    pairing.save()
    pairing.steps.all().delete()
    pairing.club_matches.update(late=False)


def has_begun(pairing: Pairing) -> bool:
    """Tell whether a game of the pairing has been played, or is in play."""
    matches = [(each, each.match) for each in pairing.club_matches.select_related("match")]
    in_play = any(
        match and not each.how and (match.status != Match.Status.INVITING or match.continues_id)
        for each, match in matches
    )
    return in_play or any(each.was_played for each, _ in matches)


def cancel(pairing: Pairing) -> None:
    for club_match in pairing.club_matches.filter(how=""):
        club_matches.call_off(club_match, "called off, since the pairings have been corrected")
    pairing.delete()


def concede(pairing: Pairing, player: Player) -> None:
    """Give the pairing to the opponent of a player who has withdrawn."""
    if pairing.bidding:
        _walk_over(pairing, [each for each in pairing.players if each != player])
        return
    for club_match in pairing.club_matches.filter(how=""):
        club_matches.forfeit(club_match, "a" if club_match.a_id == player.pk else "b", WITHDREW)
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
