"""Reads a sentence whose orders depend on something: "if", "unless", "otherwise" and "try"."""

import re
from collections.abc import Callable, Iterator

from games.kit.language.circumstances import condition_in, negated
from games.kit.language.clauses import Reading
from games.kit.language.context import Context
from games.kit.language.frames import goal_of, units_of
from games.kit.orders import Done, Pass

Reader = Callable[[str], Reading | None]
Lines = tuple[list[str], str]
"""Lines in the orders' own syntax, and why they are a guess if they are."""

_IF = r"(?:only if|if|unless|should|provided(?: that)?|assuming|as long as|so long as|once|when|as soon as)"
_LEADING = re.compile(rf"(?:(?:and|but|then|now|finally),? )*(?P<word>{_IF}) (?P<rest>.+)")
_TRAILING = re.compile(rf"(?P<order>.+?),? (?:but )?(?P<word>{_IF}|until) (?P<test>.+)")
_OTHERWISE = re.compile(r"[,;]? (?:(?:and|but|or) )?(?:else|otherwise|if not),? ")
_MOST_WORDS = 9
"""A condition that no comma ends has no more."""
_IF_ABLE = (
    r"if (?:(?:at all )?possible|able|allowed|(?:it is|it's|that is|that's) (?:possible|allowed|legal)|"
    r"the rules allow(?: it)?|(?:it is|it's|they are|they're) still (?:held|there|occupied)|"
    r"(?:(?:it|she) is |(?:it|she)'s |they are |they're )?(?:still )?(?:in|within) range|"
    r"(?:i|we|it|she|they)(?: still)?(?: have| has|'ve|'s)(?: got)? (?:(?:an|the|enough|any|a spare) )?"
    r"(?:actions?|points|"
    r"movement|mps?|ops?)"
    r"(?: left| for it| to spare)?|there(?: is|'s) (?:anything|time|an action)(?: left| to spare)?(?: over)?|(?:it is|"
    r"it's) available|(?:there (?:is|are) )?(?:an |any )?actions? (?:is |are )?(?:left|remains?)|"
    r"(?:it|she|they|i|we) (?:still )?can(?: (?:get there|get that far|reach(?: it)?|make it))?)"
)
_TENTATIVE = re.compile(
    rf"(?:(?:and|then|also|finally),? )*(?:try|{_IF_ABLE},?(?: then)?)\s(?P<first>.+)|(?P<last>.+?),? {_IF_ABLE}\W*"
)
_SECOND_BEST = re.compile(
    rf"(?:try(?: to)? )?(?P<first>.+?)(?:,? {_IF_ABLE})?[,;.]? (?:(?:and|or|but) )?"
    r"(?:otherwise|else|failing that|if not|if that(?:'s| is) (?:too far|blocked)|"
    r"if (?:it|she|they) can(?:'|no)t),? (?:to |just )?(?P<second>.+?)\W*"
)
TRYING = re.compile(r"\b(?:tr(?:y|ies|ying)|attempts?) (?:to|and) (?!\d)")
_IT = re.compile(
    r"\b((?:attack|assault|hit|storm|engage|finish|sink)(?:e?s)?|at|on|into|occup(?:y|ies)|enters?) (?:it|them|her)\b|"
    r"\b(?:(?:move|advance|go|roll|drive|walk|march|follow)(?:e?s)? (?:in|there)|(?P<takes>takes? it))(?=$|,| and )"
)
_NO_TARGET = re.compile(
    r"\b(?:attacks?|assaults?|(?:has|have) (?:a|another) (?:go|try|crack))(?=(?: again| too| as well)?(?: with|$))"
)


def read_conditional(text: str, context: Context, read: Reader) -> Lines | None:
    if (found := _SECOND_BEST.fullmatch(text)) and (moves := _either_move(found["first"], found["second"], read)):
        return moves
    if (found := _LEADING.fullmatch(text)) and (lines := _leading(found["word"], found["rest"], context, read)):
        return lines
    if (found := _TENTATIVE.fullmatch(text)) and (tried := read(found["first"] or found["last"])) and tried.orders:
        is_whole = len(tried.orders) < 2 or found["first"] or len({type(each) for each in tried.orders}) == 1
        sure = 0 if is_whole else len(tried.orders) - 1
        return [f"{'try ' * (at >= sure)}{order}" for at, order in enumerate(tried.orders)], tried.guess
    if found := _TRAILING.fullmatch(text):
        return _trailing(found["order"], found["word"], found["test"], context, read)
    return None


