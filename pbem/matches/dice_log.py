"""Lists and counts a match's rolls, each with the side whose order it was rolled for, which the record does not say."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple, overload

from msgspec import Struct

from games.kit.sides import SIDES, Audience, Side
from pbem.matches.recording import ORDER_ACTS
from pbem.matches.store import Rolled, Store
from pbem.matches.window import Window

_NEITHER = "-"
_STEPS_AT_ONCE = 8


class LoggedRoll(NamedTuple):
    roll: Rolled
    place: int
    """Its place among its step's rolls for that audience."""
    side: str
    """Empty for a roll that counts for neither side."""


class _Tally(Struct):
    """Counts the rolls up to a step, so that a long match's dice page need not open every step."""

    steps: int = 0
    counts: list[tuple[str, str, int, int, int]] = []
    """Each audience, side, number of faces and value, with how often it came."""


class _Rollers:
    """Finds each roll's side. A private roll is its audience's."""

    def __init__(self, store: Store) -> None:
        self._match = store.match
        self.kept = store.get("rollers", dict[str, str]) or {}
        """A letter for each die, by step and audience."""

    @cached_property
    def _sole_senders(self) -> dict[int, str]:
        """Return, for each step that followed the orders of one side alone, that side."""
        found, senders = {}, set[str]()
        for step, stored in self._match.entries.values_list("step", "body"):
            body = json.loads(stored)
            if step is not None:
                found[step], senders = senders.pop() if len(senders) == 1 else _NEITHER, set()
            elif body["type"] == "order" or body.get("kind") in ORDER_ACTS:
                senders.add(body["side"])
        return found

    def logged(self, rolls: Iterable[Rolled]) -> Iterator[LoggedRoll]:
        """Take whole steps' rolls, in order. Release 1.0 kept no rollers, so its steps count for their sole sender."""
        counted = Counter[str]()
        for roll in rolls:
            key = f"{roll.step} {roll.audience}"
            place = counted[key]
            counted[key] += 1
            side = self.kept.get(key, "")[place : place + 1] or self._sole_senders.get(roll.step, _NEITHER)
            yield LoggedRoll(roll, place, roll.audience if roll.audience in SIDES else side.strip(_NEITHER))


def _tally(store: Store, rollers: _Rollers) -> _Tally:
    """Return the stored tally, with any later steps added."""
    kept = store.get("dice tally", _Tally) or _Tally()
    counts = Counter({each[:4]: each[4] for each in kept.counts})
    later = rollers.logged(store.rolls(kept.steps, store.match.steps))
    counts.update((roll.audience, side, roll.faces, roll.value) for roll, _, side in later)
    return _Tally(max(kept.steps, store.match.steps), [(*key, count) for key, count in counts.items()])


def keep(store: Store, sides: Mapping[Audience, Sequence[Side | None]]) -> None:
    """Note for whom the dice of the step that has just been stored were rolled, and count them."""
    if sides:
        rollers = _Rollers(store)
        for audience, each in sides.items():
            rollers.kept[f"{store.match.steps} {audience}"] = "".join(side or _NEITHER for side in each)
        store.put("rollers", rollers.kept)
        store.put("dice tally", _tally(store, rollers))


class DiceLog:
    """Holds the rolls that a viewer may see, as the game reads them. It can be sliced, with the latest first."""

    def __init__(self, window: Window) -> None:
        store = Store(window.match)
        self._window, self._rollers = window, _Rollers(store)
        tally = _tally(store, self._rollers)
        self._steps = tally.steps
        self.counts: dict[tuple[int, str], Counter[int]] = {}
        """How often each value came, by the die's number of faces and the side."""
        for audience, side, faces, value, count in tally.counts:
            if audience in window.audiences:
                read = window.as_read(Rolled(0, audience, faces, value, "")).value
                self.counts.setdefault((faces, side), Counter())[read] += count

    def __len__(self) -> int:
        return sum(each.total() for each in self.counts.values())

    def __iter__(self) -> Iterator[LoggedRoll]:
        for last in range(self._steps, 0, -_STEPS_AT_ONCE):
            rolls = map(self._window.as_read, self._window.rolls(last - _STEPS_AT_ONCE, last))
            yield from reversed([*self._rollers.logged(rolls)])

    @overload
    def __getitem__(self, part: int) -> LoggedRoll: ...
    @overload
    def __getitem__(self, part: slice) -> list[LoggedRoll]: ...
    def __getitem__(self, part: int | slice) -> LoggedRoll | list[LoggedRoll]:
        return list(islice(self, part.start, part.stop)) if isinstance(part, slice) else self[part : part + 1][0]
