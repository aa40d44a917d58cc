"""Reads one loosely worded sentence: its orders, a condition around them, or more about the order above."""

import re
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from games.kit.errors import is_allowed
from games.kit.language import english, fitting
from games.kit.language.clauses import Reading, phrases_in
from games.kit.language.context import Context
from games.kit.language.frames import frame_of, goal_of, units_of
from games.kit.language.meanings import Ambiguous, meaning_of
from games.kit.language.statements import Do, Statement
from games.kit.language.tokens import Token, words_of
from games.kit.orders import Done, Hold, Order, Pass
from games.kit.syntax import grammar

_CONDITIONAL = re.compile(
    r"(?P<test>if\s.+?)(?:,? then\s|[,:]\s)(?P<then>.+?)(?:[,;]? (?:else|otherwise),?\s(?P<otherwise>.+))?"
)
_TRAILING_TEST = re.compile(r"(?P<order>.+?),?\s(?P<test>(?:if|until|unless)\s.+)")
_IF_ABLE = (
    r"if (?:possible|able|allowed|(?:it is|it's|they are|they're) still (?:held|there|occupied)|"
    r"(?:(?:it|she) is |(?:it|she)'s |they are |they're )?(?:still )?(?:in|within) range|"
    r"(?:i|we|it|she|they) (?:still )?ha(?:ve|s) (?:an action|the actions|(?:the|enough) (?:points|movement|mps?))"
    r"(?: left)?|(?:there (?:is|are) )?(?:an |any )?actions? (?:is |are )?(?:left|remains?)|"
    r"(?:it|she|they|i|we) (?:still )?can(?: (?:get there|get that far|reach(?: it)?|make it))?)"
)
_TENTATIVE = re.compile(rf"(?:try(?: to)?|{_IF_ABLE},?)\s(?P<first>.+)|(?P<last>.+?),? {_IF_ABLE}\W*")
_SECOND_BEST = re.compile(
    rf"(?:try(?: to)? )?(?P<first>.+?)(?:,? {_IF_ABLE})?[,;.]? (?:(?:and|or|but) )?"
    r"(?:otherwise|else|failing that|if not|if that(?:'s| is) (?:too far|blocked)|"
    r"if (?:it|she|they) can(?:'|no)t),? (?:to |just )?(?P<second>.+?)\W*"
)
_THAT = r"(?:that|this|it|they|the (?:attack|assault|first attack|hex|town|city|enemy|defenders?))"
_FAILS = (
    rf"if (?:{_THAT} (?:fails?|holds?(?: out)?|survives?|does(?:n't| not) (?:work|fall)|(?:is|are) still (?:there|"
    r"held))|"
    r"necessary|needed)"
)
_WORKS = (
    rf"if {_THAT} (?:succeeds?|works|wins?|takes? it|captures? it|falls|is (?:cleared|taken|vacated)|"
    r"(?:is|are) (?:destroyed|eliminated))"
)
_ON_RESULT = re.compile(
    rf"(?:{_FAILS}|(?P<won>{_WORKS})),? (?:then )?(?P<then>.+)|(?P<first>.+?),? (?:{_FAILS}|(?P<won_after>{_WORKS}))"
)
_OR_STAYS = re.compile(
    r"(?:[,;] else|[,;]? otherwise|[,;]? if not),? (?:(?:it|she|they) )?(?:stays?|holds?|waits?)(?: put)?\W*$"
)
_JOINS_IN = re.compile(
    r"(?P<units>.+?) (?:will )?(?:also )?(?:joins?(?: in)?|takes? part|attacks? (?:too|as well|with (?:it|them)))"
    r"(?: (?:in )?(?:the|this|that) (?:attack|assault))?(?: too| as well)?"
)
_LIKEWISE = re.compile(
    r"(?:and )?(?P<before>.+?),? (?:(?:will )?do(?:es)? (?:the same|likewise|too)|likewise|ditto|too|as well)|"
    r"(?:and )?(?:so do(?:es)?|(?:the )?same (?:goes )?(?:for|with)|ditto(?: for)?|likewise,?) (?P<after>.+)"
)
_OPENING = re.compile(r"^(?:(?:and|also|then|it|they|she|i|we|i'll|we'll|will|please|add|throw in|this is|it's) )+")

_Reader = Callable[[str], Reading | None]


class Rewording(NamedTuple):
    statements: list[Statement]
    guess: str = ""
    """Why the player must see this reading before it is carried out, worded to follow "which"."""
    amends: bool = False
    """The first statement takes the place of the last one above."""


def read_sentence(text: str, context: Context, *, goes_on: bool) -> Rewording | None:
    """Return what a sentence in lower case says. It `goes_on` from an order on its own line."""
    if english.NOT_AN_ORDER.search(text):
        return None
    if re.match(r"(?:standing|stop if)\s", text):
        return _parsed([_with_hexes(text, context)], "", context)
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
        if reading:
            return _plain(reading, context)
        if said := _conditional(text, context, read):
            return said
    return None


