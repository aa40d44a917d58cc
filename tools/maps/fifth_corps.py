"""Draws the Fifth Corps map: `python -m tools.maps.fifth_corps`."""

import math
from functools import partial
from itertools import pairwise
from typing import Any

from scipy.spatial import KDTree

from games.kit.board import Style
from tools.maps import sources
from tools.maps.atlas import DATA, Atlas, chance, read, split
from tools.maps.draft import Draft
from tools.maps.frame import Frame, block
from tools.maps.snap import path_along, sides_along

LEGEND = {
    "flat": Style("Flat", "fill", "#f1edd3"),
    "broken": Style("Broken", "fill", "#e2d5a8"),
    "rough": Style("Rough", "hills", "#c6aa7c"),
    "marsh": Style("Marsh", "marsh", "#cfe0d2"),
    "woods": Style("Woods", "woods", "#5f8f55"),
    "town": Style("Town", "town", "#4d4640"),
    "city": Style("City", "city", "#7a7068"),
    "airfield": Style("Airfield", "airfield", "#39434d"),
    "east": Style("East Germany", "tint", "#c9574b"),
    "exit-road": Style("Road leading off the map", "exit", "#7d5a3a"),
    "exit-autobahn": Style("Autobahn leading off the map", "exit", "#c8442f"),
    "river": Style("River", "river", "#4a8fc7"),
    "border": Style("Inner German border", "border", "#a5281f"),
    "access": Style("Access hexside", "access", "#85735a"),
    "road": Style("Road", "road", "#7d5a3a"),
    "autobahn": Style("Autobahn", "highway", "#c8442f"),
    "bridge": Style("Bridge", "bridge", "#2f2b28"),
}
CREDIT = f"A reconstruction, not the printed map. {sources.NATURAL_EARTH} {sources.GEONAMES}"
WOODED_SHARE = 0.4
GOING = {"flat": 1.0, "broken": 1.1, "rough": 1.6, "marsh": 3.0}
WAYS = {"autobahn", "road", "access"}
VILLAGE = 1500
"""People. GeoNames lists smaller places in some states and not in others."""
LONGEST_MINOR_ROAD = 3.7
"""In hexes, as the crow flies."""


def build() -> Draft:
    data = read("fifth_corps.toml")
    pins = {name: (lat, lon) for name, (lat, lon) in data["pins"].items()}
    projection = "tmerc +lat_0=50.5 +lon_0=9"
    frame = Frame(projection, 3.953, 335.75, (-63.98, -107.20), block(1, 39, 1, 48), "rows", pins=pins)
    draft, atlas = Draft(frame, "broken"), Atlas(frame, data["places"])
    for terrain in ("flat", "rough", "marsh"):
        draft.paint(atlas.hexes(data[terrain]), terrain)
    add_border(draft)
    add_settlements(draft, atlas, data)
    add_woods(draft, atlas, data)
    for course in (data["great_rivers"] | data["rivers"]).values():
        draft.river("river", atlas.line(course))
    add_roads(draft, atlas, "autobahn", data["autobahns"])
    add_roads(draft, atlas, "road", data["roads"])
    draft.join(
        "road", (name for name in draft.names if draft.features[name] & {"town", "city"}), partial(going, draft, "road")
    )
    add_minor_roads(
        draft, {pair for course in data["great_rivers"].values() for pair in sides_along(frame, atlas.line(course))}
    )
    keep_best_ways(draft)
    atlas.add_labels(draft, data["labels"])
    draft.override(DATA / "fifth_corps_overrides.toml")
    return draft


def add_border(draft: Draft) -> None:
    """The inner German border ran where Thuringia's does today."""
    thuringia = sources.natural_earth(
        draft.frame, "admin_1_states_provinces_lakes", lambda state: state["iso_3166_2"] == "DE-TH"
    )
    east = draft.frame.inside(thuringia)
    draft.mark(east, "east")
    draft.border("border", east)


def add_settlements(draft: Draft, atlas: Atlas, data: dict[str, Any]) -> None:
    settlements = data["settlements"]
    for name in split(settlements["towns"]):
        found = draft.place(atlas.point(name), name, "town")
        if draft.terrain[found] in ("rough", "marsh"):
            draft.terrain[found] = "broken"
    cities = [draft.place(atlas.point(name), name) for name in split(settlements["cities"])]
    cities += split(settlements["suburbs"])
    airfields = [draft.place(atlas.point(at), name, "airfield") for name, at in data["airfields"].items()]
    draft.mark(cities, "city")
    draft.paint(cities + airfields, "flat")


