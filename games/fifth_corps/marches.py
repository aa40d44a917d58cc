"""`march`: one line for a whole formation, which stands for a move or an entry by each of its units."""

from msgspec.structs import replace

from games.fifth_corps.activation import after_finishing, hindrance
from games.fifth_corps.orders import Enter, March, Move
from games.fifth_corps.reinforcements import ahead_of, arrivals, entrant, nearest_entry
from games.fifth_corps.routes import Mover
from games.fifth_corps.state import PACT, State, Unit
from games.fifth_corps.terrain import Gait, Prices, Tariff
from games.fifth_corps.zones import Ground
from games.kit.errors import Illegal
from games.kit.orders import Order
from games.kit.paths import reach


def _way(mover: Mover, order: March) -> list[str]:
    """The whole route, whatever enemies and traffic lie on it. A unit in a column first follows those ahead."""
    tariff = Tariff(mover.ground, Gait.of(mover.units))
    closed = {*mover.ground.off_limits(mover.units[0].side), *mover.route}

    def steps(here: str) -> Prices:
        return [step for step in tariff.prices(here) if step[0] not in closed]

    way = mover.route[mover.route.index(mover.start) :] if mover.start in mover.route else [mover.start]
    passed = [index for index, hex in enumerate(order.via) if hex in way]
    for goal in [] if order.to in way else [*order.via[max(passed, default=-1) + 1 :], order.to]:
        way += reach(way[-1], steps, goal=goal).path(goal)
    return way[1 : way.index(order.to) + 1] if order.to in way else way[1:]


def _furthest(mover: Mover, way: list[str]) -> list[str] | None:
    """The longest part of a route that the unit can go and stop at the end of; None if it can stop nowhere."""
    best: list[str] | None = [] if mover.budget >= 0 and mover.may_stop(mover.start) else None
    here, spent = mover.start, 0
    for index, there in enumerate(way, start=1):
        try:
            spent += mover.step(here, there)
        except Illegal:
            break
        if spent > mover.budget:
            break
        best, here = way[:index] if mover.may_stop(there) else best, there
    return best


def _entry(ground: Ground, unit: Unit, order: March) -> Enter | None:
    mover = entrant(ground, unit, nearest_entry(ground, unit, [*order.via, order.to][0]))
    path = _furthest(mover, _way(mover, order))
    return None if path is None else Enter(unit.name, mover.start, via=path)


def _next_order(state: State, order: March) -> Enter | Move | None:
    """Units on the map go first, from the front. Those in contact are left where they are."""
    ground = Ground(state)
    units = [unit for unit in state.forces(state.phase.side) if unit.formation == order.formation]
    for unit in sorted(units, key=lambda unit: ground.grid.distance(unit.hex, order.to)):
        if not hindrance(state, unit) and not ground.controllers(unit):
            mover = Mover(ground, [unit])
            if path := _furthest(mover, _way(mover, order)):
                return Move([unit.name], via=path)
    waiting = [unit for unit in arrivals(state) if unit.formation == order.formation]
    if waiting and waiting[0].side == PACT:
        assigned = [*(name for each in state.phase.columns for name in (*each.units, *each.tail)), *state.phase.entries]
        if not order.rest and not any(unit.name in assigned for unit in waiting):
            entrant(ground, waiting[0], None)
        waiting = [unit for unit in waiting if unit.name in assigned and not ahead_of(state, unit.name)]
    return next((entry for unit in waiting if (entry := _entry(ground, unit, order))), None)


def expand_march(view: State, order: March) -> list[Order]:
    """The next unit's order, and then the march again, so that each unit sees where the last one stopped."""
    first = _next_order(after_finishing(view), order)
    if first is None and not order.rest:
        raise Illegal(f"no unit of {order.formation} is free to move towards {order.to}", "5.2")
    return [first, replace(order, rest=True)] if first else []
