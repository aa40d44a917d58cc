"""Checks what an attack may fire at and with (10.1 to 10.6), and turns its clauses into a strike."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import TypeVar

from games.kit.errors import Illegal
from games.kit.fields import Hex, Place
from games.kit.fields import Unit as UnitName
from games.kit.sides import Side, other
from games.kit.units import names_of
from games.second_fleet.rules.activation import ForceOrder
from games.second_fleet.rules.combat.resolving import check_shares
from games.second_fleet.rules.combat.weapons import Firer, Kind, MissileName, Salvo, Share, Strike, reach_of, shot_for
from games.second_fleet.rules.flights import Route, area_dangers, is_direct, straightest
from games.second_fleet.schema import Facility
from games.second_fleet.state import DESTROYED, NATO, State, Unit

ASW_SHIPS = 5
_KINDS: dict[str, tuple[Kind, ...]] = {
    "surface": ("ssm", "asw", "cruise", "close-combat"),
    "submarine": ("torpedo", "ssm", "asw", "cruise"),
    "air": ("ssm", "bombing", "asw"),
}
T = TypeVar("T")


class AttackClauses(ForceOrder):
    """Holds the clauses with which an attack is declared, whether at the start of an activation or in flight."""

    place: Place
    units: list[UnitName] = []
    kind: Kind | None = None
    base: Facility | None = None
    salvo: Salvo = "normal"
    missile: MissileName | None = None
    escort: list[UnitName] = []
    firing: list[Firer] = []
    shares: list[Share] = []
    coordinate: int = 0
    launch: Hex | None = None
    via: list[Hex] = []
    back: list[Hex] = []
    land: Hex | None = None
    over: list[Hex] = []
    anyway: bool = False

    @property
    def route(self) -> Route:
        return Route(self.via, self.launch, self.back, self.land, self.over, self.anyway)

    def first_legal(self, state: State, force: Sequence[Unit], plan: Callable[[Kind], T]) -> T:
        """Plan the kind of attack that is named or, with none, the first that is legal."""
        errors = []
        for kind in [self.kind] if self.kind else likely_kinds(state, force, self):
            try:
                return plan(kind)
            except Illegal as error:
                errors.append(error)
        raise min(errors, key=lambda error: "attack to make" in error.reason)


def possible_targets(state: State, force: Sequence[Unit]) -> Iterator[tuple[str, Kind, Facility | None, int]]:
    """Yield each hex that the force has a weapon for, with the kind of attack, any base, and the force's reach."""
    enemy = other(force[0].side)
    detected = [unit for unit in state.afloat(enemy) if unit.detected]
    for kind in _KINDS[force[0].arm]:
        if (reach := reach_of(state, force, kind)) < 0 or (kind == "close-combat" and kind not in state.options):
            continue
        prey = (unit for unit in detected if (unit.arm == "submarine") == (kind == "asw") and kind != "cruise")
        yield from ((hex, kind, None, reach) for hex in dict.fromkeys(unit.hex for unit in prey))
        if kind in ("ssm", "bombing", "cruise") and state.rules.level != "introductory":
            for base in ("airfield", "port") if "logistics" in state.options else ("airfield",):
                yield from ((hex, kind, base, reach) for hex in state.open_bases(enemy, base))


def target_hex(state: State, side: Side, place: str) -> str:
    if place in state.board.grid:
        return place
    unit = state.units.get(place)
    if unit is None or unit.side == side or unit.arm == "air":
        raise Illegal("name a hex, or an enemy ship or submarine", "10.1")
    if unit.status != "play":
        raise Illegal(f"{place} is not on the map")
    if not unit.detected:
        raise Illegal(f"{place} is not detected", "9.4")
    return unit.hex


