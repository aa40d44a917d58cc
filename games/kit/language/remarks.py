"""Judges a sentence that cannot be read: it is talk, or it may be an order, or it may change one."""

import re
from collections.abc import Sequence

from games.kit.language import english
from games.kit.language.context import Context
from games.kit.language.descriptions import with_descriptions_named
from games.kit.language.frames import Meaning, frame_of
from games.kit.language.mentions import PRAISE, STATES, has_order_word, has_unit, is_verb, names_in, plain_tokens
from games.kit.language.tokens import words_of
from games.kit.orders import Order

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


def is_chat(sentence: str, context: Context) -> bool:
    """Tell whether a sentence of its own names nothing, and cannot change the orders beside it."""
    if english.COURTESY.fullmatch(sentence) or english.OPEN_QUESTION.fullmatch(sentence):
        return True
    tokens = plain_tokens(english.STOCK_PHRASE.sub("", sentence.removesuffix(" then")), context)
    if not sentence.isascii() or any(english.CHANGING.fullmatch(token.text) for token in tokens):
        return False
    is_remark = any(STATES.fullmatch(token.text) for token in tokens) or tokens[0].text in PRAISE
    return not (names_in(tokens, context) or has_order_word(tokens, context) or (has_unit(tokens) and not is_remark))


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
    tokens = plain_tokens(sentence, context)
    has_word = has_order_word(tokens, context) or bool(re.search(r"\b(?:advance|move|retreat|enter)\b", sentence))
    if _SECOND_THOUGHT.match(sentence):
        return has_word or len(tokens) <= _SHORT or bool(re.search(r"\b(?:stays?|holds?|moves?)\b", sentence))
    return has_word and len(tokens) <= 2 * _SHORT and bool(_LIMIT.match(sentence))


def is_remark(sentence: str, context: Context) -> bool:
    """Tell whether a sentence is about the opponent or the enemy, and asks nothing of the player's own units."""
    tokens = plain_tokens(sentence, context)
    words = [token.text for token in tokens]
    if not _REMARK.match(sentence) or any(token.is_own and not token.named("enemy") for token in tokens):
        return False
    is_turned = re.search(r"[,;:]| (?:so|and|but|if|then|instead) ", sentence.partition(", ")[2] or sentence)
    has_verb = any(is_verb(words, at, context) and words[at] not in english.GOING for at in range(len(words)))
    return (
        not is_turned
        and not has_verb
        and not any(word in ("to", "toward", "towards") and tokens[at + 1].things for at, word in enumerate(words[:-1]))
    )


def may_be_order(sentence: str, context: Context) -> bool:
    """Tell whether a sentence has units, by name or not, and a verb of the game's orders in the present tense."""
    if english.COURTESY.fullmatch(sentence) or english.NOT_AN_ORDER.search(sentence):
        return False
    tokens = plain_tokens(sentence, context)
    described = with_descriptions_named(tokens, context)
    if any(each.named("unit") and each not in tokens for each in described[:3]) and has_order_word(tokens, context):
        return not any(STATES.fullmatch(token.text) for token in tokens)
    words = [token.text for token in tokens]
    if re.match(r"(?:(?:and|also) )*(?:use|add|throw in|with|make it) ", sentence) and has_order_word(
        tokens[1:], context
    ):
        return True
    if _ABOUT_UNITS_ABOVE.search(sentence) or _ABOUT_ENDING.fullmatch(sentence):
        return True
    verbs = [at for at, word in enumerate(words) if is_verb(words, at, context)]
    if not verbs or {"you", "your"} & set(words[: verbs[0]]) or any(map(STATES.fullmatch, words[: verbs[0]])):
        return False
    if any(token.is_own and re.search(r"\d", token.text) for token in tokens):
        return True
    if verbs[0] == 0:
        return words[1:2] != ["you"] and has_unit(tokens[1:6], or_all=False)
    subject = tokens[: verbs[0]]
    return len(subject) < 7 and (has_unit(subject) or any(token.is_own for token in subject))


