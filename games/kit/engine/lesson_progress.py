"""Tells how far a player has come in a lesson, from that side's view and events."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from games.kit.contract import AnyGame
from games.kit.language.names import Names
from games.kit.language.statements import StopIf, rewritten
from games.kit.lessons import Lesson
from games.kit.orders import Situation
from games.kit.sides import Side


class Progress(NamedTuple):
    steps: int = 0
    """How many are done."""
    events: int = 0
    """How many of the side's events are too old to count for the next step."""


def advance(game: AnyGame, lesson: Lesson, progress: Progress, view: Any, events: Sequence[str]) -> Progress:
    """Return the progress after a submission, which may do several steps. `events` names all that the side was told."""
    done, used = progress
    for step in lesson.steps[done:]:
        if step.event and step.event not in events[used:]:
            break
        if (step.finished and not view.outcome) or (step.until and not _holds(game, view, lesson.side, step.until)):
            break
        done, used = done + 1, events.index(step.event, used) + 1 if step.event else used
    return Progress(done, len(events)) if done > progress.steps else progress


def _holds(game: AnyGame, view: Any, side: Side, condition: str) -> bool:
    statement = rewritten(game.language.statement(f"stop if {condition}"), Names(game, view, side, short=True).phrase)
    assert isinstance(statement, StopIf)
    return statement.test.holds(Situation(view, side, game.board(view).grid, game.scene(view).pieces, ()))
