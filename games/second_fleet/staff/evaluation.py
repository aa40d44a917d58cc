"""Rates a whole position for the general, by the points that the scoring side can expect to end with."""

import math

from games.kit.sides import Side
from games.second_fleet.rules.victory import MISSILE_SUBMARINE_POINTS, forces_at_sea, loss_points, victory_levels
from games.second_fleet.staff import errands
from games.second_fleet.state import SOVIET, State, Unit

_SURVIVAL, _DAMAGED_SURVIVAL = 0.95, 0.85
"""The chance that a unit lives through a turn on its way."""
_DOOMED, _FIGHTING = 0.4, 0.04
"""The share of its loss that a damaged unit counts for, and of the victory levels' spread that all arms count for."""
_HOLDINGS = 4
"""How often a campaign's bases and sea denial are taken to score again (28.5)."""


def rating(state: State, side: Side) -> float:
    """Return from -1 to 1 how far the expected points lie above or below those that win."""
    levels, scorer = victory_levels(state), state.rules.scorer
    ahead = errands.turns_left(state) / state.rules.turns
    spread, points = levels[0] - levels[-1], float(state.points)
    arms = dict.fromkeys(state.commands, 1.0)
    for unit in (each for each in state.units.values() if each.status == "play"):
        face = state.face(unit)
        arms[unit.side] += face.ssm + face.asw + face.area + face.anti_air + face.special / 2
        points += _DOOMED * ahead * loss_points(state, unit) if unit.damaged else 0
        if unit.arm != "air":
            points += _promise(state, unit) * (1 if unit.side == scorer else -1)
    points += _campaign_promise(state) if state.campaign else _task_force_promise(state)
    points += 10 * _FIGHTING * spread * ahead * (2 * arms[scorer] / sum(arms.values()) - 1)
    lead = (points - levels[2] + 0.5) / (spread * (0.15 + 0.6 * ahead))
    return math.tanh(lead if side == scorer else -lead)


def _promise(state: State, unit: Unit) -> float:
    if not (award := errands.best_award(state, [unit])):
        return 0
    distance, pace = errands.turns_to(state, unit, award.hexes, 1), errands.speed(state, [unit])
    return float(award.points * (_DAMAGED_SURVIVAL if unit.damaged else _SURVIVAL) ** (distance / pace))


def _task_force_promise(state: State) -> float:
    total = 0
    for award in (each for each in state.rules.ending if "TF" in each.types):
        for number in state.commands[award.side].task_forces:
            if ships := state.members(award.side, number):
                total += award.points * bool(errands.best_award(state, ships))
    return _SURVIVAL * total


def _campaign_promise(state: State) -> float:
    held = sum(state.pack.bases[hex].points for hex, garrison in state.bases.items() if garrison.captured)
    denial = sum(state.pack.zones[state.zone_of(hex)].denial for _, _, hex in forces_at_sea(state))
    boats = (boat for boat in state.afloat(SOVIET, "submarine") if boat.type == "SB")
    patrols = sum(not state.pack.zones[state.zone_of(boat.hex)].bastion for boat in boats)
    return _HOLDINGS * (held + denial / 2) + patrols * MISSILE_SUBMARINE_POINTS[state.politics.current]
