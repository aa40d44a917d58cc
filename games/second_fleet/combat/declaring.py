"""Whether an attack may be made (10.1, and the conditions that open 10.3 to 10.6)."""

from collections.abc import Sequence

from games.kit.errors import Illegal
from games.kit.sides import Side, other
from games.second_fleet.combat.odds import MOST_COORDINATION, coordinators, most_targets, targets_of
from games.second_fleet.combat.weapons import KIND_RULES, Strike, check_shot, shot_for, strength, weapon
from games.second_fleet.movement import is_land_between, straightest
from games.second_fleet.orders import Attack, Firer, Kind, Share
from games.second_fleet.rows import Facility
from games.second_fleet.state import DESTROYED, NATO, State, Unit
from games.second_fleet.units import afloat, damage_to, face, has_facility, is_seen, names, units_in
from games.second_fleet.weather import is_fiord, terrain_of, weather_in

ASW_SHIPS = 5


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


def likely_kinds(state: State, force: Sequence[Unit], order: Attack, hex: str) -> list[Kind]:
    """What an order that names no kind of attack might mean, the likeliest first."""
    named = [state.units[name] for name in (order.place, *(s.target for s in order.shares)) if name in state.units]
    present = named or [unit for unit in units_in(state, hex, other(force[0].side)) if unit.detected]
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


def may_fire(state: State, side: Side) -> bool:
    """On the campaign's first turn NATO waits for the first Soviet attack (28.4)."""
    return not (state.campaign and state.turn == 1 and side == NATO and not state.politics.shots_fired)


def declare(state: State, force: Sequence[Unit], firers: Sequence[Unit], order: Attack, kind: Kind) -> Strike:
    """An attack of one kind. For aircraft it lacks its origin, which their flight supplies."""
    side = force[0].side
    hex = target_hex(state, side, order.place)
    if not may_fire(state, side):
        raise Illegal("on the first turn NATO cannot attack before the Soviets have", "28.4")
    strike = Strike(side, kind, hex, names(force), coordinate=order.coordinate, extended=order.extended)
    strike.shares = order.shares or ([Share(order.place)] if order.place != hex else [])
    strike.base = _base_meant(state, strike, order)
    if strike.base:
        _check_base(state, strike, strike.base)
    else:
        _check_units(state, strike, force[0])
    if force[0].arm != "air":
        _lay_course(state, strike, force[0])
    _load(state, strike, firers, order)
    check_shares(state, strike, strike.shares, [] if strike.base else names(targets_of(state, strike)))
    return strike


def _base_meant(state: State, strike: Strike, order: Attack) -> Facility | None:
    base = state.pack.bases.get(strike.hex)
    if order.base or not base or base.side == strike.side or not base.facilities:
        return order.base
    if strike.kind != "cruise" and (strike.shares or strike.kind in ("asw", "torpedo") or targets_of(state, strike)):
        return None
    return "airfield" if "airfield" in base.facilities else "port"


def _check_base(state: State, strike: Strike, facility: Facility) -> None:
    if not has_facility(state, strike.hex, facility) or state.pack.bases[strike.hex].side == strike.side:
        raise Illegal(f"there is no enemy {facility} in {strike.hex}", "14.0")
    if state.rules.level == "introductory":
        raise Illegal("nothing there is detected, and bases cannot be attacked in an introductory scenario", "10.8")
    if strike.side != NATO and "safe-nato-bases" in state.rules.special:
        raise Illegal("NATO bases cannot be attacked in this scenario", "15.4")
    if facility == "port" and "logistics" not in state.options:
        raise Illegal("ports can be attacked only when logistics are in play", "14.0")
    if strike.kind not in ("ssm", "bombing", "cruise") or strike.shares:
        raise Illegal("a base is attacked by itself, with missiles or bombs", "14.1")
    if damage_to(state, strike.hex, facility) >= DESTROYED:
        raise Illegal(f"that {facility} is destroyed already", "14.1")


def _check_units(state: State, strike: Strike, attacker: Unit) -> None:
    special, hex = state.rules.special, strike.hex
    if strike.kind == "cruise":
        raise Illegal("cruise missiles are only for bases", "24.1")
    if not targets_of(state, strike):
        if strike.kind == "asw" and any(
            unit.detected for unit in units_in(state, hex, other(strike.side), "submarine")
        ):
            raise Illegal("that submarine has already been attacked in this segment", "10.6")
        raise Illegal(f"there is no detected enemy {'submarine' if strike.kind == 'asw' else 'ship'} in {hex}", "9.4")
    if "safe-ports" in special and any(has_facility(state, each, "port") for each in (hex, attacker.hex)):
        raise Illegal("in this scenario ships in port can neither attack nor be attacked", "13.1")
    if strike.kind == "torpedo" and hex in state.bases and "torpedoes-in-bases" not in special:
        raise Illegal("ships in a base cannot be torpedoed", "10.3")
    if terrain_of(state, hex) == "pack-ice" and not _is_under_ice(state, attacker):
        raise Illegal("only a submarine under the pack ice can attack another there", "10.1")
    if strike.kind == "close-combat" and "close-combat" not in state.options:
        raise Illegal("this match is not played with close combat", "24.9")


