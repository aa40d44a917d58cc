"""Draws the diagrams of a game's reference."""

import io
from functools import lru_cache

from PIL import Image

from games.kit.contract import AnyGame
from games.kit.diagrams import Diagram
from games.kit.scene import Area, Scene
from pbem.reports import counters, shading
from pbem.reports.canvas import Canvas
from pbem.reports.geometry import geometry_of
from pbem.reports.svg import document, rasterise
from pbem.reports.terrain import Region

SCALE = 1.7
"""Pixels to a drawing unit. A page shows a diagram at half this size, so that it is sharp on a phone."""


def diagram_size(game: AnyGame, diagram: Diagram) -> tuple[int, int]:
    """Return the width and height at which a page shows a diagram."""
    box = geometry_of(diagram.board(game.sample_board)).bounds
    return round(box.width * SCALE / 2), round(box.height * SCALE / 2)


@lru_cache(maxsize=256)
def diagram_png(game: AnyGame, slug: str, number: int) -> bytes:
    """Draw one of a topic's diagrams, which count from 1."""
    diagram = game.reference.topics[slug].diagrams()[number - 1]
    geometry = geometry_of(diagram.board(game.sample_board))
    box, areas = geometry.bounds, [Area("", diagram.marks)]
    scene = Scene(when="", pieces=diagram.pieces, markers=diagram.markers)
    ground = rasterise(document(box, Region(geometry, box, 1).draw(), SCALE)).convert("RGB")
    canvas, file = Canvas(ground, (box.left * SCALE, box.top * SCALE), SCALE), io.BytesIO()
    shading.shade(canvas, geometry, areas, box, 6)
    shading.write_figures(canvas, geometry, areas, diagram.marks)
    pieces = "".join(sprite.svg() for sprite in counters.sprites(geometry, scene, diagram.arrows, box))
    layer = rasterise(document(box, pieces, SCALE))
    ground.paste(layer, (0, 0), layer)
    ground.quantize(128, Image.Quantize.FASTOCTREE).save(file, "PNG")
    return file.getvalue()
