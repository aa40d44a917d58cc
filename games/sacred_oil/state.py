"""Defines a position. A site is a hex, a box, an off-map base or, for what is aboard one, a ship."""

from collections.abc import Callable, Hashable
from functools import cached_property
from operator import attrgetter
from typing import Any, Literal, NamedTuple, TypeVar

import msgspec
from msgspec import Struct

from games.kit.cache import Cache
from games.kit.grid import Grid
from games.kit.sides import Side
from games.kit.state import GameState
from games.kit.units import stacks_by_hex
from games.sacred_oil.components import Components
from games.sacred_oil.counters import Counter
from games.sacred_oil.geography import Geography
from games.sacred_oil.rows import ScenarioSheet, ShipRow, SquadronRow
from games.sacred_oil.tables import Tables

T = TypeVar("T")
VIEW_CACHE = 500
Mode = Literal["tactical", "road", "hedgehog"]
Status = Literal["general", "limited", "none"]
Sector = Literal["core", "inner", "outer"]
Source = Literal["embedded", "stockpiled"]
Weapon = Literal["chemical", "nuclear"]
Stage = Literal[
    "setup",
    "weather",
    "planning",
    "discovery",
    "us-planning",
    "events",
    "allocation",
    "superiority",
    "targeting",
    "nuclear",
    "arrivals",
    "action",
    "end",
]


class Unit(Struct, omit_defaults=True):
    """Holds a ground unit in play."""

    name: str
    side: Side
    at: str
    mode: Mode = "tactical"
    losses: int = 0
    fatigue: int = 0
    veteran: bool = False
    no_zone: bool = False
    fuel_marker: bool = False
    """Fuel-1: it has been found without supply once (13.11.1)."""
    out_of_supply: bool = False
    ammo_used: int = 0
    fuel_used: int = 0
    flak_used: int = 0
    suppressed: bool = False
    fired: bool = False
    """Its flak has fired in this action phase (35)."""
    reserve_of: str = ""
    entrained: bool = False
    independent: bool = False
    """Left behind when its division recombined (17.2)."""
    equipment_only: bool = False
    landed_on: int = 0
    """The turn on which it last left an aircraft or a ship (13.12)."""
    landed_with: Status = "general"
    frozen_on: int = 0
    """A turn in which it may not move."""
    launches: int = 0
    """Chemical strikes by a missile unit this turn."""
    pulses: int = 0
    cover: int = 0
    """The unit with the highest value lies on top of its stack (8)."""
    group: str = ""
    """Which units it stands with in a box (12.2.1)."""
    pinned_by: list[int] = []
    """The numbers of the interdiction markers that were put on its group in a box (29.10.4)."""


class Effort(Struct, omit_defaults=True):
    """Records what a unit has done in this movement phase. Points are in quarters."""

    origin: str
    spent: int = 0
    idle: int = 0
    """The part of `spent` that burns no fuel (14.4)."""
    hexes: int = 0
    begun: bool = False
    supply: Status = "general"
    interdicted: bool = False
    fuel_paid: int = 0
    stockpiles: list[str] | None = None
    """The stockpiles that it could trace to as it set out, which fuel its whole move (14.4)."""
    using: Source | None = None
    """The supply that its orders have said to burn first."""
    halted: bool = False
    """It may still change mode, but not move or attack."""
    finished: bool = False
    replaced: bool = False
    refilled: bool = False
    fresh: bool = True
    """It began outside enemy zones and has not been checked, so may assault from the march (9.6.1)."""
    free: bool = False
    """It has just disengaged."""
    slowed: bool = False
    may_disengage: bool = True
    off_rail: bool = False
    pursuers: list[str] = []
    in_hand: bool = False
    """It has left its hex or fought, and so the enemy can see that it is the unit moving (8)."""
    balked: list[str] = []
    """Hexes that a zone of control which its owner could not see has closed to it, in its present mode."""


class Squadron(Struct, omit_defaults=True):
    name: str
    side: Side
    at: str
    lost: int = 0
    damaged: int = 0
    used: bool = False
    area: str = ""
    """The air superiority area that it is in."""
    weathered: bool = False
    """It has been turned back by the weather this turn (25.2)."""
    gassed: bool = False
    """Chemicals have disabled it for this turn, so it can only ferry (26.4)."""
    landed_on: int = 0


class Ship(Struct, omit_defaults=True):
    name: str
    side: Side
    fleet: str
    sector: Sector = "core"
    damaged: bool = False
    missiles_halved: bool = False
    asw_halved: bool = False
    flak_low: bool = False
    suppressed: bool = False
    blinded: bool = False
    """Its missile defence is suppressed too (29.11.4)."""
    active: bool = False
    """It has spent movement points this turn (31.17)."""


class Fleet(Struct, omit_defaults=True):
    """Holds what moves at sea: a task force, a convoy, or a lone ship under its own name."""

    name: str
    side: Side
    at: str
    ships: list[str]
    flags: list[str]
    docked: bool = False
    spent: int = 0
    finished: bool = False
    patrol: bool = False
    has_intercepted: bool = False
    route: list[str] = []
    """A convoy's hexes and boxes, from port to port."""
    detection: int = 0
    """In the enemy's view only: the level of detection, and what it tells (31.6)."""
    known: list[str] = []


