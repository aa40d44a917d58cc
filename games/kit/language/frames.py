"""Turns an order's `syntax` and `wording` into slots and words that may come in any order.

A `wording` is a list of entries between semicolons. Verbs are written in their plain form, and inflected here.

blow|blow up             more verbs for the order
torpedo|sink > torpedo   verbs that also say some of the syntax's fixed words
gas|nerve gas = chemicals  other words for a fixed word
bridge|span =            words that add nothing

In a standing order's `wording`, the "verbs" name its kind, and one that also says fixed words needs no "always".
"""

import contextlib
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Literal, NamedTuple

from games.kit.fields import HEX_PATTERN, Name, Pattern, Rest
from games.kit.language import english
from games.kit.orders import Order, Policy
from games.kit.syntax import Field, Optionals, Part, Word, first_words, grammar


class Meaning(NamedTuple):
    """Says what some typed words do in one order."""

    role: Literal["verb", "past", "word", "preposition", "filler"]
    words: tuple[str, ...] = ()
    """The fixed words of the syntax that they say."""
    cost: int = 0


@dataclass(frozen=True, eq=False)
class Slot:
    field: Field
    markers: tuple[str, ...]
    """The words that stand before it in the syntax, such as `with` or `only at`."""
    required: bool
    within: tuple[str, ...] = ()
    """The boolean fields of the clauses that it stands in, as a hex may in `advance`."""

    @property
    def name(self) -> str:
        return self.field.name

    @property
    def category(self) -> str:
        return self.field.kind.category if isinstance(self.field.kind, Name) else ""

    @property
    def takes_hex(self) -> bool:
        return isinstance(self.field.kind, Name) and self.field.kind.or_hex

    @property
    def takes_own(self) -> bool:
        return self.category in ("unit", "formation")


@dataclass(kw_only=True)
class Terms:
    """Holds the slots of an order or a standing order, and what typed words mean in it."""

    slots: list[Slot] = field(default_factory=list)
    flags: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """The boolean fields that each fixed phrase sets."""
    needed: set[str] = field(default_factory=set)
    """The words that tell this order from others with its verb, such as `cap`."""
    meanings: dict[str, set[Meaning]] = field(default_factory=dict)

    def marked(self, marker: str) -> Slot | None:
        return next((slot for slot in self.slots if marker in slot.markers), None)

    def add(self, phrase: str, meaning: Meaning) -> None:
        forms = english.present_forms(phrase) if meaning.role in ("verb", "word") else {phrase}
        past = english.past_forms(phrase) if meaning.role in ("verb", "word") else set()
        for form in forms | past:
            tense = meaning._replace(role="past") if meaning.role == "verb" and form not in forms else meaning
            for spelling in {form, form.replace("-", " ")}:
                self.meanings.setdefault(spelling, set()).add(tense)


@dataclass
class Frame(Terms):
    order: type[Order]

    @cached_property
    def verbs(self) -> frozenset[str]:
        """Return every form of every verb. Read it only once the frame is complete."""
        return frozenset(
            text for text, meanings in self.meanings.items() if any(each.role in ("verb", "past") for each in meanings)
        )

    @cached_property
    def verb(self) -> str:
        return first_words(self.order)[0]

    @cached_property
    def actor(self) -> Slot | None:
        """Return the slot for the units that are given the order."""
        return next((slot for slot in self.slots if slot.takes_own), None)

    @cached_property
    def target(self) -> Slot | None:
        """Return the slot for the hex or the enemy that the order cannot do without."""
        return next((slot for slot in self.slots if slot.required and slot.takes_hex), None)

    @cached_property
    def goal(self) -> Slot | None:
        """Return the slot for the hex in which the order's units end."""
        slot = self.marked("to") if self.verb in english.VERBS_OF_MOTION or self.order.is_arrival else None
        return slot or (self.target if self.order.is_arrival or self.verb == "place" else None)

    @cached_property
    def has_keyword(self) -> bool:
        """Tell whether a word besides the verb must be said, so that "1/82: hedgehog" can do without the verb."""
        choices = (slot.field.kind for slot in self.slots if slot.required)
        return bool(self.needed) or any(isinstance(each, tuple) and self.verb not in each for each in choices)


@cache
def terms_of(policy: type[Policy]) -> Terms:
    """Return a standing order's terms. Its "verbs" are the words for its kind."""
    terms = Terms()
    _read(terms, grammar(policy).parts[1:], required=True)
    for word in {policy.kind, policy.kind.removesuffix("s")}:
        terms.add(word, Meaning("verb"))
    fixed = {*_fixed_words(terms), *(marker for slot in terms.slots for marker in slot.markers)}
    for word in fixed:
        for phrase in (word, *(each for each, same in english.PREPOSITIONS.items() if same == word)):
            terms.add(phrase, Meaning("word", (word,)))
    for entry in filter(None, english.USUAL_POLICIES.get(policy.kind, "").split(";")):
        with contextlib.suppress(TypeError):  # this game has no such choice
            _declare(terms, entry, policy)
    for entry in filter(None, policy.wording.split(";")):
        _declare(terms, entry, policy)
    return terms


