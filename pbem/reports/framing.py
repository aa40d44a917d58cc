"""Chooses which parts of the map a report shows."""

from collections import Counter
from collections.abc import Iterable

from games.kit.scene import Scene, Trace
from games.kit.sides import Viewer
from pbem.reports.geometry import HEX, Geometry
from pbem.reports.svg import Box, Point

MARGIN = 2.5 * HEX
LEAST = (13 * HEX, 10 * HEX)
FRONT = (24 * HEX, 20 * HEX)
MOST_FRONTS = 6
_CONTACT = 4


def fitted(geometry: Geometry, middle: Point, width: float, height: float) -> Box:
    """Return a box of that size around a point, moved and cut so that it stays on the map."""
    bounds = geometry.bounds
    width, height = min(width, bounds.width), min(height, bounds.height)
    left = min(max(middle[0] - width / 2, bounds.left), bounds.right - width)
    top = min(max(middle[1] - height / 2, bounds.top), bounds.bottom - height)
    return Box(left, top, left + width, top + height)


def frame(geometry: Geometry, names: Iterable[str]) -> Box:
    """Return a box around the hexes and some of their surroundings, or the whole map if there are none."""
    points = [geometry.centres[name] for name in names]
    box = Box.around(points).grown(MARGIN) if points else geometry.bounds
    return fitted(geometry, box.middle, max(box.width, LEAST[0]), max(box.height, LEAST[1]))


def hex_weights(geometry: Geometry, scene: Scene, traces: Iterable[Trace], viewer: Viewer) -> Counter[str]:
    """Weigh how much each hex matters: fighting most, then units in contact, the viewer's own, and the rest."""
    weights: Counter[str] = Counter()
    held = {(piece.hex, piece.side) for piece in scene.pieces if piece.hex and piece.hex in geometry.centres}
    threatened = {near for name, side in held if side == "a" for near in geometry.grid.within(name, _CONTACT)}
    for name, side in sorted(held):
        weights[name] += (2 if side == viewer else 1) + (6 if side == "b" and name in threatened else 0)
    for each in traces:
        for name in each.path[-1:]:
            if name in geometry.centres:
                weights[name] += 8 if each.kind in ("attack", "loss") else 1
    objectives = [mark.hex for mark in scene.markers if mark.kind == "objective" and mark.hex in geometry.centres]
    if len({side for _, side in held}) < 2:
        # With a side still to come on, the objectives show where the battle will be.
        weights.update(objectives)
    return weights


def fronts(geometry: Geometry, weights: Counter[str]) -> list[Box]:
    """Return up to six legible frames that cover as much weight as they can, the heaviest first.

    Enemy units that only stand about are not a front.
    """
    left, boxes = Counter(weights), list[Box]()
    while left and len(boxes) < MOST_FRONTS:
        lively = (names for names in _candidates(geometry, left) if not boxes or any(left[name] > 1 for name in names))
        inside = max(lively, key=lambda names: sum(left[name] for name in names), default=None)
        if inside is None:
            break
        boxes.append(frame(geometry, inside))
        shown = boxes[-1].grown(-HEX / 2)
        left = Counter(
            {name: n for name, n in left.items() if name not in inside and not shown.holds(geometry.centres[name])}
        )
    return boxes


def _candidates(geometry: Geometry, weights: Counter[str]) -> Iterable[list[str]]:
    """Yield the hexes that would share a picture, for each place on a coarse grid where it could be put."""
    step = 3 * HEX
    cells: dict[tuple[int, int], list[str]] = {}
    for name in weights:
        x, y = geometry.centres[name]
        cells.setdefault((int(x // step), int(y // step)), []).append(name)
    across, down = (int((length - 2 * MARGIN) // step) for length in FRONT)
    corners = sorted(
        {(x - dx, y - dy) for x, y in cells for dx in (0, across // 2, across - 1) for dy in (0, down // 2, down - 1)}
    )
    for x, y in corners:
        yield [name for dx in range(across) for dy in range(down) for name in cells.get((x + dx, y + dy), ())]


def by_importance(geometry: Geometry, weights: Counter[str]) -> list[str]:
    """Sort the weighted hexes, beginning with the one that has the most weight around it."""
    ranked = [name for name, _ in weights.most_common()]
    thickest = sorted(
        ranked[:60], key=lambda name: -sum(weights[each] for each in geometry.grid.within(name, _CONTACT))
    )
    return thickest + ranked[60:]
