"""Reads a standing order as people say it: "29/20G must never retreat".

A sentence is one if it says that it is meant to last, names the kind, and has no word that the kind has no use for.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from games.kit.engine import effort
from games.kit.errors import is_allowed
from games.kit.fields import Name, Pattern
from games.kit.language import english
from games.kit.language.context import Context
from games.kit.language.descriptions import with_descriptions_named
from games.kit.language.frames import Meaning, Slot, Terms, terms_of
from games.kit.language.statements import Standing
from games.kit.language.tokens import Token, simplified, tokens_of
from games.kit.orders import Policy
from games.kit.questions import AnyQuestion, Question

_WHEN_ATTACKED = (
    r"\b(?:if|when|whenever|should) (?:(?:they|i|we|it|she|anyone|anything)(?:'m|'re|'s| am| are| is| be| gets?)? )?"
    r"(?:attacked|assaulted|pressed|defending|(?:you|he|the enemy) attacks?(?: me| us| it| them)?)\b"
)
STANDING = re.compile(
    r"\bstanding (?:orders?|instructions?)\b|^(?:my|our) (?:standing|default) \w+ is\b|^(?:by default|from now on)\b|"
    + _WHEN_ATTACKED
)
"""A sentence with this is meant for every time that the question comes up."""
_LASTING = re.compile(
    rf"{STANDING.pattern}|\b(?:standing|by default|from now on|from here on|in (?:the )?future|as a rule|in general|"
    r"until further notice|automatically|whenever (?:possible|\w+ can)|(?:every|each) (?:time|day)|every turn|"
    r"for the (?:rest of the|whole) (?:game|match)|at every (?:chance|opportunity)|"
    r"(?:if|when) (?:i|we|it|they|she) (?:have to|has to|must|(?:am|is|are) forced to)|if forced to|"
    r"when(?= \w+ing\b))\b"
)
_ASKING = re.compile(r"\b(?:always )?(?:ask|consult|check with) me(?: first)?(?: about| before| whether| when| on)?\b")
_WHATEVER_THE_COST = re.compile(
    r"\b(?:at all costs?|at any (?:cost|price)|whatever (?:the cost|happens|it takes)|come what may|no matter what|"
    r"to the (?:last(?: man| round)?|death|bitter end))\b"
)
_HOLDING = re.compile(r"\b(?:hold|held|defend|stand|stay|fight)")
"""Without one of these, "at all costs" is about a move or an attack."""
_DENIALS = frozenset({"never", "no", "not", "don't", "dont", "doesn't", "won't", "mustn't", "nobody", "none"})
_REFUSALS = ("never", "none", "nothing")
_IDLE = (english.FILLERS - {"this turn", "this phase", "this segment", "back", "alone", "instead", "again"}) | {
    "order", "orders", "default", "use", "uses", "adopt", "adopts", "unit", "units", "troops", "forces", "everyone",
    "everybody", "to", "set", "in", "with", "and", "then", "for", "of", "should", "may", "ever", "any", "every",
    "there", "ships", "aircraft", "fleets", "on", "hex", "hexes", ",", ";", "always", "but", "each turn",
}  # fmt: skip
_OWN_NOUNS = english.UNIT_NOUNS - english.NATIONS - english.VAGUE_NOUNS
_LEADS = {"for": "for", "to": "toward", "on": "toward"}
_LONGEST_PHRASE, _MOST_STRANGE = 6, 3


@dataclass
class _Said:
    """Holds what a sentence says in one kind's terms."""

    policy: type[Policy]
    has_kind: bool = False
    denials: int = 0
    words: list[str] = field(default_factory=list)
    """The fixed words of the syntax."""
    weak: list[str] = field(default_factory=list)
    """Those that "always" or "all" says, which yield to any other choice: "always retreat as needed"."""
    values: list[tuple[Token, str]] = field(default_factory=list)
    """The names and numbers, each with the fixed word before it."""
    strange: int = 0


def policies_in(text: str, context: Context, units: Sequence[str] = ()) -> list[Standing]:
    """Return the standing orders of the one kind that the sentence fits. It is about `units` unless it names others."""
    fits = [
        orders
        for said in _readings(text, context)
        if not said.strange and (orders := _standing(said, text, context, units))
    ]
    return fits[0] if len(fits) == 1 else []


