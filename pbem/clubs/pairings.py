"""A meeting of two entrants, from the draw or the challenge to its points."""

from django.utils import timezone

from pbem.accounts.models import Player
from pbem.clubs import bidding, bouts, rungs
from pbem.clubs.emails import tell
from pbem.clubs.models import Bout, Event, Pairing


def pair(event: Event, first: Player, second: Player | None) -> Pairing:
    pairing = event.pairings.create(round=event.round, first=first, second=second)
    present = [each.player for each in event.field.filter(player__in=pairing.players)]
    if second is None or len(present) < 2:
        _walk_over(pairing, present)
    elif event.terms.sides == "bids":
        bidding.ask(pairing)
    elif event.terms.sides == "mirrored":
        bouts.begin(pairing, first, second)
        bouts.begin(pairing, second, first)
    else:
        a, b = sorted(pairing.players, key=lambda player: _surplus_of_side_a(event, player))
        bouts.begin(pairing, a, b)
    return pairing


def _surplus_of_side_a(event: Event, player: Player) -> int:
    played = Bout.objects.filter(pairing__event=event)
    return played.filter(a=player).count() - played.filter(b=player).count()


def _walk_over(pairing: Pairing, present: list[Player]) -> None:
    """A bye scores as a win where not everyone gets one."""
    event = pairing.event
    scores = pairing.second is not None or event.terms.kind in ("swiss", "knockout")
    _award(pairing, scores and pairing.first in present, scores and pairing.second in present)
    why = "You have a bye" if pairing.second is None else "Your opponent has withdrawn"
    where = f" in round {pairing.round}" if pairing.round else ""
    tell(present, event, f"{why}{where}{', which counts as a win' if scores else ''}.")


def follow(pairing: Pairing) -> None:
    if pairing.bidding:
        bidding.open_if_due(pairing)
    elif not pairing.bouts.filter(how="").exists():
        settle(pairing)


def settle(pairing: Pairing) -> None:
    """By the bouts that are over. A mirrored pair that is split goes to the wider win, if both were won on points."""
    assert pairing.second is not None
    played = list(pairing.bouts.all())
    first, second = (sum(bout.score_of(player.pk) for bout in played) for player in pairing.players)
    lead = first - second
    if not lead and all(bout.margin for bout in played):
        lead = sum(bout.margin if bout.a_id == pairing.first_id else -bout.margin for bout in played)
    if lead:
        _award(pairing, lead > 0, lead < 0)
    else:
        _award(pairing, 0.5 * bool(first), 0.5 * bool(second))
    event = pairing.event
    if lead and event.terms.is_ladder and event.status == Event.Status.RUNNING:
        rungs.climb(event, *(pairing.players if lead > 0 else pairing.players[::-1]))
    really_played = any(bout.how in (Bout.How.PLAYED, Bout.How.ELSEWHERE) for bout in played)
    active = [player for player in pairing.players if really_played or pairing.points_of(player.pk)]
    event.entrants.filter(player__in=active).update(active=timezone.now())


def _award(pairing: Pairing, first: float, second: float) -> None:
    pairing.first_points, pairing.second_points = float(first), float(second)
    pairing.settled, pairing.bidding = timezone.now(), False
    pairing.save()


def concede(pairing: Pairing, player: Player) -> None:
    """For a player who has withdrawn."""
    if pairing.bidding:
        _walk_over(pairing, [each for each in pairing.players if each != player])
        return
    for bout in pairing.bouts.filter(how=""):
        bouts.forfeit(bout, "a" if bout.a_id == player.pk else "b", "withdrew from the event")
    settle(pairing)


def cut_short(pairing: Pairing) -> None:
    """At a round's end date. A match in play goes on, for the ratings alone."""
    for bout in pairing.bouts.filter(how="", match__steps=0):
        joined = [seat.side for seat in bouts.latest_match(bout).seats.filter(joined=True)]
        if len(joined) == 1:
            bouts.forfeit(bout, "b" if joined == ["a"] else "a", "did not join in time")
        elif not joined:
            bouts.call_off(bout, "neither side joined in time")
    settle(pairing)
