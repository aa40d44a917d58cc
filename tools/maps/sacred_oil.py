"""Draws the six sheets of the Sacred Oil map: `python -m tools.maps.sacred_oil`."""

from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
import shapely
from shapely import Geometry, Point

from games.kit.board import Style
from tools.maps import sources
from tools.maps.atlas import DATA, Atlas, read, split
from tools.maps.draft import Draft
from tools.maps.frame import Array, Frame, block
from tools.maps.snap import path_along

SHEETS = {"I": (0, 0), "J": (66, 0), "K": (-20, 44), "L": (46, 44), "M": (-10, 88), "N": (56, 88)}
NATIONS = {
    "iran": "Iran",
    "iraq": "Iraq",
    "ussr": "Soviet Union",
    "afghanistan": "Afghanistan",
    "pakistan": "Pakistan",
    "kuwait": "Kuwait",
    "saudi": "Saudi Arabia",
    "bahrain": "Bahrain",
    "qatar": "Qatar",
    "uae": "United Arab Emirates",
    "oman": "Oman",
}
LEGEND = {
    "desert": Style("Desert", "sand", "#f4e8c4"),
    "plain": Style("Plain", "fill", "#dde5bf"),
    "high-plain": Style("High plain", "fill", "#e6dfba"),
    "salt-flat": Style("Salt flat", "sand", "#f3f0ea"),
    "marsh": Style("Marsh", "marsh", "#bfd9c6"),
    "rough-1": Style("Rough-1", "hills", "#d9c597"),
    "rough-2": Style("Rough-2", "mountains", "#bda078"),
    "sea": Style("Sea", "water", "#b9d7e8"),
    "lake": Style("Lake", "water", "#b9d7e8"),
    "city": Style("City", "city", "#6b6058"),
    "urban": Style("Urban", "town", "#4d4640"),
    "town": Style("Town (no effect)", "village", "#4d4640"),
    "airfield": Style("Airfield", "airfield", "#39434d"),
    "port": Style("Port", "port", "#1f4f7a"),
    "oil": Style("Oil", "oil", "#22201e"),
    "coast": Style("Coast", "none"),
    "minor-river": Style("Minor river", "stream", "#4a8fc7"),
    "major-river": Style("Major river", "river", "#3c82bd"),
    "alpine": Style("Alpine hexside", "ridge", "#5b4630"),
    "border": Style("National border", "border", "#8c2f5a"),
    "road": Style("Road", "road", "#96281b"),
    "rail": Style("Rail", "rail", "#33302d"),
} | {key: Style(label, "none") for key, label in NATIONS.items()}
CREDIT = f"A reconstruction, not the printed map. {sources.NATURAL_EARTH} {sources.GEONAMES} {sources.GLOBE}"

LEAST_LAND = 0.35
ROUGH_1, ROUGH_2, HIGH_PLAIN = 330, 720, 900
"""Metres: the relief within a hex that makes it rough, and the height from which a plain is high."""
WATER = ("sea", "lake")
GOING = {"rough-1": 1.4, "rough-2": 2.2, "marsh": 3.0, "salt-flat": 3.0}
OBSTACLES = {"minor-river": 0.6, "major-river": 2.0, "alpine": 3.0, "border": 3.0}
MAJOR_RIVERS = {"Tigris", "Shatt al-Arab", "Aras", "Kura"}
BRAIDED_RIVERS = {"Euphrates", "Hindiyah Channel", "Atshan"}
"""Natural Earth has these in loops and pieces, so one course is authored instead."""


def build() -> Draft:
    data = read("sacred_oil.toml")
    # Sheet J starts at row 11, which puts the Soviet entry hex I6609 on an edge (15.3).
    hexes = [name for sheet in SHEETS for name in block(1, 66, 11 if sheet == "J" else 1, 44, sheet)]
    projection = "lcc +lat_1=27 +lat_2=37 +lat_0=32 +lon_0=51.3134"
    frame = Frame(projection, 14, 90, (-484.97, 834.93), hexes, sheets=SHEETS)
    draft, atlas = Draft(frame, "sea"), Atlas(frame, data["places"])
    add_settlements(draft, atlas, data)
    land = [name for name in add_land(draft) if name not in split(data["straits"])]
    add_relief(draft, atlas, data, land)
    add_nations(draft, atlas, data, land)
    add_coasts(draft, atlas, data["channels"], land)
    add_rivers(draft, atlas, data)
    for crest in data["alpine"].values():
        draft.river("alpine", atlas.line(crest))
    for kind, routes in (("road", data["roads"]), ("rail", data["railways"])):
        for route in routes.values():
            draft.road(kind, [ashore(draft, point) for point in atlas.points(route)], partial(going, draft, kind))
    islands = [frame.nearest(point) for point in atlas.points(data["islands"])]
    draft.join("road", (name for name in draft.names if name not in islands), partial(going, draft, "road"))
    open_passes(draft)
    atlas.add_labels(draft, data["labels"])
    draft.override(DATA / "sacred_oil_overrides.toml")
    return draft


