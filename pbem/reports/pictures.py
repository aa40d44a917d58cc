"""Chooses the pictures of a report, or of an answer to a question about the map."""

import math
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple

from games.kit.board import Board
from games.kit.scene import Scene, Trace
from games.kit.sides import Side, Viewer
from pbem.reports import counters, framing
from pbem.reports.drawing import Drawing
from pbem.reports.geometry import Geometry, geometry_of
from pbem.reports.place_names import rank_of
from pbem.reports.svg import Box, document
from pbem.reports.terrain import Region
from pbem.reports.underlay import Underlay

MOST_BYTES = 230_000
"""What a mail's pictures may come to together, before they are encoded."""


class Picture(NamedTuple):
    name: str
    caption: str
    png: bytes


def report_pictures(drawing: Drawing, room: int = MOST_BYTES) -> list[Picture]:
    """Draw the decision as `map.png`, and then an overview and the other fronts, as far as the bytes allow.

    `map.png` is a close-up of the main front, unless the question's own areas need the overview to show them all.
    """
    geometry, when, most_bytes = drawing.geometry, drawing.scene.when, min(room, MOST_BYTES)
    weights = framing.decision_weights(geometry, drawing.scene, drawing.traces, drawing.viewer, drawing.areas)
    fronts = framing.fronts(geometry, weights)
    if not fronts:
        return [whole_map(drawing)]
    hidden = {name for name in weights if not framing.shows(geometry, fronts[0], name)}
    if not hidden:
        return [Picture("map.png", when, drawing.close_up(when, fronts[0]))]
    titles = [f"Close-up {number}{_near(geometry, box)}" for number, box in enumerate(fronts, start=1)]
    objectives = (each.hex for each in drawing.scene.objectives if each.hex in geometry.centres)
    overview_leads = any(hidden.intersection(area.hexes) for area in drawing.areas)
    whole = framing.extent(geometry, [*weights, *objectives])
    kept: list[bytes] = []
    # Room is left for the overview, which is drawn last so that it frames only the close-ups that are sent.
    for title, box in zip(titles, fronts, strict=True):
        if kept and sum(map(len, kept)) + len(kept[-1]) * 1.6 > most_bytes:
            break
        kept.append(drawing.close_up(title, box, with_terrain_key=not kept))
    draw_overview: Callable[[list[Box]], bytes] = partial(drawing.overview, f"{when}: overview", whole)
    overview = draw_overview(fronts[: len(kept)])
    while len(kept) > (not overview_leads) and sum(map(len, [overview, *kept])) > most_bytes:
        kept.pop()
        overview = draw_overview(fronts[: len(kept)])
    pictures = [Picture(f"front-{n + 1}.png", titles[n], png) for n, png in enumerate(kept)]
    if overview_leads:
        pictures.insert(0, Picture("map.png", "Overview", overview))
    elif sum(map(len, [overview, *kept])) <= most_bytes:
        pictures.append(Picture("overview.png", "Overview", overview))
    return [pictures[0]._replace(name="map.png"), *pictures[1:]]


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
