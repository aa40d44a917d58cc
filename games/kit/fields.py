"""Defines the kinds of value that a field of an order can hold."""

import re
from dataclasses import dataclass
from typing import Annotated

HEX_PATTERN = re.compile(r"[a-z]?[0-9]{4}", re.IGNORECASE)


@dataclass(frozen=True)
class Name:
    """Matches one word out of `Game.names(view, side, category)`, or an unambiguous short form of it."""

    category: str
    or_hex: bool = False
    """Whether a hex number will do as well."""


@dataclass(frozen=True)
class Pattern:
    """Matches one word by a regular expression, and keeps it in lower case."""

    regex: str
    description: str
    placeholder: str


@dataclass(frozen=True)
class Rest:
    """Matches the rest of the line, as typed."""


Hex = Annotated[str, Name("hex", or_hex=True)]
Unit = Annotated[str, Name("unit")]
"""One of the side's own pieces."""
Enemy = Annotated[str, Name("enemy")]
Formation = Annotated[str, Name("formation")]
Place = Annotated[str, Name("place", or_hex=True)]
"""A hex, or a piece of either side."""
Ratio = Annotated[str, Pattern(r"[1-9][0-9]?[-:][1-9][0-9]?", "odds such as 3-1", "ODDS")]
Text = Annotated[str, Rest()]


def ratio_parts(ratio: str) -> tuple[int, int]:
    attack, defence = re.split("[-:]", ratio)
    return int(attack), int(defence)
