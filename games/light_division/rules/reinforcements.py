"""Brings in reinforcements (15.1 to 15.3), the committed division (15.9) and the 10th Mountain (17.4)."""

from collections.abc import Iterable, Sequence
from typing import Literal

from games.kit.dice import d10
from games.kit.errors import Illegal, is_allowed, require_distinct, require_insisting
from games.kit.events import Event, PhaseBegan
from games.kit.fields import Unit as UnitName
from games.kit.flow import Flow, ask_both, tell
from games.kit.orders import Order, Policy
from games.kit.questions import Option, Plan
from games.kit.sides import ALL, Side
from games.kit.words import counted
from games.light_division.rules.units import by_strength, listed_first
from games.light_division.schema import Counter
from games.light_division.state import LAST_TURN, RED, US, Allowance, Box, State, Unit

LIGHT_DIVISION, AIR_ASSAULT_DIVISION = "29", "101"


class Committed(Event):
    die: int
    division: str
    says = "The US rolled {die}: the {division} Division is committed."


class ReinforcementsRolled(Event):
    side: str
    die: int
    delay: int
    result: str

    def text(self) -> str:
        delay = f", less {self.delay} for special forces" if self.delay else ""
        return f"{self.side} rolled {self.die} for reinforcements{delay}: {self.result}."


class Reinforced(Event):
    units: list[str]
    box: str

    def text(self) -> str:
        where = "Now available" if self.box == "display" else f"Placed in the {self.box.capitalize()} box"
        return f"{where}: {', '.join(self.units)}."


class Replaced(Event):
    unit: str
    by: str
    says = "{by} takes the place of {unit}."


class Choose(Order):
    units: list[UnitName] = []
    replacing: list[UnitName] = []
    anyway: bool = False

    syntax = "choose|buy [{units}] [replacing {replacing}] [anyway]"
    help = (
        "Take variable reinforcements. What you do not take is lost, so add `anyway` to take less than you can. "
        "`replacing` names the battalions of the 29th that 10th Mountain ones stand in for."
    )
    example = "choose HQ/82 1/504"
    wording = "take|pick|select|bring in|purchase|request"


class ReinforcementsPolicy(Policy):
    how: Literal["each-turn", "staff"] = "each-turn"
    first: list[UnitName] = []

    syntax = "reinforcements {how} [first {first}]"
    help = "Choose variable reinforcements each turn, or leave it to the staff, which starts with your wish list."
    example = "reinforcements staff first HQ/82 1/504"
    wording = "let the staff choose|let the staff pick = staff; choose|pick ="

    @classmethod
    def applies(cls, view: State) -> bool:
        return not view.sheet.introductory


def commit_division(state: State) -> Flow[None]:
    """Roll for the committed division: the 29th on an even roll, and the 101st on an odd one (15.9)."""
    if not state.sheet.introductory:
        face = yield from d10("committed division")
        state.division = AIR_ASSAULT_DIVISION if face % 2 else LIGHT_DIVISION
        yield from tell(ALL, Committed(face, "101st" if face % 2 else "29th"))


def reinforce(state: State, names: Sequence[str], box: Box) -> Flow[None]:
    """Put fresh units in a reinforcement box, or aircraft and ships on their display."""
    arrivals: dict[Box, list[str]] = {}
    for name in names:
        counter = state.counter(name)
        state.units[name] = Unit(counter.side, "display" if counter.arm in ("air", "naval") else box)
        arrivals.setdefault(state.units[name].box, []).append(name)
    for place, units in arrivals.items():
        yield from tell(ALL, Reinforced(units, place))


def unused(state: State, side: Side) -> list[Counter]:
    """Return the side's counters that have never been in play, without the special reinforcements (15.32, 15.34)."""
    nation = "US" if side == US else state.sheet.enemy
    counters = state.pack.counters.values()
    return [each for each in counters if each.nation == nation and not each.is_special and each.name not in state.units]


def roll_reinforcements(state: State) -> Flow[None]:
    if state.turn in (1, LAST_TURN):
        return
    yield from tell(ALL, PhaseBegan("Reinforcement Phase"))
    due = [force for force in state.pack.forces[state.scenario] if force.turn == state.turn]
    for box in dict.fromkeys(force.box for force in due):
        yield from reinforce(state, [force.unit for force in due if force.box == box], box)
    if not state.sheet.introductory:
        for side in (US, RED):
            yield from _roll_for(state, side)


