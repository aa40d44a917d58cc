"""Hands each question to the part of the staff that knows about it."""

from collections.abc import Sequence

from games.kit.orders import Done, Order, Pass
from games.kit.questions import AnyQuestion
from games.kit.sides import Side
from games.second_fleet.action import Acting, idle_arms
from games.second_fleet.activation import arms_left
from games.second_fleet.cap import AssigningCap
from games.second_fleet.orders import Activate, Arm
from games.second_fleet.policies import CapPolicy, RoutinePolicy
from games.second_fleet.routines import Routine
from games.second_fleet.setup import SettingUp
from games.second_fleet.staff.air import next_flight
from games.second_fleet.staff.planning import allocation, preparations
from games.second_fleet.staff.ships import next_submarine_order, next_surface_order
from games.second_fleet.state import State
from games.second_fleet.strategic import Allocating

_ARMS = {"submarine": next_submarine_order, "surface": next_surface_order, "air": next_flight}
_PREFERENCE: tuple[Arm, ...] = ("submarine", "surface", "air")


def advise(view: State, side: Side, question: AnyQuestion) -> Sequence[Order]:
    if isinstance(question, Acting):
        return [_next_order(view, side)]
    if isinstance(question, Allocating):
        return allocation(view, side)
    if isinstance(question, SettingUp):
        return preparations(view, question)
    if isinstance(question, AssigningCap):
        return question.decide(view, CapPolicy())
    assert isinstance(question, Routine)
    return question.decide(view, RoutinePolicy())


def _next_order(view: State, side: Side) -> Order:
    """Aircraft go last, when the ships and submarines have found what they can."""
    if view.arm:
        return _ARMS[view.arm](view, side) or Done()
    idle = idle_arms(view, side)
    arm = next((arm for arm in _PREFERENCE if arm in arms_left(view, side) and arm not in idle), None)
    return Activate(arm) if arm else Pass()
