"""Finds the asides in a sentence, such as its manner or its purpose, and judges whether words are harmless."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from games.kit.language import english
from games.kit.language.clauses import phrases_in
from games.kit.language.context import Context
from games.kit.language.descriptions import with_descriptions_named
from games.kit.language.frames import Meaning, frame_of, units_of
from games.kit.language.tokens import Token, tokens_of, words_of
from games.kit.orders import Order
from games.kit.syntax import named_in

_NEAR = 3
"""A landmark, as in "west of Giessen, in 2619", is no further from the hex that it describes."""
_TO_CLAUSE_END = r"[^,;]*?(?=[,;]| -+ | then | with | via | and (?!the \w+\W*$)|\W*$)"
_MANNER = re.compile(
    rf",? \b(?:(?:through|across|over|along|down|up|on|into|out of|off|past|under cover of) the "
    rf"(?:(?:main|coast|coastal|drift|open|\w+ern) )?(?:{english.SCENERY})|{english.MANNER})\b"
)
_BETWEEN_CLAUSES = [
    re.compile(pattern)
    for pattern in (
        r" ?\([^()]*[a-z]{3}[^()]*\)",
        r"^[a-z' ]+(?::| -+) ",
        r" (?:is|are|has|have) (?!to )[a-z ]+, so (?:it|they|she)\b",
        rf"(?<=\w) (?:{english.FLOURISHES}) and\b",
        rf",? (?:in order |so as |ready |hoping |trying |aiming )?to (?:try (?:to|and) )?(?:{english.PURPOSES})\b"
        + _TO_CLAUSE_END,
        rf"(?:,| -+)? (?:(?:ready|poised|in position) (?:to|for)|so|because|since|before (?=you|they|the )|hoping|"
        rf"as (?:a|an|my|our|the) (?=(?:\w+ )?(?:{english.ROLES})\b)|in reserve|out of (?=range|harm|reach|danger|"
        r"the way)|"
        rf"for (?=safety|cover|protection|next turn|now)|{english.AIMS})\b{_TO_CLAUSE_END}",
        rf", (?:which|(?:from )?where) {_TO_CLAUSE_END}",
        rf",? and (?:then )?(?:{english.AFTERTHOUGHTS})\b{_TO_CLAUSE_END}",
    )
]
_DETERMINERS = frozenset({"the", "a", "an", "my", "our", "your", "that", "this", "their", "any", "next"})
_PRAISE = frozenset({"nice", "good", "great", "bold", "lucky", "clever", "fine", "nasty", "neat", "sneaky", "bad"})
_COLLECTIVES = frozenset({"rest", "others", "everyone", "everybody", "everything", "remainder", "both", "all"})
_TAKING = re.compile(r"(?:tak|seiz|grab|clear|secur|finish|driv|push|forc|win|soften)\w*")
_ABOUT_UNITS_ABOVE = re.compile(
    r"(?:^|, )(?:(?:and|then) )*(?:it|she|they) (?:(?:then|also|will) )*"
    r"(?:attack|assault|advance|retreat|support|withdraw|move|march|sail|fire|dig)(?:e?s)?\b"
)
_ABOUT_ENDING = re.compile(
    r"(?:\S+ ){0,3}(?:turn|phase|segment|cycle) (?:is )?(?:over|done|finished|complete)|"
    r"(?:\S+ ){0,3}(?:end|conclude|finish|complete)\w* (?:\S+ ){0,3}(?:turn|phase|segment|cycle)|(?:then )?(?:i|"
    r"we)(?:'ll| will)? pass\b(?! (?:on|the|it|your)\b).*"
)
_SHORT = 6
_SECOND_THOUGHT = re.compile(
    r"(?:but|only|unless|provided|except|instead|or|otherwise|actually|no,? wait|wait|hang on|hold on|oops|correction|"
    r"on (?:second thoughts?|reflection)|make (?:that|it)|i mean[t]?|sorry,? i mean[t]?|as long as|never mind)\b|no$"
)
_LIMIT = re.compile(r"(?:(?:and|please) )?(?:don't|do not|no|never|not|without|(?:if|when)(?! you)|avoid)\b")
_REMARK = re.compile(
    r"(?:(?:ouch|wow|well|hmm+|oh|argh),? )?(?:(?:that|those|your) (?!is|was|'s)|you |i (?:hope|see|didn't expect|"
    r"was hoping)|"
    r"(?:nice|good|great|bold|lucky|clever|nasty|neat) (?!(?:luck|morning|evening)\b)|well (?:done|played)|what a|"
    r"so much for)"
)
_STATES = re.compile(
    r"is|are|was|were|has|have|had|did|looks?|seems?|feels?|deserves?|\w+'(?:s|re|ve)|\w\w+[^e]ed|"
    r"went|came|got|took|ran|fell|lost|won|fought|held|made|sank|hurt"
)


class Aside(NamedTuple):
    text: str
    is_idiom: bool = False
    """It stood inside a turn of phrase, so its verbs are those of the phrase."""


def without_asides(text: str, context: Context) -> Iterator[tuple[str, list[Aside]]]:
    """Yield the text, and then what is left as each kind of aside is cut, with all that has been cut."""
    yield text, []
    shorter = _MANNER.sub(lambda found: found[0] if _has_order_word(_tokens(found[0], context), context) else "", text)
    cut: list[Aside] = []
    if shorter != text:
        yield (text := shorter), cut
    for pattern in _BETWEEN_CLAUSES:
        if found := [Aside(each[0].strip(" ,:-()")) for each in pattern.finditer(text)]:
            text, cut = pattern.sub("", text), [*cut, *found]
            yield text, cut


def unaccounted(asides: Sequence[Aside], orders: Sequence[Order], context: Context) -> str:
    """Say which aside may bear on the orders, if one does. It may repeat a name of theirs."""
    if not asides:
        return ""
    lexicon = context.lexicon
    named = {name for order in orders for _, name in named_in(order)}
    named |= {hex for name in named if (hex := lexicon.hex_of(name))}
    named |= {name for hex in named for name in lexicon.standing_in(hex, own=False)}
    named |= {lexicon.pieces[unit].formation for order in orders for unit in units_of(order) if unit in lexicon.pieces}
    for aside in asides:
        text, is_later = re.subn(
            r"\b(?:next (?:turn|phase|cycle|segment|time)|tomorrow|later)\b|^before\b", "", aside.text
        )
        tokens = _tokens(text, context)
        names = _names_in(tokens, context)
        strange = [each for each in names if named.isdisjoint(thing.name for thing in each.things)]
        if aside.is_idiom:
            strange = [each for each in strange if not _is_near(each, named, context)]
        has_verb = not (aside.is_idiom or is_later) and _has_order_word(tokens, context, but=english.PURPOSE_VERBS)
        has_unit = (
            not aside.is_idiom and re.search(r"\b(?:with|and|plus) (?:the|its|their|my) ", text) and _has_unit(tokens)
        )
        is_elsewhere = aside.text.startswith("and ") and any(english.ELSEWHERE.fullmatch(each.text) for each in tokens)
        if (
            strange
            or has_verb
            or has_unit
            or is_elsewhere
            or any(english.CHANGING.fullmatch(token.text) for token in tokens)
        ):
            return f'passes over "{aside.text}"'
    return ""


def is_chat(sentence: str, context: Context) -> bool:
    """Tell whether a sentence of its own names nothing, and cannot change the orders beside it."""
    if english.COURTESY.fullmatch(sentence) or english.OPEN_QUESTION.fullmatch(sentence):
        return True
    tokens = _tokens(sentence.removesuffix(" then"), context)
    if not sentence.isascii() or any(english.CHANGING.fullmatch(token.text) for token in tokens):
        return False
    is_remark = any(_STATES.fullmatch(token.text) for token in tokens) or tokens[0].text in _PRAISE
    return not (_names_in(tokens, context) or _has_order_word(tokens, context) or (_has_unit(tokens) and not is_remark))


def is_heading(sentence: str, orders: Sequence[Order], context: Context) -> bool:
    """Tell whether a few words, such as "action 1: airdrop", only announce the kind of the orders beside them."""
    words = [word for word in words_of(sentence)[0] if word not in english.FILLERS]
    frames = [frame for order in orders if (frame := frame_of(type(order)))]
    meanings = (
        [each.role for word in words for each in frame.meanings.get(word, [Meaning("word")])] for frame in frames
    )
    return len(words) < 4 and any("verb" in roles and "word" not in roles for roles in meanings)


def may_qualify(sentence: str, context: Context) -> bool:
    """Tell whether a sentence may take back or limit the order above it, as "But only with good odds" does."""
    tokens = _tokens(sentence, context)
    has_word = _has_order_word(tokens, context) or bool(re.search(r"\b(?:advance|move|retreat|enter)\b", sentence))
    if _SECOND_THOUGHT.match(sentence):
        return has_word or len(tokens) <= _SHORT or bool(re.search(r"\b(?:stays?|holds?|moves?)\b", sentence))
    return has_word and len(tokens) <= 2 * _SHORT and bool(_LIMIT.match(sentence))


def is_remark(sentence: str, context: Context) -> bool:
    """Tell whether a sentence is about the opponent or the enemy, and asks nothing of the player's own units."""
    tokens = _tokens(sentence, context)
    words = [token.text for token in tokens]
    if not _REMARK.match(sentence) or any(token.is_own and not token.named("enemy") for token in tokens):
        return False
    is_turned = re.search(r"[,;:]| (?:so|and|but|if|then|instead) ", sentence.partition(", ")[2] or sentence)
    has_verb = any(_is_verb(words, at, context) and words[at] not in english.GOING for at in range(len(words)))
    return (
        not is_turned
        and not has_verb
        and not any(word in ("to", "toward", "towards") and tokens[at + 1].things for at, word in enumerate(words[:-1]))
    )


