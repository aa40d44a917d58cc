"""Puts the mended lines of a reply in the places of the lines that held the mail before it."""

import re
from collections.abc import Collection
from difflib import SequenceMatcher
from itertools import groupby

from games.kit.errors import Fault
from pbem.mail.reader import tidy
from pbem.mail.reader.sorting import Entry
from pbem.mail.reader.vocabulary import ENDINGS, Vocabulary, looks_like_name, verb_of

_ALIKE = 0.6
_MOST_COMPARED = 20_000
_MISPLACED = "it is not clear where this goes among the lines that were held"
_HINT = 'To have it, send all of your orders again, with "done" if the phase is over.'


def mended(
    held: list[Entry], reply: list[Entry], vocabulary: Vocabulary, *, answers_hold: bool, waiting: Collection[str] = ()
) -> list[Entry] | None:
    """Give the held lines with the reply's in their places, or None where the reply stands by itself.

    The `waiting` lines are understood but would fail as things stand, so a new version of one replaces it.
    """
    understood = {entry.text for entry in held if not entry.doubt}
    doubts = [at for at, entry in enumerate(held) if entry.doubt]
    played = [entry.text for entry in reply if not entry.doubt and vocabulary.is_game_order(entry.text)]
    kept = {text for text in understood if vocabulary.is_game_order(text) and text not in ENDINGS}
    is_whole = any(text in ENDINGS or verb_of(text) == "accept" for text in played)
    # With one line for each doubt, a line that repeats an understood one is a second attack, say, and not an echo.
    echoes = understood - set(ENDINGS) - (kept if len(played) == len(doubts) and not is_whole else set())
    new = [entry for entry in reply if entry.text not in echoes]
    if len(new) * len(held) > _MOST_COMPARED:
        return None
    places = _places(held, new, vocabulary)
    is_resent = bool(kept) and (kept <= set(played) or (is_whole and not kept.isdisjoint(played)))
    if is_resent or (is_whole and len(played) > 1 and not answers_hold) or (is_whole and not kept and len(played) > 1):
        return None
    unplaced = [at for at, each in enumerate(new) if at not in places and (each.text in played or each.doubt)]
    if not places and not (played and played != ["pass"] and answers_hold):
        return None
    if unplaced and (not answers_hold or any(verb_of(new[at].text) == "accept" for at in unplaced)):
        return None
    moves = [at for at in unplaced if new[at].text not in ENDINGS]
    if moves and is_whole and not places:
        return None  # a whole phase that has nothing in common with the held one
    left = [at for at in doubts if at not in places.values()] or (doubts if len(doubts) == 1 else [])
    lines = [list(group) for _, group in groupby(moves, lambda at: new[at].typed or at)]
    is_change = any(_changes(new[at].text, text) for at in moves for text in kept)
    if not is_change and len(left) in (1, len(lines), len(moves)):
        lines = [[at] for at in moves] if len(left) == len(moves) else lines
        places |= {at: left[min(index, len(left) - 1)] for index, line in enumerate(lines) for at in line}
    for index in (at for at in moves if at not in places):
        changed = [at for at, each in enumerate(held) if each.text in waiting and _changes(new[index].text, each.text)]
        if len(changed) == 1:
            places[index] = changed[0]
    return _merged(held, new, places, vocabulary)


def names_in(text: str, vocabulary: Vocabulary) -> set[str]:
    """Return the words of a line that name a unit, a formation or a place."""
    words = re.findall(r"[\w/-]+", tidy.as_order(text)[:400].lower())
    return {word for word in words if looks_like_name(word) or vocabulary.names.has(word)}


def _places(held: list[Entry], new: list[Entry], vocabulary: Vocabulary) -> dict[int, int]:
    """Match each new line to the doubtful line that it is most like, unless it is a change to an understood one."""
    places: dict[int, int] = {}
    for index, entry in enumerate(new):
        scores = {
            at: max(_likeness(text, each.text, vocabulary) for text in {entry.text, entry.typed or entry.text})
            - 0.05 * (at in places.values())
            for at, each in enumerate(held)
            if each.doubt or entry.doubt or entry.text in ENDINGS or _changes(entry.text, each.text)
        }
        best = max(scores, key=lambda at: (scores[at], bool(held[at].doubt)), default=None)
        if best is not None and held[best].doubt and scores[best] >= _ALIKE:
            places[index] = best
    # The orders of one typed line stay together where only some of them resemble the line that it mends.
    by_line = {new[index].typed: place for index, place in places.items() if new[index].typed}
    parts = (at for at, each in enumerate(new) if each.typed in by_line and each.text not in ENDINGS)
    unchanging = (at for at in parts if not any(_changes(new[at].text, each.text) for each in held))
    return {at: by_line[new[at].typed] for at in unchanging} | places


def _likeness(new: str, old: str, vocabulary: Vocabulary) -> float:
    texts = [tidy.as_order(text)[:200].removeprefix("say ") for text in (new, old)]
    names = [names_in(text, vocabulary) for text in texts]
    ratio = SequenceMatcher(None, texts[0], texts[1]).ratio()
    if not all(names):
        return ratio
    shared = len(names[0] & names[1])
    return _ALIKE + 0.1 + shared / len(names[0] | names[1]) + ratio / 4 if shared else ratio - 0.2


def _changes(new: str, old: str) -> bool:
    """Tell whether two different orders begin with the same verb and the same unit or hex."""
    return new != old and new.split()[:2] == old.split()[:2]


def _merged(held: list[Entry], new: list[Entry], places: dict[int, int], vocabulary: Vocabulary) -> list[Entry]:
    merged: list[Entry] = []
    for at, entry in enumerate(held):
        merged += [new[index] for index, place in sorted(places.items()) if place == at] or [entry]
    # A "Done!" that was held above the orders ends the phase below them.
    first = next((entry for entry in merged if vocabulary.is_game_order(entry.text)), None)
    if first and first.text in ENDINGS and any(first is entry for entry in new):
        merged.remove(first)
        _end_phase(merged, first)
    for entry in (each for index, each in enumerate(new) if index not in places):
        if entry.text in ENDINGS:
            _end_phase(merged, entry)
        elif vocabulary.is_game_order(entry.text) and not entry.doubt:
            merged.append(Entry(entry.text, Fault(1, entry.text, _MISPLACED, hint=_HINT)))
        else:
            merged.append(entry)
    return merged


def _end_phase(entries: list[Entry], ending: Entry) -> None:
    texts = [entry.text for entry in entries]
    end = texts.index("next phase") if "next phase" in texts else len(texts)
    if not any(text in ENDINGS for text in texts[:end]):
        entries.insert(end, ending)
