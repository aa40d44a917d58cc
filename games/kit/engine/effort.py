"""Counts the work that the rules do, so that a caller can bound it without a clock.

The unit is one hex of a path search. The other costs are rough multiples of that.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

LINE = 100
"""The cost of trying one line of orders, apart from its searches."""
PIECE = 5
"""The cost of looking at one piece, or at one line that waits."""
SLOW = 100_000
"""The charge for work that is slow and not counted in detail, such as a whole step or a tile of the map."""


@dataclass
class Budget:
    most: float
    until_committed: bool
    spent: int = 0


class _Overspent(BaseException):
    """Stops the work. It is no `Exception`, so that no handler on the way can take it for a fault."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget


_budgets: ContextVar[tuple[Budget, ...]] = ContextVar("budgets", default=())


def spend(units: int) -> None:
    """Charge work to every budget that is in force."""
    for budget in _budgets.get():
        budget.spent += units
        if budget.spent > budget.most:
            raise _Overspent(budget)


def committed() -> None:
    """Lift the budgets of callers that would start again elsewhere, now that something cannot be undone."""
    for budget in _budgets.get():
        if budget.until_committed:
            budget.most = math.inf


@contextmanager
def limited(most: float, error: Callable[[], BaseException], *, until_committed: bool = False) -> Iterator[Budget]:
    """Stop the block once it has spent more than `most`, and raise `error()` from it."""
    budget = Budget(most, until_committed)
    token = _budgets.set((*_budgets.get(), budget))
    try:
        yield budget
    except _Overspent as overspent:
        if overspent.budget is not budget:
            raise
        raise error() from None
    finally:
        _budgets.reset(token)