def may_be_order(sentence: str, context: Context) -> bool:
    """Tell whether a sentence has units, by name or not, and a verb of the game's orders in the present tense."""
    if english.COURTESY.fullmatch(sentence) or english.NOT_AN_ORDER.search(sentence):
        return False
    tokens = _tokens(sentence, context)
    described = with_descriptions_named(tokens, context)
    if any(each.named("unit") and each not in tokens for each in described[:3]) and _has_order_word(tokens, context):
        return not any(_STATES.fullmatch(token.text) for token in tokens)
    words = [token.text for token in tokens]
    if re.match(r"(?:(?:and|also) )*(?:use|add|throw in|with|make it) ", sentence) and _has_order_word(
        tokens[1:], context
    ):
        return True
    if _ABOUT_UNITS_ABOVE.search(sentence) or _ABOUT_ENDING.fullmatch(sentence):
        return True
    verbs = [at for at, word in enumerate(words) if _is_verb(words, at, context)]
    if not verbs or {"you", "your"} & set(words[: verbs[0]]) or any(map(_STATES.fullmatch, words[: verbs[0]])):
        return False
    if any(token.is_own and re.search(r"\d", token.text) for token in tokens):
        return True
    if verbs[0] == 0:
        return words[1:2] != ["you"] and _has_unit(tokens[1:6], or_all=False)
    subject = tokens[: verbs[0]]
    return len(subject) < 7 and (_has_unit(subject) or any(token.is_own for token in subject))


