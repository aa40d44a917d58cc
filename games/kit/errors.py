"""Defines the errors that an order or a match can raise."""

from collections.abc import Callable, Iterable, Sequence
from typing import ParamSpec

from msgspec import Struct

P = ParamSpec("P")


class Illegal(Exception):
    """Raised when an order breaks a rule. It is worded from a side's view alone, so that side may be shown it."""

    def __init__(self, reason: str, rule: str = "", hint: str = "") -> None:
        super().__init__(reason)
        self.reason, self.rule, self.hint = reason, rule, hint


class Postponed(Illegal):
    """Raised when an order cannot be carried out yet. It stays in the script, and the next line is tried."""


class Unforeseeable(Exception):
    """Raised when the rules, run on a view, need something that the side does not know. It ends a dry run."""


class Diverged(Exception):
    """Raised when a stored segment no longer asks what it asked when it was played."""


class DeadEnd(Exception):
    """Raised when play cannot go on: a question has no legal answer, or the rules never reach a question."""


class Fault(Struct, frozen=True):
    """Says what is wrong with one line. `line` counts from 1, and 0 means the submission as a whole."""

    line: int
    text: str
    reason: str
    rule: str = ""
    hint: str = ""

    @classmethod
    def of(cls, line: int, text: str, error: Illegal) -> "Fault":
        return cls(line, text, error.reason, error.rule, error.hint)

    def __str__(self) -> str:
        where = f'Line {self.line}, "{self.text}": ' if self.line else ""
        rule = f" (rule {self.rule})" if self.rule else ""
        return f"{where}{self.reason.rstrip('.')}{rule}. {self.hint}".strip()


class Refused(Exception):
    """Raised when a submission is turned down whole. Nothing was carried out and no die was rolled."""

    def __init__(self, faults: Iterable[Fault] | str) -> None:
        self.faults = [Fault(0, "", faults)] if isinstance(faults, str) else list(faults)
        super().__init__("\n".join(map(str, self.faults)))


def is_allowed(rule: Callable[P, object], *args: P.args, **kwargs: P.kwargs) -> bool:
    """Call a check with these arguments, and tell whether it passes without raising `Illegal`."""
    try:
        rule(*args, **kwargs)
    except Illegal:
        return False
    return True


def require_insisting(anyway: bool, cost: str, rule: str = "", remedy: str = "") -> None:
    """Refuse a legal order that would cost its side units, unless the player has ended it with `anyway`."""
    if not anyway:
        raise Illegal(cost, rule, f'{remedy} To do it all the same, end the line with "anyway".'.strip())


def require_distinct(names: Sequence[str]) -> None:
    if repeated := [name for index, name in enumerate(names) if name in names[:index]]:
        raise Illegal(f"{repeated[0]} is named twice")
