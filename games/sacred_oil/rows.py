"""Declares the pack's files, and the columns of each."""

from typing import Annotated, Literal

from msgspec import Meta

from games.kit.board import MAP_FILES
from games.kit.charts import Across
from games.kit.fields import Hex
from games.kit.packs import Row, Schema
from games.kit.sides import Side

Count = Annotated[int, Meta(ge=0, le=999)]
Points = Annotated[str, Meta(pattern=r"^([0-9]{1,2}|[0-9]{1,2}/[24]|no)$")]
"""Movement points such as `2`, `1/2` or `1/4`; `no` bars the way."""
Word = Annotated[str, Meta(pattern=r"^\w[\w/.'+-]*$")]
Flak = Literal["", "A+", "A", "B", "C", "D"]
Alliance = Literal["", "nato", "pact"]
Size = Literal["division", "brigade", "regiment", "battalion"]
Kind = Literal[
    "armor",
    "mechanized",
    "infantry",
    "mountain",
    "airborne",
    "airmobile",
    "marine",
    "special-forces",
    "division-base",
    "brigade-base",
    "artillery",
    "headquarters",
    "militia",
    "engineer",
    "electronic-warfare",
    "missile",
    "air-defence",
    "sam",
    "supply-head",
    "railroad",
]
Role = Literal["fighter", "bomber", "naval", "recon", "transport", "ecm", "aew", "helicopter"]


class NationRow(Row):
    code: Word
    name: str
    cadre: Count
    colour: str
    feature: str = ""
    """The hex feature that marks its territory on the map."""
    alliance: Alliance = ""


class TerrainRow(Row):
    """Describes a terrain, a hex feature that replaces it, or a hexside feature."""

    name: str
    tactical: Points
    road: Points
    alpine: Points | None = None
    defence: int = 0
    landing: bool = False
    """Whether paratroops, helicopters and landing ships can use it."""


class GroundRow(Row):
    name: Word
    nation: str
    kind: Kind
    size: Size
    attack: Count = 0
    """For artillery, its offensive barrage."""
    flak: Flak = ""
    defence: Count = 0
    """For artillery, its defensive barrage."""
    contingency: Count = 0
    range: Count = 0
    category: str = ""
    formation: str = ""
    parent: str = ""
    """The division or brigade that it is a component of."""
    generic: bool = False
    """A component with no designation of its own (13.7, 17.2)."""


class BreakdownRow(Row):
    """Gives the base and three generic components that a kind of division breaks down into (17.2)."""

    nation: str
    kind: Kind
    size: Size
    attack: Count
    flak: Flak
    defence: Count
    base_attack: Count
    base_flak: Flak
    base_defence: Count
    category: str = ""


class TransportRow(Row):
    """Gives what a kind of unit costs to carry. Zero by air or helicopter means that it cannot go that way."""

    kinds: list[Kind]
    size: Size
    air: Count = 0
    helicopter: Count = 0
    troop: Count = 0
    supply: Count = 0


class SquadronRow(Row):
    name: Word
    nation: str
    model: str
    role: Role
    attack: Count = 0
    strike: Count = 0
    capacity: Count = 0
    evasion: Count = 0
    pilot: int = 0
    reduced_attack: Count = 0
    reduced_strike: Count = 0
    reduced_capacity: Count = 0
    steps: Annotated[int, Meta(ge=1, le=2)] = 2
    movement: Count = 0
    codes: list[Literal["Li", "Rn", "St", "W", "Sh"]] = []
    carrier: str = ""


class ShipRow(Row):
    name: Word
    nation: str
    type: str
    missile: Count = 0
    gun: Count = 0
    asw: Count = 0
    flak: Flak = ""
    missile_defence: Flak = ""
    toughness: int = 0
    troop: Count = 0
    supply: Count = 0
    steps: Annotated[int, Meta(ge=1, le=2)] = 2
    vessels: Count = 1
    flotilla: bool = False
    """A naval squadron, which cannot join a task force (31.1.1)."""
    codes: list[Literal["Sl", "Ml", "Ms", "De", "landing", "helipad", "supply-helipad"]] = []
    air_capacity: Count = 0
    air_repair: Count = 0


class ShipTypeRow(Row):
    type: str
    name: str
    symbol: str
    allowance: Count
    submarine: bool = False


class BaseRow(Row):
    """Describes an airfield, a port or a coastal battery: in a hex, or off the map beside a box."""

    name: Word
    nation: str
    hex: Hex | None = None
    box: str = ""
    airfield: bool = False
    port: Literal["", "port", "naval-base"] = ""
    capacity: Count = 20
    repair: Count = 0
    flak: list[Flak] = []
    entries: list[Annotated[str, Meta(pattern=r"^[\w.-]+:[0-9]{1,2}$")]] = []
    """Entry areas with their distances, such as `TC2:4`."""
    battery: Count = 0
    battery_range: Count = 0

    @property
    def garrisoned(self) -> bool:
        return self.airfield or self.port == "naval-base"


