"""What each unit brings to an attack (10.2), and the ammunition that it uses (20.2 to 20.4, 21.2, 24.1)."""

from collections.abc import Sequence

from msgspec import Struct

from games.kit.errors import Illegal
from games.kit.sides import Side, other
from games.second_fleet.nuclear import check_warhead, multiple, spend_air_warhead
from games.second_fleet.orders import Kind, Salvo, Share
from games.second_fleet.rosters import AIR_MISSILES, boxes_left, capacity, spend
from games.second_fleet.rows import Facility
from games.second_fleet.state import State, Unit
from games.second_fleet.units import COMBAT_SHIPS, face, half_up, has_trait, units_in
from games.second_fleet.weather import is_dark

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


class Shot(Struct, frozen=True):
    unit: str
    salvo: Salvo = "normal"
    missile: str = ""
    """The store that it draws on, where that is not its usual one."""


class Strike(Struct):
    """One attack, as declared."""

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
    extended: bool = False

    @property
    def title(self) -> str:
        nuclear = "nuclear " if any(shot.salvo == "nuclear" for shot in self.shots) else ""
        return nuclear + KIND_NAMES.get(self.kind, self.kind)


def has_cruise_missile(state: State, unit: Unit) -> bool:
    """By the scenario, or by the option and its SSM Range (24.1)."""
    ssm_range = state.pack.fronts[unit.counter].ssm_range
    tomahawk = unit.nation == "US" and unit.arm != "air" and ssm_range == 5
    soviet = unit.nation == "SO" and unit.arm == "submarine" and ssm_range == 6
    equipped = unit.name in state.rules.cruise or ("cruise-missiles" in state.options and (tomahawk or soviet))
    return equipped and "cruise" not in unit.spent


def draws_on_carrier(state: State, unit: Unit) -> bool:
    return bool(unit.carrier) and "logistics" in state.options and has_trait(state, unit, "special-ssm")


def air_missile_range(state: State, unit: Unit) -> int:
    """The furthest that an air unit might fire, whichever of its carrier's missiles it has taken (20.4)."""
    if draws_on_carrier(state, unit):
        return max(state.pack.charts.missiles[each].range for each in AIR_MISSILES)
    return face(state, unit).ssm_range


def shot_for(
    state: State,
    unit: Unit,
    kind: Kind,
    salvo: Salvo = "normal",
    missile: str | None = None,
    loaded: Sequence[Shot] = (),
) -> Shot:
    """Fill in the missile: a carrier's aircraft take the first kind in stock unless told (20.4)."""
    missile = (missile or "").replace("-", "_") if kind == "ssm" else ""
    if kind == "ssm" and draws_on_carrier(state, unit):
        carrier = state.units[unit.carrier]
        taken = [shot.missile for shot in loaded if state.units[shot.unit].carrier == unit.carrier]
        stocked = (each for each in AIR_MISSILES if boxes_left(state, carrier, each) > taken.count(each))
        missile = missile or next(stocked, "harpoon")
    elif "logistics" not in state.options or not missile or not capacity(state, unit, missile) or unit.type == "CV":
        missile = ""
    return Shot(unit.name, salvo, missile)


def weapon(state: State, shot: Shot, kind: Kind) -> tuple[int, int]:
    """The range and value of a unit's weapon, before anything multiplies it."""
    unit = state.units[shot.unit]
    values = face(state, unit)
    if kind == "cruise" or (shot.missile and unit.arm == "air"):
        missile = state.pack.charts.missiles[shot.missile or "cruise"]
        value = missile.damaged if unit.damaged else missile.attack
        return missile.range, value if kind != "cruise" or has_cruise_missile(state, unit) else 0
    if shot.missile:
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


def magazine(state: State, shot: Shot, kind: Kind) -> tuple[Unit, str] | None:
    """Whose boxes a shot uses, and which. Airfields never run out, nor does airborne ASW (20.4)."""
    unit = state.units[shot.unit]
    if unit.arm == "air":
        store = "bomb" if kind == "bombing" else shot.missile
        return (state.units[unit.carrier], store) if unit.carrier and store else None
    if kind in ("torpedo", "asw"):
        return unit, "torp" if unit.arm == "submarine" else "asw"
    return unit, shot.missile or "ssm"


def check_shot(state: State, strike: Strike, shot: Shot) -> None:
    """Whether a unit can add this shot to those that the strike has already."""
    unit, kind = state.units[shot.unit], strike.kind
    if not weapon(state, shot, kind)[1]:
        raise Illegal(f"{unit.name} has no {KIND_NAMES.get(kind, kind)} attack to make", KIND_RULES[kind])
    if unit.deep and kind in ("ssm", "cruise"):
        raise Illegal("a submarine in deep mode cannot fire missiles", "22.2")
    if shot.salvo == "nuclear":
        loaded = [state.units[each.unit] for each in strike.shots if each.salvo == "nuclear"]
        check_warhead(state, unit, "base" if strike.base else "harpoon" if shot.missile else kind, loaded)
    elif shot.salvo != "normal":
        heavier = (
            unit.arm != "air" and kind in ("ssm", "torpedo", "close-combat") and unit.counter in state.pack.rosters
        )
        if not heavier or "logistics" not in state.options:
            raise Illegal(f"only missiles and torpedoes fired at sea, with logistics, can be {shot.salvo}", "20.2")
    if source := magazine(state, shot, kind):
        sharing = sum(magazine(state, each, kind) == source for each in strike.shots)
        if boxes_left(state, *source) < _BOXES[shot.salvo] + sharing:
            rule = {"surface": "20.2", "submarine": "20.3", "air": "20.4"}[unit.arm]
            raise Illegal(f"{source[0].name} has too few {source[1].upper()} boxes left", rule)


def shot_points(state: State, strike: Strike, shot: Shot) -> int:
    unit, points = state.units[shot.unit], weapon(state, shot, strike.kind)[1]
    if strike.kind == "bombing" and is_dark(state, strike.hex) and not has_trait(state, unit, "all-weather"):
        points = half_up(points)
    if strike.extended and strike.kind != "asw":
        points = half_up(points)
    if unit.deep and strike.kind == "torpedo":
        points //= 2
    if shot.salvo == "nuclear":
        ships = len(units_in(state, strike.hex, other(strike.side), "surface"))
        return points * (3 if strike.kind == "asw" else multiple(ships))
    return points * {"normal": 2, "intensive": 3, "maximum": 4}[shot.salvo] // 2


def strength(state: State, strike: Strike) -> int:
    return sum(shot_points(state, strike, shot) for shot in strike.shots if state.units[shot.unit].status == "play")


def expend(state: State, strike: Strike) -> None:
    for shot in strike.shots:
        unit = state.units[shot.unit]
        if source := magazine(state, shot, strike.kind):
            spend(state, *source, _BOXES[shot.salvo])
        if strike.kind == "cruise":
            unit.spent["cruise"] = 1
        elif strike.kind == "ssm" and has_trait(state, unit, "special-ssm") and not shot.missile:
            unit.spent["single-shot"] = 1
        if shot.salvo == "nuclear" and unit.arm == "air":
            spend_air_warhead(state, unit, strike.kind)
