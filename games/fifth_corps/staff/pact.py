"""Brings the Pact's columns on, drives them to their goals, and attacks what is in the way."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from games.fifth_corps.rules import reinforcements
from games.fifth_corps.rules.activation import after_finishing
from games.fifth_corps.rules.combat.attack import attack_cost
from games.fifth_corps.rules.movement import Exit, Move, Mover, exit_cost
from games.fifth_corps.rules.slips import unassigned
from games.fifth_corps.rules.terrain import Ground, Mobility
from games.fifth_corps.staff import air
from games.fifth_corps.staff.attacks import best_attack, counterbattery
from games.fifth_corps.staff.goals import FAR, distances_to, pact_goals, still_to_order
from games.fifth_corps.state import NATO, PACT, State, Unit
from games.kit.orders import Order

_WORTH_AN_FP = 3
"""The least progress, in half points, for which a unit moves."""


def next_orders(view: State) -> Sequence[Order]:
    if not view.phase.movers and (first := air.opening(view) or _assignment(view) or air.landings(view)):
        return first
    if stranded := unassigned(view):
        return [reinforcements.Forfeit(stranded)]
    if going := [unit for unit in view.named(view.phase.active.units) if unit.hex and not unit.exhausted]:
        unit = going[0]
        if order := _orders_for(view, Ground(after_finishing(view, [unit.name])), unit):
            return [order]
    if fire := counterbattery(view) or air.airlift(view):
        return fire
    ground = Ground(after_finishing(view))
    units = [unit for unit in ground.state.units.values() if unit.side == PACT]
    units.sort(key=lambda unit: (unit.name not in view.phase.dropped, unit.due == view.turn, unit.is_support))
    for unit in still_to_order(view, units):
        if unit.hex and not ground.state.why_cannot_act(unit):
            order = _orders_for(view, ground, unit)
        else:
            order = _entry(ground, unit) if unit.status == "due" else None
        if order:
            return [order]
    return []


def _assignment(view: State) -> list[Order]:
    """Choose one formation's entry hexes: the nearest to its goal, allowing for the queue."""
    ground, waiting = Ground(view), [unit for unit in view.arrivals() if not view.entry_of(unit.name)]
    if helicopters := [unit.name for unit in waiting if view.may_station(unit) and not view.sheet.objectives]:
        return [reinforcements.Station(helicopters)]
    load = Counter(view.entry_of(unit.name) for unit in view.arrivals())

    def gates_for(unit: Unit) -> list[str]:
        distances, kinds = distances_to(ground, Mobility(PACT), pact_goals(ground, unit)), view.theatre.edge_roads
        gates = reinforcements.open_entries(ground, PACT)
        return sorted(gates, key=lambda hex: distances.get(hex, FAR) + load[hex] * (2 if kinds[hex] == "road" else 1))

    for unit in sorted(waiting, key=lambda unit: not unit.division):
        if not (columns := reinforcements.march_order(view, unit.formation)):
            gates = sorted(gates_for(unit), key=lambda hex: load[hex] > 8)
            return [reinforcements.Attach([unit.name], gate) for gate in gates[:1]]
        for first in gates_for(view.units[columns[0][0]]):
            load[first] += len(columns[0])
            for second in gates_for(view.units[columns[-1][0]]):
                order = reinforcements.Assign(unit.formation, [first, second][: len(columns)])
                if order.is_legal(view, PACT):
                    return [order]
            load[first] -= len(columns[0])
    return []


def _entry(ground: Ground, unit: Unit) -> reinforcements.Enter | None:
    state, gate = ground.state, ground.state.entry_of(unit.name)
    if gate not in reinforcements.open_entries(ground, PACT) or reinforcements.why_not_next(state, unit.name):
        return None
    hex, _ = _destination(reinforcements.entry_mover(ground, unit, gate), pact_goals(ground, unit))
    return reinforcements.Enter(unit.name, None, None if hex == gate else hex) if hex else None


