"""Declares the files of a Fifth Corps pack, and what each row holds."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from games.kit.board import MAP_FILES
from games.kit.charts import Across
from games.kit.fields import Hex
from games.kit.packs import Pack, Row, Schema
from games.kit.sides import Side

Troops = Literal["armor", "cavalry", "mechanized", "motorized", "airborne", "airmobile", "engineer", "static"]
Artillery = Literal["artillery", "sp-artillery", "rocket", "airborne-artillery"]
Kind = Literal[Troops, Artillery, "helicopter"]
Size = Literal["company", "battalion", "brigade", "regiment"]
Role = Literal["none", "rag", "dag", "numbered", "artillery-division"]
Airmobility = Literal["no", "converts", "always"]
AttackKind = Literal["prepared", "hasty", "march"]
Count = Annotated[int, Meta(ge=0)]
Positive = Annotated[int, Meta(ge=1)]
Stretch = Annotated[str, Meta(pattern=r"^(north|south|east|west)( [0-9]{1,2}-[0-9]{1,2})?$")]
"""A map edge, or the part of it between two lines of hexes: "north 1-21"."""


class CounterRow(Row):
    name: str
    side: Side
    nation: str
    formation: str
    kind: Kind
    size: Size
    attack: Count
    defence: Positive
    mobile: Literal["attack", "defence", "none"] = "none"
    """Which strength carries the mobile combat mark (3.41)."""
    range: Count = 0
    soft: bool = False
    divisional: bool = False
    """Whether the formation is a division, printed in bold."""
    role: Role = "none"
    regiment: str = ""
    """For airborne battalions, which drop by regiment."""
    territorial: bool = False
    airmobile: Airmobility = "no"
    warheads: list[str] = []
    """The kinds of `carrier` in weapons.csv that it is."""


class ColumnRow(Row):
    """Lists one column of a division's march order (17.2)."""

    division: str
    column: Literal[1, 2]
    units: list[str]


class OddsRow(Row):
    """Gives one line of the head of the Combat Results Table (8.6)."""

    name: str
    terrains: list[str]
    first_column: Positive
    lowest_defence: Positive = 1
    """The first ratio is 1 to this, unless `lowest_attack` is more than 1."""
    lowest_attack: Positive = 1
    highest_attack: Positive = 13


def _odds_headings(pack: Pack) -> list[list[str]]:
    """Return each terrain's name and then its odds, each at the place of its column."""
    lines = []
    for row in pack.rows("odds.csv", OddsRow):
        worse = [f"1-{defence}" for defence in range(row.lowest_defence, 1, -1) if row.lowest_attack == 1]
        better = [f"{attack}-1" for attack in range(row.lowest_attack, row.highest_attack + 1)]
        lines.append([row.name, *[""] * (row.first_column - 1), *worse, *better])
    return lines


class ResultRow(Row):
    """Gives one line of results. A die of 0 means that this kind of attack does not use the line."""

    prepared: Count
    hasty: Count
    march: Count
    attacker: Annotated[list[Count], Across(above=_odds_headings)]
    defender: Annotated[list[Count], Across()]


class AirRow(Row):
    die: Positive
    superiority: Literal["a", "b", "none"]
    fog: bool = False
    morning_divisor: Positive = 1


class WeaponRow(Row):
    name: str
    side: Side
    soft: Count
    hard: Count
    carrier: str
    """`air`, `any` for a demolition munition, or a word in a counter's `warheads`."""
    range: Count = 0
    """0 for the firing unit's own."""


class Charts(Row):
    """Holds the printed charts that are not tables of their own. Costs are in Operation Points."""

    allowance: Positive
    terrain: dict[str, Positive]
    woods: Count
    city: dict[Side, Positive]
    river: dict[Side, Count]
    engineer_river: Count
    attack: dict[AttackKind, Positive]
    disengage: Count
    maximum_fp: dict[str, Positive]
    shifts: dict[str, int]
    airdrop: Annotated[list[Count], Across("die")]
    airdrop_modifiers: dict[str, int]
    jamming: dict[Side, Count]
    """The highest roll on which electronic warfare succeeds."""
    nuclear_schedule: list[Count]
    """The Pact's limit in each segment from its first; the last figure holds from then on."""
    advance_rates: dict[str, list[int]]
    """By turn, the line of hexes for a marginal, a substantive and a strategic victory. 0 is off the map."""
    colours: dict[str, str]


class ExitZone(Struct, frozen=True, forbid_unknown_fields=True):
    edge: Stretch
    multipliers: list[Count] = []
    """By turn; 1 where none is given."""
    road_divisor: Positive = 1


class Level(Struct, frozen=True, forbid_unknown_fields=True):
    points: int
    winner: Side
    name: str


class ScenarioSheet(Row):
    title: str
    summary: str
    turns: Positive
    entry: dict[Side, list[Stretch]]
    supply: dict[Side, list[Stretch]]
    levels: list[Level]
    """From the Pact's best result down. The last holds for any lower score."""
    west: Positive = 1
    """The westernmost line of hexes in play."""
    supplied_turns: Count = 4
    objectives: dict[str, int] = {}
    exits: list[ExitZone] = []
    contaminated_hexes: Count = 0
    contamination: list[Count] = []
    air_points: dict[Side, Count] = {}
    strike: Literal["none", "units", "groups"] = "none"
    strike_targets: Count = 0
    chemicals: dict[Side, list[Count]] = {}
    nato_chemicals_once: bool = False
    electronic_warfare: dict[Side, list[Count]] = {}
    weapons: dict[Side, dict[str, Count]] = {}
    halved_turns: list[int] = []
    halved_west_of: Count = 0
    frozen_turns: Count = 0
    off_map_range: Count = 0
    drop_spread: Count = 0
    one_division_north_of: Count = 0


class ForceRow(Row):
    """Says where and when one unit comes into a scenario."""

    unit: str
    arrives: Literal["set-up", "hidden", "by-road", "by-air", "spare"]
    turn: Count = 0
    hex: Hex = ""
    within: Count = 0
    site: Literal["any", "town", "city"] = "any"
    """`town` admits cities too."""
    ready: Hex = ""
    """Its hex in the ready deployment."""
    fp: Count = 0
    first_allowance: Count = 0
    frozen: bool = False
    half_points: int = 0
    """Twice the victory points that the Pact scores if it is destroyed."""


SCHEMA: Schema = {
    **MAP_FILES,
    "counters.csv": CounterRow,
    "march-order.csv": ColumnRow,
    "odds.csv": OddsRow,
    "results.csv": ResultRow,
    "air-power.csv": AirRow,
    "weapons.csv": WeaponRow,
    "charts.toml": Charts,
    "scenarios/*.toml": ScenarioSheet,
    "scenarios/*.csv": ForceRow,
}
