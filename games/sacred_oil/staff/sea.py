"""Chooses the staff's naval orders: land the troops, cover the landing, and hunt what can be reached."""

from games.kit.sides import Side, other
from games.sacred_oil.rules.commands import OilCommand
from games.sacred_oil.rules.land.preparation import gunnery
from games.sacred_oil.rules.land.zones import Battlefield
from games.sacred_oil.rules.sea import ships as naval
from games.sacred_oil.rules.sea.detection import is_submarine, is_task_force
from games.sacred_oil.rules.sea.hazards import POINT, courses
from games.sacred_oil.rules.sea.interception import INTERCEPTION_COST, Engage
from games.sacred_oil.rules.sea.sailing import Mines, Patrol, Sail, may_dock
from games.sacred_oil.rules.sea.sealift import Debark, Embark, heaviest_first
from games.sacred_oil.rules.sea.task_forces import Detach, Form, spare_name
from games.sacred_oil.rules.theatre.bases import has_port, ports
from games.sacred_oil.rules.theatre.politics import closed_to, country_of, may_act
from games.sacred_oil.staff import objectives
from games.sacred_oil.staff.advice import Advice, advised, first_legal
from games.sacred_oil.staff.objectives import attacker, enemy_range, objectives_of, road_distance, to_take
from games.sacred_oil.staff.plans import Plan
from games.sacred_oil.state import Fleet, State

_FAR, _STAND_OFF = 60, 2


def next_order(view: State, side: Side, plan: Plan) -> Advice | None:
    fleets = sorted((fleet for fleet in view.fleets_of(side) if not fleet.route), key=lambda fleet: fleet.name)
    after = next(iter(view.movers), "")
    for fleet in fleets:
        awake = fleet.name >= after and not fleet.finished and may_act(view, fleet.flags[0])
        if awake and (advice := _order_for(view, fleet)):
            return advice
    return None


def _order_for(view: State, fleet: Fleet) -> Advice | None:
    rows = [view.vessel(ship) for ship in view.ships_of(fleet)]
    troops = [each.unit for each in view.cargoes if each.unit and naval.carriers_of(each)[0] in fleet.ships]
    marines = [name for name in troops if name in view.units and view.pack.ground[name].kind == "marine"]
    if order := _free_sweeper(view, fleet):
        return Advice("Sweep the mines", order)
    if not marines and (goals := _shore_targets(view, fleet)):
        return advised("Bring the guns to the assault", None if fleet.spent else _bombard(view, fleet, goals))
    if troops:
        return advised("Land the troops", _land(view, fleet, troops, marines))
    if any(row.supply > 2 for row in rows) and not view.sheet.ports_denied:
        return advised("Ship troops to the front", _collect_troops(view, fleet))
    if any("Ms" in row.codes for row in rows) and (order := _sweep(view, fleet)):
        return Advice("Sweep the mines", order)
    if any(row.air_capacity > 2 or row.troop or row.supply for row in rows):
        return advised("Cover the coast from a distance", _cover(view, fleet))
    if any("Ml" in row.codes for row in rows) and not is_submarine(view, fleet):
        return advised("Mine the approaches", _lay(view, fleet))
    return advised("Hunt the enemy's ships", _hunt(view, fleet))


def _left(view: State, fleet: Fleet) -> int:
    return naval.allowance(view, fleet) - fleet.spent - fleet.docked


