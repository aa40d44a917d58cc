"""Refuses legal orders that are sure to cost their own side units, until the player adds `anyway`."""

from collections.abc import Collection, Iterable, Sequence

from games.fifth_corps.rules.encounters import is_interdicted
from games.fifth_corps.state import PACT, State, Unit
from games.kit.errors import require_insisting
from games.kit.words import listed


def unassigned(view: State) -> list[str]:
    """Return the Pact's arrivals that the phase's first move would shut out, for want of an entry hex (17.22)."""
    phase = view.phase
    waiting = [] if phase.side != PACT or phase.movers else view.arrivals()
    return [u.name for u in waiting if not (view.entry_of(u.name) or view.may_station(u) or u.name in phase.waived)]


def require_entry_hexes(view: State, *, anyway: bool, apart_from: str = "") -> None:
    if lost := [name for name in unassigned(view) if name != apart_from]:
        cost = f"{listed(lost)} would be lost, since entry hexes cannot be given once a unit has moved"
        require_insisting(anyway, cost, "17.22", 'Put "assign" or "attach" lines above this one.')


def interdiction_along(view: State, units: Sequence[Unit], path: Iterable[str]) -> int:
    """Return the FP that enemy interdiction gives to units that pass through these hexes (14.2)."""
    return sum(view.air.interdiction[hex] for hex in set(path) if is_interdicted(view, units, hex))


def destroyed_by(units: Iterable[Unit], points: int, acting: Collection[str] = ()) -> list[str]:
    """Return the units that cannot bear that many FP. Those named in `acting` have 1 more to come (9.21)."""
    return [unit.name for unit in units if unit.fp + points + (unit.name in acting) > unit.maximum]


def lost_to_interdiction(view: State, units: Sequence[Unit], path: Iterable[str], acting: Collection[str]) -> list[str]:
    points = interdiction_along(view, units, path)
    return destroyed_by(units, points, acting) if points else []


def require_survivors(lost: Sequence[str], cause: str, rule: str, *, anyway: bool) -> None:
    if lost:
        require_insisting(anyway, f"{listed(lost)} would be destroyed by {cause}", rule)


def plotted_hexes(view: State) -> set[str]:
    """Return the targets of the viewer's own nuclear plots, which fall whoever stands there (24.4)."""
    return {plot.target for plot in view.secrets.plots}


def require_clear_of_plots(view: State, hex: str, *, anyway: bool) -> None:
    if hex in plotted_hexes(view):
        require_insisting(anyway, f"your own nuclear strike falls on {hex} as the next turn opens", "24.4")
