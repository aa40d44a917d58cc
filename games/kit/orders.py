"""Defines the base classes of orders, standing orders and conditions, and the orders that every game shares."""

from collections.abc import Collection
from typing import Any, ClassVar, Literal, NamedTuple

from games.kit.grid import Grid
from games.kit.scene import Piece
from games.kit.sides import Side
from games.kit.syntax import Phrase


class Order(Phrase):
    """Declares an order, which is one line of a script. Its syntax opens with its verb."""

    wording: ClassVar[str] = ""
    """Other words that players use for it. `games.kit.language.frames` gives the format."""
    is_arrival: ClassVar[bool] = False
    """It brings units onto the map, and so is what a move means for units that have yet to arrive."""
    precedes_moves: ClassVar[bool] = False
    """It cannot be given once a unit has moved, and so is put above any moves that a player writes before it."""
    group_names: ClassVar[tuple[tuple[str, str], ...]] = ()
    """If it forms the group that its first field names: what players call each kind, and how such names begin."""

    @classmethod
    def suits(cls, view: Any, unit: str) -> bool:
        """Tell whether this kind of order is for that kind of unit. It decides what a verb such as "go" means."""
        return True

    def is_in_range(self, view: Any, unit: str) -> bool:
        """Tell whether the unit could support this order once earlier lines have brought up the attackers."""
        return False

    def including(self, move: "Order") -> "Order | None":
        """Return one order for "moves there and attacks", in a game where the attack includes the move."""
        return None

    def at_utmost(self, view: Any) -> "Order":
        """Return the order as "fires everything" means it."""
        return self


class Policy(Phrase):
    """Declares a standing order. Its syntax opens with its kind, and the fields' defaults are the default policy.

    Put a first field outside brackets, so that the default prints as more than the kind.
    """

    kind: ClassVar[str]
    """The first word of its syntax, unless the class gives it."""
    wording: ClassVar[str] = ""
    """Other words that players use for it, in the format of an order's."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "syntax" in vars(cls) and "kind" not in vars(cls):
            cls.kind = cls.syntax.split()[0]

    @classmethod
    def applies(cls, view: Any) -> bool:
        """Tell whether this match could ever ask the viewer such a question. If not, reports do not list it."""
        return True


class Situation(NamedTuple):
    """Holds all that a condition may look at."""

    view: Any
    side: Side
    grid: Grid
    pieces: list[Piece]
    alarms: Collection[str]
    """What has happened to the side since it sent the script. See `Event.alarms`."""


class Condition(Phrase):
    """Declares a test that players can write after `if`, `until` or `stop if`."""

    def holds(self, situation: Situation) -> bool:
        raise NotImplementedError


class Done(Order):
    anyway: bool = False

    syntax = "done [anyway]"
    help = "End your phase. If a line had to be skipped you are asked again first, unless you add `anyway`."
    example = "done"


class Pass(Order):
    syntax = "pass"
    help = "Do nothing this time. After other orders it means `done`."
    example = "pass"


class Hold(Order):
    syntax = "hold"
    help = "Decline what you are asked in the middle of a move or a combat, such as to support, retreat or intercept."
    example = "hold"


class OnSkip(Policy):
    then: Literal["ask-again", "go-on"] = "ask-again"

    syntax = "skipped {then}"
    help = "What `done` does after the dice made one of your lines impossible: ask you again, or end the phase."
    example = "skipped go-on"
    wording = "skip|skipped; carry on|continue|end the phase = go-on; if|line|something ="
