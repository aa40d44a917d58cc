"""Hands each question to the part of the staff that knows about it."""

from collections.abc import Iterator

from games.kit.orders import Done, Pass, Policy
from games.kit.questions import AnyQuestion
from games.kit.sides import Side, other
from games.kit.staff import Chance, StaffLines
from games.second_fleet.rules.action import Acting, SegmentPolicy, idle_arms
from games.second_fleet.rules.activation import Activate, arms_left
from games.second_fleet.rules.cap import AssigningCap
from games.second_fleet.rules.combat.attack import ReplyPolicy
from games.second_fleet.rules.combat.coordination import CoordinationPolicy
from games.second_fleet.rules.combat.defense import AntiAirPolicy
from games.second_fleet.rules.deferred import MinorPhase, MinorPhasePolicy
from games.second_fleet.rules.setup import Grouping, SettingUp, SetUpPolicy
from games.second_fleet.rules.stacking import crowded_hexes
from games.second_fleet.rules.strategic import Allocating
from games.second_fleet.staff.air import next_flight
from games.second_fleet.staff.allocation import allocation, guards_wanted
from games.second_fleet.staff.deployment import set_up_orders
from games.second_fleet.staff.doctrines import Doctrine
from games.second_fleet.staff.intelligence import place_unseen
from games.second_fleet.staff.ships import next_sea_orders
from games.second_fleet.state import Arm, State

_PREFERENCE: tuple[Arm, ...] = ("submarine", "surface", "air")


def staff_orders(view: State, side: Side, question: AnyQuestion, doctrine: Doctrine) -> StaffLines:
    if isinstance(question, Acting):
        return _segment_orders(view, side, doctrine)
    if isinstance(question, Allocating):
        policies = [*_policies(view), _timing(doctrine)]
        return [*(f"standing {each}" for each in policies), *allocation(view, side, doctrine)]
    if isinstance(question, SettingUp):
        return set_up_orders(view, side, doctrine)
    if isinstance(question, Grouping):
        return question.decide(view, SetUpPolicy())
    assert isinstance(question, AssigningCap | MinorPhase)
    return question.decide(view, MinorPhasePolicy())


def _policies(view: State) -> Iterator[Policy]:
    """Yield the standing orders that the staff prefers to the defaults. Warheads wait for another's first use."""
    wanted: list[Policy] = [CoordinationPolicy("if-useful")]
    wanted += [AntiAirPolicy("nuclear"), ReplyPolicy("nuclear")] if view.politics.first_nuclear else []
    return (policy for policy in wanted if policy.applies(view))


def _timing(doctrine: Doctrine) -> SegmentPolicy:
    return SegmentPolicy("pass-last" if doctrine.timing == "early" else "pass-first")


def _segment_orders(view: State, side: Side, doctrine: Doctrine) -> StaffLines:
    if not view.arm:
        arm = _next_arm(view, side, doctrine)
        return [f"standing {_timing(doctrine)}", Activate(arm) if arm else Pass()]
    lines = next_flight(view, side, doctrine) if view.arm == "air" else next_sea_orders(view, side, doctrine)
    return lines or [Done(anyway=view.arm == "surface" and bool(crowded_hexes(view, side)))]


def _next_arm(view: State, side: Side, doctrine: Doctrine) -> Arm | None:
    """Choose the type for a segment, or None to pass.

    Aircraft go first if they have a target, since a ship that they hit is slow and weak. Otherwise they go last, when
    ships and submarines have detected what they can.
    """
    idle = idle_arms(view, side)
    arms = [arm for arm in arms_left(view, side) if arm not in idle]
    if not arms or (idle and doctrine.timing == "late"):
        return None
    if arms[1:] and "air" in arms and "surface" not in view.commands[other(side)].used:
        has_target = any(unit.detected for unit in view.afloat(other(side), "surface"))
        if has_target and next_flight(view, side, doctrine):
            return "air"
    return next(arm for arm in _PREFERENCE if arm in arms)


def guess_secrets(view: State, side: Side, chance: Chance) -> State:
    """Fill in a copy of a side's view: where the unseen enemy is, and which of its aircraft are assigned to CAP."""
    place_unseen(view, side, chance)
    enemy = other(side)
    flying = [unit.name for unit in view.aircraft(enemy) if unit.duty in ("cap", "cap-over")]
    view.intentions[enemy].cap = list(dict.fromkeys([*flying, *guards_wanted(view, enemy)]))
    return view
