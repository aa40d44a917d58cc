"""Plays either side from that side's view alone, a few orders at a time."""

from msgspec.structs import replace

from games.fifth_corps.rules.activation import after_finishing
from games.fifth_corps.rules.air_power import Interdicting
from games.fifth_corps.rules.combat.attack import CanAttack, can_attack
from games.fifth_corps.rules.deployment import Deploying
from games.fifth_corps.rules.nuclear import Plotting
from games.fifth_corps.rules.phase import Firing, ending
from games.fifth_corps.staff import air, nato, nuclear, pact
from games.fifth_corps.staff.deployment import deployment
from games.fifth_corps.staff.goals import is_last_turn, objectives
from games.fifth_corps.staff.plans import StaffPlan
from games.fifth_corps.staff.standing import standing_orders
from games.fifth_corps.state import NATO, PACT, Phase, State
from games.kit.orders import Done, Pass
from games.kit.questions import AnyQuestion
from games.kit.sides import Side
from games.kit.staff import Purpose, StaffLines

_ODDS_TO_ACT = ("2-1", "3-1", "5-1", "9-1", "20-1")


def staff_orders(view: State, side: Side, question: AnyQuestion, plan: StaffPlan) -> StaffLines:
    if isinstance(question, Deploying):
        return deployment(view, plan)
    if isinstance(question, Interdicting):
        return [] if side == PACT else air.nato_interdiction(view)
    if isinstance(question, Plotting):
        return nuclear.plots(view)
    if isinstance(question, Firing):
        return air.opening(view) or nuclear.strikes(view) or [Done()]
    if next_orders := _next_orders(view, plan):
        return next_orders
    if ending(view) != Done():
        return [Purpose("There is no room for the rest"), ending(view)]
    standing = standing_orders(view, plan) if view.phase.acted or view.phase.initial else []
    if view.phase.acted:
        later = replace(after_finishing(view), phase=Phase(view.phase.number + 2)).with_pack(view.pack)
        rest = None if _must_watch(view) or _next_orders(later, plan) else _resting(later)
        return [*standing, Done(), *(["next phase", rest] if rest else [])]
    last_word = view.phase.initial or view.passes or _must_watch(view)
    return [*standing, Purpose("Rest"), (None if last_word else _resting(view)) or Pass()]


def _next_orders(view: State, plan: StaffPlan) -> StaffLines:
    return pact.next_orders(view, plan) if view.phase.side == PACT else nato.next_orders(view, plan)


def _must_watch(view: State) -> bool:
    """Tell whether an objective could change hands while the side has troops that could answer."""
    held, side = objectives(view), view.phase.side
    at_stake = held and (is_last_turn(view) or (side == NATO and not view.theatre.exits))
    troops = (unit for unit in after_finishing(view).forces(side) if unit.exerts_zone and unit.hex not in held)
    return bool(at_stake) and any(unit.flipped and not unit.exhausted for unit in troops)


def _resting(view: State) -> str | None:
    """Return the line that sits out the turn, unless a better attack turns up than those that it has declined."""
    odds = next((odds for odds in _ODDS_TO_ACT if not can_attack(view, view.phase.side, odds)), None)
    return f"pass until {CanAttack(odds)}" if odds else None
