"""Spends movement points, within the allowance (5, 13, 14.4) and at the risk of fatigue (5.4)."""

import msgspec

from games.kit.errors import Illegal
from games.kit.events import Event
from games.kit.flow import Flow, tell
from games.kit.sides import ALL, Audience, Side
from games.kit.units import find_unit, names_of
from games.sacred_oil.geography import MP, points
from games.sacred_oil.rules.land import stores
from games.sacred_oil.rules.land.losses import lose_steps
from games.sacred_oil.rules.land.supply import Supply, is_out_of_supply, note_supply
from games.sacred_oil.rules.land.zones import Battlefield
from games.sacred_oil.rules.theatre.politics import require_active
from games.sacred_oil.state import Effort, State, Unit
from games.sacred_oil.tables import d20
from games.sacred_oil.view import is_seen_moving

BASIC, MOST = 20 * MP, 50 * MP
RAILROAD, MOST_RAILROAD = 4 * MP, 12 * MP
FATIGUE_CHECKS = (21, 31, 41)
_FUEL_STAGES = {"general": (), "limited": (20, 40), "none": (5, 20, 40)}


class Tired(Event):
    unit: str
    points: int
    die: int
    level: int
    worse: bool

    def text(self) -> str:
        result = f"it is at Fatigue {self.level}" if self.worse else "no effect"
        return f"{self.unit} reaches {self.points} MP and rolls {self.die} for fatigue: {result}."


def own_unit(view: State, side: Side, name: str) -> Unit:
    if name not in view.pack.ground:
        raise Illegal(f"{name} is not a ground unit")
    if name not in view.units and (arrival := view.secrets[side].due.get(name)):
        raise Illegal(f"{name} does not arrive until turn {arrival.turn}", "23")
    return find_unit(view.units, name, lambda unit: None if unit.side == side else "is not in play")


def active_unit(view: State, side: Side, name: str) -> Unit:
    """Return a unit, or raise `Illegal` if it can be given no more orders in this movement phase."""
    unit = own_unit(view, side, name)
    require_active(view, name)
    effort = view.efforts.get(name)
    if unit.at in view.ships:
        raise Illegal(f"{name} is aboard {unit.at}", "31.3", f'Land it with "debark {name}".')
    if unit.equipment_only:
        raise Illegal(f"{name} is only equipment until its personnel are flown in", "31.3.2")
    if effort is not None and effort.replaced:
        raise Illegal(f"{name} took replacements this turn, and cannot spend movement points", "24.1")
    if effort is None or effort.finished or unit.frozen_on == view.turn:
        raise Illegal(f"{name} has finished for this phase", "5.1", "Give all of a unit's orders before the next's.")
    return unit


def require_not_dropped(view: State, leader: Unit) -> None:
    """Raise `Illegal` if support that has moved with a combat unit tries to go on without it (5.2)."""
    if leader.name in view.movers[1:] and view.efforts[leader.name].hexes:
        hint = f"It goes on only in an order that names {view.movers[0]} first."
        raise Illegal(f"{leader.name} has moved with {view.movers[0]}, and cannot go on by itself", "5.2", hint)


def effort_of(state: State, unit: Unit, field: Battlefield | None = None) -> Effort:
    """Return the unit's `Effort` as it would be once its move has begun, when supply is checked (13)."""
    effort = state.efforts[unit.name]
    if effort.begun:
        return effort
    field = field or Battlefield.of(state, unit)
    line = Supply.serving(state, state.nation(unit), field).of_unit(unit)
    cut = line.head in state.cut_heads and state.counter(unit).combat
    fresh = unit.at not in field.zones
    return msgspec.structs.replace(effort, begun=True, supply=line.status, interdicted=cut, fresh=fresh)


def begin_move(state: State, units: list[Unit]) -> None:
    """Make these the moving units. Any that moved with the first and are not among them are dropped off (5.2)."""
    field = Battlefield.of(state, units[0])
    names = names_of(units)
    for name in state.movers:
        if name not in names and name in state.efforts:
            state.efforts[name].finished = True
    state.movers = names
    for unit in units:
        if not state.efforts[unit.name].begun:
            effort = state.efforts[unit.name] = effort_of(state, unit, field)
            note_supply(state, unit, effort.supply)


