"""Reads a reply that takes something out of a held mail: a whole line, or a part of the one refused order."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec import NODEFAULT
from msgspec.structs import FieldInfo, fields, replace

from games.kit.fields import HEX_PATTERN
from games.kit.language.frames import frame_of, subject_of
from games.kit.language.statements import orders_in
from games.kit.orders import Order
from pbem.mail.reader import tidy
from pbem.mail.reader.sorting import Entry
from pbem.mail.reader.topics import topic_of
from pbem.mail.reader.vocabulary import Vocabulary

_DROP = (
    r"(?:please |(?:you|we) can |let's )?(?:forget(?: about)?|skip|scrap|scratch|cancel|ignore|disregard|delete|remove|"
    r"strike(?: out)?|drop|lose|(?:leave|take|cut) out|never mind(?: about)?|don't (?:bother|worry) (?:with|about))"
)
DROPPING = re.compile(rf"{_DROP} (?P<what>[^,;]+?)(?:,? (?:please|thanks|altogether|entirely|for now))?")
LEAVING_OUT = re.compile(r"leave (?P<what>.+) out(?: of (?:it|this|that|the attack))?")
_PIECE = r"(?:bit|part|line|order|sentence|stuff|thing|one|business|remark|instruction)s?"
_DESCRIBED = re.compile(
    rf"(?:(?:the|that|my) {_PIECE}|what i (?:said|wrote)) (?:about|on|with|for|regarding|where|that says) (.+)|"
    rf"(?:the|that|my) (.+) {_PIECE}"
)
_THE_REST = re.compile(rf"(?:that|this|the|the other|the held) {_PIECE}")
_SAME = (
    r"(?:(?:do |make |try )?(?:the )?same(?: [a-z]+)?|as before|(?:do|try|send) (?:it|that)|go ahead|"
    r"(?:(?:make|do) the )?(?:attack|move))(?: again| anyway)?"
)
_WITHOUT = re.compile(
    rf"(?:(?:{_SAME},? )?(?:but |only )?(?:without|with no|minus|no)(?: using)?|(?:{_SAME},? (?:but )?)?"
    rf"(?:{_DROP}|(?:don't|do not)(?: use)?)) (?P<what>.+?)(?:,? (?:please|thanks|this time))?"
)
_SLIGHT = re.compile(r"an?|the|any|my|its|their|it|i|we|if|to|of|and|or|in|on|at|for|with|that|is|be|then")


def without_line(held: list[Entry], text: str, vocabulary: Vocabulary) -> list[Entry] | None:
    """Take out the one line that "forget the 15TD move" or "forget the bit about rolling a zero" means."""
    if not (found := DROPPING.fullmatch(text) or LEAVING_OUT.fullmatch(text)):
        return None
    named = _by_units(held, found["what"], vocabulary) or _by_description(held, found["what"], vocabulary)
    return [each for each in held if each is not named[0]] if len(named) == 1 else None


def _by_units(held: list[Entry], what: str, vocabulary: Vocabulary) -> list[Entry]:
    units, words = topic_of(what, vocabulary).units, what.replace("'s", "").split()
    # Without such a noun, "drop 1/504 in 2619" is an order.
    hexes = set(filter(HEX_PATTERN.fullmatch, words)) if {"move", "attack"}.intersection(words) else set()
    is_plain = all(
        _SLIGHT.fullmatch(word)
        or word in hexes
        or re.fullmatch(rf"{_PIECE}|about|move|attack", word)
        or topic_of(word, vocabulary).units
        for word in words
    )
    verbs = set(filter(vocabulary.is_game_verb, words))
    topics = ((each, topic_of(each.text, vocabulary)) for each in held if units and is_plain)
    fitting = ((each, topic) for each, topic in topics if topic.verb in (*verbs, "") or not verbs)
    if hexes:
        return [each for each, topic in fitting if units <= topic.units and hexes <= topic.places]
    return [each for each, topic in fitting if topic.units == units]


def _by_description(held: list[Entry], what: str, vocabulary: Vocabulary) -> list[Entry]:
    """Find the lines in doubt that have the words. A unit's order must be mostly those, or only a part may be meant."""
    doubts = [each for each in held if each.doubt]
    if _THE_REST.fullmatch(what):
        return doubts
    if verb := re.fullmatch(r"(?:the|that|my) ([a-z]+)", what):
        return [each for each in doubts if topic_of(each.text, vocabulary).verb == verb[1]]
    described = _DESCRIBED.fullmatch(what)
    if not described or not (wanted := _stems(described[1] or described[2])):
        return []
    named = []
    for entry in doubts:
        typed = tidy.as_order(entry.typed or entry.text)
        stems = _stems(" ".join(word for word in typed.split() if not vocabulary.names.has(word.strip(",."))))
        is_whole = not topic_of(typed, vocabulary).units or 2 * len(wanted & stems) >= len(stems)
        if is_whole and 2 * len(wanted & _stems(typed)) > len(wanted):
            named.append(entry)
    return named


