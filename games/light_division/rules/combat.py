"""Resolves one combat (8.4), and asks for the defender's choices on the way."""

import re
from collections.abc import Iterable, Sequence
from typing import Literal

from msgspec.structs import replace

from games.kit.commands import Decision
from games.kit.dice import d10
from games.kit.errors import Illegal, require_distinct, require_insisting
from games.kit.events import Event
from games.kit.fields import Ratio, Unit
from games.kit.flow import Flow, ask, tell
from games.kit.orders import Hold, Order, Policy
from games.kit.questions import Option
from games.kit.scene import Trace
from games.kit.sides import ALL, Side, other
from games.light_division.rules.results import apply_result, can_retreat, describe_result
from games.light_division.rules.special_forces import tactical_advantages
from games.light_division.rules.strength import (
    ENTRENCHED,
    Battle,
    always_fights,
    chances,
    combat_odds,
    contributors,
    line_ups,
)
from games.light_division.rules.support import FireSupport, anti_aircraft_fire
from games.light_division.rules.units import listed_first
from games.light_division.schema import BATTALION
from games.light_division.state import State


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

    def attack_name(self) -> str:
        return f"{', '.join(self.attackers)} attacked {', '.join(self.hexes)}"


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
    forced_by: Literal["", "landing", "no-retreat"] = ""
    """What ruled out a mobile defence."""

    def text(self) -> str:
        die = ", ".join([f"Die {self.die}", *self.modifiers])
        bonus = ' "At ×" is the bonus of fresh armour, or of guns in a concentrated attack.' * ("×" in self.reckoning)
        reckoning = re.sub(r" ([\d.]+)(?=[,)]| at ×| as a wave| cut off| isolated)", r" gives \1", self.reckoning)
        why = {"": "", "landing": ", as always against a landing", "no-retreat": ", with no retreat open"}
        defence = f"{self.posture.capitalize()} defence{why[self.forced_by]}"
        return f"{reckoning}{bonus} {defence}. {die}: {self.result}, {self.meaning}."

    def attack_outcome(self) -> str:
        failed = self.meaning.startswith("the attackers")
        return (
            self.meaning
            if self.meaning == "no effect"
            else f"the attack {'failed' if failed else 'won'}, and {self.meaning}"
        )


class DefenceDecision(Decision[State]):
    """A choice that the defender makes. The standing orders of the defending units apply to it."""

    battle: Battle

    def subjects(self, view: State) -> Sequence[str]:
        return view.with_formations(self.battle.defenders)


class Defend(Order):
    units: list[Unit] = []
    without: list[Unit] = []

    syntax = "defend [with {units}] [without {without}]"
    help = (
        "Name the battalion, or up to three companies, that fights for each attacked hex. Tanks, headquarters and "
        "helicopters fight too, unless you name them after `without`."
    )
    example = "defend with 1/325 without HQ/82"


class DefendersPolicy(Policy):
    by: Literal["strongest", "weakest"] = "strongest"
    first: list[Unit] = []
    without: list[Unit] = []

    syntax, example = "defenders {by} [first {first}] [without {without}]", "defenders strongest first 2/325"
    help = "Which battalion, or which three companies, fights for a stack, and who keeps out if another can fight."
    wording = (
        "defend with|lead the defence|lead the defense; biggest|best = strongest; smallest = weakest; "
        "keep out = without"
    )


def _must_defend(state: State, name: str) -> bool:
    """Tell whether 8.2 gives no choice about the unit: it is alone, or it is not exempt and its hex is in the limit."""
    stack = state.stack(state.units[name].hex)
    return len(stack) == 1 or not (always_fights(state, name) or state.companies(stack) > BATTALION)