def _tokens(text: str, context: Context) -> list[Token]:
    return tokens_of(re.findall(r"\w[\w'/-]*", text) or [""], context.lexicon, context.known_words)


def _names_in(tokens: list[Token], context: Context) -> list[Token]:
    """Return the names and the numbers. "The harbour" is only scenery, unless it is to be taken from an enemy."""
    is_taken = any(_TAKING.fullmatch(token.text) for token in tokens)
    return [
        token
        for before, token in pairwise([Token(""), *tokens])
        if _is_name(token, context, is_scenery=before.text in _DETERMINERS, is_taken=is_taken)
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


def _is_near(token: Token, named: set[str], context: Context) -> bool:
    if not context.lexicon.pieces or token.is_own or re.search(r"\d{4}", token.text):
        return False
    grid = context.lexicon.game.board(context.view).grid
    hexes = (*token.named("hex"), *map(context.lexicon.hex_of, token.named("enemy")))
    return any(grid.distance(hex, each) <= _NEAR for hex in hexes if hex for each in named if each in grid)


def _has_unit(tokens: Sequence[Token], *, or_all: bool = True) -> bool:
    words = {token.text for token in tokens}
    return bool(words & (english.UNIT_NOUNS - english.NATIONS - {"light", "heavy", "force"})) or (
        or_all and bool(words & _COLLECTIVES)
    )


def _is_verb(words: list[str], at: int, context: Context) -> bool:
    if at and words[at - 1] in _DETERMINERS | _PRAISE:
        return False
    phrases = (words[at], " ".join(words[at : at + 2]))
    meanings = (each for frame in context.frames for phrase in phrases for each in frame.meanings.get(phrase, ()))
    return any(each.role == "verb" for each in meanings)


def _has_order_word(tokens: list[Token], context: Context, but: frozenset[str] = frozenset()) -> bool:
    """Tell whether the tokens have an order's verb or one of its fixed words. Words for going say too little."""
    words = [token.text for token in tokens]
    verbs = [token for at, token in enumerate(tokens) if not at or words[at - 1] not in _DETERMINERS | _PRAISE]
    frames = [frame for frame in context.frames if context.is_asked_for(frame.order)]
    for phrase in phrases_in(tokens) - english.FILLERS - english.GOING - set(english.PREPOSITIONS) - but:
        telling = [frame for frame in frames if frame.verb == "attack" or phrase.split(" ")[0] not in but]
        meanings = [each for frame in telling for each in frame.meanings.get(phrase, ())]
        is_verb = " " in phrase or any(token.text == phrase for token in verbs)
        if any(each.role == "word" or (each.role == "verb" and is_verb) for each in meanings):
            return True
    return False
