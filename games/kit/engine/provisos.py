"""Words a draft's lines so that they say what they count on, since the dice may fall otherwise than in its dry run."""

from typing import Any

from games.kit.conditions import EnemyIn
from games.kit.engine.dry_run import DryRun
from games.kit.engine.order_queue import Line
from games.kit.engine.runner import Step, Table
from games.kit.engine.submissions import Submission
from games.kit.events import Event
from games.kit.language.statements import Do, If, Test
from games.kit.orders import Done, Order, Pass
from games.kit.questions import Action, AnyQuestion
from games.kit.sides import ALL, Audience, Side
from games.kit.syntax import named_in


class DraftRun(DryRun):
    """Plays a draft, and notes which of its lines lean on a made-up die.

    An order against a hex that an earlier one has fought over becomes `if enemy in HEX then ...`. One for a unit that
    has been diced for, or that leads into or past such a hex, becomes a `try`. So does any that follows the
    opponent's go.
    """

    def __init__(self, table: Table, side: Side) -> None:
        self.reworded: dict[int, str] = {}
        """By line, for the lines that were taken last."""
        self._doubtful_units: set[str] = set()
        self._doubtful_hexes: set[str] = set()
        self._vacated: set[str] = set()
        self._last_units: list[str] = []
        self._opponent_has_acted = False
        super().__init__(table, side)

    def take(self, submission: Submission) -> None:
        self.reworded = {}
        super().take(submission)

    def carried_out(self, line: Line, question: AnyQuestion, view: Any, order: Order) -> None:
        if isinstance(question, Action):
            self._note(line, view, order)
        super().carried_out(line, question, view, order)

    def expanded(self, line: Line, order: Order) -> None:
        self._note(line, self.view(self.side), order)
        super().expanded(line, order)

    def _note(self, line: Line, view: Any, checked: Order) -> None:
        statement = self.game.language.statement(line.text)
        if line.number in self.reached or not isinstance(statement, Do):
            return
        named = list(named_in(statement.order))
        self._last_units = [name for category, name in named if category == "unit"]
        doubtful = [name for _, name in named if name in self._doubtful_hexes]
        target = doubtful.pop(0) if doubtful and self._holds_enemy(view, doubtful[0]) else None
        tentative = self._opponent_has_acted or bool(doubtful or self._doubtful_units.intersection(self._last_units))
        tentative |= not target and self._passes_fighting(view, checked)
        if statement.until or isinstance(statement.order, Done | Pass) or not (target or tentative):
            return
        self._doubtful_units.update(self._last_units)
        then = Do(statement.order, tentative or statement.tentative)
        self.reworded[line.number] = str(If(Test((((True, EnemyIn(target)),),)), then) if target else then)

    def _passes_fighting(self, view: Any, order: Order) -> bool:
        """Tell whether a spelt-out order starts or passes beside a hex that an enemy may or may not have left."""
        grid = self.game.board(view).grid
        path = [name for _, name in named_in(order) if name in grid] if self._vacated else []
        near = ((hex, 1 if index else 2) for index, hex in enumerate(path))
        return any(
            grid.distance(hex, other) <= radius for hex, radius in near for other in self._vacated if other in grid
        )

    def _holds_enemy(self, view: Any, hex: str) -> bool:
        return any(piece.hex == hex and piece.side != self.side for piece in self.game.scene(view).pieces)

    def _answer(self, side: Side, question: AnyQuestion, step: Step) -> list[Order] | None:
        self._opponent_has_acted |= side != self.side and isinstance(question, Action)
        return super()._answer(side, question, step)

    def _die(self, audience: Audience, faces: int, why: str) -> int:
        self._doubtful_units.update(self._last_units)
        return super()._die(audience, faces, why)

    def _tell(self, step: Step, audience: Audience, event: Event) -> None:
        super()._tell(step, audience, event)
        if audience in (ALL, self.side):
            for trace in event.traces():
                if trace.kind in ("attack", "retreat"):
                    self._doubtful_hexes.update(trace.path[-1:])
                if trace.kind in ("loss", "retreat") and trace.side != self.side:
                    self._vacated.update(trace.path[:1])
