"""The rolls and answers since a checkpoint, and how they are carried over to corrected rules."""

from typing import Any

import msgspec
from msgspec import Struct

from games.kit.contract import AnyGame
from games.kit.errors import Illegal
from games.kit.flow import Roll
from games.kit.orders import Order
from games.kit.questions import AnyQuestion, Choice, Plan
from games.kit.sides import Side


class Taped(Struct, array_like=True):
    """A roll or an answer since the checkpoint. `what` lets a resume notice that the rules now ask something else."""

    what: str
    value: Any

    @property
    def is_roll(self) -> bool:
        return isinstance(self.value, int)


def roll_label(roll: Roll) -> str:
    return f"d{roll.faces} {roll.audience}"


def answer_label(side: Side, question: AnyQuestion) -> str:
    return f"{side} {type(question).__name__}"


def take(tape: list[Taped], what: str) -> Taped | None:
    """Remove and return the first entry with that label, if there is one."""
    index = next((index for index, taped in enumerate(tape) if taped.what == what), None)
    return None if index is None else tape.pop(index)


def stored_answer(game: AnyGame, taped: Taped) -> list[Order]:
    return [msgspec.convert(each, game.language.by_name[each["is"]]) for each in msgspec.to_builtins(taped.value)]


def rechecked_answer(game: AnyGame, taped: Taped, question: AnyQuestion, view: Any) -> list[Order] | None:
    """Return an answer that was given under older rules as today's spell it, or None if it is now illegal."""
    try:
        orders = stored_answer(game, taped)
    except (KeyError, msgspec.ValidationError):
        return None
    if not all(isinstance(order, question.accepts) for order in orders):
        return None
    # The side was not warned of a slip then, and has since seen what came of it.
    insisted = [msgspec.structs.replace(each, anyway=True) if hasattr(each, "anyway") else each for each in orders]
    checked = _checked(orders, question, view)
    return _checked(insisted, question, view) if checked is None else checked


def _checked(orders: list[Order], question: AnyQuestion, view: Any) -> list[Order] | None:
    checked: list[Order] = []
    try:
        if isinstance(question, Plan):
            for order in orders:
                checked.append(question.check(view, order, checked))
            question.complete(view, checked)
        elif isinstance(question, Choice) and len(orders) == 1:
            checked.append(question.check(view, orders[0]))
        else:
            return None
    except Illegal:
        return None
    return checked
