"""Asks for tactical coordination before each attack roll, once the defense's die is known (7.4, 10.3 to 10.6)."""

from collections.abc import Iterable
from typing import Literal

from games.kit.errors import Illegal
from games.kit.orders import Hold, Order, Policy
from games.kit.questions import Option
from games.second_fleet.rules.combat.weapons import Share
from games.second_fleet.rules.damage import base_damage_from, defense_of, hits_from, steps_of
from games.second_fleet.rules.decisions import UnitDecision, flies_missions
from games.second_fleet.state import State


class Coordinate(Order):
    bonus: int

    syntax = "coordinate {bonus}"
    help = "Spend that many aircraft on tactical coordination for the coming attack roll."
    example = "coordinate 2"


class CoordinationPolicy(Policy):
    how: Literal["as-ordered", "if-useful", "best"] = "as-ordered"

    syntax, example = "coordination {how}", "coordination if-useful"
    help = "After the defense's die, spend what your order names, only as much of that as helps, or all that helps."

    @classmethod
    def applies(cls, view: State) -> bool:
        return flies_missions(view, "coordination")


class Coordinating(UnitDecision):
    share: Share
    """Gives the target, its points and the bonus that was ordered for it."""
    shift: int
    """Gives the sum of the roll's other modifiers."""
    most: int
    base: bool

    accepts, standing = (Coordinate, Hold), CoordinationPolicy

    def _hits(self, view: State, bonus: int) -> list[int]:
        """Return the steps or damage levels that each face of the die would inflict."""
        results = [view.pack.result("attack", self.share.points, roll + self.shift + bonus) for roll in range(10)]
        if self.base:
            return [base_damage_from(result) for result in results]
        target = view.units[self.share.target]
        return [min(steps_of(view, target), hits_from(result, defense_of(view, target))) for result in results]

    def _chance(self, view: State, bonus: int) -> str:
        return f"{10 * sum(map(bool, self._hits(view, bonus)))}%"

    def prompt(self, view: State) -> str:
        chances = ", ".join(f"{self._chance(view, bonus)} with {bonus}" for bonus in range(self.most + 1))
        roll = f"{self.share.points} points attack {self.share.target}, at {self.shift:+} to the die"
        return f"{roll}. Coordinate up to {self.most}, or hold. The chance of harm is {chances}."

    def choices(self, view: State) -> Iterable[Option]:
        return [Option(Coordinate(bonus), None, self._chance(view, bonus)) for bonus in range(1, self.most + 1)]

    def verify(self, view: State, order: Coordinate) -> Coordinate:
        if not 0 <= order.bonus <= self.most:
            raise Illegal(f"tactical coordination can add at most {self.most} to this roll", "7.4")
        return order

    def decide(self, view: State, policy: CoordinationPolicy) -> Coordinate | Hold:
        bonus = self.most if policy.how == "best" else min(self.most, self.share.bonus)
        if policy.how != "as-ordered":
            bonus = max(range(bonus + 1), key=lambda each: sum(self._hits(view, each)))
        return Coordinate(bonus) if bonus else Hold()
