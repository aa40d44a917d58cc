"""Loads and unloads ships, at a port or over a beach (31.3)."""

from collections.abc import Iterable
from typing import Self

from games.kit.errors import Illegal, is_allowed, require_distinct
from games.kit.fields import Unit as UnitName
from games.kit.flow import Flow, tell
from games.kit.questions import Option
from games.kit.sides import Side
from games.sacred_oil.rules.air import squadrons as air
from games.sacred_oil.rules.air.transport import deliver, load_supply, require_supply_load
from games.sacred_oil.rules.commands import SeaCommand
from games.sacred_oil.rules.land import cargo
from games.sacred_oil.rules.land.contact import attack_on_landing
from games.sacred_oil.rules.land.hex_entry import place_units
from games.sacred_oil.rules.land.losses import lose_steps
from games.sacred_oil.rules.land.modes import Prepared
from games.sacred_oil.rules.land.supply import Supply
from games.sacred_oil.rules.land.zones import Battlefield
from games.sacred_oil.rules.sea import ships as naval
from games.sacred_oil.rules.sea.sailing import landing_ships
from games.sacred_oil.rules.theatre.bases import has_port
from games.sacred_oil.rules.theatre.politics import controller
from games.sacred_oil.state import Cargo, Fleet, State, Unit

_AMPHIBIOUS = ("marine", "special-forces")


def _handling(view: State, fleet: Fleet, names: list[str]) -> int:
    """Return what loading or unloading costs. A damaged port is as slow as a beach (32.2.1)."""
    geo, costs = view.geo, view.pack.charts.cargo_costs
    if not fleet.docked:
        raise Illegal(f"{fleet.name} must be docked", "31.3", f'Write "sail {fleet.name} dock".')
    if has_port(view, fleet.at, fleet.side):
        cost = costs["beach" if f"port {fleet.at}" in view.damaged else "port"]
    else:
        beach = fleet.at not in geo.grid or geo.ground(fleet.at).landing or fleet.at in geo.cities
        suited = all(name in view.pack.ground and view.pack.ground[name].kind in _AMPHIBIOUS for name in names)
        if not (beach and suited and landing_ships(view, fleet)):
            raise Illegal("over a beach, landing ships handle only marines, special forces and supply", "31.3.1")
        cost = costs["beach"]
    naval.require_points(view, fleet, cost, "31.3")
    return cost


def _usable_ships(view: State, fleet: Fleet) -> list[str]:
    """Return the ships that can load and unload here: over a beach, only the landing ships (31.3.1)."""
    return fleet.ships if has_port(view, fleet.at, fleet.side) else landing_ships(view, fleet)


def _aboard(view: State, fleet: Fleet) -> list[Cargo]:
    return [each for each in view.cargoes if each.unit and naval.carriers_of(each)[0] in fleet.ships]


def stowed(view: State, ships: list[str], names: list[str], supply: int, *, equipment: bool) -> list[Cargo]:
    trial = view.changed(cargoes=[each for each in view.cargoes if each.unit not in names])
    new: list[Cargo] = []
    for name in [*names, *[""] * bool(supply)]:
        cost = (0, 1 if name else supply)
        if unit := view.units.get(name):
            cost = naval.sealift_cost(view, unit, equipment=equipment or unit.equipment_only)
        if (found := naval.stow(trial, [view.ships[ship] for ship in ships], name, *cost)) is None:
            raise Illegal(
                f"there is no room for {name or 'that supply'}: it takes {cost[0]} troop and {cost[1]} supply", "31.3"
            )
        new.append(found)
        trial.cargoes = [*trial.cargoes, found]
    return new


def has_room_aboard(state: State, ships: list[str], unit: Unit) -> bool:
    return is_allowed(
        stowed, state.changed(units=state.units | {unit.name: unit}), ships, [unit.name], 0, equipment=False
    )


def take_aboard(state: State, ships: list[str], names: list[str], supply: int = 0, *, equipment: bool = False) -> None:
    loads = stowed(state, ships, names, supply, equipment=equipment)
    state.cargoes = [each for each in state.cargoes if not each.unit or each.unit not in names] + loads
    for each in loads:
        if unit := state.units.get(each.unit):
            place_units(state, [unit], naval.carriers_of(each)[0])
            unit.equipment_only |= equipment
        elif each.unit:
            state.squadrons[each.unit].at = naval.carriers_of(each)[0]


