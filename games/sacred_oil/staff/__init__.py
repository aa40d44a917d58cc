"""Drafts the built-in player's orders. It plays for the victory points, from its own view alone."""

from collections.abc import Sequence

from games.kit.orders import Done, Order
from games.kit.questions import AnyQuestion
from games.kit.sides import Side
from games.sacred_oil.rules.action_phase import Acting
from games.sacred_oil.rules.air.ferry import rescues
from games.sacred_oil.rules.air.superiority import Allocating
from games.sacred_oil.rules.theatre.planning import Planning
from games.sacred_oil.staff import air, land, sea, theatre
from games.sacred_oil.state import State


def advise(view: State, side: Side, question: AnyQuestion) -> Sequence[Order | str]:
    if isinstance(question, Planning):
        return theatre.plans(view, side, question)
    if isinstance(question, Allocating):
        return air.allocation(view, question)
    if not isinstance(question, Acting):
        return []
    if not any(effort.begun for effort in view.efforts.values()):
        for arm in (land.preparation, air.next_mission, sea.next_order):
            if order := arm(view, side):
                return [order]
    order = land.next_order(view, side) or next(iter(rescues(view, side)), None)
    return [order] if order else [*theatre.lodge(view, side), Done()]
