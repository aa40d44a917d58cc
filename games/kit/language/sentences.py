"""Reads one loosely worded sentence: its orders, a condition around them, or more about the order above."""

import re
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from games.kit.errors import is_allowed
from games.kit.language import english, fitting
from games.kit.language.circumstances import condition_in, with_hexes
from games.kit.language.clauses import Reading, phrases_in
from games.kit.language.conditionals import TRYING, Reader, read_conditional
from games.kit.language.context import Context
from games.kit.language.exceptions import read_with_exception
from games.kit.language.frames import frame_of, units_of
from games.kit.language.meanings import meaning_of
from games.kit.language.policies import nearest_policies, policies_in
from games.kit.language.remarks import only_stays
from games.kit.language.statements import Do, Signal, Standing, Statement, orders_in
from games.kit.language.tokens import Token, words_of
from games.kit.orders import Done, Hold, Order, Pass
from games.kit.questions import Action
from games.kit.syntax import grammar

_REQUEST = re.compile(
    r"^(?:(?:please|and),? )?(?:could|can|would|will) you (?:please |kindly )?(?!tell|see|say)([^?]*)\??$"
)
_PLEASE = re.compile(r"^(?:can|could) (?!(?:i|we|you)\b)([^?]*?),? please\??$")
_CALL_BACK = re.compile(
    r"(?:(?:and|but|please|do) )*(?:(?:stop|(?:come|get) back to me|(?:call|ask|mail) me(?: back| again)?|"
    r"check with me)(?: and)?,? )+if (?P<test>.+)"
)
_OR_STAYS = re.compile(
    r"(?:[,;] else|[,;]? otherwise|[,;]? if not),? (?:(?:it|she|they) )?"
    r"(?:(?:stays?|holds?|waits?)(?: put)?|(?:don't|do not)(?: bother| attack)?|not|no attack)\W*$"
)
_JOINS_IN = re.compile(
    r"(?P<units>.+?) (?:will )?(?:also )?(?:joins?(?: in)?|takes? part|attacks? (?:too|as well|with (?:it|them)))"
    r"(?: (?:in )?(?:the|this|that) (?:attack|assault))?(?: too| as well)?|"
    r"(?:(?:and|also) )*(?:use|add|throw in|call in) (?P<added>.+?)(?: too| as well)?"
)
_LIKEWISE = re.compile(
    r"(?:and )?(?P<before>.+?),? (?:(?:will )?do(?:es)? (?:the same|likewise|too)|likewise|ditto|too|as well)|"
    r"(?:and )?(?:so do(?:es)?|(?:the )?same (?:goes )?(?:for|with)|ditto(?: for)?|likewise,?) (?P<after>.+)"
)
_JOINT = re.compile(r"(?:[,;]| -+)? (?:and|but|where)(?: then)? |(?:[,;]| -+) (?:then )?")
_HOLDING_OUT = re.compile(r"\b(?:hold|defend)")
_ALL_TURN = re.compile(r"\b(?:rest|remainder) of (?:the|this) (?:game[- ])?turn\b")
_OPENING = re.compile(r"^(?:(?:and|also|then|it|they|she|i|we|i'll|we'll|will|please|add|throw in|this is|it's) )+")


class Rewording(NamedTuple):
    statements: list[Statement]
    guess: str = ""
    """Why the player must see this reading before it is carried out, worded to follow "which"."""
    amends: bool = False
    """The first statement takes the place of the last one above."""
    talk: Sequence[str] = ()
    """The line's sentences that were passed over as talk, in lower case."""


def read_sentence(text: str, context: Context, *, goes_on: bool) -> Rewording | None:
    """Return what a sentence in lower case says. It `goes_on` from an order on its own line."""
    text = _PLEASE.sub(r"\1", _REQUEST.sub(r"\1", text))
    if english.NOT_AN_ORDER.search(text):
        return None
    if text.startswith("standing ") and (strict := _parsed([with_hexes(text, context)], "", context)):
        return strict
    if standing := _with_policies(text, context, goes_on=goes_on):
        return standing
    said = _orders(text, context, goes_on=goes_on)
    is_in_doubt = said and (said.guess or not said.statements or _HOLDING_OUT.search(text))
    return None if is_in_doubt and nearest_policies(text, context) else said


def _with_policies(text: str, context: Context, *, goes_on: bool) -> Rewording | None:
    """Read a standing order, or orders and then one for their units: "moves to Fulda and must never retreat"."""
    is_about_above = re.match(r"(?:(?:and|then) )*(?:it|she|they)\b|hold (?:it|there)\b", text)
    if policies := policies_in(text, context, context.units_above() if is_about_above else ()):
        return Rewording([*policies])
    for joint in reversed(list(_JOINT.finditer(text))[-2:]):
        head, tail = text[: joint.start()], text[joint.end() :]
        if nearest_policies(tail, context) and (first := read_sentence(head, context, goes_on=goes_on)):
            after = context.branch()
            after.note(first.statements)
            subjects = [each.subject for each in first.statements if isinstance(each, Standing) and each.subject]
            units = after.units_above() if first.statements else []
            if first.statements and (policies := policies_in(tail, after, subjects or units)):
                return first._replace(statements=[*first.statements, *policies])
    return None


