"""A position. Operation Points and victory points are counted in halves."""

from typing import Final, Literal

from msgspec import Struct, field

from games.fifth_corps.components import Components
from games.fifth_corps.rows import Airmobility, CounterRow, Kind, Role, ScenarioSheet, Size
from games.fifth_corps.theatre import Theatre
from games.kit.sides import Side
from games.kit.state import GameState

PACT: Final = "a"
NATO: Final = "b"
SIDE_NAMES: Final[dict[Side, str]] = {PACT: "Warsaw Pact", NATO: "NATO"}
HALVES: Final = 2
ARTILLERY = frozenset({"artillery", "sp-artillery", "rocket", "airborne-artillery"})
_SUPPORT = ARTILLERY | {"helicopter"}
_NO_ZONE = _SUPPORT | {"engineer"}
_PRINTED = ("attack", "defence", "maximum", "mobile", "range", "soft", "division", "role", "airmobile", "warheads")

Status = Literal["map", "due", "airborne", "off-map", "spare", "converted", "exited", "destroyed", "forfeited"]
Stage = Literal[
    "start",
    "deployment",
    "mobilisation",
    "recovery",
    "air",
    "interdiction",
    "chemicals",
    "preparation",
    "nato-strikes",
    "reply",
    "plots",
    "phase",
]


def halves(count: int) -> str:
    """A number of halves as a player writes it: 7 is 3½."""
    whole, half = divmod(abs(count), HALVES)
    return f"{'-' if count < 0 else ''}{whole if whole or not half else ''}{'½' if half else ''}"


class Unit(Struct, omit_defaults=True):
    name: str
    side: Side
    nation: str
    kind: Kind
    size: Size
    attack: int
    defence: int
    maximum: int
    """Its highest FP level (9.1)."""
    mobile: int = 1
    range: int = 0
    soft: bool = False
    formation: str = ""
    division: str = ""
    role: Role = "none"
    regiment: str = ""
    territorial: bool = False
    airmobile: Airmobility = "no"
    warheads: list[str] = []
    status: Status = "map"
    hex: str = ""
    fp: int = 0
    """Its FP level, which counts the point for being flipped (9.42)."""
    flipped: bool = False
    due: int = 0
    worth: int = 0
    frozen: bool = False
    """Under the campaign's restrictions on US units (36.6)."""
    stunned: bool = False
    """Struck by a nuclear weapon, and yet to sit out a phase (24.32)."""
    delivered: bool = False
    parent: str = ""
    """The unit that an airmobile substitute stands for."""

    @classmethod
    def of(cls, row: CounterRow, maximum_fp: dict[str, int]) -> "Unit":
        return cls(
            name=row.name,
            side=row.side,
            nation=row.nation,
            kind=row.kind,
            size=row.size,
            attack=row.attack,
            defence=row.defence,
            maximum=maximum_fp["support" if row.kind in _SUPPORT else row.size],
            mobile={"attack": row.attack, "defence": row.defence}.get(row.mobile, 1),
            range=row.range,
            soft=row.soft,
            formation=row.formation,
            division=row.formation if row.divisional else "",
            role=row.role,
            regiment=row.regiment,
            territorial=row.territorial,
            airmobile=row.airmobile,
            warheads=list(row.warheads),
        )

    def reprint(self, corrected: "Unit") -> None:
        """Take a corrected counter's values, and keep all that play has done to the unit."""
        for name in _PRINTED:
            setattr(self, name, getattr(corrected, name))
        self.fp = min(self.fp, self.maximum) if self.status != "destroyed" else self.fp

    @property
    def is_artillery(self) -> bool:
        return self.kind in ARTILLERY

    @property
    def is_support(self) -> bool:
        """Artillery or attack helicopters. All other units are called troops here."""
        return self.kind in _SUPPORT

    @property
    def exerts_zone(self) -> bool:
        return self.kind not in _NO_ZONE

    @property
    def is_air_landed(self) -> bool:
        return self.kind in ("airborne", "airmobile", "airborne-artillery")

    @property
    def exhausted(self) -> bool:
        return self.fp >= self.maximum


class Activation(Struct, omit_defaults=True):
    """The units that are spending Operation Points now (5.11)."""

    stacks: list[list[str]] = []
    """More than one only after a multi-hex attack, when any one of them may go on (5.14)."""
    spent: int = 0
    trail: list[str] = []
    """Every hex that they have moved through, the first included; empty if they have not moved."""
    disengaged: bool = False
    joined: dict[str, int] = {}
    """The units that were taken in for an attack, and at which place in the trail."""

    @property
    def units(self) -> list[str]:
        return [name for stack in self.stacks for name in stack]


