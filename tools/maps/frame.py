"""Lays a hex grid on the Earth.

All shapes in this tool are in drawing coordinates, those of `Grid.centre`: neighbouring centres are 1 apart.
"""

import math
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import TypeAlias

import numpy as np
import shapely
from numpy.typing import NDArray
from pyproj import Proj
from scipy.spatial import KDTree
from shapely import Geometry, LineString, Point, Polygon

from games.kit.board import Board, HexRow, MapSheet
from games.kit.grid import Layout

LatLon = tuple[float, float]
Place: TypeAlias = str | LatLon | Point
"""A hex number, a latitude and longitude, or a point in drawing coordinates."""
Array = NDArray[np.float64]

HEX_RADIUS = 1 / math.sqrt(3)
PIN_REACH = 3.5
"""The distance in hexes at which a pin drags the ground half as far as it moves its own place."""


def block(a_first: int, a_last: int, b_first: int, b_last: int, sheet: str = "") -> list[str]:
    """The hex numbers of a rectangle, both ends included."""
    return [f"{sheet}{a:02}{b:02}" for a in range(a_first, a_last + 1) for b in range(b_first, b_last + 1)]


class Frame:
    """`km` is the distance between centres, `bearing` the direction in which A grows, `origin` where 0000 would be.

    `pins` name places that must fall on a given hex. The ground around each is bent smoothly to bring it there.
    """

    def __init__(
        self,
        projection: str,
        km: float,
        bearing: float,
        origin: tuple[float, float],
        hexes: Iterable[str],
        layout: Layout = "columns",
        sheets: Mapping[str, tuple[int, int]] | None = None,
        pins: Mapping[str, LatLon] | None = None,
    ) -> None:
        self.km, self.layout, self.sheets = km, layout, dict(sheets or {})
        sheet = MapSheet(layout=layout, sheets=self.sheets)
        self.grid = Board(sheet, (HexRow(hex=name, terrain="") for name in hexes)).grid
        self.hexes = list(self.grid)
        self._proj, self._origin = Proj(f"+proj={projection} +ellps=WGS84 +units=km"), np.array(origin)
        sin, cos = math.sin(math.radians(bearing)), math.cos(math.radians(bearing))
        axes = [[sin, cos], [cos, -sin]] if layout == "columns" else [[cos, -sin], [-sin, -cos]]
        self._axes = km * np.array(axes)
        self._centres = KDTree([self.grid.centre(name) for name in self.hexes])
        self._pins = [self._unbent(np.array([[lon, lat]]))[0] for lat, lon in (pins or {}).values()]
        self._pulls = [self.grid.centre(name) - at for name, at in zip(pins or {}, self._pins, strict=True)]

    def _unbent(self, lon_lat: Array) -> Array:
        projected = np.column_stack(self._proj(lon_lat[:, 0], lon_lat[:, 1]))
        return np.asarray((projected - self._origin) @ np.linalg.inv(self._axes))

    def _bend(self, points: Array) -> Array:
        total, weights = np.zeros_like(points), np.ones((len(points), 1))
        for pin, pull in zip(self._pins, self._pulls, strict=True):
            weight = (PIN_REACH / (np.linalg.norm(points - pin, axis=1, keepdims=True) + 1e-6)) ** 2
            total, weights = total + weight * pull, weights + weight
        return total / weights

    def from_earth(self, lon_lat: Array) -> Array:
        """Rows of longitude and latitude as rows of drawing coordinates."""
        points = self._unbent(lon_lat)
        return points + self._bend(points)

    def to_earth(self, points: Array) -> Array:
        """Rows of drawing coordinates as rows of longitude and latitude."""
        unbent = points
        for _ in range(20 if self._pins else 0):
            unbent = (unbent + points - self._bend(unbent)) / 2
        projected = unbent @ self._axes + self._origin
        return np.column_stack(self._proj(projected[:, 0], projected[:, 1], inverse=True))

    def lat_lon(self, name: str) -> LatLon:
        lon, lat = self.to_earth(np.array([self.grid.centre(name)]))[0]
        return float(lat), float(lon)

    def point(self, place: Place) -> Point:
        if isinstance(place, Point):
            return place
        if isinstance(place, str):
            return Point(self.grid.centre(place))
        return Point(self.from_earth(np.array([place[::-1]], dtype=float))[0])

    def nearest(self, place: Place) -> str:
        """The nearest hex, even to a place off the map."""
        return self.hexes[int(self._centres.query(self.point(place).coords[0])[1])]

    def hex_at(self, place: Place) -> str | None:
        point = self.point(place)
        return self.nearest(point) if self.area.covers(point) else None

    def line(self, places: Iterable[Place]) -> LineString:
        return LineString([self.point(place) for place in places])

    def region(self, places: Iterable[Place]) -> Geometry:
        return shapely.make_valid(Polygon([self.point(place) for place in places]))

    def project(self, shape: Geometry) -> Geometry:
        """A shape in longitude and latitude, cut down to the map's surroundings and put in drawing coordinates."""
        near = shapely.segmentize(shapely.clip_by_rect(shape, *self.earth_bounds), self.km / 111)
        return shapely.make_valid(shapely.transform(near, self.from_earth))

    @cached_property
    def polygons(self) -> dict[str, Polygon]:
        angles = np.radians(np.arange(0, 360, 60) + (0 if self.layout == "columns" else 30))
        corners = HEX_RADIUS * np.column_stack([np.cos(angles), np.sin(angles)])
        return {name: Polygon(corners + self.grid.centre(name)) for name in self.hexes}

    @cached_property
    def area(self) -> Geometry:
        """The whole map as one shape."""
        area = shapely.union_all(shapely.buffer(list(self.polygons.values()), 1e-4, join_style="mitre"))
        shapely.prepare(area)
        return area

    @cached_property
    def surroundings(self) -> Polygon:
        """A rectangle a few hexes larger than the map."""
        return shapely.box(*self.area.bounds).buffer(4, join_style="mitre")

    @cached_property
    def earth_bounds(self) -> tuple[float, float, float, float]:
        """West, south, east and north limits of the surroundings, in degrees."""
        rim = self.to_earth(shapely.get_coordinates(shapely.segmentize(self.surroundings, 1)))
        (west, south), (east, north) = rim.min(axis=0), rim.max(axis=0)
        return (west, south, east, north) if east - west < 180 else (-180, south, 180, 90)

    def inside(self, shape: Geometry) -> list[str]:
        """The hexes whose centres lie in a shape."""
        shapely.prepare(shape)
        found = shapely.contains_xy(shape, self._centres.data)
        return [name for name, is_in in zip(self.hexes, found, strict=True) if is_in]

    def cover(self, shape: Geometry) -> dict[str, float]:
        """The share of each hex that a shape covers, from 0 to 1."""
        shapely.prepare(shape)
        shares = shapely.contains_xy(shape, self.samples[..., 0], self.samples[..., 1]).mean(axis=1)
        return dict(zip(self.hexes, shares.tolist(), strict=True))

    @cached_property
    def samples(self) -> Array:
        """About 200 evenly spread points in each hex, indexed by hex, point and axis."""
        steps = np.linspace(-HEX_RADIUS, HEX_RADIUS, 19)
        offsets = np.array([(x, y) for x in steps for y in steps])
        first = self.hexes[0]
        offsets = offsets[shapely.contains_xy(self.polygons[first], offsets + self.grid.centre(first))]
        return np.asarray(self._centres.data[:, None, :] + offsets)

    @cached_property
    def sides(self) -> list[tuple[str, str]]:
        """Every pair of neighbouring hexes, once."""
        return [(name, other) for name in self.hexes for other in self.grid.neighbours(name) if name < other]

    def on_edge(self, name: str) -> bool:
        return len(self.grid.neighbours(name)) < 6
