"""Shades areas of the map, such as set-up areas, entry hexes and a unit's reach."""

from collections.abc import Iterable, Iterator, Sequence

from games.kit.scene import Area
from pbem.reports.canvas import Canvas
from pbem.reports.geometry import HEX, Geometry
from pbem.reports.key import Entry
from pbem.reports.svg import Box, filled, mix

_COLOURS = ("#b0179b", "#e8650a", "#0a7fc2", "#5b34d1", "#0b8a5c", "#8a5a00")
_TINT = 'fill-opacity=".15"'


def coloured(areas: Sequence[Area]) -> list[tuple[Area, str]]:
    """Give each area a colour. Where there are more areas than colours, the last ones become one."""
    if len(areas) > len(_COLOURS):
        rest = {name: "" for area in areas[len(_COLOURS) - 1 :] for name in area.hexes}
        areas = [*areas[: len(_COLOURS) - 1], Area("The other units", rest)]
    return list(zip(areas, _COLOURS, strict=False))


def shade(canvas: Canvas, geometry: Geometry, areas: Sequence[Area], box: Box, line: int) -> None:
    """Tint and outline the part of each area that is inside a box. A hex in several has the smallest one's tint."""
    near = box.grown(HEX)
    largest_first = sorted(coloured(areas), key=lambda each: -len(each[0].hexes))
    tints = {
        name: colour for area, colour in largest_first for name in area.hexes if near.holds(geometry.centres[name])
    }
    for name, colour in tints.items():
        x, y = geometry.centres[name]
        canvas.pen.polygon([canvas.pixel((x + dx, y + dy)) for dx, dy in geometry.corners], f"{colour}26")
    for area, colour in largest_first:
        for name in tints.keys() & area.hexes:
            for neighbour in geometry.grid.neighbours(name):
                if neighbour not in area.hexes:
                    canvas.line([*map(canvas.pixel, geometry.side(name, neighbour))], colour, line)


def write_figures(canvas: Canvas, geometry: Geometry, areas: Sequence[Area], names: Iterable[str]) -> None:
    """Write in each of these hexes what the first area that has it says there, such as a cost."""
    shaded = coloured(areas)
    for name in names:
        x, y = geometry.centres[name]
        for words, colour in [(area.hexes[name], colour) for area, colour in shaded if area.hexes.get(name)][:1]:
            at, ink = canvas.pixel((x, y + 10)), mix(colour, "#000000", 0.35)
            canvas.write(words, at, 30 * canvas.scale, ink, most=84 * canvas.scale, halo="#fff")


def area_entries(areas: Sequence[Area], names: Iterable[str]) -> Iterator[Entry]:
    inside = set(names)
    for area, colour in coloured(areas):
        if not inside.isdisjoint(area.hexes):
            yield Entry(filled("M-14-11H14V11H-14z", colour, f'{_TINT} stroke="{colour}" stroke-width="3"'), area.label)
