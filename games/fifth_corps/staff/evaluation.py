"""Rates a position for the general, by the victory points that the Pact is likely to end with."""

import math
from collections import defaultdict

from games.fifth_corps.rules.activation import after_finishing
from games.fifth_corps.rules.terrain import Ground, Mobility
from games.fifth_corps.rules.victory import advance_rates, points_needed, score
from games.fifth_corps.staff.goals import exit_handicaps, staying_power, ways_through
from games.fifth_corps.staff.routes import FAR, distances_to
from games.fifth_corps.state import HALVES, NATO, PACT, State, Unit
from games.kit.sides import Side

_FIRST_MOVE, _LATER_MOVE = 22, 9
"""About how far a unit gets, in half points, in an initial phase and in a later one."""
# These were fitted to the positions of Raids between staffs that followed their various plans.
_TAKES = (-5.32, 1.07, 0.05, -0.57, 0.44, 0.21, 0.27, 1.32)
_KEEPS = (4.3, -1.17, 1.03, 0.46, -0.3, -1.61, 3.55, -0.62)
"""The weight of each figure of `_contests` in the log-odds that the Pact takes an objective, or keeps it."""
_KILLS_A_TURN = 1.0


def evaluate(state: State, side: Side) -> float:
    ground = Ground(after_finishing(state))
    if rates := advance_rates(state):
        lead = _advance(ground, rates[0])
    elif state.theatre.exits:
        lead = 3 * (_with_exits(ground) / max(1, points_needed(state)) - 1)
    else:
        lead = math.atanh(0.98 * (2 * _chance_on_objectives(ground) - 1))
    return math.tanh(lead if side == PACT else -lead)


def _time_left(state: State) -> float:
    """Return the turns still to come, and a part of this one that shrinks with each phase."""
    return state.sheet.turns - state.turn + 0.7 ** (state.phase.number - 1)


def _fresh_starts(state: State, unit: Unit) -> int:
    """Return how many initial phases a unit still has."""
    ahead = state.phase.number <= 1 + (unit.side == NATO) and not unit.flipped
    return state.sheet.turns - max(state.turn, unit.due) + (ahead or unit.due > state.turn)


def _spare_fp(state: State, unit: Unit, way: int = 0) -> float:
    """Return the FP that a unit can still spend in this game, after a march of that many half points."""
    starts = _fresh_starts(state, unit)
    if not (starts or unit.flipped):
        return 0
    long_moves = min(starts, way / _FIRST_MOVE)
    march = long_moves + (way - long_moves * _FIRST_MOVE) / _LATER_MOVE
    return unit.maximum - unit.fp + (state.sheet.turns - max(state.turn, unit.due)) - march


def _way(state: State, unit: Unit, distances: dict[str, int]) -> int:
    hexes = [unit.hex] if unit.hex else state.theatre.entries[unit.side]
    return min((distances.get(hex, FAR) for hex in hexes), default=FAR)


def _force(ground: Ground, side: Side, hexes: list[str]) -> dict[str, float]:
    """Share a side's troops among some hexes, and return the strength that it can bring to bear on each."""
    state, force = ground.state, dict.fromkeys(hexes, 0.0)
    fields = {hex: distances_to(ground, Mobility(side), {hex: 0}) for hex in hexes}
    for unit in (*state.forces(side), *state.forces(side, "due")):
        if unit.exerts_zone and unit.hex not in state.sheet.objectives:
            blows = {hex: max(0, _spare_fp(state, unit, _way(state, unit, fields[hex])) - 0.5) for hex in hexes}
            total = sum(blow**2 for blow in blows.values())
            for hex, blow in blows.items() if total else ():
                force[hex] += unit.attack * blow**3 / total
    return force


def _contests(ground: Ground) -> dict[str, tuple[float, ...]]:
    """Describe the fight for each objective: the forces that can attack it and defend it, and the time left."""
    state = ground.state
    hexes, time, contests = list(state.sheet.objectives), _time_left(state), dict[str, tuple[float, ...]]()
    wanted = [hex for hex in hexes if not ground.holds(PACT, hex)]
    pact, nato = _force(ground, PACT, wanted), _force(ground, NATO, [hex for hex in hexes if hex not in wanted])
    for hex in hexes:
        side: Side = PACT if hex in wanted else NATO
        stack = ground.at(hex)
        guns = (u for u in state.forces(side) if u.is_support and ground.grid.distance(u.hex, hex) <= u.range + 6)
        beside = sum(u.attack for there in ground.beside(side, hex) for u in ground.at(there) if not u.exhausted)
        contests[hex] = (
            1,
            math.log(4 + (pact | nato)[hex]),
            math.log(2 + staying_power(stack)),
            min((unit.maximum - unit.fp for unit in stack), default=0),
            sum(max(0, _spare_fp(state, gun)) for gun in guns) / 10,
            math.log(4 + beside),
            hex in ground.theatre.cities,
            math.log(min(time, 1.5) + 0.05),
        )
    return contests


def _dot(weights: tuple[float, ...], features: tuple[float, ...]) -> float:
    return sum(weight * feature for weight, feature in zip(weights, features, strict=True))


def _logistic(value: float) -> float:
    return (1 + math.tanh(value / 2)) / 2


def _chance_on_objectives(ground: Ground) -> float:
    """Return the Pact's chance of winning, summed over the sets of objectives that it may end with."""
    state, time = ground.state, _time_left(ground.state)
    held = sum(points for hex, points in state.sheet.objectives.items() if ground.holds(PACT, hex))
    lead = score(state) / HALVES - held - points_needed(state) + 0.25 + _KILLS_A_TURN * time
    chances = {0: 1.0}
    for hex, contest in _contests(ground).items():
        chance = _logistic(_dot(_KEEPS if ground.holds(PACT, hex) else _TAKES, contest))
        before, chances = chances, defaultdict(float)
        for points, each in before.items():
            chances[points] += each * (1 - chance)
            chances[points + state.sheet.objectives[hex]] += each * chance
    return sum(each * _logistic((lead + points) / (0.7 + 0.4 * time)) for points, each in chances.items())


def _with_exits(ground: Ground) -> float:
    """Return the score, with most of what the regiments would get if each now made for the exits."""
    state, exits = ground.state, ground.theatre.exits
    distances, points = ways_through(ground, exit_handicaps(state)), score(state) / HALVES
    for unit in (*state.forces(PACT), *state.forces(PACT, "due")):
        if unit.size == "regiment":
            way, first = _way(state, unit, distances), max(state.turn, unit.due)
            turn = first + max(0, way - _LATER_MOVE * (unit.maximum - unit.fp)) / _FIRST_MOVE
            if turn < state.sheet.turns + 0.5:
                rates = [zone.multipliers[int(turn) - 1 :] or [1] for zone in exits.values()]
                rate = max(each[0] for each in rates)
                worn = min(unit.maximum, unit.fp + 1 + way / _FIRST_MOVE)
                points += (unit.attack - worn) * rate * 0.985**way
    return points


def _advance(ground: Ground, line: int) -> float:
    """Return the Pact's lead where it has to reach a line of hexes: how far it can still go, less how far that is."""
    state, theatre = ground.state, ground.theatre
    if state.furthest <= line:
        return 3
    distances = ways_through(ground, {hex: 0 for hex in theatre.roads if theatre.easting(hex) == line})
    units = (unit for unit in (*state.forces(PACT), *state.forces(PACT, "due")) if unit.size == "regiment")
    return max((_spare_fp(state, unit, _way(state, unit, distances)) for unit in units), default=-9) / 4 - 0.5
