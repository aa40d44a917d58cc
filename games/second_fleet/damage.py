"""Damage to units (11.0, 12.1) and to bases (14.0)."""

from collections.abc import Iterable

from games.kit.flow import Flow, tell
from games.kit.sides import ALL
from games.second_fleet.events import BaseHit, Damaged, Destroyed
from games.second_fleet.rosters import is_out_of_fuel
from games.second_fleet.rows import Facility
from games.second_fleet.state import DESTROYED, State, Unit
from games.second_fleet.units import aircraft, damage_to, face, is_seen, wing_of
from games.second_fleet.victory import loss_points, score

CONDITIONS = ("repaired", "at Damage 1", "at Damage 2", "destroyed")


def defense_of(state: State, unit: Unit) -> int:
    """Empty tanks and replenishing each cost a point (20.5, 20.6)."""
    return max(1, face(state, unit).defense - is_out_of_fuel(state, unit) - unit.replenishing)


def steps_of(state: State, unit: Unit) -> int:
    return 2 if unit.counter in state.pack.backs and not unit.damaged else 1


def hits_from(result: int, defense: int) -> int:
    """Half the Defense value damages, and all of it sinks (11.1)."""
    return 2 if result >= defense else 1 if 2 * result >= defense else 0


def damage(state: State, unit: Unit, steps: int = 1) -> Flow[None]:
    if steps >= steps_of(state, unit):
        yield from destroy(state, unit)
    elif steps:
        unit.damaged = True
        yield from tell(ALL, Damaged(unit.name))


def destroy(state: State, unit: Unit, how: str = "") -> Flow[None]:
    """A carrier takes with it the aircraft that are aboard; the rest fly on until they must land (12.1)."""
    unit.status = "lost"
    where = unit.hex if unit.arm != "air" and is_seen(state, unit) else ""
    yield from tell(ALL, Destroyed(unit.side, unit.name, where, how or ("destroyed" if unit.arm == "air" else "sunk")))
    yield from score(state, loss_points(state, unit), f"the loss of {unit.name}")
    for each in wing_of(state, unit):
        if not each.duty:
            yield from destroy(state, each, "lost with its carrier")


def withdraw(state: State, nations: Iterable[str]) -> None:
    """Units that leave the war are not losses, and their reinforcements never come (21.3, 25.3)."""
    state.politics.withdrawn += [nation for nation in nations if nation not in state.politics.withdrawn]
    for unit in state.units.values():
        if unit.nation in state.politics.withdrawn and unit.status in ("play", "waiting"):
            unit.status = "left"


def base_damage_from(result: int) -> int:
    return sum(result >= least for least in (5, 7, 10))


def damage_base(state: State, hex: str, facility: Facility, levels: int) -> Flow[None]:
    """Damage adds up, and a third level destroys the base with the aircraft on it (14.1)."""
    before, base = damage_to(state, hex, facility), state.pack.bases[hex]
    level = min(DESTROYED, before + levels)
    if level == before:
        return
    state.bases[hex].damage[facility] = level
    yield from tell(ALL, BaseHit(base.name, facility, CONDITIONS[level]))
    if facility == "airfield" and level == DESTROYED:
        for unit in aircraft(state, base.side):
            if unit.hex == hex and not unit.duty:
                yield from destroy(state, unit, "lost with its airfield")


def repair_bases(state: State) -> Flow[None]:
    """One level each night (14.2)."""
    for hex, garrison in state.bases.items():
        for facility, level in garrison.damage.items():
            if 0 < level < DESTROYED:
                garrison.damage[facility] = level - 1
                yield from tell(ALL, BaseHit(state.pack.bases[hex].name, facility, CONDITIONS[level - 1]))
