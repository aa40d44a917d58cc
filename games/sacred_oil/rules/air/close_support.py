"""Flies aircraft and helicopters in support of a ground combat (29.9, 30.1)."""

from typing import NamedTuple

from games.kit.errors import is_allowed
from games.kit.flow import Flow
from games.kit.sides import Side, other
from games.kit.units import names_of
from games.sacred_oil.rules.air import package as packages
from games.sacred_oil.rules.air import squadrons as air
from games.sacred_oil.rules.air.helicopters import Flight, lift_off, plan_route
from games.sacred_oil.rules.air.package import Package
from games.sacred_oil.rules.air.sortie import fly_out, strike_value
from games.sacred_oil.rules.air.strikes import suppress
from games.sacred_oil.state import Squadron, State


class SupportCall(NamedTuple):
    """Describes the combat that aircraft are asked to support."""

    side: Side
    site: str
    """The hex that is fought over."""
    enemy_site: str
    enemy: str
    enemy_units: list[str]


def require_able(view: State, call: SupportCall, name: str) -> None:
    squadron = air.own_squadron(view, call.side, name)
    if air.is_helicopter(view, squadron):
        plan_route(view, [squadron], [call.site, squadron.at], high=True)
    else:
        air.require_range(view, squadron, "support", call.site)
    air.require_ready(view, squadron, "support", call.enemy)


def _aircraft_among(view: State, names: list[str]) -> list[str]:
    return [name for name in names if view.pack.squadrons[name].role != "helicopter"]


def require_package(view: State, call: SupportCall, names: list[str], escorts: list[str], sead: list[str]) -> None:
    if escorts or _aircraft_among(view, names):
        packages.require_package(
            view, call.side, "support", call.site, _aircraft_among(view, names), escorts, call.enemy
        )
    if sead:
        packages.require_package(view, call.side, "sead", call.enemy_site, sead, [], call.enemy)


def best(view: State, call: SupportCall, most: int, *, aircraft: bool = True) -> list[str]:
    """Choose squadrons to support a combat: helicopters first, since they can fly again in the next action phase."""
    found: list[str] = []
    gunships = [each for each in view.squadrons_of(call.side) if air.is_helicopter(view, each) and not each.used]
    for squadron in sorted(gunships, key=lambda each: -air.value_of(view, each, "strike")):
        wanted = len(found) < most and view.aircraft(squadron).strike and _is_near(view, squadron, call.site)
        if wanted and is_allowed(require_able, view, call, squadron.name):
            found.append(squadron.name)
    if aircraft and len(found) < most:
        strikers = air.best_for(view, call.side, "support", call.site, most - len(found), call.enemy)
        found += [name for name in strikers if view.pack.squadrons[name].strike >= view.pack.squadrons[name].attack]
    return found


def _is_near(view: State, squadron: Squadron, site: str) -> bool:
    grid, home = view.grid, view.position(squadron.at)
    return home not in grid or site not in grid or 2 * grid.distance(home, site) <= view.aircraft(squadron).movement


def escorts_for(view: State, call: SupportCall, names: list[str]) -> list[str]:
    """Choose escorts among the fighters that hold an air superiority area, since those escort at no cost."""
    if not _aircraft_among(view, names):
        return []
    return [name for name in air.best_for(view, call.side, "escort", call.site, 2) if view.squadrons[name].area]


def fly(state: State, call: SupportCall, names: list[str], escorts: list[str], sead: list[str]) -> Flow[int]:
    """Fly the support missions, and return the strike value that reaches the battle."""
    if sead := [each.name for each in air.flying(state, sead) if not each.used]:
        yield from suppress(state, Package(call.side, "sead", call.enemy_site, sead, group=call.enemy_units))
    total = 0
    if strikers := _aircraft_among(state, names):
        package = Package(call.side, "support", call.site, strikers, list(escorts), group=call.enemy_units)
        total += sum(strike_value(state, package, group) for group in (yield from fly_out(state, package)))
        for squadron in [state.squadrons[name] for name in (*strikers, *escorts) if name in state.squadrons]:
            if squadron.used:
                air.rebase(state, squadron, _landing_place(state, call, squadron))
    for squadron in air.flying(state, [name for name in names if name not in strikers]):
        total += yield from _helicopter_support(state, call, squadron)
    return total


def _landing_place(state: State, call: SupportCall, squadron: Squadron) -> str:
    """Return where a squadron lands. One that defends its own base goes to the nearest other one (32.1.4)."""
    for site in air.bases_for(state, squadron) if squadron.at == call.site else ():
        if air.is_helicopter(state, squadron):
            reachable = is_allowed(plan_route, state, [squadron], [site], high=True)
        else:
            reachable = is_allowed(air.require_landing, state, [squadron.name], "support", call.site, site)
        if reachable and site != call.site:
            return site
    return squadron.at


def _helicopter_support(state: State, call: SupportCall, squadron: Squadron) -> Flow[int]:
    """Fly a helicopter squadron to a combat and return its strike value. The enemy there always fires (20.2)."""
    home = _landing_place(state, call, squadron)
    route = plan_route(state, [squadron], [call.site, home])
    if not (yield from lift_off(state, [squadron], route)):
        return 0
    flight = Flight(state, [squadron], route)
    yield from flight.follow(route.legs[0])
    in_box = call.enemy_site in state.geo.boxes
    facing = state.present(call.enemy_units) if in_box else state.units_in(call.enemy_site, other(call.side))
    yield from flight.take_fire(facing)
    flight.engaged += names_of(facing)
    value = sum(air.value_of(state, each, "strike") for each in flight.group)
    yield from flight.follow(route.legs[1])
    for each in flight.group:
        air.rebase(state, each, home)
    return value
