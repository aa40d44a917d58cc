"""Sums up a report's events in the few lines that open it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from games.kit.board import Board
from games.kit.engine.briefing import Briefing
from games.kit.events import Event, Lapsed, Skipped, StandingFired
from games.kit.scene import Scene
from games.kit.sides import SIDES, Side
from games.kit.words import counted, listed
from pbem.reports.contents import shortly

MOST_LINES = 4
_MOST_TARGETS, _MOST_SKIPPED = 3, 5


def is_skip(event: Event) -> bool:
    """Tell whether the event says that an order was not carried out. A `pass` or a `try` allows for that."""
    if isinstance(event, Lapsed):
        return not all(line.startswith("pass") for line in event.lines)
    return isinstance(event, Skipped) and not event.was_tried


def news_of(events: Iterable[Event]) -> list[Event]:
    """Leave out the headings, the routine, and the events that have a place of their own in a report."""
    told = (each for each in events if not (each.heading or each.is_routine()))
    return [each for each in told if not isinstance(each, Skipped | Lapsed | StandingFired)]


def skipped(events: Iterable[Event]) -> list[str]:
    """Word the side's orders that were not carried out."""
    lines = [each.text() for each in events if is_skip(each)]
    return _shortened(lines, _MOST_SKIPPED, "skipped orders")


def is_all_told(events: Sequence[Event]) -> bool:
    """Tell whether so little has happened that the opening lines say it all."""
    tried = any(isinstance(each, Skipped) and each.was_tried for each in events)
    return len(news_of(events)) <= MOST_LINES and sum(map(is_skip, events)) <= _MOST_SKIPPED and not tried


def highlights(events: Sequence[Event], briefing: Briefing, board: Board, earlier: Scene | None) -> list[str]:
    """Say what each side did, which objectives changed hands, and what was lost or is otherwise notable."""
    news = news_of(events)
    if is_all_told(events):
        return [*(each.text() for each in news), *_captures(briefing, board, earlier)]
    notable = [each.text() for each in news if _is_loss(each)]
    notable += [each.text() for each in news if each.notable and not _is_loss(each)]
    lines = [
        *filter(None, (_activity(briefing, board, news, side) for side in SIDES)),
        *_captures(briefing, board, earlier),
    ]
    return lines + _shortened(notable, MOST_LINES, "notable events") or [each.text() for each in news[-2:]]


def _shortened(lines: list[str], most: int, what: str) -> list[str]:
    return lines if len(lines) <= most else [*lines[: most - 1], f"{len(lines) - most + 1} more {what} are below."]


def _is_loss(event: Event) -> bool:
    return any("loss" in event.alarms(side) for side in SIDES) or any(each.kind == "loss" for each in event.traces())


def _activity(briefing: Briefing, board: Board, news: Sequence[Event], side: Side) -> str:
    counts: Counter[str] = Counter()
    targets: dict[str, None] = {}
    for event in news:
        traces = [trace for trace in event.traces() if trace.side == side and trace.path]
        counts.update({trace.kind for trace in traces})
        targets |= dict.fromkeys(board.label(trace.path[-1]) for trace in traces if trace.kind == "attack")
    deeds = [counted(counts[kind], kind) for kind in ("move", "flight", "retreat", "attack") if counts[kind]]
    where = f", on {shortly(targets, _MOST_TARGETS)}" if targets else ""
    who = briefing.sides[side] if briefing.viewer == "all" else "You" if side == briefing.viewer else "The enemy"
    return f"{who} made {listed(deeds)}{where}." if deeds else ""


def _captures(briefing: Briefing, board: Board, earlier: Scene | None) -> Iterator[str]:
    before = {each.hex: each.holder for each in earlier.objectives} if earlier else {}
    for side in SIDES:
        now = (each.hex for each in briefing.scene.objectives if each.holder == side)
        if taken := [board.label(hex) for hex in now if before.get(hex, side) != side]:
            who = "You now hold" if side == briefing.viewer else f"{briefing.sides[side]} now holds"
            yield f"{who} {listed(taken)}."
