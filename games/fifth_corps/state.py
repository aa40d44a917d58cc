"""Holds a position. Operation Points and victory points are counted in halves."""

from collections.abc import Sequence
from typing import Final, Literal, get_args

from msgspec import Struct, field

from games.fifth_corps.components import Components, Theatre
from games.fifth_corps.schema import Airmobility, Artillery, CounterRow, Kind, Role, ScenarioSheet, Size
from games.kit.errors import Illegal
from games.kit.sides import Side, other
from games.kit.state import GameState

PACT: Final = "a"
NATO: Final = "b"
SIDE_NAMES: Final[dict[Side, str]] = {PACT: "Warsaw Pact", NATO: "NATO"}
HALVES: Final = 2
ARTILLERY = frozenset(get_args(Artillery))
_SUPPORT = ARTILLERY | {"helicopter"}
_NO_ZONE = _SUPPORT | {"engineer"}
_PRINTED = ("attack", "defence", "maximum", "mobile", "range", "soft", "division", "role", "airmobile", "warheads")

Why = tuple[str, str] | None
"""A reason and its rule, or None where nothing is wrong."""
_ABSENT = {
    "due": "has not entered the map",
    "airborne": "has not been dropped",
    "off-map": "is stationed off the map",
    "spare": "is not in use",
    "converted": "has been converted to airmobile units",
    "exited": "has left the map",
    "destroyed": "has been destroyed",
    "forfeited": "was not brought on in its turn",
}
Status = Literal["map", "due", "airborne", "off-map", "spare", "converted", "exited", "destroyed", "forfeited"]
AirStage = Literal["air", "interdiction", "chemicals"]
NuclearStage = Literal["preparation", "nato-strikes", "reply", "plots"]
Stage = Literal["start", "deployment", "mobilisation", "recovery", AirStage, NuclearStage, "phase"]


def halves(count: int) -> str:
    """Write a number of halves as a player would: 7 is 3½."""
    whole, half = divmod(abs(count), HALVES)
    return f"{'-' if count < 0 else ''}{whole if whole or not half else ''}{'½' if half else ''}"


def refuse(why: Why, subject: str = "") -> None:
    """Raise `Illegal` if there is a reason, with the subject's name in front of it."""
    if why:
        raise Illegal(f"{subject} {why[0]}".lstrip(), why[1])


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
        """Make a unit from its counter. Fields of the same name are copied, except those worked out here."""
        fields = {name: getattr(row, name) for name in row.__struct_fields__ if name in cls.__struct_fields__}
        fields["maximum"] = maximum_fp["support" if row.kind in _SUPPORT else row.size]
        fields["mobile"] = {"attack": row.attack, "defence": row.defence}.get(row.mobile, 1)
        fields["division"] = row.formation if row.divisional else ""
        fields["warheads"] = list(row.warheads)
        return cls(**fields)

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
        """Tell whether this is artillery or attack helicopters. All other units are called troops here."""
        return self.kind in _SUPPORT

    @property
    def exerts_zone(self) -> bool:
        return self.kind not in _NO_ZONE

    @property
    def is_air_landed(self) -> bool:
        return self.kind in ("airborne", "airmobile", "airborne-artillery")

    @property
    def hardness(self) -> int:
        """Return the defence strength against counterbattery and nuclear fire."""
        return 1 if self.soft else 2

    @property
    def exhausted(self) -> bool:
        return self.fp >= self.maximum


class Activation(Struct, omit_defaults=True):
    """Records the units that are spending Operation Points now (5.11)."""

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
    """Records a Pact column on the turn of its entry (17.2)."""

    division: str
    entry: str
    units: list[str]
    tail: list[str] = []
    route: list[str] = []
    places: dict[str, int] = {}
    """How many steps along the route each unit has moved."""


class Phase(Struct, omit_defaults=True):
    """Records one Player Phase. The Pact has the odd numbers."""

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
    placed: list[str] = []
    """The non-divisional units whose column, or lack of one, their owner has chosen."""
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
    """Records what play has done to the map."""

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
    """Records who holds an atomic demolition munition, and the turn on which it can be used."""

    unit: str
    turn: int
    fired: bool = False


