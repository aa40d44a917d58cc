"""Air-to-air combat (10.7), and step losses (11.0)."""

from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

from games.kit.errors import Illegal
from games.kit.fields import ratio_parts
from games.kit.flow import Flow, ask, tell
from games.kit.orders import Order
from games.kit.questions import Interrupt, Option
from games.kit.sides import ALL
from games.second_fleet.damage import damage, steps_of
from games.second_fleet.events import AirCombat
from games.second_fleet.orders import Lose
from games.second_fleet.policies import LossPolicy
from games.second_fleet.state import State, Unit
from games.second_fleet.units import die, face, names


class Result(NamedTuple):
    steps: int
    returns: bool


def column_for(headings: Sequence[str], attack: int, defense: int) -> int:
    """The odds round down. Beyond either end they take the end column, and no defence at all takes the best."""
    fitting = (index for index, odds in enumerate(headings) if attack >= defense * Fraction(*ratio_parts(odds)))
    return max(fitting, default=0)


def fight(
    state: State,
    occasion: str,
    attackers: Sequence[Unit],
    defenders: Sequence[Unit],
    column: int | None,
    odds: str = "",
) -> Flow[tuple[Result, Result]]:
    """Roll in a column of odds, or with None in the Bounce column."""
    roll = yield from die(occasion)
    row = state.pack.air_combat[roll]
    cell = row.bounce if column is None else row.results[column]
    yield from tell(ALL, AirCombat(occasion, attackers[0].side, names(attackers), names(defenders), odds, roll, cell))
    left, right = (Result(int(half[0]), half.endswith("r")) for half in cell.split("/"))
    return left, right


class LosingSteps(Interrupt[State, Lose]):
    units: list[str]
    steps: int
    spare: list[str] = []
    """Those that are not taking part in the bombing."""
    singly: bool = False

    accepts, standing = (Lose,), LossPolicy

    def prompt(self, view: State) -> str:
        return f"{', '.join(self.units)} lose {self.steps} steps among them. Name a unit for each step."

    def subjects(self, view: State) -> Sequence[str]:
        return self.units

    def remarkable(self, answer: Sequence[Order]) -> bool:
        return False

    def _most(self, view: State, name: str) -> int:
        return 1 if self.singly else steps_of(view, view.units[name])

    def options(self, view: State, actor: str | None) -> Iterable[Option]:
        return [Option(self.decide(view, LossPolicy(first=[name]))) for name in self.units]

    def check(self, view: State, order: Lose) -> Lose:
        counts = Counter(order.units)
        fitting = all(name in self.units and count <= self._most(view, name) for name, count in counts.items())
        if len(order.units) != self.steps or not fitting:
            hint = f'For example "{self.decide(view, LossPolicy())}".'
            raise Illegal(f"{self.steps} steps must be taken by {', '.join(self.units)}", "10.7", hint)
        return order

    def forced(self, view: State) -> Lose | None:
        no_choice = len(self.units) == 1 or self.steps == sum(self._most(view, name) for name in self.units)
        return self.decide(view, LossPolicy()) if no_choice else None

    def decide(self, view: State, policy: LossPolicy) -> Lose:
        taken: list[str] = []

        def reluctance(name: str) -> tuple[object, ...]:
            unit, values = view.units[name], face(view, view.units[name])
            fatal = steps_of(view, unit) - taken.count(name) == 1
            rank = policy.first.index(name) if name in policy.first else len(policy.first)
            power = max(values.special, values.ssm, 8 * values.anti_air, 8 * values.asw)
            return rank, fatal == (policy.how == "spread"), name not in self.spare, power

        for _ in range(self.steps):
            taken.append(
                min((name for name in self.units if taken.count(name) < self._most(view, name)), key=reluctance)
            )
        return Lose(taken)


def lose_steps(
    state: State, units: Sequence[Unit], steps: int, spare: Sequence[str] = (), *, flak: bool = False
) -> Flow[None]:
    """The owner shares out the loss. Flak hits different units where there are several (10.5)."""
    singly = flak and len(units) > 1
    steps = min(steps, len(units) if singly else sum(steps_of(state, unit) for unit in units))
    if steps:
        order = yield from ask(units[0].side, LosingSteps(names(units), steps, list(spare), singly))
        for name, count in Counter(order.units).items():
            yield from damage(state, state.units[name], count)