def nearest_policies(text: str, context: Context) -> list[str]:
    """Return standing orders to copy, for a sentence that is plainly about one."""
    is_plain = STANDING.search(text) or re.sub(r"^(?:(?:all|the|my|our) )+", "", text).split(" ")[0] in _OWN_NOUNS
    near = [said for said in _readings(text, context) if said.has_kind and (said.strange <= _MOST_STRANGE or is_plain)]
    if english.RETRACTING.search(text):
        return [f"standing {said.policy.kind} default" for said in near[:2]]
    return [
        "; ".join(map(str, _standing(said, text, context, ())))
        or f"standing {said.policy(**fields) if (fields := _choices(said)) else said.policy.example}"
        for said in sorted(near, key=lambda said: said.strange)[:2]
    ]


def _readings(text: str, context: Context) -> Iterator[_Said]:
    plain, marks = _LASTING.subn(" ", _ASKING.sub("standing", re.sub(r"(?<=\d)(?: to |:)(?=\d\b)", "-", text)))
    plain = _WHATEVER_THE_COST.sub("at all costs" if _HOLDING.search(text) else "", plain)
    plain = re.sub(r"\b(?:under no circumstances|on no account)\b", "never", plain)
    words = re.findall(r"[,;]|\w+(?:[/'-]\w+)*", plain) + ["attacked"] * bool(re.search(_WHEN_ATTACKED, text))
    is_lasting = (
        bool(marks) or "each turn" in plain or not {"always", "never", "whenever", "ever", "nobody"}.isdisjoint(words)
    )
    asked = getattr(context.question, "standing", None)
    phrases = {" ".join(words[at : at + length + 1]) for at in range(len(words)) for length in range(_LONGEST_PHRASE)}
    for policy in context.language.policies.values():
        terms = terms_of(policy)
        meanings = [each for phrase in phrases.intersection(terms.meanings) for each in terms.meanings[phrase]]
        is_idiom = policy is not asked and any(each.role == "verb" and each.words for each in meanings)
        if (is_lasting or is_idiom) and any(each.role == "verb" or "standing" in text for each in meanings):
            effort.spend(len(words))
            yield _read(_Said(policy), words, context)


def _read(said: _Said, words: list[str], context: Context) -> _Said:
    """Take out the kind's own phrases, the longest first, and look for names in what lies between them."""
    terms, at, between = terms_of(said.policy), 0, list[str]()
    while at < len(words):
        ends = range(min(len(words), at + _LONGEST_PHRASE), at, -1)
        end = next((end for end in ends if " ".join(words[at:end]) in terms.meanings), 0)
        if end or words[at] in _DENIALS:
            _take_names(said, between, context)
            between = []
        if words[at] in _DENIALS and end <= at + 1 and not (end and words[at] not in _REFUSALS):
            said.denials += 1
        elif end:
            _take_meanings(said, meanings := terms.meanings[phrase := " ".join(words[at:end])])
            said.weak += [
                word
                for each in meanings
                for word in each.words
                if phrase in ("always", "all", "each turn") or word == "all"
            ]
        else:
            between.append(words[at])
        at = max(end, at + 1)
    _take_names(said, between, context)
    return said


def _take_meanings(said: _Said, meanings: set[Meaning]) -> None:
    said.has_kind |= any(each.role == "verb" for each in meanings)
    said.words += sorted({word for each in meanings if each.role != "past" for word in each.words})
    said.strange += all(each.role == "past" for each in meanings)


def _take_names(said: _Said, words: list[str], context: Context) -> None:
    lexicon, known = context.lexicon, context.known_words
    tokens = simplified(with_descriptions_named(tokens_of(words, lexicon, known), context), lexicon, known)
    text, before = f" {' '.join(each.text for each in tokens if not each.is_spare)} ", "".join(said.words[-1:])
    for at, token in enumerate(tokens):
        if token.text not in _IDLE and (token.things or token.number is not None or token.text[0].isdigit()):
            said.values.append((token, _LEADS.get(tokens[at - 1].text * bool(at), before)))
            text = text.replace(f" {token.text} ", " ", 1)
    for phrase in sorted((each for each in _IDLE if f" {each} " in text), key=len, reverse=True):
        text = re.sub(f" {re.escape(phrase)}(?= )", "", text)
    said.strange += sum(word != "attacked" for word in text.split())


