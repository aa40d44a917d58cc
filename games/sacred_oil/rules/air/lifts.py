"""Carries troops and supply by helicopter (30.6)."""

from collections.abc import Iterator
from itertools import chain
from typing import Self

from games.kit.errors import Illegal, require_distinct
from games.kit.fields import Hex
from games.kit.fields import Unit as UnitName
from games.kit.flow import Flow, tell
from games.kit.questions import Option
from games.kit.sides import Side
from games.kit.units import names_of
from games.kit.words import listed
from games.sacred_oil.geography import MP
from games.sacred_oil.rules.air import squadrons as air
from games.sacred_oil.rules.air.helicopters import Flight, Route, lift_off, plan_round_trip
from games.sacred_oil.rules.air.squadrons import base_named
from games.sacred_oil.rules.air.transport import (
    capacity_of,
    deliver,
    load_supply,
    lose_passengers,
    require_depot,
    require_supply_load,
)
from games.sacred_oil.rules.commands import NOBODY, AirCommand, Site, option_at
from games.sacred_oil.rules.land import cargo
from games.sacred_oil.rules.land.contact import attack_on_landing
from games.sacred_oil.rules.land.modes import Prepared
from games.sacred_oil.rules.land.movement_points import own_unit, require_points, spend
from games.sacred_oil.rules.land.stacking import carrying_cost
from games.sacred_oil.rules.land.supply import status_of
from games.sacred_oil.rules.sea import ships
from games.sacred_oil.rules.sea.sealift import stowed, take_aboard
from games.sacred_oil.rules.theatre.bases import has_airfield
from games.sacred_oil.state import Squadron, State, Unit

HANDLING, _HANDLING_AFLOAT, _RIDE = 3, 6, 2 * MP


def carriers(view: State, side: Side, names: list[str]) -> list[Squadron]:
    require_distinct(names)
    group = [air.own_squadron(view, side, name) for name in names]
    for squadron in group:
        if not air.is_helicopter(view, squadron) or squadron.at != group[0].at:
            raise Illegal("helicopters that fly together start at one base", "30.6")
        air.require_ready(view, squadron, "transport")
    air.require_stores(view, side, names)
    return group


def require_base(view: State, group: list[Squadron], home: str) -> None:
    """Raise `Illegal` unless helicopters that change their base can all stay at the new one (30.2)."""
    for squadron in [each for each in group if each.at != home]:
        if not air.is_base_for(view, squadron, home):
            raise Illegal(f"the helicopters cannot all be based at {home}", "30.2")
        view = view.changed(squadrons=view.squadrons | {squadron.name: Squadron(squadron.name, squadron.side, home)})


def weight_of(state: State, units: list[Unit]) -> int:
    return sum(carrying_cost(state, unit, "helicopter") for unit in units)


