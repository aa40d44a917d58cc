"""Keeps whose order each die was rolled for, which the record does not say."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from games.kit.sides import SIDES, Audience, Side
from pbem.matches.models import Match
from pbem.matches.recording import ORDER_ACTS
from pbem.matches.store import Store
from pbem.matches.window import Rolled

_NEITHER = "-"


def _kept(match: Match) -> dict[str, str]:
    """Return a letter for each die, by step and audience."""
    return Store(match).get("rollers", dict[str, str]) or {}


def keep(match: Match, step: int, rollers: Mapping[Audience, Sequence[Side | None]]) -> None:
    added = {f"{step} {who}": "".join(side or _NEITHER for side in sides) for who, sides in rollers.items()}
    if added:
        Store(match).put("rollers", _kept(match) | added)


def _sole_senders(match: Match) -> dict[int, str]:
    """Return, for each step that followed the orders of one side alone, that side."""
    found, senders = {}, set[str]()
    for step, stored in match.entries.values_list("step", "body"):
        body = json.loads(stored)
        if step is not None:
            found[step], senders = senders.pop() if len(senders) == 1 else _NEITHER, set()
        elif body["type"] == "order" or body.get("kind") in ORDER_ACTS:
            senders.add(body["side"])
    return found


def attributed(match: Match, rolls: Iterable[Rolled]) -> Iterator[tuple[Rolled, int, str]]:
    """Yield each roll with its place among its step's rolls for that audience, and its side or an empty string.

    A private roll is its audience's. A step that was played before rollers were kept counts for its sole sender.
    """
    kept, senders, counted = _kept(match), _sole_senders(match), Counter[str]()
    for roll in rolls:
        key = f"{roll.step} {roll.audience}"
        place = counted[key]
        counted[key] += 1
        side = kept.get(key, "")[place : place + 1] or senders.get(roll.step, _NEITHER)
        yield roll, place, roll.audience if roll.audience in SIDES else side.strip(_NEITHER)