class Secrets(Struct, omit_defaults=True):
    """Holds what NATO alone knows. No rule looks at a static battalion while it is kept here."""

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

    def unit_if(self, name: str | None, status: Status = "map") -> Unit | None:
        """Return the named unit if it has that status."""
        unit = self.units.get(name or "")
        return unit if unit and unit.status == status else None

    def unit_named(self, name: str) -> Unit:
        if name not in self.units:
            raise Illegal(f"{name} is a static battalion, which only defends", "25.2")
        return self.units[name]

    def on_map(self, names: Sequence[str]) -> list[Unit]:
        """Return the named units, each once."""
        units = [self.unit_named(name) for name in dict.fromkeys(names)]
        for unit in units:
            if unit.status != "map":
                hint = f'Write "enter {unit.name} ...".' if unit.status == "due" and unit.due == self.turn else ""
                raise Illegal(f"{unit.name} {_ABSENT[unit.status]}", hint=hint)
        return units

    def why_cannot_act(self, unit: Unit) -> Why:
        """Return why a unit on the map may not spend Operation Points now, and the rule."""
        phase = self.phase
        if unit.kind == "static":
            return "is a static battalion, which only defends", "25.2"
        if unit.frozen:
            return f"may not act before turn {self.sheet.frozen_turns + 1}", "36.61"
        if unit.stunned:
            return "is recovering from a nuclear strike", "24.32"
        if unit.name in phase.finished:
            return "has finished for this phase", "5.11"
        if unit.exhausted:
            return "is at its maximum FP level", "5.24"
        if not unit.flipped and not phase.initial:
            return "was neither moved nor flipped in your initial phase", "9.5"
        if unit.name in phase.dropped and any(name not in phase.dropped for name in phase.movers):
            return "had to move before the units that were not dropped", "15.11"
        return None

    def activation_of(self, units: Sequence[Unit]) -> Activation:
        """Return the activation that these units would carry on, or a new one."""
        active = self.phase.active
        return active if any(unit.name in stack for unit in units for stack in active.stacks) else Activation()

    def points_left(self, units: Sequence[Unit]) -> int:
        usual = self.pack.charts.allowance
        allowance = min(self.phase.allowances.get(unit.name, usual) for unit in units)
        return allowance * HALVES - self.activation_of(units).spent

    def arrivals(self) -> list[Unit]:
        """Return the units that may still come on in this phase."""
        due = self.forces(self.phase.side, "due") if self.phase.initial else []
        return [unit for unit in due if unit.due == self.turn]

    def may_station(self, unit: Unit) -> bool:
        return bool(self.sheet.off_map_range) and unit.side == PACT and unit.kind == "helicopter"

    def column_of(self, name: str) -> Column | None:
        return next((column for column in self.phase.columns if name in column.units or name in column.tail), None)

    def entry_of(self, name: str) -> str:
        """Return the hex that a Pact unit has been assigned, if any."""
        column = self.column_of(name)
        return column.entry if column else self.phase.entries.get(name, "")

    def air_points(self, side: Side) -> int:
        return self.air.points if self.air.superiority == side else 0

    def chemical_shift(self, side: Side) -> int:
        """Return the columns that chemicals are worth to a side now (11.43); 0 if it may not use them."""
        if side == NATO and self.sheet.nato_chemicals_once and self.chemical_turn != self.turn:
            return 0
        return self.this_turn(self.sheet.chemicals.get(side, []))

    def operative_airheads(self, side: Side) -> list[str]:
        held = [hex for hex, owner in self.land.airheads.items() if owner == side]
        return [] if self.air.superiority == other(side) else held

    def nuclear_war(self) -> bool:
        return "nuclear" in self.options and bool(self.sheet.weapons)

    def is_opening(self) -> bool:
        """Tell whether the Pact may still give the orders that belong to the Airpower Segment.

        One mail carries them and its next orders: its nuclear fire if there is any, or else its initial phase.
        """
        untouched = self.phase.number == 1 and not self.phase.begun and not self.arsenal.pact_fired
        return untouched and (self.stage == "preparation" or (self.stage == "phase" and not self.nuclear_war()))

    def time_of_day(self) -> str:
        return "morning" if self.morning else "night"

    def phase_title(self) -> str:
        phase = self.phase
        return f"{SIDE_NAMES[phase.side]} {'initial phase' if phase.initial else f'phase {(phase.number + 1) // 2}'}"
