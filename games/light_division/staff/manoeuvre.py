"""Chooses what a unit on the map does when it does not attack: it marches, flies or digs in."""

from collections.abc import Callable
from itertools import chain

from games.kit.errors import is_allowed
from games.light_division.rules import airmobile
from games.light_division.rules.activation import STRONGPOINT, Fortify, may_dismount, must_leave
from games.light_division.rules.airmobile import Lift
from games.light_division.rules.movement import Move, Mover, mobility_of
from games.light_division.rules.strength import defence_value
from games.light_division.schema import REGIMENT
from games.light_division.staff.objectives import Objectives
from games.light_division.staff.survey import good_odds, works_value
from games.light_division.state import US
from games.light_division.terrain import POINT

Rank = Callable[[str], float]
"""Says how bad a hex is for a unit: below 0 where it has arrived, and elsewhere the movement points still to go."""
Step = tuple[str, Move | Lift | Fortify]
"""An order, after its purpose."""

_UNREACHABLE = 999
_HEADQUARTERS_REACH, _SAFE_DISTANCE = 14, 4
_STOUT = 5
_DIGGING_RANGE, _CONTESTED = 14, 3


class Manoeuvre:
    def __init__(self, objectives: Objectives) -> None:
        self.objectives, self.survey = objectives, objectives.survey
        self.view, self.pack = objectives.view, objectives.pack
        self.crowded = self.view.overstacked(self.survey.side)

    def step(self, name: str, *, to_join: bool = False) -> Step | None:
        """Return the unit's order, or None if it does best to stay as it is. `to_join` says that an attack waits."""
        here, mission = self.view.units[name].hex, self.objectives.missions.get(name)
        if mission is None:
            return self._without_mission(name)
        goal = mission.goal
        if mission.task == "clear" and self.survey.is_last_cycle and not (to_join or here in self.crowded):
            return self._last_dash(name)
        if mission.task == "clear":
            rank = self._hunters_rank(name, goal)
            is_placed = rank(here) < 0
        else:
            rank = self._holders_rank(name, goal)
            rivals = self.pack.zones[goal] if not self._may_lurk(goal) else self.pack.grid.within(here, 3)
            is_placed = rank(here) < 0 and rank(here) <= min(map(rank, chain(rivals, self.pack.zones[goal])))
        order = None if is_placed and here not in self.crowded else self._move(name, rank)
        if self.survey.is_last_cycle and rank(order.to if order else here) >= 0 and here not in self.crowded:
            return self._last_dash(name)
        if order and mission.task == "deny" and rank(order.to) < 0 and order.to not in self.pack.zones[goal]:
            return f"Lie in wait near {self.survey.place_name(goal)}", order
        if order:
            return self.objectives.purpose(goal), order
        return self._dig(name, goal) if rank(here) < 0 and mission.task != "clear" else None

    def _without_mission(self, name: str) -> Step | None:
        survey, here = self.survey, self.view.units[name].hex
        if survey.is_last_cycle and here not in self.crowded and not (survey.is_rear(name) and survey.side != US):
            return self._last_dash(name) if may_dismount(self.view, [name]) else None
        if not survey.is_rear(name):
            order = self._move(name, lambda hex: self.pack.grid.distance(hex, here)) if here in self.crowded else None
            return ("Make room", order) if order else None
        rank = self._rear_rank(name)
        order = self._move(name, rank) if rank(here) > 0 or here in self.crowded else None
        is_gun = self.view.counter(name).is_artillery
        return ("Site the guns" if is_gun else "Keep headquarters in range and safe", order) if order else None

    def _last_dash(self, name: str) -> Step | None:
        """Find any zone that the unit can claim or deny before the game ends, if need be without its vehicles."""
        view, objectives = self.view, self.objectives
        driving = Mover(view, [name]).destinations()
        walker = view.supposing([name], dismounted=True)
        hexes = [*driving, *(Mover(walker, [name]).destinations() if may_dismount(view, [name]) else ())]
        here = view.units[name].hex
        reached = dict.fromkeys(goal for hex in (here, *hexes) for goal in self.pack.zones_at[hex])
        goals = [goal for goal in reached if objectives.tasks[goal] in ("claim", "deny")]
        goal = max(goals, key=lambda goal: objectives.need(name, goal), default=None)
        if goal is None or here in self.pack.zones[goal]:
            return None
        hex = min((hex for hex in hexes if hex in self.pack.zones[goal]), key=self._holders_rank(name, goal))
        return objectives.purpose(goal), Move([name], hex, dismount=hex not in driving)

    def _move(self, name: str, rank: Rank) -> Move | Lift | None:
        here = self.view.units[name].hex
        mover, fits = Mover(self.view, [name]), self.view.room_for([name])
        hexes = mover.reach("strategic").cost
        best = min((hex for hex in hexes if hex != here and fits(hex)), key=rank, default=None)
        if (best is None or rank(best) > 0) and "non-combat" in mover.paces():
            hexes = mover.reach("non-combat").cost
            further = (hex for hex in hexes if hex != here and fits(hex))
            best = min(chain([best] if best else [], further), key=rank, default=None)
        if flight := self._flight(name, rank, best or here):
            return flight
        return Move([name], best) if best and (rank(best) < rank(here) or here in self.crowded) else None

    def _flight(self, name: str, rank: Rank, on_foot: str) -> Lift | None:
        """Fly a unit that would still be short of its goal after marching."""
        view = self.view
        if self.survey.side != US or self.survey.is_rear(name) or rank(on_foot) < 1:
            return None
        if not any(is_allowed(airmobile.require_liftable, view, hq, [name]) for hq in Lift.ready(view)):
            return None
        best = min(filter(view.room_for([name]), airmobile.flight(view, view.units[name].hex)), key=rank, default=None)
        return Lift([name], best) if best and rank(best) < rank(on_foot) else None

    def _dig(self, name: str, goal: str) -> Step | None:
        survey, here = self.survey, self.view.units[name].hex
        if survey.side == US and survey.distance_to_enemy(here) > _DIGGING_RANGE:
            return None
        if not self._may_dig(here) or must_leave(self.view, [name]):
            return None
        return f"Dig in {'at' if here == goal else 'to cover'} {survey.place_name(goal)}", Fortify([name])

    def _may_dig(self, hex: str) -> bool:
        return hex not in self.survey.enemy_zone and self.view.forts.get(hex) != STRONGPOINT

    def _blocks_arrivals(self, name: str, hex: str) -> bool:
        """Tell whether the unit would take room that an airfield or a port needs for US reinforcements."""
        view, row = self.view, self.pack.victory_hexes.get(hex)
        if self.survey.side != US or row is None or view.sheet.introductory or self.survey.cycles_left <= 2:
            return False
        return view.companies({name, *self.survey.stacks.get(hex, ())}) + row.capacity > REGIMENT

    def _way_rank(self, name: str, goal: str) -> Rank:
        """Rank the hexes on the way to a zone. Stopping next to the enemy would slow the next move."""
        mobility, enemy_zone = mobility_of(self.view, [name]), self.survey.enemy_zone
        marching = self.pack.costs_to_zones(mobility)[goal]
        by_road = self.pack.costs_to_zones(mobility._replace(non_combat=True))[goal]

        def rank(hex: str) -> float:
            if hex not in marching:
                return _UNREACHABLE
            return 1 + (marching[hex] + by_road[hex]) / (2 * POINT) + 2 * (hex in enemy_zone)

        return rank

    def _may_lurk(self, goal: str) -> bool:
        """Tell whether it is enough to be a march from a zone, since it is the last cycle that scores."""
        survey = self.survey
        brings_troops = self.pack.victory_hexes[goal].capacity and not self.view.sheet.introductory
        if survey.side == US or survey.is_last_cycle or (brings_troops and survey.cycles_left > 2):
            return False
        return bool(survey.plan.lurking) and survey.distance_to_enemy(goal) <= _CONTESTED

    def _attackers_next_to(self, hex: str) -> int:
        survey = self.survey
        stacks = [survey.enemy_stacks[each] for each in survey.enemies_next_to(hex)]
        return sum(not survey.is_last_cycle or bool(self.view.fresh(stack)) for stack in stacks)

    def _holders_rank(self, name: str, goal: str) -> Rank:
        """Rank the hexes of a zone by how well the unit would defend them, alone and clear of the enemy."""
        survey, view, zone, on_the_way = self.survey, self.view, self.pack.zones[goal], self._way_rank(name, goal)
        here, strength = view.units[name].hex, defence_value(view, name) + 0.5
        mobility = mobility_of(view, [name])
        passable, marching = self.pack.map.steps(mobility), self.pack.costs_to_zones(mobility)[goal]
        leash = 2 * POINT * view.counter(name).movement * self._may_lurk(goal)

        def rank(hex: str) -> float:
            if hex not in zone and marching.get(hex, _UNREACHABLE) > leash:
                return on_the_way(hex)
            if not any(hex in passable[each] for each in passable[hex]):
                return _UNREACHABLE
            level = view.forts.get(hex, 0) + (hex == here and self._may_dig(hex))
            merit = (strength + works_value(view, level)) * good_odds(view, hex) * (1.1 if hex == here else 1)
            if hex in survey.enemy_zone and (attackers := self._attackers_next_to(hex)):
                # An enemy that need not move up gets all its fire support, which tells most against the weak.
                is_stout = survey.side == US or strength + works_value(view, level) > _STOUT
                merit *= (0.85 if is_stout else 0.5) * 0.95 ** (attackers - 1)
            merit *= 1 if hex in zone else survey.plan.lurking * (1 - marching[hex] / leash / 10)
            merit *= 0.5 ** sum(each != name for each in survey.stacks.get(hex, ()))
            if survey.side == US:
                # From the middle, its zone of control stops a dash by road short of the victory hex's zone (7.14).
                merit *= 0.3 if self._blocks_arrivals(name, hex) else 1.6 if hex == goal else 1
            return -merit

        return rank

    def _hunters_rank(self, name: str, goal: str) -> Rank:
        """Rank hexes to attack from: next to one enemy, with no river between, and across its line of retreat."""
        survey, pack, on_the_way = self.survey, self.pack, self._way_rank(name, goal)
        prey, distance = survey.enemies_in[goal], self.pack.grid.distance
        friends = [hex for hex, stack in survey.stacks.items() if stack != [name]]
        places = {}
        for enemy in prey:
            beside = [hex for hex in friends if distance(hex, enemy) == 1]
            for hex in pack.grid.neighbours(enemy):
                if not pack.map.river(hex, enemy):
                    apart = min((distance(hex, each) for each in beside), default=1)
                    merit = 10 + 2 * apart + 2 * survey.is_trapped(enemy, hex) + (hex in pack.zones[goal])
                    places[hex] = -merit / (len(survey.enemies_next_to(hex)) + (hex in friends))
        return lambda hex: places.get(hex) or on_the_way(hex) + min(distance(hex, each) for each in prey) / 10

    def _rear_rank(self, name: str) -> Rank:
        """Rank hexes for guns and headquarters: out of reach, and in range of the fighting or a US airfield or port."""
        survey, view, pack, counter = self.survey, self.view, self.pack, self.view.counter(name)
        here, distance = view.units[name].hex, pack.grid.distance
        shelled = [hex for hex in view.control if pack.victory_hexes[hex].capacity and survey.side != US]
        battles = [
            mission.goal
            for unit, mission in self.objectives.missions.items()
            if survey.enemies_in[mission.goal] and counter.parent in ("C", view.counter(unit).parent)
        ]
        goals = (shelled if counter.is_artillery else []) or battles or list(pack.zones)
        if not goals:
            return lambda hex: 0
        goal = min(goals, key=lambda hex: distance(here, hex))
        on_the_way = self._way_rank(name, goal)
        reach = counter.range - (not shelled) if counter.is_artillery else _HEADQUARTERS_REACH
        near = [hex for hex in survey.enemy_stacks if distance(hex, goal) <= reach + _SAFE_DISTANCE]
        danger: dict[str, float] = {}
        for away in range(_SAFE_DISTANCE - (2 if survey.side == US else 0), 0, -1):
            danger |= {hex: 8 / away**2 for enemy in near for hex in pack.grid.within(enemy, away)}

        def rank(hex: str) -> float:
            if distance(hex, goal) > reach or hex in pack.map.staging:
                return 2 + on_the_way(hex) + danger.get(hex, 0)
            return danger.get(hex, 0) + self._blocks_arrivals(name, hex) + distance(hex, here) / 100

        return rank
