"""Builds the map of Bandar Abbas.

The shore and the heights are real. Roads, trails, rivers, villages, marsh, the Staging Areas, the landing hexes and the
naval range lines are authored, around the hexes that the rulebook names.
"""

import numpy as np
from shapely import MultiPoint, box

from games.kit.board import Style
from tools.maps import sources
from tools.maps.draft import Draft
from tools.maps.frame import Frame, block

PINS = {"3924": (27.218, 56.378), "2328": (27.158, 56.173), "2629": (27.146, 56.205), "1632": (27.112, 56.070)}
PEAK, MOUNTAIN, ROUGH, BROKEN = 1500, 620, 260, 110
"""The least mean height of each terrain, in metres."""

CITY = "2629 2628 2727 2728 2827 2828 2927 2928 2826 3026 3027 3126 3127 3226 3326 3325 3425 2926 3225"
MARSH = "4226 4326 4327 4426 4427 4425 4826 4827 4927 4928 5027 5028 1134 1233 1234"
HILLS = {
    "rough": "3020 3120 3220 3221 3021 2921 2920 3122 1826 1726 1727 1827 1627",
    "mountain": "3121",
    "broken": "2822 2922 3022 3222 3322 3321 3421 2722 2823 2622 1925 1926 1927 1828 1728 1628 1527 1526 1626 2026",
}
PRINTED_PLACES = {
    "3924": ("Bandar Abbas Airport", "airfield"),
    "2328": ("Havadarya Airfield", "airfield"),
    "1430": ("Piyad Airfield", "airfield"),
    "2629": ("Bandar Abbas Harbour", "port"),
    "1632": ("Tiab Port", "port"),
    "1034": ("Silkworm Site 1", "installation"),
    "3121": ("Radio Tower", "installation"),
}
OTHER_PLACES = {
    "4626": ("Silkworm Site 2", "installation"),
    "2418": ("Holbuk Dam", "installation"),
    "3126": ("Bandar Abbas", "installation"),
    "1930": ("Refinery", "installation"),
    "2524": ("Barracks", "installation"),
    "3521": ("Power Station", "installation"),
    "4420": ("Baghu Junction", "installation"),
    "2024": ("Pumping Station", "installation"),
    "3516": ("Isin", "village"),
    "4112": ("Sarkhun", "village"),
    "4721": ("Jalabi", "village"),
    "1228": ("Gachin", "village"),
    "1521": ("Tazian", "village"),
    "2820": ("Chahestan", "village"),
    "4205": ("Qaleh Qazi", "village"),
}
ROADS = [
    "1032 1430 1830 1930 2128 2328 2627 2826 3126 3425 3724 3823 4022 4122 4420 4721 5019",
    "1034 1333 1632 1830",
    "2627 2629",
    "3823 3924",
    "4420 4215 4112 4205 4301",
    "3425 3521 3516 3813 4112",
    "2128 2024 1521 1022",
    "1521 1316 1013",
    "2627 2524 2024",
    "4205 3903 3801",
    "4205 4604 4801",
]
TRAILS = [
    "2524 2520 2418",
    "2520 2820 3121 3521",
    "2820 3118 3516",
    "4420 4524 4626",
    "1430 1228 1224 1022",
    "2418 1919 1521",
]
RIVERS = [
    "4509 4412 4316 4219 4021/4121 4022/4122 4024/4124 4025/4126 4127",
    "1315 1418 1324 1327 1130 1231 1235",
    "2515 2417 2220 2223 2226 2130 2132",
]
"""Two hexes with a slash between stand for the middle of their hexside."""
STAGING = {
    "A": block(10, 11, 21, 23),
    "B": block(10, 11, 12, 14),
    "C": block(37, 39, 1, 2),
    "D": block(47, 49, 1, 2),
    "E": block(49, 50, 18, 20),
}
LANDING_COLUMNS = (14, 15, 20, 22, 23, 35, 37, 39, 46)
NAVAL_ROWS = {"light": 22, "heavy": 13}
"""The northernmost row that each kind of ship reaches."""

