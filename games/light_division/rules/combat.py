"""Resolves one combat (8.4), and asks for the defender's choices on the way."""

from collections.abc import Iterable, Sequence
from typing import Literal

from msgspec.structs import replace

from games.kit.commands import Decision
from games.kit.dice import d10
from games.kit.errors import Illegal
from games.kit.events import Event
from games.kit.fields import Ratio, Unit
from games.kit.flow import Flow, ask, tell
from games.kit.orders import Hold, Order, Policy
from games.kit.questions import Option
from games.kit.scene import Trace
from games.kit.sides import ALL, Side, other
from games.light_division.rules.results import apply_result, can_retreat, describe_result
from games.light_division.rules.special_forces import tactical_advantages
from games.light_division.rules.strength import Battle, always_fights, combat_odds, contributors, line_ups
from games.light_division.rules.support import FireSupport, anti_aircraft_fire
from games.light_division.rules.units import listed_first
from games.light_division.schema import BATTALION, Result
from games.light_division.state import State

ENTRENCHED: dict[Result, Result] = {"A2*": "AE", "A1*": "A2", "NE*": "A1"}
"""What the starred results become against an entrenched defence (8.66)."""


class Attacked(Event):
    side: Side
    kind: str
    attackers: list[str]
    origins: list[str]
    hexes: list[str]
    support: list[str]

    def text(self) -> str:
        support = f", supported by {', '.join(self.support)}" if self.support else ""
        return f"{self.kind.capitalize()} attack on {', '.join(self.hexes)} by {', '.join(self.attackers)}{support}."

    def traces(self) -> Iterable[Trace]:
        arrows = [[origin, self.hexes[0]] for origin in self.origins] or [self.hexes[:1]]
        return [Trace("attack", self.side, arrow) for arrow in arrows]

    def alarms(self, side: Side) -> Iterable[str]:
        return [] if side == self.side else ["attacked"]


class PostureDeclared(Event):
    posture: str
    says = "The defence is {posture}."


class CombatResolved(Event):
    reckoning: str
    posture: str
    die: int
    modifiers: list[str]
    result: str
    meaning: str

    def text(self) -> str:
        die = ", ".join([f"Die {self.die}", *self.modifiers])
        return f"{self.reckoning} {self.posture.capitalize()} defence. {die}: {self.result}, {self.meaning}."


class DefenceDecision(Decision[State]):
    """A choice that the defender makes. The standing orders of the defending units apply to it."""

    battle: Battle

    def subjects(self, view: State) -> Sequence[str]:
        return view.with_formations(self.battle.defenders)


class Defend(Order):
    units: list[Unit]

    syntax = "defend with {units}"
    help = "Name the battalion, or up to three companies, that fights for each attacked hex."
    example = "defend with 1/325"


class DefendersPolicy(Policy):
    by: Literal["strongest", "weakest"] = "strongest"
    first: list[Unit] = []

    syntax, example = "defenders {by} [first {first}]", "defenders strongest first 2/325"
    help = "Which battalion, or which three companies, fights for a stack."


class WhoDefends(DefenceDecision):
    accepts, standing = (Defend,), DefendersPolicy

    def _stacks(self, view: State) -> list[list[str]]:
        return [[name for name in view.stack(hex) if not always_fights(view, name)] for hex in self.battle.hexes]

    def prompt(self, view: State) -> str:
        stacks = "; ".join(", ".join(stack) for stack in self._stacks(view) if view.companies(stack) > BATTALION)
        return f"{', '.join(self.battle.attackers)} attack. Choose one battalion or three companies from: {stacks}."

    def subjects(self, view: State) -> Sequence[str]:
        return view.with_formations(view.units_in(self.battle.hexes))

    def choices(self, view: State) -> Iterable[Option]:
        return [Option(Defend(names)) for stack in self._stacks(view) for names in line_ups(view, stack)]

    def verify(self, view: State, order: Defend) -> Defend:
        present = view.units_in(self.battle.hexes)
        if strangers := [name for name in order.units if name not in present]:
            raise Illegal(f"{strangers[0]} is not in a hex that is being attacked", "8.32")
        return Defend(contributors(view, present, order.units))

    def forced(self, view: State) -> Defend | None:
        crowded = any(view.companies(stack) > BATTALION for stack in self._stacks(view))
        return None if crowded else Defend(self.battle.defenders)

    def decide(self, view: State, policy: DefendersPolicy) -> Defend:
        chosen: list[str] = []
        for stack in self._stacks(view):
            ranked = listed_first(stack, policy.first)
            if ranked and ranked[0] in policy.first:
                chosen += next(names for names in line_ups(view, ranked) if ranked[0] in names)
        return Defend(contributors(view, view.units_in(self.battle.hexes), chosen, weakest=policy.by == "weakest"))


class Support(Order):
    units: list[Unit]

    syntax = "support {units}"
    help = "Add one artillery unit, up to three helicopters and up to two ships to a defence."
    example = "support 1/319"


class SupportPolicy(Policy):
    amount: Literal["useful", "all", "none"] = "useful"
    odds: Ratio | None = None
    keep: list[Unit] = []

    syntax = "support {amount} [against {odds} or more] [keep {keep}]"
    help = "Defensive support: the fewest units that lower the column, all, or none. `against` ignores weaker attacks."
    example = "support useful against 2-1 or more keep 1/319"


