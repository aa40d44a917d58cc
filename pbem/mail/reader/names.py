"""Finds a match's units, formations, hexes and places in a line of any language."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from games.kit.contract import AnyGame
from games.kit.fields import Name
from games.kit.language.lexicon import Lexicon
from games.kit.sides import SIDES, Side
from games.kit.syntax import grammar

_WORD = re.compile(r"[A-Za-z0-9]++(?:[/'+-][A-Za-z0-9]++)*+")
_MONTH = (
    r"\b(?:jan|ene|gen|fe[bv]|mar|maa|a[pbv]r|ma[yig]|mei|ju[nli]|giu|lug|aug|ago|aou|se[pt]|o[ckut]t|nov|d[ei][czs])"
    r"[a-z]{0,7}\.?"
)
_LINKS = r"[\w.+-]{1,64}+@\S++|(?:https?://|www\.)\S++|<[a-z-]{3,25}:[^<>]*+>"
_PHONES = (
    r"\+\d[\d ()./-]{6,20}+|\(\d{2,5}\)[\d -]{5,14}+|(?<![\w/])\d{3}(?:[ .-]\d{3,4}[ .-]|-)\d{4}\b(?! \d{4}\b)"
    r"|\b(?:tel|telefon|phone|fax|mob|mobile|cell|ext|box|suite|hr[ab]|vat)[.: ]++\d[\d ()./-]*+|\b\d{5,}+[\d -]*+"
)
_DATES = (
    r"\b\d\d?([./-])\d\d?\1(?:20)?\d\d\b(?<!/\d\d)|\b20\d\d([./-])\d\d?\2\d\d?\b|\b\d\d?:\d\d(?::\d\d)?(?: ?[ap]m\b)?"
    rf"|(?<![\w/])\d\d?(?:\.|th|st|nd|rd| de)? {_MONTH}(?: de|,)? 20\d\d\b|{_MONTH} \d\d?(?:th|st|nd|rd)?,? 20\d\d\b"
    r"|(?:©|\(c\)|\b(?:copyright|since|seit|depuis|happy|year|jahr|annee|ano|anno|jaar|looking forward to)\b)"
    r"\D{0,12}(?:19|20)\d\d(?:-20\d\d)?\b|\b20\d\d ?[年년]"
)
_SUMS_AND_STREETS = r"[$€£] ?\d++|\b\d{3,5} [a-z]++ (?:street|st|rd|ave|avenue)\b"
_NOT_NAMES = re.compile(f"{_LINKS}|{_PHONES}|{_DATES}|{_SUMS_AND_STREETS}", re.IGNORECASE)
_LONGEST_PLACE = 3


@dataclass
class Mentions:
    """Holds the names that a line mentions, grouped by how surely each is meant."""

    units: set[str] = field(default_factory=set)
    """Such as 39G or F16/1, which can be nothing else."""
    hexes: set[str] = field(default_factory=set)
    words: set[str] = field(default_factory=set)
    """Such as Kiev or Giessen, as typed. A person or a home town can have such a name too."""
    slight: set[str] = field(default_factory=set)
    """Such as 34 or AM."""

    def __len__(self) -> int:
        return len(self.units) + len(self.hexes) + len(self.words)


class MatchNames:
    """Holds the names that one side knows. They come from its view alone, so that a hold gives no secret away."""

    def __init__(
        self,
        names: Iterable[str] = (),
        hexes: Iterable[str] = (),
        places: Iterable[str] = (),
        lexicon: Lexicon | None = None,
    ) -> None:
        self.lexicon = lexicon
        self._hexes = {each.lower() for each in hexes}
        self._exact = {_unaccented(name) for name in names}
        self._names = {name.lower() for name in self._exact}
        self._units = {short for name in self._names for short in _short_forms(name)}
        towns = (" ".join(_WORD.findall(_unaccented(each).lower())) for place in places for each in place.split("/"))
        self._words = {name for name in (*self._names, *towns) if len(name) > 2 and not re.search(r"\d", name)}
        self._words |= {name.replace("-", " ") for name in self._words}
        self._contracted = {_consonants(name): name for name in self._names if name.isalpha() and len(name) > 4}

    @classmethod
    def in_views(cls, game: AnyGame, views: Iterable[tuple[Side, Any]]) -> "MatchNames":
        kinds = (field.kind for order in game.language.orders for field in grammar(order).fields)
        categories = {kind.category for kind in kinds if isinstance(kind, Name)} - {"hex", "place"}
        names, hexes, places = set[str](), set[str](), set[str]()
        lexicon = Lexicon(game, views)
        for side, view in lexicon.views:
            for category in categories | {"unit", "enemy", "formation"}:
                names.update(game.names(view, side, category))
            board = game.board(view)
            hexes.update(board.hexes)
            places.update(row.name for row in board.hexes.values() if row.name)
        return cls(names, hexes, places, lexicon)

    @classmethod
    def in_any_scenario(cls, game: AnyGame) -> "MatchNames":
        states = [game.opening(scenario.name) for scenario in game.scenarios(game.components())]
        return cls.in_views(game, ((side, game.view_of(state, side)) for state in states for side in SIDES))

    def has(self, word: str) -> bool:
        """Tell whether an order could use the word, which is in lower case, as a name."""
        return word in self._names or word in self._hexes or word in self._units

    def has_like(self, word: str) -> bool:
        """Tell whether the word is a place, or a name that is cut short or mistyped."""
        is_short = len(word) > 2 and any(name.startswith(word) for name in self._names)
        return is_short or _unaccented(word) in self._words or any(is_slip(word, name) for name in self._names)

    def mentioned(self, line: str) -> Mentions:
        found, words = Mentions(), words_in(line)
        for at, word in enumerate(words):
            is_whole = self.has(word.lower()) or word.endswith("'t")  # "Don't" does not name the Don
            for part in [word] if is_whole else {word, *re.split(r"[-'+]", word), *word.split("/")}:
                self._note(found, part)
            for length in range(2, _LONGEST_PLACE + 1):
                if (phrase := " ".join(words[at : at + length])).lower() in self._words:
                    found.words.add(phrase)
        return found

    def _note(self, found: Mentions, typed: str) -> None:
        word = typed.lower()
        if word in self._hexes:
            found.hexes.add(word)
        elif word in self._units:
            found.units.add(word)
        elif word in self._words or any(len(word) - cut > 4 and word[:-cut] in self._words for cut in (1, 2, 3)):
            found.words.add(typed)  # many languages add an ending to a name
        elif typed.istitle() and self._is_spelt_out(word):
            found.words.add(typed)
        elif typed in self._exact and len(typed) > 1:
            found.slight.add(word)

    def _is_spelt_out(self, word: str) -> bool:
        """Tell whether the word is a name that its counter prints with fewer vowels, as Frunze is Frnze."""
        letters, name = iter(word), self._contracted.get(_consonants(word), "")
        return len(_consonants(name)) > 3 and len(word) > len(name) and all(letter in letters for letter in name)


def without_lookalikes(line: str) -> str:
    """Leave out dates, phone numbers and addresses, which look like hexes."""
    return _NOT_NAMES.sub(" ", line[:2000])


def words_in(line: str) -> list[str]:
    """Give a line's words in Latin letters, without those that only look like hexes."""
    return _WORD.findall(without_lookalikes(_unaccented(line[:2000])))


def is_slip(typed: str, word: str) -> bool:
    """Tell whether one letter is wrong, missing, extra or swapped with its neighbour."""
    if typed == word or len(typed) < 3 or len(word) < 4 or abs(len(typed) - len(word)) > 1:
        return False
    same = next((at for at, (a, b) in enumerate(zip(typed, word, strict=False)) if a != b), min(len(typed), len(word)))
    a, b = typed[same:], word[same:]
    return a[1:] == b[1:] or a[1:] == b or a == b[1:] or (a[:2] == b[:2][::-1] and a[2:] == b[2:])


def _unaccented(text: str) -> str:
    letters = unicodedata.normalize("NFD", text.replace("ß", "ss").replace("ø", "o"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _consonants(word: str) -> str:
    return word[:1] + re.sub("[aeiou]", "", word[1:])


def _short_forms(name: str) -> set[str]:
    """Give the name and its beginnings, such as 1/11 for 1/11C, where they are more than a number or a word."""
    beginnings = (name[: found.end()] for found in re.finditer(r"\d++|[^/]$|[^/](?=/)", name))
    return {each for each in (name, *beginnings) if re.search(r"\d", each) and not each.isdigit()}
