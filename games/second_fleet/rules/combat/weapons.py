"""Works out what each unit adds to an attack (10.2), and the ammunition that it uses (20.2 to 20.4, 21.2, 24.1)."""

from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct

from games.kit.errors import Illegal
from games.kit.fields import Enemy
from games.kit.fields import Unit as UnitName
from games.kit.sides import Side, other
from games.kit.syntax import Phrase
from games.second_fleet.rules.logistics import AIR_MISSILES, boxes_left, capacity, spend
from games.second_fleet.rules.nuclear import check_warhead, spend_air_warhead, warhead_multiplier
from games.second_fleet.schema import Facility
from games.second_fleet.state import COMBAT_SHIPS, State, Unit, half_up

Kind = Literal["torpedo", "ssm", "bombing", "asw", "cruise", "close-combat"]
Salvo = Literal["normal", "intensive", "maximum", "nuclear"]
MissileName = Literal["harpoon", "maverick", "sea-eagle"]
KIND_NAMES = {"ssm": "SSM", "asw": "ASW", "cruise": "cruise missile", "close-combat": "close combat"}
KIND_RULES = {
    "torpedo": "10.3",
    "ssm": "10.4",
    "bombing": "10.5",
    "asw": "10.6",
    "cruise": "24.1",
    "close-combat": "24.9",
}
_BOXES = {"normal": 1, "intensive": 2, "maximum": 3, "nuclear": 1}
MOST_COORDINATION = 3


class Share(Phrase):
    target: Enemy
    points: int = 0
    bonus: int = 0

    syntax = "{target} [{points}] [plus {bonus}]"


class Firer(Phrase):
    unit: UnitName
    salvo: Salvo | None = None
    missile: MissileName | None = None

    syntax = "{unit} [{salvo}] [{missile}]"


class Shot(Struct, frozen=True):
    unit: str
    salvo: Salvo = "normal"
    missile: str = ""
    """Names the store that the shot draws on, where that is not the unit's usual one."""

    def weapon(self, state: State, kind: Kind) -> tuple[int, int]:
        """Return the weapon's range and value, before any multiplier."""
        unit = state.units[self.unit]
        values = state.face(unit)
        if kind == "cruise" or (self.missile and unit.arm == "air"):
            missile = state.pack.charts.missiles[self.missile or "cruise"]
            value = missile.damaged if unit.damaged else missile.attack
            return missile.range, value if kind != "cruise" or has_cruise_missile(state, unit) else 0
        if self.missile:
            roster = state.pack.roster(unit.counter)
            return roster.harpoon_range, half_up(roster.harpoon_attack) if unit.damaged else roster.harpoon_attack
        if kind == "ssm":
            return values.ssm_range, 0 if "single-shot" in unit.spent else values.ssm
        if kind == "asw":
            return int(unit.arm != "air"), values.asw
        if kind == "bombing":
            return 0, values.special if unit.arm == "air" else 0
        able = unit.arm == "submarine" if kind == "torpedo" else unit.type in COMBAT_SHIPS
        return 1, values.special if able else 0

    def magazine(self, state: State, kind: Kind) -> tuple[Unit, str] | None:
        """Return the unit and store that pay for the shot. Airfields and airborne ASW never run out (20.4)."""
        unit = state.units[self.unit]
        if unit.arm == "air":
            store = "bomb" if kind == "bombing" else self.missile
            return (state.units[unit.carrier], store) if unit.carrier and store else None
        if kind in ("torpedo", "asw"):
            return unit, "torp" if unit.arm == "submarine" else "asw"
        return unit, self.missile or "ssm"


