"""Chooses the staff's air orders."""

from collections.abc import Callable, Container
from functools import partial

from games.kit.sides import Side, other
from games.sacred_oil.rules.air import squadrons as air
from games.sacred_oil.rules.air.ferry import Ferry
from games.sacred_oil.rules.air.lifts import Lift
from games.sacred_oil.rules.air.missions import package_for
from games.sacred_oil.rules.air.raids import Raid
from games.sacred_oil.rules.air.strikes import is_blind
from games.sacred_oil.rules.air.superiority import Allocating, Assign
from games.sacred_oil.rules.air.transport import Airlift, Transport
from games.sacred_oil.rules.commands import OilCommand
from games.sacred_oil.rules.land.zones import Battlefield
from games.sacred_oil.rules.sea import ships as naval
from games.sacred_oil.rules.sea.detection import air_owner, in_port, is_submarine, is_task_force
from games.sacred_oil.rules.theatre.bases import airfields, is_home_base
from games.sacred_oil.rules.theatre.chemical import Launch
from games.sacred_oil.rules.theatre.politics import controller
from games.sacred_oil.staff import objectives
from games.sacred_oil.staff.advice import Advice, advised, first_legal
from games.sacred_oil.staff.objectives import attacker, enemy_range, nearest_stacks, objectives_of, to_take
from games.sacred_oil.staff.plans import Plan
from games.sacred_oil.state import Fleet, State, Unit

_KEPT_FOR_SUPPORT, _FORWARD, _IN_CONTACT = 4, 3, 12
_FULLY_MINED = 3


def allocation(view: State, question: Allocating) -> list[Assign]:
    """Send the true fighters, in strength, to the areas nearest the fighting. Fighter-bombers stay for other work."""
    side, orders = question.side, list[Assign]()
    hot = [view.geo.zone(site) for site in nearest_stacks(view, side)]
    zones = sorted(view.areas, key=lambda zone: hot.index(zone) if zone in hot else len(hot))
    rows = sorted((view.aircraft(each) for each in view.squadrons_of(side)), key=lambda row: -row.attack)
    fighters = [row.name for row in rows if row.role == "fighter" and row.attack > row.strike]
    for number, name in enumerate([*fighters, *(row.name for row in rows if row.role == "aew")]):
        first = number % 2 if len(fighters) > 7 and len(zones) > 1 else 0
        wishes = (Assign([name], zone) for zone in (*zones[first:], *zones[:first]))
        orders += [order for order in wishes if question.allows(view, order, orders)][:1]
    return [
        Assign([name for o in orders if o.hex == zone for name in o.units], zone)
        for zone in dict.fromkeys(o.hex for o in orders)
    ]


def next_mission(view: State, side: Side, plan: Plan) -> Advice | None:
    """Return the next air order, if any. Air orders come before any fleet or unit moves."""
    if not view.squadrons_of(side) or any(fleet.spent for fleet in view.fleets_of(side)):
        return None
    tasks: dict[str, Callable[[State, Side], OilCommand | None]] = {
        "Raid the enemy's rear": _raid,
        "Gas his airfields": _gas,
        "Mine the port": _mine,
        "Strike his ships": partial(_anti_shipping, plan=plan),
        "Strike his troops": partial(_strike, plan=plan),
        "Drop paratroops": _airdrop,
        "Lift support ashore": _lift_ashore,
        "Fly troops forward": _fly_troops,
        "Move squadrons to better bases": _move_up,
    }
    return next(filter(None, (advised(purpose, task(view, side)) for purpose, task in tasks.items())), None)


def _ready(view: State, side: Side, *roles: str) -> list[str]:
    squadrons = (each for each in view.squadrons_of(side) if not (each.used or each.area or each.weathered))
    return [each.name for each in squadrons if view.role(each) in roles and air.steps_of(view, each) > 0]


def _carriers_at(view: State, side: Side, role: str, sites: Container[str]) -> list[str]:
    """Return the ready transports or helicopters at some sites that can carry a load."""
    ready = (name for name in _ready(view, side, role) if view.squadrons[name].at in sites)
    return [name for name in ready if role == "transport" or view.pack.squadrons[name].capacity]


def _raid(view: State, side: Side) -> OilCommand | None:
    if "special-forces" not in view.options or view.moving:
        return None
    raiders = view.units_of(side, "special-forces")
    soft = [unit.at for unit in view.units_of(other(side), "headquarters", "supply-head", "artillery")]
    lifts = ((unit.name, name) for unit in raiders for name in _carriers_at(view, side, "helicopter", [unit.at]))
    orders = (Raid(site, [raider], [name]) for raider, name in lifts for site in soft)
    return first_legal(view, side, orders)


