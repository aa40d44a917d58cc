"""Standing orders: one kind for each decision that need not cost a mail."""

from typing import Literal

from games.kit.fields import Enemy, Formation, Hex, Ratio, Unit
from games.kit.orders import Policy
from games.light_division.state import RED, US, State


def _has_teams(view: State) -> bool:
    return any(teams for side, teams in view.teams.items() if side == view.viewer)


class DefendersPolicy(Policy):
    by: Literal["strongest", "weakest"] = "strongest"
    first: list[Unit] = []

    kind, syntax, example = "defenders", "defenders {by} [first {first}]", "defenders strongest first 2/325"
    help = "Which battalion, or which three companies, fights for a stack."


class SupportPolicy(Policy):
    amount: Literal["useful", "all", "none"] = "useful"
    odds: Ratio | None = None
    keep: list[Unit] = []

    kind, syntax = "support", "support {amount} [against {odds} or more] [keep {keep}]"
    help = "Defensive support: the fewest units that lower the column, all, or none. `against` ignores weaker attacks."
    example = "support useful against 2-1 or more keep 1/319"


class PosturePolicy(Policy):
    posture: Literal["by-ground", "mobile", "entrenched"] = "by-ground"
    odds: Ratio | None = None

    kind, syntax, example = "posture", "posture {posture} [yield at {odds}]", "posture entrenched yield at 4-1"
    help = (
        "`by-ground` entrenches in a fortification, on a victory hex or with no retreat, and is otherwise mobile. "
        "`yield at` turns mobile against those odds or worse, if there is a retreat."
    )


class RetreatPolicy(Policy):
    way: Literal["to-supply", "to-objective"] = "to-supply"
    toward: Hex | None = None

    kind, syntax, example = "retreat", "retreat {way} [toward|towards {toward}]", "retreat to-supply toward 2629"
    help = "Among the hexes farthest from the enemy: the one nearest supply, a victory hex, or the hex you name."


class LossesPolicy(Policy):
    by: Literal["weakest", "strongest"] = "weakest"
    first: list[Unit] = []

    kind, syntax, example = "losses", "losses {by} [first {first}]", "losses weakest first 901"
    help = "Which of your largest units in a combat is eliminated."


class AdvancePolicy(Policy):
    when: Literal["never", "objectives", "always"] = "never"

    kind, syntax, example = "advance", "advance {when}", "advance objectives"
    help = "Whether to advance after an attack that does not say `advance`. `objectives` means into a control zone."


class FatiguePolicy(Policy):
    by: Literal["weakest", "farthest"] = "weakest"
    first: list[Unit] = []

    kind, syntax, example = "fatigue", "fatigue {by} [first {first}]", "fatigue farthest first A-1/75"
    help = "Which unit a roll of 0 fatigues: the weakest, or the farthest from the enemy."


class TargetsPolicy(Policy):
    by: Literal["strongest", "weakest"] = "strongest"
    first: list[Enemy] = []

    kind, syntax, example = "targets", "targets {by} [first {first}]", "targets strongest first 1RVGD"
    help = "Which enemy you pick in air combat, raids, strikes, missile and B-52 attacks, and overstacked hexes."


class AdvantagePolicy(Policy):
    when: Literal["always", "attacking", "defending", "never"] = "always"
    odds: Ratio | None = None
    hexes: list[Hex] = []

    kind, syntax = "advantage", "advantage {when} [up to {odds}] [in {hexes}]"
    help = "When to spend a Tactical Advantage, perhaps only up to some odds or in some hexes."
    example = "advantage defending in 3924"

    @classmethod
    def applies(cls, view: State) -> bool:
        return _has_teams(view)


class TeamsPolicy(Policy):
    box: Literal["fuller", "long-range", "tactical"] = "fuller"

    kind, syntax, example = "teams", "teams lose {box}", "teams lose tactical"
    help = "Which mission box loses special forces teams first."

    @classmethod
    def applies(cls, view: State) -> bool:
        return _has_teams(view)


class AirheadsPolicy(Policy):
    how: Literal["in-order"] = "in-order"
    first: list[Formation] = []

    kind, syntax, example = "airheads", "airheads {how} [first {first}]", "airheads in-order first 1M"
    help = "Which division gets the best new airfield: those you list, then the 82nd, the Marines and the other."

    @classmethod
    def applies(cls, view: State) -> bool:
        return view.viewer == US and not view.sheet.introductory


class SpecialsPolicy(Policy):
    box: Literal["overland", "airlift"] = "overland"

    kind, syntax, example = "specials", "specials by {box}", "specials by airlift"
    help = "The box for Soviet special reinforcements."

    @classmethod
    def applies(cls, view: State) -> bool:
        return view.viewer == RED and view.sheet.enemy == "SO" and "random-events" in view.options


class AllocationPolicy(Policy):
    how: Literal["repeat", "by-rating"] = "repeat"
    superiority: list[Unit] = []
    ground_support: list[Unit] = []

    kind, syntax = "allocation", "allocation {how} [superiority {superiority}] [ground-support {ground_support}]"
    help = "Air missions. `repeat` asks on turn 1 and then keeps them; `by-rating` never asks. Units listed come first."
    example = "allocation repeat ground-support VMFA-314"


class ReinforcementsPolicy(Policy):
    how: Literal["each-turn", "staff"] = "each-turn"
    first: list[Unit] = []

    kind, syntax = "reinforcements", "reinforcements {how} [first {first}]"
    help = "Choose variable reinforcements each turn, or leave it to the staff, which starts with your wish list."
    example = "reinforcements staff first HQ/82 1/504"

    @classmethod
    def applies(cls, view: State) -> bool:
        return not view.sheet.introductory


class DeploymentPolicy(Policy):
    how: Literal["fill", "wait"] = "fill"
    first: list[Unit] = []
    keep: list[Unit] = []

    kind, syntax = "deployment", "deployment {how} [first {first}] [keep {keep}]"
    help = "Fill each entry point without overstacking, or deploy nothing. `keep` leaves units in their box."
    example = "deployment fill keep 11MEU B-1TK"

    @classmethod
    def applies(cls, view: State) -> bool:
        return not view.sheet.introductory