def _roll_for(state: State, side: Side) -> Flow[None]:
    face, table = (yield from d10(f"{state.side_name(side)} reinforcements")), state.pack.reinforcements
    # Only as much of a delay as takes effect is reported: the rest would show how many teams are on long range.
    delay = min(state.delays.get(side, 0), face - min(table))
    row = table[face - delay]
    enemy = (row.iranian_units, row.iranian_air) if state.sheet.enemy == "IR" else (row.soviet_units, row.soviet_air)
    allowance = state.allowances[side] = Allowance(row.us_points, row.us_air) if side == US else Allowance(*enemy)
    yield from tell(ALL, ReinforcementsRolled(state.side_name(side), face, delay, _describe_allowance(side, allowance)))
    has_heavy_ship = any(state.counter(name).kind == "heavy-naval" for name in state.in_box(US, "display"))
    if side == US and row.us_heavy_ship and not has_heavy_ship:
        ships = [each.name for each in unused(state, US) if each.kind == "heavy-naval"]
        yield from reinforce(state, ships[:1], "display")


def _describe_allowance(side: Side, allowance: Allowance) -> str:
    ground = counted(allowance.ground, "point" if side == US else "unit")
    return f"{ground} and {counted(allowance.air, 'air unit')}" if allowance.air else ground


def _is_light_infantry(counter: Counter) -> bool:
    return counter.parent == LIGHT_DIVISION and counter.kind == "infantry"


def _may_choose(state: State, side: Side, counter: Counter) -> bool:
    """Tell whether a unit is on offer. For the US it needs a cost, and its division must be committed (15.33)."""
    if counter.arm in ("air", "naval"):
        return counter.arm == "air" and state.allowances[side].air != 0
    if side == RED:
        return counter.formation in state.sheet.pools
    if "mountain" in counter.traits and "mountain-division" not in state.options:
        return False
    return bool(counter.cost) and counter.parent not in {LIGHT_DIVISION, AIR_ASSAULT_DIVISION} - {state.division}


def on_offer(state: State, side: Side) -> list[str]:
    """Return the units that the side may choose from this turn."""
    return [each.name for each in unused(state, side) if _may_choose(state, side, each)]


def require_affordable(state: State, side: Side, names: Sequence[str]) -> None:
    """Raise `Illegal` unless all these units may be chosen together."""
    require_distinct(names)
    offered, allowance = on_offer(state, side), state.allowances[side]
    if refused := [name for name in names if name not in offered]:
        rule = "15.32" if refused[0] in state.units else "15.33" if side == US else "15.31"
        raise Illegal(f"{refused[0]} cannot be chosen", "15.34" if state.counter(refused[0]).arm == "air" else rule)
    ground = [state.counter(name) for name in names if state.counter(name).arm != "air"]
    if len(names) - len(ground) > allowance.air:
        raise Illegal(f"you may choose {counted(allowance.air, 'air unit')}", "15.34")
    if side == RED:
        _require_in_turn(state, ground)
    elif (cost := sum(each.cost for each in ground)) > allowance.ground:
        raise Illegal(f"that comes to {cost} points, and you have {allowance.ground}", "15.33")
    elif sum(map(_is_light_infantry, ground)) > len(_light_infantry_left(state)):
        raise Illegal("each 10th Mountain battalion takes the place of one of the 29th, and none is left", "17.4")


def _light_infantry_left(state: State) -> list[str]:
    return [each.name for each in unused(state, US) if _is_light_infantry(each) and "mountain" not in each.traits]


def _require_in_turn(state: State, ground: Sequence[Counter]) -> None:
    """Refuse too many units, or one from a formation whose forerunners are not used up (15.31)."""
    if len(ground) > (most := state.allowances[RED].ground):
        raise Illegal(f"you may choose {counted(most, 'unit')}", "15.31")
    pools = state.sheet.pools
    left = [each for each in unused(state, RED) if each.formation in pools and each not in ground]
    for counter in ground:
        if waiting := [each for each in left if pools.index(each.formation) < pools.index(counter.formation)]:
            raise Illegal(f"{counter.name} must wait until all of formation {waiting[0].formation} is chosen", "15.31")


def best_choice(view: State, side: Side, first: Sequence[str] = ()) -> list[str]:
    """Choose the wish list, and then the strongest units that could be brought onto the map."""
    chosen: list[str] = []

    def priority(name: str) -> tuple[int, int, int]:
        counter = view.counter(name)
        pool = view.sheet.pools.index(counter.formation) if side == RED and counter.formation in view.sheet.pools else 0
        stranded = side == US and counter.parent not in ("C", *(view.airheads.values() or ["82"]))
        worth = 20 if counter.kind == "headquarters" and (counter.airmobile or side == RED) else counter.worth
        if side == US and counter.arm != "air":
            worth = 12 * worth // (counter.cost + 2) - 10 * counter.is_artillery
        return pool, stranded and counter.arm != "air", -worth

    offered = sorted(on_offer(view, side), key=priority)
    # A wish from a later formation waits for that formation's turn (15.31).
    for name in sorted(listed_first(offered, first), key=lambda name: priority(name)[0]):
        if is_allowed(require_affordable, view, side, [*chosen, name]):
            chosen.append(name)
    return chosen


