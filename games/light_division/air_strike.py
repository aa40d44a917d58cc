"""The A-10's air strike, with attack helicopters (17.5)."""

from games.kit.errors import Illegal, is_allowed, require_distinct
from games.kit.flow import Flow, tell
from games.kit.sides import ALL
from games.light_division.concepts import die, eliminate, fatigue, is_motorized, require_fresh
from games.light_division.events import Bombed
from games.light_division.orders import Strike
from games.light_division.state import RED, US, State
from games.light_division.support import anti_aircraft_fire
from games.light_division.targets import eliminate_one

HELICOPTER_RANGE = 18
_ALL_DESTROYED, _ONE_DESTROYED = 0, 2


def _require_striker(state: State, name: str) -> None:
    if "air-strikes" not in state.options:
        raise Illegal("this match is played without air strikes", "17.0")
    if state.air_winner != US:
        raise Illegal("an air strike needs the US to hold the air this turn", "17.5")
    if state.counter(name).arm != "air" or "strike" not in state.counter(name).traits:
        raise Illegal("an air strike is led by one A-10 unit", "17.5")
    if require_fresh(state, name, "display", "17.5").mission != "ground-support":
        raise Illegal(f"{name} is not on a ground support mission", "17.5")


def _require_gunship(state: State, name: str, hex: str) -> None:
    if state.counter(name).arm != "helicopter" or "strike" not in state.counter(name).traits:
        raise Illegal(f"{name} is not an attack helicopter unit, and a strike takes one A-10 unit", "17.5")
    unit = require_fresh(state, name, "map", "17.5")
    if unit.supply != "supplied":
        raise Illegal(f"{name} is {unit.supply}", "14.13")
    if state.pack.grid.distance(unit.hex, hex) > HELICOPTER_RANGE:
        raise Illegal(f"{name} is more than {HELICOPTER_RANGE} hexes from {hex}", "17.5")


def _vehicles_in(state: State, hex: str) -> list[str]:
    return [name for name in state.ground(RED) if state.units[name].hex == hex and is_motorized(state, name)]


def strike_targets(state: State) -> list[str]:
    hexes = {state.units[name].hex for name in state.ground(RED) if is_motorized(state, name)}
    return sorted(hexes & state.pack.country.way_hexes)


def strikers(state: State) -> list[str]:
    able = [name for name in state.in_box(US, "display") if is_allowed(_require_striker, state, name)]
    return able if able and strike_targets(state) else []


def gunships(state: State, hex: str) -> list[str]:
    return [name for name in state.in_box(US, "map", "helicopter") if is_allowed(_require_gunship, state, name, hex)]


def check_strike(view: State, order: Strike) -> Strike:
    require_distinct(order.units)
    leader, *helicopters = sorted(order.units, key=lambda name: view.counter(name).arm != "air")
    _require_striker(view, leader)
    if order.hex not in strike_targets(view):
        raise Illegal(f"there is no enemy motorized unit on a road or trail in {order.hex}", "17.5")
    for name in helicopters:
        _require_gunship(view, name, order.hex)
    return Strike(order.hex, [leader, *helicopters])


def strike(state: State, order: Strike) -> Flow[None]:
    """Without the A-10 there is no strike. Each helicopter unit that gets through takes 1 off the die."""
    leader, *helicopters = order.units
    fatigue(state, order.units)
    if not (yield from anti_aircraft_fire(state, [leader])):
        return
    bonus = len((yield from anti_aircraft_fire(state, helicopters)))
    face = yield from die(f"air strike on {order.hex}")
    vehicles, score = _vehicles_in(state, order.hex), face - bonus
    effect = "all vehicles hit" if score <= _ALL_DESTROYED else "one hit" if score <= _ONE_DESTROYED else "no effect"
    yield from tell(ALL, Bombed(US, f"Air strike by {leader}", order.hex, face, effect, order.hex, bonus))
    if score <= _ALL_DESTROYED:
        yield from eliminate(state, vehicles, "by the air strike")
    elif score <= _ONE_DESTROYED:
        yield from eliminate_one(state, US, vehicles, "by the air strike", "17.5")
