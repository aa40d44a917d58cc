"""The built-in player. It works from its side's view alone, and gives a few orders at a time."""

from collections.abc import Sequence

from games.fifth_corps.air_power import Interdicting
from games.fifth_corps.conditions import CanAttack, can_attack
from games.fifth_corps.deployment import Deploying, completed
from games.fifth_corps.orders import PlaceUnit
from games.fifth_corps.phase import Firing
from games.fifth_corps.plots import Plotting
from games.fifth_corps.prompts import ending
from games.fifth_corps.staff import air, nato, nuclear, pact
from games.fifth_corps.state import PACT, State
from games.kit.orders import Done, Order, Pass
from games.kit.questions import AnyQuestion

_WAKING_ODDS = "2-1"


def orders(view: State, question: AnyQuestion) -> Sequence[Order | str]:
    if isinstance(question, Deploying):
        return [PlaceUnit(name, hex) for name, hex in completed(view, {}).items()]
    if isinstance(question, Interdicting):
        return air.nato_interdiction(view)
    if isinstance(question, Plotting):
        return nuclear.plots(view)
    if isinstance(question, Firing):
        return air.opening(view) or nuclear.strikes(view) or [Done()]
    if next_orders := pact.next_orders(view) if view.phase.side == PACT else nato.next_orders(view):
        return next_orders
    if view.phase.acted or ending(view) != Done():
        return [ending(view)]
    last_word = view.phase.initial or view.passes or can_attack(view, view.phase.side, _WAKING_ODDS)
    return [Pass() if last_word else f"pass until {CanAttack(_WAKING_ODDS)}"]
