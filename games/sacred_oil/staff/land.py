"""Chooses the staff's ground orders. Units act in a fixed order, the foremost first, so it remembers nothing."""

from itertools import islice

from games.kit.errors import Illegal
from games.kit.orders import Order
from games.kit.sides import Side, other
from games.sacred_oil.components import LEADERS
from games.sacred_oil.geography import BARRED, MP
from games.sacred_oil.rules.air.close_support import SupportCall
from games.sacred_oil.rules.air.close_support import best as best_support
from games.sacred_oil.rules.air.squadrons import value_of
from games.sacred_oil.rules.commands import OilCommand
from games.sacred_oil.rules.land import stores
from games.sacred_oil.rules.land.attacks import Attack, targets_in_reach
from games.sacred_oil.rules.land.contact import Assault
from games.sacred_oil.rules.land.forecast import odds_with_guns
from games.sacred_oil.rules.land.formations import Replace
from games.sacred_oil.rules.land.modes import ChangeMode, Refill, Rest, with_support
from games.sacred_oil.rules.land.movement import Move, Way, destinations
from games.sacred_oil.rules.land.movement_points import BASIC, fatigue_checks
from games.sacred_oil.rules.land.stacking import has_room
from games.sacred_oil.rules.land.supply import Supply
from games.sacred_oil.rules.land.zones import Battlefield
from games.sacred_oil.rules.theatre.politics import may_act
from games.sacred_oil.staff import objectives
from games.sacred_oil.staff.objectives import attacker, enemy_range, objectives_of, road_distance, to_hold, to_take
from games.sacred_oil.state import State, Unit

_WORTH_ATTACKING, _DESPERATE, _COUNTER_ATTACK = 25, 5, 60
_REACH, _NEAR, _ALARM = 4, 7, 14
_SUPPLY_REACH = 14
_ESCORTS = ("artillery", "engineer", "electronic-warfare", "air-defence")
_FOLLOWERS = (*_ESCORTS, "division-base", "missile")


def first_legal(view: State, side: Side, *orders: OilCommand) -> OilCommand | None:
    return next((order for order in orders if order.is_legal(view, side)), None)


def preparation(view: State, side: Side) -> Order | None:
    """Give replacements to a unit that is nearly spent."""
    if view.moving or not any(view.factions[side].replacements.values()):
        return None
    worn = [u for u in view.units_of(side) if u.losses >= 2 - (side != attacker(view)) or view.counter(u).base]
    return first_legal(view, side, *(Replace(unit.name) for unit in worn))


def _turn_order(view: State, side: Side) -> list[str]:
    """Order combat units, then their followers and headquarters, and the supply heads last."""
    goals = list(objectives_of(view))

    def place(name: str) -> tuple[int, int, str]:
        counter, origin = view.pack.ground[name], view.efforts[name].origin
        rank = 0 if counter.line else {"headquarters": 2, "railroad": 3}.get(counter.kind, 1)
        distance = min((view.grid.distance(origin, goal) for goal in goals if origin in view.grid), default=BARRED)
        return rank, distance, name

    return sorted((name for name in view.efforts if view.units[name].at not in view.ships), key=place)


def next_order(view: State, side: Side) -> Order | None:
    names = _turn_order(view, side)
    start = names.index(view.movers[0]) if view.movers and view.movers[0] in names else 0
    for name in names[start:]:
        unit, effort = view.units[name], view.efforts[name]
        waits = effort.finished or effort.replaced or name in view.movers[1:] or unit.equipment_only
        if not waits and may_act(view, view.nation(unit)) and (order := _order_for(view, unit)):
            return order
    return None


def _order_for(view: State, unit: Unit) -> OilCommand | None:
    counter, effort = view.counter(unit), view.efforts[unit.name]
    if unit.at not in view.grid:
        return None if effort.begun else _enter_map(view, unit)
    if counter.line:
        attacking = unit.side == attacker(view) or not to_hold(view, unit.side)
        return _recover(view, unit) or (_advance if attacking else _defend)(view, unit)
    if effort.begun:
        return None
    if counter.kind == "railroad":
        return _move_supply_head(view, unit)
    return _follow(view, unit) if counter.kind in (*_FOLLOWERS, "headquarters") else None


def _with_escorts(view: State, unit: Unit) -> list[str]:
    if view.movers[:1] == [unit.name]:
        return [unit.name]
    names = with_support(view, unit)
    return [name for name in names if name == unit.name or view.pack.ground[name].kind in _ESCORTS]


