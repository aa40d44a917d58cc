"""The standing orders. With their defaults, no interrupt and no lesser phase costs a mail."""

from typing import ClassVar, Literal

from games.kit.fields import Hex, Place, Ratio, Unit
from games.kit.orders import Policy
from games.second_fleet.orders import Quarry, Salvo
from games.second_fleet.state import State


class OptionalPolicy(Policy):
    """One that only some matches have a use for."""

    needs: ClassVar[str] = ""
    """An option, or `campaign`."""

    @classmethod
    def applies(cls, view: State) -> bool:
        return view.campaign if cls.needs == "campaign" else not cls.needs or cls.needs in view.options


class SegmentPolicy(Policy):
    when: Literal["pass-first", "pass-last"] = "pass-first"

    kind, syntax, example = "segments", "segments {when}", "segments pass-last"
    help = "When to pass with a unit type that has nothing to activate. Passing first saves your real moves for last."


class AllocationPolicy(Policy):
    how: Literal["daily", "repeat"] = "daily"

    kind, syntax, example = "allocation", "allocation {how}", "allocation repeat"
    help = "Be asked for strategic air missions daily, or repeat the last day's where they are still legal."


class RoutinePolicy(OptionalPolicy):
    how: Literal["as-ordered", "none"] = "as-ordered"


class CapPolicy(RoutinePolicy):
    kind, syntax, example = "cap", "cap {how}", "cap none"
    help = "Each turn, put up the aircraft that you have assigned to CAP."


class DepthPolicy(RoutinePolicy):
    kind, syntax, example = "depth", "depth {how}", "depth none"
    help = "Each morning, carry out the `dive` and `rise` orders that you gave beforehand."
    needs = "deep-mode"


class MiningPolicy(RoutinePolicy):
    kind, syntax, example = "mining", "mining {how}", "mining none"
    help = "Each morning, carry out the `mine` orders that you gave beforehand."
    needs = "mines"


class InvasionPolicy(RoutinePolicy):
    kind, syntax, example = "invasion", "invasion {how}", "invasion none"
    help = "Each morning, carry out the `invade` orders that you gave beforehand."
    needs = "campaign"


class ReplenishmentPolicy(RoutinePolicy):
    kind, syntax, example = "replenishment", "replenishment {how}", "replenishment none"
    help = "Each turn, carry out the `replenish` orders that you gave beforehand."
    needs = "logistics"


class LandingPolicy(RoutinePolicy):
    kind, syntax, example = "landing", "landing {how}", "landing none"
    help = "Each night, carry out your `land` orders. Other aircraft go home, or else to the nearest airfield."


class BouncePolicy(Policy):
    when: Literal["always", "never"] = "always"

    kind, syntax, example = "bounce", "bounce {when}", "bounce never"
    help = "Whether interceptors attack the enemy's other missions in their zone."


class SearchPolicy(Policy):
    quarry: Quarry = "ships"

    kind, syntax, example = "search", "search {quarry}", "search submarines"
    help = "What reconnaissance looks for first, where its `assign` order does not say."


class InterceptPolicy(Policy):
    when: Literal["best", "early", "never"] = "best"
    odds: Ratio | None = None

    kind, syntax, example = "intercept", "intercept {when} [only at {odds} or better]", "intercept early"
    help = "`best` waits for a patrol's full strength, unless the raid could strike from where it is."


class AbortPolicy(Policy):
    when: Literal["never", "if-hit"] = "never"

    kind, syntax, example = "abort", "abort {when}", "abort if-hit"
    help = "Whether a raid turns back after a patrol has attacked it."


class LossPolicy(Policy):
    how: Literal["spread", "concentrate"] = "spread"
    first: list[Unit] = []

    kind, syntax, example = "losses", "losses {how} [first {first}]", "losses spread first F18/1"
    help = "How air units take step losses, the weakest first: spread over fresh ones, or on those already damaged."


class StackPolicy(Policy):
    how: Literal["guard", "keep"] = "guard"
    first: list[Unit] = []

    kind, syntax, example = "stack", "stack {how} [top {first}]", "stack keep top Rsvlt Vncns"
    help = "`guard` puts the best close anti-air beneath the dearest ships before missiles or bombs arrive."


class AimPolicy(Policy):
    how: Literal["as-ordered", "best"] = "as-ordered"

    kind, syntax, example = "targets", "targets {how}", "targets best"
    help = "Use the targets in your `attack` order. Where it has none, or with `best`, take the most promising."


class AntiAirPolicy(OptionalPolicy):
    how: Literal["conventional", "nuclear", "never"] = "conventional"
    keep: int = 0

    kind, syntax, example = "anti-air", "anti-air {how} [keep {keep}]", "anti-air conventional keep 1"
    help = "With logistics: how ships use area anti-air ammunition, and how many boxes they keep back."
    needs = "logistics"


class ReplyPolicy(OptionalPolicy):
    salvo: Salvo = "normal"

    kind, syntax, example = "reply", "reply {salvo}", "reply maximum"
    help = "How hard your ships fire back in close combat."
    needs = "close-combat"


class VictimPolicy(Policy):
    how: Literal["by-worth", "in-order"] = "by-worth"
    first: list[Place] = []

    kind, syntax, example = "victims", "victims {how} [first {first}]", "victims by-worth first Knox"
    help = "Who suffers from mines and accidents, or is the decoy: your cheapest ship, or the enemy's dearest."

    @classmethod
    def applies(cls, view: State) -> bool:
        return view.campaign or "variable-targeting" in view.options


class PlacingPolicy(Policy):
    how: Literal["best"] = "best"
    first: list[Hex] = []

    kind, syntax, example = "placing", "placing {how} [first {first}]", "placing best first 3516 3720"
    help = "Where diverted aircraft, displaced units and aerial minesweeping go: the nearest hex, or the most mines."


class EvacuationPolicy(OptionalPolicy):
    when: Literal["if-lost", "always", "never"] = "if-lost"

    kind, syntax, example = "evacuate", "evacuate {when}", "evacuate always"
    help = "Whether aircraft leave an invaded airfield. `if-lost` waits until the invaders are two to one."
    needs = "campaign"
