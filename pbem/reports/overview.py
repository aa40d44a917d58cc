"""Draws what lies on an overview, in pixels: pips for stacks, thin arrows, and as many labels as can be read."""

from collections.abc import Mapping, Sequence

from games.kit.scene import Area, Scene, Trace
from games.kit.sides import Side, Viewer
from pbem.reports import counters, shading
from pbem.reports.canvas import Canvas
from pbem.reports.geometry import Geometry
from pbem.reports.key import Entry
from pbem.reports.place_names import rank_of
from pbem.reports.svg import INK, PAPER, Box, Point, placed, text_width

_LETTERS, _PIP = 17, 1.25
MOST_CALLED_OUT = 24
"""An area of up to this many hexes has each one labelled."""
_MOST_STACK_LABELS, _MOST_PLACES = 24, 14
_OBJECTIVE_LABEL = "#7a5200"


class Overview:
    def __init__(self, canvas: Canvas, geometry: Geometry, box: Box) -> None:
        self.canvas, self.geometry, self.box = canvas, geometry, box
        self.frame = Box(0, 0, *canvas.image.size)
        self._taken: list[Box] = []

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
        for name in (name for name in objectives if name not in called_out):
            if not self._label(name, f"{name} {self.geometry.hexes[name].name}".strip(), _OBJECTIVE_LABEL):
                self._label(name, name, _OBJECTIVE_LABEL)
        unseen = [name for name in stacks if not any(front.holds(self.geometry.centres[name]) for front in fronts)]
        for name in sorted(unseen, key=lambda name: stacks[name][0].side != viewer)[:_MOST_STACK_LABELS]:
            top, more = stacks[name][0], f" +{len(stacks[name]) - 1}" if stacks[name][1:] else ""
            self._label(name, f"{top.name}{more} {name}", counters.SIDE_COLOURS[top.side])
        places = {name for name, row in self.geometry.hexes.items() if row.name and self._shows(name)} - set(objectives)
        for name in sorted(places, key=lambda name: (rank_of(self.geometry, name), name))[:_MOST_PLACES]:
            self._label(name, self.geometry.hexes[name].name)

    def _shows(self, name: str) -> bool:
        return name in self.geometry.centres and self.box.holds(self.geometry.centres[name])

    def _pixel(self, name: str) -> Point:
        return self.canvas.pixel(self.geometry.centres[name])

    def _sign(self, name: str, drawing: str, scale: float) -> None:
        at = self._pixel(name)
        self._taken.append(Box(*at, *at).grown(7))
        self.canvas.stamp(drawing, Box(-20, -20, 20, 20), at, scale)

    def _front(self, number: int, front: Box) -> None:
        box = Box(*self.canvas.pixel(front[:2]), *self.canvas.pixel(front[2:])).within(self.frame.grown(-1))
        if box.width > 0 and box.height > 0:
            self._taken.append(Box(box.left, box.top, box.left + 22, box.top + 22))
            self.canvas.pen.rectangle(box, outline=INK, width=2)
            self.canvas.pen.rectangle(self._taken[-1], INK)
            self.canvas.write(str(number), (box.left + 11, box.top + 18), 20, PAPER)

    def _label(self, name: str, words: str, colour: str = "") -> bool:
        """Write words beside a hex, on a plate if they have a colour, and tell whether there was room."""
        (x, y), width, height = self._pixel(name), text_width(words, _LETTERS) + 6, _LETTERS + 2
        right, left, above, below, level = x + 11, x - 11 - width, y - 10 - height, y + 10, y - height / 2
        corners = [(right, level), (left, level), (x - width / 2, below), (x - width / 2, above)]
        corners += [(side, top) for top in (above + 4, below - 4) for side in (right - 3, left + 3)]
        for corner in corners:
            space = Box(*corner, corner[0] + width, corner[1] + height)
            if space.within(self.frame) == space and not any(map(space.meets, self._taken)):
                self._taken.append(space)
                self.canvas.pen.rectangle(space, colour or f"{PAPER}d0")
                self.canvas.write(words, (space.middle[0], space.bottom - 3), _LETTERS, "#fff" if colour else INK)
                return True
        return False


def pip_entries(sides: Mapping[Side, str]) -> list[Entry]:
    return [Entry(placed((0, 0), counters.pip([side]), _PIP), label) for side, label in sides.items()]
