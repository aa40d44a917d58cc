"""The files of a pack, and what their columns mean."""

from typing import Literal

from msgspec import Struct

from games.kit.board import MAP_FILES
from games.kit.fields import Hex
from games.kit.packs import Row, Schema
from games.kit.sides import Side

UnitType = Literal[
    "CV", "BB", "CG", "CL", "DD", "FF", "PC", "AA", "CR", "CS", "AM", "TK", "ST",
    "SN", "SS", "SB", "INT", "ATK", "RCN", "AEW", "EW",
]  # fmt: skip
Nation = Literal["SO", "US", "UK", "NO", "NE", "CA", "WG"]
Facility = Literal["airfield", "port"]
Strategy = Literal["defensive", "restricted", "unrestricted", "world-war-3"]
Preparedness = Literal["low", "moderate", "high"]
Trait = Literal["noisy", "all-weather", "special-ssm", "no-sonar", "helicopter", "long-range-missiles", "nuclear-bombs"]


class Face(Row):
    """One side of a counter (2.3). An "N" is 0, and a counter with no back has one step (11.0)."""

    counter: str
    """A ship's name, or an aircraft's nation and model, such as `NO:P3`."""
    face: Literal["front", "back"]
    nation: Nation
    type: UnitType
    movement: int
    defense: int = 0
    ssm: int = 0
    ssm_range: int = 0
    asw: int = 0
    anti_air: int = 0
    """An aircraft's Anti-Air value, or a ship's Close Anti-Air value."""
    area: int = 0
    special: int = 0
    """Bombing, Torpedo, Close Combat or Amphibious Assault value, according to the type (10.2)."""
    traits: list[Trait] = []
    wing: list[str] = []
    """A carrier's aircraft."""
    home: str = ""
    """The one airfield that an aircraft may use (24.2)."""


class Roster(Row):
    """A unit's boxes on the Logistics Roster (20.1). A ship with no fuel boxes never runs dry."""

    counter: str
    ssm: int = 0
    asw: int = 0
    aaa: int = 0
    torp: int = 0
    bomb: int = 0
    fuel: int = 0
    ap: int = 0
    fp: int = 0
    harpoon: int = 0
    """A carrier's boxes for its aircraft, or another unit's second kind of SSM."""
    maverick: int = 0
    sea_eagle: int = 0
    harpoon_range: int = 0
    harpoon_attack: int = 0
    port_only: bool = False
    """The star beside the SSM boxes."""
    nuclear: list[Literal["ssm", "asw", "aaa"]] = []


class Base(Row):
    hex: Hex
    name: str
    side: Side
    country: str
    facilities: list[Facility] = []
    """A landing strip has none."""
    anti_air: int = 0
    intrinsic: int = 0
    points: int = 0
    strategy: Strategy = "world-war-3"
    """The lowest strategy that lets the Soviets invade it."""
    cargo: int = 0
    """What each NATO cargo ship that gets here costs the Soviets."""


class Zone(Row):
    name: str
    title: str
    neighbours: list[str]
    denial: int = 0
    cargo: int = 10
    winter_daylight: bool = False
    bastion: bool = False
    """Whether ballistic missile submarines score nothing here."""


class Waters(Row):
    """Where a hex belongs."""

    hex: Hex
    zone: str
    sheet: Literal["north", "south"]
    country: str = ""
    islands_only: bool = False


class CombatRow(Row):
    table: Literal["attack", "defense"]
    roll: int
    results: list[int]
    """One for each of `combat_columns` in `charts.toml`."""


class AirCombatRow(Row):
    roll: int
    results: list[str]
    """Such as `1r/0`: one for each of the odds in `charts.toml`."""
    bounce: str


class Missile(Struct, forbid_unknown_fields=True):
    range: int
    attack: int
    damaged: int


