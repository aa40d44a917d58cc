"""Judges a sentence that cannot be read: it is talk, or it may be an order, or it may change one."""

import re
from collections.abc import Sequence

from games.kit.language import english
from games.kit.language.clauses import phrases_in
from games.kit.language.context import Context
from games.kit.language.descriptions import with_descriptions_named
from games.kit.language.frames import Meaning, frame_of
from games.kit.language.mentions import (
    DETERMINERS,
    PRAISE,
    STATES,
    has_order_word,
    has_unit,
    is_verb,
    names_in,
    plain_tokens,
)
from games.kit.language.policies import STANDING, nearest_policies
from games.kit.language.tokens import Token, words_of
from games.kit.orders import Order
from games.kit.questions import Action

_ABOUT_UNITS_ABOVE = re.compile(
    r"(?:^|, )(?:(?:and|then) )*(?:it|she|they) (?:(?:then|also|will) )*"
    r"(?:(?:attack|assault|advance|retreat|support|withdraw|move|march|sail|fire|dig)(?:e?s)?|go(?:es)? as far)\b"
)
_ABOUT_ENDING = re.compile(
    r"(?:\S+ ){0,3}(?:turn|phase|segment|cycle) (?:is )?(?:over|done|finished|complete)|"
    r"(?:\S+ ){0,3}(?:end|conclude|finish|complete)\w* (?:\S+ ){0,3}(?:turn|phase|segment|cycle)|(?:then )?(?:i|"
    r"we)(?:'ll| will)? pass\b(?! (?:on|the|it|your)\b).*"
)
_SHORT = 6
_CLAUSE_END = re.compile(r"(?:[,;:]| -+) (?:(?:so|and|but|then) )*| (?:so|and|but|then) ")
_MODALS = frozenset({"should", "can", "better", "i'd"})
_THOUGHT = re.compile(
    r"\b(?:i|we)(?:'d|'ll| do| don't| dont| just| really| still| do not)* (?:think|hope|want|need|see|know|like|love|"
    r"hate|fear|"
    r"expect|guess|suspect|wonder|reckon|feel|doubt|mean|bet|admit|trust|intend|plan|suppose|understand)\b|"
    r"\b(?:i'm|im|let's|lets|shall|might|can|can't|cannot|won't|worries|bothers|scares|looks|seems|time to|greetings|"
    r"much|lot to|lol|luck|sorry|thanks|will be|must not|its a|no time|not pass)\b"
)
_SETS_TERMS = re.compile(
    r"^(?:(?:and|but|or) )?(?:if(?! you| i(?:'ve| have) (?:mis|got|made))|unless|otherwise|except|only|provided|when|"
    r"once|after|before|until|"
    r"(?:next|last) turn\W*$|not yet|maybe|perhaps|same|ditto|likewise|in that order|and)\b|"
    r"\b(?:instead|rather|preview|resign|concede|surrender|draw|wrong|meant|typo|changed? my mind|wait|yet to decide"
    r"|without (?:it|them|her))\b|\b(?:could|can|would|will) you (?:please )?(?:have|move|send|get|make|let)\b"
)
"""With one of these, a sentence may limit or change the orders beside it."""
_STAYS = re.compile(
    r"(?P<who>[^,;:]+?):? (?:will |can |just |all |both |is |are |to |should )*(?:stay(?:s|ing)?|remain(?:s|ing)?|"
    r"hold(?:s|ing)?|"
    r"sits?|sitting|waits?|stands? (?:fast|firm|pat)|makes? a pause|pauses?|keeps? (?:station|still)|"
    r"(?:does|do)(?: not|n't) move)\b(?P<rest>.*)"
)
_AS_IT_IS = r"(?:(?:where|as) (?:it is|she is|they are)|together)"
_SECOND_THOUGHT = re.compile(
    r"(?:but|only|unless|provided|except|instead|or|otherwise|actually|no,? wait|wait|hang on|hold on|oops|correction|"
    r"on (?:second thoughts?|reflection)|make (?:that|it)|i mean[t]?|sorry,? i mean[t]?|as long as|never mind)\b|no$"
)
_LIMIT = re.compile(r"(?:(?:and|please) )?(?:don't|do not|no|never|not|without|(?:if|when)(?! you)|avoid)\b")
_BEFORE_VERB = re.compile(r"^(?:(?:and|then|also|now|please|just|afterwards|after that|(?:i|we)(?:'ll| will)),? )+")
_WHEN = re.compile(r"\b(?:if|unless|when|once|should|provided|until|afterwards|after|as soon as)\b")
_REMARK = re.compile(
    r"(?:(?:ouch|wow|well|hmm+|oh|argh),? )?(?:(?:that|those|your) (?!is|was|'s)|you |i (?:hope|see|didn't expect|"
    r"was hoping)|"
    r"(?:nice|good|great|bold|lucky|clever|nasty|neat) (?!(?:luck|morning|evening)\b)|well (?:done|played)|what a|"
    r"so much for)"
)


