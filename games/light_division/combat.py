"""One combat, from its declaration to its result (8.4), and the defender's choices on the way."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from games.kit.errors import Illegal
from games.kit.flow import Flow, ask, tell
from games.kit.orders import Hold, Order
from games.kit.questions import Interrupt, Option
from games.kit.sides import ALL, other
from games.light_division.concepts import die, fatigue, preferring
from games.light_division.events import Attacked, CombatResolved, PostureDeclared
from games.light_division.orders import Defend, Posture, Support
from games.light_division.policies import DefendersPolicy, PosturePolicy, SupportPolicy
from games.light_division.results import apply_result, meaning
from games.light_division.retreat import can_retreat
from games.light_division.rows import BATTALION, Result
from games.light_division.special_forces import tactical_advantages
from games.light_division.state import State
from games.light_division.strength import Battle, always_fights, contributors, line_ups, reckon, units_in
from games.light_division.support import FireSupport, anti_aircraft_fire

ENTRENCHED: dict[Result, Result] = {"A2*": "AE", "A1*": "A2", "NE*": "A1"}
"""What the starred results become against an entrenched defence (8.66)."""


def with_formations(view: State, names: Sequence[str]) -> list[str]:
    return [*names, *(view.counter(name).formation for name in names)]


class WhoDefends(Interrupt[State, Defend]):
    battle: Battle
    accepts, standing = (Defend,), DefendersPolicy

    def _stacks(self, view: State) -> list[list[str]]:
        return [[name for name in view.stack(hex) if not always_fights(view, name)] for hex in self.battle.hexes]

    def prompt(self, view: State) -> str:
        stacks = "; ".join(", ".join(stack) for stack in self._stacks(view) if view.companies(stack) > BATTALION)
        return f"{', '.join(self.battle.attackers)} attack. Choose one battalion or three companies from: {stacks}."

    def subjects(self, view: State) -> Sequence[str]:
        return with_formations(view, units_in(view, self.battle.hexes))

    def options(self, view: State, actor: str | None) -> Iterable[Option]:
        return [Option(Defend(names)) for stack in self._stacks(view) for names in line_ups(view, stack)]

    def check(self, view: State, order: Defend) -> Defend:
        present = units_in(view, self.battle.hexes)
        if strangers := [name for name in order.units if name not in present]:
            raise Illegal(f"{strangers[0]} is not in a hex that is being attacked", "8.32")
        return Defend(contributors(view, present, order.units))

    def forced(self, view: State) -> Defend | None:
        crowded = any(view.companies(stack) > BATTALION for stack in self._stacks(view))
        return None if crowded else Defend(self.battle.defenders)

    def decide(self, view: State, policy: DefendersPolicy) -> Defend:
        chosen: list[str] = []
        for stack in self._stacks(view):
            ranked = preferring(stack, policy.first)
            if ranked and ranked[0] in policy.first:
                chosen += next(names for names in line_ups(view, ranked) if ranked[0] in names)
        return Defend(contributors(view, units_in(view, self.battle.hexes), chosen, weakest=policy.by == "weakest"))


class DefensiveSupport(Interrupt[State, Support | Hold]):
    """It costs no action, and is open to a side that has passed (6.7)."""

    battle: Battle
    available: list[str]
    accepts, standing = (Support, Hold), SupportPolicy

    def remarkable(self, answer: Sequence[Order]) -> bool:
        return Hold() not in answer

    def prompt(self, view: State) -> str:
        names = ", ".join(f"{name} ({view.counter(name).combat})" for name in self.available)
        return f"You are attacked in {', '.join(self.battle.hexes)}: {reckon(view, self.battle)} In support: {names}."

    def subjects(self, view: State) -> Sequence[str]:
        return with_formations(view, self.battle.defenders)

    def options(self, view: State, actor: str | None) -> Iterable[Option]:
        most = FireSupport(view, self.battle, attacking=False).within_limits(self.available)
        groups = [[name] for name in self.available] + ([most] if len(most) > 1 else [])
        return [Option(Hold()), *(Option(Support(names)) for names in groups)]

    def check(self, view: State, order: Support | Hold) -> Support | Hold:
        if isinstance(order, Support):
            FireSupport(view, self.battle, attacking=False).check(order.units)
        return order

    def describe(self, view: State, order: Support | Hold) -> Iterable[str]:
        names = order.units if isinstance(order, Support) else []
        return [str(reckon(view, replace(self.battle, defence_support=names)))]

    def decide(self, view: State, policy: SupportPolicy) -> Support | Hold:
        unaided = reckon(view, self.battle)
        fire = FireSupport(view, self.battle, attacking=False)
        names = fire.within_limits(name for name in self.available if name not in policy.keep)
        if not names or policy.amount == "none" or (policy.odds and not unaided.reaches(policy.odds)):
            return Hold()
        if policy.amount == "all":
            return Support(names)
        for count in range(1, len(names) + 1):
            if reckon(view, replace(self.battle, defence_support=names[:count])).column < unaided.column:
                return Support(names[:count])
        return Hold()


class ChoosePosture(Interrupt[State, Posture]):
    battle: Battle
    accepts, standing = (Posture,), PosturePolicy

    def remarkable(self, answer: Sequence[Order]) -> bool:
        return False

    def prompt(self, view: State) -> str:
        trapped = "" if can_retreat(view, self.battle) else " Some of your units have no retreat."
        where = ", ".join(self.battle.hexes)
        return f"You are attacked in {where}: {reckon(view, self.battle)} Mobile or entrenched defence?{trapped}"

    def subjects(self, view: State) -> Sequence[str]:
        return with_formations(view, self.battle.defenders)

    def options(self, view: State, actor: str | None) -> Iterable[Option]:
        return [Option(Posture("mobile")), Option(Posture("entrenched"))]

    def check(self, view: State, order: Posture) -> Posture:
        return order

    def decide(self, view: State, policy: PosturePolicy) -> Posture:
        if policy.posture == "mobile":
            return Posture("mobile")
        worth_holding = any(hex in view.forts or hex in view.pack.victory_hexes for hex in self.battle.hexes)
        outmatched = policy.odds is not None and reckon(view, self.battle).reaches(policy.odds)
        gives_ground = outmatched or (policy.posture == "by-ground" and not worth_holding)
        return Posture("mobile" if gives_ground and can_retreat(view, self.battle) else "entrenched")


def fight(state: State, battle: Battle) -> Flow[None]:
    """Steps 3 to 12 of 8.4."""
    defender = other(battle.side)
    origins = [hex for hex in dict.fromkeys(state.units[name].hex for name in battle.attackers) if hex]
    kind = "amphibious" if battle.amphibious else battle.kind
    yield from tell(ALL, Attacked(battle.side, kind, battle.attackers, origins, battle.hexes, battle.support))
    battle = replace(battle, support=(yield from anti_aircraft_fire(state, battle.support)))
    battle = replace(battle, defenders=(yield from ask(defender, WhoDefends(battle))).units)
    if available := FireSupport(state, battle, attacking=False).available():
        answer = yield from ask(defender, DefensiveSupport(battle, available))
        battle = replace(battle, defence_support=answer.units if isinstance(answer, Support) else [])
    posture = "entrenched" if battle.amphibious else (yield from ask(defender, ChoosePosture(battle))).posture
    if state.advantage_rolled:
        # Whoever weighs a Tactical Advantage must know the posture, which is otherwise reported with the result.
        yield from tell(ALL, PostureDeclared(posture))
    reckoning = reckon(state, battle)
    modifiers = {"the river": reckoning.modifier} if reckoning.modifier else {}
    modifiers |= yield from tactical_advantages(state, battle)
    face = yield from die(f"combat in {battle.hexes[0]}")
    printed = state.pack.result(reckoning.column, face + sum(modifiers.values()))
    result = ENTRENCHED.get(printed, printed) if posture == "entrenched" else printed
    shown = printed if result == printed else f"{printed} becomes {result}"
    shifts = [f"{shift:+} for {reason}" for reason, shift in modifiers.items()]
    effect = meaning(result, battle, mobile=posture == "mobile")
    yield from tell(ALL, CombatResolved(str(reckoning), posture, face, shifts, shown, effect))
    fatigue(state, [*battle.attackers, *battle.defenders, *battle.defence_support])
    yield from apply_result(state, battle, result, mobile=posture == "mobile")
