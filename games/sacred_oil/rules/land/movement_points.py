"""Spends movement points, within the allowance (5, 13, 14.4) and at the risk of fatigue (5.4)."""

from collections.abc import Iterator

import msgspec

from games.kit.errors import Illegal, require_insisting
from games.kit.events import Event
from games.kit.flow import Flow, tell
from games.kit.sides import ALL, Audience, Side
from games.kit.units import find_unit, names_of
from games.sacred_oil.geography import MP, points
from games.sacred_oil.rules.land import stores
from games.sacred_oil.rules.land.losses import lose_steps
from games.sacred_oil.rules.land.payments import take_point
from games.sacred_oil.rules.land.supply import Supply, is_out_of_supply, note_supply
from games.sacred_oil.rules.land.zones import Battlefield
from games.sacred_oil.rules.theatre.politics import require_active
from games.sacred_oil.state import Effort, Source, State, Unit
from games.sacred_oil.tables import d20
from games.sacred_oil.view import is_seen_moving, note_sightings

BASIC, MOST = 20 * MP, 50 * MP
RAILROAD, MOST_RAILROAD = 4 * MP, 12 * MP
FATIGUE_CHECKS = (21, 31, 41)
HEXES_WHEN_CUT = 2
"""How far a unit moves without fuel, under Detailed Supply, if its supply head is interdicted (29.17.3)."""
_WORST_FATIGUE = 2
_FUEL_STAGES = {"general": (), "limited": (20, 40), "none": (5, 20, 40)}


class Halted(Event):
    unit: str
    at: str
    reason: str
    says = "{unit} halts in {at}: {reason}."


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
    return state.cached(
        ("effort", unit.name), lambda: _begun(state, unit, effort, field or Battlefield.of(state, unit))
    )


def _begun(state: State, unit: Unit, effort: Effort, field: Battlefield) -> Effort:
    line = Supply.serving(state, state.nation(unit), field).of_unit(unit)
    cut = line.head in state.cut_heads and state.counter(unit).combat
    fresh = unit.at not in field.zones
    stockpiles = stores.stockpiles_for(state, unit) if cut or line.status != "general" else None
    return msgspec.structs.replace(
        effort, begun=True, supply=line.status, interdicted=cut, fresh=fresh, stockpiles=stockpiles
    )


def begin_move(state: State, units: list[Unit], using: Source | None = None) -> None:
    """Make these the moving units. Any that moved with the first and are not among them are dropped off (5.2)."""
    names, still = names_of(units), state.as_it_stands()
    for name in state.movers:
        if name not in names and name in state.efforts:
            state.efforts[name].finished = True
    state.movers = names
    for unit in units:
        if not state.efforts[unit.name].begun:
            effort = state.efforts[unit.name] = effort_of(still, unit, Battlefield.of(still, units[0]))
            note_supply(state, unit, effort.supply)
    state.efforts[names[0]].using = using or state.efforts[names[0]].using


def _fuel_dumps(state: State, unit: Unit, effort: Effort) -> list[str]:
    return stores.stockpiles_for(state, unit) if effort.stockpiles is None else effort.stockpiles


def fuel_at_hand(state: State, unit: Unit, effort: Effort) -> int:
    stock = stores.stock_in(state, unit.side, _fuel_dumps(state, unit, effort))
    return stores.fuel_left(state, unit) + stock // stores.price_of(state, unit)


def fuel_needed(state: State, unit: Unit, effort: Effort, cost: int, hexes: int = 0) -> int:
    """Return the fuel that it takes to spend so much more (14.4), and to enter so many more hexes (29.17.3)."""
    if not stores.is_detailed(state):
        return 0
    stages = () if stores.is_leg(state, unit) else _FUEL_STAGES[effort.supply]
    due = sum(effort.spent + cost - effort.idle > stage * MP for stage in stages)
    return max(0, due - effort.fuel_paid) + (
        effort.interdicted and effort.hexes <= HEXES_WHEN_CUT < effort.hexes + hexes
    )


def has_fuel(state: State, unit: Unit, effort: Effort, cost: int, hexes: int) -> bool:
    needed = fuel_needed(state, unit, effort, cost, hexes)
    return not needed or needed <= fuel_at_hand(state, unit, effort)


