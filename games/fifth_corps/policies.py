"""The standing orders, which answer for a player so that a question costs no mail."""

from typing import Literal

from games.fifth_corps.state import NATO, PACT, State
from games.kit.fields import Hex, Ratio, Unit
from games.kit.orders import Policy


class SupportPolicy(Policy):
    how: Literal["least", "all", "none"] = "least"
    units: list[Unit] = []
    ceiling: int = 3
    air: int = 3
    trigger: Ratio | None = None
    clean: bool = False

    kind = "support"
    syntax = (
        "support {how} [from {units}] [up to {ceiling} fp] [air {air}] [against {trigger} or more] "
        "[?clean without chemicals]"
    )
    help = (
        "Help for a defence: the least that lowers the column, all that lowers it further, or none. "
        "Unless you say otherwise, firing takes no unit above 3 FP, and a combat gets at most 3 Air Points."
    )
    example = "support all from HOW/11 up to 4 fp air 2 against 3-1 or more"


class RetreatPolicy(Policy):
    when: Literal["as-needed", "always", "never"] = "as-needed"
    above: int | None = None
    most: int | None = None
    toward: Hex | None = None

    kind = "retreat"
    syntax = "retreat {when} [above {above} fp] [at most {most} hexes|hex] [toward|towards {toward}]"
    help = (
        "`as-needed` is the shortest retreat that stays below maximum FP (or at the level you give), or failing "
        "that the longest, if it saves a unit. `always` is the longest."
    )
    example = "retreat as-needed above 2 fp at most 2 hexes toward 1738"


class AdvancePolicy(Policy):
    who: Literal["least", "all"] = "least"
    most: int | None = None

    kind = "advance"
    syntax = "advance {who} [at most {most} hexes|hex]"
    help = "For attacks without `advance`: only what Soviet doctrine demands, or all that can follow the retreat."
    example = "advance all at most 1 hex"


class LossPolicy(Policy):
    which: Literal["weakest", "most-worn"] = "weakest"
    first: list[Unit] = []

    kind = "losses"
    syntax = "losses {which} [first {first}]"
    help = "Which units to give up when a hex is overstacked."
    example = "losses most-worn first Tk/20G"


class AirheadPolicy(Policy):
    which: Literal["most-worn", "strongest"] = "most-worn"
    first: list[Unit] = []

    kind = "airheads"
    syntax = "airheads {which} [first {first}]"
    help = "Which two air-delivered units to supply, when more than two depend on airheads."
    example = "airheads strongest first DAG/57G"

    @classmethod
    def applies(cls, view: State) -> bool:
        return view.viewer == PACT and bool(view.sheet.air_points)


class InterdictionPolicy(Policy):
    where: Literal["none", "at"] = "none"
    hexes: list[Hex] = []
    points: int = 2

    kind = "interdiction"
    syntax = "interdiction {where} [{hexes}] [with {points}]"
    help = "Where NATO puts Air Points on a turn when it wins superiority. With `ask`, it chooses each time."
    example = "interdiction at 1838 1938 with 3"

    @classmethod
    def applies(cls, view: State) -> bool:
        return view.viewer == NATO and bool(view.sheet.air_points)


class ChemicalPolicy(Policy):
    when: Literal["last-turn", "first-chance", "never"] = "last-turn"

    kind = "chemicals"
    syntax = "chemicals {when}"
    help = "When NATO declares its one turn of chemical warfare in the campaign."
    example = "chemicals first-chance"

    @classmethod
    def applies(cls, view: State) -> bool:
        return view.viewer == NATO and view.sheet.nato_chemicals_once


class NuclearPolicy(Policy):
    when: Literal["each-turn", "never"] = "each-turn"

    kind = "nuclear"
    syntax = "nuclear {when}"
    help = "Whether you are asked for nuclear orders. `never` saves a mail a turn, but your opponent will notice."
    example = "nuclear never"

    @classmethod
    def applies(cls, view: State) -> bool:
        return "nuclear" in view.options and bool(view.sheet.weapons)


class IdlePolicy(Policy):
    then: Literal["pass", "wait"] = "pass"

    kind = "idle"
    syntax = "idle {then}"
    help = "What happens in a phase in which no unit of yours can move. `wait` keeps it for bombarding and demolition."
    example = "idle wait"
