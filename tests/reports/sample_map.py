"""A made-up map and scene that use every way of drawing."""

import math
from itertools import pairwise

from games.kit.board import Board, HexRow, HexsideRow, LabelRow, MapSheet, OutlineRow, Style
from games.kit.scene import Marker, Piece, Scene, Trace
from pbem.reports.symbols import FRAMED, SILHOUETTES

GROUNDS = {"fill": "#ebe6c8", "hills": "#dccb9a", "mountains": "#c4a878", "marsh": "#cfdcc0", "sand": "#f1dfae"}
SEAS = {"water": "#c3dcea", "deep-water": "#a9cbe2", "ice": "#e2eef3"}
FEATURES = {
    "woods": "#6b9a52",
    "village": "#5a4a3c",
    "town": "#5a4a3c",
    "city": "#7a4034",
    "airfield": "#44505c",
    "port": "#24557e",
    "base": "#7c2d2d",
    "oil": "#222222",
    "beach": "#f0d070",
    "tint": "#b060c0",
}
ALONG = {"river": "#4b93c9", "stream": "#4b93c9", "ridge": "#7a5a34", "blocked": "#333333", "border": "#a02c2c"}
ALONG |= {"line": "#7040a0"}
THROUGH = {"highway": "#c8452f", "road": "#8c6239", "trail": "#7a6040", "rail": "#333333", "access": "#555555"}
THROUGH |= {"bridge": "#222222"}
COLOURS = GROUNDS | SEAS | FEATURES | ALONG | THROUGH
LEGEND = {draw: Style(draw.capitalize(), draw, colour) for draw, colour in COLOURS.items()}


def at(a, b):
    return f"{a:02}{b:02}"


def sample_board(layout="columns", *, coast=True):
    grounds = [*SEAS][::-1] + [*GROUNDS] + ["fill"] * 2
    hexes = {at(a, b): HexRow(at(a, b), grounds[(a - 1) // 2]) for a in range(1, 21) for b in range(1, 15)}
    for number, feature in enumerate(FEATURES):
        hexes[at(18, number + 2)].features, hexes[at(18, number + 2)].name = [feature], f"{feature.title()}heim"
    for name in ("0703", "0704", "0803", "0904", "0804", "0905", "1004", "0709"):
        hexes[name].features = ["woods"]
    grid = Board(MapSheet(layout), hexes.values()).grid
    sides = [
        HexsideRow(at(9 + 2 * number, b), neighbour, [feature])
        for number, feature in enumerate(ALONG)
        for b in range(1, 8)
        for neighbour in grid.neighbours(at(9 + 2 * number, b))
        if int(neighbour[:2]) == 10 + 2 * number
    ]
    for number, feature in enumerate(THROUGH):
        way = [at(a, number + 2) for a in range(7, 10 if feature in ("bridge", "access") else 20)]
        sides += [HexsideRow(one, another, [feature]) for one, another in pairwise(way)]
    shore = [(560 + 30 * math.sin(v / 70) + 14 * math.sin(v / 23), v) for v in range(0, 1600, 10)]
    ring = [(u, v) if layout == "columns" else (v, -u) for u, v in (*shore, (2000, 1600), (2000, 0))]
    outlines = [OutlineRow("land", [round(value) for point in ring for value in point])] if coast else []
    labels = [LabelRow("Sample Sea", "0404", "sea", -20), LabelRow("The Peaks", "1208", "range")]
    return Board(MapSheet(layout, legend=LEGEND, credit="A made-up map"), hexes.values(), sides, outlines, labels)


def sample_scene():
    pieces = [
        Piece(
            name=f"{n}/11",
            side="ab"[n % 2],
            hex=at(2 + n % 15, 11 + n // 15),
            symbol=symbol,
            size="III" if symbol in FRAMED else "",
            values="14-10",
            badge="2" if n % 7 == 0 else "",
            spent=n % 9 == 8,
            colour="#8fa565" if n % 4 == 1 else "",
        )
        for n, symbol in enumerate([*FRAMED, *SILHOUETTES])
    ]
    pieces += [Piece(name=f"Stack{n}", side="a", hex="1309", symbol="armor", values="9-9") for n in range(4)]
    pieces += [Piece(name="Kirov", side="a", hex="0407", symbol="cruiser"), Piece(name="X1", side="b", hex="0407")]
    pieces += [Piece(name="Defender", side="b", hex="1409", symbol="infantry", values="3-4")]
    kinds = ("objective", "hazard", "works", "note")
    markers = [Marker(hex=at(8 + n, 9), label="10", meaning=kind, kind=kind) for n, kind in enumerate(kinds)]
    return Scene(when="Turn 2, Red's movement", pieces=pieces, markers=markers)


TRACES = [
    Trace("move", "a", ["1106", "1107", "1207", "1308", "1309"]),
    Trace("attack", "a", ["1309", "1409"]),
    Trace("loss", "b", ["1409"]),
    Trace("retreat", "b", ["1409", "1509", "1608"]),
    Trace("move", "b", ["1707", "1607", "1508", "1408", "1409"]),
    Trace("flight", "b", ["0102", "0407"]),
]
