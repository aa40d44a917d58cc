"""The ways in which an order, or a match, can go wrong."""

from collections.abc import Callable, Iterable, Sequence
from typing import ParamSpec

from msgspec import Struct

P = ParamSpec("P")


class Illegal(Exception):
    """An order breaks a rule. Raised from a side's view alone, so its words are safe to show that side."""

    def __init__(self, reason: str, rule: str = "", hint: str = "") -> None:
        super().__init__(reason)
        self.reason, self.rule, self.hint = reason, rule, hint


class Postponed(Illegal):
    """An order cannot be carried out yet. It keeps its place in the script, and the next line is tried."""


class Unforeseeable(Exception):
    """The rules, run on a view, need something that the side does not know. A rehearsal ends here."""


class Diverged(Exception):
    """A stored segment no longer asks what it asked when it was played."""


class DeadEnd(Exception):
    """Play cannot go on: a question has no legal answer, or the rules never reach one."""


class Fault(Struct, frozen=True):
    """What is wrong with one line. `line` counts from 1; 0 is the submission as a whole."""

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
    """A submission is turned down whole: nothing was carried out and no die was spent."""

    def __init__(self, faults: Iterable[Fault] | str) -> None:
        self.faults = [Fault(0, "", faults)] if isinstance(faults, str) else list(faults)
        super().__init__("\n".join(map(str, self.faults)))


def is_allowed(rule: Callable[P, object], *args: P.args, **kwargs: P.kwargs) -> bool:
    """Whether a check lets these arguments through."""
    try:
        rule(*args, **kwargs)
    except Illegal:
        return False
    return True


def require_distinct(names: Sequence[str]) -> None:
    if repeated := [name for index, name in enumerate(names) if name in names[:index]]:
        raise Illegal(f"{repeated[0]} is named twice")
