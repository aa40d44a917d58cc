"""Brings a line that is worded as people write to the syntax that is echoed and recorded.

Each word must be part of an order, a listed filler or a harmless aside. Any other reading is marked as a guess.
"""

import contextlib
import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from games.kit.errors import Illegal
from games.kit.language import english, fitting
from games.kit.language.context import Context
from games.kit.language.lexicon import Lexicon
from games.kit.language.names import Names
from games.kit.language.nearest import explained
from games.kit.language.remarks import is_chat, is_heading, is_instruction, is_remark, may_be_order, may_qualify
from games.kit.language.sentences import Rewording, read_sentence
from games.kit.language.statements import Do, Statement, orders_in, rewritten
from games.kit.orders import Done, Hold, Order, Pass
from games.kit.questions import Action, AnyQuestion
from games.kit.syntax import named_in

MOST_CHARACTERS = 400
"""A longer sentence is read only in the orders' own syntax."""
_MOST_SENTENCES, _MOST_EXPLAINED = 20, 20
_ENDINGS = ([Do(Done())], [Do(Pass())])
_DECLINING = re.compile(
    r"no (?P<more>more |further |other )?(?P<what>[a-z]+)(?: [a-z]+)?(?: (?:(?:for|from) me|yet|needed|this [a-z]+|"
    r"for now|today|thx|thanks|please))*"
)
_DOING_NOTHING = re.compile(
    r"(?:i|we) (?:will not|won't|do not|don't|can't|cannot|am not going to) (?:want to )?(?:move|attack|do anything)"
    r"(?: (?:again|anything|any more|this [a-z]+|now|yet))*"
)
_ABBREVIATIONS = "".join(
    rf"(?<!\b{each}\.)"
    for each in ("[a-z]", "st", "mt", "bn", "co", "vs", "no", "div", "rgt", "regt", "bde", "inf", "cav", "sqn")
)
_WITHDRAWN_HEX = re.compile(
    r"(?P<before>(?:^|[.!?] )(?:(?!\d{4})[^.!?])*?)\b[a-z]?\d{4}[?.!,]* (?:(?:no|sorry|oops|wait),? )*"
    r"(?:make (?:that|it)|i meant?|or rather) (?=[a-z]?\d{4}(?:$|[.!]))"
)
"""The one hex of a sentence, which the next words take back: "to 2128? No, make that 2228"."""
_BETWEEN_SENTENCES = re.compile(
    rf"(?<=[.!?]){_ABBREVIATIONS}(?<!^\d\.) |(?:[,;]| -+| and) (?={english.HANDING_OVER.pattern}\W*$)", re.IGNORECASE
)


class Guess(NamedTuple):
    """Describes a line that must not be carried out until the player has seen how it was read."""

    typed: str
    read: str
    why: str

    def __str__(self) -> str:
        return f'"{self.typed}" is read as "{self.read}", which {self.why}.'