class Embark(SeaCommand):
    fleet: UnitName
    units: list[UnitName] = []
    supply: int = 0
    equipment: bool = False
    ships: list[UnitName] = []

    syntax = "embark [{units}] on {fleet} [supply {supply}] [equipment] [aboard {ships}]"
    help = "Load units, helicopters or supply points on a docked fleet. `equipment` leaves the personnel to be flown."
    example = "embark 1/24 on TF-2 equipment"
    wording = "load|board|put; aboard|onto|on board = on"
    mover_field = "fleet"
    given_to = "ground"

    def _holds(self, view: State, fleet: Fleet) -> list[str]:
        usable = _usable_ships(view, fleet)
        if unable := [name for name in self.ships if name not in usable]:
            raise Illegal(f"{unable[0]} is not a ship of {fleet.name} that can load here", "31.3")
        return list(dict.fromkeys(self.ships)) or usable

    def check(self, view: State, side: Side) -> Self:
        fleet = naval.free_fleet(view, side, self.fleet)
        require_distinct(self.units)
        if not self.units and self.supply <= 0:
            raise Illegal("name some units, or some supply")
        _handling(view, fleet, self.units)
        cargo.passengers(view, side, [name for name in self.units if name not in view.squadrons], fleet.at, "troop")
        for squadron in (view.squadrons[name] for name in self.units if name in view.squadrons):
            if not air.is_helicopter(view, squadron) or squadron.at != fleet.at:
                raise Illegal(f"{squadron.name} is not a helicopter squadron at {fleet.at}", "31.3")
        require_supply_load(view, side, fleet.flags[0], fleet.at, self.supply)
        stowed(view, self._holds(view, fleet), self.units, self.supply, equipment=self.equipment)
        return self.but(fleet=fleet.name)

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        fleet = state.fleets[self.fleet]
        naval.spend(state, fleet, _handling(state, fleet, self.units))
        load_supply(state, side, fleet.flags[0], fleet.at, self.supply)
        take_aboard(state, self._holds(state, fleet), self.units, self.supply, equipment=self.equipment)
        load = [*self.units, *[f"{self.supply} supply"] * bool(self.supply)]
        yield from tell(side, Prepared([fleet.name], f"embarks {', '.join(load)}"))

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterable[Option]:
        fleet = view.fleets.get(actor or "")
        if fleet is None or not fleet.docked:
            return []
        units = view.units_in(fleet.at, side)
        orders = [cls(fleet.name, [unit.name], equipment=bare) for unit in units for bare in (False, True)]
        holds = [ship.name for ship in view.ships_of(fleet) if len(fleet.ships) > 1 and view.vessel(ship).troop]
        orders += [cls(fleet.name, [unit.name], ships=[name]) for unit in units for name in holds]
        return [Option(order) for order in (*orders, cls(fleet.name, supply=1))]


def heaviest_first(view: State, names: list[str]) -> list[str]:
    return sorted(names, key=lambda name: view.pack.ground[name].weight if name in view.units else (), reverse=True)


class Debark(SeaCommand):
    fleet: UnitName
    units: list[UnitName] = []
    supply: int = 0
    stay: bool = False

    syntax = "debark [{units}] from {fleet} [supply {supply}] [stay]"
    help = "Unload a docked fleet, as named. Marines in an enemy zone attack at once; with `stay` they do not advance."
    example = "debark 1/7MAB 2/7MAB from TF-2"
    wording = "unload|disembark|land|put ashore; ashore ="
    mover_field = "fleet"
    given_to = "ground"

    def check(self, view: State, side: Side) -> Self:
        fleet = naval.free_fleet(view, side, self.fleet)
        require_distinct(self.units)
        if absent := [name for name in self.units if name not in [each.unit for each in _aboard(view, fleet)]]:
            raise Illegal(f"{absent[0]} is not aboard {fleet.name}", "31.3")
        if not 0 <= self.supply <= naval.supply_aboard(view, fleet.ships) or not (self.units or self.supply):
            raise Illegal(f"name some units, or up to {naval.supply_aboard(view, fleet.ships)} supply points", "31.3")
        _handling(view, fleet, self.units)
        working = _usable_ships(view, fleet)
        stuck = any(set(naval.carriers_of(e)) - set(working) for e in _aboard(view, fleet) if e.unit in self.units)
        if stuck or self.supply > naval.supply_aboard(view, working):
            raise Illegal("only what is aboard landing ships goes over a beach", "31.3.1", 'Use "shift" first.')
        units, at_port = view.present(self.units), has_port(view, fleet.at, side)
        if units and at_port:
            cargo.require_access(view, units, fleet.at)
        elif units:
            cargo.require_ground(view, units, fleet.at, ("city",))
        if not at_port and any(unit.equipment_only for unit in units):
            raise Illegal("equipment is landed at a friendly port", "31.3.2")
        field = Battlefield.facing(view, fleet.flags[0])
        secure = controller(view, fleet.at) == side and fleet.at not in field.zones
        if self.supply and not (at_port or secure or field.holders(fleet.at, [])):
            raise Illegal("supply is landed on a beach that is secure, or that a combat unit holds", "31.3.1")
        return self.but(fleet=fleet.name)

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        fleet, units = state.fleets[self.fleet], state.present(self.units)
        naval.spend(state, fleet, _handling(state, fleet, self.units))
        state.cargoes = [each for each in state.cargoes if not each.unit or each.unit not in self.units]
        naval.unload_supply(state, _usable_ships(state, fleet), self.supply)
        yield from deliver(state, side, fleet.at, self.supply)
        for squadron in (state.squadrons[name] for name in self.units if name in state.squadrons):
            squadron.at, squadron.landed_on = fleet.at, state.turn
        at_port = has_port(state, fleet.at, side)
        status = Supply.serving(state, fleet.flags[0]).of_site(fleet.at).status if at_port else "general"
        for unit in sorted(units, key=lambda unit: not state.counter(unit).combat):
            yield from cargo.set_down(state, [unit], fleet.at, [status], finished=False)
            yield from self._assault_from_beach(state, unit) if not at_port else ()
            if unit.name in state.efforts:
                state.efforts[unit.name].finished = True
        state.movers = [fleet.name] * (fleet.name in state.fleets)

    def _assault_from_beach(self, state: State, unit: Unit) -> Flow[None]:
        """Make a landed unit attack if it must. An assault off the beach that fails costs a step more (31.3.1)."""
        if (yield from attack_on_landing(state, unit, stay=self.stay)) not in (None, "D"):
            yield from lose_steps(state, unit, 1)

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterable[Option]:
        fleet = view.fleets.get(actor or "")
        if fleet is None or not fleet.docked:
            return []
        names = heaviest_first(view, [each.unit for each in _aboard(view, fleet)])
        loads = [names, *([name] for name in names[1:])] if names else []
        supply = naval.supply_aboard(view, fleet.ships)
        return [Option(order) for order in (*(cls(fleet.name, load) for load in loads), cls(fleet.name, supply=supply))]


