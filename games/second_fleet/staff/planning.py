"""The staff's morning: strategic missions, patrols, landings, mines, depth and replenishment."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from games.kit.errors import is_allowed
from games.kit.orders import Order
from games.kit.sides import Side, other
from games.second_fleet.ahead import ahead_options
from games.second_fleet.control import ground_strength, would_fall
from games.second_fleet.invasion import Invading, can_land, fighters_over, objectives
from games.second_fleet.orders import Assign, Depth, Invade, Mine, Patrol, Replenish
from games.second_fleet.reconnaissance import can_hear
from games.second_fleet.rosters import exhausted
from games.second_fleet.setup import SettingUp
from games.second_fleet.staff.air import is_striker
from games.second_fleet.state import NATO, SOVIET, State, Unit
from games.second_fleet.strategic import Allocating, missions_for, zones_for
from games.second_fleet.units import afloat, aircraft, face, names, units_in
from games.second_fleet.victory import worth


def _patrols(view: State, side: Side, away: set[str]) -> list[Patrol]:
    """Fighters guard their bases whenever the enemy has aircraft that could strike."""
    threatened = any(is_striker(view, unit) or face(view, unit).special for unit in aircraft(view, other(side)))
    guards = [unit for unit in aircraft(view, side) if unit.type in ("INT", "AEW") and not is_striker(view, unit)]
    escorts = {unit.hex for unit in aircraft(view, side) if unit.type == "ATK" and unit.hex and side == SOVIET}
    wanted = [
        unit for unit in guards if unit.name not in (*away, *view.intentions[side].cap) and unit.hex not in escorts
    ]
    return [Patrol(list(dict.fromkeys(names(wanted))))] if wanted and threatened else []


def preparations(view: State, question: SettingUp) -> list[Order]:
    """The ready deployment stands as it is."""
    return list(_patrols(view, question.side, set())) if "no-strategic-air" in view.rules.special else []


def _wants(view: State, side: Side) -> Counter[tuple[str, str, str]]:
    """What there is to find: each stack's and each submarine's zone, kind and name, with its worth."""
    wants: Counter[tuple[str, str, str]] = Counter()
    for unit in afloat(view, other(side)):
        if unit.detected != "strategic" and view.board.terrain[unit.hex] != "pack-ice":
            key = ("ships", unit.hex) if unit.arm == "surface" else ("submarines", unit.name)
            wants[view.zone_of(unit.hex), *key] += worth(view, unit) // (1 if unit.arm == "surface" else 3)
    unseen = [
        unit
        for unit in view.units.values()
        if unit.side != side and unit.status == "play" and not unit.hex and unit.arm != "air"
    ]
    zones = [
        *(view.zone_of(unit.hex) for unit in afloat(view, side)),
        *(view.zone_of(each.hex) for each in view.contacts.values()),
    ]
    for zone in zones if unseen else ():
        wants[zone, "ships" if any(unit.arm == "surface" for unit in unseen) else "submarines", "unseen"] += 5
    return wants


def _missions(view: State, side: Side) -> Iterator[Assign]:
    """Scouts look for the dearest targets. One submarine hunter in three stays at home, ready to attack."""
    wants, ready = _wants(view, side), [view.units[name] for name in Allocating(side).actors(view)]
    scouts = sorted((unit for unit in ready if unit.type == "RCN"), key=lambda unit: face(view, unit).asw)
    hunters = [unit for unit in scouts if face(view, unit).asw and "no-air-activation" not in view.rules.special]
    heard = any(boat.detected for boat in afloat(view, other(side), "submarine"))
    kept = hunters[len(hunters) - (len(hunters) + heard) // 3 :] if afloat(view, other(side), "submarine") else []
    for scout in (unit for unit in scouts if unit not in kept and zones_for(view, unit)):
        zones = zones_for(view, scout)
        open_to_it = [
            key for key, _ in wants.most_common() if key[0] in zones and (key[1] == "ships" or can_hear(view, scout))
        ]
        if open_to_it and "compulsory-missions" not in view.rules.special:
            zone, quarry, name = open_to_it[0]
            del wants[open_to_it[0]]
            seek = (
                names(units_in(view, name, other(side), "surface"))[:1]
                if quarry == "ships"
                else [name] * (name != "unseen")
            )
            yield Assign([scout.name], "reconnaissance", zone, "ships" if quarry == "ships" else "submarines", seek)
        else:
            yield Assign([scout.name], "coordination", _hottest(view, side, zones))
    yield from _interceptions(view, side, ready)


def _hottest(view: State, side: Side, zones: list[str]) -> str:
    enemies = Counter(view.zone_of(unit.hex) for unit in afloat(view, other(side)))
    return max(zones, key=lambda zone: enemies[zone])


def _interceptions(view: State, side: Side, ready: list[Unit]) -> Iterator[Assign]:
    """One land-based fighter hunts the scouts that will come for the side's own ships."""
    ships = Counter(view.zone_of(ship.hex) for ship in afloat(view, side, "surface"))
    fighters = [unit for unit in ready if unit.type == "INT" and not unit.carrier and not is_striker(view, unit)]
    choices = [
        (ships[zone], face(view, unit).anti_air, unit.name, zone) for unit in fighters for zone in zones_for(view, unit)
    ]
    if (
        len(fighters) > 1
        and choices
        and max(choices)[0]
        and any(unit.type == "RCN" for unit in aircraft(view, other(side)))
    ):
        yield Assign([max(choices)[2]], "interception", max(choices)[3])