class Reworder:
    """Reads the lines of one script or mail, from the top down."""

    def __init__(self, lexicon: Lexicon, question: AnyQuestion | None = None) -> None:
        self.context, self.language = Context(lexicon, question), lexicon.game.language
        self._explained = 0

    def note(self, statements: Sequence[Statement]) -> None:
        """Take in a line that stands above those still to be read."""
        self.context.note([self._with_full_names(each) for each in statements])

    def _with_full_names(self, statement: Statement) -> Statement:
        for side, view in self.context.lexicon.views:
            with contextlib.suppress(Illegal):
                full: Statement = rewritten(statement, Names(self.context.lexicon.game, view, side, short=True).phrase)
                return full
        return statement

    def read(self, line: str, *, goes_on: bool = False) -> Rewording | None:
        """Return what the line says, or None if that is unknown. "1/11 stays put" says nothing, and gives no statement.

        Raise `Ambiguous` if it could say two things. It `goes_on` if it is a later sentence of a paragraph.
        """
        if sentences := self._readable(line):
            with self.context.steps.for_one_line():
                return self._read(sentences, self.context.branch(), goes_on=goes_on)
        return None

    def has_unread_part(self, line: str) -> bool:
        """Tell whether a line has several sentences, of which one may be an order but cannot be read."""
        sentences, context = self._readable(line), self.context.branch()
        with context.steps.for_one_line():
            for sentence in sentences if len(sentences) > 1 else ():
                try:
                    said = read_sentence(sentence, context, goes_on=True)
                except Illegal:
                    return False
                if said is None and may_be_order(sentence, context):
                    return True
                context.note(said.statements if said else [])
        return False

    def _readable(self, line: str) -> list[str]:
        """Return the line's sentences, or none if it is beyond the limits or takes something back."""
        is_long = len(line) > MOST_CHARACTERS * _MOST_SENTENCES
        if is_long or self.context.steps.are_spent or english.RETRACTING.search(line.lower()):
            return []
        sentences = _sentences(line)
        return sentences * (
            len(sentences) <= _MOST_SENTENCES and all(len(each) <= MOST_CHARACTERS for each in sentences)
        )

    def _read(self, sentences: list[str], context: Context, *, goes_on: bool) -> Rewording | None:
        statements, guesses, amends, others = list[Statement](), list[str](), False, list[str]()
        for sentence in sentences:
            said = _handing_over(sentence, context, goes_on=bool(guesses))
            said = said or read_sentence(sentence, context, goes_on=goes_on or bool(statements))
            if said is None:
                others.append(sentence)
            elif not (statements[-1:] in _ENDINGS and said.statements in _ENDINGS):
                amends |= said.amends and not statements
                statements = [*statements[: -1 if said.amends else None], *said.statements]
                guesses.append(said.guess)
                context.note(said.statements)
        orders = [order for each in statements for order in orders_in(each)]
        rest = [each for each in others if not _declines(each, orders, self.context)]
        if (not guesses and rest == others) or any(may_be_order(each, context) for each in rest):
            return None
        others = [each for each in rest if not is_heading(each, orders, context)]
        telling = [each for each in others if not is_chat(each, context)]
        if any([each] in _ENDINGS and orders_in(following) for each, following in pairwise(statements)):
            guesses.append("ends your phase before its last order")
        guesses += [f'passes over "{each}"' for each in telling]
        why = ", and ".join(dict.fromkeys(filter(None, guesses)))
        return Rewording(statements, why, amends, [each for each in others if each not in telling])

    def may_be_order(self, line: str) -> bool:
        """Tell whether a line that cannot be read tells some of the player's units to do something."""
        return any(may_be_order(each, self.context) for each in _sentences(line[:MOST_CHARACTERS]))

    def may_qualify(self, line: str) -> bool:
        """Tell whether a line that cannot be read may take back, limit or add to the order above it."""
        sentences, context = _sentences(line[:MOST_CHARACTERS]), self.context
        return any(may_qualify(each, context) for each in sentences[:1]) or any(
            is_instruction(each, context) for each in sentences
        )

    def is_remark(self, line: str) -> bool:
        """Tell whether a line that names an enemy or a place is only talk about the opponent's play."""
        sentences = _sentences(line) if len(line) <= MOST_CHARACTERS else []
        remarks = [each for each in sentences if is_remark(each, self.context)]
        return bool(remarks) and all(each in remarks or is_chat(each, self.context) for each in sentences)

    def has_words_for_names(self, statement: Statement) -> bool:
        """Tell whether a line fits the syntax only because words such as "the" are taken for names."""
        names = {name.lower() for order in orders_in(statement) for _, name in named_in(order)}
        return any(not self.context.lexicon.find(each) for each in names & {*english.FILLERS, *english.PREPOSITIONS})

    def fitted(self, statement: Statement) -> Rewording:
        """Mend an order that is well formed but cannot be meant as it stands, since it would be refused.

        It is not asked for now, as `advance` is not in a movement phase; or it moves a unit that has yet to arrive;
        or it moves as one stack units that stand apart.
        """
        context = self.context
        if not isinstance(statement, Do) or statement != Do(order := statement.order) or not context.question:
            return Rewording([statement])
        if context.is_asked_for(type(order)) or isinstance(order, Done | Pass | Hold):
            return Rewording([Do(each) for each in fitting.by_stack(order, context)])
        read = self.read(str(order))
        orders = [each for one in read.statements for each in orders_in(one)] if read else []
        is_better = orders and all(context.is_asked_for(type(each)) for each in orders)
        return read if read and is_better else Rewording([statement])

    def explained(self, line: str, error: Illegal) -> Illegal:
        """Add the nearest orders to the reason why a line cannot be read."""
        self._explained += 1
        if self._explained > _MOST_EXPLAINED or len(line) > MOST_CHARACTERS:
            return error
        if self.context.steps.are_spent:
            return Illegal("there are too many loosely worded lines to read", hint="Send them in parts.")
        sentences, context = _sentences(line), self.context
        if len(sentences) > 1:
            unread = (each for each in sentences if may_be_order(each, context) and not self._reads(each))
            line = next(unread, line)
        return explained(line, error, context)

    def _reads(self, sentence: str) -> bool:
        try:
            return self.read(sentence) is not None
        except Illegal:
            return False


def sentences_of(line: str) -> list[str]:
    """Return a line's sentences as they are typed."""
    return [each.strip() for each in _BETWEEN_SENTENCES.split(line) if re.search(r"\w", each)]


def _sentences(line: str) -> list[str]:
    text = english.folded(english.SIGN_OFF.sub("", english.GREETING.sub("", line.strip())))
    return [each.rstrip(".! ") for each in sentences_of(_WITHDRAWN_HEX.sub(r"\g<before>", text))]


def _declines(sentence: str, orders: list[Order], context: Context) -> bool:
    """Tell whether a sentence such as "no chemicals this turn" declines what none of the orders can have."""
    if orders and all(isinstance(order, Done | Pass) for order in orders) and _DOING_NOTHING.fullmatch(sentence):
        return True
    if not (found := _DECLINING.fullmatch(sentence)):
        return False
    roles = ((frame, each.role) for frame in context.frames for each in frame.meanings.get(found["what"], ()))
    kinds = {frame.order for frame, role in roles if role in ("verb", "word")}
    above = [order for line in context.above for each in line for order in orders_in(each)]
    return bool(kinds) and (bool(found["more"]) or kinds.isdisjoint(map(type, (*above, *orders))))


def _handing_over(sentence: str, context: Context, *, goes_on: bool) -> Rewording | None:
    """Read "over to you" as the end of the phase, where nothing else can give the opponent the move."""
    question = context.question
    if not english.HANDING_OVER.fullmatch(sentence) or not isinstance(question, Action):
        return None
    if question.alternates or Done not in question.accepts:
        return None
    has_orders = context.visited or any(orders_in(each) for line in context.above for each in line)
    return Rewording([Do(Done())], "" if has_orders or goes_on else "ends your phase without any order")
