"""Applies a combat's result (8.6): the losses, the advance, and the retreat of a mobile defence."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Literal, NamedTuple

from games.kit.commands import Decision
from games.kit.errors import Illegal, require_distinct, require_insisting
from games.kit.fields import Hex, Unit
from games.kit.flow import Flow, ask, tell
from games.kit.orders import Hold, Order, Policy
from games.kit.questions import Option
from games.kit.scene import Trace
from games.kit.sides import ALL, Side, other
from games.kit.words import counted
from games.light_division.rules.movement import mobility_of
from games.light_division.rules.strength import Battle
from games.light_division.rules.supply import sources
from games.light_division.rules.units import Entry, OpenDecision, abandon_forts, by_strength, dependants, eliminate
from games.light_division.schema import COMPANIES, Result
from games.light_division.state import State

RETREAT_LENGTH = 3


class Advanced(Entry):
    verb = "advanced"


def describe_result(result: Result, battle: Battle, *, mobile: bool) -> str:
    if result.startswith("NE"):
        return "no effect"
    if result == "AE" or (result[0] == "A" and battle.amphibious):
        return "the attackers are eliminated"
    if result == "DE":
        return "the defenders are eliminated"
    if result[0] == "D" and mobile:
        return "the defenders retreat" + (" and lose a unit" if result == "D2" else "")
    who, units = ("attackers", battle.attackers) if result[0] == "A" else ("defenders", battle.defenders)
    if len(units) < int(result[1]):
        return f"the {who} lose {'the only' if len(units) == 1 else 'every'} unit that fought"
    return f"the {who} lose {counted(int(result[1]), 'unit')}"


def apply_result(state: State, battle: Battle, result: Result, *, mobile: bool) -> Flow[None]:
    """Apply a result. AE and DE take whole hexes (8.62), and numbered losses only contributors (8.63, 8.65)."""
    if result[0] == "A" and battle.amphibious:
        yield from eliminate(state, battle.attackers, "on the beach")
    elif result == "AE":
        yield from eliminate(state, state.units_in([state.units[name].hex for name in battle.attackers]), "in combat")
    elif result == "DE":
        yield from eliminate(state, state.units_in(battle.hexes), "in combat")
    elif result[0] == "D":
        if mobile:
            yield from retreat(state, state.units_in(battle.hexes))
        yield from take_losses(state, other(battle.side), battle.defenders, int(result[1]) - mobile)
    yield from eliminate(state, [name for name in battle.waves if state.units[name].hex], "in its human wave")
    if result[0] == "A" and result != "AE":
        yield from take_losses(state, battle.side, battle.attackers, int(result[1]) - len(battle.waves))


class Lose(Order):
    unit: Unit
    anyway: bool = False

    syntax = "lose {unit} [anyway]"
    help = "Choose the unit to be eliminated."
    example = "lose 1/325"


class LossesPolicy(Policy):
    by: Literal["weakest", "strongest"] = "weakest"
    first: list[Unit] = []

    syntax, example = "losses {by} [first {first}]", "losses weakest first 901"
    help = "Which of your largest units in a combat is eliminated."
    wording = "smallest = weakest; biggest|largest = strongest"


class ChooseLoss(OpenDecision):
    candidates: list[str]
    accepts, standing = (Lose,), LossesPolicy

    def prompt(self, view: State) -> str:
        return f"You must lose one of: {', '.join(self.candidates)}."

    def subjects(self, view: State) -> Sequence[str]:
        return view.with_formations(self.candidates)

    def choices(self, view: State) -> Iterable[Option]:
        return [Option(self._lose(view, name)) for name in self.candidates]

    def verify(self, view: State, order: Lose) -> Lose:
        if order.unit not in self.candidates:
            hint = f"Lose {' or '.join(self.candidates)}."
            raise Illegal("a loss falls on one of the largest units that gave a combat value", "8.65", hint)
        if self._lose(view, order.unit).anyway:
            helicopters = ", ".join(dependants(view, order.unit))
            require_insisting(order.anyway, f"{helicopters} would be lost with {order.unit}", "10.31")
        return order

    def _lose(self, view: State, name: str) -> Lose:
        """Return the order, which must insist if the unit's helicopters go with it and there is another choice."""
        return Lose(name, anyway=len(self.candidates) > 1 and bool(dependants(view, name)))

    def decide(self, view: State, policy: LossesPolicy) -> Lose:
        return self._lose(view, by_strength(view, self.candidates, policy.by, policy.first)[0])


def take_losses(state: State, side: Side, contributors: Sequence[str], losses: int) -> Flow[None]:
    """Eliminate the largest units first. Losses beyond the last contributor lapse (8.65)."""
    for _ in range(losses):
        sizes = {name: COMPANIES[state.counter(name).size] for name in contributors if state.units[name].hex}
        if not sizes:
            return
        largest = [name for name, size in sizes.items() if size == max(sizes.values())]
        answer = yield from ask(side, ChooseLoss(side, largest))
        yield from eliminate(state, [answer.unit], "in combat")