def carry_units(
    state: State, flight: Flight, legs: list[list[str]], units: list[Unit], per_step: int
) -> Flow[list[Unit]]:
    """Fly some legs with passengers, who lose a step for every so many steps of helicopters shot down."""
    before = flight.steps
    for leg in legs:
        yield from flight.follow(leg)
    lost = before - flight.steps
    room = capacity_of(state, flight.names)
    return (yield from lose_passengers(state, units, lost // per_step, lambda load: weight_of(state, load) <= room))


class Lift(AirCommand):
    units: list[UnitName]
    to: Site
    load: list[UnitName] = []
    supply: int = 0
    origin: Site | None = None
    via: list[Site] = []
    high: bool = False
    land: Site | None = None
    low: list[Hex] = []
    back: list[Site] = []
    anyway: bool = False

    syntax = (
        "lift [{load}] to {to} by {units} [supply {supply}] [from {origin}] [via {via}] [high] [land {land}] "
        "[low {low}] [back by {back}] [anyway]"
    )
    help = (
        "Carry units from where they stand, or supply from an airfield or a ship, by helicopter, and fly home or to "
        "the base named. Spare points go on flying low near the enemy, unless you write `high` or name `low` hexes."
    )
    example = "lift 56Aslt to I4131 by Mi-8/1 Mi-8/2"
    given_to = "ground"
    mover_field = NOBODY

    def _origin(self, view: State, side: Side) -> str:
        if self.load:
            return own_unit(view, side, self.load[0]).at
        return base_named(view, self.origin) if self.origin else view.squadrons[self.units[0]].at

    def _route(self, view: State, side: Side, group: list[Squadron]) -> Route:
        origin, home = self._origin(view, side), base_named(view, self.land or group[0].at)
        handling = sum(_HANDLING_AFLOAT if site in view.ships else HANDLING for site in (origin, self.to))
        out, back = [origin, *self.via, self.to], [*self.back, home]
        return plan_round_trip(view, group, out, back, handling, high=self.high, low=self.low, anyway=self.anyway)

    def check(self, view: State, side: Side) -> Self:
        group, site = carriers(view, side, self.units), base_named(view, self.to)
        origin, nation = self._origin(view, side), view.nation(group[0])
        units = self._passengers(view, side, origin)
        if not 0 < self.supply + weight_of(view, units) <= capacity_of(view, self.units) or self.supply < 0:
            raise Illegal(f"these helicopters carry from 1 to {capacity_of(view, self.units)}", "30.6.1")
        if site in view.ships:
            self._require_deck(view, side, origin, site)
        elif units and has_airfield(view, site, side):
            cargo.require_access(view, units, site)
        elif units:
            cargo.require_ground(view, units, site)
        if self.supply:
            self._require_supply(view, side, nation, origin, site)
        home = base_named(view, self.land or group[0].at)
        require_base(view, group, home)
        self._route(view, side, group)
        return self.but(to=site)

    def _require_deck(self, view: State, side: Side, origin: str, ship: str) -> None:
        pads = {"helipad"} if self.load else {"helipad", "supply-helipad"}
        if view.ships[ship].side != side or ship == origin or not pads & set(view.pack.ships[ship].codes):
            raise Illegal("helicopters unload on another ship of yours that has a helipad", "30.6")
        stowed(view, [ship], self.load, self.supply, equipment=False)

    def _passengers(self, view: State, side: Side, origin: str) -> list[Unit]:
        geo = view.geo
        if origin in view.ships:
            units = [own_unit(view, side, name) for name in self.load]
            able = all(u.at == origin and carrying_cost(view, u, "helicopter") and not u.equipment_only for u in units)
            if units and not (able and "helipad" in view.pack.ships[origin].codes):
                raise Illegal("light troops can be lifted only from a ship with a helipad", "30.6")
            return units
        units = cargo.passengers(view, side, self.load, origin, "helicopter")
        if units and origin in geo.grid and not (geo.ground(origin).landing or has_airfield(view, origin, side)):
            raise Illegal(f"helicopters cannot land in {origin}", "30.6.1")
        for unit in units:
            require_points(view, [unit], _RIDE, "30.6.1")
        return units

    def _require_supply(self, view: State, side: Side, nation: str, origin: str, site: str) -> None:
        if site not in view.ships:
            require_depot(view, side, nation, site)
        if origin in view.ships:
            has_pad = {"helipad", "supply-helipad"} & set(view.pack.ships[origin].codes)
            if not has_pad or ships.supply_aboard(view, [origin]) < self.supply:
                raise Illegal(f"{origin} needs a helipad, and that much supply aboard", "30.6.2")
        elif not has_airfield(view, origin, side):
            raise Illegal("helicopters load supply at an airfield or a ship", "30.6.2")
        else:
            require_supply_load(view, side, nation, origin, self.supply)

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        group, units = [state.squadrons[name] for name in self.units], state.present(self.load)
        route, origin = self._route(state, side, group), self._origin(state, side)
        if not (yield from lift_off(state, group, route)):
            return
        flight = Flight(state, group, route)
        yield from flight.follow(route.legs[0])
        if self.supply + weight_of(state, units) > capacity_of(state, self.units):
            return
        supplies = {unit.name: status_of(state, unit) for unit in units}
        supply, outward = self.supply, len(self.via) + 2
        if origin in state.ships:
            ships.unload_supply(state, [origin], supply)
            state.cargoes = [each for each in state.cargoes if each.unit not in self.load]
        elif supply:
            supply = load_supply(state, side, state.nation(group[0]), origin, supply)
        units = yield from carry_units(state, flight, route.legs[1:outward], units, 2)
        supply = min(supply, capacity_of(state, self.units) - weight_of(state, units))
        if self.to in state.ships:
            take_aboard(state, [self.to], names_of(units), supply)
            yield from tell(
                side,
                Prepared([self.to], f"takes aboard {listed(names_of(units), empty='no unit')} and {supply} supply"),
            )
        else:
            yield from deliver(state, side, self.to, supply)
            yield from cargo.set_down(state, units, self.to, [supplies[unit.name] for unit in units], finished=False)
        yield from flight.follow(list(chain(*route.legs[outward:])))
        for squadron in flight.group:
            if route.legs[outward:]:
                air.rebase(state, squadron, base_named(state, self.land or squadron.at))
            else:
                yield from air.destroy(state, squadron)
        for unit in units if self.to not in state.ships else ():
            yield from spend(state, [unit], _RIDE)
            yield from attack_on_landing(state, unit)
            state.movers = []

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterator[Option]:
        squadron, grid = view.squadrons.get(actor or ""), view.grid
        if squadron is None or not air.is_helicopter(view, squadron) or view.position(squadron.at) not in grid:
            return
        mates = [
            e.name for e in view.squadrons_of(side) if e.at == squadron.at and view.aircraft(e).capacity and not e.used
        ]
        mates = [name for name in mates if view.pack.squadrons[name].role == "helicopter"]
        home = view.position(squadron.at)
        decks = [
            name for name, ship in view.ships.items() if ship.side == side and "helipad" in view.vessel(ship).codes
        ]
        for site in [*grid.within(home, 8)[::7], *decks] if squadron.name in mates else ():
            yield option_at(view, cls([squadron.name], site, supply=1), site, "supply")
            yield from (
                option_at(view, cls(mates, site, [u.name]), site, u.name) for u in view.units_in(squadron.at, side)[:2]
            )
