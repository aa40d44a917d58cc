"""Strikes, interdiction, airdrops and airlifts."""

from games.fifth_corps.actions import is_legal
from games.fifth_corps.air_power import is_opening, may_strike
from games.fifth_corps.airborne import drop_ban, drop_modifier, is_drop_hex, may_be_delivered
from games.fifth_corps.artillery import air_points
from games.fifth_corps.choices import drop_around, strike_targets
from games.fifth_corps.orders import Contaminate, Convert, Deliver, Drop, Interdict, Lift, Strike
from games.fifth_corps.reinforcements import arrivals
from games.fifth_corps.staff.survey import FAR, field, threats
from games.fifth_corps.state import NATO, PACT, State, Unit
from games.fifth_corps.supply import operative_airheads
from games.fifth_corps.terrain import Gait
from games.fifth_corps.zones import Ground
from games.kit.orders import Order


def opening(view: State) -> list[Order]:
    """The Pact's next order for the Airpower Segment."""
    if not is_opening(view):
        return []
    order: Order | None = None
    approaches = _nato_approaches(view)
    if view.sheet.contaminated_hexes and view.turn == 1 and not view.land.contaminated and approaches:
        order = Contaminate(approaches[: view.sheet.contaminated_hexes])
    elif may_strike(view) and view.forces(NATO):
        targets = sorted(view.forces(NATO), key=lambda unit: (unit.frozen, not unit.is_support, -unit.defence))
        order = Strike(strike_targets(view, targets))
    elif air_points(view, PACT) > 4 and not view.air.interdiction and view.forces(NATO, "due") and approaches:
        order = Interdict(approaches[:2], 1)
    return [order] if order and is_legal(view, order) else []


def _nato_approaches(view: State) -> list[str]:
    """The hexes that NATO's reinforcements are likeliest to use."""
    ground = Ground(view)
    distances = field(ground, Gait(NATO), view.sheet.objectives or view.theatre.entries[NATO])
    gates = [gate for gate in view.theatre.entries[NATO] if not ground.at(gate)]
    return sorted(gates, key=lambda gate: (distances.get(gate, FAR), view.theatre.gates[gate] != "autobahn"))


def nato_interdiction(view: State) -> list[Interdict]:
    """Half the Air Points, on the busiest roads just ahead of the Pact."""
    ground, count = Ground(view), view.air.points // 4
    traffic = threats(ground)
    ahead = [hex for hex in traffic if not ground.at(hex) and ground.beside(PACT, hex)]
    hexes = sorted(ahead, key=lambda hex: -traffic[hex])[:count]
    return [Interdict(hexes, 2)] if hexes else []


def landings(view: State) -> list[Order]:
    order = (None if drop_ban(view) else _drop(view)) or _delivery(view)
    return [order] if order and is_legal(view, order) else []


def _drop(view: State) -> Drop | None:
    """One regiment a turn, on good ground beside the most valuable empty objective or, failing that, an exit."""
    ground, waiting = Ground(view), view.forces(PACT, "airborne")
    regiment = next((unit.regiment for unit in waiting if unit.regiment), None)
    party = [unit for unit in waiting if regiment and unit.regiment in ("", regiment)]
    objectives = view.sheet.objectives
    aims = sorted((hex for hex in objectives if not ground.at(hex)), key=lambda hex: -objectives[hex])
    for aim in (aims or _rear_junctions(ground)) if party else ():
        zone = [hex for hex in ground.grid.within(aim, 2) if is_drop_hex(ground, hex)]
        drops = filter(None, (drop_around(ground, party, hex) for hex in zone))
        if order := min(drops, key=lambda each: sum(drop_modifier(view, hex) for hex in each.hexes), default=None):
            return order
    return None


def _rear_junctions(ground: Ground) -> list[str]:
    """The exits that the Pact's columns are making for."""
    traffic = threats(ground)
    return sorted(ground.theatre.exits, key=lambda hex: -traffic[hex])


def _delivery(view: State) -> Deliver | None:
    rifles = [unit for unit in arrivals(view) if may_be_delivered(unit) and not unit.is_artillery]
    airheads = sorted(operative_airheads(view, PACT), key=view.theatre.file)
    return (
        Deliver(rifles[-1].name, airheads[0]) if rifles and airheads and view.theatre.file(airheads[0]) < 30 else None
    )


def airlift(view: State) -> list[Order]:
    """On the last turn, fly infantry to any objective that is still empty."""
    if view.turn < view.sheet.turns or view.air.superiority == NATO or view.phase.number < 3:
        return []
    ground, units = Ground(view), view.forces(PACT)
    empty = [hex for hex in view.sheet.objectives if not ground.at(hex)]
    helicopters = [u for u in units if u.kind == "helicopter" and u.fp < 4 and u.name not in view.phase.lifts]
    riders = [u for u in units if u.airmobile != "no" and u.fp < 3 and u.hex not in view.sheet.objectives and u.flipped]
    for hex in empty:
        for helicopter in helicopters:
            for rider in sorted(riders, key=lambda unit: unit.airmobile != "always"):
                if _within_range(view, helicopter, rider, hex) and rider.name not in view.phase.movers:
                    alone = len(ground.at(rider.hex)) == 1
                    order = (
                        Lift(rider.name, hex, helicopter.name) if rider.airmobile == "always" else Convert(rider.name)
                    )
                    if (alone or isinstance(order, Lift)) and is_legal(view, order):
                        return [order]
    return []


def _within_range(view: State, helicopter: Unit, rider: Unit, hex: str) -> bool:
    distance = view.theatre.grid.distance
    return distance(helicopter.hex, rider.hex) + distance(rider.hex, hex) <= helicopter.range
