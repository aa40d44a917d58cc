"""Describes a scenario's map: hexes, megahexes, bases and the lines-of-communication boxes."""

from collections.abc import Hashable, Iterator, Mapping
from functools import cached_property
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from games.kit.board import Board, HexsideRow, Style
from games.kit.cache import Cache
from games.kit.paths import UNLIMITED, Reach, costs_from, reach
from games.sacred_oil.rows import BaseRow, BoxRow, Charts, NationRow, ScenarioSheet, TerrainRow

MP = 4
"""Ground movement is counted in quarters of a movement point, for the railways' sake (5.6)."""
BARRED = 10_000
MEGAHEX_RADIUS = 4
_MEGAHEX_STEPS = ((9, -4), (4, 5))
_LINK_FLIGHT = 5
_NEIGHBOURS_KEPT, _SEARCHES_KEPT, _MEMOS_KEPT = 100_000, 2000, 200
_SUPPLY_SEARCHES_KEPT, _SURROUNDINGS_KEPT = 500, 20
NO_RIVER, MINOR_RIVER, MAJOR_RIVER = 0, 1, 2


def quarters(points: str) -> int:
    if points == "no":
        return BARRED
    whole, _, parts = points.partition("/")
    return int(whole) * MP // int(parts or 1)


def points(cost: int) -> str:
    """Format quarters of a movement point as a player writes them."""
    whole, rest = divmod(cost, MP)
    return f"{whole if whole or not rest else ''}{('', '¼', '½', '¾')[rest]}"


class Edge(Struct, frozen=True, gc=False):
    """Describes the way from one land hex into the next. Costs are for Tactical Mode, Road Mode and alpine troops."""

    to: str
    costs: tuple[int, int, int]
    unbridged: tuple[int, int, int]
    """The costs with the bridge down."""
    river: int
    road: bool
    rail: bool
    alpine: bool

    @property
    def bridge(self) -> bool:
        return bool(self.river) and (self.road or self.rail)


class PlainSteps(dict[str, tuple[tuple[str, int], ...]]):
    """Maps each hex to its steps for one kind of mover, where only terrain matters. It fills itself on demand."""

    def __init__(self, geo: "Geography", column: int, factor: int, extra: int) -> None:
        self.geo, self.column, self.factor, self.extra = geo, column, factor, extra

    def __missing__(self, here: str) -> tuple[tuple[str, int], ...]:
        costs = ((there, edge.costs[self.column]) for there, edge in self.geo.edges(here).items())
        steps = self[here] = tuple((there, cost * self.factor + self.extra) for there, cost in costs if cost < BARRED)
        return steps


