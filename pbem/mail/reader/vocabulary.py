"""Recognises a game's orders, the mail commands, and the names in the match."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from games.kit.errors import Illegal
from games.kit.fields import HEX_PATTERN, Name, Rest
from games.kit.language.parser import Language
from games.kit.language.rewording import Reworder
from games.kit.language.statements import orders_in
from games.kit.questions import AnyQuestion
from games.kit.syntax import Phrase, grammar, named_in, usage
from pbem.mail.reader.names import MatchNames, is_slip

_UNIT = re.compile(r"(?=.*\d)(?=.*[a-z/])(?!\d+(?:st|nd|rd|th|[ap]m)$)[a-z0-9/-]+")
_JOINING_WORDS = frozenset({"if", "not", "no", "else", "then", "try", "until", "for", "and", "or", "except"})
_WITH_ORDER = ("preview", "draft")
"""The commands that may have an order on their own line."""
NUMBERED = re.compile(r"\[\d+\]")
ENDINGS = ("done", "done anyway", "pass", "hold")
ASKING = ("help", "status", "units", "map", "reach", "range", "preview")
"""The commands that only ask, and so may be requested in a player's own words."""
NO_MATCH = 'Orders count only in a reply to their report. Write "resend" to get that again, or "help".'


@dataclass(frozen=True)
class Form:
    """Describes how a mail command is written."""

    arguments: str = ""
    """A regular expression for what follows the word, in lower case."""
    usage: str = ""
    own_words: bool = False
    """What follows is the player's own text, and is kept as typed."""


_ACCEPT = Form(r"(?:all|the draft)? ?(?:(?:except|but)[ ,][-0-9, and]+)?", "accept except 3 7 10-12")


class Vocabulary:
    """Holds the mail commands and, in a match, the game's orders. A game's verb wins over a command's."""

    def __init__(
        self,
        language: Language | None,
        commands: Mapping[str, Form],
        names: MatchNames | None = None,
        question: AnyQuestion | None = None,
    ) -> None:
        self.names, self.question = names or MatchNames(), question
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
        phrases = [*language.orders, *policies, *language.conditions] if language else []
        usages = " ".join([*map(usage, phrases), "next phase cancel orders withdraw ask default all"])
        self.jargon = frozenset(re.findall(r"\b[a-z][a-z0-9-]*", usages)) | _JOINING_WORDS
        """Every fixed word of the game's orders."""

    def reworder(self) -> Reworder | None:
        """Return a reader for the loosely worded lines of one text, if there is a match to read them against."""
        return Reworder(self.names.lexicon, self.question) if self.names.lexicon else None

    def is_game_order(self, line: str) -> bool:
        """Tell whether the line answers the open question, as a command or a standing order does not."""
        return verb_of(line) in self._orders or verb_of(line) in ("accept", "if", "try", "stop")

    def is_game_verb(self, word: str) -> bool:
        return any(word.removesuffix(ending) in self._orders for ending in ("", "s", "es"))

    def is_order_word(self, word: str) -> bool:
        return word in self.jargon or word.isdigit() or looks_like_name(word) or self.names.has(word)

    def begins_order(self, line: str) -> bool:
        return verb_of(line) in self.verbs

    def keeps_own_words(self, line: str) -> bool:
        verb = verb_of(line)
        if verb in self._forms:
            return self._forms[verb].own_words
        fields = (field for order in self._orders.get(verb, ()) for field in grammar(order).fields)
        return any(isinstance(field.kind, Rest) for field in fields)

    def takes_names(self, line: str) -> bool:
        """Tell whether the line's verb is given names that the match knows, as one that takes any card is not."""
        fields = (field for order in self._orders.get(verb_of(line), ()) for field in grammar(order).fields)
        return any(isinstance(field.kind, Name) for field in fields)

    def fault(self, line: str) -> Illegal | None:
        """Say why the line cannot be read, or give None if it can."""
        verb = verb_of(line)
        if form := self._forms.get(verb):
            rest = line[len(verb) :].strip()
            if verb in _WITH_ORDER and rest and verb_of(rest) not in (*self.verbs, "restore"):
                return Illegal(
                    f'"{verb_of(rest)[:40]}" does not begin an order', hint=f'Write "{verb}" on its own line.'
                )
            if re.fullmatch(form.arguments, rest):
                return None
            return Illegal("this cannot be read", hint=f'Write "{form.usage or verb}".')
        if near := next((each for each in self._forms if verb not in self.verbs and is_slip(verb, each)), None):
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

    def knows_names_in(self, line: str) -> bool:
        """Tell whether all that a readable line takes for names are such, as "the rest" in "flip the rest" are not."""
        orders = orders_in(self.language.statement(line)) if self.language else []
        return all(self.names.has(name.lower()) for order in orders for _, name in named_in(order))

    def is_keyword(self, word: str, order: str) -> bool:
        """Tell whether the word has a fixed place in that order, as `hasty` has in an attack."""
        used = (self._keywords.get(each, ()) for each in order.split())
        return word in _JOINING_WORDS - {"if", "try"} or any(word in each for each in used)


def verb_of(line: str) -> str:
    return re.split(r"[ ,]", line, maxsplit=1)[0]


def looks_like_name(word: str) -> bool:
    """Tell whether the word has the look of a hex number or a unit's name."""
    return len(word) < 30 and bool(HEX_PATTERN.fullmatch(word) or _UNIT.fullmatch(word))
