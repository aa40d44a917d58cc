"""Plans the staff's allocation: strategic missions, patrols, landings, mines, depth and replenishment."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from games.kit.errors import is_allowed
from games.kit.orders import Order
from games.kit.sides import Side, other
from games.kit.units import names_of
from games.second_fleet.rules import invasion
from games.second_fleet.rules.cap import Patrol
from games.second_fleet.rules.deep import Depth
from games.second_fleet.rules.deferred import legal_lines
from games.second_fleet.rules.invasion import Invade, Invading, would_fall
from games.second_fleet.rules.logistics import Replenish, exhausted
from games.second_fleet.rules.mines import Mine
from games.second_fleet.rules.strategic import Allocating, Assign, has_sonar, missions_for, zones_for
from games.second_fleet.rules.victory import worth
from games.second_fleet.staff.air import is_striker
from games.second_fleet.state import NATO, SOVIET, Contact, State, Unit


def patrol_orders(view: State, side: Side, away: set[str]) -> list[Patrol]:
    """Assign fighters to CAP if the enemy has aircraft that could strike."""
    threatened = any(is_striker(view, unit) or view.face(unit).special for unit in view.aircraft(other(side)))
    guards = [unit for unit in view.aircraft(side) if unit.type in ("INT", "AEW") and not is_striker(view, unit)]
    escorts = {unit.hex for unit in view.aircraft(side) if unit.type == "ATK" and unit.hex and side == SOVIET}
    busy = {*away, *view.intentions[side].cap}
    wanted = [unit for unit in guards if unit.name not in busy and unit.hex not in escorts]
    return [Patrol(list(dict.fromkeys(names_of(wanted))))] if wanted and threatened else []


def _search_priorities(view: State, side: Side) -> Counter[tuple[str, str, str]]:
    """Rate each enemy stack and submarine that a search could find. The keys are its zone, kind and name."""
    wants: Counter[tuple[str, str, str]] = Counter()
    for unit in view.afloat(other(side)):
        if unit.detected != "strategic" and view.board.terrain[unit.hex] != "pack-ice":
            key = ("ships", unit.hex) if unit.arm == "surface" else ("submarines", unit.name)
            wants[view.zone_of(unit.hex), *key] += worth(view, unit) // (1 if unit.arm == "surface" else 3)
    unseen = view.unseen(other(side))
    known: list[Unit | Contact] = [*view.afloat(side), *view.contacts.values()]
    zones = [view.zone_of(each.hex) for each in known]
    for zone in zones if unseen else ():
        wants[zone, "ships" if any(unit.arm == "surface" for unit in unseen) else "submarines", "unseen"] += 5
    return wants


def _missions(view: State, side: Side) -> Iterator[Assign]:
    """Send scouts after the most valuable targets. One submarine hunter in three stays at home, ready to attack."""
    wants, ready = _search_priorities(view, side), [view.units[name] for name in Allocating(side).actors(view)]
    scouts = sorted((unit for unit in ready if unit.type == "RCN"), key=lambda unit: view.face(unit).asw)
    hunters = [unit for unit in scouts if view.face(unit).asw and "no-air-activation" not in view.rules.special]
    heard = any(boat.detected for boat in view.afloat(other(side), "submarine"))
    kept = hunters[len(hunters) - (len(hunters) + heard) // 3 :] if view.afloat(other(side), "submarine") else []
    for scout in (unit for unit in scouts if unit not in kept and zones_for(view, unit)):
        zones = zones_for(view, scout)
        open_to_it = [
            key for key, _ in wants.most_common() if key[0] in zones and (key[1] == "ships" or has_sonar(view, scout))
        ]
        if open_to_it and "compulsory-missions" not in view.rules.special:
            zone, quarry, name = open_to_it[0]
            del wants[open_to_it[0]]
            stack = names_of(view.units_in(name, other(side), "surface"))
            seek = stack[:1] if quarry == "ships" else [name] * (name != "unseen")
            yield Assign([scout.name], "reconnaissance", zone, "ships" if quarry == "ships" else "submarines", seek)
        else:
            enemies = Counter(view.zone_of(unit.hex) for unit in view.afloat(other(side)))
            yield Assign([scout.name], "coordination", max(zones, key=enemies.__getitem__))
    yield from _interceptions(view, side, ready)


def _interceptions(view: State, side: Side, ready: list[Unit]) -> Iterator[Assign]:
    """Send one land-based fighter to intercept the scouts that will come for the side's own ships."""
    ships = Counter(view.zone_of(ship.hex) for ship in view.afloat(side, "surface"))
    fighters = [unit for unit in ready if unit.type == "INT" and not unit.carrier and not is_striker(view, unit)]
    choices = [
        (ships[zone], view.face(unit).anti_air, unit.name, zone) for unit in fighters for zone in zones_for(view, unit)
    ]
    scouted = any(unit.type == "RCN" for unit in view.aircraft(other(side)))
    if scouted and len(fighters) > 1 and choices and max(choices)[0]:
        yield Assign([max(choices)[2]], "interception", max(choices)[3])