def _is_under_ice(state: State, unit: Unit) -> bool:
    return unit.arm == "submarine" and terrain_of(state, unit.hex) == "pack-ice"


def area_dangers(state: State, side: Side) -> dict[str, int]:
    """The Area Anti-Air that a side knows to be in each hex."""
    dangers: dict[str, int] = {}
    for ship in afloat(state, other(side), "surface"):
        if is_seen(state, ship):
            dangers[ship.hex] = dangers.get(ship.hex, 0) + face(state, ship).area
    return dangers


def _lay_course(state: State, strike: Strike, attacker: Unit) -> None:
    """What stands between a ship or submarine and its target."""
    origin, hex, rule = attacker.hex, strike.hex, KIND_RULES[strike.kind]
    strike.origin = origin
    if weather_in(state, origin) == "storm":
        raise Illegal("no attack can be made from within a storm", "17.0")
    if _is_under_ice(state, attacker) and (strike.kind != "asw" or terrain_of(state, hex) != "pack-ice"):
        raise Illegal("a submarine under the pack ice can attack only another there", "10.1")
    if is_fiord(state, origin):
        raise Illegal("ships and submarines cannot attack from a fiord", rule)
    if strike.kind not in ("ssm", "cruise"):
        if state.distance(origin, hex) != 1 or is_land_between(state, origin, hex):
            raise Illegal(f"{attacker.name} must be next to {hex}, with no land between", rule)
        return
    path = straightest(state, origin, hex, area_dangers(state, strike.side), low=strike.kind == "ssm")
    if path is None:
        raise Illegal("land or a fiord lies in the missiles' way", rule)
    strike.overflown = path


def _load(state: State, strike: Strike, firers: Sequence[Unit], order: Attack) -> None:
    """Those named under `firing` must be able to take part. Otherwise all who can, do."""
    for firer in {each.unit: each for each in order.firing}.values():
        if firer.unit not in names(firers):
            raise Illegal(f"{firer.unit} is not one of the attacking units", "4.4")
        _add_shot(state, strike, Firer(firer.unit, firer.salvo or order.salvo, firer.missile), order)
    errors: list[Illegal] = []
    for unit in (
        [] if order.firing else sorted(firers, key=lambda unit: -face(state, unit).asw * (strike.kind == "asw"))
    ):
        for salvo in dict.fromkeys((order.salvo, "normal")):
            try:
                _add_shot(state, strike, Firer(unit.name, salvo), order)
                break
            except Illegal as error:
                errors.append(error)
    if not order.firing and not any(shot.salvo == order.salvo for shot in strike.shots):
        raise min(errors, key=lambda error: "attack to make" in error.reason)
    if not strength(state, strike):
        raise Illegal("the attack would have no strength", KIND_RULES[strike.kind])


def _add_shot(state: State, strike: Strike, firer: Firer, order: Attack) -> None:
    shot = shot_for(
        state,
        state.units[firer.unit],
        strike.kind,
        firer.salvo or "normal",
        firer.missile or order.missile,
        strike.shots,
    )
    check_shot(state, strike, shot)
    reach = weapon(state, shot, strike.kind)[0]
    if strike.origin and (distance := state.distance(strike.origin, strike.hex)) > reach:
        raise Illegal(
            f"{strike.hex} is {distance} hexes away, and {firer.unit} reaches {reach}", KIND_RULES[strike.kind]
        )
    if strike.kind == "asw" and len(strike.shots) == ASW_SHIPS:
        raise Illegal("at most five ships can join in an ASW attack", "10.6")
    strike.shots.append(shot)


def check_shares(state: State, strike: Strike, shares: Sequence[Share], candidates: Sequence[str]) -> None:
    """Targets without a number share what is left of the points."""
    targets, points, rule = [share.target for share in shares], strength(state, strike), KIND_RULES[strike.kind]
    if wrong := [name for name in targets if name not in candidates]:
        raise Illegal(f"{wrong[0]} cannot be a target of this attack", rule, f"Choose among {', '.join(candidates)}.")
    if len(set(targets)) < len(targets) or len(targets) > most_targets(strike):
        raise Illegal("too many targets, or one is named twice", rule)
    least = sum(max(1, share.points) for share in shares)
    short = bool(shares) and least < points and all(share.points for share in shares)
    if least > points or short or any(share.points < 0 for share in shares):
        raise Illegal(
            f"the shares must add up to the attack's {points} points", rule, "Leave out a number to use the rest."
        )
    bonuses = [strike.coordinate, *(share.bonus for share in shares)]
    most = min(MOST_COORDINATION, len(coordinators(state, strike))) if any(bonuses) else 0
    if min(bonuses) < 0 or sum(bonuses) > most:
        raise Illegal(f"tactical coordination can add at most {most} to this attack", "7.4")
