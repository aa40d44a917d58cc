"""Find what has happened since a visitor last looked."""

from collections.abc import Iterable

from games.kit.scene import Trace
from pbem.matches.window import SeenEvent
from pbem.reports.order_forms import Json
from pbem.web.access import Viewing
from pbem.web.models import Visit

MOST_STEPS = 40


def news_begins(viewing: Viewing, *, looking: bool = False) -> int:
    """Return the step after which the news begins. It changes only with more news, and not with a reload."""
    match, seat = viewing.match, viewing.seat
    if seat is None:
        return max(match.steps - 2, 0)
    visit = Visit.objects.filter(seat=seat).first() or Visit(seat=seat)
    if match.steps > visit.to:
        visit.after, visit.to = max(visit.to, seat.reported_from, match.steps - MOST_STEPS), match.steps
        if looking and not match.due_since:
            Visit.objects.update_or_create(seat=seat, defaults={"after": visit.after, "to": visit.to})
    return visit.after


def traces_of(told: Iterable[SeenEvent]) -> list[Trace]:
    return [trace for each in told for trace in each.event.traces()]


def latest_traces(viewing: Viewing) -> list[Trace]:
    """Return the opponent's moves and all fighting. The visitor's own moves count if the opponent made none."""
    traces = traces_of(viewing.window.events(news_begins(viewing)))
    theirs = [trace for trace in traces if trace.side != viewing.viewer or trace.kind != "move"]
    return theirs if any(trace.kind == "move" for trace in theirs) else traces


def line_of(told: SeenEvent) -> Json:
    hexes = list(dict.fromkeys(name for trace in told.event.traces() for name in trace.path))
    return {"text": told.event.text(), "heading": told.event.heading, "private": told.private, "hexes": hexes}


def stamp(viewing: Viewing) -> str:
    """Return a text that changes when the page would. It holds no secret, and only players get the chat's count."""
    match = viewing.match
    seats = [(seat.holder, seat.joined, seat.sealed, seat.offers_draw) for seat in viewing.seats]
    return str((match.steps, match.status, bool(match.due_since), seats, viewing.seat and match.chat.count()))
