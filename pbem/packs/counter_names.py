"""Matches a pack's counters to a module's pieces by their names, which are seldom spelt alike."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import islice
from typing import NamedTuple, TypeVar

Look = TypeVar("Look", bound=Hashable)

_MOST_COUNTERS, _MOST_COMPARED = 1000, 4000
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


def match_names(counters: Iterable[str], pieces: Sequence[tuple[Look, Sequence[str]]]) -> dict[str, Look]:
    """Map counters to the looks of pieces, each of which has a look and several names. In doubt a counter gets none.

    The closest likenesses are settled first, and a piece that they take is not offered to a looser one.
    """
    by_numbers: dict[tuple[str, ...], list[tuple[int, _Name]]] = {}
    for index, (_, names) in enumerate(pieces):
        for name in set(map(_Name.of, names)):
            by_numbers.setdefault(name.numbers, []).append((index, name))
    wanted = {counter: _Name.of(counter) for counter in islice(counters, _MOST_COUNTERS)}
    found: dict[str, Look] = {}
    taken: set[int] = set()

    def offer(name: _Name, likeness: Callable[[_Name, _Name], bool]) -> frozenset[int]:
        """Return the free pieces that are like this name, if they all look the same."""
        others = by_numbers.get(name.numbers, [])[:_MOST_COMPARED] if name.words else []
        indexes = frozenset(index for index, other in others if index not in taken and likeness(name, other))
        return indexes if len({pieces[index][0] for index in indexes}) == 1 else frozenset()

    for likeness in (_is_same, _is_within, _is_shortened):
        offers = {counter: offer(name, likeness) for counter, name in wanted.items() if counter not in found}
        rivals = Counter(offers.values())
        for counter, indexes in offers.items():
            if indexes and rivals[indexes] == 1:
                found[counter] = pieces[min(indexes)][0]
                taken |= indexes
    for counter, model in _models([counter for counter in wanted if counter not in found]).items():
        if indexes := offer(_Name.of(model), _is_same):
            found[counter] = pieces[min(indexes)][0]
    return found


def _models(counters: Sequence[str]) -> dict[str, str]:
    """Name the aircraft of "MiG-23/4", which several squadrons fly, and of "US:F14", if no other nation flies it."""
    flown = Counter(counter.partition(":")[2] for counter in counters)
    models = {counter: model for counter in counters if (model := counter.partition(":")[2]) and flown[model] == 1}
    return models | {counter: counter[:-2] for counter in counters if re.fullmatch(r"[A-Za-z].+/\d", counter)}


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
