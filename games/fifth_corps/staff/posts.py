"""Predicts the Pact's routes, and finds the places that NATO should hold."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import Literal, NamedTuple

from games.fifth_corps.rules.reinforcements import open_entries, queue_cost
from games.fifth_corps.rules.terrain import Ground, Mobility
from games.fifth_corps.rules.victory import advance_rates, points_needed, score
from games.fifth_corps.staff.goals import exit_handicaps, objectives, staying_power, ways_through
from games.fifth_corps.staff.plans import StaffPlan
from games.fifth_corps.staff.routes import FAR, Distances, distances_to, route
from games.fifth_corps.state import HALVES, NATO, PACT, State, Unit

_OTHER_WAY = 14
"""How much longer than the Pact's best route, in half points, another may be and still need watching."""
_BLOCKED = 0.55
"""What a route still counts for after each roadblock on it."""
_PER_HALF_POINT = 0.96
_LOCAL = 16
"""How far a unit goes to an objective, in half points, where there are exits to cover as well."""
_STORMING_PARTY = 10
_AHEAD_OF_THE_LINE, _FRONTAGE = 3, 3


class Task(NamedTuple):
    kind: Literal["hold", "retake", "line"]
    hex: str


def line_to_hold(state: State) -> int:
    """Return the next line of hexes that would give the Pact a doctrinal victory or a better one, or else 0."""
    return next((line for line in advance_rates(state) if line < state.furthest), 0)


def _pact_goals(ground: Ground) -> list[dict[str, int]]:
    state, theatre = ground.state, ground.theatre
    if line := line_to_hold(state):
        return [{hex: 0} for hex in sorted(theatre.roads) if theatre.easting(hex) == line]
    goals = [{hex: 0} for hex in objectives(state) if not (ground.holds(PACT, hex) or theatre.exits)]
    return goals + [{hex: handicap} for hex, handicap in exit_handicaps(state).items()]


def likely_routes(ground: Ground) -> dict[tuple[str, ...], float]:
    """Return the routes that the Pact may take, each with the number of regiments that it is likely to carry."""
    state, goals = ground.state, _pact_goals(ground)
    starts = Counter[str]()
    for unit in state.forces(PACT):
        starts[unit.hex] += 4 if unit.size == "regiment" else not unit.is_air_landed
    if any(unit.due <= state.turn + 1 for unit in state.forces(PACT, "due")):
        starts.update(dict.fromkeys(state.theatre.entries[PACT], 1 if starts else 2))
    known = state.theatre.step_costs.get(("routes", *(pair for goal in goals for pair in goal.items())), dict)
    routes: dict[tuple[str, ...], float] = {}
    for start, weight in (+starts).items():
        if start not in known:
            known[start] = _routes_from(ground, start, goals)
        for hexes, share in known[start]:
            routes[hexes] = routes.get(hexes, 0) + weight * share / (12 if state.theatre.exits else 4)
    if state.theatre.exits and starts:
        # With many ways off the map, the Pact takes whichever is open, and the nearest units come first.
        distances = ways_through(ground, {hex: handicap for goal in goals for hex, handicap in goal.items()})
        nearest = min(distances.get(start, FAR) for start in starts)
        for start, weight in (+starts).items():
            hexes = tuple(route(ground, distances, start))
            routes[hexes] = routes.get(hexes, 0) + weight / 3 * _PER_HALF_POINT ** (distances.get(start, FAR) - nearest)
    return routes


def _routes_from(ground: Ground, start: str, goals: list[dict[str, int]]) -> list[tuple[tuple[str, ...], float]]:
    fields = [distances_to(ground, Mobility(PACT), goal) for goal in goals]
    best = min((each.get(start, FAR) for each in fields), default=0)
    longest = _OTHER_WAY if ground.theatre.exits else 4 * _OTHER_WAY
    shares = [max(0, longest + best - each.get(start, FAR)) for each in fields]
    chosen = [(each, share) for each, share in zip(fields, shares, strict=True) if share]
    return [(tuple(route(ground, each, start)), share / sum(shares)) for each, share in chosen]


def cover(ground: Ground, hex: str) -> int:
    """Return about how many columns the ground is worth to a defender."""
    board = ground.board
    features, terrain = board.features[hex], board.terrain[hex]
    rivers = any("river" in board.between(hex, there) for there in ground.theatre.roads.get(hex, ()))
    close = ("town" in features) + ("woods" in features) + (terrain != "flat") + (terrain == "rough")
    return 4 * ("city" in features) + close + rivers


