"""Launches and lands combat air patrols, and asks whether they intercept (8.0)."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Literal

from games.kit.errors import Illegal, is_allowed
from games.kit.events import Event
from games.kit.fields import Ratio, ratio_parts
from games.kit.fields import Unit as UnitName
from games.kit.flow import Flow, ask_plan, tell
from games.kit.orders import Order, Policy
from games.kit.questions import Option, Plan
from games.kit.sides import ALL, SIDES, Side, Viewer
from games.kit.units import names_of, stacks_by_hex
from games.second_fleet.rules.airfields import anti_air_of, check_can_fly, check_deck
from games.second_fleet.rules.combat.air import column_for
from games.second_fleet.rules.damage import destroy
from games.second_fleet.rules.decisions import YesOrNo, meets_patrols, owns
from games.second_fleet.rules.deferred import DeferredOrder, MinorPhasePolicy
from games.second_fleet.state import DESTROYED, NATO, State, Unit

CAP_RANGE, CAP_PER_BASE = 4, 3


class Patrolling(Event):
    units: list[str]
    place: str
    says = "CAP over {place}: {units}."


def patrols(state: State, side: Side) -> dict[str, list[Unit]]:
    """Return the missions still on station, by hex. All the units over one hex are one mission (8.1)."""
    return stacks_by_hex(state.aircraft(side), lambda unit: state.hex_of(unit) if unit.duty == "cap" else None)


def cap_strength(state: State, patrol: Sequence[Unit], hex: str, *, jammed: bool) -> int:
    """Return a patrol's Anti-Air value in a hex. It falls with range unless an airfield takes part (8.2, 12.3)."""
    value = sum(anti_air_of(state, unit, hex) for unit in patrol) - 2 * jammed
    if all(unit.carrier for unit in patrol):
        radars = [state.has_trait(unit, "helicopter") for unit in patrol if unit.type == "AEW"]
        line = state.pack.charts.carrier_cap_eighths["none" if not radars else "helicopter" if all(radars) else "aew"]
        value = -(-value * line[state.distance(state.hex_of(patrol[0]), hex) - 1] // 8)
    return max(1, value)


def cap_modifiers(state: State, patrol: Sequence[Unit], hex: str, *, jammed: bool) -> list[str]:
    """Say what has changed a patrol's Anti-Air value. The range is left out if its carrier is unseen."""
    values = sum(anti_air_of(state, unit, hex) for unit in patrol)
    dimmed = values - sum(state.face(unit).anti_air for unit in patrol)
    notes = [f"{dimmed} darkness"] * bool(dimmed) + ["-2 jamming"] * jammed
    lost = cap_strength(state, patrol, hex, jammed=jammed) - (values - 2 * jammed)
    if lost < 0 and all(state.is_seen(unit) for unit in patrol):
        notes.append(f"{lost} at range {state.distance(state.hex_of(patrol[0]), hex)}")
    return notes


def check_patrol(state: State, units: Sequence[Unit]) -> None:
    for unit in units:
        state.unit_in_play(unit.name, "INT", "AEW", what="an INT or AEW unit", rule="8.1")
        check_can_fly(state, unit)
    if max(Counter(unit.carrier or unit.hex for unit in units).values(), default=0) > CAP_PER_BASE:
        raise Illegal("an airfield or carrier can put only three units on CAP", "8.1")
    if max(Counter(state.hex_of(unit) for unit in units if unit.type == "AEW").values(), default=0) > 1:
        raise Illegal("a CAP mission can have only one AEW unit", "12.2")
    check_deck(state, units, 2, "fly CAP")


def legal_patrol(state: State, wanted: Iterable[str]) -> list[str]:
    chosen: list[Unit] = []
    for unit in state.surviving(wanted):
        chosen += [unit] if is_allowed(check_patrol, state, [*chosen, unit]) else []
    return names_of(chosen)


class CapOrder(DeferredOrder):
    """Changes the list of aircraft that a side puts up in each CAP Phase."""

    units: list[UnitName]

    def check_early(self, view: State, side: Side) -> None:
        for name in self.units:
            view.unit_in_play(name, "INT", "AEW", what="an INT or AEW unit", rule="8.1")

    @classmethod
    def is_usable(cls, view: State, side: Side) -> bool:
        return any(unit.type in ("INT", "AEW") for unit in view.aircraft(side))


class Patrol(CapOrder):
    syntax = "assign {units} to cap"
    help = "Fly combat air patrol over their own base, from the next CAP Phase until they are released."
    example = "assign F14/1 F14/2 E2 to cap"
    wording = "combat air patrol = cap; cap > cap; launch|keep|maintain|stay"

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        state.intentions[side].cap = list(dict.fromkeys(self.units + state.intentions[side].cap))
        yield from ()

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterable[Option]:
        return [Option(cls([actor]))] if actor and actor not in view.intentions[side].cap else []


class Release(CapOrder):
    syntax = "release {units}"
    help = "Take aircraft off combat air patrol from the next CAP Phase."
    example = "release F14/2"
    wording = "stand down|take off cap; from cap|off cap ="

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        state.intentions[side].cap = [name for name in state.intentions[side].cap if name not in self.units]
        yield from ()

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterable[Option]:
        return [Option(cls([actor]))] if actor and actor in view.intentions[side].cap else []


def _must_patrol(view: State, side: Viewer | None) -> bool:
    return "compulsory-cap" in view.rules.special and side == NATO


class CapPolicy(MinorPhasePolicy):
    syntax, example = "cap {how}", "cap none"
    help = "Each turn, put up the aircraft that you have assigned to CAP."

    @classmethod
    def applies(cls, view: State) -> bool:
        return owns(view, ("INT", "AEW")) and not _must_patrol(view, view.viewer)


class AssigningCap(Plan[State, Patrol]):
    side: Side

    accepts, standing = (Patrol,), CapPolicy

    def prompt(self, view: State) -> str:
        return f"CAP Phase. Up to three of these can patrol over each base: {', '.join(self.actors(view))}."

    def actors(self, view: State) -> Sequence[str]:
        fighters = (unit for unit in view.aircraft(self.side) if unit.type in ("INT", "AEW"))
        return [unit.name for unit in fighters if is_allowed(check_can_fly, view, unit)]

    def options(self, view: State, actor: str | None, earlier: Sequence[Patrol]) -> Iterable[Option]:
        return [Option(Patrol([actor]))] if actor and is_allowed(self.check, view, Patrol([actor]), earlier) else []

    def check(self, view: State, order: Patrol, earlier: Sequence[Patrol]) -> Patrol:
        listed = dict.fromkeys(name for each in (*earlier, order) for name in each.units)
        check_patrol(view, [view.unit_in_play(name) for name in listed])
        return order

    def remarkable(self, answer: Sequence[Order]) -> bool:
        return False

    def forced(self, view: State) -> list[Patrol] | None:
        return [Patrol(legal_patrol(view, self.actors(view)))] if _must_patrol(view, self.side) else None

    def decide(self, view: State, policy: MinorPhasePolicy) -> list[Patrol]:
        units = legal_patrol(view, view.intentions[self.side].cap if policy.how == "as-ordered" else ())
        return [Patrol(units)] if units else []


def launch_patrols(state: State) -> Flow[None]:
    side, question = state.side, AssigningCap(state.side)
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
            if part := [unit for unit in patrol if state.is_seen(unit) == seen]:
                yield from tell(ALL if seen else side, Patrolling(names_of(part), state.board.label(hex)))


def land_patrols(state: State) -> Flow[None]:
    """Land every patrol, and destroy those whose carrier or airfield is gone (8.4, 14.1)."""
    for unit in (unit for side in SIDES for unit in state.aircraft(side) if unit.duty in ("cap", "cap-over")):
        unit.duty = ""
        sunk = unit.carrier and state.units[unit.carrier].status != "play"
        if sunk or (not unit.carrier and state.damage_to(unit.hex, "airfield") >= DESTROYED):
            yield from destroy(state, unit, "lost, with nowhere to land")


class InterceptPolicy(Policy):
    when: Literal["best", "early", "never"] = "best"
    odds: Ratio | None = None

    syntax, example = "intercept {when} [only at {odds} or better]", "intercept early"
    help = "`best` waits for a patrol's full strength, unless the raid could strike from where it is."
    wording = "always = best; at once|as early as possible|as soon as possible = early; cap|patrol ="

    @classmethod
    def applies(cls, view: State) -> bool:
        return meets_patrols(view, own_raids=False)


class Intercepting(YesOrNo):
    raiders: list[str]
    hex: str
    strength: int
    against: int
    last_chance: bool
    """Is true if waiting could gain nothing, or the raid could strike from where it is."""

    word, standing = "intercept", InterceptPolicy

    def prompt(self, view: State) -> str:
        raid, patrol = ", ".join(self.raiders), ", ".join(self.units)
        columns = view.pack.charts.cap_odds
        odds = f"{self.strength} to {self.against} (column {columns[column_for(columns, self.strength, self.against)]})"
        return f"{raid} entered {self.hex}. {patrol} can intercept now, at {odds}, or hold."

    def subjects(self, view: State) -> Sequence[str]:
        return [*self.units, *(carrier for name in self.units if (carrier := view.units[name].carrier))]

    def decide(self, view: State, policy: InterceptPolicy) -> Order:
        attack, defense = ratio_parts(policy.odds) if policy.odds else (0, 1)
        timely = policy.when == "early" or (policy.when == "best" and self.last_chance)
        return self.answer(timely and self.strength * defense >= self.against * attack)


class Reconsidering(Intercepting):
    """Asks a patrol that has held whether it attacks after all, now that another has fought in this hex (8.2)."""

    def decide(self, view: State, policy: InterceptPolicy) -> Order:
        return self.answer(False)
