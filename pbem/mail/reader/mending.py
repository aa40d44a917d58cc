"""Puts the mended lines of a reply in the places of the lines that held the mail before it."""

import re
from collections.abc import Collection
from difflib import SequenceMatcher
from functools import cache, partial
from itertools import groupby

from games.kit.errors import Fault
from pbem.mail.reader import tidy
from pbem.mail.reader.corrections import ADDING, is_correction, offered
from pbem.mail.reader.names import is_slip
from pbem.mail.reader.sorting import Entry
from pbem.mail.reader.topics import topic_of
from pbem.mail.reader.vocabulary import ASKING, ENDINGS, Vocabulary, verb_of

_ALIKE = 0.6
_IN_DOUBT, _VERB_UNKNOWN, _TAKEN = 0.6, 0.5, 0.05
"""What a held line's score gains or loses. The same verb, the same units and the same places are worth 1 each."""
_OFFERED, _OTHER_UNIT = 10, 1.5
"""The scores of a line that was offered, and of one that hands a refused order to another unit."""
_MOST_COMPARED = 20_000
_UNCLEAR = "it is not clear whether this takes the place of an order that was understood"
_HINT = 'Send it again with "instead" at its end if it does, or with "also" at its start if it does not.'
_BEFORE = re.compile(r"\b(?:first|beforehand|before that)\b(?! \w*(?:brigade|division|battalion|regiment))")


def mended(
    held: list[Entry], reply: list[Entry], vocabulary: Vocabulary, *, answers_hold: bool, waiting: Collection[str] = ()
) -> list[Entry] | None:
    """Give the held lines with the reply's in their places, or None where the reply stands by itself.

    The `waiting` lines are understood but would fail as things stand, so a new version of one replaces it.
    """
    played = [entry.text for entry in reply if not entry.doubt and vocabulary.is_game_order(entry.text)]
    is_whole = any(text in ENDINGS or verb_of(text) == "accept" for text in played)
    # A mended sentence repeats those of its orders that were right.
    sentences = {entry.typed for entry in held if _is_open(entry) and entry.typed}
    settled = {entry.text for entry in held if not _is_open(entry) and entry.typed not in sentences} - set(ENDINGS)
    kept = set(filter(vocabulary.is_game_order, settled))
    has_orders = any(not each.doubt and vocabulary.is_game_order(each.text) and _is_deed(each) for each in held)
    is_resent = bool(kept) and (kept <= set(played) or (is_whole and not kept.isdisjoint(played)))
    # With one line for each doubt, a line that repeats an understood one is a second attack, say, and not an echo.
    is_one_each = len(played) == sum(bool(entry.doubt) for entry in held) and not is_whole
    new = [entry for entry in reply if entry.text not in (settled - kept if is_one_each else settled)]
    if is_resent or (is_whole and len(played) > 1 and not (answers_hold and has_orders)):
        return None
    if len(new) * len(held) > _MOST_COMPARED:
        return None
    mending = _Mending(held, new, vocabulary, waiting)
    mending.match()
    mends = any(_is_open(mending.held[at]) for at in mending.places.values())
    others = [
        each.text for at, each in enumerate(new) if at not in mending.places and (each.text in played or each.doubt)
    ]
    if not mends and not (answers_hold and (mending.places or played) and played != ["pass"]):
        return None
    if others and (not answers_hold or "accept" in map(verb_of, others)):
        return None
    if is_whole and not mends and any(text not in ENDINGS for text in played) and not any(map(is_correction, new)):
        return None  # a whole phase that mends nothing of the held one
    return mending.merged(is_whole=is_whole)


def _is_open(entry: Entry) -> bool:
    return bool(entry.doubt or entry.guess)


def _is_deed(entry: Entry) -> bool:
    return entry.text not in ENDINGS


def _is_attempt_at(command: str, entry: Entry) -> bool:
    """Tell whether a held line may have been meant as a command that only asks. No other line gives way to one."""
    words = re.findall(r"\w+|\?", tidy.as_order(entry.text)[:200])
    return any(word in (command, "?") or is_slip(word, command) for word in [*words[:3], *words[-1:]])


def _share(ones: frozenset[str], others: frozenset[str]) -> float:
    return len(ones & others) / (len(ones | others) or 1)


