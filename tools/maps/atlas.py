"""Reads the authored geography in tools/maps/data/: routes, belts and regions, written as lists of waypoints.

Waypoints have `;` between them. Each is a town's name, `LATITUDE LONGITUDE`, a hex number, or `HEX/HEX` for the
point halfway between two hexes.
"""

import re
import tomllib
import unicodedata
import zlib
from pathlib import Path
from typing import Any

import shapely
from shapely import Geometry, MultiPoint, Point

from tools.maps import sources
from tools.maps.draft import Draft
from tools.maps.frame import Frame

DATA = Path(__file__).parent / "data"


def read(name: str) -> dict[str, Any]:
    return tomllib.loads((DATA / name).read_text(encoding="utf-8"))


def chance(*key: str) -> float:
    """A number from 0 to 1 that looks random, and is the same in every build."""
    return zlib.crc32(" ".join(key).encode()[::-1] * 3) / 2**32


def _plain(name: str) -> str:
    return re.sub(r"[^a-z0-9]", "", unicodedata.normalize("NFKD", name).lower())


class Atlas:
    """Looks names up in `places`, then in GeoNames, where the largest town of that name wins."""

    def __init__(self, frame: Frame, places: dict[str, str]) -> None:
        self.frame, self._places = frame, places
        towns = sources.towns(frame)[::-1]
        self._towns = {_plain(name): town.point for town in towns for name in town.other_names}
        self._towns |= {_plain(town.name): town.point for town in towns}

    def point(self, waypoint: str) -> Point:
        if waypoint in self._places:
            return self.point(self._places[waypoint])
        if re.fullmatch(r"[\d.]+ -?[\d.]+", waypoint):
            lat, lon = map(float, waypoint.split())
            return self.frame.point((lat, lon))
        if all(name in self.frame.grid for name in waypoint.split("/")):
            return MultiPoint([self.frame.point(name) for name in waypoint.split("/")]).centroid
        if _plain(waypoint) not in self._towns:
            raise ValueError(f"no town is called {waypoint}; give its position under [places]")
        return self._towns[_plain(waypoint)]

    def points(self, waypoints: str) -> list[Point]:
        return [self.point(waypoint) for waypoint in split(waypoints)]

    def line(self, waypoints: str) -> Geometry:
        return self.frame.line(self.points(waypoints))

    def shape(self, entry: str) -> Geometry:
        """`8 km: WAYPOINTS` is a belt of that width along them; waypoints alone are the corners of a region."""
        width, is_belt, waypoints = entry.rpartition(" km: ")
        if not is_belt:
            return self.frame.region(self.points(waypoints))
        points = self.points(waypoints)
        spine = self.frame.line(points) if len(points) > 1 else points[0]
        return spine.buffer(float(width) / self.frame.km / 2)

    def hexes(self, entries: dict[str, str]) -> list[str]:
        """The hexes in any of a table's belts and regions."""
        return self.frame.inside(shapely.union_all([self.shape(entry) for entry in entries.values()]))

    def add_labels(self, draft: Draft, labels: list[dict[str, Any]]) -> None:
        for label in labels:
            draft.label(**label | {"at": self.point(label["at"])})


def split(waypoints: str) -> list[str]:
    return [waypoint.strip() for waypoint in waypoints.split(";")]
