"""Airdrops (15.0), and reinforcements flown in to an airhead (15.52)."""

from collections.abc import Iterator
from itertools import combinations

from games.fifth_corps.activation import after_finishing, finish, unit_named
from games.fifth_corps.arrival import meet, put, set_down
from games.fifth_corps.components import FACES
from games.fifth_corps.events import Landed
from games.fifth_corps.friction import alive, gain, tire
from games.fifth_corps.orders import Deliver, Drop
from games.fifth_corps.reinforcements import require_due
from games.fifth_corps.stacking import average, require_room
from games.fifth_corps.state import NATO, PACT, State, Unit
from games.fifth_corps.supply import operative_airheads
from games.fifth_corps.zones import Ground
from games.kit.errors import Illegal
from games.kit.flow import Flow, roll, tell
from games.kit.sides import ALL, other
from games.kit.words import listed

AFTER_LANDING = 6
"""The Operation Points of a unit that has been dropped or lifted (13.32, 15.4)."""


def drop_ban(state: State) -> tuple[str, str] | None:
    """Why there can be no airdrop now."""
    phase, waiting = state.phase, state.forces(state.phase.side, "airborne")
    if not waiting or state.turn < min(unit.due for unit in waiting):
        return "no airborne unit of yours can drop on this turn", "15.1"
    if state.air.superiority == other(phase.side) or state.air.fog:
        return "there is no airdrop in fog, or when the enemy has air superiority", "15.1"
    if not phase.initial or phase.movers or phase.dropped:
        return "a turn's drops are one order, in the initial phase and before any unit moves", "15.11"
    return None


def is_drop_hex(ground: Ground, hex: str) -> bool:
    """Not a city, rough, occupied or in an enemy zone (15.2)."""
    enemy_zone = ground.zone(other(ground.state.phase.side))
    unfit = hex in ground.theatre.cities or ground.board.terrain[hex] == "rough"
    return not (unfit or ground.at(hex) or hex in enemy_zone)


def drop_modifier(state: State, hex: str) -> int:
    board = state.theatre.board
    facts = {*board.features[hex], board.terrain[hex], *(["contested"] if state.air.superiority is None else [])}
    if any("river" in board.between(hex, there) for there in board.grid.neighbours(hex)):
        facts.add("river")
    return sum(change for fact, change in state.pack.charts.airdrop_modifiers.items() if fact in facts)


def drop_losses(state: State, modified: int) -> int:
    table = state.pack.charts.airdrop
    return table[min(max(modified, 1), len(table)) - 1]


def _require_regiments(view: State, places: dict[str, str]) -> None:
    """A regiment drops whole and, in the campaign, close together; the artillery goes with one (35.31, 36.21)."""
    spread, waiting = view.sheet.drop_spread, view.forces(view.phase.side, "airborne")
    rule = "36.21" if spread else "35.31"
    regiments = list(dict.fromkeys(unit.regiment for unit in waiting if unit.name in places and unit.regiment))
    if not regiments and any(view.units[name].is_artillery for name in places):
        raise Illegal("the airborne artillery must drop with a regiment", rule)
    for regiment in regiments:
        names = [unit.name for unit in waiting if unit.regiment == regiment]
        if any(name not in places for name in names):
            raise Illegal(f"{listed(names)} must drop together", rule)
        if spread and any(view.theatre.grid.distance(places[a], places[b]) > spread for a, b in combinations(names, 2)):
            raise Illegal(f"{listed(names)} must land within {spread} hexes of each other", rule)


def check_drop(view: State, order: Drop) -> Drop:
    if why := drop_ban(view):
        raise Illegal(*why)
    if len(order.units) != len(order.hexes) or len(set(order.units)) < len(order.units):
        raise Illegal("name each unit once, and one hex for each", "15.2")
    ground = Ground(view)
    for name, hex in zip(order.units, order.hexes, strict=True):
        if unit_named(view, name).status != "airborne" or view.units[name].due > view.turn:
            raise Illegal(f"{name} is not waiting to be dropped", "15.1")
        if not is_drop_hex(ground, hex) or order.hexes.count(hex) > 1:
            raise Illegal(f"{hex} is a city, rough, in an enemy zone of control, or taken", "15.2")
    _require_regiments(view, dict(zip(order.units, order.hexes, strict=True)))
    return order


def describe_drop(view: State, order: Drop) -> Iterator[str]:
    for name, hex in zip(order.units, order.hexes, strict=True):
        losses = " ".join(str(drop_losses(view, die + drop_modifier(view, hex))) for die in FACES)
        yield f"{name} in {hex} gains, by the die: {losses} FP."


def drop(state: State, order: Drop) -> Flow[None]:
    """All are placed, and then each is rolled for (15.3)."""
    phase, units = state.phase, state.named(order.units)
    phase.acted, phase.dropped = True, list(order.units)
    for unit, hex in zip(units, order.hexes, strict=True):
        put(state, [unit], hex)
        phase.allowances[unit.name] = AFTER_LANDING
        phase.entered.append(unit.name)
    for unit, hex in zip(units, order.hexes, strict=True):
        die, modifier = (yield from roll(6, f"airdrop of {unit.name}", ALL)), drop_modifier(state, hex)
        yield from tell(ALL, Landed(unit.name, state.theatre.board.label(hex), die, modifier))
        yield from gain([unit], drop_losses(state, die + modifier), "the drop")
        yield from meet(state, [unit], hex)


def settle_drops(state: State) -> Flow[None]:
    """A dropped unit gains its FP even if it has not moved (15.4)."""
    for unit in alive(state.named(state.phase.dropped)):
        if unit.name not in state.phase.finished:
            yield from tire(unit)


def may_be_delivered(unit: Unit) -> bool:
    return unit.is_artillery or unit.kind == "mechanized"


def check_deliver(view: State, order: Deliver) -> Deliver:
    unit = require_due(view, order.unit)
    if unit.side == NATO or view.air.superiority != PACT:
        raise Illegal("only the Pact flies units in, and only with air superiority", "15.52")
    if not may_be_delivered(unit):
        raise Illegal("only a motor rifle or an artillery unit can be flown in", "15.52")
    if any(each.delivered and each.due == view.turn for each in view.units.values()):
        raise Illegal("one unit a turn can be flown in", "15.52")
    if order.to not in (airheads := operative_airheads(view, PACT)):
        raise Illegal(f"{order.to} is not an airhead of yours", "15.5", f"You have {listed(airheads)}.")
    require_room(Ground(after_finishing(view)), [unit], order.to, overstack=False)
    return order


def deliver(state: State, order: Deliver) -> Flow[None]:
    """It is flipped at once, stays where it lands, and leaves its column (15.53)."""
    yield from finish(state)
    phase, unit, residents = state.phase, state.units[order.unit], Ground(state).at(order.to)
    for column in phase.columns:
        column.units = [name for name in column.units if name != unit.name]
        column.tail = [name for name in column.tail if name != unit.name]
    unit.delivered = phase.acted = True
    phase.finished.append(unit.name)
    phase.entered.append(unit.name)
    yield from tell(ALL, Landed(unit.name, state.theatre.board.label(order.to)))
    yield from set_down(state, [unit], order.to)
    yield from tire(unit)
    yield from average(state, [unit], residents)
