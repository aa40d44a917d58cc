"""Reads words as one of several phrases, and says what was expected where that fails."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

from games.kit.errors import Illegal
from games.kit.fields import HEX_PATTERN, Name, Pattern, Rest
from games.kit.syntax import Clause, Field, Part, Phrase, Word, grammar, usage

T = TypeVar("T", bound=Phrase)
Values = dict[str, Any]

MOST_WORDS = 250
_MOST_ATTEMPTS = 20_000
_NAME = re.compile(r"[\w?][\w/.'+?-]*")
_NUMBER = re.compile(r"[+-]?[0-9]{1,6}")
_NEVER_NAMES = frozenset({"and", "if", "then", "else", "until", "for", "or", "toward", "towards"})


def match(text: str, phrases: Sequence[type[T]]) -> T:
    """Return the text as the first of the phrases that it fits, or raise `Illegal` with what was expected."""
    attempts = []
    for phrase in phrases:
        reader = _Reader(text, grammar(phrase).keywords)
        for values, end in reader.sequence(grammar(phrase).parts, 0, {}):
            if end == len(reader.words):
                return phrase(**values)
            reader.miss(end, "the end of the line")
        attempts.append((reader, phrase))
    furthest = max(reader.furthest for reader, _ in attempts)
    nearest = [(reader, phrase) for reader, phrase in attempts if reader.furthest == furthest]
    reader, phrase = nearest[0]
    expected = list(dict.fromkeys(wanted for reader, _ in nearest for wanted in reader.expected))
    found = f'found "{reader.words[furthest]}"' if furthest < len(reader.words) else "the line ends"
    forms = " or ".join(f'"{usage(phrase)}"' for _, phrase in nearest[:3])
    example = f', as in "{phrase.example}"' if phrase.example else ""
    raise Illegal(f"expected {' or '.join(expected[:8])}, but {found}", hint=f"Write {forms}{example}.")


class _Reader:
    """Matches words by backtracking. Each method yields every way to go on, the longest first."""

    def __init__(self, text: str, keywords: frozenset[str]) -> None:
        found = list(re.finditer(r"[^\s,]+", text))
        if len(found) > MOST_WORDS:
            raise Illegal(f"a line may have {MOST_WORDS} words at most")
        self.text, self.keywords = text, keywords
        self.words = [word[0] for word in found]
        self.starts = [word.start() for word in found]
        self.furthest, self.attempts = 0, 0
        self.expected: list[str] = []

    def miss(self, at: int, wanted: str) -> None:
        if at > self.furthest:
            self.furthest, self.expected = at, []
        if at == self.furthest:
            self.expected.append(wanted)

    def word(self, at: int) -> str:
        self.attempts += 1
        if self.attempts > _MOST_ATTEMPTS:
            raise Illegal("the line is too tangled to read", hint="Split it into shorter orders.")
        return self.words[at].lower() if at < len(self.words) else ""

    def sequence(self, parts: tuple[Part, ...], at: int, values: Values) -> Iterator[tuple[Values, int]]:
        if not parts:
            yield values, at
            return
        for found, end in self.part(parts[0], at, values):
            yield from self.sequence(parts[1:], end, found)

    def part(self, part: Part, at: int, values: Values) -> Iterator[tuple[Values, int]]:
        if isinstance(part, Word):
            if self.word(at) in part.spellings:
                yield values, at + 1
            else:
                self.miss(at, f'"{part.spellings[0]}"')
        elif isinstance(part, Field):
            for value, end in self.items(part, at) if part.many else self.item(part, at):
                yield values | {part.name: value}, end
        else:
            yield from self.optionals(part.clauses, at, values)

    def optionals(self, clauses: tuple[Clause, ...], at: int, values: Values) -> Iterator[tuple[Values, int]]:
        for index, clause in enumerate(clauses):
            flagged = values | {clause.flag: True} if clause.flag else values
            for found, end in self.sequence(clause.parts, at, flagged):
                if end > at:
                    yield from self.optionals(clauses[:index] + clauses[index + 1 :], end, found)
        yield values, at

    def items(self, field: Field, at: int) -> Iterator[tuple[list[Any], int]]:
        for first, end in self.item(field, at):
            for rest, last in self.items(field, end + (self.word(end) == "and")):
                yield [first, *rest], last
            yield [first], end

    def item(self, field: Field, at: int) -> Iterator[tuple[Any, int]]:
        kind, word = field.kind, self.word(at)
        if isinstance(kind, type) and issubclass(kind, Phrase):
            for values, end in self.sequence(grammar(kind).parts, at, {}):
                yield kind(**values), end
        elif isinstance(kind, Rest) and word:
            yield self.text[self.starts[at] :].strip(), len(self.words)
        elif isinstance(kind, Name) and self.is_name(word, kind):
            yield word.upper() if HEX_PATTERN.fullmatch(word) else self.words[at], at + 1
        elif isinstance(kind, tuple) and word in kind:
            # The declared string itself: msgspec leaves a default out only if it is the same object.
            yield kind[kind.index(word)], at + 1
        elif isinstance(kind, Pattern) and re.fullmatch(kind.regex, word):
            yield word, at + 1
        elif kind is int and _NUMBER.fullmatch(word):
            yield int(word), at + 1
        else:
            self.miss(at, _described(field))

    def is_name(self, word: str, kind: Name) -> bool:
        if HEX_PATTERN.fullmatch(word):
            return kind.or_hex
        reserved = word in self.keywords or word in _NEVER_NAMES
        return kind.category != "hex" and not reserved and bool(_NAME.fullmatch(word))


def _described(field: Field) -> str:
    kind = field.kind
    if isinstance(kind, Name):
        named = f"a hex or a {kind.category}" if kind.or_hex else f"the {kind.category}'s name"
        return {"hex": "a hex number", "place": "a hex or a unit"}.get(kind.category, named)
    if isinstance(kind, Pattern):
        return kind.description
    if isinstance(kind, tuple):
        return " or ".join(f'"{word}"' for word in kind)
    return "some words" if isinstance(kind, Rest) else "a number"