class _Mending:
    def __init__(self, held: list[Entry], new: list[Entry], vocabulary: Vocabulary, waiting: Collection[str]) -> None:
        self.new, self.vocabulary, self.waiting = list(new), vocabulary, waiting
        self.topic = cache(partial(topic_of, vocabulary=vocabulary))
        # A line that we asked about has no place of its own, and gives way to any answer about its units.
        units = {unit for entry in new for unit in self.topic(entry.text).units}
        self.held = [
            each
            for each in held
            if not (each.doubt and each.doubt.reason == _UNCLEAR and units & self.topic(each.text).units)
        ]
        self.places: dict[int, int] = {}
        """For each new line, the held line that it replaces."""
        self.unclear: set[int] = set()

    def match(self) -> None:
        """Give each new line the held line that it is most like, and then share out the doubts that name no unit."""
        for index, entry in enumerate(self.new):
            scores = {at: score for at in range(len(self.held)) if (score := self._score(entry, at))}
            best = [at for at in scores if scores[at] == max(scores.values())]
            if len(best) > 1 and not self.held[best[0]].doubt:
                self.unclear.add(index)
            elif best:
                self.places[index] = best[0]
        self._keep_sentences_whole()
        left = [at for at, each in enumerate(self.held) if each.doubt and at not in self.places.values()]
        deeds = [
            at
            for at in self._unplaced()
            if verb_of(self.new[at].text) not in self.vocabulary.commands or self.new[at].doubt
        ]
        if any(self.topic(self.new[at].text).units for at in deeds):
            left = [at for at in left if not self.topic(self.held[at].text).units]
        lines = [list(group) for _, group in groupby(deeds, lambda at: self.new[at].typed or at)]
        if len(left) in (1, len(lines), len(deeds)) and left:
            lines = [[at] for at in deeds] if len(left) == len(deeds) else lines
            self.places |= {at: left[min(index, len(left) - 1)] for index, line in enumerate(lines) for at in line}

    def _keep_sentences_whole(self) -> None:
        """Keep an order with the rest of its sentence, if another line mends the doubt that it is most like."""
        for index, at in list(self.places.items()):
            entry = self.new[index]
            ours = [place for each, place in self.places.items() if self.new[each].typed == entry.typed]
            home, is_shared = max(ours, key=ours.count), list(self.places.values()).count(at) > ours.count(at)
            if entry.typed and is_shared and self.held[at].doubt and self.held[home].doubt and self._score(entry, home):
                self.places[index] = home

    def _unplaced(self) -> list[int]:
        return [at for at, each in enumerate(self.new) if at not in {*self.places, *self.unclear} and _is_deed(each)]

    def _score(self, entry: Entry, at: int) -> float:
        """Say how likely the new line is to take this held line's place, with 0 if it cannot."""
        old = self.held[at]
        if entry.text in offered(old) and not entry.doubt:
            return _OFFERED - _TAKEN * (at in self.places.values())
        if verb_of(entry.text) in ASKING and not (entry.doubt or _is_attempt_at(verb_of(entry.text), old)):
            return 0
        ours, theirs = self.topic(entry.text), self.topic(old.text)
        is_same_verb = bool(ours.verb) and ours.verb == theirs.verb
        units, places = _share(ours.units, theirs.units), _share(ours.places, theirs.places)
        if old.guess and old.typed:
            units = max(units, _share(ours.units, self.topic(old.typed).units))
        score = units + places + is_same_verb - _TAKEN * (at in self.places.values())
        if not _is_open(old):
            is_change = is_same_verb or (is_correction(entry) and bool(ours.verb))
            is_added = ADDING.search(tidy.as_order(entry.typed)) and not is_correction(entry)
            if entry.text == old.text:
                return score * self._is_in_open_sentence(old)
            return score * bool(units and is_change and not is_added)
        score += _IN_DOUBT + _VERB_UNKNOWN * (not theirs.verb)
        if ours.units and theirs.units:
            if units or (theirs.is_misnamed and places and is_same_verb):
                return score
            return _OTHER_UNIT * bool(is_correction(entry) and places and is_same_verb)
        texts = (tidy.as_order(text)[:200].removeprefix("say ") for text in (entry.text, entry.typed) if text)
        ratio = max(SequenceMatcher(None, text, tidy.as_order(old.text)[:200]).ratio() for text in texts)
        is_alike = ratio - 0.2 * bool(ours.places and theirs.places) >= _ALIKE
        return score + ratio / 4 if places or is_alike else 0

    def merged(self, *, is_whole: bool) -> list[Entry]:
        later, before = self._for_later_phases(), dict[int, list[Entry]]()
        for index, at in list(self.places.items()):
            entry = self.new[index]
            if self._changes_verb(index) and _BEFORE.search(tidy.as_order(entry.typed)):
                before.setdefault(self.places.pop(index), []).append(entry)
            elif not _is_open(self.held[at]) and self._may_mend_another(entry, self.held[at]):
                self.unclear.add(index)
                del self.places[index]
            elif not _is_open(entry) and self._is_unsure(index, is_whole=is_whole):
                why = f'takes the place of "{self.held[at].text}"'
                self.new[index] = Entry(entry.text, typed=entry.typed or entry.text, guess=why)
        merged: list[Entry] = []
        for at, entry in enumerate(self.held):
            lines = [self.new[index] for index, place in sorted(self.places.items()) if place == at]
            is_put_off = _is_open(entry) and at in later.values()
            merged += [*before.get(at, ()), *(lines or [entry] * (not is_put_off))]
        # A "Done!" that was held above the orders ends the phase below them.
        first = next((entry for entry in merged if self.vocabulary.is_game_order(entry.text)), None)
        if first and first.text in ENDINGS and any(first is entry for entry in self.new):
            merged.remove(first)
            _end_phase(merged, first)
        for index, entry in enumerate(self.new):
            if index in later:
                merged.append(entry)
            elif index in self.unclear:
                merged.append(Entry(entry.text, Fault(1, entry.text, _UNCLEAR, hint=_HINT), entry.typed))
            elif index not in self.places and not any(entry is each for each in merged):
                self._add(merged, index)
        return merged

    def _for_later_phases(self) -> dict[int, int | None]:
        """Take out of their places the lines below a new "next phase", and return the place that each had."""
        texts = [entry.text for entry in self.new]
        if "next phase" not in texts or any(entry.text == "next phase" for entry in self.held):
            return {}
        return {index: self.places.pop(index, None) for index in range(texts.index("next phase"), len(texts))}

    def _changes_verb(self, index: int) -> bool:
        """Tell whether the held line would give way to orders of other kinds only."""
        at = self.places[index]
        verbs = {self.topic(self.new[each].text).verb for each, place in self.places.items() if place == at}
        return self.topic(self.held[at].text).verb not in ("", *verbs)

    def _may_mend_another(self, entry: Entry, old: Entry) -> bool:
        """Tell whether a line that looks like a change to an understood one may be meant for a doubt instead."""
        if entry.text == old.text or old.text in self.waiting or is_correction(entry):
            return False
        left = (each for at, each in enumerate(self.held) if each.doubt and at not in self.places.values())
        return any(not self.topic(each.text).units for each in left)

    def _is_unsure(self, index: int, *, is_whole: bool) -> bool:
        """Tell whether the player must see that a line replaces another, since something of that one is lost."""
        entry, old = self.new[index], self.held[self.places[index]]
        ours, theirs = self.topic(entry.text), self.topic(old.text)
        if entry.text in (old.text, *offered(old)) or not theirs.verb:
            return False
        is_same_place, is_said = bool(ours.places & theirs.places), is_correction(entry)
        ordered = {unit for each in self.new for unit in self.topic(each.text).units}
        if not theirs.units <= ordered and not (is_same_place and (is_said or _is_open(old))):
            return True
        if self._changes_verb(index):
            return not (old.guess or (is_said and old.doubt))
        is_second_attack = ours.verb == "attack" and not is_same_place
        return not (is_said or _is_open(old) or self._is_in_open_sentence(old)) and (is_second_attack or is_whole)

    def _is_in_open_sentence(self, old: Entry) -> bool:
        return bool(old.typed) and any(each.typed == old.typed and _is_open(each) for each in self.held)

    def _add(self, merged: list[Entry], index: int) -> None:
        """Put a line that replaces none beside the rest of its sentence, or else where the phase's orders end."""
        entry = self.new[index]
        if entry.text in ENDINGS:
            _end_phase(merged, entry)
            return
        parts = {
            each: at
            for each, other in enumerate(self.new)
            for at, placed in enumerate(merged)
            if placed is other and entry.typed and other.typed == entry.typed and _is_deed(other)
        }
        units = self.topic(entry.text).units
        if not parts and not any(units & self.topic(each.text).units for each in self.held):
            doubts = [at for at, each in enumerate(self.held) if each.doubt and not self.topic(each.text).verb]
            mends = [each for each, at in self.places.items() if [at] == doubts]
            # One line that could not be read may have stood for several orders.
            lines = range(min(mends), index) if mends and self.vocabulary.is_game_order(entry.text) else ()
            parts = {each: at for each in lines for at, placed in enumerate(merged) if placed is self.new[each]}
        if parts:
            earlier = [at for each, at in parts.items() if each < index]
            merged.insert(max(earlier) + 1 if earlier else min(parts.values()), entry)
        elif entry.doubt or self.vocabulary.is_game_order(entry.text):
            ends = (at for at, each in enumerate(merged) if each.text in (*ENDINGS, "next phase"))
            merged.insert(next(ends, len(merged)), entry)
        else:
            merged.append(entry)


def _end_phase(entries: list[Entry], ending: Entry) -> None:
    texts = [entry.text for entry in entries]
    end = texts.index("next phase") if "next phase" in texts else len(texts)
    if not any(text in ENDINGS for text in texts[:end]):
        entries.insert(end, ending)