def fuel_at_hand(state: State, unit: Unit) -> int:
    return stores.fuel_left(state, unit) + stores.points_in_stock(state, unit)


def allowance(state: State, unit: Unit, effort: Effort) -> int:
    """Return the most that a unit may spend in the phase."""
    if not stores.is_detailed(state):
        return 5 * MP if is_out_of_supply(state, unit, effort.supply) else BASIC if effort.supply == "limited" else MOST
    stages = () if stores.is_leg(state, unit) else _FUEL_STAGES[effort.supply]
    unpaid = stages[effort.fuel_paid + fuel_at_hand(state, unit) :] if stages else ()
    return min(MOST, unpaid[0] * MP + effort.idle) if unpaid else MOST


def points_left(state: State, units: list[Unit], efforts: list[Effort]) -> int:
    """Return what a group can still spend. Under Detailed Supply, support units live on their combat unit's fuel."""
    pairs = list(zip(units, efforts, strict=True))[: 1 if stores.is_detailed(state) else None]
    left = min(allowance(state, unit, effort) - effort.spent for unit, effort in pairs)
    if regiments := sum(state.kind(unit) == "railroad" for unit in units):
        left = min(left, min(MOST_RAILROAD, RAILROAD * regiments) - efforts[0].spent)
    if units[0].at not in state.grid:
        left = min(left, BASIC - efforts[0].spent)
    return min(left, *(MOST - effort.spent for effort in efforts))


def require_points(state: State, units: list[Unit], cost: int, rule: str) -> None:
    left = points_left(state, units, [effort_of(state, unit) for unit in units])
    if cost > left:
        raise Illegal(f"that costs {points(cost)} MP, and {units[0].name} has {points(max(0, left))} left", rule)


def fatigue_checks(effort: Effort, cost: int) -> list[int]:
    """Return the fatigue checks that spending so much more would call for."""
    return [mark for mark in FATIGUE_CHECKS if effort.spent < mark * MP <= effort.spent + cost]


def spend(state: State, units: list[Unit], cost: int, *, idle: bool = False) -> Flow[None]:
    """Charge movement points to units that move together. They pay alike, and share each fatigue die."""
    units = [unit for unit in units if unit.name in state.efforts and unit.name in state.units]
    checks = {unit.name: fatigue_checks(state.efforts[unit.name], cost) for unit in units}
    for unit in units:
        effort = state.efforts[unit.name]
        effort.spent, effort.idle = effort.spent + cost, effort.idle + cost * idle
    if units and stores.is_detailed(state) and not stores.is_leg(state, units[0]):
        _pay_fuel(state, units[0])
    for mark in FATIGUE_CHECKS:
        if tested := [unit for unit in units if mark in checks[unit.name] and unit.name in state.units]:
            die = yield from d20(f"fatigue at {mark} MP", _audience(state, units[0]))
            for unit in tested:
                yield from _tire(state, unit, mark, die)


def _audience(state: State, unit: Unit) -> Audience:
    """Return who sees a fatigue roll: the enemy does only for the unit that he sees moving (8)."""
    return ALL if is_seen_moving(state, unit.name) else unit.side


def _pay_fuel(state: State, unit: Unit) -> None:
    effort = state.efforts[unit.name]
    due = sum(effort.spent - effort.idle > stage * MP for stage in _FUEL_STAGES[effort.supply])
    while effort.fuel_paid < due:
        stores.burn_fuel(state, unit)
        effort.fuel_paid += 1


def _tire(state: State, unit: Unit, mark: int, die: int) -> Flow[None]:
    worse = state.tables.read(f"fatigue-{mark}", unit.fatigue, die) == "worse"
    exhausted = worse and unit.fatigue == 2
    unit.fatigue = min(2, unit.fatigue + worse)
    if worse or state.movers[:1] == [unit.name]:
        yield from tell(_audience(state, unit), Tired(unit.name, mark, die, unit.fatigue, worse))
    if exhausted:
        yield from lose_steps(state, unit, 1)
