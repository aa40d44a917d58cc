"""Shares a side's units out among the victory hexes, each to where it adds most to the final score."""

import math
from collections.abc import Iterator
from heapq import heapify, heappop, heappush
from typing import Literal, NamedTuple

from games.light_division.rules.movement import ALL_POINTS, DISMOUNTED_ALLOWANCE, allowance, mobility_of
from games.light_division.rules.strength import defence_value
from games.light_division.staff.survey import Survey, good_odds, works_value
from games.light_division.state import US
from games.light_division.terrain import POINT

Task = Literal["clear", "claim", "guard", "deny"]
"""The US clears a zone of enemies, claims an empty one, and guards one that it controls. Its enemy denies them."""

_DAYS_MARCH = 9
"""About how many hexes infantry covers in a cycle."""
_USUAL_ATTACK = 16
_EXPECTED_SUPPORT = 3
_SAFE_FOR_GUNS = 6
_MOST_CHOICES = 8
_STAYING = 0.6
"""How much of what a unit is worth where it stands is held against sending it elsewhere."""


class Mission(NamedTuple):
    goal: str
    task: Task
    merit: float
    """The victory points that the unit is expected to add there."""


def _chance_to_clear(share: float) -> float:
    """Estimate the chance of clearing a zone with that share of the strength that good odds would take."""
    return share**3 / (share**3 + 0.4)


