"""Chooses the staff's standing orders."""

from collections.abc import Iterator

from games.kit.sides import Side
from games.sacred_oil.rules.theatre.politics import factions_at_war
from games.sacred_oil.staff.assaults import FLIGHTS
from games.sacred_oil.staff.objectives import attacker
from games.sacred_oil.staff.plans import Plan
from games.sacred_oil.state import State


def standing_orders(view: State, side: Side, plan: Plan) -> list[str]:
    """Return every standing order that the staff wants. The kit leaves out those that are set already."""
    return [f"standing {policy}" for policy in _policies(view, side, plan)]


def _policies(view: State, side: Side, plan: Plan) -> Iterator[str]:
    defends, kinds = side != attacker(view), view.pack.ground_kinds(view.scenario, side)
    if view.has_air_force(side):
        yield f"support all flights {FLIGHTS}"
        yield "intercept all flights 2"
        # The side that must take ground keeps its bombers for its own phase.
        yield f"missions interdict{' naval' * (defends and plan.bombers != 'ground')} flights 3"
    if defends:
        yield f"retreat {'as-needed' if plan.stand else 'usually'}"
        yield "demolish within 1"
    else:
        yield "pursuit 2"
    if side == "b":
        yield "reserves block within 4"
        yield f"combat full{' chemicals fleeting' * ('chemical' in view.factions[side].released)} active up to 1-1"
    if "missile" in kinds and "chemicals" in view.options:
        yield "missiles at-defenders"
    has_troops = any(view.nation(unit) == "US" and view.counter(unit).line for unit in view.units_of(side))
    if view.sheet.cards and has_troops and not factions_at_war(view):
        yield "war at-once"
