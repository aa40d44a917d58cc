"""Flies aircraft and helicopters in support of a ground combat (29.9, 30.1)."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Literal, NamedTuple

from games.kit.errors import Illegal, is_allowed, require_insisting
from games.kit.fields import Hex
from games.kit.flow import Flow, ask, tell
from games.kit.orders import Hold, Order
from games.kit.questions import Option
from games.kit.sides import Side, other
from games.sacred_oil.rules.air import package as packages
from games.sacred_oil.rules.air import squadrons as air
from games.sacred_oil.rules.air.helicopters import Flight, Route, lift_off, plan_route
from games.sacred_oil.rules.air.package import Package, TurnedBack
from games.sacred_oil.rules.air.sortie import fly_home, fly_out, strike_value
from games.sacred_oil.rules.air.strikes import suppress
from games.sacred_oil.rules.commands import AirPolicy, RoutineDecision, Site, option_at
from games.sacred_oil.state import Squadron, State


class SupportCall(NamedTuple):
    """Describes the combat that aircraft are asked to support."""

    side: Side
    site: str
    """The hex that is fought over."""
    enemy_site: str
    enemy: str
    enemy_units: list[str]
    one_way: bool = False
    """Whether the owner insists on helicopters that cannot get back to a base (30.3)."""


def require_able(view: State, call: SupportCall, name: str) -> None:
    squadron = air.own_squadron(view, call.side, name)
    if air.is_helicopter(view, squadron):
        plan_route(view, [squadron], [call.site], high=True)
        if not _has_range(view, squadron, call.site, _landing_place(view, call, squadron)):
            require_insisting(call.one_way, f"{name} could reach no base afterwards, and would be lost", "30.3")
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
    air.require_stores(view, call.side, [*sead, *names, *escorts])


def best(view: State, call: SupportCall, most: int, *, aircraft: bool = True) -> list[str]:
    """Choose squadrons to support a combat: helicopters first, since they can fly again in the next action phase."""
    found: list[str] = []
    gunships = [each for each in view.squadrons_of(call.side) if air.is_helicopter(view, each) and not each.used]
    for squadron in sorted(gunships, key=lambda each: -air.value_of(view, each, "strike")):
        wanted = (
            len(found) < most and view.aircraft(squadron).strike and _has_range(view, squadron, call.site, squadron.at)
        )
        if wanted and is_allowed(require_able, view, call, squadron.name):
            found.append(squadron.name)
    if aircraft and len(found) < most:
        strikers = air.best_for(view, call.side, "support", call.site, most - len(found), call.enemy)
        found += [name for name in strikers if view.pack.squadrons[name].strike >= view.pack.squadrons[name].attack]
    return air.supplied(view, call.side, found)


def _has_range(view: State, squadron: Squadron, site: str, base: str) -> bool:
    """Tell whether a helicopter can fly to a site and on to a base. The first test spares planning a route."""
    grid, home, end = view.grid, view.position(squadron.at), view.position(base)
    on_map = all(each in grid for each in (home, site, end))
    if on_map and grid.distance(home, site) + grid.distance(site, end) > view.aircraft(squadron).movement:
        return False
    return is_allowed(plan_route, view, [squadron], [site, base], high=True)


def escorts_for(view: State, call: SupportCall, names: list[str]) -> list[str]:
    """Choose escorts among the fighters that hold an air superiority area, since those escort at no cost."""
    if not _aircraft_among(view, names):
        return []
    return [name for name in air.best_for(view, call.side, "escort", call.site, 2) if view.squadrons[name].area]


def fly(state: State, call: SupportCall, names: list[str], escorts: list[str], sead: list[str]) -> Flow[int]:
    """Fly the support missions, and return the strike value that reaches the battle."""
    if sead := [each.name for each in air.flying(state, sead) if not each.used]:
        package = Package(call.side, "sead", call.enemy_site, sead, group=call.enemy_units)
        yield from suppress(state, package, (yield from fly_out(state, package)))
        yield from fly_home(state, package)
    total = 0
    if strikers := _aircraft_among(state, names):
        package = Package(call.side, "support", call.site, strikers, list(escorts), group=call.enemy_units)
        total += sum(strike_value(state, package, group) for group in (yield from fly_out(state, package)))
        for squadron in [state.squadrons[name] for name in (*strikers, *escorts) if name in state.squadrons]:
            if squadron.used:
                air.rebase(state, squadron, _landing_place(state, call, squadron))
        yield from fly_home(state, package)
    for squadron in air.flying(state, [name for name in names if name not in strikers]):
        total += yield from _helicopter_support(state, call, squadron)
    return total


def _landing_place(state: State, call: SupportCall, squadron: Squadron) -> str:
    """Return where a squadron lands: at home, unless that is assaulted (32.1.4) or too far for a helicopter (30.3)."""
    helicopter = air.is_helicopter(state, squadron)
    if squadron.at != call.site and (not helicopter or _has_range(state, squadron, call.site, squadron.at)):
        return squadron.at
    for site in air.bases_near(state, squadron, call.site):
        if helicopter:
            reachable = _has_range(state, squadron, call.site, site)
        else:
            reachable = is_allowed(air.require_landing, state, [squadron.name], "support", call.site, site)
        if reachable and site != call.site:
            return site
    return squadron.at


class Steer(Order):
    via: list[Site] = []
    back: list[Site] = []
    high: bool = False
    low: list[Hex] = []
    land: Site | None = None

    syntax = "route [via {via}] [back by {back}] [high] [low {low}] [land {land}]"
    help = "Give a supporting helicopter its way out and back, the hexes in which it flies low, and its new base."
    example = "route via I4031 low I4030 land I4232"

    def plan(self, view: State, squadron: Squadron, site: str) -> Route:
        stops = [*self.via, site, *self.back, self.land or squadron.at]
        return plan_route(view, [squadron], stops, high=self.high, low=self.low)


class Routes(AirPolicy):
    way: Literal["direct"] = "direct"

    syntax = "routes {way}"
    help = "Supporting helicopters fly straight there and home, low near the enemy. With `ask` you route each."
    example = "routes direct"


class Routing(RoutineDecision):
    squadron: str
    site: str
    home: str
    accepts, standing = (Steer, Hold), Routes

    def prompt(self, view: State) -> str:
        there, home = view.geo.label(self.site), view.geo.label(self.home)
        return f"{self.squadron} supports at {there}. Give its route, or hold to fly straight there and on to {home}."

    def subjects(self, view: State) -> Sequence[str]:
        return [self.squadron]

    def choices(self, view: State) -> Iterable[Option]:
        squadron = view.squadrons[self.squadron]
        bases = (
            base for base in air.bases_near(view, squadron, self.site) if _has_range(view, squadron, self.site, base)
        )
        return [Option(Steer(high=True)), *(option_at(view, Steer(land=base), base, "land") for base in bases)]

    def verify(self, view: State, order: Steer) -> Steer:
        squadron, base = view.squadrons[self.squadron], air.base_named(view, order.land or self.home)
        if base != self.home and not air.is_base_for(view, squadron, base):
            raise Illegal(f"{squadron.name} cannot be based at {view.geo.label(base)}", "30.2")
        order = Steer(order.via, order.back, order.high, order.low, base)
        order.plan(view, squadron, self.site)
        return order

    def decide(self, view: State, policy: Routes) -> Order:
        return Hold()


def _helicopter_support(state: State, call: SupportCall, squadron: Squadron) -> Flow[int]:
    """Fly a helicopter squadron to a combat and return its strike value. The enemy there always fires (20.2)."""
    home = _landing_place(state, call, squadron)
    order = Steer(land=home)
    if not _has_range(state, squadron, call.site, home):
        if call.one_way:
            return (yield from _last_flight(state, call, squadron))
        yield from tell(call.side, TurnedBack(1, "with no base left in reach"))
        return 0
    if not (yield from lift_off(state, [squadron], order.plan(state, squadron, call.site))):
        return 0
    if isinstance(given := (yield from ask(call.side, Routing(call.side, squadron.name, call.site, home))), Steer):
        order = given
    route, outward = order.plan(state, squadron, call.site), len(order.via) + 1
    flight = Flight(state, [squadron], route)
    yield from flight.follow(list(chain(*route.legs[:outward])))
    value = yield from _join_combat(state, call, flight)
    yield from flight.follow(list(chain(*route.legs[outward:])))
    for each in flight.group:
        air.rebase(state, each, order.land or home)
    return value


def _join_combat(state: State, call: SupportCall, flight: Flight) -> Flow[int]:
    """Take the fire of the enemy in the combat, and return the strike value that is left."""
    in_box = call.enemy_site in state.geo.boxes
    facing = state.present(call.enemy_units) if in_box else state.units_in(call.enemy_site, other(call.side))
    yield from flight.take_fire(facing)
    return sum(air.value_of(state, each, "strike") for each in flight.group)


def _last_flight(state: State, call: SupportCall, squadron: Squadron) -> Flow[int]:
    """Support a combat with helicopters that cannot get back, and destroy them (30.3)."""
    route = plan_route(state, [squadron], [call.site])
    if not (yield from lift_off(state, [squadron], route)):
        return 0
    flight = Flight(state, [squadron], route)
    yield from flight.follow(route.legs[0])
    value = yield from _join_combat(state, call, flight)
    for each in flight.group:
        yield from air.destroy(state, each)
    return value
