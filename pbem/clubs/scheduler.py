"""Keeps events going with nobody to chase: the start, results, forfeits and new rounds are all found by the sweep."""

from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from games.kit.errors import Refused
from pbem.clocks.downtime import pulse
from pbem.clocks.requests import away_until
from pbem.clubs import bouts, draws, pairings, reminders, rungs, standings
from pbem.clubs.deadlines import round_ends
from pbem.clubs.emails import tell
from pbem.clubs.models import Bout, Event, locked
from pbem.matches.models import Match

LOOK_AGAIN = timedelta(hours=1)
_BATCH = 100


def due_events() -> list[int]:
    """Those with a result to take, and each hour all that are under way."""
    over = Q(how="", match__status=Match.Status.FINISHED, match__withheld=False)
    with_results = Bout.objects.filter(over).values_list("pairing__event", flat=True)[:_BATCH]
    woken = Event.objects.filter(wake__lte=timezone.now()).order_by("wake").values_list("pk", flat=True)[:_BATCH]
    return list(dict.fromkeys([*with_results, *woken]))


def look_at(event_id: int) -> None:
    event = Event.objects.select_related("club").get(pk=event_id)
    with locked(event.club):
        event.refresh_from_db()
        starts = event.terms.starts
        if event.status == Event.Status.OPEN and starts and starts <= timezone.now().date() and event.field.count() > 1:
            start(event)
        catch_up(event)


def catch_up(event: Event) -> None:
    """Do all that is due. Results are taken in the order in which their matches ended, since a ladder depends on it."""
    pulse()
    unfinished = Bout.objects.filter(pairing__event=event, how="")
    for bout in unfinished.order_by("match__finished", "pk"):
        bouts.follow(bout, event)
        if bout.how and (pairing := event.open_pairings().filter(bouts=bout).first()):
            pairings.follow(pairing)
    for pairing in event.open_pairings():
        pairings.follow(pairing)
    if event.status == Event.Status.RUNNING and event.terms.kind == "ladder":
        rungs.drop_the_idle(event)
    while event.status == Event.Status.RUNNING and event.terms.kind != "ladder" and _round_is_over(event):
        for pairing in event.open_pairings():
            pairings.cut_short(pairing)
        _next_round(event)
    for pairing in event.open_pairings():
        reminders.remind(pairing)
    waits = event.status == Event.Status.RUNNING or (event.status == Event.Status.OPEN and event.terms.starts)
    event.wake = timezone.now() + LOOK_AGAIN if waits or unfinished.exists() else None
    event.save()


def _round_is_over(event: Event) -> bool:
    """A ladder's rounds keep to their dates. A tournament's end early when every pairing is settled."""
    if (ends := round_ends(event)) and ends <= timezone.now():
        return True
    return not event.terms.is_ladder and not event.open_pairings().exists()


def start(event: Event) -> None:
    terms, count = event.terms, event.field.count()
    if event.status != Event.Status.OPEN:
        raise Refused("The event has started already")
    if count < 2:
        raise Refused("An event needs two entrants")
    all_play_all = count - 1 + count % 2
    event.status = Event.Status.RUNNING
    event.rounds = {
        "ladder": 0,
        "round-ladder": terms.rounds,
        "round-robin": all_play_all,
        "swiss": min(terms.rounds or draws.knockout_rounds(count), all_play_all),
        "knockout": draws.knockout_rounds(count),
    }[terms.kind]
    event.entrants.update(active=timezone.now())
    if terms.kind != "ladder":
        _next_round(event)
        return
    for each in event.field:
        how = f'To challenge a player, reply "event {event.pk} challenge NAME". "event {event.pk}" shows the ladder.'
        tell([each.player], event, f"The ladder is open, and you are on rung {each.place}.", how)


def _next_round(event: Event) -> None:
    if 0 < event.rounds <= event.round or (event.field.count() < 2 and event.terms.kind == "swiss"):
        finish(event)
        return
    event.round, event.round_began = event.round + 1, timezone.now()
    players = {each.player_id: each.player for each in event.entrants.select_related("player")}
    for first, second in _draw(event):
        pairings.pair(event, players[first], players[second] if second else None)


def _draw(event: Event) -> list[draws.Pair]:
    entrants = {each.player_id: each for each in event.entrants.all()}
    match event.terms.kind:
        case "round-robin":
            return draws.round_robin(list(entrants), event.round)
        case "knockout" if event.round == 1:
            return draws.bracket(list(entrants))
        case "knockout":
            last = event.pairings.filter(round=event.round - 1)
            return draws.next_in_bracket([standings.goes_through(pairing, entrants) for pairing in last])
        case "swiss":
            points = {line.entrant.player_id: line.points for line in standings.table(event)}
            earlier = list(event.pairings.values_list("first", "second"))
            return draws.swiss([each.player_id for each in event.field], points, earlier)
    at_home = [each.player_id for each in event.field if not away_until(each.player)]
    return draws.neighbours(at_home, event.round) if len(at_home) > 1 else []


def finish(event: Event) -> None:
    """Matches in play go on, for the ratings alone."""
    if event.status == Event.Status.FINISHED:
        raise Refused("The event is over")
    played, event.status = event.status == Event.Status.RUNNING, Event.Status.FINISHED
    for bout in Bout.objects.filter(pairing__event=event, how="", match__status=Match.Status.INVITING):
        bouts.call_off(bout, "the event is over")
    for pairing in event.open_pairings():
        pairings.settle(pairing)
    places = [f"{place}. {line.entrant.player}" for place, line in enumerate(standings.table(event), start=1)]
    words = ["The event is over. These are the final places.", "\n".join(places)] if played else ["It is called off."]
    tell([each.player for each in event.field], event, *words)
