"""Chooses attacks and counterbattery fire. Values are counted in the FP of a regiment."""

from collections.abc import Iterator

from games.fifth_corps.rules.combat.artillery import why_no_chemicals
from games.fifth_corps.rules.combat.attack import Attack, affordable, allows_mobile, attackers_in
from games.fifth_corps.rules.combat.battle import AttackPlan, Battle, Support
from games.fifth_corps.rules.combat.counterbattery import Bombard, bombard_odds
from games.fifth_corps.rules.terrain import Ground
from games.fifth_corps.rules.victory import points_needed, score
from games.fifth_corps.staff.goals import is_last_turn, objectives
from games.fifth_corps.state import HALVES, PACT, State, Unit
from games.kit.sides import Side, other
from games.kit.staff import Purpose, StaffLines
from games.kit.units import names_of
from games.kit.words import listed

_HOPELESS = -99.0
_VICTORY = 32
"""The worth of all the victory points that the Pact needs."""
_OPEN_ROAD, _PARTLY = 5.0, 0.65
"""What it is worth to the Pact to clear a hex, and how much wearing a defender down counts beside destroying it."""
_SHOT, _AIR_POINT, _OPERATION_POINT, _ACTING = 0.3, 0.05, 0.07, 0.4
_LEAST_COLUMN = 4
_WORTH_HURRYING = 4
"""A quicker kind of attack is tried only where the best kind is worth this much."""
_NOTHING_TO_LOSE = 1.5


