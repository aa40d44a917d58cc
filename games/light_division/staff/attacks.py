"""Chooses which attack to make, and with what support."""

from msgspec.structs import replace

from games.kit.errors import Illegal
from games.light_division.rules import air
from games.light_division.rules.activation import must_leave
from games.light_division.rules.air import Strike
from games.light_division.rules.attack import Attack, after_approach, battle_of, neighbours_to_join
from games.light_division.rules.movement import allowance
from games.light_division.rules.strength import Battle, combat_odds, defence_value, outcomes
from games.light_division.rules.support import full_support
from games.light_division.staff.objectives import Survey
from games.light_division.state import US, State

_ENOUGH_COLUMN = 8
_MOST_SUPPORTERS = 4
_ATTACKS_PLANNED = 5
"""How many of the likeliest attacks are worked out in full."""
_WORTHWHILE = 0.5


def with_support(state: State, battle: Battle, most: int) -> Battle:
    """Return the battle with the fewest supporters that bring it to the best column they can."""
    names = full_support(state, battle, most)
    battles = [replace(battle, support=names[:count]) for count in range(len(names) + 1)]
    return max(battles, key=lambda each: min(combat_odds(state, each).column, _ENOUGH_COLUMN))


def _target_value(survey: Survey, hex: str) -> float:
    """Estimate what clearing a hex is worth: its share of the zones that it holds, and the units in it."""
    view, pack = survey.view, survey.pack
    zones = [goal for goal, zone in pack.zones.items() if hex in zone]
    points = sum(pack.victory_hexes[goal].points / max(len(survey.enemies_in[goal]), 1) for goal in zones)
    counters = [view.counter(name) for name in view.stack(hex)]
    guns = sum(counter.is_artillery for counter in counters)
    return points * (2 if survey.side == US else 0.7) + max(each.worth for each in counters) / 3 + guns + 0.5


def _candidates(survey: Survey) -> list[tuple[str, str]]:
    """Rank pairs of unit and target, by a rough guess at the gain."""
    view, distance = survey.view, survey.pack.grid.distance
    defence = {hex: max(defence_value(view, name) for name in view.stack(hex)) for hex in sorted(survey.enemy_hexes)}
    ranked = []
    for name in view.fresh(survey.goals):
        here, power = view.units[name].hex, survey.power(name)
        for hex, strength in defence.items():
            away = distance(here, hex)
            aid = 12 if away == 1 else 4
            if away <= 2 * allowance(view, name) + 1 and power + aid >= 1.5 * strength and power > 2:
                odds = min((power + aid) / (strength + 1), 5)
                ranked.append((odds * _target_value(survey, hex) / (away + 2), name, hex))
    return [(name, hex) for _, name, hex in sorted(ranked, reverse=True)]


def _gain(survey: Survey, state: State, battle: Battle) -> float:
    """Return the expected gain, against a defender who entrenches wherever the ground is worth it."""
    holds = any(hex in state.forts or hex in state.pack.victory_hexes for hex in battle.hexes)
    prize = _target_value(survey, battle.hexes[0]) / len(battle.hexes) ** 0.5
    stake = max(state.counter(name).worth for name in battle.attackers) / 2 * min(survey.cycles_left, 3) / 3 + 1
    worth = {"DE": 1.2 * prize, "D2": 1.1 * prize, "D1": prize * (1 if holds else 0.7)}
    total = 0.0
    for result, faces in outcomes(state, combat_odds(state, battle), entrenched=holds).items():
        total += faces * (-stake if result[0] == "A" and not battle.waves else worth.get(result, 0))
    return total / 10 - stake * len(battle.waves)


def _plan_attack(survey: Survey, name: str, hex: str, most: int) -> tuple[float, Attack] | None:
    view = survey.view
    try:
        plain = Attack(hex, survey.party(name), anyway=True).verify(view)
    except Illegal:
        return None
    if not plain.path and must_leave(view, plain.units):
        return None
    held = survey.sole_holder_of(name)
    if plain.path and any(plain.path[-1] not in view.pack.zones[goal] for goal in held):
        return None
    state = after_approach(view, plain)
    alone = battle_of(state, plain)
    orders = [plain]
    if combat_odds(state, alone).column < _ENOUGH_COLUMN and (joiners := neighbours_to_join(state, alone)):
        orders.append(plain.but(joined=joiners))
    if "human-waves" in view.options and "guard" in view.counter(name).traits:
        orders.append(orders[-1].but(waves=[name]))
    plans = [(with_support(state, battle_of(state, order), most), order) for order in orders]
    battle, order = max(plans, key=lambda plan: _gain(survey, state, plan[0]))
    combat = combat_odds(state, battle)
    floor = view.pack.headings[combat.terrain][max(combat.column - 2, 0)]
    stays = state.units[name].hex in view.forts or any(hex not in view.pack.zones[goal] for goal in held)
    return _gain(survey, state, battle), Attack(
        hex,
        order.units,
        joined=order.joined,
        waves=order.waves,
        support=battle.support,
        as_able=bool(battle.support),
        odds=floor if combat.reaches(floor) else None,
        advance=not stays and any(hex in zone for zone in view.pack.zones.values()),
    )


def next_attack(survey: Survey, supporters: int = _MOST_SUPPORTERS) -> Attack | None:
    plans = (_plan_attack(survey, name, hex, supporters) for name, hex in _candidates(survey)[:_ATTACKS_PLANNED])
    gain, order = max(filter(None, plans), key=lambda plan: plan[0], default=(0, None))
    return order if gain > _WORTHWHILE else None


def next_strike(survey: Survey) -> Strike | None:
    """Send the A-10s and helicopters that no attack has needed against the best vehicles on the roads."""
    view = survey.view
    leaders = Strike.ready(view) if survey.side == US else []
    if not leaders:
        return None
    hex = max(air.strike_targets(view), key=lambda hex: _target_value(survey, hex))
    return Strike(hex, [leaders[0], *air.gunships(view, hex)[: max(view.cycle.actions - 1, 0)]])