def likely_kinds(state: State, force: Sequence[Unit], order: AttackClauses) -> list[Kind]:
    """Return the kinds of attack that an order without one might mean, the likeliest first."""
    hex = target_hex(state, force[0].side, order.place)
    named = [state.units[name] for name in (order.place, *(s.target for s in order.shares)) if name in state.units]
    present = named or [unit for unit in state.units_in(hex, other(force[0].side)) if unit.detected]
    arms = set() if order.base else {unit.arm for unit in present}
    hunt: list[Kind] = ["asw"] if "submarine" in arms else []
    if arms == {"submarine"}:
        return hunt
    if force[0].arm == "air":
        return ["ssm", "bombing", *hunt]
    if not arms:
        return ["ssm", "cruise"]
    if force[0].arm == "submarine":
        adjacent = state.distance(force[0].hex, hex) == 1
        return ["torpedo", "ssm", *hunt] if adjacent else ["ssm", "torpedo", *hunt]
    return ["ssm", *hunt]


def declare(state: State, force: Sequence[Unit], firers: Sequence[Unit], order: AttackClauses, kind: Kind) -> Strike:
    """Check an attack of one kind and return its strike. For aircraft, `plan_raid` adds the origin."""
    side = force[0].side
    hex = target_hex(state, side, order.place)
    if not state.may_fire(side):
        raise Illegal("on the first turn NATO cannot attack before the Soviets have", "28.4")
    strike = Strike(side, kind, hex, names_of(force), coordinate=order.coordinate)
    strike.shares = order.shares or ([Share(order.place)] if order.place != hex else [])
    if order.over and kind not in ("ssm", "cruise"):
        raise Illegal("only missiles fly over other hexes", "10.4")
    strike.base = _base_meant(state, strike, order)
    if strike.base:
        _check_base(state, strike, strike.base)
    else:
        _check_units(state, strike, force[0])
    if force[0].arm != "air":
        _check_line_of_fire(state, strike, force[0], order.over)
    _add_shots(state, strike, firers, order)
    check_shares(state, strike, strike.shares, [] if strike.base else names_of(strike.targets(state)))
    return strike


def _base_meant(state: State, strike: Strike, order: AttackClauses) -> Facility | None:
    base = state.pack.bases.get(strike.hex)
    if order.base or not base or base.side == strike.side or not base.facilities:
        return order.base
    if strike.kind != "cruise" and (strike.shares or strike.kind in ("asw", "torpedo") or strike.targets(state)):
        return None
    return "airfield" if "airfield" in base.facilities else "port"


def _check_base(state: State, strike: Strike, facility: Facility) -> None:
    if not state.has_facility(strike.hex, facility) or state.pack.bases[strike.hex].side == strike.side:
        raise Illegal(f"there is no enemy {facility} in {strike.hex}", "14.0")
    if state.rules.level == "introductory":
        raise Illegal("nothing there is detected, and bases cannot be attacked in an introductory scenario", "10.8")
    if strike.side != NATO and "safe-nato-bases" in state.rules.special:
        raise Illegal("NATO bases cannot be attacked in this scenario", "15.4")
    if facility == "port" and "logistics" not in state.options:
        raise Illegal("ports can be attacked only when logistics are in play", "14.0")
    if strike.kind not in ("ssm", "bombing", "cruise") or strike.shares:
        raise Illegal("a base is attacked by itself, with missiles or bombs", "14.1")
    if state.damage_to(strike.hex, facility) >= DESTROYED:
        raise Illegal(f"that {facility} is destroyed already", "14.1")


def _check_units(state: State, strike: Strike, attacker: Unit) -> None:
    special, hex = state.rules.special, strike.hex
    if strike.kind == "cruise":
        raise Illegal("cruise missiles are only for bases", "24.1")
    if not strike.targets(state):
        if strike.kind == "asw" and any(unit.detected for unit in state.units_in(hex, other(strike.side), "submarine")):
            raise Illegal("that submarine has already been attacked in this segment", "10.6")
        raise Illegal(f"there is no detected enemy {'submarine' if strike.kind == 'asw' else 'ship'} in {hex}", "9.4")
    if state.is_safe_port(hex) or state.is_safe_port(attacker.hex):
        raise Illegal("in this scenario ships in port can neither attack nor be attacked", "13.1")
    if strike.kind == "torpedo" and hex in state.bases and "torpedoes-in-bases" not in special:
        raise Illegal("ships in a base cannot be torpedoed", "10.3")
    if state.terrain_of(hex) == "pack-ice" and not _is_under_ice(state, attacker):
        raise Illegal("only a submarine under the pack ice can attack another there", "10.1")
    if strike.kind == "close-combat" and "close-combat" not in state.options:
        raise Illegal("this match is not played with close combat", "24.9")