def add_settlements(draft: Draft, atlas: Atlas, data: dict[str, Any]) -> None:
    for feature, names in data["settlements"].items():
        for name in split(names):
            there = draft.names.get(draft.frame.nearest(atlas.point(name)), name)
            if there != name:
                raise ValueError(f"{name} and {there} fall on one hex; move one under [places]")
            draft.place(atlas.point(name), name, feature)
    for suburbs in data["suburbs"].values():
        draft.mark(split(suburbs), "urban")


def add_land(draft: Draft) -> list[str]:
    """Draws the shores, and returns the land hexes. A named place is on land, however small its island."""
    frame = draft.frame
    lakes = sources.natural_earth(frame, "lakes", lambda lake: lake["name"] != "Lake Hammar")
    ground = sources.natural_earth(frame, "land").difference(lakes)
    shares = frame.cover(ground)
    islets = [frame.point(name).buffer(0.36) for name in draft.names if shares[name] < LEAST_LAND]
    draft.outline("land", shapely.union_all([ground, *islets]))
    draft.paint((name for name, share in frame.cover(lakes).items() if share > 0.3), "lake")
    return [name for name in frame.hexes if shares[name] >= LEAST_LAND or name in draft.names]


def add_relief(draft: Draft, atlas: Atlas, data: dict[str, Any], land: list[str]) -> None:
    heights, watered = sources.fine_heights(draft.frame), set(atlas.hexes(data["watered"]))
    for name in land:
        draft.terrain[name] = _ground(heights[name], name in watered, name in draft.names)
    for terrain in ("salt-flat", "marsh"):
        level = (
            name for name in atlas.hexes(data[terrain]) if draft.terrain[name] in ("plain", "high-plain", "desert")
        )
        draft.paint((name for name in level if name not in draft.names), terrain)


def _ground(metres: Array, watered: bool, settled: bool) -> str:
    """A town stands on the better ground of its hex, so it is one grade easier than its surroundings."""
    low, middle, high = np.percentile(metres, [5, 50, 95])
    grade = int(high - low > ROUGH_1) + int(high - low > ROUGH_2) - settled
    if grade > 0:
        return f"rough-{grade}"
    if not watered:
        return "desert"
    return "high-plain" if middle > HIGH_PLAIN else "plain"


def add_nations(draft: Draft, atlas: Atlas, data: dict[str, Any], land: list[str]) -> None:
    """A hex belongs to the nation nearest to its centre, unless a frontier town in it says otherwise."""
    frame, nations = draft.frame, data["nations"]
    shapes = [sources.countries(frame, *codes.split()) for codes in nations.values()]
    centres = [frame.point(name) for name in land]
    nearest = np.argmin([shapely.distance(shape, centres) for shape in shapes], axis=0)
    nation = {name: list(nations)[index] for name, index in zip(land, nearest, strict=True)}
    for owner, towns in data["frontier_towns"].items():
        nation |= {frame.nearest(point): owner for point in atlas.points(towns)}
    for name in land:
        draft.features[name].add(nation[name])
    for one, another in frame.sides:
        if one in nation and another in nation and nation[one] != nation[another]:
            draft.between(one, another).add("border")


def add_coasts(draft: Draft, atlas: Atlas, channels: dict[str, str], land: list[str]) -> None:
    frame = draft.frame
    afloat = [name for name in land if any(draft.terrain[near] == "sea" for near in frame.grid.neighbours(name))]
    for channel in channels.values():
        for leg in pairwise(atlas.points(channel)):
            afloat += path_along(frame, frame.line(leg), lambda *_: 1)
    draft.mark((name for name in afloat if draft.terrain[name] not in WATER), "coast")


def add_rivers(draft: Draft, atlas: Atlas, data: dict[str, Any]) -> None:
    for kind in ("minor-river", "major-river"):
        draft.river(kind, _known_rivers(draft.frame, major=kind == "major-river"))
        for course in data[kind].values():
            draft.river(kind, atlas.line(course))
    for pair, on_side in draft.hexsides.items():
        if "major-river" in on_side:
            on_side.discard("minor-river")
        if any(draft.terrain[name] in WATER for name in pair):
            on_side.clear()


def _known_rivers(frame: Frame, major: bool) -> Geometry:
    def wanted(river: sources.Record) -> bool:
        return river["name"] not in BRAIDED_RIVERS and (river["name"] in MAJOR_RIVERS) == major

    return sources.natural_earth(frame, "rivers_lake_centerlines", wanted)


def ashore(draft: Draft, point: Point) -> Point:
    """A waypoint of a shore road, moved onto land if its hex is mostly water."""
    frame, name = draft.frame, draft.frame.hex_at(point)
    if name is None or draft.terrain[name] not in WATER:
        return point
    dry = (frame.point(near) for near in frame.grid.within(name, 2) if draft.terrain[near] not in WATER)
    return min(dry, key=point.distance)


def going(draft: Draft, kind: str, one: str, another: str) -> float | None:
    if draft.terrain[another] in WATER:
        return None
    on_side = draft.between(one, another)
    if on_side & {"road", "rail"}:
        return 0.7 if kind in on_side else 1
    return GOING.get(draft.terrain[another], 1) + sum(OBSTACLES[feature] for feature in sorted(on_side))


def open_passes(draft: Draft) -> None:
    for on_side in draft.hexsides.values():
        if on_side & {"road", "rail"}:
            on_side.discard("alpine")


if __name__ == "__main__":
    build().write("sacred_oil", LEGEND, CREDIT)
