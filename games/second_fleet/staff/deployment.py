"""Chooses the staff's set-up: the strategy, the ships and wings that options allow, and where to start (13.0, 28.3)."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec.structs import replace

from games.kit.errors import is_allowed
from games.kit.sides import Side, other
from games.kit.staff import Purpose, StaffLines
from games.second_fleet.rules.forces import forces_of
from games.second_fleet.rules.sailing import FAR, sea_distances
from games.second_fleet.rules.setup import (
    Adopt,
    Deploy,
    HeavyWing,
    Swap,
    check_placing,
    is_in_area,
    ready_hex,
    unplaced,
)
from games.second_fleet.staff import errands
from games.second_fleet.staff.allocation import patrol_orders
from games.second_fleet.staff.doctrines import Doctrine
from games.second_fleet.state import State, Unit

_MOST_SWAPS, _CLEAR_OF_THE_ENEMY, _LEAN = 4, 12, 0.6


def set_up_orders(view: State, side: Side, doctrine: Doctrine) -> StaffLines:
    position = view.clone()
    strategy = [Adopt(doctrine.strategy)] if doctrine.strategy != view.politics.current else []
    wings = (HeavyWing(unit.name) for unit in view.units.values() if unit.type == "CV" and unit.side == side)
    groups: dict[str, Any] = {
        "Bring in the best ships": _swaps(position, side),
        "Trade fighters for bombers": wings if doctrine.caution < Doctrine().caution else (),
        "Choose the war's aims": strategy,
        "Start well placed": _placings(position, side, doctrine),
    }
    lines: list[Any] = []
    for purpose, orders in groups.items():
        legal = [order for order in orders if is_allowed(order.apply, position, side)]
        lines += [Purpose(purpose), *legal] if legal else []
    return [*lines, *(patrol_orders(position, side, set()) if "no-strategic-air" in view.rules.special else ())]


def _power(view: State, unit: Unit) -> int:
    face = view.face(unit)
    return 2 * face.defense + face.ssm + face.asw + face.area + face.anti_air


def _swaps(view: State, side: Side) -> Iterator[Swap]:
    """Yield swaps of a weak starting warship for a stronger one that would come later, or never (24.4, 28.3)."""
    forces = forces_of(view)
    ships = [unit for unit in view.units.values() if unit.side == side and unit.type in ("CV", "CG", "DD", "FF", "SN")]
    starting = [ship for ship in ships if ship.entry >= 0 and (ship.status == "play" or not forces[ship.entry].box)]
    spares = [
        ship for ship in ships if ship not in starting and (ship.entry < 0 or "free-substitution" in view.options)
    ]
    starting = [ship for ship in starting if not any(ship.name in award.names for award in view.rules.ending)]
    for spare in sorted(spares, key=lambda ship: (ship.entry >= 0, -_power(view, ship)))[:_MOST_SWAPS]:
        alike = (ship for ship in starting if (ship.type, ship.nation) == (spare.type, spare.nation))
        weakest = min(alike, key=lambda ship: _power(view, ship), default=spare)
        if _power(view, weakest) < _power(view, spare):
            starting.remove(weakest)
            yield Swap(weakest.name, spare.name)


def _placings(view: State, side: Side, doctrine: Doctrine) -> Iterator[Deploy]:
    """Yield a hex for each submarine and each squadron. Escorts keep their ready places, beside their convoys.

    A force that scores by running for somewhere always chooses its hex.
    """
    waiting = [[replace(unit, hex=ready_hex(view, unit)) for unit in batch] for batch in unplaced(view, other(side))]
    enemies = [*view.afloat(other(side)), *(unit for batch in waiting for unit in batch if unit.arm != "air")]
    for batch in unplaced(view, side):
        lead, force = batch[0], forces_of(view)[batch[0].entry]
        ready = ready_hex(view, lead)
        if doctrine.berth == "ready" and not _is_runner(view, replace(lead, hex=ready)):
            continue
        if lead.arm == "submarine" or (force.together and not view.units_in(ready, side, "surface")):
            area = [hex for hex in view.board.grid if is_in_area(view, force, hex)]
            costs = _costs(view, [replace(unit, hex=ready) for unit in batch], area, enemies, doctrine)
            legal = (hex for hex in sorted(area, key=costs.__getitem__) if is_allowed(check_placing, view, batch, hex))
            if (hex := next(legal, ready)) != ready:
                yield Deploy([unit.name for unit in batch], [hex])


def _is_runner(view: State, unit: Unit) -> bool:
    return any(award.pressing for award in errands.awards_for(view, unit))


def _costs(
    view: State, force: Sequence[Unit], area: Sequence[str], enemies: Sequence[Unit], doctrine: Doctrine
) -> dict[str, float]:
    """Rate hexes by the way left to a force's errand or, with none, to the course of the nearest enemy."""
    ready, errand = force[0].hex, errands.errand_of(view, force)
    quarry = min(
        enemies, key=lambda unit: (not errands.awards_for(view, unit), view.distance(ready, unit.hex)), default=force[0]
    )
    goals = errand.hexes if errand else (errands.course_of(view, [quarry], 2)[-1],)
    away, hostile = sea_distances(view, force[0], goals), {unit.hex for unit in enemies}
    goal, costs = view.nearest_first(ready, goals)[0], dict[str, float]()
    for hex in area:
        offset = errands.to_starboard(view, ready, goal, hex)
        costs[hex] = away.get(hex, FAR) - _LEAN * doctrine.flank * offset + view.distance(hex, ready) / 10
        if doctrine.berth == "clear":
            costs[hex] -= 1.5 * min([_CLEAR_OF_THE_ENEMY, *(view.distance(hex, each) for each in hostile)])
    return costs