def _landings(view: State, side: Side) -> list[Invade]:
    """The Soviets take each base that they can take outright. NATO reinforces, or retakes, those in danger."""
    routine, orders = Invading(side), list[Invade]()
    for hex in sorted(objectives(view, SOVIET), key=lambda hex: -view.pack.bases[hex].points):
        position = routine.after(view, orders)
        if view.bases[hex].overrun or (side == SOVIET and would_fall(position, hex)):
            continue
        troops = [
            unit for unit in afloat(position, side) if can_land(position, unit) and view.distance(unit.hex, hex) <= 1
        ]
        ships = names(unit for unit in troops if unit.type == "AA" or (side == SOVIET and len(troops) == 1))
        escort = names(fighters_over(position, hex, side)) if fighters_over(position, hex, other(side)) else []
        threatened = side == NATO and ground_strength(view, hex, SOVIET) > 0
        for count in range(4 if side == SOVIET or threatened else 1):
            order = Invade(hex, ships, count, escort if count else [])
            if is_allowed(routine.verify, position, order):
                held = would_fall(routine.after(position, [order]), hex) == (side == SOVIET)
                if held and (side == SOVIET or ships or would_fall(position, hex)):
                    orders.append(order)
                    break
    return orders


def _minelaying(view: State, side: Side, idle: list[Unit]) -> Iterator[Order]:
    """A spare bomber mines the fullest enemy port in its reach."""
    ports = [
        (len(units_in(view, hex, other(side))), hex) for hex in view.bases if not view.pack.waters[hex].islands_only
    ]
    for unit in [each for each in idle if "mining" in missions_for(view, each)][:1]:
        count, hex = max(
            ((count, hex) for count, hex in ports if view.zone_of(hex) in zones_for(view, unit)), default=(0, "")
        )
        if count >= 4 and view.mines.get(hex, 0) < 2:
            yield Assign([unit.name], "mining", view.zone_of(hex))
            yield Mine(hex, unit.name)


def _housekeeping(view: State, side: Side) -> Iterator[Order]:
    """Those that have run out replenish, and missile submarines hide once they are on station."""
    for unit in afloat(view, side):
        on_station = unit.type == "SB" and not unit.deep and not view.pack.zones[view.zone_of(unit.hex)].bastion
        offered = (
            (option.order for option in ahead_options(view, side, unit.name))
            if on_station or exhausted(view, unit)
            else ()
        )
        yield from [order for order in offered if isinstance(order, Depth if on_station else Replenish)][:1]


def allocation(view: State, side: Side) -> list[Order]:
    landings = _landings(view, side) if view.campaign else []
    away = {name for order in landings for name in order.escort}
    orders: list[Any] = []
    wanted: list[Any] = [order for order in _missions(view, side) if order.units[0] not in away]
    away |= {order.units[0] for order in wanted}
    idle = [view.units[name] for name in Allocating(side).actors(view) if name not in away]
    wanted += [*_minelaying(view, side, idle), *landings, *_housekeeping(view, side), *_patrols(view, side, away)]
    for order in wanted:
        if is_allowed(Allocating(side).check, view, order, orders):
            orders.append(order)
    return orders
