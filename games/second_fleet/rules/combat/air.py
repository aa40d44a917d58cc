"""Resolves air-to-air combat (10.7), and the step losses of air units (11.0)."""

from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Literal, NamedTuple

from games.kit.dice import d10
from games.kit.errors import Illegal
from games.kit.events import Event
from games.kit.fields import Unit as UnitName
from games.kit.fields import ratio_parts
from games.kit.flow import Flow, tell
from games.kit.orders import Order, Policy
from games.kit.questions import Option
from games.kit.sides import ALL, Side
from games.kit.units import names_of
from games.kit.words import counted
from games.second_fleet.rules.damage import damage, steps_of
from games.second_fleet.rules.decisions import UnitDecision, faces, owns
from games.second_fleet.state import AIRCRAFT, WARPLANES, State, Unit

Odds = tuple[Sequence[str], int, int]
"""Gives a table's column headings, the attack value and the defense value."""


def _fate(result: str) -> str:
    """Put one side's half of a result, such as `1r`, in words."""
    steps = int(result[0])
    return " and ".join([f"lose {counted(steps, 'step')}"] * bool(steps) + ["go home"] * result.endswith("r"))


class AirCombat(Event):
    occasion: str
    side: Side
    attackers: list[str]
    defenders: list[str]
    odds: str
    die: int
    result: str
    notes: list[str] = []

    def text(self) -> str:
        sides = f"{', '.join(self.attackers)} against {', '.join(self.defenders)}"
        column = "; ".join((self.odds or "Bounce column", *self.notes))
        return f"{self.occasion}: {sides}, {column}. Die {self.die}: {self.result} ({self.attack_outcome()})."

    def alarms(self, side: Side) -> Iterable[str]:
        return ["attacked"] if side != self.side else []

    def attack_name(self) -> str:
        return f"{', '.join(self.attackers)} fought {', '.join(self.defenders)} in the air"

    def attack_outcome(self) -> str:
        fates = zip(("attackers", "defenders"), self.result.split("/"), strict=True)
        return "; ".join(f"the {who} {_fate(half)}" for who, half in fates if half != "0") or "no effect"


class Result(NamedTuple):
    steps: int
    returns: bool


def column_for(headings: Sequence[str], attack: int, defense: int) -> int:
    """Return the column for the odds, rounded down. Odds beyond either end take the end column."""
    fitting = (index for index, odds in enumerate(headings) if attack >= defense * Fraction(*ratio_parts(odds)))
    return max(fitting, default=0)


def fight(
    state: State,
    occasion: str,
    attackers: Sequence[Unit],
    defenders: Sequence[Unit],
    odds: Odds | None,
    notes: Sequence[str] = (),
) -> Flow[tuple[Result, Result]]:
    """Roll at these odds or, with None, in the Bounce column. Return the attackers' result and the defenders'."""
    roll = yield from d10(occasion)
    cell, label = state.pack.air_combat[roll].bounce, ""
    if odds:
        column = column_for(*odds)
        cell, label = state.pack.air_combat[roll].results[column], f"{odds[1]} to {odds[2]} ({odds[0][column]})"
    event = AirCombat(
        occasion, attackers[0].side, names_of(attackers), names_of(defenders), label, roll, cell, list(notes)
    )
    yield from tell(ALL, event)
    left, right = (Result(int(half[0]), half.endswith("r")) for half in cell.split("/"))
    return left, right


class Lose(Order):
    units: list[UnitName]

    syntax = "lose {units}"
    help = "Name an air unit for each step that you lose."
    example = "lose F18/1"


class LossPolicy(Policy):
    how: Literal["spread", "concentrate"] = "spread"
    first: list[UnitName] = []

    syntax, example = "losses {how} [first {first}]", "losses spread first F18/1"
    help = "How air units take step losses, the weakest first: spread over fresh ones, or on those already damaged."
    wording = "evenly|share = spread; damaged = concentrate; air|step ="

    @classmethod
    def applies(cls, view: State) -> bool:
        return owns(view, AIRCRAFT) and (owns(view, WARPLANES) or faces(view, ("INT", "AEW")))


class LosingSteps(UnitDecision):
    steps: int
    spare: list[str] = []
    """Lists the units that take no part in the bombing."""
    singly: bool = False

    accepts, standing = (Lose,), LossPolicy

    def prompt(self, view: State) -> str:
        return f"{', '.join(self.units)} lose {self.steps} steps among them. Name a unit for each step."

    def _most(self, view: State, name: str) -> int:
        return 1 if self.singly else steps_of(view, view.units[name])

    def choices(self, view: State) -> Iterable[Option]:
        return [Option(self.decide(view, LossPolicy(first=[name]))) for name in self.units]

    def verify(self, view: State, order: Lose) -> Lose:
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
            unit, values = view.units[name], view.face(view.units[name])
            fatal = steps_of(view, unit) - taken.count(name) == 1
            rank = policy.first.index(name) if name in policy.first else len(policy.first)
            power = max(values.special, values.ssm, 8 * values.anti_air, 8 * values.asw)
            return rank, fatal == (policy.how == "spread"), name not in self.spare, power

        for _ in range(self.steps):
            able = (name for name in self.units if taken.count(name) < self._most(view, name))
            taken.append(min(able, key=reluctance))
        return Lose(taken)


def lose_steps(
    state: State, units: Sequence[Unit], steps: int, spare: Sequence[str] = (), *, flak: bool = False
) -> Flow[None]:
    """Have the owner share out step losses. Flak hits different units where there are several (10.5)."""
    singly = flak and len(units) > 1
    steps = min(steps, len(units) if singly else sum(steps_of(state, unit) for unit in units))
    if steps:
        order = yield from LosingSteps(units[0].side, names_of(units), steps, list(spare), singly).ask()
        for name, count in Counter(order.units).items():
            yield from damage(state, state.units[name], count)
