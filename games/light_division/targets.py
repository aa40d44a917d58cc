"""Results that fall on an enemy unit of the player's choice."""

from collections.abc import Iterable, Sequence

from games.kit.errors import Illegal
from games.kit.flow import Flow, ask, tell
from games.kit.orders import Hold, Order
from games.kit.questions import Interrupt, Option
from games.kit.sides import ALL, Side
from games.light_division.concepts import eliminate, fatigue, preferring, strongest_first
from games.light_division.events import Fatigued
from games.light_division.orders import Pick
from games.light_division.policies import TargetsPolicy
from games.light_division.state import State


def ranked_targets(view: State, names: Iterable[str], policy: TargetsPolicy) -> list[str]:
    ranked = strongest_first(view, names)
    return preferring(ranked if policy.by == "strongest" else ranked[::-1], policy.first)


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
    """The unit picked, or none if there is nothing to pick."""
    if not names:
        return []
    answer = yield from ask(side, PickTarget(list(names), purpose, rule))
    return [answer.unit] if isinstance(answer, Pick) else []


def eliminate_one(state: State, side: Side, names: Sequence[str], cause: str, rule: str) -> Flow[None]:
    yield from eliminate(state, (yield from pick(side, names, f"be eliminated {cause}", rule)), cause)


def fatigue_one(state: State, side: Side, names: Sequence[str], cause: str, rule: str) -> Flow[None]:
    if picked := (yield from pick(side, state.fresh(names), f"be fatigued by {cause}", rule)):
        fatigue(state, picked)
        yield from tell(ALL, Fatigued(picked, cause))