class _Stakes:
    """Values each result of an attack on one hex by one party."""

    def __init__(self, ground: Ground, party: list[Unit], target: str) -> None:
        state, side = ground.state, party[0].side
        self.state, self.party, self.defenders = state, party, ground.at(target)
        self._point = _VICTORY / max(1, points_needed(state))
        objective = objectives(state).get(target, 0)
        self._prize = self._point * objective + _OPEN_ROAD * (side == PACT) / (1 + self._is_last_fight)
        self._may_retreat = not (objective or any(unit.soft for unit in self.defenders))
        self._needed = max(unit.maximum + 1 - unit.fp for unit in self.defenders)
        self._spare = sorted(unit.maximum - 1 - unit.fp for unit in party)[(len(party) - 1) // 2]
        """The FP that the party can take before half of it is destroyed."""
        self._values: dict[tuple[int, int], float] = {}
        battle = Battle(ground, Attack(target, names_of(party)))
        self._may_retreat &= not battle.surrounded
        helpers = [unit for unit in battle.helpers() if unit.fp < 3 + unit.is_artillery]
        self.support = Support(names_of(helpers), min(2, state.air_points(other(side))))
        """The help that the defender is likely to call on."""

    @property
    def _is_last_fight(self) -> bool:
        return is_last_turn(self.state) and not self.state.theatre.exits

    def _life(self, unit: Unit) -> float:
        return self._point * abs(unit.worth) / HALVES + (1 + 3 * (unit.size == "regiment")) / (1 + self._is_last_fight)

    def _gain(self, result: int, *, retreats: bool) -> float:
        taken, gain = 1 if retreats else result, 0.0
        for unit in self.defenders:
            needed = unit.maximum + 1 - unit.fp
            gain += self._life(unit) * (1 if taken >= needed else _PARTLY * taken / needed)
        cleared = 1 if result >= self._needed else 0.8 if retreats else _PARTLY * result / self._needed
        return gain + self._prize * cleared

    def _loss(self, result: int) -> float:
        loss, held = 0.0, objectives(self.state)
        for unit in self.party:
            price = (0.5 if self._is_last_fight else 1) + 2 * (unit.hex in held)
            dies = unit.fp + 1 + result > unit.maximum
            life = self._life(unit) * (2 - is_last_turn(self.state)) + self._point * held.get(unit.hex, 0)
            loss += life if dies else price * result
        return loss

    def _result(self, ours: int, theirs: int) -> float:
        if (ours, theirs) not in self._values:
            retreats = self._may_retreat and theirs > 1 and theirs >= self._needed - 1 > 0
            relief = retreats or theirs > self._needed
            self._values[ours, theirs] = self._gain(theirs, retreats=retreats) - self._loss(max(0, ours - relief))
        return self._values[ours, theirs]

    def value(self, battle: Battle) -> float:
        """Return an attack's mean value less its price. One at poor odds has none, unless a single hit will do."""
        order, state = battle.order, self.state
        odds, kind = battle.odds(self.support), order.kind or "prepared"
        results = odds.results(kind, mobile=order.mobile)
        kills = sum(theirs >= self._needed for _, theirs in results)
        deaths = sum(ours > self._spare for ours, _ in results)
        finishes = 2 * kills >= len(results)
        if 2 * deaths >= len(results) and deaths > 2 * kills:
            return _HOPELESS
        if odds.grade < 1:
            alone = battle.odds()
            if alone.grade < alone.lowest or (alone.grade < 0 and not finishes):
                return _HOPELESS
        if odds.column < _LEAST_COLUMN and not finishes:
            return _HOPELESS
        shots = sum(order.firing_fp(state).values()) + bool(order.releaser)
        price = (
            _SHOT * shots / (1 + 2 * is_last_turn(state))
            + _AIR_POINT * order.air
            + _OPERATION_POINT * state.pack.charts.attack[kind]
        )
        price += _ACTING * sum(unit.name not in state.phase.active.units for unit in self.party)
        return sum(self._result(*result) for result in results) / len(results) - price


def _reinforced(battle: Battle) -> Iterator[AttackPlan]:
    """Yield the same attack with one more kind of help each time. No helper risks its life."""
    state, order, front = battle.state, battle.order, battle.attacking
    if not why_no_chemicals(state, battle.side, order.hex):
        gun = front.source(None, {})
        gun = gun if gun and gun.fp + 1 + (gun.name in state.phase.active.units) <= gun.maximum else None
        if gun or state.air_points(battle.side):
            order = order.but(chemicals=True, releaser=gun.name if gun else None, from_air=gun is None)
            yield order

    def spare(unit: Unit) -> int:
        exposed = not unit.is_artillery or front.fires_directly(unit)
        return unit.maximum - unit.fp - (unit.name == order.releaser) - exposed - (not is_last_turn(state) and exposed)

    for unit in sorted(front.able(), key=lambda unit: (not unit.is_artillery, unit.fp)):
        if spare(unit) > 0:
            order = order.but(support=[*order.support, unit.name])
            yield order
    if air := min(3, state.air_points(battle.side) - order.from_air):
        order = order.but(air=air)
        yield order
    if order.mobile and not state.air.fog and order.releaser:
        yield order.but(smoke=True)
    rockets = [unit for unit in state.named(order.support) if unit.kind == "rocket" and not order.mobile]
    for multiple in range(2, min(map(spare, rockets), default=0) + 1):
        yield order.but(rockets=multiple)


def _parties(ground: Ground, unit: Unit, target: str) -> Iterator[list[Unit]]:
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
    if 0 < len(fit := [each for each in allies if _is_fit(ground, each.hex)]) < len(allies):
        yield [*stack, *fit]


def _is_fit(ground: Ground, hex: str) -> bool:
    return all(unit.fp + 2 <= unit.maximum for unit in attackers_in(ground, hex))


def _will_join(state: State, leader: Unit, unit: Unit) -> bool:
    kin = unit.division in ("", leader.division) if unit.side == PACT else unit.nation == leader.nation
    return kin and not state.why_cannot_act(unit) and unit.name not in state.phase.movers


def _rated_attacks(ground: Ground, unit: Unit) -> Iterator[tuple[float, AttackPlan]]:
    for target in ground.beside(other(unit.side), unit.hex):
        for party in _parties(ground, unit, target):
            if not (kinds := affordable(ground.state, party)[: 1 if len({each.hex for each in party}) > 1 else 2]):
                continue
            stakes = _Stakes(ground, party, target)
            # Open warfare pays only where it at least halves the defence, as against infantry.
            open_warfare = 2 * sum(u.mobile for u in stakes.defenders) < sum(u.defence for u in stakes.defenders)
            for kind in kinds:
                for mobile in (False, True) if open_warfare and allows_mobile(ground, target) else (False,):
                    plain = Battle(ground, Attack(target, names_of(party), kind, mobile))
                    battles = (plain, *(Battle(ground, order) for order in _reinforced(plain)))
                    value, best = max(((stakes.value(each), each.order) for each in battles), key=lambda pair: pair[0])
                    jams = bool(ground.state.jamming.get(unit.side)) and stakes.support != Support()
                    yield value, best.but(jam=jams, advance=target in objectives(ground.state))
                if value < _WORTH_HURRYING:
                    break


def best_attack(view: State, ground: Ground, units: list[Unit], least: float) -> StaffLines:
    """Return the best attack that one of the units can lead, if any is worth `least`, with its purpose."""
    if is_last_turn(view) and (score(view) < HALVES * points_needed(view)) == (units[0].side == PACT):
        least -= _NOTHING_TO_LOSE * (not view.theatre.exits)
    leaders = {unit.hex: unit for unit in reversed(units) if not (unit.is_support or unit.exhausted)}
    rated = [pair for unit in leaders.values() for pair in _rated_attacks(ground, unit) if pair[0] > least]
    for _, order in sorted(rated, key=lambda pair: -pair[0]):
        if order.is_legal(view, side := units[0].side):
            return [_purpose(view, side, order.hex), order]
    return []


def _purpose(view: State, side: Side, target: str) -> Purpose:
    place = view.theatre.board.label(target)
    if target in objectives(view):
        return Purpose(f"{'Storm' if side == PACT else 'Retake'} {place}")
    # The enemy is named and not its hex, since a draft may expect it there only after a retreat.
    enemies = listed(unit.name for unit in view.forces(other(side)) if unit.hex == target)
    return Purpose(f"{'Attack' if side == PACT else 'Counterattack'} {enemies}")


def encircling(ground: Ground, unit: Unit, target: str, hex: str) -> int:
    """Return how many more of the hexes round a target a unit would hold or control from a hex beside it."""
    ring, zone = ground.grid.neighbours(target), ground.zone(unit.side)
    covered = (there for there in ring if there == hex or there in ground.grid.neighbours(hex))
    return sum(all(each is unit for each in (*ground.at(there), *zone.get(there, ()))) for there in covered)


def counterbattery(view: State) -> StaffLines:
    """Return an order for a fresh gun to fire at enemy guns that it is likely to hurt."""
    side, grid = view.phase.side, view.theatre.grid
    targets = [u for u in view.forces(other(side)) if u.is_artillery and u.name not in view.phase.suppressed]
    for gun in view.forces(side):
        for target in targets if gun.is_artillery and gun.fp < 2 else ():
            if grid.distance(gun.hex, target.hex) <= gun.range:
                order = Bombard(target.name, gun.name, 2 if gun.kind == "rocket" else 1)
                if bombard_odds(view, order).column > 4 and order.is_legal(view, side):
                    return [Purpose("Silence the enemy's guns"), order]
    return []
