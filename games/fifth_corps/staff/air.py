"""Chooses air strikes, interdiction, airdrops and airlifts."""

from collections import Counter
from collections.abc import Collection
from itertools import product

from games.fifth_corps.rules import airborne
from games.fifth_corps.rules.air_power import Contaminate, Interdict, Strike, may_strike, strike_targets
from games.fifth_corps.rules.airborne import drop_modifier
from games.fifth_corps.rules.airmobile import Convert, Lift
from games.fifth_corps.rules.terrain import Ground, Mobility
from games.fifth_corps.staff.goals import is_last_turn, objectives
from games.fifth_corps.staff.posts import cover, likely_routes
from games.fifth_corps.staff.routes import FAR, distances_to
from games.fifth_corps.state import NATO, PACT, State
from games.kit.commands import Command
from games.kit.sides import other
from games.kit.staff import Purpose, StaffLines


def opening(view: State) -> StaffLines:
    """Return the Pact's next order for the Airpower Segment."""
    if not view.is_opening():
        return []
    order: Command[State] | None = None
    why = "Slow NATO's arrivals"
    if Contaminate.is_usable(view, PACT):
        order = Contaminate(_nato_approaches(view)[: view.sheet.contaminated_hexes])
    elif may_strike(view) and view.forces(NATO):
        targets = sorted(view.forces(NATO), key=lambda unit: (unit.frozen, not unit.is_support, -unit.defence))
        order, why = Strike(strike_targets(view, targets)), "Bomb NATO's guns and strongest troops"
    elif view.air_points(PACT) > 4 and not view.air.interdiction and view.forces(NATO, "due"):
        order = Interdict(hexes, 1) if (hexes := _nato_approaches(view)[:2]) else None
    return [Purpose(why), order] if order and order.is_legal(view, PACT) else []


def _nato_approaches(view: State) -> list[str]:
    """Return the hexes that NATO's reinforcements are likeliest to use."""
    ground, theatre = Ground(view), view.theatre
    ways = [distances_to(ground, Mobility(NATO), {hex: 0}) for hex in view.sheet.objectives]
    gates = [gate for gate in theatre.entries[NATO] if not ground.at(gate)]

    def rank(gate: str) -> tuple[bool, int]:
        return theatre.edge_roads[gate] != "autobahn", sum(each.get(gate, FAR) for each in ways)

    return sorted(gates, key=rank)


def _traffic(ground: Ground) -> Counter[str]:
    traffic = Counter[str]()
    for hexes, weight in likely_routes(ground).items():
        traffic.update(dict.fromkeys(hexes, round(100 * weight)))
    return traffic


def roads_to_interdict(ground: Ground, count: int) -> list[str]:
    """Return the busiest of the Pact's roads, not too close together, where the ground makes them hard to avoid."""
    traffic, chosen = _traffic(ground), list[str]()
    for hex in sorted(traffic, key=lambda hex: -traffic[hex] * (1 + cover(ground, hex))):
        if len(chosen) < count and not ground.at(hex) and all(ground.grid.distance(hex, h) > 2 for h in chosen):
            chosen.append(hex)
    return chosen


def nato_interdiction(view: State) -> StaffLines:
    """Put two thirds of the Air Points on the Pact's roads."""
    hexes = roads_to_interdict(Ground(view), view.air.points // 3)
    return [Purpose("Bomb the Pact's roads"), Interdict(hexes, 2)] if hexes else []


def landings(view: State) -> StaffLines:
    order = (None if airborne.why_no_drop(view) else _drop(view)) or _delivery(view)
    return [Purpose("Land behind NATO's line"), order] if order and order.is_legal(view, PACT) else []


def _drop(view: State) -> airborne.Drop | None:
    """Drop one regiment on good ground beside the most valuable empty objective or, failing that, an exit."""
    ground, waiting = Ground(view), view.forces(PACT, "airborne")
    regiment = next((unit.regiment for unit in waiting if unit.regiment), None)
    party = [unit for unit in waiting if regiment and unit.regiment in ("", regiment)]
    objectives = view.sheet.objectives
    aims = sorted((hex for hex in objectives if not ground.at(hex)), key=lambda hex: -objectives[hex])
    for aim in (aims or _rear_junctions(ground)) if party else ():
        zone = [hex for hex in ground.grid.within(aim, 2) if airborne.is_drop_hex(ground, hex)]
        drops = filter(None, (airborne.drop_around(ground, party, hex) for hex in zone))
        if order := min(drops, key=lambda each: sum(drop_modifier(view, hex) for hex in each.hexes), default=None):
            return order
    return None


def _rear_junctions(ground: Ground) -> list[str]:
    """Return the exits that the Pact's columns are making for."""
    traffic = _traffic(ground)
    return sorted(ground.theatre.exits, key=lambda hex: -traffic[hex])


def _delivery(view: State) -> airborne.Deliver | None:
    rifles = [unit for unit in view.arrivals() if airborne.may_be_delivered(unit) and not unit.is_artillery]
    airheads = sorted(view.operative_airheads(PACT), key=view.theatre.easting)
    in_the_west = airheads and view.theatre.easting(airheads[0]) < 30
    return airborne.Deliver(rifles[-1].name, airheads[0]) if rifles and in_the_west else None


def airlift(view: State, by_road: Collection[str] = ()) -> StaffLines:
    """On the last turn, fly infantry to any empty objective that troops will not reach by road."""
    side = view.phase.side
    if not is_last_turn(view) or view.air.superiority == other(side) or view.phase.number == 1:
        return []
    ground, units, held = Ground(view), view.forces(side), objectives(view)
    empty = [hex for hex in held if not ground.at(hex) and hex not in by_road]
    helicopters = [u for u in units if u.kind == "helicopter" and u.fp < 4 and u.name not in view.phase.lifts]
    riders = [u for u in units if u.airmobile != "no" and u.fp < 3 and u.hex not in held and not u.is_support]
    riders = [u for u in riders if not view.why_cannot_act(u) and u.name not in view.phase.movers]
    riders.sort(key=lambda unit: unit.airmobile != "always")
    distance = view.theatre.grid.distance
    for hex, helicopter, rider in product(empty, helicopters, riders):
        flight = distance(helicopter.hex, rider.hex) + distance(rider.hex, hex)
        if flight <= helicopter.range and not ground.controllers(rider):
            order = Lift(rider.name, hex, helicopter.name) if rider.airmobile == "always" else Convert(rider.name)
            if (len(ground.at(rider.hex)) == 1 or isinstance(order, Lift)) and order.is_legal(view, side):
                return [Purpose(f"Fly infantry to {view.theatre.board.label(hex)}"), order]
    return []
