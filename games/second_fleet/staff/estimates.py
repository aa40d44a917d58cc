"""Estimates quickly what a force can do to a stack. Harm is counted in `worth`, which is thirds of a point."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from games.second_fleet.components import Components
from games.second_fleet.rules.combat.declaring import ASW_SHIPS
from games.second_fleet.rules.combat.defense import ASW_DEFENDERS
from games.second_fleet.rules.combat.weapons import Kind, Shot
from games.second_fleet.rules.damage import hits_from, steps_of
from games.second_fleet.rules.logistics import boxes_left
from games.second_fleet.rules.victory import loss_points
from games.second_fleet.staff import errands
from games.second_fleet.state import State, Unit

_MOST_TARGETS = 3
_CRIPPLED = 0.3
"""The share of a unit's worth that a first hit takes."""


class Stake(NamedTuple):
    """Holds what a unit's side stands to lose by a hit and by its loss, and how hard it is to hit."""

    hit: float
    sunk: float
    defense: int
    steps: int
    close: int


def stake_in(view: State, unit: Unit) -> Stake:
    """Rate a unit. Points that it would earn count only if it can arrive in time, and a hit may make it late."""
    face, steps = view.face(unit), steps_of(view, unit)
    key = ("loss", view.scenario, unit.name, unit.counter, unit.landed)
    sunk = 1 + face.defense / 3 + 3 * view.pack.estimates.get(key, lambda: abs(loss_points(view, unit)))
    if unit.arm == "air":
        sunk += 3 + max(face.special, face.ssm) / 8
    elif unit.type == "CV":
        sunk += 3 * len(view.wing_of(unit))
    hit = _CRIPPLED * sunk
    if unit.arm != "air" and unit.hex and (award := errands.best_award(view, [unit])):
        pace = view.pack.backs.get(unit.counter, face).movement + (unit.arm == "submarine")
        slowed = errands.best_award(view, [unit], pace=pace)
        kept = (slowed.points if slowed else 0) * (1 - _CRIPPLED) / (2 if unit.type == "AA" else 1)
        hit, sunk = hit + 3 * max(0, award.points - kept), sunk + 3 * award.points
    return Stake(hit if steps > 1 else sunk, sunk, face.defense, steps, face.anti_air)


def _chances(
    pack: Components, points: int, shift: int, guard: int, guard_shift: int, defense: int
) -> tuple[float, float]:
    """Return the chances of one hit and of two, with a defence of `guard` points."""

    def count() -> tuple[float, float]:
        modifiers = [pack.result("defense", guard, roll + guard_shift) if guard else 0 for roll in range(10)]
        hits = {roll: hits_from(pack.result("attack", points, roll + shift), defense) for roll in range(-12, 10)}
        results = [hits[max(-12, roll - modifier)] for modifier in modifiers for roll in range(10)]
        return results.count(1) / 100, results.count(2) / 100

    found: tuple[float, float] = pack.estimates.get(("chances", points, shift, guard, guard_shift, defense), count)
    return found


class Stack:
    """Sums up a submarine, or some ships in one hex, as a target and as an attacker."""

    def __init__(self, view: State, units: Sequence[Unit], *, seen: bool = True) -> None:
        self.view, self.units, self.seen = view, units, seen
        self.lead, self.hex, self.submarine = units[0], units[0].hex, units[0].arm == "submarine"
        self.speed = errands.speed(view, units)
        self._harms: dict[tuple[Kind, int, int], float] = {}

    @cached_property
    def stakes(self) -> tuple[Stake, ...]:
        """Return the most rewarding targets first."""
        stakes = (stake_in(self.view, unit) for unit in self.units)
        return tuple(sorted(stakes, key=lambda stake: -(stake.hit + stake.sunk) / stake.defense))

    @cached_property
    def asw(self) -> int:
        return sum(sorted((self.view.face(unit).asw for unit in self.units), reverse=True)[:ASW_DEFENDERS])

    @cached_property
    def _guards(self) -> tuple[int, int, int]:
        """Return the stack's Area Anti-Air, its best Close Anti-Air and the modifier to its defence rolls."""
        view, faces = self.view, [self.view.face(unit) for unit in self.units]
        group = max(unit.group for unit in self.units)
        shift = 2 if group in view.commands[self.lead.side].task_forces else 0 if group else -1
        close = max(face.anti_air for face in faces) if faces[1:] else 0
        return sum(face.area for face in faces), close, shift if faces[1:] else -3

    @cached_property
    def missiles(self) -> list[tuple[int, int]]:
        """Return the range and the value of each unit's SSM."""
        return self._weapons("ssm", "ssm")

    @cached_property
    def torpedoes(self) -> int:
        return sum(value for _, value in self._weapons("torpedo", "torp")) if self.submarine else 0

    @cached_property
    def hunting(self) -> int:
        values = (value for _, value in self._weapons("asw", "torp" if self.submarine else "asw"))
        return sum(sorted(values, reverse=True)[:ASW_SHIPS])

    def _weapons(self, kind: Kind, store: str) -> list[tuple[int, int]]:
        loaded = (unit for unit in self.units if boxes_left(self.view, unit, store) > 0)
        return [weapon for unit in loaded if (weapon := Shot(unit.name).weapon(self.view, kind))[1]]

    def reach(self, target: "Stack") -> int:
        """Return how far away this stack can attack another, or 0 if it has no weapon for that."""
        if target.submarine:
            return int(self.hunting > 0)
        return max([int(self.torpedoes > 0), *(reach for reach, _ in self.missiles)])

    def harm_to(self, target: "Stack", distance: int) -> float:
        """Return the harm expected of this stack's best attack on another, were that one detected."""
        if target.submarine:
            return target.harm_from("asw", self.hunting) if distance == 1 else 0
        salvo = sum(value for reach, value in self.missiles if reach >= distance)
        by_missile = target.harm_from("ssm", salvo, 0 if distance == 1 and not self.submarine else -2)
        return max(by_missile, target.harm_from("torpedo", self.torpedoes)) if distance == 1 else by_missile

    def harm_from(self, kind: Kind, points: int, shift: int = 0) -> float:
        if not points:
            return 0
        if (kind, points, shift) not in self._harms:
            key = ("harm", kind, points, shift, self.stakes[:_MOST_TARGETS], self._guards, self.asw)
            self._harms[kind, points, shift] = self.view.pack.estimates.get(
                key, lambda: self._harm(kind, points, shift)
            )
        return self._harms[kind, points, shift]

    def _harm(self, kind: Kind, points: int, shift: int) -> float:
        (area, close, guard_shift), stakes, best = self._guards, self.stakes[:_MOST_TARGETS], 0.0
        most = {"asw": 1, "torpedo": 2}.get(kind, _MOST_TARGETS)
        for targets in (*(stakes[:count] for count in range(1, most + 1)), *([each] for each in stakes[1:])):
            guard = {"asw": 0, "torpedo": self.asw}.get(kind, area + close + sum(each.close for each in targets))
            harm = 0.0
            for each in targets:
                hit, sunk = _chances(self.view.pack, points // len(targets), shift, guard, guard_shift, each.defense)
                harm += hit * each.hit + sunk * each.sunk
            best = max(best, harm)
        return best
