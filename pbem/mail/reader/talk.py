"""Tells talk from a line about the game that cannot be read."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from itertools import pairwise

from games.kit.fields import HEX_PATTERN
from games.kit.language.english import OPEN_QUESTION
from pbem.mail.reader import tidy
from pbem.mail.reader.joining import WholeLine
from pbem.mail.reader.names import is_slip, words_in
from pbem.mail.reader.vocabulary import ENDINGS, NUMBERED, Vocabulary, looks_like_name, verb_of

# The verbs of orders are English, so only an English sentence can begin with one.
_PROSE = re.compile(
    r"\b(?:i|you|your|my|me|we|our|us|it|this|that|is|are|have|has|was|will|be|so|thanks|what|how|why|luck|let's"
    r"|see|sorry|hope|well|care)\b| on$|@|://|\?$"
)
_POLITE = re.compile(
    r"^(?:(?:please|then|and|now|i|i'll|will|we|ok|okay|so|just|yes|orders?)[,:]? )+|,? (?:please|thanks|thank you)$"
)
_COURTESY = re.compile(
    r"\W*(?:\w+ ){0,2}(?:hi|hello|hey|dear|thanks|thank you|cheers|regards|greetings|best|wishes|yours|sincerely"
    r"|sent from|hallo|liebe?r?|gru(?:ss|ß)|gr(?:ü|ue)(?:ss|ß)en?|danke|bonjour|salut|cordialement|amitiés|merci|hola"
    r"|saludos?|abrazo|ciao|saluti|olá|abraço|groet(?:en|jes)?|hej|hei|hilsen|hälsningar|mvh|pozdrawiam|terveisin)\b",
    re.IGNORECASE,
)
_RETRACTION = re.compile(
    r"\b(?:scratch|ignore|disregard|cancel|forget|undo|strike) (?:that|the (?:above|last|first|second)|my last)\b"
    r"|\b(?:don't|do not) (?:do|send|run|submit|carry)\b.{0,30}\byet\b|\bpreview\b|\bchanged my mind\b"
    r"|\baccept\b.*\bdraft\b"
)
_EXCEPTION = re.compile(r"^(?:but|except|without|apart from)\b|\b(?:leave out|lines? \d)")
_PHRASE = re.compile(
    r"\W*say(?:,| (?:no more|when|what|cheese|it ain't so|that again|you|so)\b"
    r"| (?:hello|hi|hey|goodbye|bye|thanks|thank you|sorry|happy \w+|congratulations|good (?:luck|night))"
    r" (?:to|from|for) (?!you\b))|\W*join (?:you|us)\b",
    re.IGNORECASE,
)
_NOTICE = re.compile(
    r"\W*note(?:,| (?:the|these|those|my|our|your|his|her|their|how|what|where|when"
    r"|also|well|too|however|though|i|we|you|it|there)\b)",
    re.IGNORECASE,
)
"""As the start of a sentence, "note" means "notice"."""
_ONLY_ASKS = re.compile(rf"{OPEN_QUESTION.pattern}(?: (?:it|that|i) (?:was|thought)\b[^.]*)?$")
_POSTSCRIPT = re.compile(r"p\.? ?p?\.?s\b", re.IGNORECASE)
_OPENERS = ("if", "else", "try", "stop", "next", "cancel")
"""The shared verbs that begin ordinary sentences more often than orders."""


@dataclass
class Position:
    """Describes where a line stands in its mail."""

    below_order: bool
    """Directly below one that does not end the phase."""
    above_order: bool
    in_closing: bool
    """Below the last order, where the mail has orders."""
    in_signature: bool
    mid_sentence: bool
    """The line above is talk that stops short."""
    below_accept: bool
    after_end: bool
    """The last order so far has ended the phase."""
    people: Collection[str]
    """The words of the players' names, in lower case."""


def is_courtesy(typed: str) -> bool:
    """Tell whether the line is a greeting or a sign-off."""
    words = typed.split()
    goes_on = re.search(r"[,.!] [a-z]+ \S+ ", typed)
    return (len(words) <= 6 and bool(_COURTESY.match(typed)) and not goes_on) or (
        len(words) <= 3 and typed.endswith(",")
    )