class ChooseReinforcements(Plan[State, Choose]):
    side: Side
    accepts, standing = (Choose,), ReinforcementsPolicy

    def prompt(self, view: State) -> str:
        groups: dict[str, list[str]] = {}
        for counter in map(view.counter, on_offer(view, self.side)):
            cost = f" at {counter.cost}" if counter.cost else ""
            label = f"{counter.formation} {counter.kind}{cost}" if counter.arm != "air" else "aircraft"
            groups.setdefault(label, []).append(counter.name)
        offer = "; ".join(f"{label}: {', '.join(names)}" for label, names in groups.items())
        order = f" Formations are used up in the order {', '.join(view.sheet.pools)}." if self.side == RED else ""
        allowance = _describe_allowance(self.side, view.allowances[self.side])
        return f"Choose reinforcements: you have {allowance}, and lose what you leave.{order} On offer are {offer}."

    def options(self, view: State, actor: str | None, earlier: Sequence[Choose]) -> Iterable[Option]:
        options = [Option(Choose([name]), label=view.counter(name).kind) for name in self._left(view, earlier)]
        return (
            [*options, Option(Choose(anyway=True), label="no more")] if options and not _insists(earlier) else options
        )

    def _left(self, view: State, orders: Sequence[Choose]) -> list[str]:
        """Return the units that could still be added to these orders."""
        chosen = [name for order in orders for name in order.units]
        replaced = [name for order in orders for name in order.replacing]
        offered = (name for name in on_offer(view, self.side) if name not in replaced)
        return [name for name in offered if is_allowed(require_affordable, view, self.side, [*chosen, name])]

    def check(self, view: State, order: Choose, earlier: Sequence[Choose]) -> Choose:
        require_affordable(view, self.side, [name for each in (*earlier, order) for name in each.units])
        require_distinct([name for each in (*earlier, order) for name in (*each.units, *each.replacing)])
        if len(order.replacing) > len(_mountain_troops(view, order.units)):
            raise Illegal("each battalion that is replaced needs a 10th Mountain battalion in the same line", "17.4")
        if refused := [name for name in order.replacing if name not in _light_infantry_left(view)]:
            raise Illegal(f"{refused[0]} is not an unused infantry battalion of the 29th", "17.4")
        return order

    def complete(self, view: State, orders: Sequence[Choose]) -> None:
        if left := self._left(view, orders):
            cost = f"you could still take a unit, such as {left[0]}, and what you leave is lost"
            remedy = "Add it." if orders else 'Write "choose" and the units that you want, or none.'
            require_insisting(_insists(orders), cost, "15.36", remedy)

    def forced(self, view: State) -> list[Choose] | None:
        return None if any(self.options(view, None, [])) else []

    def decide(self, view: State, policy: ReinforcementsPolicy) -> list[Choose] | None:
        return [Choose(best_choice(view, self.side, policy.first))] if policy.how == "staff" else None


def _insists(orders: Sequence[Choose]) -> bool:
    return any(order.anyway for order in orders)


def _mountain_troops(state: State, names: Sequence[str]) -> list[str]:
    return [name for name in names if "mountain" in state.counter(name).traits]


def _replace_light_infantry(state: State, orders: Sequence[Choose]) -> Flow[None]:
    """Retire a battalion of the 29th for each of the 10th Mountain: the one named, or else the weakest (17.4)."""
    named = {
        new: old
        for each in orders
        for new, old in zip(_mountain_troops(state, each.units), each.replacing, strict=False)
    }
    for name in _mountain_troops(state, [name for order in orders for name in order.units]):
        spare = [each for each in _light_infantry_left(state) if each not in named.values()]
        replaced = named.get(name) or by_strength(state, spare, "weakest")[0]
        state.units[replaced] = Unit(US, "replaced")
        yield from tell(ALL, Replaced(replaced, name))


def choose_reinforcements(state: State) -> Flow[None]:
    """Let both sides choose at once. What is not taken is lost (15.36)."""
    if not state.allowances:
        return
    plans = yield from ask_both(ChooseReinforcements(RED), ChooseReinforcements(US))
    state.allowances = {}
    yield from reinforce(state, [name for order in plans[US] for name in order.units], "airlift")
    yield from _replace_light_infantry(state, plans[US])
    yield from reinforce(state, [name for order in plans[RED] for name in order.units], "overland")
