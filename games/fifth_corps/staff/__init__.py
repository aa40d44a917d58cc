"""Plays either side from that side's view alone, a few orders at a time."""

from collections.abc import Sequence

from msgspec.structs import replace

from games.fifth_corps.rules.activation import after_finishing
from games.fifth_corps.rules.air_power import Interdicting
from games.fifth_corps.rules.combat.attack import CanAttack, can_attack
from games.fifth_corps.rules.deployment import Deploying, PlaceUnit, with_ready_deployment
from games.fifth_corps.rules.nuclear import Plotting
from games.fifth_corps.rules.phase import Firing, ending
from games.fifth_corps.staff import air, nato, nuclear, pact
from games.fifth_corps.state import PACT, Phase, State
from games.kit.orders import Done, Order, Pass
from games.kit.questions import AnyQuestion
from games.kit.sides import Side

_ODDS_TO_ACT = "2-1"
_PASS_UNTIL = f"pass until {CanAttack(_ODDS_TO_ACT)}"


def staff_orders(view: State, side: Side, question: AnyQuestion) -> Sequence[Order | str]:
    if isinstance(question, Deploying):
        return [PlaceUnit(name, hex) for name, hex in with_ready_deployment(view, {}).items()]
    if isinstance(question, Interdicting):
        return [] if side == PACT else air.nato_interdiction(view)
    if isinstance(question, Plotting):
        return nuclear.plots(view)
    if isinstance(question, Firing):
        return air.opening(view) or nuclear.strikes(view) or [Done()]
    if next_orders := _next_orders(view):
        return next_orders
    if ending(view) != Done():
        return [ending(view)]
    if view.phase.acted:
        return [Done(), "next phase", _PASS_UNTIL] if _has_nothing_next_phase(view) else [Done()]
    last_word = view.phase.initial or view.passes or can_attack(view, side, _ODDS_TO_ACT)
    return [Pass() if last_word else _PASS_UNTIL]


def _next_orders(view: State) -> Sequence[Order]:
    return pact.next_orders(view) if view.phase.side == PACT else nato.next_orders(view)


def _has_nothing_next_phase(view: State) -> bool:
    """Tell whether the side would have nothing to do in its next phase, if the enemy stood still."""
    later = replace(after_finishing(view), phase=Phase(view.phase.number + 2)).with_pack(view.pack)
    return not _next_orders(later) and not can_attack(later, later.phase.side, _ODDS_TO_ACT)