def is_name(typed: str) -> bool:
    """Tell whether the line looks like a person's name, with which a signature begins."""
    words = typed.lstrip("-/~ ").split()
    return 0 < len(words) <= 4 and all(word.istitle() and word.strip(".").replace("-", "").isalpha() for word in words)


def is_bare_courtesy(typed: str) -> bool:
    """Tell whether the line is a greeting, a sign-off or a single name, and says no more."""
    words = typed.split()
    return (len(words) <= 3 and bool(_COURTESY.match(typed))) or (len(words) == 1 and is_name(typed))


def is_about_game(line: WholeLine, position: Position, vocabulary: Vocabulary) -> bool:
    """Tell whether a line that cannot be read must hold the mail."""
    if NUMBERED.match(line.order) and vocabulary.begins_order(line.order.partition(" ")[2]):
        return True
    if _ONLY_ASKS.match(line.order) and "?" in line.typed:
        return False
    if _names_match(line, position, vocabulary) or _has_shape_of_order(line, vocabulary):
        return True
    if position.in_signature and not _POSTSCRIPT.match(line.typed):
        return False
    return _qualifies_orders(line, position) or _is_mistyped(line, position, vocabulary)


def _qualifies_orders(line: WholeLine, position: Position) -> bool:
    """Recognise talk that takes orders back, such as "scratch that" or, below `accept`, "but not 3"."""
    if position.below_accept and (_EXCEPTION.search(line.order) or re.search(r"(?<!\S)\d\d?(?![^\s,])", line.order)):
        return True
    return len(line.order.split()) <= 12 and bool(_RETRACTION.search(line.order))


def is_phrase_not_command(line: WholeLine) -> bool:
    """Tell whether a command that takes any words only begins a sentence, as it never does in lower case."""
    typed = tidy.plain(line.typed).strip()
    return tidy.is_capitalised(typed) and bool(_PHRASE.match(typed) or _NOTICE.match(typed))


def is_accidental(line: WholeLine, position: Position, vocabulary: Vocabulary) -> bool:
    """Tell whether a line that reads as an order is really a phrase, such as "Support Engineer" or "Rest assured"."""
    if not vocabulary.is_game_order(line.order) or verb_of(line.order) == "accept":
        return False
    words = line.order.replace(",", " ").split()[1:]
    free = [word for word in words if word not in vocabulary.jargon]
    if not free or any(vocabulary.is_order_word(word) for word in free):
        return False
    if position.after_end and not position.above_order and tidy.is_capitalised(line.typed):
        return not any(map(vocabulary.names.has_like, free))
    if vocabulary.keeps_own_words(line.order):
        return False
    if any(map(vocabulary.names.has_like, free)) or (position.below_order and position.above_order):
        return False
    if _PROSE.search(line.order) or position.in_signature:
        return True
    is_phrase = position.mid_sentence or (tidy.is_capitalised(line.typed) and not position.below_order)
    return is_phrase and vocabulary.takes_names(line.order)


def _names_match(line: WholeLine, position: Position, vocabulary: Vocabulary) -> bool:
    typed = tidy.plain(line.typed)
    found, words = vocabulary.names.mentioned(typed), words_in(typed)
    has_verb = any(vocabulary.is_game_verb(word.lower()) and not word.istitle() for word in words)
    has_verb |= vocabulary.is_game_verb(verb_of(line.order))
    is_beside_order = position.below_order or (position.above_order and not tidy.ends_sentence(typed))
    if found.units or (found.slight and has_verb):
        return True
    if not has_verb:
        found.words = {word for word in found.words if word.lower() not in position.people}
    if len(found) < 2 and not (has_verb or is_beside_order or typed.islower()):
        found.words = {word for word in found.words if not word.islower()}
    is_name_or_address = all(
        word.istitle() or not word.isalpha() or len(word) < 3 for word in re.findall(r"\w+", typed)
    )
    if position.in_signature and not _POSTSCRIPT.match(typed):
        return bool(found) and (has_verb or ((len(found) > 1 or bool(found.hexes)) and not is_name_or_address))
    is_lone_name = len(typed.split()) == 1 and position.in_closing and not position.below_order
    if found.hexes or (has_verb and found.words):
        return True
    is_greeting = is_courtesy(typed) and (len(found) < 2 or is_name_or_address)
    return bool(found.words) and not is_greeting and not is_lone_name


