"""Defines the built-in players of self-play. Each sees only its side's view."""

import random
from collections.abc import Callable
from typing import Any

from games.kit.engine.dry_run import check
from games.kit.engine.runner import Table
from games.kit.engine.staff_drafts import staff_draft, staff_lines, without_settled
from games.kit.errors import DeadEnd, Refused, is_allowed
from games.kit.orders import Order
from games.kit.questions import AnyQuestion, Plan, options_of
from games.kit.sides import Side

Player = Callable[[Table, Side, random.Random], str]

_MOST_PLAN_LINES = 500


def staff_player(table: Table, side: Side, chance: random.Random) -> str:
    """Send the staff's next few lines, so that it sees the dice before it goes on."""
    lines = staff_lines(table.game, table.view(side), side, table.awaited[side])
    return "\n".join(without_settled(table.game, table.queues[side], lines))


def draft_player(table: Table, side: Side, chance: random.Random) -> str:
    """Send the whole staff draft, through the same check as a mail."""
    text = "\n".join(staff_draft(table, side))
    check(table, side, text)
    return text


def idle_player(table: Table, side: Side, chance: random.Random) -> str:
    """Pass where the rules allow it, and otherwise do as the staff would."""
    return "pass" if may_pass(table, side) else staff_player(table, side, chance)


def may_pass(table: Table, side: Side) -> bool:
    try:
        check(table, side, "pass")
    except Refused:
        return False
    return True


def random_player(table: Table, side: Side, chance: random.Random) -> str:
    question, view = table.awaited[side], table.view(side)
    if isinstance(question, Plan):
        return "\n".join(map(str, _random_plan(question, view, chance))) or "pass"
    order = _random_order(question, view, chance, [])
    if order is None:
        raise DeadEnd(f"{type(question).__name__} offers side {side} no option")
    return str(order)


def _random_order(question: AnyQuestion, view: Any, chance: random.Random, earlier: list[Order]) -> Order | None:
    """Pick an actor, then a kind of order, then an order, so that moves do not crowd out the rare kinds."""
    actors = [*question.actors(view), None]
    chance.shuffle(actors)
    for actor in actors:
        kinds: dict[type[Order], list[Order]] = {}
        for option in options_of(question, view, actor, earlier):
            kinds.setdefault(type(option.order), []).append(option.order)
        if kinds:
            return chance.choice(chance.choice(list(kinds.values())))
    return None


def _random_plan(question: Plan[Any, Any], view: Any, chance: random.Random) -> list[Order]:
    wanted = chance.randint(0, len(question.actors(view)) + 3)
    chosen: list[Order] = []
    checked: list[Order] = []
    while len(chosen) < _MOST_PLAN_LINES and (len(chosen) < wanted or not is_allowed(question.complete, view, checked)):
        order = _random_order(question, view, chance, checked)
        if order is None:
            break
        chosen.append(order)
        checked.append(question.check(view, order, checked))
    return chosen


PLAYERS: dict[str, Player] = {
    "staff": staff_player,
    "random": random_player,
    "draft": draft_player,
    "idle": idle_player,
}
