"""Chooses where each Pact unit is going, from the scenario's victory conditions."""

from functools import cached_property
from typing import NamedTuple

from games.fifth_corps.rules.terrain import Ground, Mobility
from games.fifth_corps.rules.victory import advance_rates, points_needed, score
from games.fifth_corps.staff.plans import StaffPlan
from games.fifth_corps.staff.routes import FAR, Distances, as_the_crow_flies, distances_for, distances_to
from games.fifth_corps.state import HALVES, NATO, PACT, State, Unit

_POOR_EXIT = 24
"""The detour, in half points, that is worth making to avoid an exit that pays nothing."""
_ZONE_DELAY, _FIGHT_DELAY = 5, 3
_LATER_PHASE = 9
"""About how far a flipped unit gets in a phase, in the half points of an unflipped one."""
_HUNT, _THREAT = 12, 3
"""How many hexes a unit looks for prey, and from how many a NATO unit threatens an objective."""
_RAID = 24
"""How many hexes a NATO unit covers in a phase, on an Autobahn."""
_WEAK = 6


class Goal(NamedTuple):
    hex: str
    """An objective or an enemy stack, or nothing for the exits."""
    distances: Distances


def is_last_turn(state: State) -> bool:
    return state.turn == state.sheet.turns


def objectives(state: State) -> dict[str, int]:
    """Return the objectives that count. None does in a match that is judged by the rate of advance."""
    return {} if advance_rates(state) else state.sheet.objectives


def exit_handicaps(state: State) -> dict[str, int]:
    """Return how much further off each exit seems, for paying less than the best one."""
    theatre = state.theatre
    rates = {
        hex: state.this_turn(zone.multipliers, 1) / (zone.road_divisor if theatre.edge_roads[hex] == "road" else 1)
        for hex, zone in theatre.exits.items()
    }
    best = max(rates.values(), default=0)
    return {hex: 0 if advance_rates(state) else int(_POOR_EXIT * (1 - rate / best)) for hex, rate in rates.items()}


def staying_power(stack: list[Unit]) -> int:
    """Return a stack's defence strength times the FP that it takes to destroy it."""
    return sum(u.defence for u in stack) * max((u.maximum + 1 - u.fp for u in stack), default=0)


def ways_through(ground: Ground, goals: dict[str, int], *, for_guns: bool = False) -> Distances:
    """Return the Pact's distances to some goals, allowing for NATO's units, their zones and the blown bridges."""
    fights = {hex: _FIGHT_DELAY + sum(unit.defence for unit in ground.at(hex)) for hex in ground.held(NATO)}
    delays = dict.fromkeys(ground.zone(NATO), _ZONE_DELAY) | fights
    return distances_to(ground, Mobility(PACT, needs_bridges=for_guns), goals, delays, ground.state.land.blown)