class Advance(Order):
    units: list[Unit]
    to: Hex

    syntax = "advance {units} to|into {to}"
    help = "Move activated attackers into a hex that the defenders have left."
    example = "advance 1/325 to 3924"


class AdvancePolicy(Policy):
    when: Literal["never", "objectives", "always"] = "never"

    syntax, example = "advance {when}", "advance objectives"
    help = "Whether to advance after an attack that does not say `advance`. `objectives` means into a control zone."
    wording = "objective|victory hex|victory hexes|control zone = objectives; only|into|onto ="


def may_advance(state: State, name: str, hex: str) -> bool:
    """Tell whether the unit may advance into the hex. Closed terrain stops it, and enemy zones do not (8.67)."""
    unit = state.units[name]
    steps = state.pack.map.steps(mobility_of(state, [name]))
    return hex in steps[unit.hex] and hex not in state.barred_to(unit.side)


def advancing(state: State, names: Sequence[str], hex: str) -> list[str]:
    """Return as many of the units as can advance into the hex."""
    party: list[str] = []
    for name in names:
        if may_advance(state, name, hex) and state.room_for([*party, name])(hex):
            party.append(name)
    return party


class MayAdvance(Decision[State]):
    units: list[str]
    hexes: list[str]
    accepts, standing = (Advance, Hold), AdvancePolicy

    def prompt(self, view: State) -> str:
        return f"{', '.join(self.units)} may advance into {' or '.join(self.hexes)}, or hold."

    def subjects(self, view: State) -> Sequence[str]:
        return view.with_formations(self.units)

    def options(self, view: State, actor: str | None) -> Iterable[Option]:
        for hex in self.hexes:
            party = advancing(view, self.units, hex)
            singly = [[name] for name in self.units if advancing(view, [name], hex) not in ([], party)]
            yield from (Option(Advance(names, hex), hex) for names in [party, *singly])
        yield Option(Hold())

    def decide(self, view: State, policy: AdvancePolicy) -> Advance | Hold:
        zoned = [hex for hex in self.hexes if any(hex in zone for zone in view.pack.zones.values())]
        hexes = {"never": [], "objectives": zoned, "always": self.hexes}[policy.when]
        return Advance(advancing(view, self.units, hexes[0]), hexes[0]) if hexes else Hold()

    def verify(self, view: State, order: Advance) -> Advance:
        require_distinct(order.units)
        for name in order.units:
            if name not in self.units:
                raise Illegal(f"{name} is not one of the activated attackers", "8.67")
            if order.to not in self.hexes or not may_advance(view, name, order.to):
                raise Illegal(f"{name} cannot advance into {order.to}", "8.67")
        view.require_room(order.units, order.to)
        return order


class AdvancePlan(NamedTuple):
    """Holds an attack's own `advance` clause. Without a hex, the target is tried first."""

    units: list[str]
    hex: str | None


def advance_after(state: State, battle: Battle, activated: list[str], plan: AdvancePlan | None) -> Flow[None]:
    """Let some or all of the activated attackers move into one of the attacked hexes, if all are empty (8.67)."""
    if state.units_in(battle.hexes):
        return
    names = [name for name in dict.fromkeys(plan.units) if name in activated] if plan else activated
    hexes = [hex for hex in ([plan.hex] if plan and plan.hex else battle.hexes) if advancing(state, names, hex)]
    if not hexes:
        return
    order: Advance | Hold = Advance(advancing(state, names, hexes[0]), hexes[0])
    if not plan:
        order = yield from ask(battle.side, MayAdvance(battle.side, names, hexes))
    if isinstance(order, Advance):
        party, path = state.with_helicopters(order.units), [state.units[order.units[0]].hex, order.to]
        state.fatigue(party)
        yield from tell(ALL, Advanced(party, battle.side, path, state.place(party, order.to)))
        yield from abandon_forts(state)


class Retreated(Entry):
    verb = "retreated"

    def traces(self) -> Iterable[Trace]:
        return [Trace("retreat", self.side, self.path)]


class Retreat(Order):
    units: list[Unit]
    to: Hex
    anyway: bool = False

    syntax = "retreat {units} to {to} [anyway]"
    help = "Say where units end their three-hex retreat."
    example = "retreat 101 to 3921"


class RetreatPolicy(Policy):
    way: Literal["to-supply", "to-objective"] = "to-supply"
    toward: Hex | None = None

    syntax, example = "retreat {way} [toward|towards {toward}]", "retreat to-supply toward 2629"
    help = "Among the hexes farthest from the enemy: the one nearest supply, a victory hex, or the hex you name."
    wording = (
        "toward supply|towards supply|toward my supply|towards my supply = to-supply; toward an objective|"
        "towards an objective|toward the nearest objective|towards the nearest objective = to-objective"
    )


