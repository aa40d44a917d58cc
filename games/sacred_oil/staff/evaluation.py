"""Rates a whole position by the chance that the Soviet side ends with the points that it needs."""

import math

from games.kit.sides import Side, other
from games.sacred_oil.components import LEADERS
from games.sacred_oil.rules.land.movement_points import BASIC
from games.sacred_oil.rules.theatre.politics import controller
from games.sacred_oil.rules.theatre.victory import score
from games.sacred_oil.staff.objectives import (
    attacker,
    defence_of,
    open_edge,
    road_distance,
    strength,
    troops,
    turns_left,
)
from games.sacred_oil.staff.routes import quickest, tolls_of
from games.sacred_oil.state import State, Unit

# Logistic regressions of who had each place at the end, on the `features` of 190 games of staff against staff.
_OBJECTIVE = (-2.0, 3.3, 0.7, 0.1, -1.3, 0.0, 1.0)
_EDGE = (-1.5, 2.1, -1.9, 2.3)
_PORT = (4.2, 1.1, 0.5, -1.3, -1.9, -0.1, 1.9)
_NEEDED_FOR_CONVOY = 2
"""A port taken with fewer turns left than this, that one included, gets no convoy."""
_SPREAD = 4
"""How many victory points the rest of a match is likely to move the score by, apart from the places."""
_DIVISION, _FORESIGHT = 15, 6
"""The strength of a usual attacker, and the most turns left that make a difference."""


def evaluate(state: State, side: Side) -> float:
    """Return the side's chance of winning, scaled to lie between -1 and 1, with a little for the margin."""
    points = score(state)
    fixed = sum(value for what, value in points.items() if what not in ("objectives", "ports denied"))
    totals = {fixed - state.sheet.needed: 1.0}
    for value, chance in _stakes(state):
        before, totals = totals, {}
        for total, share in before.items():
            totals[total] = totals.get(total, 0) + share * (1 - chance)
            totals[total + value] = totals.get(total + value, 0) + share * chance
    wins = sum(share * _logistic((total + _SPREAD) / _SPREAD * 2) for total, share in totals.items())
    margin = sum(share * total for total, share in totals.items()) / max(1, state.sheet.needed)
    rating = 0.8 * (2 * wins - 1) + 0.2 * math.tanh(margin)
    return rating if side == "a" else -rating


def _logistic(value: float) -> float:
    return (1 + math.tanh(value / 2)) / 2


def _stakes(state: State) -> list[tuple[int, float]]:
    """Return each place's points, with the chance that the Soviet side has them at the end."""

    def chance(site: str, weights: tuple[float, ...]) -> float:
        return _logistic(sum(weight * each for weight, each in zip(weights, features(state, site), strict=True)))

    stakes = [(value, chance(site, _OBJECTIVE)) for site, value in state.sheet.objectives.items()]
    stakes += [(value, chance(site, _EDGE)) for site, value in open_edge(state).items()]
    for site, value in state.sheet.ports_denied.items():
        too_late = turns_left(state) < _NEEDED_FOR_CONVOY and controller(state, site) == "a"
        stakes.append((value, 1 if too_late else 1 - chance(site, _PORT)))
    return stakes


def features(state: State, site: str) -> tuple[float, ...]:
    """Describe a place from the attacker's side: who holds it, the forces near it, the way to it and the time left."""
    side, stacks = attacker(state), state.stacks(other(attacker(state)))
    has_moved = side == "a" and state.phasing == "b"
    time = math.log(0.1 + min(turns_left(state), _FORESIGHT) - has_moved)

    def way_from(units: list[Unit]) -> float:
        route = quickest(state, LEADERS[side], [unit.at for unit in units], site, tolls_of(state, stacks, _DIVISION))
        return min(route.cost / BASIC, 4)

    def nearby(whose: Side) -> float:
        units = ((unit, road_distance(state, unit.at, site) / BASIC) for unit in troops(state, whose))
        return math.log1p(sum(strength(state, u, attacking=whose == side) * math.exp(-2 * far) for u, far in units))

    if site in open_edge(state):
        heads = state.units_of(side, "supply-head")
        return 1, min([road_distance(state, head.at, site) / BASIC for head in heads], default=4), way_from(heads), time
    if controller(state, site) == side:
        return 1, 1, nearby(side), nearby(other(side)), 0, 0, 0
    guards = math.log1p(defence_of(state, stacks.get(site, [])))
    return 1, 0, nearby(side), nearby(other(side)), guards, way_from(troops(state, side)), time
