"""Reads a plain yes or no in the player's own words: to an invitation, to orders that wait, or to the move."""

import re
from collections.abc import Sequence
from typing import Literal

from games.kit.language import english
from games.kit.orders import Done
from games.kit.questions import Action
from pbem.mail.reader import talk, tidy
from pbem.mail.reader.vocabulary import Vocabulary

_MOST_LINES, _MOST_CHARACTERS = 8, 400
_CLAUSE_END = re.compile(r"(?<=\?) |[.,;:!]+(?: |$)| -+ | (?:and|so) ")
_POLITE = (
    r"(?:hello|hi|hey|dear|greetings|(?:good )?(?:morning|afternoon|evening))(?: \w+)?|please|then|oh|ah|well|sorry|"
    r"(?:many )?(?:thanks|thank you)(?: (?:very much|a lot|again|for [a-z ]+))?|cheers|(?:best |kind )?regards|best"
)
_AGREED = (
    r"yes|yep|yeah|yup|(?:(?:that|this|it|they|those|all|everything)(?:'s|'re| is| are| looks?| sounds?)? |looks |"
    r"sounds )?(?:all |quite |exactly )?(?:right|correct|(?:just )?what i (?:meant|want|wanted))|exactly|spot on|"
    r"i meant that|(?:use|take|go with) (?:that|those|your (?:version|suggestions?|wording))"
)
_CONTENT = (
    r"ok|okay|sure|alright|agreed|approved|(?:(?:that|this|it|they|those|all)(?:'s|'re| is| are| looks?| sounds?)? |"
    r"looks |sounds )?(?:all )?(?:good|fine|great|perfect|ok|okay)(?: (?:to|by|with) me)?|no (?:changes?|problem)|"
    r"(?:the|my|your) (?:\S+ )?(?:move|attack|line|order|reading|rest)s?(?: (?:for|of|by|with) \S+)? "
    r"(?:is|are|was|looks?) (?:right|correct|fine|good)"
)
_ORDERS = r"(?:it|them|that|those|these|(?:the|my|those|these) (?:orders|draft))"
_SEND = (
    rf"(?:i )?confirm(?:ed)?(?: {_ORDERS})?|(?:you can )?(?:go (?:ahead|on|for it)(?: with {_ORDERS})?|go|proceed|"
    rf"carry on|carry {_ORDERS} out|make it so|(?:send|submit|execute|run|do)(?: {_ORDERS})?(?: in| off)?"
    r"(?: as (?:it is|is|they are|read|shown|(?:it|they) stands?))?|roll(?: the dice)?)"
)
_THOSE = r"(?:it|them|(?:that|those|this|these|the)(?: one| ones| lines?| orders?)?)"
_DROP = (
    rf"(?:(?:go|carry) (?:on|ahead)|continue|proceed|confirm|send {_ORDERS}) without {_THOSE}|"
    rf"(?:forget(?: about)?|skip|drop|ignore|never mind) (?:that|those|this|these|the) (?:ones?|lines?)|"
    r"(?:send|do|go (?:ahead )?with) the (?:rest|others)|leave (?:that|those|this|these) (?:ones? |lines? )?out"
)
_JOINS = re.compile(
    r"(?:(?:i|we)(?:'d|'ll|'m| would| will| am| shall)? )?(?:(?:be )?(?:very |more than )?(?:happy|glad|delighted|"
    r"pleased|keen|ready|like|love|want) to |gladly |happily )?(?:join(?:ing)?(?: in| you)?|play|accept(?:ed)?)"
    r"(?: (?:the|your|this) (?:game|match|invitation|invite|challenge))?(?: as [a-z ]{2,20}?)?(?: with pleasure)?|"
    r"(?:i'm|i am|count me|deal me) in|(?:i'm|i am) (?:game|up for it)|sign me up|let's (?:play|go|do it|begin|start)|"
    r"(?:i'd |i would )?(?:love|be glad|be happy|be delighted) to|with pleasure|gladly|challenge accepted|yes"
)
_DECLINES = re.compile(
    r"no,? (?:thanks|thank you)|count me out|(?:i'm |i am )?not interested|(?:i'm afraid )?(?:i(?:'ll| will)? "
    r"(?:(?:must|have to) )?(?:decline|pass|turn (?:it|this) down)|i(?:'d| would) rather not(?: join| play)?|"
    r"i (?:don't|do not) want to (?:join|play)|i (?:won't|will not) be (?:joining|playing))"
    r"(?: (?:the|your|this) (?:game|match|invitation|time))?"
)
_HEDGE = re.compile(
    r"\?|n't\b|\b(?:not|no(?! problem| changes?)|never|cannot|unable|but|if|unless|until|after|when|once|provided|"
    r"though|however|only|except|maybe|perhaps|later|next|instead|rather|wait|first|away|office|automatic\w*|"
    r"holiday|vacation|kidding|joking)\b"
)
_OWN_WORDS = re.compile(
    r"\b(?:(?:pass)?phrase|words)(?: for the dice)?(?: is| are|:| -)+ ?(?P<named>.+)|\bjoin(?:: | with the words )"
    r"(?!but|if|not|only)(?P<after>.+)",
    re.IGNORECASE,
)
_CHAT = re.compile(r"\b(?:i|you|your|we|let's|thanks|forward|luck|game|fun|please|sounds|best)\b", re.IGNORECASE)
_OTHERS_REST = re.compile(
    r"(?:(?:every(?:one|body|thing)|all) else|(?:all )?the (?:rest|others)|all (?:my )?other(?:s| units)) "
    r"(?:can |will )?(?:rests?|holds?(?: (?:its |their )?(?:positions?|ground))?|"
    r"(?:stays?|sits?) (?:put|tight|where (?:it is|they are)))(?: this (?:turn|phase))?"
)
_TOO = re.compile(r" (?:too|again|as well|then|after that)\b|\b(?:also|guess i|think i)(?:'ll)? ")
_WHY_PASSING = re.compile(r"\b(?:nothing|no|can't|cannot) (?:\w+ ){0,3}(?:do|move|left)\b|\bon to (?:the next )?turn.*")