def _orders(text: str, context: Context, *, goes_on: bool) -> Rewording | None:
    if (found := _CALL_BACK.fullmatch(text)) and (condition := condition_in(found["test"], context)):
        return _parsed([f"stop if {condition}"], "", context)
    if re.match(r"(?:standing|stop if)\s", text):
        return _parsed([with_hexes(text, context)], "", context)
    text = _OR_STAYS.sub("", english.SO_I_PASS.sub("", text))
    for may_guess in (False, True):
        read = partial(meaning_of, context=context, goes_on=goes_on, may_guess=may_guess)
        reading = read(text)
        is_asked_for = (
            context.question and reading and all(context.is_asked_for(type(order)) for order in reading.orders)
        )
        if not (reading and is_asked_for and not reading.guess) and (more := _addition(text, context, read)):
            return more
        if not reading and (again := _repetition(text, context, read)):
            return again
        if not reading or reading.guess:
            lines = read_conditional(text, context, read)
            if lines and (said := _parsed(*lines, context)) and not (reading and said.guess):
                return said
            reading = read_with_exception(text, context, goes_on=goes_on) or reading
        if reading and TRYING.search(text) and not text.partition(" to try ")[1]:
            return _tried(_plain(reading, context))
        if reading and reading.orders[-1:] == (Pass(),) and _ALL_TURN.search(text):
            return _passing_on(_plain(reading, context), context)
        if reading:
            return _plain(reading, context)
        if only_stays(text, context):
            return Rewording([])
    return None


def _plain(reading: Reading, context: Context) -> Rewording:
    """Make statements of a reading. Its first order may be the attack that ends the move above."""
    orders, last = list(reading.orders), context.last_order
    whole = fitting.joined(last, orders[0], context) if last and orders else None
    orders[:1] = [whole] if whole else orders[:1]
    is_asked_for = all(context.is_asked_for(type(each)) for each in orders if not isinstance(each, Done | Pass | Hold))
    is_late = bool(orders) and context.has_ended and not isinstance(orders[0], Done | Pass)
    guess = reading.guess or ("" if is_asked_for and not is_late else "is no order for this phase")
    return Rewording([Do(order) for order in orders], guess, amends=whole is not None)


def _passing_on(said: Rewording, context: Context) -> Rewording:
    """Make a last `pass` go on to the end of the turn."""
    if not context.lexicon.pieces or not isinstance(context.question, Action | None):
        return said._replace(guess=said.guess or "passes only once")
    *orders, _ = said.statements
    has_orders = orders or context.visited or any(orders_in(each) for line in context.above for each in line)
    ending: list[Statement] = [Do(Done()), Signal("next phase")] if has_orders else []
    if context.question is None and not orders:
        is_begun = any(line[-1] == Signal("next phase") for line in context.above[-1:])
        ending = [] if is_begun else [Signal("next phase")]
    passing = context.language.statement(f"pass until turn {context.view.turn + 1}")
    return said._replace(statements=[*orders, *ending, passing])


def _tried(said: Rewording) -> Rewording:
    orders = (order for each in said.statements for order in orders_in(each))
    return said._replace(statements=[Do(order, not isinstance(order, Done | Pass | Hold)) for order in orders])


def _addition(text: str, context: Context, read: Reader) -> Rewording | None:
    """Read "1/319 supports" or "use chemicals" as more of the order above."""
    last = context.last_order
    if not last or not (frame := frame_of(type(last))):
        return None
    joining = _JOINS_IN.fullmatch(text) if frame.verb == "attack" else None
    phrases = phrases_in([Token(word) for word in words_of(text)[0]])
    has_word = any(each.role == "word" for phrase in phrases for each in frame.meanings.get(phrase, ()))
    if not (joining or has_word or "advance if vacated" in phrases):
        return None
    is_joined = joining and (joining["units"] or not has_word)
    more = f"with {joining['units'] or joining['added']}" if joining and is_joined else _OPENING.sub("", text)
    reading = read(f"{str(last).lower()}, {more}")
    if reading and len(reading.orders) == 1 and _adds_to(reading.orders[0], last):
        if reading.guess and str(reading.orders[0]).lower() == str(last).lower():
            return None
        return Rewording([Do(reading.orders[0])], reading.guess, amends=True)
    return None


def _repetition(text: str, context: Context, read: Reader) -> Rewording | None:
    """Read "2/325 does the same" as the order above for other units."""
    found, last = _LIKEWISE.fullmatch(text), context.last_order
    units = " ".join(units_of(last)).lower() if last else ""
    if not found or not last or not units or not (frame := frame_of(type(last))):
        return None
    reading = read(f"{str(last).lower()} ".replace(f" {units} ", f" {found['before'] or found['after']} ", 1).strip())
    if not reading or not reading.orders:
        return None
    guess = "is a second attack, and no part of the first" if frame.verb == "attack" else reading.guess
    return Rewording([Do(order) for order in reading.orders], guess)


def _adds_to(order: Order, earlier: Order) -> bool:
    """Tell whether an order says all that an earlier one does."""
    if type(order) is not type(earlier):
        return False
    for field in grammar(type(order)).fields:
        old, new = (str(getattr(each, field.name)).lower().strip("[]") for each in (earlier, order))
        if getattr(earlier, field.name) != field.default and not (new.startswith(old) if field.many else new == old):
            return False
    return True


def _parsed(texts: list[str], guess: str, context: Context) -> Rewording | None:
    statement = context.language.statement
    is_read = all(is_allowed(statement, text) for text in texts)
    return Rewording([statement(text) for text in texts], guess) if is_read else None
