"""A position."""

from functools import cached_property
from typing import Literal

from msgspec import Struct, field

from games.kit.board import Board
from games.kit.sides import SIDES, Side
from games.kit.state import GameState
from games.second_fleet.components import Components
from games.second_fleet.orders import Arm, Assign, Mission, Noted
from games.second_fleet.rows import Facility, Nation, Rules, Strategy, UnitType

SOVIET: Side = "a"
NATO: Side = "b"
SIDE_NAMES: dict[Side, str] = {SOVIET: "Soviet", NATO: "NATO"}
ARMS: tuple[Arm, ...] = ("air", "submarine", "surface")
DESTROYED = 3

Detection = Literal["", "local", "strategic"]
Duty = Literal["", "cap", "cap-over", "returning"] | Mission


class Unit(Struct, omit_defaults=True):
    name: str
    counter: str
    side: Side
    nation: Nation
    type: UnitType
    arm: Arm
    entry: int = -1
    """Its line in the scenario's forces."""
    status: Literal["play", "waiting", "lost", "left"] = "play"
    hex: str = ""
    """Empty for a carrier's aircraft, and in a view for a unit that is unseen."""
    carrier: str = ""
    damaged: bool = False
    detected: Detection = ""
    group: int = 0
    position: int = 0
    """Its place in a stack, from the top."""
    deep: bool = False
    duty: Duty = ""
    zone: str = ""
    """Where it flies its strategic mission."""
    spent: dict[str, int] = {}
    """Boxes checked off, by kind."""
    replenishing: bool = False
    steamed: bool = False
    """Whether it has moved more than a hex in one activation today (20.5)."""
    landed: bool = False
    """Whether an assault ship has put its marines ashore."""


class Ground(Struct, omit_defaults=True):
    marines: int = 0
    paratroops: int = 0
    commandos: int = 0


class Garrison(Struct, omit_defaults=True):
    """What has befallen a base."""

    damage: dict[Facility, int] = {}
    ground: dict[Side, Ground] = {}
    captured: bool = False
    overrun: bool = False
    """Taken overland, and for good (25.2)."""
    cargoes: int = 0


class Active(Struct):
    """The stack or submarine whose activation is under way (4.4)."""

    units: list[str]
    moved: bool = False
    attacks: list[str] = []


class Contact(Struct, frozen=True):
    hex: str
    turn: int


class Intentions(Struct, omit_defaults=True):
    """What a side has ordered for phases yet to come. It is secret."""

    cap: list[str] = []
    noted: list[Noted] = []
    allocation: list[Assign] = []


class Command(Struct, omit_defaults=True):
    """A side's tracks and markers, which lie open on the table."""

    used: list[Arm] = []
    task_forces: list[int] = []
    """The group markers that show their Task Force side."""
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
    """Events and escalations that count only once."""
    withdrawn: list[str] = []
    first_nuclear: Side | None = None
    air_nuclear: dict[str, int] = {}
    shots_fired: bool = False


class State(GameState[Components]):
    units: dict[str, Unit]
    bases: dict[str, Garrison]
    phase: str = "set-up"
    side: Side = "a"
    """Who acts in a phase that the sides take in turn."""
    segment: int = 0
    first: Side = "a"
    arm: Arm | None = None
    active: Active | None = None
    activated: list[str] = []
    hunted: list[str] = []
    """Submarines attacked in this segment (10.6)."""
    foreign_strikes: int = 0
    period: int = 4
    weather: dict[str, str] = {}
    mines: dict[str, int] = {}
    points: int = 0
    commands: dict[Side, Command] = field(default_factory=lambda: {side: Command() for side in SIDES})
    intentions: dict[Side, Intentions] = field(default_factory=lambda: {side: Intentions() for side in SIDES})
    politics: Politics = field(default_factory=Politics)
    contacts: dict[str, Contact] = {}
    """Where each unit was last seen by its enemy, under `double-blind`."""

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
