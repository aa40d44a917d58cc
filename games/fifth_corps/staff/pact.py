"""Brings the Pact's columns on, drives them to their goals, and attacks what is in the way."""

from collections import Counter
from functools import cached_property

from games.fifth_corps.rules import reinforcements
from games.fifth_corps.rules.activation import Flip, after_finishing, has_one_fp_left, may_flip
from games.fifth_corps.rules.combat.attack import attack_cost
from games.fifth_corps.rules.movement import Exit, Move, exit_cost, must_roll
from games.fifth_corps.rules.slips import unassigned
from games.fifth_corps.rules.terrain import Ground
from games.fifth_corps.rules.victory import exit_points
from games.fifth_corps.staff import air
from games.fifth_corps.staff.attacks import best_attack, counterbattery, encircling
from games.fifth_corps.staff.goals import Goal, Goals, is_last_turn
from games.fifth_corps.staff.plans import StaffPlan
from games.fifth_corps.staff.routes import FAR, Approach
from games.fifth_corps.state import NATO, PACT, State, Unit
from games.kit.orders import Order
from games.kit.staff import Purpose, StaffLines
from games.kit.units import names_of

_WORTH_AN_FP = 4
"""The least progress, in half points, for which a unit moves."""
_NEAR_AN_EXIT = 22
_WORTH_LEAVING = 2


def next_orders(view: State, plan: StaffPlan) -> StaffLines:
    if not view.phase.movers and (first := air.opening(view) or _assignment(view, plan) or air.landings(view)):
        return first
    if stranded := unassigned(view):
        return [Purpose("No entry hex is open"), reinforcements.Forfeit(stranded)]
    going = [unit for unit in view.named(view.phase.active.units) if unit.hex and not unit.exhausted]
    if going and (lines := _go_on(view, going, plan)):
        return lines
    goals = Goals(Ground(after_finishing(view)), plan)
    state, ground = goals.state, goals.ground
    free = [unit for unit in state.forces(PACT) if not state.why_cannot_act(unit)]
    free.sort(key=lambda unit: goals.of(unit).distances.get(unit.hex, FAR))
    guns, troops = [unit for unit in free if unit.is_support], [unit for unit in free if not unit.is_support]
    engaged = [unit for unit in troops if ground.beside(NATO, unit.hex)]
    return (
        _first_move(goals, [unit for unit in free if unit.name in view.phase.dropped])
        or counterbattery(view)
        or _first_move(goals, guns if engaged else [], into_range=True)
        or next(filter(None, (best_attack(view, ground, [unit], plan.caution) for unit in engaged)), [])
        or air.airlift(view)
        or _first_move(goals, troops)
        or _entry(goals)
        or _first_move(goals, guns)
        or _flips(goals, engaged)
        or _reserves(goals, troops)
    )


def _go_on(view: State, going: list[Unit], plan: StaffPlan) -> StaffLines:
    """Return another order for the units that are spending their points now."""
    goals = Goals(Ground(after_finishing(view, names_of(going))), plan)
    troops = goals.state.named(names_of(going))
    leader = min(troops, key=lambda unit: (unit.is_support, -unit.attack, unit.fp))
    stack = [unit for unit in troops if unit.hex == leader.hex]
    if len(stack) < len(troops):
        goals = Goals(Ground(after_finishing(view, names_of(stack))), plan)
    return best_attack(view, goals.ground, stack, plan.caution) or _move(goals, leader)


def _assignment(view: State, plan: StaffPlan) -> StaffLines:
    """Choose one formation's entry hexes: the nearest to its goal, allowing for the queue."""
    waiting = [unit for unit in view.arrivals() if not view.entry_of(unit.name)]
    if helicopters := [unit.name for unit in waiting if view.may_station(unit) and not view.sheet.objectives]:
        return [Purpose("Keep the helicopters safe behind the border"), reinforcements.Station(helicopters)]
    order = _assigning(Goals(Ground(view), plan), waiting) if waiting else None
    return [Purpose("Choose the roads"), order] if order else []


def _assigning(goals: Goals, waiting: list[Unit]) -> Order | None:
    view = goals.state
    load, kinds = Counter(view.entry_of(unit.name) for unit in view.arrivals()), view.theatre.edge_roads

    def gates_for(unit: Unit) -> list[str]:
        distances, gates = goals.of(unit).distances, reinforcements.open_entries(goals.ground, PACT)
        queues = {hex: goals.plan.spread * load[hex] / (1 if kinds[hex] == "road" else 2) for hex in gates}
        return sorted(gates, key=lambda hex: (load[hex] > 8, distances.get(hex, FAR) + queues[hex]))

    for unit in sorted(waiting, key=lambda unit: not unit.division):
        if not (columns := reinforcements.march_order(view, unit.formation)):
            return next((reinforcements.Attach([unit.name], gate) for gate in gates_for(unit)), None)
        for first in gates_for(view.units[columns[0][0]]):
            load[first] += len(columns[0])
            for second in gates_for(view.units[columns[-1][0]]):
                order = reinforcements.Assign(unit.formation, [first, second][: len(columns)])
                if order.is_legal(view, PACT):
                    return order
            load[first] -= len(columns[0])
    return None