def retreats(state: State, name: str) -> dict[str, list[str]]:
    """Return the legal ends of a unit's retreat that are farthest from the enemy, each with its path."""
    unit, mobility, terrain_map = state.units[name], mobility_of(state, [name]), state.pack.map
    closed = state.barred_to(unit.side) | (set() if mobility.flying else state.contested(unit.side))
    steps = terrain_map.steps(mobility)

    def may_step(here: str, there: str) -> bool:
        fords = mobility.motorized and terrain_map.river(here, there) and not terrain_map.way(here, there)
        return there not in closed and not fords

    paths = [[unit.hex]]
    for _ in range(RETREAT_LENGTH):
        paths = [[*path, to] for path in paths for to in steps[path[-1]] if to not in path and may_step(path[-1], to)]
    fits = state.room_for([name])
    ends = {path[-1]: path for path in paths if fits(path[-1])}
    enemies, distance = state.held_by(other(unit.side)), state.pack.grid.distance
    clearance = {end: min((distance(end, enemy) for enemy in enemies), default=0) for end in ends}
    return {end: ends[end] for end in sorted(ends) if clearance[end] == max(clearance.values())}


def can_retreat(state: State, battle: Battle) -> bool:
    return all(retreats(state, name) for name in state.units_in(battle.hexes))


class WhereToRetreat(Decision[State]):
    """Asks where units retreat to, until all have gone. A stack may split."""

    units: list[str]
    accepts, standing = (Retreat,), RetreatPolicy

    def remarkable(self, answer: Sequence[Order]) -> bool:
        return False

    def prompt(self, view: State) -> str:
        ways = "; ".join(f"{name} to {' or '.join(retreats(view, name))}" for name in self.units)
        return f"Retreat three hexes, as far from the enemy as you can: {ways}."

    def subjects(self, view: State) -> Sequence[str]:
        return view.with_formations(self.units[:1])

    def actors(self, view: State) -> Sequence[str]:
        return self.units

    def options(self, view: State, actor: str | None) -> Iterable[Option]:
        return [Option(order, order.to) for order in self._ways(view, actor)] if actor else []

    def _ways(self, view: State, name: str) -> list[Retreat]:
        return [Retreat([name], hex, bool(self._trapped(view, [name], hex))) for hex in retreats(view, name)]

    def _trapped(self, view: State, names: Sequence[str], hex: str) -> list[str]:
        """Return the other units that would have no retreat left once these had gone there."""
        after = view.supposing(names, hex=hex)
        return [name for name in self.units if name not in names and not retreats(after, name)]

    def verify(self, view: State, order: Retreat) -> Retreat:
        require_distinct(order.units)
        for name in order.units:
            if name not in self.units:
                raise Illegal(f"{name} is not retreating", "8.64")
            if order.to not in (ends := retreats(view, name)):
                raise Illegal(f"{name} cannot retreat to {order.to}", "8.64", f"It can go to {' or '.join(ends)}.")
        if not view.room_for(order.units)(order.to):
            raise Illegal(f"{order.to} would be overstacked", "8.64")
        if trapped := self._trapped(view, order.units, order.to):
            cost = f"{', '.join(trapped)} would be left with no retreat, and be eliminated"
            require_insisting(order.anyway, cost, "8.64", f"Retreat {trapped[0]} first.")
        return order

    def forced(self, view: State) -> Retreat | None:
        ends = list(retreats(view, self.units[0]))
        return Retreat(self.units, ends[0]) if len(self.units) == len(ends) == 1 else None

    def decide(self, view: State, policy: RetreatPolicy) -> Retreat:
        name, distance = self.units[0], view.pack.grid.distance
        goals = sources(view, view.units[name].side) if policy.way == "to-supply" else list(view.pack.victory_hexes)
        goals = [policy.toward] if policy.toward in view.pack.grid and policy.toward else goals

        def rank(order: Retreat) -> tuple[bool, int]:
            return order.anyway, min((distance(order.to, goal) for goal in goals), default=0)

        return min(self._ways(view, name), key=rank)


def _holds_the_way_open(state: State, names: Sequence[str], name: str) -> bool:
    """Tell whether a unit of another hex can get out only through this one's, and so should go before it."""
    gone, hex = state.supposing([name], hex=""), state.units[name].hex
    return not all(retreats(gone, each) for each in names if state.units[each].hex != hex)


def retreat(state: State, names: Sequence[str]) -> Flow[None]:
    """Retreat and fatigue the units, and eliminate those that have no retreat."""
    left = list(names)
    while left:
        able = [name for name in left if retreats(state, name)]
        if not able:
            yield from eliminate(state, left, "for want of a retreat")
            return
        side = state.units[able[0]].side
        able.sort(key=partial(_holds_the_way_open, state, list(able)))
        order = yield from ask(side, WhereToRetreat(side, able))
        for name, path in [(name, retreats(state, name)[order.to]) for name in order.units]:
            yield from tell(ALL, Retreated([name], side, path, state.place([name], order.to)))
        state.fatigue(order.units)
        yield from abandon_forts(state)
        left = [name for name in left if name not in order.units]
