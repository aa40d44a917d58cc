"""Measures a scenario, for a player who is choosing one."""

from typing import NamedTuple

from games.kit.cache import Cache
from games.kit.contract import AnyGame
from games.kit.packs import Pack
from games.kit.sides import SIDES
from games.kit.words import listed


class Size(NamedTuple):
    turns: int
    units: int
    """Both sides' counters, with those that arrive later."""
    hexes: int

    def __str__(self) -> str:
        return f"It has {listed(self.phrases())}." if any(self) else ""

    def phrases(self) -> list[str]:
        counts = [(self.turns, "turn", "s"), (self.units, "unit", "s"), (self.hexes, "hex", "es")]
        return [f"{count:,} {word}{plural * (count != 1)}" for count, word, plural in counts if count]


_SIZES: Cache[Size] = Cache(500)


def size_of(game: AnyGame, scenario: str, pack: Pack) -> Size:
    """Measure a scenario as it opens, without optional rules."""

    def measure() -> Size:
        state = game.opening(scenario, pack=pack)
        units = sum(piece.side == side for side in SIDES for piece in game.scene(game.view_of(state, side)).pieces)
        return Size(game.scenario(state.pack, scenario).turns, units, len(game.board(state).grid))

    return _SIZES.get((game.name, pack.hash, scenario), measure)
