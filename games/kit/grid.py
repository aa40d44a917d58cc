"""Computes hex geometry. Hex `AABB` lies on line A, and even lines are shifted half a hex towards higher B."""

import math
from collections.abc import Iterator, Mapping, Sequence
from string import ascii_uppercase
from typing import Literal

Layout = Literal["columns", "rows"]
"""`columns`: A runs right and B down, with flat tops. `rows`: A runs up and B right, with pointed tops."""

_AXIAL_STEPS = ((0, -1), (1, -1), (1, 0), (0, 1), (-1, 1), (-1, 0))


class Grid:
    """Finds neighbours and distances among named hexes. Any other hex is off the map."""

    def __init__(self, coordinates: Mapping[str, tuple[int, int]], layout: Layout = "columns") -> None:
        self.coordinates, self.layout = coordinates, layout
        self.axial = {name: (a, b - (a + 1) // 2) for name, (a, b) in coordinates.items()}
        self.at_axial = {axial: name for name, axial in self.axial.items()}
        self._neighbours: dict[str, tuple[str, ...]] = {}

    def __contains__(self, name: object) -> bool:
        return name in self.axial

    def __iter__(self) -> Iterator[str]:
        return iter(self.axial)

    def __len__(self) -> int:
        return len(self.axial)

    def in_full(self, number: str) -> list[str]:
        """Return the hexes that a number can be, where hexes' names begin with the letter of their map."""
        return [number] if number in self else [name for letter in ascii_uppercase if (name := letter + number) in self]

    def neighbours(self, name: str) -> tuple[str, ...]:
        """Return the adjacent hexes on the map, in order around the hex."""
        found = self._neighbours.get(name)
        if found is None:
            q, r = self.axial[name]
            around = (self.at_axial.get((q + dq, r + dr)) for dq, dr in _AXIAL_STEPS)
            found = self._neighbours[name] = tuple(filter(None, around))
        return found

    def distance(self, one: str, another: str) -> int:
        (q1, r1), (q2, r2) = self.axial[one], self.axial[another]
        dq, dr = q1 - q2, r1 - r2
        return (abs(dq) + abs(dr) + abs(dq + dr)) // 2

    def is_detour(self, path: Sequence[str], slack: int = 0) -> bool:
        """Tell whether a path, given with its start, has over three steps more than twice the distance."""
        on_map = bool(path) and all(name in self for name in path)
        return on_map and len(path) - 1 + slack > 2 * self.distance(path[0], path[-1]) + 3

    def within(self, name: str, radius: int) -> list[str]:
        """Return every hex within the radius, the centre included."""
        q, r = self.axial[name]
        return [
            found
            for dq in range(-radius, radius + 1)
            for dr in range(max(-radius, -dq - radius), min(radius, radius - dq) + 1)
            if (found := self.at_axial.get((q + dq, r + dr)))
        ]

    def centre(self, name: str) -> tuple[float, float]:
        """Return where to draw a hex, with x right and y down, and neighbouring centres 1 apart."""
        a, b = self.coordinates[name]
        u, v = a * math.sqrt(3) / 2, b + (0.5 if a % 2 == 0 else 0)
        return (u, v) if self.layout == "columns" else (v, -u)
