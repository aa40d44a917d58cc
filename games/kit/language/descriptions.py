"""Finds the pieces that a line describes without naming them: "the Rangers", "both destroyers", "the 39th's guns"."""

import re
from collections.abc import Iterator
from functools import lru_cache

from games.kit.language import english
from games.kit.language.clauses import Context
from games.kit.language.lexicon import Thing
from games.kit.language.tokens import Token

_EVERY = frozenset({"all", "both", "every"})
_ITS = frozenset({"its", "their"})
_DETERMINERS = _EVERY | _ITS | {"the", "my", "our", "of", "available", "two", "three", "four"}
_MOST_CANDIDATES = 4


def with_descriptions_named(tokens: list[Token], context: Context) -> list[Token]:
    """Put names for descriptions. One that fits several pieces may mean any of them, until the rules tell which."""
    words = {name: _words_for(name, piece.kind, piece.symbol) for name, piece in context.lexicon.pieces.items()}
    vocabulary = {*english.NATIONS, *english.SIZES, *(word for each in words.values() for word in each)}
    kept, at = list[Token](), 0
    while at < len(tokens):
        start = at
        while start < len(tokens) and (tokens[start].text in _DETERMINERS or _owner(tokens[start], context)):
            start += 1
        end = start
        while end < len(tokens) and _stem(tokens[end].text) in vocabulary and not _is_name(tokens[end]):
            end += 1
        following = [token for token in tokens[end : end + 2] if token.text != "of"][:1]
        is_beside_name = any(map(_is_piece, following)) or (start == at and any(map(_is_piece, kept[-1:])))
        if end > start and not is_beside_name:
            wanted = {_stem(token.text) for token in tokens[start:end]}
            fits = _fitting(wanted - {"enemy"}, words)
            if found := _named(fits, kept, tokens[at:start], tokens[start:end], tokens[end : end + 2], context):
                kept += found[0]
                at = end + found[1]
                continue
        kept += tokens[at : max(end, at + 1)]
        at = max(end, at + 1)
    return kept


def _fitting(wanted: set[str], words: dict[str, set[str]]) -> list[str]:
    """Return the pieces that the words describe. Not every piece's kind gives its size or its nation."""
    for needed in (wanted, wanted - english.SIZES - english.NATIONS):
        if needed and (fits := [name for name, each in words.items() if needed <= each]):
            return fits
    return []


def _named(
    fits: list[str], before: list[Token], lead: list[Token], nouns: list[Token], after: list[Token], context: Context
) -> tuple[list[Token], int] | None:
    """Return the tokens for a description, and how many of those after it have been used."""
    lexicon, said = context.lexicon, {token.text for token in lead}
    pieces, side = lexicon.pieces, lexicon.views[0][0]
    formations = {name for token in lead for name in _owner(token, context)}
    is_subject = (not before or (before[-1].text == "and" and nouns[-1].text.endswith("s"))) and not any(
        nouns[0].text in frame.meanings for frame in context.frames
    )
    if not (said & _DETERMINERS or formations or is_subject):
        return None
    if said & _ITS:
        formations = {pieces[name].formation for token in before for name in token.named("unit") if name in pieces}
    mentioned = {name for token in before if len(token.named("unit")) == 1 for name in token.named("unit")}
    own = [name for name in fits if pieces[name].side == side and name not in mentioned]
    own = [name for name in own if not (formations or said & _ITS) or pieces[name].formation in formations]
    own = [] if nouns[0].text in english.NATIONS and not lexicon.may_be_ours(nouns[0].text, own) else own
    hexes = after[1].named("hex") if len(after) == 2 and after[0].text in ("in", "at") else []
    if any(lexicon.standing_in(hex, own=False) for hex in hexes) and _follows_verb(before):
        return [], 1
    here = [name for name in own if pieces[name].hex in hexes]
    own, used = (here, 2) if here else (own, 0)
    if own and said & _EVERY and [token.text for token in after] == ["in", "range"]:
        return [Token("support"), *(token._replace(if_able=True) for token in _each(own))], 2
    is_plural = nouns[-1].text.endswith("s")
    if not said & _EVERY or ("both" in said and len(own) > 2):
        own = _likeliest(own, context)
    is_stack = is_plural and len({pieces[name].hex or name for name in own}) == 1
    is_support = is_plural and len(own) <= _MOST_CANDIDATES and any(each.text in ("by", "from") for each in before[-1:])
    if counts := [token.number for token in lead if token.number]:
        return (list(_each(own)), used) if counts == [len(own)] else None
    if own and (is_stack or is_support or (said & _EVERY and ("both" not in said or len(own) == 2))):
        return list(_each(own)), used
    is_ours = formations or said & {"my", "our"} or not _follows_verb(before)
    enemies = [] if is_ours else [name for name in fits if pieces[name].side != side and pieces[name].hex]
    things = [Thing("enemy", name) for name in enemies] or [Thing("unit", name) for name in own]
    if said & _EVERY or not 0 < len(things) <= _MOST_CANDIDATES:
        return None
    return [Token("the " + " ".join(token.text for token in nouns), tuple(things))], used


def _likeliest(names: list[str], context: Context) -> list[str]:
    """Prefer the pieces that can act now to those that have yet to arrive."""
    if len(names) < 2 or not context.question:
        return names
    able = {*context.question.actors(context.view), *context.visited}
    return [name for name in names if name in able or context.lexicon.hex_of(name)] or names


def _follows_verb(before: list[Token]) -> bool:
    """Tell whether a description stands where a target does, and not in a list of the player's own units."""
    last = [token for token in before if token.text not in english.FILLERS][-1:]
    is_listed = any(each.text in (",", ";", "and", "then", "with", "by", "from", "using") for each in last)
    return bool(last) and not is_listed and any(token.named("unit") for token in before)


def _each(names: list[str]) -> Iterator[Token]:
    return (Token(name.lower(), (Thing("unit", name),)) for name in names)


def _owner(token: Token, context: Context) -> list[str]:
    """Return the formations that a word such as "39th's" can mean."""
    if not token.text.endswith("'s"):
        return []
    things = context.lexicon.find(re.sub(r"(?:(?<=\d)(?:st|nd|rd|th))?'s$", "", token.text))
    return [thing.name for thing in things if thing.category == "formation"]


def _is_name(token: Token) -> bool:
    return any(not thing.cost or " " in token.text for thing in token.things)


def _is_piece(token: Token) -> bool:
    return any(thing.category in ("unit", "formation", "enemy") for thing in token.things)


def _stem(word: str) -> str:
    singular = re.sub("ies$", "y", word).removesuffix("s") if len(word) > 3 else word
    return english.SAME_KINDS.get(singular, re.sub(r"[\W_]", "", singular))


@lru_cache(maxsize=4096)
def _words_for(name: str, kind: str, symbol: str) -> set[str]:
    words = {_stem(word) for word in re.findall(r"[a-z]{3,}", f"{kind} {symbol}".lower())}
    if words & english.SHIPS:
        words.add("ship")
    models = [re.sub(r"[\W_]", "", text.lower()) for text in (name, kind)]
    nicknames = (word for word, model in english.NICKNAMES.items() if any(each.startswith(model) for each in models))
    return {*words, *nicknames, models[1]}
