"""Rates a whole position by the chance that the Soviet side ends with the points that it needs."""

import math

from games.kit.sides import SIDES, Side, other
from games.sacred_oil.components import LEADERS
from games.sacred_oil.geography import BARRED
from games.sacred_oil.rules.land.movement_points import BASIC
from games.sacred_oil.rules.theatre.politics import controller
from games.sacred_oil.rules.theatre.victory import is_beachhead, score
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
from games.sacred_oil.state import State

# Logistic regressions of who held each place at the end, on the `features` of positions from the staff's own games.
_OBJECTIVE = (-2.0, 3.0, 1.0, -0.5, -0.5, -0.5, 0.5)
_EDGE = (-2.0, 3.0, 1.0, -0.5, -0.5, -0.5, 0.5)
_NEEDED_FOR_CONVOY = 2
"""A port taken with fewer turns left than this, that one included, gets no convoy."""
_SPREAD = 4
"""How many victory points the rest of a match is likely to move the score by, apart from the places."""
_DIVISION = 15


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
        late = turns_left(state) < _NEEDED_FOR_CONVOY
        supplied = is_beachhead(state, site) or any(fleet.route[-1:] == [site] for fleet in state.fleets_of("b"))
        stakes.append((value, 1 - chance(site, _OBJECTIVE) * (0.9 if supplied else 0 if late else 0.75)))
    return stakes


def features(state: State, site: str) -> tuple[float, ...]:
    """Describe a place from the attacker's side: who holds it, the forces near it, the way to it and the time left."""
    side, stacks = attacker(state), state.stacks(other(attacker(state)))
    held, turns = controller(state, site) == side, min(turns_left(state), 6) - (state.phasing != side == "a")

    def nearby(whose: Side) -> float:
        units = ((unit, road_distance(state, unit.at, site)) for unit in troops(state, whose))
        return sum(strength(state, u, attacking=whose == side) * math.exp(-cost / BASIC * 2) for u, cost in units)

    ours, theirs = (math.log1p(nearby(each)) for each in sorted(SIDES, key=lambda each: each != side))
    starts = [unit.at for unit in troops(state, side)]
    if site in open_edge(state):
        starts = [unit.at for unit in state.units_of(side, "supply-head")]
    cost = 0 if held else quickest(state, LEADERS[side], starts, site, tolls_of(state, stacks, _DIVISION)).cost
    guards = math.log1p(defence_of(state, stacks.get(site, [])))
    way = min(cost / BASIC, 4) if cost < BARRED else 4
    return 1, held, ours, theirs, guards, way, 0 if held else math.log(0.1 + turns)
