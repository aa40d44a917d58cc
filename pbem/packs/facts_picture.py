"""Draws the `map.png` of a game that has no map, as a list of its notes and cards."""

import io
import textwrap

from games.kit.scene import Scene
from pbem.matches.models import Seat
from pbem.matches.window import Window
from pbem.reports.report import Attachment
from pbem.reports.svg import BOLD, FROM_LEFT, PAPER, Box, document, rasterise, text

_WIDTH, _MARGIN, _LINE, _LABELS = 720, 20, 26, 250
_MOST_LINES, _LETTERS_A_LINE = 40, 56


def facts_png(scene: Scene) -> bytes:
    rows = [
        ("" if index else label, line)
        for label, value in (scene.facts or {"On the table": "no notes and no cards"}).items()
        for index, line in enumerate(textwrap.wrap(value, _LETTERS_A_LINE, max_lines=4, placeholder=" ..."))
    ]
    if len(rows) > _MOST_LINES:
        rows[_MOST_LINES:] = [("", "The report lists the rest.")]
    height = 2 * _MARGIN + _LINE * (len(rows) + 1)
    drawing = f'<rect width="{_WIDTH}" height="{height}" fill="{PAPER}"/>'
    drawing += text(scene.when, (_MARGIN, _MARGIN + 16), 22, more=BOLD + FROM_LEFT)
    for number, (label, line) in enumerate(rows, start=2):
        y = _MARGIN + _LINE * number - 4
        drawing += text(label, (_MARGIN, y), 17, more=BOLD + FROM_LEFT, most=_LABELS - _MARGIN)
        drawing += text(line, (_MARGIN + _LABELS, y), 17, more=FROM_LEFT, most=_WIDTH - _LABELS - 2 * _MARGIN)
    out = io.BytesIO()
    rasterise(document(Box(0, 0, _WIDTH, height), drawing)).save(out, "PNG")
    return out.getvalue()


def for_report(seat: Seat, after: int, to: int) -> list[Attachment]:
    if "map.toml" in seat.match.rules.pack_schema or not seat.your_move or (seat.player and seat.player.no_pictures):
        return []
    return [Attachment("map.png", "image/png", facts_png(Window.of(seat).scene_after(to)))]