class Strike(Struct):
    """Holds one attack as it was declared."""

    side: Side
    kind: Kind
    hex: str
    force: list[str]
    shots: list[Shot] = []
    origin: str = ""
    base: Facility | None = None
    shares: list[Share] = []
    coordinate: int = 0
    overflown: list[str] = []
    extending: list[str] = []
    """Lists the units at extended range."""
    coordinated: int = 0
    """Counts the aircraft that have added to this attack's rolls."""

    @property
    def title(self) -> str:
        nuclear = "nuclear " if any(shot.salvo == "nuclear" for shot in self.shots) else ""
        return nuclear + KIND_NAMES.get(self.kind, self.kind)

    def ships(self, state: State) -> list[Unit]:
        return state.units_in(self.hex, other(self.side), "surface")

    def targets(self, state: State) -> list[Unit]:
        found = state.units_in(self.hex, other(self.side), "submarine" if self.kind == "asw" else "surface")
        if self.kind != "asw":
            return found if any(unit.detected for unit in found) else []
        return [unit for unit in found if unit.detected and (state.arm == "submarine" or unit.name not in state.hunted)]

    def coordinators(self, state: State) -> list[Unit]:
        """Return the units that can still add to an attack in the target's zone (7.4)."""
        zone = state.zone_of(self.hex)
        return [unit for unit in state.aircraft(self.side) if unit.duty == "coordination" and unit.zone == zone]

    def check_shot(self, state: State, shot: Shot) -> None:
        """Raise `Illegal` unless the shot can be added to those that the strike has already."""
        unit, kind = state.units[shot.unit], self.kind
        if not shot.weapon(state, kind)[1]:
            raise Illegal(f"{unit.name} has no {KIND_NAMES.get(kind, kind)} attack to make", KIND_RULES[kind])
        if unit.deep and kind in ("ssm", "cruise"):
            raise Illegal("a submarine in deep mode cannot fire missiles", "22.2")
        if shot.salvo == "nuclear":
            loaded = [state.units[each.unit] for each in self.shots if each.salvo == "nuclear"]
            check_warhead(state, unit, "base" if self.base else "harpoon" if shot.missile else kind, loaded)
        elif shot.salvo != "normal":
            heavier = (
                unit.arm != "air" and kind in ("ssm", "torpedo", "close-combat") and unit.counter in state.pack.rosters
            )
            if not heavier or "logistics" not in state.options:
                raise Illegal(f"only missiles and torpedoes fired at sea, with logistics, can be {shot.salvo}", "20.2")
        if source := shot.magazine(state, kind):
            sharing = sum(each.magazine(state, kind) == source for each in self.shots)
            if boxes_left(state, *source) < _BOXES[shot.salvo] + sharing:
                rule = {"surface": "20.2", "submarine": "20.3", "air": "20.4"}[unit.arm]
                raise Illegal(f"{source[0].name} has too few {source[1].upper()} boxes left", rule)

    def _handicaps(self, state: State, unit: Unit) -> Iterator[str]:
        """Yield each reason for halving a unit's value (16.1, 22.2, 24.7)."""
        if self.kind == "bombing" and state.is_dark(self.hex) and not state.has_trait(unit, "all-weather"):
            yield "in darkness"
        if unit.name in self.extending and self.kind != "asw":
            yield "at extended range"
        if unit.deep and self.kind == "torpedo":
            yield "in deep mode"

    def notes(self, state: State) -> list[str]:
        """Say whose values are halved or multiplied, and why."""
        changed: dict[str, list[str]] = {}
        for shot in self.shots:
            reasons = [f"halved {why}" for why in self._handicaps(state, state.units[shot.unit])]
            for reason in reasons + [shot.salvo] * (shot.salvo != "normal"):
                changed.setdefault(reason, []).append(shot.unit)
        return [f"{', '.join(units)} {reason}" for reason, units in changed.items()]

    def shot_points(self, state: State, shot: Shot) -> int:
        unit, points = state.units[shot.unit], shot.weapon(state, self.kind)[1]
        for _ in self._handicaps(state, unit):
            points = points // 2 if unit.deep else half_up(points)
        if shot.salvo == "nuclear":
            ships = len(state.units_in(self.hex, other(self.side), "surface"))
            return points * (3 if self.kind == "asw" else warhead_multiplier(ships))
        return points * {"normal": 2, "intensive": 3, "maximum": 4}[shot.salvo] // 2

    def strength(self, state: State) -> int:
        return sum(self.shot_points(state, shot) for shot in self.shots if state.units[shot.unit].status == "play")

    def expend(self, state: State) -> None:
        for shot in self.shots:
            unit = state.units[shot.unit]
            if source := shot.magazine(state, self.kind):
                spend(state, *source, _BOXES[shot.salvo])
            if self.kind == "cruise":
                unit.spent["cruise"] = 1
            elif self.kind == "ssm" and state.has_trait(unit, "special-ssm") and not shot.missile:
                unit.spent["single-shot"] = 1
            if shot.salvo == "nuclear" and unit.arm == "air":
                spend_air_warhead(state, unit, self.kind)

    def most_targets(self) -> int:
        return {"asw": 1, "torpedo": 2}.get(self.kind, 99)

    def most_coordination(self, state: State) -> int:
        return min(MOST_COORDINATION - self.coordinated, len(self.coordinators(state)))

    @property
    def rule(self) -> str:
        return KIND_RULES[self.kind]


def has_cruise_missile(state: State, unit: Unit) -> bool:
    """Tell whether a unit has an unfired cruise missile, by the scenario or by the option (24.1)."""
    ssm_range = state.pack.fronts[unit.counter].ssm_range
    tomahawk = unit.nation == "US" and unit.arm != "air" and ssm_range == 5
    soviet = unit.nation == "SO" and unit.arm == "submarine" and ssm_range == 6
    equipped = unit.name in state.rules.cruise or ("cruise-missiles" in state.options and (tomahawk or soviet))
    return equipped and "cruise" not in unit.spent


def draws_on_carrier(state: State, unit: Unit) -> bool:
    return bool(unit.carrier) and "logistics" in state.options and state.has_trait(unit, "special-ssm")


def air_missile_range(state: State, unit: Unit) -> int:
    """Return the longest range of any missile that an air unit might be carrying (20.4)."""
    if draws_on_carrier(state, unit):
        return max(state.pack.charts.missiles[each].range for each in AIR_MISSILES)
    return state.face(unit).ssm_range


def shot_for(
    state: State,
    unit: Unit,
    kind: Kind,
    salvo: Salvo = "normal",
    missile: str | None = None,
    loaded: Sequence[Shot] = (),
) -> Shot:
    """Return a unit's shot. A carrier's aircraft take the first missile in stock unless told otherwise (20.4)."""
    missile = (missile or "").replace("-", "_") if kind == "ssm" else ""
    if kind == "ssm" and draws_on_carrier(state, unit):
        carrier = state.units[unit.carrier]
        taken = [shot.missile for shot in loaded if state.units[shot.unit].carrier == unit.carrier]
        stocked = (each for each in AIR_MISSILES if boxes_left(state, carrier, each) > taken.count(each))
        missile = missile or next(stocked, "harpoon")
    elif "logistics" not in state.options or not missile or not capacity(state, unit, missile) or unit.type == "CV":
        missile = ""
    return Shot(unit.name, salvo, missile)


def reach_of(state: State, force: Sequence[Unit], kind: Kind) -> int:
    """Return how far from where it stands a force could attack in this way, or -1 if it has no such weapon."""
    armed = (unit for unit in force if kind != "cruise" or has_cruise_missile(state, unit))
    ranges = [reach for unit in armed for reach, value in [shot_for(state, unit, kind).weapon(state, kind)] if value]
    flight = min(state.face(unit).movement for unit in force) // 2 if force[0].arm == "air" else 0
    return max(ranges) + flight if ranges else -1
