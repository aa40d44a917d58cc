"""Defines a position of Light Division, and the queries on it that all topics share."""

from collections.abc import Callable, Iterable, Sequence
from typing import Final, Literal

from msgspec import Struct, field
from msgspec.structs import replace

from games.kit.errors import Illegal
from games.kit.sides import Side, other
from games.kit.state import GameState
from games.kit.units import find_unit
from games.light_division.components import Components
from games.light_division.schema import REGIMENT, Arm, Counter, ScenarioSheet

RED: Final = "a"
"""Iran or the Soviet Union, by scenario."""
US: Final = "b"
LAST_TURN = 5
Box = Literal["map", "set-up", "due", "airlift", "sealift", "overland", "display", "eliminated", "replaced"]
Supply = Literal["supplied", "cut off", "isolated"]
Mission = Literal["superiority", "ground-support", "none"]
Stage = Literal[
    "commitment",
    "set-up",
    "teams",
    "new turn",
    "special forces",
    "reinforcement rolls",
    "reinforcements",
    "random events",
    "overland roll",
    "overland",
    "US airlift",
    "Soviet airlift",
    "sealift",
    "missions",
    "air combat",
    "supply",
    "initiative",
    "actions",
    "end of cycle",
    "recovery",
    "control",
    "end of turn",
]
_WHEREABOUTS = {
    "set-up": "has not been set up",
    "due": "has not arrived yet",
    "airlift": "is in the Airlift box",
    "sealift": "is in the Sealift box",
    "overland": "is in the Overland box",
    "display": "stays off the map",
    "eliminated": "has been eliminated",
    "replaced": "has been replaced",
    "map": "is already on the map",
}


class Unit(Struct):
    side: Side
    box: Box = "map"
    hex: str = ""
    fatigued: bool = False
    supply: Supply = "supplied"
    dismounted: bool = False
    just_landed: bool = False
    """It came by parachute or over a beach in this action cycle (15.65, 15.84)."""
    mission: Mission = "none"


class Cycle(Struct):
    """Tracks the action cycle in progress (5.1)."""

    active: Side = US
    actions: int = 0
    passed: list[Side] = []
    rolled: list[Side] = []
    acted: list[Side] = []
    us_exhausted: bool = False
    """The US has rolled 0 twice running, and is left with drops and landings (5.3)."""
    dropped: list[str] = []
    landings: int = 0
    open: Literal["", "drop", "lift"] = ""
    """A drop or an airmobile move is one action, which the next line may still add to."""
    lifting: str = ""
    lifted: int = 0


class Allocation(Struct):
    """Counts one side's special forces by mission box. This is the game's one lasting secret (17.11)."""

    long_range: int = 0
    tactical: int = 0
    advantages: int = 0


class Allowance(Struct):
    """Holds a variable reinforcement result: US points or enemy units, and air units (15.3)."""

    ground: int = 0
    air: int = 0


