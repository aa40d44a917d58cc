"""Counts the Pact's victory points (34.5, 35.7, 36.7) or its optional rate of advance, and names the winner."""

from games.fifth_corps.state import HALVES, NATO, PACT, SIDE_NAMES, State, Unit, halves
from games.kit.state import Outcome

DOCTRINAL_LEVELS = ("marginal", "substantive", "strategic")


def exit_points(state: State, unit: Unit, hex: str, fp: int) -> int:
    """Return the whole victory points for leaving the map at an FP level (35.72, 36.72)."""
    zone, strength = state.theatre.exits[hex], unit.attack - fp
    if strength <= 0:
        return 1
    divisor = zone.road_divisor if state.theatre.edge_roads[hex] == "road" else 1
    return -(-strength * state.this_turn(zone.multipliers, 1) // divisor)


def score(state: State) -> int:
    """Return the Pact's victory points, in halves, if the game ended now."""
    held = {unit.hex for unit in state.forces(PACT)}
    objectives = sum(points for hex, points in state.sheet.objectives.items() if hex in held)
    losses = sum(unit.worth for unit in state.units.values() if unit.status == "destroyed")
    return objectives * HALVES + losses + state.exit_points


def advance_rates(state: State) -> list[int]:
    """Return the lines to reach, if the match is judged by them. A game of under four turns has none."""
    rates = state.pack.charts.advance_rates.get(str(state.sheet.turns), [])
    return rates if "doctrinal-victory" in state.options else []


def points_needed(state: State) -> int:
    return min((level.points for level in state.sheet.levels if level.winner == PACT), default=0)


def _margin(state: State, points: int) -> int:
    """Return the fewest whole points that would turn the result; negative if NATO has won."""
    over = (points - points_needed(state) * HALVES) // HALVES
    return over + 1 if over >= 0 else over


def verdict(state: State) -> Outcome:
    points = score(state)
    if rates := advance_rates(state):
        reached = f"reached line xx{state.furthest:02}" if state.furthest else "left the map"
        levels = [name for name, line in zip(DOCTRINAL_LEVELS, rates, strict=False) if state.furthest <= line]
        if levels:
            return Outcome(PACT, f"Warsaw Pact {levels[-1]} victory: its ground forces {reached}")
        return Outcome(NATO, f"NATO victory: the Pact did not reach line xx{rates[0]:02}")
    level = next((each for each in state.sheet.levels if points >= each.points * HALVES), state.sheet.levels[-1])
    words = f"{SIDE_NAMES[level.winner]} {level.name} victory, with the Pact on {halves(points)} VP"
    return Outcome(level.winner, words, _margin(state, points))
