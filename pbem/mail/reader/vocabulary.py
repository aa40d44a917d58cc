"""What can be said in a mail, and what looks like a failed attempt to say it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from games.kit.errors import Illegal
from games.kit.fields import HEX_PATTERN, Rest
from games.kit.language import Language
from games.kit.syntax import Phrase, grammar

_CHAT = re.compile(
    r"\b(?:i|you|your|me|we|us|it|this|that|is|are|have|has|was|will|be|so|please|thanks|what|how|why|luck|let's"
    r"|see|sorry|hope|forward to)\b|@|://|\?$"
)
_UNIT = re.compile(r"(?=.*\d)(?=.*[a-z/])[a-z0-9/-]+")
NO_MATCH = 'Orders count only in a reply to their report. Write "resend" to get that again, or "help".'
_OPENERS = ("if", "else", "try", "stop", "next", "cancel")
"""The shared verbs that begin ordinary sentences more often than orders."""


@dataclass(frozen=True)
class Form:
    """How a mail command is written."""

    arguments: str = ""
    """A regular expression for what follows the word, in lower case."""
    usage: str = ""
    own_words: bool = False
    """What follows is the player's own text, and is kept as typed."""


_ACCEPT = Form(r"(?:all|the draft)? ?(?:(?:except|but)[ ,][-0-9, and]+)?", "accept except 3 7 10-12")


