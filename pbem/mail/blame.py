"""Sorts the faults of a mail's lines into each line's own and those that follow from an earlier line's."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from msgspec.structs import replace

from games.kit.errors import Fault
from games.kit.fields import HEX_PATTERN
from pbem.mail.reader import corrections, tidy
from pbem.mail.reader.sorting import Entry, Sorted
from pbem.mail.reader.topics import topic_of
from pbem.mail.reader.vocabulary import ENDINGS, Vocabulary, looks_like_name, verb_of


class Blamed(NamedTuple):
    entries: list[Entry]
    """The mail's lines, with those that are themselves wrong in doubt."""
    refused: list[str]
    """The lines among those in doubt that were read, but break a rule."""
    waiting: list[Fault]
    """What stops other lines as things stand, and may end once the lines above them are mended."""

    @property
    def faults(self) -> list[Fault]:
        return Sorted(self.entries).doubts


def blame(entries: list[Entry], faults: Iterable[Fault], vocabulary: Vocabulary) -> Blamed:
    """Put the referee's faults to the lines. They are numbered by the understood orders, and 0 is passed over."""
    orders = [at for at, each in enumerate(entries) if not each.doubt and verb_of(each.text) not in vocabulary.commands]
    found = {orders[fault.line - 1]: fault for fault in faults if 0 < fault.line <= len(orders)}
    blamed, unsettled, contested = Blamed([], [], []), set[str](), set[str]()
    is_anybodys = False  # a wrong line above may be about any unit
    for at, entry in enumerate(entries):
        fault, units = found.get(at), _units_in(entry.text, vocabulary)
        if fault and (
            unsettled & (units | _units_in(fault.reason, vocabulary))
            or (verb_of(entry.text) != "attack" and contested & set(re.findall(r"\w+", fault.reason.lower())))
            or (is_anybodys and _units_in(fault.reason, vocabulary) - topic_of(entry.text, vocabulary).units)
            or (entry.text in ENDINGS and blamed.faults)
        ):
            blamed.waiting.append(fault)
        elif fault:
            blamed.refused.append(entry.text)
        is_wrong = fault and fault not in blamed.waiting
        blamed.entries.append(Entry(entry.text, _as_typed(fault, entry), entry.typed) if fault and is_wrong else entry)
        if fault or entry.doubt:
            meant = [entry.text, *corrections.offered(blamed.entries[-1])]
            unsettled |= _units_in(" ".join(meant), vocabulary)
            is_anybodys |= topic_of(entry.text, vocabulary).is_misnamed
            attacks = (each for each in meant if verb_of(each) == "attack")
            contested.update(place for each in attacks for place in topic_of(each, vocabulary).places)
    return blamed


def _as_typed(fault: Fault, entry: Entry) -> Fault:
    """Quote the player's own words, and then the order that was made of them."""
    if not entry.typed or tidy.as_order(entry.typed) == fault.text.lower():
        return fault
    return replace(fault, text=entry.typed[:200], reason=f'this is read as "{fault.text}", but {fault.reason}')


def _units_in(text: str, vocabulary: Vocabulary) -> set[str]:
    words = re.findall(r"[\w/-]+", tidy.as_order(text)[:400].lower())
    names = (word for word in words if looks_like_name(word) or vocabulary.names.has(word))
    return {name for name in names if not (HEX_PATTERN.fullmatch(name) or name.isdigit())}