def _landings(view: State, side: Side) -> list[Invade]:
    """Plan invasions. The Soviets take each base that they can take outright; NATO reinforces or retakes bases."""
    phase, orders = Invading(side), list[Invade]()
    for hex in sorted(invasion.objectives(view, SOVIET), key=lambda hex: -view.pack.bases[hex].points):
        position = phase.after(view, orders)
        if view.bases[hex].overrun or (side == SOVIET and would_fall(position, hex)):
            continue
        near = (unit for unit in position.afloat(side) if view.distance(unit.hex, hex) <= 1)
        troops = [unit for unit in near if invasion.can_land(position, unit)]
        ships = names_of(unit for unit in troops if unit.type == "AA" or (side == SOVIET and len(troops) == 1))
        escort = invasion.escort_for(position, hex, side)
        threatened = side == NATO and invasion.ground_strength(view, hex, SOVIET) > 0
        for count in range(4 if side == SOVIET or threatened else 1):
            order = Invade(hex, ships, count, escort if count else [])
            if is_allowed(order.verify, position, side):
                held = would_fall(phase.after(position, [order]), hex) == (side == SOVIET)
                if held and (side == SOVIET or ships or would_fall(position, hex)):
                    orders.append(order)
                    break
    return orders


def _minelaying(view: State, side: Side, idle: list[Unit]) -> Iterator[Order]:
    """Send a spare bomber to mine the fullest enemy port in its reach."""
    ports = [hex for hex in view.bases if not view.pack.waters[hex].islands_only]
    for unit in [each for each in idle if "mining" in missions_for(view, each)][:1]:
        in_reach = (hex for hex in ports if view.zone_of(hex) in zones_for(view, unit))
        count, hex = max(((len(view.units_in(hex, other(side))), hex) for hex in in_reach), default=(0, ""))
        if count >= 4 and view.mines.get(hex, 0) < 2:
            yield Assign([unit.name], "mining", view.zone_of(hex))
            yield Mine(hex, unit.name)


def _upkeep_orders(view: State, side: Side) -> Iterator[Order]:
    """Replenish units that have run out, and send missile submarines deep once they are on station."""
    for unit in view.afloat(side):
        on_station = unit.type == "SB" and not unit.deep and not view.pack.zones[view.zone_of(unit.hex)].bastion
        if on_station or exhausted(view, unit):
            offered = (Depth if on_station else Replenish).options(view, side, unit.name)
            yield from [option.order for option in offered][:1]


def allocation(view: State, side: Side) -> Sequence[Order]:
    landings = _landings(view, side) if view.campaign else []
    away = {name for order in landings for name in order.escort}
    wanted: list[Any] = [order for order in _missions(view, side) if order.units[0] not in away]
    away |= {order.units[0] for order in wanted}
    idle = [view.units[name] for name in Allocating(side).actors(view) if name not in away]
    wanted += [*_minelaying(view, side, idle), *landings, *_upkeep_orders(view, side), *patrol_orders(view, side, away)]
    return legal_lines(Allocating(side), view, wanted)