class Vocabulary:
    """A game's orders, where the mail belongs to a match, and the mail commands. A game's verb comes first."""

    def __init__(self, language: Language | None, commands: Mapping[str, Form]) -> None:
        self.language, self._orders = language, language.by_verb if language else {}
        self.commands = {word: form for word, form in commands.items() if word not in self._orders}
        self._forms = {**self.commands, "accept": _ACCEPT} if language else self.commands
        self.verbs = frozenset({*self._forms, *(language.verbs if language else ())})
        policies = list(language.policies.values()) if language else []
        by_verb: dict[str, Sequence[type[Phrase]]] = {**self._orders, "standing": policies}
        self._keywords = {
            verb: {word for phrase in phrases for word in grammar(phrase).keywords} - {verb}
            for verb, phrases in by_verb.items()
        }

    def begins_order(self, line: str) -> bool:
        return verb_of(line) in self.verbs

    def keeps_own_words(self, line: str) -> bool:
        verb = verb_of(line)
        if verb in self._forms:
            return self._forms[verb].own_words
        fields = (field for order in self._orders.get(verb, ()) for field in grammar(order).fields)
        return any(isinstance(field.kind, Rest) for field in fields)

    def fault(self, line: str) -> Illegal | None:
        """Why the line cannot be read, or None if it can."""
        verb = verb_of(line)
        if form := self._forms.get(verb):
            if re.fullmatch(form.arguments, line[len(verb) :].strip()):
                return None
            return Illegal("this cannot be read", hint=f'Write "{form.usage or verb}".')
        if near := next((each for each in self._forms if verb not in self.verbs and _is_slip(verb, each)), None):
            return Illegal(f'"{verb}" does not begin an order here', hint=f'Did you mean "{near}"?')
        if not self.language:
            return Illegal(f'"{verb[:40]}" is not a command', hint=NO_MATCH)
        try:
            self.language.statement(line)
        except Illegal as error:
            return error
        return None

    def reads(self, line: str) -> bool:
        return self.begins_order(line) and not self.fault(line)

    def is_keyword(self, word: str, order: str) -> bool:
        """Whether the word has a fixed place in that order, as `hasty` has in an attack."""
        used = (self._keywords.get(each, ()) for each in order.split())
        return word in ("else", "then", "until", "for", "and", "or", "except") or any(word in each for each in used)

    def looks_like_order(self, line: str, *, among_orders: bool, may_be_name: bool) -> bool:
        """Whether a line that cannot be read was meant as an order, rather than as a greeting or a signature."""
        first, *rest = line.replace(",", " ").split() or [""]
        pieces = [word for word in rest if names_something(word)]
        chatty = bool(_CHAT.search(line))
        if first in _OPENERS:
            is_prose = chatty and not pieces
            return not is_prose and (among_orders or self._has_order_inside(first, rest))
        if first in self._forms:
            return len(rest) <= 1 or (not chatty and (among_orders or bool(pieces) or first == "accept"))
        if first in self.verbs:
            return bool(pieces) or not chatty or (among_orders and len(rest) < 3)
        if meant := [verb for verb in self.verbs if _is_slip(first, verb)]:
            may_be_name &= not any(sorted(first) == sorted(verb) for verb in meant)
            return not chatty and (bool(pieces) or self._mended(first, rest) if rest else not may_be_name)
        return self._has_shape_of_order([first, *rest], chatty, among_orders)

    def _has_order_inside(self, first: str, rest: list[str]) -> bool:
        if first in ("next", "cancel"):
            return len(rest) <= 1 and all(word[:2] in ("ph", "or", "tu", "al") for word in rest)
        placed = any(map(names_something, rest))
        if first == "stop":
            return placed or rest[:1] in (["if"], ["when"])
        verb_slip = any(_is_slip(word, verb) for word in rest[:1] for verb in self._orders)
        return any(word in self._orders for word in rest) or (placed and ("then" in rest or verb_slip))

    def _mended(self, first: str, rest: list[str]) -> bool:
        """Whether the line would be an order with its verb spelt right. One that takes any words proves nothing."""
        lines = (" ".join([verb, *rest]) for verb in self.verbs if _is_slip(first, verb))
        return any(self.reads(line) and not self.keeps_own_words(line) for line in lines)

    def _has_shape_of_order(self, words: list[str], chatty: bool, among_orders: bool) -> bool:
        """Such as "please move 1/11 to 1738", "go 1/11 to 1738" or "move1/11 to 1738"."""
        pairs = list(pairwise(words))
        if any(verb in self._orders and names_something(word) for verb, word in pairs[:3]):
            return True
        if any(self.reads(" ".join(words[start:])) for start in (1, 2) if _is_preamble(words[:start])):
            return True
        keywords = set().union(*self._keywords.values())
        placed = any(word in keywords and names_something(following) for word, following in pairs)
        named = sum(map(names_something, words))
        if among_orders and not chatty and (placed or named == len(words)):
            return True
        hexes = [word for word in words if HEX_PATTERN.fullmatch(word)]
        if chatty or not hexes:
            return False
        only_jargon = all(word in keywords or names_something(word) for word in words[1:])
        has_unit = any(_UNIT.fullmatch(word) and word not in hexes for word in words[:5])
        leads_somewhere = len(words) <= 6 and words[-2:] in (["to", hexes[-1]], ["via", hexes[-1]])
        return leads_somewhere or (has_unit and (placed or only_jargon))


def _is_preamble(words: list[str]) -> bool:
    return bool(re.fullmatch(r"\[\d+\]|please|then|and|and then|now|i|ok|orders?", " ".join(words)))


def verb_of(line: str) -> str:
    return re.split(r"[ ,]", line, maxsplit=1)[0]


def names_something(word: str) -> bool:
    """Whether the word has the look of a hex number or a unit's name."""
    return len(word) < 30 and bool(HEX_PATTERN.fullmatch(word) or _UNIT.fullmatch(word))


def _is_slip(typed: str, word: str) -> bool:
    """One letter wrong, missing, extra or swapped with its neighbour."""
    if typed == word or len(typed) < 3 or len(word) < 4 or abs(len(typed) - len(word)) > 1:
        return False
    same = next((at for at, (a, b) in enumerate(zip(typed, word, strict=False)) if a != b), min(len(typed), len(word)))
    a, b = typed[same:], word[same:]
    return a[1:] == b[1:] or a[1:] == b or a == b[1:] or (a[:2] == b[:2][::-1] and a[2:] == b[2:])
