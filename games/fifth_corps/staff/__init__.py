"""The built-in player. It works from its side's view alone, and gives a few orders at a time."""

from collections.abc import Sequence

from msgspec.structs import replace

from games.fifth_corps.activation import after_finishing
from games.fifth_corps.air_power import Interdicting
from games.fifth_corps.conditions import CanAttack, can_attack
from games.fifth_corps.deployment import Deploying, completed
from games.fifth_corps.orders import PlaceUnit
from games.fifth_corps.phase import Firing
from games.fifth_corps.plots import Plotting
from games.fifth_corps.prompts import ending
from games.fifth_corps.staff import air, nato, nuclear, pact
from games.fifth_corps.state import PACT, Phase, State
from games.kit.orders import Done, Order, Pass
from games.kit.questions import AnyQuestion

_WAKING_ODDS = "2-1"
_SIT_OUT = f"pass until {CanAttack(_WAKING_ODDS)}"


def orders(view: State, question: AnyQuestion) -> Sequence[Order | str]:
    if isinstance(question, Deploying):
        return [PlaceUnit(name, hex) for name, hex in completed(view, {}).items()]
    if isinstance(question, Interdicting):
        return air.nato_interdiction(view)
    if isinstance(question, Plotting):
        return nuclear.plots(view)
    if isinstance(question, Firing):
        return air.opening(view) or nuclear.strikes(view) or [Done()]
    if next_orders := _next_orders(view):
        return next_orders
    if ending(view) != Done():
        return [ending(view)]
    if view.phase.acted:
        return [Done(), "next phase", _SIT_OUT] if _is_spent(view) else [Done()]
    last_word = view.phase.initial or view.passes or can_attack(view, view.phase.side, _WAKING_ODDS)
    return [Pass() if last_word else _SIT_OUT]


def _next_orders(view: State) -> Sequence[Order]:
    return pact.next_orders(view) if view.phase.side == PACT else nato.next_orders(view)


def _is_spent(view: State) -> bool:
    """Whether the side would have nothing to do in its next phase, if the enemy stood still."""
    later = replace(after_finishing(view), phase=Phase(view.phase.number + 2)).with_pack(view.pack)
    return not _next_orders(later) and not can_attack(later, later.phase.side, _WAKING_ODDS)
