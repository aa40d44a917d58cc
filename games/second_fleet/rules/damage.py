"""Damages and destroys units (11.0, 12.1) and bases (14.0)."""

from collections.abc import Iterable

from games.kit.events import Event
from games.kit.fields import Place
from games.kit.flow import Flow, tell
from games.kit.orders import Condition, Situation
from games.kit.scene import Trace
from games.kit.sides import ALL, Side
from games.second_fleet.rules.logistics import is_out_of_fuel
from games.second_fleet.rules.victory import loss_points, score
from games.second_fleet.schema import Facility
from games.second_fleet.state import DESTROYED, State, Unit

CONDITIONS = ("repaired", "at Damage 1", "at Damage 2", "destroyed")


class Damaged(Event):
    unit: str
    says = "{unit} is damaged."
    notable = True


class Destroyed(Event):
    side: Side
    unit: str
    hex: str
    how: str
    says = "{unit} is {how}."

    def traces(self) -> Iterable[Trace]:
        return [Trace("loss", self.side, [self.hex])] if self.hex else []

    def alarms(self, side: Side) -> Iterable[str]:
        return ["loss"] if side == self.side else []


class BaseHit(Event):
    base: str
    facility: str
    condition: str
    says = "The {facility} at {base} is now {condition}."
    notable = True


class IsDamaged(Condition):
    unit: Place

    syntax = "{unit} [is] damaged"
    help = "That unit, yours or the enemy's, is in play on its damaged side."
    example = "Kiev damaged"

    def holds(self, situation: Situation) -> bool:
        unit = situation.view.units.get(self.unit)
        return bool(unit and unit.status == "play" and unit.damaged)


def defense_of(state: State, unit: Unit) -> int:
    """Return a unit's Defense, less a point if it is out of fuel and a point if it is replenishing (20.5, 20.6)."""
    return max(1, state.face(unit).defense - is_out_of_fuel(state, unit) - unit.replenishing)


def steps_of(state: State, unit: Unit) -> int:
    return 2 if unit.counter in state.pack.backs and not unit.damaged else 1


def hits_from(result: int, defense: int) -> int:
    """Return the steps lost: one for half the Defense value, and two for all of it (11.1)."""
    return 2 if result >= defense else 1 if 2 * result >= defense else 0


def damage(state: State, unit: Unit, steps: int = 1) -> Flow[None]:
    if steps >= steps_of(state, unit):
        yield from destroy(state, unit)
    elif steps:
        unit.damaged = True
        yield from tell(ALL, Damaged(unit.name))


def destroy(state: State, unit: Unit, how: str = "") -> Flow[None]:
    """Destroy and score a unit. A carrier's aircraft are lost with it, except those in the air (12.1)."""
    unit.status = "lost"
    where = unit.hex if unit.arm != "air" and state.is_seen(unit) else ""
    yield from tell(ALL, Destroyed(unit.side, unit.name, where, how or ("destroyed" if unit.arm == "air" else "sunk")))
    yield from score(state, loss_points(state, unit), f"the loss of {unit.name}")
    for each in state.wing_of(unit):
        if not each.duty:
            yield from destroy(state, each, "lost with its carrier")


def withdraw(state: State, nations: Iterable[str]) -> None:
    """Take nations out of the war. Their units are not losses, and their reinforcements never come (21.3, 25.3)."""
    state.politics.withdrawn += [nation for nation in nations if nation not in state.politics.withdrawn]
    for unit in state.units.values():
        if unit.nation in state.politics.withdrawn and unit.status in ("play", "waiting"):
            unit.status = "left"


def base_damage_from(result: int) -> int:
    return sum(result >= least for least in (5, 7, 10))


def damage_base(state: State, hex: str, facility: Facility, levels: int) -> Flow[None]:
    """Add damage to a base. A third level destroys it, with the aircraft on it (14.1)."""
    before, base = state.damage_to(hex, facility), state.pack.bases[hex]
    level = min(DESTROYED, before + levels)
    if level == before:
        return
    state.bases[hex].damage[facility] = level
    yield from tell(ALL, BaseHit(base.name, facility, CONDITIONS[level]))
    if facility == "airfield" and level == DESTROYED:
        for unit in state.aircraft(base.side):
            if unit.hex == hex and not unit.duty:
                yield from destroy(state, unit, "lost with its airfield")


def repair_bases(state: State) -> Flow[None]:
    """Repair one level of damage at each base that is not destroyed (14.2)."""
    for hex, garrison in state.bases.items():
        for facility, level in garrison.damage.items():
            if 0 < level < DESTROYED:
                garrison.damage[facility] = level - 1
                yield from tell(ALL, BaseHit(state.pack.bases[hex].name, facility, CONDITIONS[level - 1]))
