"""Lets a rule ask the runner for a die or a decision, and tell an event.

A procedure is a generator, and calls each of these with `yield from`.
"""

from collections.abc import Generator, Mapping
from typing import Any, NamedTuple, TypeVar

from games.kit.events import Event
from games.kit.orders import Order
from games.kit.questions import Choice, Plan, Question
from games.kit.sides import Audience, Side

T = TypeVar("T")
O = TypeVar("O", bound=Order)  # noqa: E741


class Roll(NamedTuple):
    faces: int
    why: str
    audience: Audience


class Tell(NamedTuple):
    event: Event
    audience: Audience


class Ask(NamedTuple):
    questions: Mapping[Side, Question[Any, Any]]


Effect = Roll | Tell | Ask
Flow = Generator[Effect, Any, T]


def roll(faces: int, why: str, audience: Audience) -> Flow[int]:
    """Roll a die that reads from 1 to `faces`. The audience is shown `faces` and `why`, so they must hold no secret."""
    value: int = yield Roll(faces, why, audience)
    return value


def tell(audience: Audience, event: Event) -> Flow[None]:
    yield Tell(event, audience)


def ask(side: Side, question: Choice[Any, O]) -> Flow[O]:
    """Ask a side for one order, and return it, checked against that side's view."""
    answers: dict[Side, list[O]] = yield Ask({side: question})
    return answers[side][0]


def ask_plan(side: Side, question: Plan[Any, O]) -> Flow[list[O]]:
    answers: dict[Side, list[O]] = yield Ask({side: question})
    return answers[side]


def ask_both(a: Plan[Any, O], b: Plan[Any, O]) -> Flow[dict[Side, list[O]]]:
    """Ask both sides for sealed plans, and return them by side. Neither is opened until both are in."""
    answers: dict[Side, list[O]] = yield Ask({"a": a, "b": b})
    return answers