def allowance(state: State, unit: Unit, effort: Effort) -> int:
    """Return the most that a unit may spend in the phase."""
    if not stores.is_detailed(state):
        return 5 * MP if is_out_of_supply(state, unit, effort.supply) else BASIC if effort.supply == "limited" else MOST
    stages = () if stores.is_leg(state, unit) else _FUEL_STAGES[effort.supply]
    unpaid = stages[effort.fuel_paid + fuel_at_hand(state, unit, effort) :] if stages else ()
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


def require_points(state: State, units: list[Unit], cost: int, rule: str, *, idle: bool = False) -> None:
    """Raise `Illegal` unless a group can spend so much. Points that are `idle` need no fuel (14.4)."""
    efforts = [effort_of(state, unit) for unit in units]
    if idle:
        efforts = [msgspec.structs.replace(effort, idle=effort.idle + cost) for effort in efforts]
    if cost > (left := points_left(state, units, efforts)):
        raise Illegal(f"that costs {points(cost)} MP, and {units[0].name} has {points(max(0, left))} left", rule)


def can_spend(state: State, units: list[Unit], cost: int) -> Flow[bool]:
    """Tell whether a group can pay, now that its supply is known. A hidden zone may have cut it: if so, report that."""
    try:
        require_points(state, units, cost, "13")
    except Illegal as error:
        yield from tell(units[0].side, Halted(units[0].name, units[0].at, error.reason))
        return False
    return True


def exhausted_by(view: State, units: list[Unit], cost: int) -> Iterator[Unit]:
    """Yield the units that the fatigue rolls for spending so much could eliminate (5.4.2)."""
    for unit in units:
        steps = unit.fatigue + len(fatigue_checks(view.efforts[unit.name], cost)) - _WORST_FATIGUE
        if unit.losses + steps >= view.counter(unit).steps:
            yield unit


def require_stamina(view: State, units: list[Unit], cost: int, anyway: bool) -> None:
    for unit in exhausted_by(view, units, cost):
        require_insisting(anyway, f"the fatigue of spending so many points could eliminate {unit.name}", "5.4.2")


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
    for leader in units[:1]:
        effort = state.efforts[leader.name]
        while fuel_needed(state, leader, effort, 0) and (yield from _burn_fuel(state, leader)):
            effort.fuel_paid += 1
    for mark in FATIGUE_CHECKS:
        if tested := [unit for unit in units if mark in checks[unit.name] and unit.name in state.units]:
            die = yield from d20(f"fatigue at {mark} MP", _audience(state, units[0]))
            for unit in tested:
                yield from _tire(state, unit, mark, die)
            note_sightings(state)


def _audience(state: State, unit: Unit) -> Audience:
    """Return who sees a fatigue roll: the enemy does only for the unit that he sees moving (8)."""
    return ALL if is_seen_moving(state, unit.name) else unit.side


def _burn_fuel(state: State, unit: Unit) -> Flow[bool]:
    """Spend a point of fuel. Return False if there is none, so that the point stays owing."""
    effort = state.efforts[unit.name]
    taken = yield from take_point(state, unit, "fuel", _fuel_dumps(state, unit, effort), effort.using)
    unit.fuel_used += taken == {}
    return taken is not None


def count_hex(state: State, units: list[Unit]) -> Flow[None]:
    """Record that a group has entered one more hex, and pay any fuel that this costs it (29.17.3)."""
    first = state.efforts[units[0].name]
    if first.interdicted and first.hexes == HEXES_WHEN_CUT and stores.is_detailed(state):
        yield from _burn_fuel(state, units[0])
    for effort in (state.efforts[unit.name] for unit in units):
        effort.hexes, effort.free, effort.may_disengage = effort.hexes + 1, False, False


def _tire(state: State, unit: Unit, mark: int, die: int) -> Flow[None]:
    worse = state.tables.read(f"fatigue-{mark}", unit.fatigue, die) == "worse"
    exhausted = worse and unit.fatigue == _WORST_FATIGUE
    unit.fatigue = min(_WORST_FATIGUE, unit.fatigue + worse)
    if worse or state.movers[:1] == [unit.name]:
        yield from tell(_audience(state, unit), Tired(unit.name, mark, die, unit.fatigue, worse))
    if exhausted:
        yield from lose_steps(state, unit, 1)
