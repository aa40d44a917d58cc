"""Holds a position, and looks up its units (2.3), bases, terrain and weather."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, Literal, TypeVar

import msgspec
from msgspec import Struct, field

from games.kit.board import Board
from games.kit.errors import Illegal
from games.kit.orders import Order
from games.kit.sides import ALL, SIDES, Audience, Side
from games.kit.state import GameState
from games.kit.units import find_unit
from games.second_fleet.components import Components
from games.second_fleet.schema import Face, Facility, Nation, Rules, Strategy, UnitType

SOVIET: Side = "a"
NATO: Side = "b"
SIDE_NAMES: dict[Side, str] = {SOVIET: "Soviet", NATO: "NATO"}
Arm = Literal["surface", "submarine", "air"]
Mission = Literal["interception", "reconnaissance", "coordination", "mining"]
ARMS: tuple[Arm, ...] = ("air", "submarine", "surface")
DESTROYED = 3
SHIPS_PER_HEX = 12

COMBAT_SHIPS = frozenset({"CV", "BB", "CG", "CL", "DD", "FF", "PC"})
SUPPLY_SHIPS = frozenset({"CS", "AM", "TK", "ST"})
SHIPS = COMBAT_SHIPS | SUPPLY_SHIPS | {"AA", "CR"}
SUBMARINES = frozenset({"SN", "SS", "SB"})
AIRCRAFT = frozenset({"INT", "ATK", "RCN", "AEW", "EW"})
WARPLANES = frozenset({"INT", "ATK"})
_OUT_OF_PLAY = {"waiting": "has not arrived", "lost": "has been lost", "left": "has left play"}
Detection = Literal["", "local", "strategic"]
Duty = Literal["", "cap", "cap-over", "returning"] | Mission
StoredOrder = dict[str, Any]
"""Holds an order as plain data, since the rules that declare the order's class depend on the state."""
T = TypeVar("T", bound=Order)


def load_orders(stored: Iterable[StoredOrder], *kinds: type[T]) -> list[T]:
    """Return those of the stored orders that are of these kinds."""
    by_name = {kind.__name__: kind for kind in kinds}
    return [msgspec.convert(order, by_name[order["is"]]) for order in stored if order["is"] in by_name]


def side_rolled(value: int) -> Side:
    """Return the side that a die picks: NATO on an even roll."""
    return SOVIET if value % 2 else NATO


def half_up(value: int) -> int:
    return (value + 1) // 2


class Unit(Struct, omit_defaults=True):
    name: str
    counter: str
    side: Side
    nation: Nation
    type: UnitType
    arm: Arm
    entry: int = -1
    """Gives its line in the scenario's forces."""
    status: Literal["play", "waiting", "lost", "left"] = "play"
    hex: str = ""
    """Is empty for a carrier's aircraft, and in a view for a unit that is unseen."""
    carrier: str = ""
    damaged: bool = False
    detected: Detection = ""
    group: int = 0
    position: int = 0
    """Gives its place in a stack, from the top."""
    deep: bool = False
    duty: Duty = ""
    zone: str = ""
    """Names the zone of its strategic mission."""
    spent: dict[str, int] = {}
    """Counts the boxes checked off, by store."""
    replenishing: bool = False
    steamed: bool = False
    """Is true if it has moved more than a hex in one activation today (20.5)."""
    landed: bool = False
    """Is true once an assault ship has put its marines ashore."""


def new_unit(face: Face, taken: Iterable[str], *, numbered: bool = False) -> Unit:
    """Create a unit for a counter. Aircraft of one model are told apart by a number."""
    name, taken = face.counter.rpartition(":")[2], set(taken)
    if numbered or name in taken:
        name = next(each for number in range(1, 999) if (each := f"{name}/{number}") not in taken)
    arm: Arm = "air" if face.type in AIRCRAFT else "submarine" if face.type in SUBMARINES else "surface"
    return Unit(name, face.counter, SOVIET if face.nation == "SO" else NATO, face.nation, face.type, arm)


class Ground(Struct, omit_defaults=True):
    marines: int = 0
    paratroops: int = 0
    commandos: int = 0


class Garrison(Struct, omit_defaults=True):
    """Records a base's damage, the troops in it and who holds it."""

    damage: dict[Facility, int] = {}
    ground: dict[Side, Ground] = {}
    captured: bool = False
    overrun: bool = False
    """Is true if the base was taken overland, which is permanent (25.2)."""
    cargoes: int = 0