def is_chat(sentence: str, context: Context) -> bool:
    """Tell whether a sentence of its own gives no order, and cannot change the orders beside it."""
    if english.COURTESY.fullmatch(sentence) or english.OPEN_QUESTION.fullmatch(sentence):
        return True
    sentence = english.STOCK_PHRASE.sub("", sentence.removesuffix(" then")).strip()
    tokens = plain_tokens(sentence, context)
    is_foreign = not sentence.isascii() or any(english.FOREIGN.fullmatch(token.text) for token in tokens)
    if is_foreign or _SETS_TERMS.search(sentence) or may_qualify(sentence, context):
        return False
    if is_instruction(sentence, context):
        return False
    if _is_narration(sentence, context):
        return True
    if any(english.CHANGING.fullmatch(token.text) for token in tokens):
        return False
    return not (names_in(tokens, context) or has_order_word(tokens, context) or has_unit(tokens))


def only_stays(sentence: str, context: Context) -> bool:
    """Tell whether a sentence only says that some units stay, in whatever words. That needs no order."""
    sentence = re.sub(rf"^(?:leave|keep) (.+?) (?={_AS_IT_IS}$)", r"\1 stays ", sentence)
    if not isinstance(context.question, Action) or not (found := _STAYS.fullmatch(sentence)):
        return False
    lexicon, rest = context.lexicon, plain_tokens(found["rest"], context)
    who = plain_tokens(found["who"], context)
    if any(is_verb([each.text for each in who], at, context) for at in range(1, len(who))) or not _has_own(
        who, context
    ):
        return False
    named = [token for token in who if not token.is_own]
    places = (token.named("hex") for token in names_in([*named, *rest], context) if token.named("hex"))
    units = [name for token in who for name in token.named("unit")]
    is_there = all(
        any(set(units) <= set(own) for hex in hexes if (own := lexicon.standing_in(hex, own=True))) for hexes in places
    )
    clauses = _CLAUSE_END.split(found["rest"])
    is_more = has_order_word(plain_tokens(clauses[0], context), context, but=english.PURPOSE_VERBS) or any(
        _is_command(each, context)
        or has_order_word(plain_tokens(each, context)[:2], context, but=english.PURPOSE_VERBS)
        for each in clauses[1:]
    )
    is_moved = any(context.destinations.get(name) for name in units)
    return is_there and not (is_more or is_moved or re.search(r"\b(?:except|apart|but|other than)\b", sentence))


def _is_narration(sentence: str, context: Context) -> bool:
    """Tell whether a sentence says how things are, or what its writer thinks, and no clause of it is a command."""
    tokens = plain_tokens(sentence, context)
    is_told = (
        _THOUGHT.search(sentence) or any(STATES.fullmatch(each.text) for each in tokens) or tokens[0].text in PRAISE
    )
    if not is_told or any(_is_command(clause, context) for clause in _CLAUSE_END.split(sentence)):
        return False
    is_about_them = re.search(r"\b(?:you|your|he|his|was|were|last)\b", sentence)
    return bool(is_about_them) or not (_has_fixed_word(tokens, context) or re.search(r"\btarget", sentence))


def _is_command(clause: str, context: Context) -> bool:
    """Tell whether a clause may tell the player's units to do something."""
    tokens = plain_tokens(clause, context)
    words = [token.text for token in tokens]
    names = names_in(tokens, context)
    places = [at for at, token in enumerate(tokens) if token.things and not token.is_own and token in names]
    first = next((at for at, word in enumerate(words) if word not in english.FILLERS and word not in _MODALS), 0)
    asked = [frame for frame in context.frames if context.is_asked_for(frame.order)]
    is_imperative = any(each.role == "verb" for frame in asked for each in frame.meanings.get(words[first], ()))
    is_theirs = {"you", "your", "he", "he's", "his", "you're", "you've"}.intersection(words[:3])
    if is_theirs and not any(token.is_own and not token.named("enemy") for token in tokens):
        return False
    if is_imperative and not (first and words[first - 1] in DETERMINERS | PRAISE):
        return bool(places) or _has_own(tokens, context) or bool({"it", "them"}.intersection(words[first + 1 :][:1]))
    if not _has_own(tokens, context):
        is_acting = words[0] in ("it", "they", "she") and any(
            is_verb(words, at, context) for at in range(1, len(words[:3]))
        )
        is_sent = any(
            english.PREPOSITIONS.get(words[at - 1]) in ("to", "toward") and words[at][-1].isdigit() for at in places
        )
        return is_acting or is_sent
    own = next(at for at in range(len(tokens)) if _has_own(tokens[: at + 1], context))
    return bool(places) or any(
        is_verb(words, at, context) and not _is_noun(tokens[at]) for at in range(own + 1, len(words))
    )


