"""Lists the entries of the match page's key: everything that can be seen on its map."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache

from django.utils.safestring import SafeString, mark_safe

from games.kit.scene import Marker, Piece, Scene
from games.kit.sides import Side
from pbem.reports import counters, key
from pbem.reports.geometry import Geometry
from pbem.reports.key import Entry
from pbem.reports.svg import placed

_ARROWS = {
    "move": ([(-28, 0), (68, 0)], "A move, in the colour of its side"),
    "attack": ([(-55, 0), (52, 0)], "An attack"),
    "retreat": ([(-28, 0), (68, 0)], "A retreat"),
    "flight": ([(-28, 0), (68, 0)], "A flight, or an order not yet carried out"),
    "loss": ([(36, -22)], "A loss"),
}
_OBJECTIVE = "An objective, with its victory points. A rim has the colour of the side that holds it"
_MOST_MEANINGS = 2


def sections(geometry: Geometry, scene: Scene, sides: Mapping[Side, str]) -> dict[str, list[tuple[SafeString, str]]]:
    found: dict[str, Iterable[Entry]] = {
        "Counters": _counters(scene, sides),
        "Markers and arrows": [*_markers(scene), *_arrows()],
        "Terrain": _terrain(geometry),
    }
    return {title: [(mark_safe(each.swatch), each.label) for each in entries] for title, entries in found.items()}


def _counters(scene: Scene, sides: Mapping[Side, str]) -> Iterator[Entry]:
    blank = Piece(name="", side="a", symbol="infantry")
    yield from key.side_entries(sides, scene.pieces)
    yield Entry(placed((-3, -2), counters.stack([blank] * 3), 0.45), "A stack. The black badge counts its counters")
    yield Entry(placed((-9, 0), counters.pip(["a"])) + placed((9, 0), counters.pip(["b"])), "Units, seen from afar")


def _markers(scene: Scene) -> Iterator[Entry]:
    """Yield one entry for all objectives, and one for each other look of a marker."""
    yield Entry(counters.marker(Marker(hex="", label="5", meaning="", kind="objective")), _OBJECTIVE)
    alike: dict[tuple[str, str], list[Marker]] = {}
    for mark in scene.markers:
        if mark.kind != "objective" or not mark.label.isdigit():
            alike.setdefault((mark.kind, mark.label), []).append(mark)
    for marks in alike.values():
        meanings = list(dict.fromkeys(mark.meaning for mark in marks))
        more = "; and the like" if meanings[_MOST_MEANINGS:] else ""
        yield Entry(counters.marker(marks[0]), "; ".join(meanings[:_MOST_MEANINGS]) + more)


def _arrows() -> Iterator[Entry]:
    for kind, (points, meaning) in _ARROWS.items():
        yield Entry(placed((0, 0), counters.trace(kind, "a", points), 0.55), meaning)


@lru_cache(maxsize=8)
def _terrain(geometry: Geometry) -> list[Entry]:
    return key.terrain_entries(geometry, geometry.hexes)