LEGEND = {
    "sea": Style("Sea", "water", "#b9d7e6"),
    "clear": Style("Clear", "fill", "#f1e8cc"),
    "broken": Style("Broken", "sand", "#e4d3a5"),
    "rough": Style("Rough", "hills", "#d2b988"),
    "mountain": Style("Mountain", "mountains", "#b79a72"),
    "peak": Style("Peak", "mountains", "#8d7a6a"),
    "marsh": Style("Marsh", "marsh", "#c9dab9"),
    "city": Style("City", "fill", "#d3c3bb"),
    "built-up": Style("City blocks", "town", "#7a6a63"),
    "village": Style("Village", "village", "#6b5b4b"),
    "airfield": Style("Airfield", "airfield", "#3c4650"),
    "port": Style("Port", "port", "#24506e"),
    "installation": Style("Installation", "base", "#7b3b35"),
    "landing": Style("Landing hex", "beach", "#2f7fb0"),
    **{f"staging-{letter.lower()}": Style("Staging Area", "tint", "#c0504d") for letter in STAGING},
    "light-naval-range": Style("In range of light ships", "none"),
    "heavy-naval-range": Style("In range of heavy ships", "none"),
    "light-naval-line": Style("Light naval range line", "line", "#3f8fc4"),
    "heavy-naval-line": Style("Heavy naval range line", "line", "#22406e"),
    "control-zone": Style("Airport control zone", "line", "#8a5aa0"),
    "river": Style("River", "river", "#4f93c0"),
    "road": Style("Road", "road", "#8a4b2d"),
    "trail": Style("Trail", "trail", "#7d6a4e"),
}


def lay_ground(draft: Draft) -> None:
    frame = draft.frame
    # Hormuz Island, in the south-east corner, plays no part.
    land = sources.fine_land(frame).difference(box(30, 31, 60, 50))
    draft.outline("land", land)
    heights = sources.fine_heights(frame)
    levels = (("peak", PEAK), ("mountain", MOUNTAIN), ("rough", ROUGH), ("broken", BROKEN), ("clear", -1))
    for hex, share in frame.cover(land).items():
        if share > 0.3 or hex in PRINTED_PLACES:
            draft.terrain[hex] = next(terrain for terrain, least in levels if np.mean(heights[hex]) > least)
    for terrain, hexes in {**HILLS, "marsh": MARSH, "city": CITY}.items():
        draft.paint((hex for hex in hexes.split() if draft.terrain[hex] != "sea"), terrain)
    draft.mark((hex for hex, terrain in draft.terrain.items() if terrain == "city" and hex != "2629"), "built-up")


def lay_ways(draft: Draft) -> None:
    def going(here: str, there: str) -> float | None:
        return {"sea": None, "peak": None, "mountain": 3, "marsh": 3}.get(draft.terrain[there], 1)

    for feature, routes in (("road", ROADS), ("trail", TRAILS)):
        for route in routes:
            draft.road(feature, route.split(), going)
    for course in RIVERS:
        bends = [MultiPoint([draft.frame.point(hex) for hex in word.split("/")]).centroid for word in course.split()]
        draft.river("river", draft.frame.line(bends))
    for (one, another), features in draft.hexsides.items():
        if "sea" in (draft.terrain[one], draft.terrain[another]):
            features.discard("river")


def mark_places(draft: Draft) -> None:
    for hex, (name, feature) in (PRINTED_PLACES | OTHER_PLACES).items():
        draft.place(hex, name, feature)
    for hex in PRINTED_PLACES:
        draft.cite(hex, "printed", "hex", "features")
    for letter, hexes in STAGING.items():
        draft.paint((hex for hex in hexes if draft.terrain[hex] != "clear"), "broken")
        draft.mark(hexes, f"staging-{letter.lower()}")
        draft.label(f"Staging {letter}", hexes[len(hexes) // 2], size="small")
    for column in LANDING_COLUMNS:
        draft.mark([max(hex for hex in block(column, column, 1, 36) if draft.terrain[hex] != "sea")], "landing")
    for weight, row in NAVAL_ROWS.items():
        draft.mark(block(10, 50, row, 36), f"{weight}-naval-range")
        draft.border(f"{weight}-naval-line", block(10, 50, row, 36))
    draft.border("control-zone", draft.frame.grid.within("3924", 2))
    draft.label("Strait of Hormuz", "3632", "sea", size="large")
    draft.label("Kuh-e Genu", "2309", "range")


def main() -> None:
    frame = Frame("tmerc +lat_0=27.25 +lon_0=56.25", 1.513, 90.53, (-37.99, 33.03), block(10, 50, 1, 36), pins=PINS)
    draft = Draft(frame, "sea")
    lay_ground(draft)
    lay_ways(draft)
    mark_places(draft)
    credit = f"A reconstruction, not the printed map. {sources.GSHHG} {sources.GLOBE}"
    draft.write("light_division", LEGEND, credit)


if __name__ == "__main__":
    main()
