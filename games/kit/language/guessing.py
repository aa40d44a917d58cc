"""Guesses at a line that has words without a use, by dropping them. The player must confirm what comes of it."""

import re
from collections.abc import Iterator

from games.kit.language import english
from games.kit.language.clauses import has_verb, phrases_in, subject_length
from games.kit.language.context import Context
from games.kit.language.tokens import SEPARATORS, Token

_PLAIN = frozenset({*english.FILLERS, *english.PREPOSITIONS, *english.HEADING, *SEPARATORS})


def guesses(tokens: list[Token], context: Context) -> Iterator[tuple[list[Token], str]]:
    """Yield the tokens without the unknown words, and then with a plain verb for all between units and target."""
    if not any(token.is_own for token in tokens):
        return
    start = subject_length(tokens)
    end = next((at for at in range(start, len(tokens)) if tokens[at].things), len(tokens))
    phrases = phrases_in(tokens)
    said = [frame for frame in context.frames if has_verb(frame, phrases) or frame.verb in ("move", "attack")]
    useful = {word for phrase in phrases if any(phrase in frame.meanings for frame in said) for word in phrase.split()}
    is_kept = [bool(token.things) or token.number is not None or token.text in useful | _PLAIN for token in tokens]
    dropped = [token for token, kept in zip(tokens, is_kept, strict=True) if not kept]
    if (dropped and not is_kept[0]) or any(_may_matter(token, context) for token in dropped):
        return
    if dropped and any(token.text in useful and not token.things for token in tokens):
        yield _kept(tokens, is_kept), _why(dropped)
    between = [token for token in tokens[start:end] if token.text not in _PLAIN]
    others = (
        frame for frame in context.frames if frame.actor and frame.verb not in (*english.VERBS_OF_MOTION, "attack")
    )
    if any(
        has_verb(frame, phrases_in(tokens[start:end]) - english.GOING)
        for frame in others
        if context.is_asked_for(frame.order)
    ):
        return
    if start and between and end < len(tokens) and not any(_may_matter(token, context) for token in between):
        rest, lexicon = _kept(tokens[end:], is_kept[end:]), context.lexicon
        is_enemy = rest[0].named("enemy") or any(lexicon.standing_in(hex, own=False) for hex in rest[0].named("hex"))
        ways = [english.PREPOSITIONS.get(token.text, token.text) for token in tokens[start:end]]
        way = next((each for each in reversed(ways) if each in ("to", "toward", "for")), "")
        verb = ["attacks"] if is_enemy and way not in ("toward", "for") else ["goes", way] if way else []
        if verb:
            yield [*tokens[:start], *map(Token, verb), *rest], _why(list(dict.fromkeys([*between, *dropped])))


def _kept(tokens: list[Token], is_kept: list[bool]) -> list[Token]:
    """Return the tokens that are kept, but for the small words that lead to a dropped one."""
    kept: list[Token] = []
    for token, stays in zip(tokens, is_kept, strict=True):
        while not stays and kept and kept[-1].text in _PLAIN and not kept[-1].things:
            kept.pop()
        kept += [token] * stays
    return kept


def _why(dropped: list[Token]) -> str:
    return f'passes over "{" ".join(token.text for token in dropped)}"'


def _may_matter(token: Token, context: Context) -> bool:
    """Tell whether a word makes the line a poor one even to guess at."""
    word = token.text
    is_past = word.endswith("ed") and not word.endswith("eed")
    is_unit = word in english.UNIT_NOUNS and word not in english.VAGUE_NOUNS
    if is_past or is_unit or token.number or english.TELLING.fullmatch(word) or re.search(r"[^a-z'-]", word):
        return True
    return bool(english.ELSEWHERE.fullmatch(word) or (len(word) > 4 and context.lexicon.nearly(word)))
