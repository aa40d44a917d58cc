"""Finds every way in which a clause's words and names fill one order's slots."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from games.kit.fields import HEX_PATTERN, Name, Pattern
from games.kit.language import english
from games.kit.language.context import Context
from games.kit.language.frames import Frame, Meaning, Slot
from games.kit.language.tokens import SEPARATORS, THE_ENEMY, Token
from games.kit.syntax import Phrase, grammar

_LONGEST_PHRASE = 5
_NO_VERB = Meaning("filler")
_SKIPPED_WORD, _SKIPPED_NAME = 4, 9
PATH_END = ""
"""Holds the hexes after `to` in an order that takes only a path."""


@dataclass(frozen=True)
class Filled:
    """Holds what the words so far have said."""

    values: Mapping[str, tuple[Any, ...]] = field(default_factory=dict)
    said: frozenset[str] = frozenset()
    """The flags and the needed words."""
    cost: int = 0
    verb: Meaning = _NO_VERB
    marker: str = ""
    """A word such as `support` that waits for its value."""
    preposition: str = ""
    last: Slot | None = None
    """The slot whose list the next name may continue."""
    separator: str = ""
    origin: str = ""
    """A hex after `from`, in an order that has no slot for it."""
    subject: tuple[str, ...] = ()
    """The units before the verb of an order that names none."""
    voice: str = ""
    skipped: tuple[Token, ...] = ()
    """What the nearest order has no use for."""

    @property
    def has_verb(self) -> bool:
        return self.verb.role != "filler"

    def put(self, slot: Slot, value: Any, cost: int, *, name: str | None = None) -> "Filled":
        name = slot.name if name is None else name
        values = {**self.values, name: (*self.values.get(name, ()), value)}
        return replace(self, values=values, cost=self.cost + cost, marker="", preposition="", last=slot, separator="")

    def plus(self, cost: int) -> "Filled":
        return replace(self, cost=self.cost + cost) if cost else self


class Filler:
    """Reads tokens by backtracking. Every token must have a use, unless `lenient` asks for the nearest order."""

    def __init__(self, frame: Frame, tokens: Sequence[Token], context: Context, *, lenient: bool) -> None:
        self.frame, self.tokens, self.lexicon, self.lenient = frame, tokens, context.lexicon, lenient
        self.actor, self.tick = frame.actor, context.steps.take
        self._where = ("in", "at") if any(slot.takes_hex for slot in frame.slots) else ("in", "at", "on", "")
        """What may stand before the hex in which the units are, as in "fortifies the airport"."""
        self._refusable = {flag for flag in frame.flags if not flag.startswith("if ")}
        self.destinations = context.destinations

    def fillings(self, start: Filled, at: int = 0) -> Iterator[Filled]:
        self.tick()
        if at == len(self.tokens):
            if self.lenient or (not start.marker and start.preposition in ("", "in", "on", "near", "over")):
                yield start
            elif (slot := self.frame.marked(start.marker)) and isinstance(kind := slot.field.kind, tuple):
                yield from (start.put(slot, choice, 1) for choice in kind if choice != "none")  # the player is asked
            return
        token, is_used = self.tokens[at], False
        for filled, end in self._steps(start, at):
            is_used = True
            yield from self.fillings(filled, end)
        if self.lenient and not is_used:
            cost = _SKIPPED_NAME if token.things else _SKIPPED_WORD
            yield from self.fillings(replace(start, marker="", skipped=(*start.skipped, token)).plus(cost), at + 1)

    def _steps(self, now: Filled, at: int) -> Iterator[tuple[Filled, int]]:
        token = self.tokens[at]
        if token.text in SEPARATORS:
            if not now.marker:
                yield replace(now, separator=max(now.separator, token.text, key=("", *SEPARATORS).index)), at + 1
            return
        if token.is_spare:
            yield now.plus(1), at + 1
        is_name = any(not thing.cost for thing in token.things)
        for meaning, end in self._meanings(at):
            yield from self._mean(now.plus(meaning.cost + 3 * is_name), meaning, at, end)
        if token.text in ("no", "without"):
            flags = (end for meaning, end in self._meanings(at + 1) if set(meaning.words) & self._refusable)
            yield from ((replace(now, last=None), end) for end in set(flags))
            lists = (end for meaning, end in self._meanings(at + 1) if meaning.words in (("support",), ("air",)))
            yield from ((replace(now, last=None).plus(1), end) for end in set(lists) if self._is_clause_end(end))
        yield from self._numbers(now, at)
        for slot in self.frame.slots if token.things else ():
            yield from self._names(now, slot, at)
        yield from ((filled, at + 1) for filled in self._spare_names(now, token))

    def _is_clause_end(self, at: int) -> bool:
        return all(each.text in SEPARATORS for each in self.tokens[at : at + 1])

    def _meanings(self, at: int) -> Iterator[tuple[Meaning, int]]:
        """Yield what the next words can mean. Of two phrases for the same flag, the longer is meant."""
        found = [
            (meaning, end)
            for end in range(at + 1, min(len(self.tokens), at + _LONGEST_PHRASE) + 1)
            for meaning in sorted(self.frame.meanings.get(" ".join(each.text for each in self.tokens[at:end]), ()))
        ]
        longest = {meaning: end for meaning, end in found if meaning.words[:1] and meaning.words[0] in self.frame.flags}
        yield from ((meaning, end) for meaning, end in found if longest.get(meaning, end) == end)

    def _mean(self, now: Filled, meaning: Meaning, at: int, end: int) -> Iterator[tuple[Filled, int]]:
        text = self.tokens[at].text
        if meaning.role == "filler":
            if text in english.THIRD_PERSON and not (now.subject or self._has_actor(now)):
                return
            voice = "speaker" if text in english.SPEAKER else "passive" if text in english.PASSIVE else ""
            yield replace(now, voice=now.voice or voice) if voice else now, end
        elif meaning.role == "preposition":
            # "moves to 1838 and attacks" says where from, but "attacks and moves to 1838" does not.
            if not (now.has_verb and meaning.words == ("from",) and text not in ("from", "out")):
                yield replace(now, preposition=meaning.words[0]), end
        elif meaning.role == "word":
            is_verb = not now.has_verb and meaning.words[0].startswith("advance")  # before an attack, it is a move
            yield from () if is_verb else self._say(now, meaning.words, end)
        elif not now.marker and self._may_be_verb(now, meaning):
            # A second verb adds nothing, as in "fires a strike at", and only the first one is paid for.
            now = now.plus(1 - meaning.cost) if now.has_verb else replace(now, verb=meaning)
            yield from self._say(replace(now, last=None, preposition=""), meaning.words, end)

    def _has_actor(self, now: Filled) -> bool:
        return self.actor is not None and self.actor.name in now.values

    def _may_be_verb(self, now: Filled, meaning: Meaning) -> bool:
        """Refuse what tells of the past or the enemy, such as "I attacked", "blew a bridge" and "1/11 is attacked"."""
        if (now.has_verb and now.separator and not meaning.words) or (
            now.separator == "then" and not now.has_verb and len(now.values) > 1
        ):
            return False
        if now.preposition == "to" and now.last and now.last.takes_hex and self.frame.verb in english.VERBS_OF_MOTION:
            return False  # a purpose, as in "moves to 2629 to secure the port"
        if meaning.role != "past" or self.lenient or now.has_verb:
            return True
        if not now.voice:
            return self._has_actor(now)
        return now.voice == "passive" and self.actor is not None and not self.actor.markers

    def _say(self, now: Filled, words: tuple[str, ...], at: int) -> Iterator[tuple[Filled, int]]:
        """Take fixed words: each is a flag, a choice, or the marker of a value to come."""
        if not words:
            yield now, at
            return
        word, frame = words[0], self.frame
        is_within = set(frame.flags.get(word, ())[:-1]) <= {
            flag for each in now.said for flag in frame.flags.get(each, ())
        }
        if (word in frame.flags or word in frame.needed) and is_within and not now.marker:
            yield from self._say(replace(now, said=now.said | {word}, preposition="", last=None), words[1:], at)
        for slot in frame.slots:
            if isinstance(slot.field.kind, tuple) and word in slot.field.kind:
                choice = slot.field.kind[slot.field.kind.index(word)]
                if choice in now.values.get(slot.name, ()):
                    yield from self._say(replace(now, preposition=""), words[1:], at)
                elif now.marker in ("", *slot.markers) and (slot.field.many or slot.name not in now.values):
                    for end in (at, *self._after_marker(slot, at)):
                        yield from self._say(now.put(slot, choice, 0), words[1:], end)
        if frame.marked(word) and now.marker in ("", word):
            yield from self._say(replace(now, marker=word, last=None), words[1:], at)

    def _after_marker(self, slot: Slot, at: int) -> set[int]:
        """Return where the slot's marker ends, if it follows its value as in "2 air points"."""
        return {
            end
            for meaning, end in self._meanings(at)
            if set(meaning.words) & set(slot.markers) and self.tokens[at].text not in english.PREPOSITIONS
        }

    def _numbers(self, now: Filled, at: int) -> Iterator[tuple[Filled, int]]:
        token = self.tokens[at]
        for slot in self.frame.slots:
            kind = slot.field.kind
            if slot.name in now.values or now.marker not in ("", *slot.markers):
                continue
            if isinstance(kind, Pattern) and re.fullmatch(kind.regex, word := token.text.replace(" ", "")):
                yield from ((now.put(slot, word, 0), end) for end in (at + 1, *self._after_marker(slot, at + 1)))
            elif kind is int and token.number is not None:
                if slot.field.many and not slot.markers and not (now.last and now.last.field.kind is int):
                    continue  # it only goes on from another number
                yield from ((now.put(slot, token.number, 0), end) for end in self._after_marker(slot, at + 1))
                if now.marker or slot.required or not slot.markers or now.preposition in slot.markers:
                    yield now.put(slot, token.number, 0), at + 1

    def _names(self, now: Filled, slot: Slot, at: int) -> Iterator[tuple[Filled, int]]:
        kind, token = slot.field.kind, self.tokens[at]
        if isinstance(kind, type) and issubclass(kind, Phrase):
            yield from self._shares(now, slot, kind, at)
        elif isinstance(kind, Name) and (values := list(self._values(token, kind))):
            following = self.tokens[at + 1].text if at + 1 < len(self.tokens) else ""
            if slot.markers == ("with",) and not now.preposition and english.PREPOSITIONS.get(following) == "against":
                now = replace(now, preposition="with")  # as in "attack: 1/11 against 2038"
            is_enemy = kind.category == "hex" and (not token.named("hex") or token.text == THE_ENEMY)
            if is_enemy and "toward" in slot.markers and now.preposition in ("", *english.PLACING):
                now = replace(now, preposition="toward")  # a unit cannot move to where an enemy stands
            if (cost := self._cost(now, slot)) is not None and not (
                is_enemy and slot.markers == ("to",) and self.frame.verb in english.VERBS_OF_MOTION
            ):
                for value, extra in values:
                    if value not in now.values.get(slot.name, ()) or slot.takes_hex:
                        yield now.put(slot, value, cost + extra), at + 1
            if slot.markers == ("via",) and slot.required and now.preposition == "to" and not now.marker:
                for value, extra in values:
                    yield now.put(slot, value, 3 + extra, name=PATH_END), at + 1

    def _shares(self, now: Filled, slot: Slot, kind: type[Phrase], at: int) -> Iterator[tuple[Filled, int]]:
        """Read a name with a number after it, as in "at Frnze 21"."""
        first, *others = grammar(kind).fields
        is_marked = (now.marker or now.preposition) in slot.markers
        target = next((each for each in self.frame.slots if each.required and each.takes_hex), None)
        if not isinstance(first.kind, Name) or (target and target.name not in now.values):
            return
        if target and now.last == target and now.separator in (",", "and") and first.kind.category == "enemy":
            # "fires at Ogden and Austin" shares the attack between them.
            is_marked = not HEX_PATTERN.fullmatch(aimed_at := now.values[target.name][0])
            now = now.put(slot, kind(**{first.name: aimed_at}), 0) if is_marked else now
        if is_marked or now.last == slot or (slot.required and now.has_verb):
            number = self.tokens[at + 1].number if at + 1 < len(self.tokens) else None
            for value, extra in self._values(self.tokens[at], first.kind):
                yield now.put(slot, kind(**{first.name: value}), 1 + extra), at + 1
                if number is not None and others and others[0].kind is int:
                    yield now.put(slot, kind(**{first.name: value, others[0].name: number}), extra), at + 2

    def _values(self, token: Token, kind: Name) -> Iterator[tuple[str, int]]:
        for category, name, cost in token.things:
            if category == kind.category or (category == "hex" and kind.or_hex):
                yield name, cost
            elif kind.category == "place" and category in ("enemy", "unit"):
                yield name, cost + (5 if category == "unit" else 1)
            elif kind.category == "hex" and category == "enemy" and (hex := self.lexicon.hex_of(name)):
                yield hex, cost + 1
            elif kind.category == "enemy" and category == "hex":
                enemies = self.lexicon.standing_in(name, own=False)
                yield from ((enemy, cost + 1) for enemy in (enemies[:1] if token.text == THE_ENEMY else enemies))

    def _cost(self, now: Filled, slot: Slot) -> int | None:
        """Return how ill the next name suits the slot, or None if it cannot go there."""
        preposition = now.preposition
        if slot.within and not any(self.frame.flags.get(each) == slot.within for each in now.said):
            return None
        if slot.name in now.values:
            return self._cost_of_another(now, slot)
        if now.marker:
            return 0 if now.marker in slot.markers else None
        if preposition in slot.markers:
            return 0
        if not now.has_verb and not preposition:
            is_means = (slot.required and slot.markers[:1] in (("with",), ("on",), ("from",))) or slot.markers == (
                "by",
            )
            return 0 if slot == self.actor else 1 if slot.takes_own and is_means else None
        if slot.takes_own:
            return self._cost_of_own(now, slot)
        if not slot.takes_hex and slot.category != "enemy":
            return 1 if slot.required and preposition not in ("from", "via") else None
        if preposition == "near" and "toward" in slot.markers:
            return 0
        if preposition == "to" and self.frame.verb == "attack":
            return None  # as in "to 1838, and attack"
        is_goal = slot.required or not slot.markers or slot.markers[0] in english.PLACING
        places = (each for each in self.frame.slots if each.takes_hex and each.required and each.name not in now.values)
        if not is_goal or next(places, slot) != slot or preposition not in ("", *english.PLACING):
            return None
        if slot.markers in (("over",), ("against",)) and not slot.required:
            return None
        if slot.markers[:1] in (("via",), ("toward",)):
            return None if preposition else 3
        return 2 if (preposition == "at" if "to" in slot.markers else not slot.required) else 1

    def _cost_of_own(self, now: Filled, slot: Slot) -> int | None:
        if slot != self.actor and not slot.required and slot.markers != ("by",):
            return None
        if now.preposition in english.MEANS:
            return 1 if slot.markers or slot == self.actor else 2
        if now.preposition:
            return (
                2
                if now.preposition in (*english.PLACING, "from", "of") and slot.markers[:1] not in (("with",), ("by",))
                else None
            )
        if not slot.markers:
            return 0
        # In "attack 1/11 at 2038" the unit is the target, though the player has one of that name.
        lacks_target = any(
            each.takes_hex and each.required and each.name not in now.values for each in self.frame.slots
        )
        return None if not slot.required or (lacks_target and slot == self.actor and self.frame.verb != "strike") else 2

    def _cost_of_another(self, now: Filled, slot: Slot) -> int | None:
        """Judge one more name for a slot: the next of a list, of a path, or of units that each get the order."""
        if now.marker:
            return 0 if now.marker in slot.markers and slot.field.many else None
        if slot == self.actor and now.preposition == "with" and slot.field.many and now.separator not in (";", "then"):
            return 3
        if now.last != slot or now.separator == ";":
            return None
        if slot.takes_hex and (slot.markers == ("via",) or ("to" in slot.markers and self.frame.marked("via"))):
            is_path = slot.field.many or now.separator != "and" or now.preposition == "to"
            goes_on = now.preposition in ("", *slot.markers)
            return int(not slot.field.many) if is_path and goes_on else None
        if now.preposition not in ("", *slot.markers) or now.separator == "then":
            return None
        return 0 if slot.field.many or slot == self.actor else None

    def _stands_in(self, now: Filled, hex: str) -> bool:
        units = now.values.get(self.actor.name, ()) if self.actor else ()
        return bool(units) and all(self.destinations.get(each, self.lexicon.hex_of(each)) == hex for each in units)

    def _spare_names(self, now: Filled, token: Token) -> Iterator[Filled]:
        """Pass over a name that the order does not need: where its unit stands, or a hex that it has named."""
        hexes, units = token.named("hex"), token.named("unit")
        if now.marker:
            return
        if len(hexes) == 1 and now.preposition == "from" and not now.origin:
            yield replace(now, origin=hexes[0], preposition="", last=None).plus(3)
        elif len(hexes) == 1 and "advance" in now.said and (hexes[0],) in now.values.values():
            yield replace(now, preposition="").plus(1)
        elif len(hexes) == 1 and now.preposition in self._where and self._stands_in(now, hexes[0]):
            yield replace(now, preposition="", last=None).plus(3)
        elif len(units) == 1 and not self.actor and (now.preposition in english.MEANS or not now.has_verb):
            yield replace(now, subject=(*now.subject, units[0]), preposition="").plus(4)
