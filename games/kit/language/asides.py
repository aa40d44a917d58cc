"""Cuts from a line the chat that stands before and after its orders: "With luck ...", "... Fingers crossed!"."""

import re
from itertools import count

from games.kit.language import english
from games.kit.language.clauses import Context, phrases_in
from games.kit.language.tokens import Token, tokens_of

_LEAD_IN = re.compile(
    r"(?:(?:right|well|now|ok|okay|so|and|then)\W+)*(?:with (?:a bit of |a little |any |some )?luck|hopefully|"
    r"as (?:planned|promised|before|expected|ordered)|(?:it'?s |it is )?time (?:for|to)|"
    r"i (?:think|guess|suppose)(?: that)? (?=i'll|i will|we'll)|(?:i|we)(?:'ve| have) decided to|"
    r"(?:on|in|at) the (?:\w+ ){1,2}(?:front|sector|axis|flank)|(?:up |down )?in the (?:north|south|east|west)|"
    r"last(?:ly| but not least| of all)|(?:for )?(?:my |the )?(?:first|second|third|\w+th|next|last|final) action|"
    r"here (?:we go|goes)(?: nothing)?|action \d)\W*"
)
_OPENING = re.compile(r"(?P<aside>[^,:;.!]+)(?P<mark>[,:.!]| -)[.!]* (?P<rest>.+)")
_CLOSING = re.compile(r"(?P<rest>.+\w)(?P<mark>[.!]+| -+|,) (?P<aside>[^,:;.!]+)\W*")
_BRACKETS = re.compile(r" \(([^()]*)\)")
_MOST_ASIDES = 3
_ENDS = re.compile(r"\b(?:done|pass|finished|ends?|eot|nothing|turn|phase|that(?:'s| is) (?:all|it))\b")
_FRAMING = re.compile(
    r".*n't|no|not|never|if|unless|would|could|might|maybe|perhaps|or|but|only|except|otherwise|else|instead|"
    r"last|next|later|earlier|previous|previously|yesterday|tomorrow|when|after|before|until|then|same|again|too|"
    r"kidding|joke|joking|scratch|wait|actually|cancel|ignore|forget|disregard|oops|sorry|mistake|wrong|preview|"
    r"imagine|suppose|plan|plans|thinking|considering|said|wrote|happened|resign|draw|concede|surrender|"
    + english.MUSING
)
"""With one of these, a sentence may take back the order beside it, add to it, or put it at another time."""


def without_asides(line: str, context: Context) -> str:
    """Return the line without what names nothing and cannot change its orders."""
    text = english.folded(line)
    text = _BRACKETS.sub(lambda found: "" if _is_chat(found[1], ".", context) else found[0], text)
    for cuts in count():
        found = (pattern.fullmatch(text) for pattern in (_OPENING, _CLOSING))
        chat = (each["rest"] for each in found if each and _is_chat(each["aside"], each["mark"], context))
        shorter = text[lead.end() :] if (lead := _LEAD_IN.match(text)) else next(chat, text)
        if shorter == text or cuts == _MOST_ASIDES:
            break
        text = shorter
    return text


def _is_chat(aside: str, mark: str, context: Context) -> bool:
    """Judge some words. A sentence of its own is free to say more than a part of the order's sentence is."""
    words = re.findall(r"[\w'/-]+", aside)
    is_sentence = mark[0] in ".!"
    if any(_FRAMING.fullmatch(word) or (not is_sentence and english.TELLING.fullmatch(word)) for word in words):
        return False
    if not aside.isascii() or re.search(r"\d", aside) or _ENDS.search(aside):
        return False
    tokens = tokens_of(words, context.lexicon, ())
    if any(_is_name(token, context) for token in tokens):
        return False
    phrases = phrases_in(tokens) - english.FILLERS - english.GOING - set(english.PREPOSITIONS)
    meanings = (each for frame in context.frames for phrase in phrases for each in frame.meanings.get(phrase, ()))
    return not any(each.role == "word" or (each.role == "verb" and (each.words or not each.cost)) for each in meanings)


def _is_name(token: Token, context: Context) -> bool:
    is_unit = token.text in english.UNIT_NOUNS and token.text not in (*english.VAGUE_NOUNS, *english.NATIONS)
    is_named = any(thing.cost < 2 or thing.category != "hex" for thing in token.things)
    return (
        is_unit or is_named or (len(token.text) > 4 and not token.things and bool(context.lexicon.nearly(token.text)))
    )
