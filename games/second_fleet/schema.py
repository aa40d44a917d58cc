"""Declares the files of a pack, and what their columns mean."""

from itertools import zip_longest
from typing import Annotated, Literal, get_args

from msgspec import Struct

from games.kit.board import MAP_FILES
from games.kit.charts import Across
from games.kit.fields import Hex
from games.kit.packs import Pack, Row, Schema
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
    """Describes one side of a counter (2.3). An "N" is 0, and a counter with no back has one step (11.0)."""

    counter: str
    """Gives a ship's name, or an aircraft's nation and model, such as `NO:P3`."""
    face: Literal["front", "back"]
    nation: Nation
    type: UnitType
    movement: int
    defense: int = 0
    ssm: int = 0
    ssm_range: int = 0
    asw: int = 0
    anti_air: int = 0
    """Gives an aircraft's Anti-Air value, or a ship's Close Anti-Air value."""
    area: int = 0
    special: int = 0
    """Gives the Bombing, Torpedo, Close Combat or Amphibious Assault value, according to the type (10.2)."""
    traits: list[Trait] = []
    wing: list[str] = []
    """Lists a carrier's aircraft."""
    home: str = ""
    """Names the one airfield that an aircraft may use (24.2)."""


class Roster(Row):
    """Counts a unit's boxes on the Logistics Roster (20.1). A ship with no fuel boxes never runs dry."""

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
    """Counts a carrier's boxes for its aircraft, or another unit's second kind of SSM."""
    maverick: int = 0
    sea_eagle: int = 0
    harpoon_range: int = 0
    harpoon_attack: int = 0
    port_only: bool = False
    """Is true where the roster has a star beside the SSM boxes: they are refilled only in port."""
    nuclear: list[Literal["ssm", "asw", "aaa"]] = []


class Base(Row):
    hex: Hex
    name: str
    side: Side
    country: str
    facilities: list[Facility] = []
    """Is empty for a landing strip."""
    anti_air: int = 0
    intrinsic: int = 0
    points: int = 0
    strategy: Strategy = "world-war-3"
    """Names the lowest strategy that lets the Soviets invade it."""
    cargo: int = 0
    """Gives the points that each NATO cargo ship that gets here costs the Soviets."""


class Zone(Row):
    name: str
    title: str
    neighbours: list[str]
    denial: int = 0
    cargo: int = 10
    winter_daylight: bool = False
    bastion: bool = False
    """Is true if ballistic missile submarines score nothing here."""


class Waters(Row):
    """Gives a hex's zone, map sheet and country."""

    hex: Hex
    zone: str
    sheet: Literal["north", "south"]
    country: str = ""
    islands_only: bool = False


def _combat_values(pack: Pack) -> list[str]:
    least = pack.document("charts.toml", Charts).combat_columns
    return [f"{low}-{high - 1}" if high else f"{low}+" for low, high in zip_longest(least, least[1:])]


def _air_odds(pack: Pack) -> list[str]:
    return pack.document("charts.toml", Charts).interception_odds


_BY_DIE = Across("die", first=0)


class CombatRow(Row):
    table: Literal["attack", "defense"]
    roll: int
    results: Annotated[list[int], Across("value", headings=_combat_values)]
    """Has a result for each of `combat_columns` in `charts.toml`."""


class AirCombatRow(Row):
    roll: int
    results: Annotated[list[str], Across("odds", headings=_air_odds)]
    """Has a result, such as `1r/0`, for each of the odds in `charts.toml`."""
    bounce: str


class Missile(Struct, forbid_unknown_fields=True):
    range: int
    attack: int
    damaged: int


class Charts(Row):
    """Holds the smaller tables. A list that is read with a die has an entry for each roll from 0 to 9."""

    combat_columns: list[int]
    interception_odds: list[str]
    cap_odds: list[str]
    carrier_cap_eighths: Annotated[dict[str, list[int]], Across("range")]
    missions: dict[str, list[str]]
    submarine_detection: dict[str, int]
    """Gives the highest modified roll that detects."""
    missiles: dict[str, Missile]
    air_nuclear: dict[str, int]
    weather: Annotated[list[list[Literal["clear", "squall", "storm"]]], _BY_DIE]
    """Is indexed by period, and then by roll."""
    zone_table: list[list[str]]
    armistice: Annotated[list[Literal["nothing", "advance", "event"]], Across("die", first=-1)]
    """Starts at a modified roll of -1."""
    random_events: Annotated[
        list[Literal["collapse", "breakthrough", "command-failure", "base-falls", "special"]], _BY_DIE
    ]
    special_events: Annotated[
        list[Literal["break-up", "accident", "submarine-accident", "enhanced", "delayed", "escalation"]], _BY_DIE
    ]
    overland: list[Hex]
    reinforcements: Annotated[dict[Side, list[int]], _BY_DIE]
    reinforcement_start: dict[Preparedness, int]
    paratroops: dict[Preparedness, dict[Side, int]]
    ground_values: dict[str, int]
    future_combatants: list[str]
    heavy_wing: dict[str, list[str]]
    b1: str


class Force(Row):
    """Describes one line of a deployment, or one reinforcement group."""

    side: Side
    units: list[str] = []
    hexes: list[Hex] = []
    """Lists where the units may start. One hex, and no `terrain`, makes it a rigid set-up."""
    near: str = ""
    within: int = 0
    zones: list[str] = []
    terrain: list[str] = []
    airfields_in: str = ""
    together: bool = False
    apart: Literal["no", "alone", "from-enemy"] = "no"
    ready: list[Hex] = []
    """Gives the ready deployment: a hex for each unit in turn."""
    wing: list[str] = []
    """Lists the carrier's aircraft, if they are not its usual ones."""
    level: Preparedness = "low"
    box: int = 0
    """Gives the number of a reinforcement group."""
    roll: Literal["any", "even", "odd"] = "any"
    paratroops: int = 0


class Award(Struct, forbid_unknown_fields=True):
    """Gives points for a unit that fits every column given. The first award that fits counts."""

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
    """Names an exit's terrain: `fiord`, `pack-ice` or `enemy-base`."""
    halves: int = 0
    """Gives an exit's half points for each point of Amphibious Assault value."""
    on_ending: bool = False
    """Is true if a unit may pass through this exit without leaving play."""


class AirfieldAward(Struct, forbid_unknown_fields=True):
    countries: list[str]
    points: list[int]
    """Lists the points for Damage 1, Damage 2 and Destroyed."""


class Rules(Row):
    """Describes a scenario. Points are the scorer's; `levels` are the lowest scores of its five best results."""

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
    """Awards points for units, or with the type `TF` for Task Forces, in these zones when the game ends."""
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
STRATEGIES: tuple[Strategy, ...] = get_args(Strategy)
