"""Reads the lines of a reply that make sense only beside the held lines, such as "OK, make it hasty"."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from games.kit.errors import Illegal
from games.kit.fields import HEX_PATTERN
from games.kit.language import english
from games.kit.language.frames import subject_of
from games.kit.language.rewording import sentences_of
from games.kit.language.statements import Statement, orders_in
from pbem.mail.reader import answers, dropping, tidy
from pbem.mail.reader.sorting import Entry
from pbem.mail.reader.topics import topic_of
from pbem.mail.reader.vocabulary import ASKING, ENDINGS, Vocabulary, verb_of

_MOST_REREAD, _MOST_HELD = 6, 200
_LEAD_IN = re.compile(
    r"^(?:(?:no,|sorry|oops|ok|okay|all right|alright|fair enough|understood|very well|i see|got it|right|fine|ah|oh|"
    r"well|and|so|then|actually|my mistake|correction|in that case|instead|just|first|also|"
    r"i meant? [^\s,]+,? not [^\s,:]+|(?:what )?i meant?(?: was| is| to say| that)?|"
    r"(?:let's )?make (?:it|that)|"
    r"(?:forget|scrap|cancel) (?:the|that|my) \w+,|change (?:it|that) to|it should be|that should be)[,:.!]?(?: -+)? )+"
)
_AFTERWORD = re.compile(r",? (?:instead|after all|just)\b|,? then$")
_CORRECTING = re.compile(
    r"\b(?:instead|after all|i meant?|make (?:it|that)|change (?:it|that)|correction|actually)\b|"
    r"^(?:no,|sorry|oops|forget|scrap)"
)
_ALL_AGAIN = re.compile(
    r"\b(?:whole (?:lot|thing|turn|set|list)|(?:all|full set|complete set)(?: of)? (?:my |the )?orders|everything|"
    r"them all|all of (?:it|them)) (?:again|afresh|once more)\b|\b(?:start(?:ing)? (?:over|again|afresh)|from scratch)|"
    r"\b(?:scrap|forget|cancel|disregard|ignore) (?:all )?(?:that|those|it all|everything)\W+"
    r"(?:here are |these are )?(?:my |the )?(?:new|fresh) orders\b"
)
_OFFER = re.compile(r'Nearest to it is "([^"]+)"\.')
_OFFERS = re.compile(r'(?:Nearest to it is|To order it, write) ("[^"]+"(?: or "[^"]+")*)')
_AS_FAR = re.compile(r"It can get as (?:far|near) as (\w+)")
_SETTLING = re.compile(
    r"(?:(?P<who>.+?) )??(?:(?:can|should) )?(?:(?:go|move|get)(?:e?s)? )?(?:(?:it|them) )?as (?:far|near|close) as "
    r"(?:possible|(?:it|they|you|we) (?:can|will)(?: (?:go|get))?)(?: is fine| will do)?"
)
_STOPPING = re.compile(
    r"(?P<who>.+?) (?:(?:can|should|will) )?(?:(?:stop|end|halt)s? (?:at|in)|(?:go(?:es)? )?to) (?P<hex>[a-z]?\d{4})"
)
ADDING = re.compile(r"\b(?:also|as well|again|second|afterwards|after that)\b|^(?:and )?then\b")
_FRAGMENT_FILLERS = frozenset(
    {"a", "an", "the", "it", "do", "go", "to", "one", "use", "please", "them", "that", "same", "but", "again"}
)


def is_correction(entry: Entry) -> bool:
    """Tell whether the line says that it takes the place of another."""
    return bool(_CORRECTING.search(tidy.as_order(entry.typed)))


def sends_all_again(skipped: Sequence[str]) -> bool:
    lines = map(tidy.as_order, skipped)
    return any(_ALL_AGAIN.search(line) and not english.NEGATION.search(line) for line in lines)


def offered(entry: Entry) -> list[str]:
    """List every order that was offered for a line in doubt, whole or not, and whether or not it breaks a rule."""
    offers = _OFFERS.search(entry.doubt.hint) if entry.doubt else None
    return [
        order for each in re.findall('"([^"]+)"', offers[1] if offers else "") for order in each.lower().split("; ")
    ]


def _drops(entry: Entry, vocabulary: Vocabulary) -> bool:
    text = _plain(entry.text)
    return bool(dropping.DROPPING.fullmatch(text)) and not vocabulary.begins_order(text)


def offer_for(entry: Entry, vocabulary: Vocabulary) -> list[Entry]:
    """Return the orders that a line in doubt was said to be nearest to, if that is one reading and it is whole."""
    offer = _OFFER.match(entry.doubt.hint) if entry.doubt and not _drops(entry, vocabulary) else None
    orders = offer[1].lower().split("; ") if offer else []
    is_whole = all(vocabulary.reads(each) and vocabulary.knows_names_in(each) for each in orders)
    return [Entry(each, typed=entry.typed or entry.text) for each in orders] if is_whole else []


def offers_for(held: Sequence[Entry], vocabulary: Vocabulary) -> list[Entry] | None:
    """Return the held lines with the nearest orders in place of those in doubt, if each has its own."""
    lines = [offer_for(entry, vocabulary) if entry.doubt else [entry] for entry in held]
    if not all(lines):
        return None
    taken, given = list[Entry](), {entry.text for entry in held if not entry.doubt}
    for entry, line in zip(held, lines, strict=True):
        may_repeat = not entry.doubt or ADDING.search(tidy.as_order(entry.typed or entry.text))
        taken += [each for each in line if may_repeat or each.text not in given]
        given.update(each.text for each in line)
    return taken


def corrected(
    held: list[Entry], reply: list[Entry], talk: Sequence[str], vocabulary: Vocabulary
) -> tuple[list[Entry], list[Entry], list[str]]:
    """Return the held lines that are still wanted, the reply as read beside them, and its talk that was no talk."""
    if len(held) > _MOST_HELD or not vocabulary.language:
        return held, reply, []
    read, used, reread = list[Entry](), list[str](), dict[str, list[Entry] | None]()
    has_orders = any(verb_of(each.text) not in ASKING or each.doubt for each in reply)
    for entry in [*reply, *(Entry(line, typed=line) for line in talk[:_MOST_REREAD])]:
        typed, is_talk = entry.typed or entry.text, entry not in reply
        is_open = entry.doubt or entry.guess or is_talk
        if (is_open or _only_seems_an_order(typed)) and typed not in reread and len(reread) < _MOST_REREAD:
            if entry.doubt and answers.confirms([typed]):
                units = topic_of(typed, vocabulary).units
                held = [replace(e, guess="") if units & topic_of(e.text, vocabulary).units else e for e in held]
                reread[typed] = []
            elif taken := _taken_out(held, typed, [*read, *reply], vocabulary):
                held, reread[typed] = taken
            elif is_open and not (is_talk and has_orders):  # a correction that looks like talk is all that is said
                reread[typed] = _reread(typed, held, vocabulary, may_guess=bool(entry.doubt), may_end=len(held) == 1)
            read += reread.get(typed) or []
            used += [typed] * (reread.get(typed) is not None and is_talk)
        if not is_talk and reread.get(typed) is None:
            read.append(entry)
    return held, read, used


def _only_seems_an_order(typed: str) -> bool:
    """Tell whether a line is a correction although it can be read alone, as "1/11 stops at 2038" can as a move."""
    return any(each.fullmatch(_plain(typed)) for each in (dropping.LEAVING_OUT, _SETTLING, _STOPPING))


def _plain(typed: str) -> str:
    sentences = (_LEAD_IN.sub("", f"{tidy.as_order(each)} ").strip() for each in sentences_of(typed))
    return ". ".join(_AFTERWORD.sub("", each) for each in sentences if each)


def _taken_out(
    held: list[Entry], typed: str, reply: list[Entry], vocabulary: Vocabulary
) -> tuple[list[Entry], list[Entry]] | None:
    """Return the held lines without what the line takes out of them, and the orders in its other sentences."""
    others = (each for each in reply if not each.doubt and each.typed != typed)
    mended = {unit for each in others for unit in topic_of(each.text, vocabulary).units}
    rest, changed = list[str](), held
    for sentence in filter(_plain, sentences_of(typed)[:_MOST_REREAD]):
        text = _plain(sentence)
        refused = [each for each in changed if each.doubt and _statements([replace(each, doubt=None)], vocabulary)]
        refused = [each for each in refused if not mended & topic_of(each.text, vocabulary).units]
        parts = [(each, part) for each in refused if (part := dropping.without_part(each.text, text, vocabulary))]
        if (left := dropping.without_line(changed, text, vocabulary)) is not None:
            changed = left
        elif len(parts) == 1:
            changed = [Entry(parts[0][1], typed=typed) if each is parts[0][0] else each for each in changed]
        elif (shorter := _as_far_as_they_can(changed, refused, text, vocabulary)) != changed:
            changed = shorter
        elif stopped := _stopped_short(refused, text, vocabulary):
            changed = [Entry(stopped[1], typed=typed) if each is stopped[0] else each for each in changed]
        elif not answers.confirms([sentence]):
            rest.append(sentence)
    if changed is held:
        return None
    orders = _reread(" ".join(rest), changed, vocabulary, may_guess=True, may_end=True) if rest else []
    return None if orders is None else (changed, orders)


def _as_far_as_they_can(held: list[Entry], refused: list[Entry], text: str, vocabulary: Vocabulary) -> list[Entry]:
    """End each move that is too long where its refusal said that it can, if the text settles for that."""
    if not (found := _SETTLING.fullmatch(text)):
        return held
    is_all = re.fullmatch(r"(?:(?:let|have|move|send) )?(?:it|they|them|both)?(?: both| all)?", found["who"] or "")
    units, shorter = topic_of(found["who"] or "", vocabulary).units, dict[str, Entry]()
    if not is_all and len(found["who"].split()) > 2 * len(units):
        return held
    for entry in refused:
        end = _AS_FAR.search(str(entry.doubt))
        if end and (is_all or units & topic_of(entry.text, vocabulary).units):
            order = _with_words(entry.text, end[1].lower(), vocabulary)
            shorter[entry.text] = Entry(order, typed=entry.typed or entry.text) if order else entry
    return [shorter.get(each.text, each) if each.doubt else each for each in held]


def _stopped_short(refused: list[Entry], text: str, vocabulary: Vocabulary) -> tuple[Entry, str] | None:
    """Give a new end to the move that was too long, and keep the rest of it, such as its entry hex."""
    found = _STOPPING.fullmatch(text)
    if not found or not all(word == "and" or topic_of(word, vocabulary).units for word in found["who"].split()):
        return None
    units = topic_of(found["who"], vocabulary).units
    moves = [each for each in refused if topic_of(each.text, vocabulary).units == units]
    if len(moves) != 1 or not _AS_FAR.search(str(moves[0].doubt)) or " via " in moves[0].text:
        return None
    order, is_changed = re.subn(r"(?<= to )\w+$", found["hex"], moves[0].text.lower())
    return (moves[0], order) if is_changed else None


def _reread(
    typed: str, held: list[Entry], vocabulary: Vocabulary, *, may_guess: bool, may_end: bool
) -> list[Entry] | None:
    """Read the line without its lead-in, in the place of a held line, and then as a change to one."""
    text = _plain(typed)
    open_ = [at for at, each in enumerate(held) if each.doubt or each.guess]
    refused = [held[at] for at in open_ if _statements([replace(held[at], doubt=None)], vocabulary)]
    if text and len(refused) == 1 and (changed := _with_words(refused[0].text, text, vocabulary)):
        return [Entry(changed, typed=typed)]
    above, wordings = _statements(held[: open_[0]] if len(open_) == 1 else held, vocabulary), [text]
    if len(open_) == len(refused) == 1 and not topic_of(text, vocabulary).units:
        orders = orders_in(_statements([replace(refused[0], doubt=None)], vocabulary)[0])
        if units := " and ".join(name for order in orders[:1] for name in subject_of(order)):
            rest = re.sub(r"^(?:it|they|she) ", "", text)
            wordings = [f"{units} {rest}", f"{units} make {rest}", *[text] * may_end] if text else []
    elif re.search(r"\b(?:it|they|she|them)\b", text):
        return None  # nothing says which of the held lines' units is meant
    for wording in wordings:
        if not (reworder := vocabulary.reworder()):
            break
        reworder.note([each for each in above if str(each) not in ENDINGS])
        reworder.context.above = []
        try:
            said = reworder.read(wording)
        except Illegal:
            continue
        if said and said.statements and (may_guess or not said.guess):
            orders_ = [str(each).lower() for each in said.statements]
            if may_end or not set(orders_) <= set(ENDINGS):
                return [Entry(each, typed=typed, guess=said.guess) for each in orders_]
    return None


def _statements(entries: Sequence[Entry], vocabulary: Vocabulary) -> list[Statement]:
    language = vocabulary.language
    lines = (each.text for each in entries if not each.doubt and vocabulary.reads(each.text))
    return [language.statement(line) for line in lines if language and verb_of(line) in language.verbs]


def _with_words(order: str, text: str, vocabulary: Vocabulary) -> str | None:
    """Put the one word that the text has, such as "hasty", "anyway" or a hex, into the order."""
    words = order.split()
    new = [word for word in text.split() if word not in _FRAGMENT_FILLERS and word not in words]
    if len(new) != 1 or not (HEX_PATTERN.fullmatch(new[0]) or vocabulary.is_keyword(new[0], order)):
        return None
    if new[0] in ("no", "not", "if", "or", "and", "else", "except", "until", "for", "then", "try", "with"):
        return None
    changes = [each for each in _changes(words, new[0], vocabulary) if vocabulary.reads(each)]
    is_added = changes[:1] == [f"{order} {new[0]}"] and vocabulary.knows_names_in(changes[0])
    changes = [each for each in changes if is_added or vocabulary.knows_names_in(each)]
    return changes[0] if is_added or len(changes) == 1 else None


def _changes(words: list[str], new: str, vocabulary: Vocabulary) -> Iterator[str]:
    is_hex = bool(HEX_PATTERN.fullmatch(new))
    if not is_hex:
        yield " ".join([*words, new])
    for at, word in enumerate(words[1:], start=1):
        if HEX_PATTERN.fullmatch(word) if is_hex else word in vocabulary.jargon:
            yield " ".join([*words[:at], new, *words[at + 1 :]])