@cache
def frame_of(order: type[Order]) -> Frame | None:
    """Return the order's frame, or None if it takes free text, which only its own syntax can tell from talk."""
    parts, kinds = grammar(order).parts, [each.kind for each in grammar(order).fields]
    if not first_words(order) or any(isinstance(kind, Rest) or _is_free(kind) for kind in kinds):
        return None
    frame, is_chosen = Frame(order), isinstance(parts[0], Field)
    _read(frame, parts[not is_chosen :], required=True)
    for verb in first_words(order):
        frame.add(verb, Meaning("verb", (verb,) if is_chosen else ()))
    for verb in filter(None, english.USUAL_VERBS.get(frame.verb, "").split("|")):
        frame.add(verb, Meaning("verb", cost=1 if verb in english.GOING_AT else 2))
    for word in _fixed_words(frame):
        for phrase in filter(None, [word, word.removesuffix("s"), *english.USUAL_WORDS.get(word, "").split("|")]):
            frame.add(phrase, Meaning("word", (word,)))
    for phrase, preposition in english.PREPOSITIONS.items():
        frame.add(phrase, Meaning("preposition", (preposition,)))
    for phrase, otherwise in english.HEADING.items():
        frame.add(phrase, Meaning("preposition", ("toward",)))
        frame.add(phrase, Meaning("preposition", (otherwise,), int(phrase != otherwise)))
    fixed = set(_fixed_words(frame))
    for phrase in english.FILLERS - {f"by {word}" for word in fixed}:
        frame.add(phrase, Meaning("filler", cost=english.TELLING_FILLERS.get(phrase, 0)))
    for phrase in ("advance", "if vacated") if frame.verb == "attack" else ():
        if phrase not in frame.flags:  # the winner advances anyway, or is asked
            frame.add("advance if vacated" if phrase == "advance" else phrase, Meaning("filler"))
    if not any(slot.takes_hex for slot in frame.slots):
        frame.add("there", Meaning("filler"))
    for entry in filter(None, order.wording.split(";")):
        _declare(frame, entry, order)
    return frame


def units_of(order: Order) -> list[str]:
    """Return the units or the formation that are given the order."""
    frame = frame_of(type(order))
    given = getattr(order, frame.actor.name) or [] if frame and frame.actor else []
    return [given] if isinstance(given, str) else given


def group_of(order: Order) -> str | None:
    """Return the name of the group that the order forms, if it forms one."""
    return str(getattr(order, order.__struct_fields__[0])) if order.group_names else None


def subject_of(order: Order) -> list[str]:
    """Return what "it" means after the order: the group that it forms, or else its units."""
    return [group] if (group := group_of(order)) else units_of(order)


def goal_of(order: Order) -> str | None:
    """Return the hex in which the order's units end, if it says that."""
    frame = frame_of(type(order))
    goal = getattr(order, frame.goal.name) if frame and frame.goal else None
    return goal if isinstance(goal, str) and HEX_PATTERN.fullmatch(goal) else None


def _is_free(kind: object) -> bool:
    return isinstance(kind, Pattern) and bool(re.fullmatch(kind.regex, "word"))


def _read(
    frame: Terms, parts: tuple[Part, ...], *, required: bool, flags: tuple[str, ...] = (), outer: tuple[str, ...] = ()
) -> None:
    words: list[Word] = []
    for part in parts:
        if isinstance(part, Word):
            words.append(part)
        elif isinstance(part, Field):
            if required:
                _need(frame, words)
                words = [word for word in words if word.spellings[0] in english.PREPOSITIONS]
            frame.slots.append(Slot(part, _markers(words), required, flags or outer))
            words = []
        else:
            _read_clauses(frame, part, flags)
    if required:
        _need(frame, words)
    elif words and not flags:
        for phrase in _markers(words):
            frame.add(phrase, Meaning("filler"))


def _read_clauses(frame: Terms, part: Optionals, outer: tuple[str, ...]) -> None:
    for clause in part.clauses:
        flags = (*outer, clause.flag) if clause.flag else ()
        if flags:
            frame.flags[" ".join(each.spellings[0] for each in clause.parts if isinstance(each, Word))] = flags
        _read(frame, clause.parts, required=False, flags=flags, outer=outer)


def _need(frame: Terms, words: list[Word]) -> None:
    frame.needed.update(word.spellings[0] for word in words if word.spellings[0] not in english.PREPOSITIONS)


def _markers(words: list[Word]) -> tuple[str, ...]:
    spellings = words[0].spellings if len(words) == 1 else [" ".join(word.spellings[0] for word in words)]
    return tuple(english.PREPOSITIONS.get(each, each) if each != "using" else each for each in spellings if each)


def _fixed_words(frame: Terms) -> Iterator[str]:
    yield from (*frame.flags, *frame.needed)
    for slot in frame.slots:
        yield from (marker for marker in slot.markers if marker not in english.PREPOSITIONS.values())
        yield from slot.field.kind if isinstance(slot.field.kind, tuple) else ()


def _declare(frame: Terms, entry: str, owner: type[Order | Policy]) -> None:
    is_word = "=" in entry
    phrases, _, said = entry.partition("=" if is_word else ">")
    words = tuple(word.strip() for word in said.split(",") if word.strip())
    is_preposition = len(words) == 1 and words[0] in english.PREPOSITIONS.values()
    markers = (marker for slot in frame.slots for marker in slot.markers)
    if not is_preposition and (unknown := set(words).difference(_fixed_words(frame), markers)):
        raise TypeError(f'The wording of {owner.__name__} has "{unknown.pop()}", which its syntax has not')
    for phrase in phrases.strip().split("|"):
        if not is_word:
            frame.add(phrase, Meaning("verb", words, 1 if words else 2))
        elif is_preposition:
            for form in english.present_forms(phrase):
                frame.add(form, Meaning("preposition", words))
        elif words:
            frame.add(phrase, Meaning("word", words))
        else:
            for form in (phrase, f"{phrase}s"):
                frame.add(form, Meaning("filler"))