def _is_under_ice(state: State, unit: Unit) -> bool:
    return unit.arm == "submarine" and state.terrain_of(unit.hex) == "pack-ice"


def _check_line_of_fire(state: State, strike: Strike, attacker: Unit, over: Sequence[str]) -> None:
    """Raise `Illegal` if weather, ice or land keeps a ship or submarine from firing. Record the hexes overflown."""
    origin, hex, rule = attacker.hex, strike.hex, strike.rule
    strike.origin = origin
    if state.weather_in(origin) == "storm":
        raise Illegal("no attack can be made from within a storm", "17.0")
    if _is_under_ice(state, attacker) and (strike.kind != "asw" or state.terrain_of(hex) != "pack-ice"):
        raise Illegal("a submarine under the pack ice can attack only another there", "10.1")
    if state.is_fiord(origin):
        raise Illegal("ships and submarines cannot attack from a fiord", rule)
    if strike.kind not in ("ssm", "cruise"):
        if state.distance(origin, hex) != 1 or state.is_land_between(origin, hex):
            raise Illegal(f"{attacker.name} must be next to {hex}, with no land between", rule)
        return
    waypoints, dangers, low = [origin, *over, hex], area_dangers(state, strike.side), strike.kind == "ssm"
    if not is_direct(state, waypoints):
        raise Illegal("missiles take a most direct route", "10.4")
    for here, there in pairwise(waypoints):
        leg = straightest(state, here, there, dangers, low=low)
        if leg is None or (low and leg and state.is_fiord(here)):
            raise Illegal("land or a fiord lies in the missiles' way", rule)
        strike.overflown += leg


def _add_shots(state: State, strike: Strike, firers: Sequence[Unit], order: AttackClauses) -> None:
    """Add a shot for each unit named under `firing` or, with none named, for each unit that can fire."""
    for firer in {each.unit: each for each in order.firing}.values():
        if firer.unit not in names_of(firers):
            raise Illegal(f"{firer.unit} is not one of the attacking units", "4.4")
        _add_shot(state, strike, Firer(firer.unit, firer.salvo or order.salvo, firer.missile), order)
    errors: list[Illegal] = []
    for unit in [] if order.firing else sorted(firers, key=lambda unit: -state.face(unit).asw * (strike.kind == "asw")):
        for salvo in dict.fromkeys((order.salvo, "normal")):
            try:
                _add_shot(state, strike, Firer(unit.name, salvo), order)
                break
            except Illegal as error:
                errors.append(error)
    if not order.firing and not any(shot.salvo == order.salvo for shot in strike.shots):
        raise min(errors, key=lambda error: "attack to make" in error.reason)
    if not strike.strength(state):
        raise Illegal("the attack would have no strength", strike.rule)


def _add_shot(state: State, strike: Strike, firer: Firer, order: AttackClauses) -> None:
    missile = firer.missile or order.missile
    shot = shot_for(state, state.units[firer.unit], strike.kind, firer.salvo or "normal", missile, strike.shots)
    strike.check_shot(state, shot)
    reach = shot.weapon(state, strike.kind)[0]
    if strike.origin and (distance := state.distance(strike.origin, strike.hex)) > reach:
        raise Illegal(f"{strike.hex} is {distance} hexes away, and {firer.unit} reaches {reach}", strike.rule)
    if strike.kind == "asw" and len(strike.shots) == ASW_SHIPS:
        raise Illegal("at most five ships can join in an ASW attack", "10.6")
    strike.shots.append(shot)
