"""Shades areas of the map, such as set-up areas, entry hexes and a unit's reach."""

from collections.abc import Iterable, Iterator, Sequence

from games.kit.scene import Area
from pbem.reports.geometry import HEX, Geometry
from pbem.reports.key import Entry
from pbem.reports.svg import BOLD, ROUND, Box, filled, mix, stroked, text, xy

_COLOURS = ("#b0179b", "#e8650a", "#0a7fc2", "#5b34d1", "#0b8a5c", "#8a5a00")
_TINT = 'fill-opacity=".15"'


def coloured(areas: Sequence[Area]) -> list[tuple[Area, str]]:
    """Give each area a colour. Where there are more areas than colours, the last ones become one."""
    if len(areas) > len(_COLOURS):
        rest = {name: "" for area in areas[len(_COLOURS) - 1 :] for name in area.hexes}
        areas = [*areas[: len(_COLOURS) - 1], Area("The other units", rest)]
    return list(zip(areas, _COLOURS, strict=False))


def shade(geometry: Geometry, areas: Sequence[Area], box: Box, line: float) -> str:
    """Tint and outline the part of each area that is inside a box. A hex in several areas is tinted once."""
    near, tinted, parts = box.grown(HEX), set[str](), []
    for area, colour in sorted(coloured(areas), key=lambda each: len(each[0].hexes)):
        names = [name for name in area.hexes if near.holds(geometry.centres[name])]
        edges = "".join(
            f"M{xy(start)} {xy(end)}"
            for name in names
            for neighbour in geometry.grid.neighbours(name)
            if neighbour not in area.hexes
            for start, end in [geometry.side(name, neighbour)]
        )
        fresh = geometry.shape(name for name in names if name not in tinted)
        parts.append(filled(fresh, colour, _TINT) + stroked(edges, colour, line, ROUND))
        tinted.update(names)
    return "".join(reversed(parts))


def figures(geometry: Geometry, areas: Sequence[Area], names: Iterable[str]) -> Iterator[str]:
    """Write in each of these hexes what the first area that has it says there, such as a cost."""
    shaded = coloured(areas)
    for name in names:
        x, y = geometry.centres[name]
        for words, colour in [(area.hexes[name], colour) for area, colour in shaded if area.hexes.get(name)][:1]:
            halo = 'stroke="#fff" stroke-width="6" paint-order="stroke"'
            yield text(words, (x, y + 10), 30, mix(colour, "#000000", 0.35), BOLD + halo, most=84)


def area_entries(areas: Sequence[Area], names: Iterable[str]) -> Iterator[Entry]:
    inside = set(names)
    for area, colour in coloured(areas):
        if not inside.isdisjoint(area.hexes):
            yield Entry(filled("M-14-11H14V11H-14z", colour, f'{_TINT} stroke="{colour}" stroke-width="3"'), area.label)