class Cargo(Struct, omit_defaults=True):
    """Holds a unit, or supply points, aboard ships, with the capacity that it takes up on each."""

    side: Side
    unit: str
    troop: dict[str, int] = {}
    supply: dict[str, int] = {}
    hits: int = 0


class Area(Struct, omit_defaults=True):
    """Holds an air superiority area (29.8)."""

    placed_by: Side
    owner: Side | None = None


class Arrival(Struct, omit_defaults=True):
    turn: int
    at: list[str]


class Interdiction(Struct, array_like=True):
    site: str
    points: int
    phase: int
    number: int = 0
    """In a box, what the units of the group struck know it by. A marker without one slows all at its site."""


class Faction(Struct, omit_defaults=True):
    """Holds what a side has that both sides can see."""

    stocks: dict[str, int] = {}
    convoy_sources: dict[str, Status] = {}
    replacements: dict[str, int] = {}
    income: dict[str, int] = {}
    repair: int = 0
    airlift: int = 0
    airlift_used: int = 0
    air_markers: int = 0
    naval_watch: list[str] = []
    asw_watch: list[str] = []
    asw_tried: list[str] = []
    weasels: list[str] = []
    spotted: list[str] = []
    stealth_missions: int = 0
    released: dict[Weapon, int] = {}
    """The first turn on which each weapon may be used."""
    requested: dict[Weapon, int] = {}
    """The turn on which each was last asked for (28)."""
    must_answer: list[Weapon] = []
    pulses: dict[str, int] = {}
    cards: list[str] = []
    victory_cost: int = 0
    towns_gassed: list[str] = []
    front_forces: dict[str, int] = {}
    front_reserve: int = 0


class Sighting(Struct, omit_defaults=True):
    """Records the markers that a side last saw under an enemy unit (8)."""

    losses: int = 0
    fatigue: int = 0
    phase: int = 0
    """The action phase of its last combat. What follows is trusted only in that phase."""
    mode: Mode = "tactical"
    limited: bool = False
    interdicted: bool = False


class Secrets(Struct, omit_defaults=True):
    """Holds what a side has that only it can see."""

    lodged: list[dict[str, Any]] = []
    """Orders that wait for their phase."""
    due: dict[str, Arrival] = {}
    entered: dict[str, list[str]] = {}
    """This phase's reinforcements, with the entries listed for each."""
    contested: list[str] = []
    allocation: dict[str, list[str]] = {}
    lost: list[str] = []
    air_replacements: dict[str, int] = {}
    loaded: dict[str, int] = {}
    """Supply points flown out of each base this turn."""
    cards: list[str] = []
    sightings: dict[str, Sighting] = {}
    barred: list[str] = []
    """This phase's orders that something unseen has stopped. They are not offered or drafted again."""


class _Kept(NamedTuple):
    position: bytes
    values: dict[Hashable, Any]


