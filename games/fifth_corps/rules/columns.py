"""Keeps the units of a Pact column to one route on the turn of their entry (17.23, 17.24)."""

from collections.abc import Sequence

from games.fifth_corps.rules.terrain import Ground
from games.fifth_corps.state import Column, State, Unit, Why


def column_among(state: State, units: Sequence[Unit]) -> tuple[Column, Unit] | None:
    """Return the column that binds a stack, and the unit that belongs to it."""
    return next(((column, unit) for unit in units if (column := state.column_of(unit.name))), None)


def place_on_route(column: Column, unit: Unit) -> int | None:
    """Return how many steps along the route a unit stands, or None if an advance has taken it off the route."""
    onward = range(column.places.get(unit.name, 0), len(column.route))
    return next((place for place in onward if column.route[place] == unit.hex), None)


def record_step(state: State, units: Sequence[Unit], hex: str) -> None:
    """Note that units are about to enter a hex. A step from the end of their column's route lengthens it."""
    for unit in units:
        if column := state.column_of(unit.name):
            place = place_on_route(column, unit) if unit.hex else -1
            if place == len(column.route) - 1:
                column.route.append(hex)
            if place is not None and column.route[place + 1] == hex:
                column.places[unit.name] = place + 1


class Route:
    """Tells one unit of a column where it must go and where it may stop. The route may turn back or cross itself."""

    def __init__(self, ground: Ground, column: Column, unit: Unit) -> None:
        self.ground, self.column, self.unit = ground, column, unit
        self.hexes = column.route or [column.entry]
        self.place = place_on_route(column, unit) if unit.hex else 0
        self.ahead = [] if self.place is None else self.hexes[self.place + 1 :]
        """The hexes that it must pass through before it can choose its own way."""
        members = (each for each in ground.state.named([*column.units, *column.tail]) if each.hex)
        self._places = {each.name: place for each in members if (place := place_on_route(column, each)) is not None}

    def allows(self, there: str, taken: int) -> bool:
        """Tell whether the unit may enter a hex when it has taken that many steps."""
        return self.place is not None and (taken >= len(self.ahead) or there == self.ahead[taken])

    def why_no_stop(self, hex: str, taken: int) -> Why:
        """Return why the unit may not end its move in a hex, that many steps on."""
        state = self.ground.state
        if any(state.column_of(unit.name) not in (None, self.column) for unit in self.ground.at(hex)):
            return f"{hex} holds a unit of another column", "17.24"
        stops = {name: (self.hexes[place], place) for name, place in self._places.items()}
        after = stops | {self.unit.name: (hex, (self.place or 0) + taken)}
        if not self._is_together(list(after.values())) and self._is_together(list(stops.values())):
            return f"from {hex}, the column would not all lie on the path of its unit furthest from the entry", "17.23"
        return None

    def _is_together(self, stops: list[tuple[str, int]]) -> bool:
        """Tell whether the path of a unit furthest from the entry hex holds all the others."""
        distances = {hex: self.ground.grid.distance(self.column.entry, hex) for hex, _ in stops}
        furthest = max(distances.values(), default=0)
        paths = ({hex, *self.hexes[: place + 1]} for hex, place in stops if distances[hex] == furthest)
        return not stops or any(path >= distances.keys() for path in paths)
