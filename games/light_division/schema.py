"""Declares the files of a pack: the counters, the ten charts, the victory hexes and the scenarios."""

from typing import Annotated, Literal

from games.kit.board import MAP_FILES
from games.kit.charts import Across
from games.kit.fields import Hex
from games.kit.packs import Pack, Row, Schema
from games.kit.sides import Side

Nation = Literal["US", "UK", "FR", "CA", "IS", "IR", "SO"]
Kind = Literal[
    "infantry",
    "mechanized",
    "coast-defence",
    "militia",
    "parachute",
    "marine",
    "tank",
    "ranger",
    "reconnaissance",
    "artillery",
    "self-propelled-artillery",
    "parachute-artillery",
    "rocket-artillery",
    "headquarters",
    "helicopter",
    "air",
    "light-naval",
    "heavy-naval",
]
Arm = Literal["ground", "helicopter", "air", "naval"]
Trait = Literal["amphibious", "heavy-lift", "keeps-vehicles", "guard", "mountain", "usn", "strike"]
Result = Literal["AE", "A2*", "A2", "A1*", "A1", "NE*", "NE", "D1", "D2", "DE"]
AirResult = Literal["A2", "A1", "A0", "NE", "D0", "D1", "D2"]
EntryBox = Literal["set-up", "map", "airlift", "sealift", "overland", "display"]
COMPANY, BATTALION, REGIMENT = 1, 3, 9
COMPANIES = {"": 0, "company": COMPANY, "battalion": BATTALION, "regiment": REGIMENT}
_ARMS: dict[Kind, Arm] = {"helicopter": "helicopter", "air": "air", "light-naval": "naval", "heavy-naval": "naval"}


class Counter(Row):
    """Holds both faces of one counter (2.2)."""

    name: str
    nation: Nation
    kind: Kind
    size: Literal["", "company", "battalion", "regiment"] = ""
    formation: str = ""
    serves: str = ""
    """The formation that it counts as, where that is not the printed one (17.25, 17.4)."""
    model: str = ""
    combat: int = 0
    variable: bool = False
    anti_tank: int = 0
    movement: int = 0
    motorized: bool = False
    fatigued_combat: int = 0
    fatigued_anti_tank: int = 0
    support: int = 0
    range: int = 0
    airmobile: int = 0
    superiority: int = 0
    cost: int = 0
    """US reinforcement points. Without a cost it cannot be bought (15.33)."""
    traits: list[Trait] = []

    @property
    def side(self) -> Side:
        return "a" if self.nation in ("IR", "SO") else "b"

    @property
    def arm(self) -> Arm:
        return _ARMS.get(self.kind, "ground")

    @property
    def is_artillery(self) -> bool:
        return self.kind.endswith("artillery")

    @property
    def is_special(self) -> bool:
        return self.formation == "S"

    @property
    def parent(self) -> str:
        return self.serves or self.formation

    @property
    def companies(self) -> int:
        """Return what it counts for in a stack, an airlift or a drop. Helicopters stack free (7.21, 7.22)."""
        return COMPANIES[self.size] if self.arm == "ground" else 0

    @property
    def worth(self) -> int:
        """Return a rough ranking, for choosing the strongest or the weakest."""
        return self.combat * (2 if self.kind == "tank" else 1) + self.anti_tank + self.support + self.superiority


class Terrain(Row):
    """Holds a line of the Terrain Effects Chart (7.16). A cost of 0 closes it, except along a road or trail."""

    terrain: str
    priority: int
    foot: int = 0
    motorized: int = 0
    mountain_troops: int = 0


class Multipliers(Row):
    """Holds one line of the Variable Combat Value Table (8.15), for anti-tank totals from 0 up."""

    terrain: str
    attacker: Literal["tank", "mechanized"]
    multipliers: Annotated[list[int], Across("anti-tank", first=0)]


class Headings(Row):
    """Holds the odds over each column of the Combat Results Table in one terrain, or of the Air Superiority Table."""

    terrain: str
    odds: Annotated[list[str], Across()]


class ByRoll(Row):
    """Holds one line of a table that is read by a die."""

    roll: int


def _ground_odds(pack: Pack) -> list[list[str]]:
    return [[row.terrain, *row.odds] for row in pack.rows("odds.csv", Headings) if row.terrain != "air"]


def _air_odds(pack: Pack) -> list[str]:
    return [odds for row in pack.rows("odds.csv", Headings) if row.terrain == "air" for odds in row.odds]


class CombatResults(ByRoll):
    results: Annotated[list[Result], Across(above=_ground_odds)]


class AirResults(ByRoll):
    results: Annotated[list[AirResult], Across("odds", headings=_air_odds)]


class Interception(ByRoll):
    """Holds a line of the Ground Support Table (11.34)."""

    eliminated: int = 0
    fatigued: int = 0


class AntiAircraft(ByRoll):
    result: Literal["no-effect", "fatigue", "eliminate"]


class Reinforcements(ByRoll):
    us_points: int = 0
    us_air: int = 0
    us_heavy_ship: bool = False
    iranian_units: int = 0
    iranian_air: int = 0
    soviet_units: int = 0
    soviet_air: int = 0


class Overland(ByRoll):
    area: Literal["A", "B", "C", "D", "E"]


class SpecialForces(ByRoll):
    long_range: Literal["NE", "DER", "REA", "FEU"]
    tactical: Literal["NE", "TA"]
    losses: int = 0


class RandomEvent(ByRoll):
    event: Literal["missile", "B-52", "US", "UK", "FR", "CA", "IS", "IR", "SO"]


class Fortification(Row):
    level: int
    name: str
    combat: int
    anti_tank: int


class VictoryHex(Row):
    hex: Hex
    name: str
    kind: Literal["airfield", "port", "silkworm", "other"]
    points: int
    zone: int = 1
    """How many hexes its control zone reaches (13.11)."""
    capacity: int = 0
    """The companies that an airfield or a port takes in one Deployment Phase (15.51, 15.7)."""


class ScenarioSheet(Row):
    number: int
    title: str
    summary: str
    turns: int
    enemy: Literal["IR", "SO"]
    levels: list[int]
    """The least US score for a decisive, substantive and marginal win, then a marginal and substantive defeat."""
    pools: list[str] = []
    """The formations from which Iran or the Soviets draw, in order (15.31)."""
    us_teams: int = 0
    enemy_teams: int = 0
    introductory: bool = False
    """No variable reinforcements, Deployment Phases, Airheads or random events (18.1)."""
    set_up_terrain: list[str] = []
    """Where units may set up, besides the victory hexes."""


class Force(Row):
    """Lists one unit of a scenario. `hex` is its place in the ready deployment, or with `map` where it starts."""

    unit: str
    box: EntryBox
    turn: int = 1
    hex: Hex = ""


SCHEMA: Schema = {
    **MAP_FILES,
    "counters.csv": Counter,
    "terrain.csv": Terrain,
    "variable_combat.csv": Multipliers,
    "odds.csv": Headings,
    "combat_results.csv": CombatResults,
    "air_superiority.csv": AirResults,
    "ground_support.csv": Interception,
    "anti_aircraft.csv": AntiAircraft,
    "reinforcements.csv": Reinforcements,
    "overland_arrival.csv": Overland,
    "special_forces.csv": SpecialForces,
    "random_events.csv": RandomEvent,
    "fortifications.csv": Fortification,
    "victory_hexes.csv": VictoryHex,
    "scenarios/*.toml": ScenarioSheet,
    "scenarios/*.csv": Force,
}
