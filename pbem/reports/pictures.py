"""Chooses the pictures of a report, or of an answer to a question about the map."""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple

from games.kit.board import Board
from games.kit.scene import Piece, Scene, Trace
from games.kit.sides import Side, Viewer
from pbem.reports import counters, framing
from pbem.reports.drawing import Drawing
from pbem.reports.geometry import Geometry, geometry_of
from pbem.reports.overview import MOST_CALLED_OUT
from pbem.reports.place_names import rank_of
from pbem.reports.svg import Box, document
from pbem.reports.terrain import Region
from pbem.reports.underlay import Underlay

MOST_BYTES = 240_000
"""What a mail's pictures may come to together, before they are encoded."""
_BASE_BYTES, _BYTES_A_COUNTER = 115_000, 1_000
"""A larger battle may have more pictures."""
_FRONTS_AFTER_OVERVIEW = 2
_USUAL_BYTES, _LEADING_OVERVIEW_BYTES = 50_000, 90_000


class Picture(NamedTuple):
    name: str
    caption: str
    png: bytes
    frame: Box | None = None
    """The part of the map that a report's close-up shows."""


def report_pictures(drawing: Drawing, room: int = MOST_BYTES) -> list[Picture]:
    """Draw the decision as `map.png`, and then the other fronts and an overview, as far as the bytes allow.

    `map.png` is a close-up of the main front, unless the question's own areas need the overview to show them all.
    The overview comes before a second front if the viewer's leading stacks or the best objectives would be unseen.
    """
    geometry, scene = drawing.geometry, drawing.scene
    weigh = partial(framing.decision_weights, geometry, scene, drawing.traces, drawing.viewer)
    weights, stacks = weigh(drawing.areas), counters.stacks_of(geometry, scene)
    fronts = framing.fronts(geometry, weights)
    if not fronts:
        return [whole_map(drawing)]
    hidden = {name for name in weights if not framing.shows(geometry, fronts[0], name)}
    musts = [*framing.leaders(geometry, scene, drawing.viewer), *framing.best_objectives(geometry, scene)]
    if not hidden and _show_all(geometry, fronts[:1], musts):
        return [Picture("map.png", scene.when, drawing.close_up(scene.when, fronts[0]), fronts[0])]
    overview_leads = not (stacks or drawing.areas) or any(hidden.intersection(each.hexes) for each in drawing.areas)
    if overview_leads:  # it labels each hex of a small area, which then needs no close-up
        wide = [area for area in drawing.areas if len(area.hexes) > MOST_CALLED_OUT]
        fronts = framing.fronts(geometry, weigh(wide))[:_FRONTS_AFTER_OVERVIEW] if wide or stacks else []
    # Whoever chooses among hexes, as in a set-up, needs the overview to see what the choice is for.
    for_overview = _LEADING_OVERVIEW_BYTES * (bool(drawing.areas) and not overview_leads)
    limit = min(room, MOST_BYTES)
    room = min(limit, _BASE_BYTES + _BYTES_A_COUNTER * len(scene.pieces) + for_overview)
    is_needed = not _show_all(geometry, fronts[:2], musts)
    kept_free = _LEADING_OVERVIEW_BYTES if overview_leads else _USUAL_BYTES * is_needed
    close_ups = _close_ups(drawing, fronts, room, kept_free)
    if not overview_leads and not _show_all(geometry, fronts[: len(close_ups)], musts):
        room = limit
    whole = framing.extent(
        geometry, [*weights, *(each.hex for each in scene.objectives if each.hex in geometry.centres)]
    )

    def overview() -> Picture:
        frames = [each.frame for each in close_ups if each.frame]
        return Picture("overview.png", "Overview", drawing.overview(f"{scene.when}: overview", whole, frames))

    if overview_leads:
        while _size(pictures := [overview(), *close_ups]) > room and close_ups:
            close_ups.pop()
    elif _size(close_ups) + _USUAL_BYTES > room or _size(pictures := [*close_ups, overview()]) > room:
        pictures = close_ups
    return [pictures[0]._replace(name="map.png"), *pictures[1:]]


def _show_all(geometry: Geometry, frames: Sequence[Box], names: Iterable[str]) -> bool:
    return all(any(framing.shows(geometry, box, name) for box in frames) for name in names)


def _size(pictures: Iterable[Picture]) -> int:
    return sum(len(each.png) for each in pictures)


def _close_ups(drawing: Drawing, fronts: Iterable[Box], room: int, kept_free: int) -> list[Picture]:
    """Draw the fronts that there is room for, less the bytes kept free for an overview, as some are before a third."""
    drawn: list[Picture] = []
    for number, box in enumerate(fronts, start=1):
        left = room - _size(drawn) - max(kept_free, _USUAL_BYTES * (number > 2))
        if drawn and left < _USUAL_BYTES * 0.7:
            break
        title = f"Close-up {number}{_near(drawing.geometry, box)}"
        png = drawing.close_up(title, box, with_terrain_key=not drawn)
        if drawn and len(png) > left:
            break
        drawn.append(Picture(f"front-{number}.png", title, png, box))
    return drawn