def _gas(view: State, side: Side) -> OilCommand | None:
    launchers = [unit.name for unit in view.units_of(side, "missile") if not unit.launches]
    fields = [site for site in airfields(view, other(side)) if site in view.operational and site not in view.geo.towns]
    return first_legal(view, side, (Launch(name, site) for name in launchers for site in fields))


def _bombers_reserved(view: State, side: Side) -> int:
    """Return how many bombers to hold back for the ground battle, if there can be one this turn."""
    ashore = (unit.at for unit in objectives.troops(view, side))
    return _KEPT_FOR_SUPPORT * any(enemy_range(view, side, site) <= _IN_CONTACT for site in ashore)


def _mine(view: State, side: Side) -> OilCommand | None:
    """Mine a port that the enemy has taken, and must bring a convoy into."""
    lost = [port for port in view.sheet.ports_denied if side == "a" and controller(view, port) == "b"]
    thin = (port for port in lost if view.mines.get(side, {}).get(port, 0) < _FULLY_MINED)
    return next(filter(None, (package_for(view, side, "mine", port, 2) for port in thin)), None)


def _anti_shipping(view: State, side: Side, plan: Plan) -> OilCommand | None:
    fleets = [fleet for fleet in view.fleets_of(other(side)) if not is_submarine(view, fleet)]

    def appeal(fleet: Fleet) -> tuple[bool, int, int]:
        value = sum(naval.target_value(view, ship) for ship in view.ships_of(fleet))
        return is_task_force(fleet), fleet.detection, value

    fleets.sort(key=appeal, reverse=True)
    # An attacker's bombers are wanted over the battle, and only many more than that are sent to sea.
    busy = plan.bombers == "ground" or (plan.bombers == "shared" and side == attacker(view))
    reserved = _bombers_reserved(view, side) if busy else 0
    enough = not reserved or len(_ready(view, side, "bomber")) > 3 * reserved
    fleets = [fleet for fleet in fleets if is_task_force(fleet) or (appeal(fleet)[2] > 4 and not in_port(view, fleet))]
    for fleet in fleets[:3] if enough else ():
        if order := package_for(view, side, "naval", fleet.name, 6 if is_task_force(fleet) else 2):
            return order
    return None


def _strike(view: State, side: Side, plan: Plan) -> OilCommand | None:
    """Strike the stacks nearest the ground battle, with the bombers that it can spare."""
    reserved = 0 if plan.bombers == "ground" else _bombers_reserved(view, side)
    if len(_ready(view, side, "bomber")) <= reserved:
        return None
    struck = {marker.site for marker in view.interdictions}
    for site in [each for each in nearest_stacks(view, side)[:4] if each not in struck]:
        if air_owner(view, site) == other(side):
            continue
        if view.geo.zone(site) not in view.factions[side].weasels and (
            weasel := package_for(view, side, "weasel", site, 1)
        ):
            return weasel
        batteries = [u for u in view.units_in(site, other(side)) if view.kind(u) in ("sam", "air-defence")]
        spare = len(_ready(view, side, "bomber")) > reserved + 2
        if spare and not all(u.suppressed for u in batteries) and (sead := package_for(view, side, "sead", site, 2)):
            return sead
        if order := package_for(view, side, "recon" if is_blind(view, side, site) else "strike", site, 3):
            return order
    return None


def _idle_troops(view: State, side: Side) -> list[Unit]:
    """Return light troops, and what they need, that wait at an airfield far from the enemy."""
    fields = airfields(view, side)
    waiting = (u for u in view.units_of(side) if (u.at in fields or u.at in view.geo.boxes) and u.name in view.efforts)
    allied = (unit for unit in waiting if view.counter(unit).alliance)
    light = [unit for unit in allied if unit.landed_on != view.turn and not view.efforts[unit.name].finished]
    far = 12 if side == attacker(view) else 30
    return [u for u in light if u.at not in view.grid or enemy_range(view, side, u.at) > far]


