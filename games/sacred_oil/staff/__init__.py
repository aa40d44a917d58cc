"""Drafts the built-in player's orders. It plays for the victory points, from its own view alone."""

from games.kit.orders import Done
from games.kit.questions import AnyQuestion
from games.kit.sides import Side
from games.kit.staff import Purpose, StaffLines
from games.sacred_oil.rules.action_phase import Acting
from games.sacred_oil.rules.air.ferry import rescues
from games.sacred_oil.rules.air.superiority import Allocating
from games.sacred_oil.rules.arrivals import Deploying
from games.sacred_oil.rules.theatre.planning import Planning, Targeting
from games.sacred_oil.staff import air, land, sea, theatre
from games.sacred_oil.staff.advice import Advice, advised
from games.sacred_oil.staff.plans import Plan
from games.sacred_oil.staff.standing import standing_orders
from games.sacred_oil.state import State


def advise(view: State, side: Side, question: AnyQuestion, plan: Plan) -> StaffLines:
    match question:
        case Acting():
            standing = [] if view.moving else standing_orders(view, side, plan)
            if advice := _next_order(view, side, plan):
                return [*standing, Purpose(advice.purpose), advice.order]
            return [*standing, *theatre.lodge(view, side), Done()]
        case Planning():
            return [*standing_orders(view, side, plan), *(theatre.plans(view, side, question) or ["pass"])]
        case Deploying():
            places: StaffLines = land.deployment(view, question, plan)
            return [*standing_orders(view, side, plan), Purpose("Cover the roads"), *(places or ["pass"])]
        case Allocating():
            return [Purpose("Contest the air over the fighting"), *air.allocation(view, question)]
        case Targeting():
            return [Purpose("Strike the strongest stacks"), *theatre.nuclear_targets(view, side, question)]
    return []


def _next_order(view: State, side: Side, plan: Plan) -> Advice | None:
    """Return the next order: replacements, aircraft and fleets come before any ground unit moves."""
    opening = not any(effort.begun for effort in view.efforts.values())
    for arm in (land.preparation, air.next_mission, sea.next_order) if opening else ():
        if advice := arm(view, side, plan):
            return advice
    return land.next_order(view, side, plan) or advised("Save helicopters", next(iter(rescues(view, side)), None))