def unpictured(drawing: Drawing, pictures: Sequence[Picture]) -> list[Piece]:
    """List the pieces on the map that none of a report's pictures shows."""
    frames = [each.frame for each in pictures if each.frame]
    stacks = counters.stacks_of(drawing.geometry, drawing.scene) if len(frames) == len(pictures) else {}
    unseen = (name for name in stacks if not any(framing.shows(drawing.geometry, box, name) for box in frames))
    return [piece for name in unseen for piece in stacks[name]]


def unpictured_goals(drawing: Drawing, pictures: Sequence[Picture]) -> set[str]:
    """Return the hexes of objectives and markers that none of a report's pictures shows."""
    geometry, scene, frames = drawing.geometry, drawing.scene, [each.frame for each in pictures if each.frame]
    hexes = {each.hex for each in scene.objectives} | {each.hex for each in scene.markers}
    known = hexes & geometry.centres.keys() if len(frames) == len(pictures) else set()
    return {name for name in known if not any(framing.shows(geometry, box, name) for box in frames)}


def news_picture(drawing: Drawing) -> Picture:
    """Draw one close-up, of where most has happened."""
    geometry, when = drawing.geometry, drawing.scene.when
    fought = [each.path[-1] for each in drawing.traces if each.path and each.kind != "move"]
    weights = {name: fought.count(name) for name in fought if name in geometry.centres}
    fronts = framing.fronts(geometry, weights or framing.hex_weights(geometry, drawing.scene, (), drawing.viewer))
    return (
        Picture("map.png", when, drawing.close_up(when, fronts[0], with_terrain_key=False))
        if fronts
        else whole_map(drawing)
    )


def last_picture(drawing: Drawing) -> Picture:
    """Draw the part of the map that has the units and the objectives, as a match ends."""
    geometry, scene = drawing.geometry, drawing.scene
    held = [*counters.stacks_of(geometry, scene), *(each.hex for each in scene.objectives)]
    hexes = [name for name in held if name in geometry.centres]
    if not hexes:
        return whole_map(drawing)
    box = framing.close_frame(geometry, hexes)
    if all(framing.shows(geometry, box, name) for name in hexes):
        return Picture("map.png", scene.when, drawing.close_up(scene.when, box, with_terrain_key=False))
    return Picture("map.png", scene.when, drawing.overview(scene.when, framing.extent(geometry, hexes)))


def whole_map(drawing: Drawing) -> Picture:
    bounds, when = drawing.geometry.bounds, drawing.scene.when
    fits = bounds.width <= framing.CLOSE_WIDTH and bounds.height <= framing.CLOSE_HEIGHTS[1]
    return Picture("map.png", when, drawing.close_up(when, bounds) if fits else drawing.overview(when, bounds))


def pictures_around(drawing: Drawing, title: str, centre: str | None) -> list[Picture]:
    """Draw a close-up around a hex and, if that cannot hold the drawing's areas, an overview of them before it."""
    geometry = drawing.geometry
    hexes = [*filter(None, [centre]), *(name for area in drawing.areas for name in area.hexes)]
    box = framing.close_frame(geometry, hexes)
    if drawing.areas and all(framing.shows(geometry, box, name) for name in hexes):
        return [Picture("map.png", title, drawing.close_up(title, box))]
    box = framing.fitted(geometry, geometry.centres[hexes[0]], framing.CLOSE_WIDTH, framing.CLOSE_HEIGHTS[1])
    if not drawing.areas:
        return [Picture("map.png", title, drawing.close_up(title, box))]
    overview = Picture("map.png", title, drawing.overview(title, framing.extent(geometry, hexes), [box]))
    return [overview, Picture("front-1.png", "Close-up 1", drawing.close_up("Close-up 1", box))]


def map_picture(
    board: Board,
    scene: Scene,
    viewer: Viewer,
    cache_folder: Path,
    around: str | None = None,
    sides: Mapping[Side, str] | None = None,
    underlay: Underlay | None = None,
) -> Picture:
    """Draw the whole map, or a close-up around one of its hexes."""
    drawing = Drawing(geometry_of(board), scene, viewer, cache_folder, sides, underlay)
    return pictures_around(drawing, f"Around {board.label(around)}", around)[0] if around else whole_map(drawing)


def map_svg(board: Board, scene: Scene, traces: Iterable[Trace] = ()) -> str:
    """Draw the whole map with everything on it, as one SVG that can be printed at any size."""
    geometry = geometry_of(board)
    pieces = "".join(sprite.svg() for sprite in counters.sprites(geometry, scene, traces, geometry.bounds))
    return document(geometry.bounds, _bare_map(geometry), 0.8, above=pieces)


@lru_cache(maxsize=4)
def _bare_map(geometry: Geometry) -> str:
    return Region(geometry, geometry.bounds, 1).draw()


def _near(geometry: Geometry, box: Box) -> str:
    """Name a front after the largest place near its middle."""

    def rank(name: str) -> tuple[int, float]:
        return rank_of(geometry, name), math.dist(geometry.centres[name], box.middle)

    named = [name for name in geometry.hexes_in(box) if geometry.hexes[name].name]
    return f", near {geometry.hexes[min(named, key=rank)].name}" if named else ""