class Active(Struct):
    """Records the stack or submarine whose activation is under way (4.4)."""

    units: list[str]
    moved: bool = False
    attacks: list[str] = []


class Contact(Struct, frozen=True):
    hex: str
    turn: int


class Intentions(Struct, omit_defaults=True):
    """Holds, in secret, what a side has ordered for later phases."""

    cap: list[str] = []
    noted: list[StoredOrder] = []
    allocation: list[StoredOrder] = []

    def keep(self, order: Order) -> None:
        self.noted.append(msgspec.to_builtins(order))

    def discard(self, *kinds: type[Order]) -> None:
        self.noted = [order for order in self.noted if all(order["is"] != kind.__name__ for kind in kinds)]


class Command(Struct, omit_defaults=True):
    """Holds a side's tracks and markers, which both players can see."""

    used: list[Arm] = []
    task_forces: list[int] = []
    """Lists the group markers that show their Task Force side."""
    refuelled: bool = False
    reserves: Ground = field(default_factory=Ground)
    box: int = 0
    enhanced: bool = False
    delayed: int = 0
    barred_zones: list[str] = []


class Politics(Struct, omit_defaults=True):
    original: Strategy = "restricted"
    current: Strategy = "restricted"
    armistice: int = 0
    happened: list[str] = []
    """Lists the events and escalations that count only once."""
    withdrawn: list[str] = []
    first_nuclear: Side | None = None
    air_nuclear: dict[str, int] = {}
    shots_fired: bool = False


