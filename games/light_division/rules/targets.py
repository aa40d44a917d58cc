"""Lets a player pick the enemy unit that a result falls on."""

from collections.abc import Iterable, Sequence
from typing import Literal

from games.kit.errors import Illegal
from games.kit.events import Event
from games.kit.fields import Enemy
from games.kit.flow import Flow, ask, tell
from games.kit.orders import Hold, Order, Policy
from games.kit.questions import Interrupt, Option
from games.kit.scene import Trace
from games.kit.sides import ALL, Side
from games.light_division.rules.units import Fatigued, eliminate, listed_first, strongest_first
from games.light_division.state import State


class Bombed(Event):
    """Reports a B-52 raid or an A-10 strike on a hex, or a missile fired at a ship."""

    side: Side
    weapon: str
    target: str
    die: int
    effect: str
    hex: str = ""
    bonus: int = 0

    def text(self) -> str:
        bonus = f", less {self.bonus} for helicopters" if self.bonus else ""
        return f"{self.weapon} on {self.target}: die {self.die}{bonus}, {self.effect}."

    def traces(self) -> Iterable[Trace]:
        return [Trace("attack", self.side, [self.hex])] if self.hex else []

    def alarms(self, side: Side) -> Iterable[str]:
        return [] if side == self.side else ["attacked"]


class Pick(Order):
    unit: Enemy

    syntax = "pick {unit}"
    help = "Choose the enemy unit that a result falls on."
    example = "pick 1RVGD"


class TargetsPolicy(Policy):
    by: Literal["strongest", "weakest"] = "strongest"
    first: list[Enemy] = []

    kind, syntax, example = "targets", "targets {by} [first {first}]", "targets strongest first 1RVGD"
    help = "Which enemy you pick in air combat, raids, strikes, missile and B-52 attacks, and overstacked hexes."


def ranked_targets(view: State, names: Iterable[str], policy: TargetsPolicy) -> list[str]:
    ranked = strongest_first(view, names)
    return listed_first(ranked if policy.by == "strongest" else ranked[::-1], policy.first)


class PickTarget(Interrupt[State, Pick | Hold]):
    candidates: list[str]
    purpose: str
    rule: str
    optional: bool = False
    accepts, standing = (Pick, Hold), TargetsPolicy

    def remarkable(self, answer: Sequence[Order]) -> bool:
        return Hold() not in answer

    def prompt(self, view: State) -> str:
        if not self.candidates:
            return 'You have no pick left. Write "hold": you are asked so that your opponent cannot tell.'
        decline = ' Write "hold" to pick none.' if self.optional else ""
        return f"Pick the enemy unit to {self.purpose}: {', '.join(self.candidates)}.{decline}"

    def options(self, view: State, actor: str | None) -> Iterable[Option]:
        return [Option(Pick(name)) for name in self.candidates] + [Option(Hold())] * self.optional

    def check(self, view: State, order: Pick | Hold) -> Pick | Hold:
        if not (order.unit in self.candidates if isinstance(order, Pick) else self.optional):
            raise Illegal(f"you must pick {' or '.join(self.candidates) or 'none'}", self.rule)
        return order

    def forced(self, view: State) -> Pick | None:
        return Pick(self.candidates[0]) if len(self.candidates) == 1 and not self.optional else None

    def decide(self, view: State, policy: TargetsPolicy) -> Pick | Hold:
        return Pick(ranked_targets(view, self.candidates, policy)[0]) if self.candidates else Hold()


def pick(side: Side, names: Sequence[str], purpose: str, rule: str) -> Flow[list[str]]:
    """Ask the side to pick a unit. Return it in a list, which is empty if there is nothing to pick."""
    if not names:
        return []
    answer = yield from ask(side, PickTarget(list(names), purpose, rule))
    return [answer.unit] if isinstance(answer, Pick) else []


def eliminate_one(state: State, side: Side, names: Sequence[str], cause: str, rule: str) -> Flow[None]:
    yield from eliminate(state, (yield from pick(side, names, f"be eliminated {cause}", rule)), cause)


def fatigue_one(state: State, side: Side, names: Sequence[str], cause: str, rule: str) -> Flow[None]:
    if picked := (yield from pick(side, state.fresh(names), f"be fatigued by {cause}", rule)):
        state.fatigue(picked)
        yield from tell(ALL, Fatigued(picked, cause))
