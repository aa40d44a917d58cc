"""Holds a side's standing orders and queued order lines. All of them are secret."""

from collections.abc import Sequence

from msgspec import Struct, field

from games.kit.language.parser import Language
from games.kit.language.statements import Standing


class Line(Struct, frozen=True, omit_defaults=True):
    number: int
    """Where it stood in the submission. Lines that a shorthand expands to share its number."""
    text: str
    repeats: int = 0
    """How often an `until` has carried it out."""


class OrderQueue(Struct, omit_defaults=True):
    standing: dict[str, str] = {}
    """Standing orders as text, by kind and subject."""
    sealed: bool = False
    """Whether the open question has been answered."""
    answer: list[Line] | None = None
    """The answer to an interrupt or a plan. It leaves the script of a phase in progress untouched."""
    script: list[Line] = []
    phase: str = ""
    """The phase that `script` is for."""
    turn: int = 0
    """The turn in which the last lines were sent."""
    later: list[list[Line]] = []
    """Scripts left for coming phases."""
    preconditions: dict[str, str] | None = field(default=None, name="footing")
    """The position that the first of `later` assumes."""
    watches: list[str] = []
    """The `stop if` lines in force."""
    alarms: list[str] = []
    skipped: bool = False
    resigned: bool = False
    draw_offered_on: int = 0
    """The turn of the side's offer, which lasts for that turn."""
    correction: str = ""
    """Names the pack under which the side has agreed to go on. Like an offer of a draw, its opponent is told."""

    def set_standing(self, order: Standing) -> None:
        if order.kind == "all":
            self.standing = {key: text for key, text in self.standing.items() if key.partition(" ")[2] != order.subject}
        key = f"{order.kind} {order.subject}"
        if order.policy == "default":
            self.standing.pop(key, None)
        else:
            self.standing[key] = str(order)

    def standing_for(self, language: Language, kind: str, subjects: Sequence[str], *, interrupt: bool) -> Standing:
        """Return the narrowest standing order that applies, or the default. `all ask` covers only interrupts."""
        for subject in (*subjects, ""):
            for key in (f"{kind} {subject}", f"all {subject}")[: 1 + interrupt]:
                if key in self.standing:
                    order = language.statement(self.standing[key])
                    assert isinstance(order, Standing)
                    return order
        return Standing(kind, language.policies[kind]())