def _has_shape_of_order(line: WholeLine, vocabulary: Vocabulary) -> bool:
    """Recognise an order whose names are all mistyped, such as "go 1/99 to 9938"."""
    words = [word.lower() for word in words_in(line.order)]
    if any(vocabulary.is_game_verb(verb) and looks_like_name(word) for verb, word in pairwise(words)):
        return True
    hexes, names = [word for word in words if HEX_PATTERN.fullmatch(word)], list(filter(looks_like_name, words))
    if not names or _PROSE.search(line.order):
        return False
    if any(words[0] == verb or is_slip(words[0], verb) for verb in vocabulary.verbs if verb not in _OPENERS):
        return True
    is_placed = any(word in ("to", "via", "with") and each in names for word, each in pairwise(words))
    if len(names) > len(hexes):
        return bool(hexes) and (is_placed or all(map(vocabulary.is_order_word, words[1:])))
    return is_placed and len(words) <= 4


def _is_mistyped(line: WholeLine, position: Position, vocabulary: Vocabulary) -> bool:
    """Recognise a failed attempt at an order or command that names nothing, such as "dnoe" or "accept without 3"."""
    order = line.order
    first, *rest = order.replace(",", " ").split() or [""]
    last_sentence = re.split(r"[.!?:;] ", order)[-1]
    if order.rpartition(", ")[2] in ENDINGS and len(rest) < 3:
        return True
    for plain in {_POLITE.sub("", order), last_sentence} - {order}:
        is_bare = all(map(vocabulary.is_order_word, plain.split()[1:])) and verb_of(plain) not in vocabulary.commands
        if (is_bare or verb_of(plain) == "accept") and vocabulary.reads(plain) and not position.mid_sentence:
            return plain != last_sentence or plain in line.typed
    if position.mid_sentence and not tidy.is_capitalised(line.typed):
        return False
    is_jargon = all(vocabulary.is_order_word(word) or _is_slip_of(word, vocabulary.jargon) for word in rest)
    if first == "preview" or (first == "accept" and any(word[0].isdigit() or word == "draft" for word in rest)):
        return len(rest) < 8  # skipping it would send other orders than the player meant
    if _PROSE.search(order):
        return False
    is_among_orders = position.below_order and (position.above_order or not tidy.is_capitalised(line.typed))
    if first in _OPENERS:
        has_order = "then" in rest and any(map(vocabulary.is_game_verb, rest))
        return has_order or is_among_orders or (bool(rest) and is_jargon) or any(map(looks_like_name, rest))
    if first in vocabulary.verbs:
        is_plain = not tidy.is_capitalised(line.typed) and not tidy.ends_sentence(line.typed)
        has_number = first in vocabulary.commands and any(word.isdigit() for word in rest[:1])
        return is_plain or is_among_orders or has_number or (is_jargon and not line.typed.endswith("!"))
    meant = [verb for verb in vocabulary.verbs if is_slip(first, verb)]
    if rest:
        mended = (" ".join([verb, *rest]) for verb in meant)
        is_whole = any(vocabulary.reads(each) and not vocabulary.keeps_own_words(each) for each in mended)
        return (is_whole and (is_jargon or is_among_orders)) or (
            is_among_orders and is_jargon and first in vocabulary.jargon
        )
    # A short word is one letter from many a name and greeting, as Don and Hola are.
    is_likely = any(sorted(first) == sorted(verb) or (len(verb) > 5 and verb[0] == first[0]) for verb in meant)
    return is_likely or (is_among_orders and (bool(meant) or first in vocabulary.jargon))


def _is_slip_of(word: str, words: Collection[str]) -> bool:
    return len(word) > 4 and any(is_slip(word, each) for each in words)