class WhoDefends(DefenceDecision):
    accepts, standing = (Defend,), DefendersPolicy

    def _stacks(self, view: State) -> list[list[str]]:
        """Return the attacked stacks in which there is a choice."""
        stacks = (view.stack(hex) for hex in self.battle.hexes)
        return [stack for stack in stacks if not all(_must_defend(view, name) for name in stack)]

    def prompt(self, view: State) -> str:
        stacks = "; ".join(", ".join(stack) for stack in self._stacks(view))
        return (
            f"{', '.join(self.battle.attackers)} attack. Choose one battalion or three companies from: {stacks}. "
            'Tanks, headquarters and helicopters fight too, unless you name them after "without".'
        )

    def subjects(self, view: State) -> Sequence[str]:
        return view.with_formations(view.units_in(self.battle.hexes))

    def choices(self, view: State) -> Iterable[Option]:
        for stack in self._stacks(view):
            hex, free = view.units[stack[0]].hex, [name for name in stack if not _must_defend(view, name)]
            yield from (Option(Defend(names), hex, names[0]) for names in line_ups(view, stack) or [stack])
            yield from (Option(Defend(without=[name]), hex, f"not {name}") for name in free)

    def describe(self, view: State, order: Defend) -> Iterable[str]:
        return [combat_odds(view, replace(self.battle, defenders=order.units)).in_words]

    def verify(self, view: State, order: Defend) -> Defend:
        present = view.units_in(self.battle.hexes)
        require_distinct([*order.units, *order.without])
        if strangers := [name for name in (*order.units, *order.without) if name not in present]:
            raise Illegal(f"{strangers[0]} is not in a hex that is being attacked", "8.32")
        obliged = [name for name in present if _must_defend(view, name)]
        if shirkers := [name for name in order.without if name in obliged]:
            hint = "Only tanks, headquarters, helicopters and units of a stack larger than a battalion may keep out."
            raise Illegal(f"{shirkers[0]} must defend", "8.2", hint)
        if empty := [hex for hex in self.battle.hexes if set(view.stack(hex)) <= set(order.without)]:
            raise Illegal(f"at least one unit must defend {empty[0]}", "8.2")
        fighting = [name for name in present if name not in order.without]
        return Defend(contributors(view, fighting, [*order.units, *obliged]), order.without)

    def forced(self, view: State) -> Defend | None:
        return None if self._stacks(view) else Defend(self.battle.defenders)

    def decide(self, view: State, policy: DefendersPolicy) -> Defend:
        chosen: list[str] = []
        without: list[str] = []
        for stack in self._stacks(view):
            spared = [name for name in dict.fromkeys(policy.without) if name in stack and not _must_defend(view, name)]
            without += spared[: len(stack) - 1]
            limited = [name for name in stack if name not in without and not always_fights(view, name)]
            ranked = listed_first(limited, policy.first)
            if ranked and ranked[0] in policy.first:
                chosen += next(names for names in line_ups(view, ranked) if ranked[0] in names)
        fighting = [name for name in view.units_in(self.battle.hexes) if name not in without]
        return Defend(contributors(view, fighting, chosen, weakest=policy.by == "weakest"), without)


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
    wording = (
        "if it helps|when it helps|only if it helps|only when it helps|minimum = useful; all artillery|"
        "all my artillery|all the artillery|all guns|all the guns = all; artillery|arty|gun|ship|naval gunfire =; "
        "save|hold back|except = keep; at|only at|only against = against; or worse|or better ="
    )


