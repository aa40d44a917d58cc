"""Computes a side's position after the lines it has drafted so far, and the orders that it could add to them.

It all comes from a dry run on the side's own view. A dry run makes up its dice, so what is drawn stops at the
first die: after that, only the side's own ordered moves are shown.
"""

import contextlib
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import Any

import msgspec

from games.kit.engine.dry_run import DryRun, TooMuchWork, bounded, check, without_faults
from games.kit.engine.order_queue import Line
from games.kit.engine.runner import Step, Table
from games.kit.engine.submissions import read_typed
from games.kit.errors import Fault, Illegal, Refused
from games.kit.events import Event
from games.kit.language.names import Names
from games.kit.orders import Order
from games.kit.questions import Action, AnyQuestion, Choice, Option, Plan, options_of
from games.kit.scene import Piece, Scene, Trace
from games.kit.sides import ALL, Audience, Side
from games.kit.syntax import named_in

_NEXT_PHASE = re.compile(r"^[ \t]*next[ \t]+phase[ \t]*$", re.IGNORECASE | re.MULTILINE)
_NEAREST_ACTORS, _NEAREST_MOVERS = 8, 1


class _WatchedRun(DryRun):
    """Makes a dry run, and remembers the last position that did not depend on a made-up die."""

    def __init__(self, table: Table, side: Side) -> None:
        self.sure: Scene | None = None
        self.traces: list[Trace] = []
        self.untraced: dict[int, Order] = {}
        """The orders of a script that drew no arrow of their own, by their place in `foreseen`."""
        self._certain, self._as_ordered = True, False
        super().__init__(table, side, describing=True)
        self.real_view = table.view(side)

    @property
    def certain(self) -> bool:
        return self._certain

    @certain.setter
    def certain(self, value: bool) -> None:
        if self._certain and not value:
            scene = self.game.scene(self.view(self.side))
            self.sure = msgspec.json.decode(msgspec.json.encode(scene), type=Scene)
        self._certain, self._as_ordered = value, False

    def carried_out(self, line: Line, question: AnyQuestion, view: Any, order: Order) -> None:
        super().carried_out(line, question, view, order)
        if isinstance(question, Action):
            self._as_ordered, self.untraced[len(self.foreseen)] = True, order

    def _tell(self, step: Step, audience: Audience, event: Event) -> None:
        super()._tell(step, audience, event)
        for trace in event.traces() if audience in (ALL, self.side) else ():
            if trace.side == self.side and (self._as_ordered or trace.kind == "attack"):
                self.traces.append(Trace(trace.kind, trace.side, list(trace.path)))
                self.untraced.pop(len(self.foreseen), None)


