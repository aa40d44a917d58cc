"""Finds what a few typed words can name in a side's view: units, formations, places and hexes."""

import re
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from functools import cached_property
from typing import Any, NamedTuple

from games.kit.contract import AnyGame
from games.kit.engine import effort
from games.kit.fields import Name
from games.kit.language.english import NATION_CODES, folded
from games.kit.sides import Side
from games.kit.syntax import grammar

_SAME_WORDS = {"harbor": "harbour", "airbase": "air base", "teheran": "tehran"}
_COUNTER_NAME = 5
"""The number of letters to which a counter cuts a ship's name."""


class Thing(NamedTuple):
    category: str
    """That of a `Name` field, or `hex`."""
    name: str
    cost: int = 0
    """How far the typed words are from the name. Of two readings of a line, the cheaper is meant."""


def key(text: str) -> str:
    """Reduce a name to its runs of letters and digits, so that F-16/1, f16/1 and F 16/1 are the same."""
    runs = " ".join(_SAME_WORDS.get(run, run) for run in re.findall(r"[a-z]+|[0-9]+", folded(text)))
    return re.sub("(?<=[aou])e", "", runs)  # "oe" is how a keyboard without it spells "ö"


class Lexicon:
    """Holds the names in some views. A match gives one view, and so nothing here can betray a secret."""

    def __init__(self, game: AnyGame, views: Iterable[tuple[Side, Any]]) -> None:
        self.game, self.views = game, list(views)

    @cached_property
    def _index(self) -> dict[str, set[Thing]]:
        index: dict[str, set[Thing]] = {}
        for words, thing in self._entries():
            index.setdefault(words, set()).add(thing)
        effort.spend(len(index))
        return index

    def _entries(self) -> Iterator[tuple[str, Thing]]:
        kinds = (field.kind for order in self.game.language.orders for field in grammar(order).fields)
        categories = {kind.category for kind in kinds if isinstance(kind, Name)} - {"hex", "place"} | {"enemy"}
        names = {
            (category, name)
            for side, view in self.views
            for category in categories
            for name in self.game.names(view, side, category)
        }
        for category, name in names:
            runs = key(name).split()
            yield " ".join(runs), Thing(category, name)
            for length in range(1, len(runs)):
                if any(run.isdigit() for run in runs[:length]):
                    yield " ".join(runs[:length]), Thing(category, name, 2)
        places = {(row.name, row.hex) for board in self._boards for row in board.hexes.values() if row.name}
        for place, hex in places:
            for spelling in place.split("/"):
                runs = key(spelling).split()
                yield " ".join(runs), Thing("hex", hex, 1)
                parts = (runs[start:end] for start in range(len(runs)) for end in range(start + 1, len(runs) + 1))
                yield from (
                    (" ".join(part), Thing("hex", hex, 2))
                    for part in parts
                    if len("".join(part)) > 2 + (part != runs[-1:])
                )

    @cached_property
    def _boards(self) -> list[Any]:
        return [self.game.board(view) for _, view in self.views]

    @cached_property
    def _cut_short(self) -> list[tuple[str, Thing]]:
        things = (thing for each in self._index.values() for thing in each if not thing.cost)
        return [(each.name.lower(), each) for each in things if len(each.name) == _COUNTER_NAME and each.name.isalpha()]

    def find(self, words: str) -> list[Thing]:
        """Return what the words can name. In each category, only the closest are kept."""
        things = self._index.get(key(words), ())
        exact = [each for each in things if each.name.lower() == words]
        return sorted(
            each
            for each in things
            if not any(other.category == each.category and other.cost < each.cost for other in things)
            and (each in exact or all(other.category != each.category for other in exact))
        )

    def hexes_numbered(self, word: str) -> list[Thing]:
        """Return the hexes that a number is, with or without the letter of its map."""
        full = {hex for board in self._boards for hex in board.grid.in_full(word.upper())}
        return [Thing("hex", hex) for hex in sorted(full or [word.upper()])]

    def nearly(self, word: str) -> list[Thing]:
        """Return what a mistyped word may have been meant to name."""
        effort.spend(len(self._index) // 10)
        return [thing for close in get_close_matches(key(word), self._index, 1, 0.82) for thing in self.find(close)]

    def lettered(self, letter: str) -> list[Thing]:
        """Return the pieces whose names begin with these letters, as "A Troop" and "D Company" mean."""
        names = (name for name in self.pieces if name.lower().startswith((f"{letter}/", f"{letter}-")))
        return [thing for name in names for thing in self.find(name.lower())]

    def spelt_out(self, words: str) -> list[Thing]:
        """Return the names that a counter prints with letters left out, as Frnze is for Frunze."""
        letters = re.sub(r"[ .'-]", "", words)
        if not letters.isalpha() or not _COUNTER_NAME < len(letters) < 3 * _COUNTER_NAME:
            return []
        # The counter's last letter must come from the last word, or "Austin not" would be Austn.
        lead = letters.removesuffix(words.rpartition(" ")[2])
        patterns = ((".*".join(name), thing) for name, thing in self._cut_short)
        fits = (thing for each, thing in patterns if re.match(each, letters) and not re.match(each, lead))
        return sorted(thing._replace(cost=1) for thing in fits)

    @cached_property
    def pieces(self) -> dict[str, Any]:
        """Return the pieces by name, or none if there are several views, which need not agree."""
        if len(self.views) != 1:
            return {}
        pieces = self.game.scene(self.views[0][1]).pieces
        effort.spend(effort.PIECE * len(pieces))
        return {piece.name: piece for piece in pieces}

    @cached_property
    def own_side(self) -> list[list[str]]:
        """Return the words by which the player may call their side, as in "the Pact passes"."""
        names = [self.game.side_names(view)[side].lower().split() for side, view in self.views if len(self.views) == 1]
        return [
            [*article, *words]
            for name in names
            for words in (name, name[-1:], name[:1], [f"{name[0]}s"])
            for article in (["the"], [])
        ]

    def may_be_ours(self, nation: str, units: list[str]) -> bool:
        """Tell whether "the Soviet TF1" can be the player's own, since both sides may have one of that name."""
        sides = (word for name in self.own_side for word in name)
        words = (word for unit in units if unit in self.pieces for word in self.pieces[unit].kind.lower().split())
        kinds = (each for word in words for each in NATION_CODES.get(word, word).split())
        return any(word[:4] == nation[:4] for word in (*sides, *kinds))

    def view_with(self, unit: str) -> Any:
        """Return a view in which the unit is the viewer's own, or None."""
        if len(self.views) == 1:
            return self.views[0][1]
        return next((view for side, view in self.views if unit in self.game.names(view, side, "unit")), None)

    def hex_of(self, name: str) -> str | None:
        hex: str | None = self.pieces[name].hex if name in self.pieces else None
        return hex

    def standing_in(self, hex: str, *, own: bool) -> list[str]:
        here = (piece for piece in self.pieces.values() if piece.hex == hex)
        return [piece.name for piece in here if (piece.side == self.views[0][0]) == own]

    def named(self, names: Iterable[str]) -> list[Thing]:
        """Return the player's own units and formations that have exactly these names."""
        own = (thing for name in names for thing in self.find(name.lower()) if not thing.cost)
        return [thing for thing in own if thing.category in ("unit", "formation")]

    def labels(self, hexes: list[str]) -> str:
        return " or ".join(map(self.label, hexes[:6]))

    def label(self, hex: str) -> str:
        return next((str(board.label(hex)) for board in self._boards if hex in board.hexes), hex)
