"""Plays the Action Phase (4.0): three segments, in each of which both sides activate one type of unit."""

from collections.abc import Iterable, Sequence
from typing import Literal

from games.kit.commands import Command, Phase, commands_in
from games.kit.dice import d10
from games.kit.errors import require_insisting
from games.kit.events import Event
from games.kit.flow import Flow, ask, tell
from games.kit.orders import Done, Order, Pass, Policy
from games.kit.questions import Option
from games.kit.sides import ALL, Side, other
from games.kit.units import names_of, stacks_by_hex
from games.kit.words import listed
from games.second_fleet.rules import activation, airfields, cap, deep, invasion, logistics, mines, movement
from games.second_fleet.rules.activation import (
    ForceOrder,
    arms_left,
    arms_ready,
    choose_arm,
    combat_ships,
    forces_with,
    ready_units,
)
from games.second_fleet.rules.combat import attack
from games.second_fleet.rules.deferred import DeferredOrder
from games.second_fleet.rules.detection import share_markers
from games.second_fleet.rules.stacking import crowded_hexes, thin_stacks
from games.second_fleet.state import SIDE_NAMES, Arm, State, Unit, side_rolled

SEGMENTS = 3
_MOST_NAMED = 5
_TOPICS = (movement, attack, activation, cap, invasion, deep, mines, logistics, airfields)
_ORDERS = commands_in(Command, *_TOPICS)
_FORCE_ORDERS = commands_in(ForceOrder, *_TOPICS)
DEFERRED_ORDERS = commands_in(DeferredOrder, *_TOPICS)
_PLAIN_ORDERS = [kind for kind in _ORDERS if kind not in DEFERRED_ORDERS]
_UNITS = {"surface": "ships", "submarine": "submarines", "air": "aircraft"}
_CHOOSING = "Choose a unit, then a hex to go to or an enemy to attack. Finish with one stack before the next."
_GROUPING = "Ships in one hex defend better as a group: form it before any ship acts."


class SegmentBegan(Event):
    turn: int
    segment: int
    die: int
    first: str
    says, heading = "Turn {turn}, Action Segment {segment}: on a roll of {die}, {first} goes first", True


class SegmentPolicy(Policy):
    when: Literal["pass-first", "pass-last"] = "pass-first"

    syntax, example = "segments {when}", "segments pass-last"
    help = "When to pass with a unit type that has nothing to activate. Passing first saves your real moves for last."


def idle_arms(state: State, side: Side) -> list[Arm]:
    """Return the types with nothing to activate. A type with an unseen unit is left out: a quick pass would tell."""
    unseen = {unit.arm for unit in state.in_play(side) if not state.is_seen(unit)}
    return [arm for arm in arms_left(state, side) if arm not in unseen and not ready_units(state, side, arm)]


