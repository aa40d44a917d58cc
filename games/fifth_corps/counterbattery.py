"""Counterbattery fire (11.5)."""

from collections.abc import Iterator

from games.fifth_corps.activation import on_map
from games.fifth_corps.artillery import chemical_ban, chemical_shift, require_multiple, unfit_to_fire
from games.fifth_corps.events import Bombarded, Fought
from games.fifth_corps.friction import gain
from games.fifth_corps.odds import Odds, open_ground_odds
from games.fifth_corps.orders import Bombard
from games.fifth_corps.retreat import Retreating, suffer
from games.fifth_corps.state import PACT, State, Unit
from games.fifth_corps.zones import Ground
from games.kit.errors import Illegal
from games.kit.flow import Flow, roll, tell
from games.kit.sides import ALL


def hardness(unit: Unit) -> int:
    """The defence strength against counterbattery and nuclear fire."""
    return 1 if unit.soft else 2


def bombard_odds(state: State, order: Bombard) -> Odds:
    """Nothing but chemicals shifts it (11.51)."""
    gun, target = state.units[order.unit], state.units[order.target]
    shifts = [("chemicals", chemical_shift(state, gun.side))] if order.chemicals else []
    return open_ground_odds(state.pack, gun.attack * order.rockets, hardness(target), shifts)


def _require_gun(view: State, gun: Unit) -> None:
    if not gun.is_artillery:
        raise Illegal(f"{gun.name} is not artillery", "11.5")
    if why := unfit_to_fire(view, gun):
        raise Illegal(f"{gun.name} {why[0]}", why[1])
    if gun.side == PACT and gun.division and gun.role != "dag":
        raise Illegal("of a Pact division's artillery, only the DAG fires counterbattery", "11.56")
    if gun.name in view.phase.movers:
        raise Illegal(f"{gun.name} has spent Operation Points in this phase", "11.5", "Fire first, and then move.")
    if Ground(view).controllers(gun):
        raise Illegal(f"{gun.name} is in an enemy zone of control", "11.5")


def check_bombard(view: State, order: Bombard) -> Bombard:
    gun, target = on_map(view, [order.unit, order.target])
    _require_gun(view, gun)
    if not target.is_artillery:
        raise Illegal(f"{target.name} is not artillery", "11.5")
    if (distance := view.theatre.grid.distance(gun.hex, target.hex)) > gun.range:
        raise Illegal(f"{target.name} is {distance} hexes away, and the range is {gun.range}", "11.21")
    require_multiple([gun], order.rockets)
    if order.chemicals and (why := chemical_ban(view, gun.side, target.hex)):
        raise Illegal(*why)
    if gun.fp + order.rockets + order.chemicals > gun.maximum:
        raise Illegal(f"{gun.name} has too many FP both to fire and to release", "11.33")
    return order


def describe_bombard(view: State, order: Bombard) -> Iterator[str]:
    odds = bombard_odds(view, order)
    yield f"{odds}. {order.unit} gains {order.rockets + order.chemicals} FP, and ignores the attacker's result."
    yield odds.chances("prepared")


def bombard(state: State, order: Bombard) -> Flow[None]:
    gun, target, odds = state.units[order.unit], state.units[order.target], bombard_odds(state, order)
    state.phase.acted = True
    yield from tell(ALL, Bombarded(gun.side, gun.name, target.name, [gun.hex, target.hex]))
    yield from gain([gun], order.rockets + order.chemicals, "firing")
    die = yield from roll(6, f"counterbattery at {target.name}", ALL)
    _, result = odds.result("prepared", die)
    yield from tell(ALL, Fought(str(odds), die, 0, result))
    if result:
        state.phase.suppressed.append(target.name)
        yield from suffer(state, Retreating([target.name], result, gun.hex, counterbattery=True), "counterbattery")
