"""Cuts a loosely worded line into words and names."""

import re
from collections.abc import Collection
from itertools import takewhile
from typing import NamedTuple

from games.kit.fields import HEX_PATTERN
from games.kit.language import english
from games.kit.language.idioms import plainly
from games.kit.language.lexicon import Lexicon, Thing

SEPARATORS = (",", "and", "then", ";")
THE_ENEMY = "the enemy"
"""The text of a token for the hex of several enemy units, which a move can only approach."""
_LONGEST_NAME = 5
_OWN = ("unit", "formation")
_WORD = re.compile(r"[,;]|[^\W_]+(?:[/'.-][^\W_]+)*|[^\s:()\[\]\"“”'*_=/.-]")
_AT = (["to"], ["into"], ["in"], ["at"])
_LETTERED = (["troop"], ["company"], ["coy"])
_ORDINAL = re.compile(r"(?<=\d)(?:st|nd|rd|th)\b")


class Token(NamedTuple):
    text: str
    things: tuple[Thing, ...] = ()
    is_spare: bool = False
    """It describes the name beside it, and so may be passed over by an order that has no use for the word."""
    if_able: bool = False
    """It is one of "all in range", and so is left out if it cannot take part."""
    is_needed: bool = False
    """With `if_able`: the line asks for "artillery support", which at least one unit must give."""
    is_plural: bool = False
    """It stands for several units, so the player is asked which, even if the rules allow only one."""
    guess: str = ""
    """Why it is not sure that these are the things meant."""

    @classmethod
    def of_thing(cls, thing: Thing) -> "Token":
        return cls(thing.name.lower(), (thing,))

    @classmethod
    def of_unit(cls, name: str) -> "Token":
        return cls.of_thing(Thing("unit", name))

    @classmethod
    def of_enemies(cls, hex: str) -> "Token":
        return cls(THE_ENEMY, (Thing("hex", hex),))

    @property
    def is_own(self) -> bool:
        return any(thing.category in _OWN for thing in self.things)

    def is_known(self, words: Collection[str]) -> bool:
        return bool(self.things) or self.text in words or self.text[0].isdigit()

    def named(self, category: str) -> list[str]:
        return [thing.name for thing in self.things if thing.category == category]

    @property
    def number(self) -> int | None:
        return int(self.text) if re.fullmatch("[0-9]{1,3}", self.text) else english.NUMBERS.get(self.text)


def words_of(line: str) -> tuple[list[str], list[str]]:
    """Return the line's words in lower case, with only the punctuation that separates, and what idioms have cut."""
    text, cut = plainly(english.folded(line))
    words = _WORD.findall(text)
    while words and words[-1] in (",", ";"):
        words.pop()
    return words, cut


def tokens_of(words: list[str], lexicon: Lexicon, known: Collection[str]) -> list[Token]:
    """Find the names among the words, the longest first. `known` holds the words that have a meaning of their own."""
    tokens, at = list[Token](), 0
    while at < len(words):
        token, at = _next_token(words, at, lexicon, known)
        is_article = token.text == "a" and bool(tokens) and tokens[-1].text in english.FILLERS
        nations = english.NATIONS.intersection(each.text for each in takewhile(_is_noun, reversed(tokens)))
        if not all(lexicon.may_be_ours(nation, token.named("unit")) for nation in nations):
            token = token._replace(things=tuple(each for each in token.things if each.category not in _OWN))
        if token.things or "-" not in token.text or token.text in known or re.search(r"\d", token.text):
            tokens.append(Token("a") if is_article else token)
        else:
            tokens += map(Token, token.text.split("-"))
    return tokens


def simplified(tokens: list[Token], lexicon: Lexicon, known: Collection[str]) -> list[Token]:
    """Drop what only repeats or describes a name, and spell out "respectively"."""
    return _one_each(_without_repeats(_without_nouns(tokens, lexicon, known), lexicon))


