"""Checks and previews a script by playing it on the sender's own view, with made-up dice that nobody is shown."""

import contextlib
import copy
import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import product
from typing import Any

from games.kit.engine import effort
from games.kit.engine.interpreter import Interpreter, Observer
from games.kit.engine.order_queue import Line
from games.kit.engine.runner import Step, Table
from games.kit.engine.submissions import Submission, file_submission, read_typed
from games.kit.errors import DeadEnd, Diverged, Fault, Illegal, Refused, Unforeseeable
from games.kit.events import Event
from games.kit.flow import Effect
from games.kit.language.frames import goal_of, units_of
from games.kit.language.parser import with_lines_replaced
from games.kit.language.statements import orders_in
from games.kit.orders import Order, Pass
from games.kit.questions import Action, AnyQuestion, Interrupt
from games.kit.scene import detours
from games.kit.sides import ALL, Audience, Side

MOST_WORK = 1_000_000
"""What one check may spend, in the units of `effort`. docs/hosts/speed.md compares it with the staff's drafts."""
_BYTES_A_UNIT = 200
_LUCKS = ("middling", "low", "high", "any", "any other")
_MOST_ROLLS = 20_000
_MOST_FAULTS = 10
_MOST_RETRIES = 3
_TRY_HINT = 'To leave it to the dice, begin the line with "try": it is then passed over if it still fails.'


@dataclass
class Foreseen:
    """Records how one order went in a dry run."""

    line: int
    order: str
    notes: list[str]
    certain: bool
    """False once the result depends on a die or on the opponent."""


