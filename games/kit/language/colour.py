"""Takes out of a line the words that cannot change its meaning: manner, purpose and colour."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from games.kit.language import english
from games.kit.language.clauses import Context, has_verb, phrases_in
from games.kit.language.tokens import SEPARATORS, Token

_LONGEST_PHRASE = 4
_LONGEST_OPENING = 4
_ARTICLES = ("a", "an", "the", "its", "their", "another")
_ONWARD = ("to", "toward", "via")
_PLAIN = frozenset({*english.FILLERS, *english.PREPOSITIONS, *english.HEADING})


class _Telling(Exception):
    """Raised where the words that are not understood may matter."""


def without_colour(tokens: list[Token], context: Context) -> list[Token] | None:
    """Return the tokens that matter, with a plain verb for an unknown one, or None if any other might matter too."""
    tokens = _without_purposes(_without_flourish(tokens, context), context)
    matters, kept, at = _what_matters(tokens, context), list[Token](), 0
    try:
        for is_kept, group in groupby(matters):
            end = at + len(list(group))
            run, at = tokens[at:end], end
            kept += run if is_kept else _reduced(run, kept, tokens[end:], context)
    except _Telling:
        return None
    while kept and kept[-1].text in SEPARATORS:
        kept.pop()
    has_actor = any(token.named("unit") or token.named("formation") for token in kept if token.text not in _PLAIN)
    has_target = any(token.named("hex") or token.named("enemy") for token in kept)
    return kept if has_actor and (has_target or not _lacks_verb(kept, context)) else None


def _without_flourish(tokens: list[Token], context: Context) -> list[Token]:
    """Cut "turns tail and" from between a line's units and its verb."""
    start = next((at for at, token in enumerate(tokens) if not (token.things or token.text in ("the", "and", ","))), 0)
    end = next((at for at in range(start, len(tokens)) if tokens[at].text == "and"), start)
    words = [token.text for token in tokens[start:end]]
    if not start or not 1 < len(words) <= _LONGEST_PHRASE or any(token.things for token in tokens[start:end]):
        return tokens
    is_flourish = words[0] in (*english.GOING, "keeps") and not any(map(english.TELLING.fullmatch, words[1:]))
    has_word = any(
        word in frame.meanings and word not in (*_PLAIN, *english.GOING)
        for frame in context.frames
        for word in words[1:]
    )
    return [*tokens[:start], *tokens[end + 1 :]] if is_flourish and not has_word else tokens


def _without_purposes(tokens: list[Token], context: Context) -> list[Token]:
    """Cut "to block the road to Fulda" from a clause that has its target already."""
    kept, is_purpose, has_target = list[Token](), False, False
    for at, token in enumerate(tokens):
        if token.text in SEPARATORS:
            is_purpose &= [each.text for each in tokens[at : at + 2]] == ["and", "the"] and len(tokens) - at < 5
            has_target &= token.text == ","
        elif has_target and token.text == "to" and _is_purpose(tokens[at + 1 : at + 3], context):
            is_purpose = True
        elif has_target and tokens[at - 1].text != "and" and token.text in english.AIMS:
            is_purpose |= not any(each.named("unit") for each in tokens[at:])
        has_target |= bool(token.named("hex") or token.named("enemy"))
        is_telling = token.text in ("if", "unless", "or", "but", "not", "when", "until", "last", "your", "?")
        if not is_purpose or is_telling:
            kept.append(token)
    return kept


def _is_purpose(after_to: list[Token], context: Context) -> bool:
    """Tell whether "to" begins a purpose: its verb is a usual one, or is in no order and has an object."""
    verb, following = [*after_to, Token(""), Token("")][:2]
    is_strange = not (verb.things or verb.text in _PLAIN or any(verb.text in each.meanings for each in context.frames))
    has_object = following.text in (*_ARTICLES, "with", "up", "off", "out", "them") or following.text.startswith("the ")
    return verb.text in english.PURPOSES or (is_strange and has_object and not context.lexicon.nearly(verb.text))


def _what_matters(tokens: list[Token], context: Context) -> list[bool]:
    """Mark the names, numbers, separators and verbs, and the words of the orders that those verbs begin."""
    matters = [
        bool(token.things) or token.text in SEPARATORS or (token.number is not None and token.text != "one")
        for token in tokens
    ]
    phrases = phrases_in(tokens)
    said = {frame.order for frame in context.frames if has_verb(frame, phrases) or frame.verb in ("move", "attack")}
    for start, end, phrase in _phrases(tokens):
        for frame in context.frames:
            roles = {meaning.role for meaning in frame.meanings.get(phrase, ())}
            is_noun = start > 0 and tokens[start - 1].text == "the" and phrase != frame.verb
            is_word = "word" in roles and frame.order in said and phrase not in _PLAIN
            is_phrase = bool(roles) and end - start > 1 and frame.order in said and tokens[start].text not in _PLAIN
            if ((is_word or "verb" in roles) and not is_noun) or is_phrase:
                matters[start:end] = [True] * (end - start)
    for first, second in pairwise([at for at, is_kept in enumerate(matters) if is_kept]):
        if tokens[second].text in ("attack", "assault") and not tokens[first].things and tokens[first - 1].text != "a":
            matters[first] = tokens[first].text not in english.GOING  # as in "presses home the attack"
    return matters


