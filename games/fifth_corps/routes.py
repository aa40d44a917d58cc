"""Where a stack may go from where it is (5.2, 6.1, 6.2), and the checking of a path."""

from collections.abc import Collection, Container, Sequence
from dataclasses import dataclass
from functools import cached_property

from games.fifth_corps.activation import activation_of, points_left, surcharge
from games.fifth_corps.stacking import has_room, require_room
from games.fifth_corps.state import HALVES, NATO, Column, State, Unit, halves, names_of
from games.fifth_corps.terrain import Gait, Prices, Tariff
from games.fifth_corps.zones import Ground
from games.kit.errors import Illegal
from games.kit.paths import UNLIMITED, Reach, reach
from games.kit.sides import other
from games.kit.words import listed


def column_of(state: State, name: str) -> Column | None:
    return next((column for column in state.phase.columns if name in column.units or name in column.tail), None)


@dataclass
class Trip:
    """A checked move."""

    units: list[Unit]
    start: str
    path: list[str]
    costs: list[int]
    toll: int
    """Paid before the first step: to enter the map, or to leave an enemy zone."""
    disengaging: bool
    exit_cost: int = 0

    @property
    def end(self) -> str:
        return self.path[-1] if self.path else self.start

    @property
    def cost(self) -> int:
        return self.toll + sum(self.costs) + self.exit_cost


