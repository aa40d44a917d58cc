"""Rates each hex that a force can sail to, by its progress, the attack that it opens and the danger there."""

from collections.abc import Sequence
from functools import cached_property

from games.kit.errors import is_allowed
from games.second_fleet.rules.activation import is_overstacked, names_in_order
from games.second_fleet.rules.detection import ASW_TO_DETECT
from games.second_fleet.rules.movement import Move
from games.second_fleet.rules.sailing import FAR, SeaMove, sea_distances
from games.second_fleet.rules.victory import exit_at
from games.second_fleet.staff import errands
from games.second_fleet.staff.doctrines import Doctrine
from games.second_fleet.staff.estimates import Stack
from games.second_fleet.staff.headings import heading_of, is_safe
from games.second_fleet.state import State, Unit

_NEXT_TURN, _IF_IT_STAYS = 0.6, 0.2
"""What an attack counts for if it must wait for the next turn's detection, and if the enemy may move before that."""
_DESPERATE = 0.4
"""What danger counts for when a quarry must be stopped."""
_NOISE, _MINES, _FIORD, _LEAN, _STEP = 0.15, 2, 0.4, 0.8, 0.001
"""The share of its worth that a submarine risks at full speed; the cost of ending among mines; what a fiord leaves of
a danger; how far a doctrine's flank pulls; and the cost of a hex, which keeps a force still when nothing is gained."""


