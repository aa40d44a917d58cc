"""The staff's raids."""

from collections.abc import Iterator, Sequence

from games.kit.errors import is_allowed
from games.kit.orders import Order
from games.kit.sides import Side, other
from games.second_fleet.activation import ready_units
from games.second_fleet.cap import patrols
from games.second_fleet.flights import UNITS_PER_FLIGHT, plan_transfer
from games.second_fleet.groups import airfields_for
from games.second_fleet.orders import Attack, Move
from games.second_fleet.staff.appraisal import best_attack
from games.second_fleet.state import State, Unit
from games.second_fleet.units import WARPLANES, afloat, face, hex_of


def punch(view: State, unit: Unit) -> int:
    values = face(view, unit)
    return max(values.special, values.ssm)


def is_striker(view: State, unit: Unit) -> bool:
    """Bombers, and fighters that bomb better than they fight."""
    values = face(view, unit)
    return unit.type == "ATK" or (unit.type == "INT" and values.special >= 7 * values.anti_air)


def next_flight(view: State, side: Side) -> Order | None:
    ready = ready_units(view, side, "air")
    for hex in dict.fromkeys(hex_of(view, unit) for unit in ready):
        here = [unit for unit in ready if hex_of(view, unit) == hex]
        raids = [
            (_net(view, *found), found[1]) for each in _packages(view, here) if (found := best_attack(view, *each))
        ]
        if raids and (best := max(raids, key=lambda raid: raid[0]))[0] > 0:
            return best[1]
    return next((order for unit in ready if (order := _forward(view, unit))), None)


def _packages(view: State, units: Sequence[Unit]) -> Iterator[tuple[list[Unit], list[Unit]]]:
    """Strikers with a jammer and escorts, then with less help so as to reach further; and the other aircraft alone."""
    strikers = sorted((unit for unit in units if is_striker(view, unit)), key=lambda unit: -face(view, unit).movement)[
        :3
    ]
    jammer = [unit for unit in units if unit.type == "EW"][:1]
    fighters = [unit for unit in units if unit.type == "INT" and not is_striker(view, unit)]
    fighters.sort(key=lambda unit: -face(view, unit).anti_air)
    if strikers:
        for escort in {
            len(each): each for each in ([*jammer, *fighters][: UNITS_PER_FLIGHT - len(strikers)], jammer, [])
        }.values():
            yield strikers, escort
        if len(strikers) > 1:
            yield strikers[:1], []
    if hunters := [unit for unit in units if unit.type == "RCN" and face(view, unit).asw]:
        yield hunters[:UNITS_PER_FLIGHT], []
    if armed := [unit for unit in fighters if punch(view, unit)]:
        yield armed[:2], []


def _net(view: State, value: int, order: Attack) -> int:
    """A raid is worth less for each patrol over its target, the more so without fighters."""
    lead = view.units[order.units[0]]
    near = (patrol for hex, patrol in patrols(view, other(lead.side)).items() if view.distance(hex, order.place) <= 4)
    danger = sum(face(view, unit).anti_air for patrol in near for unit in patrol)
    cover = sum(face(view, view.units[name]).anti_air for name in order.escort)
    danger += 10 * bool(danger and lead.type == "RCN")
    stand_off = order.kind == "ssm" and face(view, lead).ssm_range >= 3
    return value + cover - max(0, danger - cover) * (6 if stand_off else 25)


def _forward(view: State, unit: Unit) -> Move | None:
    """A striker with nothing in reach moves to the airfield nearest the enemy's ships."""
    ships = afloat(view, other(unit.side), "surface")
    if unit.carrier or unit.type not in WARPLANES or not is_striker(view, unit) or not ships:
        return None

    def distance(hex: str) -> int:
        return min(view.distance(hex, ship.hex) for ship in ships)

    best = min(airfields_for(view, [unit]), key=distance, default=unit.hex)
    order = Move([unit.name], best)
    useful = 2 * distance(unit.hex) > face(view, unit).movement >= 2 * distance(best)
    return order if useful and is_allowed(plan_transfer, view, [unit], order) else None