def to_invitation(said: Sequence[str]) -> str | None:
    """Return the command that a reply to an invitation plainly means, if it means one."""
    lines, phrase = [], ""
    for line in map(tidy.plain, said):
        if found := _OWN_WORDS.search(line[:_MOST_CHARACTERS]):
            phrase, line = phrase or found[found.lastgroup or 0], line[: found.start() + len("join") * bool(found[2])]
        lines.append(line)
    clauses = _clauses([re.sub(r"(?i)\bno, thank", "no thank", line) for line in lines])
    if any(map(_DECLINES.fullmatch, clauses)):
        rest = [each for each in clauses if not _DECLINES.fullmatch(each)]
        return None if any(_HEDGE.search(each) or _JOINS.fullmatch(each) for each in rest) else "decline"
    if not any(map(_JOINS.fullmatch, clauses[:4])) or any(map(_HEDGE.search, clauses)):
        return None
    phrase = english.SIGN_OFF.sub("", phrase).strip("\"'. ") or _odd_words(lines)
    return f"join {phrase}".strip()


def _odd_words(lines: Sequence[str]) -> str:
    """Find words for the dice. Everyday chat will not do, since the host could guess it."""
    parts = (part.strip("\"' ") for line in lines for part in re.split(r"[.:!]+(?: |$)| -+ ", line))
    odd = (each for each in parts if not (_CHAT.search(each) or any(map(_JOINS.fullmatch, _clauses([each])))))
    return next((each for each in odd if len(each.split()) > 1 and _clauses([each])), "")


def confirms(said: Sequence[str]) -> bool:
    """Tell whether the words say only that the orders shown may be sent."""
    return _say_only(said, f"{_AGREED}|{_CONTENT}|{_SEND}")


def to_waiting_orders(said: Sequence[str], *, has_doubts: bool, has_offers: bool) -> Literal["confirm", "offers", ""]:
    """Say whether the words only ask to send what was understood, or to take the orders offered for the doubts too.

    Where there are doubts, "go ahead" could mean either, and so means neither.
    """
    clauses = _clauses(said)
    if not has_doubts:
        return "confirm" if confirms(said) else ""
    agrees = has_offers and any(re.fullmatch(_AGREED, each) for each in clauses)
    drops = any(re.fullmatch(_DROP, each) or "confirm" in each for each in clauses)
    if agrees == drops or not _say_only(said, f"{_DROP}|{_AGREED}|{_CONTENT}|{_SEND}|never mind"):
        return ""
    return "offers" if agrees else "confirm"


def passes(said: Sequence[str], vocabulary: Vocabulary) -> bool:
    """Tell whether the words pass, with chat around that which names nothing and sets no condition."""
    clauses, reworder = [_TOO.sub("", each) for each in _clauses(said)], vocabulary.reworder()
    rest = [_WHY_PASSING.sub("", each) for each in clauses if not _ends_phase(each)]
    is_said = any(re.match(r"(?:i|we)\b.*\bpass\b", each) and english.PASSING.fullmatch(each) for each in clauses)
    if not (is_said and reworder):
        return False
    return not any(
        _HEDGE.search(each)
        or re.search(r"\b(?:you|should|would|could|might|then|last)\b", each)
        or vocabulary.names.mentioned(each)
        or any(map(vocabulary.is_game_verb, each.split()))
        or reworder.may_be_order(each)
        for each in rest
        if each
    )


def _ends_phase(clause: str) -> bool:
    return bool(english.PASSING.fullmatch(clause) or english.ENDING.fullmatch(clause))


def resting_others(closing: Sequence[str], vocabulary: Vocabulary) -> list[str]:
    """Return the line that leaves all other units as they are, where the side would only be asked about those."""
    question = vocabulary.question
    if not isinstance(question, Action) or question.alternates or Done not in question.accepts:
        return []
    clauses = _clauses(closing)
    return list(closing[:1]) if len(clauses) == 1 and _OTHERS_REST.fullmatch(clauses[0]) else []


def _say_only(said: Sequence[str], pattern: str) -> bool:
    clauses = _clauses(said)
    return bool(clauses) and all(re.fullmatch(pattern, each) for each in clauses)


def _clauses(said: Sequence[str]) -> list[str]:
    """Cut a short text into its clauses, without the courtesies and the name below them. A long one gives none."""
    lines = list(said)
    if len(lines) > _MOST_LINES or any(len(line) > _MOST_CHARACTERS for line in lines):
        return []
    while len(lines) > 1 and _is_signature(lines[-1]):
        lines.pop()
    texts = (tidy.as_order(english.SIGN_OFF.sub("", line)) for line in lines)
    parts = (part.strip() for text in texts for part in _CLAUSE_END.split(text))
    clauses = (
        re.sub(r"^(?:(?:please|just|then|so|and) )+|(?<!no) (?:please|thanks|then|now)$", "", each) for each in parts
    )
    return [each for each in clauses if each and not re.fullmatch(_POLITE, each)]


def _is_signature(line: str) -> bool:
    text = tidy.as_order(line)
    is_answer = _HEDGE.search(text) or _JOINS.fullmatch(text) or re.fullmatch(f"{_AGREED}|{_CONTENT}|{_SEND}", text)
    return not is_answer and talk.is_name(re.sub(rf"(?i)^(?:{_POLITE}), ", "", line))
