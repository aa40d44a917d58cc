"""Defines the parsed lines of a script. Each prints as text that reads back to the same thing."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Literal

from games.kit.orders import Condition, Order, Policy, Situation


@dataclass(frozen=True)
class Test:
    """Joins conditions by `and` within a group and by `or` between groups. Each is (wanted truth, condition)."""

    groups: tuple[tuple[tuple[bool, Condition], ...], ...]

    def holds(self, situation: Situation) -> bool:
        return any(all(condition.holds(situation) == wanted for wanted, condition in group) for group in self.groups)

    def __str__(self) -> str:
        return " or ".join(
            " and ".join(f"{'' if wanted else 'not '}{condition}" for wanted, condition in group)
            for group in self.groups
        )


@dataclass(frozen=True)
class Do:
    order: Order
    tentative: bool = False
    """`try`: if the order is illegal when its time comes, it is passed over without fuss."""
    until: Test | None = None

    def __str__(self) -> str:
        return f"{'try ' if self.tentative else ''}{self.order}{f' until {self.until}' if self.until else ''}"


@dataclass(frozen=True)
class If:
    test: Test
    then: Do
    otherwise: "Do | If | None" = None

    def __str__(self) -> str:
        return f"if {self.test} then {self.then}{f' else {self.otherwise}' if self.otherwise else ''}"


@dataclass(frozen=True)
class StopIf:
    test: Test

    def __str__(self) -> str:
        return f"stop if {self.test}"


@dataclass(frozen=True)
class Standing:
    kind: str
    policy: Policy | Literal["ask", "default"]
    subject: str = ""

    def __str__(self) -> str:
        policy = f"{self.kind} {self.policy}" if isinstance(self.policy, str) else str(self.policy)
        return f"standing {policy}{f' for {self.subject}' if self.subject else ''}"


@dataclass(frozen=True)
class Signal:
    """Tells the referee something, and gives no unit an order."""

    words: Literal["next phase", "cancel orders", "resign", "draw", "draw withdraw"]

    def __str__(self) -> str:
        return self.words


@dataclass(frozen=True)
class Correction:
    """Gives a side's consent to go on under another pack, named by the start of its hash."""

    pack: str
    """Empty to withdraw that consent."""

    DIGITS: ClassVar = 32

    def __str__(self) -> str:
        return f"correction {self.pack or 'withdraw'}"


Statement = Do | If | StopIf | Standing | Signal | Correction


def orders_in(statement: Statement | None) -> list[Order]:
    if isinstance(statement, If):
        return [statement.then.order, *orders_in(statement.otherwise)]
    return [statement.order] if isinstance(statement, Do) else []


def rewritten(statement: Any, change: Callable[[Any], Any]) -> Any:
    """Return the statement with `change` applied to each of its orders, conditions and policies."""
    match statement:
        case Test(groups):
            return Test(tuple(tuple((wanted, change(condition)) for wanted, condition in group) for group in groups))
        case Do(order, tentative, until):
            return Do(change(order), tentative, rewritten(until, change))
        case If(test, then, otherwise):
            return If(rewritten(test, change), rewritten(then, change), rewritten(otherwise, change))
        case StopIf(test):
            return StopIf(rewritten(test, change))
        case Standing(policy=Policy() as policy):
            return replace(statement, policy=change(policy))
    return statement
