"""Start events, take their results and draw new rounds, whenever the sweep finds that one is due."""

from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from games.kit.errors import Refused
from pbem.clocks.downtime import pulse
from pbem.clubs import club_matches, draws, pairings, places, reminders, rounds, standings
from pbem.clubs.deadlines import round_ends
from pbem.clubs.emails import tell
from pbem.clubs.models import ClubMatch, Competition, locked
from pbem.clubs.names import People
from pbem.matches.models import Match

LOOK_AGAIN = timedelta(hours=1)
_BATCH = 100


def due_events() -> list[int]:
    """List the events with a result to take and, once an hour, all that are under way."""
    over = Q(how="", match__status=Match.Status.FINISHED, match__withheld=False)
    with_results = ClubMatch.objects.filter(over).values_list("pairing__event", flat=True)[:_BATCH]
    woken = Competition.objects.filter(wake__lte=timezone.now()).order_by("wake").values_list("pk", flat=True)[:_BATCH]
    return list(dict.fromkeys([*with_results, *woken]))


def run_due(event_id: int) -> None:
    event = Competition.objects.select_related("club").get(pk=event_id)
    with locked(event.club):
        event.refresh_from_db()
        starts = event.terms.starts
        if (
            event.status == Competition.Status.OPEN
            and starts
            and starts <= timezone.now().date()
            and event.field.count() > 1
        ):
            start(event)
        catch_up(event)


def catch_up(event: Competition) -> None:
    """Do all that is due. Results are taken in the order in which their matches ended, since a ladder depends on it."""
    pulse()
    unfinished = ClubMatch.objects.filter(pairing__event=event, how="")
    for club_match in unfinished.order_by("match__finished", "pk"):
        club_matches.follow(club_match, event)
        if club_match.how and (pairing := event.open_pairings().filter(club_matches=club_match).first()):
            pairings.follow(pairing)
    for pairing in event.open_pairings():
        pairings.follow(pairing)
    if event.status == Competition.Status.RUNNING and event.terms.kind == "ladder":
        places.drop_the_idle(event)
    while event.status == Competition.Status.RUNNING and event.terms.kind != "ladder" and _round_is_over(event):
        for pairing in event.open_pairings().filter(round__lte=event.round):
            pairings.cut_short(pairing)
        _next_round(event)
    for pairing in event.open_pairings():
        reminders.remind(pairing)
    waits = event.status == Competition.Status.RUNNING or (
        event.status == Competition.Status.OPEN and event.terms.starts
    )
    event.wake = timezone.now() + LOOK_AGAIN if waits or unfinished.exists() else None
    event.save()


def _round_is_over(event: Competition) -> bool:
    """Tell whether the round's date has come or, in a tournament, every pairing is settled."""
    if (ends := round_ends(event)) and ends <= timezone.now():
        return True
    return not event.terms.is_ladder and not event.open_pairings().filter(round__lte=event.round).exists()


def start(event: Competition) -> None:
    terms, count = event.terms, event.field.count()
    if event.status != Competition.Status.OPEN:
        raise Refused("The event has started already")
    if count < 2:
        raise Refused("An event needs two entrants")
    all_play_all = count - 1 + count % 2
    event.status = Competition.Status.RUNNING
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


def _next_round(event: Competition) -> None:
    if 0 < event.rounds <= event.round or (event.field.count() < 2 and event.terms.kind == "swiss"):
        finish(event)
        return
    event.round, event.round_began = event.round + 1, timezone.now()
    rounds.pair_round(event)


def finish(event: Competition) -> None:
    """End the event. Matches in play go on, for the ratings alone."""
    if event.status == Competition.Status.FINISHED:
        raise Refused("The event is over")
    played, event.status = event.status == Competition.Status.RUNNING, Competition.Status.FINISHED
    for club_match in ClubMatch.objects.filter(pairing__event=event, how="", match__status=Match.Status.INVITING):
        club_matches.call_off(club_match, "the event is over")
    for pairing in event.open_pairings():
        pairings.settle(pairing)
    people, table = People(event.club), standings.table(event)
    places = [f"{place}. {people.label(line.entrant.player)}" for place, line in enumerate(table, start=1)]
    words = ["The event is over. These are the final places.", "\n".join(places)] if played else ["It is called off."]
    tell([each.player for each in event.field], event, *words)