def _entry(goals: Goals) -> StaffLines:
    state, ground = goals.state, goals.ground
    arrivals = sorted(state.arrivals(), key=lambda unit: unit.is_support)
    gates = reinforcements.open_entries(ground, PACT) if arrivals else []
    for unit in arrivals:
        if (gate := state.entry_of(unit.name)) in gates and not reinforcements.why_not_next(state, unit.name):
            march = _March(goals, unit, gate)
            if hex := march.best()[0]:
                return [march.purpose(), reinforcements.Enter(unit.name, None, None if hex == gate else hex)]
    return []


def _first_move(goals: Goals, units: list[Unit], *, into_range: bool = False) -> StaffLines:
    return next(filter(None, (_move(goals, unit, into_range=into_range) for unit in units)), [])


def _move(goals: Goals, unit: Unit, *, into_range: bool = False) -> StaffLines:
    """Return a unit's exit or move, if one is worth its FP. With `into_range`, only a gun's that brings it to bear."""
    state, ground = goals.state, goals.ground
    started, pinned = unit.name in state.phase.active.units, bool(ground.controllers(unit))
    if goals.holds(unit) or (pinned and (started or unit.is_support)):
        return []
    march = _March(goals, unit)
    if pinned and march.goal.hex in ground.beside(NATO, unit.hex):
        return []
    if into_range and not (march.is_rested() and march.could_come_to_bear()):
        return []
    if gate := march.exit():
        return [Purpose("Leave the map for points"), Exit([unit.name], gate)]
    rested = started or march.is_rested()
    if not (rested or march.may_seize()):
        return []
    hex, progress = march.best()
    least = 2 if started else _WORTH_AN_FP * (1 + (pinned and must_roll(ground, [unit])))
    if not hex or hex == unit.hex or progress < least or not (rested or hex in goals.wanted):
        return []
    return [] if into_range and not march.bears(hex) else [march.purpose(hex), Move([unit.name], hex)]


def _cheap_to_flip(state: State, units: list[Unit]) -> list[Unit]:
    most = 2 if is_last_turn(state) else 0
    return [unit for unit in units if state.phase.initial and may_flip(state, unit) and unit.fp <= most]


def _reserves(goals: Goals, troops: list[Unit]) -> StaffLines:
    """Keep idle troops free to answer a raid on an objective. Unflipped, they could not move again this turn (9.5)."""
    ready = (unit for unit in _cheap_to_flip(goals.state, troops) if not has_one_fp_left(unit))
    names = [unit.name for unit in ready if goals.is_reserve(unit)]
    return [Purpose("Keep reserves free to defend the objectives"), Flip(names)] if names else []


def _flips(goals: Goals, engaged: list[Unit]) -> StaffLines:
    """Keep the troops beside an objective free for a later assault, if the FP costs them little."""
    ready = _cheap_to_flip(goals.state, engaged)
    names = [u.name for u in ready if not goals.holds(u) and goals.of(u).hex in goals.ground.beside(NATO, u.hex)]
    return [Purpose("Stay ready for the assault"), Flip(names)] if names else []


