"""Combat air patrol (8.0)."""

from collections import Counter
from collections.abc import Iterable, Sequence

from games.kit.errors import Illegal, is_allowed
from games.kit.fields import ratio_parts
from games.kit.flow import Flow, ask_plan, tell
from games.kit.orders import Hold, Order
from games.kit.questions import Option, Plan
from games.kit.sides import ALL, SIDES, Side
from games.second_fleet.airfields import anti_air_of, check_can_fly, check_deck
from games.second_fleet.choices import YesOrNo
from games.second_fleet.damage import destroy
from games.second_fleet.events import Patrolling
from games.second_fleet.orders import Patrol, Proceed
from games.second_fleet.policies import CapPolicy, InterceptPolicy
from games.second_fleet.state import DESTROYED, State, Unit
from games.second_fleet.units import aircraft, damage_to, has_trait, hex_of, is_seen, names, own, surviving

CAP_RANGE, CAP_PER_BASE = 4, 3


def patrols(state: State, side: Side) -> dict[str, list[Unit]]:
    """The missions that are still on station. All the units over one hex are one mission (8.1)."""
    found: dict[str, list[Unit]] = {}
    for unit in aircraft(state, side):
        if unit.duty == "cap" and (hex := hex_of(state, unit)):
            found.setdefault(hex, []).append(unit)
    return found


def cap_strength(state: State, patrol: Sequence[Unit], hex: str, *, jammed: bool) -> int:
    """A mission's Anti-Air value in a hex. Unless an airfield takes part, it falls with the range (8.2, 12.3)."""
    value = sum(anti_air_of(state, unit, hex) for unit in patrol) - 2 * jammed
    if all(unit.carrier for unit in patrol):
        radars = [has_trait(state, unit, "helicopter") for unit in patrol if unit.type == "AEW"]
        line = state.pack.charts.carrier_cap_eighths["none" if not radars else "helicopter" if all(radars) else "aew"]
        value = -(-value * line[state.distance(hex_of(state, patrol[0]), hex) - 1] // 8)
    return max(1, value)


def check_patrol(state: State, units: Sequence[Unit]) -> None:
    for unit in units:
        own(state, unit.name, "INT", "AEW", what="an INT or AEW unit", rule="8.1")
        check_can_fly(state, unit)
    if max(Counter(unit.carrier or unit.hex for unit in units).values(), default=0) > CAP_PER_BASE:
        raise Illegal("an airfield or carrier can put only three units on CAP", "8.1")
    if max(Counter(hex_of(state, unit) for unit in units if unit.type == "AEW").values(), default=0) > 1:
        raise Illegal("a CAP mission can have only one AEW unit", "12.2")
    check_deck(state, units, 2, "fly CAP")


def legal_patrol(state: State, wanted: Iterable[str]) -> list[str]:
    chosen: list[Unit] = []
    for unit in surviving(state, wanted):
        chosen += [unit] if is_allowed(check_patrol, state, [*chosen, unit]) else []
    return names(chosen)


class AssigningCap(Plan[State, Patrol]):
    side: Side

    accepts, standing = (Patrol,), CapPolicy

    def prompt(self, view: State) -> str:
        return f"CAP Phase. Up to three of these can patrol over each base: {', '.join(self.actors(view))}."

    def actors(self, view: State) -> Sequence[str]:
        fighters = (unit for unit in aircraft(view, self.side) if unit.type in ("INT", "AEW"))
        return [unit.name for unit in fighters if is_allowed(check_can_fly, view, unit)]

    def options(self, view: State, actor: str | None, earlier: Sequence[Patrol]) -> Iterable[Option]:
        return [Option(Patrol([actor]))] if actor and is_allowed(self.check, view, Patrol([actor]), earlier) else []

    def check(self, view: State, order: Patrol, earlier: Sequence[Patrol]) -> Patrol:
        listed = dict.fromkeys(name for each in (*earlier, order) for name in each.units)
        check_patrol(view, [own(view, name) for name in listed])
        return order

    def remarkable(self, answer: Sequence[Order]) -> bool:
        return False

    def forced(self, view: State) -> list[Patrol] | None:
        compulsory = "compulsory-cap" in view.rules.special and self.side == "b"
        return [Patrol(legal_patrol(view, self.actors(view)))] if compulsory else None

    def decide(self, view: State, policy: CapPolicy) -> list[Patrol]:
        units = legal_patrol(view, view.intentions[self.side].cap if policy.how == "as-ordered" else ())
        return [Patrol(units)] if units else []


def launch_patrols(state: State, side: Side) -> Flow[None]:
    question = AssigningCap(side)
    if not question.actors(state):
        return
    listed = [name for order in (yield from ask_plan(side, question)) for name in order.units]
    if question.forced(state):
        listed = legal_patrol(state, (*dict.fromkeys((*listed, *question.actors(state))),))
    for name in listed:
        state.units[name].duty = "cap"
    for hex, patrol in patrols(state, side).items():
        # An airfield's part is told by itself, lest silence about it betray an unseen carrier in its hex.
        for seen in (True, False):
            if part := [unit for unit in patrol if is_seen(state, unit) == seen]:
                yield from tell(ALL if seen else side, Patrolling(names(part), state.board.label(hex)))


def land_patrols(state: State) -> Flow[None]:
    """A patrol whose carrier or airfield is gone is lost (8.4, 14.1)."""
    for unit in (unit for side in SIDES for unit in aircraft(state, side) if unit.duty in ("cap", "cap-over")):
        unit.duty = ""
        if (
            state.units[unit.carrier].status != "play"
            if unit.carrier
            else damage_to(state, unit.hex, "airfield") >= DESTROYED
        ):
            yield from destroy(state, unit, "lost, with nowhere to land")


class Intercepting(YesOrNo):
    raiders: list[str]
    hex: str
    strength: int
    against: int
    last_chance: bool
    """Whether waiting could gain nothing, or the raid could strike from where it is."""

    word, standing = "intercept", InterceptPolicy

    def prompt(self, view: State) -> str:
        raid, patrol = ", ".join(self.raiders), ", ".join(self.units)
        return f"{raid} entered {self.hex}. {patrol} can intercept now, at {self.strength} to {self.against}, or hold."

    def subjects(self, view: State) -> Sequence[str]:
        return [*self.units, *(carrier for name in self.units if (carrier := view.units[name].carrier))]

    def decide(self, view: State, policy: InterceptPolicy) -> Proceed | Hold:
        attack, defense = ratio_parts(policy.odds) if policy.odds else (0, 1)
        timely = policy.when == "early" or (policy.when == "best" and self.last_chance)
        return self.answer(timely and self.strength * defense >= self.against * attack)
