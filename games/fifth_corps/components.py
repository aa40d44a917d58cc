"""Builds the components from a pack, and checks that its files agree."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any

from games.fifth_corps import schema
from games.kit.board import Board
from games.kit.cache import Cache
from games.kit.pack_io.files import BadPack, PackFault
from games.kit.packs import Pack
from games.kit.sides import SIDES

ROADS = frozenset({"road", "autobahn"})
_TABLES_KEPT = 200
FACES = range(1, 7)
ATTACK_KINDS: tuple[schema.AttackKind, ...] = ("prepared", "hasty", "march")
_CHART_KEYS = {
    "city": SIDES,
    "river": SIDES,
    "jamming": SIDES,
    "attack": ATTACK_KINDS,
    "maximum_fp": ("company", "battalion", "brigade", "regiment", "support"),
    "shifts": ("surrounded", "extra-hex", "smoke", "town", "river-all", "river-some", "river-engineer", "frozen"),
}


def hexside(one: str, another: str) -> str:
    """Return the name of the side between two hexes, the same from either."""
    return " ".join(sorted((one, another)))


class Theatre:
    """Cuts out a scenario's part of the map, and finds its edges, roads and bridges."""

    def __init__(self, whole: Board, sheet: schema.ScenarioSheet, forces: Iterable[schema.ForceRow]) -> None:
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
        self.closed_to_nato = self.having("east") | {hex for hex in grid if self.easting(hex) >= self.east_edge - 1}
        self.nato_frontier = self.around(self.closed_to_nato)
        self.edge_roads = {hex: kind for hex in grid if (kind := self._leads_off(whole, hex))}
        """The hexes from which a road or an Autobahn leaves the map (5.42), and which it is."""
        self.entries = {side: self.along(sheet.entry.get(side, [])) for side in SIDES}
        self.sources = {side: self.along(sheet.supply.get(side, [])) for side in SIDES}
        self.exits: dict[str, schema.ExitZone] = {hex: zone for zone in sheet.exits for hex in self.along([zone.edge])}
        self.step_costs: Cache[dict[str, Any]] = Cache(_TABLES_KEPT)
        self.supply_roads: Cache[frozenset[str]] = Cache(16)
        self.distances: Cache[dict[str, int]] = Cache(_TABLES_KEPT)

    def having(self, feature: str) -> frozenset[str]:
        return frozenset(hex for hex, features in self.board.features.items() if feature in features)

    def around(self, hexes: Iterable[str]) -> set[str]:
        """Return every hex that has one of these for a neighbour."""
        return set(chain.from_iterable(map(self.grid.neighbours, hexes)))

    def easting(self, hex: str) -> int:
        """Return the last two digits of a hex number, which grow eastwards."""
        return self.grid.coordinates[hex][1]

    def in_the_west(self, hex: str) -> bool:
        return "east" not in self.board.features[hex]

    def _leads_off(self, whole: Board, hex: str) -> str:
        cut = (whole.between(hex, there) for there in whole.grid.neighbours(hex) if there not in self.grid)
        kinds = {feature for features in cut for feature in features}
        kinds |= {feature.removeprefix("exit-") for feature in whole.features[hex]}
        return next((kind for kind in ("autobahn", "road") if kind in kinds), "")

    def along(self, stretches: Iterable[str]) -> list[str]:
        """Return the hexes where a road leaves the map on some stretches of its edge."""
        found = set()
        for stretch in stretches:
            edge, _, span = stretch.partition(" ")
            first, last = map(int, (span or "0-99").split("-"))
            axis, line = self._edges[edge]
            places = ((hex, self.grid.coordinates[hex]) for hex in self.edge_roads)
            found |= {hex for hex, place in places if place[axis] == line and first <= place[1 - axis] <= last}
        return sorted(found)


@dataclass
class Components:
    charts: schema.Charts
    counters: dict[str, schema.CounterRow]
    march_order: list[schema.ColumnRow]
    odds: dict[str, schema.OddsRow]
    """By terrain, such as `rough+woods`."""
    results: dict[tuple[str, int], schema.ResultRow]
    """By kind of attack and die."""
    air_power: dict[int, schema.AirRow]
    weapons: dict[tuple[str, str], schema.WeaponRow]
    """By side and name."""
    theatres: dict[str, Theatre]

    @property
    def columns(self) -> int:
        return len(self.results["prepared", 1].defender)


