"""Draws what lies on an overview, in pixels: pips for stacks, thin arrows, and as many labels as can be read."""

import math
from collections.abc import Mapping, Sequence

from games.kit.scene import Area, Scene, Trace
from games.kit.sides import Side, Viewer
from pbem.reports import counters, shading
from pbem.reports.canvas import Canvas
from pbem.reports.geometry import HEX, Geometry
from pbem.reports.key import Entry
from pbem.reports.place_names import rank_of
from pbem.reports.placing import Room
from pbem.reports.svg import INK, PAPER, Box, Point, placed, text_width

_LETTERS, _PIP = 17, 1.25
MOST_CALLED_OUT = 24
"""An area of up to this many hexes has each one labelled."""
_MOST_LABELS, _MOST_NAMED, _MOST_PLACES = 22, 4, 8
"""A stack or a place is labelled only while there are fewer labels than this. The best objectives are named."""
_OBJECTIVE_LABEL, _NUMBERS, _NUMBERS_APART = "#7a5200", "#55524a", 80


class Overview:
    def __init__(self, canvas: Canvas, geometry: Geometry, box: Box) -> None:
        self.canvas, self.geometry, self.box = canvas, geometry, box
        self.frame = Box(0, 0, *canvas.image.size)
        self.room, self._labelled = Room(self.frame), list[str]()

    def draw(
        self, scene: Scene, traces: Sequence[Trace], areas: Sequence[Area], fronts: Sequence[Box], viewer: Viewer
    ) -> None:
        """Draw it all. Labels are placed in order of importance, and one that finds no room is left out."""
        stacks = {name: each for name, each in counters.stacks_of(self.geometry, scene).items() if self._shows(name)}
        objectives = {mark.hex: mark for mark in scene.markers if mark.kind == "objective" and self._shows(mark.hex)}
        shading.shade(self.canvas, self.geometry, areas, self.box, 3)
        for each in (each for each in traces if each.kind == "move"):
            path = [self._pixel(name) for name in each.path if name in self.geometry.centres]
            self.canvas.line(path, counters.SIDE_COLOURS[each.side], 2)
        for number, front in enumerate(fronts, start=1):
            self._front(number, front)
        for name, mark in objectives.items():
            self._sign(name, counters.marker(mark), 0.8)
        for name, pieces in stacks.items():
            self._sign(name, counters.pip(sorted({piece.side for piece in pieces})), _PIP)
        called_out = {
            name: colour
            for area, colour in shading.coloured(areas)
            if len(area.hexes) <= MOST_CALLED_OUT
            for name in filter(self._shows, area.hexes)
        }
        for name, colour in called_out.items():
            self._label(name, name, colour)
        points = {each.hex: each.points for each in scene.objectives}
        by_worth = sorted(objectives.keys() - called_out, key=lambda name: (-points.get(name, 0), name))
        for number, name in enumerate(by_worth):
            named = f"{name} {self.geometry.hexes[name].name}".strip()
            if not (number < _MOST_NAMED and self._label(name, named, _OBJECTIVE_LABEL)) and not (called_out or fronts):
                self._label(name, name, _OBJECTIVE_LABEL)
        unseen = [name for name in stacks if not any(front.holds(self.geometry.centres[name]) for front in fronts)]
        for name in sorted(unseen, key=lambda name: stacks[name][0].side != viewer):
            top, more = stacks[name][0], f" +{len(stacks[name]) - 1}" if stacks[name][1:] else ""
            if len(self._labelled) < _MOST_LABELS:
                hex = "" if name in self._labelled else f" {name}"
                self._label(name, f"{top.name}{more}{hex}", counters.SIDE_COLOURS[top.side])
        places = {name for name, row in self.geometry.hexes.items() if row.name and self._shows(name)} - set(objectives)
        for name in sorted(places, key=lambda name: (rank_of(self.geometry, name), name))[:_MOST_PLACES]:
            if len(self._labelled) < _MOST_LABELS:
                self._label(name, self.geometry.hexes[name].name)

    def number_hexes(self) -> None:
        """Number the hexes of a coarse grid, wherever no sign or label is in the way."""
        step = math.ceil(_NUMBERS_APART / HEX / self.canvas.scale)
        for name, (a, b) in self.geometry.grid.coordinates.items():
            if a % step == b % step == 0 and self._shows(name):
                x, y = self._pixel(name)
                if not self.room.best([Box(x - 22, y - 9, x + 22, y + 9)])[1]:
                    self.canvas.write(name, (x, y + 6), _LETTERS - 1, _NUMBERS, face="Medium")

    def _shows(self, name: str) -> bool:
        return name in self.geometry.centres and self.box.holds(self.geometry.centres[name])

    def _pixel(self, name: str) -> Point:
        return self.canvas.pixel(self.geometry.centres[name])

    def _sign(self, name: str, drawing: str, scale: float) -> None:
        at = self._pixel(name)
        self.room.take(Box(*at, *at).grown(7))
        self.canvas.stamp(drawing, Box(-20, -20, 20, 20), at, scale)

    def _front(self, number: int, front: Box) -> None:
        box = Box(*self.canvas.pixel(front[:2]), *self.canvas.pixel(front[2:])).within(self.frame.grown(-1))
        if box.width > 0 and box.height > 0:
            self.room.take(corner := Box(box.left, box.top, box.left + 22, box.top + 22))
            self.canvas.pen.rectangle(box, outline=INK, width=2)
            self.canvas.pen.rectangle(corner, INK)
            self.canvas.write(str(number), (box.left + 11, box.top + 18), 20, PAPER)

    def _label(self, name: str, words: str, colour: str = "") -> bool:
        """Write words beside a hex, on a plate if they have a colour, and tell whether there was room."""
        (x, y), width, height = self._pixel(name), text_width(words, _LETTERS) + 6, _LETTERS + 2
        right, left, above, below, level = x + 11, x - 11 - width, y - 10 - height, y + 10, y - height / 2
        corners = [(right, level), (left, level), (x - width / 2, below), (x - width / 2, above)]
        corners += [(side, top) for top in (above + 4, below - 4) for side in (right - 3, left + 3)]
        space, covered = self.room.best([Box(0, 0, width, height).moved(corner) for corner in corners])
        if covered > 1:
            return False
        self.room.take(space if len(words) <= len(name) else space.grown(3))
        self._labelled.append(name)
        if colour:
            self.canvas.pen.rectangle(space, colour)
        at = (space.middle[0], space.bottom - 3)
        self.canvas.write(words, at, _LETTERS, "#fff" if colour else INK, halo="" if colour else PAPER)
        return True


def pip_entries(sides: Mapping[Side, str]) -> list[Entry]:
    return [Entry(placed((0, 0), counters.pip([side]), _PIP), label) for side, label in sides.items()]