class Mover:
    """One stack about to move; or, given an entry hex and its cost, one reinforcement."""

    def __init__(self, ground: Ground, units: list[Unit], entry: str = "", queue: int = 0) -> None:
        state, side = ground.state, units[0].side
        self.ground, self.units, self.start = ground, units, entry or units[0].hex
        self.tariff = Tariff(ground, Gait.of(units), units)
        self.zone = ground.zone(other(side))
        active = activation_of(state, units)
        self.disengaging = self.start in self.zone and not (entry or active.spent or active.trail)
        self.toll = HALVES * ground.charts.disengage + surcharge(units) if self.disengaging else 0
        if entry:
            self.toll = queue + self.tariff.entering(entry)
        self.budget = points_left(state, units) - self.toll
        self.shuns_zones = self.disengaging or active.disengaged
        self.closed = {*ground.held(other(side)), *ground.off_limits(side), *(self.zone if self.shuns_zones else ())}
        self.column = column_of(state, units[0].name)
        self.route = (self.column.route or [self.column.entry]) if self.column else []
        self._ahead = dict(zip(self.route, self.route[1:], strict=False))
        self.hazards = state.air.interdiction if state.air.superiority != side else {}

    def _halts_in(self, hex: str) -> bool:
        return hex in self.zone and not (self.disengaging and hex == self.start)

    def _leaves_route(self, here: str, there: str) -> bool:
        """A column keeps to one route, which only its head can lengthen (17.23)."""
        if here in self._ahead:
            return there != self._ahead[here]
        return there in self.route or self.start not in self.route

    @cached_property
    def _hemmed(self) -> Container[str]:
        """The hexes from which some step may be barred."""
        theatre = self.ground.theatre
        if self.column and self.start not in self.route:
            return theatre.grid
        if self.units[0].side == NATO:
            return theatre.around(self.closed - theatre.closed_to_nato).union(self.zone, theatre.nato_frontier)
        return theatre.around([*self.closed, *self.route]).union(self.zone, self.route)

    def steps(self, here: str) -> Prices:
        if here not in self._hemmed:
            return self.tariff.prices(here)
        if self._halts_in(here):
            return []
        closed = self.closed
        steps = [step for step in self.tariff.prices(here) if step[0] not in closed]
        return [step for step in steps if not self._leaves_route(here, step[0])] if self.column else steps

    def reach(self, shunned: Collection[str] = ()) -> Reach:
        """Every hex in range. The toll is not in the costs."""
        return self._search(self.start, self.budget, None, shunned)

    def _search(self, start: str, limit: int, goal: str | None, shunned: Collection[str] = ()) -> Reach:
        if not shunned:
            return reach(start, self.steps, limit, goal)
        return reach(start, lambda here: [step for step in self.steps(here) if step[0] not in shunned], limit, goal)

    def step(self, here: str, there: str) -> int:
        """The cost of one step, or why it is forbidden."""
        ground, who = self.ground, listed(names_of(self.units))
        self.require_leave(here)
        self._require_open(there)
        cost = self.tariff.cost(here, there)
        if cost is None:
            raise Illegal(f"artillery and helicopters need a bridge to cross from {here} to {there}", "5.34")
        if self.column and self._leaves_route(here, there):
            hint = f"So far it runs {' '.join(self.route)}, and ends in {ground.board.label(self.route[-1])}."
            raise Illegal(f"{who} must keep to its column's route", "17.23", hint)
        return cost

    def require_leave(self, here: str) -> None:
        if self._halts_in(here):
            raise Illegal(f"{listed(names_of(self.units))} must stop in the enemy zone of control in {here}", "5.22")

    def _require_open(self, hex: str) -> None:
        ground, side = self.ground, self.units[0].side
        if hex not in self.closed:
            return
        if ground.holds(other(side), hex):
            raise Illegal(f"{hex} is held by the enemy", "5.21", f'Stop beside it, and write "attack {hex} with ...".')
        if hex in ground.off_limits(side):
            if hex in ground.theatre.closed_to_nato:
                raise Illegal(f"NATO may not enter {hex}, which is in the East or too near the east edge", "5.26")
            raise Illegal(f"NATO may not enter the fallout in {hex} in this phase", "24.33")
        rule = "5.23" if self.disengaging and ground.grid.distance(self.start, hex) == 1 else "6.25"
        raise Illegal(f"a unit that leaves an enemy zone of control may not enter another, as {hex} is", rule)

    def _leg(self, here: str, goal: str, budget: int) -> list[str]:
        """The cheapest path, round enemy interdiction if the points allow."""
        self.require_leave(here)
        self._require_open(goal)
        hazards = [hex for hex in self.hazards if hex != goal]
        searches = [(budget, hazards)] if hazards else []
        for limit, shunned in (*searches, (budget, []), (UNLIMITED, [])):
            found = self._search(here, limit, goal, shunned)
            if goal in found.cost:
                return found.path(goal)
        if self.column:
            raise Illegal(f"no path to {goal} keeps to the column's route, {' '.join(self.route)}", "17.23")
        raise Illegal(f"enemy units, their zones or rivers bar every path from {here} to {goal}", "5.22")

    def trip(self, via: Sequence[str], to: str | None = None) -> Trip:
        """Through each of `via`, directly where it is adjacent, and then to `to` by the cheapest path."""
        trip = Trip(self.units, self.start, [], [], self.toll, self.disengaging)
        for goal, direct in [*((hex, True) for hex in via), *([(to, False)] if to else [])]:
            if goal == trip.end:
                continue
            adjacent = direct and self.ground.grid.distance(trip.end, goal) == 1
            for there in [goal] if adjacent else self._leg(trip.end, goal, self.budget - sum(trip.costs)):
                trip.costs.append(self.step(trip.end, there))
                trip.path.append(there)
        return trip

    def require_points(self, trip: Trip) -> None:
        left = self.budget + self.toll
        if trip.cost <= left:
            return
        within = [hex for index, hex in enumerate(trip.path) if sum(trip.costs[: index + 1]) <= self.budget]
        hint = f"It can get as far as {within[-1]}." if within else ""
        toll = f", of which {halves(trip.toll)} to leave the enemy's zone" if trip.disengaging else ""
        who = listed(names_of(self.units))
        raise Illegal(f"that costs {halves(trip.cost)} OP{toll}, and {who} has {halves(left)}", "5.1", hint)

    def _meets_another_column(self, hex: str) -> bool:
        state = self.ground.state
        return any(column_of(state, unit.name) not in (None, self.column) for unit in self.ground.at(hex))

    def may_stop(self, hex: str) -> bool:
        return has_room(self.ground, self.units, hex) and not (self.column and self._meets_another_column(hex))

    def require_stop(self, hex: str, *, overstack: bool) -> None:
        if self.column and self._meets_another_column(hex):
            raise Illegal(f"{hex} holds a unit of another column", "17.24")
        require_room(self.ground, self.units, hex, overstack=overstack)

    def destinations(self, shunned: Collection[str] = ()) -> dict[str, int]:
        """Where it can stop, with the whole cost. The hex it starts from is among them."""
        if self.budget < 0:
            return {}
        stacks, costs = self.ground.stacks, self.reach(shunned).cost
        if not has_room(self.ground, self.units, ""):
            return {}
        return {hex: cost + self.toll for hex, cost in costs.items() if hex not in stacks or self.may_stop(hex)}
