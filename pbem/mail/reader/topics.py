"""Finds what a line of orders is about, whether or not it can be read."""

import re
from typing import NamedTuple

from games.kit.fields import HEX_PATTERN
from games.kit.language.frames import subject_of
from games.kit.language.meanings import tokens_in
from games.kit.language.statements import orders_in
from games.kit.syntax import named_in
from pbem.mail.reader import tidy
from pbem.mail.reader.vocabulary import Vocabulary, verb_of

_OWN = ("unit", "formation")


class Topic(NamedTuple):
    verb: str
    """Empty if the line cannot be read."""
    units: frozenset[str]
    """Those that are given the order, with a formation's members. Where that is not known, all that are named."""
    places: frozenset[str]
    """The hexes and the enemies."""
    is_misnamed: bool = False
    """It is read as an order to some unit that the side does not have."""


def topic_of(line: str, vocabulary: Vocabulary) -> Topic:
    text, lexicon, reworder = tidy.as_order(line)[:400], vocabulary.names.lexicon, vocabulary.reworder()
    if not (lexicon and reworder and vocabulary.language):
        return Topic("", frozenset(), frozenset())
    verb, units, places = "", list[str](), list[str]()
    if verb_of(text) in vocabulary.language.verbs and vocabulary.reads(text):
        orders = orders_in(vocabulary.language.statement(text))
        verb = verb_of(str(orders[0]) if orders else text)
        units = [name for order in orders for name in subject_of(order)]
        places = [name for order in orders for category, name in named_in(order) if category not in _OWN]
    else:
        with reworder.context.steps.for_one_line():
            for token in tokens_in(text, reworder.context)[0]:
                is_own = token.is_own
                names = (each.name for each in token.things if (each.category in _OWN) == is_own)
                (units if is_own else places).extend(names)
        places += filter(HEX_PATTERN.fullmatch, re.findall(r"\w+", text))
    own = {_in_full(name, _OWN, vocabulary) for name in units}
    own |= {name.lower() for name, piece in lexicon.pieces.items() if piece.formation.lower() in own}
    is_misnamed = bool(verb) and not all(vocabulary.names.has(name) for name in own)
    return Topic(verb, frozenset(own), frozenset(_in_full(name, ("hex",), vocabulary) for name in places), is_misnamed)


def _in_full(name: str, categories: tuple[str, ...], vocabulary: Vocabulary) -> str:
    things = vocabulary.names.lexicon.find(name.lower()) if vocabulary.names.lexicon else []
    found = {each.name for each in things if each.category in categories}
    return (found.pop() if len(found) == 1 else name).lower()
