"""The Action Phase (4.0): three segments, in each of which both sides activate one type of unit."""

from collections.abc import Iterable, Iterator, Sequence

import msgspec

from games.kit.errors import Illegal
from games.kit.flow import Flow, ask, tell
from games.kit.orders import Done, Order, Pass
from games.kit.questions import Action, Option
from games.kit.sides import ALL, Side, other
from games.second_fleet import activation
from games.second_fleet.activation import (
    arms_left,
    check_arm,
    choose_arm,
    force_of,
    plan_attack,
    plan_voyage,
    ready_units,
)
from games.second_fleet.ahead import AHEAD, Ahead, ahead_options, check_ahead, note, usable_ahead
from games.second_fleet.combat.odds import forecast
from games.second_fleet.combat.resolving import attack
from games.second_fleet.detection import share_markers
from games.second_fleet.events import SegmentBegan
from games.second_fleet.flights import plan_transfer
from games.second_fleet.flying import Sortie
from games.second_fleet.groups import check_grouping, regroup
from games.second_fleet.offers import offers_for
from games.second_fleet.orders import Activate, Arm, Attack, Disband, Form, Move
from games.second_fleet.policies import SegmentPolicy
from games.second_fleet.sailing import sail
from games.second_fleet.state import SIDE_NAMES, State
from games.second_fleet.units import afloat, die, is_seen, names, side_rolled, surviving

Command = Activate | Move | Attack | Form | Disband | Done | Pass | Ahead
SEGMENTS = 3


def idle_arms(state: State, side: Side) -> list[Arm]:
    """An unseen unit's type is never passed for, since the quick pass would betray its plight."""
    unseen = {
        unit.arm
        for unit in state.units.values()
        if unit.side == side and unit.status == "play" and not is_seen(state, unit)
    }
    return [arm for arm in arms_left(state, side) if arm not in unseen and not ready_units(state, side, arm)]


class Acting(Action[State, Command]):
    side: Side

    accepts, standing = (Move, Attack, Form, Disband, Activate, *AHEAD, Done, Pass), SegmentPolicy

    def phase(self, view: State) -> str:
        return f"{view.turn} {view.segment} {self.side}"

    def prompt(self, view: State) -> str:
        if view.arm:
            return f"Go on activating your {view.arm} units, then write done."
        arms = [arm for arm in arms_left(view, self.side) if ready_units(view, self.side, arm)]
        targets = ", ".join(unit.name for unit in afloat(view, other(self.side)) if unit.detected)
        groups = " Form any groups before a ship acts." if "surface" in arms else ""
        choice = ": one type only, which your first order chooses" if arms[1:] else ""
        return (
            f"Activate your {' or '.join(arms) or 'remaining'} units{choice}. "
            f"Give each stack's orders together, then write done.{groups} "
            f"Detected, and so open to attack: {targets or 'no enemy unit'}. {view.rules.objective}"
        ).strip()

    def usable(self, view: State) -> Sequence[type[Order]]:
        has_ships = "surface" in arms_left(view, self.side) and afloat(view, self.side, "surface")
        grouping: list[type[Order]] = [Form, Disband] if has_ships else []
        return [Move, Attack, *grouping, Activate, *usable_ahead(view, self.side), Done, Pass]

    def actors(self, view: State) -> Sequence[str]:
        under_way = names(surviving(view, view.active.units)) if view.active else []
        arms = [view.arm] if view.arm else arms_left(view, self.side)
        return [*under_way, *(unit.name for arm in arms for unit in ready_units(view, self.side, arm))]

    def options(self, view: State, actor: str | None) -> Iterable[Option]:
        if actor:
            return [*offers_for(view, view.units[actor]), *ahead_options(view, self.side, actor)]
        arms = [] if view.arm else arms_left(view, self.side)
        ending = Option(Done() if view.arm else Pass())
        return [*(Option(Activate(arm)) for arm in arms), ending, *ahead_options(view, self.side, None)]

    def check(self, view: State, order: Command) -> Command:
        if isinstance(order, Activate):
            check_arm(view, order.arm)
        elif isinstance(order, Form | Disband):
            check_arm(view, "surface")
            if view.activated:
                raise Illegal("groups change only before the segment's first ship is activated", "6.2")
            check_grouping(view, self.side, order)
        elif isinstance(order, Attack):
            strike = plan_attack(view, order, routed=False)[0]
            return msgspec.structs.replace(order, kind=strike.kind, base=strike.base)
        elif isinstance(order, Move):
            return _checked_move(view, order)
        elif not isinstance(order, Done | Pass):
            check_ahead(view, self.side, order)
        return order

    def describe(self, view: State, order: Command) -> Iterator[str]:
        if isinstance(order, Attack):
            strike, flight = plan_attack(view, order)
            if flight:
                length = len(flight.out) + len(flight.home)
                yield f"Flies {length} of {flight.allowance} hexes, attacking from {strike.origin}"
            yield from forecast(view, strike)
        elif isinstance(order, Move) and force_of(view, order.units)[0].arm != "air":
            yield f"Path: {' - '.join([*order.via, order.to or ''])}"
        elif isinstance(order, AHEAD):
            yield "Kept, in secret, for its phase"

    def remarkable(self, answer: Sequence[Order]) -> bool:
        return False

    def forced(self, view: State) -> Pass | None:
        return Pass() if not view.arm and idle_arms(view, self.side) == arms_left(view, self.side) else None

    def decide(self, view: State, policy: SegmentPolicy) -> Pass | None:
        return Pass() if not view.arm and policy.when == "pass-first" and idle_arms(view, self.side) else None