def _landing_zones(view: State, unit: Unit) -> list[str]:
    """Return quiet hexes by an objective that other troops have reached, those with a supply source first."""
    side, grid, zones = unit.side, view.grid, Battlefield.of(view, unit).zones
    troops = [each.at for each in objectives.troops(view, side)]
    goals = to_take(view, side, view.nation(unit)) if side == attacker(view) else []
    goals = [goal for goal in goals if any(grid.distance(goal, site) <= 2 for site in troops)]
    sites = [site for goal in goals for site in grid.within(goal, 2) if site not in zones]
    sites = [site for site in sites if air_owner(view, site) != other(side) and view.geo.is_land(site)]
    sites = [site for site in sites if any(grid.distance(site, each) <= 1 for each in troops)]
    return sorted(sites, key=lambda site: (view.sheet.sources.get(site) != side, site in troops))


def _airdrop(view: State, side: Side) -> OilCommand | None:
    for unit in _idle_troops(view, side):
        carriers = _carriers_at(view, side, "transport", [unit.at])[:6]
        sites = _landing_zones(view, unit) if carriers and view.kind(unit) == "airborne" else []
        if order := first_legal(view, side, (Transport(carriers, site, [unit.name], drop=True) for site in sites)):
            return order
    return None


def _lift_ashore(view: State, side: Side) -> OilCommand | None:
    """Use a ship's helicopters to bring in what cannot cross a beach."""
    for unit in (each for each in view.units_of(side) if each.at in view.ships and not view.counter(each).combat):
        lifts = _carriers_at(view, side, "helicopter", view.ships)[:1]
        sites = _landing_zones(view, unit) if lifts else []
        if order := first_legal(view, side, (Lift(lifts, site, [unit.name]) for site in sites)):
            return order
    return None


def _fly_troops(view: State, side: Side) -> OilCommand | None:
    """Fly troops to the airfield nearest the front or, by helicopter, to beside the objective under attack."""
    waiting = _idle_troops(view, side)
    fronts = [
        site for site in airfields(view, side) if waiting and site in view.grid and air_owner(view, site) != other(side)
    ]
    fronts = [site for site in fronts if objectives.nearest(view, site, list(objectives_of(view)))]
    fronts = [site for site in fronts if enemy_range(view, side, site) > 2]
    fronts.sort(key=lambda site: enemy_range(view, side, site))
    for unit in waiting:
        carriers = _carriers_at(view, side, "transport", [unit.at])[:6]
        gain = enemy_range(view, side, unit.at) - 10 if unit.at in view.grid else 999
        sites = [site for site in fronts[:4] if enemy_range(view, side, site) < gain]
        orders: list[OilCommand] = [Transport(carriers, site, [unit.name]) for site in sites if carriers]
        if order := first_legal(view, side, [*orders, *(Airlift([unit.name], site) for site in sites)]):
            return order
    return _air_assault(view, side)


def _air_assault(view: State, side: Side) -> OilCommand | None:
    for unit in view.units_of(side) if side == attacker(view) else ():
        lifts = _carriers_at(view, side, "helicopter", [unit.at])
        goals = to_take(view, side, view.nation(unit)) if view.kind(unit) == "airmobile" else []
        if lifts and goals and unit.at in view.grid and (goal := objectives.nearest(view, unit.at, goals)):
            zones, grid = Battlefield.of(view, unit).zones, view.grid
            sites = [site for site in grid.within(goal, 2) if site not in zones and grid.distance(site, unit.at) > 4]
            sites = [site for site in sites if air_owner(view, site) != other(side)]
            if order := first_legal(view, side, (Lift(lifts, site, [unit.name]) for site in sites)):
                return order
    return None


def _move_up(view: State, side: Side) -> OilCommand | None:
    """Ferry to a better base a squadron that the front has left behind, or whose base is threatened."""
    hot = nearest_stacks(view, side)
    if not hot or view.turn == view.last_turn:
        return None
    fields = [site for site in airfields(view, side) if site in view.grid and enemy_range(view, side, site) > 8]
    fields.sort(key=lambda site: view.geo.apart(hot[0], site))
    for name in _ready(view, side, "fighter", "bomber", "helicopter"):
        squadron, row = view.squadrons[name], view.pack.squadrons[name]
        if squadron.at in view.ships or "Rn" in row.codes:
            continue
        threatened = squadron.at in view.grid and enemy_range(view, side, squadron.at) <= 3
        away = view.geo.apart(hot[0], squadron.at)
        for site in fields[:4] if threatened or away > _FORWARD else ():
            room = sum(each.at == site for each in view.squadrons_of(side)) < air.capacity_of(view, site)
            better = threatened or view.geo.apart(hot[0], site) + 1 < away
            working = is_home_base(view, site, row.nation) and f"airfield {site}" not in view.damaged
            if room and better and working and (order := first_legal(view, side, [Ferry([name], site)])):
                return order
    return None
