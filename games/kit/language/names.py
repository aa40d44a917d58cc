"""Turns the names that a player typed into the names of things in that player's view."""

from collections.abc import Collection
from difflib import get_close_matches
from typing import Any, TypeVar

import msgspec

from games.kit.contract import AnyGame
from games.kit.engine import effort
from games.kit.errors import Illegal
from games.kit.fields import HEX_PATTERN, Name
from games.kit.sides import Side
from games.kit.syntax import Phrase, grammar

T = TypeVar("T", bound=Phrase)

_UNIONS = {"place": ("unit", "enemy"), "subject": ("unit", "formation")}


class Names:
    """Looks names up in a side's view. With `short`, an unambiguous beginning will do.

    Short forms are read only on submission: later, one might come to mean another unit.
    """

    def __init__(self, game: AnyGame, view: Any, side: Side, *, short: bool) -> None:
        self.game, self.view, self.side, self.short = game, view, side, short
        self._known: dict[str, Collection[str]] = {}

    def known(self, category: str) -> Collection[str]:
        if category not in self._known:
            if category in _UNIONS:
                self._known[category] = [name for part in _UNIONS[category] for name in self.known(part)]
            else:
                self._known[category] = self.game.names(self.view, self.side, category)
        return self._known[category]

    def phrase(self, phrase: T) -> T:
        changes = {}
        for field in grammar(type(phrase)).fields:
            value = getattr(phrase, field.name)
            if value and (isinstance(field.kind, Name) or isinstance(value[0] if field.many else value, Phrase)):
                items = [self._item(item, field.kind) for item in (value if field.many else [value])]
                changes[field.name] = items if field.many else items[0]
        return msgspec.structs.replace(phrase, **changes)

    def _item(self, item: Any, kind: object) -> Any:
        return self.name(item, kind.category) if isinstance(kind, Name) else self.phrase(item)

    def name(self, typed: str, category: str) -> str:
        if HEX_PATTERN.fullmatch(typed) and category != "subject":
            full = self.game.board(self.view).grid.in_full(typed)
            if len(full) > 1:
                raise Illegal(f"hex {typed} could be {' or '.join(full)}", hint="Write the map's letter before it.")
            if not full:
                raise Illegal(f"hex {typed} is not on the map")
            return full[0]
        known = self.known(category)
        if typed in known:
            return typed
        effort.spend(len(known) // 10)
        folded = {name.lower(): name for name in known}
        if typed.lower() in folded:
            return folded[typed.lower()]
        fits = _abbreviated(typed.lower(), folded) if self.short else []
        if len(fits) == 1:
            return fits[0]
        if fits:
            raise Illegal(f'"{typed}" could be {" or ".join(fits[:6])}', hint="Write more of the name.")
        hexes = self.game.board(self.view).hexes
        effort.spend(len(hexes) // 20 + len(known))
        if town := next((name for name, row in hexes.items() if row.name.lower() == typed.lower()), None):
            raise Illegal(f'"{typed}" is a place on the map', hint=f"Write its hex, {town}.")
        close = [folded[name] for name in get_close_matches(typed.lower(), folded, n=3)]
        what = {"subject": "unit or formation", "place": "unit", "enemy": "enemy unit"}.get(category, category)
        whose = "you have" if category in ("unit", "formation", "subject") else "you know of"
        raise Illegal(f'{whose} no {what} "{typed}"', hint=f"Did you mean {' or '.join(close)}?" if close else "")


def _abbreviated(typed: str, folded: dict[str, str]) -> list[str]:
    """Return the names that begin with the typed parts, between slashes. Whole parts win; numbers must be whole."""
    parts = typed.split("/")
    split = {name: lower.split("/") for lower, name in folded.items()}
    whole = [name for name, full in split.items() if full[: len(parts)] == parts]
    return whole or [name for name, full in split.items() if len(full) >= len(parts) and all(map(_begins, full, parts))]


def _begins(full: str, part: str) -> bool:
    return bool(part) and full.startswith(part) and not (part[-1].isdigit() and full[len(part) :][:1].isdigit())
