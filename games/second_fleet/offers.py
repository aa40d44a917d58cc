"""The legal orders for each piece in an Action Segment."""

from collections.abc import Iterator, Sequence

from games.kit.errors import Illegal, is_allowed
from games.kit.questions import Option
from games.kit.sides import other
from games.second_fleet.activation import comrades, force_of, is_under_way, plan_attack
from games.second_fleet.combat.odds import MOST_COORDINATION, coordinators
from games.second_fleet.combat.weapons import Strike, has_cruise_missile, shot_for, strength, weapon
from games.second_fleet.groups import MARKERS, airfields_for, check_grouping, group_name, members
from games.second_fleet.movement import Voyage
from games.second_fleet.orders import Attack, Disband, Form, Kind, Move, Salvo
from games.second_fleet.state import State, Unit
from games.second_fleet.units import afloat, face, hex_of, is_open, names, units_in

_KINDS: dict[str, tuple[Kind, ...]] = {
    "surface": ("ssm", "asw", "cruise", "close-combat"),
    "submarine": ("torpedo", "ssm", "asw", "cruise"),
    "air": ("ssm", "bombing", "asw"),
}


def called(state: State, force: Sequence[Unit]) -> list[str]:
    """How an order names a force."""
    whole_group = force[0].group and len(comrades(state, force[0])) > 1
    return [group_name(state, force[0].side, force[0].group)] if whole_group else names(force)


def reach_of(state: State, force: Sequence[Unit], kind: Kind) -> int:
    """How far off a force could strike with a kind of attack, from where it stands; -1 if it has no such weapon."""
    armed = (unit for unit in force if kind != "cruise" or has_cruise_missile(state, unit))
    ranges = [reach for unit in armed for reach, value in [weapon(state, shot_for(state, unit, kind), kind)] if value]
    flight = min(face(state, unit).movement for unit in force) // 2 if force[0].arm == "air" else 0
    return max(ranges) + flight if ranges else -1


def possible_attacks(
    state: State, force: Sequence[Unit], escort: Sequence[Unit] = ()
) -> Iterator[tuple[Attack, Strike]]:
    """A plain attack of each legal kind on each target."""
    enemy, start = other(force[0].side), hex_of(state, force[0])
    units, guards = called(state, force), names(escort)
    detected = [unit for unit in afloat(state, enemy) if unit.detected]
    for kind in _KINDS[force[0].arm]:
        if (reach := reach_of(state, force, kind)) < 0 or (kind == "close-combat" and kind not in state.options):
            continue
        prey = (unit for unit in detected if (unit.arm == "submarine") == (kind == "asw") and kind != "cruise")
        orders = [Attack(hex, units, kind, escort=guards) for hex in dict.fromkeys(unit.hex for unit in prey)]
        if kind in ("ssm", "bombing", "cruise") and state.rules.level != "introductory":
            orders += [
                Attack(hex, units, kind, "airfield", escort=guards)
                for hex in state.bases
                if is_open(state, hex, enemy, "airfield")
            ]
            ports = state.bases if "logistics" in state.options else ()
            orders += [
                Attack(hex, units, kind, "port", escort=guards) for hex in ports if is_open(state, hex, enemy, "port")
            ]
        for order in (each for each in orders if state.distance(start, each.place) <= reach):
            try:
                yield order, plan_attack(state, order, routed=False)[0]
            except Illegal:
                continue


def _attack_options(state: State, force: Sequence[Unit]) -> Iterator[Option]:
    salvos: list[Salvo] = ["intensive", "maximum"] if "logistics" in state.options and force[0].arm != "air" else []
    salvos += ["nuclear"] if "nuclear" in state.options else []
    for order, strike in possible_attacks(state, force):
        yield Option(order, strike.hex, str(strength(state, strike)))
        if helpers := min(MOST_COORDINATION, len(coordinators(state, strike))):
            yield Option(
                Attack(order.place, order.units, order.kind, order.base, coordinate=helpers), strike.hex, f"+{helpers}"
            )
        for heavier in (Attack(order.place, order.units, order.kind, order.base, salvo) for salvo in salvos):
            if is_allowed(plan_attack, state, heavier, routed=False):
                yield Option(heavier, strike.hex, heavier.salvo[:3])


def _move_options(state: State, force: Sequence[Unit]) -> Iterator[Option]:
    units = called(state, force)
    if force[0].arm == "air":
        start = hex_of(state, force[0])
        fields = [] if force[0].carrier else airfields_for(state, force)
        for hex in fields:
            if 0 < state.distance(start, hex) <= min(face(state, unit).movement for unit in force):
                yield Option(Move(units, hex), hex, str(state.distance(start, hex)))
    elif not (state.active and is_under_way(state, force) and state.active.moved):
        paths = Voyage(state, force).destinations()
        yield from (Option(Move(units, hex), hex, str(len(path))) for hex, path in paths.items())
        if is_allowed(Voyage, state, force, fast=True):
            further = (hex for hex in Voyage(state, force, fast=True).destinations() if hex not in paths)
            yield from (Option(Move(units, hex, fast=True), hex, "fast") for hex in further)


def free_marker(state: State, ship: Unit) -> str | None:
    return next((f"tf{number}" for number in MARKERS if not members(state, ship.side, number)), None)


def _group_options(state: State, ship: Unit) -> Iterator[Option]:
    if len(comrades(state, ship)) > 1:
        yield Option(Disband(f"tf{ship.group}"))
    stack = units_in(state, ship.hex, ship.side, "surface")
    marker = f"tf{ship.group}" if ship.group else free_marker(state, ship)
    if (
        marker
        and len(stack) > len(comrades(state, ship))
        and is_allowed(check_grouping, state, ship.side, Form(marker, names(stack)))
    ):
        yield Option(Form(marker, names(stack)))


def offers_for(state: State, unit: Unit) -> Iterator[Option]:
    """Orders for the unit's own force and, for a ship in no group, for all the loose ships in its hex."""
    if unit.arm == "surface" and not state.activated:
        yield from _group_options(state, unit)
    listings = [[unit.name]]
    if unit.arm == "surface" and not unit.group and not is_under_way(state, [unit]):
        loose = [ship for ship in units_in(state, unit.hex, unit.side, "surface") if not ship.group]
        ready = [ship.name for ship in loose if ship.name not in state.activated and not ship.replenishing]
        listings += [ready] if len(ready) > 1 else []
    for listed in listings:
        if is_allowed(force_of, state, listed):
            force = force_of(state, listed)
            yield from _move_options(state, force)
            yield from _attack_options(state, force)
