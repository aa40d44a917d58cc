"""Defines what the general chooses for a phase: one of the staff's plans, and a few changes to its lines."""

import hashlib
import zlib
from collections.abc import Hashable, Sequence
from typing import Any

from msgspec import Struct

from games.kit.contract import AnyGame
from games.kit.questions import Action, AnyQuestion, Plan
from games.kit.sides import Side
from games.kit.staff import without_purposes

Answers = dict[str, list[str]]
"""The lines that the staff has given in one search, by a digest of all that they depend on."""


class Change(Struct, frozen=True, array_like=True):
    """Replaces a line the first time that the staff gives it. An empty `instead` drops it."""

    line: str
    instead: str


class Intent(Struct, frozen=True, array_like=True):
    plan: str = ""
    """The plan's `repr`, or nothing for the staff's own."""
    changes: tuple[Change, ...] = ()


def phase_of(question: AnyQuestion, view: Any) -> str:
    """Name the phase that a question belongs to. Each `Plan` is a phase of its own."""
    if isinstance(question, Action):
        return question.phase(view)
    return f"{type(question).__name__} {zlib.crc32(view.encode())}"


class Follower:
    """Gives the staff's lines under an intent. It stands in for `Game.staff`."""

    def __init__(
        self, game: AnyGame, plans: Sequence[Hashable], intent: Intent, phase: str, answers: Answers | None = None
    ) -> None:
        self.game, self.phase, self.answers = game, phase, {} if answers is None else answers
        self.plan = next((plan for plan in plans if repr(plan) == intent.plan), None)
        self.changes = list(intent.changes)
        """Those that have yet to be made."""

    def __call__(self, view: Any, side: Side, question: AnyQuestion) -> list[str]:
        lines = self._by_plan(view, side, question)
        if self.changes and phase_of(question, view) == self.phase:
            for change in [change for change in self.changes if change.line in lines]:
                if change.line in lines:
                    self.changes.remove(change)
                    lines = _changed(lines, change, question)
        return lines

    def _by_plan(self, view: Any, side: Side, question: AnyQuestion) -> list[str]:
        """Ask the staff, unless it has answered this already. Rollouts repeat each other until their dice differ."""
        game, plan = self.game, self.plan
        key = hashlib.sha256(view.encode() + f"{side} {question!r} {plan!r}".encode()).hexdigest()[:16]
        if key not in self.answers:
            given = game.staff(view, side, question) if plan is None else game.staff_by_plan(view, side, question, plan)
            self.answers[key] = without_purposes([str(line) for line in given]) or ["pass"]
        return self.answers[key]


def _changed(lines: list[str], change: Change, question: AnyQuestion) -> list[str]:
    """Make a change. In a phase, the lines after a new one are left off, since the staff is asked again."""
    at = lines.index(change.line)
    before, after = lines[:at], lines[at + 1 :]
    if not change.instead:
        return [*before, *after] or ["done"]
    return [*before, f"try {change.instead}", *(after if isinstance(question, Plan) else [])]