def _require_shifting(view: State, side: Side, ships: list[str]) -> Fleet:
    """Return the task force of some ships, or raise `Illegal` if it cannot shift cargo among them now (31.3)."""
    require_distinct(ships)
    fleet = naval.free_fleet(view, side, ships[0])
    if set(ships) - set(fleet.ships):
        raise Illegal("the ships must be in one task force", "31.3")
    if view.bad_weather and fleet.at in view.grid:
        raise Illegal("cargo cannot be shifted in bad weather", "25.4")
    naval.require_points(view, fleet, view.pack.charts.cargo_costs["shift"], "31.3")
    return fleet


class Shift(SeaCommand):
    unit: UnitName
    ships: list[UnitName]

    syntax = "shift {unit} to {ships}"
    help = "Move an embarked unit to other ships of its task force. It cannot be done in bad weather."
    example = "shift 1/7MAB to Tarawa"

    def check(self, view: State, side: Side) -> Self:
        fleet = _require_shifting(view, side, self.ships)
        if self.unit not in [each.unit for each in _aboard(view, fleet)]:
            raise Illegal(f"{self.unit} is not aboard {fleet.name}", "31.3")
        stowed(view, self.ships, [self.unit], 0, equipment=False)
        return self

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        naval.own_fleet(state, side, self.ships[0]).spent += state.pack.charts.cargo_costs["shift"]
        take_aboard(state, self.ships, [self.unit])
        yield from tell(side, Prepared([self.unit], f"is shifted to {', '.join(self.ships)}"))

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterable[Option]:
        fleet = view.fleets.get(actor or "")
        pairs = ((load, name) for load in _aboard(view, fleet) for name in fleet.ships) if fleet else ()
        return [Option(cls(load.unit, [name])) for load, name in pairs if name not in naval.carriers_of(load)]


class ShiftSupply(SeaCommand):
    supply: int
    origin: UnitName
    ships: list[UnitName]

    syntax = "shift supply {supply} from {origin} to {ships}"
    help = "Move supply points from one ship to others of its task force. It cannot be done in bad weather."
    example = "shift supply 3 from MPS-1 to Tarawa"

    def check(self, view: State, side: Side) -> Self:
        _require_shifting(view, side, [self.origin, *self.ships])
        if not 0 < self.supply <= (aboard := naval.supply_aboard(view, [self.origin])):
            raise Illegal(f"{self.origin} has {aboard} supply point(s) aboard", "31.3")
        stowed(view, self.ships, [], self.supply, equipment=False)
        return self

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        naval.own_fleet(state, side, self.origin).spent += state.pack.charts.cargo_costs["shift"]
        naval.unload_supply(state, [self.origin], self.supply)
        take_aboard(state, self.ships, [], self.supply)
        yield from tell(side, Prepared([self.origin], f"shifts {self.supply} supply to {', '.join(self.ships)}"))

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterable[Option]:
        names = view.fleets[actor].ships if actor in view.fleets else []
        laden = [name for name in names if naval.supply_aboard(view, [name])]
        return [Option(cls(1, origin, [name])) for origin in laden for name in names]
