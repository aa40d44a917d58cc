"""Sorts what a player sent into standing orders, an answer, and scripts for coming phases."""

from dataclasses import dataclass, field, replace
from typing import Any

from games.kit.contract import AnyGame
from games.kit.engine import effort
from games.kit.engine.order_queue import Line, OrderQueue
from games.kit.engine.preconditions import preconditions
from games.kit.errors import Fault, Illegal, Refused
from games.kit.language.fitting import in_legal_order
from games.kit.language.lexicon import Lexicon
from games.kit.language.names import Names
from games.kit.language.parser import with_lines_replaced
from games.kit.language.rewording import Guess, Reworder
from games.kit.language.sentences import Rewording
from games.kit.language.statements import Correction, Do, Signal, Standing, Statement, rewritten
from games.kit.orders import Done, Pass
from games.kit.questions import Action, AnyQuestion
from games.kit.sides import Side

_MOST_PHASES_AHEAD = 10


@dataclass
class Submission:
    understood: list[str] = field(default_factory=list)
    """Every line as it was read, with names in full."""
    standing: list[Standing] = field(default_factory=list)
    signals: set[str] = field(default_factory=set)
    correction: Correction | None = None
    now: list[Line] = field(default_factory=list)
    later: list[list[Line]] = field(default_factory=list)
    unknown_names: list[Fault] = field(default_factory=list)
    """Lines that name something not in the view. An earlier line may yet create it."""
    guesses: list[Guess] = field(default_factory=list)
    """With one of these, nothing is carried out until the player confirms."""
    script: str = ""
    """The text, with each loosely worded line in the orders' own syntax. This is what is recorded and played."""

    @property
    def is_answer(self) -> bool:
        """Tell whether it answers the open question. Sending nothing at all is the empty answer."""
        return bool(self.now) or not self.understood


def read_submission(game: AnyGame, view: Any, side: Side, text: str) -> Submission:
    """Parse and sort a side's text. Raise `Refused` for lines that cannot be read, but check no rule.

    It takes the orders' own syntax alone, so that a record replays the same however loose wording comes to be read.
    """
    effort.spend(len(text))
    return _sorted(game.language.script(text), Names(game, view, side, short=True), text)


def read_typed(game: AnyGame, view: Any, side: Side, question: AnyQuestion | None, text: str) -> Submission:
    """Do as `read_submission` for a text that a player has just written, whose wording may be loose."""
    effort.spend(len(text))
    reader = _TypedLines(Names(game, view, side, short=True), Reworder(Lexicon(game, [(side, view)]), question))
    game.language.script(text, reader.read)
    statements = [(number, each) for number, line in reader.lines.items() for each in line]
    if question and (ordered := in_legal_order(statements)) != statements:
        places = iter(ordered)
        reader.reworded |= {number: [str(next(places)[1]) for _ in line] for number, line in reader.lines.items()}
        statements = ordered
    if reader.reworded and not statements:
        raise Refused([Fault(0, "", "None of these lines is an order", hint='To do nothing, write "pass".')])
    submission = _sorted(statements, reader.names, with_lines_replaced(text, reader.reworded))
    submission.unknown_names = [reader.with_nearest(fault) for fault in submission.unknown_names]
    submission.guesses = reader.guesses
    return submission


