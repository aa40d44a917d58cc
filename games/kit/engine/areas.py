"""Finds the hexes that a question is about, from its options, so that a picture can show them in any game."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from games.kit.contract import AnyGame
from games.kit.grid import Grid
from games.kit.questions import Action, AnyQuestion, Option, options_of
from games.kit.scene import Area, Scene
from games.kit.syntax import first_words, named_in
from games.kit.words import listed

_MOST_NAMED = 3
_MOST_OF_MAP = 0.4
"""An area larger than this share of the map is as good as anywhere, and is not shown."""


def _verb(option: Option) -> str:
    verbs = first_words(type(option.order))
    return verbs[0] if len(verbs) == 1 else str(option.order).split()[0]


def _first_hex(option: Option, grid: Grid) -> str | None:
    """Return where the order begins, which for a unit that enters and moves on is its entry hex."""
    return next((name for _, name in named_in(option.order) if name in grid), option.hex)


def _offered_hexes(question: AnyQuestion, view: Any, actor: str | None, grid: Grid) -> dict[str, set[str]]:
    by_verb: dict[str, set[str]] = defaultdict(set)
    for option in options_of(question, view, actor):
        if option.hex and (hex := _first_hex(option, grid)) and hex in grid:
            by_verb[_verb(option)].add(hex)
    return by_verb


def decision_areas(question: AnyQuestion, view: Any, scene: Scene, grid: Grid) -> list[Area]:
    """Return where pieces that are off the map may come on, and the hexes among which an interrupt chooses."""
    on_map = {piece.name for piece in scene.pieces if piece.hex}
    actors: list[str | None] = [name for name in question.actors(view) if name not in on_map]
    verbs: dict[frozenset[str], dict[str, None]] = defaultdict(dict)
    pieces: dict[frozenset[str], dict[str, None]] = defaultdict(dict)
    for actor in actors if isinstance(question, Action) else [*actors, None]:
        known = question.entry_hexes(view, actor) if actor else None
        for verb, hexes in (_offered_hexes(question, view, actor, grid) if known is None else known).items():
            verbs[frozenset(hexes)][verb] = None
            pieces[frozenset(hexes)] |= dict.fromkeys(filter(None, [actor]))
    return _unlabelled(
        (f"{listed(verbs[hexes], 'or').capitalize()} {listed(names, most=_MOST_NAMED, empty='here')}", hexes)
        for hexes, names in pieces.items()
        if 0 < len(hexes) <= _MOST_OF_MAP * len(grid)
    )


def reach_areas(game: AnyGame, view: Any, question: AnyQuestion | None, piece: str) -> list[Area]:
    """Return where each kind of order can send a piece now or, if none can, where it could move in its turn."""
    by_verb: dict[str, dict[str, str]] = defaultdict(dict)
    for option in options_of(question, view, piece) if question and piece in question.actors(view) else ():
        if option.hex:
            by_verb[_verb(option).capitalize()].setdefault(option.hex, option.label)
    return [Area(*each) for each in by_verb.items()] or _unlabelled([("Move", game.reach(view, piece))])


def range_areas(game: AnyGame, view: Any, piece: str) -> list[Area]:
    return _unlabelled(game.ranges(view, piece).items())


def _unlabelled(named: Iterable[tuple[str, Iterable[str]]]) -> list[Area]:
    areas = (Area(label, dict.fromkeys(sorted(hexes), "")) for label, hexes in named)
    return [area for area in areas if area.hexes]
