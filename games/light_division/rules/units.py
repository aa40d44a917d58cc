"""Holds what any topic may do to a unit: bring it to a hex, fatigue it, eliminate it, or let the enemy pick it."""

from collections.abc import Iterable, Sequence
from typing import ClassVar, Literal

from games.kit.commands import Decision
from games.kit.errors import Illegal
from games.kit.events import Event
from games.kit.fields import Enemy, Hex
from games.kit.flow import Flow, ask, tell
from games.kit.orders import Condition, Hold, Order, Policy, Situation
from games.kit.questions import Option
from games.kit.scene import Trace
from games.kit.sides import ALL, Side
from games.light_division.state import State, Unit


class Eliminated(Event):
    unit: str
    side: Side
    hex: str
    cause: str
    notable = True

    def text(self) -> str:
        return f"{self.unit}{f' in {self.hex}' if self.hex else ''} was eliminated {self.cause}."

    def traces(self) -> Iterable[Trace]:
        return [Trace("loss", self.side, [self.hex])] if self.hex else []

    def alarms(self, side: Side) -> Iterable[str]:
        return ["loss"] if side == self.side else []


class Fatigued(Event):
    units: list[str]
    cause: str
    says = "Fatigued by {cause}: {units}."


class FortificationLost(Event):
    hex: str
    works: str
    says = "The {works} in {hex} is gone."


def taken_alarm(hex: str, by: str) -> str:
    return f"{hex} taken by {by}"


class Entry(Event):
    """Units came to the last hex of `path`. `taken` says that their side had no ground unit there."""

    units: list[str]
    side: Side
    path: list[str]
    taken: bool
    verb: ClassVar[str]

    def alarms(self, side: Side) -> Iterable[str]:
        return [taken_alarm(self.path[-1], "me" if side == self.side else "enemy")] if self.taken else []

    def traces(self) -> Iterable[Trace]:
        return [Trace("move", self.side, self.path)] if len(self.path) > 1 else []

    def text(self) -> str:
        return f"{', '.join(self.units)} {self.verb} from {self.path[0]} to {self.path[-1]}{self.detail()}."

    def detail(self) -> str:
        return ""


class Arrived(Entry):
    how: str

    def text(self) -> str:
        return f"{', '.join(self.units)} {self.how} {self.path[-1]}."


class Taken(Condition):
    hex: Hex
    by: Literal["me", "enemy"] | None = None

    syntax = "{hex} [is] taken [by {by}]"
    help = "Since you sent these orders, a side has put a ground unit in that hex, where it had none."
    example = "3924 taken by enemy"

    def holds(self, situation: Situation) -> bool:
        return any(taken_alarm(self.hex, by) in situation.alarms for by in ([self.by] if self.by else ["me", "enemy"]))


def dependants(state: State, name: str) -> list[str]:
    """Return the helicopters on the map that would be lost with this unit, their headquarters (10.31)."""
    if state.counter(name).kind != "headquarters":
        return []
    helicopters = state.in_box(state.counter(name).side, "map", "helicopter")
    return [each for each in helicopters if state.headquarters_of(each) == name]


def by_strength(state: State, names: Iterable[str], by: str = "strongest", first: Sequence[str] = ()) -> list[str]:
    """Sort the units as a standing order says: those that it lists, and then the strongest or the weakest."""
    ranked = sorted(names, key=lambda name: -sum(state.counter(n).worth for n in (name, *dependants(state, name))))
    return listed_first(ranked if by == "strongest" else ranked[::-1], first)


def listed_first(names: Sequence[str], first: Sequence[str]) -> list[str]:
    return [*(name for name in dict.fromkeys(first) if name in names), *(name for name in names if name not in first)]


def eliminate(state: State, names: Iterable[str], cause: str) -> Flow[None]:
    """Take the units out of the game for good (8.62)."""
    for name in list(names):
        unit = state.units[name]
        state.units[name] = Unit(unit.side, "eliminated")
        yield from tell(ALL, Eliminated(name, unit.side, unit.hex, cause))
    yield from abandon_forts(state)


def abandon_forts(state: State) -> Flow[None]:
    """Remove each fortification that has no ground unit in it (9.33)."""
    manned = {unit.hex for name, unit in state.units.items() if name in state.pack.ground_units}
    for hex in [hex for hex in state.forts if hex not in manned]:
        yield from tell(ALL, FortificationLost(hex, state.pack.fortifications[state.forts.pop(hex)].name))


