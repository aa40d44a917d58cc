"""Draws what lies on a close-up. No marker covers a counter, and no counter hides a place's name."""

from collections.abc import Sequence

from games.kit.scene import Scene, Trace
from pbem.reports import counters
from pbem.reports.arrows import paint_arrow
from pbem.reports.canvas import Canvas
from pbem.reports.geometry import Geometry
from pbem.reports.large_counters import paint_stack
from pbem.reports.place_names import rank_of
from pbem.reports.placing import Room
from pbem.reports.svg import PAPER, Box, Point, between, placed, text_width
from pbem.reports.underlay import Underlay

_MOST_ARROWS, _ARROW_HEXES = 12, 14
_COUNTER, _NUMBER, _SIGN = Box(-42, -26, 44, 45), Box(-27, -47, 27, -27), Box(-18, -18, 18, 18)
_COUNTER_WEIGHT, _SIGN_WEIGHT = 12, 6
_IN_THE_HEX = ((0, 0), (-32, -6), (32, -6))
_AROUND = ((-48, -44), (50, -44), (-58, 8), (60, 8), (-52, 52), (54, 52), (0, 62))
_WIDEST_NAME, _TOLERANCE = 190, 700


class CloseUp:
    def __init__(self, canvas: Canvas, geometry: Geometry, box: Box, underlay: Underlay | None) -> None:
        self.canvas, self.geometry, self.box, self.underlay = canvas, geometry, box, underlay
        self.room, self.hexes = Room(box), geometry.hexes_in(box.grown(50))

    def draw(self, scene: Scene, traces: Sequence[Trace]) -> None:
        centres, inside = self.geometry.centres, set(self.hexes)
        stacks = {name: each for name, each in counters.stacks_of(self.geometry, scene).items() if name in inside}
        for name in self.hexes:
            self.room.take(_NUMBER.moved(centres[name]), 3 if name in stacks else 1)
        for name in stacks:
            self.room.take(_COUNTER.moved(centres[name]), _COUNTER_WEIGHT)
        self._arrows(traces)
        for sprite in counters.bursts(self.geometry, traces):
            if self.box.holds(sprite.at):
                self._sign(sprite.drawing, [sprite.at])
        for mark in (mark for mark in scene.markers if mark.hex in inside):
            across = [between(centres[mark.hex], centres[mark.across])] if mark.across in centres else None
            self._sign(placed((0, 0), counters.marker(mark), 1.25), across or self._spots(mark.hex, mark.hex in stacks))
        losses = ((name, each.side) for each in traces if each.kind == "loss" for name in each.path[-1:])
        for name, side in dict.fromkeys(losses):
            if name in inside:
                self._sign(counters.cross(side), self._spots(name, name in stacks))
        for name, pieces in sorted(stacks.items()):
            paint_stack(self.canvas, pieces, centres[name], self.underlay)
        # A scan has its own names.
        for name in sorted(stacks) if self.underlay else self.hexes:
            if self.geometry.hexes[name].name and self.box.holds(centres[name]):
                self._name(name)

    def _spots(self, name: str, is_occupied: bool) -> list[Point]:
        x, y = self.geometry.centres[name]
        return [(x + dx, y + dy) for dx, dy in (_AROUND if is_occupied else _IN_THE_HEX + _AROUND)]

    def _sign(self, drawing: str, spots: Sequence[Point]) -> None:
        space, _ = self.room.best([_SIGN.moved(at) for at in spots], _TOLERANCE)
        self.room.take(space, _SIGN_WEIGHT)
        self.canvas.stamp(drawing, Box(-30, -30, 30, 30), self.canvas.pixel(space.middle), self.canvas.scale)

    def _name(self, name: str) -> None:
        """Write a place's name in its hex or, if that is taken, just outside it. It gets a plate if it covers more."""
        words, (x, y), canvas = self.geometry.hexes[name].name, self.geometry.centres[name], self.canvas
        size = min(23 if rank_of(self.geometry, name) else 26, _WIDEST_NAME / max(text_width(words, 1), 1))
        half = text_width(words, size) / 2 + 2
        x = min(max(x, self.box.left + half), self.box.right - half)
        beside = [(x + 47 + half, y + 20), (x - 45 - half, y + 20)]
        baselines = [(x, y + 35), (x, y + 46 + size * 0.8), *beside, (x, y - 50)]
        space, covered = self.room.best([Box(-half, -size * 0.8, half, 3).moved(at) for at in baselines], _TOLERANCE)
        self.room.take(space, _SIGN_WEIGHT)
        if covered > space.area / 8:
            canvas.pen.rectangle((canvas.pixel(space[:2]), canvas.pixel(space[2:])), PAPER)
        canvas.write(words, canvas.pixel((space.middle[0], space.bottom - 3)), size * canvas.scale, halo=PAPER)

    def _arrows(self, traces: Sequence[Trace]) -> None:
        """Paint the latest arrows that end in the box. More would only hide the map."""
        inside = set(self.geometry.hexes_in(self.box))
        ending = [each for each in traces if each.kind != "loss" and inside.intersection(each.path[-1:])]
        for kind, side, names in counters.drawn_paths(self.geometry, ending[-_MOST_ARROWS:]):
            paint_arrow(self.canvas, kind, side, [self.geometry.centres[name] for name in names[-_ARROW_HEXES:]])