def _plain(reading: Reading, context: Context) -> Rewording:
    """Make statements of a reading. Its first order may be the attack that ends the move above."""
    orders, last = list(reading.orders), context.last_order
    whole = fitting.joined(last, orders[0], context) if last and orders else None
    orders[:1] = [whole] if whole else orders[:1]
    is_asked_for = all(context.is_asked_for(type(each)) for each in orders if not isinstance(each, Done | Pass | Hold))
    guess = reading.guess or ("" if is_asked_for else "is no order for this phase")
    return Rewording([Do(order) for order in orders], guess, amends=whole is not None)


def _addition(text: str, context: Context, read: _Reader) -> Rewording | None:
    """Read "1/319 supports" or "use chemicals" as more of the order above."""
    last = context.last_order
    if not last or not (frame := frame_of(type(last))):
        return None
    joining = _JOINS_IN.fullmatch(text) if frame.verb == "attack" else None
    phrases = phrases_in([Token(word) for word in words_of(text)[0]])
    has_word = any(each.role == "word" for phrase in phrases for each in frame.meanings.get(phrase, ()))
    if not (joining or has_word or "advance if vacated" in phrases):
        return None
    more = f"with {joining['units']}" if joining else _OPENING.sub("", text)
    reading = read(f"{str(last).lower()}, {more}")
    if reading and len(reading.orders) == 1 and _adds_to(reading.orders[0], last):
        return Rewording([Do(reading.orders[0])], reading.guess, amends=True)
    return None


def _repetition(text: str, context: Context, read: _Reader) -> Rewording | None:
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


def _conditional(text: str, context: Context, read: _Reader) -> Rewording | None:
    if (found := _SECOND_BEST.fullmatch(text)) and (moves := _either_move(found["first"], found["second"], read)):
        return _parsed(*moves, context)
    if (found := _ON_RESULT.fullmatch(text)) and (hex := context.hex_attacked_above()):
        test = f"{'not ' * bool(found['won'] or found['won_after'])}enemy in {hex}"
        if (then := read(found["then"] or found["first"])) and then.orders:
            return _parsed([f"if {test} then {order}" for order in then.orders], then.guess, context)
    if (found := _TENTATIVE.fullmatch(text)) and (tried := read(found["first"] or found["last"])):
        is_whole = len(tried.orders) < 2 or found["first"] or len({type(each) for each in tried.orders}) == 1
        sure = 0 if is_whole else len(tried.orders) - 1
        texts = [f"{'try ' * (at >= sure)}{order}" for at, order in enumerate(tried.orders)]
        return _parsed(texts, tried.guess, context) if texts else None
    if found := _CONDITIONAL.fullmatch(text):
        branches = [read(each) for each in (found["then"], found["otherwise"]) if each]
        if len(single := [each for each in branches if each and len(each.orders) == 1]) == len(branches):
            orders = " else ".join(str(each.orders[0]) for each in single)
            guess = max(each.guess for each in single)
            return _parsed([f"{_with_hexes(found['test'], context)} then {orders}"], guess, context)
    elif (found := _TRAILING_TEST.fullmatch(text)) and (guarded := read(found["order"])) and len(guarded.orders) == 1:
        test = _with_hexes(found["test"], context)
        if not re.search(r" (?:and|or) ", test):
            test = re.sub("^unless ", "if not ", test)
        return _parsed([f"{guarded.orders[0]} {test}"], guarded.guess, context)
    return None


def _parsed(texts: list[str], guess: str, context: Context) -> Rewording | None:
    statement = context.language.statement
    is_read = all(is_allowed(statement, text) for text in texts)
    return Rewording([statement(text) for text in texts], guess) if is_read else None


def _either_move(first: str, second: str, read: _Reader) -> tuple[list[str], str] | None:
    """Try one move, and make a second if the unit is not then where the first would have brought it."""
    best = read(first)
    if not best or len(best.orders) != 1 or not (goal := goal_of(move := best.orders[0])) or not units_of(move):
        return None
    units = " ".join(units_of(move)).lower()
    other = read(f"{units} goes to {second}") or read(f"{units} {second}")
    if not other or len(other.orders) != 1:
        return None
    return [f"try {move}", f"if not {units_of(move)[0]} in {goal} then {other.orders[0]}"], best.guess or other.guess


def _with_hexes(text: str, context: Context) -> str:
    """Put hexes for the places in a condition or a standing order, which are otherwise read as they stand."""
    text = re.sub(r"^if (.+?) (?:falls|is (?:cleared|taken|vacated|captured))$", r"if not enemy in \1", text)
    text = re.sub(r"^if (.+?) (?:holds(?: out)?|is still (?:held|occupied|defended))$", r"if enemy in \1", text)
    words, kept, at = text.rstrip(".").split(), list[str](), 0
    lexicon, fixed = context.lexicon, context.language.fixed_words
    while at < len(words):
        for end in range(min(len(words), at + 4), at, -1):
            typed = " ".join(words[at:end])
            things = [] if fixed.intersection(typed.split()) else lexicon.find(typed)
            if things and all(thing.category in ("hex", "site") for thing in things):
                hexes = [thing.name for thing in things if thing.category == "hex"]
                if len(hexes) > 1:
                    raise Ambiguous(f'"{typed}" could be {lexicon.labels(hexes)}', hint="Write the hex.")
                kept.append(hexes[0] if hexes else typed)
                break
        else:
            kept.append(words[at])
        at = end
    return " ".join(kept)
