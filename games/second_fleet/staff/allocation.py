"""Plans the staff's allocation: strategic missions, patrols, landings, mines, depth and replenishment."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from games.kit.errors import is_allowed
from games.kit.orders import Order
from games.kit.sides import Side, other
from games.kit.staff import Purpose, StaffLines
from games.kit.units import names_of
from games.second_fleet.rules import invasion
from games.second_fleet.rules.cap import CAP_RANGE, Patrol, Release
from games.second_fleet.rules.deep import Depth
from games.second_fleet.rules.deferred import legal_lines
from games.second_fleet.rules.detection import roll_needed
from games.second_fleet.rules.invasion import Invade, Invading, would_fall
from games.second_fleet.rules.logistics import Replenish, Replenishing, exhausted
from games.second_fleet.rules.mines import Mine
from games.second_fleet.rules.sailing import FAR
from games.second_fleet.rules.strategic import Allocating, Assign, SearchKind, has_sonar, missions_for, zones_for
from games.second_fleet.staff.air import is_striker
from games.second_fleet.staff.doctrines import Doctrine
from games.second_fleet.staff.errands import course_of
from games.second_fleet.staff.intelligence import enemy_stacks
from games.second_fleet.state import NATO, SOVIET, State, Unit, half_up

_PURPOSES: dict[object, str] = {
    "reconnaissance": "Find targets",
    "coordination": "Help today's attacks",
    "interception": "Drive off the enemy's scouts",
    "mining": "Mine an enemy port",
    Mine: "Mine an enemy port",
    Invade: "Land troops",
    Depth: "Hide on station",
    Replenish: "Refill empty stores",
}
_RAID_MARGIN, _A_DAYS_REACH = 8, 10
"""How far a threat may come nearer in a day, and how far away a force can still hope to attack that day."""


def guards_wanted(view: State, side: Side) -> list[str]:
    """Name the fighters whose base, or ships near it, enemy aircraft could strike. Others are free to attack."""
    raiders = [unit for unit in view.aircraft(other(side)) if is_striker(view, unit) or view.face(unit).special]
    bases_open = view.rules.level != "introductory" and not (side == NATO and "safe-nato-bases" in view.rules.special)
    bombers = {unit.hex for unit in view.aircraft(side) if unit.type == "ATK" and unit.hex}
    ships, wanted = view.afloat(side, "surface"), []
    for unit in view.aircraft(side):
        hex = view.hex_of(unit)
        if unit.type not in ("INT", "AEW") or is_striker(view, unit) or not hex:
            continue
        near = [each for each in raiders if _can_strike(view, each, hex)]
        # Fighters that share an airfield with bombers are their escort, unless the airfield is in real danger.
        is_escort = unit.hex in bombers and not any(is_striker(view, each) and each.carrier for each in near)
        if near and not is_escort and (bases_open or any(view.distance(ship.hex, hex) <= CAP_RANGE for ship in ships)):
            wanted.append(unit.name)
    return wanted


def _can_strike(view: State, raider: Unit, hex: str) -> bool:
    base = view.hex_of(raider)
    return (
        not base
        or view.distance(base, hex) <= view.face(raider).movement // 2 + _RAID_MARGIN * bool(raider.carrier) + 2
    )


def patrol_orders(view: State, side: Side, away: set[str]) -> list[Purpose | Patrol | Release]:
    """Assign to CAP the fighters that are wanted there, and release those that no longer are."""
    wanted, assigned = guards_wanted(view, side), view.intentions[side].cap
    joining = [name for name in wanted if name not in away and name not in assigned]
    leaving = [unit.name for unit in view.surviving(assigned) if unit.name not in wanted]
    return [
        *((Purpose("Guard against air raids"), Patrol(joining)) if joining else ()),
        *((Purpose("Free fighters for raids"), Release(leaving)) if leaving else ()),
    ]


def _search_priorities(view: State, side: Side) -> list[tuple[str, SearchKind, list[str]]]:
    """List the searches that are worth making, the best first, each as its zone, its kind and whom to seek."""
    own, rated = view.afloat(side), []
    flies = "no-air-activation" not in view.rules.special
    bombers = [unit for unit in view.aircraft(side) if flies and is_striker(view, unit)]
    for stack in enemy_stacks(view, side):
        if stack.lead.detected == "strategic" or view.terrain_of(stack.hex) == "pack-ice":
            continue
        value = sum(stake.sunk for stake in stack.stakes)
        value *= (1 + roll_needed(view, stack.lead)) / 10 if stack.submarine else 1
        if stack.submarine or not any(_can_strike(view, unit, stack.hex) for unit in bombers):
            distance = min((view.distance(unit.hex, stack.hex) for unit in own), default=FAR)
            value /= 1 + max(0, distance - _A_DAYS_REACH) / 3
        kind: SearchKind = "submarines" if stack.submarine else "ships"
        rated.append((value, (view.zone_of(stack.hex), kind, [stack.lead.name] * stack.seen)))
    return [search for _, search in sorted(rated, key=lambda each: -each[0])]


def _missions(view: State, side: Side, doctrine: Doctrine) -> Iterator[Assign]:
    """Send scouts after the most valuable targets. One submarine hunter in three stays at home, ready to attack."""
    wants, ready = _search_priorities(view, side), [view.units[name] for name in Allocating(side).actors(view)]
    scouts = sorted((unit for unit in ready if unit.type == "RCN"), key=lambda unit: view.face(unit).asw)
    hunters = [unit for unit in scouts if view.face(unit).asw and "no-air-activation" not in view.rules.special]
    heard = any(boat.detected for boat in view.afloat(other(side), "submarine"))
    has_prey = any(unit.arm == "submarine" for unit in view.in_play(other(side)))
    kept = hunters[len(hunters) - (len(hunters) + heard) // 3 :] if has_prey else []
    flying = [unit for unit in scouts if unit not in kept and zones_for(view, unit)]
    searching = flying if doctrine.scouts == "search" else flying[: half_up(len(flying))]
    for scout in flying:
        zones = zones_for(view, scout)
        able = (want for want in wants if want[0] in zones and (want[1] == "ships" or has_sonar(view, scout)))
        if scout in searching and (want := next(able, None)):
            wants.remove(want)
            yield Assign([scout.name], "reconnaissance", *want)
        else:
            yield Assign([scout.name], "coordination", _battle_zone(view, side, zones))
    yield from _interceptions(view, side, ready)


def _battle_zone(view: State, side: Side, zones: Sequence[str]) -> str:
    """Return the zone in which the side is likeliest to attack today."""
    own, weights = view.afloat(side), dict.fromkeys(zones, 0.0)
    for stack in enemy_stacks(view, side):
        distance = min((view.distance(unit.hex, stack.hex) for unit in own), default=0)
        for hex in course_of(view, stack.units, 2):
            if view.zone_of(hex) in weights:
                weights[view.zone_of(hex)] += sum(stake.sunk for stake in stack.stakes) / (4 + distance)
    return max(zones, key=weights.__getitem__)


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
    """Send missile submarines deep once they are on station, and replenish as many as can be of those that ran out."""
    boats = (boat for boat in view.afloat(side, "submarine") if boat.type == "SB" and not boat.deep)
    for boat in (each for each in boats if not view.pack.zones[view.zone_of(each.hex)].bastion):
        yield from (option.order for option in Depth.options(view, side, boat.name))
    empty = (unit for unit in view.afloat(side) if exhausted(view, unit))
    offered: list[Any] = [option.order for unit in empty for option in [*Replenish.options(view, side, unit.name)][:1]]
    yield from legal_lines(Replenishing(side), view, offered)


def allocation(view: State, side: Side, doctrine: Doctrine) -> StaffLines:
    landings = _landings(view, side) if view.campaign else []
    away = {name for order in landings for name in order.escort}
    missions = [order for order in _missions(view, side, doctrine) if order.units[0] not in away]
    missions.sort(key=lambda order: order.mission, reverse=True)
    away |= {order.units[0] for order in missions}
    idle = [view.units[name] for name in Allocating(side).actors(view) if name not in away]
    wanted: list[Any] = [*missions, *_minelaying(view, side, idle), *landings, *_upkeep_orders(view, side)]
    legal = legal_lines(Allocating(side), view, wanted)
    purposes = (_PURPOSES[order.mission if isinstance(order, Assign) else type(order)] for order in legal)
    explained = (line for purpose, order in zip(purposes, legal, strict=True) for line in (Purpose(purpose), order))
    return [*explained, *patrol_orders(view, side, away)]