class DraftPreview:
    def __init__(self, table: Table, side: Side, text: str, script: Callable[[str], str] = str) -> None:
        """Run the drafted lines. `script` puts the staff's lines in place of an `accept`."""
        self.game, self.side = table.game, side
        self.question: AnyQuestion | None = None
        """What the next line would answer; None where no more can be added."""
        self.new_phase = False
        """Whether that line must follow a `next phase`."""
        self.earlier: list[Order] = []
        self.faults: list[Fault] = []
        self.dry_run = _WatchedRun(table, side)
        try:
            text = script(text)
            with bounded():
                self._play(text)
            if self.dry_run.faults or self._doubtful:
                check(table, side, text)
        except Refused as refusal:
            self.faults = refusal.faults
            if not self.dry_run.foreseen and not isinstance(refusal, TooMuchWork):
                self._play_good_lines(table, text)
            if isinstance(refusal, TooMuchWork):  # it may have been stopped in the middle of an order
                self.dry_run, self.question = _WatchedRun(table, side), None
        self.view = self.dry_run.view(side)
        self.board = self.game.board(self.view)

    def _play_good_lines(self, table: Table, text: str) -> None:
        """Show the lines that can be read, when others cannot."""
        if all(fault.line for fault in self.faults):
            self.dry_run = _WatchedRun(table, self.side)
            try:
                with bounded():
                    self._play(without_faults(text, self.faults))
            except Refused:
                self.dry_run, self.question = _WatchedRun(table, self.side), None

    def _play(self, text: str) -> None:
        """Play all but the last phase. Play that too if it is a script, but only check it if it is a plan."""
        dry_run, side = self.dry_run, self.side
        self._doubtful = False
        start = max((found.end() for found in _NEXT_PHASE.finditer(text)), default=0)
        if start:
            self._take(text[:start])
        asked = None if dry_run.ended else dry_run.awaited.get(side)
        phase = asked.phase(dry_run.view(side)) if isinstance(asked, Action) else None
        if asked is None:
            self._doubtful = bool(text.strip())
            return
        dry_run.playable &= isinstance(asked, Action)
        dry_run.planned = []
        answered = self._take("\n" * text[:start].count("\n") + text[start:])
        if isinstance(asked, Plan):
            self.question, self.earlier = asked, dry_run.planned
        elif not answered:
            self.question = asked
        elif not dry_run.ended:
            following = dry_run.awaited[side]
            self.new_phase = not isinstance(following, Action) or following.phase(dry_run.view(side)) != phase
            self.question = following if dry_run.certain or not self.new_phase else None

    def _take(self, text: str) -> bool:
        view, question = self.dry_run.view(self.side), self.dry_run.awaited.get(self.side)
        submission = read_typed(self.game, view, self.side, question, text)
        self._doubtful |= bool(submission.unknown_names)
        answers = bool(submission.now)  # playing the lines uses them up
        if submission.understood:
            self.dry_run.take(submission)
        return answers

    @cached_property
    def _last_scene(self) -> Scene:
        scene: Scene = self.game.scene(self.view)
        return scene

    @cached_property
    def drawing(self) -> tuple[Scene, list[Trace]]:
        """Return the scene and the arrows to draw. An order that is not yet carried out is a dotted arrow."""
        sure, traces = self.dry_run.sure, list(self.dry_run.traces)
        moved: dict[str, str] = {}
        if sure:
            ends = {trace.path[-1] for trace in traces if trace.kind == "move" and trace.path}
            moved = {p.name: p.hex for p in self._last_scene.pieces if p.side == self.side and p.hex and p.hex in ends}
        scene = sure or self._last_scene
        places = {piece.name: piece.hex for piece in scene.pieces if piece.side == self.side}
        for order in (*self.dry_run.untraced.values(), *self.earlier):
            names = [name for _, name in named_in(order)]
            hexes = [name for name in names if name in self.board.grid]
            units = [name for name in names if name in places]
            start = next((moved.get(unit, places[unit]) for unit in units), None)
            if not units:
                traces += [Trace("flight", self.side, [name]) for name in hexes]
            elif hexes and start is None and order in self.earlier:
                moved |= {unit: hexes[0] for unit in units if not places[unit]}
            elif hexes and start != hexes[-1]:
                traces.append(Trace("flight", self.side, [start, *hexes] if start else hexes[-1:]))
        pieces = [_moved(p, moved[p.name]) if p.side == self.side and p.name in moved else p for p in scene.pieces]
        return msgspec.structs.replace(scene, pieces=pieces), traces

    @cached_property
    def _unsettled(self) -> set[str | None]:
        """Return the hexes that made-up dice have emptied of the enemy, or filled with it."""
        if not self.dry_run.sure:
            return set()
        before, after = (
            {p.hex for p in scene.pieces if p.side != self.side} for scene in (self.dry_run.sure, self._last_scene)
        )
        return (before ^ after) - {None}

    @cached_property
    def actors(self) -> list[str]:
        return list(self.question.actors(self.view)) if self.question else []

    def options(self, actor: str | None) -> list[Option]:
        if self.question is None or (actor is not None and actor not in self.actors):
            return []
        found = options_of(self.question, self.view, actor, self.earlier)
        return [option for option in found if option.hex not in self._unsettled]

    def options_at(self, target: str) -> list[Option]:
        """List what the nearest pieces could do to a hex, and the orders for no one piece that could go there.

        An empty hex gets the orders of fewer pieces, and of the next that is off the map.
        """
        grid, able, pieces = self.board.grid, set(self.actors), self._last_scene.pieces
        placed = [(grid.distance(p.hex, target), p.name) for p in pieces if p.name in able and p.hex]
        is_empty = all(piece.hex != target for piece in pieces)
        nearest = [name for _, name in sorted(placed)[: _NEAREST_MOVERS if is_empty else _NEAREST_ACTORS]]
        on_map = {name for _, name in placed}
        waiting = [name for name in self.actors if name not in on_map][:1]
        found = [option for actor in (None, *waiting, *nearest) for option in self.options(actor)]
        offered = [*self._aimed_at(target), *(option for option in found if option.hex == target)]
        return list({str(option.order): option for option in offered}.values())

    def _aimed_at(self, target: str) -> Iterator[Option]:
        """Yield the buttons' orders that name one hex, with the target in its place, where the rules allow that."""
        lines: dict[str, None] = {}
        for words in (str(option.order).split() for option in self.options(None) if not option.hex):
            if sum(word in self.board.grid for word in words) == 1:
                lines[" ".join(target if word in self.board.grid else word for word in words)] = None
        for line in list(lines)[:_NEAREST_ACTORS]:
            with contextlib.suppress(Illegal):
                self.describe(line)
                yield Option(self._order(line), target)

    @property
    def prompt(self) -> str:
        """Say what is wanted after the drafted lines. The question's own words would tell of made-up dice."""
        if self.question is None:
            return "Your draft is complete. Send it, or change a line."
        if not self.dry_run.certain:
            return "Your draft has come to a die or an enemy choice. Send it to see the result, or plan on."
        opening = f"Further orders are for the next phase ({self._last_scene.when}). " if self.new_phase else ""
        return opening + self.question.click_prompt(self.view)

    @property
    def sure_view(self) -> Any:
        """Return the view after the draft or, if made-up dice have shaped that, the view before it."""
        return self.dry_run.real_view if self.dry_run.sure else self.view

    def _order(self, line: str) -> Order:
        return Names(self.game, self.view, self.side, short=True).phrase(self.game.language.order(line))

    def describe(self, line: str) -> list[str]:
        """Describe the path, cost or odds of one more order. Raises `Illegal` if it could not be added."""
        question, order = self.question, self._order(line)
        if question is None or not isinstance(order, question.accepts):
            raise Illegal("that order cannot be given at this point")
        if isinstance(question, Plan):
            order = question.check(self.view, order, self.earlier)
        elif isinstance(question, Choice) and not _is_shorthand(question, self.view, order):
            order = question.check(self.view, order)
        notes: Iterable[str] = question.describe(self.view, order)
        return list(notes)


def _is_shorthand(question: AnyQuestion, view: Any, order: Order) -> bool:
    return isinstance(question, Action) and question.expand(view, order) is not None


def _moved(piece: Piece, to: str) -> Piece:
    if piece.hex == to:
        return piece
    return msgspec.structs.replace(piece, hex=to, box="", status=[*piece.status, "as drafted"])