class DefensiveSupport(DefenceDecision):
    """Asks for defensive support, which costs no action and is open to a side that has passed (6.7)."""

    available: list[str]
    accepts, standing = (Support, Hold), SupportPolicy

    def prompt(self, view: State) -> str:
        names = ", ".join(f"{name} ({view.counter(name).combat})" for name in self.available)
        where = ", ".join(self.battle.hexes)
        return f"You are attacked in {where}: {combat_odds(view, self.battle).in_words} In support: {names}."

    def options(self, view: State, actor: str | None) -> Iterable[Option]:
        most = FireSupport(view, self.battle, attacking=False).within_limits(self.available)
        groups = [[name] for name in self.available] + ([most] if len(most) > 1 else [])
        return [Option(Hold()), *(Option(Support(names)) for names in groups)]

    def describe(self, view: State, order: Support | Hold) -> Iterable[str]:
        names = order.units if isinstance(order, Support) else []
        return [combat_odds(view, replace(self.battle, defence_support=names)).in_words]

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
    anyway: bool = False

    syntax = "posture {posture} [anyway]"
    help = "A mobile defence retreats before it takes a loss. An entrenched one never does, and costs attackers more."
    example = "posture mobile"
    wording = "defend|adopt|choose; dig in|entrench > entrenched; defence|defense ="


class PosturePolicy(Policy):
    posture: Literal["by-ground", "mobile", "entrenched"] = "by-ground"
    odds: Ratio | None = None
    anyway: bool = False

    syntax, example = "posture {posture} [yield at {odds}] [anyway]", "posture entrenched yield at 4-1"
    help = (
        "`by-ground` entrenches in a fortification, on a victory hex or with no retreat, and is otherwise mobile. "
        "`yield at` turns mobile against those odds or worse. With no retreat you entrench, unless you add `anyway`."
    )
    wording = (
        "defend|defence|defense|stance|attacked; at all costs|stand and fight|no retreat|no withdrawal|"
        "not one step back|not a step back|never retreat|"
        "not retreat|don't retreat|never give ground > entrenched; entrench|dig in|dug in|stand fast|"
        "stand firm = entrenched; give ground = mobile; hold|holds|held|fight|fights|stay|stays|go|goes ="
    )


class ChoosePosture(DefenceDecision):
    accepts, standing = (Posture,), PosturePolicy

    def remarkable(self, answer: Sequence[Order]) -> bool:
        return False

    def prompt(self, view: State) -> str:
        trapped = "" if can_retreat(view, self.battle) else " Some of your units have no retreat."
        where = ", ".join(self.battle.hexes)
        odds = combat_odds(view, self.battle).in_words
        return f"You are attacked in {where}: {odds} Mobile or entrenched defence?{trapped}"

    def choices(self, view: State) -> Iterable[Option]:
        return [Option(Posture("mobile", anyway=not can_retreat(view, self.battle))), Option(Posture("entrenched"))]

    def describe(self, view: State, order: Posture) -> Iterable[str]:
        combat = combat_odds(view, self.battle)
        return [combat.in_words, f"{chances(view, combat, entrenched=order.posture == 'entrenched')}."]

    def verify(self, view: State, order: Posture) -> Posture:
        if order.posture == "mobile" and not order.anyway and not can_retreat(view, self.battle):
            cost = "some of your units have no retreat, and any result against a mobile defence eliminates them"
            require_insisting(order.anyway, cost, "8.64", 'Write "posture entrenched".')
        return order

    def decide(self, view: State, policy: PosturePolicy) -> Posture:
        worth_holding = any(hex in view.forts or hex in view.pack.victory_hexes for hex in self.battle.hexes)
        outmatched = policy.odds is not None and combat_odds(view, self.battle).reaches(policy.odds)
        gives_ground = outmatched or policy.posture == "mobile" or (policy.posture == "by-ground" and not worth_holding)
        if gives_ground and (policy.anyway or can_retreat(view, self.battle)):
            return Posture("mobile", policy.anyway)
        return Posture("entrenched")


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
    resolved = CombatResolved(str(combat), posture, face, shifts, shown, effect)
    if posture == "entrenched":
        resolved.forced_by = "landing" if battle.amphibious else "" if can_retreat(state, battle) else "no-retreat"
    yield from tell(ALL, resolved)
    state.fatigue([*battle.attackers, *battle.defenders, *battle.defence_support])
    yield from apply_result(state, battle, result, mobile=posture == "mobile")
