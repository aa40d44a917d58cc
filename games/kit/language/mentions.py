"""Tells what some words mention that an order could use: names, units, verbs and fixed words."""

import re
from collections.abc import Sequence
from itertools import pairwise

from games.kit.language import english
from games.kit.language.clauses import phrases_in
from games.kit.language.context import Context
from games.kit.language.tokens import Token, tokens_of

DETERMINERS = frozenset({"the", "a", "an", "my", "our", "your", "that", "this", "their", "any", "next"})
PRAISE = frozenset({"nice", "good", "great", "bold", "lucky", "clever", "fine", "nasty", "neat", "sneaky", "bad"})
_COLLECTIVES = frozenset({"rest", "others", "everyone", "everybody", "everything", "remainder", "both", "all"})
TAKING = re.compile(r"(?:tak|seiz|grab|clear|secur|finish|driv|push|forc|win|soften)\w*")
STATES = re.compile(
    r"shes|hes|thats|theyre|is|are|was|were|has|have|had|did|looks?|seems?|feels?|deserves?|\w+'(?:s|re|ve)|"
    r"\w\w+[^e]ed|"
    r"went|came|got|took|ran|fell|lost|won|fought|held|made|sank|hurt"
)


def plain_tokens(text: str, context: Context) -> list[Token]:
    return tokens_of(re.findall(r"\w[\w'/-]*", text) or [""], context.lexicon, context.known_words)


def names_in(tokens: list[Token], context: Context) -> list[Token]:
    """Return the names and the numbers. "The harbour" is only scenery, unless it is to be taken from an enemy."""
    is_taken = any(TAKING.fullmatch(token.text) for token in tokens)
    return [
        token
        for before, token in pairwise([Token(""), *tokens])
        if _is_name(token, context, is_scenery=before.text in DETERMINERS, is_taken=is_taken)
    ]


def _is_name(token: Token, context: Context, *, is_scenery: bool, is_taken: bool) -> bool:
    if not token.things or token.text in english.FILLERS:
        is_mistyped = len(token.text) > 5 and token.text not in context.known_words
        is_number = bool(re.search(r"\d", token.text)) or (token.number or 0) > 1
        return is_number or (is_mistyped and any(not each.cost for each in context.lexicon.nearly(token.text)))
    if any(thing.cost < 2 or thing.category != "hex" for thing in token.things):
        return True
    is_noun = token.text in english.PLACE_NOUNS or token.text in context.known_words
    is_held = any(context.lexicon.standing_in(hex, own=False) for hex in token.named("hex"))
    return not is_noun and ((is_held and is_taken) or not is_scenery)


def has_unit(tokens: Sequence[Token], *, or_all: bool = True) -> bool:
    words = {token.text for token in tokens}
    return bool(words & (english.UNIT_NOUNS - english.NATIONS - {"light", "heavy", "force"})) or (
        or_all and bool(words & _COLLECTIVES)
    )


def is_verb(words: list[str], at: int, context: Context) -> bool:
    if at and words[at - 1] in DETERMINERS | PRAISE:
        return False
    phrases = (words[at], " ".join(words[at : at + 2]))
    meanings = (each for frame in context.frames for phrase in phrases for each in frame.meanings.get(phrase, ()))
    return any(each.role == "verb" for each in meanings)


def has_order_word(tokens: list[Token], context: Context, but: frozenset[str] = frozenset()) -> bool:
    """Tell whether the tokens have an order's verb or one of its fixed words. Words for going say too little."""
    words = [token.text for token in tokens]
    verbs = [token for at, token in enumerate(tokens) if not at or words[at - 1] not in DETERMINERS | PRAISE]
    frames = [frame for frame in context.frames if context.is_asked_for(frame.order)]
    for phrase in phrases_in(tokens) - english.FILLERS - english.GOING - set(english.PREPOSITIONS) - but:
        telling = [frame for frame in frames if frame.verb == "attack" or phrase.split(" ")[0] not in but]
        meanings = [each for frame in telling for each in frame.meanings.get(phrase, ())]
        is_used = " " in phrase or any(token.text == phrase for token in verbs)
        if any(each.role == "word" or (each.role == "verb" and is_used) for each in meanings):
            return True
    return False