def _leading(word: str, text: str, context: Context, read: Reader) -> Lines | None:
    for test, rest in _divisions(text):
        if not (condition := _condition(word, test, context)):
            continue
        first, *others = (_with_object(each, condition) for each in _OTHERWISE.split(rest, maxsplit=1))
        first, is_tried = re.subn(r"^try (?:to )?", "", first)
        then, otherwise = read(first), [read(each) for each in others]
        if not then or not then.orders or not all(otherwise):
            continue
        lines, guess = _guarded(condition, then, context, is_tried=bool(is_tried))
        for other in filter(None, otherwise):
            if len(other.orders) > 1 or (other.orders and len(lines) > 1):
                return None
            lines[-1] += "".join(f" else {order}" for order in other.orders)
            guess = guess or other.guess
        return lines, guess
    return None


def _divisions(text: str) -> Iterator[tuple[str, str]]:
    """Yield the ways to part a condition from the orders after it."""
    if mark := re.search(r",? then |[,:] ", text):
        yield text[: mark.start()], text[mark.end() :]
    words = text.split()
    for at in reversed(range(1, min(_MOST_WORDS, len(words) - 1))):
        yield " ".join(words[:at]), " ".join(words[at:])


def _trailing(text: str, word: str, test: str, context: Context, read: Reader) -> Lines | None:
    test, *others = _OTHERWISE.split(test, maxsplit=1)
    if others:
        return _leading(word, f"{test}, {text}, otherwise {others[0]}", context, read)
    if not (guarded := read(text)) or not guarded.orders:
        return None
    last = guarded.orders[-1]
    target = context.hex_attacked(last)
    # In "moves to Amol if it is empty", the hex is the order's own. In "if that works", it is that of the attack above.
    is_about_hex = re.match(r"(?:it|they|she)(?:'s|'re| is| are)", test)
    hex = (target or goal_of(last)) if is_about_hex else None
    if not (condition := _condition(word, test, context, hex=hex)):
        return None
    if word == "until":
        return ([f"{last} until {condition}"], guarded.guess) if len(guarded.orders) == 1 else None
    if len(set(map(type, guarded.orders))) == 1:
        return _guarded(condition, guarded, context)
    is_plain = target and target in condition
    guess = guarded.guess or ("" if is_plain else "puts the condition on the last order alone")
    return [*map(str, guarded.orders[:-1]), f"if {condition} then {last}"], guess


def _condition(word: str, test: str, context: Context, *, hex: str | None = None) -> str | None:
    condition = condition_in(test, context, hex=hex)
    return negated(condition) if condition and word == "unless" else condition


def _with_object(text: str, condition: str) -> str:
    """Put the condition's hex for the "it" in "attacks it" and for the "in" in "moves in"."""
    found = re.fullmatch(r"(?:not )?(?:enemy in (\w+)|(\w+) (?:is )?(?:vacant|empty|vacated))", condition)
    if not found:
        return text
    hex = (found[1] or found[2]).lower()
    text = _NO_TARGET.sub("attacks it", text)
    return _IT.sub(lambda it: f"{it[1]} {hex}" if it[1] else f"{'takes' if it['takes'] else 'goes to'} {hex}", text)


def _guarded(condition: str, reading: Reading, context: Context, *, is_tried: bool = False) -> Lines:
    """Put the condition before each order. It is tested each time, so an attack among them may change it."""
    changes = any((hex := context.hex_attacked(order)) and hex in condition.upper() for order in reading.orders[:-1])
    guess = reading.guess or ("tests the condition again after the attack" if changes else "")
    if not all(context.is_asked_for(type(each)) or isinstance(each, Done | Pass) for each in reading.orders):
        guess = guess or "is no order for this phase"
    return [f"if {condition} then {'try ' * is_tried}{order}" for order in reading.orders], guess


def _either_move(first: str, second: str, read: Reader) -> Lines | None:
    """Try one move, and make a second if the unit is not then where the first would have brought it."""
    best = read(first)
    if not best or len(best.orders) != 1 or not (goal := goal_of(move := best.orders[0])) or not units_of(move):
        return None
    units = " ".join(units_of(move)).lower()
    other = read(f"{units} goes to {second}") or read(f"{units} {second}")
    if not other or len(other.orders) != 1:
        return None
    return [f"try {move}", f"if not {units_of(move)[0]} in {goal} then {other.orders[0]}"], best.guess or other.guess
