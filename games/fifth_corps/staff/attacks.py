"""Chooses attacks and counterbattery fire."""

from collections.abc import Iterator

from games.fifth_corps.rules.combat.artillery import why_no_chemicals
from games.fifth_corps.rules.combat.attack import Attack, affordable, allows_mobile, attackers_in
from games.fifth_corps.rules.combat.battle import AttackPlan, Battle
from games.fifth_corps.rules.combat.counterbattery import Bombard, bombard_odds
from games.fifth_corps.rules.terrain import Ground
from games.fifth_corps.state import PACT, State, Unit
from games.kit.sides import other
from games.kit.units import names_of

_HIGHEST_USEFUL_COLUMN = 11
"""The column beyond which more support is wasted."""
_WORTHWHILE = {"a": 0, "b": 5}
"""The least value of an attack worth making. The Pact has to clear its way; NATO can wait."""


def _value(battle: Battle) -> int:
    """Return the FP given less those taken, summed over the faces of the die, with a death counting for more."""
    order, odds = battle.order, battle.odds()
    if odds.grade < odds.lowest:
        return -99
    value = 0
    for ours, theirs in odds.results(order.kind or "prepared", mobile=order.mobile):
        value += sum(min(theirs, 3) + 2 * (unit.fp + min(theirs, 1) > unit.maximum) for unit in battle.defenders)
        value -= sum(ours + 6 * (unit.fp + ours + 1 > unit.maximum) for unit in battle.attackers)
    return value


def _reinforced(battle: Battle) -> Iterator[AttackPlan]:
    """Yield the same attack with one more kind of help each time."""
    state, order, front = battle.state, battle.order, battle.attacking
    spare = 4 if state.turn == state.sheet.turns else 3
    if not why_no_chemicals(state, battle.side, order.hex):
        gun = front.source(None, {})
        if (gun and gun.fp <= spare + 1) or state.air_points(battle.side):
            order = order.but(chemicals=True, releaser=gun.name if gun else None, from_air=gun is None)
            yield order
    for unit in sorted(front.able(), key=lambda unit: (not unit.is_artillery, unit.fp)):
        if unit.fp + (unit.name == order.releaser) <= spare - (not unit.is_artillery or front.fires_directly(unit)):
            order = order.but(support=[*order.support, unit.name])
            yield order
    rockets = [unit for unit in state.named(order.support) if unit.kind == "rocket"]
    if rockets and all(unit.fp + (unit.name == order.releaser) <= 1 for unit in rockets):
        order = order.but(rockets=2)
        yield order
    if air := min(3, state.air_points(battle.side) - order.from_air):
        yield order.but(air=air)
    if order.mobile and not state.air.fog and order.releaser and front.source(None, order.firing_fp(state)):
        yield order.but(smoke=True)


def _rank(battle: Battle) -> tuple[int, int]:
    """Return how near the attack is to being allowed at all (8.22), and then its column."""
    odds = battle.odds()
    return min(odds.grade - odds.lowest, 0), odds.column


def _with_help(battle: Battle) -> Battle:
    best, standing = battle, _rank(battle)
    for order in _reinforced(battle):
        if standing >= (0, _HIGHEST_USEFUL_COLUMN):
            break
        helped = Battle(battle.ground, order)
        if (better := _rank(helped)) > standing:
            best, standing = helped, better
    return best


def _attacking_groups(ground: Ground, unit: Unit, target: str) -> Iterator[list[Unit]]:
    """Yield the unit's own stack, and then everyone beside the target who could join it."""
    state, stack = ground.state, attackers_in(ground, unit.hex)
    stack.sort(key=lambda each: each is not unit)
    if any(state.why_cannot_act(each) for each in stack):
        return
    yield stack
    if state.activation_of(stack).stacks:
        return
    stacks = (attackers_in(ground, hex) for hex in ground.beside(unit.side, target) if hex != unit.hex)
    allies = [each for others in stacks if all(_will_join(state, unit, one) for one in others) for each in others]
    if allies:
        yield [*stack, *allies]


def _will_join(state: State, leader: Unit, unit: Unit) -> bool:
    kin = unit.division in ("", leader.division) if unit.side == PACT else unit.nation == leader.nation
    free = not state.why_cannot_act(unit) and unit.name not in state.phase.movers
    return kin and free and unit.fp + 2 < unit.maximum and unit.hex not in state.sheet.objectives


def best_attack(view: State, ground: Ground, unit: Unit, goals: list[str]) -> AttackPlan | None:
    """Return the unit's best attack, if one is worth making. `ground` is the position that its order will meet."""
    if unit.is_support or unit.exhausted:
        return None
    rated: list[tuple[int, Battle]] = []
    for target in ground.beside(other(unit.side), unit.hex):
        for party in _attacking_groups(ground, unit, target):
            kinds = affordable(ground.state, party)[: 1 if len({each.hex for each in party}) > 1 else 2]
            for kind in kinds:
                for mobile in (False, True) if allows_mobile(ground, target) else (False,):
                    battle = _with_help(Battle(ground, Attack(target, names_of(party), kind, mobile)))
                    quick = kind != "prepared" and battle.odds().column >= _HIGHEST_USEFUL_COLUMN
                    rated.append((_value(battle) + 2 * quick + 4 * (target in goals), battle))
    for value, battle in sorted(rated, key=lambda pair: -pair[0]):
        jam = bool(view.jamming.get(unit.side) and (battle.helpers() or view.air_points(other(unit.side))))
        order = battle.order.but(jam=jam, advance=unit.side == PACT and battle.order.hex in goals)
        if value > _WORTHWHILE[unit.side] and order.is_legal(view, unit.side):
            return order
    return None


def counterbattery(view: State) -> list[Bombard]:
    """Return an order for a fresh gun to fire at enemy guns that it is likely to hurt."""
    side, grid = view.phase.side, view.theatre.grid
    targets = [u for u in view.forces(other(side)) if u.is_artillery and u.name not in view.phase.suppressed]
    for gun in view.forces(side):
        for target in targets if gun.is_artillery and gun.fp < 2 else ():
            if grid.distance(gun.hex, target.hex) <= gun.range:
                order = Bombard(target.name, gun.name, 2 if gun.kind == "rocket" else 1)
                if bombard_odds(view, order).column > 4 and order.is_legal(view, side):
                    return [order]
    return []