def _one_each(tokens: list[Token]) -> list[Token]:
    """Turn "A and B go to X and Y", with or without "respectively", into "A go to X; B go to Y"."""
    is_said = "respectively" in _texts(tokens)
    end = _texts(tokens).index("respectively") if is_said else len(tokens)
    units = [at for at in range(end) if tokens[at].is_own]
    hexes = [at for at in range(end) if at not in units and (tokens[at].named("hex") or tokens[at].named("enemy"))]
    if len(units) != len(hexes) or len(units) < 2 or units[-1] > hexes[0]:
        return tokens
    between = (*tokens[units[0] : units[-1]], *tokens[hexes[0] : end])
    if not all(each.things or each.is_spare or each.text in (",", "and", "the") for each in between):
        return tokens
    lead, verb = tokens[: units[0]], tokens[units[-1] + 1 : hexes[0]]
    if not is_said:
        is_listed = tokens[hexes[-1] - 1].text in ("and", "the") and hexes[-1] == end - 1
        has_units = all(tokens[at].named("unit") for at in units)
        if not (is_listed and has_units and _texts(verb[-2:] if verb[-1:] == [Token("the")] else verb[-1:])[:1] in _AT):
            return tokens
    clauses = ([Token(";"), *lead, tokens[unit], *verb, tokens[hex]] for unit, hex in zip(units, hexes, strict=True))
    return [*(token for clause in clauses for token in clause), *tokens[end + 1 :]][1:]


def _next_token(words: list[str], at: int, lexicon: Lexicon, known: Collection[str]) -> tuple[Token, int]:
    word = words[at]
    if " ".join(words[at : at + 3]) == f"{THE_ENEMY} in" and HEX_PATTERN.fullmatch("".join(words[at + 3 : at + 4])):
        return Token.of_enemies(words[at + 3].upper()), at + 4
    if HEX_PATTERN.fullmatch(word):
        return Token(word, (*lexicon.hexes_numbered(word), *lexicon.find(word))), at + 1
    is_article = word == "a" and words[at - 1 : at] in (["with"], ["as"])
    if (
        words[at + 1 : at + 2] in _LETTERED
        and len(word) == 1
        and not is_article
        and (lettered := lexicon.lettered(word))
    ):
        return Token(f"{word} {words[at + 1]}", tuple(lettered)), at + 2
    for end in range(min(len(words), at + _LONGEST_NAME), at, -1):
        text = " ".join(words[at:end])
        if re.search(r"[,;]|\d \d|[^ -~]", text) or (re.fullmatch(r"\d", text) and not _is_exact(lexicon, text)):
            continue
        things = lexicon.find(text) or lexicon.find(_ORDINAL.sub("", text))
        if (
            not things
            and end - at < 3
            and not any(each in known or english.CHANGING.fullmatch(each) for each in words[at:end])
        ):
            things = [] if any(map(lexicon.find, words[at:end])) and end - at > 1 else lexicon.spelt_out(text)
        if things:
            return Token(text, tuple(_with_sole_units(_by_initial(things, text, words[end : end + 1]), lexicon))), end
    is_subject = words[at + 1 : at + 2] == ["to"] and words[at - 1 : at] in ([], [","], [";"], ["and"], ["the"])
    return Token(word, tuple(lexicon.lettered(word)) * (is_subject and word not in known)), at + 1


def _with_sole_units(things: list[Thing], lexicon: Lexicon) -> list[Thing]:
    """Let a formation's name serve for its unit, if it has only one in play."""
    formations = {thing.name for thing in things if thing.category == "formation"}
    members = [name for name, piece in lexicon.pieces.items() if piece.formation in formations] if formations else []
    if len(members) != 1 or not lexicon.named(members):
        return things
    present = [each for each in things if each.category != "unit" or each.name in lexicon.pieces]
    return present if any(each.category == "unit" for each in present) else [*present, Thing("unit", members[0], 1)]


def _is_exact(lexicon: Lexicon, text: str) -> bool:
    return any(thing.name == text for thing in lexicon.find(text))


