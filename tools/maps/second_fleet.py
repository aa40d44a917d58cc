"""Draws the 2nd Fleet map: `python -m tools.maps.second_fleet`."""

import csv
from itertools import pairwise
from typing import Any

import shapely
from shapely import Geometry

from games.kit.board import Style
from tools.maps import sources
from tools.maps.atlas import read
from tools.maps.draft import GAMES, Draft
from tools.maps.frame import Frame, block

LEGEND = {
    "sea": Style("Sea", "water", "#cfe3ee"),
    "coastal": Style("Coastal", "water", "#bcd9e3"),
    "land": Style("Land", "fill", "#e4dfc2"),
    "drift-ice": Style("Drift ice", "ice", "#e0edf3"),
    "pack-ice": Style("Pack ice", "ice", "#f7fafc"),
    "fiord": Style("Fiord", "tint", "#3f8f7a"),
    "seamount": Style("Sub-oceanic mountains", "tint", "#6f5fa8"),
    "sosus": Style("SOSUS", "tint", "#c9a227"),
    "port": Style("Port", "port", "#27384a"),
    "airfield": Style("Airfield", "airfield", "#27384a"),
    "strip": Style("Landing strip", "village", "#5b6672"),
    "shore": Style("Land hexside", "blocked", "#8a7a55"),
    "zone": Style("Air zone boundary", "line", "#6a4c93"),
}
CREDIT = f"A reconstruction, not the printed map. {sources.NATURAL_EARTH} {sources.ETOPO5}"
PACK = GAMES / "second_fleet/pack"
COUNTRIES = {"NOR": "NO", "RUS": "SO", "GBR": "UK", "ISL": "IC", "IRL": "IE", "SWE": "SE", "FRO": "DK", "GRL": "DK"}
LAST_NORTHERN_ROW = 22
MAINLAND = 8
"""The area in hexes from which a piece of land is more than an island."""
RELIEF = 330
"""The spread of depths, in metres, that makes a deep hex mountainous."""


def zone_of(hex: str) -> str:
    column, row = int(hex[:2]), int(hex[2:])
    if row <= 10 + (column >= 26):
        return "barents" if column >= 26 else "svalbard"
    if column >= 26 and row <= 26:
        return "norwegian"
    if row <= LAST_NORTHERN_ROW:
        return "greenland"
    if column >= 28:
        return "british"
    return "iceland" if row <= 33 else "atlantic" if column >= 15 else "labrador"


def build() -> tuple[Draft, list[tuple[str, ...]]]:
    data = read("second_fleet.toml")
    ground = data["ground"]
    pins = {hex: (lat, lon) for hex, (_, lat, lon) in data["printed"].items() if hex not in ground["unpinned"]}
    frame = Frame("aeqd +lat_0=67 +lon_0=-5", 78.568, 124.66, (-442.67, 2487.91), block(1, 42, 1, 44), pins=pins)
    draft, land = Draft(frame, "sea"), sources.natural_earth(frame, "land")
    add_coasts(draft, land, data)
    add_ice(draft, data["ice"])
    add_depths(draft, data["sosus"]["lines"])
    add_bases(draft, data["printed"])
    for one, another in frame.sides:
        if zone_of(one) != zone_of(another):
            draft.between(one, another).add("zone")
    for text, hex in data["labels"].items():
        draft.label(text, hex, "sea")
    draft.outline("land", land, smallest=0.01)
    return draft, waters(draft, land, ground)


