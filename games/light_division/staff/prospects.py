"""Rates a position for the general, and guesses the little that a side cannot see."""

import math

from games.kit.sides import Side, other
from games.kit.staff import Chance
from games.light_division.rules.victory import score
from games.light_division.staff.plans import Plan
from games.light_division.staff.survey import Survey, cycles_left, good_odds
from games.light_division.state import RED, US, Allocation, State

# These come from a logistic regression of who ended up with each victory hex, on positions from 1,000 staff games.
_LAST_CYCLE = (0.04, 1.01, 0.84, -1.54, 1.2, -2.54, 0.48, -0.12, 1.8)
_EARLIER = (-0.15, 0.0, 0.54, -0.8, 0.84, -1.02, 1.37, -0.75, -0.35)
"""The weights of `zone_features`."""
_DOUBT = 7
"""A lead of so many victory points wins about seven games in eight."""


def zone_features(state: State) -> dict[str, tuple[float, ...]]:
    """Return, for each victory hex, the figures that tell most about who will end up with it."""
    pack, survey, distance = state.pack, Survey(state, US, Plan()), state.pack.grid.distance
    is_last = survey.is_last_cycle

    def forces(names: list[str]) -> list[tuple[str, int, float]]:
        """Return each unit's hex, how far it can go in a cycle, and its weight in battalions."""
        able = state.fresh(names) if is_last else names
        counters = [counter for counter in map(state.counter, able) if is_last or not survey.is_rear(counter.name)]
        return [
            (state.units[each.name].hex, 3 * max(each.movement, 1), min(each.worth + 4 * each.variable, 10) / 10)
            for each in counters
        ]

    own, enemies = forces(survey.own), forces(survey.enemies)
    coming = [*state.in_box(US, "airlift"), *state.in_box(US, "sealift"), *state.in_box(US, "due")]
    strength = math.log(1 + sum(state.counter(name).worth for name in (*survey.own, *coming)) / 10)
    opposition = math.log(
        1 + len(survey.enemies) + len(state.in_box(RED, "overland")) + len(state.in_box(RED, "set-up"))
    )
    features: dict[str, tuple[float, ...]] = {}
    for goal, zone in pack.zones.items():
        garrison = sum(survey.defences[hex].strength * good_odds(state, hex) for hex in survey.enemies_in[goal])
        near = sum(weight / (1 + (1.5 * distance(hex, goal) / march) ** 3) for hex, march, weight in own)
        threat = sum(
            (0.5 + weight) / (1 + (distance(hex, goal) / march) ** 4)
            for hex, march, weight in enemies
            if hex not in zone
        )
        features[goal] = (
            1,
            goal in state.control,
            not zone.isdisjoint(survey.stacks),
            math.log(1 + garrison / 8),
            math.log(0.1 + near),
            math.log(1 + threat),
            strength,
            opposition,
            not state.sheet.introductory,
        )
    return features


def expected_score(state: State) -> float:
    weights = _LAST_CYCLE if cycles_left(state) == 1 else _EARLIER
    scored = score(state)
    total = float(scored.total - scored.hexes)
    for goal, features in zone_features(state).items():
        odds = sum(weight * feature for weight, feature in zip(weights, features, strict=True))
        total += state.pack.victory_hexes[goal].points * (1 + math.tanh(odds / 2)) / 2
    return total


def evaluate(state: State, side: Side) -> float:
    """Compare the score that the US can expect with the one that it needs (13.32)."""
    if state.outcome:
        return 1 if state.outcome.winner == side else -1
    lead = expected_score(state) - state.sheet.levels[2] + 0.5
    return math.tanh(lead / _DOUBT) * (1 if side == US else -1)


def sample(view: State, side: Side, chance: Chance) -> State:
    """Guess how the enemy has split its special forces (17.11), once it has done so."""
    enemy = other(side)
    if side in view.allocations:
        teams = view.teams.get(enemy, 0)
        tactical = chance.randint(0, teams)
        advantages = chance.randint(0, tactical) if enemy in view.advantage_rolled else 0
        view.allocations[enemy] = Allocation(teams - tactical, tactical, advantages)
    return view
