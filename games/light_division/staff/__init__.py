"""Plays a side. A staff draft is a ranked list: arrivals, then attacks, then moves and digging in."""

from collections.abc import Sequence

from msgspec.structs import replace

from games.kit.orders import Done, Order
from games.kit.questions import AnyQuestion
from games.kit.sides import Side
from games.kit.staff import Purpose, StaffLines
from games.kit.syntax import named_in
from games.light_division.rules import air
from games.light_division.rules.activation import Rest, idle_action
from games.light_division.rules.attack import Attack
from games.light_division.rules.deployment import Deployment, DeploymentPolicy, SetUp
from games.light_division.rules.landings import Landing
from games.light_division.rules.operations import Operations
from games.light_division.rules.reinforcements import Choose, ChooseReinforcements, best_choice
from games.light_division.rules.special_forces import AssignTeams, SplitTeams
from games.light_division.staff import arrivals
from games.light_division.staff.attacks import Attacks
from games.light_division.staff.manoeuvre import Manoeuvre, Step
from games.light_division.staff.objectives import Objectives
from games.light_division.staff.plans import Plan
from games.light_division.staff.survey import Survey
from games.light_division.state import US, State

_USUAL_ROLL = 5


def staff_orders(view: State, side: Side, question: AnyQuestion, plan: Plan) -> StaffLines:
    match question:
        case SetUp():
            return [Purpose("Garrison the best objectives"), *arrivals.set_up(view, plan)]
        case SplitTeams():
            return [Purpose("Keep most teams for the combats"), AssignTeams(view.teams[side] // 3, "long-range")]
        case air.Missions():
            missions = air.as_orders({name: air.better_mission(view, name) for name in question.actors(view)})
            return [*_standing_orders(view, side, plan), Purpose("Fly what each aircraft does best"), *missions]
        case ChooseReinforcements():
            return [Purpose("Take the strongest units that can be brought in"), Choose(best_choice(view, side))]
        case Deployment():
            return [Purpose("Bring in all that fits"), *question.decide(view, DeploymentPolicy())]
    opening = [] if side in view.cycle.acted else _standing_orders(view, side, plan)
    done = Done(anyway=bool(view.overstacked(side)))
    if (action := next_action(view, side, plan)) is None:
        return [*opening, done]
    purpose, order = action
    return [*opening, Purpose(purpose), order, *([done] if _is_last(view, order) else [])]


def _standing_orders(view: State, side: Side, plan: Plan) -> list[str]:
    """Give ground to a strong attack, since a unit that survives can walk back, and fall back towards an objective."""
    orders = [f"standing posture {plan.posture}", "standing retreat to-objective"]
    if side == US and view.sheet.enemy == "IR" and not view.sheet.introductory:
        # Iran's few fighters do not need more of an answer than the carrier's.
        carrier = {force.unit for force in view.pack.forces[view.scenario]}
        later = [each for each in view.pack.counters.values() if each.side == US and each.name not in carrier]
        if names := [each.name for each in later if each.arm == "air" and 0 < each.support <= each.superiority]:
            orders.append(f"standing allocation repeat ground-support {' '.join(names)}")
    return orders


def _is_last(view: State, order: Order) -> bool:
    """Tell whether the order leaves nobody to act. A list should then say that it ends, though the pass is forced."""
    named = {name for _, name in named_in(order)}
    if isinstance(order, Landing) or not named.issuperset(view.fresh(view.ground(view.cycle.active))):
        return False
    return named.issuperset(Operations(view.cycle.active).actors(view))


def next_action(view: State, side: Side, plan: Plan) -> tuple[str, Order] | None:
    """Return the side's most urgent order, after its purpose."""
    if not view.cycle.actions:
        # A drop or a lift took the last action. What follows it waits in the list for the next roll.
        view = replace(view, cycle=replace(view.cycle, actions=_USUAL_ROLL)).with_pack(view.pack)
    objectives = Objectives(Survey(view, side, plan))
    if side == US:
        arrival = arrivals.next_drop(objectives) or arrivals.next_landing(objectives)
        if arrival or view.cycle.us_exhausted:
            return arrival
    attacks, manoeuvre = Attacks(objectives), Manoeuvre(objectives)
    attack = attacks.best()
    if attack and (joiner := _reinforcement(attacks, manoeuvre, attack)):
        return joiner
    if attack and len(attack.support) < view.cycle.actions:
        return attacks.purpose(attack), attack
    # An attack that this roll cannot pay for is kept for the next, while there is anything else to do.
    kept = [*attack.units, *attack.joined, *attack.support, *attacks.leaders] if attack else []
    if not attack and (strike := attacks.strike()):
        return "Strike the vehicles on the road", strike
    if step := _next_step(manoeuvre, kept):
        return step
    if not attack:
        return _mark_time(objectives.survey)
    if rest := idle_action(view, kept):
        return "Wait for a roll that pays for the fire support", rest
    attack = attacks.best(view.cycle.actions - 1)
    if attack:
        return attacks.purpose(attack), attack
    return _next_step(manoeuvre, [])


def _reinforcement(attacks: Attacks, manoeuvre: Manoeuvre, attack: Attack) -> Step | None:
    """Bring up a unit that has no attack of its own and could join this one."""
    view, grid = attacks.view, attacks.pack.grid
    for name, mission in attacks.objectives.missions.items():
        is_free = name not in attacks.leaders and not view.units[name].fatigued
        if is_free and mission.task == "clear" and attack.hex in view.pack.zones[mission.goal]:
            step = manoeuvre.step(name, to_join=True)
            if step and grid.distance(getattr(step[1], "to", attack.hex), attack.hex) == 1:
                return step
    return None


def _next_step(manoeuvre: Manoeuvre, kept: Sequence[str]) -> tuple[str, Order] | None:
    """Move or dig with the unit that matters most. A headquarters goes last, since it may have to lift."""
    survey, view, missions = manoeuvre.survey, manoeuvre.view, manoeuvre.objectives.missions
    names = [name for name in view.fresh(survey.own) if name not in kept]
    names.sort(key=lambda name: -missions[name].merit if name in missions else view.counter(name).airmobile)
    if survey.is_last_cycle and survey.plan.patient and survey.enemy_may_act and view.cycle.actions < len(names):
        # Some units can wait for the enemy's reply: the best of the US's, or else those with most to gain by moving.
        if survey.side == US:
            names.sort(key=lambda name: (survey.is_rear(name), view.counter(name).worth))
        else:
            names.reverse()
            staying = [n for n in names if n not in missions or view.units[n].hex in view.pack.zones[missions[n].goal]]
            if step := next(filter(None, map(manoeuvre.step, staying)), None):
                return step
            rest = idle_action(view, [name for name in survey.own if name not in staying])
            if rest and len(staying) < len(names):
                return "Mark time, to enter the last zones after the enemy has moved", rest
    return next(filter(None, map(manoeuvre.step, names)), None)


def _mark_time(survey: Survey) -> tuple[str, Rest] | None:
    """Stay in a turn's second cycle, if a unit can be kept fresh to answer what the enemy has yet to do."""
    view = survey.view
    spare = [name for name in view.fresh(survey.own) if not view.counter(name).support]
    if view.half == 1 or not (survey.plan.patient and survey.enemy_may_act) or len(spare) <= view.cycle.actions:
        return None
    rest = idle_action(view, [])
    return ("Mark time, to answer the enemy's last moves", rest) if rest else None