def _towards(view: State, fleet: Fleet, goals: list[str], keep: int = 0, *, dock: bool = False) -> OilCommand | None:
    """Sail for the nearest of some places, as far as the points go with so many kept back."""
    found = courses(view, fleet.side, fleet.at, _FAR, goals[0] if len(goals) == 1 else None)
    goal = min((site for site in goals if site in found.cost), key=found.cost.__getitem__, default=None)
    if goal is None:
        return None
    path = [site for site in found.path(goal) if found.cost[site] // POINT <= _left(view, fleet) - keep]
    path = [site for site in path if site not in view.geo.entries.values()]
    there = goal == (path[-1] if path else fleet.at)
    orders = [Sail(fleet.name, goal, dock=True)] * (dock and there) + [Sail(fleet.name, site) for site in path[-1:]]
    return first_legal(view, fleet.side, orders)


def _beaches(view: State, fleet: Fleet) -> list[str]:
    """Choose where to land: free coast by the objective for an attacker, a port near the enemy for a defender."""
    side, geo, nation = fleet.side, view.geo, fleet.flags[0]
    goals = [goal for goal in to_take(view, side, nation) if geo.navigable(goal) and side == attacker(view)]
    if goals:
        zones, mines = Battlefield.facing(view, nation).zones, view.mines.get(other(side), {})
        coast = [
            s for s in geo.grid.within(goals[0], 3) if geo.navigable(s) and geo.is_land(s) and geo.ground(s).landing
        ]
        coast = [s for s in coast if may_dock(view, fleet, s) and s not in zones and s not in mines]
        return sorted(coast, key=lambda site: road_distance(view, site, goals[0]))[:1]
    held = [site for site in ports(view, side) if site in objectives_of(view)]
    held = [site for site in held if country_of(view, site) not in closed_to(view, nation)]
    return sorted(held, key=lambda site: abs(enemy_range(view, side, site) - 15))[:1]


def _land(view: State, fleet: Fleet, troops: list[str], marines: list[str]) -> OilCommand | None:
    if not marines and to_take(view, fleet.side, fleet.flags[0]) and fleet.side == attacker(view):
        return None
    beaches = _beaches(view, fleet)
    ashore = fleet.docked and (fleet.at in beaches or any(view.geo.apart(fleet.at, b) == 0 for b in beaches))
    if ashore:
        return first_legal(
            view,
            fleet.side,
            (Debark(fleet.name, heaviest_first(view, names)) for names in (troops, marines, marines[:1], troops[:1])),
        )
    return _towards(view, fleet, beaches, dock=True) if beaches and not fleet.spent else None


def _shore_targets(view: State, fleet: Fleet) -> list[str]:
    """Return the coastal objectives near a fleet with heavy guns that troops of ours are about to assault."""
    ashore = [unit.at for unit in objectives.troops(view, fleet.side)] if gunnery(view, fleet.name) >= 8 else []
    goals = [goal for goal in to_take(view, fleet.side, fleet.flags[0]) if view.geo.navigable(goal)]
    goals = [goal for goal in goals if any(view.grid.distance(goal, site) <= 4 for site in ashore)]
    return [goal for goal in goals if view.geo.apart(goal, fleet.at) <= 1]


def _bombard(view: State, fleet: Fleet, goals: list[str]) -> OilCommand | None:
    return None if fleet.at in goals else _towards(view, fleet, goals)


def _collect_troops(view: State, fleet: Fleet) -> OilCommand | None:
    """Send cargo ships to a port where heavy units wait, and take them aboard."""
    side, goals = fleet.side, list(objectives_of(view))
    heavy = [
        u for u in view.units_of(side) if has_port(view, u.at, side) and view.counter(u).alliance and u.at in view.grid
    ]
    heavy = [u for u in heavy if u.at not in goals and view.nation(u) in fleet.flags]
    if not heavy or not _beaches(view, fleet) or (fleet.spent and not fleet.docked):
        return None
    if waiting := [unit.name for unit in heavy if unit.at == fleet.at and fleet.docked]:
        docked = (each for each in view.fleets_of(side) if each.at == fleet.at and each.docked)
        mates = [each.name for each in docked if not is_task_force(each) and not each.finished]
        form = (
            [Form(name, mates)] if len(mates) > 1 and fleet.name in mates and (name := spare_name(view, side)) else []
        )
        return first_legal(view, side, [*form, *(Embark(fleet.name, [name]) for name in waiting)])
    return None if fleet.spent else _towards(view, fleet, [heavy[0].at], dock=True)


def _free_sweeper(view: State, fleet: Fleet) -> OilCommand | None:
    """Detach the minesweepers once their task force has brought them to the mines."""
    near = any(view.geo.apart(fleet.at, site) <= 1 for site in view.mines.get(other(fleet.side), {}))
    sweepers = [ship.name for ship in view.ships_of(fleet) if "Ms" in view.vessel(ship).codes]
    return first_legal(view, fleet.side, [Detach(sweepers)]) if near and sweepers and not fleet.spent else None


def _sweep(view: State, fleet: Fleet) -> OilCommand | None:
    mines = list(view.mines.get(other(fleet.side), {}))
    if fleet.at in mines:
        return first_legal(view, fleet.side, [Mines("sweep", fleet.name)])
    return _towards(view, fleet, mines) if mines and not fleet.spent and not is_task_force(fleet) else None


def _lay(view: State, fleet: Fleet) -> OilCommand | None:
    if not fleet.docked:
        return first_legal(view, fleet.side, [Mines("lay", fleet.name)])
    waters = view.geo.waters(fleet.at) if fleet.at in objectives_of(view) else ()
    offing = [site for site in waters if view.geo.is_sea(site)]
    return (
        _towards(view, fleet, offing) if fleet.side != attacker(view) and offing and view.sheet.ports_denied else None
    )


def _cover(view: State, fleet: Fleet) -> OilCommand | None:
    """Keep big ships within flying range of the coast that matters, and on patrol."""
    geo = view.geo
    coast = [site for site in objectives_of(view) if geo.navigable(site)]
    if fleet.patrol or fleet.docked or not coast:
        return None
    if not fleet.spent and geo.apart(coast[-1], fleet.at) > _STAND_OFF + 1:
        stations = [zone for zone in geo.megahexes if geo.is_sea(zone) and geo.apart(coast[-1], zone) == _STAND_OFF + 1]
        return _towards(view, fleet, stations)
    return first_legal(view, fleet.side, [Patrol(fleet.name)])


def _hunt(view: State, fleet: Fleet) -> OilCommand | None:
    side = fleet.side
    if not any(naval.value_of(view, ship, what) > 2 for ship in view.ships_of(fleet) for what in ("missile", "asw")):
        return None
    hunts_boats = any(naval.value_of(view, ship, "asw") > 4 for ship in view.ships_of(fleet))
    enemies = view.fleets_of(other(side))
    enemies = [each for each in enemies if (naval.are_enemies(view, fleet, each) and not each.docked) or each.route]
    enemies = [each for each in enemies if hunts_boats or not is_submarine(view, each)]
    enemies.sort(key=lambda each: view.geo.apart(fleet.at, each.at) - 3 * is_task_force(each))
    if fleet.spent < INTERCEPTION_COST + 3 and (
        order := first_legal(view, side, (Engage(e.name, fleet.name) for e in enemies))
    ):
        return order
    if fleet.spent or not enemies or (fleet.docked and view.geo.apart(fleet.at, enemies[0].at) > 2):
        return None
    return _towards(view, fleet, enemies[0].route or [enemies[0].at], INTERCEPTION_COST) or first_legal(
        view, side, [Patrol(fleet.name)]
    )