class DefensiveSupport(DefenceDecision):
    """Asks for defensive support, which costs no action and is open to a side that has passed (6.7)."""

    available: list[str]
    accepts, standing = (Support, Hold), SupportPolicy

    def prompt(self, view: State) -> str:
        names = ", ".join(f"{name} ({view.counter(name).combat})" for name in self.available)
        where = ", ".join(self.battle.hexes)
        return f"You are attacked in {where}: {combat_odds(view, self.battle)} In support: {names}."

    def options(self, view: State, actor: str | None) -> Iterable[Option]:
        most = FireSupport(view, self.battle, attacking=False).within_limits(self.available)
        groups = [[name] for name in self.available] + ([most] if len(most) > 1 else [])
        return [Option(Hold()), *(Option(Support(names)) for names in groups)]

    def describe(self, view: State, order: Support | Hold) -> Iterable[str]:
        names = order.units if isinstance(order, Support) else []
        return [str(combat_odds(view, replace(self.battle, defence_support=names)))]

    def decide(self, view: State, policy: SupportPolicy) -> Support | Hold:
        unaided = combat_odds(view, self.battle)
        fire = FireSupport(view, self.battle, attacking=False)
        names = fire.within_limits(name for name in self.available if name not in policy.keep)
        if not names or policy.amount == "none" or (policy.odds and not unaided.reaches(policy.odds)):
            return Hold()
        if policy.amount == "all":
            return Support(names)
        for count in range(1, len(names) + 1):
            if combat_odds(view, replace(self.battle, defence_support=names[:count])).column < unaided.column:
                return Support(names[:count])
        return Hold()

    def verify(self, view: State, order: Support) -> Support:
        FireSupport(view, self.battle, attacking=False).check(order.units)
        return order


class Posture(Order):
    posture: Literal["mobile", "entrenched"]

    syntax = "posture {posture}"
    help = "A mobile defence retreats before it takes a loss. An entrenched one never does, and costs attackers more."
    example = "posture mobile"


class PosturePolicy(Policy):
    posture: Literal["by-ground", "mobile", "entrenched"] = "by-ground"
    odds: Ratio | None = None

    syntax, example = "posture {posture} [yield at {odds}]", "posture entrenched yield at 4-1"
    help = (
        "`by-ground` entrenches in a fortification, on a victory hex or with no retreat, and is otherwise mobile. "
        "`yield at` turns mobile against those odds or worse, if there is a retreat."
    )


class ChoosePosture(DefenceDecision):
    accepts, standing = (Posture,), PosturePolicy

    def remarkable(self, answer: Sequence[Order]) -> bool:
        return False

    def prompt(self, view: State) -> str:
        trapped = "" if can_retreat(view, self.battle) else " Some of your units have no retreat."
        where = ", ".join(self.battle.hexes)
        return f"You are attacked in {where}: {combat_odds(view, self.battle)} Mobile or entrenched defence?{trapped}"

    def choices(self, view: State) -> Iterable[Option]:
        return [Option(Posture("mobile")), Option(Posture("entrenched"))]

    def decide(self, view: State, policy: PosturePolicy) -> Posture:
        if policy.posture == "mobile":
            return Posture("mobile")
        worth_holding = any(hex in view.forts or hex in view.pack.victory_hexes for hex in self.battle.hexes)
        outmatched = policy.odds is not None and combat_odds(view, self.battle).reaches(policy.odds)
        gives_ground = outmatched or (policy.posture == "by-ground" and not worth_holding)
        return Posture("mobile" if gives_ground and can_retreat(view, self.battle) else "entrenched")


def fight(state: State, battle: Battle) -> Flow[None]:
    """Carry out steps 3 to 12 of 8.4."""
    defender = other(battle.side)
    origins = [hex for hex in dict.fromkeys(state.units[name].hex for name in battle.attackers) if hex]
    kind = "amphibious" if battle.amphibious else battle.kind
    yield from tell(ALL, Attacked(battle.side, kind, battle.attackers, origins, battle.hexes, battle.support))
    battle = replace(battle, support=(yield from anti_aircraft_fire(state, battle.support)))
    battle = replace(battle, defenders=(yield from ask(defender, WhoDefends(defender, battle))).units)
    if available := FireSupport(state, battle, attacking=False).available():
        answer = yield from ask(defender, DefensiveSupport(defender, battle, available))
        battle = replace(battle, defence_support=answer.units if isinstance(answer, Support) else [])
    posture = "entrenched" if battle.amphibious else (yield from ask(defender, ChoosePosture(defender, battle))).posture
    if state.advantage_rolled:
        # Whoever weighs a Tactical Advantage must know the posture, which is otherwise reported with the result.
        yield from tell(ALL, PostureDeclared(posture))
    combat = combat_odds(state, battle)
    modifiers = {"the river": combat.modifier} if combat.modifier else {}
    modifiers |= yield from tactical_advantages(state, battle)
    face = yield from d10(f"combat in {battle.hexes[0]}")
    printed = state.pack.result(combat.column, face + sum(modifiers.values()))
    result = ENTRENCHED.get(printed, printed) if posture == "entrenched" else printed
    shown = printed if result == printed else f"{printed} becomes {result}"
    shifts = [f"{shift:+} for {reason}" for reason, shift in modifiers.items()]
    effect = describe_result(result, battle, mobile=posture == "mobile")
    yield from tell(ALL, CombatResolved(str(combat), posture, face, shifts, shown, effect))
    state.fatigue([*battle.attackers, *battle.defenders, *battle.defence_support])
    yield from apply_result(state, battle, result, mobile=posture == "mobile")