class Goals:
    """Gives each Pact unit its goal in one position."""

    def __init__(self, ground: Ground, plan: StaffPlan) -> None:
        self.ground, self.state, self.plan = ground, ground.state, plan
        self.objectives = objectives(ground.state)
        self.wanted = [hex for hex in self.objectives if not ground.holds(PACT, hex)]
        self.handicaps = exit_handicaps(ground.state)
        self._chosen: dict[str, Goal] = {}
        self._exits: dict[bool, Goal] = {}

    def holds(self, unit: Unit) -> bool:
        """Tell whether a unit is the one that stays in an objective: the weakest troops there."""
        if unit.hex not in self.objectives or (self._leaves(unit) and not is_last_turn(self.state)):
            return False
        return unit is min(self.ground.at(unit.hex), key=lambda each: (each.is_support, each.attack))

    def is_reserve(self, unit: Unit) -> bool:
        """Tell whether a unit could come to the help of an objective in the Pact's hands that NATO can reach."""
        distance = self.ground.grid.distance
        return not self.holds(unit) and any(distance(unit.hex, hex) <= _HUNT for hex in self._exposed)

    @cached_property
    def _exposed(self) -> list[str]:
        distance = self.ground.grid.distance
        raiders = [unit.hex for unit in self.state.forces(NATO) if unit.attack and not unit.is_support]
        held = (hex for hex in self.objectives if hex not in self.wanted)
        return [hex for hex in held if any(distance(hex, each) <= _RAID for each in raiders)]

    def of(self, unit: Unit) -> Goal:
        if unit.name not in self._chosen:
            self._chosen[unit.name] = self._choose(unit)
        return self._chosen[unit.name]

    def _choose(self, unit: Unit) -> Goal:
        if self._leaves(unit):
            return self._exit(unit)
        if unit.hex and self._needs_only_kills and (prey := self._prey(unit)):
            return prey
        hex = self._objective(unit)
        goal = Goal(hex, distances_for(self.ground, unit, hex)) if hex else Goal("", {})
        if unit.hex and not unit.is_support and (not hex or self._is_too_far(unit, goal)):
            return self._prey(unit) or goal
        return goal

    @cached_property
    def _needs_only_kills(self) -> bool:
        """Tell whether the objectives in hand and a few NATO losses will do, and no other objective is easy."""
        state, ground = self.state, self.ground
        short = HALVES * points_needed(state) - score(state)
        hard = all(staying_power(ground.at(hex)) > _WEAK for hex in self.wanted)
        return not state.theatre.exits and short <= HALVES * self.plan.kills and hard

    def _leaves(self, unit: Unit) -> bool:
        """Tell whether a unit makes for the exits. Where there are objectives too, the small units take those."""
        big = unit.size == "regiment" or unit.is_support or unit.kind == "engineer"
        return bool(self.ground.theatre.exits) and not unit.is_air_landed and (big or not self.wanted)

    def _exit(self, unit: Unit) -> Goal:
        if unit.is_support not in self._exits:
            distances = ways_through(self.ground, self.handicaps, for_guns=unit.is_support)
            self._exits[unit.is_support] = Goal("", distances)
        return self._exits[unit.is_support]

    @cached_property
    def _aims(self) -> dict[str, str]:
        """Return the objective that the plan gives each division."""
        divisions = dict.fromkeys(u.division for u in self.state.units.values() if u.side == PACT and u.division)
        hexes = [] if self.ground.theatre.exits else list(self.objectives)
        return {name: hexes[aim % len(hexes)] for name, aim in zip(divisions, self.plan.aims, strict=False) if hexes}

    def _objective(self, unit: Unit) -> str:
        """Return the division's objective or else the easiest one. A battalion looks for one that is empty."""
        ground, aim = self.ground, self._aims.get(unit.division) or next(iter(self._aims.values()), "")
        empty = [hex for hex in self.wanted if not ground.at(hex) and hex not in self._aims.values()]
        scouting = unit.hex and unit.size != "regiment" and not unit.is_support and empty
        if aim in self.wanted and not scouting:
            return aim

        def effort(hex: str) -> int:
            way = distances_to(ground, Mobility(PACT), {hex: 0}).get(unit.hex or self.state.entry_of(unit.name), FAR)
            return way + staying_power(ground.at(hex)) // 3 - self.objectives[hex]

        return min(empty if scouting else self.wanted, key=effort, default="")

    def _is_too_far(self, unit: Unit, goal: Goal) -> bool:
        phases = unit.maximum - unit.fp - bool(self.ground.at(goal.hex))
        reach = _LATER_PHASE * phases + 15 * (not unit.flipped)
        return is_last_turn(self.state) and goal.distances.get(unit.hex, FAR) > reach + 2

    def _prey(self, unit: Unit) -> Goal | None:
        """Return a weak stack nearby, and above all one that threatens an objective in the Pact's hands."""
        ground, distance = self.ground, self.ground.grid.distance
        near = [hex for hex in ground.held(NATO) if distance(hex, unit.hex) <= _HUNT]
        held = [hex for hex in self.objectives if hex not in self.wanted]

        def effort(hex: str) -> int:
            threat = any(distance(hex, each) <= _THREAT for each in held)
            defence = staying_power(ground.at(hex)) * (1 + 2 * (hex in ground.theatre.cities))
            return 3 * distance(hex, unit.hex) + defence - 12 * threat

        prey = min(near, key=effort, default="")
        return Goal(prey, as_the_crow_flies(ground, prey)) if prey else None