class State(GameState[Components]):
    units: dict[str, Unit]
    bases: dict[str, Garrison]
    phase: str = "set-up"
    side: Side = "a"
    """Names the side that acts, in a phase that the sides take in turn."""
    segment: int = 0
    first: Side = "a"
    arm: Arm | None = None
    active: Active | None = None
    activated: list[str] = []
    hunted: list[str] = []
    """Lists the submarines attacked in this segment (10.6)."""
    foreign_strikes: int = 0
    period: int = 4
    weather: dict[str, str] = {}
    mines: dict[str, int] = {}
    points: int = 0
    commands: dict[Side, Command] = field(default_factory=lambda: {side: Command() for side in SIDES})
    intentions: dict[Side, Intentions] = field(default_factory=lambda: {side: Intentions() for side in SIDES})
    politics: Politics = field(default_factory=Politics)
    contacts: dict[str, Contact] = {}
    """Records where each unit was last seen by its enemy, under `double-blind`."""

    @cached_property
    def rules(self) -> Rules:
        return self.pack.scenarios[self.scenario]

    @cached_property
    def board(self) -> Board:
        return self.pack.boards[self.rules.map]

    @property
    def campaign(self) -> bool:
        return self.rules.level == "advanced"

    @property
    def time_of_day(self) -> str:
        return ("AM", "PM", "Night")[(self.turn - 1) % 3]

    @property
    def blind(self) -> bool:
        return "double-blind" in self.options

    def distance(self, one: str, another: str) -> int:
        return self.board.grid.distance(one, another)

    def zone_of(self, hex: str) -> str:
        return self.pack.waters[hex].zone

    def is_dark(self, hex: str) -> bool:
        """Tell whether it is dark in a hex. Each period after the first has one more turn of daylight (16.1)."""
        daylight = self.period - 1
        if self.period == 1 and self.pack.zones[self.zone_of(hex)].winter_daylight:
            daylight = 1
        return (self.turn - 1) % 3 >= daylight

    def terrain_of(self, hex: str) -> str:
        """Return a hex's terrain. Drift ice freezes in period 1 and melts in period 4 (16.2)."""
        terrain = self.board.terrain[hex]
        if terrain == "drift-ice":
            return {1: "pack-ice", 4: "sea"}.get(self.period, terrain)
        return terrain

    def weather_in(self, hex: str) -> str:
        return self.weather.get(self.zone_of(hex), "clear") if self.weather else "clear"

    def is_fiord(self, hex: str) -> bool:
        return "fiord" in self.board.features[hex]

    def is_land_between(self, one: str, another: str) -> bool:
        board = self.board
        return "land" in (board.terrain[one], board.terrain[another]) or "shore" in board.between(one, another)

    def nearest_first(self, hex: str, hexes: Iterable[str]) -> list[str]:
        return sorted(hexes, key=lambda each: (self.distance(hex, each), each))

    def face(self, unit: Unit) -> Face:
        return (self.pack.backs if unit.damaged else self.pack.fronts)[unit.counter]

    def has_trait(self, unit: Unit, trait: str) -> bool:
        return trait in self.pack.fronts[unit.counter].traits

    def hex_of(self, unit: Unit) -> str:
        """Return a unit's hex. A carrier's aircraft are wherever it is (12.1)."""
        return self.units[unit.carrier].hex if unit.carrier else unit.hex

    def surviving(self, listed: Iterable[str]) -> list[Unit]:
        return [unit for name in listed if (unit := self.units[name]).status == "play"]

    def afloat(self, side: Side | None = None, arm: Arm | None = None) -> list[Unit]:
        """Return the ships and submarines on the map."""
        arms = (arm,) if arm else ("surface", "submarine")
        placed = [unit for unit in self.units.values() if unit.hex and unit.arm in arms and unit.status == "play"]
        return [unit for unit in placed if unit.side == side] if side else placed

    def in_play(self, side: Side) -> list[Unit]:
        return [unit for unit in self.units.values() if unit.side == side and unit.status == "play"]

    def aircraft(self, side: Side) -> list[Unit]:
        return [unit for unit in self.in_play(side) if unit.arm == "air"]

    def unseen(self, side: Side) -> list[Unit]:
        """Return the side's ships and submarines that have no hex in this view."""
        return [unit for unit in self.in_play(side) if unit.arm != "air" and not unit.hex]

    def units_in(self, hex: str, side: Side, arm: Arm | None = None) -> list[Unit]:
        """Return a side's ships and submarines in a hex, from the top of the stack down."""
        here = [unit for unit in self.units.values() if unit.hex == hex and unit.side == side and unit.status == "play"]
        fitting = [unit for unit in here if (unit.arm == arm if arm else unit.arm != "air")]
        return sorted(fitting, key=lambda unit: (unit.group, unit.position))

    def wing_of(self, carrier: Unit) -> list[Unit]:
        return [unit for unit in self.units.values() if unit.carrier == carrier.name and unit.status == "play"]

    def unit_in_play(self, name: str, *types: str, what: str = "", rule: str = "") -> Unit:
        """Return the unit that an order names. It must be in play and, if types are given, of one of them."""
        if name not in self.units:
            raise Illegal(f"name the units of {name} one by one here")
        unit = find_unit(self.units, name, lambda unit: _OUT_OF_PLAY.get(unit.status))
        if types and unit.type not in types:
            raise Illegal(f"{name} is not {what}", rule)
        return unit

    def is_seen(self, unit: Unit) -> bool:
        """Tell whether the enemy knows where a unit is. As printed, it always does (9.4)."""
        if not self.blind:
            return True
        if unit.carrier:
            return self.is_seen(self.units[unit.carrier])
        return unit.arm == "air" or bool(unit.detected)

    def audience_of(self, units: Iterable[Unit]) -> Audience:
        """Return who may be told where these units are."""
        return next((unit.side for unit in units if not self.is_seen(unit)), ALL)

    def has_facility(self, hex: str, facility: Facility) -> bool:
        return hex in self.pack.bases and facility in self.pack.bases[hex].facilities

    def is_safe_port(self, hex: str) -> bool:
        """Tell whether the scenario forbids attacks from and on this hex (13.1)."""
        return "safe-ports" in self.rules.special and self.has_facility(hex, "port")

    def damage_to(self, hex: str, facility: Facility) -> int:
        return self.bases[hex].damage.get(facility, 0)

    def is_open(self, hex: str, side: Side, facility: Facility) -> bool:
        """Tell whether a side has such a base here, not destroyed, in a country that is still at war (14.1, 25.3)."""
        if not self.has_facility(hex, facility) or hex not in self.bases:
            return False
        base = self.pack.bases[hex]
        at_war = base.country not in self.politics.withdrawn
        return base.side == side and at_war and self.damage_to(hex, facility) < DESTROYED

    def open_bases(self, side: Side, facility: Facility) -> list[str]:
        return [hex for hex in self.bases if self.is_open(hex, side, facility)]

    def members(self, side: Side, number: int) -> list[Unit]:
        return [unit for unit in self.afloat(side, "surface") if unit.group == number]

    def group_name(self, side: Side, number: int) -> str:
        return f"{'TF' if number in self.commands[side].task_forces else 'TG'}{number}"

    def may_fire(self, side: Side) -> bool:
        """Tell whether a side may attack. On the campaign's first turn NATO waits for a Soviet attack (28.4)."""
        return not (self.campaign and self.turn == 1 and side == NATO and not self.politics.shots_fired)
