"""Reads a phrase's declared syntax, and makes its printed form and its usage line from it.

word, word|synonym     a fixed word
{field}                a field, read according to its type
[ ... ]                an optional part; neighbouring ones may come in any order
[flag]                 a word that sets the boolean field of that name
[?flag some words]     words that set the boolean field `flag`
"""

import re
import types
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, ClassVar, Literal, Union, get_args, get_origin, get_type_hints

import msgspec
from msgspec import Struct

from games.kit.fields import Name, Pattern, Rest


class Phrase(Struct, tag=True, tag_field="is", omit_defaults=True):
    """Declares something that a player writes. Its parser, printer, help and schema come from these attributes."""

    syntax: ClassVar[str]
    help: ClassVar[str] = ""
    example: ClassVar[str] = ""

    def __str__(self) -> str:
        return " ".join(_print(grammar(type(self)).parts, self))


Kind = Name | Pattern | Rest | tuple[str, ...] | type[int] | type[Phrase]


@dataclass(frozen=True)
class Word:
    spellings: tuple[str, ...]


@dataclass(frozen=True)
class Field:
    name: str
    kind: Kind
    many: bool
    default: object


@dataclass(frozen=True)
class Clause:
    parts: tuple["Part", ...]
    flag: str | None


@dataclass(frozen=True)
class Optionals:
    clauses: tuple[Clause, ...]


Part = Word | Field | Optionals


@dataclass(frozen=True)
class Grammar:
    parts: tuple[Part, ...]
    fields: tuple[Field, ...]
    keywords: frozenset[str]
    """Words that a name in this phrase cannot be."""


@cache
def grammar(phrase: type[Phrase]) -> Grammar:
    parts = _read(iter(re.findall(r"[\[\]]|[^\s\[\]]+", phrase.syntax)), phrase)
    leaves = list(_leaves(parts))
    fields = tuple(leaf for leaf in leaves if isinstance(leaf, Field))
    keywords = {word for leaf in leaves if isinstance(leaf, Word) for word in leaf.spellings}
    for field in fields:
        if isinstance(field.kind, tuple):
            keywords.update(field.kind)
        elif isinstance(field.kind, type) and issubclass(field.kind, Phrase):
            keywords.update(grammar(field.kind).keywords)
    return Grammar(parts, fields, frozenset(keywords))


def _read(tokens: Iterator[str], phrase: type[Phrase]) -> tuple[Part, ...]:
    parts: list[Part] = []
    for token in tokens:
        if token == "]":
            break
        if token == "[":
            clause = _clause(_read(tokens, phrase), phrase)
            earlier = parts.pop() if parts and isinstance(parts[-1], Optionals) else None
            parts.append(Optionals((*earlier.clauses, clause) if isinstance(earlier, Optionals) else (clause,)))
        elif token.startswith("{"):
            parts.append(_field(token.strip("{}"), phrase))
        else:
            parts.append(Word(tuple(token.split("|"))))
    return tuple(parts)


def _clause(parts: tuple[Part, ...], phrase: type[Phrase]) -> Clause:
    first = parts[0].spellings[0] if isinstance(parts[0], Word) else ""
    if first.startswith("?"):
        return Clause(parts[1:], first[1:])
    return Clause(parts, first if len(parts) == 1 and first in phrase.__struct_fields__ else None)


def _field(name: str, phrase: type[Phrase]) -> Field:
    hint = get_type_hints(phrase, include_extras=True)[name]
    if get_origin(hint) in (Union, types.UnionType):
        (hint,) = (member for member in get_args(hint) if member is not type(None))
    many = get_origin(hint) is list
    if many:
        (hint,) = get_args(hint)
    kind: Any = hint
    if get_origin(hint) is Annotated:
        kind = get_args(hint)[1]
    elif get_origin(hint) is Literal:
        kind = get_args(hint)
    elif hint is not int and not issubclass(hint, Phrase):
        raise TypeError(f"{phrase.__name__}.{name} needs a type from games.kit.fields, a Literal, int or a Phrase")
    info = next(field for field in msgspec.structs.fields(phrase) if field.name == name)
    return Field(
        name, kind, many, info.default if info.default_factory is msgspec.NODEFAULT else info.default_factory()
    )


def _leaves(parts: tuple[Part, ...]) -> Iterator[Word | Field]:
    for part in parts:
        if isinstance(part, Optionals):
            for clause in part.clauses:
                yield from _leaves(clause.parts)
        else:
            yield part


def _print(parts: tuple[Part, ...], phrase: Phrase) -> Iterator[str]:
    for part in parts:
        if isinstance(part, Word):
            yield part.spellings[0]
        elif isinstance(part, Field):
            value = getattr(phrase, part.name)
            yield " ".join(map(str, value)) if part.many else str(value)
        else:
            for clause in part.clauses:
                if _is_used(clause, phrase):
                    yield from _print(clause.parts, phrase)


def _is_used(clause: Clause, phrase: Phrase) -> bool:
    if clause.flag:
        return bool(getattr(phrase, clause.flag))
    for part in clause.parts:
        if isinstance(part, Field) and getattr(phrase, part.name) != part.default:
            return True
        if isinstance(part, Optionals) and any(_is_used(nested, phrase) for nested in part.clauses):
            return True
    return False


def usage(phrase: type[Phrase]) -> str:
    """Return the syntax as help shows it, such as `move UNIT... to HEX`."""
    return _usage(grammar(phrase).parts)


def _usage(parts: tuple[Part, ...]) -> str:
    words = []
    for part in parts:
        if isinstance(part, Word):
            words.append(part.spellings[0])
        elif isinstance(part, Field):
            words.append(placeholder(part) + ("..." if part.many else ""))
        else:
            words += [f"[{_usage(clause.parts)}]" for clause in part.clauses]
    return " ".join(words)


def placeholder(field: Field) -> str:
    kind = field.kind
    if isinstance(kind, Name):
        return kind.category.upper()
    if isinstance(kind, Pattern):
        return kind.placeholder
    if isinstance(kind, Rest):
        return "TEXT"
    if isinstance(kind, tuple):
        return "|".join(kind)
    return f"({usage(kind)})" if issubclass(kind, Phrase) else "N"


def first_words(phrase: type[Phrase]) -> tuple[str, ...]:
    """Return the words that can open this phrase, or none if it opens with a name or a number."""
    first = grammar(phrase).parts[0]
    if isinstance(first, Word):
        return first.spellings
    return first.kind if isinstance(first, Field) and isinstance(first.kind, tuple) else ()


def named_in(phrase: Phrase) -> Iterator[tuple[str, str]]:
    """Yield every name in a phrase, hexes included, as (category, name)."""
    for field in grammar(type(phrase)).fields:
        value = getattr(phrase, field.name)
        for item in value if field.many else [value]:
            if isinstance(item, Phrase):
                yield from named_in(item)
            elif item and isinstance(field.kind, Name):
                yield field.kind.category, item