class Posts:
    """Shares NATO's troops among the places that decide the game, and rates the roadblocks for the rest."""

    def __init__(self, ground: Ground, plan: StaffPlan) -> None:
        self.ground, self.state, self.plan = ground, ground.state, plan
        self.objectives = objectives(self.state)

    @cached_property
    def traffic(self) -> dict[str, float]:
        """Return how many regiments are likely to reach each hex, less those that other roadblocks will delay."""
        ground, traffic = self.ground, dict[str, float]()
        blocks = [hex for hex in ground.held(NATO) if any(unit.exerts_zone for unit in ground.at(hex))]
        held, zone = set(blocks), ground.theatre.around(blocks)
        for hexes, weight in likely_routes(ground).items():
            stops = (len(held.intersection(hexes)) + len(zone.intersection(hexes))) / 3
            share, slope = weight * _BLOCKED**stops, self.plan.forward / max(1, len(hexes))
            for left, hex in enumerate(reversed(hexes)):
                traffic[hex] = traffic.get(hex, 0) + share * (1 + slope * left)
        return traffic

    @cached_property
    def _covers(self) -> Distances:
        ground = self.ground
        return ground.theatre.distances.get("cover", lambda: {hex: cover(ground, hex) for hex in ground.grid})

    def _worth(self, hex: str) -> float:
        return self.traffic.get(hex, 0) * (1 + 0.3 * self._covers[hex] + (hex in self.ground.theatre.exits))

    @cached_property
    def roadblocks(self) -> dict[str, float]:
        """Return what a new roadblock is worth in each free hex of the Pact's routes."""
        ground = self.ground
        closed, near = ground.off_limits(NATO), ground.zone(NATO)
        free = (hex for hex in self.traffic if hex not in closed and hex not in ground.stacks)
        return {hex: self._worth(hex) * (0.6 if hex in near else 1) for hex in free}

    def present_worth(self, unit: Unit) -> float:
        """Return what a unit is worth as a roadblock where it stands."""
        if sum(each.exerts_zone for each in self.ground.at(unit.hex)) > 1:
            return self._worth(unit.hex)
        beside = max(self.traffic.get(hex, 0) for hex in self.ground.grid.neighbours(unit.hex))
        return max(self._worth(unit.hex), beside * (0.8 + 0.2 * self._covers[unit.hex])) / _BLOCKED

    def distances(self, task: Task) -> Distances:
        return distances_to(self.ground, Mobility(NATO), {task.hex: 0})

    @cached_property
    def gates(self) -> dict[str, int]:
        """Return NATO's open entry hexes, each with the cost of waiting and of any chemicals there."""
        state = self.state
        gas = HALVES * state.this_turn(state.sheet.contamination)
        gates = open_entries(self.ground, NATO)
        return {hex: queue_cost(state, hex) + gas * (hex in state.land.contaminated) for hex in gates}

    def _to_retake(self) -> str:
        """Return the Pact's weakest objective, if the Pact is winning or that one is weakly held."""
        ground, state = self.ground, self.state
        troops = [unit for unit in state.forces(NATO) if unit.exerts_zone]

        def effort(hex: str) -> float:
            nearest = sorted(ground.grid.distance(unit.hex, hex) for unit in troops)[:6]
            guards = sum(each.attack for there in ground.beside(PACT, hex) for each in ground.at(there))
            return staying_power(ground.at(hex)) + guards + 10 * self._covers[hex] + sum(nearest) / 3

        lost = [hex for hex in self.objectives if ground.holds(PACT, hex)]
        hex = min(lost, key=effort, default="")
        if self.plan.retakes is not None:
            return next(
                (hex for place, hex in enumerate(self.objectives) if place == self.plan.retakes and hex in lost), ""
            )
        losing = score(state) >= HALVES * (points_needed(state) - 1)
        return hex if hex and (losing or effort(hex) < 45) else ""

    def _wanted(self) -> Iterator[tuple[Task, int]]:
        """Yield a task for each unit that is wanted, with a handicap in half points for the less urgent ones."""
        ground, theatre = self.ground, self.ground.theatre
        for place, hex in enumerate(self.objectives):
            if not ground.holds(PACT, hex) and place != self.plan.yields:
                yield from ((Task("hold", hex), 20 * n) for n in range(1 if theatre.exits else self.plan.garrison))
        if hex := self._to_retake():
            yield from [(Task("retake", hex), 30)] * _STORMING_PARTY
        yield from ((Task("line", hex), 0) for hex in self.line)

    @cached_property
    def line(self) -> list[str]:
        """Return the places from which zones of control close the whole front, if the Pact's advance is judged."""
        if not (line := line_to_hold(self.state)):
            return []
        places = self.ground.grid.coordinates.items()
        hexes = (hex for hex, (row, file) in places if file == line + _AHEAD_OF_THE_LINE and row % _FRONTAGE == 2)
        return [hex for hex in hexes if not self.ground.holds(PACT, hex)]

    @cached_property
    def tasks(self) -> dict[str, Task]:
        """Return the task of each unit that has one. The nearest fit units get them."""
        state, ground = self.state, self.ground
        wanted, pairs = list(self._wanted()), []
        units = [u for u in (*state.forces(NATO), *state.arrivals()) if u.exerts_zone and u.kind != "static"]
        costs = {task: self._costs(task, units) for task in dict.fromkeys(task for task, _ in wanted)}
        for slot, (task, handicap) in enumerate(wanted):
            pairs += [(cost + handicap, slot, name) for name, cost in costs[task].items()]
        tasks, filled = dict[str, Task](), set()
        nations = {hex: ground.at(hex)[0].nation for hex in self.objectives if ground.holds(NATO, hex)}
        for _, slot, name in sorted(pairs):
            task, nation = wanted[slot][0], state.units[name].nation
            if name in tasks or slot in filled:
                continue
            if task.kind != "hold" or nations.setdefault(task.hex, nation) == nation:
                tasks[name] = task
                filled.add(slot)
        return tasks

    def _costs(self, task: Task, units: list[Unit]) -> dict[str, int]:
        """Return how far each unit that could take a task is from it, with a little off for strength."""
        ground, distances, costs = self.ground, self.distances(task), {}
        arriving = any(not unit.hex for unit in units)
        entry = min((distances.get(hex, FAR) + wait for hex, wait in self.gates.items() if arriving), default=FAR)
        most = 2 * _LOCAL if task.kind == "line" else _LOCAL if ground.theatre.exits else FAR // 2
        for unit in units:
            way = distances.get(unit.hex, FAR) if unit.hex else entry
            if unit.hex == task.hex:
                costs[unit.name] = -FAR
            elif task.kind == "retake" and unit.hex in ground.grid.neighbours(task.hex):
                costs[unit.name] = -_LOCAL
            elif way <= most and not (unit.frozen or (unit.hex and ground.controllers(unit))):
                costs[unit.name] = way - unit.defence
        return costs
