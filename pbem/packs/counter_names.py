"""Matches a pack's counters to a module's pieces by their names, which are seldom spelt alike."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

_ORDINAL = re.compile(r"(?<=\d)(?:st|nd|rd|th)(?![a-z])")


class _Name(NamedTuple):
    words: tuple[str, ...]
    """Its runs of letters and of digits, in lower case."""
    numbers: tuple[str, ...]

    @classmethod
    def of(cls, text: str) -> "_Name":
        plain = unicodedata.normalize("NFKD", text.replace("ø", "o")).encode("ascii", "ignore").decode().lower()
        words = tuple(word.lstrip("0") or "0" for word in re.findall(r"[a-z]+|\d+", _ORDINAL.sub("", plain)))
        return cls(words, tuple(word for word in words if word.isdigit()))


def match_names(counters: Iterable[str], pieces: Sequence[Sequence[str]]) -> dict[str, int]:
    """Map counters to the indexes of pieces, each of which has several names. In doubt a counter gets none.

    The closest likenesses are settled first, and a piece that they take is not offered to a looser one.
    """
    by_numbers: dict[tuple[str, ...], list[tuple[int, _Name]]] = {}
    for index, names in enumerate(pieces):
        for name in {_Name.of(name) for name in names[:50]}:
            by_numbers.setdefault(name.numbers, []).append((index, name))
    wanted = {counter: _Name.of(counter) for counter in counters}
    found: dict[str, int] = {}
    for likeness in (_is_same, _is_within, _is_shortened):
        taken = set(found.values())
        offers = {
            counter: {
                index
                for index, other in by_numbers.get(name.numbers, ())
                if index not in taken and likeness(name, other)
            }
            for counter, name in wanted.items()
            if counter not in found and name.words
        }
        found |= _unrivalled(offers)
    # "MiG-23/4" is one of several squadrons with the same counter.
    kinds = {counter: counter.rpartition("/")[0] for counter in wanted if re.fullmatch(r"[A-Za-z].+/\d", counter)}
    for counter, kind in kinds.items():
        name = _Name.of(kind)
        same = {index for index, other in by_numbers.get(name.numbers, ()) if _is_same(name, other)}
        if counter not in found and len(same) == 1:
            found[counter] = same.pop()
    return found


def _unrivalled(offers: Mapping[str, set[int]]) -> dict[str, int]:
    """Keep the counters that have one piece on offer, which is not also another counter's only one."""
    single = {counter: next(iter(indexes)) for counter, indexes in offers.items() if len(indexes) == 1}
    chosen = list(single.values())
    return {counter: index for counter, index in single.items() if chosen.count(index) == 1}


def _is_same(name: _Name, other: _Name) -> bool:
    return "".join(name.words) == "".join(other.words)


def _is_within(name: _Name, other: _Name) -> bool:
    """Say whether the other name has this one's words in their order, as "Soviet 29 MRR 20 G" has "29/20G"."""
    rest = iter(other.words)
    return all(word in rest for word in name.words)


def _is_shortened(name: _Name, other: _Name) -> bool:
    """Say whether this name is the other with letters left out, as "Rsvlt" is "Roosevelt"."""
    short = "".join(name.words)
    if len(short) < 4:
        return False
    for start, word in enumerate(other.words):
        rest = iter("".join(other.words[start:]))
        if word[0] == short[0] and all(letter in rest for letter in short):
            return True
    return False
