"""Sums a position up for the staff: who stands where, how hard each hex is to take, and what things are worth.

Every worth is in victory points, so that ground, losses and fire support can be weighed against each other.
"""

from functools import cache, cached_property
from typing import NamedTuple

from games.kit.fields import ratio_parts
from games.kit.sides import Side, other
from games.kit.units import stacks_by_hex
from games.light_division.rules.strength import anti_tank_value, contributors, defence_value
from games.light_division.staff.plans import SECTOR, Plan
from games.light_division.state import US, State
from games.light_division.terrain import Mobility

FAR = 99
ON_FOOT = Mobility()
GOOD_COLUMN = 6
"""The column of the Combat Results Table, counted from 0, on which an attack usually succeeds."""
_IN_FOCUS, _OUT_OF_FOCUS = 1.4, 0.7


class Defence(NamedTuple):
    strength: int
    anti_tank: int


def cycles_left(state: State) -> int:
    """Return how many action cycles remain, with the one in progress."""
    return 2 * (state.sheet.turns - state.turn) + 3 - state.half


@cache
def _as_number(odds: str) -> float:
    attack, defence = ratio_parts(odds)
    return attack / defence


def good_odds(state: State, hex: str) -> float:
    """Return the odds at which an attack on the hex's terrain usually succeeds."""
    headings = state.pack.headings.get(state.pack.map.main[hex])
    return _as_number(headings[min(GOOD_COLUMN, len(headings) - 1)]) if headings else 1


def works_value(state: State, level: int) -> int:
    works = state.pack.fortifications.get(level)
    return works.combat if works else 0


def defence_of(state: State, stack: list[str]) -> Defence:
    """Return what a stack defends with, counting its fortification but no fire support."""
    fighting = contributors(state, stack) if len(stack) > 1 else stack
    works = state.pack.fortifications.get(state.forts.get(state.units[stack[0]].hex, 0))
    return Defence(
        sum(defence_value(state, name) for name in fighting) + (works.combat if works else 0),
        sum(anti_tank_value(state, name) for name in fighting) + (works.anti_tank if works else 0),
    )


class Survey:
    def __init__(self, view: State, side: Side, plan: Plan) -> None:
        self.view, self.side, self.plan, self.pack = view, side, plan, view.pack
        self.own, self.enemies = view.ground(side), view.ground(other(side))
        self.stacks = stacks_by_hex(self.own, lambda name: view.units[name].hex)
        self.enemy_stacks = stacks_by_hex(self.enemies, lambda name: view.units[name].hex)
        self.defences = {hex: defence_of(view, stack) for hex, stack in self.enemy_stacks.items()}
        self.enemies_in: dict[str, list[str]] = {goal: [] for goal in self.pack.zones}
        """The hexes that the enemy holds in each control zone."""
        for hex in self.enemy_stacks:
            for goal in self.pack.zones_at[hex]:
                self.enemies_in[goal].append(hex)
        self.cycles_left = cycles_left(view)
        self.is_last_cycle = self.cycles_left == 1
        self.enemy_may_act = other(side) not in view.cycle.passed and bool(view.fresh(self.enemies))
        self.points = {goal: row.points * self._emphasis(goal) for goal, row in self.pack.victory_hexes.items()}
        if not view.sheet.introductory and self.cycles_left > 3:
            # Airfields and ports are also the way in for US reinforcements.
            for goal, row in self.pack.victory_hexes.items():
                self.points[goal] += row.capacity / 3

    def _emphasis(self, goal: str) -> float:
        if self.plan.focus not in self.pack.zones:
            return 1
        return _IN_FOCUS if self.pack.grid.distance(goal, self.plan.focus) <= SECTOR else _OUT_OF_FOCUS

    def place_name(self, goal: str) -> str:
        return self.pack.victory_hexes[goal].name

    def is_rear(self, name: str) -> bool:
        counter = self.pack.counters[name]
        return counter.is_artillery or counter.kind == "headquarters"

    @cached_property
    def enemy_zone(self) -> set[str]:
        return {hex for enemy in self.enemy_stacks for hex in self.pack.grid.neighbours(enemy)}

    def enemies_next_to(self, hex: str) -> list[str]:
        return [each for each in self.pack.grid.neighbours(hex) if each in self.enemy_stacks]

    def distance_to_enemy(self, hex: str) -> int:
        distance = self.pack.grid.distance
        return min([distance(hex, enemy) for enemy in self.enemy_stacks], default=FAR)

    def punch(self, name: str, hex: str) -> float:
        """Estimate what a fresh unit attacks an enemy hex with, after its multiplier and its supply."""
        counter, unit = self.pack.counters[name], self.view.units[name]
        value = counter.combat
        if counter.variable and not unit.dismounted:
            row = self.pack.multipliers[self.pack.map.main[hex], "tank" if counter.kind == "tank" else "mechanized"]
            value *= row[min(self.defences[hex].anti_tank, len(row) - 1)]
        return value if unit.supply == "supplied" else value / 2 if unit.supply == "cut off" else 1

    def worth(self, name: str) -> float:
        """Estimate what losing a unit costs its side. A US unit has attacks to make, and any other a zone to deny."""
        counter, unit = self.pack.counters[name], self.view.units[name]
        may_act = not unit.fatigued and unit.side != self.side and self.enemy_may_act
        if unit.side == US:
            size = 1 if counter.kind == "headquarters" else (max(counter.worth, 6 * counter.variable) + 1) / 11
            return size * (0.3 + min(self.cycles_left - 1 + may_act, 4))
        if self.is_last_cycle:
            return 0.2 + may_act + counter.is_artillery
        return 1.2 + counter.worth / 6

    def next_action_worth(self, hex: str) -> float:
        """Estimate what the enemy's best fresh unit in a hex would still do in this cycle, if it were left alone."""
        fresh = self.view.fresh(self.enemy_stacks.get(hex, ())) if self.enemy_may_act else []
        if not fresh:
            return 0
        if self.side == US:
            return 0.2 if self.pack.zones_at[hex] or not self.is_last_cycle else 1
        size = max(min(counter.worth + 4 * counter.variable, 10) for counter in map(self.view.counter, fresh)) / 10
        return size * (1.5 if self.is_last_cycle else 1)

    def is_trapped(self, hex: str, origin: str) -> bool:
        """Tell whether the enemy in a hex would have no first step of a retreat, once a unit stood in `origin`."""
        covered = self.pack.grid.neighbours(origin)
        return all(
            each not in self.enemy_stacks and (each in self._own_zone or each == origin or each in covered)
            for each in self.pack.map.steps(ON_FOOT)[hex]
        )

    @cached_property
    def _own_zone(self) -> set[str]:
        return {hex for own in self.stacks for hex in (own, *self.pack.grid.neighbours(own))}
