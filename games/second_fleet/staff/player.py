"""Hands each question to the part of the staff that knows about it."""

from collections.abc import Sequence

from games.kit.orders import Done, Order, Pass
from games.kit.questions import AnyQuestion
from games.kit.sides import Side
from games.second_fleet.rules.action import Acting, idle_arms
from games.second_fleet.rules.activation import Activate, arms_left
from games.second_fleet.rules.cap import AssigningCap
from games.second_fleet.rules.deferred import MinorPhase, MinorPhasePolicy
from games.second_fleet.rules.setup import Grouping, SettingUp, SetUpPolicy
from games.second_fleet.rules.stacking import crowded_hexes
from games.second_fleet.rules.strategic import Allocating
from games.second_fleet.staff.air import next_flight
from games.second_fleet.staff.planning import allocation, patrol_orders
from games.second_fleet.staff.ships import next_sea_order
from games.second_fleet.state import Arm, State

_PREFERENCE: tuple[Arm, ...] = ("submarine", "surface", "air")


def staff_orders(view: State, side: Side, question: AnyQuestion) -> Sequence[Order]:
    if isinstance(question, Acting):
        return [_next_order(view, side)]
    if isinstance(question, Allocating):
        return allocation(view, side)
    if isinstance(question, SettingUp):
        return patrol_orders(view, side, set()) if "no-strategic-air" in view.rules.special else []
    if isinstance(question, Grouping):
        return question.decide(view, SetUpPolicy())
    assert isinstance(question, AssigningCap | MinorPhase)
    return question.decide(view, MinorPhasePolicy())


def _next_order(view: State, side: Side) -> Order:
    """Return the next order of an Action Segment. Aircraft go last, when ships have detected what they can."""
    if view.arm:
        order = next_flight(view, side) if view.arm == "air" else next_sea_order(view, side)
        return order or Done(anyway=view.arm == "surface" and bool(crowded_hexes(view, side)))
    idle = idle_arms(view, side)
    arm = next((arm for arm in _PREFERENCE if arm in arms_left(view, side) and arm not in idle), None)
    return Activate(arm) if arm else Pass()