class State(GameState[Components]):
    units: dict[str, Unit]
    """Every unit that has been brought into the scenario. The rest of the pack's counters are unused."""
    stage: Stage = "commitment"
    half: int = 1
    """Which of the turn's two action cycles is in progress, or comes next."""
    cycle: Cycle = field(default_factory=Cycle)
    division: str = ""
    """Which of the 29th and the 101st is committed (15.9)."""
    forts: dict[str, int] = {}
    control: list[str] = []
    airheads: dict[str, str] = {}
    """Each airfield's division, in the order placed. An Airhead is off the map while its airfield is lost (13.23)."""
    beachheads: list[str] = []
    air_winner: Side | None = None
    last_missions: dict[str, Mission] = {}
    allowances: dict[Side, Allowance] = {}
    staging_area: str = ""
    teams: dict[Side, int] = {}
    allocations: dict[Side, Allocation] = {}
    advantage_rolled: list[Side] = []
    delays: dict[Side, int] = {}
    silkworms_silenced: bool = False

    @property
    def sheet(self) -> ScenarioSheet:
        return self.pack.scenarios[self.scenario]

    def side_name(self, side: Side) -> str:
        return "US" if side == US else "Iran" if self.sheet.enemy == "IR" else "Soviet Union"

    def counter(self, name: str) -> Counter:
        return self.pack.counters[name]

    def in_box(self, side: Side, box: Box, arm: Arm | None = None) -> list[str]:
        names = [name for name, unit in self.units.items() if unit.box == box and unit.side == side]
        return [name for name in names if self.counter(name).arm == arm] if arm else names

    def ground(self, side: Side) -> list[str]:
        """Return the side's ground units on the map."""
        ground = self.pack.ground_units
        return [name for name, unit in self.units.items() if unit.hex and unit.side == side and name in ground]

    def fresh(self, names: Iterable[str]) -> list[str]:
        return [name for name in names if not self.units[name].fatigued]

    def stack(self, hex: str) -> list[str]:
        return [name for name, unit in self.units.items() if unit.hex == hex]

    def units_in(self, hexes: Sequence[str]) -> list[str]:
        return [name for name, unit in self.units.items() if unit.hex and unit.hex in hexes]

    def companies(self, names: Iterable[str]) -> int:
        return sum(self.pack.companies[name] for name in names)

    def supposing(self, names: Iterable[str], **changes: object) -> "State":
        """Return a copy with some units changed, for judging an order. It shares everything else."""
        changed = {name: replace(self.units[name], **changes) for name in names}
        return replace(self, units=self.units | changed).with_pack(self.pack)

    def held_by(self, side: Side) -> set[str]:
        """Return the hexes with a ground or helicopter unit of the side."""
        return {unit.hex for unit in self.units.values() if unit.hex and unit.side == side}

    def is_motorized(self, name: str) -> bool:
        return self.counter(name).motorized and not self.units[name].dismounted

    def zone_of_control(self, side: Side) -> set[str]:
        """Return the hexes next to the side's ground units, whether those are fatigued or not (4.5)."""
        neighbours = self.pack.grid.neighbours
        return {hex for name in self.ground(side) for hex in neighbours(self.units[name].hex)}

    def barred_to(self, side: Side) -> set[str]:
        """Return the enemy-held hexes, and for the US the Staging Areas (7.12, 7.15, 7.43)."""
        enemy = self.held_by(other(side))
        return enemy | self.pack.map.staging if side == US else enemy

    def contested(self, side: Side) -> set[str]:
        """Return the enemy zones with no friendly unit in them. They block supply, retreats and helicopters."""
        return self.zone_of_control(other(side)) - self.held_by(side)

    def next_to_enemy(self, name: str) -> bool:
        unit = self.units[name]
        return not self.held_by(other(unit.side)).isdisjoint(self.pack.grid.neighbours(unit.hex))

    def loads(self, without: Sequence[str] = ()) -> dict[str, int]:
        """Return how many companies' worth stand in each hex."""
        loads, sizes = dict[str, int](), self.pack.companies
        for name, unit in self.units.items():
            if unit.hex and name not in without:
                loads[unit.hex] = loads.get(unit.hex, 0) + sizes[name]
        return loads

    def overstacked(self, side: Side) -> list[str]:
        own = self.held_by(side)
        return [hex for hex, load in self.loads().items() if load > REGIMENT and hex in own]

    def room_for(self, names: Sequence[str]) -> Callable[[str], bool]:
        """Return a test of whether the units fit in a hex, which holds a regiment and any helicopters (7.21, 7.22)."""
        load, size = self.loads(names), self.companies(names)
        return lambda hex: not size or load.get(hex, 0) + size <= REGIMENT

    def require_room(self, names: Sequence[str], hex: str) -> None:
        if not self.room_for(names)(hex):
            hint = "A hex holds one regiment, three battalions or nine companies."
            raise Illegal(f"{hex} would be overstacked", "7.21", hint)

    def headquarters_of(self, name: str) -> str | None:
        """Return the headquarters of the unit's formation, if it is on the map."""
        counter = self.counter(name)
        candidates = (self.counter(each) for each in self.ground(counter.side))
        return next((hq.name for hq in candidates if hq.kind == "headquarters" and hq.parent == counter.parent), None)

    def is_with_headquarters(self, name: str) -> bool:
        headquarters = self.headquarters_of(name)
        return headquarters is not None and self.units[headquarters].hex == self.units[name].hex

    def helicopters_with(self, name: str) -> list[str]:
        """Return a headquarters' helicopters that share its hex or its box (7.42, 15.41, 15.51, 15.7)."""
        counter, unit = self.counter(name), self.units[name]
        if counter.kind != "headquarters":
            return []
        helicopters = self.in_box(unit.side, unit.box, "helicopter")
        return [h for h in helicopters if self.units[h].hex == unit.hex and self.counter(h).parent == counter.parent]

    def with_helicopters(self, names: Sequence[str]) -> list[str]:
        """Return the units, and the helicopters that go wherever a headquarters among them moves (7.42)."""
        return [*names, *(each for name in names for each in self.helicopters_with(name))]

    def with_formations(self, names: Sequence[str]) -> list[str]:
        """Return the units and then their formations, whose standing orders apply in that order."""
        return [*names, *(self.counter(name).formation for name in names)]

    def require_in(self, name: str, box: str, rule: str) -> Unit:
        return find_unit(self.units, name, lambda unit: None if unit.box == box else _WHEREABOUTS[unit.box], rule)

    def require_fresh(self, name: str, box: str, rule: str) -> Unit:
        unit = self.require_in(name, box, rule)
        if unit.fatigued:
            raise Illegal(f"{name} is fatigued", rule)
        return unit

    def require_supplied(self, name: str, rule: str) -> None:
        if (status := self.units[name].supply) != "supplied":
            raise Illegal(f"{name} is {status}", rule)

    def place(self, names: Sequence[str], hex: str) -> bool:
        """Put units in a hex. Return True if that takes the hex, because it held no friendly ground unit."""
        ground = self.pack.ground_units
        taken = ground.isdisjoint(self.stack(hex)) and not ground.isdisjoint(names)
        for name in names:
            self.units[name].box, self.units[name].hex = "map", hex
        return taken

    def fatigue(self, names: Iterable[str]) -> None:
        for name in names:
            self.units[name].fatigued = True