def _is_rested(state: State, unit: Unit) -> bool:
    """Tell whether a unit can afford an FP for moving, and keep something for a fight."""
    reserve = 0 if state.turn == state.sheet.turns else 1 if state.phase.initial else 2
    return unit.fp + 1 + reserve + (unit.is_support and not state.phase.initial) <= unit.maximum


def _orders_for(view: State, ground: Ground, unit: Unit) -> Order | None:
    state, goals = ground.state, pact_goals(ground, unit)
    started = unit.name in state.phase.active.units
    if unit.hex in goals and unit.hex in state.sheet.objectives:
        return None
    if leaving := _exit(ground, unit):
        return leaving
    if (started or unit.fp + 2 <= unit.maximum) and (order := best_attack(view, ground, unit, goals)):
        return order
    if not (started or _is_rested(state, unit)) or ground.controllers(unit):
        return None
    hex, progress = _destination(Mover(ground, [unit]), goals)
    return Move([unit.name], hex) if hex and hex != unit.hex and progress >= (1 if started else _WORTH_AN_FP) else None


def _exit(ground: Ground, unit: Unit) -> Exit | None:
    state, exits = ground.state, ground.theatre.exits
    if not exits or unit.is_air_landed or ground.controllers(unit) or pact_goals(ground, unit)[0] not in exits:
        return None
    left = state.points_left([unit])
    if distances_to(ground, Mobility(PACT), exits).get(unit.hex, FAR) > left:
        return None
    mover = Mover(ground, [unit])
    costs = mover.costs(mover.hazards)
    near = [hex for hex in exits if hex in costs and hex not in mover.zone]
    near = [hex for hex in near if costs[hex] + exit_cost(state, [unit], hex) <= left]
    return Exit([unit.name], max(near, key=lambda hex: state.this_turn(exits[hex].multipliers, 1))) if near else None


class _HexRatings:
    """Rates each hex for a Pact unit, in half points of progress."""

    def __init__(self, mover: Mover, goals: list[str]) -> None:
        self.ground, self.unit, self.goals = mover.ground, mover.units[0], goals
        self.distances = distances_to(self.ground, Mobility.of(mover.units), goals)
        self.contact = {there for hex in self.ground.held(NATO) for there in self.ground.grid.neighbours(hex)}

    @cached_property
    def _screened(self) -> set[str]:
        troops = (unit for unit in self.ground.state.forces(PACT) if unit.exerts_zone)
        return {hex for unit in troops for hex in self.ground.grid.within(unit.hex, 2)}

    def _for_guns(self, hex: str) -> int:
        in_the_way = hex in self.contact or hex in self.ground.state.sheet.objectives
        return -30 * in_the_way - 8 * (hex not in self._screened)

    def _for_troops(self, hex: str, left: int) -> int:
        """Favour goals, and contact for a regiment that has the points to attack."""
        state, unit = self.ground.state, self.unit
        if hex in self.goals or hex not in self.contact:
            return 10 * (hex in self.goals)
        if unit.size != "regiment" or unit.fp + 2 > unit.maximum:
            return -4
        blow = 5 * (left >= attack_cost(state, [unit], "hasty")) + 2 * (left >= attack_cost(state, [unit], "prepared"))
        return blow + 4 * any(there in self.goals for there in self.ground.beside(NATO, hex))

    def rating(self, hex: str, left: int) -> int:
        crowded = any(each is not self.unit for each in self.ground.at(hex))
        bonus = self._for_guns(hex) if self.unit.is_support else self._for_troops(hex, left)
        return bonus - self.distances.get(hex, FAR) - 3 * crowded


def _destination(mover: Mover, goals: list[str]) -> tuple[str | None, int]:
    """Return the best hex to move to, and how much better it is than the present one."""
    rating, points = _HexRatings(mover, goals).rating, mover.budget + mover.start_cost
    rated = ((rating(hex, points - cost), -cost, hex) for hex, cost in mover.safe_destinations(cautious=True).items())
    best = max(rated, default=None)
    return (best[2], best[0] - rating(mover.start, points)) if best else (None, 0)
