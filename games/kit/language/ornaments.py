"""Drops the words that only adorn a name: "the battered 58th", "the high ground at 2038", "moves smartly"."""

import re

from games.kit.language import english
from games.kit.language.context import Context
from games.kit.language.kinds import describes_piece
from games.kit.language.tokens import SEPARATORS, Token

_ARTICLES = frozenset({"the", "my", "our", "that", "those", "your", "a", "an"})
_LINKS = frozenset({"at", "in", "of", ",", "holding", "defending", "occupying", "guarding"})
_LONGEST = 4
_TELLING_ADVERBS = re.compile(
    r"(?:on|hard|bare|scarce|near|part|partial|separate|individual|respective|possib|probab|like|unlike|previous|"
    r"recent|former|eventual|usual|normal|alternative|ideal|preferab|conditional|provisional|hypothetical|theoretical|"
    r"supposed|apparent|presumab|short|subsequent|original|actual|tactical|strategical|optional|potential|wrong|"
    r"mistaken|independent|secret|tentative|sole|exclusive|most|main|rare|supp|ral|app|rep)ly"
)


def without_ornaments(tokens: list[Token], context: Context) -> list[Token]:
    kept, at = list[Token](), 0
    while at < len(tokens):
        token = tokens[at]
        if token.text in _ARTICLES and not token.things:
            if length := _site(kept, tokens[at + 1 :], context):
                at += 1 + length
                continue
            at += _adjectives(tokens[at + 1 :], context)
        is_adverb = token.text.endswith("ly") and len(token.text) > 4 and not _TELLING_ADVERBS.fullmatch(token.text)
        kept += [] if is_adverb and _is_idle(token, context) else [token]
        at += 1
    return kept


def _site(before: list[Token], rest: list[Token], context: Context) -> int:
    """Count the tokens that only describe the hex after them, or the enemy in it."""
    end = next((at for at, token in enumerate(rest[: _LONGEST + 1]) if token.text in _LINKS), 0)
    hexes = rest[end + 1].named("hex") if end and rest[end + 1 :] else []
    if len(hexes) != 1 or not before or before[-1].text in (*SEPARATORS, "with", "by", "of"):
        return 0
    words, lexicon = rest[:end], context.lexicon
    is_held = bool(lexicon.standing_in(hexes[0], own=False))
    is_number = rest[end + 1].text[-1].isdigit()
    for token in words:
        is_unit = token.text in english.UNIT_NOUNS or describes_piece(token.text, context)
        is_place = token.things and all(each.category == "hex" and each.cost > 1 for each in token.things)
        is_noun = token.text in english.PLACE_NOUNS or token.text in ("position", "positions") or is_place
        if not (is_held if is_unit else is_noun or _is_idle(token, context)):
            return 0
    is_plain = rest[end].text not in (",", "of") or (is_number and rest[end].text == ",")
    return end + 1 if is_plain and any(_is_idle(token, context) for token in words) else 0


def _adjectives(rest: list[Token], context: Context) -> int:
    """Count the strange words before a name, or before a word for one piece. In a plural they may pick some out."""
    end = next((at for at, token in enumerate(rest) if not _is_idle(token, context)), 0)
    if not 0 < end < _LONGEST:
        return 0
    if any(thing.cost < 2 or thing.category != "hex" for thing in rest[end].things):
        return end
    is_piece = [token.text in english.UNIT_NOUNS or describes_piece(token.text, context) for token in rest[end:]]
    nouns = rest[end : end + [*is_piece, False].index(False)]
    is_order = any(rest[end].text in frame.verbs for frame in context.frames) and rest[end].text.startswith(
        ("att", "ass")
    )
    is_praise = all(english.EPITHETS.fullmatch(token.text) for token in rest[:end])
    return end if is_praise and (nouns or is_order) else 0


def _is_idle(token: Token, context: Context) -> bool:
    """Tell whether a word has no use in an order, and cannot limit one or point elsewhere."""
    word = token.text
    if not re.fullmatch("[a-z]+", word) or token.is_known(context.known_words) or word in english.UNIT_NOUNS:
        return False
    is_telling = (
        english.CHANGING.fullmatch(word) or english.TELLING.fullmatch(word) or english.ELSEWHERE.fullmatch(word)
    )
    return not (
        is_telling or word in english.PLACE_NOUNS or word in english.NATIONS or describes_piece(token.text, context)
    )