class Column(Struct):
    """A Pact column on the turn of its entry (17.2)."""

    division: str
    entry: str
    units: list[str]
    tail: list[str] = []
    route: list[str] = []


class Phase(Struct, omit_defaults=True):
    """One Player Phase. The Pact has the odd numbers."""

    number: int = 1
    active: Activation = field(default_factory=Activation)
    finished: list[str] = []
    acted: bool = False
    """False for a pass."""
    converted: bool = False
    """Converting costs nothing, so it does not keep a turn from ending."""
    allowances: dict[str, int] = {}
    """For the units that have less than the usual."""
    entered: list[str] = []
    waived: list[str] = []
    """The reinforcements that their owner is content to lose."""
    queues: dict[str, int] = {}
    columns: list[Column] = []
    entries: dict[str, str] = {}
    """The entry hex of each Pact unit that is in no column."""
    dropped: list[str] = []
    suppressed: list[str] = []
    lifts: list[str] = []
    """The helicopters and the passengers of this phase's flights."""
    called_off: str = ""
    """The last order, if it was an attack whose odds were too low."""

    @property
    def side(self) -> Side:
        return PACT if self.number % 2 else NATO

    @property
    def initial(self) -> bool:
        return self.number <= 2

    @property
    def begun(self) -> bool:
        return self.acted or self.converted

    @property
    def movers(self) -> list[str]:
        return [*self.finished, *self.active.units]


class Air(Struct, omit_defaults=True):
    supremacy: int = 0
    """The last turn of the Pact's opening supremacy."""
    superiority: Side | None = None
    fog: bool = False
    points: int = 0
    """What the side with superiority has left."""
    interdiction: dict[str, int] = {}
    struck: bool = False


class Land(Struct, omit_defaults=True):
    """What play has done to the map."""

    blown: list[str] = []
    demolitions: list[str] = []
    """This turn's attempts, as "SIDE close|remote HEX HEX"."""
    repaired: dict[str, Side] = {}
    repairs: dict[str, list[str]] = {}
    """The blown bridges beside each engineer that has not moved since the turn began."""
    contaminated: list[str] = []
    fallout: list[str] = []
    craters: list[str] = []
    cities: dict[str, Side] = {}
    """Who last passed through."""
    overrun: list[str] = []
    """The cities that the Pact has ever entered."""
    airheads: dict[str, Side] = {}
    exits: dict[str, Side] = {}
    depots: dict[str, str] = {}
    """Where each converted unit left its vehicles (13.1)."""


class Arsenal(Struct, omit_defaults=True):
    used: dict[str, int] = {}
    """Weapons fired or cancelled, as "SIDE NAME"."""
    pact_began: int = 0
    nato_began: int = 0
    pact_fired: int = 0
    """This turn."""
    carriers: list[str] = []
    """The units that have fired a weapon this turn."""


class Plotted(Struct):
    weapon: str
    target: str
    carrier: str = ""


class Charge(Struct):
    """An atomic demolition munition, its holder, and the turn on which it can be used."""

    unit: str
    turn: int
    fired: bool = False


class Secrets(Struct, omit_defaults=True):
    """What NATO alone knows. No rule looks at a static battalion while it is kept here."""

    statics: dict[str, Unit] = {}
    lot: int = 0
    """A private roll that varies where the ready deployment hides them."""
    plots: list[Plotted] = []
    charges: list[Charge] = []


class State(GameState[Components]):
    units: dict[str, Unit]
    stage: Stage = "start"
    phase: Phase = field(default_factory=Phase)
    passes: int = 0
    air: Air = field(default_factory=Air)
    land: Land = field(default_factory=Land)
    arsenal: Arsenal = field(default_factory=Arsenal)
    secrets: Secrets = field(default_factory=Secrets)
    jamming: dict[Side, int] = {}
    chemical_turn: int = 0
    exit_points: int = 0
    furthest: int = 99
    """The westernmost line of hexes that Pact ground forces have reached; 0 once one has left the map."""

    @property
    def theatre(self) -> Theatre:
        return self.pack.theatres[self.scenario]

    @property
    def sheet(self) -> ScenarioSheet:
        return self.theatre.sheet

    @property
    def morning(self) -> bool:
        return self.turn % 2 == 1

    def this_turn(self, by_turn: list[int], otherwise: int = 0) -> int:
        return by_turn[self.turn - 1] if self.turn <= len(by_turn) else otherwise

    def named(self, names: list[str]) -> list[Unit]:
        return [self.units[name] for name in names]

    def forces(self, side: Side, status: Status = "map") -> list[Unit]:
        return [unit for unit in self.units.values() if unit.side == side and unit.status == status]


def names_of(units: list[Unit]) -> list[str]:
    return [unit.name for unit in units]
