"""Answers one question for one side from what is on its queue, so that the player need not be asked."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

from games.kit.contract import AnyGame
from games.kit.engine import effort
from games.kit.engine.order_queue import Line, OrderQueue
from games.kit.engine.preconditions import change_in, preconditions
from games.kit.errors import Illegal, Postponed
from games.kit.events import Event, Lapsed, Skipped, StandingFired
from games.kit.language.names import Names
from games.kit.language.statements import Do, If, Standing, StopIf, orders_in
from games.kit.orders import Done, OnSkip, Order, Pass, Situation
from games.kit.questions import Action, AnyQuestion, Choice, Interrupt, Plan
from games.kit.sides import Side
from games.kit.syntax import first_words

MOST_REPEATS = 50
_MOST_EXPANSIONS = 1000


class Observer:
    """Is told what becomes of each line. A dry run overrides these methods, and real play ignores them."""

    def carried_out(self, line: Line, question: AnyQuestion, view: Any, order: Order) -> None:
        return

    def expanded(self, line: Line, order: Order) -> None:
        return

    def failed(self, line: Line, error: Illegal, *, excused: bool) -> None:
        return


class Interpreter:
    def __init__(
        self,
        game: AnyGame,
        side: Side,
        queue: OrderQueue,
        question: AnyQuestion,
        view: Any,
        tell: Callable[[Event], None],
        observer: Observer,
    ) -> None:
        assert isinstance(question, Choice | Plan)
        self.game, self.side, self.queue, self.view = game, side, queue, view
        self.question: Choice[Any, Any] | Plan[Any, Any] = question
        self.tell, self.observer = tell, observer
        self.names = Names(game, view, side, short=False)
        self.by_standing_order = False
        self.may_ask = True
        """If false, the default policy stands in for a standing order of `ask`."""
        self.unmet: list[str] = []
        """Collects the lines that did nothing because their conditions did not hold."""

    def answer(self) -> list[Order] | None:
        """Answer from the player's lines, else with a forced answer, else by a standing order. None means ask."""
        orders = self._from_lines()
        return self.automatic_answer() if orders is None else orders

    def automatic_answer(self) -> list[Order] | None:
        """Return the only legal answer or, failing that, the one that a standing order gives."""
        orders = self._checked(self.question.forced(self.view))
        if orders is None and (decided := self.standing_answer()):
            standing, orders = decided
            self.by_standing_order = True
            if self.question.remarkable(orders):
                self.tell(StandingFired(str(standing), [str(order) for order in orders]))
        return orders

    def standing_answer(self) -> tuple[Standing, list[Order]] | None:
        question = self.question
        if question.standing is None:
            return None
        subjects, interrupt = question.subjects(self.view), isinstance(question, Interrupt)
        standing = self.queue.standing_for(self.game.language, question.standing.kind, subjects, interrupt=interrupt)
        if standing.policy == "ask":
            if self.may_ask:
                return None
            standing = Standing(question.standing.kind, question.standing())
        orders = self._checked(question.decide(self.view, standing.policy))
        return None if orders is None else (standing, orders)

    def _checked(self, answer: Order | list[Order] | None) -> list[Order] | None:
        """Put an automatic answer through the same check as a player's, and return the checked orders."""
        if answer is None:
            return None
        checked: list[Order] = []
        for order in answer if isinstance(answer, list) else [answer]:
            checked.append(self._check(order, checked))
        return checked

    def _check(self, order: Order, earlier: Sequence[Order] = ()) -> Order:
        question = self.question
        checked: Order = (
            question.check(self.view, order, earlier)
            if isinstance(question, Plan)
            else question.check(self.view, order)
        )
        return checked

    def _resolved(self, order: Order) -> Order:
        """Return the order with its names looked up, or raise `Illegal` if the question takes no such order."""
        accepts = self.question.accepts
        if isinstance(order, Done | Pass) and not isinstance(order, accepts):
            order = Done() if Done in accepts else Pass()
        if not isinstance(order, accepts):
            verbs = ", ".join(dict.fromkeys(first_words(kind)[0] for kind in accepts))
            hint = f'Now you can write: {verbs}. Orders for a coming phase go below a line "next phase".'
            raise Illegal("that order cannot be given at this point", hint=hint)
        return self.names.phrase(order)

    def _from_lines(self) -> list[Order] | None:
        queue, question = self.queue, self.question
        if isinstance(question, Action):
            order = self._from_script(question)
            return None if order is None else [order]
        lines, queue.answer = queue.answer, None
        if lines is None and isinstance(question, Plan):
            lines = self._take_later()
        return None if lines is None else self._whole_answer(lines)

    @cached_property
    def _situation(self) -> Situation:
        grid, pieces = self.game.board(self.view).grid, self.game.scene(self.view).pieces
        effort.spend(effort.PIECE * len(pieces))
        return Situation(self.view, self.side, grid, pieces, self.queue.alarms)

    def _branch(self, line: Line) -> Do | None:
        """Judge a line's conditions, and return the branch that applies, if any."""
        statement: object = self.game.language.statement(line.text)
        while isinstance(statement, If):
            statement = statement.then if statement.test.holds(self._situation) else statement.otherwise
        if statement is None:
            self.unmet.append(line.text)
        return statement if isinstance(statement, Do) else None

    def _fail(self, line: Line, error: Illegal, *, excused: bool) -> None:
        self.observer.failed(line, error, excused=excused)
        self.tell(Skipped(line.text, error.reason, error.rule))

    def _lapse(self, lines: Sequence[Line], reason: str) -> None:
        if texts := [line.text for line in lines if line.text not in ("done", "done anyway")]:
            self.tell(Lapsed(texts, reason))

    def _whole_answer(self, lines: list[Line]) -> list[Order] | None:
        """Return a plan's orders, or an interrupt's one order. Return None if any line is wrong."""
        orders: list[Order] = []
        is_plan, sound = isinstance(self.question, Plan), True
        for line in lines:
            effort.spend(effort.LINE + len(orders))
            do = self._branch(line)
            if do is None or (isinstance(do.order, Done | Pass) and (is_plan or orders)):
                continue
            try:
                if orders and not is_plan:
                    hint = 'Orders for a coming phase go below a line "next phase".'
                    raise Illegal("this question takes one order", hint=hint)
                orders.append(self._check(self._resolved(do.order), orders))
                self.observer.carried_out(line, self.question, self.view, orders[-1])
            except Illegal as error:
                self._fail(line, error, excused=do.tentative)
                sound &= do.tentative
        try:
            if isinstance(self.question, Plan) and sound:
                self.question.complete(self.view, orders)
            elif sound and not orders:
                raise Illegal("none of these lines answers the question")
        except Illegal as error:
            self._fail(Line(0, "your orders"), error, excused=False)
            return None
        return orders if sound else None

    def _take_later(self) -> list[Line] | None:
        """Take the script that was left for this phase. It lapses if the position that it assumed has changed."""
        queue = self.queue
        if not queue.later:
            return None
        orders = self._orders_in(queue.later[0])
        fits = not orders or isinstance(orders[0], self.question.accepts)
        reason = None
        if self.view.turn > queue.turn + 1:
            reason = "a whole turn has gone by"
        elif not fits:
            return None
        elif queue.preconditions is not None:
            reason = change_in(queue.preconditions, preconditions(self.game, self.view, self.side, queue.later[0]))
        queue.preconditions = None
        if reason:
            self._lapse([line for lines in queue.later for line in lines], reason)
            queue.later = []
            return None
        return queue.later.pop(0)

    def _open_phase(self, phase: str) -> None:
        queue = self.queue
        carried = [line for line in queue.script if _is_pass_until(self.game.language.statement(line.text))]
        self._lapse([line for line in queue.script if line not in carried], "their phase ended")
        if carried and self.view.turn != queue.turn:
            self._lapse(carried, "the turn ended")
            carried = []
        queue.phase, queue.skipped, queue.watches = phase, False, []
        queue.script = carried or self._take_later() or []

    def _stop(self, reason: str) -> None:
        queue = self.queue
        self._lapse([*queue.script, *(line for lines in queue.later for line in lines)], reason)
        queue.script, queue.later, queue.watches, queue.preconditions, queue.skipped = [], [], [], None, False

    def _triggered_stop(self) -> str | None:
        for text in self.queue.watches:
            watch = self.game.language.statement(text)
            if isinstance(watch, StopIf) and watch.test.holds(self._situation):
                return text
        return None

    def _from_script(self, question: Action[Any, Any]) -> Order | None:
        queue = self.queue
        if (phase := question.phase(self.view)) != queue.phase:
            self._open_phase(phase)
        index = expansions = 0
        while index < len(queue.script):
            effort.spend(effort.LINE + effort.PIECE * (index + len(queue.watches)))
            if stop := self._triggered_stop():
                self._stop(f'your "{stop}" came true')
                return None
            line = queue.script.pop(index)
            statement = self.game.language.statement(line.text)
            if isinstance(statement, StopIf):
                queue.watches.append(line.text)
                continue
            above = self._orders_in(queue.script[:index])
            if question.defers(self.view, self._orders_in([line]), above, conditional=isinstance(statement, If)):
                queue.script.insert(index, line)
                index += 1
                continue
            do = self._branch(line)
            if do is None:
                continue
            if do.until and (line.repeats >= MOST_REPEATS or do.until.holds(self._situation)):
                if _is_pass_until(do):
                    queue.script.insert(index, line)
                    self._stop(f'"{do.until}" came true')
                continue
            if index and isinstance(do.order, Done | Pass):
                queue.script.insert(index, line)
                break
            if isinstance(do.order, Done | Pass) and not do.until and not self._may_end(do.order):
                continue
            again = [Line(line.number, str(do), line.repeats + 1)] if do.until else []
            try:
                order = self._resolved(do.order)
                parts = question.expand(self.view, order)
                if parts is not None:
                    expansions += 1
                    if expansions > _MOST_EXPANSIONS:
                        raise Illegal("this order stands for too many others")
                    queue.script[index:index] = [Line(line.number, str(Do(p, do.tentative))) for p in parts] + again
                    self.observer.expanded(line, order)
                    continue
                order = self._check(order)
            except Postponed:
                queue.script.insert(index, line)
                index += 1
            except Illegal as error:
                if not line.repeats:
                    self._fail(line, error, excused=do.tentative)
                    queue.skipped |= not do.tentative
            else:
                queue.script[index:index] = again
                self.observer.carried_out(line, question, self.view, order)
                return order
        filler = question.mark_time(self.view, self._orders_in(queue.script)) if index else None
        return None if filler is None else self._check(filler)

    def _orders_in(self, lines: Sequence[Line]) -> list[Order]:
        return [order for line in lines for order in orders_in(self.game.language.statement(line.text))]

    def _may_end(self, order: Order) -> bool:
        """Tell whether a `done` ends the phase. After a skipped line it does so only if the player allows that."""
        queue = self.queue
        if isinstance(order, Done) and Done not in self.question.accepts and Pass not in self.question.accepts:
            return False
        if not queue.skipped or order == Done(anyway=True):
            return True
        policy = queue.standing_for(self.game.language, OnSkip.kind, (), interrupt=False).policy
        if policy == OnSkip("go-on"):
            return True
        self._stop("an earlier line was skipped")
        return False


def _is_pass_until(statement: object) -> bool:
    """Tell whether a line is `pass until ...`, the one line that outlives its phase."""
    return isinstance(statement, Do) and statement.until is not None and isinstance(statement.order, Pass)