@dataclass
class _TypedLines:
    names: Names
    reworder: Reworder
    lines: dict[int, list[Statement]] = field(default_factory=dict)
    """The statements of each line that has any."""
    reworded: dict[int, list[str]] = field(default_factory=dict)
    guesses: list[Guess] = field(default_factory=list)

    def read(self, number: int, line: str) -> list[Statement]:
        """Read a line in the orders' own syntax if it is that, and loosely otherwise."""
        strict: Statement | None = None
        said: Rewording | None
        try:
            strict = self.names.game.language.statement(line)
            said = self.reworder.fitted(strict := _with_full_names(strict, self.names))
        except Illegal as error:
            said = self.reworder.read(line)
            if said is None and (strict is None or self.reworder.has_words_for_names(strict)):
                reason = Illegal("this cannot be read as an order") if strict else error
                raise self.reworder.explained(line, reason) from None
            said = said or Rewording([strict] if strict else [])
        statements = said.statements
        self.reworder.note(statements)
        if said.guess:
            self.guesses.append(Guess(line, "; ".join(map(str, statements)) or "no order", said.guess))
        if said.amends:
            above = next(reversed(self.lines))
            self.lines[above][-1], *statements = statements
            self.reworded[above] = list(map(str, self.lines[above]))
        if statements:
            self.lines[number] = statements
        if statements != [strict]:
            self.reworded[number] = list(map(str, statements)) or ["" if said.amends else f"# {line}"]
        return statements

    def with_nearest(self, fault: Fault) -> Fault:
        if fault.hint or "is not on the map" in fault.reason:
            return fault
        return Fault.of(fault.line, fault.text, self.reworder.explained(fault.text, Illegal(fault.reason, fault.rule)))


def _sorted(statements: list[tuple[int, Statement]], names: Names, script: str) -> Submission:
    submission = Submission(script=script)
    block = submission.now
    for number, statement in statements:
        try:
            statement = _with_full_names(statement, names)
        except Illegal as error:
            submission.unknown_names.append(Fault.of(number, str(statement), error))
        if block and statement == Do(Pass()):
            statement = Do(Done())
        submission.understood.append(str(statement))
        if isinstance(statement, Standing):
            submission.standing.append(statement)
        elif statement == Signal("next phase"):
            _close(block)
            block = []
            submission.later.append(block)
        elif isinstance(statement, Correction):
            submission.correction = statement
        elif isinstance(statement, Signal):
            submission.signals.add(statement.words)
        else:
            block.append(Line(number, str(statement)))
    submission.later = [lines for lines in submission.later if lines]
    if len(submission.later) > _MOST_PHASES_AHEAD:
        raise Refused(f"orders may be left for {_MOST_PHASES_AHEAD} phases at most")
    return submission


def _with_full_names(statement: Statement, names: Names) -> Statement:
    full: Statement = rewritten(statement, names.phrase)
    if isinstance(full, Standing) and full.subject:
        return replace(full, subject=names.name(full.subject, "subject"))
    return full


def _close(block: list[Line]) -> None:
    """End a phase's lines with `done`, since orders for the next phase imply it."""
    if block and block[-1].text.split()[0] not in ("done", "pass"):
        block.append(Line(block[-1].number, "done"))


def file_submission(
    game: AnyGame, view: Any, side: Side, queue: OrderQueue, question: AnyQuestion | None, submission: Submission
) -> None:
    """Put a submission on the side's queue, in place of any lines that were there."""
    for order in submission.standing:
        queue.set_standing(order)
    queue.resigned |= "resign" in submission.signals
    if "draw" in submission.signals:
        queue.draw_offered_on = view.turn
    if "draw withdraw" in submission.signals:
        queue.draw_offered_on = 0
    if submission.correction:
        queue.correction = submission.correction.pack
    if "cancel orders" in submission.signals:
        queue.script, queue.later, queue.watches, queue.preconditions = [], [], [], None
    if submission.is_answer:
        if question is None:
            hint = 'Standing orders can be sent at any time, and so can orders below a line "next phase".'
            raise Refused([Fault(0, "", "It is not your move", hint=hint)])
        queue.sealed = True
        if isinstance(question, Action):
            queue.script, queue.phase = submission.now or [Line(0, "pass")], question.phase(view)
            queue.watches, queue.skipped = [], False
        else:
            queue.answer = submission.now
    elif submission.later and question is None:
        queue.script, queue.phase = [], ""
    if submission.later or (submission.is_answer and isinstance(question, Action)):
        queue.later, queue.turn, queue.alarms = submission.later, view.turn, []
        waiting = question is None and submission.later
        queue.preconditions = preconditions(game, view, side, submission.later[0]) if waiting else None