def _enter_map(view: State, unit: Unit) -> OilCommand | None:
    """Move a unit off the map as far towards an entry hex as the links allow."""
    goals = to_take(view, unit.side, view.nation(unit)) or list(objectives_of(view))
    ways = destinations(view, unit.side, [unit.name], "road")
    entries = [site for site in view.geo.entries if view.geo.is_land(site)]

    def remoteness(site: str) -> int:
        if site in view.grid:
            return min(road_distance(view, site, goal) for goal in goals)
        return 2 * BARRED + min((view.geo.apart(site, entry) for entry in entries), default=0)

    best = min(ways, key=remoteness, default=unit.at)
    nearer = remoteness(best) < remoteness(unit.at)
    return first_legal(view, unit.side, Move([unit.name], best, by="road")) if nearer else None


def _recover(view: State, unit: Unit) -> OilCommand | None:
    effort = view.efforts[unit.name]
    if unit.fatigue > (enemy_range(view, unit.side, unit.at) <= _NEAR) and not effort.spent:
        return first_legal(view, unit.side, Rest(_with_escorts(view, unit)))
    low = stores.fuel_left(view, unit) <= 1 or stores.ammo_left(view, unit) <= 1
    if stores.is_detailed(view) and low and not effort.spent and view.counter(unit).alliance == "pact":
        return first_legal(view, unit.side, Refill(unit.name))
    return None


def _kinds(view: State, unit: Unit) -> list[Assault]:
    counter = view.counter(unit)
    kinds: list[Assault] = ["march"] if counter.row.category == "I" and counter.division else []
    kinds.append("standard")
    return [*kinds, "single-echelon"] if counter.alliance == "pact" and counter.division and not unit.losses else kinds


def _has_supply(view: State, unit: Unit, site: str) -> bool:
    """Tell whether a Soviet unit would have supply there once its headquarters follows, or it is the last turn."""
    counter = view.counter(unit)
    if counter.alliance != "pact" or not counter.line or site == unit.at or view.turn == view.last_turn:
        return True
    supply = Supply.of(view, unit)
    depots = {*supply.sources, *(each.at for each in supply.suppliers if not view.counter(each).base)}
    return any(there in depots for _, there in supply.paths.within(site, _SUPPLY_REACH))


def _air_support(view: State, unit: Unit, target: str) -> int:
    """Return what the staff's standing order is likely to bring to an assault."""
    enemies = view.units_in(target, other(unit.side))
    call = SupportCall(unit.side, target, target, view.nation(enemies[0]), []) if enemies else None
    names = best_support(view, call, 3) if call else []
    return sum(value_of(view, view.squadrons[name], "strike") for name in names) * 3 // 4


def _best_attack(view: State, unit: Unit, goal: str | None, least: int) -> OilCommand | None:
    """Return the assault most worth making, among those on the way to the goal."""
    names, effort, side = _with_escorts(view, unit), view.efforts[unit.name], unit.side
    spare = 10 * MP if view.turn == view.last_turn or not unit.fatigue else 0
    engaged = goal is not None and view.grid.distance(unit.at, goal) == 1
    spare = 20 * MP if engaged and unit.fatigue < 2 else spare
    if effort.halted or effort.spent + 4 * MP > BASIC + spare:
        return None
    targets, best = targets_in_reach(view, side, names, spare), None
    here, field = road_distance(view, unit.at, goal) if goal else 0, Battlefield.of(view, unit)

    def detour(target: str) -> int:
        return road_distance(view, target, goal) - here if goal else view.grid.distance(target, unit.at)

    for target in sorted(targets, key=detour)[:3]:
        on_the_way = detour(target) <= (-1 if goal else _REACH) and (goal or view.units_in(target, other(side)))
        pinning = unit.at in field.zones and target in [each.at for each in field.zones[unit.at]]
        if not (pinning or target in objectives_of(view) or on_the_way) or not _has_supply(view, unit, targets[target]):
            continue
        aircraft = _air_support(view, unit, target)
        for kind in _kinds(view, unit):
            order = Attack(target, names, kind, None if targets[target] == unit.at else targets[target])
            try:
                approach = order.approach(view, side)
            except Illegal:
                continue
            odds = odds_with_guns(approach, target, kind, air=aircraft)
            chances = odds.chances(view) if view.units_in(target, other(side)) else {"D": 100}
            risk = (chances.get("A1", 0) + 2 * chances.get("A2", 0)) * (1 + unit.losses) // 3
            value = chances.get("D", 0) - risk - (110 - chances.get("D", 0)) * 2 // 3 * (kind == "single-echelon")
            value += 20 * (target in objectives_of(view)) - 10 * bool(fatigue_checks(effort, approach.cost))
            if value >= least and chances.get("D") and (best is None or value > best[0]):
                best = value, order
    return first_legal(view, side, best[1]) if best else None