class Geography:
    def __init__(
        self,
        board: Board,
        sheet: ScenarioSheet,
        charts: Charts,
        nations: Mapping[str, NationRow],
        terrain: Mapping[str, TerrainRow],
        bases: list[BaseRow],
        boxes: dict[str, BoxRow],
    ) -> None:
        self.board, self._charts, self._terrain_chart = _playing_area(board, sheet), charts, terrain
        self.costs = {
            name: (quarters(row.tactical), quarters(row.road), quarters(row.alpine or row.tactical))
            for name, row in terrain.items()
        }
        self.grid, self.features, self.terrain = self.board.grid, self.board.features, self.board.terrain
        owners = {row.feature: code for code, row in nations.items() if row.feature}
        self.nation = {name: owners[each] for name, found in self.features.items() for each in found if each in owners}
        self.cities = frozenset(name for name, features in self.features.items() if "city" in features)
        self.towns = self.cities | {name for name, features in self.features.items() if "urban" in features}
        self.boxes = boxes if sheet.strategic_map else {}
        self.bases = {row.hex or row.name: row for row in bases if row.hex in self.grid or row.box in self.boxes}
        self.base_names = {row.name: site for site, row in self.bases.items()}
        self.entries = {name: box.name for box in self.boxes.values() for name in box.entry if name in self.grid}
        self._edges: dict[str, dict[str, Edge]] = {}
        self._ways_in: dict[str, Edge | None] = {}
        self._road_steps: dict[str, tuple[tuple[str, int], ...]] = {}
        self._apart: dict[str, dict[str, int]] = {}
        self._zones: dict[tuple[str, frozenset[str], bool], tuple[str, ...]] = {}
        self._neighbours: Cache[tuple[str, ...]] = Cache(_NEIGHBOURS_KEPT)
        self._plain: Cache[PlainSteps] = Cache(_MEMOS_KEPT)
        self._flights: Cache[Reach] = Cache(_SEARCHES_KEPT)
        self._distances: Cache[dict[str, int]] = Cache(_SEARCHES_KEPT)
        self._borders: Cache[frozenset[str]] = Cache(_MEMOS_KEPT)
        self._surroundings: Cache[frozenset[str]] = Cache(_SURROUNDINGS_KEPT)
        self._memos: Cache[dict[Any, Any]] = Cache(_MEMOS_KEPT)
        self._supply_memos: Cache[dict[Any, Any]] = Cache(_MEMOS_KEPT)
        self.supply_searches: Cache[list[Any]] = Cache(_SUPPLY_SEARCHES_KEPT)
        self.zone_maps: Cache[dict[str, tuple[str, ...]]] = Cache(_MEMOS_KEPT)

    def memo(self, circumstances: Hashable) -> dict[Any, Any]:
        """Return a dictionary for caching answers that depend on nothing but the circumstances given."""
        return self._memos.get(circumstances, dict)

    def supply_memo(self, circumstances: Hashable) -> dict[Any, Any]:
        """Return a memo for supply lines. These change with every move, so are kept from crowding out the others."""
        return self._supply_memos.get(circumstances, dict)

    def ground(self, name: str) -> TerrainRow:
        """Return a hex's row of the terrain chart. A city or an urban area replaces the terrain under it."""
        kind = "city" if name in self.cities else "urban" if name in self.towns else self.terrain[name]
        return self._terrain_chart[kind]

    def is_land(self, name: str) -> bool:
        return self.ground(name).tactical != "no"

    def has(self, name: str, feature: str) -> bool:
        """Tell whether a road or a railway reaches the hex."""
        return name in self._served[feature]

    @cached_property
    def _served(self) -> dict[str, set[str]]:
        served: dict[str, set[str]] = {"road": set(), "rail": set()}
        for row in self.board.hexsides:
            for feature in served.keys() & row.features:
                ends = ((row.hex, row.neighbour), (row.neighbour, row.hex))
                served[feature].update(here for here, there in ends if self.is_land(there))
        return served

    def edges(self, name: str) -> Mapping[str, Edge]:
        found = self._edges.get(name)
        if found is None:
            found, plain, between = {}, self._ways_in, self.board.between
            for there in self.grid.neighbours(name):
                if side := between(name, there):
                    edge = self._edge(there, side)
                elif there in plain:
                    edge = plain[there]
                else:
                    edge = plain[there] = self._edge(there, side)
                if edge is not None:
                    found[there] = edge
            self._edges[name] = found
        return found

    def _edge(self, there: str, side: frozenset[str]) -> Edge | None:
        """Compute the costs across a hexside. A road is no help into a city, but its bridge still counts (5.5)."""
        costs, ground = self.costs, self.ground(there)
        if ground.tactical == "no":
            return None
        overland = costs[ground.name]
        if not side:
            return Edge(there, overland, overland, NO_RIVER, False, False, False)
        river = MAJOR_RIVER if "major-river" in side else MINOR_RIVER if "minor-river" in side else NO_RIVER
        road, rail = "road" in side, "rail" in side
        alpine = "alpine" in side and not (road or rail)
        crossing = costs[("", "minor-river", "major-river")[river]] if river else (0, 0, 0)
        a, b, c = (cost + extra for cost, extra in zip(overland, crossing, strict=True))
        if alpine:
            return Edge(there, costs["alpine"], costs["alpine"], river, road, rail, alpine)
        usual = costs["road"] if road and there not in self.cities else overland if road or rail else (a, b, c)
        return Edge(there, usual, (a, b, c) if river else usual, river, road, rail, alpine)

    def zone_around(self, name: str, closed: frozenset[str], *, climbs: bool) -> tuple[str, ...]:
        """Return the neighbours that a zone of control can reach into (6.1)."""
        found = self._zones.get((name, closed, climbs))
        if found is None:
            edges = (edge for edge in self.edges(name).values() if climbs or not edge.alpine)
            around = (
                edge.to for edge in edges if edge.to not in self.cities and self.nation.get(edge.to) not in closed
            )
            found = self._zones[name, closed, climbs] = tuple(around)
        return found

    def plain_steps(self, column: int, factor: int, extra: int) -> PlainSteps:
        """Return the steps for a column of the terrain chart, a multiplier and a surcharge on each hex."""
        return self._plain.get((column, factor, extra), lambda: PlainSteps(self, column, factor, extra))

    def beside(self, sites: frozenset[str]) -> frozenset[str]:
        """Return the hexes next to any of some sites, and those of the sites that are off the map."""

        def find() -> frozenset[str]:
            on_map = self.grid.axial.keys() & sites
            return (sites - on_map).union(*map(self.grid.neighbours, on_map))

        return self._surroundings.get(sites, find)

    def beside_countries(self, countries: frozenset[str]) -> frozenset[str]:
        """Return the hexes in some countries, and those next to them."""

        def find() -> frozenset[str]:
            inside = [name for name, nation in self.nation.items() if nation in countries]
            return frozenset(inside).union(*map(self.grid.neighbours, inside))

        return self._borders.get(countries, find)

    def distances_to(self, goal: str, limit: int = UNLIMITED) -> dict[str, int]:
        """Return the cost in Road Mode between a hex and every other within the limit, over an empty map."""
        return self._distances.get((goal, limit), lambda: costs_from(goal, self._by_road, limit))

    def _by_road(self, here: str) -> tuple[tuple[str, int], ...]:
        if (steps := self._road_steps.get(here)) is None:
            edges = self.edges(here).values()
            steps = self._road_steps[here] = tuple([(edge.to, edge.costs[1]) for edge in edges if not edge.alpine])
        return steps

    def bridges_near(self, centre: str, distance: int) -> tuple[str, ...]:
        """Return each bridge with an end within some hexes of a site, as its two hexes with a space between."""

        def find() -> tuple[str, ...]:
            sites = self.grid.within(centre, distance) if centre in self.grid else []
            served = self._served["road"].intersection(sites) | self._served["rail"].intersection(sites)
            ends = (sorted((site, edge.to)) for site in served for edge in self.edges(site).values() if edge.bridge)
            return tuple(sorted({" ".join(each) for each in ends}))

        return self._neighbours.get((centre, distance), find)

    @cached_property
    def borders(self) -> dict[str, int]:
        """Return each land hex on the rim of the map, with a number for the one of the four edges that it is on."""
        at = self.grid.coordinates
        columns, rows = zip(*at.values(), strict=True)
        bounds = ((0, min(columns)), (0, max(columns)), (1, min(rows)), (1, max(rows)))
        rim = (name for name in at if len(self.grid.neighbours(name)) < 6 and self.is_land(name))
        return {name: bounds.index(min(bounds, key=lambda bound: abs(at[name][bound[0]] - bound[1]))) for name in rim}

    @cached_property
    def towns_of(self) -> dict[str, list[str]]:
        """Return each country's cities and urban hexes."""
        found: dict[str, list[str]] = {}
        for name in sorted(self.towns):
            found.setdefault(self.nation.get(name, ""), []).append(name)
        return found

    def label(self, site: str) -> str:
        return self.board.label(site) if site in self.grid else site

    # Megahexes (2.1). Each is known by the hex nearest its centre.

    @cached_property
    def megahexes(self) -> dict[str, list[str]]:
        a, b = self._charts.megahex_centre
        q0, r0 = a, b - (a + 1) // 2
        members: dict[tuple[int, int], list[tuple[int, str]]] = {}
        for name, (q, r) in self.grid.axial.items():
            distance, cell = _nearest_centre(q - q0, r - r0)
            members.setdefault(cell, []).append((distance, name))
        return {min(hexes)[1]: [name for _, name in sorted(hexes)] for hexes in members.values()}

    @cached_property
    def _megahex(self) -> dict[str, str]:
        return {name: centre for centre, hexes in self.megahexes.items() for name in hexes}

    @cached_property
    def gridded(self) -> Board:
        """Return the map as it is drawn for aircraft and ships, with a white line round each megahex (2.1)."""
        board, zone = self.board, self.zone
        pairs = ((one, another) for one in board.hexes for another in self.grid.neighbours(one) if one < another)
        lines = [HexsideRow(one, another, ["megahex"]) for one, another in pairs if zone(one) != zone(another)]
        sheet = replace(board.sheet, legend={"megahex": Style("Megahex", "line", "#ffffff")} | board.sheet.legend)
        return Board(sheet, board.hexes.values(), [*lines, *board.hexsides], board.outlines, board.labels)

    def zone(self, site: str) -> str:
        """Return the megahex of a hex. A box or an off-map base is a zone of its own."""
        return self._megahex.get(site, site)

    @cached_property
    def airspace(self) -> dict[str, str]:
        """Return the megahexes that lie wholly within one country (40.2)."""
        owners = {centre: {self.nation.get(name, "") for name in hexes} for centre, hexes in self.megahexes.items()}
        return {centre: min(nations) for centre, nations in owners.items() if len(nations) == 1 and min(nations)}

    @cached_property
    def touching(self) -> dict[str, list[str]]:
        return {
            centre: sorted({self.zone(there) for name in hexes for there in self.grid.neighbours(name)} - {centre})
            for centre, hexes in self.megahexes.items()
        }

    # The lines of communication (12).

    @cached_property
    def links(self) -> dict[str, list[tuple[str, str]]]:
        """Return where each box, off-map base and entry hex leads, and by what kind of connection."""
        links: dict[str, list[tuple[str, str]]] = {}
        for one, another, kind in self._connections():
            links.setdefault(one, []).append((another, kind))
            links.setdefault(another, []).append((one, kind))
        return links

    def _connections(self) -> Iterator[tuple[str, str, str]]:
        for box in self.boxes.values():
            for kind in ("rail", "road", "undeveloped", "sea_lane"):
                yield from ((box.name, there, kind) for there in getattr(box, kind))
            yield from ((box.name, name, "entry") for name in box.entry if name in self.grid)
        yield from ((site, base.box, "base") for site, base in self.bases.items() if base.box)

    @cached_property
    def approaches(self) -> dict[str, list[tuple[str, int]]]:
        """Return the entry hexes that an off-map base reaches directly, with the distance, and the reverse (32.3.1)."""
        found: dict[str, list[tuple[str, int]]] = {}
        for site, base in self.bases.items():
            for code, _, distance in (entry.partition(":") for entry in base.entries):
                for name in (name for name, box in self.entries.items() if box == code):
                    found.setdefault(site, []).append((name, int(distance)))
                    found.setdefault(name, []).append((site, int(distance)))
        return found

    @cached_property
    def _airways(self) -> dict[str, list[tuple[str, int, bool]]]:
        """Return each leg of a flight with its length (29.4.1), and whether it keeps to the sea (40.2.1)."""
        ways = {centre: [(there, 1, False) for there in around] for centre, around in self.touching.items()}
        for site, links in self.links.items():
            for there, kind in links:
                length = {"entry": 0, "base": 1}.get(kind, _LINK_FLIGHT)
                ways.setdefault(self.zone(site), []).append((self.zone(there), length, kind == "sea_lane"))
        for site, approaches in self.approaches.items():
            ways.setdefault(self.zone(site), []).extend((self.zone(there), far, False) for there, far in approaches)
        return ways

    def flights(self, site: str, closed: frozenset[str] = frozenset()) -> Reach:
        """Return the shortest flight paths between a place and every zone, keeping out of some countries' air space."""

        def steps(here: str) -> Iterator[tuple[str, int]]:
            for there, length, by_sea in self._airways.get(here, ()):
                owner = self.boxes[there].owner if there in self.boxes else self.airspace.get(there)
                if by_sea or owner not in closed:
                    yield there, length

        return self._flights.get((self.zone(site), closed), lambda: reach(self.zone(site), steps))

    def apart(self, one: str, another: str) -> int:
        """Return the distance in megahexes, as an aircraft counts it."""
        zones = self._megahex
        if (start := zones.get(one, one)) not in self._apart:
            self._apart[start] = self.flights(one).cost
        return self._apart[start].get(zones.get(another, another), BARRED)

    # The sea.

    def is_sea(self, name: str) -> bool:
        return self.terrain.get(name) == "sea"

    def navigable(self, name: str) -> bool:
        return self.is_sea(name) or "coast" in self.features.get(name, ())

    def waters(self, name: str) -> tuple[str, ...]:
        """Return the hexes that a ship can pass to. Two coasts join only by the same water, or up a river."""
        return self._neighbours.get(name, lambda: tuple(self._waters(name)))

    def _waters(self, name: str) -> Iterator[str]:
        around = filter(self.navigable, self.grid.neighbours(name))
        if self.is_sea(name):
            yield from around
            return
        seas = self._seas_beside(name)
        for there in around:
            if self.is_sea(there) or not (seas and (beyond := self._seas_beside(there))) or seas & beyond:
                yield there

    def _seas_beside(self, name: str) -> set[str]:
        return set(filter(self.is_sea, self.grid.within(name, 1)))


def _playing_area(board: Board, sheet: ScenarioSheet) -> Board:
    if sheet.area is None:
        return board
    west, east, north, south = sheet.area
    at = board.grid.coordinates
    return board.part(lambda name: west <= at[name][0] <= east and north <= at[name][1] <= south)


def _nearest_centre(q: int, r: int) -> tuple[int, tuple[int, int]]:
    """Return the distance to the centre of the megahex that holds an axial position, and which megahex that is."""
    (q1, r1), (q2, r2) = _MEGAHEX_STEPS
    area = q1 * r2 - q2 * r1
    i0, j0 = (q * r2 - r * q2) // area, (r * q1 - q * r1) // area
    for i, j in ((i0, j0), (i0 + 1, j0), (i0, j0 + 1), (i0 + 1, j0 + 1)):
        dq, dr = q - i * q1 - j * q2, r - i * r1 - j * r2
        distance = (abs(dq) + abs(dr) + abs(dq + dr)) // 2
        if distance <= MEGAHEX_RADIUS:
            return distance, (i, j)
    raise AssertionError("megahexes tile the plane")