def _phrases(tokens: list[Token]) -> Iterator[tuple[int, int, str]]:
    for start in range(len(tokens)):
        for end in range(start + 1, min(len(tokens), start + _LONGEST_PHRASE) + 1):
            yield start, end, " ".join(token.text for token in tokens[start:end])


def _reduced(run: list[Token], before: list[Token], after: list[Token], context: Context) -> list[Token]:
    """Return what must stay of some words that stand between those that matter."""
    words = [token.text for token in run]
    strange = [token for token in run if token.text not in _PLAIN and not token.is_spare]
    if not strange:
        return run
    following = after[0] if after else Token(";")
    hexes = following.named("hex") or [context.lexicon.hex_of(name) or "" for name in following.named("enemy")]
    is_enemy = bool(following.named("enemy")) or any(context.lexicon.standing_in(hex, own=False) for hex in hexes)
    _require_harmless(words, strange, context, is_target=is_enemy and words[-1] in ("in", "at"))
    opens = not before or before[-1].text == ";"
    if opens and (following.text not in SEPARATORS or (after and len(run) > _LONGEST_OPENING)):
        raise _Telling  # as in "I reckon 1/11 attacks"
    is_listed = len(before) > 1 and before[-1].text == "and" and before[-2].named("unit")
    if is_listed and (words[0] in _ARTICLES or _lacks_verb(before[:-1], context)):
        raise _Telling  # one more unit
    if not following.things:
        is_weapon = following.text not in SEPARATORS and any(token.named("enemy") for token in after)
        return [Token("attacks")] if is_weapon and _lacks_verb([*before, following], context) else []
    if words[-1] == "of" and words[-2] not in english.PLACE_NOUNS:
        raise _Telling
    prepositions = [token for token in run if token.text in english.PREPOSITIONS or token.text in english.HEADING]
    onward = [token for token in prepositions if english.PREPOSITIONS.get(token.text, "to") in _ONWARD]
    is_located = words[-1] in ("at", "in", "of")
    kept = onward[-1:] if onward and is_located else [token for token in prepositions[-1:] if token is run[-1]]
    if not hexes and not kept:
        raise _Telling
    if not hexes or not _lacks_verb(before, context):
        return kept or onward[-1:]
    if not (prepositions or "the" in words or words[0].endswith("s")):
        raise _Telling  # it may not be English
    is_onward = bool(onward) and (kept or onward)[-1] is onward[-1] and onward[-1].text != "on"
    if is_enemy and (not is_onward or onward[-1].text == "into"):
        return [Token("attacks")]
    is_on_map = any(context.lexicon.hex_of(name) for token in before for name in token.named("unit"))
    if is_on_map and kept and not is_onward:
        raise _Telling  # as in "1/11 shines at Fulda"
    return [Token("goes"), *(onward[-1:] if is_onward else [Token("to")])]


def _require_harmless(words: list[str], strange: list[Token], context: Context, *, is_target: bool) -> None:
    for above, word in zip(["", *words], words, strict=False):
        is_past = word.endswith("ed") and not word.endswith("eed") and above not in _ARTICLES
        if english.TELLING.fullmatch(word) or is_past or re.search(r"[^a-z'-]", word):
            raise _Telling
        if word not in _PLAIN and above != "along" and english.PREPOSITIONS.get(above) in ("via", "from", "toward"):
            raise _Telling  # a place that is not on the map
    onward = [at for at, word in enumerate(words) if english.PREPOSITIONS.get(word) in _ONWARD]
    if any(map(english.ELSEWHERE.fullmatch, words[max(onward, default=0) :])):
        raise _Telling
    for word in (token.text for token in strange):
        is_unit = word in english.UNIT_NOUNS and word not in english.VAGUE_NOUNS and not is_target
        if is_unit or (len(word) > 4 and context.lexicon.nearly(word)):
            raise _Telling


def _lacks_verb(before: list[Token], context: Context) -> bool:
    """Tell whether the clause so far has nothing but its units, or is only beginning."""
    for token in reversed(before):
        if token.named("hex") or token.named("enemy"):
            return before[-1].text in SEPARATORS or not (token is before[-1] or before[-1].named("hex"))
        if any(token.text in frame.verbs for frame in context.frames):
            return False
    return not any(has_verb(frame, phrases_in(before)) for frame in context.frames)