class OpenDecision(Decision[State]):
    """A decision whose choices both sides know. If there is only one, it is taken without asking."""

    def forced(self, view: State) -> Order | None:
        choices = list(self.choices(view))
        return choices[0].order if len(choices) == 1 else None


class Bombed(Event):
    """Reports a B-52 raid or an A-10 strike on a hex, or a missile fired at a ship."""

    side: Side
    weapon: str
    target: str
    die: int
    effect: str
    hex: str = ""
    bonus: int = 0

    def text(self) -> str:
        bonus = f", less {self.bonus} for helicopters" if self.bonus else ""
        return f"{self.weapon} on {self.target}: die {self.die}{bonus}, {self.effect}."

    def traces(self) -> Iterable[Trace]:
        return [Trace("attack", self.side, [self.hex])] if self.hex else []

    def alarms(self, side: Side) -> Iterable[str]:
        return [] if side == self.side else ["attacked"]

    def attack_name(self) -> str:
        return f"{self.weapon} on {self.target}"

    def attack_outcome(self) -> str:
        return self.effect


class Pick(Order):
    unit: Enemy

    syntax = "pick {unit}"
    help = "Choose the enemy unit that a result falls on."
    example = "pick 1RVGD"


class TargetsPolicy(Policy):
    by: Literal["strongest", "weakest"] = "strongest"
    first: list[Enemy] = []
    declines: bool = False

    syntax, example = "targets {by} [first {first}] [?declines unless optional]", "targets strongest first 1RVGD"
    help = (
        "Which enemy you pick in air combat, raids, strikes, missile and B-52 attacks, and overstacked hexes. "
        "`unless optional` picks none where you need not."
    )
    wording = "pick on|go for|aim at; biggest|largest = strongest; smallest = weakest; enemy ="


class PickTarget(Decision[State]):
    candidates: list[str]
    purpose: str
    cited: str
    optional: bool = False
    accepts, standing = (Pick, Hold), TargetsPolicy

    def prompt(self, view: State) -> str:
        if not self.candidates:
            return 'You have no pick left. Write "hold": you are asked so that your opponent cannot tell.'
        decline = ' Write "hold" to pick none.' if self.optional else ""
        return f"Pick the enemy unit to {self.purpose}: {', '.join(self.candidates)}.{decline}"

    def options(self, view: State, actor: str | None) -> Iterable[Option]:
        picks = [Option(Pick(name), view.units[name].hex or None, name) for name in self.candidates]
        return picks + [Option(Hold())] * self.optional

    def check(self, view: State, order: Pick | Hold) -> Pick | Hold:
        if not (order.unit in self.candidates if isinstance(order, Pick) else self.optional):
            raise Illegal(f"you must pick {' or '.join(self.candidates) or 'none'}", self.cited)
        return order

    def forced(self, view: State) -> Pick | None:
        return Pick(self.candidates[0]) if len(self.candidates) == 1 and not self.optional else None

    def decide(self, view: State, policy: TargetsPolicy) -> Pick | Hold:
        if not self.candidates or (self.optional and policy.declines):
            return Hold()
        return Pick(by_strength(view, self.candidates, policy.by, policy.first)[0])


def pick(side: Side, names: Sequence[str], purpose: str, rule: str, *, optional: bool = False) -> Flow[list[str]]:
    """Ask the side to pick a unit. Return it in a list, which is empty if there is none or the side declines."""
    if not names:
        return []
    answer = yield from ask(side, PickTarget(side, list(names), purpose, rule, optional))
    return [answer.unit] if isinstance(answer, Pick) else []


def eliminate_one(state: State, side: Side, names: Sequence[str], cause: str, rule: str) -> Flow[None]:
    yield from eliminate(state, (yield from pick(side, names, f"be eliminated {cause}", rule)), cause)


def fatigue_one(state: State, side: Side, names: Sequence[str], cause: str, rule: str) -> Flow[None]:
    if picked := (yield from pick(side, state.fresh(names), f"be fatigued by {cause}", rule)):
        state.fatigue(picked)
        yield from tell(ALL, Fatigued(picked, cause))