class State(GameState[Components], omit_defaults=True):
    stage: Stage = "setup"
    phasing: Side = "a"
    phase: int = 0
    """Counts action phases."""
    moving: bool = False
    """Whether reinforcement, replacement and raids are over, and movement has begun."""
    watched: bool = False
    """Whether the other side has had its chance to fly at the start of the movement phase."""
    last_turn: int = 0
    bad_weather: bool = False

    units: dict[str, Unit] = {}
    squadrons: dict[str, Squadron] = {}
    ships: dict[str, Ship] = {}
    fleets: dict[str, Fleet] = {}
    cargoes: list[Cargo] = []
    efforts: dict[str, Effort] = {}
    movers: list[str] = []
    """The unit or fleet that is moving, and then what moves with it."""
    revealed: list[str] = []
    """The units of a combat that has been declared."""
    exposed: list[str] = []
    """The units among which an enemy is sharing out losses. He sees their counters, but not their markers."""
    factions: dict[Side, Faction] = {}
    secrets: dict[Side, Secrets] = {}

    control: dict[str, Side] = {}
    """The sites that have changed hands."""
    captured: list[str] = []
    operational: dict[str, Side] = {}
    damaged: list[str] = []
    """The damaged installations, such as "airfield I4030" and "bridge I4030 I4031"."""
    crossed: list[str] = []
    demolitions: dict[str, int] = {}
    """The action phase of each side's last attempt on a bridge."""
    suppressed: list[str] = []
    """Lists a box or a base once for each of its own flak batteries that is suppressed."""
    breakthroughs: list[str] = []
    interdictions: list[Interdiction] = []
    cut_heads: list[str] = []
    head_paths: dict[str, list[str]] = {}
    head_refills: int = 0
    areas: dict[str, Area] = {}
    mines: dict[Side, dict[str, int]] = {}
    gassed: list[str] = []
    missile_gassed: list[str] = []
    fallout: dict[str, int] = {}

    wars: list[tuple[str, str]] = []
    commitment: dict[str, int] = {}
    tension: int = 0
    tension_cost: int = 0
    tension_points: int = 0
    hidden_cards: int = 0
    discovered: list[str] = []
    first_request: Side | None = None
    first_nuclear: Side | None = None
    fronts: dict[str, int] = {}
    south_edge_reached: bool = False
    divisions_lost: int = 0
    sunk: list[str] = []

    @cached_property
    def cache(self) -> Cache[Any] | None:
        """Keep what has been computed from a view, which never changes. The true state changes, so it has no cache."""
        return None

    @cached_property
    def _kept(self) -> "_Kept":
        return _Kept(b"", {})

    def while_unchanged(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Keep a value until the state changes. Finding that out takes an encoding, so it suits only dear values."""
        position, kept = self.encode(), self._kept
        if position != kept.position:
            for view in kept.values.values():
                if isinstance(view, State):
                    view.cache = Cache(VIEW_CACHE)  # What it has cached refers back to it, which delays its freeing.
            kept = self._kept = _Kept(position, {})
        if key not in kept.values:
            kept.values[key] = compute()
        value: T = kept.values[key]
        return value

    def cached(self, key: Hashable, compute: Callable[[], T]) -> T:
        return compute() if self.cache is None else self.cache.get(key, compute)

    @cached_property
    def geo(self) -> Geography:
        return self.pack.geography(self.scenario)

    @cached_property
    def grid(self) -> Grid:
        return self.geo.grid

    @cached_property
    def tables(self) -> Tables:
        return self.pack.tables

    @cached_property
    def sheet(self) -> ScenarioSheet:
        return self.pack.scenarios[self.scenario]

    def counter(self, unit: Unit) -> Counter:
        return self.pack.ground[unit.name]

    def kind(self, unit: Unit) -> str:
        return self.pack.ground[unit.name].kind

    def nation(self, piece: Unit | Squadron) -> str:
        return self.pack.nation_of(piece.name)

    def role(self, squadron: Squadron) -> str:
        return self.pack.squadrons[squadron.name].role

    def aircraft(self, squadron: Squadron) -> SquadronRow:
        return self.pack.squadrons[squadron.name]

    def vessel(self, ship: Ship) -> ShipRow:
        return self.pack.ships[ship.name]

    def alliance(self, nation: str) -> str:
        return self.pack.nations[nation].alliance

    def has_air_force(self, side: Side) -> bool:
        """Tell whether the scenario gives a side any squadron. Both sides know this."""
        return any(name in self.pack.squadrons for name in self.pack.roster(self.scenario, side))

    def units_of(self, side: Side, *kinds: str) -> list[Unit]:
        """Return a side's ground units: all of them, or only those of the kinds named."""
        units, ground = [unit for unit in self.units.values() if unit.side == side], self.pack.ground
        return [unit for unit in units if ground[unit.name].kind in kinds] if kinds else units

    def units_in(self, site: str, side: Side) -> list[Unit]:
        return [unit for unit in self.units.values() if unit.at == site and unit.side == side]

    def stacks(self, side: Side) -> dict[str, list[Unit]]:
        return stacks_by_hex(self.units_of(side), attrgetter("at"))

    def stack_of(self, unit: Unit) -> list[Unit]:
        """Return the units in its hex or, in a box, in its group."""
        return [each for each in self.units_in(unit.at, unit.side) if each.group == unit.group]

    def present(self, names: list[str]) -> list[Unit]:
        return [self.units[name] for name in names if name in self.units]

    def squadrons_of(self, side: Side) -> list[Squadron]:
        return [squadron for squadron in self.squadrons.values() if squadron.side == side]

    def fleets_of(self, side: Side) -> list[Fleet]:
        return [fleet for fleet in self.fleets.values() if fleet.side == side]

    def fleets_near(self, side: Side, site: str) -> list[Fleet]:
        """Return a side's fleets in the megahex or box of a site."""
        return [fleet for fleet in self.fleets_of(side) if self.geo.zone(fleet.at) == self.geo.zone(site)]

    def ships_of(self, fleet: Fleet) -> list[Ship]:
        return [self.ships[name] for name in fleet.ships]

    def position(self, name: str) -> str:
        """Return the hex, box or off-map base of a site, a ground unit, a fleet or a base's name."""
        if name in self.units:
            name = self.units[name].at
        if name in self.ships:
            name = self.ships[name].fleet
        return self.fleets[name].at if name in self.fleets else self.geo.base_names.get(name, name)

    def changed(self, **fields: Any) -> "State":
        """Return a shallow copy, for asking what would follow from a change."""
        return msgspec.structs.replace(self, **fields).with_pack(self.pack)

    def as_it_stands(self) -> "State":
        """Return a shallow copy that keeps what is computed from it, for a run of questions with no change between."""
        still = self.changed()
        still.cache = Cache(VIEW_CACHE)
        return still

    def supposing(self, **fields: Any) -> "State":
        """Return a changed copy of a view that will change no further, and so can keep what is computed from it."""
        view = self.changed(**fields)
        view.cache = None if self.cache is None else Cache(VIEW_CACHE)
        return view