def _checked_move(view: State, order: Move) -> Move:
    force = force_of(view, order.units)
    if force[0].arm == "air":
        plan_transfer(view, force, order)
        return order
    *via, to = plan_voyage(view, force, order)
    return Move(order.units, to, via=via, fast=order.fast)


def open_segment(state: State) -> Flow[None]:
    state.segment += 1
    roll = yield from die(f"who goes first in Action Segment {state.segment}")
    state.first = state.side = side_rolled(roll)
    state.phase = "action"
    yield from tell(ALL, SegmentBegan(state.turn, state.segment, roll, SIDE_NAMES[state.first]))


def act(state: State) -> Flow[None]:
    """One order."""
    side = state.side
    order = yield from ask(side, Acting(side))
    if isinstance(order, Done | Pass):
        yield from _hand_over(state)
    elif isinstance(order, Activate):
        yield from choose_arm(state, order.arm)
    elif isinstance(order, Form | Disband):
        yield from choose_arm(state, "surface")
        yield from regroup(state, side, order)
    elif isinstance(order, Move):
        yield from _move(state, order)
    elif isinstance(order, Attack):
        yield from _attack(state, order)
    else:
        note(state, side, order)


def _move(state: State, order: Move) -> Flow[None]:
    force = force_of(state, order.units)
    flight = plan_transfer(state, force, order) if force[0].arm == "air" else None
    active = yield from activation.begin(state, force)
    active.moved = True
    yield from (
        Sortie(state, flight).fly() if flight else sail(state, force, [*order.via, order.to or ""], fast=order.fast)
    )


def _attack(state: State, order: Attack) -> Flow[None]:
    strike, flight = plan_attack(state, order)
    active = yield from activation.begin(state, surviving(state, strike.force))
    active.attacks.append(activation.attack_slot(strike.kind))
    yield from Sortie(state, flight).fly() if flight else attack(state, strike)


def _hand_over(state: State) -> Flow[None]:
    """A pass spends a type too (4.5): an idle one if there is one, and else air, submarine and surface in turn."""
    if not state.arm:
        yield from choose_arm(state, [*idle_arms(state, state.side), *arms_left(state, state.side)][0], passing=True)
    yield from share_markers(state)
    state.arm, state.active, state.activated, state.hunted, state.foreign_strikes = None, None, [], [], 0
    if state.side == state.first:
        state.side = other(state.side)
    else:
        state.phase = "initiative" if state.segment < SEGMENTS else "stand-down"