def _advance(view: State, unit: Unit) -> OilCommand | None:
    side, effort = unit.side, view.efforts[unit.name]
    goals = to_take(view, side, view.nation(unit))
    goal = objectives.nearest(view, unit.at, [each for each in goals if not _is_crowded(view, unit, each)] or goals)
    if goal is None:
        return _defend(view, unit)
    if _is_garrison(view, unit) and _is_threatened(view, unit):
        return None
    last_days = view.last_turn and view.last_turn - view.turn < 2
    if attack := _best_attack(view, unit, goal, _DESPERATE if last_days else _WORTH_ATTACKING):
        return attack
    if (effort.hexes and effort.spent >= BASIC - 3 * MP) or effort.halted:
        return None
    return _step_towards(view, unit, goal)


def _is_crowded(view: State, unit: Unit, goal: str) -> bool:
    """Tell whether enough others are closing on an objective for this unit to pass it by."""
    grid = view.grid
    troops = (each for each in view.units_of(unit.side) if view.counter(each).has_zone and each.at in grid)
    near = min(grid.distance(unit.at, goal) - 1, 3)
    closing = sum(view.counter(each).halves for each in troops if grid.distance(each.at, goal) <= near)
    return closing >= min(24, 12 + objectives_of(view)[goal] // 2)


def _is_threatened(view: State, unit: Unit) -> bool:
    """Tell whether an enemy who is free to move could walk into the unit's hex."""
    grid, zones = view.grid, Battlefield.facing(view, LEADERS[other(unit.side)]).zones
    near = (each for each in objectives.troops(view, other(unit.side)) if grid.distance(each.at, unit.at) <= _NEAR)
    return any(each.at not in zones and each.mode != "hedgehog" and each.at not in objectives_of(view) for each in near)


def _is_garrison(view: State, unit: Unit) -> bool:
    """Tell whether a unit is all that holds an objective."""
    return unit.at in objectives_of(view) and not Battlefield.of(view, unit).holders(unit.at, [unit])


def _step_towards(view: State, unit: Unit, goal: str, *, keep_off: int = 0) -> OilCommand | None:
    """Move as near the goal as the basic allowance goes: by road while the enemy is far, never into his zones."""
    side, names, field = unit.side, _with_escorts(view, unit), Battlefield.of(view, unit)
    left = BASIC - view.efforts[unit.name].spent
    far = enemy_range(view, side, unit.at) > _ALARM and road_distance(view, unit.at, goal) > 8 * MP
    way: Way = "road" if far or view.kind(unit) in ("missile", "air-defence", "electronic-warfare") else "tactical"
    costs = destinations(view, side, names, way)
    stack = view.present(view.movers if view.movers[:1] == names else names)

    def is_good(site: str) -> bool:
        fits = has_room(view, site, stack, "tactical", there=field.friends.get(site, []))
        return fits and (not keep_off or bool(field.holders(site, stack)) or enemy_range(view, side, site) > keep_off)

    sites = [site for site, cost in costs.items() if cost <= left - 2 * MP * far]
    sites = [site for site in sites if site in view.grid and site not in field.zones]
    sites.sort(key=lambda site: (road_distance(view, site, goal), costs[site]))
    good = list(islice(filter(is_good, sites), 120))
    best = next((site for site in good[:1] + good[4::8] if _has_supply(view, unit, site)), unit.at)
    if road_distance(view, best, goal) >= road_distance(view, unit.at, goal):
        return None
    deploy = way == "road" and view.counter(unit).line and enemy_range(view, side, best) <= _ALARM
    return first_legal(view, side, Move(names, best, by=way, deploy=deploy), Move(names, best, by=way))


def _post_for(view: State, unit: Unit) -> str | None:
    """Return the objective that most needs this unit: one that is threatened, thinly held and not far off."""
    field = Battlefield.of(view, unit)

    def need(site: str) -> int:
        guards = sum(view.counter(each).halves for each in field.holders(site, [unit]))
        journey = road_distance(view, unit.at, site) // MP
        return objectives_of(view)[site] - min(enemy_range(view, unit.side, site), 60) - 3 * guards - journey

    sites = [site for site in to_hold(view, unit.side) if view.geo.nation.get(site) not in Supply.of(view, unit).closed]
    return max((site for site in sites if road_distance(view, unit.at, site) < BARRED), key=need, default=None)


def _defend(view: State, unit: Unit) -> OilCommand | None:
    side, effort, field = unit.side, view.efforts[unit.name], Battlefield.of(view, unit)
    threat, on_prize = enemy_range(view, side, unit.at), unit.at in objectives_of(view)
    free_to_strike = threat <= _NEAR and not on_prize and unit.mode != "hedgehog"
    if free_to_strike and (attack := _best_attack(view, unit, None, _COUNTER_ATTACK)):
        return attack
    if effort.begun:
        return None
    blocking = threat <= _ALARM and view.geo.ground(unit.at).defence > 0 and view.geo.has(unit.at, "road")
    if not (_is_garrison(view, unit) or blocking or unit.at in field.zones):
        post = _post_for(view, unit)
        if post and post != unit.at and (move := _step_towards(view, unit, post)):
            return move
    if on_prize and unit.mode != "hedgehog" and threat <= _NEAR and view.counter(unit).division:
        return first_legal(view, side, ChangeMode([unit.name], "hedgehog"))
    exposed = unit.mode == "road" and threat <= _ALARM
    return first_legal(view, side, ChangeMode([unit.name], "tactical")) if exposed else None


def _supported_units(view: State, unit: Unit) -> list[Unit]:
    """Return the combat units that a support unit follows: its formation's, or else its nation's."""
    counter = view.counter(unit)
    kin = [u for u in objectives.troops(view, unit.side) if view.nation(u) == counter.nation]
    return [u for u in kin if view.counter(u).row.formation == counter.row.formation != ""] or kin


def _follow(view: State, unit: Unit) -> OilCommand | None:
    """Move support up behind the nearest troops. A headquarters goes no farther than its supply reaches."""
    counter, grid, field = view.counter(unit), view.grid, Battlefield.of(view, unit)
    charges = _supported_units(view, unit)
    if not charges or (field.holders(unit.at, [unit]) and (counter.kind != "headquarters" or not counter.alliance)):
        return None
    if counter.kind == "headquarters" and counter.alliance == "pact":
        return _move_headquarters(view, unit, charges)
    leader = min(charges, key=lambda each: grid.distance(each.at, unit.at))
    goal = objectives.nearest(view, leader.at, list(objectives_of(view)))
    if goal is None or grid.distance(leader.at, unit.at) <= (6 if counter.kind in ("headquarters", "missile") else 0):
        return None
    if counter.kind in _ESCORTS and (join := first_legal(view, unit.side, Move([unit.name], leader.at))):
        return join if destinations(view, unit.side, [unit.name], None).get(leader.at, BARRED) <= BASIC else None
    behind = road_distance(view, unit.at, goal) > road_distance(view, leader.at, goal)
    return _step_towards(view, unit, goal, keep_off=3) if behind else None


def _rearmost(view: State, unit: Unit, charges: list[Unit]) -> tuple[str, int] | None:
    """Return the objective that a formation is making for, and how far from it the bulk of the formation is."""
    goals = to_take(view, unit.side, view.nation(unit))
    near = sorted(charges, key=lambda each: view.grid.distance(each.at, unit.at))[:5]
    goal = objectives.nearest(view, near[len(near) // 2].at, goals)
    return (goal, sorted(road_distance(view, each.at, goal) for each in near)[len(near) // 2]) if goal else None


def _move_headquarters(view: State, unit: Unit, charges: list[Unit]) -> OilCommand | None:
    aim, supply = _rearmost(view, unit, charges), Supply.of(view, unit)
    if aim is None:
        return None
    heads = [u.at for u in supply.suppliers if view.kind(u) == "supply-head" and u.at in view.grid]
    depots = [
        site for site in (*heads, *supply.sources) if site in view.grid and view.grid.distance(site, unit.at) < 45
    ]
    fed = {site for depot in depots for _, site in supply.paths.within(depot, 9)}
    costs = destinations(view, unit.side, [unit.name], "road")
    sites = [site for site in (unit.at, *costs) if site in fed and costs.get(site, 0) <= BASIC]
    sites = [site for site in sites if road_distance(view, site, aim[0]) > aim[1]]
    sites.sort(key=lambda site: road_distance(view, site, aim[0]))
    best = next((site for site in sites if enemy_range(view, unit.side, site) > _REACH), unit.at)
    return first_legal(view, unit.side, Move([unit.name], best, by="road")) if best != unit.at else None


def _move_supply_head(view: State, unit: Unit) -> OilCommand | None:
    """Have railroad regiments bring the supply head forward along the roads, well behind the troops."""
    names, charges = with_support(view, unit), _supported_units(view, unit)
    aim = _rearmost(view, unit, charges) if charges else None
    if aim is None or not any(view.pack.ground[name].kind == "supply-head" for name in names):
        return None
    costs, here = destinations(view, unit.side, names, None), road_distance(view, unit.at, aim[0])
    sites = [s for s in costs if view.geo.has(s, "road") and aim[1] + 2 * MP < road_distance(view, s, aim[0]) < here]
    sites.sort(key=lambda site: road_distance(view, site, aim[0]))
    best = next((site for site in sites if enemy_range(view, unit.side, site) > 4), None)
    return first_legal(view, unit.side, Move(names, best)) if best else None