class Acting(Phase[State]):
    accepts, standing = (*_ORDERS, Done, Pass), SegmentPolicy
    advice = (_CHOOSING, _GROUPING)

    def phase(self, view: State) -> str:
        return f"{view.turn} {view.segment} {self.side}"

    def prompt(self, view: State) -> str:
        arms, targets = arms_ready(view, self.side), self._targets_in_words(view)
        if any(unit.arm == "surface" for unit in self._targets(view)):
            targets += self._missile_ranges(view, [view.arm] if view.arm else arms)
        if not self.actors(view):
            return "You have nothing left to activate. End the phase with done."
        if view.arm:
            return f"Go on moving and attacking with your {_UNITS[view.arm]}, or end the phase with done. {targets}"
        choice = ": one type only, which your first order chooses" if arms[1:] else ""
        loose = stacks_by_hex(ship for ship in view.afloat(self.side, "surface") if not ship.group).values()
        grouping = "surface" in arms and any(combat_ships(stack) > 1 for stack in loose)
        wanted = f"Move and attack with your {listed((_UNITS[arm] for arm in arms), 'or')}{choice}."
        return " ".join([wanted, _CHOOSING, "End the phase with done.", *[_GROUPING] * grouping, targets])

    def click_prompt(self, view: State) -> str:
        if not self.actors(view):
            return "You have nothing left to move. Press Send and end phase."
        arms = [view.arm] if view.arm else arms_ready(view, self.side)
        choice = " Only one type acts in this phase: your first order chooses it." * (len(arms) > 1)
        return (
            f"Tap one of your {listed((_UNITS[arm] for arm in arms), 'or')}, then a hex to go to or an enemy to "
            f"attack. Press Send and end phase when all have gone.{choice} {self._targets_in_words(view)}"
        )

    def _targets(self, view: State) -> list[Unit]:
        return [unit for unit in view.afloat(other(self.side)) if unit.detected and not view.is_safe_port(unit.hex)]

    def _targets_in_words(self, view: State) -> str:
        safe = names_of(unit for unit in view.afloat(other(self.side)) if unit.detected and view.is_safe_port(unit.hex))
        targets = f"Detected, and so open to attack: {', '.join(names_of(self._targets(view))) or 'no enemy unit'}."
        return f"{targets} In port, and so safe from attack: {', '.join(safe)}." if safe else targets

    def _missile_ranges(self, view: State, arms: Sequence[Arm]) -> str:
        """Say how far the units that can still act can fire SSMs, the longest range first."""
        names: dict[int, list[str]] = {}
        for unit in (unit for arm in arms if arm != "air" for unit in ready_units(view, self.side, arm)):
            if (face := view.face(unit)).ssm:
                names.setdefault(face.ssm_range, []).append(unit.name)
        ranges = (f"{far} for {listed(names[far], most=_MOST_NAMED)}" for far in sorted(names, reverse=True))
        return f" Your missiles' range in hexes is {'; '.join(ranges)}." if names else ""

    def actors(self, view: State) -> Sequence[str]:
        under_way = names_of(view.surviving(view.active.units)) if view.active else []
        arms = [view.arm] if view.arm else arms_left(view, self.side)
        return [*under_way, *(unit.name for arm in arms for unit in ready_units(view, self.side, arm))]

    def options(self, view: State, actor: str | None) -> Iterable[Option]:
        for force in forces_with(view, view.units[actor]) if actor else ():
            yield from (option for kind in _FORCE_ORDERS for option in kind.options_for(view, force))
        for kind in _PLAIN_ORDERS:
            yield from kind.options(view, self.side, actor)
        if not actor:
            yield Option(Done(anyway=bool(self._crowded(view))) if view.arm else Pass())
        yield from (option for kind in DEFERRED_ORDERS for option in kind.options(view, self.side, actor))

    def _crowded(self, view: State) -> list[str]:
        return crowded_hexes(view, self.side) if view.arm == "surface" else []

    def check(self, view: State, order: Order) -> Order:
        """Check an order. The stacking limit applies only as the surface segment ends (6.0)."""
        if isinstance(order, Done | Pass) and (crowded := self._crowded(view)):
            cost = f"{crowded[0]} holds more than 12 combat ships, so some would be sent to a hex nearby"
            require_insisting(order == Done(anyway=True), cost, "6.0", "Move some out first.")
        return super().check(view, order)

    def remarkable(self, answer: Sequence[Order]) -> bool:
        return False

    def forced(self, view: State) -> Pass | None:
        return Pass() if not view.arm and idle_arms(view, self.side) == arms_left(view, self.side) else None

    def decide(self, view: State, policy: SegmentPolicy) -> Pass | None:
        return Pass() if not view.arm and policy.when == "pass-first" and idle_arms(view, self.side) else None


def open_segment(state: State) -> Flow[None]:
    state.segment += 1
    roll = yield from d10(f"who goes first in Action Segment {state.segment}")
    state.first = state.side = side_rolled(roll)
    state.phase = "action"
    yield from tell(ALL, SegmentBegan(state.turn, state.segment, roll, SIDE_NAMES[state.first]))


def act(state: State) -> Flow[None]:
    """Ask the acting side for one order, and carry it out."""
    order = yield from ask(state.side, Acting(state.side))
    yield from order.carry_out(state, state.side) if isinstance(order, Command) else _end_segment(state)


def _end_segment(state: State) -> Flow[None]:
    """End a side's segment. A pass uses up a type (4.5): an idle one, or else the first of air, submarine, surface."""
    if not state.arm:
        yield from choose_arm(state, [*idle_arms(state, state.side), *arms_left(state, state.side)][0], passing=True)
    if state.arm == "surface":
        yield from thin_stacks(state, state.side)
    yield from share_markers(state)
    state.arm, state.active, state.activated, state.hunted, state.foreign_strikes = None, None, [], [], 0
    if state.side == state.first:
        state.side = other(state.side)
    else:
        state.phase = "initiative" if state.segment < SEGMENTS else "stand-down"