def _by_initial(things: list[Thing], text: str, following: list[str]) -> list[Thing]:
    """Tell "the 20th" or "20th Guards", which is 20G, from whatever else begins with 20."""
    number = _ORDINAL.sub("", text)
    if number.isdigit() and not (following and following[0] in english.UNIT_NOUNS):
        has_formation = number != text and any(thing.category == "formation" for thing in things)
        return [thing for thing in things if thing.category != "unit" or not has_formation]
    if not number.isdigit():
        return things
    return [thing for thing in things if thing.name.lower().startswith(number + following[0][0])] or things


def _without_nouns(tokens: list[Token], lexicon: Lexicon, known: Collection[str]) -> list[Token]:
    """Drop the nouns that only describe a name beside them, and turn "the stack in 1738" into its units."""
    kept, at = list[Token](), 0
    while at < len(tokens):
        end = at
        while end < len(tokens) and _is_noun(tokens[end]):
            end += 1
        end += end > at and _texts(tokens[end : end + 1]) == ["of"]
        nouns, before, after = _texts(tokens[at:end]), kept[-1:], tokens[end : end + 2]
        hexes = after[1].named("hex") if len(after) == 2 and after[0].text in ("in", "at") else []
        is_of_place = all(noun in english.PLACE_NOUNS or noun == "of" for noun in nouns)
        if not nouns:
            kept.append(tokens[at])
            end += 1
        elif any(_is_described(each, is_of_place=is_of_place) for each in (*before, *after[:1])):
            kept += [Token(noun, is_spare=True) for noun in nouns if noun in known and noun != "of"]
        elif len(hexes) == 1 and (
            _is_target(hexes[0], [each for each in kept if each.text not in english.FILLERS][-1:], lexicon)
        ):
            end += 1
        elif len(hexes) == 1 and set(nouns) <= english.STACK_NOUNS and (own := lexicon.standing_in(hexes[0], own=True)):
            kept += map(Token.of_unit, own)
            end += 2
        else:
            kept += tokens[at:end]
        at = end
    return kept


def _is_target(hex: str, before: list[Token], lexicon: Lexicon) -> bool:
    """Tell whether "the ships in" that hex are the enemy's, and not more of the player's own."""
    is_listed = not before or before[0].text in (*SEPARATORS, "with")
    return bool(lexicon.standing_in(hex, own=False)) or not (is_listed or lexicon.standing_in(hex, own=True))


def _is_noun(token: Token) -> bool:
    is_name = any(not thing.cost for thing in token.things)
    return not is_name and any(
        token.text in each for each in (english.UNIT_NOUNS, english.PLACE_NOUNS, english.STACK_NOUNS)
    )


def _is_described(token: Token, *, is_of_place: bool) -> bool:
    return any(is_of_place or thing.category != "hex" for thing in token.things) and token.number not in range(10)


def _texts(tokens: list[Token]) -> list[str]:
    return [token.text for token in tokens]


def _without_repeats(tokens: list[Token], lexicon: Lexicon) -> list[Token]:
    """Keep one name where two say the same, as in "Giessen (2621)" and "the enemy's 1/11 in 2038"."""
    kept = list[Token]()
    for at, token in enumerate(tokens):
        hexes = set(token.named("hex"))
        gap = int(bool(kept) and kept[-1].text in ("in", "at", ",", "itself", "proper"))
        earlier = kept[-1 - gap] if len(kept) > gap else Token("")
        has_more = any(each.named("hex") or each.named("enemy") for each in (*kept, *tokens[at + 1 :]))
        stands = [*earlier.named("enemy"), *(earlier.named("unit") if has_more else ())]
        if same := hexes.intersection(earlier.named("hex")):
            kept[-1 - gap :] = [Token(min(same).lower(), tuple(Thing("hex", hex) for hex in sorted(same)))]
        elif len(stands) == 1 and lexicon.hex_of(stands[0]) in hexes:
            del kept[len(kept) - gap :]
        else:
            kept.append(token)
    return kept
