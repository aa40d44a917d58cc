"""Chooses which parts of the map a report shows."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping

from games.kit.scene import Area, Scene, Trace
from games.kit.sides import Viewer
from pbem.reports.geometry import HEX, Geometry
from pbem.reports.svg import Box, Point

CLOSE_WIDTH = 9.75 * HEX
"""A close-up is this wide, so that a hex has 40 of a phone's 390 pixels."""
CLOSE_HEIGHTS = (7 * HEX, 12 * HEX)
MOST_FRONTS = 3
_MARGIN, _EDGE = 1.5 * HEX, 0.8 * HEX
_AREA = 40
"""What all the hexes of one area weigh together."""
_LEAST_SHARE = 0.12
"""A front that weighs less than this share of the first gets no close-up."""
_CONTACT = 4
_LEADERS, _BEST_OBJECTIVES, _LEADING = 2, 3, 8
"""How many stacks and objectives a report must show, and what such a stack weighs besides."""


def fitted(geometry: Geometry, middle: Point, width: float, height: float) -> Box:
    """Return a box of that size around a point, moved and cut so that it stays on the map."""
    bounds = geometry.bounds
    width, height = min(width, bounds.width), min(height, bounds.height)
    left = min(max(middle[0] - width / 2, bounds.left), bounds.right - width)
    top = min(max(middle[1] - height / 2, bounds.top), bounds.bottom - height)
    return Box(left, top, left + width, top + height)


def extent(geometry: Geometry, names: Iterable[str]) -> Box:
    """Return a box around the hexes and a little of their surroundings, or the whole map if there are none."""
    points = [geometry.centres[name] for name in names]
    return Box.around(points).grown(_MARGIN).within(geometry.bounds) if points else geometry.bounds


def close_frame(geometry: Geometry, names: Iterable[str]) -> Box:
    """Return a close-up's frame, centred on the hexes."""
    box = Box.around(geometry.centres[name] for name in names).grown(_MARGIN)
    return fitted(geometry, box.middle, CLOSE_WIDTH, min(max(box.height, CLOSE_HEIGHTS[0]), CLOSE_HEIGHTS[1]))


def shows(geometry: Geometry, box: Box, name: str) -> bool:
    """Tell whether a hex's number and counters lie wholly inside a frame."""
    return box.grown(-HEX / 2).holds(geometry.centres[name])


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


def best_objectives(geometry: Geometry, scene: Scene) -> list[str]:
    objectives = (each for each in scene.objectives if each.hex in geometry.centres)
    return [each.hex for each in sorted(objectives, key=lambda each: -each.points)[:_BEST_OBJECTIVES]]


def leaders(geometry: Geometry, scene: Scene, viewer: Viewer) -> list[str]:
    """Return the hexes of the viewer's stacks that are nearest to the enemy, or to one of the best objectives."""
    placed = [(piece.hex, piece.side) for piece in scene.pieces if piece.hex and piece.hex in geometry.centres]
    goals = {name for name, side in placed if side != viewer} | set(best_objectives(geometry, scene))
    own, centres = sorted({name for name, side in placed if side == viewer and goals}), geometry.centres
    return sorted(own, key=lambda name: min(math.dist(centres[name], centres[goal]) for goal in goals))[:_LEADERS]


def decision_weights(
    geometry: Geometry, scene: Scene, traces: Iterable[Trace], viewer: Viewer, areas: Iterable[Area]
) -> dict[str, float]:
    """Weigh the hexes as `hex_weights` does, and add the leading stacks and what the open question is about."""
    weights: dict[str, float] = dict(hex_weights(geometry, scene, traces, viewer))
    for name in leaders(geometry, scene, viewer):
        weights[name] += _LEADING
    for area in areas:
        for name in area.hexes:
            weights[name] = weights.get(name, 0) + min(_AREA / len(area.hexes), _AREA / 8)
    return weights


def fronts(geometry: Geometry, weights: Mapping[str, float]) -> list[Box]:
    """Return a few legible frames that cover as much weight as they can, the heaviest first."""
    left, boxes, first = dict(weights), list[Box](), 0.0
    while left and len(boxes) < MOST_FRONTS:
        inside = _heaviest_window(geometry, left)
        weight = sum(left[name] for name in inside)
        first = first or weight
        if boxes and (weight < first * _LEAST_SHARE or weight <= 1):
            break
        boxes.append(close_frame(geometry, inside))
        left = {name: n for name, n in left.items() if not shows(geometry, boxes[-1], name)}
    return boxes


def _heaviest_window(geometry: Geometry, weights: Mapping[str, float]) -> list[str]:
    """Slide a close-up's frame over the map, and return the hexes inside it where they weigh most."""
    across, down = CLOSE_WIDTH - 2 * _EDGE, CLOSE_HEIGHTS[1] - 2 * _EDGE
    points = sorted((geometry.centres[name][::-1], name) for name in weights)
    best, most = list[str](), -1.0
    for left in {x // HEX: x for x in sorted((x for (_, x), _ in points), reverse=True)}.values():
        strip = [(y, name) for (y, x), name in points if left <= x <= left + across]
        start, weight = 0, 0.0
        for end, (y, name) in enumerate(strip):
            weight += weights[name]
            while strip[start][0] < y - down:
                weight, start = weight - weights[strip[start][1]], start + 1
            if weight > most:
                best, most = [name for _, name in strip[start : end + 1]], weight
    return best


def by_importance(geometry: Geometry, weights: Counter[str]) -> list[str]:
    """Sort the weighted hexes, beginning with the one that has the most weight around it."""
    ranked = [name for name, _ in weights.most_common()]
    thickest = sorted(
        ranked[:60], key=lambda name: -sum(weights[each] for each in geometry.grid.within(name, _CONTACT))
    )
    return thickest + ranked[60:]