def _stems(text: str) -> set[str]:
    words = (word for word in re.findall(r"[\w/-]+", text.replace("'s", "")) if not _SLIGHT.fullmatch(word))
    return {re.sub(r"(.)\1$", r"\1", re.sub(r"(?<=..)(?:ing|ed|es|e|s)$", "", word)) for word in words}


def without_part(line: str, text: str, vocabulary: Vocabulary) -> str | None:
    """Return the order without what "same attack without the chemicals" names, if the order can do without it."""
    found = _WITHOUT.fullmatch(text) or LEAVING_OUT.fullmatch(text)
    orders = orders_in(vocabulary.language.statement(line)) if found and vocabulary.language else []
    if not found or len(orders) != 1:
        return None
    order: Order | None = orders[0]
    for what in re.split(r",? (?:and|or) |, ", found["what"]):
        order = order and _without(order, re.sub(r"^(?:the|any|its|my) ", "", what), vocabulary)
    changed = line.replace(str(orders[0]).lower(), str(order).lower())
    return changed if order and changed != line and vocabulary.reads(changed) else None


def _without(order: Order, what: str, vocabulary: Vocabulary) -> Order | None:
    frame, words = frame_of(type(order)), set(str(order).lower().split())
    meanings = frame.meanings.get(what, ()) if frame else ()
    keywords = {what, *(word for each in meanings if each.role == "word" for word in each.words)} & words
    keywords &= vocabulary.jargon
    # In "chemicals from RAG/20G" the unit goes with the word.
    sources = re.findall(r"(\S+) from (\S+)", str(order).lower())
    keywords |= {"from" for word, name in sources if word in keywords and not HEX_PATTERN.fullmatch(name)}
    changes = dict(_fields_with(order, keywords) if keywords else _fields_naming(order, what, vocabulary))
    changed = replace(order, **changes)
    return changed if changes and bool(subject_of(changed)) == bool(subject_of(order)) else None


def _fields_with(order: Order, keywords: set[str]) -> Iterator[tuple[str, Any]]:
    """Yield the defaults of the fields that write the words."""
    defaults = {each.name: _default_of(each) for each in fields(order) if not each.required}
    for name, default in defaults.items():
        alone = replace(order, **{**defaults, name: getattr(order, name)})
        if keywords & (set(str(alone).lower().split()) - set(str(replace(order, **defaults)).lower().split())):
            yield name, default


def _default_of(field: FieldInfo) -> Any:
    return field.default if field.default_factory is NODEFAULT else field.default_factory()


def _fields_naming(order: Order, what: str, vocabulary: Vocabulary) -> Iterator[tuple[str, Any]]:
    """Yield the lists of units that have some of those named, without them."""
    units = topic_of(f"the {what}", vocabulary).units
    for each in fields(order):
        value = getattr(order, each.name)
        names = [name for name in value if isinstance(name, str)] if isinstance(value, list) else []
        if len(kept := [name for name in names if name.lower() not in units]) < len(names):
            yield each.name, kept
