"""Draws what lies on an overview, in pixels: pips for stacks, thin arrows, and as many labels as can be read."""

from collections.abc import Iterator, Mapping, Sequence

from games.kit.scene import Area, Scene, Trace
from games.kit.sides import Side, Viewer
from pbem.reports import counters, shading
from pbem.reports.geometry import Geometry
from pbem.reports.key import Entry
from pbem.reports.place_names import rank_of
from pbem.reports.svg import BOLD, HALO, INK, PAPER, Box, Point, filled, placed, stroked, text, text_width, xy

_LETTERS, _PIP = 17, 1.25
MOST_CALLED_OUT = 24
"""An area of up to this many hexes has each one labelled."""
_MOST_STACK_LABELS, _MOST_PLACES = 24, 14
_OBJECTIVE_LABEL = "#7a5200"


class Overview:
    def __init__(self, geometry: Geometry, box: Box, scale: float) -> None:
        self.geometry, self.box, self.scale = geometry, box, scale
        self.frame = Box(0, 0, round(box.width * scale), round(box.height * scale))
        self._taken: list[Box] = []

    def draw(
        self, scene: Scene, traces: Sequence[Trace], areas: Sequence[Area], fronts: Sequence[Box], viewer: Viewer
    ) -> str:
        """Return the drawing. Labels are placed in order of importance, and one that finds no room is left out."""
        stacks = {name: each for name, each in counters.stacks_of(self.geometry, scene).items() if self._shows(name)}
        objectives = {mark.hex: mark for mark in scene.markers if mark.kind == "objective" and self._shows(mark.hex)}
        shaded = shading.shade(self.geometry, areas, self.box, 2.5 / self.scale)
        parts = [placed(self._pixel((0, 0)), shaded, self.scale), *self._arrows(traces)]
        parts += [self._front(number, front) for number, front in enumerate(fronts, start=1)]
        parts += [self._sign(name, counters.marker(mark), 0.8) for name, mark in objectives.items()]
        for name, pieces in stacks.items():
            parts.append(self._sign(name, counters.pip(sorted({piece.side for piece in pieces})), _PIP))
        called_out = {
            name: colour
            for area, colour in shading.coloured(areas)
            if len(area.hexes) <= MOST_CALLED_OUT
            for name in filter(self._shows, area.hexes)
        }
        parts += [self._label(name, name, colour) for name, colour in called_out.items()]
        for name in (name for name in objectives if name not in called_out):
            label = self._label(name, f"{name} {self.geometry.hexes[name].name}".strip(), _OBJECTIVE_LABEL)
            parts.append(label or self._label(name, name, _OBJECTIVE_LABEL))
        unseen = [name for name in stacks if not any(front.holds(self.geometry.centres[name]) for front in fronts)]
        for name in sorted(unseen, key=lambda name: stacks[name][0].side != viewer)[:_MOST_STACK_LABELS]:
            top, more = stacks[name][0], f" +{len(stacks[name]) - 1}" if stacks[name][1:] else ""
            parts.append(self._label(name, f"{top.name}{more} {name}", counters.SIDE_COLOURS[top.side]))
        places = [name for name, row in self.geometry.hexes.items() if row.name and self._shows(name)]
        places = sorted(set(places) - set(objectives), key=lambda name: (rank_of(self.geometry, name), name))
        parts += [self._label(name, self.geometry.hexes[name].name) for name in places[:_MOST_PLACES]]
        return "".join(parts)

    def _shows(self, name: str) -> bool:
        return name in self.geometry.centres and self.box.holds(self.geometry.centres[name])

    def _pixel(self, point: Point) -> Point:
        return (point[0] - self.box.left) * self.scale, (point[1] - self.box.top) * self.scale

    def _sign(self, name: str, drawing: str, scale: float) -> str:
        at = self._pixel(self.geometry.centres[name])
        self._taken.append(Box(*at, *at).grown(7))
        return placed(at, drawing, scale)

    def _arrows(self, traces: Sequence[Trace]) -> Iterator[str]:
        for side, colour in counters.SIDE_COLOURS.items():
            paths = (
                [self._pixel(self.geometry.centres[name]) for name in each.path if name in self.geometry.centres]
                for each in traces
                if each.side == side and each.kind == "move"
            )
            lines = "".join(f"M{' '.join(map(xy, path))}" for path in paths if path[1:])
            yield stroked(lines, colour, 2.5, 'stroke-opacity=".75"')

    def _front(self, number: int, front: Box) -> str:
        box = Box(*self._pixel(front[:2]), *self._pixel(front[2:])).within(self.frame.grown(-1))
        self._taken.append(Box(box.left, box.top, box.left + 22, box.top + 22))
        tab = filled("M0 0H22V22H0z", INK) + text(str(number), (11, 18), 20, PAPER, BOLD)
        return f'<rect {box.attributes} fill="none" stroke="{INK}" stroke-width="2"/>{placed(box[:2], tab)}'

    def _label(self, name: str, words: str, colour: str = "") -> str:
        """Write words beside a hex, on a plate if they have a colour. Return nothing if there is no room."""
        (x, y), width, height = self._pixel(self.geometry.centres[name]), text_width(words, _LETTERS) + 6, _LETTERS + 2
        right, left, above, below, level = x + 11, x - 11 - width, y - 10 - height, y + 10, y - height / 2
        corners = [(right, level), (left, level), (x - width / 2, below), (x - width / 2, above)]
        corners += [(side, top) for top in (above + 4, below - 4) for side in (right - 3, left + 3)]
        for corner in corners:
            space = Box(*corner, corner[0] + width, corner[1] + height)
            if space.within(self.frame) == space and not any(map(space.meets, self._taken)):
                self._taken.append(space)
                at = space.middle[0], space.bottom - 4
                if not colour:
                    return text(words, at, _LETTERS, INK, BOLD + HALO)
                return f'<rect {space.attributes} rx="3" fill="{colour}"/>{text(words, at, _LETTERS, "#fff", BOLD)}'
        return ""


def pip_entries(sides: Mapping[Side, str]) -> list[Entry]:
    return [Entry(placed((0, 0), counters.pip([side]), _PIP), label) for side, label in sides.items()]
