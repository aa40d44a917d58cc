"""Describe a phrase's syntax as JSON, from which a client builds a form and prints an order."""

import re
from typing import Any

from games.kit.fields import Name, Pattern, Rest
from games.kit.syntax import Field, Optionals, Part, Phrase, Word, grammar, placeholder, usage

Json = dict[str, Any]

_USUAL_WORDS = (
    *("1-4", "1-3", "1-2", "1-1", "3-2"),
    *(f"{odds}-1" for odds in range(2, 11)),
    *(f"{group}{number}" for group in ("tf", "tg") for number in range(1, 9)),
    *("d6", "2d6", "3d6", "d10", "d20", "d100"),
)
"""Odds, task groups and dice. A form suggests those that fit a field's pattern."""


def form_of(phrase: type[Phrase]) -> Json:
    return {
        "name": phrase.__name__,
        "usage": usage(phrase),
        "help": phrase.help,
        "example": phrase.example,
        "parts": _parts(grammar(phrase).parts),
    }


def _parts(parts: tuple[Part, ...]) -> list[Json]:
    described: list[Json] = []
    for part in parts:
        if isinstance(part, Optionals):
            described += [{"optional": _parts(clause.parts), "flag": clause.flag} for clause in part.clauses]
        else:
            described.append({"word": part.spellings[0]} if isinstance(part, Word) else _field(part))
    return described


def _field(field: Field) -> Json:
    kind = field.kind
    default = field.default if isinstance(field.default, str | int) else None
    described: Json = {"field": field.name, "many": field.many, "default": default, "hint": placeholder(field)}
    if isinstance(kind, Name):
        return described | {"category": kind.category, "hex": kind.or_hex}
    if isinstance(kind, tuple):
        return described | {"choices": list(kind)}
    if isinstance(kind, Pattern):
        fitting = [word for word in _USUAL_WORDS if re.fullmatch(kind.regex, word)]
        is_narrow = not re.fullmatch(kind.regex, "word")
        return described | {"hint": kind.description, "suggestions": fitting if is_narrow else []}
    if isinstance(kind, Rest):
        return described | {"text": True}
    return described | ({"parts": _parts(grammar(kind).parts)} if issubclass(kind, Phrase) else {"number": True})


def values_of(phrase: Phrase) -> Json:
    """Return the fields that are filled in, as the form holds them: words, lists of words, and flags."""
    values: Json = {}
    for name in phrase.__struct_fields__:
        value = getattr(phrase, name)
        if isinstance(value, list):
            values[name] = [str(item) for item in value]
        elif value is not None:
            values[name] = value if isinstance(value, bool) else str(value)
    return values