def _has_own(tokens: list[Token], context: Context) -> bool:
    """Tell whether some words name or describe units, and do not say that those are the opponent's."""
    for at, token in enumerate(tokens):
        lead = {each.text for each in tokens[max(0, at - 3) : at]}
        nations = (each for each in lead & english.NATIONS if not context.lexicon.may_be_ours(each, []))
        is_theirs = lead & {"your", "his", "that", "those", "their"} or any(nations)
        if (token.is_own and not (is_theirs and token.named("enemy"))) or (
            has_unit([token]) and token.text != "all" and not is_theirs
        ):
            return True
    return False


def _is_noun(token: Token) -> bool:
    return token.text in english.UNIT_NOUNS or bool(token.things)


def _has_fixed_word(tokens: list[Token], context: Context) -> bool:
    """Tell whether some words have one that could add to the order above, such as "chemicals"."""
    frame = frame_of(type(context.last_order)) if context.last_order else None
    frame = frame if frame and (frame.verb == "attack" or frame.goal) else None
    phrases = phrases_in(tokens) - english.FILLERS - english.UNIT_NOUNS - set(english.PREPOSITIONS) - {"if", "only"}
    return bool(frame and any(each.role == "word" for phrase in phrases for each in frame.meanings.get(phrase, ())))


def is_heading(sentence: str, orders: Sequence[Order], context: Context) -> bool:
    """Tell whether a few words, such as "action 1: airdrop", only announce the kind of the orders beside them."""
    words = [word for word in words_of(sentence)[0] if word not in english.FILLERS]
    frames = [frame for order in orders if (frame := frame_of(type(order)))]
    meanings = (
        [each.role for word in words for each in frame.meanings.get(word, [Meaning("word")])] for frame in frames
    )
    return len(words) < 4 and any("verb" in roles and "word" not in roles for roles in meanings)


def is_instruction(sentence: str, context: Context) -> bool:
    """Tell whether a sentence has an order's verb in the imperative, as "Advance if he has bolted" has.

    A synonym such as "take" or "go" begins much talk too, and so counts only where the sentence says when.
    """
    is_timed, clauses = bool(_WHEN.search(sentence)), _CLAUSE_END.split(sentence)
    for clause in clauses if is_timed else clauses[:1]:
        words = [token.text for token in plain_tokens(_BEFORE_VERB.sub("", clause), context)]
        is_phrase = any(STATES.fullmatch(each) or each in ("you", "your", "me", "of") for each in words[1:2])
        if is_phrase or words[0].endswith("ing") or not is_verb(words, 0, context):
            continue
        if is_timed or any(words[0] == frame.verb for frame in context.frames):
            return True
    return False


def may_qualify(sentence: str, context: Context) -> bool:
    """Tell whether a sentence may take back or limit the order above it, as "But only with good odds" does."""
    tokens = plain_tokens(sentence, context)
    has_word = has_order_word(tokens, context) or bool(re.search(r"\b(?:advance|move|retreat|enter)\b", sentence))
    if _SECOND_THOUGHT.match(sentence):
        return has_word or len(tokens) <= _SHORT or bool(re.search(r"\b(?:stays?|holds?|moves?)\b", sentence))
    return has_word and len(tokens) <= 2 * _SHORT and bool(_LIMIT.match(sentence))


def is_remark(sentence: str, context: Context) -> bool:
    """Tell whether a sentence is plainly talk, although it may name an enemy or a place."""
    if not (_REMARK.match(sentence) or _is_narration(sentence, context)) or _SETS_TERMS.search(sentence):
        return False
    tokens = plain_tokens(sentence, context)
    is_foreign = any(english.FOREIGN.fullmatch(token.text) for token in tokens)
    return not is_foreign and not any(_is_command(clause, context) for clause in _CLAUSE_END.split(sentence))


def may_be_order(sentence: str, context: Context) -> bool:
    """Tell whether a sentence has units, by name or not, and a verb of the game's orders in the present tense."""
    if english.COURTESY.fullmatch(sentence) or english.NOT_AN_ORDER.search(sentence):
        return False
    tokens = plain_tokens(sentence, context)
    words = [token.text for token in tokens]
    is_talk = _THOUGHT.search(sentence) or {"you", "your", "he", "his", "was", "were", "had"}.intersection(words)
    if not is_talk and nearest_policies(sentence, context):
        return True
    described = with_descriptions_named(tokens, context)
    if any(each.named("unit") and each not in tokens for each in described[:3]) and has_order_word(tokens, context):
        return not any(STATES.fullmatch(token.text) for token in tokens)
    if STANDING.search(sentence) or any(
        _is_command(each, context) and names_in(plain_tokens(each, context), context)
        for each in _CLAUSE_END.split(sentence)
    ):
        return True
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