class Objectives:
    def __init__(self, survey: Survey) -> None:
        self.survey, self.view, self.pack = survey, survey.view, survey.pack
        self.tasks = {goal: self._task(goal) for goal in self.pack.zones}
        self._stakes = {goal: self._stake(goal) for goal in self.tasks}
        self._sent = dict.fromkeys(self.tasks, 0.0)
        """The strength sent to clear each zone, or else the chance that those sent are enough."""
        self._opposition = {goal: self._opposition_at(goal) for goal in self.tasks}
        self.missions: dict[str, Mission] = {}
        self._assign()

    def _task(self, goal: str) -> Task:
        if self.survey.side != US:
            return "deny"
        return "clear" if self.survey.enemies_in[goal] else "guard" if goal in self.view.control else "claim"

    def _stake(self, goal: str) -> float:
        """Estimate how many points hang on what the side does about a zone."""
        survey, task, points = self.survey, self.tasks[goal], self.survey.points[goal]
        if task == "clear":
            garrison = sum(survey.worth(name) for hex in survey.enemies_in[goal] for name in survey.enemy_stacks[hex])
            return points + garrison * survey.plan.hunting / 2
        if task == "claim":
            return points * (1 if self.view.half == 2 else 0.8)
        if task == "guard":
            is_safe = survey.is_last_cycle and not survey.enemy_may_act
            return 0 if is_safe else points * survey.plan.guarding * min(1, 6 / survey.distance_to_enemy(goal))
        return points * self._exposure(goal)

    def _exposure(self, goal: str) -> float:
        """Estimate the chance that the US would score a zone that was left empty."""
        survey, view = self.survey, self.view
        if goal in view.control or survey.enemies_in[goal]:
            return 1
        if survey.is_last_cycle:
            may_arrive = US not in view.cycle.passed and view.in_box(US, "airlift")
            return 0.8 if self._attackers_near(goal, ALL_POINTS) or may_arrive else 0.02
        return 0.4 + 0.6 * min(1, _DAYS_MARCH / survey.distance_to_enemy(goal))

    def _attackers_near(self, goal: str, moves: int) -> int:
        """Return the strength of the US units that could still come to a zone in this cycle, in so many moves."""
        survey, view, distance = self.survey, self.view, self.pack.grid.distance
        fresh = view.fresh(survey.enemies) if survey.enemy_may_act else []
        near = (name for name in fresh if distance(view.units[name].hex, goal) <= moves * allowance(view, name) + 2)
        return sum(view.counter(name).worth for name in near)

    def _opposition_at(self, goal: str) -> float:
        """Return the strength that it takes to clear a zone, or that the US may bring against a garrison there."""
        survey = self.survey
        if survey.side == US:
            return sum(survey.defences[hex].strength * good_odds(self.view, hex) for hex in survey.enemies_in[goal])
        if not survey.is_last_cycle:
            return survey.plan.fear * _USUAL_ATTACK
        return 2 * survey.plan.fear * min(self._attackers_near(goal, ALL_POINTS - 1), 1.5 * _USUAL_ATTACK)

    def _contribution(self, name: str, goal: str) -> float:
        """Return what the unit would add to `_sent`."""
        view, task, sent = self.view, self.tasks[goal], self._sent[goal]
        if task == "clear":
            hexes = self.survey.enemies_in[goal]
            return self.survey.punch(name, hexes[0]) + _EXPECTED_SUPPORT * (not sent)
        if task == "claim":
            return (1 - sent) * 0.95
        if task == "guard":
            return (1 - sent) * min(view.counter(name).worth / 16, 0.7)
        here = view.units[name].hex
        hex = here if here in self.pack.zones[goal] else goal
        works = works_value(view, view.forts.get(here, 0)) if hex == here else 0
        strength = (defence_value(view, name) + works + 0.5) * good_odds(view, hex)
        return (1 - sent) * strength / (strength + self._opposition[goal])

    def need(self, name: str, goal: str) -> float:
        """Estimate the points that the unit would add in a zone, beyond those that have been sent there."""
        added = self._contribution(name, goal)
        if self.tasks[goal] != "clear":
            return self._stakes[goal] * added
        sent, wanted = self._sent[goal], max(self._opposition[goal], 1)
        before = _chance_to_clear(sent / wanted)
        # A hard zone repays nothing to one unit, so each is credited with its share of what two would do.
        alone, paired = (_chance_to_clear((sent + count * added) / wanted) - before for count in (1, 2))
        return self._stakes[goal] * max(alone, 0.4 * paired)

    def _delays(self, name: str) -> Iterator[tuple[str, float]]:
        """Yield each zone that the unit can reach in time, and what the wait leaves of its worth."""
        survey, unit, mobility = self.survey, self.view.units[name], mobility_of(self.view, [name])
        marching = self.pack.costs_to_zones(mobility)
        by_road = self.pack.costs_to_zones(mobility._replace(non_combat=True))
        later = POINT * max(DISMOUNTED_ALLOWANCE if unit.dismounted else self.view.counter(name).movement, 1)
        now, is_engaged = POINT * allowance(self.view, name), unit.hex in survey.enemy_zone
        if survey.is_last_cycle and not now:
            yield from ((goal, 1) for goal in self.pack.zones_at[unit.hex] if self.tasks[goal] != "clear")
            return
        for goal, task in self.tasks.items():
            cost = marching[goal].get(unit.hex)
            if cost is None or not self._stakes[goal]:
                continue
            quickest = by_road[goal][unit.hex]
            if task == "clear":
                at_once = now and cost <= now * (ALL_POINTS - 1)
                quickest += later
            else:
                is_watched = is_engaged or (survey.enemies_in[goal] and self.pack.victory_hexes[goal].zone == 1)
                at_once = (cost if is_watched else quickest) <= now * ALL_POINTS
            wait = 0 if at_once else max(math.ceil((quickest - now * ALL_POINTS) / (later * ALL_POINTS)), 1)
            if wait < survey.cycles_left:
                yield goal, survey.plan.discount ** (wait + 0.15 * quickest / (later * ALL_POINTS))

    def _choices(self, name: str) -> list[tuple[str, float]]:
        """Return `_delays`. Guns and headquarters go only where being there at the end of the turn is enough."""
        survey = self.survey
        if not survey.is_rear(name):
            return list(self._delays(name))
        is_spare = survey.side == US and self.view.half == 2 and self.view.counter(name).is_artillery
        if not (survey.is_last_cycle or is_spare):
            return []
        near = [(goal, share) for goal, share in self._delays(name) if share > survey.plan.discount]
        safe = [each for each in near if survey.is_last_cycle or survey.distance_to_enemy(each[0]) > _SAFE_FOR_GUNS]
        return [(goal, share * 0.8) for goal, share in safe if self.tasks[goal] in ("claim", "deny")]

    def _assign(self) -> None:
        """Make the best pairing of a unit and a zone, again and again. A zone's need falls as units are sent."""
        queue = []
        for name in self.survey.own:
            choices = sorted(self._choices(name), key=lambda choice: -choice[1] * self._stakes[choice[0]])
            del choices[_MOST_CHOICES:]
            here = self.pack.zones_at[self.view.units[name].hex]
            merits = [self.need(name, goal) * share for goal, share in choices]
            staying = max((merit for merit, (goal, _) in zip(merits, choices, strict=True) if goal in here), default=0)
            for merit, (goal, share) in zip(merits, choices, strict=True):
                handicap = 0 if goal in here else _STAYING * staying
                if self.tasks[goal] == "claim":
                    handicap += self.view.counter(name).combat / 10
                queue.append((handicap - merit, name, goal, share, handicap, 0.0))
        heapify(queue)
        while queue and len(self.missions) < len(self.survey.own):
            _, name, goal, share, handicap, sent = heappop(queue)
            if name in self.missions:
                continue
            merit = self.need(name, goal) * share
            if sent != self._sent[goal]:
                heappush(queue, (handicap - merit, name, goal, share, handicap, self._sent[goal]))
            elif merit > (0.6 if self.survey.is_rear(name) else 0):
                self.missions[name] = Mission(goal, self.tasks[goal], merit)
                self._sent[goal] += self._contribution(name, goal)

    def purpose(self, goal: str) -> str:
        verbs = {"clear": "Close in on", "claim": "Claim", "guard": "Guard", "deny": "Hold"}
        is_lost = self.tasks[goal] == "deny" and self.pack.zones[goal].isdisjoint(self.survey.stacks)
        verb = ("Take back" if goal in self.view.control else "Occupy") if is_lost else verbs[self.tasks[goal]]
        return f"{verb} {self.survey.place_name(goal)}"
