"""Plans the staff's air raids."""

from collections.abc import Iterator, Sequence

from games.kit.errors import is_allowed
from games.kit.orders import Order
from games.kit.sides import Side, other
from games.second_fleet.rules.activation import ready_units
from games.second_fleet.rules.airfields import airfields_for
from games.second_fleet.rules.cap import patrols
from games.second_fleet.rules.combat.attack import Attack
from games.second_fleet.rules.flights import UNITS_PER_FLIGHT
from games.second_fleet.rules.movement import Move
from games.second_fleet.staff.attacks import best_attack
from games.second_fleet.state import WARPLANES, State, Unit


def strike_value(view: State, unit: Unit) -> int:
    values = view.face(unit)
    return max(values.special, values.ssm)


def is_striker(view: State, unit: Unit) -> bool:
    """Tell whether a unit is a bomber, or a fighter that bombs better than it fights."""
    values = view.face(unit)
    return unit.type == "ATK" or (unit.type == "INT" and values.special >= 7 * values.anti_air)


def next_flight(view: State, side: Side) -> Order | None:
    ready = ready_units(view, side, "air")
    for hex in dict.fromkeys(view.hex_of(unit) for unit in ready):
        here = [unit for unit in ready if view.hex_of(unit) == hex]
        attacks = (best_attack(view, *package) for package in _packages(view, here))
        raids = [(_net_raid_value(view, *found), found[1]) for found in attacks if found]
        if raids and (best := max(raids, key=lambda raid: raid[0]))[0] > 0:
            return best[1]
    return next((order for unit in ready if (order := _rebase(view, unit))), None)


def _packages(view: State, units: Sequence[Unit]) -> Iterator[tuple[list[Unit], list[Unit]]]:
    """Yield possible raids with their escorts: fully escorted, then lighter for range, then the other aircraft."""
    strikers = [unit for unit in units if is_striker(view, unit)]
    strikers = sorted(strikers, key=lambda unit: -view.face(unit).movement)[:3]
    jammer = [unit for unit in units if unit.type == "EW"][:1]
    fighters = [unit for unit in units if unit.type == "INT" and not is_striker(view, unit)]
    fighters.sort(key=lambda unit: -view.face(unit).anti_air)
    if strikers:
        escorts: tuple[list[Unit], ...] = ([*jammer, *fighters][: UNITS_PER_FLIGHT - len(strikers)], jammer, [])
        for escort in {len(each): each for each in escorts}.values():
            yield strikers, escort
        if len(strikers) > 1:
            yield strikers[:1], []
    if hunters := [unit for unit in units if unit.type == "RCN" and view.face(unit).asw]:
        yield hunters[:UNITS_PER_FLIGHT], []
    if armed := [unit for unit in fighters if strike_value(view, unit)]:
        yield armed[:2], []


def _net_raid_value(view: State, value: int, order: Attack) -> int:
    """Reduce a raid's value for each patrol over its target, and by more if it has no escort."""
    lead = view.units[order.units[0]]
    near = (patrol for hex, patrol in patrols(view, other(lead.side)).items() if view.distance(hex, order.place) <= 4)
    danger = sum(view.face(unit).anti_air for patrol in near for unit in patrol)
    cover = sum(view.face(view.units[name]).anti_air for name in order.escort)
    danger += 10 * bool(danger and lead.type == "RCN")
    stand_off = order.kind == "ssm" and view.face(lead).ssm_range >= 3
    return value + cover - max(0, danger - cover) * (6 if stand_off else 25)


def _rebase(view: State, unit: Unit) -> Move | None:
    """Return a move to the airfield nearest the enemy's ships, if that would bring them into a striker's range."""
    ships = view.afloat(other(unit.side), "surface")
    if unit.carrier or unit.type not in WARPLANES or not is_striker(view, unit) or not ships:
        return None

    def distance(hex: str) -> int:
        return min(view.distance(hex, ship.hex) for ship in ships)

    best = min(airfields_for(view, [unit]), key=distance, default=unit.hex)
    order = Move([unit.name], best)
    useful = 2 * distance(unit.hex) > view.face(unit).movement >= 2 * distance(best)
    return order if useful and is_allowed(order.flight, view, [unit]) else None
