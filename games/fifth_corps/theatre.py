"""A scenario's part of the map: its edges, roads and bridges, worked out once."""

from collections.abc import Iterable
from itertools import chain
from typing import Any

from games.fifth_corps.rows import ExitZone, ForceRow, ScenarioSheet
from games.kit.board import Board
from games.kit.sides import SIDES

ROADS = frozenset({"road", "autobahn"})


def hexside(one: str, another: str) -> str:
    """The name of the side between two hexes, the same from either."""
    return " ".join(sorted((one, another)))


class Theatre:
    def __init__(self, whole: Board, sheet: ScenarioSheet, forces: Iterable[ForceRow]) -> None:
        self.sheet, self.forces = sheet, {row.unit: row for row in forces}
        self.board = board = whole.part(lambda hex: whole.grid.coordinates[hex][1] >= sheet.west)
        self.grid = grid = board.grid
        rows, files = (sorted({place[axis] for place in grid.coordinates.values()}) or [0] for axis in (0, 1))
        self._edges = {"south": (0, rows[0]), "north": (0, rows[-1]), "west": (1, files[0]), "east": (1, files[-1])}
        self.east_edge = files[-1]
        self.cities, self.airfields = self.having("city"), self.having("airfield")
        self.roads: dict[str, list[str]] = {}
        for side in board.hexsides:
            if ROADS.intersection(side.features):
                self.roads.setdefault(side.hex, []).append(side.neighbour)
                self.roads.setdefault(side.neighbour, []).append(side.hex)
        self.bridges = sorted({hexside(s.hex, s.neighbour) for s in board.hexsides if "bridge" in s.features})
        self.closed_to_nato = self.having("east") | {hex for hex in grid if self.file(hex) >= self.east_edge - 1}
        self.nato_frontier = self.around(self.closed_to_nato)
        self.gates = {hex: kind for hex in grid if (kind := self._leads_off(whole, hex))}
        """The hexes from which a road or an Autobahn leaves the map (5.42), and which it is."""
        self.entries = {side: self.along(sheet.entry.get(side, [])) for side in SIDES}
        self.sources = {side: self.along(sheet.supply.get(side, [])) for side in SIDES}
        self.exits: dict[str, ExitZone] = {hex: zone for zone in sheet.exits for hex in self.along([zone.edge])}
        self.cache: dict[object, Any] = {}
        """For tables that depend on the map alone."""

    def having(self, feature: str) -> frozenset[str]:
        return frozenset(hex for hex, features in self.board.features.items() if feature in features)

    def around(self, hexes: Iterable[str]) -> set[str]:
        """Every hex that has one of these for a neighbour."""
        return set(chain.from_iterable(map(self.grid.neighbours, hexes)))

    def file(self, hex: str) -> int:
        """The last two digits of a hex number, which grow eastwards."""
        return self.grid.coordinates[hex][1]

    def in_the_west(self, hex: str) -> bool:
        return "east" not in self.board.features[hex]

    def _leads_off(self, whole: Board, hex: str) -> str:
        cut = (whole.between(hex, there) for there in whole.grid.neighbours(hex) if there not in self.grid)
        kinds = {feature for features in cut for feature in features}
        kinds |= {feature.removeprefix("exit-") for feature in whole.features[hex]}
        return next((kind for kind in ("autobahn", "road") if kind in kinds), "")

    def along(self, stretches: Iterable[str]) -> list[str]:
        """The gates on some stretches of the map's edge."""
        found = set()
        for stretch in stretches:
            edge, _, span = stretch.partition(" ")
            first, last = map(int, (span or "0-99").split("-"))
            axis, line = self._edges[edge]
            places = ((hex, self.grid.coordinates[hex]) for hex in self.gates)
            found |= {hex for hex, place in places if place[axis] == line and first <= place[1 - axis] <= last}
        return sorted(found)