class Courses:
    """Holds the hexes open to one force."""

    def __init__(self, view: State, force: Sequence[Unit], enemies: Sequence[Stack], doctrine: Doctrine) -> None:
        self.view, self.own, self.doctrine = view, Stack(view, force), doctrine
        self.errand = errands.errand_of(view, force, nearest=doctrine.nearest)
        self.heading = heading_of(view, self.own, self.errand, enemies, doctrine)
        self._away = sea_distances(view, force[0], self.heading.hexes)
        self._to_errand = sea_distances(view, force[0], self.errand.hexes) if self.errand else {}
        self._later = errands.turns_left(view) - 1
        self._moves = [SeaMove(view, force)]
        self._near = [each for each in enemies if view.distance(self.own.hex, each.hex) <= self._horizon(each)]
        if self._has_use_for_speed() and is_allowed(SeaMove, view, force, fast=True):
            self._moves.append(SeaMove(view, force, fast=True))
        self._dangers = [(each, danger) for each in self._near if any(danger := self._danger_by_distance(each))]

    def _horizon(self, enemy: Stack) -> int:
        return self.own.speed + 1 + max(self.own.reach(enemy), enemy.speed + enemy.reach(self.own))

    def _has_use_for_speed(self) -> bool:
        own, view = self.own, self.view
        if self.errand and self._to_errand.get(own.hex, 0) > own.speed * self._later:
            return True
        if own.submarine and (own.lead.detected == "strategic" or self.doctrine.haste > 1):
            return True
        return any(each.lead.detected and view.distance(own.hex, each.hex) == own.speed + 2 for each in self._near)

    def _danger_by_distance(self, enemy: Stack) -> list[float]:
        """Return the harm expected of an enemy's next activation, for each distance from it."""
        own, reach, lead = self.own, enemy.reach(self.own), self.own.lead
        has_moved = errands.has_moved(self.view, enemy.lead)
        if not reach or not self.doctrine.caution or (has_moved and not self._later):
            return []
        is_dusk = has_moved and self.view.time_of_day == "Night"
        if lead.detected and (not has_moved or (lead.detected == "strategic" and not is_dusk)):
            far = near = 1.0
        elif own.submarine:
            far, near = 0.1, 0.9 if enemy.asw >= ASW_TO_DETECT else 0.1
        else:
            far, near = 1.0 if lead.side in self.view.rules.always_detected else 0.7 if is_dusk else 0.2, 1.0
        zone, weight = 1 if own.submarine or enemy.submarine else 2, self.doctrine.caution * (1 if enemy.seen else 0.3)
        weight *= _DESPERATE if self.heading.is_last_chance else 1
        harms = [enemy.harm_to(own, distance) for distance in range(1, reach + 1)]
        return [
            weight * (near if distance <= zone else far) * harms[max(1, distance - enemy.speed) - 1]
            for distance in range(enemy.speed + reach + 1)
        ]

    @cached_property
    def _merits(self) -> dict[str, tuple[float, SeaMove]]:
        """Rate each hex in reach, leaving aside any attack from it, and say which move gets there."""
        merits: dict[str, tuple[float, SeaMove]] = {}
        own = self.own
        for move in self._moves:
            noise = _NOISE * own.stakes[0].sunk * (0.5 + self.doctrine.caution) if move.fast else 0
            noise *= 0.1 if not own.submarine or own.lead.detected == "strategic" else 1
            for hex, cost in move.reachable(through_mines=False).cost.items():
                if hex not in merits:
                    merits[hex] = (self._progress(hex) - self._danger(hex) - noise - _STEP * cost, move)
        return merits

    def _progress(self, hex: str) -> float:
        own, errand, heading, doctrine = self.own, self.errand, self.heading, self.doctrine
        to_go: float = max(0, self._away.get(hex, FAR) - heading.stand_off)
        if doctrine.flank and self._away.get(own.hex, 0) > 2 * own.speed:
            to_go -= _LEAN * doctrine.flank * errands.to_starboard(self.view, own.hex, self._goal, hex)
        merit = -heading.urge * doctrine.haste * to_go / own.speed if self._later or errand else 0
        if errand and errand.pressing and not to_go:
            merit += heading.urge
        if errand and not self.view.campaign:
            distance = self._to_errand.get(hex, FAR)
            merit -= 3 * errand.points * (distance > self._later * (own.speed + own.submarine))
            merit -= errand.points * (distance > self._later * own.speed)
        return merit - _MINES * self.view.mines.get(hex, 0) * (to_go > 0)

    @cached_property
    def _goal(self) -> str:
        return self.view.nearest_first(self.own.hex, self.heading.hexes)[0]

    def _danger(self, hex: str) -> float:
        view, total = self.view, 0.0
        for enemy, danger in self._dangers:
            if (distance := view.distance(hex, enemy.hex)) < len(danger):
                total += danger[distance]
        if not total or is_safe(view, self.own, hex) or self._leaves_play(hex):
            return 0
        return total * _FIORD if view.is_fiord(hex) else total

    def _leaves_play(self, hex: str) -> bool:
        is_exit = hex in self.view.bases or self.view.is_fiord(hex) or self.view.terrain_of(hex) == "pack-ice"
        return is_exit and any(exit_at(self.view, unit, hex) for unit in self.own.units)

    def _openings(self, spent: Sequence[str]) -> dict[str, float]:
        """Return the hexes from which the force could attack, now or in the next turn, with the harm expected."""
        view, own, found = self.view, self.own, dict[str, float]()
        for enemy in self._near:
            reach = own.reach(enemy)
            if (
                not reach
                or view.distance(own.hex, enemy.hex) > own.speed + 1 + reach
                or is_safe(view, enemy, enemy.hex)
            ):
                continue
            is_spent = bool(spent) if own.submarine else ("asw" if enemy.submarine else "ssm") in spent
            if enemy.lead.detected and not is_spent and view.may_fire(own.lead.side):
                weight = 1.0
            elif not self._later or (enemy.submarine and own.asw < ASW_TO_DETECT):
                continue
            else:
                weight = _NEXT_TURN if enemy.seen and errands.has_moved(view, enemy.lead) else _IF_IT_STAYS
                weight *= 0.3 if enemy.lead.detected == "strategic" and view.time_of_day != "Night" else 1
                reach = min(reach, 1 if own.submarine else 2)
            weight *= _FIORD if view.is_fiord(enemy.hex) or (own.submarine and enemy.hex in view.bases) else 1
            for hex in view.board.grid.within(enemy.hex, reach):
                if hex in self._merits and (distance := view.distance(hex, enemy.hex)):
                    harm = weight * own.harm_to(enemy, distance)
                    if harm > found.get(hex, 0) and self._can_fire(hex, enemy.hex, distance):
                        found[hex] = harm
        return found

    def _can_fire(self, hex: str, target: str, distance: int) -> bool:
        view = self.view
        if view.is_fiord(hex) or is_safe(view, self.own, hex) or self._leaves_play(hex):
            return False
        if distance == 1:
            return not view.is_land_between(hex, target)
        around = (each for each in view.board.grid.neighbours(hex) if view.distance(each, target) < distance)
        return any(not view.is_land_between(hex, each) and not view.is_fiord(each) for each in around)

    def best(self, spent: Sequence[str]) -> tuple[float, Move | None]:
        """Return the best hex's merit and the move there, for a force that has made the attacks in `spent`."""
        view, own, openings = self.view, self.own, self._openings(spent)
        rated = {hex: merit + openings.get(hex, 0) for hex, (merit, _) in self._merits.items()}
        hexes = sorted(rated, key=lambda hex: -rated[hex])
        hex = next((hex for hex in hexes if self._is_open(hex)), own.hex)
        way = self._merits[hex][1]
        move = Move(names_in_order(view, own.units), hex, fast=way.fast, anyway=bool(way.wasted_in(hex)))
        return rated[hex], None if hex == own.hex else move

    def purpose(self, hex: str, spent: Sequence[str]) -> str:
        """Say what a move is for. One that gains no ground on its heading is made to fire, or to keep safe."""
        here, away = self.own.hex, self._away.get(hex, FAR)
        if away < self._away.get(here, FAR):
            return self.heading.purpose
        if hex in self._openings(spent):
            return "Take up a position to attack"
        if self._danger(hex) < self._danger(here):
            return "Keep out of the enemy's reach"
        return self.heading.purpose if away <= self.heading.stand_off else "Change position"

    def _is_open(self, hex: str) -> bool:
        view, own, move = self.view, self.own, self._merits[hex][1]
        if not own.submarine:
            others = (ship for ship in view.units_in(hex, own.lead.side, "surface") if ship not in own.units)
            if is_overstacked(view, [*own.units, *others]):
                return False
        if hex == own.hex:
            return True
        is_wasted = self._leaves_play(hex) and (not self.errand or self._to_errand.get(hex) or move.wasted_in(hex))
        if is_wasted and not self.heading.withdraws:
            return False
        return is_allowed(move.check_end, hex)