def build(pack: Pack) -> Components:
    board = Board.from_pack(pack)
    sheets = sorted(pack.documents("scenarios/*.toml", schema.ScenarioSheet).items(), key=lambda pair: pair[1].turns)
    results = pack.rows("results.csv", schema.ResultRow)
    components = Components(
        pack.document("charts.toml", schema.Charts),
        {row.name: row for row in pack.rows("counters.csv", schema.CounterRow)},
        pack.rows("march-order.csv", schema.ColumnRow),
        {terrain: row for row in pack.rows("odds.csv", schema.OddsRow) for terrain in row.terrains},
        {(kind, getattr(row, kind)): row for row in results for kind in ATTACK_KINDS},
        {row.die: row for row in pack.rows("air-power.csv", schema.AirRow)},
        {(row.side, row.name): row for row in pack.rows("weapons.csv", schema.WeaponRow)},
        {name: Theatre(board, sheet, pack.rows(f"scenarios/{name}.csv", schema.ForceRow)) for name, sheet in sheets},
    )
    faults = [*_counter_faults(pack, components), *_table_faults(components, board)]
    for name, theatre in components.theatres.items():
        faults += [PackFault(f"scenarios/{name}.toml", 0, *fault) for fault in _sheet_faults(components, theatre)]
        for number, row in enumerate(pack.rows(f"scenarios/{name}.csv", schema.ForceRow), start=2):
            faults += [PackFault(f"scenarios/{name}.csv", number, *f) for f in _force_faults(components, theatre, row)]
    if faults:
        raise BadPack(faults)
    return components


def _counter_faults(pack: Pack, components: Components) -> Iterator[PackFault]:
    for name, count in Counter(row.name.lower() for row in pack.rows("counters.csv", schema.CounterRow)).items():
        if count > 1 or len(name.split()) != 1 or name.isdigit():
            yield PackFault("counters.csv", 0, "name", f'"{name}" must be one word, not a number, and used once')
    for number, column in enumerate(components.march_order, start=2):
        for name in column.units:
            if name not in components.counters or components.counters[name].formation != column.division:
                yield PackFault("march-order.csv", number, "units", f"{name} is not a counter of {column.division}")


def _table_faults(components: Components, board: Board) -> Iterator[PackFault]:
    charts = components.charts
    for chart, keys in _CHART_KEYS.items():
        if missing := [key for key in keys if key not in getattr(charts, chart)]:
            yield PackFault("charts.toml", 0, chart, f"there is no figure for {missing[0]}")
    if not charts.airdrop or not charts.nuclear_schedule:
        yield PackFault("charts.toml", 0, "", "airdrop and nuclear_schedule each need at least one figure")
    terrains = sorted({*board.terrain.values(), "flat"})
    for terrain in terrains:
        if terrain not in charts.terrain:
            yield PackFault("charts.toml", 0, "terrain", f"there is no cost for {terrain}")
    for terrain in ("city", "city+engineer", *terrains, *(f"{terrain}+woods" for terrain in terrains)):
        if terrain not in components.odds:
            yield PackFault("odds.csv", 0, "terrains", f"no row covers {terrain}")
    for die in FACES:
        if die not in components.air_power:
            yield PackFault("air-power.csv", 0, "die", f"there is no row for a {die}")
        for kind in ATTACK_KINDS:
            if (kind, die) not in components.results:
                yield PackFault("results.csv", 0, kind, f"there is no row for a {die}")
    if len({len(cells) for row in components.results.values() for cells in (row.attacker, row.defender)}) != 1:
        yield PackFault("results.csv", 0, "", "every row must have the same number of results")


def _sheet_faults(components: Components, theatre: Theatre) -> Iterator[tuple[str, str]]:
    sheet = theatre.sheet
    if not sheet.levels:
        yield "levels", "there must be at least one level of victory"
    if not theatre.forces:
        yield "", "the CSV file of the same name must list the scenario's forces"
    for hex in sheet.objectives:
        if hex not in theatre.grid:
            yield "objectives", f"{hex} is not in play"
    for side, stock in sheet.weapons.items():
        for name in stock:
            if (side, name) not in components.weapons:
                yield "weapons", f"weapons.csv has no {name} for side {side}"


def _force_faults(components: Components, theatre: Theatre, row: schema.ForceRow) -> Iterator[tuple[str, str]]:
    counter = components.counters.get(row.unit)
    if counter is None:
        yield "unit", f"counters.csv has no {row.unit}"
    elif row.arrives == "by-road" and not theatre.entries[counter.side]:
        yield "arrives", "no road or Autobahn leaves the map on this side's entry edge"
    elif row.arrives in ("set-up", "hidden") and counter.side == "a" and (row.within or not row.hex):
        yield "hex", "a Pact unit that starts on the map needs a fixed hex"
    if row.hex and row.hex not in theatre.grid:
        yield "hex", f"{row.hex} is not in play"
    if row.arrives in ("by-road", "by-air") and not 1 <= row.turn <= theatre.sheet.turns:
        yield "turn", f"give a turn from 1 to {theatre.sheet.turns}"
