"""Measures units for stacking (7), in half brigades, and for transport (29.14, 30.6.1, 31.3)."""

from collections.abc import Iterable

from games.kit.errors import Illegal
from games.sacred_oil.state import Mode, State, Unit

_MOST, _MOST_COMBAT = 10, 6
LIMIT = "A hex holds five brigades, no more than three of them combat units; a division counts as three."


def fits_in_one_hex(state: State, units: Iterable[Unit]) -> bool:
    counters = [state.counter(unit) for unit in units]
    combat = sum(counter.halves for counter in counters if counter.line)
    return combat <= _MOST_COMBAT and sum(counter.halves for counter in counters) <= _MOST


def lane(state: State, site: str, mode: Mode, entrained: bool) -> str:
    """Return which stacking limit applies. Units on a train, and in Road Mode on a road, each count apart."""
    return "rail" if entrained else "road" if mode == "road" and state.geo.has(site, "road") else "field"


def has_room(
    state: State,
    site: str,
    coming: list[Unit],
    mode: Mode | None = None,
    entrained: bool = False,
    there: list[Unit] | None = None,
) -> bool:
    """Tell whether some units can be in a site, in their own modes or a given one. Off the map there is no limit."""
    if site not in state.grid or not coming:
        return True
    names, lanes = {unit.name for unit in coming}, dict[str, list[Unit]]()
    for unit in coming:
        lanes.setdefault(lane(state, site, mode or unit.mode, entrained), []).append(unit)
    for unit in state.units_in(site, coming[0].side) if there is None else there:
        if unit.name not in names:
            lanes.get(lane(state, site, unit.mode, unit.entrained), []).append(unit)
    return all(fits_in_one_hex(state, units) for units in lanes.values())


def require_room(state: State, site: str, coming: list[Unit], mode: Mode | None = None) -> None:
    if not has_room(state, site, coming, mode):
        raise Illegal(f"{site} would be overstacked", "7", LIMIT)


def carrying_cost(state: State, unit: Unit, by: str) -> int:
    """Return the cost in one column of the transport table, less for each step lost. Zero bars that transport."""
    counter = state.counter(unit)
    row = state.pack.transport.get((counter.kind, counter.size))
    full: int = getattr(row, by) if row else 0
    per_step = (2 if by in ("troop", "supply") else 3) if counter.division else counter.size != "battalion"
    return max(min(full, 1), full - per_step * unit.losses)