class BoxRow(Row):
    """Describes a box of the lines-of-communication map. List each connection once, from either end."""

    name: Word
    sea: bool = False
    owner: str = ""
    """A nation, `nato` or `pact`."""
    source: Alliance = ""
    port: bool = False
    entry: list[Hex] = []
    """For an entry box, the hexes on the map's edge that it leads to."""
    rail: list[str] = []
    road: list[str] = []
    undeveloped: list[str] = []
    sea_lane: list[str] = []


class TableRow(Row):
    """Holds one column of a dice table: `8:A 20:B` gives A up to a modified 8, and B above it."""

    table: str
    column: str
    results: Annotated[
        list[Annotated[str, Meta(pattern=r"^-?[0-9]{1,2}:\S+$")]], Meta(min_length=1), Across("die", by_die=True)
    ]


class CardRow(Row):
    number: Word
    side: Side
    title: str
    level: Count = 0
    cost: Count = 0
    victory: Count = 0
    requires: str = ""
    effects: list[str] = []
    text: str = ""


class Charts(Row):
    """Holds single values from the charts. Costs are in whole movement points."""

    megahex_centre: tuple[int, int]
    zone_cost: Count
    congestion_cost: Count
    breakthrough_cost: Count
    mode_costs: dict[str, int]
    refill_cost: Count
    link_costs: dict[str, tuple[int, int]]
    """By kind of connection: in Tactical Mode, then in Road Mode."""
    road_mode_penalty: Count
    hedgehog_bonus: Count
    fatigue_penalty: Count
    no_zone_penalty: Count
    chemical_bonus: dict[str, int]
    radius: dict[str, tuple[int, int]]
    """By mission: for NATO squadrons, then for all others."""
    intercept_per_megahex: int
    intercept_aew: int
    flak_ecm: tuple[int, int]
    slow_ships: Count
    cargo_costs: dict[str, int]
    detection: dict[str, int]
    interception: dict[str, int]
    gassed_town: Count
    front_points: Count
    war_tension: Count


class ScenarioSheet(Row):
    title: str
    summary: str
    turns: Annotated[int, Meta(ge=1, le=99)]
    needed: int
    """The victory points with which the Soviet side wins."""
    sides: dict[str, Side]
    """Who plays each nation."""
    month: Annotated[int, Meta(ge=1, le=12)] = 7
    area: tuple[int, int, int, int] | None = None
    """The least and greatest column, then row, of the master grid."""
    wars: list[tuple[str, str]] = []
    commitment: dict[str, int] = {}
    """Each nation's level towards the side that plays it. The default is 4, a member of the faction."""
    build_up: Count = 0
    """The turns within which the Soviet Union must invade. `turns` then counts from the invasion."""
    invaded: str = ""
    control: dict[str, Side] = {}
    operational: dict[str, Side] = {}
    sources: dict[str, Side] = {}
    """Hexes and boxes that a sea line of communication or a railhead makes a supply source."""
    stocks: dict[str, int] = {}
    mines: dict[str, int] = {}
    objectives: dict[str, int] = {}
    south_edge: int = 0
    south_edge_sources: list[str] = []
    division_lost: int = 0
    ports_denied: dict[str, int] = {}
    ships_sunk: dict[str, int] = {}
    air_markers: dict[Side, int] = {}
    naval_markers: dict[Side, int] = {}
    asw_markers: dict[Side, int] = {}
    repair: dict[Side, int] = {}
    airlift: dict[Side, int] = {}
    replacements: dict[str, int] = {}
    """Ground replacement points each turn, by nation or for `pact`."""
    air_replacements: dict[str, int] = {}
    pulses: dict[Side, dict[str, int]] = {}
    chemical_users: list[str] = []
    cards: bool = False
    fronts: list[str] = []
    strategic_map: bool = False


class ForceRow(Row):
    """Says where and when a counter comes into play."""

    name: str
    at: Annotated[list[str], Meta(min_length=1)]
    """Its place, then any other that it may enter by."""
    turn: Count = 0
    """With a card, the turns of delay after the card is played."""
    card: str = ""
    free: bool = False
    """Whether the free-setup option lets it deploy anywhere in its own country (22)."""
    task_force: str = ""
    losses: Count = 0


SCHEMA: Schema = {
    **MAP_FILES,
    "nations.csv": NationRow,
    "terrain.csv": TerrainRow,
    "charts.toml": Charts,
    "ground-units.csv": GroundRow,
    "breakdowns.csv": BreakdownRow,
    "transport.csv": TransportRow,
    "squadrons.csv": SquadronRow,
    "ships.csv": ShipRow,
    "ship-types.csv": ShipTypeRow,
    "bases.csv": BaseRow,
    "boxes.csv": BoxRow,
    "cards.csv": CardRow,
    "tables/*.csv": TableRow,
    "scenarios/*.toml": ScenarioSheet,
    "scenarios/*.csv": ForceRow,
}
