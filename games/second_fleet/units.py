"""Finding units, and reading their counters (2.3)."""

from collections.abc import Iterable

from games.kit.errors import Illegal
from games.kit.flow import Flow, roll
from games.kit.sides import ALL, Audience, Side
from games.second_fleet.orders import Arm
from games.second_fleet.rows import Face, Facility
from games.second_fleet.state import DESTROYED, NATO, SOVIET, State, Unit

COMBAT_SHIPS = frozenset({"CV", "BB", "CG", "CL", "DD", "FF", "PC"})
SUPPLY_SHIPS = frozenset({"CS", "AM", "TK", "ST"})
SUBMARINES = frozenset({"SN", "SS", "SB"})
AIRCRAFT = frozenset({"INT", "ATK", "RCN", "AEW", "EW"})
WARPLANES = frozenset({"INT", "ATK"})


def die(why: str, audience: Audience = ALL) -> Flow[int]:
    """The die reads from 0 to 9 (2.1)."""
    return (yield from roll(10, why, audience)) % 10


def side_rolled(value: int) -> Side:
    """Wherever the die picks a side, even is NATO."""
    return SOVIET if value % 2 else NATO


def half_up(value: int) -> int:
    return (value + 1) // 2


def new_unit(face: Face, taken: Iterable[str], *, numbered: bool = False) -> Unit:
    """A unit for a counter. Aircraft of one model are told apart by a number."""
    name, taken = face.counter.rpartition(":")[2], set(taken)
    if numbered or name in taken:
        name = next(each for number in range(1, 999) if (each := f"{name}/{number}") not in taken)
    arm: Arm = "air" if face.type in AIRCRAFT else "submarine" if face.type in SUBMARINES else "surface"
    return Unit(name, face.counter, SOVIET if face.nation == "SO" else NATO, face.nation, face.type, arm)


def face(state: State, unit: Unit) -> Face:
    return (state.pack.backs if unit.damaged else state.pack.fronts)[unit.counter]


def has_trait(state: State, unit: Unit, trait: str) -> bool:
    return trait in state.pack.fronts[unit.counter].traits


def hex_of(state: State, unit: Unit) -> str:
    """A carrier's aircraft are wherever it is (12.1)."""
    return state.units[unit.carrier].hex if unit.carrier else unit.hex


def names(units: Iterable[Unit]) -> list[str]:
    return [unit.name for unit in units]


def surviving(state: State, listed: Iterable[str]) -> list[Unit]:
    return [unit for name in listed if (unit := state.units[name]).status == "play"]


def afloat(state: State, side: Side | None = None, arm: Arm | None = None) -> list[Unit]:
    """The ships and submarines on the map."""
    return [
        unit
        for unit in state.units.values()
        if unit.hex
        and unit.status == "play"
        and (unit.arm == arm if arm else unit.arm != "air")
        and side in (None, unit.side)
    ]


def aircraft(state: State, side: Side) -> list[Unit]:
    return [unit for unit in state.units.values() if unit.arm == "air" and unit.side == side and unit.status == "play"]


def units_in(state: State, hex: str, side: Side, arm: Arm | None = None) -> list[Unit]:
    """A side's ships and submarines in a hex, from the top of the stack down."""
    here = [unit for unit in state.units.values() if unit.hex == hex and unit.side == side and unit.status == "play"]
    fitting = [unit for unit in here if (unit.arm == arm if arm else unit.arm != "air")]
    return sorted(fitting, key=lambda unit: (unit.group, unit.position))


def wing_of(state: State, carrier: Unit) -> list[Unit]:
    return [unit for unit in state.units.values() if unit.carrier == carrier.name and unit.status == "play"]


def own(state: State, name: str, *types: str, what: str = "", rule: str = "") -> Unit:
    """The unit that an order names, which must be in play and, if types are given, of one of them."""
    unit = state.units.get(name)
    if unit is None:
        raise Illegal(f"name the units of {name} one by one here")
    if unit.status != "play":
        fate = {"waiting": "has not arrived", "lost": "has been lost", "left": "has left play"}[unit.status]
        raise Illegal(f"{name} {fate}")
    if types and unit.type not in types:
        raise Illegal(f"{name} is not {what}", rule)
    return unit


def is_seen(state: State, unit: Unit) -> bool:
    """Whether the enemy knows where a unit is. As printed, it always does (9.4)."""
    if not state.blind:
        return True
    if unit.carrier:
        return is_seen(state, state.units[unit.carrier])
    return unit.arm == "air" or bool(unit.detected)


def audience_of(state: State, units: Iterable[Unit]) -> Audience:
    """Who may be told where these units are."""
    return next((unit.side for unit in units if not is_seen(state, unit)), ALL)


def has_facility(state: State, hex: str, facility: Facility) -> bool:
    return hex in state.pack.bases and facility in state.pack.bases[hex].facilities


def damage_to(state: State, hex: str, facility: Facility) -> int:
    return state.bases[hex].damage.get(facility, 0)


def is_open(state: State, hex: str, side: Side, facility: Facility) -> bool:
    """Whether a side has such a base here that is not destroyed, in a country that is still at war (14.1, 25.3)."""
    if not has_facility(state, hex, facility) or hex not in state.bases:
        return False
    base = state.pack.bases[hex]
    at_war = base.country not in state.politics.withdrawn
    return base.side == side and at_war and damage_to(state, hex, facility) < DESTROYED
