"""Move entrants up and down a list of seeds, or a ladder. A ladder's steps are kept, and can be replayed."""

from collections.abc import Sequence
from datetime import timedelta
from functools import reduce

from django.utils import timezone

from pbem.accounts.models import Player
from pbem.clubs.deadlines import after_vacation
from pbem.clubs.emails import tell
from pbem.clubs.models import Competition, Entrant, LadderStep, Pairing

Kind = LadderStep.Kind


def _moved(order: Sequence[int], player: int, place: int) -> list[int]:
    others = [each for each in order if each != player]
    return [*others[: place - 1], player, *others[place - 1 :]]


def _after(order: list[int], step: LadderStep) -> list[int]:
    """Return the players' ids from the top, as they stand after one more step."""
    match step.kind:
        case Kind.START:
            return list(step.players)
        case Kind.ENTER:
            return _moved(order, step.players[0], len(order) + 1)
        case Kind.LEAVE:
            return [each for each in order if each not in step.players]
        case Kind.RANK:
            return _moved(order, step.players[0], step.place)
        case Kind.IDLE:
            return _after_idling(order, step.players)
    assert step.pairing is not None
    loser, winner = sorted((player.pk for player in step.pairing.players), key=step.pairing.points_of)
    is_won = step.pairing.first_points != step.pairing.second_points
    if is_won and {winner, loser} <= set(order) and order.index(winner) > order.index(loser):
        return _moved(order, winner, order.index(loser) + 1)
    return order


def _after_idling(before: list[int], idle: list[int]) -> list[int]:
    """Move each idle player below one active player. The leader has nobody to challenge, and stays."""
    order = list(before)
    for at in range(len(order) - 2, 0, -1):
        if order[at] in idle and order[at + 1] not in idle:
            order[at], order[at + 1] = order[at + 1], order[at]
    return order


def _store(event: Competition, order: list[int]) -> None:
    entrants = list(event.entrants.filter(player__in=order))
    for entrant in entrants:
        entrant.place = order.index(entrant.player_id) + 1
    Entrant.objects.bulk_update(entrants, ["place"])


def _take(step: LadderStep) -> None:
    """Apply the step. A tournament's withdrawn players keep their seeds; a ladder's leave it."""
    event = step.event
    order = list((event.field if event.terms.is_ladder else event.entrants).values_list("player", flat=True))
    if event.terms.is_ladder and event.status != Competition.Status.OPEN:
        if not event.steps.exists():
            event.steps.create(kind=Kind.START, players=order)
        step.save()
    _store(event, _after(order, step))


def add(event: Competition, player: Player) -> None:
    _take(LadderStep(event=event, kind=Kind.ENTER, players=[player.pk]))


def remove(event: Competition, player: Player) -> None:
    """Close the gap that a player leaves. Call this while they are still in the field."""
    _take(LadderStep(event=event, kind=Kind.LEAVE, players=[player.pk]))


def move(event: Competition, player: Player, place: int) -> None:
    """Put the player in that place, and shift those in between by one."""
    _take(LadderStep(event=event, kind=Kind.RANK, players=[player.pk], place=place))


def apply_result(pairing: Pairing) -> None:
    """Give the winner the higher of the two rungs."""
    _take(LadderStep(event=pairing.event, kind=Kind.RESULT, pairing=pairing))


def replay(event: Competition) -> None:
    """Work the rungs out again from the ladder's steps, with each result as it now stands."""
    steps = event.steps.select_related("pairing__first", "pairing__second")
    _store(event, reduce(_after, steps, list[int]()))


def put_back(event: Competition, entrant: Entrant) -> None:
    """Undo a player's leaving. If that is older than the steps, they return to the rung that they left."""
    if left := [step for step in event.steps.filter(kind=Kind.LEAVE) if step.players == [entrant.player_id]]:
        left[-1].delete()
        replay(event)
    else:
        move(event, entrant.player, entrant.place)


def drop_the_idle(event: Competition) -> None:
    days, now = event.terms.idle_days, timezone.now()
    idle = {
        each.player_id: each.place
        for each in list(event.field)[1:]
        if days
        and each.active + timedelta(days=days) <= now
        and after_vacation(each.player, each.active, days) <= now
        and not event.open_pairings(each.player).exists()
    }
    if not idle:
        return
    _take(LadderStep(event=event, kind=Kind.IDLE, players=list(idle)))
    for each in event.field.filter(player__in=idle):
        if each.place != idle[each.player_id]:
            tell([each.player], event, f"After {days} days without a challenge, you drop to rung {each.place}.")
    event.entrants.filter(player__in=idle).update(active=now)