def add_woods(draft: Draft, atlas: Atlas, data: dict[str, Any]) -> None:
    """Woods go first to the named forests and to rough ground, then to upland where few people live."""
    frame, forests, bare = draft.frame, set(atlas.hexes(data["forests"])), set(atlas.hexes(data["open_ground"]))
    settled = {frame.hex_at(town.point) for town in sources.towns(frame) if town.population >= VILLAGE}

    def likelihood(name: str) -> float:
        ground = {"flat": -0.45, "broken": 0, "rough": 0.9}[draft.terrain[name]]
        patchiness = sum(chance(near) for near in frame.grid.within(name, 1)) / 7 + chance(name, "woods") / 3
        return ground + 1.2 * (name in forests) - 0.3 * (name in settled) + patchiness

    free = [
        name
        for name in frame.hexes
        if draft.features[name] <= {"east"} and draft.terrain[name] != "marsh" and name not in bare
    ]
    draft.mark(sorted(free, key=likelihood, reverse=True)[: round(WOODED_SHARE * len(frame.hexes))], "woods")


def going(draft: Draft, kind: str, one: str, another: str) -> float:
    """Builders reuse their own kind of road, keep off other kinds, and avoid new bridges and border crossings."""
    on_side = draft.between(one, another)
    if kind in on_side:
        return 0.8
    obstacles = 0 if on_side & WAYS else 1.5 * len(on_side & {"river", "border"})
    return GOING[draft.terrain[another]] + obstacles + 0.5 * bool(on_side & WAYS)


def add_roads(draft: Draft, atlas: Atlas, kind: str, routes: dict[str, str]) -> None:
    for route in routes.values():
        draft.road(kind, atlas.points(route), partial(going, draft, kind))
        first, *_, last = split(route)
        ends = (end for end in (first, last) if end in draft.frame.grid and draft.frame.on_edge(end))
        draft.mark(ends, f"exit-{kind}")


def add_minor_roads(draft: Draft, great_rivers: set[tuple[str, str]]) -> None:
    """Access hexsides (5.33) join each village to its neighbours, but never over the border or a great river."""
    frame = draft.frame

    def cost(one: str, another: str) -> float | None:
        on_side = draft.between(one, another)
        if on_side & WAYS:
            return 0.7
        if "border" in on_side or {(one, another), (another, one)} & great_rivers:
            return None
        return GOING[draft.terrain[another]] + 4 * ("river" in on_side)

    for one, another in _neighbouring_villages(draft):
        path = path_along(frame, frame.line([one, another]), cost)
        if len(path) <= frame.grid.distance(one, another) + 2:
            for pair in pairwise(path):
                draft.between(*pair).add("access")


def _neighbouring_villages(draft: Draft) -> list[tuple[str, str]]:
    """Pairs of villages with no third between them, the shortest links first."""
    frame = draft.frame
    settled = {frame.hex_at(town.point) for town in sources.towns(frame) if town.population >= VILLAGE}
    villages = [name for name in frame.hexes if name in settled or name in draft.names or chance(name, "hamlet") < 0.24]
    centres = KDTree([frame.grid.centre(name) for name in villages])
    links = []
    for i, j in centres.query_pairs(LONGEST_MINOR_ROAD):
        length = math.dist(centres.data[i], centres.data[j])
        if len(centres.query_ball_point((centres.data[i] + centres.data[j]) / 2, length / 2 + 0.2)) == 2:
            links.append((round(length, 3), villages[i], villages[j]))
    return [(one, another) for _, one, another in sorted(links)]


def keep_best_ways(draft: Draft) -> None:
    """A hexside or an exit keeps only its best kind of road, and any road over a river has a bridge."""
    for on_side in draft.hexsides.values():
        on_side.difference_update([way for way in ("autobahn", "road", "access") if way in on_side][1:])
        if "river" in on_side and on_side & WAYS:
            on_side.add("bridge")
    for features in draft.features.values():
        if "exit-autobahn" in features:
            features.discard("exit-road")


if __name__ == "__main__":
    build().write("fifth_corps", LEGEND, CREDIT)