class Charts(Row):
    """The smaller tables. A list that is read with a die has an entry for each roll from 0 to 9."""

    combat_columns: list[int]
    interception_odds: list[str]
    cap_odds: list[str]
    carrier_cap_eighths: dict[str, list[int]]
    missions: dict[str, list[str]]
    submarine_detection: dict[str, int]
    """The highest modified roll that detects."""
    missiles: dict[str, Missile]
    air_nuclear: dict[str, int]
    weather: list[list[Literal["clear", "squall", "storm"]]]
    """By period, and then by roll."""
    zone_table: list[list[str]]
    armistice: list[Literal["nothing", "advance", "event"]]
    """From a modified roll of -1 upwards."""
    random_events: list[Literal["collapse", "breakthrough", "command-failure", "base-falls", "special"]]
    special_events: list[Literal["break-up", "accident", "submarine-accident", "enhanced", "delayed", "escalation"]]
    overland: list[Hex]
    reinforcements: dict[Side, list[int]]
    reinforcement_start: dict[Preparedness, int]
    paratroops: dict[Preparedness, dict[Side, int]]
    ground_values: dict[str, int]
    future_combatants: list[str]
    heavy_wing: dict[str, list[str]]
    b1: str


class Force(Row):
    """One line of a deployment, or one reinforcement group."""

    side: Side
    units: list[str] = []
    hexes: list[Hex] = []
    """Where they may start. One hex, and no `terrain`, makes it a rigid set-up."""
    near: str = ""
    within: int = 0
    zones: list[str] = []
    terrain: list[str] = []
    airfields_in: str = ""
    together: bool = False
    apart: Literal["no", "alone", "from-enemy"] = "no"
    ready: list[Hex] = []
    """The ready deployment: a hex for each unit in turn."""
    wing: list[str] = []
    """The carrier's aircraft, if they are not its usual ones."""
    level: Preparedness = "low"
    box: int = 0
    """The number of a reinforcement group."""
    roll: Literal["any", "even", "odd"] = "any"
    paratroops: int = 0


class Award(Struct, forbid_unknown_fields=True):
    """Points for a unit that fits every column given. The first award that fits counts."""

    side: Side
    points: int = 0
    types: list[str] = []
    names: list[str] = []
    nations: list[str] = []
    assault: int = 0
    landed: bool = False
    zones: list[str] = []
    hexes: list[str] = []
    terrain: str = ""
    """For an exit: `fiord`, `pack-ice` or `enemy-base`."""
    halves: int = 0
    """For an exit: half points for each point of Amphibious Assault value."""
    on_ending: bool = False
    """For an exit: the unit may pass through without leaving play."""


class AirfieldAward(Struct, forbid_unknown_fields=True):
    countries: list[str]
    points: list[int]
    """For Damage 1, Damage 2 and Destroyed."""


class Rules(Row):
    """A scenario. Points are the scorer's; `levels` are the lowest scores of that side's five best results."""

    number: int
    title: str
    summary: str
    turns: int
    level: Literal["introductory", "intermediate", "advanced"]
    map: Literal["north", "south", "both"]
    sets_up_first: Side
    scorer: Side
    levels: list[int] = []
    strategy_levels: dict[Strategy, list[int]] = {}
    objective: str = ""
    special: list[
        Literal[
            "no-air-activation", "no-strategic-air", "safe-ports", "no-fiords", "no-bases", "no-pack-ice",
            "compulsory-cap", "compulsory-missions", "torpedoes-in-bases", "safe-nato-bases",
        ]
    ] = []  # fmt: skip
    always_detected: list[Side] = []
    cruise: list[str] = []
    losses: list[Award] = []
    exits: list[Award] = []
    ending: list[Award] = []
    """For units, or with the type `TF` for Task Forces, in these zones when the game ends."""
    airfields: list[AirfieldAward] = []


SCHEMA: Schema = {
    **MAP_FILES,
    "waters.csv": Waters,
    "zones.csv": Zone,
    "bases.csv": Base,
    "counters.csv": Face,
    "rosters.csv": Roster,
    "combat.csv": CombatRow,
    "air-combat.csv": AirCombatRow,
    "charts.toml": Charts,
    "scenarios/*.toml": Rules,
    "scenarios/*.csv": Force,
}