class DryRun(Table, Observer):
    """Plays a side's view as a match of its own, in which the opponent has only its default standing orders."""

    def __init__(self, table: Table, side: Side, luck: str = "middling", *, describing: bool = False) -> None:
        question = table.awaited.get(side)
        self.playable = question is not None and not isinstance(question, Interrupt) and table.on_checkpoint
        super().__init__(table.game, table.checkpoint_view(side) if self.playable else table.view(side).clone())
        self.side, self.describing, self.observer = side, describing, self
        self.queues[side] = copy.deepcopy(table.queues[side])
        self.certain, self.ended = True, False
        self.foreseen: list[Foreseen] = []
        self.planned: list[Order] = []
        """The checked orders of the plan that was answered last."""
        self.faults: dict[int, tuple[Fault, bool]] = {}
        """By line, with whether the fault is certain."""
        self.reached: set[int] = set()
        self.long_shots: set[int] = set()
        """The failed lines that an attack above them may make legal, if the enemy gives way as no luck here has it."""
        self._attacked: set[str] = set()
        self._hoping: set[str] = set()
        self._luck, self._random, self._rolls = luck, random.Random(luck), 0
        if self.playable and not self._reaches(question):
            self.playable, self.state = False, table.view(side).clone()
        if not self.playable:
            self.awaited = {} if question is None else {side: question}

    def _reaches(self, question: AnyQuestion | None) -> bool:
        """Tell whether the view alone leads to the question. It does not if a secret is the reason for asking."""
        try:
            self._replay([])
        except (Unforeseeable, Diverged):
            return False
        return type(self.awaited.get(self.side)) is type(question)

    def take(self, submission: Submission) -> None:
        """Carry a submission out as far as the view allows."""
        side, question = self.side, self.awaited.get(self.side)
        file_submission(self.game, self.view(side), side, self.queues[side], question, submission)
        if question is None or not submission.is_answer:
            return
        if not self.playable:
            Interpreter(
                self.game, side, self.queues[side], question, self.view(side), lambda event: None, self
            ).answer()
            self.ended = True
            return
        try:
            self._run(Step(), self._die)
        except (Unforeseeable, DeadEnd):
            self.ended = True
        self.ended |= side not in self.awaited or self.outcome is not None

    def _begin_segment(self) -> Effect | None:
        # Each segment stores and views the whole position, so its cost grows with the position's size.
        effort.spend(len(self._checkpoint) // _BYTES_A_UNIT)
        return super()._begin_segment()

    def _die(self, audience: Audience, faces: int, why: str) -> int:
        self.certain, self._rolls = False, self._rolls + 1
        if self._rolls > _MOST_ROLLS:
            raise Unforeseeable
        # Every tenth die may show any face, so that a rule which rolls until it gets one comes to an end.
        if self._luck == "middling" and self._rolls % 10:
            return self._random.randint(1 + faces // 3, faces - faces // 3)
        if self._luck in ("low", "high") and self._random.random() < 0.97:
            return 1 if self._luck == "low" else faces
        return self._random.randint(1, faces)

    def _tell(self, step: Step, audience: Audience, event: Event) -> None:
        """Raise an event's alarms and, in a preview, warn of a detour. Nobody reads a dry run's events."""
        self._raise_alarms(audience, event)
        if self.planned and audience in (ALL, self.side):
            attacks = (each for each in event.traces() if (each.kind, each.side) == ("attack", self.side))
            self._attacked.update(hex for each in attacks for hex in each.path[-1:])
        if self.describing and self.foreseen and audience in (ALL, self.side):
            self.foreseen[-1].notes += detours(self.game.board(self.state).grid, event.traces(), self.side)

    def _answer(self, side: Side, question: AnyQuestion, step: Step) -> list[Order] | None:
        if side == self.side:
            orders = super()._answer(side, question, step)
            return (orders or self._by_default(side, question)) if isinstance(question, Interrupt) else orders
        if isinstance(question, Interrupt):
            self.certain = False
            return super()._answer(side, question, step)
        view = self.view(side)
        if isinstance(question, Action) and question.phase(view) == self.queues[self.side].phase:
            # The sides alternate within one phase: look further ahead, as if the opponent did nothing.
            self.certain = False
            with contextlib.suppress(Illegal):
                return [question.check(view, Pass())] if Pass in question.accepts else None
        return None

    def _by_default(self, side: Side, question: Interrupt[Any, Any]) -> list[Order]:
        """Answer as the default standing order would, for a player who has chosen to be asked."""
        self.certain, view = False, self.view(side)
        order = question.decide(view, question.standing()) if question.standing else None
        if order is None:
            raise Unforeseeable
        return [question.check(view, order)]

    def carried_out(self, line: Line, question: AnyQuestion, view: Any, order: Order) -> None:
        self.reached.add(line.number)
        self.planned.append(order)
        notes = list(question.describe(view, order)) if self.describing else []
        self.foreseen.append(Foreseen(line.number, str(order), notes, self.certain))

    def expanded(self, line: Line, order: Order) -> None:
        """Show a shorthand once, above the orders that it stands for."""
        if line.number not in self.reached:
            self.reached.add(line.number)
            self.foreseen.append(Foreseen(line.number, str(order), [], self.certain))

    def failed(self, line: Line, error: Illegal, *, excused: bool) -> None:
        note = f"Would be skipped: {Fault.of(0, '', error)}"
        self.foreseen.append(Foreseen(line.number, line.text, [note], self.certain))
        if not excused and line.number not in self.faults:
            self.faults[line.number] = Fault.of(line.number, line.text, error), self.certain
            if line.number and self._attacked and len(self.faults) <= _MOST_FAULTS and self._counts_on_attack(line):
                self.long_shots.add(line.number)

    def _counts_on_attack(self, line: Line) -> bool:
        """Tell whether the line sends units into or past a hex that was attacked, or goes on from a line that does."""
        view, orders = self.view(self.side), orders_in(self.game.language.statement(line.text))
        grid, units = self.game.board(view).grid, {name for order in orders for name in units_of(order)}
        starts = {each.hex for each in self.game.scene(view).pieces if each.name in units and each.hex}
        goals = {goal for order in orders if (goal := goal_of(order)) and goal in grid}
        is_beyond = any(
            grid.distance(target, goal) < grid.distance(start, goal)
            for target, start, goal in product(self._attacked, starts, goals)
            if target in grid and start in grid
        )
        if counts := is_beyond or not units.isdisjoint(self._hoping):
            self._hoping |= units
        return counts


@dataclass
class Preview:
    submission: Submission
    foreseen: list[Foreseen] = field(default_factory=list)
    phase_stays_open: bool = False
    """Whether the side would be asked again in the same phase, having not written `done`."""
    long_shots: list[Fault] = field(default_factory=list)
    """The lines that are taken although they work only if an attack above them clears the way."""


class TooMuchWork(Refused):
    def __init__(self) -> None:
        super().__init__(
            "These orders take too much work to check. Leave out lines that cannot succeed, or send them in parts: "
            'a phase stays open until you write "done"'
        )


class PartlyWrong(Refused):
    """Raised by a preview that has wrong lines and good ones. `rest` previews the good ones."""

    def __init__(self, faults: Iterable[Fault], rest: Preview) -> None:
        super().__init__(faults)
        self.rest = rest


@contextlib.contextmanager
def bounded() -> Iterator[effort.Budget]:
    """Raise `TooMuchWork` from the block once it has done more work than one request may cost."""
    with effort.limited(MOST_WORK, TooMuchWork) as budget:
        yield budget


@bounded()
def check(table: Table, side: Side, text: str, *, describing: bool = False, hopeful: bool = False) -> Preview:
    """Raise `Refused` unless the script is legal as far as the side can know.

    A line that follows a die is refused only if it fails with every kind of luck that is tried. A `hopeful` check
    lets it stand even then if it counts on an attack: should it fail in play, it is skipped like any other.
    """
    if table.outcome:
        raise Refused("The match is over")
    submission = read_typed(table.game, table.view(side), side, table.awaited.get(side), text)
    if submission.correction and submission.correction.pack:
        table.find_pack(submission.correction.pack)
    first = DryRun(table, side, describing=describing)
    first.take(copy.deepcopy(submission))
    faults = {fault.line: fault for fault in submission.unknown_names if fault.line not in first.reached}
    faults |= {line: fault for line, (fault, certain) in first.faults.items() if certain and line not in faults}
    doubted = {line: fault for line, (fault, _) in first.faults.items() if line not in faults}
    for luck in _LUCKS[1:]:
        if doubted:
            another = DryRun(table, side, luck)
            another.take(copy.deepcopy(submission))
            doubted = {line: fault for line, fault in doubted.items() if line in another.faults}
    long_shots = [doubted.pop(line) for line in sorted(first.long_shots) if hopeful and line in doubted]
    for line, fault in doubted.items():
        faults[line] = Fault(line, fault.text, fault.reason, fault.rule, f"{fault.hint} {_TRY_HINT}".strip())
    if faults:
        raise Refused([faults[line] for line in sorted(faults)][:_MOST_FAULTS])
    ends = any(line.text.split()[0] in ("done", "pass") for line in submission.now)
    stays_open = isinstance(table.awaited.get(side), Action) and submission.is_answer and not ends and not first.ended
    return Preview(submission, first.foreseen, stays_open, long_shots)


def preview(table: Table, side: Side, text: str) -> Preview:
    """Check a script as `check` does, and describe each order's path, cost and odds.

    Where only some lines are wrong, the refusal is a `PartlyWrong`, which shows the others.
    """
    try:
        return check(table, side, text, describing=True, hopeful=True)
    except Refused as error:
        refusal = error
    faults = list(refusal.faults)
    with contextlib.suppress(TooMuchWork), bounded():
        for _ in range(_MOST_RETRIES):
            text = without_faults(text, faults)
            if not all(fault.line for fault in faults) or not text.strip():
                break
            try:
                rest = check(table, side, text, describing=True, hopeful=True)
            except Refused as error:
                faults += error.faults
            else:
                if rest.submission.understood:
                    refusal = PartlyWrong(sorted(faults, key=lambda fault: fault.line), rest)
                break
    raise refusal


def without_faults(text: str, faults: Iterable[Fault]) -> str:
    """Blank the lines that are wrong, so that the others keep their numbers."""
    return with_lines_replaced(text, {fault.line: [""] for fault in faults})