class _March:
    """Rates the hexes that one unit can reach, in half points of progress."""

    def __init__(self, goals: Goals, unit: Unit, gate: str = "") -> None:
        self.goals, self.ground, self.state, self.unit, self.gate = goals, goals.ground, goals.state, unit, gate
        self.goal: Goal = goals.of(unit)
        self.distance = self.goal.distances.get(gate or unit.hex, FAR)
        self.points = self.state.points_left([unit])

    @cached_property
    def _mover(self) -> Approach:
        return Approach(self.ground, self.unit, self.goal.distances, self.gate)

    @cached_property
    def _costs(self) -> dict[str, int]:
        """Return the cost of each destination. It goes through interdiction only if it cannot otherwise get on."""
        return self._mover.safe_destinations(cautious=True)

    def purpose(self, hex: str = "") -> Purpose:
        label = self.state.theatre.board.label
        if self.unit.is_support:
            return Purpose("Bring up the guns")
        if hex in self.goals.wanted:
            return Purpose(f"Seize {label(hex)}")
        return Purpose(f"Advance on {label(self.goal.hex)}" if self.goal.hex else "Drive west")

    def is_rested(self) -> bool:
        """Tell whether the unit can afford an FP for moving, and keep something for a fight."""
        state, unit = self.state, self.unit
        reserve = self.goals.plan.reserve - state.phase.initial
        if not self.goal.hex and self.distance < _NEAR_AN_EXIT and not unit.is_support:
            reserve = 1
        if is_last_turn(state):
            reserve = 1
        return unit.fp + 1 + max(reserve, 0) <= unit.maximum

    def may_seize(self) -> bool:
        """Tell whether an empty objective may be within reach."""
        ground, most = self.ground, self.points // (1 + self.unit.flipped)
        return any(not ground.at(h) and ground.grid.distance(h, self.unit.hex) <= most for h in self.goals.wanted)

    def exit(self) -> str:
        """Return the exit within reach that pays most, unless a much better one is worth going on for."""
        state, unit, distances = self.state, self.unit, self.goal.distances
        exits = state.theatre.exits
        if self.goal.hex or unit.is_air_landed or not exits:
            return ""
        handicaps = self.goals.handicaps
        if self.distance > self.points / (1 + unit.flipped / 2) + max(handicaps.values()) * is_last_turn(state) + 8:
            return ""
        mover = self._mover
        costs = mover.costs(mover.hazards)
        near = [hex for hex in exits if hex in costs and hex not in mover.zone]
        near = [hex for hex in near if costs[hex] + exit_cost(state, [unit], hex) <= mover.budget]
        near = [hex for hex in near if is_last_turn(state) or handicaps[hex] - distances.get(hex, 0) < _WORTH_AN_FP]
        least = 0 if is_last_turn(state) else min(unit.attack, _WORTH_LEAVING)
        near = [hex for hex in near if exit_points(state, unit, hex, unit.fp + 1) >= least]
        return max(near, key=lambda hex: exit_points(state, unit, hex, unit.fp + 1), default="")

    @cached_property
    def _contact(self) -> set[str]:
        return self.ground.theatre.around(self.ground.held(NATO))

    @cached_property
    def _troops(self) -> list[Unit]:
        """Return the troops that a gun could help."""
        division = self.unit.division
        return [each for each in self.state.forces(PACT) if each.exerts_zone and division in ("", each.division)]

    @cached_property
    def _targets(self) -> set[str]:
        """Return the hexes that those troops stand beside: the gun's own goal, if that is one of them."""
        hexes = {hex for each in self._troops for hex in self.ground.beside(NATO, each.hex)}
        return {self.goal.hex} if self.goal.hex in hexes else hexes

    def bears(self, hex: str) -> bool:
        """Tell whether a gun could fire on one of its targets from a hex."""
        if any(not each.is_support for each in self.ground.at(hex)) and self.unit.is_artillery:
            return any(target in self._targets for target in self.ground.grid.neighbours(hex))
        return any(self.ground.grid.distance(hex, target) <= self.unit.range for target in self._targets)

    def could_come_to_bear(self) -> bool:
        unit, distance = self.unit, self.ground.grid.distance
        most = unit.range + self.points // (1 + 2 * unit.flipped)
        return any(distance(unit.hex, hex) <= most for hex in self._targets) and not self.bears(unit.hex)

    @cached_property
    def _front(self) -> int:
        """Return how far the leading troops that a gun could help still have to go."""
        return min((self.goal.distances.get(each.hex, FAR) for each in self._troops), default=0)

    def _for_guns(self, hex: str, left: int) -> int:
        """Favour hexes in range and behind the troops. Once in range, a gun has no more ground to gain."""
        ground, bears = self.ground, self.bears(hex)
        if hex in self.goals.wanted:
            return 6
        escorted = any(each.size == "regiment" and each in self._troops for each in ground.at(hex))
        if hex in self._contact and not (escorted and bears and self.goal.hex in ground.beside(NATO, hex)):
            return -30 - left
        if bears and self.goal.hex in self._targets:
            return 4 * (escorted and self.unit.kind in ("artillery", "sp-artillery")) - left // 8
        return 8 * bears - left - 2 * max(0, self._front + 2 - left) * bool(self._front)

    def _for_troops(self, hex: str, points: int) -> int:
        """Favour objectives, places round the goal, and contact for a regiment that has the points to attack."""
        state, ground, unit = self.state, self.ground, self.unit
        if hex in self.goals.wanted and (self.goal.hex or is_last_turn(state)):
            return 40
        if hex not in self._contact:
            return 0
        fit = unit.fp + 2 <= unit.maximum
        blow = fit * sum(2 for kind in ("hasty", "prepared") if points >= attack_cost(state, [unit], kind))
        if self.goal.hex in ground.beside(NATO, hex):
            across = "river" in ground.board.between(hex, self.goal.hex)
            near = min(self.goal.distances.get(hex, 0), 8)
            return 4 + near + blow + encircling(ground, unit, self.goal.hex, hex) - 7 * across
        return blow - 3 if unit.size == "regiment" else -8

    def _rating(self, hex: str, points: int) -> int:
        left = self.goal.distances.get(hex, FAR)
        if self.unit.is_support:
            return self._for_guns(hex, left)
        return self._for_troops(hex, points) - left - self._crowding(hex)

    def _crowding(self, hex: str) -> int:
        """Count against sharing a hex with troops. They share their FP (7.3), and can only attack together (8.32)."""
        others = [each for each in self.ground.at(hex) if each is not self.unit and not each.is_support]
        return (24 if hex in self._contact else 4) * bool(others)

    def best(self) -> tuple[str, int]:
        """Return the best hex to move to, and how much better it is than the present one."""
        rated = ((self._rating(hex, self.points - cost), -cost, hex) for hex, cost in self._costs.items())
        if (best := max(rated, default=None)) is None:
            return "", 0
        return best[2], best[0] - self._rating(self.gate or self.unit.hex, 0)
