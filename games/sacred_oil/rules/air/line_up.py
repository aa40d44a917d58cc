"""Lets a side arrange its squadrons: box by box for air combat (29.8.4, 29.21), or in air groups (29.5)."""

from collections.abc import Iterable
from typing import Literal

from games.kit.errors import Illegal, require_distinct
from games.kit.fields import Unit
from games.kit.flow import Ask, Flow
from games.kit.orders import Hold, Order
from games.kit.questions import Option
from games.kit.sides import Side
from games.sacred_oil.rules.air.squadrons import value_of
from games.sacred_oil.rules.commands import AirPolicy, RoutineDecision
from games.sacred_oil.state import State

GROUP_SIZE = 3


class LineUp(Order):
    units: list[Unit]
    sizes: list[int] = []
    split: list[Unit] = []

    syntax = "line up {units} [in groups of {sizes}] [splitting {split}]"
    help = (
        "Arrange squadrons from the first box on; any that you leave out follow. Before flak, give the sizes of the "
        "air groups, of which the last repeats. Against strikers, name the interceptors that split."
    )
    example = "line up A-7/2 A-6/1 A-7/1 in groups of 1 2"


class LineUps(AirPolicy):
    way: Literal["as-named", "strongest", "evasive"] = "as-named"

    syntax = "lineup {way}"
    help = "How squadrons line up each time: as your order named them, by attack value, or by evasion."
    example = "lineup strongest"


class LiningUp(RoutineDecision):
    purpose: str
    squadrons: list[str]
    sizes: list[int] = []
    """The sizes of the air groups as ordered, if groups are being formed."""
    may_split: list[str] = []
    split: list[str] = []
    accepts, standing = (LineUp, Hold), LineUps

    def prompt(self, view: State) -> str:
        return f"Line up your squadrons {self.purpose}. With hold they stay as they are: {', '.join(self.squadrons)}."

    def as_ordered(self, names: list[str]) -> LineUp:
        return LineUp(names, self.sizes, self.split)

    def choices(self, view: State) -> Iterable[Option]:
        orders = [LineUp([name]) for name in self.squadrons]
        orders += [LineUp(self.squadrons, [size + 1]) for size in range(GROUP_SIZE) if self.sizes]
        return map(Option, orders + [LineUp(self.squadrons, split=[name]) for name in self.may_split])

    def forced(self, view: State) -> Order | None:
        return Hold() if len(self.squadrons) < 2 and not self.may_split else None

    def verify(self, view: State, order: LineUp) -> LineUp:
        require_distinct(order.units)
        if strangers := [name for name in order.units if name not in self.squadrons]:
            raise Illegal(f"{strangers[0]} is not among {', '.join(self.squadrons)}", "29.21")
        if order.sizes and not (self.sizes and all(1 <= size <= GROUP_SIZE for size in order.sizes)):
            raise Illegal("air groups are formed before flak fires, of one, two or three squadrons", "29.5")
        if unable := [name for name in order.split if name not in self.may_split]:
            raise Illegal(f"{unable[0]} cannot split its attack", "29.21.2")
        return LineUp(list(dict.fromkeys(order.units + self.squadrons)), order.sizes or self.sizes, order.split)

    def decide(self, view: State, policy: LineUps) -> Order:
        def rank(name: str) -> int:
            squadron = view.squadrons[name]
            return value_of(view, squadron, "attack") if policy.way == "strongest" else view.aircraft(squadron).evasion

        if policy.way == "as-named":
            return Hold()
        return self.as_ordered(sorted(self.squadrons, key=rank, reverse=True))


def line_up(*questions: LiningUp) -> Flow[list[LineUp]]:
    """Ask one side, or both in secret, and return each line-up in full."""
    answers: dict[Side, list[Order]] = yield Ask({each.side: each for each in questions})
    given = ((each, answers[each.side][0]) for each in questions)
    return [order if isinstance(order, LineUp) else each.as_ordered(each.squadrons) for each, order in given]