def add_coasts(draft: Draft, land: Geometry, data: dict[str, Any]) -> None:
    """A hex is coastal if it has both land and a way to the open sea. A side that is all land blocks ships."""
    frame, ground, share = draft.frame, data["ground"], draft.frame.cover(land)
    channels = {tuple(sorted(pair)) for chain in ground["channels"] for pair in pairwise(chain.split())}
    shores = {tuple(chain.split()) for chain in ground["shores"]}
    for one, another in frame.sides:
        if min(share[one], share[another]) > 0.03:
            edge = frame.polygons[one].buffer(0.001).intersection(frame.polygons[another].exterior)
            if edge.intersection(land).length > 0.9 * edge.length or {one, another} & set(ground["inland"]):
                shores.add((one, another))
    shores -= channels
    wet, frontier = {"2520"}, ["2520"]
    while frontier:
        here = frontier.pop()
        for there in frame.grid.neighbours(here):
            pair = tuple(sorted((here, there)))
            watery = share[there] < 0.93 and there not in ground["inland"]
            if there not in wet and pair not in shores and (watery or pair in channels):
                wet.add(there)
                frontier.append(there)
    draft.paint(set(frame.hexes) - wet, "land")
    draft.paint(
        (hex for hex in wet if (share[hex] > 0.02 or hex in data["printed"]) and hex not in ground["sea"]), "coastal"
    )
    for one, another in sorted(shores):
        if one in wet and another in wet:
            draft.between(one, another).add("shore")
    draft.cite(("3720", "3820"), "example", "features")


def add_ice(draft: Draft, edges: dict[str, list[list[float]]]) -> None:
    for terrain in ("drift", "pack"):
        edge = [(lat, lon) for lat, lon in edges[terrain]]
        frozen = draft.frame.region([*edge, (84, -120), (84, 150)])
        kinds = ("sea", "drift-ice", "coastal") if terrain == "pack" else ("sea",)
        draft.paint((hex for hex in draft.frame.inside(frozen) if draft.terrain[hex] in kinds), f"{terrain}-ice")


def add_depths(draft: Draft, arrays: list[list[list[float]]]) -> None:
    frame, depths = draft.frame, sources.coarse_heights(draft.frame)
    open_sea = [hex for hex in frame.hexes if draft.terrain[hex] == "sea"]
    draft.mark((hex for hex in open_sea if depths[hex].max() < -700 and depths[hex].std() > RELIEF), "seamount")
    for points in arrays:
        line = frame.line([(lat, lon) for lat, lon in points]).buffer(0.5)
        draft.mark((hex for hex in frame.inside(line) if draft.terrain[hex] in ("sea", "drift-ice")), "sosus")


def add_bases(draft: Draft, printed: dict[str, list[Any]]) -> None:
    for hex, (name, _, _) in printed.items():
        draft.place(hex, name)
        draft.cite(hex, "printed", "name")
    with (PACK / "bases.csv").open(encoding="utf-8") as file:
        for base in csv.DictReader(file):
            draft.place(base["hex"], base["name"], *(base["facilities"].split() or ["strip"]))


def waters(draft: Draft, land: Geometry, ground: dict[str, list[str]]) -> list[tuple[str, ...]]:
    """Each hex's zone, sheet and country. Norway's more landlocked coastal hexes become fiords on the way."""
    frame = draft.frame
    mainland = frame.cover(shapely.union_all([part for part in shapely.get_parts(land) if part.area > MAINLAND]))
    shapes = {code: sources.countries(frame, code) for code in COUNTRIES}
    rows = []
    for hex in frame.hexes:
        country, coastal = "", draft.terrain[hex] == "coastal"
        if coastal or hex in ground["inland"]:
            country = COUNTRIES[min(shapes, key=lambda code: shapes[code].distance(frame.point(hex)))]
            country = "SV" if country == "NO" and int(hex[:2]) < 30 else "SO" if hex == "3605" else country
        islands = coastal and (
            hex in ground["islands"] or country == "SV" or (mainland[hex] < 0.02 and hex not in draft.names)
        )
        if hex in ground["fiords"] or (
            coastal and country == "NO" and mainland[hex] > 0.6 and hex not in ground["open"]
        ):
            draft.mark([hex], "fiord")
        sheet = "north" if int(hex[2:]) <= LAST_NORTHERN_ROW else "south"
        rows.append((hex, zone_of(hex), sheet, country, "yes" if islands else "", "reconstructed"))
    return rows


def main() -> None:
    draft, rows = build()
    draft.write("second_fleet", LEGEND, CREDIT)
    with (PACK / "waters.csv").open("w", newline="", encoding="utf-8") as file:
        header = ("hex", "zone", "sheet", "country", "islands_only", "provenance")
        csv.writer(file, lineterminator="\n").writerows([header, *rows])


if __name__ == "__main__":
    main()