def _standing(said: _Said, text: str, context: Context, units: Sequence[str]) -> list[Standing]:
    terms, fields, subjects = terms_of(said.policy), _choices(said), list[str]()
    if fields is None or not (said.has_kind or "standing" in text):
        return []
    is_refusal = bool(said.denials) or any(word in _REFUSALS for word in said.words)
    for token, before in said.values:
        slots = [slot for slot in terms.slots if before != "for" and _values(slot, token)]
        marked = [slot for slot in slots if not slot.markers or set(slot.markers) & {*said.words, before}]
        marked = [slot for slot in marked if before in slot.markers] or marked
        own = token.named("formation") or token.named("unit")
        if len(marked) == 1 and not is_refusal and (marked[0].field.many or marked[0].name not in fields):
            name, values = marked[0].name, _values(marked[0], token)
            fields[name] = [*fields.get(name, ()), *values] if marked[0].field.many else values[0]
        elif own and not slots and (len(own) == 1 or token.is_plural):
            subjects += own
        elif not (there := _units_in(token, context)) or (not is_refusal and not _HOLDING.search(text)):
            return []
        elif not (subjects or units):
            subjects += there
        elif not set(there).issuperset(subjects or units):
            return []
    if (subjects or units) and not _takes_subjects(said.policy, Question):
        return []
    marked = [slot for slot in terms.slots if slot.name not in fields and set(slot.markers) & set(said.words)]
    if _ASKING.search(text):
        return [] if fields or marked else [Standing(said.policy.kind, "ask", each) for each in subjects or [""]]
    if not fields or any(not slot.required and slot.markers not in (("from",), ("first",)) for slot in marked):
        return []
    orders = [Standing(said.policy.kind, said.policy(**fields), each) for each in subjects or units or [""]]
    return orders if is_allowed(context.language.statement, str(orders[0])) else []


@cache
def _takes_subjects(policy: type[Policy], question: type[AnyQuestion]) -> bool:
    """Tell whether a kind can be set for one unit, as it can if a question that it answers names its units."""
    is_named = question.standing is policy and question.subjects is not Question.subjects
    return is_named or any(_takes_subjects(policy, each) for each in question.__subclasses__())


def _choices(said: _Said) -> dict[str, Any] | None:
    """Return the fields that the fixed words set, or None if they contradict each other."""
    terms = terms_of(said.policy)
    fields: dict[str, Any] = {flag: True for word in said.words for flag in terms.flags.get(word, ())}
    if said.denials:
        return _refusal(terms) if said.denials == 1 and not said.words else None
    for slot in terms.slots:
        choices = slot.field.kind if isinstance(slot.field.kind, tuple) else ()
        is_marked = slot.required or not slot.markers or set(slot.markers) & set(said.words)
        if is_marked and (chosen := [choices[choices.index(each)] for each in said.words if each in choices]):
            chosen = [each for each in chosen if each not in said.weak] or chosen
            if len(set(chosen)) > 1 and not slot.field.many:
                return None
            fields[slot.name] = list(dict.fromkeys(chosen)) if slot.field.many else chosen[0]
    return fields


def _refusal(terms: Terms) -> dict[str, Any] | None:
    """Return the first field as "never" sets it."""
    slot = terms.slots[0]
    choices = slot.field.kind if isinstance(slot.field.kind, tuple) else ()
    words = (*_REFUSALS, *(word for each in terms.meanings.get("never", ()) for word in each.words))
    choice = next((each for each in choices if each in words), None)
    return {slot.name: [choice] if slot.field.many else choice} if choice else None


def _values(slot: Slot, token: Token) -> list[Any]:
    """Return what a name or a number is in a slot, or nothing if it does not fit or could be several things."""
    kind = slot.field.kind
    if isinstance(kind, Name):
        categories = ("unit", "enemy") if kind.category == "place" else (kind.category,)
        names = [name for each in categories for name in token.named(each)] or token.named("hex") * kind.or_hex
        return names if len(names) == 1 or (token.is_plural and slot.field.many) else []
    if isinstance(kind, Pattern):
        return [token.text] if re.fullmatch(kind.regex, token.text) and " " not in token.text else []
    return [token.number] if kind is int and token.number is not None else []


def _units_in(token: Token, context: Context) -> list[str]:
    """Return the player's units that are in a place once the lines above have been carried out."""
    lexicon = context.lexicon
    own = (piece for piece in lexicon.pieces.values() if piece.side == lexicon.views[0][0])
    return [each.name for each in own if context.destinations.get(each.name, each.hex) in token.named("hex")]
