"""Plays a side. A staff draft is a ranked list: arrivals, then attacks, then moves, then digging in."""

from collections.abc import Sequence

from msgspec.structs import replace

from games.kit.orders import Done, Order
from games.kit.questions import AnyQuestion
from games.kit.sides import Side
from games.kit.syntax import named_in
from games.light_division.rules import air
from games.light_division.rules.activation import idle_action
from games.light_division.rules.deployment import Deployment, DeploymentPolicy, SetUp, ready_deployment
from games.light_division.rules.landings import Landing
from games.light_division.rules.operations import Operations
from games.light_division.rules.reinforcements import Choose, ChooseReinforcements, best_choice
from games.light_division.rules.special_forces import AssignTeams, SplitTeams
from games.light_division.staff.attacks import next_attack, next_strike
from games.light_division.staff.manoeuvre import next_drop, next_fortification, next_landing, next_move
from games.light_division.staff.objectives import Survey
from games.light_division.state import US, State

CALL_BACK = "stop if loss"


def staff_orders(view: State, side: Side, question: AnyQuestion) -> Sequence[Order | str]:
    match question:
        case SetUp():
            return ready_deployment(view)
        case SplitTeams():
            return [AssignTeams(view.teams[side] // 2, "long-range")]
        case air.Missions():
            return air.as_orders({name: air.better_mission(view, name) for name in question.actors(view)})
        case ChooseReinforcements():
            return [Choose(best_choice(view, side))]
        case Deployment():
            return question.decide(view, DeploymentPolicy())
    order = next_action(view, side)
    if order is None:
        return [Done(anyway=bool(view.overstacked(side)))]
    opening = [] if side in view.cycle.acted else [CALL_BACK]
    return [*opening, order, *([Done(anyway=bool(view.overstacked(side)))] if _is_last(view, order) else [])]


def _is_last(view: State, order: Order) -> bool:
    """Tell whether the order leaves nobody to act. A list should then say that it ends, though the pass is forced."""
    named = {name for _, name in named_in(order)}
    return not isinstance(order, Landing) and named.issuperset(Operations(view.cycle.active).actors(view))


def next_action(view: State, side: Side) -> Order | None:
    if not view.cycle.actions:
        # A drop or a lift took the last action. What follows it waits in the list for the next roll.
        view = replace(view, cycle=replace(view.cycle, actions=1)).with_pack(view.pack)
    survey = Survey(view, side)
    if side == US:
        arrival = next_drop(survey) or next_landing(survey)
        if arrival or view.cycle.us_exhausted:
            return arrival
    attack = next_attack(survey)
    if attack and len(attack.support) < view.cycle.actions:
        return attack
    # An attack that this roll cannot pay for is kept for the next, while there is anything else to do.
    kept = [*attack.units, *attack.support] if attack else []
    order = next_strike(survey) or next_move(survey, kept) or next_fortification(survey, kept)
    if order or not attack:
        return order
    return idle_action(view, kept) or next_attack(survey, view.cycle.actions - 1)
