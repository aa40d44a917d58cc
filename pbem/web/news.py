"""Find what has happened since a visitor last looked."""

import json
import re
from collections.abc import Iterable

from games.kit.scene import Trace
from pbem.matches.models import Seat
from pbem.matches.window import SeenEvent
from pbem.reports import summary
from pbem.reports.order_forms import Json
from pbem.web.access import Viewing
from pbem.web.models import Visit
from pbem.web.outcomes import split_attacks

MOST_STEPS = 100
_YOU = re.compile(r'"[^"]*"|\b(you)(rs?)?\b', re.IGNORECASE)


def news_begins(viewing: Viewing, *, looking: bool = False) -> int:
    """Return the step after which the news begins. It changes only with more news, and not with a reload.

    A page that reloads by itself may go unread, so the news never begins later than the side's own last orders.
    """
    match, seat = viewing.match, viewing.seat
    if seat is None:
        return max(match.steps - 2, 0)
    visit = Visit.objects.filter(seat=seat).first() or Visit(seat=seat)
    if match.steps > visit.to:
        read = min(max(visit.to, seat.reported_from), _step_of_last_orders(seat))
        visit.after, visit.to = max(read, match.steps - MOST_STEPS, visit.after), match.steps
        if looking and not match.due_since:
            Visit.objects.update_or_create(seat=seat, defaults={"after": visit.after, "to": visit.to})
    return visit.after


def _step_of_last_orders(seat: Seat) -> int:
    """Return the step that the side's latest orders answered, or 0 if it has sent none lately."""
    has_sent = False
    for step, stored in seat.match.entries.order_by("-n").values_list("step", "body")[: 4 * MOST_STEPS]:
        if step is None:
            body = json.loads(stored)
            has_sent |= body["type"] == "order" and body["side"] == seat.side
        elif has_sent:
            return step
    return 0


def traces_of(told: Iterable[SeenEvent]) -> list[Trace]:
    return [trace for each in told for trace in each.event.traces()]


def latest_traces(viewing: Viewing) -> list[Trace]:
    """Return the opponent's moves and all fighting. The visitor's own moves count if the opponent made none."""
    traces = traces_of(viewing.window.events(news_begins(viewing)))
    theirs = [trace for trace in traces if trace.side != viewing.viewer or trace.kind != "move"]
    return theirs if any(trace.kind == "move" for trace in theirs) else traces


def line_of(told: SeenEvent, viewing: Viewing) -> Json:
    hexes = list(dict.fromkeys(name for trace in told.event.traces() for name in trace.path))
    text = told.event.text()
    if addressed := next((seat for seat in viewing.seats if seat.side == told.audience != viewing.viewer), None):
        text = in_third_person(text, addressed.side_name)
    only = addressed.side_name if addressed else ""
    return {"text": text, "heading": told.event.heading, "private": told.private, "told": only, "hexes": hexes}


def in_brief(viewing: Viewing, told: Iterable[SeenEvent], after: int) -> list[tuple[str, str]]:
    """Sum the news up, with each attack's outcome first. Each line comes with its kind: outcome, missed or other.

    The opening of a lesson is no news.
    """
    window, events = viewing.window, [each.event for each in told]
    if viewing.seat and hasattr(viewing.match, "lesson") and not _step_of_last_orders(viewing.seat):
        return []
    earlier = window.scene_after(after) if after else None
    attacks, rest = split_attacks(events)
    highlights = summary.highlights(rest, window.briefing, window.board, earlier)
    return [
        *((str(attack), "outcome") for attack in attacks),
        *((line, "missed") for line in summary.skipped(events)),
        *((line, "other") for line in highlights),
    ]


def in_third_person(text: str, name: str) -> str:
    """Reword what was told to a side for another reader. Words in quotation marks stay as they are."""
    return _YOU.sub(lambda found: found[0] if not found[1] else f"{name}'s" if found[2] else name, text)


def stamp(viewing: Viewing) -> str:
    """Return a text that changes when the page would. It holds no secret, and only players get the chat's count."""
    match = viewing.match
    seats = [(seat.holder, seat.joined, seat.sealed, seat.offers_draw) for seat in viewing.seats]
    return str((match.steps, match.status, bool(match.due_since), seats, viewing.seat and match.chat.count()))
